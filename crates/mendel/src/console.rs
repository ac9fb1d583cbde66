//! Standard output for results and standard error for everything else.
//! Colours are dropped where the stream or `NO_COLOR` wants none, and a closed pipe is no error.

use std::fmt::Display;
use std::io::{self, Write};

use mendel_report::style::{ERROR, WARNING, paint};

use crate::exit::Error;

/// Prints text that may hold colours.
pub fn print_styled(text: &str) -> Result<(), Error> {
    print_to(anstream::stdout().lock(), text)
}

/// Prints text byte for byte.
pub fn print(text: &str) -> Result<(), Error> {
    print_to(io::stdout().lock(), text)
}

pub fn print_to(mut stream: impl Write, text: &str) -> Result<(), Error> {
    match stream.write_all(text.as_bytes()).and_then(|()| stream.flush()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(Error::Output(error)),
        _ => Ok(()),
    }
}

pub fn status(message: impl Display) {
    // If standard error is gone, there is nowhere left to say so.
    let _ = anstream::stderr().write_all(format!("{message}\n").as_bytes());
}

pub fn warning(message: impl Display) {
    status(format!("{} {message}", paint(WARNING, "warning:")));
}

pub fn error(message: impl Display) {
    status(format!("{} {message}", paint(ERROR, "error:")));
}
