//! The report on a file of tracks.

use crate::figures::recorded;
use crate::page::{HtmlReport, Page};
use limbic_lab::Analysis;
use limbic_lab::measures::{Measure, OF_FRAME, Standard};

/// The most populations that get figures of their own. The table has them all.
const MOST_POPULATIONS: usize = 24;

pub(crate) fn compose(analysis: &Analysis<'_>) -> HtmlReport {
    let title = |standard| {
        Measure::Standard(standard).title().replace("(m", &format!("({}", analysis.unit()))
    };
    let mut page = Page::default();
    page.section("Measures");
    let mut rows: Vec<_> = analysis.rows().collect();
    let others = OF_FRAME.iter().enumerate().skip_while(|(_, one)| **one != Standard::Rotation);
    for (index, standard) in others {
        let means = analysis.populations.values().map(|measured| measured.mean(index));
        let cells = means.map(limbic_lab::text::thousandths);
        rows.push([title(*standard).to_lowercase()].into_iter().chain(cells).collect());
    }
    let header = rows.remove(0);
    page.table(&header.iter().map(String::as_str).collect::<Vec<_>>(), 1, rows);

    page.section("Trajectories");
    page.figures([recorded::trajectories(analysis)]);
    for (name, measured) in analysis.populations.iter().take(MOST_POPULATIONS) {
        page.section(name);
        let series = OF_FRAME.iter().enumerate();
        let series =
            series.map(|(index, one)| recorded::over_time(name, measured, index, &title(*one)));
        page.figures(series.chain([recorded::singular_values(name, measured)]));
    }

    page.section("Method");
    page.element(
        "p",
        "Each measure is taken in every frame that defines it, and then averaged over those frames. A missing sample \
         is left out, and never filled in. One recording gives no intervals.",
    );
    if let Some(link) = analysis.track_space.link {
        let near = format!("{link} {}", analysis.unit());
        page.element("p", &format!("Animals within {near} of each other are in one group, and so are chains of such pairs."));
    }
    for note in analysis.notes().iter() {
        page.element(r#"p class="quiet""#, &format!("Note: {note}."));
    }
    page.finish(analysis.name, "Recorded tracks", &analysis.extent())
}
