//! Which new class a removed one became, or was folded into.

use std::collections::HashMap;

use mendel_bytecode::{ClassInfo, MethodInfo, Operand, descriptor};

use super::access;
use super::diff::ApiDiff;
use super::features::{self, Vocabulary, vocabulary};
use super::similarity::{self, Match};
use super::surface::{Api, is_named};
use crate::names::simple_name;

/// A class does not become one of these by a rename.
const KINDS: u16 = access::INTERFACE | access::ANNOTATION | access::ENUM;
/// A class has taken over another's work if it has gained this much of its vocabulary.
const LEAST_TAKEN_OVER: f64 = 0.5;
/// Taking over never scores as high as a clear rename.
const TAKEOVER_WEIGHT: f64 = 0.45;
/// One changed signature may have any other reason.
const LEAST_VOTES: usize = 2;

/// What a class gains for having all of the old one's methods, if there were several.
const KEEPS_METHODS: f64 = 0.15;

/// A class that was added or changed.
pub(super) struct Profile<'a> {
    class: &'a ClassInfo,
    is_added: bool,
    members: Vec<String>,
    code: Vec<String>,
    /// The words that it did not use before.
    gained: Vocabulary,
}

impl<'a> ApiDiff<'a> {
    pub(super) fn find_class(&self, old: &ClassInfo) -> Vec<Match<String>> {
        let moved_with_outer = old.name.rsplit_once('$').and_then(|(outer, name)| {
            self.new.class(&format!("{}${name}", self.class_matches(outer).first()?.element))
        });
        if let Some(class) = moved_with_outer {
            return vec![Match { element: class.name.clone(), score: 1.0, has_same_code: true }];
        }
        let users = users_of(self.old, &old.name);
        let followed = |new: &ClassInfo| {
            let follows =
                |user: &&&str| self.new.class(user).is_some_and(|user| mentions(user, &new.name));
            users.iter().filter(follows).count() as f64 / users.len().max(1) as f64
        };
        let renamed = self.renamed(old, &followed);
        if !renamed.is_empty() {
            return renamed;
        }
        let heir = self.taken_over(old, &followed);
        if heir.is_empty() { Vec::from_iter(self.substitute_in_signatures(old)) } else { heir }
    }

    /// The class that most methods now take or give where they had the old one.
    fn substitute_in_signatures(&self, old: &ClassInfo) -> Option<Match<String>> {
        let types = |method: &MethodInfo| {
            let mut types = descriptor::parameters(&method.descriptor);
            types.push(descriptor::result(&method.descriptor));
            types
        };
        let mention = format!("L{};", old.name.replace('.', "/"));
        let mut votes: Vec<String> = Vec::new();
        for class in self.old.classes() {
            let Some(now) = self.new.class(&class.name) else { continue };
            for was in class.methods.iter().filter(|it| it.descriptor.contains(&mention)) {
                let before = types(was);
                let mut namesakes = now.methods.iter().filter(|it| it.name == was.name);
                let Some(only) = namesakes.next().filter(|_| namesakes.next().is_none()) else {
                    continue;
                };
                let after = types(only);
                let pairs = before.iter().zip(&after).filter(|_| before.len() == after.len());
                votes
                    .extend(pairs.filter(|(was, _)| **was == old.name).map(|(_, now)| now.clone()));
            }
        }
        let count = |name: &String| votes.iter().filter(|it| *it == name).count();
        let winner =
            votes.iter().find(|it| count(it) >= LEAST_VOTES && 3 * count(it) > 2 * votes.len())?;
        let element = self.new.class(winner)?.name.clone();
        Some(Match { element, score: TAKEOVER_WEIGHT, has_same_code: false })
    }

    fn renamed(&self, old: &ClassInfo, followed: &dyn Fn(&ClassInfo) -> f64) -> Vec<Match<String>> {
        let (old_members, old_code) = (members(old), code(old));
        let is_rival =
            |new: &&Profile| new.is_added && new.class.access & KINDS == old.access & KINDS;
        similarity::best(self.profiles().iter().filter(is_rival).map(|new| {
            let shape = likeness(&old_members, &new.members);
            let has_code = old_code.len().min(new.code.len()) > 1;
            let code = if has_code { likeness(&old_code, &new.code) } else { shape };
            let (old_name, new_name) = (simple_name(&old.name), simple_name(&new.class.name));
            let name =
                if old_name == new_name { 2.5 } else { similarity::of_names(old_name, new_name) };
            let kept =
                if code > 0.6 && keeps_methods(old, new.class) { KEEPS_METHODS } else { 0.0 };
            let likeness = 0.3 * shape + 0.45 * code + 0.15 * name + kept;
            Match {
                element: new.class.name.clone(),
                score: likeness + if likeness > 0.25 { 0.25 * followed(new.class) } else { 0.0 },
                has_same_code: similarity::is_same_code(&old_code, &new.code),
            }
        }))
    }

