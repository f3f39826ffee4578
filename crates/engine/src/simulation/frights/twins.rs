//! Copies of a creature's mind that go without some of its senses.
//!
//! They ride in the creature's own body, tick by tick, from the moment at which a sense first reports something.
//! So they show what that sense has done to its fear, however slowly the models respond.

use super::batch::Stepped;
use super::leads::{Gap, Leads};
use super::{Cause, Rehearsal};
use crate::plan::FearPaths;
use crate::simulation::RunError;
use crate::table::Chunk;
use limbic_core::host::{Phase, Role};
use limbic_core::{BATCH, math};
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

/// Each sense doubles the number of twins. Those that come after this many are not followed.
const MOST_SENSES: usize = 5;
/// Twins are dropped when their senses have reported nothing for this many seconds.
const PATIENCE: f32 = 5.0;
/// A sense is a cause if its share of the fear is at least this part of the greatest share.
const LEAST_SHARE: f32 = 0.25;
/// The half-life, in seconds, with which a fear that no sense caused comes to count as usual.
const SETTLING: f32 = 2.0;
/// The most that one column can count for, in how far a twin is from its creature.
const MOST_APART: f32 = 100.0;

type Few<T> = SmallVec<[T; 8]>;

/// One twin for each way to go without some of the senses that have reported something.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Twins {
    senses: Few<u8>,
    /// The kept columns of each twin in turn. Twin `n`, counting from 1, lacks the senses whose bits are set in `n`.
    states: SmallVec<[f32; 24]>,
    /// The fear that the twin with no senses has lately had.
    usual_fear: f32,
    /// For how many seconds the senses have reported nothing.
    quiet: f32,
    /// For each of `senses` that is a sensor, other than a nose, its number and what it has picked up.
    leads: Vec<(u8, Leads)>,
}

impl Twins {
    pub(super) fn new(paths: &FearPaths, before: &Chunk, row: usize) -> Self {
        Self {
            senses: Few::new(),
            states: SmallVec::new(),
            usual_fear: before.columns[paths.fear][row],
            quiet: 0.0,
            leads: Vec::new(),
        }
    }

    /// Whether they are twins of such a mind. An event or a save may have brought them from another.
    pub(super) fn fit(&self, paths: &FearPaths) -> bool {
        self.senses.len() <= MOST_SENSES
            && self.states.len() == self.count() * paths.kept.len()
            && self.senses.iter().all(|sense| usize::from(*sense) < paths.senses.len())
    }

    /// Lets a tick pass, and says whether they are still worth keeping.
    pub(super) fn stays(&mut self, senses_something: bool, rehearsal: &Rehearsal<'_>) -> bool {
        self.quiet = if senses_something { 0.0 } else { self.quiet + rehearsal.dt() };
        self.quiet <= PATIENCE
    }

    /// A bit for each sense that they follow.
    pub(super) fn senses(&self) -> u32 {
        self.lacking(self.count())
    }

    /// Begins to follow each sense of a set that is new.
    pub(super) fn add_senses(&mut self, set: u32, paths: &FearPaths, before: &Chunk, row: usize) {
        let mut new = set & !self.senses();
        while new != 0 && self.senses.len() < MOST_SENSES {
            let sense = new.trailing_zeros();
            new &= new - 1;
            // The creature itself and each of its twins gets a twin that also lacks this sense.
            let old = self.states.len();
            self.states.extend(paths.kept.iter().map(|column| before.columns[*column][row]));
            for index in 0..old {
                self.states.push(self.states[index]);
            }
            self.senses.push(sense as u8);
            if paths.senses[sense as usize].has_leads {
                self.leads.push((sense as u8, Leads::default()));
            }
        }
    }

    /// Notes what the senses have picked up in the tick that the twins have just had. `find` gives a sense's source.
    pub(super) fn follow_leads(
        &mut self,
        rehearsal: &Rehearsal<'_>,
        after: &Chunk,
        row: usize,
        mut find: impl FnMut(usize) -> Cause,
    ) {
        let paths = rehearsal.paths;
        let has_taken_fright = after.columns[paths.fear][row] >= paths.level;
        for (sense, leads) in &mut self.leads {
            let Some(bit) = self.senses.iter().position(|known| known == sense) else { continue };
            let twin = &self.states[((1 << bit) - 1) * paths.kept.len()..];
            // A model's memory may hold anything, so no one column may count for much.
            let apart = |column: usize, twins: f32| {
                let own = after.columns[column][row];
                if own.to_bits() == twins.to_bits() {
                    0.0
                } else {
                    (own - twins).abs().min(MOST_APART)
                }
            };
            let in_twin = |column: usize| &twin[paths.kept_at(column).unwrap_or(0)..];
            let sense = usize::from(*sense);
            let is_too_late = paths.lags && has_taken_fright;
            let signals = paths.senses[sense].signals.iter().filter(|_| !is_too_late);
            let gap = Gap {
                sensed: signals.map(|column| apart(*column, in_twin(*column)[0])).sum(),
                felt: paths
                    .feeling
                    .clone()
                    .zip(in_twin(paths.feeling.start))
                    .map(|(column, twins)| apart(column, *twins))
                    .sum(),
                is_more_afraid: in_twin(paths.fear)[0] < after.columns[paths.fear][row],
            };
            leads.follow(gap, rehearsal.dt(), paths.lags, || find(sense));
        }
    }

