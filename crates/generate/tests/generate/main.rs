//! Whole runs of the generator on small classes, which lie in `fixtures`.

mod guard;
mod reaching;
mod support;
mod writing;
