//! From bytes to text.

use crate::error::ParseError;

/// How files begin that are often mistaken for tables.
const NOT_TEXT: [(&[u8], &str); 6] = [
    (b"PK\x03\x04", "a workbook or a zip archive"),
    (b"\xd0\xcf\x11\xe0", "an Excel workbook"),
    (b"\x1f\x8b", "compressed with gzip"),
    (b"PAR1", "a Parquet file"),
    (b"\x89HDF", "an HDF5 file"),
    (b"glTF", "an animation"),
];

pub(crate) fn decode(bytes: Vec<u8>, notes: &mut Vec<String>) -> Result<String, ParseError> {
    if let Some((_, what)) = NOT_TEXT.iter().find(|(start, _)| bytes.starts_with(start)) {
        return Err(ParseError::new(format!("this is {what}, not text"), "save the table as CSV"));
    }
    let mut text = match bytes.as_slice() {
        [0xff, 0xfe, ..] | [1..=255, 0, 1..=255, 0, ..] => wide(&bytes, u16::from_le_bytes)?,
        [0xfe, 0xff, ..] | [0, 1..=255, 0, 1..=255, ..] => wide(&bytes, u16::from_be_bytes)?,
        _ => String::from_utf8(bytes).unwrap_or_else(|error| {
            notes.push("the file is not UTF-8, so its names were read as Latin-1".to_owned());
            error.as_bytes().iter().copied().map(char::from).collect()
        }),
    };
    if text.starts_with('\u{feff}') {
        text.remove(0);
    }
    Ok(text)
}

fn wide(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> Result<String, ParseError> {
    let (pairs, odd) = bytes.as_chunks();
    let text: Result<String, _> = char::decode_utf16(pairs.iter().copied().map(unit)).collect();
    text.ok().filter(|_| odd.is_empty()).ok_or_else(|| {
        ParseError::new("its UTF-16 text is damaged or cut short", "save it again, as UTF-8")
    })
}
