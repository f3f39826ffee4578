//! What a selector asks of a body. Every steering model starts from this, so any of them can follow any
//! selector.

use crate::{
    ActionId, Agent, BATCH, Batch, Input, Output, Panel, Port, Register, Setup, Values,
    VectorInput, VectorOutput, Vectors, View, math,
};
use glam::Vec3;

/// A selector's motor channels. One that declares them moves the agent by them, and the cues and speeds
/// of the actions are then its own to weigh.
#[derive(Clone, Copy, Debug)]
pub struct Motor([Output; 3]);

impl Motor {
    /// The signals behind it.
    pub const SIGNALS: [&str; 3] = ["motor.forward", "motor.turn", "motor.climb"];

    /// Declares the channels.
    pub fn new(setup: &mut Setup<'_>) -> Self {
        let [forward, turn, climb] = Self::SIGNALS;
        let ports = [
            Port::new(forward, "The level speed that it wants, in metres per second").unbounded(),
            Port::new(turn, "How far it wants to turn left, in degrees").range(-180.0..=180.0),
            Port::new(climb, "How fast it wants to rise, in metres per second").unbounded(),
        ];
        Self(ports.map(|port| setup.output(port)))
    }

    /// Asks for a level speed, a turn to the left in degrees, and a rate of climb.
    #[inline]
    pub fn set(&self, agent: Agent<'_>, forward: f32, turn: f32, climb: f32) {
        for (to, value) in self.0.into_iter().zip([forward, turn, climb]) {
            agent.set(to, value);
        }
    }
}

/// One cue, and the weight that each action gives it.
#[derive(Clone, Debug)]
struct WeightedCue {
    name: String,
    cue: VectorInput,
    factor: Option<Input>,
    weights: Vec<(usize, Input)>,
}

#[derive(Clone, Debug)]
struct ActionColumns {
    activation: Input,
    speed: Input,
    /// The product of those two.
    pace: Register,
}

/// The motion that an agent's selector wants: its [`Motor`] channels if it has them, and otherwise the
/// cues of its active actions, each times its weight and its action's speed.
///
/// A steering model calls [`prepare`](Self::prepare) from its own, and then reads it for each agent.
#[derive(Clone, Debug)]
pub struct Wish {
    terms: Vec<WeightedCue>,
    actions: Vec<ActionColumns>,
    /// The channels, and columns for the way that they point.
    motor: Option<([Input; 3], VectorOutput)>,
    facing: VectorInput,
    velocity: VectorOutput,
    speed: Register,
}

impl Wish {
    /// Asks for the actions' cues and speeds, or for the motor channels.
    pub fn new(setup: &mut Setup<'_>) -> Self {
        let facing = setup.vector_input(Port::new("facing", "Where to face when standing still"));
        let velocity = setup.vector_scratch();
        let speed = setup.scratch();
        let mut wish =
            Self { terms: Vec::new(), actions: Vec::new(), motor: None, facing, velocity, speed };
        if setup.has_motor() {
            let way = setup.vector_scratch();
            wish.motor = Some((Motor::SIGNALS.map(|signal| setup.unlisted_input(signal)), way));
            wish.facing = way.into();
            return wish;
        }
        for (index, action) in setup.actions().iter().enumerate() {
            let activation = setup.activation(ActionId::new(index));
            wish.actions.push(ActionColumns {
                activation,
                speed: setup.curve(&action.speed),
                pace: setup.scratch(),
            });
            for (name, weight) in &action.cues {
                let known = wish.terms.iter().position(|term| term.name == *name);
                let term = known.unwrap_or_else(|| {
                    wish.terms.push(WeightedCue {
                        name: name.clone(),
                        cue: setup.cue(name),
                        factor: None,
                        weights: Vec::new(),
                    });
                    wish.terms.len() - 1
                });
                wish.terms[term].weights.push((index, setup.curve(weight)));
            }
        }
        wish
    }

    /// Whether any action follows the cue of this name.
    pub fn follows(&self, cue: &str) -> bool {
        self.terms.iter().any(|term| term.name == cue)
    }

    /// Multiplies the cue of this name by `factor`.
    pub fn scale(&mut self, cue: &str, factor: Input) {
        for term in &mut self.terms {
            if term.name == cue {
                term.factor = Some(factor);
            }
        }
    }

