//! What is recorded of clocks and random sources, and how clocks are shifted.

use std::time::{SystemTime, UNIX_EPOCH};

use mendel_java::value::Value;

use crate::scenario::{record, record_on};
use crate::support::{ALL, JDKS};

const CLASS: &str = "AmbientScenarios";
const DAY: i64 = 86_400_000;

#[test]
fn every_clock_is_noted_and_shifted_once() {
    let now = SystemTime::now().duration_since(UNIX_EPOCH).unwrap().as_millis() as i64;
    for (jdk, shift) in JDKS.iter().flat_map(|jdk| [(jdk, 0), (jdk, 400 * DAY)]) {
        let recording = record_on(jdk, ALL, CLASS, "clocks", shift);
        assert!(recording.read_clock && !recording.read_random);
        let Value::Array { items, .. } = &recording.watched[0].arguments[0] else { panic!() };
        for (position, item) in items.iter().enumerate() {
            let Value::Long { value } = item else { panic!() };
            assert!((value - now - shift).abs() < 2 * DAY, "reading {position} is {value}");
        }
    }
}

#[test]
fn fixed_times_and_seeded_sources_are_not_noted() {
    for recording in record(CLASS, "fixed") {
        assert!(!recording.read_clock && !recording.read_random);
        assert_eq!(recording.escaped, []);
    }
}

#[test]
fn unseeded_sources_are_noted() {
    for scenario in ["random", "secureRandom", "shuffle", "reference"] {
        assert!(
            record(CLASS, scenario).iter().all(|recording| recording.read_random),
            "{scenario}"
        );
    }
}
