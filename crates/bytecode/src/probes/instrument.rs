//! Puts the chosen probe sets into every method of a class.
//! A method whose probes would not fit stays as it was, and is named in the result.

use super::calls::{self, Found, Site};
use super::method::Method;
use super::{ambient, exits, lines, trace};
use crate::class_file::{Bootstrap, ClassFile};
use crate::code::{Code, Edits};
use crate::error::{ClassError, Result};
use crate::pool::{MemberRef, Pool};

const ACC_STATIC: u16 = 0x0008;

/// Which probe sets to insert.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Probes {
    /// Operands and results of calls and comparisons.
    pub calls: bool,
    /// Exceptions that leave a method.
    pub exits: bool,
    /// Executed lines.
    pub lines: bool,
    /// Readings of clocks and of unseeded random sources.
    pub ambient: bool,
    /// All that replay needs to follow a run instruction by instruction.
    pub trace: bool,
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
    let bootstraps =
        if probes.ambient { ambient::redirect_references(&mut class)? } else { Vec::new() };
    let (mut sites, mut unprobed) = (Vec::new(), Vec::new());
    // Unprobed methods use up their numbers too, so an id does not depend on the choice of probes.
    let mut next_number = 0;
    for position in 0..class.methods.len() {
        let Some(code) = class.code(position)? else { continue };
        let id = MemberRef {
            owner: class.pool.class_name(class.this_class)?,
            name: class.pool.text(class.methods[position].name)?,
            descriptor: class.pool.text(class.methods[position].descriptor)?,
        };
        let found = if probes.calls {
            calls::find(&id, &code, &class.pool, next_number)?
        } else {
            Vec::new()
        };
        next_number += found.len();
        let is_static = class.methods[position].access & ACC_STATIC != 0;
        let plan = Plan { probes, position, is_static, sites: &found, bootstraps: &bootstraps };
        match class.pool.attempt(|pool| rewrite(&id, code, pool, &plan)) {
            Ok(encoded) => {
                class.set_code(position, encoded);
                sites.extend(found.into_iter().map(|found| found.site));
            }
            Err(ClassError::TooLarge(_)) => {
                unprobed.push(format!("{}#{}{}", id.owner, id.name, id.descriptor));
            }
            Err(error) => return Err(error),
        }
    }
    Ok(Probed { bytes: class.write()?, sites, unprobed })
}

/// What goes into one method.
struct Plan<'a> {
    probes: Probes,
    position: usize,
    is_static: bool,
    sites: &'a [Found],
    bootstraps: &'a [Bootstrap],
}

fn rewrite(id: &MemberRef, code: Code, pool: &mut Pool, plan: &Plan) -> Result<Vec<u8>> {
    let &Plan { probes, position, is_static, sites, bootstraps } = plan;
    let mut method = Method { id, code: &code, pool, edits: Edits::of(&code) };
    if probes.trace {
        trace::insert(&mut method, position, is_static)?;
    }
    if probes.lines {
        lines::insert(&mut method)?;
    }
    calls::insert(&mut method, sites)?;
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
