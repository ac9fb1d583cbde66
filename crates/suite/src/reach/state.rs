//! One side of a module as hashes, and the part of them that a test depends on.

use std::collections::{BTreeSet, HashMap};
use std::{fs, io};

use mendel_bytecode::opcode::PUTSTATIC;
use mendel_bytecode::{ClassInfo, MethodInfo, Operand, digest, entry_number};
use mendel_java::api::access::ENUM;
use mendel_java::names::outermost_simple_name;
use mendel_jvm::probed::read_classes;
use mendel_project::{Jdk, Module};

use super::setting::setting;
use super::stores::fillers;
use crate::side::Side;

/// These keep an application running from one test class to the next, so only the first class is
/// seen to start it.
const CONTAINERS: [&str; 4] = ["spring-test", "quarkus-junit", "micronaut-test", "arquillian"];

/// Words in a test class whose tests run in a set order or on one instance. Mockito's runner looks
/// for unused stubs only when no test is left out.
const TIES_IN_CLASSES: [&str; 5] =
    ["TestMethodOrder", "FixMethodOrder", "TestInstance", "testng", "MockitoJUnitRunner"];
/// The same for all classes, in the JUnit Platform's settings. Among parallel tests, a class's set-up
/// cannot be told from a test.
const TIES_IN_SETTINGS: [&str; 3] =
    ["testmethod.order", "testinstance.lifecycle", "execution.parallel.enabled"];

/// Entry numbers.
pub(super) type Methods = BTreeSet<i32>;

pub struct State {
    setting: String,
    ties_all_tests: bool,
    files: Vec<File>,
    by_name: HashMap<String, usize>,
    /// By entry number, which two methods may share.
    methods: HashMap<i32, Vec<Method>>,
}

/// A top-level class with those inside it. Namesakes count as one.
#[derive(Default)]
struct File {
    declarations: u64,
    code: u64,
    is_test: bool,
    ties_tests: bool,
    /// The files that it names anywhere.
    named: BTreeSet<usize>,
    /// Those of its supertypes and fields, which reflection reaches without entering any method.
    parts: BTreeSet<usize>,
    supertypes: BTreeSet<usize>,
    /// By entry number, each with whether its class is an enum.
    initializers: Vec<(i32, bool)>,
}

struct Method {
    file: usize,
    code: u64,
    /// The files that its instructions name.
    named: BTreeSet<usize>,
    /// Whether it sets a static field, and is no initializer.
    sets_static: bool,
}

impl State {
    /// The tests must be installed, without probes. `None` if their reach cannot be known.
    pub fn of(side: &Side, module: &Module, jdk: &Jdk) -> io::Result<Option<Self>> {
        let classpath = &module.test_run.classpath;
        let mut jars = classpath.iter().filter_map(|entry| entry.file_name()?.to_str());
        if jars.any(|name| CONTAINERS.iter().any(|it| name.starts_with(it))) {
            return Ok(None);
        }
        let mut tests = Vec::new();
        for other in side.build.modules.iter().filter(|it| classpath.contains(&it.test_output)) {
            tests.extend(read_classes(&other.test_output)?);
        }
        let main = side.classes_under_test(module).map(|class| (&*class.bytes, false));
        let all = main.chain(tests.iter().map(|class| (&*class.bytes, true)));
        let read = |(bytes, is_test)| Some((ClassInfo::read(bytes).ok()?, bytes, is_test));
        let Some(classes) = all.map(read).collect::<Option<Vec<_>>>() else { return Ok(None) };
        let names = BTreeSet::from_iter(classes.iter().map(|it| outermost_simple_name(&it.0.name)));
        let mut state = Self {
            setting: setting(side, module, jdk)?,
            ties_all_tests: ties_all_tests(module),
            files: names.iter().map(|_| File::default()).collect(),
            by_name: names.into_iter().map(String::from).zip(0..).collect(),
            methods: HashMap::new(),
        };
        let fillers = fillers(&Vec::from_iter(classes.iter().map(|it| &it.0)));
        let added = classes
            .iter()
            .try_for_each(|(info, bytes, is_test)| state.add(info, bytes, *is_test, &fillers));
        Ok(added.map(|()| state))
    }

    fn add(
        &mut self,
        info: &ClassInfo,
        bytes: &[u8],
        is_test: bool,
        fillers: &HashMap<i32, u64>,
    ) -> Option<()> {
        let position = self.file_of(&info.name)?;
        let fields =
            info.fields.iter().map(|it| it.declared.signature.as_ref().unwrap_or(&it.descriptor));
        let parts = fields.chain(&info.superclass).chain(&info.interfaces);
        let parts =
            Vec::from_iter(parts.flat_map(|it| self.files_among(&digest::names_in(it.as_bytes()))));
        let supertypes = info.superclass.iter().chain(&info.interfaces);
        let supertypes = Vec::from_iter(supertypes.filter_map(|it| self.file_of(it)));
        let words = digest::names_in(bytes);
        let named = self.files_among(&words);
        let file = &mut self.files[position];
        file.parts.extend(parts);
        file.supertypes.extend(supertypes);
        file.named.extend(named);
        file.is_test |= is_test;
        file.ties_tests |=
            is_test && TIES_IN_CLASSES.iter().any(|it| words.contains(it.as_bytes()));
        file.declarations =
            digest::of((file.declarations, digest::declarations(bytes, info).ok()?));
        for method in &info.methods {
            let number = entry_number(&info.name, &method.name, &method.descriptor);
            let code = digest::of((digest::code(method), fillers.get(&number)));
            let is_initializer = method.name == "<clinit>";
            let file = &mut self.files[position];
            file.code = digest::of((file.code, number, code));
            file.initializers.extend(is_initializer.then_some((number, info.access & ENUM != 0)));
            let sets_static =
                !is_initializer && method.instructions.iter().any(|it| it.opcode == PUTSTATIC);
            let named = if is_test { BTreeSet::new() } else { self.named_by(method) };
            let method = Method { file: position, code, named, sets_static };
            self.methods.entry(number).or_default().push(method);
        }
        Some(())
    }

