//! Projects on disk, opened as Mendel opens them, with the real git and Maven.

mod bases;
mod copies;
mod fixture;
mod maven;
mod plain;
mod ranges;
mod z3;
