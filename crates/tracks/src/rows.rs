//! Reading each row below the header.

use crate::animals::AnimalIndex;
use crate::error::{ParseError, quoted};
use crate::layout::TableLayout;
use crate::number::{self, DecimalMarks, bare};
use crate::{Column, ColumnRole, Fix};
use csv::StringRecord;
use glam::DVec3;

/// When a row was, and where it is in the file.
#[derive(Clone, Copy)]
pub(crate) struct RowTime {
    /// The frame if the file has frames, otherwise the time.
    pub(crate) moment: f64,
    /// Not a number if the row has none.
    pub(crate) time: f64,
    pub(crate) offset: usize,
}

#[derive(Default)]
pub(crate) struct Rows {
    /// One for each row that has a position.
    pub(crate) fixes: Vec<Fix>,
    pub(crate) row_times: Vec<RowTime>,
    /// The rows that have none. They still show that there was a frame.
    pub(crate) lost: Vec<RowTime>,
    pub(crate) animal_index: AnimalIndex,
    pub(crate) columns: Vec<Column>,
}

struct RowReader<'a> {
    layout: &'a TableLayout,
    others: Vec<usize>,
    marks: DecimalMarks,
    rows: Rows,
}

pub(crate) fn read(
    text: &str,
    layout: &TableLayout,
    keep_others: bool,
) -> Result<Rows, ParseError> {
    let others: Vec<_> = layout.others().filter(|_| keep_others).collect();
    let columns =
        others.iter().map(|column| Column::new(&layout.headings[*column].written)).collect();
    let mut reader = RowReader {
        layout,
        others,
        marks: DecimalMarks::default(),
        rows: Rows { columns, ..Rows::default() },
    };
    let body = &text[layout.start..];
    let mut record = StringRecord::new();
    let mut take = |record: &StringRecord, offset: usize| {
        reader.row(record, layout.start + offset).map_err(|error| error.at(layout.start + offset))
    };
    if let Some(delimiter) = layout.delimiter {
        let mut table = csv::ReaderBuilder::new();
        let mut table = table
            .delimiter(delimiter)
            .has_headers(false)
            .flexible(true)
            .from_reader(body.as_bytes());
        let broken = |error: csv::Error| ParseError::new(error.to_string(), "save the file again");
        while table.read_record(&mut record).map_err(broken)? {
            take(&record, record.position().map_or(0, |position| position.byte() as usize))?;
        }
    } else {
        for (offset, line) in crate::preamble::lines(body) {
            record.clear();
            record.extend(line.split_whitespace());
            take(&record, offset)?;
        }
    }
    reader.marks.check(text, layout.delimiter == Some(b';'))?;
    if !layout.is_run {
        reader.rows.animal_index.check(text)?;
    }
    Ok(reader.rows)
}

