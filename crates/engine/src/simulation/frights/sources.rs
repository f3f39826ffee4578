//! What a sense picked up. Its step is rehearsed without each creature or field in turn, and the one whose absence
//! takes most away from its signals is the source.

use super::batch::Stepped;
use super::scent::Whiff;
use super::{Cause, Channel, Rehearsal, Source};
use crate::plan::{BodyColumns, Published, Sense, SensedField, Stage, Watched};
use crate::simulation::call::{StandIn, TickContext};
use crate::table::Chunk;
use glam::Vec3;
use limbic_core::Neighbour;
use limbic_core::host::{CellSort, Phase};
use smallvec::SmallVec;

/// Only this many of each population are tried, the nearest.
const MOST_SUSPECTS: usize = 48;
/// Likewise for places.
const MOST_PLACES: usize = 8;
/// If nobody is within a sense's usual range, this many are tried from beyond it.
const DISTANT_SUSPECTS: usize = 4;

/// The values of a sense's signals.
type Signals = SmallVec<[f32; 8]>;

/// A cause, and for a scent, what is needed to find its maker.
#[derive(Clone)]
pub(super) struct Finding {
    pub(super) cause: Cause,
    pub(super) whiff: Option<Whiff>,
}

/// A creature that a sense may have picked up.
#[derive(Clone, Copy)]
struct Suspect<'a> {
    watched: &'a Watched,
    neighbour: Neighbour,
}

/// One sense of one creature, to be run again.
struct Trial<'a> {
    rehearsal: &'a Rehearsal<'a>,
    sense: &'a Sense,
    stage: &'a Stage,
    stepped: Stepped<'a>,
    row: usize,
    scratch: &'a mut Chunk,
    /// The crowds that the sense is shown.
    crowds: Vec<CellSort>,
    position: Vec3,
}

/// What a sense of the creature in this row picked up in the tick that it has just had. The cause has no channel if
/// the sense picked up nothing.
pub(super) fn find(
    rehearsal: &Rehearsal<'_>,
    sense: usize,
    stepped: Stepped<'_>,
    row: usize,
    scratch: &mut Chunk,
) -> Finding {
    let sense = &rehearsal.paths.senses[sense];
    let dimensions = rehearsal.population.signals.body.dimensions;
    let mut trial = Trial {
        rehearsal,
        sense,
        stage: rehearsal.population.stage(sense.stage),
        stepped,
        row,
        scratch,
        crowds: Vec::new(),
        position: stepped.after.vector(BodyColumns::POSITION, dimensions, row),
    };
    let cause = Cause {
        sense: sense.name.clone(),
        channel: None,
        source: None,
        odour: None,
        others: 0,
        is_enough: false,
        showed_fright: false,
    };
    let mut finding = Finding { cause, whiff: None };
    trial.search(&mut finding);
    finding
}

