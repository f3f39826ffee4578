//! `report.html`: one page, with no script and no other file, that holds all of a comparison.

use crate::figures::{self, CellGroup};
use crate::findings;
use crate::page::{HtmlReport, Page};
use indexmap::{IndexMap, IndexSet};
use limbic_lab::ComparisonManifest;
use limbic_lab::Verdict;
use limbic_lab::measures::{Measure, Standard};
use limbic_lab::text::{self, Digits};
use limbic_lab::{Results, Robustness};

/// Trajectories and singular values are drawn at up to this many swept values, besides the last.
const MOST_OTHER_POINTS: usize = 5;

pub(crate) fn compose(
    results: &Results<'_>,
    robustness: Option<&Robustness>,
    manifest: &ComparisonManifest,
) -> HtmlReport {
    let experiment = results.experiment;
    let mut others = CellGroup::all(experiment);
    let group = others.pop().expect("an experiment has a cell");
    others.truncate(MOST_OTHER_POINTS);
    let mut writer =
        ReportWriter { results, page: Page::default(), group: &group, others: &others };
    writer.failures();
    writer.endings();
    findings::write(&mut writer.page, results);
    writer.claims(robustness);
    writer.page.section("Trajectories");
    writer.at_each_point(|group| figures::trajectories(results, group));
    if let Some(cascades) = figures::cascades(results, &group) {
        writer.page.section("Who frightened whom");
        writer.page.figures(cascades.map(Some));
    }
    let survival = experiment.shown.iter().flat_map(|one| figures::survival(results, &group, *one));
    let survival: Vec<_> = survival.map(Some).collect();
    if !survival.is_empty() {
        writer.page.section("Survival");
        writer.page.figures(survival);
    }
    let requested = (0..experiment.requests.len())
        .filter_map(|request| figures::requested(results, &group, request));
    let requested: Vec<_> = requested.map(Some).collect();
    if !requested.is_empty() {
        writer.page.section("Figures");
        writer.page.figures(requested);
    }
    let shown =
        experiment.shown.iter().filter(|population| results.defined(**population).next().is_some());
    writer.page.section("Every measure");
    for population in shown {
        writer.population(*population);
    }
    writer.method(manifest);
    writer.page.finish(experiment.name(), experiment.base.description(), &results.heading())
}

struct ReportWriter<'a> {
    results: &'a Results<'a>,
    page: Page,
    /// The cells at the last swept values, which figures show if they cannot show all.
    group: &'a CellGroup,
    others: &'a [CellGroup],
}

