//! Names a package, a class or some of its methods, as briefly as the user likes.

use std::fmt;

use mendel_bytecode::{MemberRef, descriptor};
use mendel_java::names::simple_name;
use regex::Regex;
use serde::Deserialize;

use crate::result::method_id;

#[derive(Clone, Debug, Deserialize)]
#[serde(try_from = "String")]
pub struct Pattern {
    text: String,
    regex: Regex,
}

impl TryFrom<String> for Pattern {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let plain = text.replace(char::is_whitespace, "").replace('$', ".").replace("...", "[]");
        if plain.is_empty() || plain.starts_with('#') {
            return Err(format!("`{text}` names no class; write Class or Class#method"));
        }
        let parts = Vec::from_iter(plain.split('*').map(regex::escape)).join(".*");
        // Whatever lies inside the thing that is named is meant too.
        let regex = Regex::new(&format!(r"^([^#]*\.)?{parts}($|[#(.])"));
        Ok(Self { regex: regex.map_err(|error| error.to_string())?, text })
    }
}

impl Pattern {
    /// The same without any method.
    pub fn class(&self) -> Option<Self> {
        self.text.split('#').next()?.to_owned().try_into().ok()
    }

    pub fn names_class(&self, binary: &str) -> bool {
        self.regex.is_match(&binary.replace('$', "."))
    }

    pub fn names(&self, member: &MemberRef) -> bool {
        let types = descriptor::parameters(&member.descriptor);
        let simple = Vec::from_iter(types.iter().map(|it| simple_name(it))).join(",");
        let brief = format!("{}#{}({simple})", member.owner, member.name);
        self.names_class(&method_id(member)) || self.names_class(&brief)
    }
}

impl fmt::Display for Pattern {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn packages_classes_and_methods_are_named_whole() {
        let member = MemberRef {
            owner: "shop.Till$Drawer".into(),
            name: "ring".into(),
            descriptor: "(Ljava/lang/String;[I)V".into(),
        };
        let names = |text: &str| Pattern::try_from(text.to_owned()).unwrap().names(&member);
        let fitting = ["shop", "Till", "Till.Drawer#ring", "*#r*", "Drawer#ring(String, int...)"];
        for text in fitting.into_iter().chain(["shop.Till$Drawer#ring(java.lang.String,int[])"]) {
            assert!(names(text), "{text}");
        }
        for text in ["Til", "ill", "String", "Till#ring", "Drawer#rin", "Drawer#ring(String)"] {
            assert!(!names(text), "{text}");
        }
        assert!(Pattern::try_from(" ".to_owned()).is_err());
    }
}
