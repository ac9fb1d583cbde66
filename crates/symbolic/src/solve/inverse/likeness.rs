//! How two texts resemble each other.

use std::ops::Range;

use crate::expr::Op;

/// Bounds the table of edit distances.
const MOST_CELLS: usize = 1 << 22;

/// What is left of each text once their common beginning and end are taken away.
pub fn changed_middle(old: &[u16], new: &[u16]) -> (Range<usize>, Range<usize>) {
    let start = old.iter().zip(new).take_while(|(a, b)| a == b).count();
    let backwards = old[start..].iter().rev().zip(new[start..].iter().rev());
    let end = backwards.take_while(|(a, b)| a == b).count();
    (start..old.len() - end, start..new.len() - end)
}

/// Whether `at` lies inside a word or a number.
pub fn splits_word(text: &[u16], at: usize) -> bool {
    let unit = |at: Option<usize>| char::from_u32((*text.get(at?)?).into());
    let [far_left, left, right, far_right] =
        [-2, -1, 0, 1].map(|by| unit(at.checked_add_signed(by)));
    let both = |a: Option<char>, b: Option<char>, test: fn(char) -> bool| {
        a.is_some_and(test) && b.is_some_and(test)
    };
    both(left, right, char::is_alphabetic)
        || both(left, right, char::is_numeric)
        || right == Some('.') && both(left, far_right, char::is_numeric)
        || left == Some('.') && both(far_left, right, char::is_numeric)
}

/// The stretch of `whole` that is the fewest edits from `part`, widened to whole words. It begins
/// or ends with `whole` if `op` asks for that. `None` if they have nothing in common.
pub fn most_alike(whole: &[u16], part: &[u16], op: Op) -> Option<Range<usize>> {
    (whole.len() * part.len() <= MOST_CELLS).then_some(())?;
    // For each end in `whole`, the edits and the start of the best stretch: Sellers' algorithm.
    let start = |end| if op == Op::StartsWith { (end, 0) } else { (0, end) };
    let mut row: Vec<(usize, usize)> = (0..=whole.len()).map(start).collect();
    for &unit in part {
        let edited = |(edits, start): (usize, usize), more: usize| (edits + more, start);
        let mut diagonal = row[0];
        row[0] = edited(row[0], 1);
        for end in 1..=whole.len() {
            let replaced = edited(diagonal, usize::from(whole[end - 1] != unit));
            diagonal = row[end];
            row[end] = replaced.min(edited(row[end], 1)).min(edited(row[end - 1], 1));
        }
    }
    let first_end = if op == Op::EndsWith { whole.len() } else { 0 };
    let misfit = |&end: &usize| (row[end].0, (end - row[end].1).abs_diff(part.len()));
    let end = (first_end..=whole.len()).min_by_key(misfit)?;
    let (edits, start) = row[end];
    (edits < part.len() || op != Op::Contains).then_some(())?;
    let is_edge = |&at: &usize| !splits_word(whole, at);
    Some((0..=start).rfind(is_edge)?..(end..=whole.len()).find(is_edge)?).filter(|r| !r.is_empty())
}
