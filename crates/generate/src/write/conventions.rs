//! Which framework and which assertions a project's tests use.

use mendel_bytecode::{ClassInfo, Operand};

use crate::subject::Site;

const JUPITER: &str = "org.junit.jupiter.api.Assertions";
const JUNIT_4: &str = "org.junit.Assert";
const JUNIT_3: &str = "junit.framework.Assert";
const TESTNG: &str = "org.testng.Assert";
const LIBRARIES: [&str; 3] = [
    "org.assertj.core.api.Assertions",
    "com.google.common.truth.Truth",
    "org.hamcrest.MatcherAssert",
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Framework {
    Jupiter,
    JUnit4,
    JUnit3,
    TestNg,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Conventions {
    pub framework: Framework,
    /// A class of the framework's own assertions.
    pub own_assertions: &'static str,
    /// A class of the assertions that the tests call most.
    pub assertions: &'static str,
    /// JUnit 4 has it from 4.13 on.
    pub has_assert_throws: bool,
}

impl Conventions {
    /// Without tests to go by, the newest JUnit on the class path is taken.
    pub fn of(site: &Site, tests: &[ClassInfo]) -> Self {
        let instructions =
            tests.iter().flat_map(|class| &class.methods).flat_map(|it| &it.instructions);
        let owners = instructions.filter_map(|it| {
            if let Operand::Member(member) = &it.operand { Some(&member.owner) } else { None }
        });
        let owners = Vec::from_iter(owners);
        let uses = |class: &str| owners.iter().filter(|owner| owner.starts_with(class)).count();
        // Only Jupiter runs a test class that is not public.
        let is_hidden = |it: &&ClassInfo| it.name.ends_with("Test") && it.access & 1 == 0;
        let frameworks = [
            (Framework::TestNg, TESTNG, uses(TESTNG)),
            (Framework::JUnit3, JUNIT_3, 20 * uses("junit.framework.TestCase")),
            (Framework::JUnit4, JUNIT_4, uses(JUNIT_4)),
            (Framework::Jupiter, JUPITER, uses(JUPITER) + tests.iter().filter(is_hidden).count()),
        ];
        let is_present = |it: &(Framework, &str, usize)| {
            site.has_class(it.1) && (it.0 != Framework::JUnit3 || uses(JUNIT_4) == 0)
        };
        let chosen = frameworks.into_iter().filter(is_present).max_by_key(|it| it.2);
        let (framework, own_assertions, _) = chosen.unwrap_or(frameworks[2]);
        let all = LIBRARIES.into_iter().chain([own_assertions]);
        Self {
            framework,
            own_assertions,
            assertions: all.max_by_key(|class| uses(class)).unwrap_or(own_assertions),
            has_assert_throws: framework == Framework::Jupiter
                || site.has_class(if framework == Framework::TestNg {
                    "org.testng.Assert$ThrowingRunnable"
                } else {
                    "org.junit.function.ThrowingRunnable"
                }),
        }
    }
}
