//! The results as tidy CSV files, and as JSON.

use super::{Judgement, Results};
use crate::experiment::Quantity;
use crate::stats::Estimate;
use crate::text;
use serde_json::{Map, Value, json};

/// A row, in which a name is kept as text and a number in full.
#[derive(Clone, Default)]
pub(crate) struct CsvRow {
    cells: Vec<String>,
}

impl CsvRow {
    pub(crate) fn names<S: AsRef<str>>(mut self, names: impl IntoIterator<Item = S>) -> Self {
        self.cells.extend(names.into_iter().map(|name| text::cell(name.as_ref()).into_owned()));
        self
    }

    pub(crate) fn count(mut self, count: impl Into<u64>) -> Self {
        self.cells.push(count.into().to_string());
        self
    }

    pub(crate) fn numbers(mut self, numbers: impl IntoIterator<Item = Option<f64>>) -> Self {
        self.cells.extend(numbers.into_iter().map(|number| match number {
            None => String::new(),
            Some(tiny) if tiny != 0.0 && tiny.abs() < 1e-5 => format!("{tiny:e}"),
            // Adding zero turns −0 into 0.
            Some(number) => (number + 0.0).to_string(),
        }));
        self
    }

    /// `n`, the mean, `sd`, `ci_low` and `ci_high`.
    fn estimate(self, estimate: Option<Estimate>) -> Self {
        let [low, high] = ends(estimate);
        self.count(estimate.map_or(0, |estimate| estimate.n as u64)).numbers([
            estimate.map(|estimate| estimate.mean),
            estimate.and_then(|estimate| estimate.sd),
            low,
            high,
        ])
    }
}

fn ends(estimate: Option<Estimate>) -> [Option<f64>; 2] {
    estimate.and_then(|estimate| estimate.interval()).map_or([None; 2], |ends| ends.map(Some))
}

pub(crate) fn csv(rows: impl IntoIterator<Item = CsvRow>) -> Vec<u8> {
    let mut writer = csv::Writer::from_writer(Vec::new());
    for row in rows {
        writer.write_record(row.cells).expect("the rows are of one length, and memory takes them");
    }
    writer.into_inner().expect("memory takes them")
}

