//! How far the claims depend on the scenario's numbers: each is lowered and raised by a quarter, one at a time.

mod numbers;
mod summary;

use crate::experiment::{ClaimKind, Experiment, Options};
use crate::{ComparisonError, ComparisonProgress, Results, Verdict};
use limbic_core::{Problem, Random};
use limbic_engine::{Catalog, Recipe};
use numbers::Number;
use serde_json::Value;
use std::collections::BTreeSet;
use std::sync::atomic::AtomicBool;

const FACTORS: [f64; 2] = [0.75, 1.25];
/// A claim that holds over this many replicates is spared the rest.
const FIRST_LOOK: usize = 4;

/// The changes that are to be tried.
pub struct Trials<'a> {
    experiment: &'a Experiment,
    /// The scenario, less any byte-order mark.
    text: &'a str,
    claims: Vec<ClaimRobustness>,
    /// Each number, with the indices of the claims whose runs it has a part in.
    numbers: Vec<(Number, Vec<usize>)>,
}

/// What came of them.
pub struct Robustness {
    pub claims: Vec<ClaimRobustness>,
}

/// What came of them for one claim that holds as the scenario is written.
pub struct ClaimRobustness {
    pub name: String,
    pub says: String,
    /// How many numbers have a part in its runs, whether or not they were tried.
    numbers: usize,
    changes: Vec<Change>,
}

/// One number at another value.
struct Change {
    number: Number,
    value: f64,
    /// It is "not run" if the scenario does not allow the value.
    verdict: Verdict,
    evidence: String,
}

impl<'a> Trials<'a> {
    /// Refuses an experiment that has no claim to test, before any time is spent on it.
    pub fn check(experiment: &Experiment) -> Result<(), Problem> {
        let mut claims = experiment.claims.iter();
        if claims.any(|claim| claim.kind != ClaimKind::Job && claim.cases.is_ok()) {
            return Ok(());
        }
        Err(Problem::new("this comparison judges no claim, other than jobs").help(
            "add a `[claims.NAME]` table to the scenario, and run the variants that it needs",
        ))
    }

    /// The trials of the claims that hold in `results`, for all their numbers or for a `sample` of them.
    pub fn new(results: &Results<'a>, sample: Option<usize>) -> Self {
        let experiment = results.experiment;
        let text = experiment.recipe.text.trim_start_matches('\u{feff}');
        let mut held = results.judgements();
        held.retain(|each| each.verdict == Verdict::Held && each.claim.kind != ClaimKind::Job);
        let needs: Vec<_> = held.iter().map(|each| each.claim.variants(experiment)).collect();
        let mut claims: Vec<_> = held
            .iter()
            .map(|each| ClaimRobustness {
                name: each.claim.name.clone(),
                says: each.claim.says.clone(),
                numbers: 0,
                changes: Vec::new(),
            })
            .collect();

        let variants: BTreeSet<usize> = needs.iter().flatten().copied().collect();
        let as_written: Vec<_> =
            variants.iter().map(|variant| scenario(experiment, *variant, text)).collect();
        let mut numbers = Vec::new();
        for number in Number::all(text) {
            let changed = number.replaced(text, number.value * FACTORS[0]);
            let mut touched = BTreeSet::new();
            for (variant, before) in variants.iter().zip(&as_written) {
                if scenario(experiment, *variant, &changed) != *before {
                    touched.insert(*variant);
                }
            }
            let users: Vec<_> =
                (0..claims.len()).filter(|claim| !needs[*claim].is_disjoint(&touched)).collect();
            for claim in &users {
                claims[*claim].numbers += 1;
            }
            if !users.is_empty() {
                numbers.push((number, users));
            }
        }
        if let Some(sample) = sample {
            // A draw that is keyed by the number's name stays much the same when the scenario is edited.
            let seed = experiment.seed(0);
            numbers.sort_by_key(|(number, _)| {
                Random::keyed(seed, 0, 0, Random::purpose(&number.key)).bits()
            });
            numbers.truncate(sample);
            numbers.sort_by_key(|(number, _)| number.line);
        }
        Self { experiment, text, claims, numbers }
    }

