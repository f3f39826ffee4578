//! Laying set signals and stimuli over what a population's models write, as the tick goes by.

use super::signals::{Settable, StandIn};
use super::{ById, Control, Stimulus};
use crate::plan::{BodyColumns, Population, Stage};
use crate::table::Chunk;
use glam::Vec3;
use limbic_core::Space;

/// All that overrides the models of one population in this tick.
pub(in crate::simulation) struct Overrides<'a> {
    space: Space,
    /// Each with the stage after which it applies.
    all: Vec<(&'a Stage, Override<'a>)>,
}

enum Override<'a> {
    Raise { column: usize, stimulus: &'a Stimulus },
    PointAway { first_column: usize, stimulus: &'a Stimulus },
    StandIn { signal: Settable, values: &'a ById<StandIn> },
}

impl Control {
    pub(in crate::simulation) fn overrides<'a>(
        &'a self,
        population: &'a Population,
        space: Space,
    ) -> Overrides<'a> {
        let mut all = Vec::new();
        let mut add = |column: usize, one: Override<'a>| {
            all.extend(population.writer(column).map(|stage| (stage, one)));
        };
        for stimulus in &self.stimuli {
            let Some(signal) = stimulus.signal_in(population) else { continue };
            add(signal.column, Override::Raise { column: signal.column, stimulus });
            if let Some(first_column) = stimulus.cue_in(population) {
                add(first_column, Override::PointAway { first_column, stimulus });
            }
        }
        // These come last, and so have the last word.
        for (signal, values) in self.stand_ins(population) {
            add(signal.column, Override::StandIn { signal, values });
        }
        Overrides { space, all }
    }

    pub(super) fn stand_ins<'a>(
        &'a self,
        population: &'a Population,
    ) -> impl Iterator<Item = (Settable, &'a ById<StandIn>)> {
        let own = self.overridden.iter().filter(|one| one.population == population.name());
        own.filter_map(|one| Some((Settable::new(population, &one.signal).ok()?, &one.values)))
    }
}

impl Overrides<'_> {
    pub(in crate::simulation) fn is_empty(&self) -> bool {
        self.all.is_empty()
    }

    /// Amends what a stage has just written, before any other reads it.
    #[inline]
    pub(in crate::simulation) fn after(&self, stage: &Stage, chunk: &mut Chunk) {
        for (_, one) in self.all.iter().filter(|(writer, _)| std::ptr::eq(*writer, stage)) {
            for row in 0..chunk.ids.len() {
                self.apply(one, chunk, row);
            }
        }
    }

    #[inline]
    fn apply(&self, one: &Override<'_>, chunk: &mut Chunk, row: usize) {
        let dimensions = self.space.dimensions();
        // The way from a stimulus to the agent, if that is within its reach.
        let away = |stimulus: &Stimulus| -> Option<Vec3> {
            let position = chunk.vector(BodyColumns::POSITION, dimensions, row);
            let away = self.space.offset(stimulus.at, position);
            (away.length_squared() < stimulus.radius * stimulus.radius).then_some(away)
        };
        match *one {
            Override::Raise { column, stimulus } => {
                let Some(away) = away(stimulus) else { return };
                let felt = stimulus.strength * (1.0 - away.length() / stimulus.radius);
                chunk.columns[column][row] = chunk.columns[column][row].max(felt);
            }
            Override::PointAway { first_column, stimulus } => {
                let Some(away) = away(stimulus) else { return };
                let cue = chunk.vector(first_column, dimensions, row) + away.normalize_or(Vec3::X);
                chunk.set_vector(first_column, dimensions, row, cue.clamp_length_max(1.0));
            }
            Override::StandIn { signal, values } => {
                if let Some(stand_in) = values.get(&chunk.ids[row]) {
                    signal.write(chunk, row, stand_in.value);
                }
            }
        }
    }
}
