//! Decodes and replays a trace. The first byte says how many of the others describe its objects.

#![no_main]

use base64::prelude::{BASE64_STANDARD, Engine};
use mendel_java::recording::{Trace, TracePart};
use mendel_symbolic::{Options, Program, replay};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Some((&length, rest)) = bytes.split_first() else { return };
    let Some((objects, events)) = rest.split_at_checked(length.into()) else { return };
    let [objects, events] = [objects, events].map(|it| BASE64_STANDARD.encode(it));
    let parts = vec![TracePart { objects, events, cut: false }.into()];
    replay(&Program::new(), &Trace { parts }, &Options::default());
});
