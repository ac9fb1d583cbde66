//! A small HTTP server for one page on this machine.

mod gate;
mod http;
mod routes;

pub use routes::Server;
