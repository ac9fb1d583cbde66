//! The declarations of classes that only javac can find, such as the JDK's for a given release.

use mendel_bytecode::ClassInfo;

use super::CompileRequest;
use crate::error::JvmError;
use crate::probed::read_classes;
use crate::workers::Workers;

impl Workers {
    /// Those of the named classes that a compilation like `request` would see.
    pub fn library_classes(
        &self,
        request: CompileRequest,
        names: impl IntoIterator<Item = String>,
    ) -> Result<Vec<ClassInfo>, JvmError> {
        let folder = self.toolchain.cache.scratch()?;
        let (output, copied_classes) = (Some(folder.path().into()), names.into_iter().collect());
        self.compile(&CompileRequest { output, copied_classes, ..request })?;
        let classes = read_classes(folder.path())?;
        Ok(classes.iter().filter_map(|class| ClassInfo::outline(&class.bytes).ok()).collect())
    }
}
