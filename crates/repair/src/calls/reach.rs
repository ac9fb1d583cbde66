//! The code that a test can run, judged by the names in it.

use std::collections::HashSet;

use mendel_java::syntax::Node;
use mendel_jvm::TestId;

use super::world::World;

#[derive(Default)]
pub struct Reach<'a> {
    pub method: Option<Node<'a>>,
    /// The test method, and the members that it names, directly or not.
    own: Vec<Node<'a>>,
    /// What only its fixtures lead to.
    shared: Vec<Node<'a>>,
}

impl<'a> Reach<'a> {
    pub fn of(world: &World<'a>, test: &TestId, lineage: &[&str]) -> Self {
        let declared = lineage.iter().filter_map(|class| world.class_node(class));
        let classes: Vec<Node> =
            declared.flat_map(Node::ancestors).filter(|it| it.is_class()).collect();
        let members = || classes.iter().flat_map(|class| class.children());
        let namesakes = members().filter(|it| it.is("METHOD") && it.name() == test.method);
        let method = namesakes.clone().min_by_key(|method| !method.is_test_method());
        let sources = method.iter().flat_map(|it| it.annotations()).flat_map(Node::descendants);
        let sources: Vec<&str> = sources.map(|it| it.text().trim_matches('"')).collect();
        let providers = members().filter(|it| it.is("METHOD") && sources.contains(&it.name()));
        let mut seen = HashSet::new();
        let own = closure(world, &classes, namesakes.chain(providers).collect(), &mut seen);
        let shared =
            closure(world, &classes, members().filter(|it| is_fixture(*it)).collect(), &mut seen);
        Self { method, own, shared }
    }

    pub fn includes(&self, site: Node) -> bool {
        self.owns(site) || self.shared.iter().any(|member| touches(*member, site))
    }

    /// Whether the test itself leads to the site, and not just its fixtures.
    pub fn owns(&self, site: Node) -> bool {
        self.own.iter().any(|member| touches(*member, site))
    }
}

fn touches(member: Node, site: Node) -> bool {
    std::ptr::eq(member.unit, site.unit)
        && (member.span().contains(&site.span().start) || (site.is_class() && site.holds(member)))
}

fn is_fixture(member: Node) -> bool {
    let is_marked = member
        .annotations()
        .iter()
        .any(|it| !matches!(it.name(), "SuppressWarnings" | "Deprecated"));
    let is_hook = matches!(member.name(), "setUp" | "tearDown" | "<init>");
    member.is("BLOCK")
        || member.role().ends_with("Clause")
        || (!member.is_class() && !member.is_test_method() && (is_marked || is_hook))
}

fn closure<'a>(
    world: &World<'a>,
    homes: &[Node<'a>],
    mut pending: Vec<Node<'a>>,
    seen: &mut HashSet<(&'a std::path::Path, std::ops::Range<usize>)>,
) -> Vec<Node<'a>> {
    let mut found = Vec::new();
    while let Some(member) = pending.pop() {
        if !seen.insert((&member.unit.path, member.span())) {
            continue;
        }
        found.push(member);
        for node in member.descendants().filter(|it| it.is_name() || it.is("MEMBER_REFERENCE")) {
            let Some(symbol) = node.symbol().filter(|it| !it.is_local()) else { continue };
            let Some(class) = world.class_node(&symbol.class) else { continue };
            let is_qualifier =
                node.role() == "expression" && node.parent().is_some_and(|it| it.name() != "class");
            if !symbol.is_class() {
                // A hook of the same name may override the one that is called.
                let classes = homes.iter().chain([&class]);
                pending.extend(
                    classes.flat_map(|it| it.children()).filter(|it| it.name() == symbol.name),
                );
            } else if !homes.contains(&class) && !is_qualifier {
                // Main code may call any method of an object that it is given.
                pending.push(class);
            }
        }
    }
    found
}
