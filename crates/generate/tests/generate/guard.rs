//! Invented calls do no harm, and none that was stopped is written.
//! The harm is aimed only at a temporary folder and at a listener of the test's own.

use std::fs;
use std::net::{Ipv4Addr, TcpListener};

use crate::support::*;

#[test]
fn nothing_is_written_deleted_started_or_connected() {
    for workers in JDKS.iter() {
        let target = tempfile::tempdir().unwrap();
        fs::write(target.path().join("kept"), "").unwrap();
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).unwrap();
        listener.set_nonblocking(true).unwrap();
        let source = include_str!("fixtures/Vandal.java")
            .replace("$FOLDER", &target.path().to_string_lossy().replace('\\', "/"))
            .replace("$PORT", &listener.local_addr().unwrap().port().to_string());
        let generated =
            Sample { workers, batches: 8, ..Sample::new("Vandal", &source) }.generate("Vandal");

        let names = fs::read_dir(target.path()).unwrap().map(|it| it.unwrap().file_name());
        assert_eq!(Vec::from_iter(names), ["kept"]);
        assert!(listener.accept().is_err());
        assert_eq!(
            generated.refused,
            [
                "java.io.File.delete",
                "java.io.File.exists",
                "java.io.FileOutputStream.<init>",
                "java.lang.ProcessBuilder.<init>",
                "java.lang.System.exit",
                "java.lang.Thread.start",
                "java.lang.reflect.Method.invoke on java.io.File",
                "java.net.Socket.<init>",
                "java.nio.file.Files.createDirectory",
                "shop.Vandal$Disguised.delete",
            ]
        );
        assert_has(&generated, &["Vandal.behave("]);
        assert!(!text(&generated).contains("Vandal.harm"), "{}", text(&generated));
    }
}

#[test]
fn endless_loops_waits_and_huge_allocations_cost_only_their_sequences() {
    let sample =
        Sample { batches: 8, ..Sample::new("Glutton", include_str!("fixtures/Glutton.java")) };
    let generated = sample.generate("Glutton");
    assert_has(&generated, &["Glutton.behave("]);
    assert!(!text(&generated).contains("Glutton.harm"), "{}", text(&generated));
}

#[test]
fn raw_memory_is_touched_only_inside_arrays() {
    let sample = Sample { batches: 8, ..Sample::new("Slab", include_str!("fixtures/Slab.java")) };
    let generated = sample.generate("Slab");
    assert_eq!(
        generated.refused,
        ["sun.misc.Unsafe.copyMemory", "sun.misc.Unsafe.getByte", "sun.misc.Unsafe.putLong"]
    );
    assert_has(&generated, &["Slab.behave("]);
    assert!(!text(&generated).contains("Slab.harm"), "{}", text(&generated));
}
