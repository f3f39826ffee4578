//! Following one batch of creatures through a tick: who needs twins, who takes fright, and who calms down.

use super::Rehearsal;
use super::sources::{self, Finding};
use super::twins::{self, Twins};
use crate::plan::{FearPaths, Population};
use crate::simulation::RunError;
use crate::simulation::tick::Watch;
use crate::table::{Chunk, Table};
use limbic_core::BATCH;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use std::cell::RefCell;

thread_local! {
    /// A batch as it was before its step, and one to rehearse in.
    static COPIES: RefCell<[Chunk; 2]> = RefCell::new([Chunk::new(0), Chunk::new(0)]);
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) enum Status {
    #[default]
    Calm,
    /// It is calm, but senses something or lately did.
    Stirred(Box<Twins>),
    Afraid {
        /// A bit for each sense that has reported something, in this fright or on the way to it.
        heard_from: u32,
    },
}

pub(super) enum News {
    Frightened(Vec<Finding>),
    Calmed,
}

/// The status of each creature in one chunk.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct TracedBatch {
    ids: Vec<u32>,
    statuses: Vec<Status>,
    /// What has happened in this tick, by row.
    #[serde(skip)]
    news: Vec<(usize, News)>,
}

impl Clone for TracedBatch {
    fn clone(&self) -> Self {
        Self { ids: self.ids.clone(), statuses: self.statuses.clone(), news: Vec::new() }
    }
}

/// One batch before its step, and just after its `fear` has been written. The first has only the kept columns.
#[derive(Clone, Copy)]
pub(super) struct Stepped<'a> {
    pub(super) before: &'a Chunk,
    pub(super) after: &'a Chunk,
}

impl TracedBatch {
    /// For a run that is under way, in which some may be afraid already.
    pub(super) fn all(population: &Population, table: &Table) -> Vec<Self> {
        let Some(paths) = &population.fear_paths else { return Vec::new() };
        let status = |fear: &f32| {
            if *fear >= paths.level {
                Status::Afraid { heard_from: u32::MAX }
            } else {
                Status::Calm
            }
        };
        let of_chunk = |chunk: &Chunk| Self {
            ids: chunk.ids.clone(),
            statuses: chunk.column(paths.fear).iter().map(status).collect(),
            news: Vec::new(),
        };
        table.chunks.iter().map(of_chunk).collect()
    }

    pub(super) fn is_of(&self, chunk: &Chunk) -> bool {
        self.ids == chunk.ids && self.statuses.len() == self.ids.len()
    }

    pub(super) fn status(&self, id: u32) -> Option<&Status> {
        self.statuses.get(self.ids.iter().position(|own| *own == id)?)
    }

    /// Gives up every status but the calm ones.
    pub(super) fn empty_into(&mut self, statuses: &mut FxHashMap<u32, Status>) {
        let all = self.ids.drain(..).zip(self.statuses.drain(..));
        statuses.extend(all.filter(|(_, status)| !matches!(status, Status::Calm)));
    }

    pub(super) fn refill(&mut self, chunk: &Chunk, status: impl FnMut(u32) -> Status) {
        self.ids.clone_from(&chunk.ids);
        self.statuses.extend(chunk.ids.iter().copied().map(status));
    }

    pub(super) fn drop_twins(&mut self) {
        for status in &mut self.statuses {
            if matches!(status, Status::Stirred(_)) {
                *status = Status::Calm;
            }
        }
    }

    /// The news with its rows in the whole table, given the number of this chunk.
    pub(super) fn take_news(&mut self, number: usize) -> impl Iterator<Item = (usize, News)> {
        self.news.drain(..).map(move |(row, news)| (number * BATCH + row, news))
    }

    pub(super) fn footprint(&self) -> usize {
        let twins = self.statuses.iter().map(|status| match status {
            Status::Stirred(twins) => twins.footprint(),
            _ => 0,
        });
        self.ids.len() * (4 + size_of::<Status>()) + twins.sum::<usize>()
    }

