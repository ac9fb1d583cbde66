//! A class gained or lost type parameters.

use mendel_java::api::ApiDiff;
use mendel_java::names::simple_name;
use mendel_java::types::Type;

use crate::calls::fix::{Fix, Footing, How};

/// What a new type parameter most often stands for, after its bound.
const USUAL: [&str; 3] = ["java.lang.String", "java.lang.Integer", "java.lang.Long"];

pub fn fixes(diff: &ApiDiff, class: &str) -> Vec<Fix> {
    let home = diff.new_name(class);
    let (old, new) = (diff.old.type_parameters(class), diff.new.type_parameters(&home));
    let by_name = |name: &String| old.iter().position(|(was, _)| was == name);
    let keeps_names = new.iter().any(|(name, _)| by_name(name).is_some());
    let kept = |index: usize| {
        if keeps_names { by_name(&new[index].0) } else { (index < old.len()).then_some(index) }
    };
    let filled = |fill: &dyn Fn(&Type) -> Result<usize, Type>| {
        Vec::from_iter(
            new.iter()
                .enumerate()
                .map(|(index, (_, bound))| kept(index).map_or_else(|| fill(bound), Ok)),
        )
    };
    let mut lists = vec![filled(&|bound| Err(Type::named(&bound.erased()))), filled(&|_| Ok(0))];
    lists.extend(USUAL.map(|name| filled(&|_| Err(Type::named(name)))));
    lists.push(filled(&|_| Err(Type::ANY)));
    lists.dedup();
    let summary = match new.len() {
        0 => format!("{} is no longer generic", simple_name(&home)),
        _ => format!("{} is now {}", simple_name(class), diff.new.own_type(&home)),
    };
    // Type arguments are erased, so the first list that compiles is as good as any.
    let fix = |(rank, list)| {
        Fix::new(How::TypeArguments(list), Footing::Certain, summary.clone(), "it compiles")
            .costing(rank as f64)
    };
    lists.into_iter().enumerate().map(fix).collect()
}
