//! A scratch version of the tests in which each unknown passes through a call that replay knows.
//! It is made in the source because javac folds constants, and it keeps every line in its place.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use mendel_java::edit::Edit;
use mendel_java::patch::Patch;
use mendel_java::syntax::Node;

use super::unknown::{Kind, Unknown};
use super::wrappable::{
    DECIMAL, is_arithmetic, is_constant, may_take_term, must_stay, narrowed_to,
};
use crate::expectation::Rewriter;
use crate::scene::Scene;

const WRAPPER: &str = "mendel.probe.Literals.of";
/// With more, a method may outgrow the JVM's limit once it is wrapped and probed.
const MOST_IN_A_MEMBER: usize = 1_500;
/// Constants that are defined by each other several times would be spelled out at great length.
const LONGEST_CONSTANT: usize = 100_000;

pub struct Wrapped<'a> {
    /// Of the scene's version.
    pub patch: Patch,
    /// By the number that the wrapper is called with.
    pub unknowns: Vec<Unknown<'a>>,
}

struct Wrapper<'a> {
    scene: &'a Scene<'a>,
    with_new_terms: bool,
    unknowns: Vec<Unknown<'a>>,
}

/// Wraps the literals in the members that the failing test ran.
pub fn wrap<'a>(scene: &'a Scene<'a>, with_new_terms: bool) -> Option<Wrapped<'a>> {
    let version = scene.version;
    let files: BTreeSet<_> =
        scene.recording.lines.iter().filter_map(|(class, _)| version.file_of(class)).collect();
    let mut wrapper = Wrapper { scene, with_new_terms, unknowns: Vec::new() };
    let mut edits = Vec::new();
    for unit in files.into_iter().filter_map(|file| version.unit(file)) {
        let is_code = |node: &Node| node.role() == "members" && !node.is_class();
        let members = unit.nodes().filter(|node| is_code(node) && node.member() == Some(*node));
        for member in members.filter(|member| scene.has_run(*member)) {
            if member.descendants().filter_map(Node::literal).count() <= MOST_IN_A_MEMBER {
                edits.extend(wrapper.edits(member).into_iter().map(|edit| (&*unit.path, edit)));
            }
        }
    }
    Some(Wrapped { patch: Patch::new(edits).ok()?, unknowns: wrapper.unknowns })
}

impl<'a> Wrapper<'a> {
    fn edits(&mut self, member: Node<'a>) -> Vec<Edit> {
        let mut edits = Vec::new();
        // Each with its place among the texts that go to the same point.
        let mut insertions = Vec::new();
        let mut pending = vec![member];
        while let Some(node) = pending.pop() {
            if must_stay(node) {
                continue;
            }
            let mut layers = Vec::from_iter(self.new_terms(node));
            layers.extend(narrowed_to(node).map(|narrow| (format!("({narrow}) ("), ")".into())));
            if let Some(id) = self.own_unknown(node) {
                layers.push((format!("{WRAPPER}({id}, "), ")".into()));
            } else if let Some(text) = self.spelled_out(node) {
                let breaks = "\n".repeat(node.text().matches('\n').count());
                edits.push(Edit::replace(node.span(), text + &breaks));
            } else {
                pending.extend(node.children().rev());
            }
            for (opening, closing) in layers {
                let depth = insertions.len();
                insertions.push((node.span().start, Reverse(0), depth, opening));
                insertions.push((node.span().end, Reverse(depth + 1), 0, closing));
            }
        }
        insertions.sort();
        edits.extend(insertions.chunk_by(|a, b| a.0 == b.0).map(|here| {
            Edit::insert(here[0].0, here.iter().map(|(.., text)| text.as_str()).collect::<String>())
        }));
        edits
    }

    fn number(&mut self, node: Node<'a>, kind: Kind) -> usize {
        let known = self.unknowns.iter().position(|known| known.node == node && known.kind == kind);
        known.unwrap_or_else(|| {
            self.unknowns.push(Unknown { node, kind });
            self.unknowns.len() - 1
        })
    }

