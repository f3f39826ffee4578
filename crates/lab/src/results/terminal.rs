//! The results as a table for the terminal.

use super::Results;
use crate::text;
use std::fmt::Write;

/// A table that is wider than this many letters is cut into several.
const WIDTH: usize = 110;

impl Results<'_> {
    /// Each measure with its interval, and the verdict on each claim.
    pub fn table(&self) -> String {
        let experiment = self.experiment;
        let mut text = format!("{}: {}\n", experiment.name(), self.heading());
        text.extend(experiment.shown.iter().map(|population| self.population_table(*population)));
        let reference = self.reference_name();
        match (experiment.replicates, experiment.cells.len()) {
            (1, _) => text += "\nOne replicate gives no intervals.\n",
            (_, 1) => text += "\nMean ± half the 95% interval.\n",
            _ => {
                let mark = format!(
                    "* differs from {reference} (paired t test, Holm's correction, p < 0.05)"
                );
                _ = writeln!(text, "\nMean ± half the 95% interval. {mark}.");
            }
        }
        for judgement in self.judgements() {
            let (claim, verdict) = (judgement.claim, judgement.verdict.name());
            let lines =
                [format!("{} ({})", claim.says, claim.kind.name()), judgement.evidence(experiment)];
            let lines = lines
                .iter()
                .map(String::as_str)
                .chain([judgement.reason()])
                .filter(|line| !line.is_empty());
            let lines = lines.flat_map(|line| textwrap::wrap(line, WIDTH - 11));
            for (index, line) in lines.enumerate() {
                _ = write!(text, "\n{:11}{line}", if index == 0 { verdict } else { "" });
            }
            text.push('\n');
        }
        text
    }

    fn population_table(&self, population: usize) -> String {
        let experiment = self.experiment;
        let leads =
            |column: &usize| experiment.headline.contains(&experiment.columns[*column].stem);
        let mut columns: Vec<_> = self.defined(population).collect();
        if columns.iter().any(leads) {
            columns.retain(leads);
        }
        // A budget that nobody ever spends time on is a line of zeros.
        columns.retain(|column| {
            experiment.columns[*column].measure.as_budget().is_none()
                || self.constant(population, *column) != Some(Some(0.0))
        });
        let cells = 0..experiment.cells.len();
        let mut lines = vec![
            [experiment.populations[population].clone()]
                .into_iter()
                .chain(cells.clone().map(|cell| experiment.cell_name(cell) + "  "))
                .collect::<Vec<_>>(),
        ];
        for column in columns {
            let contrasts = self.contrasts(population, column);
            let entry = |cell| {
                let mut own = contrasts
                    .iter()
                    .filter(|each| (each.cell, each.against) == (cell, self.reference(cell)));
                let differs = own.any(|contrast| contrast.p_holm.is_some_and(|p| p < 0.05));
                let value = self.estimate(cell, population, column).as_ref().map(text::with_margin);
                format!("{} {}", value.as_deref().unwrap_or("–"), if differs { '*' } else { ' ' })
            };
            lines.push(
                [experiment.columns[column].name()]
                    .into_iter()
                    .chain(cells.clone().map(entry))
                    .collect(),
            );
        }
        // Whichever there are more of, measures or cells, runs down the page.
        if lines.len() < lines[0].len() {
            let turned = |index: usize| {
                let header = |(line, entry): (usize, &Vec<String>)| match (line, index) {
                    (0, _) => entry[index].trim_end().to_owned(),
                    (_, 0) => format!("{}  ", entry[index]),
                    _ => entry[index].clone(),
                };
                lines.iter().enumerate().map(header).collect()
            };
            lines = (0..lines[0].len()).map(turned).collect();
        }
        folded(&lines)
    }
}

/// A table, cut into pieces that fit the page. Each has the first column.
fn folded(rows: &[Vec<String>]) -> String {
    let width =
        |column: usize| rows.iter().map(|row| row[column].chars().count() + 2).max().unwrap_or(0);
    let (mut text, mut next) = (String::new(), 1);
    while next < rows[0].len() {
        let (first, mut used) = (next, width(0));
        while next < rows[0].len() && (next == first || used + width(next) <= WIDTH) {
            (used, next) = (used + width(next), next + 1);
        }
        let piece: Vec<_> =
            rows.iter().map(|row| [&row[..1], &row[first..next]].concat()).collect();
        _ = write!(text, "\n{}", text::table(&piece, 1));
    }
    text
}
