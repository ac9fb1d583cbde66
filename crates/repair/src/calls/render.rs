//! Puts the drafts of all changes together. Each gets a patch, and the patches unite: rewrites
//! inside one another compose, and what they leave unused goes.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use mendel_java::edit::{Edit, overlap};
use mendel_java::imports::{self, Import};
use mendel_java::layout::whole_lines;
use mendel_java::lexer;
use mendel_java::patch::Patch;
use mendel_java::rewrite::{Rewrite, Rewrites};
use mendel_java::syntax::{Node, Unit};

use super::flow::is_local;
use super::sites::{Draft, FileDraft};
use super::world::World;

/// The rewrites of one file, and the change that each belongs to.
struct Page<'a> {
    unit: &'a Unit,
    owners: Vec<usize>,
    rewrites: Vec<Rewrite>,
}

impl<'a> World<'a> {
    /// A patch for each change, by its number. The `spared` members are left as they are.
    /// A change that contradicts an earlier one gets none.
    pub fn render(
        &self,
        drafts: &BTreeMap<usize, &Draft>,
        spared: &[Node],
    ) -> BTreeMap<usize, Patch> {
        let mut edits: BTreeMap<usize, Vec<_>> =
            drafts.keys().map(|change| (*change, Vec::new())).collect();
        for (path, unit) in self.units {
            let files: Vec<_> = drafts
                .iter()
                .filter_map(|(change, it)| Some((*change, it.files.get(path)?)))
                .collect();
            let spared = spared.iter().filter(|it| it.unit.path == *path).map(|it| it.span());
            for (change, edit) in Page::edits(self, unit, &files, &Vec::from_iter(spared)) {
                edits.entry(change).or_default().push((path.as_path(), edit));
            }
        }
        let (mut patches, mut all) = (BTreeMap::new(), Patch::default());
        for (change, mut own) in edits {
            own.extend(
                drafts[&change]
                    .created
                    .iter()
                    .map(|(path, text)| (path.as_path(), Edit::insert(0, text))),
            );
            let Ok(patch) = Patch::new(own) else { continue };
            if let Ok(united) = Patch::union([&all, &patch]) {
                all = united;
                patches.insert(change, patch);
            }
        }
        patches
    }
}

impl<'a> Page<'a> {
    fn edits(
        world: &World<'a>,
        unit: &'a Unit,
        files: &[(usize, &FileDraft)],
        spared: &[Range<usize>],
    ) -> Vec<(usize, Edit)> {
        let mut page = Self { unit, owners: Vec::new(), rewrites: Vec::new() };
        let mut rewrites: Vec<(usize, Rewrite)> = Vec::new();
        for (change, file) in files {
            rewrites.extend(file.rewrites.iter().map(|rewrite| (*change, rewrite.clone())));
            rewrites.extend(
                file.throws.iter().map(|(at, lead, _)| (*change, throws(files, *at, lead))),
            );
        }
        rewrites.retain(|(_, rewrite)| !spared.iter().any(|span| overlap(span, &rewrite.span)));
        (page.owners, page.rewrites) = rewrites.into_iter().unzip();
        while page.drop_dead_variable(world).is_some() {}
        let each = page.owners.iter().zip(page.composed().edits());
        let of_code = each.flat_map(|(change, edits)| edits.into_iter().map(|it| (*change, it)));
        of_code.chain(page.imports(files)).collect()
    }

    fn composed(&self) -> Rewrites<'_> {
        Rewrites { text: &self.unit.text, all: &self.rewrites }
    }

    /// Removes one variable that the rewrites have left without a use, and what sets it up.
    fn drop_dead_variable(&mut self, world: &World<'a>) -> Option<()> {
        let mut variables = self.unit.nodes().filter(|it| it.is("VARIABLE") && it.is_statement());
        let (lines, owner) = variables.find_map(|it| self.dead_lines(world, it))?;
        for span in lines {
            self.owners.insert(0, owner);
            self.rewrites.insert(0, Rewrite::delete(span));
        }
        Some(())
    }

    /// With the change that took the variable's use away.
    fn dead_lines(
        &self,
        world: &World<'a>,
        variable: Node<'a>,
    ) -> Option<(Vec<Range<usize>>, usize)> {
        let (text, around) = (&self.unit.text, variable.parent()?.span());
        let scope =
            if is_local(variable) { variable.span().end..around.end } else { 0..text.len() };
        let mentions = |text: &str| {
            text.contains(variable.name()) && lexer::code(text).contains(&variable.name())
        };
        let mut users = (0..self.rewrites.len()).filter(|it| {
            let span = &self.rewrites[*it].span;
            overlap(span, &scope) && mentions(&text[span.clone()])
        });
        let first = users.next()?;
        let lines = world.lines_defining(variable)?;
        let is_outside =
            |it: &usize| !lines.iter().any(|own| overlap(own, &self.rewrites[*it].span));
        let user = [first].into_iter().chain(users).find(is_outside)?;
        if self.rewrites.iter().any(|it| lines.last() == Some(&it.span)) {
            return None;
        }
        let deletions = lines.iter().cloned().map(Rewrite::delete);
        let all = Vec::from_iter(deletions.chain(self.rewrites.iter().cloned()));
        (!mentions(&Rewrites { text, all: &all }.result(&scope)))
            .then(|| (lines, self.owners[user]))
    }

    fn imports(&self, files: &[(usize, &FileDraft)]) -> Vec<(usize, Edit)> {
        let text = &self.unit.text;
        let added = || {
            files.iter().flat_map(|(change, file)| {
                file.added_imports.iter().map(|it| (*change, it.clone()))
            })
        };
        let removal = |import: &Import| {
            let (lines, roomy) =
                (whole_lines(text, import.span.clone()), imports::removal(text, import));
            let is_replaced =
                added().any(|(_, it)| (lines.start..=lines.end).contains(&it.span.start));
            if is_replaced { Edit::delete(lines) } else { roomy }
        };
        let below = self.unit.header.imports.last().map_or(0, |last| last.span.end)..text.len();
        let is_unused = |import: &&Import| {
            !lexer::code(&self.composed().result(&below)).contains(&import.last_name())
        };
        let removed = files.iter().flat_map(|(change, file)| {
            let imports =
                file.stale_imports.iter().chain(file.idle_imports.iter().filter(is_unused));
            imports.map(|import| (*change, removal(import)))
        });
        added().chain(removed).collect()
    }
}

/// All that any change declares at one point, so that they write the same clause.
fn throws(files: &[(usize, &FileDraft)], at: usize, lead: &str) -> Rewrite {
    let all = files.iter().flat_map(|(_, file)| &file.throws).filter(|(other, ..)| *other == at);
    let names: BTreeSet<&str> = all.map(|(.., name)| name.as_str()).collect();
    Rewrite::insert(at, format!("{lead}{}", Vec::from_iter(names).join(", ")))
}
