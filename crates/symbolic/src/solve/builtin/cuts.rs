//! Cuts a new text into the pieces of an old one, so that the fewest pieces change, and the least.

use std::collections::BTreeMap;
use std::ops::Range;

use rustc_hash::FxHashSet;
use similar::{Algorithm, DiffTag};

use crate::expr::{Expr, Op, Sort, Text};
use crate::solve::inverse::{changed_middle, could_print, splits_word};

/// How many partial cuttings are kept after each piece.
const BEAM: usize = 48;
/// How far from its expected place a cut is looked for.
const REACH: usize = 4096;
const NEAREST_OCCURRENCES: usize = 3;
const SHORT_RUN: usize = 12;
/// Diffs take quadratic time, so a larger change counts as one replacement.
const LARGEST_DIFFED: usize = 4000;
const WORD_SPLIT_COST: usize = 8;

pub struct Piece {
    /// `None` if it cannot change.
    pub expr: Option<Expr>,
    /// Its outermost operator, and the sort of what that takes.
    pub printer: Option<(Op, Sort)>,
    pub text: Text,
}

/// A piece's number with the stretch of the new text that it would have to spell.
pub type Choice = (usize, Range<usize>);

pub struct Cutter<'a> {
    pieces: &'a [Piece],
    new: &'a [u16],
    /// Where each piece starts in the old text, and where the last ends.
    offsets: Vec<usize>,
    /// Runs of the old and of the new text that correspond, and whether they are equal.
    runs: Vec<(Range<usize>, Range<usize>, bool)>,
}

impl Piece {
    pub fn could_spell(&self, text: &[u16]) -> bool {
        self.expr.is_some() && self.printer.is_none_or(|(op, sort)| could_print(op, sort, text))
    }
}

impl<'a> Cutter<'a> {
    pub fn new(pieces: &'a [Piece], new: &'a [u16]) -> Self {
        let (mut old, mut offsets) = (Vec::new(), vec![0]);
        for piece in pieces {
            old.extend_from_slice(&piece.text);
            offsets.push(old.len());
        }
        let (was, is) = changed_middle(&old, new);
        let runs = if was.len() + is.len() <= LARGEST_DIFFED {
            let runs = mendel_java::diff::runs(Algorithm::Myers, &old, new).into_iter();
            runs.map(|run| (run.old_range(), run.new_range(), run.tag() == DiffTag::Equal))
                .collect()
        } else {
            let after = (was.end..old.len(), is.end..new.len(), true);
            vec![(0..was.start, 0..is.start, true), (was, is, false), after]
        };
        Self { pieces, new, offsets, runs }
    }

    /// The likely places in the new text for the start of piece `n`, the likeliest first.
    pub fn places(&self, n: usize) -> Vec<usize> {
        let (offset, length) = (self.offsets[n], self.new.len());
        let old_length = self.offsets[self.pieces.len()];
        if n == self.pieces.len() {
            return vec![length];
        }
        let mut places = self.aligned(offset);
        let expected = places.first().copied().unwrap_or(offset).min(length);
        places.extend(self.occurrences(&self.pieces[n].text, expected));
        if let Some(before) = n.checked_sub(1).map(|n| &self.pieces[n].text) {
            let starts = self.occurrences(before, expected.saturating_sub(before.len()));
            places.extend(starts.into_iter().map(|start| start + before.len()));
        }
        let is_edge = |&at: &usize| !splits_word(self.new, at);
        places.extend(
            (0..expected).rfind(is_edge).into_iter().chain((expected..length).find(is_edge)),
        );
        // One input that is used in every changeable piece makes them all grow alike.
        let changeable =
            |pieces: &[Piece]| pieces.iter().filter(|p| p.expr.is_some()).count() as isize;
        let growth = length as isize - old_length as isize;
        let share = growth * changeable(&self.pieces[..n]) / changeable(self.pieces).max(1);
        places
            .extend([share, 0, growth].into_iter().filter_map(|by| offset.checked_add_signed(by)));
        let mut seen = FxHashSet::default();
        places.retain(|&place| place <= length && seen.insert(place));
        places
    }

    fn aligned(&self, offset: usize) -> Vec<usize> {
        let mut places = Vec::new();
        for (old, new, is_equal) in
            self.runs.iter().filter(|r| r.0.start <= offset && offset <= r.0.end)
        {
            places.push(new.end.min(new.start + offset - old.start));
            if !is_equal {
                places.extend([new.end, new.start]);
                places.extend(new.clone().filter(|_| new.len() <= SHORT_RUN));
            }
        }
        places
    }

    fn occurrences(&self, part: &[u16], near: usize) -> Vec<usize> {
        let outwards = (0..REACH.min(self.new.len() + 1))
            .flat_map(|by| [near.checked_sub(by + 1), Some(near + by)])
            .flatten();
        let found = outwards.filter(|&at| self.new.get(at..).is_some_and(|t| t.starts_with(part)));
        found.take(NEAREST_OCCURRENCES).collect()
    }

    /// The stretch of the new text for each piece, without any of the `banned` choices.
    pub fn best(&self, places: &[Vec<usize>], banned: &[Choice]) -> Option<Vec<Range<usize>>> {
        // For each piece and each end of it: the changed pieces and units so far, and its start.
        let mut layers = vec![BTreeMap::from([(0, ((0, 0), 0))])];
        for (n, piece) in self.pieces.iter().enumerate() {
            let mut reached: Vec<_> =
                layers[n].iter().map(|(&at, &(cost, _))| (cost, at)).collect();
            reached.sort_unstable();
            let mut layer = BTreeMap::new();
            for ((pieces, units), start) in reached.into_iter().take(BEAM) {
                for &end in places[n + 1].iter().chain(&[start + piece.text.len()]) {
                    let change = self.change(piece, start..end);
                    if let Some(change) = change.filter(|_| !banned.contains(&(n, start..end))) {
                        let way = ((pieces + usize::from(change > 0), units + change), start);
                        layer.entry(end).and_modify(|best| *best = way.min(*best)).or_insert(way);
                    }
                }
            }
            layers.push(layer);
        }
        let mut end = self.new.len();
        let step_back = |layer: &BTreeMap<usize, (_, usize)>| {
            let start = layer.get(&end)?.1;
            Some(start..std::mem::replace(&mut end, start))
        };
        let mut cuts: Vec<_> = layers[1..].iter().rev().map(step_back).collect::<Option<_>>()?;
        cuts.reverse();
        Some(cuts)
    }

    /// How much `piece` must change to spell this stretch, if it can.
    fn change(&self, piece: &Piece, stretch: Range<usize>) -> Option<usize> {
        let splits = [stretch.start, stretch.end].map(|at| usize::from(splits_word(self.new, at)));
        let text = self.new.get(stretch)?;
        if text == &piece.text[..] {
            return Some(0);
        }
        piece.could_spell(text).then_some(())?;
        let (was, is) = changed_middle(&piece.text, text);
        Some(was.len() + is.len() + WORD_SPLIT_COST * (splits[0] + splits[1]))
    }
}