impl RowReader<'_> {
    fn row(&mut self, record: &StringRecord, offset: usize) -> Result<(), ParseError> {
        self.check_quotes(record)?;
        if self.is_not_data(record) {
            return Ok(());
        }
        self.check_width(record)?;
        let layout = self.layout;
        let cell = |role| layout.column(role).map(|column| bare(&record[column]));
        let number = |role| cell(role).map_or(Ok(None), |cell| self.number(role, cell));
        let vector = |[x, y, z]: [ColumnRole; 3]| {
            let height = if layout.column(z).is_some() { number(z)? } else { Some(0.0) };
            Ok(number(x)?.zip(number(y)?).zip(height).map(|((x, y), z)| DVec3::new(x, y, z)))
        };
        let position: Option<DVec3> = vector([ColumnRole::X, ColumnRole::Y, ColumnRole::Z])?;
        let velocity = vector([ColumnRole::Vx, ColumnRole::Vy, ColumnRole::Vz])?
            .map(|velocity| velocity.as_vec3());
        let frame = number(ColumnRole::Frame)?;
        let time = number(ColumnRole::Time)?;
        if let Some(frame) = frame.filter(|frame| frame.fract() != 0.0) {
            let help = "if these are times, say so with --column time=HEADING";
            return Err(ParseError::new(format!("the frame {frame} is not a whole number"), help));
        }
        let (clock, moment) = if layout.column(ColumnRole::Frame).is_some() {
            (ColumnRole::Frame, frame)
        } else {
            (ColumnRole::Time, time)
        };
        // Adding zero turns −0 into 0.
        let row_time = moment.map(|moment| RowTime {
            moment: moment + 0.0,
            time: time.unwrap_or(f64::NAN),
            offset,
        });
        let Some(position) = position else {
            self.rows.lost.extend(row_time);
            return Ok(());
        };
        let lacking = |role| {
            ParseError::new(
                format!("this row has a position but no {role}"),
                "fill in the cell, or remove the row",
            )
        };
        let row_time = row_time.ok_or_else(|| lacking(clock))?;
        let id = cell(ColumnRole::Id).unwrap_or("1");
        if number::is_missing(id) {
            return Err(lacking(ColumnRole::Id));
        }
        let row = u32::try_from(self.rows.fixes.len())
            .map_err(|_| ParseError::new("there are too many rows", "split the file"))?;
        for role in [ColumnRole::X, ColumnRole::Y] {
            self.marks.see(cell(role).unwrap_or_default(), offset);
        }
        let animal = self.rows.animal_index.add(
            cell(ColumnRole::Population).unwrap_or_default(),
            id,
            offset,
        );
        self.rows.fixes.push(Fix { animal, row, position, velocity });
        self.rows.row_times.push(row_time);
        for (column, index) in self.rows.columns.iter_mut().zip(&self.others) {
            column.push(bare(&record[*index]));
        }
        Ok(())
    }

    /// A cell in metres or seconds, unless it is missing.
    fn number(&self, role: ColumnRole, cell: &str) -> Result<Option<f64>, ParseError> {
        let scaled = number::parse(cell).map(|value| value * self.layout.scale(role));
        let value = scaled.or_else(|| number::clock(cell).filter(|_| role == ColumnRole::Time));
        if value.is_some() || number::is_missing(cell) {
            return Ok(value);
        }
        let heading = quoted(self.layout.heading(role).map_or("", |heading| &heading.written));
        let help = match role {
            ColumnRole::Time => "write times as seconds, or as hours:minutes:seconds",
            _ => "write a plain number such as -1234.5, or leave the cell empty if it is not known",
        };
        Err(ParseError::new(
            format!("{} under {heading} is not a usable number", quoted(cell)),
            help,
        ))
    }

    /// Whether it is an empty row, a comment, or the header again where files have been joined.
    fn is_not_data(&self, record: &StringRecord) -> bool {
        let first = bare(record.get(0).unwrap_or_default());
        let headings = &self.layout.headings;
        if first.starts_with('#') || first.starts_with("```") {
            // `#3` can be an id, and `#N/A` a lost position.
            let could_be_row = self.layout.delimiter.is_some() && record.len() >= headings.len();
            let names =
                [ColumnRole::Id, ColumnRole::Population].map(|role| self.layout.column(role));
            let is_error = first.ends_with(['!', '?']) || number::is_missing(first);
            return !(could_be_row && (names.contains(&Some(0)) || is_error));
        }
        let cells = || record.iter().map(bare);
        let first = first.trim_start_matches('\u{feff}');
        first.is_empty() && cells().all(|cell| cell.trim_matches('\x1a').is_empty())
            || first == headings[0].written
                && cells()
                    .skip(1)
                    .take(headings.len() - 1)
                    .eq(headings[1..].iter().map(|heading| &heading.written))
    }

    /// A quote that is never closed would swallow the rows after it.
    fn check_quotes(&self, record: &StringRecord) -> Result<(), ParseError> {
        let Some(delimiter) = self.layout.delimiter.map(char::from) else { return Ok(()) };
        let holds_row = |cell: &str| {
            cell.split(['\n', '\r'])
                .skip(1)
                .any(|line| line.split(delimiter).count() >= self.layout.headings.len())
        };
        let has_break = record.as_slice().bytes().any(|byte| byte == b'\n' || byte == b'\r');
        if has_break && record.iter().any(holds_row) {
            return Err(ParseError::new(
                "a quote opens on this line and does not close",
                "close it or remove it",
            ));
        }
        Ok(())
    }

    fn check_width(&self, record: &StringRecord) -> Result<(), ParseError> {
        let cells = record.len();
        let width = self.layout.headings.len();
        let help = match self.layout.delimiter {
            _ if cells < width => {
                "complete the row or remove it; if it is the last, the file may have been cut off"
            }
            _ if record.iter().skip(width).all(|cell| bare(cell).is_empty()) => return Ok(()),
            Some(b',') => {
                "give every column a heading; numbers with decimal commas need semicolons between them"
            }
            _ => "give every column a heading",
        };
        let plural = if cells == 1 { "" } else { "s" };
        Err(ParseError::new(
            format!("this row has {cells} cell{plural} where the table has {width} columns"),
            help,
        ))
    }
}
