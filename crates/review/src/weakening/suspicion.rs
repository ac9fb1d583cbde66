//! A test that seems weaker, and how one check can be weaker than another.

use mendel_java::names::simple_name;

use super::check::{Check, Muffled, Strength, Test};
use super::spelling::as_literal;

pub struct Suspicion<'a> {
    pub old: &'a Test,
    /// What it became, even if that is disabled.
    pub successor: Option<&'a Test>,
    /// The same, if it runs.
    pub new: Option<&'a Test>,
    /// The tests that the change added or extended, which may have taken over.
    pub others: Vec<&'a Test>,
    pub doubt: Doubt,
    pub line: Option<u32>,
    pub message: String,
    /// The old checks that it is about.
    pub checks: Vec<&'a Check>,
}

/// What the text leaves open. Any doubt takes a small fault to settle.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Doubt {
    None,
    /// Other checks may do the same work.
    Rewritten,
    /// The new input may take the same path.
    OtherInput,
}

/// How the new check of the same subject asks for less than the old one.
pub fn lessened(old: &Check, new: &Check) -> Option<(Doubt, String)> {
    let (before, now, text) = (&old.claim, &new.claim, &new.text);
    let is_known = before.strength != Strength::Unknown;
    let sure = |message| Some((Doubt::None, message));
    if let Some(muffled) =
        new.muffled.filter(|_| new.muffled > old.muffled && before.strength != Strength::Vacuous)
    {
        return match muffled {
            Muffled::Unreachable => sure(format!("`{text}` is no longer reached.")),
            Muffled::Failures => sure(format!("A `catch` now swallows a failure of `{text}`.")),
            Muffled::Exceptions => sure(format!("A `catch` now swallows what `{text}` throws.")),
            Muffled::Conditional => {
                Some((Doubt::Rewritten, format!("`{text}` now runs only under a condition.")))
            }
        };
    }
    if let ([was, parents @ ..], [is, ..]) = (&before.class[..], &now.class[..])
        && parents.contains(is)
    {
        let what = if before.is_throw() { "The expected exception" } else { "The expected type" };
        return sure(format!(
            "{what} was widened from {} to {}.",
            simple_name(was),
            simple_name(is)
        ));
    }
    if now.strength < before.strength.min(Strength::Exact) {
        let doubt = if is_known || now.strength <= Strength::Faint {
            Doubt::None
        } else {
            Doubt::Rewritten
        };
        let why = if now.strength == Strength::Vacuous { "cannot fail" } else { "asks for less" };
        return Some((doubt, format!("`{}` became `{text}`, which {why}.", old.text)));
    }
    if looser_bound(&before.words, &now.words) == Some(true) {
        return Some((
            Doubt::Rewritten,
            format!("`{}` became `{text}`, which asks for less.", old.text),
        ));
    }
    let was = before.tolerance.unwrap_or(0.0);
    // A last digit of leeway is how an exact comparison of fractions is usually written.
    let is_wider = |is: &f64| *is > was && is_known && (before.tolerance.is_some() || *is > 1e-5);
    let is = now.tolerance.filter(is_wider)?;
    sure(format!("The tolerance of `{text}` was widened from {was:?} to {is:?}."))
}

fn looser_bound(before: &str, now: &str) -> Option<bool> {
    let limit = |words: &str, side| as_literal(words.strip_prefix(side)?)?.parse::<f64>().ok();
    let below = || Some(limit(before, "below ")? < limit(now, "below ")?);
    below().or_else(|| Some(limit(before, "above ")? > limit(now, "above ")?))
}
