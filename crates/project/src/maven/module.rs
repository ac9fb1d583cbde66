//! Assembles one module of the build from what Maven said about it.
//! Its sources are listed from the copy, so the description stays valid when they change.

use super::compiler::Compiler;
use super::description::{Code, Description, MavenModule};
use super::resources::Resource;
use super::surefire;
use crate::error::Result;
use crate::jdk::Jdk;
use crate::model::{Module, ResourceFolder};

pub fn assemble(description: &Description, module: &MavenModule, jdk: &Jdk) -> Result<Module> {
    let compiler = Compiler { description, module, jdk };
    let test_run = surefire::test_run(description, module);
    test_run.class_filter()?;
    // A build may pick a licence from the module's own folder, which is no home of test data.
    let is_test_data = |resource: &Resource| {
        resource.code == Code::Test && !module.dir.starts_with(&resource.source)
    };
    let test_resources = Resource::of(module).into_iter().filter(is_test_data);
    let namesakes = description.modules.iter().filter(|other| other.artifact == module.artifact);
    Ok(Module {
        name: match namesakes.count() {
            1 => module.artifact.clone(),
            _ => format!("{}:{}", module.group, module.artifact),
        },
        dir: module.dir.clone(),
        encoding: compiler.encoding(),
        main: compiler.main()?,
        test: compiler.test()?,
        main_output: module.output(Code::Main),
        test_output: module.output(Code::Test),
        test_resources: test_resources
            .map(|Resource { source, output, .. }| ResourceFolder { source, output })
            .collect(),
        test_run,
    })
}
