//! Finds the branches that infeasible marks name, though lines may have moved since.

use std::num::{NonZeroU32, NonZeroUsize};

use mendel_bytecode::Goal;

use super::settings::Mark;
use crate::result::method_id;

/// A mark that names branches of the class under test.
pub(super) struct Placed {
    pub mark: Mark,
    pub goals: Vec<usize>,
}

impl Placed {
    pub fn fault(&self, is_covered: &dyn Fn(usize) -> bool) -> Option<String> {
        let what = match &self.goals[..] {
            [] => "has lapsed: it names no branch",
            goals if goals.iter().all(|&it| is_covered(it)) => "is wrong: a test takes that branch",
            _ => return None,
        };
        Some(format!(
            "the infeasible mark for line {} of {} {what}",
            self.mark.line, self.mark.method
        ))
    }
}

/// Marks of other classes are left out, and those that have lapsed get no goals.
pub(super) fn place(
    marks: &[Mark],
    class: &str,
    goals: &[Goal],
    source: Option<&str>,
) -> Vec<Placed> {
    let is_for_class = |mark: &&Mark| {
        mark.method.class().is_some_and(|it| it.names_class(class))
            || goals.iter().any(|goal| mark.method.names(&goal.method))
    };
    let placed = |mark: &Mark| Placed { mark: mark.clone(), goals: named(mark, goals, source) };
    marks.iter().filter(is_for_class).map(placed).collect()
}

fn named(mark: &Mark, goals: &[Goal], source: Option<&str>) -> Vec<usize> {
    let in_method = |goal: &Goal| goal.edge.is_some() && mark.method.names(&goal.method);
    let is_its_line = |&line: &u32| match mark.code.as_ref().zip(source) {
        Some((code, source)) => text_of(source, line).is_some_and(|it| is_same(it, code)),
        None => line == mark.line.get(),
    };
    let lines = goals.iter().filter(|it| in_method(it)).filter_map(|it| it.line);
    let line = lines.filter(is_its_line).min_by_key(|it| it.abs_diff(mark.line.get()));
    let on_line = |&it: &usize| line.is_some() && goals[it].line == line && in_method(&goals[it]);
    let mut all = (0..goals.len()).filter(on_line);
    match mark.branch {
        Some(branch) => Vec::from_iter(all.nth(branch.get() - 1)),
        None => all.collect(),
    }
}

/// A mark for exactly this goal. Only a branch with a line can have one.
pub(crate) fn mark_for(index: usize, goals: &[Goal], source: Option<&str>) -> Option<Mark> {
    let goal = goals.get(index).filter(|it| it.edge.is_some())?;
    let is_beside =
        |it: &&Goal| it.edge.is_some() && (&it.method, it.line) == (&goal.method, goal.line);
    Some(Mark {
        method: method_id(&goal.method).try_into().ok()?,
        line: NonZeroU32::new(goal.line?)?,
        code: source.and_then(|it| text_of(it, goal.line?)).map(|it| it.trim().into()),
        branch: NonZeroUsize::new(goals[..=index].iter().filter(is_beside).count()),
        reason: None,
    })
}

fn text_of(source: &str, line: u32) -> Option<&str> {
    source.lines().nth((line as usize).checked_sub(1)?)
}

/// A formatter does not make a mark lapse.
fn is_same(a: &str, b: &str) -> bool {
    a.replace(char::is_whitespace, "") == b.replace(char::is_whitespace, "")
}

/// For each goal that no test reaches, the mark that names it or all that leads to it.
pub(super) fn set_apart<'a>(
    placed: &'a [Placed],
    goals: &[Goal],
    is_covered: &dyn Fn(usize) -> bool,
) -> Vec<Option<&'a Mark>> {
    let mut marks: Vec<Option<&Mark>> = Vec::new();
    for (index, goal) in goals.iter().enumerate() {
        let own = placed.iter().find(|it| it.goals.contains(&index)).map(|it| &it.mark);
        let above: Option<Vec<&Mark>> =
            goal.controllers.iter().map(|&it| marks.get(it).copied().flatten()).collect();
        let inherited = above.and_then(|it| it.first().copied());
        marks.push(own.or(inherited).filter(|_| !is_covered(index)));
    }
    marks
}
