//! Probes at the clocks and random sources that a class reads. A reading is noted,
//! and a clock is shifted, so that a rerun shows whether a value depends on the time.

use super::ambient_sources::{Source, classify};
use super::method::Method;
use super::spill::{self, Kind, Spill};
use crate::class_file::{Bootstrap, ClassFile};
use crate::code::Op;
use crate::descriptor;
use crate::error::{ClassError, Result};
use crate::opcode::{DUP, INVOKEDYNAMIC, INVOKESPECIAL, POP2};
use crate::pool::{Constant, MemberRef, Pool, tag};

const CLOCKS: &str = "mendel.probe.Clocks";
const HANDLE_INVOKES_STATIC: u8 = 6;
/// Which argument of the lambda factory is the method to call.
const IMPLEMENTATION: usize = 1;

/// Points method references such as `Instant::now` at the runtime's stand-ins.
pub(super) fn redirect_references(class: &mut ClassFile) -> Result<Vec<Bootstrap>> {
    let mut bootstraps = class.bootstraps()?;
    for bootstrap in &mut bootstraps {
        // A serializable reference, which the other factory makes, is checked by name when read.
        let Some(target) = referenced(bootstrap, &class.pool, &["metafactory"])? else { continue };
        let (name, descriptor) = match classify(&target) {
            Some(Source::ClockMethod(name)) => (name, target.descriptor.as_str()),
            Some(Source::NewDate) => ("dateNew".to_owned(), "()Ljava/util/Date;"),
            _ => continue,
        };
        let handle = class.pool.attempt(|pool| {
            let member = pool.add_method(CLOCKS, &name, descriptor)?;
            pool.add(Constant::Handle { kind: HANDLE_INVOKES_STATIC, member })
        });
        // With a full pool the reference stays, and the method that holds it is reported.
        if let Ok(handle) = handle {
            bootstrap.arguments[IMPLEMENTATION] = handle;
        }
    }
    class.set_bootstraps(&bootstraps)?;
    Ok(bootstraps)
}

pub(super) fn referenced(
    bootstrap: &Bootstrap,
    pool: &Pool,
    factories: &[&str],
) -> Result<Option<MemberRef>> {
    let factory = pool.handled_member(bootstrap.method)?;
    let makes_lambda = factory.owner == "java.lang.invoke.LambdaMetafactory"
        && factories.contains(&factory.name.as_str());
    let handle = bootstrap.arguments.get(IMPLEMENTATION).filter(|_| makes_lambda);
    handle.map(|&handle| pool.handled_member(handle)).transpose()
}

pub(super) fn insert(method: &mut Method, bootstraps: &[Bootstrap]) -> Result<()> {
    for (position, op) in method.code.ops().iter().enumerate() {
        if let Some(index) = op.callee() {
            let callee = method.pool.member(index)?;
            if let Some(source) = classify(&callee) {
                probe_call(method, position, &callee, source)?;
            }
        } else if let Op::Pooled { opcode: INVOKEDYNAMIC, index, .. } = *op {
            let bootstrap = match *method.pool.get(index)? {
                Constant::Pair(tag::INVOKE_DYNAMIC, number, _) => {
                    bootstraps.get(usize::from(number))
                }
                _ => None,
            };
            let bootstrap =
                bootstrap.ok_or(ClassError::Damaged("a dynamic call has no bootstrap"))?;
            // A reference that could not be redirected counts as read where it is made.
            let target = referenced(bootstrap, method.pool, &["metafactory", "altMetafactory"])?;
            if let Some(source) = target.as_ref().and_then(classify) {
                note(method, position, &source)?;
            }
        }
    }
    Ok(())
}

fn probe_call(
    method: &mut Method,
    position: usize,
    callee: &MemberRef,
    source: Source,
) -> Result<()> {
    match source {
        Source::ClockMethod(name) => {
            let stand_in = method.call(CLOCKS, &name, &callee.descriptor)?;
            method.edits.replace(position, stand_in);
        }
        // `new Date()` becomes `new Date(systemCurrentTimeMillis())`.
        Source::NewDate => {
            let now = method.call(CLOCKS, "systemCurrentTimeMillis", "()J")?;
            let constructor = method.pool.add_method(&callee.owner, "<init>", "(J)V")?;
            method.edits.need_stack(2);
            method.edits.before(position, [now]);
            method.edits.replace(position, Op::pooled(INVOKESPECIAL, constructor));
        }
        // `new GregorianCalendar(zone)` becomes `c = new GregorianCalendar(zone); constructed(c)`.
        Source::NewCalendar => {
            let parameters = descriptor::split(&callee.descriptor).0;
            let kinds: Vec<Kind> = parameters.into_iter().map(Kind::of).collect();
            let spill = Spill::new(&kinds, method.edits.fresh_locals(spill::slots(&kinds))?);
            let shift = method.call(CLOCKS, "constructed", "(Ljava/lang/Object;)V")?;
            method.edits.need_stack(2);
            method
                .edits
                .before(position, spill.store().chain([Op::Plain(DUP)]).chain(spill.restore()));
            method.edits.after(position, [shift]);
        }
        Source::OtherClock | Source::Random => note(method, position, &source)?,
    }
    Ok(())
}

fn note(method: &mut Method, position: usize, source: &Source) -> Result<()> {
    let ops = if *source == Source::Random {
        vec![method.call("mendel.probe.Randomness", "read", "()V")?]
    } else {
        method.edits.need_stack(2);
        vec![method.call(CLOCKS, "read", "()J")?, Op::Plain(POP2)]
    };
    method.edits.before(position, ops);
    Ok(())
}
