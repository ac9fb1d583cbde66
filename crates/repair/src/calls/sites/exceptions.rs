//! A call throws a checked exception that it did not, or no longer throws one that is caught.

use mendel_java::layout::reindent;
use mendel_java::rewrite::Code;
use mendel_java::sequence::{Kind, Term};
use mendel_java::source::indentation_at;
use mendel_java::syntax::Node;

use super::draft::Pen;
use super::inputs::Use;
use crate::calls::fix::Recipe;

/// How many helpers deep an exception is declared.
const MOST_CALLERS: usize = 5;

impl Use<'_, '_> {
    pub fn follow_exceptions(&self, recipe: &Recipe) {
        let (pen, diff) = (self.pen, &self.pen.world.diff);
        let used = [&recipe.term]
            .into_iter()
            .chain(&recipe.before)
            .chain(&recipe.afterwards)
            .flat_map(Term::parts)
            .filter_map(Term::operation);
        let thrown: Vec<&String> =
            used.flat_map(|it| &it.throws).filter(|it| diff.new.is_checked_exception(it)).collect();
        for exception in &thrown {
            pen.declare_thrown(self.site, exception);
        }
        for lost in self.old.throws.iter().filter(|it| diff.old.is_checked_exception(it)) {
            if !thrown.iter().any(|it| diff.new.extends(&diff.new_name(lost), it)) {
                pen.stop_catching(self.site, lost, &recipe.term);
            }
        }
    }
}

impl<'a> Pen<'a> {
    /// Lets the exception out of the test. It is never swallowed.
    pub fn declare_thrown(&self, site: Node<'a>, exception: &str) {
        self.declare(site, exception, MOST_CALLERS);
    }

    fn declare(&self, site: Node<'a>, exception: &str, depth: usize) -> Option<()> {
        let diff = &self.world.diff;
        let covers =
            |name: Node| diff.new.extends(exception, &diff.new_name(&name.static_type().erased()));
        let function = site.ancestors().find(|it| it.is("METHOD") || it.is("LAMBDA_EXPRESSION"))?;
        let is_caught =
            tries_around(site).filter(|it| function.holds(*it)).flat_map(caught_by).any(covers);
        let declared = function.list("throws");
        if is_caught || !function.is("METHOD") || declared.iter().copied().any(covers) {
            return None;
        }
        let before_body = site.unit.text[..function.child("body")?.span().start].trim_end().len();
        let (at, lead) =
            declared.last().map_or((before_body, " throws "), |last| (last.span().end, ", "));
        let name = self.writer(site).class_named(exception);
        self.in_file(site.unit, |file| file.throws.push((at, lead, name)));
        let depth = depth.checked_sub(1)?;
        for caller in self.world.uses_of(function) {
            self.declare(caller, exception, depth);
        }
        Some(())
    }

    fn stop_catching(&self, site: Node<'a>, lost: &str, call: &Term) -> Option<()> {
        let api = self.world.diff.old;
        let is_it = |name: &Node| {
            name.static_type().name() == lost
                && !matches!(lost, "java.lang.Exception" | "java.lang.Throwable")
        };
        let (statement, name) =
            tries_around(site).find_map(|it| Some((it, caught_by(it).into_iter().find(is_it)?)))?;
        let block = statement.child("block")?;
        let still_throws = |other: Node<'a>| {
            let throws = self.world.operation(other).is_some_and(|it| {
                it.throws.iter().any(|it| api.extends(it, lost) || api.extends(lost, it))
            });
            other.is_call() && throws && !self.sites.contains(&other)
        };
        if block.descendants().any(still_throws) {
            return None;
        }
        if block.descendants().any(|it| it.is_call() && it.name() == "fail") {
            self.draft.borrow_mut().changes_expectation = true;
            return self.replace(name, self.writer(site).class_named(&self.thrown_by(call)?));
        }
        if let Some(union) = name.parent().filter(|it| it.is("UNION_TYPE")) {
            return self.replace(
                union,
                Code::joined(union.children().filter(|it| *it != name).map(Code::from), " | "),
            );
        }
        let clause = name.enclosing("CATCH")?;
        if statement.children().count() > 2 {
            return self.rewrite(
                site.unit,
                site.unit.text[..clause.span().start].trim_end().len()..clause.span().end,
                "",
            );
        }
        self.replace(statement, outdented(statement, block)?)
    }

    /// The exception that the new code makes, if it makes only one kind.
    fn thrown_by(&self, call: &Term) -> Option<String> {
        let api = self.world.diff.new;
        let steps = &api.body(call.operation()?).steps;
        let made = steps
            .iter()
            .filter_map(Term::operation)
            .filter(|it| it.kind == Kind::Constructor && it.owner.ends_with("Exception"));
        let mut kinds: Vec<String> = made.map(|it| it.owner.clone()).collect();
        kinds.dedup();
        kinds.pop().filter(|_| kinds.is_empty())
    }
}

fn tries_around(site: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    site.ancestors()
        .filter(|it| matches!(it.role(), "block" | "resources"))
        .filter_map(Node::parent)
        .filter(|it| it.is("TRY"))
}

/// The names of the classes that a `try` catches.
fn caught_by(statement: Node) -> Vec<Node> {
    let types =
        statement.list("catches").into_iter().filter_map(|it| it.child("parameter")?.child("type"));
    types
        .flat_map(|it| if it.is("UNION_TYPE") { it.children().collect() } else { vec![it] })
        .collect()
}

/// The statements of a block, one level further out.
fn outdented(statement: Node, block: Node) -> Option<Code> {
    let (text, statements) = (&statement.unit.text, block.list("statements"));
    let (from, to) = (
        indentation_at(text, statements.first()?.span().start),
        indentation_at(text, statement.span().start),
    );
    let mut at = block.span().start + 1;
    at += text[at..].len() - text[at..].trim_start().len();
    let mut code = Code::default();
    for inner in statements {
        code = code + reindent(&text[at..inner.span().start], from, to) + inner;
        at = inner.span().end;
    }
    Some(code + reindent(text[at..block.span().end - 1].trim_end(), from, to))
}
