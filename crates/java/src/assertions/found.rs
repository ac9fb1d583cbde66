//! One call in a test, read through its row of the table.

use super::rule::{AssertionRule, Check};
use crate::syntax::Node;

#[derive(Clone, Copy, Debug)]
pub struct Assertion<'a> {
    pub call: Node<'a>,
    pub rule: &'a AssertionRule,
    /// 1 if a message comes first, else 0.
    shift: usize,
}

impl<'a> Assertion<'a> {
    /// `None` if the call is an overload that the row does not describe.
    pub(super) fn new(call: Node<'a>, rule: &'a AssertionRule) -> Option<Self> {
        let parameters = &call.symbol()?.parameters;
        let needed = rule.expected.max(rule.actual).map_or(0, |last| last + 1);
        let starts_with_text = parameters.first().is_some_and(|first| first == "java.lang.String");
        let shift =
            usize::from(rule.message_first && starts_with_text && parameters.len() > needed);
        let expected_type = rule.expected.and_then(|at| parameters.get(at + shift));
        let takes_matchers = matches!(rule.check, Check::Matches | Check::AllOf | Check::Not);
        let is_matcher = expected_type.is_some_and(|name| name.starts_with("org.hamcrest.Matcher"));
        // `is(1)` compares, and `is(equalTo(1))` only wraps.
        let fits = takes_matchers == is_matcher || rule.check == Check::Not;
        (parameters.len() >= needed + shift && fits).then_some(Self { call, rule, shift })
    }

    pub fn check(self) -> Check {
        self.rule.check
    }

    /// The position of the expected value among the call's arguments.
    pub fn expected_position(self) -> Option<usize> {
        Some(self.rule.expected? + self.shift)
    }

    pub fn actual_position(self) -> Option<usize> {
        Some(self.rule.actual? + self.shift)
    }

    pub fn tolerance_position(self) -> Option<usize> {
        Some(self.rule.tolerance? + self.shift)
    }

    pub fn expected(self) -> Option<Node<'a>> {
        self.call.arguments().get(self.expected_position()?).copied()
    }

    /// The arguments from the expected position on.
    pub fn expected_items(self) -> Vec<Node<'a>> {
        self.call
            .arguments()
            .into_iter()
            .skip(self.expected_position().unwrap_or_default())
            .collect()
    }

    /// The expression under test: an argument, or what the chain's `assertThat` was given.
    pub fn actual(self) -> Option<Node<'a>> {
        match self.actual_position() {
            Some(position) => self.call.arguments().get(position).copied(),
            None => self.subject_call()?.arguments().first().copied(),
        }
    }

    /// The call that opens a fluent chain. In Truth a message may come before it.
    pub fn subject_call(self) -> Option<Node<'a>> {
        let chain: Vec<Node> = self.call.chain().skip(1).collect();
        chain.iter().find(|call| call.name() == "that").or(chain.last()).copied()
    }
}
