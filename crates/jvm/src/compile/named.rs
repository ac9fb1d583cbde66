//! Main code that javac accepts only in a named module: a sealed class with a subclass in another
//! package. Its classes still run on the class path, since the JVM has no such rule.

use std::fs;

use mendel_java::lexer;
use mendel_project::Compilation;

use super::{CompileError, CompileRequest, Source};

const NEEDS_A_MODULE: &str =
    "compiler.err.class.in.unnamed.module.cant.extend.sealed.in.diff.package";
const MODULE: &str = "mendel.main";

/// The request in a module that reads the class path, if the errors call for one and the project
/// declares one. Its own declaration would need its libraries on the module path.
pub fn in_named_module(
    mut request: CompileRequest,
    compilation: &Compilation,
    errors: &[CompileError],
) -> Option<CompileRequest> {
    errors.iter().find(|error| error.code == NEEDS_A_MODULE)?;
    let mut paths = compilation.source_roots.iter().map(|root| root.join("module-info.java"));
    let (declared, path) = paths.find_map(|path| Some((fs::read(&path).ok()?, path)))?;
    let text = declaration(&String::from_utf8_lossy(&declared));
    request.sources.push(Source { path, text: text.into() });
    request.options.extend(["--add-reads".into(), format!("{MODULE}=ALL-UNNAMED")]);
    Some(request)
}

/// Requires the whole standard library, and the JDK's other modules that the project does.
fn declaration(declared: &str) -> String {
    let tokens = lexer::code(declared);
    let requires = |directive: &[&str]| {
        let start = directive.iter().position(|token| *token == "jdk")?;
        let is_required = directive.first() == Some(&"requires") && directive[start - 1] != ".";
        is_required.then(|| format!("requires {};", directive[start..].concat()))
    };
    let others: String = tokens.split(|it| matches!(*it, "{" | ";")).filter_map(requires).collect();
    format!("module {MODULE} {{ requires java.se; {others} }}")
}
