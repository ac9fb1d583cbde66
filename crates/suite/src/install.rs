//! Puts a module's tests where its build tool would, for a plain run of all of them.

use std::path::Path;

use mendel_bytecode::Probes;
use mendel_java::patch::Patch;
use mendel_jvm::probed::{self, read_classes};
use mendel_jvm::{Selector, Workers, install_classes, uninstall_classes};
use mendel_project::Module;

use crate::compiler::TestCompiler;
use crate::error::Result;
use crate::side::Side;

/// Compiles and installs what compiles of a module's tests, and returns the classes that the build would run.
pub fn install_tests(workers: &Workers, side: &Side, module: &Module) -> Result<Vec<Selector>> {
    if module.test.is_none() {
        return Ok(Vec::new());
    }
    uninstall_classes(&module.test_output)?;
    let compiler = TestCompiler { workers, side, module };
    let classes = compiler.cached(&side.read_tests(module)?, Patch::default(), &[])?.folder;
    install_classes(&classes, &module.test_output)?;
    roots_in(&classes, module)
}

/// The test classes in `folder` that the module's build would run.
pub fn roots_in(folder: &Path, module: &Module) -> Result<Vec<Selector>> {
    let filter = module.test_run.class_filter().map_err(std::io::Error::other)?;
    let names = read_classes(folder)?.into_iter().map(|class| class.name());
    let run = names.filter(|name| !module.test_run.skipped && filter.includes(name));
    Ok(run.map(|root| Selector { root, only: None }).collect())
}

/// Into the installed classes of all of the project that the module's tests run with.
pub fn install_probes(side: &Side, module: &Module, probes: Probes) -> Result<()> {
    let main = side.build.modules.iter().map(|it| &it.main_output);
    for folder in
        main.chain([&module.test_output]).filter(|it| module.test_run.classpath.contains(it))
    {
        let classes = read_classes(folder)?;
        probed::write(folder, &Vec::from_iter(classes.iter().map(|class| (class, probes))))?;
    }
    Ok(())
}
