//! A problem as an SMT-LIB script.
//!
//! A node without a translation, such as an opaque one, has its recorded value for its recorded
//! arguments and is unknown otherwise. Where the script's `strict` is true such arguments are
//! forbidden, so that a model is a solution; where it is false they give any value, so that
//! `unsat` is a proof.

use rustc_hash::FxHashSet;

use super::encoding::{Encoding, bit_vector, to_fp};
use super::meaning::{Application, Argument, Meaning, joined};
use super::values;
use crate::expr::{Assignment, Const, Expr, InputId, Node, Op, Sort};
use crate::solve::problem::Problem;

const MOST_NODES: usize = 20_000;

pub struct Script<'a> {
    problem: &'a Problem<'a>,
    encoding: Encoding,
    pub text: String,
    /// Whether `unsat` says something about Java.
    pub is_exact: bool,
    /// Whether `strict` matters.
    pub has_gaps: bool,
    /// The nodes that have a condition for having a value.
    guarded: FxHashSet<Expr>,
    /// The nodes that some free input reaches through translated ones.
    steerable: FxHashSet<Expr>,
    /// A reference is its place here.
    references: Vec<Const>,
}

fn name(node: Expr) -> String {
    format!("n{}", node.index())
}

/// The variable whose value a model gives.
pub fn variable(input: InputId) -> String {
    format!("x{}", input.0)
}

/// The condition that an input differs from its recorded value.
pub fn is_changed(input: InputId) -> String {
    format!("changed{}", input.0)
}

impl<'a> Script<'a> {
    /// `None` if the problem is too large, or has a violated constraint that Z3 could not sway.
    pub fn of(problem: &'a Problem<'a>, encoding: Encoding) -> Option<Self> {
        (problem.nodes.len() <= MOST_NODES).then_some(())?;
        let (text, guarded, steerable) = Default::default();
        let references = problem.references();
        let mut script = Self {
            problem,
            encoding,
            text,
            is_exact: true,
            has_gaps: false,
            guarded,
            steerable,
            references,
        };
        for &node in &problem.nodes {
            // One real stands for several values, such as 1.5 and 1.50.
            script.is_exact &= !encoding.is_real(problem.exprs.sort(node));
            match problem.exprs.node(node) {
                Node::Input(id) => script.declare(node, *id)?,
                _ => script.define(node)?,
            }
        }
        for &constraint in &problem.constraints {
            let conditions = script.guard(constraint).into_iter().chain([name(constraint)]);
            script.text += &format!("(assert {})\n", joined("and", "true", conditions));
        }
        problem.violated.iter().all(|node| script.steerable.contains(node)).then_some(script)
    }

    /// Reads what Z3 prints for the variables of the free inputs, one a line.
    pub fn read(&self, model: &str) -> Option<Assignment> {
        let mut changes = Assignment::new();
        for (&id, line) in self.problem.free.iter().zip(model.lines()) {
            let value = match &self.problem.exprs.input(id).value {
                Const::Ref(_) => self.references.get(line.parse::<usize>().ok()?)?.clone(),
                old => values::read(line, old)?,
            };
            changes = self.problem.with(&changes, id, value);
        }
        Some(changes)
    }

    fn literal(&mut self, value: &Const) -> Option<String> {
        if value.sort() != Sort::Ref {
            return values::literal(self.encoding, value);
        }
        if !self.references.contains(value) {
            self.references.push(value.clone());
        }
        self.references.iter().position(|known| known == value).map(|place| place.to_string())
    }

    fn guard(&self, node: Expr) -> Option<String> {
        self.guarded.contains(&node).then(|| format!("{}_ok", name(node)))
    }

    fn declare(&mut self, node: Expr, id: InputId) -> Option<()> {
        let (input, encoding) = (self.problem.exprs.input(id), self.encoding);
        let (name, x, sort) = (name(node), variable(id), encoding.sort(input.sort));
        let (declared, term) = match input.sort.is_floating() && !encoding.floats_as_reals {
            true => (bit_vector(input.sort), format!("({} {x})", to_fp(input.sort))),
            false => (sort.clone(), x.clone()),
        };
        let old = self.literal(&input.value)?;
        let range = match input.domain.range() {
            Some(range) => encoding.within(&x, input.sort, *range.start(), *range.end()),
            None if input.sort == Sort::Ref => {
                self.has_gaps = true;
                format!("(and (<= 0 {x}) (=> strict (< {x} {})))", self.references.len())
            }
            None => "true".into(),
        };
        self.text += &format!(
            "(declare-const {x} {declared})(assert {range})(define-fun {name} () {sort} {term})\
             (define-fun {} () Bool (distinct {name} {old}))\n",
            is_changed(id)
        );
        self.steerable.insert(node);
        Some(())
    }

