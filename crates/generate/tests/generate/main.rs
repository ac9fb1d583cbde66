//! Whole runs of the generator on small classes, which lie in `fixtures`.

mod explaining;
mod guard;
mod helping;
mod reaching;
mod support;
mod writing;
