//! Findings that the configuration takes out.

use std::str::FromStr;

use regex::Regex;

use crate::result::Kind;

/// `KIND`, or `KIND:METHODS`. A `*` stands for any kind, and for any text in the methods.
#[derive(Clone, Debug)]
pub struct Suppression {
    kind: Option<Kind>,
    methods: Regex,
}

impl Suppression {
    /// `method` is `pkg.Class#method(types)`.
    pub fn covers(&self, kind: Kind, method: &str) -> bool {
        self.kind.is_none_or(|own| own == kind) && self.methods.is_match(method)
    }
}

impl FromStr for Suppression {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (kind, methods) = text.split_once(':').unwrap_or((text, "*"));
        let kind = Some(kind.trim()).filter(|&kind| kind != "*").map(str::parse).transpose()?;
        let methods =
            Vec::from_iter(methods.replace(' ', "").split('*').map(regex::escape)).join(".*");
        // The package may be left out, and so may the method or its types.
        let methods = Regex::new(&format!(r"^([^#]*\.)?{methods}($|[#($])"))
            .map_err(|error| error.to_string())?;
        Ok(Self { kind, methods })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_suppression_names_whole_classes_and_methods() {
        let covers = |text: &str| {
            text.parse::<Suppression>()
                .unwrap()
                .covers(Kind::NullUntested, "shop.Till$Drawer#ring(int[],java.lang.String)")
        };
        for text in [
            "null-untested",
            "*:shop.*",
            "null-untested:Till",
            "*:Till$Drawer#ring",
            "*:*#ring(int[], java.lang.String)",
        ] {
            assert!(covers(text), "{text}");
        }
        for text in
            ["new-exception", "*:Til", "*:ill", "*:String", "*:Till$Drawer#rin", "*:*#ring(int[])"]
        {
            assert!(!covers(text), "{text}");
        }
        assert!("nul-untested:Till".parse::<Suppression>().is_err());
    }
}
