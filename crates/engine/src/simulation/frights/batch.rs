//! Following one batch of creatures through a tick: who needs twins, who takes fright, and who calms down.

use super::Rehearsal;
use super::sources::{self, Finding};
use super::twins::{self, Twins};
use crate::plan::{FearPaths, Population};
use crate::simulation::RunError;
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

/// One batch before and after its step. The first holds only the columns that lead to fear.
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
        step: impl Fn(&mut Chunk) -> Result<(), RunError>,
    ) -> Result<(), RunError> {
        let paths = rehearsal.paths;
        COPIES.with_borrow_mut(|[before, scratch]| {
            let profile = &rehearsal.simulation.profile;
            profile.time("(tracing)", &["populations"], || {
                if before.columns.len() < chunk.columns.len() {
                    *before = Chunk::new(chunk.columns.len());
                    *scratch = Chunk::new(chunk.columns.len());
                }
                for column in paths.kept.iter().chain(&paths.earlier) {
                    before.columns[*column] = chunk.columns[*column];
                }
            });
            step(chunk)?;
            let stepped = Stepped { before, after: chunk };
            profile.time("(tracing)", &["populations"], || self.trace(rehearsal, stepped, scratch));
            Ok(())
        })
    }

    fn trace(&mut self, rehearsal: &Rehearsal<'_>, stepped: Stepped<'_>, scratch: &mut Chunk) {
        let paths = rehearsal.paths;
        let fear = stepped.after.column(paths.fear);
        let reporting = reporting(paths, stepped.after);
        let senses = paths.senses.iter().enumerate();
        let foreground = senses.filter(|(_, sense)| !sense.is_background);
        let foreground = foreground.fold(0, |set, (number, _)| set | 1 << number);

        let mut startled = Vec::new();
        let mut stirred = Vec::new();
        for (row, status) in self.statuses.iter_mut().enumerate() {
            if let Status::Afraid { heard_from } = status {
                *heard_from |= reporting[row];
                if fear[row] < paths.level / 2.0 {
                    *status = Status::Calm;
                    self.news.push((row, News::Calmed));
                }
                continue;
            }
            let takes_fright = fear[row] >= paths.level;
            let active = reporting[row] & foreground;
            if takes_fright {
                startled.push(row);
            } else if let Status::Stirred(twins) = status {
                if !twins.stays(active != 0, rehearsal) {
                    *status = Status::Calm;
                }
            } else if active == 0 {
                continue;
            }
            if !matches!(status, Status::Stirred(twins) if twins.fit(paths)) {
                if active == 0 && !takes_fright {
                    *status = Status::Calm;
                    continue;
                }
                *status = Status::Stirred(Box::new(Twins::new(paths, stepped.before, row)));
            }
            let Status::Stirred(twins) = status else { continue };
            for sense in twins.add_senses(active, paths, stepped.before, row) {
                // What it picks up now may be gone by the time that it takes fright.
                if !takes_fright && !rehearsal.smells(sense) {
                    twins.remember(sources::find(rehearsal, sense, stepped, row, scratch).cause);
                }
            }
            if takes_fright {
                twins.add_background(paths, stepped.before, row);
            }
            stirred.push((row, &mut **twins));
        }
        if twins::step(rehearsal, &mut stirred, stepped, scratch).is_err() {
            // A model that fails in a world that never was has done the run no harm.
            self.drop_twins();
        }

        for row in startled {
            let mut heard_from = reporting[row];
            let mut findings = Vec::new();
            if let Status::Stirred(twins) = &self.statuses[row] {
                heard_from |= twins.senses();
                for (sense, is_enough) in twins.causes(paths, stepped, row) {
                    let mut finding = sources::find(rehearsal, sense, stepped, row, scratch);
                    if finding.cause.channel.is_none() {
                        let name = &paths.senses[sense].name;
                        finding.cause = twins.remembered(name).unwrap_or(finding.cause);
                    }
                    finding.cause.is_enough = is_enough;
                    findings.push(finding);
                }
            }
            self.statuses[row] = Status::Afraid { heard_from };
            self.news.push((row, News::Frightened(findings)));
        }
    }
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
