//! Finds help that has no effect. A slip in a name would otherwise look like help that did not help.

use mendel_bytecode::MethodInfo;
use mendel_java::api::access;

use super::class::HelpClass;
use super::gathered::Help;
use super::pattern::Pattern;
use super::settings::{Block, Settings};
use crate::catalogue::Catalogue;
use crate::subject::Site;

/// Blocks and marks for a class that is nowhere.
pub(super) fn strays(site: &Site, settings: &Settings) -> Vec<String> {
    let of_blocks = settings.blocks.iter().filter_map(|it| it.class.clone());
    let classes = of_blocks.chain(settings.marks.iter().filter_map(|it| it.method.class()));
    let strays = classes.filter(|class| !site.all_classes().any(|it| class.names_class(&it)));
    strays
        .map(|class| format!("mendel.toml has help for {class}, but there is no such class"))
        .collect()
}

/// A block for all classes need not apply to each.
pub(super) fn rules(block: &Block, help: &Help, catalogue: &Catalogue) -> Vec<String> {
    let mut problems = Vec::new();
    let mut check = |key: &str, rules: &[Pattern], matches: &dyn Fn(&Pattern) -> bool| {
        let idle = rules.iter().filter(|rule| block.class.is_some() && !matches(rule));
        problems.extend(idle.map(|rule| format!("`{key}` names {rule}, which matches nothing")));
    };
    let (calls, probed) = (&catalogue.calls, &help.dependencies);
    check("forbid", &block.forbid, &|rule| catalogue.forbidden.iter().any(|it| rule.names(it)));
    check("favour", &block.favour, &|rule| calls.iter().any(|it| rule.names(&it.member())));
    check("probe", &block.probe, &|rule| probed.iter().any(|it| rule.names_class(&it.name())));
    check("factories", &block.factories, &|rule| {
        help.infos.iter().any(|it| rule.names_class(&it.name))
    });
    problems
}

impl HelpClass {
    /// What its author may have meant as help, but is none.
    pub fn slips(&self) -> Vec<String> {
        let Some(own) = self.infos.iter().find(|it| it.name == self.name) else {
            let problem = format!("the help's file does not declare {}", self.name);
            return Vec::from_iter((!self.infos.is_empty()).then_some(problem));
        };
        let flags = access::STATIC | access::PRIVATE | access::SYNTHETIC;
        let is_slip = |it: &&MethodInfo| it.access & flags == 0 && it.name != "<init>";
        let slips = own.methods.iter().filter(is_slip);
        slips.map(|it| format!("{}() is not static, and so is no help", it.name)).collect()
    }
}
