//! A lambda whose interface has gained a second abstract method becomes an anonymous class.

use mendel_java::layout::{indentation_step, reindent};
use mendel_java::rewrite::Code;
use mendel_java::sequence::Operation;
use mendel_java::source::{indentation_at, line_ending_at};
use mendel_java::syntax::Node;

use super::draft::Pen;

impl<'a> Pen<'a> {
    pub fn lambda_to_class(&self, lambda: Node<'a>, throws: bool) -> Option<()> {
        let (own, missing) = self.world.outgrown(lambda)?;
        // Inside a class, `this` would be another object.
        let body =
            lambda.child("body").filter(|it| it.descendants().all(|it| it.name() != "this"))?;
        let (text, start) = (&lambda.unit.text, lambda.span().start);
        let (outer, ending) = (indentation_at(text, start), line_ending_at(text, start));
        let step = indentation_step(text, start);
        let margin = format!("{outer}{step}");
        let (writer, interface) = (self.writer(lambda), self.world.type_of(lambda));
        let bindings = |method: &Operation| self.world.diff.new.bindings(&interface, &method.owner);

        let mut named = Operation::clone(&own);
        for (parameter, given) in named.parameters.iter_mut().zip(lambda.list("parameters")) {
            parameter.name = given.name().into();
        }
        let thrown = Vec::from_iter(own.throws.iter().map(|it| writer.class_named(it))).join(", ");
        let lead = if thrown.is_empty() { "" } else { " throws " };
        let header = self.header(lambda, &named, &bindings(&own));
        let body = match (body.is("BLOCK"), if own.result.is_void() { "" } else { "return " }) {
            (true, _) => indented(body, outer, &margin),
            (false, verb) => {
                Code::from(format!("{{{ending}{margin}{step}{verb}"))
                    + body
                    + format!(";{ending}{margin}}}")
            }
        };
        let mut code = Code::from(format!("new {}() {{{ending}", writer.type_name(&interface)))
            + format!("{margin}@Override{ending}{margin}{header}{lead}{thrown} ")
            + body
            + ending;
        for method in &missing {
            code = code
                + ending
                + self.stub(lambda, method, &bindings(method), throws, (&margin, step))?;
        }
        self.replace(lambda, code + outer + "}")
    }
}

/// The block, with its statements kept as they are and the lines between them moved in.
fn indented(block: Node, from: &str, to: &str) -> Code {
    let (text, mut at, mut code) = (&block.unit.text, block.span().start, Code::default());
    for statement in block.list("statements") {
        code = code + reindent(&text[at..statement.span().start], from, to) + statement;
        at = statement.span().end;
    }
    code + reindent(&text[at..block.span().end], from, to)
}
