//! One change of the API that the tests run into.

use std::fmt;
use std::sync::Arc;

use mendel_java::names::simple_name;
use mendel_java::sequence::Operation;
use mendel_java::types::Type;

/// Members sort first, since their edits take precedence over those of the class names in them.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Change {
    /// A member that is gone or cannot be used as before, and the class through which it was.
    Member {
        operation: Arc<Operation>,
        class: String,
    },
    /// A class whose static methods, such as this one, now need an object.
    Instance(Arc<Operation>),
    /// A method that is still there, beside a new overload that fits the same arguments.
    Ambiguous(Arc<Operation>),
    /// A method that now gives what the tests took out of its result.
    Unwrapped(Arc<Operation>),
    /// A class whose chained setters have moved to its builder.
    Chained(String),
    /// A class whose objects, or whose method's results, give items of another type to a loop.
    Items {
        class: String,
        old: Type,
        new: Type,
    },
    /// A class that has another number of type parameters.
    TypeParameters(String),
    /// A class with new abstract methods, which the tests' own subclasses lack.
    Unimplemented(String),
    Class(String),
    /// A package that is imported on demand, though the file uses none of its classes.
    Package(String),
    /// The calls of one method, such as this one, that no rule follows one by one.
    Flow(Arc<Operation>),
}

impl Change {
    /// The old class that it belongs to.
    pub fn class(&self) -> &str {
        match self {
            Self::Member { operation, .. }
            | Self::Ambiguous(operation)
            | Self::Unwrapped(operation)
            | Self::Flow(operation)
            | Self::Instance(operation) => &operation.owner,
            Self::TypeParameters(name)
            | Self::Items { class: name, .. }
            | Self::Chained(name)
            | Self::Unimplemented(name)
            | Self::Class(name)
            | Self::Package(name) => name,
        }
    }

    /// The name by which the old source declares it.
    pub fn name(&self) -> &str {
        match self {
            Self::Member { operation, .. }
            | Self::Ambiguous(operation)
            | Self::Unwrapped(operation)
            | Self::Flow(operation) => operation.plain_name(),
            _ => simple_name(self.class()),
        }
    }
}

impl fmt::Display for Change {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Member { operation, .. }
            | Self::Ambiguous(operation)
            | Self::Unwrapped(operation)
            | Self::Flow(operation) => operation.fmt(f),
            Self::Package(name) => write!(f, "The package {name}"),
            _ => f.write_str(self.name()),
        }
    }
}
