//! The JDK that a Maven build asks for, among those in the user's `toolchains.xml`.

use std::fs;
use std::path::PathBuf;

use super::description::Description;
use super::xml::Element;
use crate::jdk::major_version;

const REQUESTS: [&str; 2] = ["configuration/toolchains/jdk", "configuration/jdkToolchain"];

pub fn has_toolchains() -> bool {
    declared().is_some()
}

pub fn declared() -> Option<Element> {
    Element::parse(&fs::read_to_string(dirs::home_dir()?.join(".m2/toolchains.xml")).ok()?).ok()
}

/// The homes of the JDKs that the build's plugins would pick.
pub fn homes(description: &Description, declared: &Element) -> Vec<PathBuf> {
    let plugins = description.modules.iter().flat_map(|it| it.declared.items("build/plugins"));
    let runs = plugins.flat_map(|plugin| plugin.items("executions"));
    let requests = runs.flat_map(|run| REQUESTS.map(|path| run.items(path)));
    requests.filter(|it| !it.is_empty()).filter_map(|it| first_match(it, declared)).collect()
}

fn first_match(requirements: &[Element], declared: &Element) -> Option<PathBuf> {
    let meets = |toolchain: &Element, wanted: &Element| {
        toolchain.value(&format!("provides/{}", wanted.name)).is_some_and(|provided| {
            provided.eq_ignore_ascii_case(&wanted.text)
                || wanted.name == "version" && is_within(provided, &wanted.text)
        })
    };
    let mut toolchains = declared.children.iter();
    let found = toolchains.find(|it| requirements.iter().all(|wanted| meets(it, wanted)))?;
    found.value("configuration/jdkHome").map(PathBuf::from)
}

/// `range` is a version, or one such as `[11,21)`. Only feature releases are compared.
fn is_within(version: &str, range: &str) -> bool {
    let bound = |text: &str| major_version(text.trim_matches(['[', ']', '(', ')', ' ']));
    let Some(major) = major_version(version) else { return false };
    let Some((low, high)) = range.split_once(',') else { return bound(range) == Some(major) };
    bound(low).is_none_or(|it| it < major || it == major && low.starts_with('['))
        && bound(high).is_none_or(|it| major < it || it == major && high.ends_with(']'))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_first_toolchain_in_the_range_is_taken() {
        let toolchains = ["1.8", "21.0.2", "17"].map(|version| {
            format!(
                "<toolchain><provides><version>{version}</version></provides>\
                 <configuration><jdkHome>/{version}</jdkHome></configuration></toolchain>"
            )
        });
        let declared = Element::parse(&format!("<all>{}</all>", toolchains.concat())).unwrap();
        let home = |range: &str| {
            let request = Element::parse(&format!("<jdk><version>{range}</version></jdk>"));
            first_match(&request.unwrap().children, &declared)
        };
        let expected = [Some("/1.8"), Some("/21.0.2"), Some("/17"), None];
        assert_eq!(
            ["8", "[11,)", "[11,21)", "11"].map(home),
            expected.map(|it| it.map(Into::into))
        );
    }
}
