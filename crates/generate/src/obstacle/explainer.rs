//! From the state of a search to its obstacles, the widest first.

use std::collections::BTreeMap;

use super::model::{Blocked, Link, Obstacle, ObstacleKind, Place};
use super::routes::{DeadEnd, Reach, Routes};
use crate::error::Result;
use crate::lab::Ending;
use crate::search::Archive;
use crate::subject::{Site, Subject};

/// Keep one for all questions about a class, since it starts a JVM of its own when first needed.
pub(crate) struct Explainer<'a> {
    site: &'a Site<'a>,
    subject: &'a Subject,
    routes: Routes<'a>,
}

impl<'a> Explainer<'a> {
    pub fn new(site: &'a Site<'a>, subject: &'a Subject) -> Self {
        Self { site, subject, routes: Routes::new(subject) }
    }

    /// The obstacles of a search as it stands. Each wanted branch without a test lies behind one.
    pub fn obstacles(&mut self, archive: &Archive) -> Result<Vec<Obstacle>> {
        let goals = &self.subject.goals;
        let is_covered =
            |goal: usize| !self.subject.wanted[goal] || archive.goals[goal].best.is_some();
        let is_covered = Vec::from_iter((0..goals.len()).map(is_covered));
        let reach = Reach { archive, is_covered: &is_covered };
        let mut ends = BTreeMap::<DeadEnd, Vec<Blocked>>::new();
        for (goal, it) in
            goals.iter().enumerate().filter(|it| it.1.edge.is_some() && !is_covered[it.0])
        {
            let end = self.routes.dead_end(goal, reach).unwrap_or(DeadEnd::Unwritten(goal));
            let is_on_frontier = self.routes.is_on_frontier(goal, reach);
            let blocked =
                Blocked { goal, method: it.method.clone(), line: it.line, is_on_frontier };
            ends.entry(end).or_default().push(blocked);
        }
        let obstacle = |(end, branches): (DeadEnd, Vec<Blocked>)| {
            let stop = if let DeadEnd::Stopped(goal) = end {
                archive.goals[goal].stopped.as_ref()
            } else {
                None
            };
            let (kind, subject, message) = match stop.map(|it| &it.ending) {
                Some(Ending::Refused(call)) => {
                    (ObstacleKind::ExternalCall, call.clone(), format!("the guard stops `{call}`"))
                }
                _ => (ObstacleKind::Unknown, String::new(), "no cause was found".to_owned()),
            };
            let class = branches[0].method.owner.clone();
            let place =
                Place { file: self.site.side.main_file(&class), class, line: branches[0].line };
            let chain = vec![Link { place, what: "no test takes this branch".into() }];
            Obstacle { kind, subject, message, branches, chain, advice: None }
        };
        let mut obstacles = Vec::from_iter(ends.into_iter().map(obstacle));
        obstacles.sort_by_key(|it| std::cmp::Reverse(it.branches.len()));
        Ok(obstacles)
    }
}
