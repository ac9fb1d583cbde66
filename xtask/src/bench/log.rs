//! What `--verbose` turns on.

/// Logs each compile, run and candidate to standard error.
pub fn start() {
    let log = tracing_subscriber::fmt().with_max_level(tracing::Level::DEBUG);
    log.with_timer(tracing_subscriber::fmt::time::uptime()).with_writer(std::io::stderr).init();
}
