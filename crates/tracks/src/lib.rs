//! Reads the tracks of animals, as trackers and spreadsheets save them.
//!
//! A file is a table with a row for each animal in each frame, or is in the Jülich text format. Reading
//! goes from bytes to text (`encoding`), finds the columns (`layout`), reads each row (`rows`), and sorts
//! the rows into frames (`frames`). What is ambiguous is an error, and what was assumed is a note.
//!
//! This crate is a part of the `limbic` program, and may change in any release.

#![doc(hidden)]

mod animals;
mod column;
pub mod encoding;
mod error;
mod frames;
mod heading;
mod layout;
mod number;
mod number_table;
mod preamble;
mod rows;
#[cfg(test)]
mod tests;
mod unit;

pub use column::Column;
pub use error::ReadError;
pub use heading::ColumnRole;
pub use number_table::{NumberTable, TableError};
pub use unit::Unit;

use error::ParseError;
use glam::{DVec3, Vec3};
use layout::TableLayout;
use std::borrow::Cow;
use std::ops::Range;
use std::path::Path;

/// The columns with which the tracks of a Limbic run begin.
pub const RUN_COLUMNS: [&str; 12] =
    ["step", "t", "population", "id", "x", "y", "z", "vx", "vy", "vz", "action", "affect"];

/// How files begin that are often mistaken for tables.
const NOT_TEXT: [(&[u8], &str); 6] = [
    (b"PK\x03\x04", "a workbook or a zip archive"),
    (b"\xd0\xcf\x11\xe0", "an Excel workbook"),
    (b"\x1f\x8b", "compressed with gzip"),
    (b"PAR1", "a Parquet file"),
    (b"\x89HDF", "an HDF5 file"),
    (b"glTF", "an animation"),
];

/// What a file may not say for itself.
#[derive(Clone, Debug, Default)]
pub struct Options {
    /// Frames per second.
    pub fps: Option<f64>,
    /// The unit of the positions.
    pub unit: Option<Unit>,
    /// The headings of columns that do not have a usual name.
    pub columns: Vec<(ColumnRole, String)>,
    /// Whether to keep the columns that have no role, as [`Tracks::columns`].
    pub keep_others: bool,
}

/// One of the animals in a file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Animal {
    /// An index into [`Tracks::populations`].
    pub population: usize,
    /// What the file calls it.
    pub id: String,
}

/// One animal in one frame.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Fix {
    /// An index into [`Tracks::animals`].
    pub animal: u32,
    /// Its index in each of [`Tracks::columns`].
    pub row: u32,
    /// In metres if [`Tracks::in_metres`], otherwise as written.
    pub position: DVec3,
    /// As written, or else the backward difference per second. An animal that was not in the frame
    /// before has none.
    pub velocity: Option<Vec3>,
}

/// One moment of a recording.
#[derive(Clone, Debug, PartialEq)]
pub struct Frame {
    /// In seconds.
    pub time: f64,
    /// Its part of [`Tracks::fixes`], which is in order of animal.
    pub fixes: Range<usize>,
}

/// The contents of a file, in an order that does not depend on that of its rows.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Tracks {
    /// Their names, in order of their lowest ids. A file that names none has one, `all`.
    pub populations: Vec<String>,
    /// In order of population, then of id.
    pub animals: Vec<Animal>,
    /// In order of time.
    pub frames: Vec<Frame>,
    /// In order of time, then of animal.
    pub fixes: Vec<Fix>,
    /// The other columns, if they were asked for.
    pub columns: Vec<Column>,
    /// The usual time between frames in seconds, if there are two.
    pub interval: Option<f64>,
    /// Whether the unit of length was known, and so has been converted to metres.
    pub in_metres: bool,
    /// Whether the velocities are the file's own.
    pub has_velocities: bool,
    /// Whether it has the columns of a Limbic run.
    pub is_run: bool,
    /// What was assumed or left out, for the user to hear.
    pub notes: Vec<String>,
}

impl Tracks {
    /// Reads a file.
    pub fn read(path: &Path, options: &Options) -> Result<Self, ReadError> {
        let name = path.display().to_string();
        let bytes = std::fs::read(path).map_err(|error| {
            ParseError::new(format!("cannot read it: {error}"), "name a file of tracks")
                .within(&name, "")
        })?;
        Self::parse(&name, bytes, options)
    }

    /// Reads the contents of a file. Messages call it `name`.
    pub fn parse(name: &str, bytes: Vec<u8>, options: &Options) -> Result<Self, ReadError> {
        let mut notes = Vec::new();
        let text = table_text(&bytes, &mut notes).map_err(|error| error.within(name, ""))?;
        let text = text.strip_prefix('\u{feff}').unwrap_or(&text);
        let read = || {
            let layout = TableLayout::find(text, options, &mut notes)?;
            let rows = rows::read(text, &layout, options.keep_others)?;
            frames::assemble(text, &layout, rows, notes)
        };
        read().map_err(|error| error.within(name, text))
    }

    /// For each animal, its times and fixes in order.
    pub fn paths(&self) -> Vec<Vec<(f64, &Fix)>> {
        let mut paths = vec![Vec::new(); self.animals.len()];
        for frame in &self.frames {
            for fix in &self.fixes[frame.fixes.clone()] {
                paths[fix.animal as usize].push((frame.time, fix));
            }
        }
        paths
    }

    /// The least and the greatest of each coordinate.
    pub fn bounds(&self) -> [DVec3; 2] {
        let mut low = DVec3::MAX;
        let mut high = DVec3::MIN;
        for fix in &self.fixes {
            low = low.min(fix.position);
            high = high.max(fix.position);
        }
        [low, high]
    }
}

/// The text of a table, which older trackers and spreadsheets save as Latin-1.
fn table_text<'a>(bytes: &'a [u8], notes: &mut Vec<String>) -> Result<Cow<'a, str>, ParseError> {
    if let Some((_, what)) = NOT_TEXT.iter().find(|(start, _)| bytes.starts_with(start)) {
        return Err(ParseError::new(format!("this is {what}, not text"), "save the table as CSV"));
    }
    match encoding::decode(bytes) {
        Ok(text) => Ok(text),
        Err(error) if error.is_utf_16 => Err(ParseError::new(
            format!("its UTF-16 text is damaged or cut short on line {}", error.line),
            "save it again, as UTF-8",
        )),
        Err(_) => {
            notes.push("the file is not UTF-8, so its names were read as Latin-1".to_owned());
            Ok(encoding_rs::mem::decode_latin1(bytes))
        }
    }
}