impl<'a> Trial<'a> {
    /// Fills in what it finds. It stops short if a model fails.
    fn search(&mut self, finding: &mut Finding) -> Option<()> {
        let Rehearsal { context, empty, .. } = *self.rehearsal;
        let suspects = self.suspects();
        let fields = &self.sense.fields;
        let is_alone = suspects.len() + fields.len() + self.stage.places().len() == 1;
        // A plain nose that has caused a fright can only have smelt its one odour.
        if let [field] = &fields[..]
            && is_alone
            && self.rehearsal.overrides.is_empty()
        {
            self.name_odour(field, finding);
            return Some(());
        }
        self.load();
        let with_all = self.run_among(context, &suspects)?;
        let with_none = self.run(empty)?;
        // How far some signals have come along the way from those with nothing to those with everything.
        let progress = |signals: &[f32]| -> f32 {
            let ends = with_none.iter().zip(&with_all);
            signals.iter().zip(ends).map(|(value, (none, all))| (value - none) * (all - none)).sum()
        };
        let whole = progress(&with_all);
        if whole <= 0.0 {
            return None;
        }

        let mut strongest_field = (0.0, None);
        for field in fields {
            let stand_ins = &[StandIn { row: 0, storage: field.storage, value: 0.0 }];
            let without = TickContext { stand_ins, ..context };
            let rest = if is_alone { 0.0 } else { progress(&self.run_among(without, &suspects)?) };
            if whole - rest > strongest_field.0 {
                strongest_field = (whole - rest, Some(field));
            }
        }
        let mut of_creatures = if suspects.is_empty() { 0.0 } else { whole };
        let mut of_places = 0.0;
        if !suspects.is_empty() && !is_alone {
            of_creatures = whole - progress(&self.run_among(context, &[])?);
        }
        if !self.stage.places().is_empty() {
            let without = TickContext { reconfigured: empty.reconfigured, ..context };
            of_places = whole - progress(&self.run_among(without, &suspects)?);
        }

        if let (effect, Some(field)) = strongest_field
            && effect >= of_creatures.max(of_places)
        {
            self.name_odour(field, finding);
        } else if of_places > of_creatures {
            let mut best = (0.0, None);
            for name in self.nearest_places() {
                let only =
                    self.rehearsal.scenery.with_only(self.rehearsal.simulation, self.stage, name);
                let effect = progress(&self.run(TickContext { reconfigured: &only, ..empty })?);
                if effect > best.0 {
                    best = (effect, Some(Source::Place(name.clone())));
                }
            }
            finding.cause.channel = Some(Channel::Sight);
            finding.cause.source = best.1;
        } else if of_creatures > 0.0 {
            let mut effects = vec![0.0; suspects.len()];
            // A whole group that is not missed has no member that is, so groups are halved only while they matter.
            let mut groups = vec![(0..suspects.len(), of_creatures)];
            while let Some((group, effect)) = groups.pop() {
                if group.len() == 1 {
                    effects[group.start] = effect;
                    continue;
                }
                let middle = group.start.midpoint(group.end);
                for half in [group.start..middle, middle..group.end] {
                    let rest = [&suspects[..half.start], &suspects[half.end..]].concat();
                    let effect = whole - progress(&self.run_among(context, &rest)?);
                    groups.extend((effect != 0.0).then_some((half, effect)));
                }
            }
            // Where several would each do as much, none is missed. They are then tried one at a time.
            if effects.iter().all(|effect| *effect <= 0.0) {
                for (effect, suspect) in effects.iter_mut().zip(&suspects) {
                    *effect = progress(&self.run_among(context, &[*suspect])?);
                }
            }
            self.name_creature(&suspects, &effects, &mut finding.cause);
        }
        Some(())
    }

