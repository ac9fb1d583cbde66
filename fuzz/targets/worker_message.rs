//! Reads bytes as what a runner sends: a recording in JSON, and the records of the value probes.

#![no_main]

use mendel_java::recording::Recording;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if let Ok(recording) = serde_json::from_slice::<Recording>(bytes) {
        recording.escaped.iter().for_each(|thrown| drop(thrown.headline()));
        recording.watched.iter().flat_map(|it| &it.arguments).for_each(|value| drop(value.brief()));
    }
    mendel_review::count_values(bytes);
});
