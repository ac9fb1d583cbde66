//! Whether a method's own code leaves everything as it was. The runtime checks each of the
//! project's methods as it is entered, so calls among those need not be followed here.

use mendel_bytecode::opcode::*;
use mendel_bytecode::{MemberRef, MethodInfo, Operand};
use mendel_java::api::access::SYNTHETIC;

use super::program::Program;

/// Classes none of whose methods changes anything but an object that the caller has just made.
const HARMLESS_CLASSES: [&str; 19] = [
    "java.lang.Boolean",
    "java.lang.Byte",
    "java.lang.Character",
    "java.lang.Class",
    "java.lang.Double",
    "java.lang.Enum",
    "java.lang.Float",
    "java.lang.Integer",
    "java.lang.Long",
    "java.lang.Math",
    "java.lang.Short",
    "java.lang.String",
    "java.math.BigDecimal",
    "java.math.BigInteger",
    "java.util.Objects",
    "java.util.Optional",
    "com.google.common.base.Objects",
    "org.apache.commons.lang.builder.HashCodeBuilder",
    "org.apache.commons.lang3.builder.HashCodeBuilder",
];
/// Methods that only read, in every class of the JDK.
const READERS: [&str; 18] = [
    "byteValue",
    "deepHashCode",
    "doubleValue",
    "equals",
    "floatValue",
    "getClass",
    "getKey",
    "getTime",
    "getValue",
    "hashCode",
    "identityHashCode",
    "intValue",
    "isEmpty",
    "length",
    "longValue",
    "name",
    "ordinal",
    "size",
];
const EXCEPTIONS: [&str; 5] = ["forName", "getBytes", "getChars", "newInstance", "random"];

pub fn is_pure(program: &Program, method: &MethodInfo) -> bool {
    let code = &method.instructions;
    // An array of variable arguments is filled by `dup`, an index, a value and `aastore`.
    let fresh_stores = code
        .windows(2)
        .filter(|it| it[0].opcode == DUP && matches!(it[1].opcode, ICONST_0..=ICONST_5 | BIPUSH));
    let stores = code.iter().filter(|it| it.opcode == AASTORE).count();
    let is_harmless = |instruction: &mendel_bytecode::Instruction| match (
        instruction.opcode,
        &instruction.operand,
    ) {
        (AASTORE, _) => true,
        (PUTFIELD, _) => method.name == "<init>",
        (PUTSTATIC | IASTORE..=SASTORE | MONITORENTER, _) => false,
        (INVOKEVIRTUAL..=INVOKEINTERFACE, Operand::Member(callee)) => {
            may_call(program, method, callee)
        }
        _ => true,
    };
    method.name != "<clinit>" && stores <= fresh_stores.count() && code.iter().all(is_harmless)
}

fn may_call(program: &Program, caller: &MethodInfo, callee: &MemberRef) -> bool {
    match program.resolve(callee) {
        // Accessors have no probes, and so no check.
        Some((_, target)) if target.access & SYNTHETIC != 0 => {
            caller.access & SYNTHETIC == 0 && is_pure(program, target)
        }
        Some(_) => true,
        None if HARMLESS_CLASSES.contains(&callee.owner.as_str()) => {
            !EXCEPTIONS.contains(&callee.name.as_str())
        }
        None => {
            let is_known =
                callee.owner.starts_with("java.") || program.class(&callee.owner).is_some();
            callee.name == "hashCode"
                || (callee.owner == "java.lang.Object" && callee.name == "<init>")
                || (is_known && READERS.contains(&callee.name.as_str()))
        }
    }
}
