//! Whether a repair agrees with the maintainers': it has their tokens, or it keeps every assertion
//! and computed expectation and makes their calls into main code. In doubt it does not.

use std::collections::BTreeSet;
use std::fmt;

use super::observe::{Call, Calls, Member, Members, Run, Step};

/// One version of a test on the new main code.
pub struct Version {
    pub members: Members,
    pub run: Run,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Agreement {
    Tokens,
    Calls,
    /// The maintainers made the same calls and added checks.
    FewerCalls,
    No(String),
}

impl Agreement {
    pub fn holds(&self) -> bool {
        !matches!(self, Self::No(_))
    }
}

impl fmt::Display for Agreement {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Tokens => "same tokens",
            Self::Calls => "same calls",
            Self::FewerCalls => "same calls, and the maintainers extended the test",
            Self::No(why) => why,
        })
    }
}

/// `same_resources` says whether every resource that the repair edits now equals the maintainers'.
pub fn judge(old: &Members, ours: &Version, theirs: &Version, same_resources: bool) -> Agreement {
    let our_calls = match &ours.run {
        Ok(calls) => calls,
        Err(fault) => return Agreement::No(format!("the repaired test {fault}")),
    };
    if same_resources && same_tokens(&ours.members, &theirs.members) {
        return Agreement::Tokens;
    }
    if let Some(loss) = old.iter().find_map(|(name, old)| loss(name, old, ours.members.get(name))) {
        return Agreement::No(loss);
    }
    let count = |version: &Version| -> usize {
        version.members.values().map(|member| member.assertions.len()).sum()
    };
    match &theirs.run {
        Ok(their_calls) => compare(our_calls, their_calls, count(theirs) > count(ours)),
        Err(fault) => Agreement::No(format!("other tokens, and the maintainers' test {fault}")),
    }
}

fn same_tokens(ours: &Members, theirs: &Members) -> bool {
    ours.keys().eq(theirs.keys())
        && ours.values().zip(theirs.values()).all(|(a, b)| a.has_tokens_of(b))
}

/// Each old assertion needs a later one of its own whose expectation is no less computed.
fn loss(name: &str, old: &Member, new: Option<&Member>) -> Option<String> {
    let new = new.map_or(&[][..], |member| &member.assertions);
    if new.len() < old.assertions.len() {
        return Some(format!("drops an assertion of {name}"));
    }
    let mut rest = new.iter();
    let is_kept = old.assertions.iter().all(|before| rest.any(|after| after >= before));
    (!is_kept).then(|| format!("replaces a computed expectation of {name}"))
}

fn compare(ours: &Calls, theirs: &Calls, they_assert_more: bool) -> Agreement {
    if ours.is_cut || theirs.is_cut {
        return Agreement::No("other tokens, and too many or too large calls to compare".into());
    }
    let (our_calls, their_calls) = (flat(ours), flat(theirs));
    let agreement = if our_calls == their_calls {
        Agreement::Calls
    } else if they_assert_more && extends(&theirs.steps, &our_calls) {
        Agreement::FewerCalls
    } else {
        let at = our_calls.iter().zip(&their_calls).take_while(|(a, b)| a == b).count();
        let (ours, theirs) = (describe(our_calls.get(at)), describe(their_calls.get(at)));
        return Agreement::No(format!("calls {ours} where the maintainers call {theirs}"));
    };
    let theirs_alone =
        surplus(&theirs.preparations, &ours.preparations).filter(|_| agreement == Agreement::Calls);
    match surplus(&ours.preparations, &theirs.preparations).or(theirs_alone) {
        Some(call) => Agreement::No(format!(
            "only one version builds an argument with {}",
            describe(Some(&call))
        )),
        None => agreement,
    }
}

fn flat(calls: &Calls) -> Vec<&Call> {
    calls.steps.iter().flat_map(|step| &step.calls).collect()
}

/// Whether `theirs` is `ours` with whole assertions added anywhere, and anything at the end. Any
/// other added call may set the code up differently, which is a different repair.
fn extends(theirs: &[Step], ours: &[&Call]) -> bool {
    let mut matched = BTreeSet::from([0]);
    for step in theirs {
        let advance = |&at: &usize| {
            let end = at + step.calls.len();
            let taken = ours.get(at..end).is_some_and(|next| next.iter().copied().eq(&step.calls));
            let skipped = step.is_assertion || at == ours.len();
            [taken.then_some(end), skipped.then_some(at)]
        };
        matched = matched.iter().flat_map(advance).flatten().collect();
    }
    matched.contains(&ours.len())
}

/// A call that `these` make more often than `those`.
fn surplus<'a>(these: &'a [Call], those: &[Call]) -> Option<&'a Call> {
    let times = |calls: &[Call], call: &Call| calls.iter().filter(|other| *other == call).count();
    these.iter().find(|call| times(these, call) > times(those, call))
}

fn describe(call: Option<&&Call>) -> String {
    const MAX_CHARACTERS: usize = 100;
    let Some(call) = call else { return "nothing more".into() };
    let arguments: String = call.arguments.join(", ").chars().take(MAX_CHARACTERS).collect();
    format!("{} with ({arguments})", call.method)
}

#[cfg(test)]
mod tests;
