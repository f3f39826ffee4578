//! The columns that have no role, such as a run's actions and signals.

use indexmap::IndexSet;
use std::borrow::Cow;

#[derive(Clone, Copy, Debug)]
enum ColumnCell {
    Empty,
    Number(f32),
    Label(u32),
}

/// A column of numbers or labels. Index it with [`Fix::row`](crate::Fix::row).
#[derive(Clone, Debug)]
pub struct Column {
    name: String,
    cells: Vec<ColumnCell>,
    labels: IndexSet<String>,
}

impl Column {
    pub(crate) fn new(name: &str) -> Self {
        Self {
            name: without_apostrophe(name).to_owned(),
            cells: Vec::new(),
            labels: IndexSet::new(),
        }
    }

    pub(crate) fn push(&mut self, cell: &str) {
        let cell = without_apostrophe(cell);
        self.cells.push(match cell.parse::<f32>() {
            _ if cell.is_empty() => ColumnCell::Empty,
            Ok(number) if number.is_finite() => ColumnCell::Number(number),
            _ => {
                let known = self.labels.get_index_of(cell);
                ColumnCell::Label(
                    known.unwrap_or_else(|| self.labels.insert_full(cell.into()).0) as u32
                )
            }
        });
    }

    /// Its heading.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Whether any cell holds something other than a number.
    pub fn has_labels(&self) -> bool {
        !self.labels.is_empty()
    }

    /// A cell, if it is a number.
    pub fn number(&self, row: u32) -> Option<f32> {
        if let ColumnCell::Number(number) = self.cells[row as usize] { Some(number) } else { None }
    }

    /// A cell as text, unless it is empty.
    pub fn label(&self, row: u32) -> Option<Cow<'_, str>> {
        match self.cells[row as usize] {
            ColumnCell::Empty => None,
            ColumnCell::Number(number) => Some(number.to_string().into()),
            ColumnCell::Label(index) => Some(self.labels[index as usize].as_str().into()),
        }
    }
}

/// A name without the apostrophe that keeps a spreadsheet from running it as a formula.
pub(crate) fn without_apostrophe(name: &str) -> &str {
    name.strip_prefix('\'').filter(|rest| rest.starts_with(['=', '+', '-', '@'])).unwrap_or(name)
}
