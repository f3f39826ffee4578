//! A model's view of one of the agents that it is updating.

use crate::host::{Phase, body};
use crate::{
    ActionId, Batch, Crowd, CrowdId, Input, Output, Random, Space, VectorInput, VectorOutput, Verb,
};
use glam::Vec3;
use std::cell::Cell;

/// One agent, as the model that is updating it sees it.
#[derive(Clone, Copy, Debug)]
pub struct Agent<'a> {
    pub(crate) batch: &'a Batch<'a>,
    // A byte, so that the compiler can see that it is within any column.
    pub(crate) row: u8,
}

impl<'a> Agent<'a> {
    /// Its number, which no other agent of the run has or will have.
    #[inline]
    pub fn id(self) -> u32 {
        self.batch.call.ids[usize::from(self.row)]
    }

    /// The length of a tick in seconds.
    #[inline]
    pub fn dt(self) -> f32 {
        self.batch.dt()
    }

    /// How many ticks have gone before this one.
    #[inline]
    pub fn tick(self) -> u64 {
        self.batch.call.tick
    }

    /// While a model is starting an agent that was conceived in a meeting: its parents. Their signals
    /// and registers can be read, and writing to them has no effect.
    pub fn parents(self) -> Option<[Self; 2]> {
        let is_child = self.batch.phase == Phase::Birth && self.row.is_multiple_of(3);
        is_child.then(|| [1, 2].map(|after| Self { row: self.row + after, ..self }))
    }

    /// Seconds from the start of the run to the start of this tick.
    #[inline]
    pub fn time(self) -> f64 {
        self.batch.call.tick as f64 * self.batch.constants.dt
    }

    /// The world's extent.
    #[inline]
    pub fn space(self) -> &'a Space {
        self.batch.space()
    }

    /// This agent's random stream for this model and this tick. Each call starts it afresh.
    #[inline]
    pub fn random(self) -> Random {
        let call = &self.batch.call;
        Random::keyed(call.seed, self.id(), call.tick, self.batch.constants.purpose)
    }

    /// Reads a number.
    #[inline]
    pub fn get(self, input: impl Into<Input>) -> f32 {
        self.cell(input.into().0).get()
    }

    /// Writes a number.
    #[inline]
    pub fn set(self, output: Output, value: f32) {
        self.cell(output.0).set(value);
    }

    /// Reads a vector.
    #[inline]
    pub fn vector(self, input: impl Into<VectorInput>) -> Vec3 {
        let first = input.into().0;
        Vec3::from_array([0, 1, 2].map(|axis| self.cell(first + axis).get()))
    }

    /// Writes a vector. A flat world drops its z.
    #[inline]
    pub fn set_vector(self, output: VectorOutput, value: Vec3) {
        self.cell(output.0).set(value.x);
        self.cell(output.0 + 1).set(value.y);
        if self.space().dimensions() == 3 {
            self.cell(output.0 + 2).set(value.z);
        }
    }

    /// Where it is.
    #[inline]
    pub fn position(self) -> Vec3 {
        self.vector(body::POSITION)
    }

    /// Its velocity in metres per second.
    #[inline]
    pub fn velocity(self) -> Vec3 {
        self.vector(body::VELOCITY)
    }

    /// The unit vector along which it faces, even when it stands still.
    #[inline]
    pub fn heading(self) -> Vec3 {
        self.vector(body::HEADING)
    }

    /// Its population's actions.
    #[inline]
    pub fn actions(self) -> impl Iterator<Item = ActionId> + use<> {
        (0..self.batch.constants.actions).map(ActionId::new)
    }

    /// The action that its selector chose last.
    #[inline]
    pub fn action(self) -> ActionId {
        ActionId::new(self.get(body::ACTION) as usize)
    }

    /// Whether its chosen action carries `verb`.
    #[inline]
    pub fn does(self, verb: &Verb) -> bool {
        verb.0.contains(&self.action())
    }

    /// How much it wants to take `action`, from 0 to 1.
    #[inline]
    pub fn motive(self, action: ActionId) -> f32 {
        self.get(body::motive(action))
    }

    /// The action with the strongest motive. The first in the scenario wins a tie.
    #[inline]
    pub fn strongest_motive(self) -> ActionId {
        self.best_action(|action| self.motive(action))
    }

    /// The action with the highest `score`. The first in the scenario wins a tie.
    #[inline]
    pub fn best_action(self, score: impl Fn(ActionId) -> f32) -> ActionId {
        let mut actions = self.actions();
        let Some(mut best) = actions.next() else { return ActionId::default() };
        let mut highest = score(best);
        for action in actions {
            let score = score(action);
            if score > highest {
                best = action;
                highest = score;
            }
        }
        best
    }

    /// How far `action` governs its steering, from 0 to 1.
    #[inline]
    pub fn activation(self, action: ActionId) -> f32 {
        self.get(body::activation(action))
    }

    /// A population as it was at the end of the last tick.
    #[inline]
    pub fn crowd(self, crowd: CrowdId) -> Crowd<'a> {
        self.batch.crowd(crowd)
    }

    #[inline]
    pub(crate) fn cell(self, slot: usize) -> &'a Cell<f32> {
        &self.batch.cells(slot)[usize::from(self.row)]
    }
}
