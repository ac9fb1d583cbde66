//! The fields that are read from each class's objects. Only those that both sides have are compared,
//! so that a new or renamed field is no change in behaviour by itself.

use std::collections::HashMap;

use mendel_java::api::access::{ENUM, STATIC, SYNTHETIC};
use mendel_java::names::is_local;

use super::program::Program;
use crate::sides::{Both, Rev};

const MOST_FIELDS: usize = 48;

#[derive(Clone, PartialEq)]
pub struct Field {
    owner: String,
    pub name: String,
    pub descriptor: String,
}

pub struct Layout {
    pub name: String,
    /// The same on both sides, and never 0.
    pub number: u32,
    /// Whether its name means the same class on both sides.
    is_shared: bool,
    pub fields: Vec<Field>,
    /// So many of the first fields are the same on both sides.
    pub shared: usize,
}

pub struct Layouts {
    /// In the order of each program's classes.
    sides: Both<Vec<Layout>>,
    /// By number, less 1: a side that has the class, and its position there.
    by_number: Vec<(Rev, usize)>,
}

impl Layouts {
    pub fn new(programs: &Both<Program>) -> Self {
        let mut numbers: HashMap<&str, u32> = HashMap::new();
        let mut by_number = Vec::new();
        let mut side = |rev: Rev| {
            let classes = programs[rev].classes.iter().enumerate();
            Vec::from_iter(classes.map(|(position, class)| {
                let name = class.info.name.as_str();
                let number = *numbers.entry(name).or_insert_with(|| {
                    by_number.push((rev, position));
                    by_number.len() as u32
                });
                layout(programs, rev, name, number)
            }))
        };
        let new = side(Rev::New);
        Self { sides: Both { old: side(Rev::Old), new }, by_number }
    }

    pub fn of(&self, rev: Rev, class: usize) -> &Layout {
        &self.sides[rev][class]
    }

    pub fn numbered(&self, number: u32) -> Option<&Layout> {
        let &(rev, class) = self.by_number.get((number as usize).checked_sub(1)?)?;
        Some(self.of(rev, class))
    }
}

fn layout(programs: &Both<Program>, rev: Rev, name: &str, number: u32) -> Layout {
    let own = fields(&programs[rev], name);
    let is_on_both = programs.iter().all(|program| program.class(name).is_some());
    // Every class of the tests meets both sources, whichever side it is from.
    let is_test = programs[rev].class(name).is_some_and(|class| class.is_test);
    let is_shared = !is_local(name) && (is_on_both || is_test);
    let is_alike = |a: &Field, b: &Field| a.name == b.name && a.descriptor == b.descriptor;
    let mut ordered = match (is_shared, is_on_both) {
        (true, true) => {
            let old = fields(&programs.old, name);
            let mut unused = own.clone();
            let common = fields(&programs.new, name)
                .into_iter()
                .filter(|new| old.iter().any(|it| is_alike(it, new)));
            let mine = |field: Field| {
                Some(unused.remove(unused.iter().position(|it| is_alike(it, &field))?))
            };
            common.filter_map(mine).collect()
        }
        (true, false) => own.clone(),
        (false, _) => Vec::new(),
    };
    ordered.truncate(MOST_FIELDS);
    let shared = ordered.len();
    let others = Vec::from_iter(own.into_iter().filter(|field| !ordered.contains(field)));
    ordered.extend(others.into_iter().take(MOST_FIELDS - shared));
    Layout { name: name.to_owned(), number, is_shared, fields: ordered, shared }
}

/// Those of the superclasses come first.
fn fields(program: &Program, name: &str) -> Vec<Field> {
    let lineage = Vec::from_iter(program.lineage(name).map(|class| &class.info));
    let declared = lineage.into_iter().rev().flat_map(|class| {
        let fields =
            class.fields.iter().filter(|field| field.access & (STATIC | SYNTHETIC | ENUM) == 0);
        fields.map(|field| Field {
            owner: class.name.clone(),
            name: field.name.clone(),
            descriptor: field.descriptor.clone(),
        })
    });
    declared.collect()
}

impl Layout {
    /// As the runtime reads it.
    pub fn row(&self) -> String {
        let kind = if self.is_shared { "shared" } else { "own" };
        let mut row = format!("{};{};{kind}", self.name, self.number);
        for (position, field) in self.fields.iter().enumerate() {
            let mark = if position < self.shared { "" } else { "/own" };
            row.push_str(&format!(";{}/{}{mark}", field.owner, field.name));
        }
        row
    }
}
