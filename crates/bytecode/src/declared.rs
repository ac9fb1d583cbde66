//! What the source said about a class or member that the JVM does not need:
//! generic types, thrown exceptions and the names of parameters.

use crate::bytes::Reader;
use crate::class_file::{Attribute, ClassFile, Member};
use crate::code::Code;
use crate::descriptor;
use crate::error::Result;

const STATIC: u16 = 0x0008;

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Declared {
    /// In the class file's notation: `<T:Ljava/lang/Object;>(TT;)V`.
    pub signature: Option<String>,
    pub throws: Vec<String>,
    /// One for each parameter of the descriptor, or none if the class file does not say. A parameter
    /// that javac added, such as an enum constant's ordinal, may have an empty name.
    pub parameter_names: Vec<String>,
    /// The modifiers of a nested class, which may be private, protected or static.
    pub nested_access: Option<u16>,
    pub is_deprecated: bool,
}

impl Declared {
    pub(crate) fn of_class(class: &ClassFile) -> Result<Self> {
        let nested = class.attribute(&class.attributes, "InnerClasses").map(|bytes| {
            Reader::new(bytes).table(|row| Ok([row.u16()?, row.u16()?, row.u16()?, row.u16()?]))
        });
        let own = nested.transpose()?.into_iter().flatten().find(|row| row[0] == class.this_class);
        Ok(Self { nested_access: own.map(|row| row[3]), ..Self::common(class, &class.attributes)? })
    }

    pub(crate) fn of_member(
        class: &ClassFile,
        member: &Member,
        code: Option<&Code>,
    ) -> Result<Self> {
        let throws = class
            .attribute(&member.attributes, "Exceptions")
            .map(|bytes| Reader::new(bytes).table(|row| class.pool.class_name(row.u16()?)));
        let names = code.map(|code| parameter_names(class, member, code));
        Ok(Self {
            throws: throws.transpose()?.unwrap_or_default(),
            parameter_names: names.flatten().unwrap_or_default(),
            ..Self::common(class, &member.attributes)?
        })
    }

    fn common(class: &ClassFile, attributes: &[Attribute]) -> Result<Self> {
        let signature = class
            .attribute(attributes, "Signature")
            .map(|bytes| class.pool.text(Reader::new(bytes).u16()?));
        Ok(Self {
            signature: signature.transpose()?,
            is_deprecated: class.attribute(attributes, "Deprecated").is_some(),
            ..Self::default()
        })
    }
}

fn parameter_names(class: &ClassFile, method: &Member, code: &Code) -> Option<Vec<String>> {
    let variables = code.first_variables(&class.pool);
    let mut slot = u16::from(method.access & STATIC == 0);
    let name = |parameter: &&str| {
        let found = variables.iter().find(|(known, _)| *known == slot);
        slot = slot.saturating_add(if matches!(*parameter, "J" | "D") { 2 } else { 1 });
        found.and_then(|(_, name)| class.pool.text(*name).ok()).unwrap_or_default()
    };
    let types = class.pool.text(method.descriptor).ok()?;
    let names = Vec::from_iter(descriptor::split(&types).0.iter().map(name));
    names.iter().any(|name| !name.is_empty()).then_some(names)
}
