//! The probes of a full trace: every value that replay cannot compute, the operands of branches,
//! and each change of frame. `docs/probes.md` lists the events of each instruction.

use super::exits::{after_super_call, can_catch_in_prologue, stored_reference};
use super::method::Method;
use super::spill::{self, Kind, OBJECT, Spill};
use crate::code::{Code, Op};
use crate::descriptor;
use crate::error::Result;
use crate::opcode::*;
use crate::pool::{Constant, tag};

const RUNTIME: &str = "mendel.probe.Trace";
const STRING: &str = "Ljava/lang/String;";

/// A handler's probe holds a copy of the exception, the method's key and the handler's position.
const EXTRA_STACK: u16 = 4;

/// A trace names the method by its class and its `number` among the class's methods.
pub(super) fn insert(method: &mut Method, number: usize, is_static: bool) -> Result<()> {
    let key = method.string(&format!("{}#{number}", method.id.owner))?;
    let scratch = method.edits.fresh_locals(widest_spill(method)?)?;
    method.edits.need_stack(EXTRA_STACK);
    let mut tracer = Tracer { method, key, scratch };
    tracer.entry(is_static)?;
    tracer.handlers()?;
    for (position, op) in tracer.method.code.ops().iter().enumerate() {
        tracer.instruction(position, op)?;
    }
    tracer.unwinding()
}

struct Tracer<'a, 'b, 'class> {
    method: &'a mut Method<'b, 'class>,
    key: Op,
    /// The first of the locals that hold operands for a moment.
    scratch: u16,
}

impl Tracer<'_, '_, '_> {
    fn report(&mut self, name: &str, parameters: &str) -> Result<Op> {
        self.method.call(RUNTIME, name, &format!("({parameters})V"))
    }

    /// Reports the value on top of the stack, and leaves it there.
    fn copy(&mut self, kind: Kind) -> Result<Vec<Op>> {
        Ok(vec![kind.duplicate(), self.report("value", kind.computational().0)?])
    }

    /// A constructor's receiver is reported later, once the verifier lets anybody see it.
    fn entry(&mut self, is_static: bool) -> Result<()> {
        let receiver = (!is_static).then_some(Kind(OBJECT));
        let kinds: Vec<Kind> =
            receiver.into_iter().chain(parameters(&self.method.id.descriptor)).collect();
        let mut ops = vec![self.key.clone(), self.report("enter", STRING)?];
        let hidden = usize::from(self.method.id.name == "<init>");
        for (kind, load) in Spill::new(&kinds, 0).loads().skip(hidden) {
            ops.extend([load, self.report("value", kind.computational().0)?]);
        }
        self.method.edits.at_entry(ops);
        Ok(())
    }

    fn handlers(&mut self) -> Result<()> {
        let code = self.method.code;
        let mut targets: Vec<usize> = code.handlers().iter().map(|each| each.target).collect();
        targets.sort_unstable();
        targets.dedup();
        for target in targets {
            let caught = self.report("caught", &format!("{OBJECT}{STRING}I"))?;
            let report = [self.key.clone(), self.method.integer(target as i32)?, caught];
            match self_covered(code, target) {
                Some((slot, last)) => {
                    let exception = [Op::local(ALOAD, slot)];
                    self.method.edits.past(last, exception.into_iter().chain(report));
                }
                None => {
                    self.method.edits.before(target, [Op::Plain(DUP)].into_iter().chain(report))
                }
            }
        }
        Ok(())
    }

    fn unwinding(&mut self) -> Result<()> {
        let unwound = self.report("unwound", &format!("{OBJECT}{STRING}"))?;
        let handler = [Op::Plain(DUP), self.key.clone(), unwound, Op::Plain(ATHROW)];
        if self.method.id.name != "<init>" {
            self.method.edits.catch_all(0, handler);
        } else if let Some(start) = after_super_call(self.method)? {
            if can_catch_in_prologue(self.method, start - 1) {
                self.method.edits.catch_in_prologue(start - 1, handler.clone());
            }
            if start < self.method.code.ops().len() {
                self.method.edits.catch_all(start, handler);
            }
        }
        Ok(())
    }

    fn instruction(&mut self, position: usize, op: &Op) -> Result<()> {
        let before = self.operands(op)?;
        let after = self.result(op)?;
        if !before.is_empty() {
            self.method.edits.before(position, before);
        }
        if !after.is_empty() {
            self.method.edits.after(position, after);
        }
        Ok(())
    }

    fn operands(&mut self, op: &Op) -> Result<Vec<Op>> {
        Ok(match op.opcode() {
            IFEQ..=IFLE | TABLESWITCH | LOOKUPSWITCH => self.copy(Kind("I"))?,
            IF_ICMPEQ..=IF_ICMPLE => vec![Op::Plain(DUP2), self.report("values", "II")?],
            IF_ACMPEQ | IF_ACMPNE => vec![Op::Plain(DUP2), self.report("same", &OBJECT.repeat(2))?],
            IFNULL | IFNONNULL => vec![Op::Plain(DUP), self.report("isNull", OBJECT)?],
            LCMP => self.pair(Kind("J"))?,
            FCMPL | FCMPG => self.pair(Kind("F"))?,
            DCMPL | DCMPG => self.pair(Kind("D"))?,
            // A second copy of the receiver is left on the stack, to be reported afterwards.
            _ => match constructor_parameters(self.method, op)? {
                Some(kinds) => {
                    let spill = Spill::new(&kinds, self.scratch);
                    spill.store().chain([Op::Plain(DUP)]).chain(spill.restore()).collect()
                }
                None => Vec::new(),
            },
        })
    }

    fn pair(&mut self, kind: Kind) -> Result<Vec<Op>> {
        let (spill, copy) = (Spill::new(&[kind], self.scratch), self.copy(kind)?);
        Ok(spill.store().chain(copy.clone()).chain(spill.restore()).chain(copy).collect())
    }

    fn result(&mut self, op: &Op) -> Result<Vec<Op>> {
        if constructor_parameters(self.method, op)?.is_some() {
            return Ok(vec![self.report("constructed", OBJECT)?]);
        }
        let descriptor = match *op {
            Op::Plain(opcode @ IALOAD..=SALOAD) => {
                ["I", "J", "F", "D", OBJECT, "I", "I", "I"][usize::from(opcode - IALOAD)].to_owned()
            }
            Op::Pooled { opcode: LDC..=LDC2_W | INVOKEDYNAMIC, index, .. } => {
                match *self.method.pool.get(index)? {
                    Constant::Narrow(..) | Constant::Wide(..) => return Ok(Vec::new()),
                    Constant::Pair(tag::DYNAMIC | tag::INVOKE_DYNAMIC, _, name_and_type) => {
                        self.method.pool.name_and_type(name_and_type)?.1
                    }
                    _ => OBJECT.to_owned(),
                }
            }
            Op::Pooled {
                opcode: GETSTATIC | GETFIELD | INVOKEVIRTUAL..=INVOKEINTERFACE,
                index,
                ..
            } => self.method.pool.member(index)?.descriptor,
            _ => match op.opcode() {
                NEWARRAY | ANEWARRAY | MULTIANEWARRAY => OBJECT.to_owned(),
                INSTANCEOF => "I".to_owned(),
                AASTORE | PUTSTATIC | NEW | CHECKCAST => "V".to_owned(),
                _ => return Ok(Vec::new()),
            },
        };
        match descriptor::split(&descriptor).1 {
            "V" => Ok(vec![self.report("tick", "")?]),
            result => self.copy(Kind::of(result)),
        }
    }
}

