//! Makes a name or an import follow a class that was renamed or moved.

use mendel_java::imports::Import;
use mendel_java::names::{package_of, simple_name};
use mendel_java::syntax::Node;

use super::draft::Pen;

impl<'a> Pen<'a> {
    /// `old` may also be a package. Without `new`, imports go, and fields that nothing is given.
    pub fn class(&self, site: Node<'a>, old: &str, new: Option<&str>) -> Option<()> {
        let diff = &self.world.diff;
        let imports = &site.unit.header.imports;
        let package = if diff.old.class(old).is_some() { package_of(old) } else { old };
        let emptied = imports
            .iter()
            .filter(|it| it.name == format!("{package}.*") && diff.is_package_removed(package));
        self.in_file(site.unit, |file| file.stale_imports.extend(emptied.cloned()));
        if site.enclosing("IMPORT").is_none() {
            let Some(new) = new else {
                let lines = self
                    .world
                    .abandoned_lines(site)
                    .filter(|_| matches!(site.role(), "type" | "identifier"))?;
                return lines.into_iter().try_for_each(|it| self.rewrite(site.unit, it, ""));
            };
            if site.role() == "identifier" {
                self.store_as(site.parent()?, &self.world.type_of(site));
            }
            return self.class_name(site, new);
        }
        let import = imports.iter().find(|import| import.span.contains(&site.span().start))?;
        self.in_file(site.unit, |file| match new {
            Some(_) => file.stale_imports.push(import.clone()),
            None => file.idle_imports.push(import.clone()),
        });
        self.import_member(site, import, old, new?)
    }

    /// Imports from the new class what was imported from the old one, if it is there.
    fn import_member(&self, site: Node<'a>, import: &Import, old: &str, new: &str) -> Option<()> {
        let api = self.world.diff.new;
        let member = import.name.strip_prefix(&old.replace('$', "."))?.strip_prefix('.')?;
        let is_there = member == "*"
            || api.class(&format!("{new}${member}")).is_some()
            || api.members(new).iter().any(|it| it.is_static() && it.name == member);
        is_there.then(|| {
            self.writer(site)
                .import(import.is_static, format!("{}.{member}", new.replace('$', ".")))
        })
    }

    fn class_name(&self, node: Node<'a>, new: &str) -> Option<()> {
        let (diff, writer) = (&self.world.diff, self.writer(node));
        let moves_with_qualifier = |node: Node| {
            let (outer, inner) =
                (node.child("expression")?.symbol().filter(|it| it.is_class())?, node.symbol()?);
            let new_inner = diff.new_name(&inner.class);
            Some(
                new_inner
                    .rsplit_once('$')
                    .is_some_and(|(new_outer, _)| new_outer == diff.new_name(&outer.class)),
            )
        };
        let selected = node.parent().filter(|it| {
            it.is("MEMBER_SELECT") && it.symbol().is_some_and(|symbol| symbol.is_class())
        });
        // A nested class that left its outer class is renamed together with its qualifier.
        if selected.is_some_and(|inner| moves_with_qualifier(inner) == Some(false)) {
            return None;
        }
        match moves_with_qualifier(node) {
            Some(true) => self.rewrite(node.unit, node.name_span(), simple_name(new)),
            None if node.is("MEMBER_SELECT") => self.replace(node, new.replace('$', ".")),
            _ if node.is("IDENTIFIER") && new.contains('$') => {
                writer.import(false, new.replace('$', "."));
                self.replace(node, simple_name(new))
            }
            _ => self.replace(node, writer.class_named(new)),
        }
    }
}
