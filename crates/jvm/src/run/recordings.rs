//! Joins recordings, so that a test's own follows that of its class's set-up.
//! The result is what one recording over both would have held.

use mendel_java::recording::Recording;

pub(super) fn append(earlier: &mut Recording, later: Recording) {
    if *earlier == Recording::default() {
        *earlier = later;
        return;
    }
    earlier.watched.retain(|old| later.watched.iter().all(|new| new.site != old.site));
    earlier.watched.extend(later.watched);
    // A log with a hole in it would pass for a complete one up to its end.
    if !earlier.log_cut {
        earlier.log.extend(later.log);
    }
    earlier.log_cut |= later.log_cut;
    earlier.escaped.extend(later.escaped);
    earlier.felt.extend(later.felt);
    earlier.lines.extend(later.lines);
    earlier.lines.sort_unstable();
    earlier.lines.dedup();
    for stub in later.stubs {
        if !earlier.stubs.contains(&stub) {
            earlier.stubs.push(stub);
        }
    }
    earlier.trace.parts.extend(later.trace.parts);
    earlier.read_clock |= later.read_clock;
    earlier.read_random |= later.read_random;
}
