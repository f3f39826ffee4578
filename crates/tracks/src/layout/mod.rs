//! Working out how a file is laid out, before any row is read.

mod header;

use crate::error::{ParseError, line, quoted};
use crate::heading::{ColumnRole, Heading};
use crate::preamble::{self, Stated};
use crate::{Options, Unit, unit};
use header::TableHeader;

pub(crate) const GIVE_RATE: &str = "give the frames per second with --fps N, or `fps` in a replay";
const GIVE_UNIT: &str = "give it with --unit m, cm or mm, or `unit` in a replay";

pub(crate) struct TableLayout {
    /// The offset of the first row.
    pub(crate) start: usize,
    /// What parts the cells, if not spaces.
    pub(crate) delimiter: Option<u8>,
    pub(crate) headings: Vec<Heading>,
    /// For each role, its column.
    roles: [Option<usize>; 10],
    /// For each role, what turns its numbers into metres and seconds.
    scales: [f64; 10],
    /// The frame rate, if the user gave it or there are no times.
    pub(crate) fps: Option<f64>,
    pub(crate) in_metres: bool,
    pub(crate) is_run: bool,
}

impl TableLayout {
    pub(crate) fn find(
        text: &str,
        options: &Options,
        notes: &mut Vec<String>,
    ) -> Result<Self, ParseError> {
        let header = TableHeader::find(text, options, notes)?;
        let mut layout = Self {
            start: header.start,
            delimiter: header.delimiter,
            roles: header.roles(options, notes).map_err(|error| error.at(header.offset))?,
            scales: [1.0; 10],
            fps: None,
            in_metres: false,
            is_run: header.is_run(),
            headings: header.headings,
        };
        let preamble = &text[..header.offset];
        let rate = layout.resolve_time(preamble::rate(preamble), options.fps, header.offset);
        let unit = layout.resolve_unit(preamble::unit(preamble), options.unit, header.offset)?;
        if header.is_julich {
            // There z is the height of a person's head, which says nothing of how people are spaced.
            layout.roles[ColumnRole::Z as usize] = None;
            if unit.is_none() {
                let (what, help) = match rate {
                    Ok(()) => ("the unit", GIVE_UNIT.to_owned()),
                    Err(_) => (
                        "the frame rate or the unit",
                        "give both, as in --fps 16 --unit cm, or `fps` and `unit` in a replay"
                            .to_owned(),
                    ),
                };
                let cause = format!(
                    "this looks like the Jülich format (id frame x y), but no header gives {what}"
                );
                return Err(ParseError::new(cause, help).at(header.offset));
            }
        }
        rate?;
        layout.resolve_velocities(unit, notes);
        if !layout.in_metres {
            let known = if unit.is_some() {
                "lengths are in pixels"
            } else {
                "the file gives no unit, so lengths are as written"
            };
            notes.push(known.to_owned());
        }
        if layout.column(ColumnRole::Id).is_none() {
            let header = line(text, header.offset);
            notes.push(format!("line {header} has no id column, so each population is one animal"));
        }
        Ok(layout)
    }

    pub(crate) fn column(&self, role: ColumnRole) -> Option<usize> {
        self.roles[role as usize]
    }

    pub(crate) fn scale(&self, role: ColumnRole) -> f64 {
        self.scales[role as usize]
    }

    pub(crate) fn heading(&self, role: ColumnRole) -> Option<&Heading> {
        self.column(role).map(|column| &self.headings[column])
    }

    /// The columns that have a name and no role.
    pub(crate) fn others(&self) -> impl Iterator<Item = usize> {
        (0..self.headings.len()).filter(|column| {
            !self.roles.contains(&Some(*column)) && !self.headings[*column].written.is_empty()
        })
    }

