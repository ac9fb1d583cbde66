//! Which values of a run are its symbolic inputs.

use std::collections::BTreeSet;

use mendel_bytecode::{MemberRef, descriptor};
use rustc_hash::FxHashMap;

use super::machine::{Machine, Step};
use crate::expr::Domain;
use crate::memory::{Concrete, Shadow, Source};
use crate::program::Method;
use crate::run::{InputSource, Origin};

#[derive(Clone, Debug, Default)]
pub struct Options {
    /// Makes an input of each id that is passed to `mendel.probe.Literals.of`.
    pub literals: bool,
    /// Makes an input of each number and string constant in the code of these classes.
    pub constants_of: BTreeSet<String>,
    /// Makes an input of each reference that test code gets from `new` or writes as `null`.
    pub objects: bool,
    /// Leaves class initialisers out of the inputs and crossings. They run in whichever test comes
    /// first, and so say nothing about that test.
    pub hides_initialisers: bool,
    /// Makes inputs of the parameters of this method, the first time that it is entered.
    pub parameters_of: Option<MemberRef>,
    /// Gives an opaque expression to the result of every unmodelled call, and not only to one whose
    /// operands depend on an input.
    pub tags_every_call: bool,
    /// Fills `Run::evidence` for main code, and gives the counters of loops their summaries.
    pub gathers_evidence: bool,
}

#[derive(Default)]
pub(super) struct Inputs {
    made: FxHashMap<InputSource, Shadow>,
    has_parameters: bool,
}

impl Machine<'_> {
    pub fn push_constant(&mut self, value: Concrete, is_literal: bool) -> Step {
        if value == Concrete::Null {
            let null = self.own_reference(value.into());
            return self.push(null);
        }
        let is_hidden = self.is_hidden();
        let frame = self.frame()?;
        if !is_literal || !frame.has_constant_inputs || is_hidden {
            return self.push(value);
        }
        let source = InputSource::Constant(frame.method.site(frame.position));
        let declared = match value {
            Concrete::Int(_) => "I",
            Concrete::Long(_) => "J",
            Concrete::Float(_) => "F",
            Concrete::Double(_) => "D",
            Concrete::Null | Concrete::Object(_) => "Ljava/lang/String;",
        };
        let input = self.input(source, declared, value);
        self.push(input)
    }

    /// The result of `new`, or a `null`. Only the reference varies, so what is read through it
    /// depends on no more than before.
    pub fn own_reference(&mut self, object: Shadow) -> Shadow {
        let is_input = self.options.objects
            && self.is_in(Origin::Test)
            && !self.is_hidden()
            && self.memory.heap.value(object.concrete).is_none();
        let Some(site) = is_input.then(|| self.site()).flatten() else { return object };
        let input = self.input(InputSource::Object(site), "Ljava/lang/Object;", object.concrete);
        input.with_deps(object.deps)
    }

    pub fn is_hidden(&self) -> bool {
        self.options.hides_initialisers && self.is_initialising()
    }

    /// The result of `Literals.of(id, value)`.
    pub fn literal(&mut self, callee: &MemberRef, operands: &[Shadow], value: Concrete) -> Shadow {
        match operands.first().and_then(|id| id.concrete.as_int()) {
            Some(id) if self.options.literals => {
                self.input(InputSource::Literal(id), descriptor::split(&callee.descriptor).1, value)
            }
            _ => value.into(),
        }
    }

    pub fn make_parameters_inputs(&mut self, method: &Method, operands: &mut [Shadow]) {
        if self.inputs.has_parameters || self.options.parameters_of.as_ref() != Some(&method.id) {
            return;
        }
        self.inputs.has_parameters = true;
        let declared = descriptor::split(&method.id.descriptor).0;
        let arguments = operands.iter_mut().skip(usize::from(!method.is_static));
        for (index, (argument, declared)) in arguments.zip(declared).enumerate() {
            *argument = self.input(InputSource::Parameter(index), declared, argument.concrete);
        }
    }

    /// All executions of one source are one input. `declared` is the descriptor of its type.
    fn input(&mut self, source: InputSource, declared: &str, concrete: Concrete) -> Shadow {
        if let Some(&known) = self.inputs.made.get(&source) {
            let holds = known.expr.is_some_and(|expr| self.agrees(expr, concrete));
            return if holds { Shadow { concrete, ..known } } else { concrete.into() };
        }
        let heap = &self.memory.heap;
        let typed = heap.value(concrete).and_then(|value| {
            let domain = declared_domain(declared);
            domain.contains(&value).then_some((domain, value))
        });
        let untyped = || Some((Domain::Reference, heap.identity(concrete)?));
        let Some((domain, value)) = typed.or_else(untyped) else { return concrete.into() };
        let (id, expr) = self.memory.exprs.add_input(domain, value);
        let deps = self.memory.deps.of(Source::Input(id));
        let input = Shadow { concrete, expr: Some(expr), deps };
        self.run.inputs.push(source.clone());
        self.inputs.made.insert(source, input);
        input
    }
}

/// A box stands for its content.
fn declared_domain(descriptor: &str) -> Domain {
    Domain::of_descriptor(match descriptor {
        "Ljava/lang/Boolean;" => "Z",
        "Ljava/lang/Byte;" => "B",
        "Ljava/lang/Character;" => "C",
        "Ljava/lang/Short;" => "S",
        "Ljava/lang/Integer;" => "I",
        "Ljava/lang/Long;" => "J",
        "Ljava/lang/Float;" => "F",
        "Ljava/lang/Double;" => "D",
        other => other,
    })
}
