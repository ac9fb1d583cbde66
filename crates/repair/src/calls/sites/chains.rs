//! Writes a chain of setters on the builder that has them now.

use mendel_java::syntax::Node;

use super::draft::Pen;

impl<'a> Pen<'a> {
    pub fn chain_on_builder(&self, end: Node<'a>) -> Option<()> {
        let chain = self.world.chain_with(end)?;
        let mut code = match &chain.start {
            Some(start) => self.around(chain.root, start, chain.root.into())?,
            None => chain.root.into(),
        };
        let (mut at, mut dot) = (chain.root.span().end, ".");
        for (call, setter) in &chain.setters {
            let name = call.name_span();
            // The last call goes on a line of its own if the one before it has one.
            let gap = &end.unit.text[at..name.start];
            dot = if gap.trim() == "." { gap } else { dot };
            code = code + (at..name.start) + setter.name.as_str() + (name.end..call.span().end);
            at = call.span().end;
        }
        self.replace(end, code + format!("{dot}{}()", chain.finish.name))
    }
}
