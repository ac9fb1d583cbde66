//! Every method and lambda of the two sides, each once, and whether it changed.

use std::collections::{HashMap, HashSet};

use mendel_bytecode::MethodInfo;
use mendel_java::api::access::SYNTHETIC;

use super::fingerprint::fingerprint;
use super::naming::{Keys, lambdas_of};
use super::outline::Outlines;
use super::program::{Class, Program};
use crate::result::Edit;
use crate::sides::{Both, Rev};

/// A position in [`Catalog::routines`].
pub type RoutineId = u32;

/// A method or a lambda.
pub struct Routine {
    /// The class and the method, as positions.
    places: Both<Option<(usize, usize)>>,
    fingerprints: Both<u64>,
    /// The method whose text holds it, which for a method is itself.
    pub holder: RoutineId,
    pub is_test: bool,
    /// A method counts as modified if one of its lambdas is.
    pub edit: Edit,
    /// Whether a lambda is sure to be the same one on both sides, since nothing around it changed.
    pub is_comparable: bool,
}

pub struct Catalog {
    pub programs: Both<Program>,
    pub routines: Vec<Routine>,
    /// For each class of a side, the routine of each of its methods.
    ids: Both<Vec<Vec<Option<RoutineId>>>>,
}

impl Catalog {
    pub fn new(programs: Both<Program>) -> Self {
        let mut gathering = Gathering::default();
        let ids = Both::from_fn(|rev| gathering.add_side(&programs[rev], rev));
        let mut catalog = Self { programs, routines: gathering.routines, ids };
        catalog.find_edits();
        catalog
    }

    fn find_edits(&mut self) {
        let outlines = Outlines::default();
        let mut edits = Vec::from_iter(self.all().map(|id| self.own_edit(id, &outlines)));
        for (routine, id) in self.routines.iter_mut().zip(0..) {
            let is_lambda = routine.holder != id;
            routine.is_comparable = !is_lambda || edits[routine.holder as usize] == Edit::None;
        }
        for (position, routine) in self.routines.iter().enumerate() {
            let holder = routine.holder as usize;
            if edits[position] != Edit::None && edits[holder] == Edit::None {
                edits[holder] = Edit::Modified;
            }
        }
        self.routines.iter_mut().zip(edits).for_each(|(routine, edit)| routine.edit = edit);
    }

    fn own_edit(&self, id: RoutineId, outlines: &Outlines) -> Edit {
        let routine = self.get(id);
        let Some(versions) = Both::from_fn(|rev| self.version(id, rev)).zipped() else {
            return if routine.places.new.is_some() { Edit::Added } else { Edit::Removed };
        };
        let has_same_code = routine.fingerprints.old == routine.fingerprints.new;
        let texts =
            Both::from_fn(|rev| self.programs[rev].texts.get(versions[rev].0.file.as_ref()?));
        let is_same = if texts.old == texts.new {
            // A test that only links to changed main code has not been edited.
            has_same_code || routine.is_test
        } else if routine.holder == id {
            // A test's annotations hold its data, and a switch's labels are in another class.
            let code =
                Both::from_fn(|rev| outlines.of(self, id, rev).map(|it| it.code(routine.is_test)));
            let is_told_by_text = routine.is_test || switches_on_enum(versions.new.1);
            (has_same_code
                || (routine.is_test && code.new.as_ref().is_some_and(|it| !it.is_empty())))
                && (!is_told_by_text || code.old == code.new)
        } else {
            has_same_code || routine.is_test
        };
        if is_same { Edit::None } else { Edit::Modified }
    }

    pub fn all(&self) -> impl Iterator<Item = RoutineId> + use<> {
        0..self.routines.len() as RoutineId
    }

    /// Without their lambdas.
    pub fn main_methods(&self) -> impl Iterator<Item = RoutineId> {
        self.all().filter(|&id| !self.get(id).is_test && self.get(id).holder == id)
    }

    /// The added methods of main code, without those that were only renamed or moved.
    pub fn added_anew(&self) -> Vec<RoutineId> {
        let with = |edit: Edit| self.main_methods().filter(move |&id| self.get(id).edit == edit);
        let removed =
            HashSet::<u64>::from_iter(with(Edit::Removed).map(|id| self.get(id).fingerprints.old));
        with(Edit::Added).filter(|&id| !removed.contains(&self.get(id).fingerprints.new)).collect()
    }

