//! Finding the header among titles and comments, and the role of each of its columns.

use crate::error::{ParseError, line, quoted};
use crate::heading::{ColumnRole, Heading, bare_unit};
use crate::number::{self, bare};
use crate::{Options, RUN_COLUMNS, preamble};

/// How many lines may come before the header.
const DEEPEST: usize = 500;
/// How many rows of other names and of units may follow it. TrackMate writes three.
const MOST_SUBHEADINGS: usize = 3;

pub(super) struct TableHeader {
    /// Where it is or, if there is none, where the rows start.
    pub(super) offset: usize,
    pub(super) start: usize,
    pub(super) delimiter: Option<u8>,
    pub(super) headings: Vec<Heading>,
    pub(super) is_julich: bool,
}

/// A column that could have some role. The lower its rank, the likelier that is.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Candidate {
    rank: usize,
    column: usize,
}

fn cells(line: &str, delimiter: Option<u8>) -> Vec<String> {
    let Some(delimiter) = delimiter else {
        // `X (m)` is one heading.
        let joined = line.replace(" (", "(").replace(" [", "[");
        return joined.split_whitespace().map(|cell| bare(cell).to_owned()).collect();
    };
    let mut reader = csv::ReaderBuilder::new();
    let mut reader = reader.delimiter(delimiter).from_reader(line.as_bytes());
    reader.headers().into_iter().flatten().map(|cell| bare(cell).to_owned()).collect()
}

fn is_comment(line: &str) -> bool {
    line.trim_start().starts_with('#')
}

/// One bad cell is allowed, so that a damaged first row is refused and not passed over as a title.
fn is_julich_row(line: &str) -> bool {
    let cells: Vec<_> = line.split_whitespace().take(4).collect();
    let fits = |cell: &&&str| {
        number::is_missing(cell) || !cell.ends_with(',') && number::parse(cell).is_some()
    };
    let is_fraction = |cell: &&str| number::parse(cell).is_some_and(|value| value.fract() != 0.0);
    !is_comment(line)
        && cells.len() == 4
        && cells.iter().filter(fits).count() >= 3
        && !cells[..2].iter().any(is_fraction)
}

impl TableHeader {
    pub(super) fn find(
        text: &str,
        options: &Options,
        notes: &mut Vec<String>,
    ) -> Result<Self, ParseError> {
        let mut best: Option<(usize, Self)> = None;
        for (offset, line) in preamble::lines(text).take(DEEPEST) {
            if is_julich_row(line)
                && best.as_ref().is_none_or(|(_, header)| !header.rules_out_julich(text, options))
            {
                return Ok(Self::of_julich(offset, line));
            }
            let candidates = [Some(b','), Some(b';'), Some(b'\t'), Some(b'|'), None]
                .map(|delimiter| Self::of_line(offset, line, delimiter));
            for candidate in candidates {
                let score = candidate.score(options);
                if score >= 3 && candidate.heads_rows(text, options) {
                    return Ok(candidate.with_subheadings(text, options, notes));
                }
                // Of the lines that fall short, the nearest miss is the one to speak of.
                if best.as_ref().is_none_or(|(most, _)| score.min(2) > *most) {
                    best = Some((score.min(2), candidate));
                }
            }
        }
        let Some((_, header)) = best else {
            return Err(ParseError::new("the file is empty", "name a file of tracks"));
        };
        let names: Vec<_> =
            header.headings.iter().take(12).map(|heading| quoted(&heading.written)).collect();
        let help = "a table needs a row for each animal in each frame, under a header such as `frame,id,x,y`; \
            name other headings with --column x=HEADING, and project latitude and longitude to metres";
        let cause = format!(
            "found no header with x, y and a frame or time; this line has {}",
            names.join(", ")
        );
        Err(ParseError::new(cause, help).at(header.offset))
    }

    fn of_line(offset: usize, line: &str, delimiter: Option<u8>) -> Self {
        // A `#` with a delimiter after it is the heading of a column of row numbers.
        let names = line.strip_prefix('#').filter(|_| is_comment(line)).unwrap_or(line);
        let names = if delimiter.is_none() { names.trim_start_matches([' ', '#']) } else { names };
        let mut headings: Vec<_> =
            cells(names, delimiter).iter().map(|cell| Heading::new(cell)).collect();
        while headings.pop_if(|heading| heading.written.is_empty()).is_some() {}
        let starts_as_julich = matches!(&headings[..], [id, frame, ..]
            if ColumnRole::Id.rank(&id.name).is_some() && ColumnRole::Frame.rank(&frame.name).is_some());
        let is_julich =
            is_comment(line) && matches!(delimiter, None | Some(b'\t')) && starts_as_julich;
        let delimiter = delimiter.filter(|_| !is_julich);
        Self { offset, start: offset + line.len(), delimiter, headings, is_julich }
    }

    fn of_julich(offset: usize, first_row: &str) -> Self {
        let names = ["id", "frame", "x", "y"].into_iter().chain(std::iter::repeat(""));
        let headings = names.take(first_row.split_whitespace().count()).map(Heading::new).collect();
        Self { offset, start: offset, delimiter: None, headings, is_julich: true }
    }