    /// How many numbers are to be changed.
    pub fn numbers(&self) -> usize {
        self.numbers.len()
    }

    /// Tries each change in turn. For `on_progress`, one change counts as a run.
    pub fn run(
        mut self,
        catalog: &Catalog,
        stop: &AtomicBool,
        on_progress: impl Fn(ComparisonProgress),
    ) -> Result<Robustness, ComparisonError> {
        on_progress(ComparisonProgress::Begun { runs: self.numbers() * FACTORS.len(), kept: 0 });
        for (number, users) in std::mem::take(&mut self.numbers) {
            for factor in FACTORS {
                self.try_change(&number, factor, &users, catalog, stop)?;
                on_progress(ComparisonProgress::Ran);
            }
        }
        Ok(Robustness { claims: self.claims })
    }

    fn try_change(
        &mut self,
        number: &Number,
        factor: f64,
        users: &[usize],
        catalog: &Catalog,
        stop: &AtomicBool,
    ) -> Result<(), ComparisonError> {
        let all = self.experiment.replicates;
        let values = number.scaled(factor);
        let is_allowed = |value: &f64| self.changed(number, *value, users, all, catalog).is_some();
        let value = values.iter().copied().find(is_allowed).unwrap_or(values[0]);
        for claim in users {
            self.claims[*claim].changes.push(Change {
                number: number.clone(),
                value,
                verdict: Verdict::NotRun,
                evidence: "the scenario does not allow this value".to_owned(),
            });
        }

        let mut open = users.to_vec();
        for replicates in BTreeSet::from([FIRST_LOOK.min(all), all]) {
            let Some(experiment) = self.changed(number, value, &open, replicates, catalog) else {
                break;
            };
            let judgements = experiment.run(None, stop, |_| {})?.judgements();
            open.retain(|index| {
                let claim = &mut self.claims[*index];
                let judged = judgements.iter().find(|each| each.claim.name == claim.name);
                let (Some(judged), Some(change)) = (judged, claim.changes.last_mut()) else {
                    return false;
                };
                change.verdict = judged.verdict;
                change.evidence = judged.evidence(&experiment);
                judged.verdict != Verdict::Held
            });
            if open.is_empty() {
                break;
            }
        }
        Ok(())
    }

    /// The experiment of these claims alone, with one number changed, if the scenario allows that.
    fn changed(
        &self,
        number: &Number,
        value: f64,
        claims: &[usize],
        replicates: usize,
        catalog: &Catalog,
    ) -> Option<Experiment> {
        let experiment = self.experiment;
        let names: Vec<_> = claims.iter().map(|claim| self.claims[*claim].name.clone()).collect();
        let judged = experiment.claims.iter().filter(|claim| names.contains(&claim.name));
        let variants: BTreeSet<_> = judged.flat_map(|claim| claim.variants(experiment)).collect();
        let options = Options {
            variants: variants
                .iter()
                .map(|variant| experiment.variants[*variant].clone())
                .collect(),
            sweeps: experiment.options.sweeps.clone(),
            steps: experiment.options.steps,
            seed: Some(experiment.seed(0)),
            replicates: Some(replicates as u32),
            claims: names,
            ..Options::default()
        };
        let recipe =
            Recipe { text: number.replaced(self.text, value), ..experiment.recipe.clone() };
        Experiment::new(&recipe, catalog, options).ok()
    }
}

/// All that bears on a run of one of the experiment's variants, if the scenario were this text.
fn scenario(experiment: &Experiment, variant: usize, text: &str) -> Option<Value> {
    let recipe = experiment.cells[experiment.cell(variant, 0)].plan.recipe();
    let mut scenario = Recipe { text: text.to_owned(), ..recipe.clone() }.scenario().ok()?;
    scenario.as_object_mut()?.remove("variants");
    Some(scenario)
}
