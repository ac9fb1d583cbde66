//! Which classes are values, and what their models have in common.

use super::{boxes, characters, decimals, math, strings};
use crate::call::{Call, Modelled, Outcome};
use crate::expr::{Args, Expr};
use crate::memory::{Concrete, Heap, Shadow};
use crate::models::entry::Family;
use crate::models::model::Model;

pub fn family(class: &str) -> Option<Family> {
    Some(match class.strip_prefix("java.")? {
        "lang.String" => strings::string,
        "lang.Math" | "lang.StrictMath" => |m, method, args| m.formula(method, args, math::formula),
        "lang.Boolean" => boxes::boxed::<'Z'>,
        "lang.Byte" => boxes::boxed::<'B'>,
        "lang.Short" => boxes::boxed::<'S'>,
        "lang.Integer" => boxes::boxed::<'I'>,
        "lang.Long" => boxes::boxed::<'J'>,
        "lang.Float" => boxes::boxed::<'F'>,
        "lang.Double" => boxes::boxed::<'D'>,
        "lang.Character" => characters::character,
        "math.BigDecimal" => decimals::decimal,
        _ => return None,
    })
}

/// The descriptor of the primitive in a box of this class.
pub fn primitive_of(class: &str) -> Option<&'static str> {
    Some(match class.strip_prefix("java.lang.")? {
        "Boolean" => "Z",
        "Byte" => "B",
        "Character" => "C",
        "Short" => "S",
        "Integer" => "I",
        "Long" => "J",
        "Float" => "F",
        "Double" => "D",
        _ => return None,
    })
}

/// Whether the call computes a value from values that have no expressions. Most calls do, and need
/// no formula.
pub fn is_concrete(call: &Call, heap: &Heap) -> bool {
    let is_value = |value: Concrete| value.as_object().is_none_or(|id| heap.is_immutable(id));
    let receiver = call.operands.first().filter(|_| !call.is_static);
    let receiver = receiver.and_then(|receiver| receiver.concrete.as_object());
    let reads_the_world = ["random", "getBoolean", "getInteger", "getLong"];
    matches!(call.outcome, Outcome::Returned(result) if is_value(result))
        && call.operands.iter().all(|operand| operand.expr.is_none() && is_value(operand.concrete))
        && family(receiver.map_or(&call.callee.owner, |id| heap.class_name(id))).is_some()
        && !reads_the_world.contains(&call.callee.name.as_str())
}

impl Model<'_> {
    /// Models a call by a formula over the contents of its operands.
    pub fn formula(
        &mut self,
        method: &str,
        operands: &[Shadow],
        formula: impl FnOnce(&mut Self, &str, &[Expr]) -> Option<Expr>,
    ) -> Option<Modelled> {
        let has_new_object = method.starts_with("<init>");
        let operands = operands.get(usize::from(has_new_object)..)?;
        let args: Option<Args> = operands.iter().map(|&operand| self.content(operand)).collect();
        let result = formula(self, method, &args?)?;
        self.gives(result)
    }
}
