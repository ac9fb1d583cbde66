//! What each method of a help class is for, which its name and its result tell.

use mendel_bytecode::{ClassInfo, MemberRef, MethodInfo, descriptor};
use mendel_java::api::access;
use mendel_java::names::simple_name;

use super::class::HelpClass;

const ASSUME: &str = "assume";
const INSTEAD_OF: &str = "insteadOf";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    Seed,
    Factory,
    Assumption,
    Stub,
}

impl Role {
    fn of(method: &MethodInfo) -> Option<Self> {
        let flags = access::STATIC | access::PRIVATE | access::SYNTHETIC;
        let has_prefix = |prefix: &str| {
            method.name.strip_prefix(prefix).is_some_and(|it| it.starts_with(char::is_uppercase))
        };
        Some(match descriptor::split(&method.descriptor).1 {
            _ if method.access & flags != access::STATIC || method.name == "<clinit>" => {
                return None;
            }
            _ if has_prefix(INSTEAD_OF) => Self::Stub,
            "Z" if has_prefix(ASSUME) => Self::Assumption,
            "V" => Self::Seed,
            _ => Self::Factory,
        })
    }

    pub fn methods_in(self, class: &ClassInfo) -> impl Iterator<Item = MemberRef> {
        let methods = class.methods.iter().filter(move |it| Self::of(it) == Some(self));
        methods.map(|method| MemberRef {
            owner: class.name.clone(),
            name: method.name.clone(),
            descriptor: method.descriptor.clone(),
        })
    }
}

impl HelpClass {
    pub fn methods(&self, role: Role) -> impl Iterator<Item = MemberRef> {
        let own = self.infos.iter().filter(|it| it.name == self.name);
        own.flat_map(move |class| role.methods_in(class))
    }

    /// The seeds and factories that can be run as they are.
    pub fn runnable(&self) -> impl Iterator<Item = MemberRef> {
        let all = self.methods(Role::Seed).chain(self.methods(Role::Factory));
        all.filter(|it| it.descriptor.starts_with("()"))
    }
}

/// Whether the assumption is about this method or constructor.
pub(super) fn restricts(assumption: &MemberRef, method: &MemberRef, has_receiver: bool) -> bool {
    let name = if method.name == "<init>" { "New" } else { &method.name };
    let (own, wanted) =
        (descriptor::split(&assumption.descriptor).0, descriptor::split(&method.descriptor).0);
    let after_receiver = own.split_first().filter(|it| has_receiver && it.0.starts_with('L'));
    assumption.name == format!("{ASSUME}{}", capitalised(name))
        && (own == wanted || after_receiver.is_some_and(|it| it.1 == wanted))
}

/// Whether the stub is named for a call of this method.
pub(super) fn is_named_for(stub: &MemberRef, callee: &MemberRef) -> bool {
    stub.name == stub_name(callee)
}

pub(crate) fn stub_name(callee: &MemberRef) -> String {
    format!("{INSTEAD_OF}{}{}", simple_name(&callee.owner), capitalised(&callee.name))
}

/// The descriptor that a stub for the method must have.
pub(super) fn stub_descriptor(callee: &MemberRef, has_receiver: bool) -> String {
    match has_receiver {
        true => {
            callee.descriptor.replacen('(', &format!("(L{};", callee.owner.replace('.', "/")), 1)
        }
        false => callee.descriptor.clone(),
    }
}

fn capitalised(name: &str) -> String {
    let mut letters = name.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}
