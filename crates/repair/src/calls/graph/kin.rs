//! How much each operation of the new code has to do with a removed one.

use std::cell::{OnceCell, RefCell};
use std::collections::HashMap;
use std::rc::Rc;
use std::sync::Arc;

use mendel_java::api::similarity::of_words;
use mendel_java::api::{ApiDiff, Vocabulary, access};
use mendel_java::names::simple_name;
use mendel_java::sequence::{Kind, Operation};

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

    /// Whether a test that used `old` can have been about `new`. An operation that was there before
    /// under the same name, in another class with that interface say, is another feature.
    pub fn is_heir(&self, old: &Arc<Operation>, new: &Operation) -> bool {
        self.likeness(old, new) > 0.0 && (self.diff.is_added(new) || self.is_stand_in(old, new))
    }

    fn is_stand_in(&self, old: &Operation, new: &Operation) -> bool {
        old.name != new.name && self.is_shaped_alike(old, new)
    }

    fn is_shaped_alike(&self, old: &Operation, new: &Operation) -> bool {
        if new.parameters.len() < 2 || new.parameters.len() > old.parameters.len() {
            return false;
        }
        let result = new.erased_result();
        self.diff.new.class(&result).is_some()
            && result != new.owner
            && result == self.diff.new_name(&old.erased_result())
            && old.erased_parameters().starts_with(&new.erased_parameters())
    }

    fn find(&self, old: &Operation) -> Vec<(Arc<Operation>, f64)> {
        let (diff, api) = (self.diff, self.diff.new);
        let added = self.added.get_or_init(|| {
            diff.added().iter().map(|it| (Arc::clone(it), api.vocabulary_of(it))).collect()
        });
        let (words, home) = (diff.old.vocabulary_of(old), diff.new_name(&old.owner));
        let successors = diff.successors(old, &old.owner);
        let likeness = |new: &Arc<Operation>| {
            let code = added.get(new).filter(|_| words.len() >= LEAST_WORDS);
            let by_code = code.map_or(0.0, |code| diff.share(&words, code));
            let by_class = match new.owner == home {
                true => 1.0,
                false => of_words(simple_name(&old.owner), simple_name(&new.owner)),
            };
            let by_name = of_words(old.plain_name(), new.plain_name());
            let weight = 0.45 + 0.25 * by_class;
            let by_text = weight * by_name + 0.5 * by_code;
            let by_match = successors.iter().find(|it| it.element == *new).map(|it| it.score);
            (by_text + if self.is_shaped_alike(old, new) { SAME_SHAPE } else { 0.0 })
                .max(by_match.unwrap_or_default())
                .min(1.0)
        };
        let all = api.classes().flat_map(|class| api.declared_in(class));
        let rated = all
            .filter(|it| it.access & access::PRIVATE == 0)
            .filter(|it| it.kind != Kind::Write || old.result.is_void())
            .filter(|it| {
                added.contains_key(*it)
                    || api.extends(&home, &it.owner)
                    || self.is_stand_in(old, it)
            })
            .map(|it| (Arc::clone(it), likeness(it)));
        let mut kin = Vec::from_iter(rated.filter(|(_, likeness)| *likeness >= LEAST_LIKENESS));
        kin.sort_by(|a, b| b.1.total_cmp(&a.1).then_with(|| a.0.cmp(&b.0)));
        kin.truncate(MOST_KIN);
        kin
    }
}
