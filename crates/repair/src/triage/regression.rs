//! Tells an exception that nobody meant from one that main code throws on purpose.

use mendel_bytecode::Operand;
use mendel_java::recording::{Frame, Thrown};

use crate::lab::Version;

/// The exceptions that the JVM and the JDK raise for a slip, and what each is called.
const SLIPS: [(&str, &str); 9] = [
    ("java.util.NoSuchElementException", "a read of an element that is not there"),
    ("java.lang.NullPointerException", "a null dereference"),
    ("java.lang.IndexOutOfBoundsException", "an index out of bounds"),
    ("java.lang.NegativeArraySizeException", "a negative array size"),
    ("java.lang.ClassCastException", "a failed cast"),
    ("java.lang.ArrayStoreException", "a failed cast"),
    ("java.lang.ArithmeticException", "an arithmetic error"),
    ("java.lang.StackOverflowError", "a stack overflow"),
    ("java.util.ConcurrentModificationException", "a collection that is changed while it is read"),
];

/// The slip among an exception and its causes, and what it is called.
pub fn accident<'t>(version: &Version, raised: &'t Thrown) -> Option<(&'t Thrown, &'static str)> {
    if is_timeout(raised) {
        return Some((raised.causes().last()?, "a hang"));
    }
    raised.causes().find_map(|thrown| {
        let (_, name) = SLIPS.iter().find(|(class, _)| thrown.is_a(class))?;
        (!is_deliberate(version, thrown)).then_some((thrown, *name))
    })
}

/// Whether the test's framework stopped it at a time limit of the test's own.
pub fn is_timeout(thrown: &Thrown) -> bool {
    let message = thrown.message.as_ref().map(ToString::to_string).unwrap_or_default();
    let is_junits = thrown.stack.first().is_some_and(|frame| frame.is_in_test_framework());
    ["TestTimedOutException", "ThreadTimeoutException"]
        .iter()
        .any(|it| thrown.class_name().ends_with(it))
        || (is_junits
            && (message.contains("timed out after") || message.contains("exceeded timeout")))
}

/// Whether main code made the exception itself, or called a check whose job is to throw it.
fn is_deliberate(version: &Version, thrown: &Thrown) -> bool {
    let lab = version.lab;
    let Some(position) = thrown
        .stack
        .iter()
        .position(|frame| lab.is_main(&frame.class) || version.is_test_class(&frame.class))
    else {
        return false;
    };
    let frame = &thrown.stack[position];
    let Some(callee) = position.checked_sub(1).map(|above| &thrown.stack[above]) else {
        return creates(version, frame, thrown.class_name());
    };
    let is_check = ["require", "check", "verify", "notNull", "valid"]
        .iter()
        .any(|start| callee.method.starts_with(start));
    // javac also calls `requireNonNull`, for a method reference or a switch on a null.
    let text = lab
        .side
        .main_file(&frame.class)
        .and_then(|file| lab.side.text(&file, &lab.module.encoding));
    let line = text.zip(frame.line).and_then(|(text, line)| {
        Some(text.text().lines().nth((line as usize).checked_sub(1)?)?.to_string())
    });
    is_check && line.is_some_and(|line| line.contains(&callee.method))
}

/// Whether the frame's line calls a constructor of `exception`.
fn creates(version: &Version, frame: &Frame, exception: &str) -> bool {
    let methods =
        version.lab.api().class(&frame.class).into_iter().flat_map(|class| &class.methods);
    let mut instructions = methods
        .filter(|method| method.name == frame.method)
        .flat_map(|method| &method.instructions);
    instructions.any(|instruction| {
        instruction.line == frame.line && matches!(&instruction.operand, Operand::Member(m) if m.name == "<init>" && m.owner == exception)
    })
}
