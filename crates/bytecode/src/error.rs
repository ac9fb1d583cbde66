//! What can go wrong with a class file: it is damaged, or an edit does not fit the format.
//! Callers know the file's path and add it.

/// The bytes are not a class file that a JVM would load.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum ClassError {
    #[error("this is not a class file; delete it and build again")]
    NotAClass,
    #[error("the class file ends too early; delete it and build again")]
    Truncated,
    #[error("the class file is damaged ({0}); delete it and build again")]
    Damaged(&'static str),
    #[error("the edited class would pass a limit of the class-file format ({0})")]
    TooLarge(&'static str),
}

pub(crate) type Result<T> = std::result::Result<T, ClassError>;
