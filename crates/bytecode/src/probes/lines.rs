//! The probe for executed lines: one call wherever the line table says that a line starts.
//! A class compiled without that table gets none.

use super::method::Method;
use crate::code::Code;
use crate::error::Result;

pub(super) fn insert(method: &mut Method) -> Result<()> {
    let starts = method.code.line_starts();
    if starts.is_empty() {
        return Ok(());
    }
    let class = method.string(&method.id.owner)?;
    let report = method.call("mendel.probe.Lines", "reached", "(Ljava/lang/String;I)V")?;
    method.edits.need_stack(2);
    for start in starts {
        let line = method.integer(start.line.into())?;
        let position = past_own_handler(method.code, start.at);
        method.edits.before(position, [class.clone(), line, report.clone()]);
    }
    Ok(())
}

/// The handlers of `finally` and `synchronized` cover their own first instructions.
/// A probe that overflowed the stack there would be caught and run again without end.
fn past_own_handler(code: &Code, position: usize) -> usize {
    code.handlers()
        .iter()
        .filter(|handler| handler.covers.contains(&handler.target))
        .find(|handler| (handler.target..handler.covers.end).contains(&position))
        .map_or(position, |handler| handler.covers.end)
}
