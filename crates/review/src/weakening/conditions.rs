//! Reads a condition or a comparison as a claim about a subject, so that `assertTrue(a.equals(b))`
//! and `assertThat(a).isEqualTo(b)` come out alike.

use mendel_java::syntax::Node;
use mendel_java::value::Value;

use super::check::Claim;
use super::check::Strength::{Exact, Faint, Partial, Vacuous};
use super::spelling::{Bound, Declarations, Spelled, as_literal, literal};

pub type Finding = (Spelled, Claim);

impl Spelled {
    pub fn dot(mut self, member: &str) -> Self {
        self.code = format!("{}.{member}", self.code);
        self
    }

    pub fn of(value: &Value) -> Self {
        Self { code: literal(value), ..Self::default() }
    }

    fn is_constant(&self) -> bool {
        as_literal(&self.code).is_some()
    }
}

pub fn equality(mut actual: Spelled, mut expected: Spelled, holds: bool) -> Finding {
    if actual.is_constant()
        || (expected.code.len() > actual.code.len()
            && !expected.is_constant()
            && actual.uses.is_empty())
    {
        std::mem::swap(&mut actual, &mut expected);
    }
    let strength = match (holds, as_literal(&expected.code)) {
        _ if actual.is_constant() => Vacuous,
        (true, _) if actual.code == expected.code => Vacuous,
        (false, Some(truth @ ("true" | "false"))) => {
            return equality(
                actual,
                Spelled::of(&Value::Boolean { value: truth == "false" }),
                true,
            );
        }
        (true, _) => Exact,
        (false, _) => Faint,
    };
    actual.uses.extend(expected.uses);
    (actual, Claim::new(strength, format!("{} {}", if holds { "==" } else { "!=" }, expected.code)))
}

pub fn emptiness(subject: Spelled, holds: bool) -> Finding {
    equality(subject.dot("size"), Spelled::of(&Value::Int { value: 0 }), holds)
}

/// Only part of the subject is pinned down.
pub fn partly(subject: Spelled, relation: &str, operand: &Spelled) -> Finding {
    if subject.is_constant() && !operand.is_constant() {
        return (operand.clone(), Claim::new(Partial, format!("{} {relation}", subject.code)));
    }
    let is_idle =
        matches!(as_literal(&operand.code), Some("\"\"" | "\".*\"")) || subject.is_constant();
    (
        subject,
        Claim::new(if is_idle { Vacuous } else { Partial }, format!("{relation} {}", operand.code)),
    )
}

pub fn of_class(subject: Spelled, words: &str, class: Option<Node>) -> Finding {
    let symbol = class.and_then(|it| {
        it.child("expression").filter(|_| it.name() == "class").unwrap_or(it).symbol()
    });
    let names = symbol
        .filter(|it| it.is_class())
        .map(|it| [&it.class].into_iter().chain(&it.supertypes).cloned().collect());
    let class: Vec<String> = names.unwrap_or_default();
    let strength = match class.first() {
        _ if words == "throws" => Exact,
        Some(name) if name == "java.lang.Object" => Faint,
        _ => Partial,
    };
    (subject, Claim { class, ..Claim::new(strength, words) })
}

