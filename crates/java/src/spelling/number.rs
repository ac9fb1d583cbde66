//! Numbers in the radix, grouping, precision and suffix of a model literal.

/// `value` spelled like the integer literal `model`. It gains an `L` if an `int` cannot hold it.
pub fn integer_like(model: &str, value: i64) -> String {
    let model = model.trim_start_matches(['-', ' ']);
    let body = model.trim_end_matches(['l', 'L']);
    let needs_suffix = body.len() == model.len() && i32::try_from(value).is_err();
    let suffix = if needs_suffix { "L" } else { &model[body.len()..] };
    let (radix, prefix) = match body.as_bytes() {
        [b'0', b'x' | b'X', ..] => (16, 2),
        [b'0', b'b' | b'B', ..] => (2, 2),
        [b'0', _, ..] => (8, 1),
        _ => (10, 0),
    };
    let (prefix, old_digits) = body.split_at(prefix);
    // A bit pattern shows a negative number by its high bit.
    let (sign, magnitude) = match (value < 0, radix) {
        (true, 2 | 16) if suffix.is_empty() => ("", u64::from(value as u32)),
        (true, 2 | 16) => ("", value as u64),
        (true, _) => ("-", value.unsigned_abs()),
        (false, _) => ("", value.unsigned_abs()),
    };
    let old_width = old_digits.chars().filter(|&c| c != '_').count();
    let width = if old_digits.starts_with('0') || radix == 2 { old_width } else { 1 };
    let digits = match radix {
        16 if old_digits.contains(|c: char| c.is_ascii_lowercase()) => {
            format!("{magnitude:0width$x}")
        }
        16 => format!("{magnitude:0width$X}"),
        8 => format!("{magnitude:0width$o}"),
        2 => format!("{magnitude:0width$b}"),
        _ => magnitude.to_string(),
    };
    format!("{sign}{prefix}{}{suffix}", grouped_like(old_digits, &digits))
}

/// A finite number, given as Java prints it, spelled like the floating-point literal `model`.
pub fn float_like(model: &str, printed: &str) -> String {
    let model = model.trim_start_matches(['-', ' ']);
    let body = model.trim_end_matches(['f', 'F', 'd', 'D']);
    let suffix = &model[body.len()..];
    let Ok(value) = printed.parse::<f64>() else { return printed.to_string() };
    let is_extreme = value != 0.0 && !(1e-7..1e16).contains(&value.abs());
    if is_extreme || body.contains(['e', 'E']) {
        let text = format!("{value:e}{suffix}");
        return if body.contains('E') { text.replace('e', "E") } else { text };
    }
    let plain = value.abs().to_string();
    let (whole, fraction) = plain.split_once('.').unwrap_or((&plain, ""));
    let (old_whole, old_fraction) = body.split_once('.').unwrap_or((body, ""));
    // Trailing zeros are kept for the look of amounts such as 1.50, not to mimic a long fraction.
    let places = match old_fraction.len() {
        0 => usize::from(suffix.is_empty()),
        places if places <= 2 || old_fraction.ends_with('0') => places,
        _ => 1,
    };
    let fraction = format!("{fraction:0<places$}");
    let sign = if value.is_sign_negative() { "-" } else { "" };
    let point = if fraction.is_empty() { "" } else { "." };
    format!("{sign}{}{point}{fraction}{suffix}", grouped_like(old_whole, whole))
}

/// A number as `BigDecimal` prints it, with its exponent in the case and with the sign of `model`'s.
pub fn exponent_like(model: &str, printed: &str) -> String {
    let text = if model.contains('e') { printed.replace('E', "e") } else { printed.into() };
    if model.contains('+') { text } else { text.replace('+', "") }
}

/// The number with the fewest decimals, but no fewer than `places`, that is well within
/// `tolerance` of `value`: `0.3` for `0.30000000000000004`.
pub fn roundest_within(value: f64, tolerance: f64, places: usize) -> f64 {
    let rounded = (places..17).filter_map(|places| format!("{value:.places$}").parse::<f64>().ok());
    // Half the tolerance is left for the rounding errors that it was meant for.
    rounded
        .into_iter()
        .find(|near| (near - value).abs() <= tolerance / 2.0)
        .map_or(value, |near| near + 0.0)
}

fn grouped_like(model: &str, digits: &str) -> String {
    let Some((_, last_group)) = model.rsplit_once('_') else { return digits.to_string() };
    let groups = digits.as_bytes().rchunks(last_group.len().max(1)).rev();
    groups.map(String::from_utf8_lossy).collect::<Vec<_>>().join("_")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn integers_keep_radix_grouping_and_suffix() {
        let cases = [
            ("21", 28, "28"),
            ("0", -5, "-5"),
            ("-1", 7, "7"),
            ("1_000L", 2_500_000, "2_500_000L"),
            ("0xff", 171, "0xab"),
            ("0x00FF", 171, "0x00AB"),
            ("0xFF00_00FF", -256, "0xFFFF_FF00"),
            ("0b1010", 3, "0b0011"),
            ("0644", 0o755, "0755"),
            ("5", 1 << 40, "1099511627776L"),
        ];
        for (model, value, expected) in cases {
            assert_eq!(integer_like(model, value), expected);
        }
    }

    #[test]
    fn floats_keep_precision_notation_and_suffix() {
        let cases = [
            ("1.45", "1.6", "1.60"),
            ("2.5f", "3.25", "3.25f"),
            ("2f", "3.0", "3f"),
            ("3.14159", "3.0", "3.0"),
            ("1e-3", "0.002", "2e-3"),
            ("1_000.0", "1.2E7", "12_000_000.0"),
            ("0.5", "-1.0E-9", "-1e-9"),
        ];
        for (model, printed, expected) in cases {
            assert_eq!(float_like(model, printed), expected);
        }
    }

    #[test]
    fn rounding_stays_inside_the_tolerance() {
        assert_eq!(roundest_within(0.1 + 0.2, 1e-9, 1), 0.3);
        assert_eq!(roundest_within(1.23456, 0.01, 1), 1.23);
        assert_eq!(roundest_within(0.1 + 0.2, 0.0, 1), 0.1 + 0.2);
    }
}
