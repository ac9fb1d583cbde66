//! The value of an expression when some inputs change.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::{Args, Assignment, Const, Expr, Exprs, Node, Op};

type Values = FxHashMap<Expr, Option<Const>>;

impl Exprs {
    /// `None` where Java would throw, or where an opaque call would get other arguments.
    pub fn evaluate(&self, expr: Expr, assignment: &Assignment) -> Option<Const> {
        self.evaluate_into(&mut Values::default(), expr, assignment)
    }

    /// Like `evaluate` for each, computing what they share only once.
    pub fn evaluate_all<'a>(
        &'a self,
        exprs: &'a [Expr],
        assignment: &'a Assignment,
    ) -> impl Iterator<Item = Option<Const>> + 'a {
        let mut values = Values::default();
        exprs.iter().map(move |&expr| self.evaluate_into(&mut values, expr, assignment))
    }

    /// Whether every one of `conditions` is true.
    pub fn all_hold(&self, conditions: &[Expr], assignment: &Assignment) -> bool {
        self.evaluate_all(conditions, assignment).all(|value| value == Some(Const::Bool(true)))
    }

    /// What `op` gives for the recorded values of `args`.
    pub(super) fn recorded_result(&self, op: Op, args: &[Expr]) -> Option<Const> {
        let values: SmallVec<[Const; 3]> = args.iter().map(|&arg| self.value(arg)).collect();
        self.result(op, &values)
    }

    fn result(&self, op: Op, args: &[Const]) -> Option<Const> {
        match (op, args) {
            (Op::InstanceOf, [Const::Ref(Some(object)), class])
                if *class != Const::from(&*object.class) =>
            {
                self.subtypes.get(&(object.class.clone(), class.clone())).map(|&is| is.into())
            }
            _ => op.evaluate(args),
        }
    }

    fn evaluate_into(&self, values: &mut Values, root: Expr, new: &Assignment) -> Option<Const> {
        let mut pending = vec![root];
        while let Some(&expr) = pending.last() {
            if values.contains_key(&expr) {
                pending.pop();
            } else if !self.has_input(expr) {
                values.insert(expr, Some(self.value(expr)));
            } else {
                let operands = self.operands(expr);
                let waiting = pending.len();
                pending.extend(operands.iter().filter(|operand| !values.contains_key(operand)));
                if pending.len() == waiting {
                    values.insert(expr, self.combine(expr, &operands, values, new));
                }
            }
        }
        values.get(&root)?.clone()
    }

    /// A chain of concatenations is joined in one step, so that its prefixes are never built.
    fn operands(&self, expr: Expr) -> Args {
        let mut operands = Args::new();
        let mut rest = expr;
        while let Some((Op::Concat, &[left, right])) = self.as_application(rest) {
            operands.push(right);
            rest = left;
        }
        if rest == expr {
            return self.args(expr).into();
        }
        operands.push(rest);
        operands.reverse();
        operands
    }

    fn combine(
        &self,
        expr: Expr,
        operands: &[Expr],
        values: &Values,
        new: &Assignment,
    ) -> Option<Const> {
        let value_of = |operand: &Expr| values.get(operand)?.clone();
        match self.node(expr) {
            Node::Const(value) => Some(value.clone()),
            Node::Input(id) => Some(new.get(id).unwrap_or(&self.input(*id).value).clone()),
            Node::Opaque { value, .. } => {
                let is_same = |arg: &Expr| value_of(arg) == Some(self.value(*arg));
                operands.iter().all(is_same).then(|| value.clone())
            }
            Node::Apply(Op::Ite, args) => {
                value_of(&args[if value_of(&args[0])?.as_bool()? { 1 } else { 2 }])
            }
            Node::Apply(op, _) => {
                let args: Option<SmallVec<[Const; 3]>> = operands.iter().map(value_of).collect();
                self.result(*op, &args?)
            }
        }
    }
}
