//! Makes a concatenation spell a known text, by giving each of its parts a stretch of that text.

use std::ops::Range;

use super::cuts::{Choice, Cutter, Piece};
use super::steer::Steer;
use crate::expr::{Assignment, Const, Expr};

/// How many cuttings are tried, and how many that work are enough.
const MOST_CUTTINGS: usize = 16;
const ENOUGH: usize = 2;

pub fn spell(steer: &Steer, chain: Expr, text: &[u16], base: &Assignment) -> Vec<Assignment> {
    let pieces = pieces(steer, chain, base);
    let changeable: Vec<usize> = (0..pieces.len()).filter(|&n| pieces[n].expr.is_some()).collect();
    let Some(middle) = between_fixed_ends(&pieces, text) else { return Vec::new() };
    let reach = |n: usize, stretch: Range<usize>| match (pieces[n].expr, text.get(stretch)) {
        (Some(expr), Some(part)) if pieces[n].could_spell(part) => {
            steer.reach(expr, &part.into(), base)
        }
        _ => Vec::new(),
    };
    match changeable[..] {
        [] => Vec::new(),
        [only] => reach(only, middle),
        // The input decides every piece, so it is enough to get one at either end right.
        [first, .., last] if steer.focus.only_input().is_some() => {
            let cutter = Cutter::new(&pieces, text);
            let ends = cutter.places(first + 1).into_iter().map(|end| (first, middle.start..end));
            let starts = cutter.places(last).into_iter().map(|start| (last, start..middle.end));
            let wanted = Some(Const::from(text));
            (ends.chain(starts).flat_map(|(n, stretch)| reach(n, stretch)))
                .filter(|way| steer.problem.value(chain, way) == wanted)
                .take(ENOUGH)
                .collect()
        }
        _ => spell_with_several(steer, &pieces, text, base),
    }
}

/// The parts of `chain` as they are now, with each run of those that cannot change as one.
fn pieces(steer: &Steer, chain: Expr, base: &Assignment) -> Vec<Piece> {
    let exprs = steer.problem.exprs;
    let parts = exprs.parts(chain);
    let text_of = |(&part, value): (&Expr, Option<Const>)| {
        (part, value.unwrap_or_else(|| exprs.value(part)).as_text().cloned().unwrap_or_default())
    };
    let texts: Vec<_> = parts.iter().zip(exprs.evaluate_all(&parts, base)).map(text_of).collect();
    let runs = texts.chunk_by(|a, b| !steer.focus.moves(a.0) && !steer.focus.moves(b.0));
    runs.map(|run| {
        let expr = Some(run[0].0).filter(|&part| steer.focus.moves(part));
        let printer = exprs.as_application(run[0].0).map(|(op, args)| (op, exprs.sort(args[0])));
        let text: Vec<u16> = run.iter().flat_map(|(_, text)| text.iter().copied()).collect();
        Piece { expr, printer, text: text.into() }
    })
    .collect()
}

/// What is left of `text` by a fixed first and a fixed last piece, if they fit.
fn between_fixed_ends(pieces: &[Piece], text: &[u16]) -> Option<Range<usize>> {
    let [first, last] = [pieces.first()?, pieces.last()?]
        .map(|piece| if piece.expr.is_none() { &piece.text[..] } else { &[] });
    let middle = text.strip_prefix(first)?.strip_suffix(last)?;
    Some(first.len()..first.len() + middle.len())
}

fn spell_with_several(
    steer: &Steer,
    pieces: &[Piece],
    text: &[u16],
    base: &Assignment,
) -> Vec<Assignment> {
    let cutter = Cutter::new(pieces, text);
    let places: Vec<_> = (0..=pieces.len()).map(|n| cutter.places(n)).collect();
    let (mut ways, mut banned) = (Vec::new(), Vec::new());
    while banned.len() < MOST_CUTTINGS
        && ways.len() < ENOUGH
        && !steer.problem.is_late()
        && let Some(cuts) = cutter.best(&places, &banned)
    {
        let is_changed = |&n: &usize| text[cuts[n].clone()] != pieces[n].text[..];
        let Some(first_changed) = (0..pieces.len()).find(is_changed) else { break };
        match follow(steer, pieces, text, &cuts, base) {
            Ok(way) => {
                ways.push(way);
                banned.push((first_changed, cuts[first_changed].clone()));
            }
            Err(choice) => banned.push(choice),
        }
    }
    ways
}

/// Gives each piece its stretch, or names the choice that cannot be met.
fn follow(
    steer: &Steer,
    pieces: &[Piece],
    text: &[u16],
    cuts: &[Range<usize>],
    base: &Assignment,
) -> Result<Assignment, Choice> {
    let problem = steer.problem;
    let changeable = pieces.iter().enumerate().filter_map(|(n, piece)| Some((n, piece.expr?)));
    let (numbers, parts): (Vec<usize>, Vec<Expr>) = changeable.unzip();
    let wanted: Vec<Const> = numbers.iter().map(|&n| text[cuts[n].clone()].into()).collect();
    let wrong = |way: &Assignment| -> Vec<usize> {
        let values = problem.exprs.evaluate_all(&parts, way).enumerate();
        values.filter(|(k, value)| value.as_ref() != Some(&wanted[*k])).map(|(k, _)| k).collect()
    };
    let (mut way, mut left) = (base.clone(), wrong(base));
    while let Some(&k) = left.first() {
        // Each piece has fuel of its own, and may not undo those before it.
        let options = steer.afresh().reach(parts[k], &wanted[k], &way).into_iter();
        (left, way) = (options.map(|option| (wrong(&option), option)))
            .filter(|(left, _)| left.first().is_none_or(|&next| next > k))
            .min_by_key(|(left, option)| (left.len(), problem.rank(option)))
            .ok_or_else(|| (numbers[k], cuts[numbers[k]].clone()))?;
    }
    Ok(way)
}