fn parameters(descriptor: &str) -> Vec<Kind> {
    descriptor::split(descriptor).0.into_iter().map(Kind::of).collect()
}

fn constructor_parameters(method: &Method, op: &Op) -> Result<Option<Vec<Kind>>> {
    let &Op::Pooled { opcode: INVOKESPECIAL, index, .. } = op else { return Ok(None) };
    let callee = method.pool.member(index)?;
    Ok((callee.name == "<init>").then(|| parameters(&callee.descriptor)))
}

fn widest_spill(method: &Method) -> Result<usize> {
    method.code.ops().iter().try_fold(0, |widest, op| {
        let slots = match constructor_parameters(method, op)? {
            Some(kinds) => spill::slots(&kinds),
            None if matches!(op.opcode(), LCMP..=DCMPG) => 2,
            None => 0,
        };
        Ok(slots.max(widest))
    })
}

/// The handlers of `finally` and `synchronized` cover their own first instructions, where a probe
/// that overflowed the stack would run again without end. For those, this gives the local that
/// takes the exception and the last such instruction. None of them has an event of its own.
fn self_covered(code: &Code, target: usize) -> Option<(u16, usize)> {
    let own =
        code.handlers().iter().filter(|it| it.target == target && it.covers.contains(&target));
    let end = own.map(|handler| handler.covers.end).max()?;
    let (first, rest) = code.ops().get(target..end)?.split_first()?;
    let is_quiet = |op: &&Op| matches!(op.opcode(), ALOAD | ALOAD_0..=ALOAD_3 | MONITOREXIT);
    Some((stored_reference(first)?, target + rest.iter().take_while(is_quiet).count()))
}