    /// The columns that could have a role, the likeliest first.
    fn candidates(&self, role: ColumnRole, options: &Options) -> Vec<Candidate> {
        let chosen = |heading: &Heading| {
            let names = |name: &str| heading.written.eq_ignore_ascii_case(name.trim());
            options.columns.iter().find(|(_, name)| names(name)).map(|(role, _)| *role)
        };
        let is_named = options.columns.iter().any(|(named, _)| *named == role);
        let rank = |heading: &Heading| match chosen(heading) {
            Some(chosen) => (chosen == role).then_some(0),
            None => role.rank(&heading.name).filter(|_| !is_named),
        };
        let ranked = self
            .headings
            .iter()
            .zip(0..)
            .filter_map(|(heading, column)| Some(Candidate { rank: rank(heading)?, column }));
        let mut ranked: Vec<_> = ranked.collect();
        ranked.sort_unstable();
        ranked
    }

    /// 3 if it has both coordinates. Otherwise, up to 2 for how much it looks like a header.
    fn score(&self, options: &Options) -> usize {
        let has = |role: &ColumnRole| !self.candidates(*role, options).is_empty();
        if has(&ColumnRole::X) && has(&ColumnRole::Y) {
            3
        } else {
            ColumnRole::ALL.into_iter().filter(has).count().min(2)
        }
    }

    /// Whether it is a header after all, whose columns must not be taken for those of the Jülich format.
    fn rules_out_julich(&self, text: &str, options: &Options) -> bool {
        !is_comment(&text[self.offset..]) && self.score(options) >= 2
    }

    /// Whether rows follow it. A title or a comment can speak of x and y too.
    fn heads_rows(&self, text: &str, options: &Options) -> bool {
        let mut after = preamble::lines(&text[self.start..]).map(|(_, line)| line).peekable();
        let is_timed = [ColumnRole::Frame, ColumnRole::Time]
            .iter()
            .any(|role| !self.candidates(*role, options).is_empty());
        let is_plain = !is_comment(&text[self.offset..self.start]) && self.delimiter.is_some();
        if is_plain && is_timed || after.peek().is_none() {
            return true;
        }
        let x = self.candidates(ColumnRole::X, options)[0].column;
        after.find(|line| !is_comment(line)).is_some_and(|line| {
            let cells = cells(line, self.delimiter);
            let fits = cells.len() == self.headings.len() || self.delimiter.is_some();
            fits && cells
                .get(x)
                .is_some_and(|cell| number::parse(cell).is_some() || number::is_missing(cell))
        })
    }

    /// Passes over the rows without numbers that follow it, and takes any units from them.
    fn with_subheadings(mut self, text: &str, options: &Options, notes: &mut Vec<String>) -> Self {
        let after = self.start;
        let x = self.candidates(ColumnRole::X, options)[0].column;
        for (offset, row) in preamble::lines(&text[after..]).take(MOST_SUBHEADINGS) {
            let cells = cells(row, self.delimiter);
            let is_numeric = cells.iter().any(|cell| number::parse(cell).is_some());
            if is_numeric
                || is_comment(row)
                || cells.get(x).is_none_or(|cell| number::is_missing(cell))
            {
                break;
            }
            self.start = after + offset + row.len();
            if ColumnRole::X.rank(&Heading::new(&cells[x]).name).is_none() {
                notes.push(format!(
                    "line {} was read as a row of units",
                    line(text, after + offset)
                ));
                for (heading, cell) in self.headings.iter_mut().zip(&cells) {
                    heading.unit = heading
                        .unit
                        .take()
                        .or(bare_unit(cell).filter(|unit| !number::is_missing(unit)));
                }
            }
        }
        self
    }

    pub(super) fn is_run(&self) -> bool {
        self.headings.iter().take(RUN_COLUMNS.len()).map(|heading| &heading.written).eq(RUN_COLUMNS)
    }

    /// For each role, its column.
    pub(super) fn roles(
        &self,
        options: &Options,
        notes: &mut Vec<String>,
    ) -> Result<[Option<usize>; 10], ParseError> {
        // A run's signals can be called anything, such as `time` or `position.x`.
        if self.is_run() && options.columns.is_empty() {
            return Ok(std::array::from_fn(Some));
        }
        let name = |column: usize| quoted(&self.headings[column].written);
        let mut roles = [None; 10];
        for role in ColumnRole::ALL {
            let candidates = self.candidates(role, options);
            match (&candidates[..], options.columns.iter().find(|(named, _)| *named == role)) {
                ([], Some((_, wanted))) => {
                    let names: Vec<_> = (0..self.headings.len()).map(name).collect();
                    let cause = format!("there is no column called {}", quoted(wanted));
                    return Err(ParseError::new(
                        cause,
                        format!("choose from {}", names.join(", ")),
                    ));
                }
                ([one, other, ..], _) if one.rank == other.rank => {
                    let cause = format!(
                        "both {} and {} could be the {role}",
                        name(one.column),
                        name(other.column)
                    );
                    return Err(ParseError::new(
                        cause,
                        format!("rename one, or choose with --column {role}=HEADING"),
                    ));
                }
                ([one, other, ..], _) => notes.push(format!(
                    "the {role} was taken from {}, not {}; --column {role}=HEADING chooses",
                    name(one.column),
                    name(other.column)
                )),
                _ => {}
            }
            roles[role as usize] = candidates.first().map(|best| best.column);
        }
        Ok(roles)
    }
}
