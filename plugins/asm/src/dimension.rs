//! Section IV-A1's sensing: an aspect dimension follows its sense, and decays back to rest.

use limbic_sdk::prelude::*;

/// One axis of the space. It moves toward `rest + gain × sense`, and stays within its limits.
#[derive(Serialize, Deserialize, JsonSchema)]
pub(crate) struct Params {
    /// What feeds it: usually the name of a sensor.
    sense: Curve,
    /// How far a sense of 1 moves it from rest. A negative gain moves it down.
    #[serde(default = "one")]
    #[schemars(range(min = -1_000_000, max = 1_000_000))]
    gain: Curve,
    /// Where it settles when nothing is sensed. The default is midway between the limits.
    rest: Option<Curve>,
    /// The half-life of its move away from rest, in seconds. At 0 it jumps.
    #[serde(default = "zero")]
    #[schemars(range(min = 0))]
    onset: Curve,
    /// The half-life of its return to rest, in seconds. At 0 it has no memory.
    #[serde(default = "zero")]
    #[schemars(range(min = 0))]
    decay: Curve,
    /// Its value at birth. The default is `rest`.
    start: Option<Curve>,
    /// Its lower and upper limits.
    #[serde(default = "either_side")]
    #[schemars(inner(range(min = -1_000_000, max = 1_000_000)))]
    limits: [f32; 2],
}

fn zero() -> Curve {
    Curve::constant(0.0)
}

fn one() -> Curve {
    Curve::constant(1.0)
}

fn either_side() -> [f32; 2] {
    [-1.0, 1.0]
}

impl Params {
    pub(crate) fn new(sense: Curve, rest: f32, gain: f32, [onset, decay]: [f32; 2]) -> Self {
        let onset = Curve::constant(onset);
        let decay = Curve::constant(decay);
        let rest = Some(Curve::constant(rest));
        let gain = Curve::constant(gain);
        Self { sense, gain, rest, onset, decay, start: None, limits: either_side() }
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Limits {
    low: f32,
    high: f32,
}

impl Limits {
    #[inline(always)]
    pub(crate) fn clamp(self, value: f32) -> f32 {
        let value = if value > self.low { value } else { self.low };
        if value < self.high { value } else { self.high }
    }

    /// Refuses a number or a range that leaves the dimension called `name`. Any other curve is held
    /// within it.
    pub(crate) fn check(self, curve: &Curve, name: &str) -> Result<(), Problem> {
        let Self { low, high } = self;
        let mut stated = curve.as_distribution().into_iter().flat_map(|drawn| match drawn {
            Distribution::Uniform { low, high } => [low, high],
            Distribution::Normal { mean, .. } => [mean; 2],
        });
        match stated.find(|value| !(low..=high).contains(value)) {
            Some(value) => Err(Problem::new(format!("{value} is outside the limits of `{name}`"))
                .help(format!("give a value from {low} to {high}, or widen its `limits`"))),
            None => Ok(()),
        }
    }

    pub(crate) fn ends(self) -> [f32; 2] {
        [self.low, self.high]
    }

    pub(crate) fn port(self, name: String, help: &str) -> Port {
        Port::new(name, help).range(self.low..=self.high)
    }
}

pub(crate) struct Dimension {
    pub(crate) name: String,
    pub(crate) limits: Limits,
    /// The agent's physiological state along this dimension.
    pub(crate) value: Output,
    sense: Input,
    gain: Input,
    rest: Input,
    onset: Input,
    decay: Input,
    start: Input,
}

impl Dimension {
    pub(crate) fn new(name: &str, params: &Params, setup: &mut Setup<'_>) -> Result<Self, Problem> {
        let [low, high] = params.limits;
        if low >= high {
            return Err(Problem::new("these limits leave no room between them")
                .help("write the lower limit first, as in [-1, 1]")
                .at("limits"));
        }
        let limits = Limits { low, high };
        let mut within = |key, curve: &Curve| {
            limits.check(curve, name).map_err(|problem| problem.at(key))?;
            Ok::<_, Problem>(setup.curve(curve))
        };
        let middle = Curve::constant(low.midpoint(high));
        let rest = within("rest", params.rest.as_ref().unwrap_or(&middle))?;
        let start = params.start.as_ref().map_or(Ok(rest), |start| within("start", start))?;
        let help = "The agent's own state along this dimension";
        Ok(Self {
            name: name.to_owned(),
            limits,
            value: setup.output(limits.port(format!("asm.{name}"), help)),
            sense: setup.curve(&params.sense),
            gain: setup.curve(&params.gain),
            rest,
            onset: setup.curve(&params.onset),
            decay: setup.curve(&params.decay),
            start,
        })
    }

    pub(crate) fn start(&self, agent: Agent<'_>) {
        agent.set(self.value, self.limits.clamp(agent.get(self.start)));
    }

    #[inline(always)]
    pub(crate) fn sense(&self, batch: &Batch<'_>) {
        let last = batch.column(self.value);
        let sense = batch.column(self.sense);
        let gain = batch.column(self.gain);
        let rest = batch.column(self.rest);
        let onset = batch.column(self.onset);
        let decay = batch.column(self.decay);
        let mut values = [0.0; BATCH];
        let dt = batch.dt();
        for (row, value) in values[..batch.len()].iter_mut().enumerate() {
            let target = self.limits.clamp(rest.get(row) + gain.get(row) * sense.get(row));
            let half_lives = [onset.get(row), decay.get(row)];
            *value =
                self.limits.clamp(follow(last.get(row), target, rest.get(row), half_lives, dt));
        }
        batch.fill(self.value, values);
    }
}

/// One tick of a value's move toward `target`. It is decaying if that lies between it and `rest`.
#[inline(always)]
fn follow(value: f32, target: f32, rest: f32, [onset, decay]: [f32; 2], dt: f32) -> f32 {
    let half_life = if (target - value) * (target - rest) <= 0.0 { decay } else { onset };
    math::flush(value + (target - value) * math::smoothing_factor(half_life, dt))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_meal_fills_hunger_at_once_and_half_is_gone_in_one_half_life() {
        assert_eq!(follow(-0.5, 1.0, -1.0, [0.0, 30.0], 0.1), 1.0);
        assert!(follow(1.0, -1.0, -1.0, [0.0, 30.0], 30.0).abs() < 1e-6);
    }

    #[test]
    fn a_weaker_fright_does_not_cut_a_stronger_one_short() {
        assert!((follow(-1.0, 0.0, 1.0, [0.0, 2.0], 2.0) + 0.5).abs() < 1e-6);
    }

    #[test]
    fn a_push_to_the_other_side_of_rest_is_an_onset() {
        assert_eq!(follow(0.5, -0.5, 0.0, [0.0, 100.0], 0.1), -0.5);
    }
}
