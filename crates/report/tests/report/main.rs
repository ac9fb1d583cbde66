//! The reports, from results built by hand.
//! `INSTA_UPDATE=always cargo test -p mendel-report` refreshes the snapshots.

mod explanation;
mod fixture;
mod git_apply;
mod renderings;
mod review;
