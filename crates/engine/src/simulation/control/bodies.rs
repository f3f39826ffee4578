//! Spawning, removing, reading and moving creatures by id.

use super::{check_lengths, check_vector, checked_point};
use crate::plan::BodyColumns;
use crate::scenario::spec::MOST_AGENTS;
use crate::simulation::{Address, AgentState, ControlError, EventKind, Members, Simulation, State};
use crate::table::{Chunk, Table};
use glam::Vec3;
use limbic_core::host::Phase;
use limbic_core::{Motion, Space};
use serde::{Deserialize, Serialize};

/// The greatest velocity along any axis, in metres per second.
const FASTEST: f32 = 100_000.0;

/// Where a creature is, how it moves and where it faces.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Body {
    /// Where it is, in metres from the centre of the world, with z up.
    pub position: Vec3,
    /// Its velocity in metres per second.
    pub velocity: Vec3,
    /// The direction that it faces. With zero it faces along its velocity, or as it did if it has none.
    pub heading: Vec3,
}

/// What an owned body asked for.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Wanted {
    velocity: Vec3,
    heading: Vec3,
}

impl Body {
    /// A body that stands still.
    pub fn at(position: Vec3) -> Self {
        Self { position, ..Self::default() }
    }

    /// A body that faces the way that it moves.
    pub fn moving(position: Vec3, velocity: Vec3) -> Self {
        Self { position, velocity, heading: Vec3::ZERO }
    }

    #[inline]
    fn checked(self, space: &Space) -> Result<Self, ControlError> {
        check_vector(space, "velocity", self.velocity, FASTEST)?;
        check_vector(space, "heading", self.heading, FASTEST)?;
        Ok(Self { position: checked_point(space, self.position)?, ..self })
    }

    #[inline]
    pub(in crate::simulation) fn write(self, columns: BodyColumns, chunk: &mut Chunk, row: usize) {
        let dimensions = columns.dimensions;
        chunk.set_vector(BodyColumns::POSITION, dimensions, row, self.position);
        chunk.set_vector(columns.velocity(), dimensions, row, self.velocity);
        chunk.columns[columns.speed()][row] = self.velocity.length();
        // A heading that was read from the run goes back to the bit.
        let is_unit = (self.heading.length_squared() - 1.0).abs() < 1e-5;
        let heading = if is_unit { Some(self.heading) } else { self.heading.try_normalize() };
        if let Some(heading) = heading.or_else(|| self.velocity.try_normalize()) {
            chunk.set_vector(columns.heading(), dimensions, row, heading);
        }
    }
}

impl Simulation {
    /// The creature with this id.
    #[inline]
    pub fn agent(&self, id: u32) -> Result<AgentState, ControlError> {
        let Address { population, row } = self.address(id)?;
        let (chunk, row) = self.state.tables[population].locate(row);
        Ok(Members::new(self, population).agent(chunk, row))
    }

    /// Where each of these creatures is.
    pub fn positions(&self, ids: &[u32]) -> Result<Vec<Vec3>, ControlError> {
        let dimensions = self.in_force.space().dimensions();
        let position = |Address { population, row }| {
            let (chunk, row) = self.state.tables[population].locate(row);
            chunk.vector(BodyColumns::POSITION, dimensions, row)
        };
        Ok(self.addresses(ids)?.into_iter().map(position).collect())
    }

    /// Adds a creature to a population, and gives its id. Its traits are drawn as at any birth.
    pub fn spawn(&mut self, population: &str, body: Body) -> Result<u32, ControlError> {
        self.check_running()?;
        let index = self.population_index(population)?;
        let about =
            |error: ControlError| error.about(format_args!("a new member of `{population}`"));
        let body = body.checked(&self.in_force.space()).map_err(about)?;
        self.check_room_for_one(index).map_err(about)?;
        self.show_scenery_to_models()?;

        let population = &self.compiled().populations[index];
        // The position that is drawn is not used, so the edited obstacles need not be indexed for it.
        let mut chunk =
            self.newcomers(index, 1, &population.spawn, self.compiled().solids_for(population));
        body.write(population.signals.body, &mut chunk, 0);
        self.start_models(index, Phase::Start, &mut chunk)?;
        let id = chunk.ids[0];
        self.admit(index, chunk, |_| None);
        Ok(id)
    }

    fn check_room_for_one(&self, index: usize) -> Result<(), ControlError> {
        let population = &self.compiled().populations[index];
        let cap = population.births.as_ref().map_or(usize::MAX, |births| births.cap);
        let everyone: usize = self.state.tables.iter().map(Table::len).sum();
        let (fault, remedy) = if population.replayed.is_some() {
            ("its population replays tracks".to_owned(), "add it to the tracks instead")
        } else if self.state.tables[index].len() >= cap {
            (format!("its population is at its cap of {cap}"), "raise `births.cap`")
        } else if everyone >= MOST_AGENTS as usize {
            (format!("the run is at its limit of {MOST_AGENTS} creatures"), "remove some first")
        } else if self.state.next_id > State::LAST_ID {
            ("the run has used up its ids".to_owned(), "start a new one")
        } else {
            return Ok(());
        };
        Err(ControlError::invalid(fault, remedy))
    }

