//! The pipeline for one module: run its tests, then take each broken one to a repair or a verdict.

use mendel_java::patch::Patch;
use mendel_project::{Module, Shard};

use crate::blame::Blame;
use crate::calls::{Adaptations, may_need_adapting};
use crate::clinic::{Case, Clinic};
use crate::error::Result;
use crate::filter::Filter;
use crate::job::Job;
use crate::lab::{Lab, Side, Version};
use crate::old_side::OldSide;
use crate::result::Repairs;
use crate::survey::Survey;
use crate::triage::{History, UserEdits};
use crate::{confirm, faults, groups, predecessors};

/// The first stage that progress reports once both sides are built.
pub const STAGE_AFTER_BUILDS: &str = "Comparing the two builds";

pub fn repair(
    job: &Job,
    new: &Side,
    module: &Module,
    old: &OldSide,
    filter: &Filter,
    repairs: &mut Repairs,
) -> Result<()> {
    if module.test.is_none() || !new.build.needs_tests(module) {
        return Ok(());
    }
    let of_module =
        if new.build.modules.len() > 1 { format!(" of {}", module.name) } else { String::new() };
    let lab = Lab::new(job, new, module, new.read_tests(module)?);
    let version = Version::compile(&lab, Patch::default())?;
    version.install()?;
    if module.test_run.skipped {
        let note = format!("The build skips the tests{of_module}, so they were not run.");
        repairs.notes.extend(Some(note).filter(|_| !module.test_run.is_left_out));
        return Ok(());
    }
    if !version.stubs.is_empty() {
        old.start(module);
    }
    job.progress.stage(&format!("Running the tests{of_module}"));
    let mut survey = Survey::take(&version, filter, || old.start(module))?;
    if !survey.broken.is_empty() || !version.stubs.is_empty() {
        lab.warm_up()?;
        job.progress.stage("Building the base");
        mend(&version, old.get(module)?, &mut survey, filter, repairs)?;
    }
    repairs.classes_spared += survey.spared.len();
    repairs.tests_spared += survey.tests_spared.len();
    repairs.tests_run += survey.invocations;
    Ok(())
}

fn mend(
    version: &Version,
    old: &Side,
    survey: &mut Survey,
    filter: &Filter,
    repairs: &mut Repairs,
) -> Result<()> {
    let (lab, job) = (version.lab, version.lab.job);
    let changed = job.project.changed_files(job.cancel)?;
    let (present, base) = old_labs(lab, old, &changed)?;
    present.iter().try_for_each(Lab::warm_up)?;
    let history = History::new(present.as_ref(), base.as_ref(), UserEdits::new(lab, &changed));
    let blame = Blame::new(lab, old, &changed)?;
    lab.probe_main(old)?;

    job.progress.stage(STAGE_AFTER_BUILDS);
    let on_old = if may_need_adapting(version, old, survey) { history.present()? } else { None };
    let adaptations = on_old
        .map(|on_old| Adaptations::find(version, on_old, survey, &blame))
        .transpose()?
        .unwrap_or_default();
    let adapted = if adaptations.all.is_empty() {
        None
    } else {
        Some(Version::compile(lab, adaptations.patch(|_| true))?)
    };
    let root = adapted.as_ref().unwrap_or(version);
    root.install()?;
    survey.add_unreached(version, root)?;
    survey.broken.retain(|broken| filter.admits(&broken.subject.id));
    survey.broken.sort_by(|a, b| a.subject.id.cmp(&b.subject.id));

    job.progress.stage("Repairing");
    job.cancel.put_off(|| {
        let mut clinic = Clinic {
            root,
            survey,
            history: &history,
            blame: &blame,
            adaptations: &adaptations,
            accepted: Patch::default(),
            harmless: Default::default(),
            cut_short: adaptations.cut_short,
        };
        let mut cases = treat_all(&mut clinic, repairs)?;
        predecessors::rerun_with(root, survey, &adaptations, &blame, &mut cases)?;
        job.progress.stage("Confirming");
        let offers = confirm::together(root, survey, &adaptations, &mut cases)?;
        let subjects = Vec::from_iter(cases.iter().map(|case| case.broken.subject.clone()));
        let first = repairs.tests.len();
        groups::report(root, &adaptations, &offers, cases, repairs);
        if job.options.faults && !job.cancel.is_requested() {
            job.progress.stage("Trying small faults");
            faults::score(version, old, &subjects, &mut repairs.tests[first..])?;
        }
        Ok(())
    })
}

fn treat_all(clinic: &mut Clinic, repairs: &mut Repairs) -> Result<Vec<Case>> {
    let (job, all, mut cases) = (clinic.root.lab.job, &clinic.survey.broken, Vec::new());
    let shard = job.options.shard;
    for (done, broken) in all.iter().enumerate() {
        job.progress.advance(done, Some(all.len()));
        if job.cancel.is_requested() {
            cases.push(Case::interrupted(broken.clone(), clinic));
        } else if shard == Shard::WHOLE || shard.owns(&clinic.cause_of(broken)?) {
            cases.extend(clinic.treat(broken.clone())?);
        } else {
            repairs.left_to_others.push(broken.subject.id.to_string());
        }
    }
    repairs.cut_short |= clinic.cut_short;
    Ok(cases)
}

/// The present tests on the old code and, if they differ from those, the base's own tests.
fn old_labs<'a>(
    lab: &Lab<'a>,
    old: &'a Side,
    changed: &[std::path::PathBuf],
) -> Result<(Option<Lab<'a>>, Option<Lab<'a>>)> {
    let Some(module) = old.counterpart(lab.side, lab.module) else { return Ok((None, None)) };
    let base = Lab::new(lab.job, old, module, old.read_tests(module)?);
    let source_roots = lab.module.test.iter().flat_map(|tests| &tests.source_roots);
    let folders: Vec<_> =
        source_roots.chain(lab.module.test_resources.iter().map(|folder| &folder.source)).collect();
    if !changed
        .iter()
        .any(|file| folders.iter().any(|folder| file.starts_with(lab.side.relative(folder))))
    {
        return Ok((Some(base), None));
    }
    let mut present = Lab::new(lab.job, old, module, lab.sources.borrow().clone());
    present.foreign_resources = Some(lab.module.test_output.clone());
    Ok((Some(present), Some(base)))
}
