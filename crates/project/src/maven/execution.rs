//! One run of a plugin's goal, and its parameters as Maven would hand them over.
//! A parameter comes from the configuration, or else from the property that stands for it.

use std::sync::LazyLock;

use regex::{Captures, Regex};

use super::description::{Dependency, Description, MavenModule};
use super::xml::Element;

/// The phases that `mvn test` passes through.
const PHASES: [&str; 15] = [
    "validate",
    "initialize",
    "generate-sources",
    "process-sources",
    "generate-resources",
    "process-resources",
    "compile",
    "process-classes",
    "generate-test-sources",
    "process-test-sources",
    "generate-test-resources",
    "process-test-resources",
    "test-compile",
    "process-test-classes",
    "test",
];

/// Properties may refer to each other in a circle.
const DEEPEST_REFERENCE: usize = 8;

static REFERENCE: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"[$@]\{([^{}]*)\}").expect("the expression is valid"));

#[derive(Clone, Copy)]
pub struct Execution<'a> {
    pub description: &'a Description,
    pub module: &'a MavenModule,
    element: &'a Element,
}

impl<'a> Execution<'a> {
    /// The runs of a goal during `mvn test`, in their order. `phase` is the goal's own default;
    /// of a goal that belongs to a later phase, all runs count.
    pub fn all(
        description: &'a Description,
        module: &'a MavenModule,
        plugin: &str,
        goal: &str,
        phase: &str,
    ) -> Vec<Self> {
        let plugins = module.declared.items("build/plugins").iter();
        let declared = plugins
            .filter(|found| found.value("artifactId") == Some(plugin))
            .flat_map(|found| found.items("executions"));
        let position = |element: &Element| {
            PHASES.iter().position(|known| *known == element.value("phase").unwrap_or(phase))
        };
        let mut runs: Vec<&Element> = declared
            .filter(|element| {
                element.texts("goals").contains(&goal)
                    && (position(element).is_some() || !PHASES.contains(&phase))
            })
            .collect();
        runs.sort_by_key(|element| position(element));
        runs.into_iter().map(|element| Self { description, module, element }).collect()
    }

    pub fn element(&self, name: &str) -> Option<&'a Element> {
        self.element.child("configuration")?.child(name)
    }

    /// The children of a parameter.
    pub fn items(&self, name: &str) -> &'a [Element] {
        self.element(name).map_or(&[], |element| &element.children)
    }

    /// A parameter's text, unless it is empty. `property` is empty if none stands for it.
    pub fn text(&self, name: &str, property: &str) -> Option<String> {
        let configured =
            self.element(name).map(|element| element.text.as_str()).filter(|text| !text.is_empty());
        let text = self.expand(configured.or_else(|| self.property(property))?);
        Some(text.trim().to_owned()).filter(|text| !text.is_empty())
    }

    pub fn flag(&self, name: &str, property: &str) -> Option<bool> {
        self.text(name, property).map(|text| text.eq_ignore_ascii_case("true"))
    }

    /// A list, written as elements or as one text with commas.
    pub fn list(&self, name: &str, property: &str) -> Vec<String> {
        let items: Vec<String> = match self.items(name) {
            [] => self
                .text(name, property)
                .iter()
                .flat_map(|text| text.split(','))
                .map(str::to_owned)
                .collect(),
            items => items.iter().map(|item| self.expand(&item.text)).collect(),
        };
        items.iter().map(|item| item.trim().to_owned()).filter(|item| !item.is_empty()).collect()
    }

    /// The jars that a parameter names by their coordinates; `None` if it is not set.
    pub fn jars(&self, name: &str) -> Option<&'a [Dependency]> {
        let id = self.element.value("id").unwrap_or("default");
        self.module.tool_jars.get(&format!("{name}/{id}")).map(Vec::as_slice)
    }

    /// Replaces `${name}` and Surefire's late `@{name}`. A property that nothing has set is empty:
    /// as a rule it is the hook for a coverage plugin that did not run.
    pub fn expand(&self, text: &str) -> String {
        let mut text = text.to_owned();
        for _ in 0..DEEPEST_REFERENCE {
            if !REFERENCE.is_match(&text) {
                break;
            }
            text = REFERENCE
                .replace_all(&text, |found: &Captures| self.lookup(&found[1]))
                .into_owned();
        }
        text
    }

    fn lookup(&self, name: &str) -> String {
        match name {
            "surefire.forkNumber" | "surefire.threadNumber" => "1".to_owned(),
            "settings.localRepository" => self.description.repository.display().to_string(),
            "basedir" | "project.basedir" => self.module.dir.display().to_string(),
            "project.build.directory" => {
                self.module.model.value("build/directory").unwrap_or_default().to_owned()
            }
            _ => self.property(name).unwrap_or_default().to_owned(),
        }
    }

    fn property(&self, name: &str) -> Option<&'a str> {
        self.description
            .user_properties
            .get(name)
            .or_else(|| self.module.properties.get(name))
            .map(String::as_str)
    }
}

/// A description of one module in `dir`, with these executions of one plugin.
#[cfg(test)]
pub fn described(
    dir: &std::path::Path,
    plugin: &str,
    executions: &str,
    properties: &[(&str, &str)],
) -> Description {
    let plugin = format!("<artifactId>{plugin}</artifactId><executions>{executions}</executions>");
    let model =
        format!("<project><build><plugins><plugin>{plugin}</plugin></plugins></build></project>");
    let module = MavenModule {
        dir: dir.to_owned(),
        declared: Element::parse(&model).unwrap(),
        properties: properties.iter().map(|&(name, value)| (name.into(), value.into())).collect(),
        main_roots: vec!["src/main/java".into()],
        test_roots: vec!["src/test/java".into()],
        ..MavenModule::default()
    };
    Description {
        repository: "/repository".into(),
        modules: vec![module],
        ..Description::default()
    }
}
