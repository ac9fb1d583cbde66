//! The values of a schema's variables in one call.

use super::schema::{Part, Schema, Source, Variable};
use crate::sides::Rev;
use crate::stream::{Call, ClassRef, Value};

/// What is not there is [`Value::Void`].
pub struct Sample {
    sources: Vec<Value>,
    /// For each variable: a source and a field of it, or else a size.
    places: Vec<Result<(usize, Option<usize>), Value>>,
}

impl Schema {
    pub fn sample(&self, call: &Call, rev: Rev) -> Sample {
        let read = |source: &Source| match *source {
            Source::Entry(slot) => call.entry.get(slot[rev]?).copied(),
            Source::Exit(slot) => call.at_exit(slot[rev]?),
            Source::Result => call.exit.map(|_| call.outcome),
            Source::Exception => call.exit.is_none().then_some(call.outcome),
        };
        let sources = Vec::from_iter(
            self.sources.iter().map(|it| read(it).map_or(Value::Void, |slot| slot.value())),
        );
        let mut next = 0;
        let place = |variable: &Variable| {
            next += usize::from(variable.part == Part::Whole);
            match (variable.part, &sources[next - 1]) {
                (Part::Whole, _) => Ok((next - 1, None)),
                (Part::Size, whole) => {
                    Err(whole.size().map_or(Value::Void, |size| Value::Integer('I', size as i64)))
                }
                // A subclass lists its superclass's fields first.
                (Part::Field(at), Value::Object { class: ClassRef::Shared(_), fields, .. })
                    if at < fields.len() =>
                {
                    Ok((next - 1, Some(at)))
                }
                _ => Err(Value::Void),
            }
        };
        Sample { places: self.variables.iter().map(place).collect(), sources }
    }
}

impl Sample {
    pub fn get(&self, variable: usize) -> &Value {
        match &self.places[variable] {
            Ok((source, field)) => match (&self.sources[*source], field) {
                (Value::Object { fields, .. }, Some(at)) => &fields[*at],
                (whole, _) => whole,
            },
            Err(computed) => computed,
        }
    }
}
