//! Table 1: the finite state acceptor that makes a grazing animal walk, turn and eat.

use limbic_sdk::prelude::*;

/// Grazing: stand, walk, turn and eat by chance, as in the paper's Table 1.
///
/// It writes a cue under the name of its own table, so an action of any selector can graze by giving
/// that cue a weight. For the paper's kinesis, make `pace` fall and `turn` rise where the grass is good.
///
/// ```toml
/// [populations.sheep.sensors.forage]
/// model = "klinokinesis"
/// verb = "graze"
/// turn = [40, 80]
/// ```
#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub(crate) struct Params {
    /// If given, it runs only while the chosen action has this verb, and otherwise stands by.
    verb: Option<String>,
    /// The time between decisions, in seconds.
    #[schemars(range(min = 0.01, max = 3600))]
    period: Curve,
    /// How far the animal turns in one period of rotating, in degrees.
    #[schemars(range(min = 0, max = 360))]
    turn: Curve,
    /// The length of the cue while it walks.
    #[schemars(range(min = 0, max = 1))]
    pace: Curve,
    /// The fear above which a standing animal gives up grazing.
    #[schemars(range(min = 0, max = 1))]
    nerve: Curve,
}

impl Default for Params {
    fn default() -> Self {
        let [period, turn, pace, nerve] = [1.0, 60.0, 1.0, 0.5].map(Curve::constant);
        Self { verb: None, period, turn, pace, nerve }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum State {
    StandStill,
    Walking,
    RotatingLeft,
    RotatingRight,
    StartingToEat,
    Eating,
    FinishingEating,
    End,
}

const STATES: [(State, &str); 8] = [
    (State::StandStill, "stand-still"),
    (State::Walking, "walking"),
    (State::RotatingLeft, "rotating-left"),
    (State::RotatingRight, "rotating-right"),
    (State::StartingToEat, "starting-to-eat"),
    (State::Eating, "eating"),
    (State::FinishingEating, "finishing-eating"),
    (State::End, "end"),
];

/// Table 1, given a `chance` drawn evenly from 0 to 1. The paper's acceptor stops at its end; ours
/// starts again once the fear has passed.
fn next(state: State, in_fear: bool, chance: f32) -> State {
    use State::*;
    match (state, chance) {
        (StandStill | End, _) if in_fear => End,
        (StandStill, ..0.3) | (Walking, ..0.7) => Walking,
        (StandStill, ..0.6) => StartingToEat,
        (StandStill, ..0.8) | (RotatingLeft, ..0.1) => RotatingLeft,
        (StandStill, _) | (RotatingRight, ..0.1) => RotatingRight,
        (StartingToEat, _) | (Eating, ..0.6) => Eating,
        (Eating, _) => FinishingEating,
        (Walking | RotatingLeft | RotatingRight | FinishingEating | End, _) => StandStill,
    }
}

pub(crate) struct Klinokinesis {
    verb: Option<Verb>,
    period: Input,
    turn: Input,
    pace: Input,
    nerve: Input,
    fear: Input,
    cue: VectorOutput,
    facing: VectorOutput,
    eating: Output,
    state: Output,
}

impl Model for Klinokinesis {
    type Params = Params;

    fn configure(params: Params, setup: &mut Setup<'_>) -> Result<Self, Problem> {
        let name = setup.name();
        let state = Port::new(format!("{name}.state"), "The acceptor's state").unbounded();
        Ok(Self {
            fear: setup.input(Port::new("fear", "Above `nerve`, it is the table's in-fear")),
            verb: params
                .verb
                .map(|verb| setup.verb(&verb))
                .transpose()
                .map_err(|problem| problem.at("verb"))?,
            period: setup.curve(&params.period),
            turn: setup.curve(&params.turn),
            pace: setup.curve(&params.pace),
            nerve: setup.curve(&params.nerve),
            cue: setup.vector_output(Port::new(
                name,
                "Straight ahead while it walks, and otherwise zero",
            )),
            facing: setup.vector_output(Port::new("facing", "Where it has turned to")),
            eating: setup.output(Port::new("eating", "1 while it eats")),
            state: setup.label_output(state, STATES.map(|(_, name)| name.to_owned()).into()),
        })
    }
}

impl Sensor for Klinokinesis {
    /// The share of a period that is left before the next decision.
    type Memory = f32;

    fn start(&self, agent: Agent<'_>, wait: &mut f32) {
        // Otherwise the whole flock would decide in the same tick.
        *wait = agent.random().unit();
    }

    #[inline]
    fn sense(&self, agent: Agent<'_>, wait: &mut f32) {
        let active = self.verb.as_ref().is_none_or(|verb| agent.does(verb));
        let elapsed = agent.dt() / agent.get(self.period);
        // When another action takes over, the table's do-nothing input holds the acceptor at a stand.
        let mut state =
            if active { STATES[agent.get(self.state) as usize].0 } else { State::StandStill };
        *wait -= if active { elapsed } else { 0.0 };
        if *wait <= 0.0 {
            let (mut random, in_fear) =
                (agent.random(), agent.get(self.fear) > agent.get(self.nerve));
            while *wait <= 0.0 {
                state = next(state, in_fear, random.unit());
                *wait += 1.0;
            }
        }

        let ahead = agent.heading().with_z(0.0).normalize_or(Vec3::X);
        let held =
            Some(agent.vector(self.facing)).filter(|facing| *facing != Vec3::ZERO).unwrap_or(ahead);
        let turn = agent.get(self.turn).to_radians() * elapsed;
        let facing = match state {
            _ if !active => Vec3::ZERO,
            State::Walking => Vec3::ZERO,
            State::RotatingLeft => math::turned(held, turn).normalize(),
            State::RotatingRight => math::turned(held, -turn).normalize(),
            _ => held,
        };
        agent.set_vector(self.facing, facing);
        agent.set_vector(
            self.cue,
            if state == State::Walking { ahead * agent.get(self.pace) } else { Vec3::ZERO },
        );
        agent.set(self.eating, f32::from(state == State::Eating));
        agent.set(self.state, state as usize as f32);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_long_run_shares_are_those_of_table_1() {
        let mut shares = [0.0_f64; 8];
        shares[State::StandStill as usize] = 1.0;
        for _ in 0..200 {
            let mut later = [0.0; 8];
            for ((state, _), share) in STATES.into_iter().zip(shares) {
                (0..10).for_each(|tenth| {
                    later[next(state, false, tenth as f32 / 10.0 + 0.05) as usize] += share / 10.0
                });
            }
            shares = later;
        }
        let expected = [0.2635, 0.2635, 0.0586, 0.0586, 0.0791, 0.1977, 0.0791, 0.0];
        assert!(
            shares.iter().zip(expected).all(|(share, expected)| (share - expected).abs() < 1e-4),
            "{shares:?}"
        );
    }

    #[test]
    fn fear_ends_it_from_a_stand_and_it_starts_again_afterwards() {
        assert_eq!(next(State::StandStill, true, 0.1), State::End);
        assert_eq!(next(State::Eating, true, 0.1), State::Eating);
        assert_eq!(next(State::End, true, 0.1), State::End);
        assert_eq!(next(State::End, false, 0.1), State::StandStill);
    }
}
