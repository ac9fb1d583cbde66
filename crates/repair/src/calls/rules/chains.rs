//! The chained setters of a class have moved to its builder.

use mendel_java::names::simple_name;

use crate::calls::fix::{Fix, Footing, How};

pub fn fix(class: &str) -> Fix {
    let summary = format!("the setters of {} are now its builder's", simple_name(class));
    Fix::new(How::OnBuilder, Footing::Clear, summary, "they have the old names and parameters")
}
