//! Reads a call of an assertion library, through the table, as claims about subjects.

use mendel_java::assertions::{Assertion, Check, Table};
use mendel_java::syntax::Node;
use mendel_java::value::Value;

use super::check::Claim;
use super::check::Strength::{Exact, Faint, Partial, Unknown, Vacuous};
use super::conditions::{Finding, either, emptiness, equality, of_class, partly};
use super::spelling::{Bound, Declarations, Scope, Spelled, Use, as_literal};

const OPENERS: [&str; 9] = [
    "assertThat",
    "then",
    "that",
    "assertThatThrownBy",
    "thenThrownBy",
    "isThrownBy",
    "assertThatCode",
    "assertThatObject",
    "assertThatList",
];
/// The links of a chain that check nothing and lead nowhere.
const ASIDES: [&str; 7] = [
    "as",
    "describedAs",
    "withFailMessage",
    "overridingErrorMessage",
    "named",
    "isWithin",
    "inOrder",
];
const VERBS: [&str; 11] = [
    "is",
    "has",
    "contains",
    "does",
    "matches",
    "satisfies",
    "all",
    "any",
    "none",
    "starts",
    "ends",
];

pub struct Claims<'a, 'r> {
    pub table: &'a Table,
    pub declarations: &'r Declarations<'a>,
    pub scope: &'r Scope<'a>,
}

