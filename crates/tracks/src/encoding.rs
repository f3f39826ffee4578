//! From bytes to text, for tracks and for scenarios.

use encoding_rs::{UTF_8, UTF_16BE, UTF_16LE};
use std::borrow::Cow;

/// Some bytes are not Unicode text.
#[derive(Debug, PartialEq, Eq)]
pub struct NotUnicode {
    /// The first line that is not, counting from 1.
    pub line: usize,
    /// Whether they begin as UTF-16, and so are damaged rather than in an older encoding.
    pub is_utf_16: bool,
}

/// Reads UTF-8 or UTF-16, with or without a byte-order mark. A mark stays in the text.
pub fn decode(bytes: &[u8]) -> Result<Cow<'_, str>, NotUnicode> {
    // `encoding_rs` does not look for UTF-16 without a mark, and statistical detectors misjudge tables of numbers.
    let encoding = match bytes {
        [0xff, 0xfe, ..] | [1..=255, 0, 1..=255, 0, ..] => UTF_16LE,
        [0xfe, 0xff, ..] | [0, 1..=255, 0, 1..=255, ..] => UTF_16BE,
        _ => UTF_8,
    };
    let (text, is_malformed) = encoding.decode_without_bom_handling(bytes);
    if !is_malformed {
        return Ok(text);
    }
    let sound = text.split(char::REPLACEMENT_CHARACTER).next().unwrap_or_default();
    Err(NotUnicode { line: sound.split('\n').count(), is_utf_16: encoding != UTF_8 })
}
