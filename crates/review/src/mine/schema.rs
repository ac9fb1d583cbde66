//! The variables of a method that invariants speak of, and the facts that are tried on them.

use std::collections::HashMap;

use mendel_bytecode::descriptor;
use mendel_java::api::access::STATIC;

use super::fact::{Candidate, Fact};
use crate::code::{Catalog, Flow, Layout, Layouts, Mention, RoutineId, static_state};
use crate::sides::{Both, Rev};
use crate::stream::{Call, ClassRef, Number, Value};

const MOST_FIELDS: usize = 10;
/// Of each argument and of the result.
const MOST_PARTS: usize = 4;
const MOST_RELATIONS: usize = 150;

/// The same on both sides, so that their invariants can be compared.
pub struct Schema {
    pub variables: Vec<Variable>,
    /// What every point starts with.
    pub(super) candidates: Vec<Candidate>,
    /// The distinct places that variables are read from.
    sources: Vec<Source>,
    class_numbers: HashMap<String, u32>,
}

pub struct Variable {
    pub name: String,
    pub source: Source,
    /// The binary name of its declared type.
    pub declared: String,
    /// For a size or a field of another variable, that variable.
    pub whole: Option<usize>,
    part: Part,
    mention: Mention,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Source {
    /// A slot, by its position on each side, as it was at the entry.
    Entry(Both<Option<usize>>),
    Exit(Both<Option<usize>>),
    Result,
    Exception,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Part {
    Whole,
    Size,
    /// By its position.
    Field(usize),
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Sort {
    Boolean,
    Number,
    Text,
    Container,
    /// `Object` and the like, which may hold any of these.
    Any,
    Other,
}

/// The values of the variables in one call. What is not there is [`Value::Void`].
pub struct Sample {
    sources: Vec<Value>,
    /// For each variable: a source and a field of it, or else a size.
    places: Vec<Result<(usize, Option<usize>), Value>>,
}

impl Schema {
    pub fn new(catalog: &Catalog, layouts: &Layouts, id: RoutineId) -> Self {
        let (rev, _, method) = catalog.latest(id);
        let flow = Flow::of(catalog, id);
        let program = &catalog.programs[rev];
        let layout_of = |name: &str| Some(layouts.of(rev, program.position(name)?));
        let mut schema = Self {
            variables: Vec::new(),
            candidates: Vec::new(),
            sources: Vec::new(),
            class_numbers: HashMap::new(),
        };
        let parameters = descriptor::parameters(&method.descriptor);
        for (position, declared) in parameters.iter().enumerate() {
            let name = crate::code::parameter_name(method, position);
            let (slot, mention) =
                (Both::from_fn(|_| Some(position + 1)), Mention::Parameter(position));
            if sort_of(declared) == Sort::Container {
                schema.add(format!("old({name})"), Source::Entry(slot), declared, &mention, None);
                schema.add(name, Source::Exit(slot), declared, &mention, None);
            } else {
                schema.add(name, Source::Entry(slot), declared, &mention, layout_of(declared));
            }
        }
        let statics = static_state(catalog, id);
        for (position, &(name, kind)) in statics.iter().enumerate() {
            let slot = Both::from_fn(|_| Some(1 + parameters.len() + position));
            schema.add_field(name.to_owned(), (name, kind), slot, true, &flow);
        }
        let own = Both::from_fn(|rev| {
            let (class, _) = catalog.version(id, rev).filter(|(_, it)| it.access & STATIC == 0)?;
            Some(layouts.of(rev, catalog.programs[rev].position(&class.info.name)?))
        });
        let fields = own.latest().into_iter().flat_map(|layout| &layout.fields);
        let mut fields = Vec::from_iter(fields.filter(|field| flow.touches(&field.name)));
        fields.sort_by_key(|field| !flow.assigns(&field.name));
        for field in fields.into_iter().take(MOST_FIELDS) {
            let slot = own.map(|layout| {
                let position =
                    layout.as_ref()?.fields.iter().position(|it| it.name == field.name)?;
                Some(1 + parameters.len() + statics.len() + position)
            });
            let name = format!("this.{}", field.name);
            schema.add_field(
                name,
                (&field.name, &field.descriptor),
                slot,
                method.name != "<init>",
                &flow,
            );
        }
        let result = descriptor::result(&method.descriptor);
        if result != "void" {
            schema.add(
                "result".into(),
                Source::Result,
                &result,
                &Mention::Result,
                layout_of(&result),
            );
        }
        schema.add(
            "exception".into(),
            Source::Exception,
            "java.lang.Throwable",
            &Mention::Result,
            None,
        );
        let numbered = |it: &Variable| Some((it.declared.clone(), layout_of(&it.declared)?.number));
        schema.class_numbers = schema.variables.iter().filter_map(numbered).collect();
        schema.propose(&flow);
        schema
    }

    fn add_field(
        &mut self,
        name: String,
        (field, kind): (&str, &str),
        slot: Both<Option<usize>>,
        exists_at_entry: bool,
        flow: &Flow,
    ) {
        let (declared, mention) = (descriptor::result(kind), Mention::Field(field.to_owned()));
        let may_change = flow.assigns(field)
            || sort_of(&declared) == Sort::Container
            || declared.contains(".Atomic");
        if exists_at_entry {
            let name = if may_change { format!("old({name})") } else { name.clone() };
            self.add(name, Source::Entry(slot), &declared, &mention, None);
        }
        if may_change || !exists_at_entry {
            self.add(name, Source::Exit(slot), &declared, &mention, None);
        }
    }

    fn add(
        &mut self,
        name: String,
        source: Source,
        declared: &str,
        mention: &Mention,
        layout: Option<&Layout>,
    ) {
        let whole = self.variables.len();
        let mut parts = vec![(name.clone(), declared.to_owned(), Part::Whole)];
        let size = match sort_of(declared) {
            Sort::Text => Some(".length()"),
            Sort::Container if declared.ends_with("[]") => Some(".length"),
            Sort::Container => Some(".size()"),
            _ => None,
        };
        parts.extend(size.map(|size| (format!("{name}{size}"), "int".to_owned(), Part::Size)));
        if let Some(layout) = layout {
            let fields = layout.fields[..layout.shared].iter().enumerate();
            let fields = fields.map(|(at, it)| {
                (format!("{name}.{}", it.name), descriptor::result(&it.descriptor), Part::Field(at))
            });
            parts.extend(
                fields
                    .filter(|(_, declared, _)| {
                        !matches!(sort_of(declared), Sort::Other | Sort::Container)
                    })
                    .take(MOST_PARTS),
            );
        }
        self.sources.push(source);
        self.variables.extend(parts.into_iter().map(|(name, declared, part)| {
            let whole = (part != Part::Whole).then_some(whole);
            Variable { name, source, declared, whole, part, mention: mention.clone() }
        }));
    }

    fn propose(&mut self, flow: &Flow) {
        let all = &self.variables;
        let sorts = Vec::from_iter(all.iter().map(|variable| sort_of(&variable.declared)));
        let mut unary = Vec::new();
        let mut relations = Vec::new();
        let relates = |a: usize, b: usize| {
            flow.relates(&all[a].mention, &all[b].mention) && all[a].whole != Some(b)
        };
        // The later variable is the likelier to be an output, and stands on the left.
        for (a, variable) in all.iter().enumerate().rev() {
            unary.extend(
                facts_of(variable, sorts[a]).into_iter().map(|fact| Candidate::new(&[a], fact)),
            );
            for b in (0..a).filter(|&b| relates(a, b) && variable.source != Source::Exception) {
                let facts = match (sorts[a], sorts[b]) {
                    (Sort::Number, Sort::Number) => {
                        vec![Fact::Order(0), Fact::Linear(Default::default())]
                    }
                    (Sort::Text, Sort::Text) => Fact::between_texts(),
                    (Sort::Boolean, _)
                        if variable.source == Source::Result && sorts[b] != Sort::Boolean =>
                    {
                        Vec::new()
                    }
                    _ if variable.declared == all[b].declared => vec![Fact::Same],
                    (Sort::Container, _) => vec![Fact::Holds],
                    (_, Sort::Container) => vec![Fact::IsIn],
                    _ => Vec::new(),
                };
                relations.extend(facts.into_iter().map(|fact| Candidate::new(&[a, b], fact)));
            }
        }
        let is_number = |at: &usize| sorts[*at] == Sort::Number;
        for a in (0..all.len())
            .rev()
            .filter(is_number)
            .filter(|&a| !matches!(all[a].source, Source::Entry(_)))
        {
            let inputs = Vec::from_iter(
                (0..a)
                    .filter(is_number)
                    .filter(|&b| relates(a, b) && matches!(all[b].source, Source::Entry(_))),
            );
            for (turn, &b) in inputs.iter().enumerate() {
                let third = inputs[turn + 1..].iter();
                relations.extend(
                    third.map(|&c| Candidate::new(&[a, b, c], Fact::Linear(Default::default()))),
                );
            }
        }
        self.candidates =
            unary.into_iter().chain(relations.into_iter().take(MOST_RELATIONS)).collect();
    }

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

    /// The number of one of the project's classes that a variable is declared with.
    pub fn number_of(&self, declared: &str) -> Option<u32> {
        self.class_numbers.get(declared).copied()
    }

    pub fn is_result(&self, variables: &[usize]) -> bool {
        variables.iter().any(|&at| self.variables[at].source == Source::Result)
    }

    pub fn is_known_at_entry(&self, variables: &[usize]) -> bool {
        variables.iter().all(|&at| matches!(self.variables[at].source, Source::Entry(_)))
    }

    /// Whether the two are one thing, after the call and before it.
    pub fn is_before_and_after(&self, after: usize, before: usize) -> bool {
        let (after, before) = (&self.variables[after], &self.variables[before]);
        matches!((after.source, before.source), (Source::Exit(a), Source::Entry(b)) if a == b)
            && after.part == before.part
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

impl Variable {
    pub fn is_size(&self) -> bool {
        self.part == Part::Size
    }
}

fn facts_of(variable: &Variable, sort: Sort) -> Vec<Fact> {
    let bounds =
        || [Fact::Sign(0), Fact::AtLeast(Number::Whole(0), 0), Fact::AtMost(Number::Whole(0), 0)];
    let mut facts = Vec::new();
    if variable.source == Source::Exception {
        return vec![Fact::Types(Vec::new())];
    }
    if variable.declared.contains(['.', '[']) || variable.declared.starts_with(char::is_uppercase) {
        facts.extend([Fact::Null(None), Fact::Types(Vec::new())]);
    }
    facts.push(Fact::OneOf(Vec::new()));
    match sort {
        Sort::Number => facts.extend(bounds()),
        Sort::Text => facts.extend(Fact::of_text()),
        Sort::Container => {
            let each = [Fact::Null(None), Fact::OneOf(Vec::new()), Fact::Types(Vec::new())]
                .into_iter()
                .chain(bounds());
            facts.extend(
                each.map(|fact| Fact::Each(Box::new(fact)))
                    .chain([Fact::Sorted(0), Fact::Distinct]),
            );
        }
        Sort::Boolean | Sort::Any | Sort::Other => {}
    }
    facts
}

fn sort_of(declared: &str) -> Sort {
    match declared.strip_prefix("java.lang.").unwrap_or(declared) {
        "boolean" | "Boolean" => Sort::Boolean,
        "byte" | "short" | "int" | "long" | "float" | "double" => Sort::Number,
        "Byte" | "Short" | "Integer" | "Long" | "Float" | "Double" => Sort::Number,
        "String" | "CharSequence" => Sort::Text,
        "Object" | "Number" | "char" | "Character" => Sort::Any,
        "Iterable" => Sort::Container,
        name if name.ends_with("[]") => Sort::Container,
        name if name.starts_with("java.util.")
            && ["List", "Set", "Map", "Collection", "Queue", "Deque", "Stack", "Vector"]
                .iter()
                .any(|it| name.ends_with(it)) =>
        {
            Sort::Container
        }
        _ => Sort::Other,
    }
}