    pub fn get(&self, id: RoutineId) -> &Routine {
        &self.routines[id as usize]
    }

    pub fn version(&self, id: RoutineId, rev: Rev) -> Option<(&Class, &MethodInfo)> {
        let (class, method) = self.get(id).places[rev]?;
        let class = &self.programs[rev].classes[class];
        Some((class, &class.info.methods[method]))
    }

    /// The side whose version stands for a routine: the new one, unless it was removed.
    pub fn latest(&self, id: RoutineId) -> (Rev, &Class, &MethodInfo) {
        let places = &self.get(id).places;
        let rev = if places.new.is_some() { Rev::New } else { Rev::Old };
        let (class, method) = places[rev].unwrap_or_default();
        let class = &self.programs[rev].classes[class];
        (rev, class, &class.info.methods[method])
    }

    /// The routine of a method, which may be of another compilation of that side's class.
    pub fn find(&self, rev: Rev, class: &str, method: &MethodInfo) -> Option<RoutineId> {
        let class = self.programs[rev].position(class)?;
        let is_it = |it: &MethodInfo| it.name == method.name && it.descriptor == method.descriptor;
        self.ids[rev][class]
            [self.programs[rev].classes[class].info.methods.iter().position(is_it)?]
    }

    /// Under which the entry probes report its latest version.
    pub fn entry_number(&self, id: RoutineId) -> i32 {
        let (_, class, method) = self.latest(id);
        mendel_bytecode::entry_number(&class.info.name, &method.name, &method.descriptor)
    }

    /// Whether it is main code that is not what it was, or lies in a method that is not.
    pub fn is_changed_main(&self, id: RoutineId) -> bool {
        let routine = self.get(id);
        !routine.is_test && self.get(routine.holder).edit != Edit::None
    }

    /// Whether the compiled code differs, as it does for a test whose main code has moved.
    pub fn links_differently(&self, id: RoutineId) -> bool {
        let routine = self.get(id);
        routine.fingerprints.old != routine.fingerprints.new
    }
}

fn switches_on_enum(method: &MethodInfo) -> bool {
    use mendel_bytecode::Operand::Member;
    method
        .instructions
        .iter()
        .any(|it| matches!(&it.operand, Member(table) if table.name.starts_with("$SwitchMap$")))
}

#[derive(Default)]
struct Gathering {
    routines: Vec<Routine>,
    by_key: HashMap<String, RoutineId>,
}

impl Gathering {
    fn add_side(&mut self, program: &Program, rev: Rev) -> Vec<Vec<Option<RoutineId>>> {
        let keys = Keys::of(program);
        let add_class = |(at, class): (usize, &Class)| {
            let methods = &class.info.methods;
            let mut ids = vec![None; methods.len()];
            let mut add = |key: String, position: usize, holder: Option<RoutineId>| {
                let id = self.id_for(key, holder, class.is_test);
                let routine = &mut self.routines[id as usize];
                routine.places[rev] = Some((at, position));
                routine.fingerprints[rev] = fingerprint(program, &keys, &methods[position]);
                *ids[position].get_or_insert(id)
            };
            let is_written =
                |method: &MethodInfo| (method.access | class.info.access) & SYNTHETIC == 0;
            for (position, method) in methods.iter().enumerate() {
                if is_written(method) && !method.instructions.is_empty() {
                    let key = keys.method(&class.info, method);
                    let holder = add(key.clone(), position, None);
                    for (turn, lambda) in lambdas_of(&class.info, method).into_iter().enumerate() {
                        add(format!("{key}/{turn}"), lambda, Some(holder));
                    }
                }
            }
            ids
        };
        program.classes.iter().enumerate().map(add_class).collect()
    }

    fn id_for(&mut self, key: String, holder: Option<RoutineId>, is_test: bool) -> RoutineId {
        // A class that moved between main code and the tests is another class.
        *self.by_key.entry(format!("{is_test} {key}")).or_insert_with(|| {
            let id = self.routines.len() as RoutineId;
            self.routines.push(Routine {
                places: Both::default(),
                fingerprints: Both::default(),
                holder: holder.unwrap_or(id),
                is_test,
                edit: Edit::None,
                is_comparable: true,
            });
            id
        })
    }
}
