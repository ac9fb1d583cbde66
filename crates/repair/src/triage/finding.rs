//! A verdict on a broken test that gets no patch, and the facts that every entry shows.

use mendel_java::recording::Frame;
use mendel_jvm::{TestResult, Verdict};

use crate::blame::Blame;
use crate::lab::{Stub, Version};
use crate::result::{MainChange, Outcome, Place, StackLine};
use crate::scene::first_part;
use crate::survey::Symptom;

/// A stack overflow repeats itself long before this.
const LONGEST_STACK: usize = 12;

#[derive(Clone, Debug)]
pub struct Finding {
    pub outcome: Outcome,
    pub reason: String,
    /// Given if the verdict is about a later failure than the test's first.
    pub diagnosis: Option<Diagnosis>,
}

impl Finding {
    pub fn new(outcome: Outcome, reason: impl Into<String>) -> Self {
        Self { outcome, reason: reason.into(), diagnosis: None }
    }

    pub fn about(self, diagnosis: Diagnosis) -> Self {
        Self { diagnosis: Some(diagnosis), ..self }
    }
}

/// What went wrong in one run, where, and which change it goes back to.
#[derive(Clone, Debug, Default)]
pub struct Diagnosis {
    pub failure: String,
    pub place: Option<Place>,
    pub stack: Vec<StackLine>,
    pub changes: Vec<MainChange>,
}

impl Diagnosis {
    pub fn of_symptom(version: &Version, blame: &Blame, symptom: &Symptom) -> Self {
        match symptom {
            Symptom::Fails(result) => Self::of_run(version, blame, result),
            Symptom::DoesNotCompile(stub) => Self::of_stub(stub),
        }
    }

    pub fn of_stub(stub: &Stub) -> Self {
        Self { failure: stub.error.clone(), place: Some(stub.place.clone()), ..Self::default() }
    }

    pub fn of_run(version: &Version, blame: &Blame, result: &TestResult) -> Self {
        if let Some(stub) = version.stub_reached_by(result) {
            return Self::of_stub(stub);
        }
        let (failure, frames) = match &result.verdict {
            Verdict::Failed(thrown) => {
                let thrown = first_part(thrown);
                // The deepest cause that runs through the tests says most about what happened.
                let in_tests =
                    |stack: &[Frame]| stack.iter().any(|frame| version.is_test_class(&frame.class));
                let deepest = thrown.causes().filter(|cause| in_tests(&cause.stack)).last();
                let witness = deepest.or(result.recording.escaped.last()).unwrap_or(thrown);
                (thrown.headline(), witness.stack.as_slice())
            }
            Verdict::Hung(stack) => ("it does not end".into(), stack.as_slice()),
            Verdict::Exited(Some(status)) => {
                (format!("it ends the JVM with status {status}"), &[][..])
            }
            Verdict::Exited(None) => ("it crashes the JVM".into(), &[][..]),
            Verdict::OutOfMemory => ("it runs out of memory".into(), &[][..]),
            Verdict::Flooded => ("it floods standard output".into(), &[][..]),
            Verdict::Passed | Verdict::Skipped => (String::new(), &[][..]),
        };
        Self::at(version, blame, result, failure, frames)
    }

    pub fn at(
        version: &Version,
        blame: &Blame,
        result: &TestResult,
        failure: String,
        frames: &[Frame],
    ) -> Self {
        let in_tests =
            |frame: &Frame| Some(version.place(version.file_of(&frame.class)?, frame.line?));
        let in_main = |frame: &Frame| {
            Some(Place { file: version.lab.side.main_file(&frame.class)?, line: frame.line? })
        };
        let own = frames
            .iter()
            .rfind(|frame| frame.method == result.id.method && version.is_test_class(&frame.class));
        let declared = || {
            version.test_method(&result.id).map(|method| {
                version.place(&method.unit.path, method.child("body").unwrap_or(method).line())
            })
        };
        let place =
            own.and_then(in_tests).or_else(|| frames.iter().find_map(in_tests)).or_else(declared);

        let end = frames
            .iter()
            .rposition(|frame| version.is_test_class(&frame.class))
            .map_or(frames.len(), |last| last + 1);
        let mut shown: Vec<&Frame> = Vec::new();
        for frame in &frames[..end] {
            let is_framework = frame.is_in_test_framework()
                || ["jdk.internal.", "sun.reflect."]
                    .iter()
                    .any(|start| frame.class.starts_with(start));
            if !shown.contains(&frame) && !is_framework {
                shown.push(frame);
            }
        }
        if shown.len() > LONGEST_STACK {
            shown.drain(LONGEST_STACK - 2..shown.len() - 2);
        }
        let line = |frame: &Frame| StackLine {
            frame: frame.clone(),
            place: in_tests(frame).or_else(|| in_main(frame)),
        };
        let changes =
            blame.behind(&result.recording, frames, &format!("{failure} {}", result.id.method));
        Self { failure, place, stack: shown.into_iter().map(line).collect(), changes }
    }
}
