//! A source file's typed tree, as javac attributed it.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use crate::value::Value;

/// Nodes in pre-order; the first is the compilation unit. Nodes that javac made up and that have
/// no text (default constructors, implicit `super()`, inferred types) are left out.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Tree {
    pub nodes: Vec<NodeData>,
    pub symbols: Vec<Symbol>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct NodeData {
    /// The name of its `com.sun.source.tree.Tree.Kind`, such as `METHOD_INVOCATION`.
    pub kind: String,
    /// The getter through which the parent holds it, without `get`: `arguments`, `methodSelect`.
    pub role: String,
    pub parent: Option<usize>,
    /// In source order.
    pub children: Vec<usize>,
    /// Byte offsets in the file's decoded text.
    pub span: Range<usize>,
    /// The simple name of a declaration, identifier, member select or member reference.
    pub name: Option<String>,
    /// The type of an expression or variable as javac prints it, without annotations.
    pub type_name: Option<String>,
    /// What it declares or refers to. Calls and `new` refer to the method or constructor.
    pub symbol: Option<usize>,
    /// The value of a literal.
    pub literal: Option<Value>,
}

/// A class, member or variable. Two locals of one name are two symbols.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Symbol {
    /// The name of its `javax.lang.model.element.ElementKind`, such as `LOCAL_VARIABLE`.
    pub kind: String,
    /// The simple name; `<init>` for a constructor.
    pub name: String,
    /// A class's own binary name; for anything else, that of the class around it.
    pub class: String,
    /// A method's erased parameter types, by binary name: `int`, `java.util.Map$Entry[]`.
    pub parameters: Vec<String>,
    /// The erased type of a variable or of a method's result, spelled like `parameters`.
    pub erased_type: Option<String>,
    /// In lower case: `static`, `private`.
    pub modifiers: Vec<String>,
    pub is_varargs: bool,
    /// The value of a constant variable.
    pub constant: Option<Value>,
    /// For a method declared in this file, the classes whose method it overrides.
    pub overrides: Vec<String>,
    /// For a class, all its superclasses and interfaces.
    pub supertypes: Vec<String>,
}
