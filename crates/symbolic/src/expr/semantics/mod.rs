//! What each operator computes, bit for bit as Java does.

mod characters;
mod decimals;
mod dispatch;
mod numbers;
mod parsing;
mod printing;
mod strings;
