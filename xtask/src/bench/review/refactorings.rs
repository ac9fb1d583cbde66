//! Asks `review --generate` for differing inputs in commits that are meant to change no behaviour.

use anyhow::Result;
use mendel_project::NoProgress;
use mendel_review::result::Kind;
use mendel_review::review;

use super::workshop::{Workshop, generating};
use crate::bench::subject::Subject;

pub fn run(subject: &Subject, commits: &[String]) -> Result<()> {
    let workshop = Workshop::open(subject)?;
    let (mut reviewed, mut alarmed) = (0, 0);
    for commit in commits {
        workshop.check_out(&format!("{commit}~"), commit)?;
        let found = workshop.run(generating(), &NoProgress, review)?;
        let edited = found.methods.iter().filter(|it| it.source_changed() && !it.is_test).count();
        let inputs =
            Vec::from_iter(found.findings.iter().filter(|it| it.kind == Kind::DifferingInput));
        println!("{commit}: {edited} edited methods, {} differing inputs", inputs.len());
        inputs.iter().for_each(|it| println!("  {} {}", it.code.join(" "), it.message));
        reviewed += usize::from(edited > 0);
        alarmed += usize::from(!inputs.is_empty());
    }
    println!("A differing input in {alarmed} of {reviewed} commits that change compiled code.");
    Ok(())
}
