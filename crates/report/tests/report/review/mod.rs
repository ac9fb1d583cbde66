//! The reports of a review.

pub mod fixture;
mod markdown;
mod renderings;
mod web;
