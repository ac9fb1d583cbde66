//! Tells the user what becomes of code in JVM languages other than Java.

use std::collections::BTreeSet;
use std::path::Path;

const LANGUAGES: [(&str, &str); 3] = [("kt", "Kotlin"), ("groovy", "Groovy"), ("scala", "Scala")];
const BUILD_LOGIC: [&str; 3] = ["buildSrc", "build-logic", "resources"];

fn language(file: &Path) -> Option<&'static str> {
    let ending = file.extension()?;
    LANGUAGES.iter().find(|(known, _)| ending == *known).map(|(_, name)| *name)
}

/// Whether a class, given by its binary name, is named after one of `files` that is not Java.
pub fn holds<'a>(mut files: impl Iterator<Item = &'a Path>, class: &str) -> bool {
    let path = class.split('$').next().unwrap_or(class).replace('.', "/");
    files.any(|file| language(file).is_some() && file.with_extension("").ends_with(&path))
}

/// `None` if all the sources among `files` are Java.
pub fn note<'a>(files: impl Iterator<Item = &'a Path>) -> Option<String> {
    let is_source = |file: &&Path| {
        file.iter().any(|it| it == "src")
            && !file.iter().any(|it| BUILD_LOGIC.iter().any(|other| it == *other))
    };
    let found = BTreeSet::from_iter(files.filter(is_source).filter_map(language));
    (!found.is_empty()).then(|| {
        let names = Vec::from_iter(found).join(" and ");
        format!(
            "Any main code in {names} is analysed as bytecode. Only tests in Java are run and edited."
        )
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn build_logic_is_no_part_of_the_project() {
        let of = |files: &[&str]| note(files.iter().map(Path::new));
        assert_eq!(of(&["buildSrc/src/main/groovy/A.groovy", "src/main/java/A.java"]), None);
        assert!(of(&["core/src/main/kotlin/A.kt"]).unwrap().contains("in Kotlin is"));
    }

    #[test]
    fn a_class_is_known_by_its_file() {
        let files = ["src/test/kotlin/p/Spec.kt", "src/test/java/p/CartTest.java"].map(Path::new);
        let held = ["p.Spec$Inner", "q.Spec", "p.CartTest"].map(|it| holds(files.into_iter(), it));
        assert_eq!(held, [true, false, false]);
    }
}
