//! The arena that holds each distinct expression once, with its value in the recorded run.

use std::sync::Arc;

use mendel_bytecode::MemberRef;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::interner::Interner;
use super::{Const, Domain, Input, InputId, Op, Sort};

/// Longer concatenations do not store their text, or a chain would take quadratic memory.
const LONGEST_STORED_CONCATENATION: usize = 128;

/// An expression in an `Exprs`. Equal structure means equal index, and an expression's index is
/// greater than those of its arguments.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Expr(u32);

impl Expr {
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

pub type Args = SmallVec<[Expr; 4]>;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Node {
    Const(Const),
    Input(InputId),
    Apply(Op, Args),
    /// The result of a call without probes or a model: known only for the recorded arguments.
    Opaque {
        call: Arc<MemberRef>,
        args: Args,
        value: Const,
    },
}

#[derive(Clone, Debug)]
struct Facts {
    recorded: Recorded,
    size: u32,
    has_input: bool,
    has_opaque: bool,
    has_fixed_length: bool,
}

#[derive(Clone, Debug)]
pub(super) enum Recorded {
    Value(Const),
    LongText { length: usize },
}

#[derive(Clone, Debug, Default)]
pub struct Exprs {
    nodes: Interner<Node>,
    facts: Vec<Facts>,
    inputs: Vec<Input>,
    /// Code tends to scan one string at a time, which should be spelled out only once.
    last_long_text: Option<(Expr, Const)>,
    /// For a class and a type, whether the run saw an instance of the one pass for the other.
    pub(super) subtypes: FxHashMap<(Arc<str>, Const), bool>,
}

impl Exprs {
    pub fn new() -> Self {
        Self::default()
    }

    pub fn constant(&mut self, value: impl Into<Const>) -> Expr {
        let value = value.into();
        self.intern(Node::Const(value.clone()), Recorded::Value(value))
    }

    /// A new input, which had `value` in the recorded run.
    pub fn add_input(&mut self, domain: Domain, value: impl Into<Const>) -> (InputId, Expr) {
        let (id, value) = (InputId(self.inputs.len() as u32), value.into());
        self.inputs.push(Input { sort: value.sort(), value: value.clone(), domain });
        (id, self.intern(Node::Input(id), Recorded::Value(value)))
    }

    /// The result `value` of `call`, as an uninterpreted function of `args`.
    pub fn opaque(&mut self, call: Arc<MemberRef>, args: &[Expr], value: Const) -> Expr {
        let node = Node::Opaque { call, args: args.into(), value: value.clone() };
        self.intern(node, Recorded::Value(value))
    }

    pub fn input(&self, id: InputId) -> &Input {
        &self.inputs[id.0 as usize]
    }

    /// All inputs, indexed by their ids.
    pub fn inputs(&self) -> &[Input] {
        &self.inputs
    }

    pub fn input_expr(&self, id: InputId) -> Option<Expr> {
        self.nodes.index_of(&Node::Input(id)).map(Expr)
    }

    /// The number of distinct expressions.
    pub fn len(&self) -> usize {
        self.facts.len()
    }

    pub fn is_empty(&self) -> bool {
        self.facts.is_empty()
    }

    pub fn node(&self, expr: Expr) -> &Node {
        &self.nodes[expr.0]
    }

    /// The value of `expr` in the recorded run.
    pub fn value(&self, expr: Expr) -> Const {
        match (&self.facts[expr.index()].recorded, &self.last_long_text) {
            (Recorded::Value(value), _) => value.clone(),
            (_, Some((last, value))) if *last == expr => value.clone(),
            (Recorded::LongText { length }, _) => self.spell_out(expr, *length).into(),
        }
    }

    pub fn sort(&self, expr: Expr) -> Sort {
        match &self.facts[expr.index()].recorded {
            Recorded::Value(value) => value.sort(),
            Recorded::LongText { .. } => Sort::Str,
        }
    }

    /// The length of a string in the recorded run, in constant time.
    pub fn recorded_length(&self, expr: Expr) -> Option<usize> {
        match &self.facts[expr.index()].recorded {
            Recorded::Value(value) => value.as_text().map(|text| text.len()),
            Recorded::LongText { length } => Some(*length),
        }
    }

    /// The number of nodes that `expr` has when written out as a tree; it saturates.
    pub fn size(&self, expr: Expr) -> u32 {
        self.facts[expr.index()].size
    }

    pub fn has_input(&self, expr: Expr) -> bool {
        self.facts[expr.index()].has_input
    }

    pub fn has_opaque(&self, expr: Expr) -> bool {
        self.facts[expr.index()].has_opaque
    }

    /// Whether `text` is a string whose length no input can change.
    pub fn has_fixed_length(&self, text: Expr) -> bool {
        self.facts[text.index()].has_fixed_length
    }

    pub(super) fn record(&mut self, op: Op, args: &[Expr]) -> Option<Recorded> {
        match (op, args) {
            (Op::Concat, &[a, b]) => {
                let length = self.recorded_length(a)? + self.recorded_length(b)?;
                if length > LONGEST_STORED_CONCATENATION {
                    return i32::try_from(length).is_ok().then_some(Recorded::LongText { length });
                }
            }
            (Op::Length, &[text]) => {
                return Some(Recorded::Value(Const::Int(self.recorded_length(text)? as i32)));
            }
            _ => {}
        }
        if let Some(&first) = args.first()
            && let Recorded::LongText { .. } = self.facts[first.index()].recorded
        {
            self.last_long_text = Some((first, self.value(first)));
        }
        self.recorded_result(op, args).map(Recorded::Value)
    }

    pub(super) fn intern(&mut self, node: Node, recorded: Recorded) -> Expr {
        let expr = Expr(self.nodes.intern(node));
        if expr.index() < self.facts.len() {
            return expr;
        }
        let node = self.node(expr);
        let mut facts = Facts {
            recorded,
            size: 1,
            has_input: matches!(node, Node::Input(_)),
            has_opaque: matches!(node, Node::Opaque { .. }),
            has_fixed_length: self.fixes_length(node),
        };
        for arg in node.args().iter().map(|arg| &self.facts[arg.index()]) {
            facts.size = facts.size.saturating_add(arg.size);
            facts.has_input |= arg.has_input;
            facts.has_opaque |= arg.has_opaque;
        }
        self.facts.push(facts);
        expr
    }

    fn fixes_length(&self, node: &Node) -> bool {
        match node {
            Node::Const(Const::Str(_)) | Node::Apply(Op::FromChar, _) => true,
            Node::Apply(Op::Concat | Op::Reverse, parts) => {
                parts.iter().all(|&part| self.has_fixed_length(part))
            }
            Node::Apply(Op::Substring, args) => {
                args[1..].iter().all(|&bound| self.as_constant(bound).is_some())
            }
            _ => false,
        }
    }

    fn spell_out(&self, chain: Expr, length: usize) -> Vec<u16> {
        let mut units = Vec::with_capacity(length);
        let mut pending = vec![chain];
        while let Some(next) = pending.pop() {
            match &self.facts[next.index()].recorded {
                Recorded::Value(value) => units.extend(value.as_text().map_or(&[][..], |t| t)),
                Recorded::LongText { .. } => pending.extend(self.args(next).iter().rev()),
            }
        }
        units
    }
}

impl Node {
    pub fn args(&self) -> &[Expr] {
        match self {
            Self::Apply(_, args) | Self::Opaque { args, .. } => args,
            Self::Const(_) | Self::Input(_) => &[],
        }
    }
}
