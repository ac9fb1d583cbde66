//! The modifiers of classes and members, as class files store them.

pub const PUBLIC: u16 = 0x0001;
pub const PRIVATE: u16 = 0x0002;
pub const PROTECTED: u16 = 0x0004;
pub const STATIC: u16 = 0x0008;
pub const FINAL: u16 = 0x0010;
pub const VARARGS: u16 = 0x0080;
pub const INTERFACE: u16 = 0x0200;
pub const ABSTRACT: u16 = 0x0400;
pub const SYNTHETIC: u16 = 0x1000;
pub const ANNOTATION: u16 = 0x2000;
pub const ENUM: u16 = 0x4000;

/// Whether code in another class, which is no subclass, may use what has these modifiers.
pub fn allows(flags: u16, is_same_package: bool) -> bool {
    flags & PUBLIC != 0 || (is_same_package && flags & PRIVATE == 0)
}
