//! Reads, from the probes' log, the calls that a test made into main code.
//! The log names only the class of an object, so the calls that built such arguments come along.

use std::collections::{HashMap, HashSet};

use mendel_bytecode::{MemberRef, Site, SiteKind, descriptor};
use mendel_java::assertions::Table;
use mendel_java::recording::Event;
use mendel_java::syntax::Node;
use mendel_java::value::{TypeName, Value};
use mendel_jvm::TestResult;

use super::assertions::assertions_in;
use super::program::Program;

#[derive(Clone, Debug, Default)]
pub struct Calls {
    /// The calls into main code, in order.
    pub steps: Vec<Step>,
    /// The calls outside main code that may have shaped an object which was passed to it.
    pub preparations: Vec<Call>,
    /// Whether the log, or an argument in it, reached a limit.
    pub is_cut: bool,
}

/// Consecutive calls from one assertion or from one other line.
#[derive(Clone, Debug)]
pub struct Step {
    pub calls: Vec<Call>,
    pub is_assertion: bool,
}

/// Spelled so that the same call reads the same in two builds of the tests.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Call {
    pub method: String,
    pub arguments: Vec<String>,
}

pub struct CallReader<'a> {
    program: &'a Program,
    table: &'a Table,
    main: &'a HashSet<String>,
    /// What each anonymous class extends, since its number depends on the rest of its file.
    anonymous: HashMap<&'a str, String>,
    /// By class and line, the first line of the assertion there.
    assertion_lines: HashMap<(&'a str, u32), u32>,
    junit3_classes: HashSet<&'a str>,
}

/// What the arguments of a call leave unsaid.
#[derive(Default)]
struct Unseen {
    classes: HashSet<String>,
    is_cut: bool,
}

