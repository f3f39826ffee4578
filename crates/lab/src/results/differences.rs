//! What a comparison found, in sentences.

use super::{Contrast, Results};
use crate::text::{self, Digits};

/// The most cells that one sentence names on each side.
const MOST_NAMED: usize = 4;

/// A measure in which some cells clearly differ from their reference.
pub struct Difference {
    pub population: usize,
    pub column: usize,
    pub sentence: String,
    /// The largest of its differences, in units of the spread between runs.
    pub size: f64,
}

impl Results<'_> {
    /// The cells that differ from their reference in this measure at p < 0.05, after Holm's correction, if any do.
    pub fn difference(&self, population: usize, column: usize) -> Option<Difference> {
        let experiment = self.experiment;
        let contrasts = self.contrasts(population, column);
        let mut clear: Vec<&Contrast> = (0..experiment.cells.len())
            .filter_map(|cell| self.against_reference(&contrasts, cell))
            .filter(|contrast| contrast.p_holm.is_some_and(|p| p < 0.05))
            .collect();
        let size = |contrast: &Contrast| contrast.paired.hedges_g().map_or(f64::MAX, f64::abs);
        clear.sort_by(|a, b| size(b).total_cmp(&size(a)));
        let largest = size(clear.first()?);

        let mut sides = Vec::new();
        for (word, is_higher) in [("higher", true), ("lower", false)] {
            let side = clear
                .iter()
                .filter(|contrast| (contrast.paired.difference.mean > 0.0) == is_higher);
            let mut named: Vec<_> = side.map(|contrast| self.in_words(contrast)).collect();
            if named.len() > MOST_NAMED {
                let more = named.split_off(MOST_NAMED).len();
                named.push(format!("and {more} more"));
            }
            if !named.is_empty() {
                sides.push(format!("{word} under {}", text::joined(named)));
            }
        }
        let window = experiment.columns[column].window.as_ref();
        let when = window.map(|window| format!(" ({})", window.title())).unwrap_or_default();
        let sentence = format!(
            "{}{when}, for {}: {}.",
            experiment.title(column),
            experiment.populations[population],
            sides.join("; ")
        );
        Some(Difference { population, column, sentence, size: largest })
    }

    /// Such as "`bsa` (1.20 against 0.93)".
    fn in_words(&self, contrast: &Contrast) -> String {
        let paired = contrast.paired;
        let digits = Digits::for_estimate(&paired.difference);
        let cell = match self.experiment.variants.len() {
            1 => self.experiment.point_name(contrast.cell),
            _ => self.experiment.cell_name(contrast.cell),
        };
        let [own, other] = [paired.first, paired.second].map(|side| digits.show(side.mean));
        format!("`{cell}` ({own} against {other})")
    }
}