    pub(super) fn file_of(&self, class: &str) -> Option<usize> {
        self.by_name.get(outermost_simple_name(class)).copied()
    }

    fn files_among(&self, words: &BTreeSet<&[u8]>) -> Vec<usize> {
        let names = words.iter().filter_map(|word| str::from_utf8(word).ok());
        Vec::from_iter(names.filter_map(|name| self.by_name.get(name)).copied())
    }

    /// A string counts, since it may be handed to `Class.forName`.
    fn named_by(&self, method: &MethodInfo) -> BTreeSet<usize> {
        let names = method.instructions.iter().filter_map(|it| match &it.operand {
            Operand::Member(member) => Some(member.owner.as_str()),
            Operand::Class(name) => Some(name),
            Operand::Constant(text) => Some(text.trim_matches('"')),
            _ => None,
        });
        names.filter_map(|name| self.file_of(name)).collect()
    }

    fn known<'a>(&'a self, numbers: &'a Methods) -> impl Iterator<Item = &'a Method> {
        numbers.iter().filter_map(|number| self.methods.get(number)).flatten()
    }

    /// A test that does not may read class files or sources instead.
    pub(super) fn runs_main_code(&self, entered: &Methods) -> bool {
        self.known(entered).any(|method| !self.files[method.file].is_test)
    }

    /// Whether the tests under `root`, which enter these methods, may rely on each other.
    pub(super) fn ties_tests(&self, root: &str, entered: &Methods) -> bool {
        let of_tests = || self.known(entered).filter(|method| self.files[method.file].is_test);
        let mut pending = Vec::from_iter(of_tests().map(|it| it.file).chain(self.file_of(root)));
        let mut lineage = BTreeSet::new();
        while let Some(file) = pending.pop() {
            pending.extend(self.files[file].supertypes.iter().filter(|_| !lineage.contains(&file)));
            lineage.insert(file);
        }
        // An annotation of the project's own may stand for one of the framework's.
        let mut files = lineage.iter().flat_map(|&it| &self.files[it].named).chain(&lineage);
        self.ties_all_tests
            || of_tests().any(|method| method.sets_static)
            || files.any(|&file| self.files[file].ties_tests)
    }

    /// Adds what ran in the static initializers of the classes that these methods may use. An earlier
    /// test may have set those off.
    pub(super) fn with_initializers(
        &self,
        mut entered: Methods,
        initializers: &HashMap<i32, Methods>,
    ) -> Methods {
        let used_by = |numbers: &Methods| {
            let mut files = BTreeSet::new();
            for method in self.known(numbers) {
                let file = &self.files[method.file];
                files.insert(method.file);
                // A test's annotations and parameters name classes too.
                files.extend(if file.is_test { &file.named } else { &method.named });
            }
            files.into_iter().map(|file| (file, true))
        };
        let (mut pending, mut seen) = (Vec::from_iter(used_by(&entered)), BTreeSet::new());
        while let Some((position, is_used)) = pending.pop() {
            if seen.insert((position, is_used)) {
                let file = &self.files[position];
                pending.extend(file.supertypes.iter().map(|&it| (it, is_used)));
                pending.extend(file.parts.iter().map(|&it| (it, false)));
                // Reflection takes a field's enum constant without naming or entering its class.
                let needed = file.initializers.iter().filter(|(_, is_enum)| is_used || *is_enum);
                for methods in needed.filter_map(|(number, _)| initializers.get(number)) {
                    pending.extend(used_by(methods));
                    entered.extend(methods);
                }
            }
        }
        entered
    }

    /// The hash of all that a test under `root` depends on if it enters these methods. `None` if one
    /// is gone.
    pub(super) fn digest(&self, root: &str, entered: &[i32]) -> Option<u64> {
        let (mut touched, mut code) = (BTreeSet::from([self.file_of(root)?]), Vec::new());
        for number in entered {
            for method in self.methods.get(number)? {
                touched.insert(method.file);
                code.push((number, method.code));
            }
        }
        let mut is_seen = vec![false; self.files.len()];
        let named = touched.iter().flat_map(|&it| &self.files[it].named);
        let mut pending = Vec::from_iter(named.chain(&touched).copied());
        while let Some(file) = pending.pop() {
            if !std::mem::replace(&mut is_seen[file], true) {
                pending.extend(&self.files[file].parts);
            }
        }
        // A test class holds data and methods that only its framework calls.
        let of_file = |(position, file): (usize, &File)| {
            (file.declarations, (file.is_test && touched.contains(&position)).then_some(file.code))
        };
        let seen = self.files.iter().enumerate().filter(|(position, _)| is_seen[*position]);
        Some(digest::of((&self.setting, code, Vec::from_iter(seen.map(of_file)))))
    }
}

fn ties_all_tests(module: &Module) -> bool {
    let file = fs::read_to_string(module.test_output.join("junit-platform.properties"));
    let settings = format!("{} {:?}", file.unwrap_or_default(), module.test_run);
    TIES_IN_SETTINGS.iter().any(|it| settings.contains(it))
}
