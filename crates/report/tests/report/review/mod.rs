//! The reports of a review.

mod fixture;
mod renderings;
