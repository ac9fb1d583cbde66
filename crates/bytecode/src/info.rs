//! A class as plain data without constant-pool indexes or byte offsets,
//! so that the same member of two builds compares equal.

use crate::bytes::Reader;
use crate::class_file::{Bootstrap, ClassFile, Member};
use crate::code::{Code, Op};
use crate::declared::Declared;
use crate::error::{ClassError, Result};
use crate::opcode::*;
use crate::pool::{Constant, MemberRef, Pool, tag};

/// Dynamic constants can name each other, in a damaged file without end.
const MAX_DYNAMIC_NESTING: usize = 16;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct ClassInfo {
    /// Binary and dotted, like every class name here.
    pub name: String,
    pub access: u16,
    pub superclass: Option<String>,
    pub interfaces: Vec<String>,
    pub source_file: Option<String>,
    pub fields: Vec<FieldInfo>,
    pub methods: Vec<MethodInfo>,
    pub declared: Declared,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct FieldInfo {
    pub name: String,
    pub descriptor: String,
    pub access: u16,
    /// Spelled like [`Operand::Constant`].
    pub constant: Option<String>,
    pub declared: Declared,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct MethodInfo {
    pub name: String,
    pub descriptor: String,
    pub access: u16,
    /// Empty for abstract and native methods.
    pub instructions: Vec<Instruction>,
    pub catches: Vec<Catch>,
    pub declared: Declared,
}

/// An exception handler. Its numbers are positions among the instructions.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Catch {
    pub covers: std::ops::Range<usize>,
    pub target: usize,
    /// Absent if it catches everything.
    pub class: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Instruction {
    /// `ldc_w`, `goto_w` and `jsr_w` appear as their short forms.
    pub opcode: u8,
    pub line: Option<u32>,
    pub operand: Operand,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Operand {
    None,
    /// A local's slot, an immediate value, or a jump's distance in instructions.
    Number(i64),
    /// `1`, `1L`, `1.0f`, `1.0`, a string between quotes without escapes, or a method descriptor.
    /// The several operands of `iinc` and of a switch are also spelled out as one constant.
    Constant(String),
    Class(String),
    /// A field, a method, or the target of a method handle.
    Member(MemberRef),
    /// A dynamic call site or constant, with the arguments of its bootstrap method.
    Dynamic {
        name: String,
        descriptor: String,
        arguments: Vec<Operand>,
    },
}

impl Instruction {
    /// For a load or a store of a local, the opcode of its long form and the slot.
    pub fn local(&self) -> Option<(u8, i64)> {
        let short = |long: u8, offset: u8| Some((long + offset / 4, i64::from(offset % 4)));
        match (self.opcode, &self.operand) {
            (ILOAD..=ALOAD | ISTORE..=ASTORE, &Operand::Number(slot)) => Some((self.opcode, slot)),
            (ILOAD_0..=ALOAD_3, _) => short(ILOAD, self.opcode - ILOAD_0),
            (ISTORE_0..=ASTORE_3, _) => short(ISTORE, self.opcode - ISTORE_0),
            _ => None,
        }
    }
}

impl ClassInfo {
    pub fn read(bytes: &[u8]) -> Result<Self> {
        Self::read_with(bytes, true)
    }

    /// Reads only the declarations, which is much faster. No method has instructions.
    pub fn outline(bytes: &[u8]) -> Result<Self> {
        Self::read_with(bytes, false)
    }

    fn read_with(bytes: &[u8], wants_code: bool) -> Result<Self> {
        let class = ClassFile::read(bytes)?;
        let pool = &class.pool;
        let resolver = Resolver { pool, bootstraps: class.bootstraps()? };
        let source_file = index_in(class.attribute(&class.attributes, "SourceFile"))?;
        let field = |field: &Member| {
            let constant = index_in(class.attribute(&field.attributes, "ConstantValue"))?;
            Ok(FieldInfo {
                name: pool.text(field.name)?,
                descriptor: pool.text(field.descriptor)?,
                access: field.access,
                constant: constant.map(|index| resolver.literal(index)).transpose()?,
                declared: Declared::of_member(&class, field, None)?,
            })
        };
        let method = |(position, method)| {
            let code = if wants_code { class.code(position)? } else { None };
            resolver.method(method, Declared::of_member(&class, method, code.as_ref())?, code)
        };
        Ok(Self {
            name: pool.class_name(class.this_class)?,
            access: class.access,
            superclass: resolver.optional_class(class.superclass)?,
            interfaces: class
                .interfaces
                .iter()
                .map(|&i| pool.class_name(i))
                .collect::<Result<_>>()?,
            source_file: source_file.map(|index| pool.text(index)).transpose()?,
            fields: class.fields.iter().map(field).collect::<Result<_>>()?,
            methods: class.methods.iter().enumerate().map(method).collect::<Result<_>>()?,
            declared: Declared::of_class(&class)?,
        })
    }
}

fn index_in(attribute: Option<&[u8]>) -> Result<Option<u16>> {
    attribute.map(|bytes| Reader::new(bytes).u16()).transpose()
}

struct Resolver<'a> {
    pool: &'a Pool<'a>,
    bootstraps: Vec<Bootstrap>,
}

impl Resolver<'_> {
    fn method(
        &self,
        method: &Member,
        declared: Declared,
        code: Option<Code>,
    ) -> Result<MethodInfo> {
        let mut info = MethodInfo {
            name: self.pool.text(method.name)?,
            descriptor: self.pool.text(method.descriptor)?,
            access: method.access,
            instructions: Vec::new(),
            catches: Vec::new(),
            declared,
        };
        let Some(code) = code else { return Ok(info) };
        for (position, (op, line)) in code.ops().iter().zip(code.lines()).enumerate() {
            let opcode = match op.opcode() {
                LDC_W => LDC,
                GOTO_W => GOTO,
                JSR_W => JSR,
                other => other,
            };
            info.instructions.push(Instruction {
                opcode,
                line,
                operand: self.operand(op, position)?,
            });
        }
        for handler in code.handlers() {
            let class = self.optional_class(handler.class)?;
            info.catches.push(Catch {
                covers: handler.covers.clone(),
                target: handler.target,
                class,
            });
        }
        Ok(info)
    }

    fn optional_class(&self, index: u16) -> Result<Option<String>> {
        (index != 0).then(|| self.pool.class_name(index)).transpose()
    }

    fn operand(&self, op: &Op, position: usize) -> Result<Operand> {
        let distance = |target: usize| target as i64 - position as i64;
        Ok(match *op {
            Op::Plain(_) => Operand::None,
            Op::Immediate { value, .. } => Operand::Number(value.into()),
            Op::Local { slot, .. } => Operand::Number(slot.into()),
            Op::Increment { slot, by, .. } => Operand::Constant(format!("{slot} += {by}")),
            Op::Pooled { index, .. } => self.constant(index, 0)?,
            Op::Jump { target, .. } => Operand::Number(distance(target)),
            Op::Switch { default, ref cases, .. } => {
                let case = |&(key, target)| format!("{key}: {}, ", distance(target));
                let cases: String = cases.iter().map(case).collect();
                Operand::Constant(format!("{cases}default: {}", distance(default)))
            }
        })
    }

    fn constant(&self, index: u16, nesting: usize) -> Result<Operand> {
        match *self.pool.get(index)? {
            Constant::Single(tag::CLASS, _) => self.pool.class_name(index).map(Operand::Class),
            Constant::Handle { member, .. } => self.pool.member(member).map(Operand::Member),
            Constant::Pair(tag::DYNAMIC | tag::INVOKE_DYNAMIC, bootstrap, name_and_type) => {
                let bootstrap = (self.bootstraps.get(usize::from(bootstrap)))
                    .filter(|_| nesting < MAX_DYNAMIC_NESTING)
                    .ok_or(ClassError::Damaged("a dynamic constant cannot be resolved"))?;
                let (name, descriptor) = self.pool.name_and_type(name_and_type)?;
                let arguments = bootstrap.arguments.iter().map(|&i| self.constant(i, nesting + 1));
                Ok(Operand::Dynamic {
                    name,
                    descriptor,
                    arguments: arguments.collect::<Result<_>>()?,
                })
            }
            Constant::Pair(..) => self.pool.member(index).map(Operand::Member),
            _ => self.literal(index).map(Operand::Constant),
        }
    }

    fn literal(&self, index: u16) -> Result<String> {
        self.pool.count_use(size_of::<Operand>())?;
        Ok(match *self.pool.get(index)? {
            Constant::Narrow(tag::INTEGER, bytes) => i32::from_be_bytes(bytes).to_string(),
            Constant::Narrow(_, bytes) => format!("{:?}f", f32::from_be_bytes(bytes)),
            Constant::Wide(tag::LONG, bytes) => format!("{}L", i64::from_be_bytes(bytes)),
            Constant::Wide(_, bytes) => format!("{:?}", f64::from_be_bytes(bytes)),
            Constant::Single(tag::STRING, text) => format!("\"{}\"", self.pool.text(text)?),
            Constant::Single(tag::METHOD_TYPE, text) => self.pool.text(text)?,
            _ => return Err(ClassError::Damaged("a constant is not a value")),
        })
    }
}
