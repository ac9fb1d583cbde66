//! From hashes that differ to calls that differ: suspect tests are rerun, what varies by itself is
//! discarded, and the same call on the two sources is compared.

mod comparison;
mod confirm;
mod gaps;
mod noise;
mod pairing;
mod suspects;
mod trial;
mod verdict;
mod wording;

pub use comparison::Comparison;
pub use gaps::Spot;
pub use wording::call_text;
