//! A sequence as the parts of a seed, for a help class that a person goes on to edit.

use std::collections::BTreeSet;

use mendel_bytecode::MemberRef;
use mendel_java::names::simple_name;
use mendel_java::types::Type;

use super::files::{printer, throws, with_writer};
use super::{helpers, names};
use crate::catalogue::Helper;
use crate::sequence::Sequence;
use crate::subject::{Site, Subject};

#[derive(Clone, Debug, Default)]
pub(crate) struct SeedCode {
    /// Whether each is static, and its name.
    pub imports: BTreeSet<(bool, String)>,
    pub throws: &'static str,
    pub body: Vec<String>,
    /// The generator's helpers that it uses, each with its simple name.
    pub classes: Vec<(String, Vec<String>)>,
}

pub(crate) fn seed(site: &Site, subject: &Subject, sequence: &Sequence) -> SeedCode {
    let catalogue = &subject.catalogue;
    let is_used = |helper: &&Helper| {
        let mut calls = sequence.statements.iter().filter_map(|it| it.expr.call());
        calls.any(|call| catalogue[call].operation.owner == helper.name)
    };
    with_writer(site, subject.package(), |writer| {
        // A helper is given whole, since the next seed may need its other members.
        let nested = |helper: &Helper| {
            let mut lines = helpers::lines(writer, helper, &|_| true);
            lines[0].insert_str(0, "static ");
            (simple_name(&helper.name).to_owned(), lines)
        };
        SeedCode {
            body: printer(writer, subject, sequence).plain_lines(),
            classes: catalogue.helpers.iter().filter(is_used).map(nested).collect(),
            // Whatever is edited into it, it then still compiles.
            throws: Some(throws(subject, sequence))
                .filter(|it| !it.is_empty())
                .unwrap_or(" throws Exception"),
            imports: writer.take_imports(),
        }
    })
}

/// For a seed that leads to this line of the method.
pub(crate) fn seed_name(method: &MemberRef, line: Option<u32>) -> String {
    let method = match &*method.name {
        "<init>" => "construct",
        name => name.strip_prefix("lambda$").and_then(|it| it.split('$').next()).unwrap_or(name),
    };
    line.map_or(format!("{method}Seed"), |line| format!("{method}AtLine{line}"))
}

pub(crate) fn variable_for(class: &str) -> String {
    names::variable(&Type::named(class), |_| false)
}