    /// Works it out for a batch.
    pub fn prepare(&self, batch: &Batch<'_>) {
        match self.motor {
            Some((channels, way)) => {
                for agent in batch.agents() {
                    self.follow_motor(agent, channels, way);
                }
            }
            None => math::with_simd(
                #[inline(always)]
                || self.add_cues(batch),
            ),
        }
    }

    #[inline(always)]
    fn add_cues(&self, batch: &Batch<'_>) {
        let mut speeds = [0.0; BATCH];
        for ActionColumns { activation, speed, pace } in &self.actions {
            let paces = batch.values(*activation).zip(batch.values(*speed));
            batch.fill(*pace, paces.map(|(share, speed)| share * speed));
            for (total, pace) in speeds.iter_mut().zip(batch.values(*pace)) {
                *total += pace;
            }
        }
        batch.fill(self.speed, speeds.iter().copied());

        let mut resultant = [[0.0; BATCH]; 3];
        for term in &self.terms {
            let mut weights = [0.0; BATCH];
            for (action, weight) in &term.weights {
                let paces = batch.values(self.actions[*action].pace);
                add_products(&mut weights, paces, batch.values(*weight));
            }
            if let Some(factor) = term.factor {
                let factors = weights.iter_mut().zip(batch.values(factor));
                for (weight, factor) in factors {
                    *weight *= factor;
                }
            }
            for (axis, totals) in resultant[..batch.space().dimensions()].iter_mut().enumerate() {
                add_products(totals, weights.iter().copied(), batch.values(term.cue.axis(axis)));
            }
        }
        for (axis, totals) in resultant.iter().enumerate() {
            batch.fill(self.velocity.axis(axis), totals.iter().copied());
        }
    }

    fn follow_motor(&self, agent: Agent<'_>, channels: [Input; 3], way: VectorOutput) {
        let [forward, turn, climb] = channels.map(|channel| agent.get(channel));
        let ahead = agent.heading().with_z(0.0).normalize_or(Vec3::X);
        let ahead = math::turned(ahead, turn.to_radians());
        let climb = if agent.space().dimensions() == 3 { climb } else { 0.0 };
        let velocity = (ahead * forward).with_z(climb);
        for axis in 0..3 {
            agent.set(way.axis(axis), ahead[axis]);
            agent.set(self.velocity.axis(axis), velocity[axis]);
        }
        agent.set(self.speed, velocity.length());
    }

    /// The velocity that it wants, before any limit.
    #[inline]
    pub fn velocity(&self, agent: Agent<'_>) -> Vec3 {
        agent.vector(self.velocity)
    }

    /// The speed that the velocity should be limited to.
    #[inline]
    pub fn speed(&self, agent: Agent<'_>) -> f32 {
        agent.get(self.speed)
    }

    /// Where it wants to face when it stands still. Zero if it does not mind.
    #[inline]
    pub fn facing(&self, agent: Agent<'_>) -> Vec3 {
        agent.vector(self.facing)
    }

    /// The columns of its [`velocity`](Self::velocity), [`speed`](Self::speed) and [`facing`](Self::facing).
    #[inline]
    pub fn columns<'a>(&self, batch: &Batch<'a>) -> (Vectors<'a>, Values<'a>, Vectors<'a>) {
        (batch.vectors(self.velocity), batch.column(self.speed), batch.vectors(self.facing))
    }

    /// An arrow for each cue that is pulling, or one for the motor channels.
    pub fn explain(&self, agent: Agent<'_>) -> Panel {
        let pull = |term: &WeightedCue| {
            let weights = term.weights.iter();
            let weight: f32 = weights
                .map(|(action, by)| agent.get(self.actions[*action].pace) * agent.get(*by))
                .sum();
            let factor = term.factor.map_or(1.0, |factor| agent.get(factor));
            (term.name.clone(), agent.vector(term.cue) * weight * factor)
        };
        let motor = self.motor.map(|_| ("motor".to_owned(), self.velocity(agent)));
        let arrows = self.terms.iter().map(pull).chain(motor);
        Panel::new("Pulls", View::Arrows(arrows.filter(|(_, pull)| *pull != Vec3::ZERO).collect()))
    }
}

#[inline(always)]
fn add_products(
    totals: &mut [f32; BATCH],
    left: impl Iterator<Item = f32>,
    right: impl Iterator<Item = f32>,
) {
    for ((total, left), right) in totals.iter_mut().zip(left).zip(right) {
        *total += left * right;
    }
}