impl<'a> Claims<'a, '_> {
    /// `None` if the call, which is the last of its chain, asserts nothing.
    pub fn of(&self, call: Node<'a>) -> Option<Vec<Finding>> {
        let mut chain = Vec::from_iter(call.chain());
        chain.reverse();
        if let Some(verified) = self.verification(&chain) {
            return Some(vec![verified]);
        }
        let opens = |it: &Node| {
            OPENERS.contains(&it.name())
                && it.arguments().len() == 1
                && self.declarations.helper(*it).is_none()
        };
        if let Some(at) = chain.iter().position(opens).filter(|&at| {
            self.table.is_assertion_call(chain[at]) || chain[at].name().starts_with("assert")
        }) {
            return Some(self.fluent(&chain, at));
        }
        let assertion = self.table.assertion(call).filter(|it| it.rule.actual.is_some())?;
        Some(self.by_rule(assertion, self.scope.with(assertion.actual()?), ""))
    }

    pub fn spell(&self, node: Node<'a>) -> Spelled {
        self.declarations.spell(&self.scope.with(node))
    }

    pub fn arguments(&self, call: Node<'a>) -> Spelled {
        let all = Vec::from_iter(call.arguments().into_iter().map(|it| self.spell(it)));
        let code = Vec::from_iter(all.iter().map(|it| it.code.as_str())).join(",");
        Spelled { code, uses: all.into_iter().flat_map(|it| it.uses).collect() }
    }

    /// Mockito's `verify(mock, times(2)).send("a")`.
    fn verification(&self, chain: &[Node<'a>]) -> Option<Finding> {
        let is_verify = |it: &Node| {
            matches!(it.name(), "verify" | "should")
                && it.symbol().is_some_and(|it| it.class.starts_with("org.mockito"))
        };
        let [.., verify, call] = *chain else { return None };
        let mock = *chain[0].arguments().first().filter(|_| is_verify(&verify))?;
        let mode = verify.arguments().into_iter().find(|it| it.is_call() && *it != mock);
        let is_loose = |it: Node| it.is_call() && it.name().starts_with("any");
        let strength = match mode.map(|it| (it.name(), self.arguments(it).code)) {
            Some(("atLeast", count)) if as_literal(&count) == Some("0") => Vacuous,
            Some(("atLeast" | "atLeastOnce" | "atMost" | "atMostOnce", _)) => Partial,
            Some(("never", _)) => Exact,
            _ if call.arguments().into_iter().any(is_loose) => Partial,
            _ => Exact,
        };
        let times = mode.map(|it| self.spell(it).code).unwrap_or_default();
        let mut subject = self.spell(mock).dot(call.name());
        subject.uses.extend(call.symbol().map(Use::of));
        Some((
            subject,
            Claim::new(strength, format!("called {times} {}", self.arguments(call).code)),
        ))
    }

    fn fluent(&self, chain: &[Node<'a>], opener: usize) -> Vec<Finding> {
        let actual = self.scope.with(chain[opener].arguments()[0]);
        let (mut found, mut path, mut links) = (Vec::new(), String::new(), &chain[opener + 1..]);
        if chain[opener].name().ends_with("ThrownBy") {
            let named = links
                .first()
                .filter(|it| it.name().ends_with("InstanceOf"))
                .inspect(|_| links = &links[1..]);
            let class =
                named.or(chain[..opener].first()).and_then(|it| it.arguments().first().copied());
            found.push(of_class(self.declarations.spell(&actual), "throws", class));
        }
        for &link in links.iter().filter(|it| !ASIDES.contains(&it.name())) {
            let name = link.name();
            if let Some(assertion) = self.table.assertion(link) {
                found.extend(self.by_rule(assertion, actual.clone(), &path));
            } else if VERBS.iter().any(|it| name.starts_with(it)) && !name.ends_with("That") {
                let mut subject = self.declarations.spell(&actual);
                subject.code += &path;
                found.push((
                    subject,
                    Claim::new(Unknown, format!("{name} {}", self.arguments(link).code)),
                ));
            } else {
                path += &if name == "hasMessageThat" {
                    ".getMessage".into()
                } else {
                    format!(".{name}{}", self.arguments(link).code)
                };
            }
        }
        found
    }

    /// `path` leads from the actual value to what is checked.
    fn by_rule(&self, assertion: Assertion<'a>, actual: Bound<'a>, path: &str) -> Vec<Finding> {
        let (call, name) = (assertion.call, assertion.call.name());
        let mut subject = self.declarations.spell(&actual);
        subject.code += path;
        if assertion.rule.of_message {
            subject = subject.dot("getMessage");
        }
        let expected =
            || assertion.expected().map_or_else(|| self.arguments(call), |it| self.spell(it));
        let class =
            || assertion.expected().map(|it| self.declarations.resolved(self.scope.with(it)).node);
        let null = || Spelled::of(&Value::Null);
        vec![match assertion.check() {
            check @ (Check::True | Check::False) if path.is_empty() => {
                return self.declarations.condition(actual, check == Check::True);
            }
            check @ (Check::True | Check::False) => equality(
                subject,
                Spelled::of(&Value::Boolean { value: check == Check::True }),
                true,
            ),
            Check::Equals => match as_literal(&expected().code) {
                Some(truth @ ("true" | "false")) if path.is_empty() => {
                    return self.declarations.condition(actual, truth == "true");
                }
                _ => {
                    let (subject, claim) = equality(
                        if name == "hasToString" { subject.dot("toString") } else { subject },
                        expected(),
                        true,
                    );
                    (subject, Claim { tolerance: self.tolerance(assertion), ..claim })
                }
            },
            Check::Null if name == "isZero" || name == "isOne" => equality(
                subject,
                Spelled::of(&Value::Int { value: (name == "isOne").into() }),
                true,
            ),
            Check::Null => equality(subject, null(), true),
            Check::Empty => emptiness(subject, true),
            Check::Size => equality(subject.dot("size"), expected(), true),
            Check::Entry => {
                let key =
                    call.arguments().first().map(|it| self.spell(*it).code).unwrap_or_default();
                equality(subject.dot(&format!("get({key})")), expected(), true)
            }
            Check::Items | Check::ItemsInAnyOrder => {
                (subject, Claim::new(Exact, format!("items {}", self.arguments(call).code)))
            }
            Check::Contains => partly(subject, "contains", &expected()),
            Check::StartsWith => partly(subject, "startsWith", &expected()),
            Check::EndsWith => partly(subject, "endsWith", &expected()),
            Check::InstanceOf => of_class(subject, "is a", class()),
            Check::Throws | Check::WillThrow => of_class(subject, "throws", class()),
            Check::Condition => match name {
                _ if name.to_lowercase().contains("notnull") => equality(subject, null(), false),
                _ if name.contains("NotEqual") || name.contains("NotSame") => {
                    equality(subject, expected(), false)
                }
                "isNotEmpty" => emptiness(subject, false),
                "isPresent" | "containsKey" | "doesNotContainKey" | "doesNotContain" => {
                    (subject, Claim::new(Unknown, format!("{name} {}", expected().code)))
                }
                _ => partly(subject, name, &expected()),
            },
            Check::Matches | Check::AllOf => {
                let matchers = if assertion.check() == Check::AllOf {
                    call.arguments()
                } else {
                    Vec::from_iter(assertion.expected())
                };
                return matchers.into_iter().flat_map(|it| self.matcher(it, &actual)).collect();
            }
            Check::Not => {
                let inner =
                    assertion.expected().map(|it| self.matcher(it, &actual)).unwrap_or_default();
                let (subject, claim) =
                    inner.into_iter().next().unwrap_or((subject, Claim::default()));
                match claim.words.strip_prefix("== ") {
                    Some(value) => (subject, Claim::new(Faint, format!("!= {value}"))),
                    None => (subject, Claim::new(Unknown, format!("not {}", claim.words))),
                }
            }
            Check::Fail => return Vec::new(),
        }]
    }

    fn matcher(&self, node: Node<'a>, actual: &Bound<'a>) -> Vec<Finding> {
        let Bound { node, scope } = self.declarations.resolved(self.scope.with(node));
        let (inner, subject) =
            (Claims { scope: &scope, ..*self }, || self.declarations.spell(actual));
        match (self.table.assertion(node), node.name()) {
            (Some(assertion), _) => inner.by_rule(assertion, actual.clone(), ""),
            (_, "anything") => vec![(subject(), Claim::new(Vacuous, "anything"))],
            (_, "anyOf") => vec![either(
                node.arguments().into_iter().flat_map(|it| inner.matcher(it, actual)).collect(),
            )],
            _ => vec![(subject(), Claim::new(Unknown, inner.spell(node).code))],
        }
    }

    fn tolerance(&self, assertion: Assertion<'a>) -> Option<f64> {
        let own = assertion
            .tolerance_position()
            .and_then(|at| assertion.call.arguments().get(at).copied());
        // Truth writes `isWithin(0.1).of(2.0)`.
        let before = assertion
            .call
            .receiver()
            .filter(|it| it.name() == "isWithin")
            .and_then(|it| it.arguments().first().copied());
        self.declarations.number(&self.scope.with(own.or(before)?)).filter(|it| *it != 0.0)
    }
}
