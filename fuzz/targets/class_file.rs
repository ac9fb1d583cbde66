//! Reads a class file in every way, and gives it all probes.

#![no_main]

use mendel_bytecode::{ClassInfo, Probes, digest, faults, goals, instrument};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if let Ok(info) = ClassInfo::read(bytes) {
        let _ = (digest::declarations(bytes, &info), goals(bytes), faults(bytes));
    }
    let watching = Probes {
        calls: true,
        exits: true,
        lines: true,
        entries: true,
        ambient: true,
        values: Some(0),
        ..Probes::NONE
    };
    let searching = Probes { guard: true, coverage: Some(0), faults: Some(0), ..Probes::NONE };
    for probes in [watching, searching, Probes { trace: true, ..Probes::NONE }] {
        let _ = instrument(bytes, probes);
    }
});
