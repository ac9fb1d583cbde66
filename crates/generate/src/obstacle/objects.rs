//! Object creation. From what the test passed, follows the fields down to the one that a branch
//! reads, and names the first type whose field no constructor or setter gives a value.

use mendel_bytecode::opcode::{
    ACONST_NULL, BIPUSH, ICONST_0, ICONST_5, ICONST_M1, INSTANCEOF, SIPUSH,
};
use mendel_bytecode::{MemberRef, Operand};
use mendel_java::api::access;
use mendel_symbolic::evidence::{Clue, ClueId, ClueKind, Fork};
use mendel_symbolic::memory::Concrete;

use super::calls::passed_on;
use super::codebase::{Codebase, Writer, class_label, signature};
use super::finding::{Finding, Remedy};
use super::model::ObstacleKind;
use super::routes::{DeadEnd, Reach, Routes};
use super::slice::Slice;

const WRITERS_NAMED: usize = 3;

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
        ways.iter().filter(is_leaf).find_map(|way| self.blame_hierarchy(way))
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
        let (&leaf, path) = (clues.last()?, self.path(&clues));
        let is_static = field_of(clues[0]).is_some();
        if is_static && self.is_final(field_of(clues[0])?) && !self.changes(field_of(leaf)?) {
            return None;
        }
        let stuck = clues
            .iter()
            .find(|it| field_of(it).is_some_and(|it| is_static || code.setter(it).is_none()))?;
        let ClueKind::Field { field, holder, .. } = &stuck.kind else { return None };
        let own = holder.and_then(|it| it.concrete.as_object()).map(|it| run.heap.class_name(it));
        let class = own.filter(|it| {
            code.api.can_name(it, code.subject.package()) && !code.subject.catalogue.is_helper(it)
        });
        let (class, leaf_field) = (class.unwrap_or(&field.owner), field_of(leaf)?);
        let mut writers = code.writers(leaf_field);
        writers.retain(|it| stored_constant(it).is_none_or(|stored| Some(stored) != leaf.value()));
        let name = format!("{}.{}", class_label(class), field.name);
        let message = match is_static {
            true => {
                format!("the static field `{name}` decides, and generated tests leave those alone")
            }
            false => format!("`{name}` decides, and no constructor or setter gives it a value"),
        };
        let written =
            writers.iter().filter(|it| !it.id.name.starts_with('<')).chain(&writers).next();
        let written = written.map(|it| {
            code.link_in(
                &it.id,
                it.position,
                format!("`{}` is written {}", leaf_field.name, by(&writers)),
            )
        });
        let state = leaf.value().map(|it| self.spell(it, leaf_field)).unwrap_or_default();
        let read = code.link(&leaf.site, format!("in the closest test `{path}` is {state}"));
        let choices = passed_on(code, self.slice.choices_after(*way.last()?).collect());
        let need = format!("`{path}` must be other than {state}; it is written {}", by(&writers));
        let finding = Finding::new(ObstacleKind::ObjectCreation, class, message)
            .through(written)
            .through([read])
            .through(choices);
        let behind = self.keeps_from(&writers).filter(|_| !self.holds_content(leaf));
        Some(Finding { behind, ..finding.with(Remedy::Seed(need.replace('`', ""))) })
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

    /// A branch on an argument itself: whether it is there, or of some class.
    pub fn blame_argument(&self) -> Option<Finding> {
        let (code, site) = (self.code, &self.fork.site);
        let is_argument = |it: &&Clue| {
            it.crossing == self.fork.crossing && it.value().is_some_and(Concrete::is_reference)
        };
        let clue = self.slice.level(0).map(|it| it.1).find(is_argument)?;
        let (name, declared) = match &clue.kind {
            ClueKind::Parameter { index, .. } => code.parameter(&clue.site.method, *index),
            ClueKind::Field { field, holder: Some(_), .. } => {
                (field.name.clone(), mendel_bytecode::descriptor::result(&field.descriptor))
            }
            _ => return None,
        };
        let before = code
            .method(&site.method)?
            .instructions
            .get((site.position as usize).checked_sub(1)?)?;
        let (class, is) = match (&before.operand, self.fork.operands.map(|it| it.concrete)) {
            (Operand::Class(class), [Concrete::Int(0), _]) if before.opcode == INSTANCEOF => {
                (class.clone(), "is never")
            }
            (_, [Concrete::Null, Concrete::Null])
                if clue.value() == Some(Concrete::Null)
                    && !code.can_make(&declared)
                    && !declared.ends_with(']') =>
            {
                (declared, "is always null, and never")
            }
            _ => return None,
        };
        let class = if class.starts_with('[') {
            mendel_bytecode::descriptor::result(&class)
        } else {
            class
        };
        let link = code
            .link(&clue.site, format!("`{name}` {is} an instance of `{}`", class_label(&class)));
        Some(lack_of(code, &class).through([link]))
    }

    fn is_final(&self, field: &MemberRef) -> bool {
        self.code.field_access(field).is_none_or(|it| it & access::FINAL != 0)
    }

    fn changes(&self, field: &MemberRef) -> bool {
        self.code.writers(field).iter().any(|it| !it.id.name.starts_with('<'))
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
                mendel_symbolic::memory::Description::Enum { name, .. } => name.to_string(),
                mendel_symbolic::memory::Description::Array { length } => {
                    format!("an array of {length}")
                }
                _ => format!("this {}", class_label(heap.class_name(id))),
            },
            _ => "null".into(),
        }
    }
}

/// No object of the class ever came to where one is needed.
pub(super) fn lack_of(code: &Codebase, class: &str) -> Finding {
    let label = class_label(class);
    let message = match code.can_make(class) {
        true => format!("an instance of `{label}` is needed, and the search got none this far"),
        false => format!(
            "an instance of `{label}` is needed, and the search knows no call that returns one"
        ),
    };
    let remedy = match code.api.any_class(class).is_none()
        || code.api.can_name(class, code.subject.package())
    {
        true => Remedy::Factory(class.into()),
        false => Remedy::Seed(format!("calls that make the code create a {label}")),
    };
    Finding::new(ObstacleKind::ObjectCreation, class, message).with(remedy)
}

fn field_of(clue: &Clue) -> Option<&MemberRef> {
    if let ClueKind::Field { field, .. } = &clue.kind { Some(field) } else { None }
}

fn stored_constant(writer: &Writer) -> Option<Concrete> {
    let [.., earlier, source] = writer.method.instructions.get(..writer.position)? else {
        return None;
    };
    // After a jump the constant is only one side of a choice.
    (earlier.opcode != mendel_bytecode::opcode::GOTO).then_some(())?;
    match (source.opcode, &source.operand) {
        (ACONST_NULL, _) => Some(Concrete::Null),
        (ICONST_M1..=ICONST_5, _) => {
            Some(Concrete::Int(i32::from(source.opcode) - i32::from(ICONST_0)))
        }
        (BIPUSH | SIPUSH, &Operand::Number(value)) => Some(Concrete::Int(value as i32)),
        _ => None,
    }
}

fn by(writers: &[Writer]) -> String {
    let mut names = Vec::from_iter(
        writers.iter().filter(|it| it.id.name != "<clinit>").map(|it| signature(&it.id)),
    );
    names.dedup();
    match names.len() {
        0 => "nowhere else".into(),
        ..=WRITERS_NAMED => format!("by {}", names.join(", ")),
        count => {
            format!("by {} and {} more", names[..WRITERS_NAMED].join(", "), count - WRITERS_NAMED)
        }
    }
}