impl<'a> CallReader<'a> {
    pub fn new(program: &'a Program, table: &'a Table, main: &'a HashSet<String>) -> Self {
        let class_of = |node: Node<'a>| Some(node.enclosing_class()?.symbol()?.class.as_str());
        let anonymous = |node: Node<'a>| {
            let class = class_of(node.child("classBody")?)?;
            Some((class, node.child("identifier")?.text().split_whitespace().collect()))
        };
        let units = program.compiled();
        let roots = units.iter().filter_map(|unit| unit.nodes().next());
        let mut assertion_lines = HashMap::new();
        for assertion in roots.flat_map(|root| assertions_in(root, table)) {
            let class = class_of(assertion).unwrap_or_default();
            assertion_lines.extend(assertion.lines().map(|line| ((class, line), assertion.line())));
        }
        let anonymous = units.iter().flat_map(|unit| unit.nodes()).filter_map(anonymous).collect();
        let classes = units.iter().flat_map(|unit| unit.nodes()).filter(|node| node.is_class());
        let junit3_classes = classes
            .filter_map(Node::symbol)
            .filter(|class| class.supertypes.iter().any(|it| it == "junit.framework.TestCase"))
            .map(|class| class.class.as_str())
            .collect();
        Self { program, table, main, anonymous, assertion_lines, junit3_classes }
    }

    /// The sites to log.
    pub fn sites(&self) -> Vec<String> {
        let is_wanted = |site: &&Site| {
            callee(site).is_some_and(|callee| !self.table.is_assertion_class(&callee.owner))
        };
        self.program.sites.values().filter(is_wanted).map(|site| site.id.clone()).collect()
    }

    pub fn read(&self, results: &[TestResult]) -> Calls {
        let (mut into_main, mut preparations) = (Vec::new(), Vec::new());
        let mut unseen = Unseen::default();
        // Backwards, since a call shows which of the objects made before it matter.
        for event in results.iter().flat_map(|result| self.own_events(&result.recording.log)).rev()
        {
            let Some(site) = self.program.sites.get(&event.site) else { continue };
            let Some(callee) = callee(site) else { continue };
            let receiver = event.receiver.as_ref().and_then(Value::class).map(|c| &c.binary);
            let classes = || receiver.into_iter().chain([&callee.owner]);
            if classes().any(|class| self.main.contains(class)) {
                into_main.push((site, self.call(callee, event, &mut unseen)));
            } else if !event.arguments.is_empty()
                && (classes().chain([&descriptor::result(&callee.descriptor)]))
                    .any(|class| unseen.classes.contains(class))
            {
                preparations.push(self.call(callee, event, &mut unseen));
            }
        }
        into_main.reverse();
        let is_cut = unseen.is_cut || results.iter().any(|result| result.recording.log_cut);
        Calls { steps: self.steps(&into_main), preparations, is_cut }
    }

    /// JUnit 3 makes an instance for every test of a class before it runs any, so the log repeats
    /// the field initializers once for each. One round is this test's.
    fn own_events<'e>(&self, log: &'e [Event]) -> Vec<&'e Event> {
        let initializes = |event: &Event| {
            self.program.sites.get(&event.site).is_some_and(|site| {
                site.method == "<init>" && self.junit3_classes.contains(&*site.class)
            })
        };
        let Some(first) = log.iter().position(initializes) else { return log.iter().collect() };
        let last = log.iter().rposition(|event| event.site == log[first].site).unwrap_or(first);
        log[..first].iter().chain(&log[last..]).collect()
    }

    fn steps(&self, calls: &[(&'a Site, Call)]) -> Vec<Step> {
        let assertion =
            |site: &'a Site| self.assertion_lines.get(&(&*site.class, site.line?)).copied();
        let place = |site: &'a Site| (&site.class, assertion(site).or(site.line));
        let step = |run: &[(&'a Site, Call)]| Step {
            calls: run.iter().map(|(_, call)| call.clone()).collect(),
            is_assertion: assertion(run[0].0).is_some(),
        };
        calls.chunk_by(|a, b| place(a.0) == place(b.0)).map(step).collect()
    }

    fn call(&self, callee: &MemberRef, event: &Event, unseen: &mut Unseen) -> Call {
        let parameters = descriptor::parameters(&callee.descriptor);
        for (declared, value) in parameters.iter().zip(&event.arguments) {
            // A factory's result is known only by its declared type.
            if matches!(value, Value::Object(_)) && declared != "java.lang.Object" {
                unseen.classes.insert(declared.clone());
            }
        }
        let class = match event.receiver.as_ref().and_then(Value::class) {
            Some(class) => self.class_name(class),
            None => self.anonymous.get(&*callee.owner).unwrap_or(&callee.owner).clone(),
        };
        Call {
            method: format!("{class}.{}({})", callee.name, parameters.join(", ")),
            arguments: event.arguments.iter().map(|value| self.spell(value, unseen)).collect(),
        }
    }

    fn spell(&self, value: &Value, unseen: &mut Unseen) -> String {
        let mut spell = |value: &Value| self.spell(value, unseen);
        let unordered = |mut items: Vec<String>| {
            items.sort();
            format!("{{{}}}", items.join(", "))
        };
        match value {
            Value::String { text } => match String::from_utf16(&text.0) {
                Ok(text) => format!("{text:?}"),
                Err(_) => format!("{text:?}"),
            },
            Value::Array { items, .. } | Value::List { items, .. } => {
                format!("[{}]", Vec::from_iter(items.iter().map(spell)).join(", "))
            }
            Value::Set { items, .. } => unordered(items.iter().map(spell).collect()),
            Value::Map { entries, .. } => unordered(
                entries.iter().map(|(k, v)| format!("{}={}", spell(k), spell(v))).collect(),
            ),
            Value::Optional { value } => format!("{:?}", value.as_deref().map(spell)),
            Value::Class { class } => format!("{}.class", self.class_name(class)),
            Value::Enum { class, name } => format!("{}.{name}", class.binary),
            Value::Object(object) => {
                unseen.classes.insert(object.class.binary.clone());
                format!("a {}", self.class_name(&object.class))
            }
            Value::Cut => {
                unseen.is_cut = true;
                "…".into()
            }
            primitive => format!("{primitive:?}"),
        }
    }

    fn class_name(&self, class: &TypeName) -> String {
        match self.anonymous.get(&*class.binary) {
            Some(supertype) => format!("anonymous {supertype}"),
            None if class.binary.contains("$$Lambda") => "lambda".into(),
            None => class.binary.clone(),
        }
    }
}

fn callee(site: &Site) -> Option<&MemberRef> {
    match &site.kind {
        SiteKind::Call(callee) => Some(callee),
        SiteKind::Comparison => None,
    }
}