impl<'a> Declarations<'a> {
    /// What it says that a condition `holds`, or does not.
    pub fn condition(&self, bound: Bound<'a>, holds: bool) -> Vec<Finding> {
        let Bound { node, scope } = self.resolved(bound);
        let part = |role: &str| node.child(role).map(|it| scope.with(it));
        let spelled =
            |it: Option<Node<'a>>| it.map(|it| self.spell(&scope.with(it))).unwrap_or_default();
        let operands = || ["leftOperand", "rightOperand"].map(|role| spelled(node.child(role)));
        let (receiver, arguments) = (|| spelled(node.receiver()), node.arguments());
        let is_call = |name: &str, count| {
            node.is("METHOD_INVOCATION") && node.name() == name && arguments.len() == count
        };
        let whole = || spelled(Some(node));
        vec![match node.kind() {
            "LOGICAL_COMPLEMENT" => {
                return part("expression").map(|it| self.condition(it, !holds)).unwrap_or_default();
            }
            kind @ ("CONDITIONAL_AND" | "CONDITIONAL_OR") => {
                let sides = ["leftOperand", "rightOperand"].into_iter().filter_map(part);
                let all = Vec::from_iter(sides.flat_map(|it| self.condition(it, holds)));
                if holds == (kind == "CONDITIONAL_AND") {
                    return all;
                }
                either(all)
            }
            kind @ ("EQUAL_TO" | "NOT_EQUAL_TO") => {
                let [left, right] = operands();
                equality(left, right, holds == (kind == "EQUAL_TO"))
            }
            "LESS_THAN" | "LESS_THAN_EQUAL" | "GREATER_THAN" | "GREATER_THAN_EQUAL" => {
                self.order(&scope.with(node), holds)
            }
            "INSTANCE_OF" if holds => {
                let class = node.child("type").or_else(|| {
                    node.child("pattern")?.descendants().find(|it| it.role() == "type")
                });
                of_class(spelled(node.child("expression")), "is a", class)
            }
            _ if is_call("equals", 1) => equality(receiver(), spelled(Some(arguments[0])), holds),
            _ if is_call("equals", 2) => {
                equality(spelled(Some(arguments[0])), spelled(Some(arguments[1])), holds)
            }
            _ if is_call("isEmpty", 0) => emptiness(receiver(), holds),
            _ if holds
                && ["contains", "startsWith", "endsWith", "matches"]
                    .iter()
                    .any(|it| is_call(it, 1)) =>
            {
                partly(receiver(), node.name(), &spelled(Some(arguments[0])))
            }
            _ => equality(whole(), Spelled::of(&Value::Boolean { value: holds }), true),
        }]
    }

    fn order(&self, Bound { node, scope }: &Bound<'a>, holds: bool) -> Finding {
        let (Some(left), Some(right)) = (node.child("leftOperand"), node.child("rightOperand"))
        else {
            return Finding::default();
        };
        let is_turned = self.number(&scope.with(left)).is_some();
        let (left, right) = if is_turned { (right, left) } else { (left, right) };
        let (left, right) = (self.resolved(scope.with(left)), scope.with(right));
        let (subject, limit) = (self.spell(&left), self.spell(&right));
        let is_less = (node.kind().starts_with("LESS") == holds) != is_turned;
        let difference = left
            .node
            .arguments()
            .first()
            .map(|it| it.bare())
            .filter(|it| left.node.name() == "abs" && it.is("MINUS"));
        if let Some(difference) = difference.filter(|_| is_less) {
            let [a, b] = ["leftOperand", "rightOperand"].map(|role| {
                difference
                    .child(role)
                    .map(|it| self.spell(&left.scope.with(it)))
                    .unwrap_or_default()
            });
            let (subject, claim) = equality(a, b, true);
            return (subject, Claim { tolerance: self.number(&right), ..claim });
        }
        let includes_limit = node.kind().ends_with("EQUAL") == holds;
        let least = self.number(&right).map(|it| if includes_limit { it } else { it + 1.0 });
        match least.filter(|_| !is_less && subject.code.ends_with(".size")) {
            Some(..=0.0) => (subject, Claim::new(Vacuous, ">= 0")),
            Some(1.0) => equality(subject, Spelled::of(&Value::Int { value: 0 }), false),
            _ => partly(subject, if is_less { "below" } else { "above" }, &limit),
        }
    }
}

/// The claim that one of several holds.
pub fn either(all: Vec<Finding>) -> Finding {
    let negates = |a: &Finding, b: &Finding| {
        let opposite = a.1.words.replace("==", "!=");
        a.0.code == b.0.code
            && a.1.words != b.1.words
            && (opposite == b.1.words || a.1.words.replace("true", "false") == b.1.words)
    };
    let is_sure =
        |it: &Finding| it.1.strength == Vacuous || all.iter().any(|other| negates(it, other));
    let strength = if all.iter().any(is_sure) { Vacuous } else { Partial };
    let words = Vec::from_iter(all.iter().map(|it| it.1.words.as_str())).join(" or ");
    let subject = all.iter().map(|it| &it.0).max_by_key(|it| it.code.len()).cloned();
    (subject.unwrap_or_default(), Claim::new(strength, words))
}
