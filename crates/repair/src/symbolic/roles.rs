//! What a call that the test makes is for, judged by its shape alone.

use mendel_bytecode::descriptor;
use mendel_java::assertions::Table;
use mendel_symbolic::run::{Crossing, Origin};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// Of an assertion library.
    Asserts,
    /// `equals` and its kin, of any class.
    Compares,
    /// A constructor of main code, or a setter.
    Constructs,
    /// A factory or a builder of main code.
    Builds,
    /// A method of main code without parameters that returns something.
    Reads,
    /// Any other call of main code.
    Exercises,
    /// It takes its operands where main code may find them: to a mock, a file or a property.
    Escapes,
    /// A helper of the JDK, whose work shows in its result or its receiver.
    Computes,
}

const COMPARISONS: [&str; 2] = ["equals", "compareTo"];
const JDK_COMPARISONS: [&str; 7] = [
    "compare",
    "deepEquals",
    "equalsIgnoreCase",
    "contentEquals",
    "contains",
    "startsWith",
    "endsWith",
];
const SETTERS: [&str; 5] = ["set", "add", "put", "with", "append"];
const VALUE_PACKAGES: [&str; 5] =
    ["java.lang.", "java.math.", "java.text.", "java.time.", "java.util."];
const GLOBAL_STATE: [&str; 4] =
    ["java.lang.System", "java.lang.Thread", "java.lang.Runtime", "java.lang.reflect."];

impl Role {
    pub fn of(call: &Crossing, table: &Table) -> Self {
        let (owner, name) = (call.callee.owner.as_str(), call.callee.name.as_str());
        match call.origin {
            Some(Origin::Main) if COMPARISONS.contains(&name) => Self::Compares,
            Some(Origin::Main) => Self::of_main(call),
            Some(Origin::Library) => Self::Asserts,
            _ if table.is_assertion_class(owner) => Self::Asserts,
            _ if COMPARISONS.contains(&name) => Self::Compares,
            _ if owner.starts_with("java.") && JDK_COMPARISONS.contains(&name) => Self::Compares,
            _ if call.is_modelled || keeps_to_itself(call) => Self::Computes,
            _ => Self::Escapes,
        }
    }

    fn of_main(call: &Crossing) -> Self {
        let (owner, name) = (&call.callee.owner, &call.callee.name);
        let result = descriptor::result(&call.callee.descriptor);
        let is_builder = |class: &str| class.ends_with("Builder");
        let is_setter = SETTERS.iter().any(|start| name.starts_with(start));
        match has_receiver(call) {
            _ if name == "<init>" => Self::Constructs,
            false if result == *owner || is_builder(&result) => Self::Builds,
            true if is_builder(owner) && result != "java.lang.String" => Self::Builds,
            true if is_setter && result == "void" => Self::Constructs,
            true if name.starts_with("with") && result == *owner => Self::Builds,
            true if call.operands.len() == 1 && result != "void" => Self::Reads,
            _ => Self::Exercises,
        }
    }

    pub fn is_of_main(self) -> bool {
        matches!(self, Self::Constructs | Self::Builds | Self::Reads | Self::Exercises)
    }
}

pub fn has_receiver(call: &Crossing) -> bool {
    call.operands.len() > descriptor::parameters(&call.callee.descriptor).len()
}

fn keeps_to_itself(call: &Crossing) -> bool {
    let owner = &call.callee.owner;
    let starts_with_any = |starts: &[&str]| starts.iter().any(|start| owner.starts_with(start));
    // A static method without a result can only work through a side effect.
    let sets_a_global = !has_receiver(call)
        && call.callee.descriptor.ends_with('V')
        && call.callee.name != "<init>";
    let prints = owner == "java.io.PrintStream";
    prints
        || (starts_with_any(&VALUE_PACKAGES) && !starts_with_any(&GLOBAL_STATE) && !sets_a_global)
}
