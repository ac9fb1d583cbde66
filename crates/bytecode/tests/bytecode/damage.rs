//! Damaged input gives an error, never a panic.

use mendel_bytecode::{ClassError, ClassInfo, instrument};

use crate::support::{ALL, JDKS};

#[test]
fn other_files_are_not_classes() {
    assert_eq!(ClassInfo::read(b"PK\x03\x04"), Err(ClassError::NotAClass));
    assert_eq!(instrument(b"", ALL), Err(ClassError::NotAClass));
}

#[test]
fn a_class_that_is_cut_anywhere_is_an_error() {
    let bytes = &JDKS[0].programs["ExitScenarios"];
    for length in 4..bytes.len() {
        assert_eq!(ClassInfo::read(&bytes[..length]), Err(ClassError::Truncated));
    }
}

#[test]
fn seeded_corruption_never_panics() {
    let mut state = 0x9E37_79B9_7F4A_7C15_u64;
    let mut random = move || {
        state ^= state << 13;
        state ^= state >> 7;
        state ^= state << 17;
        (state >> 16) as usize
    };
    let (mut accepted, mut refused) = (0, 0);
    for original in JDKS[0].programs.values() {
        for _ in 0..1_000 {
            let mut bytes = original.clone();
            for _ in 0..=random() % 3 {
                let position = random() % bytes.len();
                let choices = [0, 0xFF, bytes[position].wrapping_add(1), random() as u8];
                bytes[position] = choices[random() % choices.len()];
            }
            let was_readable = ClassInfo::read(&bytes).is_ok();
            match instrument(&bytes, ALL) {
                Ok(probed) if was_readable => {
                    ClassInfo::read(&probed.bytes).unwrap();
                    accepted += 1;
                }
                _ => refused += 1,
            }
        }
    }
    assert!(accepted > 1_000 && refused > 1_000, "{accepted} accepted, {refused} refused");
}
