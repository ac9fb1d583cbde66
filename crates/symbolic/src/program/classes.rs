//! Classes by name. Each is decoded when a replay first needs it, and then serves all replays.

use std::sync::{Arc, OnceLock};

use mendel_bytecode::{ClassError, ClassFile, Handler, MemberRef, descriptor};
use rustc_hash::FxHashMap;

use super::decode::decode;
use super::instruction::Instruction;
use super::regions::{Region, regions};
use crate::run::{Origin, Site};

const ACC_PRIVATE: u16 = 0x0002;
const ACC_STATIC: u16 = 0x0008;
const ACC_VOLATILE: u16 = 0x0040;

/// It must hold every class that has trace probes. A clone shares the classes added so far.
#[derive(Clone, Debug, Default)]
pub struct Program {
    classes: FxHashMap<Arc<str>, Arc<Entry>>,
}

#[derive(Debug)]
struct Entry {
    origin: Origin,
    bytes: Vec<u8>,
    decoded: OnceLock<Option<Class>>,
}

#[derive(Debug)]
pub(crate) struct Class {
    superclass: Option<String>,
    interfaces: Vec<String>,
    /// Each with its modifiers.
    fields: Vec<(String, u16)>,
    methods: Vec<Method>,
}

#[derive(Debug)]
pub(crate) struct Method {
    pub id: Arc<MemberRef>,
    pub origin: Origin,
    pub is_static: bool,
    pub is_private: bool,
    pub is_constructor: bool,
    /// With the receiver.
    pub operand_count: usize,
    pub locals: usize,
    pub code: Vec<Instruction>,
    pub handlers: Vec<Handler>,
    lines: Vec<Option<u32>>,
    regions: OnceLock<FxHashMap<usize, Region>>,
}

impl Program {
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a class as it was before it got probes, in place of any other of its name.
    pub fn add(&mut self, origin: Origin, bytes: &[u8]) -> Result<(), ClassError> {
        let class = ClassFile::read(bytes)?;
        let name = class.pool.class_name(class.this_class)?;
        let entry = Entry { origin, bytes: bytes.to_vec(), decoded: OnceLock::new() };
        self.classes.insert(name.into(), Arc::new(entry));
        Ok(())
    }

    pub fn origin(&self, class: &str) -> Option<Origin> {
        self.classes.get(class).map(|entry| entry.origin)
    }

    /// The names of the classes of one origin, in no order.
    pub fn classes(&self, origin: Origin) -> impl Iterator<Item = &str> {
        self.classes.iter().filter(move |(_, it)| it.origin == origin).map(|(name, _)| &**name)
    }

    pub(crate) fn class(&self, name: &str) -> Option<&Class> {
        let entry = self.classes.get(name)?;
        entry.decoded.get_or_init(|| Class::read(&entry.bytes, entry.origin).ok()).as_ref()
    }

    /// The method that a trace calls `pkg.Class#3`.
    pub(crate) fn method(&self, key: &str) -> Option<&Method> {
        let (class, number) = key.rsplit_once('#')?;
        self.class(class)?.methods.get(number.parse::<usize>().ok()?)
    }

    /// The class and its superclasses, up to and including the first that is not in the program.
    pub(crate) fn lineage<'a>(&'a self, name: &'a str) -> impl Iterator<Item = &'a str> {
        let superclass = |name: &&str| self.class(name)?.superclass.as_deref();
        std::iter::successors(Some(name), superclass).take(self.classes.len() + 1)
    }

    pub(crate) fn may_be_volatile(&self, field: &MemberRef) -> bool {
        let class = self.class(self.declarer(&field.owner, &field.name));
        let own = class.and_then(|class| class.fields.iter().find(|own| own.0 == field.name));
        own.is_none_or(|own| own.1 & ACC_VOLATILE != 0)
    }

    /// The class that declares a field, or else the nearest superclass outside the program.
    pub(crate) fn declarer<'a>(&'a self, owner: &'a str, field: &str) -> &'a str {
        let mut pending = vec![owner];
        for _ in 0..=self.classes.len() {
            let Some(name) = pending.pop() else { break };
            let Some(class) = self.class(name) else { continue };
            if class.fields.iter().any(|own| own.0 == field) {
                return name;
            }
            pending.extend(class.superclass.iter().chain(&class.interfaces).map(String::as_str));
        }
        self.lineage(owner).last().unwrap_or(owner)
    }
}

impl Class {
    fn read(bytes: &[u8], origin: Origin) -> Result<Self, ClassError> {
        let class = ClassFile::read(bytes)?;
        let name = |&index: &u16| class.pool.class_name(index);
        let fields = class
            .fields
            .iter()
            .map(|field| class.pool.text(field.name).map(|it| (it, field.access)));
        let methods = (0..class.methods.len()).map(|number| Method::read(&class, number, origin));
        Ok(Self {
            superclass: name(&class.superclass).ok(),
            interfaces: class.interfaces.iter().map(name).collect::<Result<_, _>>()?,
            fields: fields.collect::<Result<_, _>>()?,
            methods: methods.collect::<Result<_, _>>()?,
        })
    }

    pub fn method(&self, id: &MemberRef) -> Option<&Method> {
        self.methods.iter().find(|own| *own.id == *id)
    }

    /// Whether it has this method, with a body.
    pub fn defines(&self, method: &MemberRef) -> bool {
        let is_it =
            |own: &MemberRef| own.name == method.name && own.descriptor == method.descriptor;
        self.methods.iter().any(|own| is_it(&own.id) && !own.code.is_empty())
    }
}

impl Method {
    fn read(class: &ClassFile, number: usize, origin: Origin) -> Result<Self, ClassError> {
        let member = &class.methods[number];
        let id = MemberRef {
            owner: class.pool.class_name(class.this_class)?,
            name: class.pool.text(member.name)?,
            descriptor: class.pool.text(member.descriptor)?,
        };
        let is_static = member.access & ACC_STATIC != 0;
        let code = class.code(number)?;
        Ok(Self {
            origin,
            is_static,
            is_private: member.access & ACC_PRIVATE != 0,
            is_constructor: id.name == "<init>",
            operand_count: descriptor::split(&id.descriptor).0.len() + usize::from(!is_static),
            locals: code.as_ref().map_or(0, |code| code.max_locals().into()),
            code: code.as_ref().map_or(Ok(Vec::new()), |code| decode(class, code))?,
            handlers: code.as_ref().map(|code| code.handlers().to_vec()).unwrap_or_default(),
            regions: OnceLock::new(),
            lines: code.map(|code| code.lines()).unwrap_or_default(),
            id: Arc::new(id),
        })
    }

    /// That of the branch or switch at this position.
    pub fn region(&self, position: usize) -> Option<&Region> {
        self.regions.get_or_init(|| regions(&self.code)).get(&position)
    }

    /// Whether the instruction lies in a `try` that has a `catch`.
    pub fn catches_at(&self, position: usize) -> bool {
        self.handlers.iter().any(|it| it.class != 0 && it.covers.contains(&position))
    }

    pub fn site(&self, position: usize) -> Site {
        let line = self.lines.get(position).copied().flatten();
        Site { method: self.id.clone(), position: position as u32, line, origin: self.origin }
    }
}