    fn resolve_time(
        &mut self,
        stated: Stated<f64>,
        given: Option<f64>,
        header: usize,
    ) -> Result<(), ParseError> {
        if let Some(rate) = given.filter(|rate| !(1e-6..=1e6).contains(rate)) {
            return Err(ParseError::new(
                format!("{rate} is not a frame rate"),
                "give a number above 0",
            ));
        }
        self.fps = given;
        if let Some(heading) = self.heading(ColumnRole::Time).cloned() {
            match heading.unit.as_deref() {
                Some("frame" | "frames") => {
                    let column = self.roles[ColumnRole::Time as usize].take();
                    self.roles[ColumnRole::Frame as usize] =
                        self.column(ColumnRole::Frame).or(column);
                }
                Some(word) if !word.contains(':') => {
                    self.scales[ColumnRole::Time as usize] = unit::seconds(word)
                        .ok_or_else(|| unknown_unit(&heading, "s, ms, min or h").at(header))?;
                    return Ok(());
                }
                _ => return Ok(()),
            }
        }
        if self.column(ColumnRole::Frame).is_none() {
            let help = "call one `frame` or `time`, or name it with --column time=HEADING";
            return Err(
                ParseError::new("there is no column of frames or of times", help).at(header)
            );
        }
        self.fps = match (stated, given) {
            (Some((stated, offset)), Some(given)) if (stated / given - 1.0).abs() > 1e-3 => {
                let cause = format!("the file says {stated} frames a second, and you gave {given}");
                return Err(
                    ParseError::new(cause, "leave yours out, or correct the file").at(offset)
                );
            }
            (None, None) => {
                let cause = "there are frame numbers, but no times and no frame rate";
                return Err(ParseError::new(cause, GIVE_RATE).at(header));
            }
            _ => given.or(stated.map(|(rate, _)| rate)),
        };
        Ok(())
    }

    fn resolve_unit(
        &mut self,
        stated: Stated<Unit>,
        given: Option<Unit>,
        header: usize,
    ) -> Result<Option<Unit>, ParseError> {
        let mut own = [None; 3];
        for (own, role) in own.iter_mut().zip([ColumnRole::X, ColumnRole::Y, ColumnRole::Z]) {
            let Some(heading @ Heading { unit: Some(word), .. }) = self.heading(role) else {
                continue;
            };
            *own = Unit::named(word);
            if own.is_none() && given.is_none() {
                return Err(unknown_unit(heading, "m, cm, mm or px").at(header));
            }
        }
        let headed = own[0].or(own[1]).or(self.is_run.then_some(Unit::METRE));
        let stated = headed.map(|unit| (unit, header)).or(stated);
        if let (Some((stated, offset)), Some(given)) = (stated, given)
            && stated != given
        {
            let cause = format!("the file's unit is {stated}, and you gave {given}");
            return Err(ParseError::new(cause, "leave yours out, or correct the file").at(offset));
        }
        let unit = given.or(stated.map(|(unit, _)| unit));
        self.in_metres = unit.and_then(Unit::metres).is_some();
        for (axis, own) in own.into_iter().enumerate() {
            let metres = own.or(unit).and_then(Unit::metres);
            if metres.is_some() != self.in_metres {
                let cause = "only some of the coordinates have a unit of known size";
                return Err(ParseError::new(cause, "put the same unit in each heading").at(header));
            }
            self.scales[ColumnRole::X as usize + axis] = metres.unwrap_or(1.0);
        }
        Ok(unit)
    }

    /// Velocities are used only if every axis has one, in a unit that is understood.
    fn resolve_velocities(&mut self, unit: Option<Unit>, notes: &mut Vec<String>) {
        let scale = |role: ColumnRole| match &self.heading(role)?.unit {
            None => Some(unit.and_then(Unit::metres).unwrap_or(1.0)),
            Some(word) => {
                let (length, time) = word.split_once('/')?;
                let metres = Unit::named(length.trim())?.metres();
                (metres.is_some() == self.in_metres)
                    .then_some(metres.unwrap_or(1.0) / unit::seconds(time.trim())?)
            }
        };
        let scales = [ColumnRole::Vx, ColumnRole::Vy, ColumnRole::Vz].map(scale);
        let axes = if self.column(ColumnRole::Z).is_some() { 3 } else { 2 };
        let usable = if scales[..axes].contains(&None) { 0 } else { axes };
        if let Some(heading) = self.heading(ColumnRole::Vx).filter(|_| usable == 0) {
            let name = quoted(&heading.written);
            notes
                .push(format!("{name} is left out: not every axis has a velocity in a known unit"));
        }
        for (axis, scale) in scales.into_iter().enumerate() {
            self.scales[ColumnRole::Vx as usize + axis] = scale.unwrap_or(1.0);
            self.roles[ColumnRole::Vx as usize + axis].take_if(|_| axis >= usable);
        }
    }
}

fn unknown_unit(heading: &Heading, known: &str) -> ParseError {
    let name = quoted(&heading.written);
    let unit = quoted(heading.unit.as_deref().unwrap_or(""));
    ParseError::new(
        format!("the unit of {name}, {unit}, is not known"),
        format!("convert it to {known}"),
    )
}
