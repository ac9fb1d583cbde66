//! `String.format`, for the conversions `s`, `d`, `f`, `x`, `X`, `o`, `c`, `b`, `n` and `%`.

use crate::expr::{Const, Expr, Op, Padding, Sort, Text};
use crate::memory::Shadow;
use crate::models::model::Model;
use crate::models::values::primitive_of;

/// Mendel and the JVM run on one machine.
pub const LINE_SEPARATOR: &str = if cfg!(windows) { "\r\n" } else { "\n" };

/// `%[index$][flags][width][.precision]conversion`.
#[derive(Default)]
struct Specifier {
    index: Option<usize>,
    flags: String,
    width: Option<u16>,
    precision: Option<u8>,
    conversion: char,
}

impl Specifier {
    /// The specifier with which `text` starts, and its spelling.
    fn parse(text: &str) -> Option<(Self, &str)> {
        let body = text.strip_prefix('%')?;
        let (head, rest) = body.split_at(body.find(|c: char| c.is_ascii_alphabetic() || c == '%')?);
        let (index, head) = head.split_once('$').unwrap_or(("", head));
        let (head, precision) = head.split_once('.').unwrap_or((head, ""));
        let width = head.trim_start_matches(['-', '+', ',', '0']);
        let specifier = Self {
            index: number(index)?,
            flags: head[..head.len() - width.len()].to_string(),
            width: number(width)?,
            precision: number(precision)?,
            conversion: rest.chars().next()?,
        };
        Some((specifier, &text[..=text.len() - rest.len()]))
    }

    fn padding(&self) -> Padding {
        match self.flags.chars().find(|flag| "-0".contains(*flag)) {
            Some('-') => Padding::After,
            Some(_) => Padding::Zeros,
            None => Padding::Before,
        }
    }
}

/// A number that may be left out.
fn number<T: std::str::FromStr>(digits: &str) -> Option<Option<T>> {
    if digits.is_empty() { Some(None) } else { digits.parse().ok().map(Some) }
}

impl Model<'_> {
    pub fn format(&mut self, format: Shadow, arguments: Shadow) -> Option<Expr> {
        // The array was made for this call, so it cannot be what explains a disagreement.
        let relied_on_state = self.relies_on_state;
        let arguments = self.elements(arguments)?;
        self.relies_on_state = relied_on_state;
        let text = self.content(format).and_then(|format| self.expand(format, &arguments))?;
        let recorded = self.result().and_then(|result| self.memory.heap.text(result));
        let ours = self.value(text);
        (!recorded.zip(ours.as_text()).is_some_and(shows_another_locale)).then_some(text)
    }

    /// The specifiers must stay as they are. The text between them is free, so a repair can edit it.
    fn expand(&mut self, format: Expr, arguments: &[Shadow]) -> Option<Expr> {
        let (length, mut start) = (term!(self, Length(format)), term!(self, 0));
        let (mut unused, mut parts) = (arguments.iter(), Vec::new());
        loop {
            let at = term!(self, IndexOf(format, "%", start));
            let is_over = holds!(self, Lt(at, 0));
            let end = if is_over { length } else { at };
            parts.push(self.memory.exprs.apply(Op::Substring, &[format, start, end])?);
            if is_over {
                return self.memory.exprs.concat(parts);
            }
            let rest = self.memory.exprs.apply(Op::Substring, &[format, at, length])?;
            let recorded = self.value(rest).as_text()?.to_string();
            let (specifier, spelling) = Specifier::parse(&recorded)?;
            holds!(self, StartsWith(rest, { spelling }));
            parts.push(match (specifier.conversion, specifier.index) {
                ('n', _) => term!(self, { LINE_SEPARATOR }),
                ('%', _) if specifier.width.is_none() => term!(self, "%"),
                (_, Some(index)) => {
                    self.convert(&specifier, *arguments.get(index.checked_sub(1)?)?)?
                }
                (_, None) => self.convert(&specifier, *unused.next()?)?,
            });
            start = term!(self, Add(at, { spelling.len() as i32 }));
        }
    }

    fn convert(&mut self, specifier: &Specifier, argument: Shadow) -> Option<Expr> {
        let kind = self.class_of(argument).and_then(primitive_of);
        let text = match (specifier.conversion, kind, specifier.precision) {
            ('s', ..) if self.is_a(argument, "java.util.Formattable") => return None,
            ('s', _, Some(most)) => {
                let whole = self.print(argument, "O")?;
                term!(self, Substring(whole, 0, Min(Length(whole), { i32::from(most) })))
            }
            ('s', ..) | ('b', Some("Z"), None) | ('c', Some("C"), None) => {
                self.print(argument, "O")?
            }
            _ => self.convert_number(specifier, kind, argument)?,
        };
        specifier
            .width
            .map_or(Some(text), |width| self.op(Op::Pad(specifier.padding(), width), &[text]))
    }

    fn convert_number(
        &mut self,
        specifier: &Specifier,
        kind: Option<&str>,
        number: Shadow,
    ) -> Option<Expr> {
        let number = self.content(number)?;
        let (hex, octal) =
            (Op::ToRadix { radix: 16, unsigned: true }, Op::ToRadix { radix: 8, unsigned: true });
        let number = match (specifier.conversion, kind) {
            ('x' | 'X' | 'o', Some("B")) => term!(self, And(number, 0xFF)),
            ('x' | 'X' | 'o', Some("S")) => term!(self, And(number, 0xFFFF)),
            (_, Some("F")) => term!(self, Convert[Sort::Double](number)),
            (_, Some("C" | "Z")) => return None,
            _ => number,
        };
        let mut text = match (specifier.conversion, self.sort(number).is_integer()) {
            ('d', true) => term!(self, ToString(number)),
            ('x', true) => self.op(hex, &[number])?,
            ('X', true) => {
                self.op(hex, &[number]).and_then(|text| self.op(Op::UpperCase, &[text]))?
            }
            ('o', true) => self.op(octal, &[number])?,
            ('f', false) => term!(self, Fixed[specifier.precision.unwrap_or(6)](number)),
            _ => return None,
        };
        if specifier.flags.contains('+') {
            let zero = Const::number(self.sort(number), 0)?;
            text = term!(self, Concat(Ite(Lt(Compare(number, { zero }), 0), "", "+"), text));
        }
        if specifier.flags.contains(',') { self.op(Op::Group, &[text]) } else { Some(text) }
    }
}

/// A trace does not say which locale was used. Another than the root shows in the recorded text as
/// digits of its own, or as other punctuation among the same digits.
fn shows_another_locale((recorded, ours): (&Text, &Text)) -> bool {
    let foreign = |text: &Text| text.iter().filter(|&&unit| unit > 0x7F).count();
    let bare = |text: &Text| text.to_string().replace([',', '.', '\'', ' '], "");
    recorded != ours && (foreign(recorded) > foreign(ours) || bare(recorded) == bare(ours))
}
