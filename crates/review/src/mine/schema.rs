//! The variables of a method that invariants speak of.

use std::collections::HashMap;

use mendel_bytecode::descriptor;
use mendel_java::api::access::STATIC;

use super::fact::Candidate;
use super::proposals::propose;
use super::sort::{Sort, sort_of};
use crate::code::{
    Catalog, Flow, Layout, Layouts, Mention, RoutineId, added_parameters, parameter_name,
    static_state,
};
use crate::sides::Both;

const MOST_FIELDS: usize = 10;
/// Of each argument and of the result.
const MOST_PARTS: usize = 4;

/// The same on both sides, so that their invariants can be compared.
pub struct Schema {
    pub variables: Vec<Variable>,
    /// What every point starts with.
    pub(super) candidates: Vec<Candidate>,
    /// The distinct places that variables are read from.
    pub(super) sources: Vec<Source>,
    class_numbers: HashMap<String, u32>,
}

pub struct Variable {
    pub name: String,
    pub source: Source,
    /// The binary name of its declared type.
    pub declared: String,
    /// For a size or a field of another variable, that variable.
    pub whole: Option<usize>,
    pub(super) part: Part,
    pub(super) mention: Mention,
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
pub(super) enum Part {
    Whole,
    Size,
    /// By its position.
    Field(usize),
}

impl Schema {
    pub fn new(catalog: &Catalog, layouts: &Layouts, id: RoutineId) -> Self {
        let (rev, class, method) = catalog.latest(id);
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
        let added = added_parameters(&class.info, method);
        for (position, declared) in parameters.iter().enumerate().skip(added) {
            let name = parameter_name(method, position);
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
        if result != "void" && !is_hash(&method.name, &result) {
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
        schema.candidates = propose(&schema.variables, &flow);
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
        if is_hash(&name, declared) {
            return;
        }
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
                    .filter(|(name, declared, _)| !is_hash(name, declared))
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

/// The signs and bounds of hash codes are accidents.
fn is_hash(name: &str, declared: &str) -> bool {
    let name = name.trim_end_matches(')').to_lowercase();
    declared == "int" && (name.ends_with("hash") || name.ends_with("hashcode"))
}

impl Variable {
    pub fn is_size(&self) -> bool {
        self.part == Part::Size
    }
}
