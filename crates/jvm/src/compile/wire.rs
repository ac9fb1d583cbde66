//! The compiler's messages, and their expansion into errors and trees.
//! A tree travels as rows of numbers and a table of strings.

use std::path::{Path, PathBuf};

use mendel_java::tree::{NodeData, Symbol, Tree};
use mendel_java::value::Value;
use serde::Deserialize;
use serde_json::json;

use super::offsets::Offsets;
use super::{CompileError, CompileRequest, Compiled, Source};

/// Kind, role, parent, start, end, name, type and symbol; -1 stands for none.
const COLUMNS: usize = 8;

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Answer {
    Compiled(WireCompiled),
    Refused { words: String },
    Crashed { words: String },
}

#[derive(Deserialize)]
pub(super) struct WireCompiled {
    errors: Vec<WireError>,
    trees: Vec<WireTree>,
}

#[derive(Deserialize)]
struct WireError {
    source: Option<usize>,
    file: Option<PathBuf>,
    start: i64,
    end: i64,
    position: i64,
    line: u32,
    code: String,
    words: String,
}

#[derive(Deserialize)]
struct WireTree {
    source: usize,
    strings: Vec<String>,
    rows: Vec<i64>,
    literals: Vec<(usize, Value)>,
    symbols: Vec<Symbol>,
}

/// The message for a request. What annotation processors write goes to `scratch`.
pub(super) fn question(
    request: &CompileRequest,
    jdk_major: u32,
    scratch: &Path,
) -> serde_json::Value {
    let sources = request.sources.iter().map(|Source { path, text }| {
        json!({"path": path.to_string_lossy(), "text": &**text, "tree": request.trees.contains(path)})
    });
    // javac would remember that a folder is missing, even after it has been made.
    let classpath = request.classpath.iter().filter(|entry| entry.exists());
    json!({
        "trees_of_errors": request.trees_of_errors,
        "copied_classes": request.copied_classes,
        "sources": sources.collect::<Vec<_>>(),
        "classpath": classpath.map(|entry| entry.to_string_lossy()).collect::<Vec<_>>(),
        "options": options(&request.options, jdk_major),
        "generate": request.output.is_some(),
        "output": request.output.as_deref().unwrap_or(scratch).to_string_lossy(),
        "generated": scratch.to_string_lossy(),
    })
}

fn options(requested: &[String], jdk_major: u32) -> Vec<&str> {
    let mut options = vec!["-Xmaxerrs", "1000000", "-nowarn", "-XDallowStringFolding=false"];
    options.push(match jdk_major {
        ..=8 => "-XDshouldStopPolicyIfError=FLOW",
        9 => "-XDshouldstop.ifError=FLOW",
        _ => "-XDshould-stop.ifError=FLOW",
    });
    if jdk_major >= 23 && !requested.iter().any(|option| option.starts_with("-proc:")) {
        options.push("-proc:full");
    }
    // Options for javac's own JVM mean nothing to its API.
    options.extend(requested.iter().map(String::as_str).filter(|option| !option.starts_with("-J")));
    options
}

impl WireCompiled {
    pub fn expand(self, sources: &[Source]) -> Compiled {
        let mut offsets: Vec<Option<Offsets>> = sources.iter().map(|_| None).collect();
        let errors = self.errors.into_iter().map(|error| {
            let known = error.source.and_then(|index| {
                let source = sources.get(index)?;
                Some((source, &*offsets[index].get_or_insert_with(|| Offsets::of(&source.text))))
            });
            error.expand(known)
        });
        let trees = self.trees.into_iter().filter_map(|tree| {
            let source = sources.get(tree.source)?;
            Some((source.path.clone(), tree.expand(&Offsets::of(&source.text))))
        });
        Compiled { errors: errors.collect(), trees: trees.collect() }
    }
}

impl WireError {
    fn expand(self, known: Option<(&Source, &Offsets)>) -> CompileError {
        let bytes = |units| Some(known?.1.bytes(index(units)?));
        let position = bytes(self.position).unwrap_or(0);
        let start = bytes(self.start).unwrap_or(position);
        CompileError {
            file: known.map(|(source, _)| source.path.clone()).or(self.file),
            span: start..bytes(self.end).unwrap_or(position).max(start),
            position,
            line: self.line,
            code: self.code,
            message: self.words,
        }
    }
}

impl WireTree {
    fn expand(self, offsets: &Offsets) -> Tree {
        let string = |number| self.strings.get(index(number)?).cloned();
        let bytes = |units| offsets.bytes(index(units).unwrap_or(0));
        let mut nodes: Vec<NodeData> = Vec::with_capacity(self.rows.len() / COLUMNS);
        for (number, row) in self.rows.as_chunks::<COLUMNS>().0.iter().enumerate() {
            let [kind, role, parent, start, end, name, type_name, symbol] = *row;
            if let Some(parent) = index(parent).and_then(|parent| nodes.get_mut(parent)) {
                parent.children.push(number);
            }
            nodes.push(NodeData {
                kind: string(kind).unwrap_or_default(),
                role: string(role).unwrap_or_default(),
                parent: index(parent),
                children: Vec::new(),
                span: bytes(start)..bytes(end),
                name: string(name),
                type_name: string(type_name),
                symbol: index(symbol),
                literal: None,
            });
        }
        for (number, value) in self.literals {
            if let Some(node) = nodes.get_mut(number) {
                node.literal = Some(value);
            }
        }
        Tree { nodes, symbols: self.symbols }
    }
}

fn index(number: i64) -> Option<usize> {
    usize::try_from(number).ok()
}