    /// The class that has gained most of the old one's rarer words, or has its very name.
    fn taken_over(
        &self,
        old: &ClassInfo,
        followed: &dyn Fn(&ClassInfo) -> f64,
    ) -> Vec<Match<String>> {
        let mut words = class_vocabulary(old);
        // Its own fields and helpers went with it.
        words.retain(|word| self.spread().contains_key(word) || !declares(old, word));
        let name = simple_name(&old.name);
        let rated = self.profiles().iter().filter_map(|new| {
            let new_name = simple_name(&new.class.name);
            let is_namesake = new.is_added && new_name == name;
            let share = if is_namesake { 1.0 } else { self.share(&words, &new.gained) };
            (share >= LEAST_TAKEN_OVER && (is_namesake || words.len() > 1)).then(|| Match {
                element: new.class.name.clone(),
                score: TAKEOVER_WEIGHT * share
                    + 0.12 * followed(new.class)
                    + 0.1 * similarity::of_words(name, new_name),
                has_same_code: false,
            })
        });
        rated.max_by(|a, b| a.score.total_cmp(&b.score)).into_iter().collect()
    }

    /// How much of `these` is among `those`. A word counts for more the fewer classes use it.
    pub fn share(&self, these: &Vocabulary, those: &Vocabulary) -> f64 {
        let weight = |word: &String| {
            1.0 / (self.spread().get(word).map_or(2.0, |count| *count as f64)).sqrt()
        };
        let all: f64 = these.iter().map(weight).sum();
        if these.is_empty() {
            0.0
        } else {
            these.intersection(those).map(weight).sum::<f64>() / all
        }
    }

    fn spread(&self) -> &HashMap<String, usize> {
        self.spread.get_or_init(|| {
            let mut spread = HashMap::new();
            for word in self.new.classes().flat_map(class_vocabulary) {
                *spread.entry(word).or_default() += 1;
            }
            spread
        })
    }

    fn profiles(&self) -> &[Profile<'a>] {
        let profile = |class: &'a ClassInfo| {
            let old = self.old.class(&class.name);
            (old != Some(class)).then(|| Profile {
                class,
                is_added: old.is_none(),
                members: members(class),
                code: if old.is_none() { code(class) } else { Vec::new() },
                gained: &class_vocabulary(class) - &old.map(class_vocabulary).unwrap_or_default(),
            })
        };
        self.profiles.get_or_init(|| {
            self.new.classes().filter(|it| is_named(it)).filter_map(profile).collect()
        })
    }
}

/// What a class has gained counts against it for less than what it has lost, unless it was tiny.
fn likeness(old: &[String], new: &[String]) -> f64 {
    const TINY: usize = 6;
    let shared = similarity::of_bags(old, new);
    let kept = shared * (old.len() + new.len()) as f64 / (2 * old.len().max(1)) as f64;
    if old.len() < TINY { shared } else { (shared + kept) / 2.0 }
}

fn keeps_methods(old: &ClassInfo, new: &ClassInfo) -> bool {
    let offered = old
        .methods
        .iter()
        .filter(|it| it.access & access::PRIVATE == 0 && !it.name.starts_with('<'));
    let is_kept = |was: &MethodInfo| {
        new.methods.iter().any(|it| (&it.name, &it.descriptor) == (&was.name, &was.descriptor))
    };
    offered.clone().count() > 1 && offered.into_iter().all(is_kept)
}

fn class_vocabulary(class: &ClassInfo) -> Vocabulary {
    vocabulary(class.methods.iter().flat_map(|method| &method.instructions))
}

fn declares(class: &ClassInfo, name: &str) -> bool {
    class.fields.iter().any(|it| it.name == name) || class.methods.iter().any(|it| it.name == name)
}

/// Its members by name and shape, with class names cut short since those may have moved too.
fn members(class: &ClassInfo) -> Vec<String> {
    let short = |name: &String| {
        if *name == class.name { "self".into() } else { simple_name(name).to_string() }
    };
    let methods = class.methods.iter().filter(|method| {
        method.access & (access::PRIVATE | access::SYNTHETIC) == 0 && method.name != "<clinit>"
    });
    let shapes = methods
        .filter(|method| (method.name.as_str(), method.descriptor.as_str()) != ("<init>", "()V"))
        .flat_map(|method| {
            let parameters: Vec<String> =
                descriptor::parameters(&method.descriptor).iter().map(short).collect();
            [
                method.name.clone(),
                format!(
                    "{}({})",
                    short(&descriptor::result(&method.descriptor)),
                    parameters.join(",")
                ),
            ]
        });
    let parents =
        class.superclass.iter().chain(&class.interfaces).filter(|name| *name != "java.lang.Object");
    shapes
        .chain(class.fields.iter().map(|field| field.name.clone()))
        .chain(parents.map(short))
        .collect()
}

fn code(class: &ClassInfo) -> Vec<String> {
    let methods = class.methods.iter().filter(|method| !method.name.starts_with("lambda$"));
    methods.flat_map(|method| features::body(class, method, &Default::default())).collect()
}

fn users_of<'a>(api: &'a Api, binary: &str) -> Vec<&'a str> {
    let others = api.classes().filter(|class| !class.name.starts_with(binary));
    others.filter(|class| mentions(class, binary)).map(|class| class.name.as_str()).collect()
}

fn mentions(class: &ClassInfo, binary: &str) -> bool {
    let mut operands =
        class.methods.iter().flat_map(|method| &method.instructions).map(|i| &i.operand);
    class.superclass.iter().chain(&class.interfaces).any(|parent| parent == binary)
        || operands
            .any(|operand| matches!(operand, Operand::Member(member) if member.owner == binary))
}
