//! Puts the chosen probe sets into every method of a class.
//! A method whose probes would not fit stays as it was, and is named in the result.

use super::calls::{self, Found, Site};
use super::method::Method;
use super::{ambient, coverage, entries, exits, faults, guard, lines, trace, values};
use crate::class_file::{Bootstrap, ClassFile};
use crate::code::{Code, Edits};
use crate::error::{ClassError, Result};
use crate::flow::Edge;
use crate::goals;
use crate::pool::{MemberRef, Pool};

const ACC_STATIC: u16 = 0x0008;
const ACC_SYNTHETIC: u16 = 0x1000;

/// Which probe sets to insert.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Probes {
    /// Operands and results of calls and comparisons.
    pub calls: bool,
    /// Exceptions that leave a method.
    pub exits: bool,
    /// Entered methods.
    pub entries: bool,
    /// Executed lines.
    pub lines: bool,
    /// Readings of clocks and of unseeded random sources.
    pub ambient: bool,
    /// All that replay needs to follow a run instruction by instruction.
    pub trace: bool,
    /// Refuses calls that reach outside the JVM, and makes code spend fuel.
    pub guard: bool,
    /// Reached goals and distances to the others. This is the number of the class's first goal.
    pub coverage: Option<u32>,
    /// Whether entering a private method or an empty constructor is a goal too.
    pub all_entries: bool,
    /// Small faults that can be switched on. This is the number of the class's first.
    pub faults: Option<u32>,
    /// Values at entries and exits. The runtime knows a method by this number plus its position
    /// in the class.
    pub values: Option<u32>,
}

impl Probes {
    pub const NONE: Self = Self {
        calls: false,
        exits: false,
        entries: false,
        lines: false,
        ambient: false,
        trace: false,
        guard: false,
        coverage: None,
        all_entries: false,
        faults: None,
        values: None,
    };
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Probed {
    pub bytes: Vec<u8>,
    /// In the order of the methods, and of the instructions within each.
    pub sites: Vec<Site>,
    /// Methods that had no room for probes, as `pkg.Class#method(descriptor)`.
    pub unprobed: Vec<String>,
}

pub fn instrument(bytes: &[u8], probes: Probes) -> Result<Probed> {
    let mut class = ClassFile::read(bytes)?;
    let bootstraps = if probes.ambient {
        ambient::redirect_references(&mut class)?
    } else {
        class.bootstraps()?
    };
    let (mut sites, mut unprobed) = (Vec::new(), Vec::new());
    // Unprobed methods use up their numbers too, so an id does not depend on the choice of probes.
    let mut next_number = 0;
    let (mut next_goal, mut next_fault) = (probes.coverage, probes.faults);
    for position in 0..class.methods.len() {
        let Some(code) = class.code(position)? else { continue };
        let id = class.method_id(position)?;
        let found = if probes.calls {
            calls::find(&id, &code, &class.pool, next_number)?
        } else {
            Vec::new()
        };
        next_number += found.len();
        let is_static = class.methods[position].access & ACC_STATIC != 0;
        // Bridges and accessors only pass a call on, and would stand between caller and callee.
        let is_relay =
            class.methods[position].access & ACC_SYNTHETIC != 0 && !id.name.starts_with("lambda$");
        let probes = Probes { values: probes.values.filter(|_| !is_relay), ..probes };
        let edges = if next_goal.is_some() {
            goals::edges_of(&class, position, &code, probes.all_entries)?
        } else {
            Vec::new()
        };
        let has_faults = next_fault.is_some() && goals::is_written(&class, position)?;
        let probes =
            Probes { coverage: next_goal, faults: next_fault.filter(|_| has_faults), ..probes };
        next_goal = next_goal.map(|first| first + edges.len() as u32);
        next_fault = probes.faults.map(|first| first + faults::count(&code) as u32).or(next_fault);
        let plan = Plan {
            probes,
            position,
            is_static,
            sites: &found,
            edges: &edges,
            bootstraps: &bootstraps,
        };
        match class.pool.attempt(|pool| rewrite(&id, code, pool, &plan)) {
            Ok(encoded) => {
                class.set_code(position, encoded);
                sites.extend(found.into_iter().map(|found| found.site));
            }
            Err(ClassError::TooLarge(_)) => {
                unprobed.push(format!("{}#{}{}", id.owner, id.name, id.descriptor));
                if probes.guard {
                    guard_calls_only(&mut class, position, &id, &bootstraps)?;
                }
            }
            Err(error) => return Err(error),
        }
    }
    Ok(Probed { bytes: class.write()?, sites, unprobed })
}

/// No method stays unguarded: if even this does not fit, the whole class is refused.
fn guard_calls_only(
    class: &mut ClassFile,
    position: usize,
    id: &MemberRef,
    bootstraps: &[Bootstrap],
) -> Result<()> {
    let Some(code) = class.code(position)? else { return Ok(()) };
    let mut method = Method { id, code: &code, pool: &mut class.pool, edits: Edits::of(&code) };
    guard::insert(&mut method, bootstraps, false)?;
    let encoded = method.edits.apply(code, &mut class.pool)?.encode()?;
    class.set_code(position, encoded);
    Ok(())
}

/// What goes into one method.
struct Plan<'a> {
    probes: Probes,
    position: usize,
    is_static: bool,
    sites: &'a [Found],
    edges: &'a [Option<Edge>],
    bootstraps: &'a [Bootstrap],
}

fn rewrite(id: &MemberRef, code: Code, pool: &mut Pool, plan: &Plan) -> Result<Vec<u8>> {
    let &Plan { probes, position, is_static, sites, edges, bootstraps } = plan;
    let mut method = Method { id, code: &code, pool, edits: Edits::of(&code) };
    if probes.entries {
        entries::insert(&mut method)?;
    }
    if probes.trace {
        trace::insert(&mut method, position, is_static)?;
    }
    if let Some(first) = probes.values {
        values::insert(&mut method, (first as usize + position) as i32, is_static)?;
    }
    if probes.lines {
        lines::insert(&mut method)?;
    }
    calls::insert(&mut method, sites)?;
    if probes.guard {
        guard::insert(&mut method, bootstraps, true)?;
    }
    if let Some(first) = probes.coverage {
        coverage::insert(&mut method, edges, first as usize)?;
    }
    if let Some(first) = probes.faults {
        faults::insert(&mut method, first as usize)?;
    }
    // These change the operands of a call, so they nest inside the probes that report those.
    if probes.ambient {
        ambient::insert(&mut method, bootstraps)?;
    }
    if probes.exits {
        exits::insert(&mut method)?;
    }
    let edits = method.edits;
    if edits.is_empty() { code.encode() } else { edits.apply(code, pool)?.encode() }
}
