//! Keeping a table of the manual true.

use crate::shell::root;
use anyhow::{Context, Result, bail};
use std::fs;

/// A page, cut at the rows of one of its tables.
pub(super) struct Table {
    page: &'static str,
    before: String,
    pub(super) rows: String,
    after: String,
}

impl Table {
    /// The rows that start with this scenario's name, each with its line break.
    pub(super) fn rows_of(&self, scenario: &str) -> impl Iterator<Item = &str> {
        let start = format!("| `{scenario}` |");
        self.rows.split_inclusive('\n').filter(move |row| row.starts_with(&start))
    }

    /// The table whose first line is `header`. It ends at the first line that is not a row.
    pub(super) fn find(page: &'static str, header: &str) -> Result<Self> {
        let text =
            fs::read_to_string(root().join(page)).with_context(|| format!("cannot read {page}"))?;
        let start = text.find(header).with_context(|| format!("{page} has no table `{header}`"))?;
        let lines = text[start..].split_inclusive('\n').take_while(|line| line.starts_with('|'));
        let [first, end] = [2, usize::MAX]
            .map(|most| start + lines.clone().take(most).map(str::len).sum::<usize>());
        let [before, rows, after] =
            [&text[..first], &text[first..end], &text[end..]].map(str::to_owned);
        Ok(Self { page, before, rows, after })
    }

    /// Puts these rows in it or, without `write`, fails unless it has them.
    pub(super) fn keep(&self, rows: &str, write: bool) -> Result<()> {
        if write {
            fs::write(root().join(self.page), [&self.before, rows, &self.after].concat())?;
        } else if rows != self.rows {
            let only_in = |these: &str, those: &str, sign: char| {
                let lines = these.lines().filter(|line| !those.lines().any(|other| other == *line));
                lines.map(|line| format!("{sign} {line}\n")).collect::<String>()
            };
            let changes = only_in(&self.rows, rows, '-') + &only_in(rows, &self.rows, '+');
            bail!(
                "{} is out of date:\n{changes}If the change is right, run the same command with --write",
                self.page
            );
        }
        Ok(())
    }
}
