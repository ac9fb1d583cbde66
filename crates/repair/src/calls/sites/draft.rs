//! The rewrites for one fix, before they are put together with those of the other changes.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use mendel_java::edit::Edit;
use mendel_java::imports::Import;
use mendel_java::rewrite::{Code, Rewrite};
use mendel_java::syntax::{Node, Unit};
use mendel_java::writer::Writer;

use crate::calls::change::Change;
use crate::calls::fix::How;
use crate::calls::world::World;

#[derive(Default, PartialEq)]
pub struct Draft {
    pub files: BTreeMap<PathBuf, FileDraft>,
    /// A new file and its text.
    pub created: Option<(PathBuf, String)>,
    /// Whether a test now expects another exception.
    pub changes_expectation: bool,
    /// Whether some site has no object at hand for an argument that the others take from scope.
    pub lacks_value: bool,
}

#[derive(Default, PartialEq)]
pub struct FileDraft {
    pub rewrites: Vec<Rewrite>,
    pub added_imports: Vec<Edit>,
    /// Imports that have to go, and those that go if nothing uses their name any more.
    pub stale_imports: Vec<Import>,
    pub idle_imports: Vec<Import>,
    /// Exceptions to declare: where, what comes before the first, and the name.
    pub throws: Vec<(usize, &'static str, String)>,
}

/// Collects a draft.
pub(super) struct Pen<'a> {
    pub world: &'a World<'a>,
    pub sites: &'a [Node<'a>],
    pub draft: RefCell<Draft>,
    writers: RefCell<BTreeMap<&'a Path, Rc<Writer<'a>>>>,
}

impl Draft {
    /// A site at which the fix cannot be written is left as it is.
    pub fn of<'a>(world: &'a World<'a>, change: &Change, sites: &'a [Node<'a>], how: &How) -> Self {
        let pen = Pen::new(world, sites);
        for site in sites.iter().copied() {
            match (change, how) {
                (Change::Member { operation, class }, How::Call(recipe)) => {
                    pen.member(site, operation, class, recipe)
                }
                (_, How::Class(new)) => pen.class(site, change.class(), new.as_deref()),
                (_, How::Fold { constructor, position }) => pen.fold(site, constructor, *position),
                (Change::Ambiguous(operation), How::Cast(positions)) => {
                    pen.cast(site, operation, positions)
                }
                (_, How::Keep(value)) => pen.keep(site, value),
                (_, How::TypeArguments(list)) => pen.type_arguments(site, list),
                (_, How::Implement { throws }) => pen.implement(site, change.class(), *throws),
                (_, How::DropOverride) => pen.drop_override(site),
                (_, How::Unwrap) => pen.unwrap_result(site),
                (_, How::OnBuilder) => pen.chain_on_builder(site),
                (_, How::Anonymous) => pen.anonymous(site),
                (Change::Items { new, .. }, How::Items(back)) => pen.items(site, new, back),
                _ => None,
            };
        }
        let mut draft = pen.finish();
        if let How::Revive { file, text } = how {
            draft.created = Some((file.clone(), text.clone()));
        }
        draft
    }
}

impl<'a> Pen<'a> {
    pub fn new(world: &'a World<'a>, sites: &'a [Node<'a>]) -> Self {
        Self { world, sites, draft: RefCell::default(), writers: RefCell::default() }
    }

    /// The rewrites so far, with the imports that they need.
    pub fn finish(&self) -> Draft {
        let mut draft = self.draft.take();
        for (path, writer) in self.writers.take() {
            let imports = writer.patch([]).unwrap_or_default();
            draft.files.entry(path.into()).or_default().added_imports =
                imports.edits().map(|(_, edit)| edit.clone()).collect();
        }
        draft
    }

    pub fn writer(&self, node: Node<'a>) -> Rc<Writer<'a>> {
        let mut writers = self.writers.borrow_mut();
        Rc::clone(
            writers.entry(&node.unit.path).or_insert_with(|| Rc::new(self.world.writer(node.unit))),
        )
    }

    pub fn in_file(&self, unit: &Unit, change: impl FnOnce(&mut FileDraft)) {
        change(self.draft.borrow_mut().files.entry(unit.path.clone()).or_default());
    }

    /// Always succeeds, so that it can end a function that may not.
    pub fn rewrite(&self, unit: &Unit, span: Range<usize>, code: impl Into<Code>) -> Option<()> {
        self.in_file(unit, |file| file.rewrites.push(Rewrite::new(span, code)));
        Some(())
    }

    pub fn replace(&self, node: Node, code: impl Into<Code>) -> Option<()> {
        self.rewrite(node.unit, node.span(), code)
    }
}