    /// The number of the literal, or of the row's cell that the name stands for.
    fn own_unknown(&mut self, node: Node<'a>) -> Option<usize> {
        if node.signed_literal().is_some() {
            return Some(self.number(node, Kind::Literal));
        }
        let is_plain =
            !node.type_name().contains(['.', '[']) || node.type_name() == "java.lang.String";
        node.symbol().filter(|symbol| symbol.kind == "PARAMETER" && node.is_name() && is_plain)?;
        let parameter = self.scene.version.declaration(node)?;
        let is_row = parameter.parent() == self.scene.test_method()
            && !self.scene.version.is_reassigned(node)
            && !Rewriter::new(self.scene, 0).is_updated(node);
        is_row.then(|| self.number(parameter, Kind::Row))
    }

    /// A constant of the tests as its own definition, wrapped: javac would copy in its value.
    fn spelled_out(&mut self, name: Node<'a>) -> Option<String> {
        name.symbol().filter(|symbol| name.is_name() && symbol.constant.is_some())?;
        let definition = self.scene.version.declaration(name)?.child("initializer")?;
        Some(format!("(({}) ({}))", name.type_name(), self.constant_text(definition)?))
    }

    /// A constant expression on one line, in a form that means the same in any class.
    fn constant_text(&mut self, node: Node<'a>) -> Option<String> {
        let writer = self.scene.writer(node);
        if let Some(value) = node.signed_literal() {
            let id = self.number(node, Kind::Literal);
            return Some(format!("{WRAPPER}({id}, {})", writer.value(&value)?));
        }
        if node.is_name() {
            let value = node.symbol()?.constant.as_ref()?;
            return self.spelled_out(node).or_else(|| Some(format!("({})", writer.value(value)?)));
        }
        let (mut text, mut at) = (String::new(), node.span().start);
        let gap =
            |from: usize, to: usize| mendel_java::lexer::code(&node.unit.text[from..to]).concat();
        for child in node.children().filter(|child| is_constant(*child)) {
            text += &format!(" {} {}", gap(at, child.span().start), self.constant_text(child)?);
            at = child.span().end;
        }
        (text.len() < LONGEST_CONSTANT).then(|| text + &gap(at, node.span().end))
    }

    /// The text around an expression of inputs that gives it neutral terms to solve for.
    fn new_terms(&mut self, node: Node<'a>) -> Option<(String, String)> {
        if !self.with_new_terms || !may_take_term(node) || !self.is_made_of_inputs(node) {
            return None;
        }
        let mut term =
            |kind, neutral: &str| format!("{WRAPPER}({}, {neutral})", self.number(node, kind));
        let suffix = match node.type_name() {
            "java.lang.String" => {
                let (prefix, suffix) = (term(Kind::Prefix, "\"\""), term(Kind::Suffix, "\"\""));
                return Some((format!("({prefix} + ("), format!(") + {suffix})")));
            }
            DECIMAL => {
                let offset = term(Kind::Offset, "\"0\"");
                return Some(("(".into(), format!(").add(new {DECIMAL}({offset}))")));
            }
            "int" => "",
            "long" => "L",
            "float" => "f",
            "double" => "d",
            _ => return None,
        };
        let factor = term(Kind::Factor, &format!("1{suffix}"));
        let offset = term(Kind::Offset, &format!("0{suffix}"));
        Some(("((".into(), format!(") * {factor} + {offset})")))
    }

    fn is_made_of_inputs(&self, node: Node<'a>) -> bool {
        let rewriter = Rewriter::new(self.scene, 0);
        let is_input = |name: Node<'a>| {
            let declaration = self.scene.version.declaration(name);
            declaration.is_some_and(|declaration| rewriter.feeds_code(declaration))
        };
        let goes_to_code = node.parent().is_some_and(|call| rewriter.calls_main(call));
        let mut operands = vec![node];
        while let Some(operand) = operands.pop().map(Node::bare).filter(|_| !goes_to_code) {
            if (operand.is_variable() && is_input(operand)) || is_written_elsewhere(operand, node) {
                return true;
            }
            operands.extend(operand.children().filter(|_| is_arithmetic(operand)));
            if operand.type_name() == DECIMAL {
                operands.extend(operand.receiver().into_iter().chain(operand.arguments()));
            }
        }
        false
    }
}

/// Whether the test spells the literal outside `formula` too, as it would an input.
fn is_written_elsewhere(literal: Node, formula: Node) -> bool {
    let Some(value) = literal.literal() else { return false };
    let is_twin =
        |other: Node| other.literal().is_some_and(|it| it.same_as(value)) && !formula.holds(other);
    formula.member().is_some_and(|member| member.descendants().any(is_twin))
}
