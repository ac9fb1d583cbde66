//! Object creation. From what the test passed, follows the fields down to the one that a branch
//! reads, and names the first type whose field no constructor or setter gives a value.

use mendel_bytecode::MemberRef;
use mendel_java::api::access;
use mendel_symbolic::evidence::{Clue, ClueId, ClueKind, Fork};
use mendel_symbolic::memory::{Concrete, Description};

use super::calls::passed_on;
use super::codebase::{Codebase, class_label};
use super::finding::{Finding, Remedy};
use super::model::ObstacleKind;
use super::routes::{DeadEnd, Reach, Routes};
use super::slice::Slice;
use super::writers::{Writer, names, writers};

pub(super) struct Objects<'a> {
    pub code: &'a Codebase<'a>,
    pub routes: &'a Routes<'a>,
    pub reach: Reach<'a>,
    pub slice: &'a Slice<'a>,
    pub fork: &'a Fork,
}

impl<'a> Objects<'a> {
    /// The state that the call under test found, as far as this level of the slice reads it.
    pub fn blame_state(&self, level: usize) -> Option<Finding> {
        let is_state =
            |it: &(ClueId, &Clue)| it.1.crossing == self.fork.crossing && field_of(it.1).is_some();
        let ways =
            self.slice.level(level).filter(is_state).filter_map(|(id, _)| self.hierarchy(id));
        let ways = Vec::from_iter(ways);
        let is_leaf = |way: &&Vec<ClueId>| {
            !ways.iter().any(|other| other.len() > way.len() && other.starts_with(way))
        };
        let mut leaves = Vec::from_iter(ways.iter().filter(is_leaf));
        // What is looked up in a collection matters less than what that holds.
        let is_collection = |leaf: &Clue| {
            self.holds_content(leaf)
                && field_of(leaf).is_some_and(|it| it.descriptor.starts_with("Ljava/util/"))
        };
        leaves.sort_by_key(|way| {
            !way.last().is_some_and(|&it| is_collection(&self.slice.run.evidence[it]))
        });
        let found = leaves.into_iter().find_map(|way| self.blame_hierarchy(way));
        found.or_else(|| {
            self.slice.level(level).filter(is_state).find_map(|it| self.blame_writers(it.1))
        })
    }

    /// A field of an object that the code made itself, which only unreached code would change.
    fn blame_writers(&self, read: &Clue) -> Option<Finding> {
        let (field, value) = (field_of(read)?, read.value()?);
        let mut writers = writers(self.code, field, false);
        writers.retain(|it| !it.keeps(value, false));
        let message =
            format!("`{}` decides, and no test reaches the code that changes it", field.name);
        Some(Finding { behind: Some(self.keeps_from(&writers)?), ..Finding::unknown(message) })
    }

    /// From the parameter or static field down to this field.
    fn hierarchy(&self, leaf: ClueId) -> Option<Vec<ClueId>> {
        let (run, mut way) = (self.slice.run, vec![leaf]);
        while let ClueKind::Field { holder: Some(holder), .. } = run.evidence[way[0]].kind {
            let mut earlier = run.deps.clues([holder.deps]);
            earlier.retain(|&id| {
                id < way[0]
                    && run.evidence[id].crossing == self.fork.crossing
                    && run.evidence[id].object().is_some()
            });
            // Otherwise the holder is an element of an array or collection.
            let own =
                earlier.iter().rfind(|&&id| run.evidence[id].value() == Some(holder.concrete));
            let is_container = |id: &&ClueId| {
                run.evidence[**id].object().is_some_and(|it| {
                    let class = run.heap.class_name(it);
                    class.starts_with('[') || class.starts_with("java.util.")
                })
            };
            way.insert(0, *own.or(earlier.iter().rfind(is_container))?);
        }
        Some(way)
    }

