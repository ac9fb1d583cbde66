//! Drafts for one test. Most of a large file's compile time goes to the bodies of its other tests,
//! so those are left out.

use std::collections::HashMap;
use std::path::Path;
use std::sync::Arc;

use mendel_java::edit::{Edit, Edits};
use mendel_java::lexer;
use mendel_java::patch::Patch;
use mendel_java::syntax::Node;

use super::run::Subject;
use super::version::Version;

impl Version<'_> {
    /// The file with `patch` applied, and with the tests that `subject` does not need emptied.
    /// Lines keep their numbers. `self` is a root.
    pub(super) fn focused(
        &self,
        path: &Path,
        patch: &Patch,
        subject: &Subject,
    ) -> Option<Arc<str>> {
        let unit = self.unit(path).filter(|_| !subject.id.method.is_empty())?;
        let files = self.lab.needed_by(self.file_of(&subject.id.class)?);
        let mut mentions: HashMap<&str, usize> = HashMap::new();
        for file in files.iter().filter_map(|file| self.files.get(file)) {
            lexer::words(&file.text).for_each(|word| *mentions.entry(word).or_default() += 1);
        }
        let is_idle = |method: &Node| {
            method.is_test_method()
                && method.child("returnType").is_some_and(|result| result.text() == "void")
                && method.name() != subject.id.method
                && mentions.get(method.name()) == Some(&1)
                // Anonymous classes are numbered through the file, and a test may show their names.
                && !method.descendants().any(Node::is_class)
        };
        let edits = patch.file(path)?;
        let emptied = |method: Node| {
            let body = method.child("body")?;
            let span = self.original_span(path, &body.span());
            let is_edited = edits.iter().any(|edit| mendel_java::edit::overlap(&edit.span, &span));
            let breaks: String = body.text().matches(['\r', '\n']).collect();
            (!is_edited).then(|| Edit::replace(span, format!("{{ throw null;{breaks} }}")))
        };
        let methods = unit.nodes().filter(|node| node.role() == "members").filter(is_idle);
        let all = Edits::new(methods.filter_map(emptied).chain(edits.iter().cloned()))?;
        Some(all.apply(self.lab.sources.borrow().get(path)?.text()).into())
    }
}
