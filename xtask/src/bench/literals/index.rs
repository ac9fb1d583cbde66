//! The typed trees of a module's tests, with the declaration and the uses of every name.

use std::collections::{BTreeSet, HashMap, HashSet};

use mendel_java::names::outermost;
use mendel_java::syntax::{Node, Unit};
use mendel_java::tree::Symbol;
use mendel_jvm::{Selector, TestId};

/// What a name stands for, in whichever file.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Key<'a> {
    Local(*const Symbol),
    Member { class: &'a str, name: &'a str, kind: &'a str, parameters: &'a [String] },
}

impl<'a> Key<'a> {
    pub fn of(node: Node<'a>) -> Option<Self> {
        let symbol = node.symbol()?;
        let Symbol { class, name, kind, parameters, .. } = symbol;
        Some(match symbol.is_local() {
            true => Self::Local(symbol),
            false => Self::Member { class, name, kind, parameters },
        })
    }
}

pub struct Index<'a> {
    declarations: HashMap<Key<'a>, Node<'a>>,
    uses: HashMap<Key<'a>, Vec<Node<'a>>>,
    classes: Vec<&'a Symbol>,
    /// Each test as some class runs it, with its declaration.
    tests: Vec<(Selector, Node<'a>)>,
    /// The classes that declare or inherit a test, and those that they inherit from.
    suites: HashSet<&'a str>,
}

impl<'a> Index<'a> {
    /// `is_run` says which top-level classes the build runs.
    pub fn new(units: &'a [Unit], is_run: impl Fn(&str) -> bool) -> Self {
        let (mut declarations, mut uses) = (HashMap::new(), HashMap::<_, Vec<_>>::new());
        let (mut classes, mut methods) = (Vec::new(), Vec::new());
        for node in units.iter().flat_map(Unit::nodes) {
            let Some(key) = Key::of(node) else { continue };
            let is_callee = node.role() == "methodSelect";
            if node.is("VARIABLE") || node.is("METHOD") {
                declarations.insert(key, node);
                methods.extend(Some(node).filter(|node| node.is_test_method()));
            } else if node.is_class() {
                classes.extend(node.symbol());
            } else if node.is_call()
                || node.is("MEMBER_REFERENCE")
                || (node.is_variable() && !is_callee)
            {
                uses.entry(key).or_default().push(node);
            }
        }
        let mut index =
            Self { declarations, uses, classes, tests: Vec::new(), suites: HashSet::new() };
        methods.into_iter().for_each(|method| index.add_test(method));
        index.tests.retain(|(test, _)| is_run(&test.root));
        index
    }

    fn add_test(&mut self, method: Node<'a>) {
        let Some(owner) = method.symbol().map(|symbol| &symbol.class) else { return };
        let is_heir = |class: &&&Symbol| class.class == *owner || class.supertypes.contains(owner);
        for class in self.classes.iter().filter(is_heir) {
            self.suites.extend(class.supertypes.iter().chain([&class.class]).map(String::as_str));
            if !class.has_modifier("abstract") {
                let id = TestId { class: class.class.clone(), method: method.name().into() };
                let root = outermost(&class.class).into();
                self.tests.push((Selector { root, only: Some(id) }, method));
            }
        }
    }

    pub fn declaration(&self, node: Node<'a>) -> Option<Node<'a>> {
        self.declarations.get(&Key::of(node)?).copied()
    }

    /// The names of a variable, or the calls of a method.
    pub fn uses(&self, node: Node<'a>) -> &[Node<'a>] {
        Key::of(node).and_then(|key| self.uses.get(&key)).map_or(&[], Vec::as_slice)
    }

    pub fn is_suite(&self, class: &str) -> bool {
        self.suites.contains(class)
    }

    pub fn all_tests(&self) -> Vec<Selector> {
        self.tests.iter().map(|(test, _)| test.clone()).collect()
    }

    /// The tests that may run `member`: those that name it through any number of others, and all
    /// of a class whose set-up does.
    pub fn tests_through(&self, member: Node<'a>) -> BTreeSet<Selector> {
        let mut members = vec![member];
        let mut next = 0;
        while let Some(&member) = members.get(next) {
            next += 1;
            for user in self.uses(member).iter().filter_map(|name| name.member()) {
                if !members.contains(&user) {
                    members.push(user);
                }
            }
        }
        let is_set_up = |member: &&Node<'a>| {
            !member.is_test_method() && !member.is("VARIABLE") && self.uses(**member).is_empty()
        };
        let direct = self.tests.iter().filter(|(_, method)| members.contains(method));
        let set_up = members.iter().filter(is_set_up).flat_map(|member| self.tests_beside(*member));
        direct.map(|(test, _)| test.clone()).chain(set_up).collect()
    }

    /// The tests of the class that holds `member`, of its heirs, and of the classes nested in those.
    pub fn tests_beside(&self, member: Node<'a>) -> BTreeSet<Selector> {
        let Some(owner) = member.enclosing_class().and_then(Node::symbol) else {
            return BTreeSet::new();
        };
        let is_heir = |class: &&&Symbol| {
            class.class == owner.class || class.supertypes.contains(&owner.class)
        };
        let roots: HashSet<&str> =
            self.classes.iter().filter(is_heir).map(|class| outermost(&class.class)).collect();
        let tests = self.tests.iter().map(|(test, _)| test);
        tests.filter(|test| roots.contains(test.root.as_str())).cloned().collect()
    }
}
