//! Splits the probes' bytes into records without reading the values in them, which mostly need
//! only be compared. `worker/probe` writes them. Damaged bytes end the records.

use base64::Engine;
use mendel_java::reader::Reader;

use super::value::Value;

pub enum Record<'a> {
    Call(Call<'a>),
    /// An outcome of a call that was not sampled.
    Outcome {
        method: usize,
        exit: Option<u16>,
        outcome: Slot<'a>,
    },
    Edge {
        caller: usize,
        previous: Option<usize>,
        callee: usize,
    },
    /// All the calls of a method in one test.
    Tally {
        method: usize,
        calls: u64,
        null_arguments: u64,
        later_outcomes: u64,
    },
    /// More than one thread ran probed code.
    Threads,
}

/// Methods go by the numbers that their probes were given.
#[derive(Clone)]
pub struct Call<'a> {
    pub method: usize,
    /// The number of the return instruction; absent for an exception.
    pub exit: Option<u16>,
    /// The result or the exception.
    pub outcome: Slot<'a>,
    pub caller: Option<usize>,
    /// Whether a changed method was running further out.
    pub is_under_change: bool,
    pub began: i64,
    pub ended: i64,
    /// For `equals` that returned true, whether the two hash alike, if that could be told.
    pub hashes_agree: Option<bool>,
    /// The receiver, the arguments, and the receiver's fields, which a constructor lacks.
    pub entry: Vec<Slot<'a>>,
    /// The slots that differ at the exit, by position.
    pub changes: Vec<(usize, Slot<'a>)>,
    /// The whole record, from which [`Call::read`] makes it again.
    pub bytes: &'a [u8],
}

/// One encoded value. Equal values have equal bytes, on either side.
#[derive(Clone, Copy)]
pub struct Slot<'a> {
    pub bytes: &'a [u8],
    /// The number of its class, which the bytes leave out if the other side lacks that class.
    class: u32,
}

pub fn decode(parts: &[String]) -> Vec<u8> {
    let mut bytes = Vec::new();
    for part in parts {
        let whole = bytes.len();
        if base64::engine::general_purpose::STANDARD.decode_vec(part, &mut bytes).is_err() {
            bytes.truncate(whole);
        }
    }
    bytes
}

/// Reads every value in the records, as the fuzzer has to.
#[doc(hidden)]
pub fn count_values(bytes: &[u8]) -> usize {
    let slots = |record| match record {
        Record::Call(call) => [call.entry, vec![call.outcome]].concat(),
        Record::Outcome { outcome, .. } => vec![outcome],
        _ => Vec::new(),
    };
    records(bytes)
        .flat_map(slots)
        .filter(|slot| std::hint::black_box(slot.value()) != Value::Null)
        .count()
}

pub fn records(bytes: &[u8]) -> impl Iterator<Item = Record<'_>> {
    let mut reader = Reader::new(bytes);
    std::iter::from_fn(move || record(&mut reader)).fuse()
}

fn record<'a>(reader: &mut Reader<'a>) -> Option<Record<'a>> {
    let start = reader.rest();
    let position = |reader: &mut Reader| usize::try_from(reader.number()?).ok();
    Some(match reader.number()? {
        tag @ (0 | 1) => {
            let (method, exit) = (position(reader)?, u16::try_from(reader.number()?).ok());
            let outcome = slot(reader)?;
            if tag == 1 {
                return Some(Record::Outcome { method, exit, outcome });
            }
            let caller = usize::try_from(reader.number()?).ok();
            let is_under_change = reader.number()? != 0;
            let (began, ended) = (reader.number()?, reader.number()?);
            let hashes_agree = Some(reader.number()?).filter(|&it| it != 0).map(|it| it == 1);
            let entry = (0..position(reader)?).map(|_| slot(reader)).collect::<Option<_>>()?;
            let mut changes = Vec::new();
            while let Ok(position) = usize::try_from(reader.number()?) {
                changes.push((position, slot(reader)?));
            }
            let bytes = &start[..start.len() - reader.rest().len()];
            Record::Call(Call {
                method,
                exit,
                outcome,
                caller,
                is_under_change,
                began,
                ended,
                hashes_agree,
                entry,
                changes,
                bytes,
            })
        }
        2 => Record::Edge {
            caller: position(reader)?,
            previous: usize::try_from(reader.number()?).ok(),
            callee: position(reader)?,
        },
        3 => Record::Tally {
            method: position(reader)?,
            calls: position(reader)? as u64,
            null_arguments: reader.number()? as u64,
            later_outcomes: reader.number()? as u64,
        },
        4 => Record::Threads,
        _ => return None,
    })
}

fn slot<'a>(reader: &mut Reader<'a>) -> Option<Slot<'a>> {
    let length = usize::try_from(reader.number()?).ok()?;
    Some(Slot { bytes: reader.take(length)?, class: reader.number()?.try_into().ok()? })
}

impl<'a> Call<'a> {
    pub fn read(bytes: &'a [u8]) -> Option<Self> {
        match record(&mut Reader::new(bytes))? {
            Record::Call(call) => Some(call),
            _ => None,
        }
    }

    pub fn at_exit(&self, position: usize) -> Option<Slot<'a>> {
        let changed = self.changes.iter().find(|(changed, _)| *changed == position);
        changed.map(|(_, slot)| *slot).or_else(|| self.entry.get(position).copied())
    }
}

impl Slot<'_> {
    pub fn value(&self) -> Value {
        Value::read(self.bytes, self.class)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn damaged_bytes_end_the_records_and_spoil_no_value() {
        let mut random = fastrand::Rng::with_seed(5);
        let mut calls = 0;
        for _ in 0..20_000 {
            let bytes = Vec::from_iter(
                (0..40).map(|_| [0, 0, 0, 1, 2, 4, 26, 28, random.u8(..)][random.usize(..9)]),
            );
            for record in records(&bytes) {
                if let Record::Call(call) = record {
                    assert_eq!(
                        Call::read(call.bytes).unwrap().outcome.value(),
                        call.outcome.value()
                    );
                    calls += 1;
                }
            }
            Value::read(&bytes, 0);
        }
        assert!(calls > 0);
    }
}
