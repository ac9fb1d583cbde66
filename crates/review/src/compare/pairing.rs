//! Tells which call on the new source is the same as one on the old.

use std::collections::{BTreeMap, HashMap, VecDeque};

use crate::code::RoutineId;
use crate::lab::Numbers;
use crate::stream::{Call, Frame, Record, records};

/// One test's sampled calls of each routine, in the order in which they began.
pub type Calls<'a> = BTreeMap<RoutineId, Vec<Made<'a>>>;

pub struct Made<'a> {
    pub call: Call<'a>,
    caller: Option<RoutineId>,
}

pub struct Pair<'c, 'a> {
    pub old: &'c Call<'a>,
    pub new: &'c Call<'a>,
    /// Whether the method was called equally often, so that the turn of a call means something.
    pub is_in_step: bool,
}

pub fn calls_in<'a>(bytes: &'a [u8], numbers: Numbers) -> Calls<'a> {
    let mut calls = Calls::new();
    for record in records(bytes) {
        if let Record::Call(call) = record
            && let Some(id) = numbers.routine(call.method)
        {
            let caller = call.caller.and_then(|number| numbers.routine(number));
            calls.entry(id).or_default().push(Made { call, caller });
        }
    }
    calls.values_mut().for_each(|made| made.sort_by_key(|it| it.call.began));
    calls
}

/// Unchanged code makes the same calls from the same places. Inside changed code they may have moved.
pub fn pairs<'c, 'a>(frame: Frame, old: &'c [Made<'a>], new: &'c [Made<'a>]) -> Vec<Pair<'c, 'a>> {
    let mut groups: BTreeMap<_, [Vec<&Call>; 2]> = BTreeMap::new();
    for (side, calls) in [old, new].into_iter().enumerate() {
        for Made { call, caller } in calls {
            groups.entry((!call.is_under_change).then_some(*caller)).or_default()[side].push(call);
        }
    }
    let mut pairs = Vec::new();
    for (site, mut sides) in groups {
        let is_in_step = sides[0].len() == sides[1].len();
        let mut take = |key: &dyn Fn(&Call) -> u64| {
            pairs.extend(take_alike(&mut sides, key).into_iter().map(|(old, new)| Pair {
                old,
                new,
                is_in_step,
            }));
        };
        take(&|call| frame.inputs(call));
        if is_in_step {
            take(&|call| frame.arguments(call));
            take(&|_| 0);
        } else if site.is_some() && frame.parameters > 0 {
            take(&|call| frame.arguments(call));
        }
    }
    pairs.sort_by_key(|pair| pair.new.began);
    pairs
}

/// Pairs the calls that have the same key, in turn, and leaves the others.
fn take_alike<'c, 'a>(
    [old, new]: &mut [Vec<&'c Call<'a>>; 2],
    key: &dyn Fn(&Call) -> u64,
) -> Vec<(&'c Call<'a>, &'c Call<'a>)> {
    let mut waiting: HashMap<u64, VecDeque<&Call>> = HashMap::new();
    old.drain(..).for_each(|call| waiting.entry(key(call)).or_default().push_back(call));
    let mut pairs = Vec::new();
    new.retain(|&call| {
        let partner = waiting.get_mut(&key(call)).and_then(VecDeque::pop_front);
        pairs.extend(partner.map(|partner| (partner, call)));
        partner.is_none()
    });
    old.extend(waiting.into_values().flatten());
    old.sort_by_key(|call| call.began);
    pairs
}
