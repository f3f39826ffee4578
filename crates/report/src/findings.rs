//! The opening of a comparison's report: how the variants differ, in words and a few figures.

use crate::figures;
use crate::page::Page;
use limbic_lab::{Difference, Results, text};

/// The measures that lead if the scenario chooses none.
const HEADLINE: [&str; 7] =
    ["deaths", "births", "polarisation", "nearest_neighbour", "spread", "speed", "complexity"];
const MOST_SENTENCES: usize = 10;
const MOST_FIGURES: usize = 2;

/// The names of the measures that lead the report.
pub(crate) fn headline<'a>(results: &Results<'a>) -> Vec<&'a str> {
    let experiment = results.experiment;
    if !experiment.headline.is_empty() {
        return experiment.headline.iter().map(String::as_str).collect();
    }
    let stems = experiment.columns.iter().map(|column| column.stem.as_str());
    let own = stems.filter(|stem| experiment.is_own_measure(stem));
    let actions = experiment.columns.iter().map(|column| column.stem.as_str());
    let actions = actions.filter(|stem| stem.starts_with("action."));
    let all = experiment.claimed_measures().chain(own).chain(HEADLINE).chain(actions);
    all.collect::<indexmap::IndexSet<_>>().into_iter().collect()
}

pub(crate) fn write(page: &mut Page, results: &Results<'_>) {
    let experiment = results.experiment;
    if experiment.cells.len() < 2 {
        return;
    }
    page.section("What differs");
    if experiment.replicates < 2 {
        return page.element("p", "One replicate cannot show a difference. Raise `--replicates`.");
    }
    let mut differences = Vec::new();
    let mut alike = Vec::new();
    for stem in headline(results) {
        for population in &experiment.shown {
            let mut columns: Vec<_> = results.defined(*population).collect();
            columns.retain(|column| {
                experiment.columns[*column].stem == stem
                    && results.constant(*population, *column).is_none()
                    && !results.contrasts(*population, *column).is_empty()
            });
            // The whole run comes first, and a window speaks only if that shows nothing.
            match columns.iter().find_map(|column| results.difference(*population, *column)) {
                Some(difference) => differences.push(difference),
                None if columns.is_empty() => {}
                None => alike.push(format!("`{stem}` for {}", experiment.populations[*population])),
            }
        }
    }
    differences.sort_by(|a, b| b.size.total_cmp(&a.size));
    write_sentences(page, results, &differences);
    if !alike.is_empty() {
        page.element("p", &format!("No clear difference in {}.", text::joined(alike)));
    }
    let largest = differences.iter().take(MOST_FIGURES);
    page.figures(
        largest.map(|each| Some(figures::means(results, each.population, &[each.column]))),
    );
}

fn write_sentences(page: &mut Page, results: &Results<'_>, differences: &[Difference]) {
    let reference = results.reference_name();
    if differences.is_empty() {
        return page
            .element("p", &format!("No leading measure clearly differs from `{reference}`."));
    }
    let opening = format!(
        "These leading measures differ from `{reference}`, largest difference first (paired t test, p < 0.05 after \
         Holm's correction)."
    );
    page.element("p", &opening);
    let list = |page: &mut Page, differences: &[Difference]| {
        page.within("ul", |page| {
            differences.iter().for_each(|each| page.element("li", &each.sentence))
        });
    };
    let (first, rest) = differences.split_at(differences.len().min(MOST_SENTENCES));
    list(page, first);
    if !rest.is_empty() {
        page.folded(&format!("{} more", rest.len()), |page| list(page, rest));
    }
}