    /// The creatures that the sense may have picked up, the nearest first.
    fn suspects(&self) -> Vec<Suspect<'a>> {
        let space = self.rehearsal.simulation.in_force.space();
        let own_id = self.stepped.after.ids[self.row];
        let mut suspects: Vec<Suspect<'a>> = Vec::new();
        let mut found = Vec::new();
        for is_distant in [false, true] {
            for watched in &self.stage.watches {
                let population = watched.watch.population;
                let crowd = self.rehearsal.context.crowds[population].parts().crowd(space);
                let is_new = |one: &Neighbour| {
                    one.id != own_id && suspects.iter().all(|known| known.neighbour.id != one.id)
                };
                let (radius, most) = match is_distant {
                    false => (watched.watch.radius, MOST_SUSPECTS),
                    true => (f32::MAX, DISTANT_SUSPECTS),
                };
                crowd.k_nearest(self.position, radius, most, is_new, &mut found);
                suspects.extend(found.iter().map(|one| Suspect { watched, neighbour: *one }));
            }
            if !suspects.is_empty() {
                break;
            }
        }
        suspects.sort_by_key(|one| one.neighbour.offset.length_squared().to_bits());
        suspects
    }

    /// Makes the scratch batch one row that holds what the sense was given.
    fn load(&mut self) {
        let Self { stepped: Stepped { before, after }, row, .. } = *self;
        let paths = self.rehearsal.paths;
        self.scratch.ids.clear();
        self.scratch.ids.push(after.ids[row]);
        for column in &paths.given {
            self.scratch.columns[*column][0] = after.columns[*column][row];
        }
        // Stages have their columns in the order in which they run.
        for column in &paths.kept {
            let from = if *column < self.stage.columns.start { after } else { before };
            self.scratch.columns[*column][0] = from.columns[*column][row];
        }
    }

    /// The sense's signals after a step in this context.
    fn run(&mut self, context: TickContext<'_>) -> Option<Signals> {
        // Only the sense's own columns have been written since they were loaded.
        let is_kept = self.rehearsal.paths.kept_at(self.stage.columns.start).is_some();
        let from = if is_kept { self.stepped.before } else { self.stepped.after };
        for column in self.stage.columns.clone() {
            self.scratch.columns[column][0] = from.columns[column][self.row];
        }
        context.run(self.stage, Phase::Step, self.rehearsal.population, self.scratch).ok()?;
        Some(self.sense.signals.iter().map(|column| self.scratch.columns[*column][0]).collect())
    }

    /// The same, with only these creatures to be seen.
    fn run_among(&mut self, context: TickContext<'_>, seen: &[Suspect<'_>]) -> Option<Signals> {
        let space = self.rehearsal.simulation.in_force.space();
        let mut crowds = std::mem::take(&mut self.crowds);
        crowds.resize_with(context.crowds.len(), CellSort::default);
        for population in self.stage.watches.iter().map(|watched| watched.watch.population) {
            let members = seen.iter().filter(|one| one.watched.watch.population == population);
            let members: SmallVec<[usize; 16]> = members.map(|one| one.neighbour.index).collect();
            let view = context.compiled.populations[population].public_view.iter();
            let columns = view.flat_map(|view| &view.columns).enumerate();
            let ranked = columns.filter(|(_, column)| matches!(column, Published::Ranked(_)));
            let ranked: Vec<usize> = ranked.map(|(index, _)| index).collect();
            crowds[population].copy_members(&context.crowds[population], &space, &members, &ranked);
        }
        let signals = self.run(TickContext { crowds: &crowds, ..context });
        self.crowds = crowds;
        signals
    }

    fn name_odour(&self, field: &SensedField, finding: &mut Finding) {
        let Some((odour, name)) = field.odour.clone() else { return };
        finding.cause.channel = Some(Channel::Scent);
        finding.cause.odour = Some(name);
        let nose = self.stepped.after.ids[self.row];
        finding.whiff = Some(Whiff { nose, position: self.position, field: field.storage, odour });
    }

    /// The nearest of the places that the sense is told of, the nearest first.
    fn nearest_places(&self) -> Vec<&'a String> {
        let simulation = self.rehearsal.simulation;
        let (places, space) = (simulation.live_places(), simulation.in_force.space());
        let gaps = self.stage.places().iter().filter_map(|name| {
            let place = places.get(name)?;
            Some((space.offset(self.position, place.at).length() - place.radius, name))
        });
        let mut gaps: Vec<_> = gaps.collect();
        gaps.sort_by(|a, b| a.0.total_cmp(&b.0));
        gaps.into_iter().take(MOST_PLACES).map(|(_, name)| name).collect()
    }

    /// Names the suspect with the greatest effect. Of those whose state was read, a frightened one comes first.
    fn name_creature(&self, suspects: &[Suspect<'_>], effects: &[f32], cause: &mut Cause) {
        let Rehearsal { frights, context, index, simulation, .. } = self.rehearsal;
        let shows_fright = |suspect: &Suspect<'_>| {
            let fright = frights.get(&suspect.neighbour.id);
            suspect.watched.reads_state() && fright.is_some_and(|fright| fright.ended.is_none())
        };
        let mut guilty: Vec<_> =
            suspects.iter().zip(effects).filter(|(_, effect)| **effect > 0.0).collect();
        if guilty.iter().any(|(suspect, _)| shows_fright(suspect)) {
            guilty.retain(|(suspect, _)| shows_fright(suspect));
        }
        // The last of equals would win, and it should be the nearest.
        let Some((suspect, _)) = guilty.iter().rev().max_by(|a, b| a.1.total_cmp(b.1)) else {
            return;
        };
        let population = suspect.watched.watch.population;
        let is_neighbour =
            shows_fright(suspect) || (suspect.watched.reads_state() && population == *index);
        cause.channel = Some(if is_neighbour { Channel::Neighbour } else { Channel::Sight });
        cause.showed_fright = shows_fright(suspect);
        cause.others = guilty.len() - 1;
        cause.source = Some(Source::Creature {
            id: suspect.neighbour.id,
            population: context.compiled.populations[population].name.clone(),
            position: simulation.in_force.space().confine(self.position + suspect.neighbour.offset),
        });
    }
}