    pub(super) fn step(
        &mut self,
        rehearsal: &Rehearsal<'_>,
        chunk: &mut Chunk,
        step: impl Fn(&mut Chunk, Watch<'_>) -> Result<(), RunError>,
    ) -> Result<(), RunError> {
        let paths = rehearsal.paths;
        COPIES.with_borrow_mut(|[before, scratch]| {
            let profile = &rehearsal.simulation.profile;
            profile.time("(tracing)", &["populations"], || {
                if before.columns.len() < chunk.columns.len() {
                    *before = Chunk::new(chunk.columns.len());
                    *scratch = Chunk::new(chunk.columns.len());
                }
                if self.statuses.iter().any(|status| !matches!(status, Status::Afraid { .. })) {
                    for column in &paths.kept {
                        before.columns[*column] = chunk.columns[*column];
                    }
                }
            });
            step(chunk, &mut |stage, after| {
                if stage.columns.contains(&paths.fear) {
                    let stepped = Stepped { before, after };
                    profile.time("(tracing)", &["populations"], || {
                        self.trace(rehearsal, stepped, scratch)
                    });
                }
            })
        })
    }

    fn trace(&mut self, rehearsal: &Rehearsal<'_>, stepped: Stepped<'_>, scratch: &mut Chunk) {
        let paths = rehearsal.paths;
        let fears = stepped.after.column(paths.fear);
        let reporting = reporting(paths, stepped.after);
        let foreground = paths.sense_set(false);

        let mut startled = Vec::new();
        let mut stirred = Vec::new();
        for (row, (status, fear)) in self.statuses.iter_mut().zip(fears).enumerate() {
            if let Status::Afraid { heard_from } = status {
                *heard_from |= reporting[row];
                if *fear < paths.level / 2.0 {
                    *status = Status::Calm;
                    self.news.push((row, News::Calmed));
                }
                continue;
            }
            let active = reporting[row] & foreground;
            if let Status::Stirred(twins) = status
                && !(twins.fit(paths) && twins.stays(active != 0, rehearsal))
            {
                *status = Status::Calm;
            }
            if active != 0 && matches!(status, Status::Calm) {
                *status = Status::Stirred(Box::new(Twins::new(paths, stepped.before, row)));
            }
            if *fear >= paths.level {
                startled.push(row);
            }
            if let Status::Stirred(twins) = status {
                twins.add_senses(active, paths, stepped.before, row);
                stirred.push((row, &mut **twins));
            }
        }
        let outcome = twins::step(rehearsal, &mut stirred, stepped, scratch);
        for (row, twins) in stirred {
            let find = |sense| sources::find(rehearsal, sense, stepped, row, scratch).cause;
            twins.follow_leads(rehearsal, stepped.after, row, find);
        }
        // A model that fails in a world that never was has done the run no harm.
        if outcome.is_err() {
            self.drop_twins();
        }

        for row in startled {
            let twins = match std::mem::take(&mut self.statuses[row]) {
                Status::Stirred(twins) => Some(twins),
                _ => None,
            };
            let heard_from = reporting[row] | twins.as_ref().map_or(0, |twins| twins.senses());
            self.statuses[row] = Status::Afraid { heard_from };
            let findings = twins.map(|twins| findings(rehearsal, &twins, stepped, row, scratch));
            let findings = findings.filter(|findings| !findings.is_empty());
            let findings = findings.or_else(|| in_background(rehearsal, stepped, row, scratch));
            self.news.push((row, News::Frightened(findings.unwrap_or_default())));
        }
    }
}

/// The causes of the fright in this row that its twins show.
fn findings(
    rehearsal: &Rehearsal<'_>,
    twins: &Twins,
    stepped: Stepped<'_>,
    row: usize,
    scratch: &mut Chunk,
) -> Vec<Finding> {
    let causes = twins.causes(rehearsal.paths, stepped, row);
    let mut findings = Vec::with_capacity(causes.len());
    for (sense, is_enough) in causes {
        let mut finding = match twins.best_lead(sense) {
            Some(cause) => Finding { cause: cause.clone(), whiff: None },
            None => sources::find(rehearsal, sense, stepped, row, scratch),
        };
        finding.cause.is_enough = is_enough;
        findings.push(finding);
    }
    findings
}

/// Looks for causes among the background senses, with twins that go without them for this one tick.
fn in_background(
    rehearsal: &Rehearsal<'_>,
    stepped: Stepped<'_>,
    row: usize,
    scratch: &mut Chunk,
) -> Option<Vec<Finding>> {
    let paths = rehearsal.paths;
    let background = Some(paths.sense_set(true)).filter(|set| *set != 0)?;
    let mut twins = Twins::new(paths, stepped.before, row);
    twins.add_senses(background, paths, stepped.before, row);
    twins::step(rehearsal, &mut [(row, &mut twins)], stepped, scratch).ok()?;
    Some(findings(rehearsal, &twins, stepped, row, scratch))
}

/// For each row, a bit for each sense that has a signal other than zero.
fn reporting(paths: &FearPaths, chunk: &Chunk) -> [u32; BATCH] {
    let mut sets = [0; BATCH];
    for (number, sense) in paths.senses.iter().enumerate() {
        for column in &sense.signals {
            for (set, value) in sets.iter_mut().zip(chunk.column(*column)) {
                *set |= u32::from(*value != 0.0) << number;
            }
        }
    }
    sets
}