impl ReportWriter<'_> {
    fn failures(&mut self) {
        let failures = self.results.failures("scenario.toml");
        if !failures.is_empty() {
            self.page.section("Failed runs");
            let count = text::counted(failures.len(), "run");
            self.page.element(
                "p",
                &format!("{count} failed. All that follows leaves them out, which may bias it."),
            );
            self.page.within(r#"div class="failed""#, |page| page.listing(&failures.join("\n")));
        }
    }

    fn endings(&mut self) {
        let endings = self.results.endings();
        if !endings.is_empty() {
            self.page.section("Runs that ended early");
            self.page.element("p", "Their measures cover the time that they lasted, and they are missing from later windows and times.");
            self.page.listing(&endings.join("\n"));
        }
    }

    fn claims(&mut self, robustness: Option<&Robustness>) {
        let experiment = self.results.experiment;
        let judgements = self.results.judgements();
        if !judgements.is_empty() {
            self.page.section("Claims");
        }
        for judgement in &judgements {
            let claim = judgement.claim;
            let badge = match judgement.verdict {
                Verdict::Held => r#"span class="verdict held""#,
                Verdict::NotHeld => r#"span class="verdict not-held""#,
                Verdict::Undecided => r#"span class="verdict undecided""#,
                Verdict::NotRun => r#"span class="verdict""#,
            };
            let published = if claim.published.is_empty() {
                String::new()
            } else {
                format!(": {}", claim.published)
            };
            let cases = judgement.findings.iter().map(|finding| {
                let replicates = finding.tested.map_or(0, |tested| tested.n).to_string();
                vec![
                    finding.case.statement(experiment),
                    finding.verdict.name().to_owned(),
                    finding.evidence(),
                    replicates,
                ]
            });
            self.page.within(r#"div class="claim""#, |page| {
                page.element(badge, judgement.verdict.name());
                page.within("div", |page| {
                    page.element(
                        "p",
                        &format!("{} ({}{published})", claim.says, claim.kind.name()),
                    );
                    page.element(r#"p class="quiet""#, &judgement.evidence(experiment));
                    page.element("p", judgement.reason());
                    page.element("p", &judgement.control_evidence(experiment));
                    let mut trials = robustness.iter().flat_map(|all| &all.claims);
                    if let Some(trials) = trials.find(|trials| trials.name == claim.name) {
                        page.element(
                            "p",
                            &format!("One number at a time was moved by 25%. {}", trials.tally()),
                        );
                        page.within("ul", |page| {
                            trials.failures().iter().for_each(|line| page.element("li", line))
                        });
                    }
                    if cases.len() > 0 {
                        page.folded(&text::counted(cases.len(), "case"), |page| {
                            page.table(&["Case", "Verdict", "Mean [95% interval]", "n"], 2, cases);
                        });
                    }
                });
            });
        }
    }

    fn at_each_point(&mut self, draw: impl Fn(&CellGroup) -> Option<figures::SvgFigure>) {
        self.page.figures([draw(self.group)]);
        for (group, figure) in self.others.iter().filter_map(|group| Some((group, draw(group)?))) {
            self.page.folded(&format!("At {}", group.point), |page| page.figures([Some(figure)]));
        }
    }

    fn population(&mut self, population: usize) {
        let results = self.results;
        let group = self.group;
        let experiment = results.experiment;
        self.page.element("h3", &experiment.populations[population]);
        let mut measures = IndexMap::<&str, Vec<usize>>::new();
        for column in results.defined(population) {
            measures.entry(&experiment.columns[column].stem).or_default().push(column);
        }
        let mut constants = Vec::new();
        measures.retain(|stem, columns| {
            let value = results.constant(population, columns[0]).flatten();
            let same = value.filter(|_| {
                columns.iter().all(|column| results.constant(population, *column) == Some(value))
            });
            let same = same.filter(|_| experiment.runs() > 1);
            constants.extend(same.map(|value| format!("`{stem}` {}", value as f32)));
            same.is_none()
        });
        let leading =
            findings::headline(results).into_iter().filter_map(|stem| measures.shift_remove(stem));
        let leading: Vec<_> = leading.collect();
        for columns in leading.iter().chain(measures.values()) {
            let title = experiment.title(columns[0]);
            self.page.folded(&title, |page| measure(page, results, group, population, columns));
        }

        for group in [group].into_iter().chain(self.others) {
            if let Some(figure) = figures::singular_values(results, group, population) {
                let title = text::joined(["Singular values", &group.point]);
                self.page.folded(&title, |page| page.figures([Some(figure)]));
            }
        }
        let labelled: IndexSet<_> = experiment
            .columns
            .iter()
            .filter_map(|column| column.measure.as_budget().map(|(signal, _)| signal))
            .collect();
        let budgets: Vec<_> = labelled
            .iter()
            .map(|signal| figures::budget(results, group, population, signal))
            .collect();
        if budgets.iter().any(Option::is_some) {
            self.page.folded("Time budgets", |page| page.figures(budgets));
        }
        if !constants.is_empty() {
            self.page.element(
                r#"p class="quiet""#,
                &format!("The same in every run: {}.", constants.join(", ")),
            );
        }
    }

    fn method(&mut self, manifest: &ComparisonManifest) {
        let page = &mut self.page;
        let experiment = self.results.experiment;
        page.section("Method");
        page.element(
            "p",
            "Each run gives one value of each measure, and intervals are Student's t over replicates. A replicate has the \
             same seed in every variant, so differences are paired. Their p values are two-sided, with Holm's correction \
             over all pairs of variants and all swept values, for one measure at a time. Hedges' g is the difference in \
             units of the spread between runs, and Cohen's dz in units of the spread of the differences.",
        );
        let link = experiment.link;
        page.element("p", &format!("Animals within {link} m of each other are in one group, and so are chains of such pairs."));
        page.section("Run it again");
        page.element(
            "p",
            &format!(
                "With Limbic {}, in a folder that has the scenario below as `scenario.toml`:",
                manifest.limbic
            ),
        );
        page.listing(&experiment.repeat_command());
        page.folded("The scenario", |page| page.listing(&experiment.base.recipe().text));
        page.folded("The program and its plugins", |page| {
            page.element("p", "Add `--plugin FILE` for any that Limbic does not find by itself.");
            let program =
                ["Limbic", &manifest.limbic, &manifest.design.program].map(str::to_owned).to_vec();
            let models = manifest.origins.iter().zip(manifest.design.models.values());
            let models = models
                .map(|((name, origin), digest)| vec![name.clone(), origin.clone(), digest.clone()]);
            page.table(&["Model", "From", "Digest (XXH3)"], 3, [program].into_iter().chain(models));
        });
    }
}

/// One measure's figures and numbers. `columns` are its windows.
fn measure(
    page: &mut Page,
    results: &Results<'_>,
    group: &CellGroup,
    population: usize,
    columns: &[usize],
) {
    let experiment = results.experiment;
    let is_event = |column: usize| {
        matches!(
            experiment.columns[column].measure,
            Measure::Standard(Standard::Births | Standard::Deaths)
        )
    };
    let whole = columns
        .iter()
        .find(|column| experiment.columns[**column].window.is_none() && !is_event(**column));
    page.figures([
        Some(figures::means(results, population, columns)),
        figures::differences(results, population, columns),
        whole.and_then(|column| figures::time_series(results, group, population, *column)),
    ]);
    let difference = format!("Difference from {}", results.reference_name());
    page.folded("The numbers", |page| {
        for column in columns {
            let contrasts = results.contrasts(population, *column);
            let name = experiment.columns[*column].name();
            let row = |cell: usize| {
                let estimate = results.estimate(cell, population, *column)?;
                let contrast = results.against_reference(&contrasts, cell);
                let size = |size: Option<f64>| size.map(|size| Digits::HUNDREDTHS.show(size));
                let against = contrast.map_or_else(Default::default, |contrast| {
                    let paired = contrast.paired;
                    [
                        Some(text::with_interval(&paired.difference)),
                        size(paired.hedges_g()),
                        size(paired.d_z()),
                        contrast.p_holm.map(p_value),
                    ]
                });
                let own = [
                    experiment.cell_name(cell),
                    estimate.n.to_string(),
                    text::with_interval(&estimate),
                ];
                Some(own.into_iter().chain(against.map(Option::unwrap_or_default)).collect())
            };
            let header = [
                &name,
                "n",
                "Mean [95% interval]",
                &difference,
                "Hedges' g",
                "Cohen's dz",
                "p (Holm)",
            ];
            page.table(&header, 1, (0..experiment.cells.len()).filter_map(row));
        }
    });
}

fn p_value(p: f64) -> String {
    if p < 0.001 { "< 0.001".to_owned() } else { format!("{p:.3}") }
}