    fn argument(&mut self, arg: Expr) -> Option<Argument> {
        let is_fixed = self.problem.is_fixed(arg);
        let recorded = self.problem.exprs.value(arg);
        let term = if is_fixed { self.literal(&recorded)? } else { name(arg) };
        Some(Argument { term, recorded, is_fixed })
    }

    fn define(&mut self, node: Expr) -> Option<()> {
        let (exprs, encoding, name) = (self.problem.exprs, self.encoding, name(node));
        let (operands, sort) = (exprs.args(node), exprs.sort(node));
        let args: Vec<Argument> =
            operands.iter().map(|&arg| self.argument(arg)).collect::<Option<_>>()?;
        let op = exprs.as_application(node).map(|(op, _)| op);
        let meaning = op.and_then(|op| match op {
            Op::InstanceOf => self.type_test(node, operands[0]),
            _ => Application { encoding, op, name: &name, sort, args: &args }.meaning(),
        });
        if meaning.is_some() && operands.iter().any(|arg| self.steerable.contains(arg)) {
            self.steerable.insert(node);
        }
        let meaning = match meaning {
            Some(meaning) if meaning.scope.is_none() => meaning,
            partial => self.completed(node, &args, partial)?,
        };
        self.is_exact &= !meaning.is_approximate;
        let Meaning { helpers, term, guard, .. } = meaning;
        self.text += &format!("{helpers}(define-fun {name} () {} {term})\n", encoding.sort(sort));

        let mut guards: Vec<_> = operands.iter().map(|&arg| self.guard(arg)).collect();
        if op == Some(Op::Ite) && guards[1..].iter().any(Option::is_some) {
            let arms: Vec<_> = guards.drain(1..).map(|arm| arm.unwrap_or("true".into())).collect();
            guards.push(Some(format!("(ite {} {})", args[0].term, arms.join(" "))));
        }
        let guard = joined("and", "", guards.into_iter().chain([guard]).flatten());
        if !guard.is_empty() {
            self.text += &format!("(define-fun {name}_ok () Bool {guard})\n");
            self.guarded.insert(node);
        }
        Some(())
    }

    /// Extends a meaning that covers only some arguments, or none, to all of them.
    fn completed(
        &mut self,
        node: Expr,
        args: &[Argument],
        partial: Option<Meaning>,
    ) -> Option<Meaning> {
        self.has_gaps = true;
        let same =
            |arg: &Argument| Some(format!("(= {} {})", arg.term, self.literal(&arg.recorded)?));
        let same: Vec<_> =
            args.iter().filter(|arg| !arg.is_fixed).map(same).collect::<Option<_>>()?;
        let (same, any) = (joined("and", "true", same), format!("{}_any", name(node)));
        let recorded = self.literal(&self.problem.exprs.value(node))?;
        let known = partial.unwrap_or_else(|| recorded.clone().into());
        let scope = known.scope.as_deref().unwrap_or("false");
        let guard = known.guard.as_deref().unwrap_or("true");
        let sort = self.encoding.sort(self.problem.exprs.sort(node));
        Some(Meaning {
            term: format!("(ite {scope} {} (ite {same} {recorded} {any}))", known.term),
            guard: Some(format!("(ite {scope} {guard} (or {same} (not strict)))")),
            helpers: format!("{}(declare-const {any} {sort})", known.helpers),
            scope: None,
            is_approximate: known.is_approximate,
        })
    }

    /// A table of the references for which the run has shown the outcome.
    fn type_test(&self, test: Expr, reference: Expr) -> Option<Meaning> {
        let input = self.problem.exprs.as_input(reference)?;
        let outcome = |value: &Const| self.problem.value(test, &[(input, value.clone())].into());
        let outcomes: Vec<_> = self.references.iter().map(outcome).collect();
        let any_with = |is_wanted: &dyn Fn(&Option<Const>) -> bool| {
            let places = (0..outcomes.len()).filter(|&place| is_wanted(&outcomes[place]));
            joined("or", "false", places.map(|place| format!("(= {} {place})", name(reference))))
        };
        let passes = any_with(&|outcome| *outcome == Some(true.into()));
        Some(Meaning::from(passes).scoped(any_with(&Option::is_some)))
    }
}
