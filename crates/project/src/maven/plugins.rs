//! What Mendel knows about Maven plugins: which need not run, and which read no project files.
//! Any other plugin runs, and is assumed to generate something from the project's files.

pub const COMPILER: &str = "maven-compiler-plugin";
pub const FAILSAFE: &str = "maven-failsafe-plugin";
pub const SUREFIRE: &str = "maven-surefire-plugin";

/// Checkers, formatters, coverage, reports and packaging: none changes what a test sees.
/// Taking them out of the build also saves loading them.
pub const SKIPPED: &[&str] = &[
    "animal-sniffer-maven-plugin",
    "apache-rat-plugin",
    "bnd-maven-plugin",
    "central-publishing-maven-plugin",
    "clover-maven-plugin",
    "cobertura-maven-plugin",
    "cyclonedx-maven-plugin",
    "dependency-check-maven",
    "duplicate-finder-maven-plugin",
    "editorconfig-maven-plugin",
    "findbugs-maven-plugin",
    "flatten-maven-plugin",
    "fmt-maven-plugin",
    "forbiddenapis",
    "formatter-maven-plugin",
    "git-build-hook-maven-plugin",
    "git-code-format-maven-plugin",
    "githook-maven-plugin",
    "googleformatter-maven-plugin",
    "impsort-maven-plugin",
    "jacoco-maven-plugin",
    "japicmp-maven-plugin",
    "license-maven-plugin",
    "maven-artifact-plugin",
    "maven-bundle-plugin",
    "maven-checkstyle-plugin",
    "maven-deploy-plugin",
    "maven-enforcer-plugin",
    FAILSAFE,
    "maven-gpg-plugin",
    "maven-install-plugin",
    "maven-jar-plugin",
    "maven-javadoc-plugin",
    "maven-pmd-plugin",
    "maven-site-plugin",
    "maven-source-plugin",
    SUREFIRE,
    "maven-toolchains-plugin",
    "modernizer-maven-plugin",
    "moditect-maven-plugin",
    "prettier-maven-plugin",
    "revapi-maven-plugin",
    "rewrite-maven-plugin",
    "sortpom-maven-plugin",
    "spdx-maven-plugin",
    "spotbugs-maven-plugin",
    "spotless-maven-plugin",
    "spring-javaformat-maven-plugin",
    "tidy-maven-plugin",
    "versions-maven-plugin",
];

/// Groups whose jars are not resolved for a plugin: checkers inside javac, and Surefire's providers.
pub const SKIPPED_GROUPS: &[&str] = &[
    "com.google.errorprone",
    "com.uber.nullaway",
    "org.apache.maven.surefire",
    "org.checkerframework",
    "tech.picnic.error-prone",
];

/// Whether a goal's result follows from the poms and the filtered resources alone.
pub fn is_predictable(plugin: &str, goal: &str) -> bool {
    match plugin {
        "maven-resources-plugin" => matches!(goal, "resources" | "testResources"),
        "build-helper-maven-plugin"
        | "buildnumber-maven-plugin"
        | "directory-maven-plugin"
        | "git-commit-id-maven-plugin"
        | "git-commit-id-plugin"
        | "maven-clean-plugin"
        | "maven-dependency-plugin"
        | "maven-remote-resources-plugin"
        | "os-maven-plugin" => true,
        _ => false,
    }
}