    /// Takes a creature out of the run. Its id is never used again.
    pub fn remove(&mut self, id: u32) -> Result<(), ControlError> {
        self.check_running()?;
        let agent = self.address(id)?;
        self.report(agent, || EventKind::Died { killer: None });
        self.state.tables[agent.population].swap_remove(agent.row);
        self.state.control.forget(id);
        Ok(())
    }

    /// Says where a creature is, how it moves and where it faces. Solids do not stop it being put anywhere.
    pub fn set_body(&mut self, id: u32, body: Body) -> Result<(), ControlError> {
        self.set_bodies(&[id], &[body])
    }

    /// The same for many creatures, each with its own body.
    pub fn set_bodies(&mut self, ids: &[u32], bodies: &[Body]) -> Result<(), ControlError> {
        let space = self.in_force.space();
        let columns = BodyColumns { dimensions: space.dimensions() };
        self.move_each(
            ids,
            bodies,
            |body| body.checked(&space),
            |body, chunk, row| {
                body.write(columns, chunk, row);
            },
        )
    }

    /// Says where each of many creatures is, and leaves their velocities and headings as they are.
    pub fn set_positions(&mut self, ids: &[u32], positions: &[Vec3]) -> Result<(), ControlError> {
        let space = self.in_force.space();
        self.move_each(
            ids,
            positions,
            |point| checked_point(&space, point),
            |point, chunk, row| {
                chunk.set_vector(BodyColumns::POSITION, space.dimensions(), row, point);
            },
        )
    }

    #[inline]
    fn move_each<T: Copy>(
        &mut self,
        ids: &[u32],
        values: &[T],
        checked: impl Fn(T) -> Result<T, ControlError>,
        write: impl Fn(T, &mut Chunk, usize),
    ) -> Result<(), ControlError> {
        self.check_running()?;
        check_lengths(ids.len(), values.len())?;
        let addresses = self.addresses(ids)?;
        let mut accepted = Vec::with_capacity(values.len());
        for (id, value) in ids.iter().zip(values) {
            accepted
                .push(checked(*value).map_err(|error| error.about(format_args!("creature {id}")))?);
        }
        for (agent, value) in addresses.into_iter().zip(accepted) {
            let (chunk, row) = self.state.tables[agent.population].locate_mut(agent.row);
            write(value, chunk, row);
        }
        if !self.pacing.previous.is_empty() {
            for id in ids {
                self.pacing.previous.remove(id);
            }
        }
        Ok(())
    }

    /// Puts an agent at `position`, or at the nearest point of the world, and gives it a `velocity`, along
    /// which it then faces. It is false, and nothing changes, if no living agent has this id or if a
    /// number is not finite. [`set_body`](Self::set_body) is stricter, and says why it refuses.
    pub fn place(&mut self, id: u32, position: Vec3, velocity: Vec3) -> bool {
        let is_finite = position.is_finite() && velocity.length_squared().is_finite();
        let Some(agent) = self.find(id).filter(|_| is_finite) else { return false };
        let space = self.in_force.space();
        let dimensions = space.dimensions();
        let velocity = if dimensions == 2 { velocity.with_z(0.0) } else { velocity };
        let (chunk, row) = self.state.tables[agent.population].locate_mut(agent.row);
        Body::moving(space.confine(position), velocity).write(
            BodyColumns { dimensions },
            chunk,
            row,
        );
        self.pacing.previous.remove(&id);
        true
    }

    /// Takes over a population's bodies, or hands them back.
    ///
    /// The engine no longer moves an owned body. Its mind goes on, and the caller reads what it
    /// [wants](Self::wanted), moves it as its own physics allows, and [says](Self::set_body) where it really is.
    pub fn own_bodies(&mut self, population: &str, owned: bool) -> Result<(), ControlError> {
        self.check_running()?;
        let index = self.population_index(population)?;
        if owned && self.compiled().populations[index].replayed.is_some() {
            let fault = format!("`{population}` replays tracks, which move its bodies");
            return Err(ControlError::invalid(fault, "remove its `replay`"));
        }
        let control = &mut self.state.control;
        control.owned.retain(|name| name != population);
        if owned {
            control.owned.push(population.to_owned());
            control.owned.sort();
        } else {
            for id in self.state.tables[index].ids() {
                control.wanted.swap_remove(&id);
            }
        }
        Ok(())
    }

    /// The velocity and heading that a creature with an [owned](Self::own_bodies) body asked for in the last tick,
    /// whatever has been reported since. For any other creature, those that it has.
    pub fn wanted(&self, id: u32) -> Result<Motion, ControlError> {
        if let Some(Wanted { velocity, heading }) = self.state.control.wanted.get(&id).copied() {
            return Ok(Motion { velocity, heading });
        }
        let AgentState { velocity, heading, .. } = self.agent(id)?;
        Ok(Motion { velocity, heading })
    }

    pub(super) fn note_wanted(&mut self) {
        let mut wanted = std::mem::take(&mut self.state.control.wanted);
        wanted.clear();
        for members in self.populations() {
            if self.state.control.owns(members.population()) {
                for AgentState { id, velocity, heading, .. } in members.agents() {
                    wanted.insert(id, Wanted { velocity, heading });
                }
            }
        }
        self.state.control.wanted = wanted;
    }
}