    /// What a sense has picked up that did most to the fear, if its leads have been followed.
    pub(super) fn best_lead(&self, sense: usize) -> Option<&Cause> {
        self.leads.iter().find(|(own, _)| usize::from(*own) == sense)?.1.best()
    }

    pub(super) fn footprint(&self) -> usize {
        let leads: usize = self.leads.iter().map(|(_, leads)| leads.footprint()).sum();
        size_of::<Self>() + 4 * self.states.len() + leads
    }

    /// The senses that caused the fear which the creature has just reached, the strongest first, each with whether
    /// it was enough alone. There are none if most of the fear would have come without any.
    pub(super) fn causes(
        &self,
        paths: &FearPaths,
        stepped: Stepped<'_>,
        row: usize,
    ) -> Few<(usize, bool)> {
        let Some(kept_fear) = paths.kept_at(paths.fear).filter(|_| !self.senses.is_empty()) else {
            return Few::new();
        };
        let own_fear = stepped.after.columns[paths.fear][row];
        let of_twins = self.states[kept_fear..].iter().step_by(paths.kept.len());
        let fears: Few<f32> = [own_fear].into_iter().chain(of_twins.copied()).collect();
        let shares = shapley_values(&fears);
        let unexplained = (fears[self.count()] - self.usual_fear).max(0.0);
        if unexplained >= shares.iter().map(|share| share.max(0.0)).sum() {
            return Few::new();
        }
        let greatest = shares.iter().copied().fold(0.0, f32::max);
        let mut order: Few<usize> = (0..shares.len()).collect();
        order.retain(|bit| shares[*bit] >= LEAST_SHARE * greatest);
        order.sort_by(|a, b| shares[*b].total_cmp(&shares[*a]));
        let is_enough = |bit: usize| fears[self.count() & !(1 << bit)] >= paths.level;
        order.into_iter().map(|bit| (self.senses[bit].into(), is_enough(bit))).collect()
    }

    fn count(&self) -> usize {
        (1 << self.senses.len()) - 1
    }

    /// A bit for each sense that this twin lacks, numbered as in the paths.
    fn lacking(&self, twin: usize) -> u32 {
        let lacked = self.senses.iter().enumerate().filter(|(bit, _)| twin & (1 << bit) != 0);
        lacked.fold(0, |set, (_, sense)| set | 1 << sense)
    }
}

/// Shares out the fear among the senses: what each adds, on average over every order in which they could be added.
/// `fears[n]` is the fear without the senses whose bits are set in `n`.
fn shapley_values(fears: &[f32]) -> Few<f32> {
    let senses = fears.len().ilog2();
    let factorial = |count: u32| (1..=count).product::<u32>() as f32;
    let share = |bit: u32| {
        let with_it = (0..fears.len()).filter(|lacking| lacking & (1 << bit) == 0);
        let weighted = with_it.map(|lacking| {
            let later = lacking.count_ones();
            let orders = factorial(later) * factorial(senses - 1 - later);
            orders * (fears[lacking] - fears[lacking | 1 << bit])
        });
        weighted.sum::<f32>() / factorial(senses)
    };
    (0..senses).map(share).collect()
}

/// Takes the twins of some rows of a batch through the tick that it has just had.
pub(super) fn step(
    rehearsal: &Rehearsal<'_>,
    stirred: &mut [(usize, Twins)],
    stepped: Stepped<'_>,
    scratch: &mut Chunk,
) -> Result<(), RunError> {
    let mut rest = stirred;
    while !rest.is_empty() {
        let mut rows = 0;
        let fitting = rest.iter().take_while(|(_, twins)| {
            rows += twins.count();
            rows <= BATCH
        });
        let (group, later) = rest.split_at_mut(fitting.count());
        step_group(rehearsal, group, stepped, scratch)?;
        rest = later;
    }
    Ok(())
}

