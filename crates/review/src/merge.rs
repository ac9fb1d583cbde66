//! A shard's part of a review, and the whole from its parts. A class's methods and findings go together.

use std::collections::BTreeMap;

use mendel_project::Shard;

use crate::result::{Method, Review};

type Name = (String, Option<String>);

fn name(method: &Method) -> Name {
    (method.id.clone(), method.module.clone())
}

impl Review {
    /// Other shards' methods stay as bare entries, since they are the neighbours of its own.
    pub(crate) fn keep_share(&mut self, shard: Shard) {
        self.findings.retain(|it| shard.owns_class(&self.methods[it.method].id));
        for method in self.methods.iter_mut().filter(|it| !shard.owns_class(&it.id)) {
            method.differences.clear();
            method.invariants.clear();
        }
    }

    /// What one run would have found.
    pub fn merged(shards: Vec<(Shard, Review)>) -> Review {
        let mut owned = BTreeMap::new();
        for (part, (shard, review)) in shards.iter().enumerate() {
            let own = review.methods.iter().filter(|it| shard.owns_class(&it.id));
            owned.extend(own.map(|method| (name(method), (part, method))));
        }
        let positions = BTreeMap::from_iter(owned.keys().zip(0..));
        let position =
            |part: usize, at: usize| positions.get(&name(shards[part].1.methods.get(at)?)).copied();

        let mut whole = Review::default();
        for &(part, method) in owned.values() {
            let mut method = method.clone();
            let around = &mut method.neighbours;
            for list in
                [&mut around.callers, &mut around.callees, &mut around.before, &mut around.after]
            {
                *list = list.iter().filter_map(|&at| position(part, at)).collect();
            }
            whole.methods.push(method);
        }
        for (part, (_, review)) in shards.iter().enumerate() {
            for mut finding in review.findings.iter().cloned() {
                let Some(method) = position(part, finding.method) else { continue };
                finding.method = method;
                whole.findings.push(finding);
            }
            add_new(&mut whole.verdicts, &review.verdicts);
            add_new(&mut whole.notes, &review.notes);
            whole.offers.extend(review.offers.iter().cloned());
            whole.tests_edited = whole.tests_edited.max(review.tests_edited);
            whole.files.extend(review.files.clone());
            whole.suppressed = whole.suppressed.max(review.suppressed);
            whole.tests_run = whole.tests_run.max(review.tests_run);
        }
        whole.offers.sort_by(|a, b| a.path.cmp(&b.path));
        whole.sort_findings();
        whole
    }

    pub fn sort_findings(&mut self) {
        self.findings.sort_by_key(|it| (it.kind, it.method, it.line));
    }
}

fn add_new<T: Clone + PartialEq>(known: &mut Vec<T>, more: &[T]) {
    let new = Vec::from_iter(more.iter().filter(|it| !known.contains(it)).cloned());
    known.extend(new);
}
