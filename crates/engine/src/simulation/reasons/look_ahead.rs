//! Running copies of one creature's mind ahead, in a world that stands still.

use super::factors::Factor;
use crate::Signal;
use crate::plan::{BodyColumns, Population, Stage};
use crate::simulation::call::{StandIn, TickContext};
use crate::simulation::{Address, Profile, RunError, Simulation};
use crate::table::Chunk;
use limbic_core::BATCH;
use limbic_core::host::{Phase, Role};

/// How far ahead it looks, in seconds. That is long enough for a selector to finish what it is committed to.
const SECONDS: f64 = 10.0;
/// With a short `dt`, it looks no further than this many ticks.
const MOST_TICKS: u32 = 400;

/// A signal, held at a value.
#[derive(Clone, Copy)]
pub(super) struct Setting<'a> {
    pub(super) factor: &'a Factor<'a>,
    pub(super) value: f32,
}

/// How one copy fared.
#[derive(Clone)]
pub(super) struct Outcome {
    /// For how many ticks it chose each action.
    pub(super) ticks: Vec<u32>,
    /// Its fear at the end, or 0 if it has none.
    pub(super) fear: f32,
}

pub(super) struct LookAhead<'a> {
    simulation: &'a Simulation,
    pub(super) population: &'a Population,
    agent: Address,
    pub(super) ticks: u32,
}

/// Whether a trait, a sensor or the timer of episodes only works on the creature's other signals.
pub(super) fn is_derived(stage: &Stage) -> bool {
    let is_early = ["traits", "sensors", "episode"].iter().any(|key| stage.is_among(key));
    let reads_its_own = stage.read_columns().next().is_some() || stage.is_among("episode");
    is_early && reads_its_own && !stage.perceives()
}

impl<'a> LookAhead<'a> {
    pub(super) fn new(simulation: &'a Simulation, agent: Address) -> Self {
        let population = &simulation.compiled().populations[agent.population];
        let ticks = ((SECONDS / simulation.in_force.dt()).round() as u32).clamp(1, MOST_TICKS);
        Self { simulation, population, agent, ticks }
    }

    /// The index of the action that the creature has now.
    pub(super) fn action(&self) -> usize {
        let (chunk, row) = self.row();
        chunk.columns[self.population.signals.body.action()][row] as usize
    }

    pub(super) fn value_of(&self, signal: &Signal) -> Result<f32, RunError> {
        let (chunk, row) = self.row();
        if let Some(column) = signal.column() {
            return Ok(chunk.columns[column][row]);
        }
        let dimensions = self.population.signals.body.dimensions;
        let position = chunk.vector(BodyColumns::POSITION, dimensions, row);
        Ok(self.simulation.sample(signal, &[position])?[0])
    }

    /// What the creature would do under each of some sets of changes. Its affect model runs only if it `feels`.
    pub(super) fn run(
        &self,
        trials: &[Vec<Setting<'_>>],
        feels: bool,
    ) -> Result<Vec<Outcome>, RunError> {
        let runs = |stage: &&Stage| match stage.role {
            Some(Role::Affect) => feels,
            Some(Role::Selector) => true,
            _ => is_derived(stage) || stage.is_among("actions"),
        };
        let stages: Vec<&Stage> = self.population.mind.iter().filter(runs).collect();
        let mut outcomes = Vec::new();
        for trials in trials.chunks(BATCH) {
            outcomes.extend(self.run_batch(trials, &stages)?);
        }
        Ok(outcomes)
    }

    fn run_batch(
        &self,
        trials: &[Vec<Setting<'_>>],
        stages: &[&Stage],
    ) -> Result<Vec<Outcome>, RunError> {
        let Self { simulation, population, agent, .. } = *self;
        let table = &simulation.state.tables[agent.population];
        let mut copies = Chunk::new(table.width);
        table.copy_out(&vec![agent.row; trials.len()], &mut copies);

        let mut held = Vec::new();
        let mut stand_ins = Vec::new();
        for (row, trial) in trials.iter().enumerate() {
            for &Setting { factor, value } in trial {
                match factor.signal.column() {
                    Some(column) => held.push((column, row, value)),
                    None => stand_ins.push(StandIn { row, storage: factor.signal.storage, value }),
                }
            }
        }
        let hold = |copies: &mut Chunk| {
            held.iter().for_each(|(column, row, value)| copies.columns[*column][*row] = *value);
        };

        let overrides = simulation.state.control.overrides(population, simulation.in_force.space());
        let untimed = Profile::default();
        let mut context =
            TickContext { stand_ins: &stand_ins, profile: &untimed, ..simulation.context() };
        let mut outcomes =
            vec![
                Outcome { ticks: vec![0; population.actions().len().max(1)], fear: 0.0 };
                trials.len()
            ];
        hold(&mut copies);
        for _ in 0..self.ticks {
            for stage in stages {
                context.run(stage, Phase::Step, population, &mut copies)?;
                overrides.after(stage, &mut copies);
                hold(&mut copies);
            }
            let actions = copies.column(population.signals.body.action());
            outcomes
                .iter_mut()
                .zip(actions)
                .for_each(|(outcome, action)| outcome.ticks[*action as usize] += 1);
            context.model_tick += 1;
        }
        if let Some(paths) = &population.fear_paths {
            let fears = copies.column(paths.fear);
            outcomes.iter_mut().zip(fears).for_each(|(outcome, fear)| outcome.fear = *fear);
        }
        Ok(outcomes)
    }

    fn row(&self) -> (&'a Chunk, usize) {
        self.simulation.state.tables[self.agent.population].locate(self.agent.row)
    }
}