impl Results<'_> {
    /// `variant` and the swept keys.
    fn design_header(&self) -> CsvRow {
        CsvRow::default()
            .names(["variant"])
            .names(self.experiment.sweeps.iter().map(|sweep| &sweep.key))
    }

    fn design(&self, cell: usize) -> CsvRow {
        let cell = &self.experiment.cells[cell];
        let row = CsvRow::default().names([&self.experiment.variants[cell.variant]]);
        self.experiment.levels(cell.point).fold(row, |row, (_, level)| match level.value.as_f64() {
            Some(number) => row.numbers([Some(number)]),
            None => row.names([level.label()]),
        })
    }

    /// Each cell, population and column that some run defines, with its estimate.
    fn estimates(&self) -> Vec<(Quantity, Estimate)> {
        let experiment = self.experiment;
        let mut estimates = Vec::new();
        for cell in 0..experiment.cells.len() {
            for population in 0..experiment.populations.len() {
                for column in 0..experiment.columns.len() {
                    if let Some(estimate) = self.estimate(cell, population, column) {
                        estimates.push((Quantity { cell, population, column }, estimate));
                    }
                }
            }
        }
        estimates
    }

    pub(crate) fn runs_csv(&self) -> Vec<u8> {
        let experiment = self.experiment;
        let header = self.design_header().names(["replicate", "seed", "population"]);
        let names = self.run_columns.iter().map(|column| experiment.columns[*column].name());
        let mut rows = vec![header.names(names)];
        for cell in 0..experiment.cells.len() {
            for (replicate, record) in self.records(cell).enumerate() {
                let run =
                    self.design(cell).count(replicate as u64 + 1).count(experiment.seed(replicate));
                let Some(record) = record else { continue };
                for (name, readings) in experiment.populations.iter().zip(&record.populations) {
                    if let Some(readings) = readings {
                        let values = self.run_columns.iter().map(|column| readings.values[*column]);
                        rows.push(run.clone().names([name]).numbers(values));
                    }
                }
            }
        }
        csv(rows)
    }

    pub(crate) fn summary_csv(&self) -> Vec<u8> {
        let experiment = self.experiment;
        let header = self.design_header().names([
            "population",
            "measure",
            "n",
            "mean",
            "sd",
            "ci_low",
            "ci_high",
        ]);
        let rows = self.estimates().into_iter().map(
            |(Quantity { cell, population, column }, estimate)| {
                let names =
                    [&experiment.populations[population], &experiment.columns[column].name()];
                self.design(cell).names(names).estimate(Some(estimate))
            },
        );
        csv([header].into_iter().chain(rows))
    }

    pub(crate) fn differences_csv(&self) -> Vec<u8> {
        let experiment = self.experiment;
        let header = self.design_header().names([
            "against",
            "population",
            "measure",
            "n",
            "difference",
            "sd",
        ]);
        let mut rows = vec![header.names(["ci_low", "ci_high", "p", "p_holm", "d_z", "hedges_g"])];
        for (population, name) in experiment.populations.iter().enumerate() {
            for column in self.defined(population) {
                rows.extend(self.contrasts(population, column).into_iter().map(|contrast| {
                    let paired = contrast.paired;
                    let against = &experiment.cells[contrast.against];
                    let against = match experiment.variants.len() {
                        1 => experiment.point_name(against.point),
                        _ => experiment.variants[against.variant].clone(),
                    };
                    self.design(contrast.cell)
                        .names([&against, name, &experiment.columns[column].name()])
                        .estimate(Some(paired.difference))
                        .numbers([paired.p(), contrast.p_holm, paired.d_z(), paired.hedges_g()])
                }));
            }
        }
        csv(rows)
    }

    pub(crate) fn claims_csv(&self) -> Vec<u8> {
        let header =
            CsvRow::default().names(["claim", "kind", "says", "verdict", "case", "case_verdict"]);
        let mut rows = vec![header.names(["n", "tested", "sd", "ci_low", "ci_high"])];
        for judgement in self.judgements() {
            let claim = judgement.claim;
            let row = CsvRow::default().names([
                &claim.name,
                claim.kind.name(),
                &claim.says,
                judgement.verdict.name(),
            ]);
            rows.extend(self.case_rows(&row, &judgement));
        }
        csv(rows)
    }

    pub(crate) fn controls_csv(&self) -> Vec<u8> {
        let header =
            CsvRow::default().names(["claim", "control", "effect", "case", "case_verdict"]);
        let mut rows = vec![header.names(["n", "tested", "sd", "ci_low", "ci_high"])];
        for judgement in self.judgements() {
            let Some(control) = &judgement.control else { continue };
            let names = [&judgement.claim.name, &control.claim.name, judgement.effect()];
            rows.extend(self.case_rows(&CsvRow::default().names(names), control));
        }
        csv(rows)
    }

    /// A row for each case, or one empty row, each after `start`.
    fn case_rows(&self, start: &CsvRow, judgement: &Judgement<'_>) -> Vec<CsvRow> {
        let mut rows = Vec::new();
        for finding in &judgement.findings {
            let case = finding.case.statement(self.experiment);
            rows.push(
                start.clone().names([&case, finding.verdict.name()]).estimate(finding.tested),
            );
        }
        if rows.is_empty() {
            rows.push(start.clone().names(["", ""]).estimate(None));
        }
        rows
    }

    /// The summary and the claims, as `compare --json` prints them.
    pub fn json(&self) -> Value {
        let experiment = self.experiment;
        let summary = self.estimates().into_iter().map(|(Quantity { cell, population, column }, estimate)| {
let cell = &experiment.cells[cell];
let [low, high] = ends(Some(estimate));
            let at = experiment.levels(cell.point).map(|(sweep, level)| (sweep.key.clone(), level.value.clone()));
            json!({
                "variant": experiment.variants[cell.variant], "at": at.collect::<Map<_, _>>(),
                "population": experiment.populations[population], "measure": experiment.columns[column].name(),
                "n": estimate.n, "mean": estimate.mean, "sd": estimate.sd, "ci_low": low, "ci_high": high,
            })
        });
        let claims = self.judgements().into_iter().map(|judgement| {
            let cases = judgement.findings.iter().map(|finding| {
                let [low, high] = ends(finding.tested);
                json!({
                    "case": finding.case.statement(experiment), "verdict": finding.verdict.name(),
                    "tested": finding.tested.map(|tested| tested.mean), "ci_low": low, "ci_high": high,
                })
            });
            let claim = judgement.claim;
            let control = judgement.control.as_ref().map(|control| json!({
                "variant": control.claim.name, "effect": judgement.effect(), "evidence": control.evidence(experiment),
            }));
            json!({
                "name": claim.name, "says": claim.says, "kind": claim.kind.name(), "published": claim.published,
                "verdict": judgement.verdict.name(), "evidence": judgement.evidence(experiment),
                "reason": judgement.reason(), "cases": cases.collect::<Vec<_>>(), "control": control,
            })
        });
        json!({
            "scenario": experiment.name(),
            "seed": experiment.seed(0),
            "replicates": experiment.replicates,
            "runs": experiment.runs(),
            "failed": self.outcomes.iter().filter(|outcome| outcome.is_err()).count(),
            "ended_early": self.endings(),
            "summary": summary.collect::<Vec<_>>(),
            "claims": claims.collect::<Vec<_>>(),
        })
    }
}