    fn blame_hierarchy(&self, way: &[ClueId]) -> Option<Finding> {
        let (code, run) = (self.code, self.slice.run);
        let clues = Vec::from_iter(way.iter().map(|&id| &run.evidence[id]));
        let (&leaf, path, is_static) =
            (clues.last()?, self.path(&clues), field_of(clues[0]).is_some());
        let (leaf_field, value, is_content) =
            (field_of(leaf)?, leaf.value()?, self.holds_content(leaf));
        let mut writers = writers(code, leaf_field, is_content);
        let is_null_test = self.fork.operands.map(|it| it.concrete) == [value, Concrete::Null];
        writers.retain(|it| is_content || !it.keeps(value, is_null_test));
        let is_constant = writers.iter().all(|it| it.id.name.starts_with('<'))
            && is_static
            && self.is_final(field_of(clues[0])?);
        if writers.is_empty() || is_constant {
            return None;
        }
        let is_stuck =
            |it: &&&Clue| field_of(it).is_some_and(|it| is_static || code.setter(it).is_none());
        // No setter reaches into a collection, whoever hands it over.
        let stuck = clues.iter().find(is_stuck).copied().or(is_content.then_some(leaf))?;
        let ClueKind::Field { field, holder, .. } = &stuck.kind else { return None };
        let own = holder.and_then(|it| it.concrete.as_object()).map(|it| run.heap.class_name(it));
        let is_known = |it: &&str| {
            code.api.can_name(it, code.subject.package()) && !code.subject.catalogue.is_helper(it)
        };
        let class = own.filter(is_known).unwrap_or(&field.owner);
        let name = format!("{}.{}", class_label(class), field.name);
        let message = match (is_static, is_content && field == leaf_field) {
            (true, _) => {
                format!("the static field `{name}` decides, and generated tests leave those alone")
            }
            (_, true) => format!(
                "what `{name}` holds decides, and the search found no calls that fill it so"
            ),
            _ if field != leaf_field => format!(
                "`{}` inside `{name}` decides, and no constructor or setter reaches it",
                leaf_field.name
            ),
            (_, false) => {
                format!("`{name}` decides, and no constructor or setter gives it a value")
            }
        };
        let (state, by) = (self.spell(value, leaf_field), names(&writers));
        let chain = [
            code.link_in(
                &writers[0].id,
                writers[0].position,
                format!("`{}` is written by {by}", leaf_field.name),
            ),
            code.link(&leaf.site, format!("in the closest test `{path}` is {state}")),
        ];
        let choices = passed_on(code, self.slice.choices_after(*way.last()?).collect());
        let need = if is_content {
            format!("other content in {path}")
        } else {
            format!("{path} other than {state}")
        };
        let finding = Finding::new(ObstacleKind::ObjectCreation, class, message)
            .through(chain)
            .through(choices);
        let behind = self.keeps_from(&writers).filter(|_| !is_content);
        Some(Finding { behind, ..finding.with(Remedy::Seed(format!("{need}, through {by}"))) })
    }

    /// The dead end before the code that would write another value, if tests reach none of it.
    fn keeps_from(&self, writers: &[Writer]) -> Option<DeadEnd> {
        let before = |it: &Writer| {
            self.routes.before(self.routes.number_of(&it.id)?, it.position, self.reach)
        };
        let ends: Vec<DeadEnd> = writers.iter().map(before).collect::<Option<_>>()?;
        let is_closed = |end: &DeadEnd| matches!(end, DeadEnd::Decision(_) | DeadEnd::Stopped(_));
        ends.iter().all(is_closed).then(|| ends.iter().copied().min())?
    }

    fn is_final(&self, field: &MemberRef) -> bool {
        self.code.field_access(field).is_none_or(|it| it & access::FINAL != 0)
    }

    /// Whether the branch may look at what is inside the field's object, and not at the field.
    fn holds_content(&self, leaf: &Clue) -> bool {
        leaf.object().is_some_and(|it| !self.slice.run.heap.is_immutable(it))
            && self.fork.operands.iter().all(|it| Some(it.concrete) != leaf.value())
    }

    /// `permit.pitch.metres`.
    fn path(&self, clues: &[&Clue]) -> String {
        let name = |clue: &&Clue| match &clue.kind {
            ClueKind::Parameter { index, .. } => self.code.parameter(&clue.site.method, *index).0,
            ClueKind::Field { field, holder: None, .. } => {
                format!("{}.{}", class_label(&field.owner), field.name)
            }
            _ => field_of(clue).map(|it| it.name.clone()).unwrap_or_default(),
        };
        Vec::from_iter(clues.iter().map(name)).join(".")
    }

    fn spell(&self, value: Concrete, field: &MemberRef) -> String {
        let heap = &self.slice.run.heap;
        match (value, heap.value(value)) {
            (Concrete::Int(flag), _) if field.descriptor == "Z" => (flag != 0).to_string(),
            (_, Some(content)) => content.to_string(),
            (Concrete::Object(id), _) => match heap.description(id) {
                Description::Enum { name, .. } => name.to_string(),
                Description::Array { length } => {
                    format!("an array of {length}")
                }
                _ => format!("some {}", class_label(heap.class_name(id))),
            },
            _ => "null".into(),
        }
    }
}

fn field_of(clue: &Clue) -> Option<&MemberRef> {
    if let ClueKind::Field { field, .. } = &clue.kind { Some(field) } else { None }
}
