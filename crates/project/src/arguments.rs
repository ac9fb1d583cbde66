//! Adapts the arguments that a build gives to javac and to the JVM.
//! Mendel works on the class path, without coverage agents, and fails on errors only.

use std::fs::File;
use std::io;
use std::path::Path;

use zip::ZipArchive;

/// Options of javac that only concern warnings, Error Prone, debug data or javac's own JVM.
const DROPPED_PREFIXES: [&str; 13] = [
    "-Werror",
    "-Xlint",
    "-Xdoclint",
    "-Xep",
    "-Xplugin:ErrorProne",
    "-XDcompilePolicy",
    "-XDshould-stop",
    "--should-stop",
    "-XDaddTypeAnnotationsToSymbol",
    "-J",
    "-g",
    "-verbose",
    "-deprecation",
];
const DROPPED_WITH_VALUE: [&str; 3] = ["-Xmaxerrs", "-Xmaxwarns", "-d"];
const MODULE_PATH_OPTIONS: [&str; 5] =
    ["--module-path", "-p", "--module-version", "--patch-module", "--add-reads"];
const COVERAGE_AGENTS: [&str; 6] =
    ["jacoco", "cobertura", "clover", "jcov", "kover", "intellij-coverage"];

/// False for a jar that declares no annotation processor, or only the Checker Framework's.
pub fn may_hold_processors(entry: &Path) -> bool {
    let Some(mut jar) = File::open(entry).ok().and_then(|file| ZipArchive::new(file).ok()) else {
        return true;
    };
    let declared = jar.by_name("META-INF/services/javax.annotation.processing.Processor").ok();
    let names = declared.and_then(|file| io::read_to_string(file).ok()).unwrap_or_default();
    let mut names = names.lines().filter(|line| line.starts_with(char::is_alphabetic));
    names.any(|name| !name.starts_with("org.checkerframework."))
}

/// Splits a line at white space outside quotes. As in Maven, a backslash is an ordinary character.
pub fn split(line: &str) -> Vec<String> {
    let (mut words, mut quote) = (vec![String::new()], None);
    for c in line.chars() {
        match (quote, c) {
            (None, '"' | '\'') => quote = Some(c),
            (Some(open), _) if open == c => quote = None,
            (None, _) if c.is_whitespace() => words.push(String::new()),
            _ => words.last_mut().into_iter().for_each(|word| word.push(c)),
        }
    }
    words.retain(|word| !word.is_empty());
    words
}

/// Removes an option that has a value, in either spelling, and returns its last value.
pub fn take(arguments: &mut Vec<String>, name: &str) -> Option<String> {
    let mut value = None;
    let mut rest = std::mem::take(arguments).into_iter();
    while let Some(argument) = rest.next() {
        match argument.strip_prefix(name) {
            Some("") => value = rest.next(),
            Some(tail) if tail.starts_with('=') => value = Some(tail[1..].to_owned()),
            _ => arguments.push(argument),
        }
    }
    value
}

pub fn for_javac(mut arguments: Vec<String>) -> Vec<String> {
    for name in DROPPED_WITH_VALUE {
        take(&mut arguments, name);
    }
    arguments
        .retain(|argument| !DROPPED_PREFIXES.iter().any(|prefix| argument.starts_with(prefix)));
    for_class_path(arguments)
}

pub fn for_jvm(mut arguments: Vec<String>) -> Vec<String> {
    arguments.retain(|argument| !is_coverage_agent(argument));
    for_class_path(arguments)
}

fn is_coverage_agent(argument: &str) -> bool {
    let Some(agent) = argument.strip_prefix("-javaagent:") else { return false };
    // The folders above the jar, and the agent's options, may be called anything.
    let jar =
        agent.split('=').next().and_then(|path| path.rsplit(['/', '\\']).next()).unwrap_or(agent);
    COVERAGE_AGENTS.iter().any(|name| jar.to_lowercase().contains(name))
}

/// On the class path the project's modules do not exist, and what the JDK opens to one of them
/// must be opened to unnamed code instead.
fn for_class_path(mut arguments: Vec<String>) -> Vec<String> {
    for name in MODULE_PATH_OPTIONS {
        take(&mut arguments, name);
    }
    let is_jdk = |module: &&str| {
        ["java.", "jdk.", "ALL-SYSTEM", "ALL-DEFAULT"].iter().any(|start| module.starts_with(start))
    };
    let mut adapted = Vec::new();
    let mut rest = arguments.into_iter();
    while let Some(argument) = rest.next() {
        let (name, attached) = argument
            .split_once('=')
            .map_or((argument.as_str(), None), |(name, value)| (name, Some(value)));
        if !matches!(name, "--add-modules" | "--add-opens" | "--add-exports") {
            adapted.push(argument);
            continue;
        }
        let value = attached.map(str::to_owned).or_else(|| rest.next()).unwrap_or_default();
        if name == "--add-modules" {
            adapted
                .extend(value.split(',').filter(is_jdk).map(|module| format!("{name}={module}")));
        } else if let Some(package) = value.split('=').next().filter(is_jdk) {
            adapted.push(format!("{name}={package}=ALL-UNNAMED"));
        }
    }
    adapted
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn quotes_hold_a_word_together() {
        assert_eq!(split(" -Da=\"b 'c'\"\n\t-Dd=C:\\e "), ["-Da=b 'c'", "-Dd=C:\\e"]);
    }

    #[test]
    fn javac_keeps_only_what_changes_the_classes() {
        let given = "-Werror -Xlint:all '-Xplugin:ErrorProne -Xep:A:OFF' -Xmaxwarns 9 -g:none -J-Xmx1g -parameters -Akey=1";
        assert_eq!(for_javac(split(given)), ["-parameters", "-Akey=1"]);
    }

    #[test]
    fn only_coverage_agents_are_dropped() {
        let given = "-javaagent:/m2/org.jacoco.agent-runtime.jar=destfile=/a/b -javaagent:/jacoco/mockito.jar";
        assert_eq!(for_jvm(split(given)), ["-javaagent:/jacoco/mockito.jar"]);
    }

    #[test]
    fn module_options_are_turned_to_the_class_path() {
        let given = "--add-opens java.base/java.util=my.app --add-opens=my.app/a=b --add-reads my.app=b --add-modules my.app,jdk.incubator.vector";
        assert_eq!(
            for_jvm(split(given)),
            ["--add-opens=java.base/java.util=ALL-UNNAMED", "--add-modules=jdk.incubator.vector"]
        );
    }
}
