//! Why a file cannot be read, and on which line.

use std::fmt;

/// A file of tracks is malformed or ambiguous.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ReadError {
    place: String,
    message: String,
    help: String,
}

impl ReadError {
    /// The file, the line and what is wrong there.
    pub fn cause(&self) -> String {
        format!("{}: {}", self.place, self.message)
    }

    /// What to do about it.
    pub fn help(&self) -> &str {
        &self.help
    }
}

impl fmt::Display for ReadError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}\n  help: {}", self.cause(), self.help)
    }
}

impl std::error::Error for ReadError {}

/// An error whose place is an offset into the text. Lines are counted only when one is reported.
#[derive(Debug)]
pub(crate) struct ParseError {
    offset: Option<usize>,
    message: String,
    help: String,
}

impl ParseError {
    pub(crate) fn new(message: impl Into<String>, help: impl Into<String>) -> Self {
        Self { offset: None, message: message.into(), help: help.into() }
    }

    pub(crate) fn at(self, offset: usize) -> Self {
        Self { offset: Some(offset), ..self }
    }

    pub(crate) fn within(self, file: &str, text: &str) -> ReadError {
        let line = self.offset.map(|offset| format!(", line {}", line(text, offset)));
        let place = format!("{file}{}", line.unwrap_or_default());
        ReadError { place, message: self.message, help: self.help }
    }
}

/// The number of the first line at or after `offset` that has anything on it.
pub(crate) fn line(text: &str, offset: usize) -> usize {
    let bytes = text.as_bytes();
    let start = offset + bytes[offset..].iter().take_while(|byte| b"\r\n".contains(byte)).count();
    let ends_line = |index: &usize| match bytes[*index] {
        b'\r' => bytes.get(index + 1) != Some(&b'\n'),
        byte => byte == b'\n',
    };
    1 + (0..start).filter(ends_line).count()
}

/// Some of a file's text, short and safe enough for a terminal.
pub(crate) fn quoted(text: &str) -> String {
    let shown = text.chars().take(60).map(|letter| if letter.is_control() { ' ' } else { letter });
    let more = if text.chars().nth(60).is_some() { "…" } else { "" };
    format!("`{}{more}`", shown.collect::<String>())
}
