//! Lets a person unblock the generator: searches until coverage stalls, shows the frontier on a
//! local page, runs each piece of help as it is saved, and goes on from there.

mod board;
mod command;
mod desk;
mod document;
mod edits;
mod help_text;
mod host;
mod server;
mod view;

pub use desk::assist;
pub use host::Host;
pub use server::Server;
