//! The value of a new flag under which the new code does what the old code did.

use std::collections::{BTreeSet, HashMap};

use mendel_bytecode::opcode::*;
use mendel_bytecode::{ClassInfo, Instruction, MethodInfo, Operand};
use mendel_java::sequence::{Operation, Term};
use mendel_java::value::Value;

use crate::calls::fix::{Footing, Offer};
use crate::calls::problem::Problem;

/// Less than a neutral value costs, and more than one that main code's callers pass.
const COST: f64 = 0.4;

/// How many more times each instruction stands in one piece of code than in another.
type Surplus<'a> = HashMap<(u8, &'a Operand), i32>;

/// A `boolean` parameter, and the field in which its method keeps it.
struct Flag<'a> {
    method: &'a MethodInfo,
    slot: i64,
    field: Option<&'a Operand>,
}

impl Problem<'_> {
    pub fn flag_for_old_code(&self, new: &Operation, index: usize) -> Option<Offer> {
        let (old_class, _) = self.world.diff.old.code_of(self.old)?;
        let (class, method) = self.api().code_of(new)?;
        let flag = Flag::of(new, method, index)?;
        if class.name != self.world.diff.new_name(&old_class.name) {
            return None;
        }
        let (added_anyway, _) = flag.changes(class, &[false, true], old_class);
        // A value counts only if all that it alone lets run is old code.
        let lost_under = |value: bool| {
            let (added, lost) = flag.changes(class, &[value], old_class);
            if added == added_anyway { lost } else { i32::MAX }
        };
        let [lowered, raised] = [false, true].map(lost_under);
        let value = Term::Literal(Value::Boolean { value: raised < lowered });
        (raised != lowered).then(|| Offer::new(value, COST, Footing::Guess))
    }
}

impl<'a> Flag<'a> {
    fn of(operation: &Operation, method: &'a MethodInfo, index: usize) -> Option<Self> {
        let width = |kind: &str| 1 + i64::from(matches!(kind, "long" | "double"));
        let before: i64 = operation.parameters[..index].iter().map(|it| width(&it.erased)).sum();
        let slot = before + i64::from(!operation.is_static());
        let code = &method.instructions;
        let is_kept = |pair: &&[Instruction]| {
            pair[0].local() == Some((ILOAD, slot)) && pair[1].opcode == PUTFIELD
        };
        let field = code.windows(2).find(is_kept).map(|pair| &pair[1].operand);
        let is_steady = !code.iter().any(|it| it.local() == Some((ISTORE, slot)));
        (operation.parameters[index].erased == "boolean" && is_steady).then_some(Self {
            method,
            slot,
            field,
        })
    }

    /// How many instructions are added to `old`, and how many lost, in the part of `class` that can run
    /// under each of these values.
    fn changes(&self, class: &ClassInfo, values: &[bool], old: &ClassInfo) -> (i32, i32) {
        let mut surplus = Surplus::new();
        for method in &class.methods {
            let each = values.iter().map(|&value| self.reachable(method, value));
            let live = each.reduce(|one, other| &one & &other).unwrap_or_default();
            tally(&mut surplus, live.into_iter().map(|at| &method.instructions[at]), 1);
        }
        tally(&mut surplus, old.methods.iter().flat_map(|it| &it.instructions), -1);
        let sum = |sign: i32| surplus.values().map(|count| (sign * count).max(0)).sum();
        (sum(1), sum(-1))
    }

    fn is_read_by(&self, instruction: &Instruction, method: &MethodInfo) -> bool {
        (std::ptr::eq(method, self.method) && instruction.local() == Some((ILOAD, self.slot)))
            || (instruction.opcode == GETFIELD && Some(&instruction.operand) == self.field)
    }

    fn reachable(&self, method: &MethodInfo, value: bool) -> BTreeSet<usize> {
        let (code, mut seen, mut pending) = (&method.instructions, BTreeSet::new(), vec![0]);
        while let Some(at) = pending.pop() {
            let Some(instruction) = code.get(at).filter(|_| seen.insert(at)) else { continue };
            let tests_flag = matches!(instruction.opcode, IFEQ | IFNE)
                && code[..at].last().is_some_and(|it| self.is_read_by(it, method));
            let mut distances = distances_to_next(instruction);
            if tests_flag {
                let jumps = value == (instruction.opcode == IFNE);
                distances.remove(usize::from(!jumps));
            }
            pending.extend(distances.into_iter().filter_map(|it| at.checked_add_signed(it)));
            let handlers = method.catches.iter().filter(|it| it.covers.contains(&at));
            pending.extend(handlers.map(|it| it.target));
        }
        seen
    }
}

/// For a conditional jump, the way straight on comes first.
fn distances_to_next(instruction: &Instruction) -> Vec<isize> {
    match (instruction.opcode, &instruction.operand) {
        (IRETURN..=RETURN | ATHROW, _) => Vec::new(),
        (GOTO, &Operand::Number(distance)) => vec![distance as isize],
        (IFEQ..=JSR | IFNULL | IFNONNULL, &Operand::Number(distance)) => vec![1, distance as isize],
        (TABLESWITCH | LOOKUPSWITCH, Operand::Constant(cases)) => {
            cases.split(", ").filter_map(|it| it.split_once(": ")?.1.parse().ok()).collect()
        }
        _ => vec![1],
    }
}

/// Locals and jumps are left out, since a new parameter renumbers them.
fn tally<'a>(surplus: &mut Surplus<'a>, code: impl Iterator<Item = &'a Instruction>, sign: i32) {
    for it in code.filter(|it| it.local().is_none()) {
        if !matches!(it.opcode, IINC | IFEQ..=RETURN | IFNULL | IFNONNULL) {
            *surplus.entry((it.opcode, &it.operand)).or_default() += sign;
        }
    }
}
