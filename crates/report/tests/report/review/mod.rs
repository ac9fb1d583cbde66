//! The reports of a review.

mod fixture;
mod markdown;
mod renderings;
mod web;
