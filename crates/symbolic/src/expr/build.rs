//! Making expressions. A builder returns `None` if the sorts do not fit the operator, or if it has
//! no value on the recorded inputs.

use super::{Const, Expr, Exprs, Node, Op, Sort};

/// Java's six comparisons, in the order of the JVM's branch instructions.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Relation {
    Eq,
    Ne,
    Lt,
    Ge,
    Gt,
    Le,
}

impl Relation {
    /// For integers, the one that holds where this one does not.
    pub fn opposite(self) -> Self {
        match self {
            Self::Eq => Self::Ne,
            Self::Ne => Self::Eq,
            Self::Lt => Self::Ge,
            Self::Ge => Self::Lt,
            Self::Gt => Self::Le,
            Self::Le => Self::Gt,
        }
    }
}

impl Exprs {
    /// `op` applied to `args`, simplified. Wherever the application has a value, the result has
    /// the same one; the conditions for having a value are the caller's to keep.
    pub fn apply(&mut self, op: Op, args: &[Expr]) -> Option<Expr> {
        if args.iter().all(|&arg| self.as_constant(arg).is_some()) {
            let value = self.recorded_result(op, args)?;
            return Some(self.constant(value));
        }
        let recorded = self.record(op, args)?;
        let simpler = self.simplify(op, args);
        Some(simpler.unwrap_or_else(|| self.intern(Node::Apply(op, args.into()), recorded)))
    }

    /// The condition `a relation b`.
    pub fn relate(&mut self, relation: Relation, a: Expr, b: Expr) -> Option<Expr> {
        match relation {
            Relation::Eq => self.apply(Op::Eq, &[a, b]),
            Relation::Ne => self.apply(Op::Eq, &[a, b]).map(|equal| self.not(equal)),
            Relation::Lt => self.apply(Op::Lt, &[a, b]),
            Relation::Le => self.apply(Op::Le, &[a, b]),
            Relation::Gt => self.apply(Op::Lt, &[b, a]),
            Relation::Ge => self.apply(Op::Le, &[b, a]),
        }
    }

    /// The opposite of a `Bool`.
    pub fn not(&mut self, condition: Expr) -> Expr {
        self.apply(Op::Not, &[condition]).expect("a condition is a Bool")
    }

    /// `condition` or its opposite, whichever held in the recorded run.
    pub fn as_recorded(&mut self, condition: Expr) -> Expr {
        if self.value(condition) == Const::Bool(false) { self.not(condition) } else { condition }
    }

    pub fn all(&mut self, conditions: impl IntoIterator<Item = Expr>) -> Option<Expr> {
        self.fold(Op::And, true.into(), conditions)
    }

    pub fn any(&mut self, conditions: impl IntoIterator<Item = Expr>) -> Option<Expr> {
        self.fold(Op::Or, false.into(), conditions)
    }

    pub fn concat(&mut self, parts: impl IntoIterator<Item = Expr>) -> Option<Expr> {
        self.fold(Op::Concat, "".into(), parts)
    }

    /// A condition as the JVM holds a `boolean`: `condition ? 1 : 0`.
    pub fn to_int(&mut self, condition: Expr) -> Option<Expr> {
        let (one, zero) = (self.constant(1), self.constant(0));
        self.apply(Op::Ite, &[condition, one, zero])
    }

    /// A `boolean` of the JVM as a condition: `value != 0`.
    pub fn to_condition(&mut self, value: Expr) -> Option<Expr> {
        let zero = self.constant(0);
        self.relate(Relation::Ne, value, zero)
    }

    pub fn is_null(&mut self, reference: Expr) -> Option<Expr> {
        let null = self.constant(Const::NULL);
        self.apply(Op::Eq, &[reference, null])
    }

    /// `reference instanceof class`, which the run found to be `outcome`. For another object it
    /// has a value only if that has `class` itself, or a class that some test has seen.
    pub fn instance_of(&mut self, reference: Expr, class: &str, outcome: bool) -> Option<Expr> {
        if let Const::Ref(Some(object)) = self.value(reference) {
            self.learn_subtype(&object.class, class, outcome);
        }
        let class = self.constant(class);
        self.apply(Op::InstanceOf, &[reference, class])
    }

    /// Notes whether instances of `class` are instances of `other`.
    pub fn learn_subtype(&mut self, class: &str, other: &str, is_subtype: bool) {
        self.subtypes.insert((class.into(), other.into()), is_subtype);
    }

    /// The number `value` in `sort`.
    pub fn number(&mut self, sort: Sort, value: i64) -> Option<Expr> {
        Const::number(sort, value).map(|value| self.constant(value))
    }

    fn fold(&mut self, op: Op, unit: Const, all: impl IntoIterator<Item = Expr>) -> Option<Expr> {
        let mut all = all.into_iter();
        let first = all.next().unwrap_or_else(|| self.constant(unit));
        all.try_fold(first, |sum, next| self.apply(op, &[sum, next]))
    }
}
