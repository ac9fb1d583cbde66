//! What an `invokedynamic` does, read from the arguments of the JDK's bootstrap methods.

use mendel_bytecode::{CallSite, Loadable, MemberRef, descriptor};

use super::instruction::{Callee, Dispatch};
use crate::expr::Text;

const ARGUMENT_MARK: u16 = 1;
const CONSTANT_MARK: u16 = 2;

const INVOKE_STATIC: u8 = 6;
const INVOKE_SPECIAL: u8 = 7;
const NEW_INVOKE_SPECIAL: u8 = 8;

#[derive(Debug)]
pub(crate) enum Linkage {
    /// A lambda or method reference, by what its one method calls.
    Lambda(Box<Callee>),
    Concatenation(Vec<Piece>),
    /// `toString`, `equals` or `hashCode` of a record, with its fields.
    Record(Vec<MemberRef>),
    /// A switch on patterns, with its labels.
    TypeSwitch(Vec<Loadable>),
    Other,
}

#[derive(Debug)]
pub(crate) enum Piece {
    Text(Text),
    /// The next operand, which has this descriptor.
    Operand(String),
}

pub(super) fn link(site: CallSite) -> Callee {
    let linkage = match (site.bootstrap.owner.as_str(), site.bootstrap.name.as_str()) {
        ("java.lang.invoke.LambdaMetafactory", _) => lambda(&site.arguments),
        ("java.lang.invoke.StringConcatFactory", _) => concatenation(&site),
        ("java.lang.runtime.ObjectMethods", _) => Some(record(&site.arguments)),
        ("java.lang.runtime.SwitchBootstraps", "typeSwitch") => {
            Some(Linkage::TypeSwitch(site.arguments))
        }
        _ => None,
    };
    let member =
        MemberRef { owner: site.bootstrap.owner, name: site.name, descriptor: site.descriptor };
    Callee::new(member, Dispatch::Dynamic(linkage.unwrap_or(Linkage::Other)))
}

fn lambda(arguments: &[Loadable]) -> Option<Linkage> {
    let Loadable::Handle { kind, member } = arguments.get(1)? else { return None };
    let dispatch = match *kind {
        INVOKE_STATIC => Dispatch::Static,
        INVOKE_SPECIAL | NEW_INVOKE_SPECIAL => Dispatch::Special,
        _ => Dispatch::Virtual,
    };
    Some(Linkage::Lambda(Box::new(Callee::new(member.clone(), dispatch))))
}

fn concatenation(site: &CallSite) -> Option<Linkage> {
    let parameters = descriptor::split(&site.descriptor).0;
    let mut operands = parameters.into_iter().map(|each| Piece::Operand(each.to_owned()));
    let mut constants = site.arguments.iter();
    let Some(Loadable::Text(recipe)) = constants.next() else {
        return Some(Linkage::Concatenation(operands.collect()));
    };
    let is_mark = |unit: &u16| matches!(*unit, ARGUMENT_MARK | CONSTANT_MARK);
    let mut pieces = Vec::new();
    for run in recipe.chunk_by(|a, b| !is_mark(a) && !is_mark(b)) {
        pieces.push(match run {
            [ARGUMENT_MARK] => operands.next()?,
            [CONSTANT_MARK] => match constants.next()? {
                Loadable::Text(units) => Piece::Text(units[..].into()),
                _ => return None,
            },
            text => Piece::Text(text.into()),
        });
    }
    Some(Linkage::Concatenation(pieces))
}

fn record(arguments: &[Loadable]) -> Linkage {
    let field = |argument: &Loadable| match argument {
        Loadable::Handle { member, .. } => Some(member.clone()),
        _ => None,
    };
    Linkage::Record(arguments.iter().filter_map(field).collect())
}
