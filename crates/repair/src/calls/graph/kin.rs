//! How much each operation of the new code has to do with a removed one.

use std::cell::{OnceCell, RefCell};
use std::collections::HashMap;
use std::rc::Rc;
use std::sync::Arc;

use mendel_java::api::similarity::of_words;
use mendel_java::api::{ApiDiff, Vocabulary};
use mendel_java::sequence::{Kind, Operation};
use mendel_java::value_ops::simple_name;

const LEAST_LIKENESS: f64 = 0.3;
const MOST_KIN: usize = 32;
/// Few methods take the same arguments and give an object of the same class of main code.
const SAME_SHAPE: f64 = 0.4;
/// One or two words are in any code by chance.
const LEAST_WORDS: usize = 3;

/// Each with its likeness, from 0 to 1; the likest first.
pub type Relatives = Rc<Vec<(Arc<Operation>, f64)>>;

pub struct Kin<'a> {
    diff: &'a ApiDiff<'a>,
    /// The words of each added operation's code.
    added: OnceCell<HashMap<Arc<Operation>, Vocabulary>>,
    known: RefCell<HashMap<Arc<Operation>, Relatives>>,
}

impl<'a> Kin<'a> {
    pub fn new(diff: &'a ApiDiff<'a>) -> Self {
        Self { diff, added: OnceCell::new(), known: RefCell::default() }
    }

    pub fn of(&self, old: &Arc<Operation>) -> Relatives {
        let mut known = self.known.borrow_mut();
        Rc::clone(known.entry(Arc::clone(old)).or_insert_with(|| Rc::new(self.find(old))))
    }

    pub fn likeness(&self, old: &Arc<Operation>, new: &Operation) -> f64 {
        self.of(old).iter().find(|(it, _)| **it == *new).map_or(0.0, |(_, likeness)| *likeness)
    }

    fn find(&self, old: &Operation) -> Vec<(Arc<Operation>, f64)> {
        let (diff, api) = (self.diff, self.diff.new);
        let added = self.added.get_or_init(|| {
            diff.added().iter().map(|it| (Arc::clone(it), api.vocabulary_of(it))).collect()
        });
        let (words, home) = (diff.old.vocabulary_of(old), diff.new_name(&old.owner));
        let successors = diff.successors(old, &old.owner);
        let result = diff.new_name(&old.erased_result());
        let gives_main = api.class(&result).is_some() && result != home;
        let likeness = |new: &Arc<Operation>| {
            let code = added.get(new).filter(|_| words.len() >= LEAST_WORDS);
            let by_code = code.map_or(0.0, |code| diff.share(&words, code));
            let by_class = match new.owner == home {
                true => 1.0,
                false => of_words(simple_name(&old.owner), simple_name(&new.owner)),
            };
            let by_name = of_words(old.plain_name(), new.plain_name());
            let is_shaped_alike = gives_main
                && new.erased_result() == result
                && new.parameters.len() > 1
                && old.erased_parameters().starts_with(&new.erased_parameters());
            // An old operation of an unrelated class has a familiar name by chance.
            let weight = if added.contains_key(new) { 0.45 } else { 0.3 } + 0.25 * by_class;
            let by_text = weight * by_name + 0.5 * by_code;
            let by_match = successors.iter().find(|it| it.element == *new).map(|it| it.score);
            (by_text + if is_shaped_alike { SAME_SHAPE } else { 0.0 })
                .max(by_match.unwrap_or_default())
                .min(1.0)
        };
        let all = api.classes().flat_map(|class| api.declared_in(class));
        let rated = all
            .filter(|it| it.kind != Kind::Write || old.result.is_void())
            .map(|it| (Arc::clone(it), likeness(it)));
        let mut kin = Vec::from_iter(rated.filter(|(_, likeness)| *likeness >= LEAST_LIKENESS));
        kin.sort_by(|a, b| b.1.total_cmp(&a.1).then_with(|| a.0.cmp(&b.0)));
        kin.truncate(MOST_KIN);
        kin
    }
}