/// The same for as many twins as make one batch.
fn step_group(
    rehearsal: &Rehearsal<'_>,
    group: &mut [(usize, Twins)],
    stepped: Stepped<'_>,
    scratch: &mut Chunk,
) -> Result<(), RunError> {
    let paths = rehearsal.paths;
    let width = paths.kept.len();
    // For each twin, its creature's row and the senses that it lacks.
    let mut rows = [0_u8; BATCH];
    let mut lacking = [0; BATCH];
    let mut states: Vec<&mut [f32]> = Vec::new();
    scratch.ids.clear();
    for (row, twins) in group.iter_mut() {
        for twin in 1..=twins.count() {
            rows[scratch.ids.len()] = *row as u8;
            lacking[scratch.ids.len()] = twins.lacking(twin);
            scratch.ids.push(stepped.after.ids[*row]);
        }
        states.extend(twins.states.chunks_exact_mut(width.max(1)));
    }
    let count = scratch.ids.len();
    if count == 0 {
        return Ok(());
    }
    let (rows, lacking) = (&rows[..count], &lacking[..count]);
    each_value(paths, &mut states, scratch, |kept, in_batch| *in_batch = *kept);
    for column in &paths.given {
        for (value, row) in scratch.columns[*column].iter_mut().zip(rows) {
            *value = stepped.after.columns[*column][usize::from(*row)];
        }
    }

    for index in &paths.stages {
        let sense = paths.senses.iter().position(|sense| sense.stage == *index);
        let bit = sense.map_or(0, |sense| 1 << sense);
        run_stage(rehearsal, *index, |twin| lacking[twin] & bit != 0, rows, stepped, scratch)?;
    }

    each_value(paths, &mut states, scratch, |kept, in_batch| *kept = *in_batch);

    let settling = math::smoothing_factor(SETTLING, rehearsal.dt());
    let mut end = 0;
    for (_, twins) in group.iter_mut().filter(|(_, twins)| twins.count() > 0) {
        end += twins.count();
        twins.usual_fear += (scratch.columns[paths.fear][end - 1] - twins.usual_fear) * settling;
    }
    Ok(())
}

/// Visits each value that twins keep, with its place in their batch. Taking a few twins at a time keeps both in cache.
fn each_value(
    paths: &FearPaths,
    states: &mut [&mut [f32]],
    batch: &mut Chunk,
    visit: impl Fn(&mut f32, &mut f32),
) {
    const FEW: usize = 16;
    for (number, states) in states.chunks_mut(FEW).enumerate() {
        for (at, column) in paths.kept.iter().enumerate() {
            for (state, in_batch) in
                states.iter_mut().zip(&mut batch.columns[*column][number * FEW..])
            {
                visit(&mut state[at], in_batch);
            }
        }
    }
}

/// Runs one stage for a batch of twins. Those that `lack` it run it in an empty world.
fn run_stage(
    rehearsal: &Rehearsal<'_>,
    index: usize,
    lacks: impl Fn(usize) -> bool,
    rows: &[u8],
    stepped: Stepped<'_>,
    twins: &mut Chunk,
) -> Result<(), RunError> {
    let Rehearsal { population, context, empty, overrides, .. } = rehearsal;
    let stage = population.stage(index);
    let others = || (0..rows.len()).filter(|twin| !lacks(*twin));
    let any_lacks = (0..rows.len()).any(&lacks);
    // The others' sensors report what the creature's did, which saves a second search for neighbours.
    if stage.role == Some(Role::Sensor) && stage.perceives() {
        if any_lacks {
            empty.run(stage, Phase::Step, population, twins)?;
        } else if rehearsal.paths.given.contains(&stage.columns.start) {
            return Ok(());
        }
        for column in stage.columns.clone() {
            for twin in others() {
                twins.columns[column][twin] =
                    stepped.after.columns[column][usize::from(rows[twin])];
            }
        }
        return Ok(());
    }
    let count = rows.len();
    let mut without = Vec::new();
    if any_lacks {
        let own = || stage.columns.clone();
        without.reserve(own().len() * count);
        own().for_each(|column| without.extend_from_slice(twins.column(column)));
        empty.run(stage, Phase::Step, population, twins)?;
        if others().next().is_none() {
            return Ok(());
        }
        for (column, values) in own().zip(without.chunks_exact_mut(count)) {
            values.swap_with_slice(twins.column_mut(column));
        }
    }
    context.run(stage, Phase::Step, population, twins)?;
    overrides.after(stage, twins);
    let lacking: Vec<bool> = (0..count).map(lacks).collect();
    for (column, values) in stage.columns.clone().zip(without.chunks_exact(count)) {
        for ((own, without), lacks) in twins.column_mut(column).iter_mut().zip(values).zip(&lacking)
        {
            *own = if *lacks { *without } else { *own };
        }
    }
    Ok(())
}

impl Rehearsal<'_> {
    fn dt(&self) -> f32 {
        self.simulation.in_force.dt() as f32
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn senses_that_add_up_keep_their_parts_and_those_that_overlap_split_them() {
        // The fear with both senses, without the first, without the second, and with neither.
        assert_eq!(shapley_values(&[0.75, 0.25, 0.5, 0.0])[..], [0.5, 0.25]);
        assert_eq!(shapley_values(&[1.0, 1.0, 1.0, 0.0])[..], [0.5, 0.5], "either is enough");
        assert_eq!(shapley_values(&[1.0, 0.0, 0.0, 0.0])[..], [0.5, 0.5], "both are needed");
        // The glove game: the first is needed, with either of the others.
        let gloves = shapley_values(&[6.0, 0.0, 6.0, 0.0, 6.0, 0.0, 0.0, 0.0]);
        assert_eq!(gloves[..], [4.0, 1.0, 1.0]);
    }
}
