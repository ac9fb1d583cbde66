//! One side of a module as hashes, and the part of them that a test class depends on.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::io;
use std::path::PathBuf;

use mendel_bytecode::{ClassInfo, digest, entry_number};
use mendel_java::api::access::{FINAL, STATIC, SYNTHETIC};
use mendel_java::names::outermost_simple_name;
use mendel_jvm::probed::{ClassBytes, read_classes};
use mendel_project::{Jdk, Key, Module};
use walkdir::WalkDir;

use crate::side::Side;

/// These keep an application running from one test class to the next, so only the first class is
/// seen to start it.
const CONTAINERS: [&str; 4] = ["spring-test", "quarkus-junit", "micronaut-test", "arquillian"];

pub struct State {
    /// The JDK, its options, the jars, the resources, and which main classes there are.
    setting: String,
    files: Vec<File>,
    by_name: HashMap<String, usize>,
    /// By entry number: a position in `files`, and the hash of the code.
    methods: HashMap<i32, Vec<(usize, u64)>>,
}

/// A top-level class with those inside it. Namesakes count as one.
#[derive(Default)]
struct File {
    declarations: u64,
    code: u64,
    /// Whether it may keep what one test computed for a later one, or holds tests and their data.
    counts_whole: bool,
    /// The files that it names anywhere.
    named: BTreeSet<usize>,
    /// Those of its supertypes and fields, which reflection reaches without entering any method.
    parts: BTreeSet<usize>,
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
        let main = side.classes_under_test(module).map(|class| (class, false));
        let classes = Vec::from_iter(main.chain(tests.iter().map(|class| (class, true))));
        let names = BTreeSet::from_iter(
            classes.iter().map(|it| outermost_simple_name(&it.0.name()).to_owned()),
        );
        let mut state = Self {
            setting: setting(side, module, jdk)?,
            files: names.iter().map(|_| File::default()).collect(),
            by_name: names.into_iter().zip(0..).collect(),
            methods: HashMap::new(),
        };
        Ok(classes
            .into_iter()
            .try_for_each(|(class, is_test)| state.add(class, is_test))
            .map(|()| state))
    }

    fn add(&mut self, class: &ClassBytes, is_test: bool) -> Option<()> {
        let info = ClassInfo::read(&class.bytes).ok()?;
        let position = *self.by_name.get(outermost_simple_name(&info.name))?;
        let files_in = |bytes: &[u8]| {
            let names = digest::names_in(bytes).into_iter();
            Vec::from_iter(
                names.filter_map(|name| self.by_name.get(str::from_utf8(name).ok()?)).copied(),
            )
        };
        let fields =
            info.fields.iter().map(|it| it.declared.signature.as_ref().unwrap_or(&it.descriptor));
        let parts = fields.chain(&info.superclass).chain(&info.interfaces);
        let (parts, named) =
            (Vec::from_iter(parts.flat_map(|it| files_in(it.as_bytes()))), files_in(&class.bytes));
        let is_store = |field: &mendel_bytecode::FieldInfo| {
            let holds_much = ["Map;", "Cache;", "ThreadLocal;", "Reference;"]
                .iter()
                .any(|it| field.descriptor.ends_with(it));
            field.access & (STATIC | SYNTHETIC) == STATIC
                && (field.access & FINAL == 0 || holds_much)
        };
        let file = &mut self.files[position];
        file.parts.extend(parts);
        file.named.extend(named);
        file.counts_whole |= is_test || info.fields.iter().any(is_store);
        file.declarations =
            digest::of((file.declarations, digest::declarations(&class.bytes, &info).ok()?));
        for method in &info.methods {
            let (number, code) =
                (entry_number(&info.name, &method.name, &method.descriptor), digest::code(method));
            file.code = digest::of((file.code, number, code));
            self.methods.entry(number).or_default().push((position, code));
        }
        Some(())
    }

    /// The hash of all that a test class depends on which enters these methods, after static
    /// initializers have entered the `shared` ones. `None` if one is gone or it runs no main code at all.
    pub(super) fn digest(
        &self,
        root: &str,
        entered: &BTreeSet<i32>,
        shared: &BTreeSet<i32>,
    ) -> Option<u64> {
        let own = *self.by_name.get(outermost_simple_name(root))?;
        let (mut touched, mut code) = (BTreeSet::from([own]), BTreeMap::new());
        for number in entered {
            let versions = self.methods.get(number)?;
            touched.extend(versions.iter().map(|it| it.0));
            code.insert(number, Vec::from_iter(versions.iter().map(|it| it.1)));
        }
        // Such a test may read class files or sources instead.
        if touched.len() == 1 {
            return None;
        }
        let mut seen = BTreeSet::from_iter(
            touched.iter().flat_map(|&it| &self.files[it].named).chain(&touched).copied(),
        );
        let mut pending = Vec::from_iter(seen.iter().copied());
        while let Some(file) = pending.pop() {
            pending.extend(self.files[file].parts.iter().filter(|part| seen.insert(**part)));
        }
        for number in shared {
            code.insert(number, Vec::from_iter(self.methods.get(number)?.iter().map(|it| it.1)));
        }
        let of_file = |position: &usize| {
            let file = &self.files[*position];
            (
                file.declarations,
                (file.counts_whole && touched.contains(position)).then_some(file.code),
            )
        };
        Some(digest::of((&self.setting, code, Vec::from_iter(seen.iter().map(of_file)))))
    }
}

fn setting(side: &Side, module: &Module, jdk: &Jdk) -> io::Result<String> {
    let (mut key, run, root) = (Key::new(), &module.test_run, side.build.root.to_string_lossy());
    key.path(&jdk.home).text(&jdk.version).text(&format!("{run:?}").replace(&*root, ""));
    for entry in run.classpath.iter().filter(|entry| entry.is_file()) {
        if entry.starts_with(&side.build.root) { key.file(entry)? } else { _ = key.stamp(entry) }
    }
    // Classes without probes, such as another module's test helpers, count whole.
    let has_probes = |entry: &PathBuf| {
        *entry == module.test_output || side.build.modules.iter().any(|it| it.main_output == *entry)
    };
    for folder in run.classpath.iter().filter(|entry| entry.is_dir() && !has_probes(entry)) {
        key.tree(folder)?;
    }
    let names = side.classes_under_test(module).map(ClassBytes::name);
    names.filter(|name| !name.contains('$')).for_each(|name| _ = key.text(&name));
    // Of test resources only the sources count, since tests write beside the copies.
    let is_used = |it: &&Module| run.classpath.contains(&it.main_output) || it.dir == module.dir;
    for used in side.build.modules.iter().filter(is_used) {
        let folders = used.test_resources.iter().map(|it| it.source.clone());
        // In a plain project, a folder of sources is one of resources too.
        let sources = || used.test.iter().flat_map(|it| &it.sources);
        let data = Vec::from_iter(
            folders.clone().filter(|it| !sources().any(|source| source.starts_with(it))),
        );
        let folders = folders.chain([used.dir.join("src"), used.main_output.clone()]);
        for file in folders.flat_map(|it| WalkDir::new(it).sort_by_file_name()).flatten() {
            let name = side.relative(file.path());
            let is_code = name.extension().is_some_and(|it| it == "java" || it == "class")
                && !name.iter().any(|it| it == "resources")
                && !data.iter().any(|it| file.path().starts_with(it));
            if file.path().is_file() && !is_code {
                key.path(name).file(file.path())?;
            }
        }
    }
    Ok(key.hex())
}
