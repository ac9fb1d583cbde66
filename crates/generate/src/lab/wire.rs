//! Sequences and their outcomes as bytes. `worker/invoker` is the other end.

use mendel_java::types::Type;
use mendel_jvm::invoke::Stage;

use super::invokers::Trial;
use super::outcome::{Approach, Ending, Hint, Outcome};
use crate::catalogue::{Call, Catalogue};
use crate::number::{Number, Scalar};
use crate::sequence::{Expr, Sequence, Text};

const NULL: u8 = 0;
const FIRST_SCALAR: u8 = 1;
const TEXT: u8 = 9;
const CLASS: u8 = 10;
const VARIABLE: u8 = 11;
const ARRAY: u8 = 12;
const CALL: u8 = 13;
const LAMBDA: u8 = 14;
const CAUGHT: u8 = 15;

/// Gives the catalogue's types and calls the same numbers in the invoker.
pub(crate) fn stage(catalogue: &Catalogue) -> Stage {
    let members = catalogue.calls.iter().map(Call::member);
    let classes = catalogue.types.iter().map(|info| descriptor(&info.of)).collect();
    Stage { classes, members: members.collect(), ..Stage::default() }
}

fn descriptor(of: &Type) -> String {
    match (of.element(), Scalar::named(of.name())) {
        (Some(element), _) => format!("[{}", descriptor(element)),
        (_, Some(kind)) => ["Z", "C", "B", "S", "I", "J", "F", "D"][kind as usize].into(),
        _ => format!("L{};", of.erased().replace('.', "/")),
    }
}

pub(super) fn write(out: &mut Vec<u8>, trial: &Trial, catalogue: &Catalogue) {
    let start = out.len();
    out.extend([0; 4]);
    out.extend(trial.fault.map_or(-1, |fault| fault as i32).to_be_bytes());
    out.push(trial.counts_ties.into());
    for statement in &trial.sequence.statements {
        write_expr(out, &statement.expr, trial.sequence, catalogue);
    }
    let length = (out.len() - start - 4) as u32;
    out[start..start + 4].copy_from_slice(&length.to_be_bytes());
}

fn write_expr(out: &mut Vec<u8>, expr: &Expr, sequence: &Sequence, catalogue: &Catalogue) {
    let mut tagged = |tag: u8, number: u16| {
        out.push(tag);
        out.extend(number.to_be_bytes());
    };
    let mut operands = expr.operands();
    match expr {
        Expr::Null => out.push(NULL),
        Expr::Number(number) => write_number(out, *number),
        Expr::Text(text) => {
            let length = u16::try_from(text.len()).unwrap_or(u16::MAX);
            tagged(TEXT, length);
            out.extend(text[..length.into()].iter().flat_map(|unit| unit.to_be_bytes()));
        }
        Expr::Class(of) => tagged(CLASS, of.0),
        Expr::Variable(name) => {
            out.extend([VARIABLE, sequence.position_of(*name).map_or(u8::MAX, |it| it as u8)])
        }
        Expr::Array(element, items) => {
            tagged(ARRAY, element.0);
            out.extend((items.len() as u16).to_be_bytes());
        }
        Expr::Call(call, all) => {
            tagged(CALL, call.0);
            // A call that the catalogue lacks is a static one of the solver's.
            let known = catalogue.calls.get(usize::from(call.0));
            let has_receiver = known.is_some_and(|it| it.operation.has_receiver());
            out.push(has_receiver.into());
            if let (true, [receiver, arguments @ ..]) = (has_receiver, &all[..]) {
                write_expr(out, receiver, sequence, catalogue);
                operands = arguments;
            }
            out.push(operands.len() as u8);
        }
        Expr::Caught(_) => out.push(CAUGHT),
        Expr::Lambda(of, argument, _) => {
            tagged(LAMBDA, of.0);
            out.push(argument.unwrap_or(u8::MAX));
        }
    }
    operands.iter().for_each(|operand| write_expr(out, operand, sequence, catalogue));
}

fn write_number(out: &mut Vec<u8>, number: Number) {
    out.push(FIRST_SCALAR + number.kind as u8);
    let whole = number.as_whole().to_be_bytes();
    match number.kind {
        Scalar::Boolean | Scalar::Byte => out.extend(&whole[7..]),
        Scalar::Char | Scalar::Short => out.extend(&whole[6..]),
        Scalar::Int => out.extend(&whole[4..]),
        Scalar::Long => out.extend(whole),
        Scalar::Float => out.extend((number.as_fraction() as f32).to_be_bytes()),
        Scalar::Double => out.extend(number.as_fraction().to_be_bytes()),
    }
}

pub(super) struct Reader<'a>(pub &'a [u8]);

impl<'a> Reader<'a> {
    /// `None` at the end of the bytes.
    pub fn outcome(&mut self, has_digests: bool) -> Option<Outcome> {
        let [code, completed] = self.array()?;
        let fuel = i32::from_be_bytes(self.array()?).max(0) as u32;
        let first_random = usize::try_from(i8::from_be_bytes(self.array()?)).ok();
        let reads_clock = self.array()? != [0];
        let name = String::from_utf8_lossy(self.counted(1)?).into_owned();
        let ending = match code {
            0 => Ending::Returned,
            1 | 2 => Ending::Threw { class: name, is_on_purpose: code == 1 },
            3 => Ending::Refused(name),
            4 => Ending::Exhausted,
            6 => Ending::Stalled,
            _ => Ending::Invalid,
        };
        let mut outcome = Outcome {
            ending,
            completed: completed.into(),
            fuel,
            first_random,
            reads_clock,
            ..Outcome::default()
        };
        while let Ok(goal) = usize::try_from(i32::from_be_bytes(self.array()?)) {
            let (distance, [statement]) = (f32::from_be_bytes(self.array()?), self.array()?);
            let hint = if distance > 0.0 { self.hint()? } else { Hint::default() };
            outcome.approaches.push(Approach { goal, distance, statement: statement.into(), hint });
        }
        outcome.is_novel = self.array()? != [0];
        if has_digests {
            outcome.digests = (0..completed)
                .map(|_| self.array().map(i32::from_be_bytes))
                .collect::<Option<_>>()?;
            let felt = self.counted(1)?;
            outcome.felt =
                (0..8 * felt.len()).filter(|bit| felt[bit / 8] >> (bit % 8) & 1 == 1).collect();
            outcome.message = i32::from_be_bytes(self.array()?);
        }
        Some(outcome)
    }

    fn hint(&mut self) -> Option<Hint> {
        let numbers = [self.array()?, self.array()?].map(f64::from_be_bytes);
        let texts = [self.counted(2)?, self.counted(2)?];
        let text = |bytes: &[u8]| {
            Text::from_iter(bytes.chunks_exact(2).map(|it| u16::from_be_bytes([it[0], it[1]])))
        };
        Some(Hint { numbers, texts: (texts[0] != texts[1]).then(|| texts.map(text)) })
    }

    fn array<const N: usize>(&mut self) -> Option<[u8; N]> {
        self.0.split_off(..N)?.try_into().ok()
    }

    fn counted(&mut self, width: usize) -> Option<&'a [u8]> {
        let count = usize::from(u16::from_be_bytes(self.array()?));
        self.0.split_off(..count * width)
    }
}
