//! A receptor for one odour: a threshold, a logarithmic response, and the reaction time of Delgado and
//! Aylett, "Do Virtual Sheep Smell Emotion?".

use crate::own_scent::OwnScent;
use limbic_sdk::prelude::*;

#[derive(Deserialize, JsonSchema)]
pub(crate) struct Params {
    /// The least concentration that it detects, in kg/m³.
    #[serde(default = "papers_threshold")]
    #[schemars(range(min = 1e-25))]
    threshold: Curve,
    /// How many times the threshold gives a signal of 1.
    #[serde(default = "hundredfold")]
    #[schemars(range(min = 1.01, max = 1e12))]
    saturation: Curve,
    /// If given, it answers a smell of strength S only after `least` + 1/(`gain` × S^`power`) seconds.
    reaction: Option<Reaction>,
    /// Whether it takes off as much of a field as could be the agent's own scent. From format 2 on, it does unless
    /// this is false.
    discount_own: Option<bool>,
}

/// "Fear and the behaviour of virtual flocking animals" gives this number without a unit.
fn papers_threshold() -> Curve {
    Curve::constant(200e-16)
}

fn hundredfold() -> Curve {
    Curve::constant(100.0)
}

#[derive(Clone, Copy, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
struct Reaction {
    /// The paper's t_min, in seconds.
    #[schemars(range(min = 0, max = 3600))]
    least: f32,
    /// The paper's k.
    #[schemars(range(min = 0.0001, max = 1e6))]
    gain: f32,
    /// The paper's n.
    #[schemars(range(min = 0, max = 10))]
    power: f32,
}

impl Default for Reaction {
    fn default() -> Self {
        Self { least: 0.2, gain: 2.0, power: 2.0 }
    }
}

impl Reaction {
    /// t = t_min + 1/(k·Sⁿ). For no smell it is never.
    fn time(self, strength: f32) -> f32 {
        if strength <= 0.0 {
            return f32::INFINITY;
        }
        self.least + 1.0 / (self.gain * libm::powf(strength, self.power))
    }
}

pub(crate) struct Receptor {
    odour: Input,
    own: Option<OwnScent>,
    threshold: Input,
    saturation: Input,
    /// With the share of its reaction time that has passed.
    reaction: Option<(Reaction, Register)>,
}

impl Params {
    /// A receptor for each of these concentrations. All of an agent's have one threshold.
    pub(crate) fn receptors(&self, odours: &[Curve], setup: &mut Setup<'_>) -> Vec<Receptor> {
        let discounts = self.discount_own.unwrap_or(setup.format() >= 2);
        let mut own = |odour| discounts.then(|| OwnScent::new(odour, setup)).flatten();
        let owns: Vec<_> = odours.iter().map(&mut own).collect();
        let odours: Vec<_> = odours.iter().map(|odour| setup.curve(odour)).collect();
        let threshold = setup.curve(&self.threshold);
        let saturation = setup.curve(&self.saturation);
        let receptor = |(odour, own)| Receptor {
            odour,
            own,
            threshold,
            saturation,
            reaction: self.reaction.map(|reaction| (reaction, setup.register())),
        };
        odours.into_iter().zip(owns).map(receptor).collect()
    }
}

impl Receptor {
    /// The concentration that it answers to. It holds from [`fire`](Self::fire) until the end of the call.
    pub(crate) fn concentration(&self) -> Input {
        self.own.as_ref().map_or(self.odour, |own| own.others.into())
    }

    /// Writes how strongly it fires in this tick, from 0 to 1.
    pub(crate) fn fire(&self, batch: &Batch<'_>, activity: Output) {
        if let Some(own) = &self.own {
            own.discount(batch, self.odour);
        }
        let odour = batch.column(self.concentration());
        let threshold = batch.column(self.threshold);
        let saturation = batch.column(self.saturation);
        batch.compute(
            [activity],
            #[inline(always)]
            |row| [response(odour.get(row), threshold.get(row), saturation.get(row))],
        );
        let Some((reaction, passed)) = self.reaction else { return };
        for agent in batch.agents() {
            // The strength may change meanwhile, so each tick counts for its share of the time at its own.
            let strength = agent.get(activity);
            let share = if strength > 0.0 {
                agent.get(passed) + agent.dt() / reaction.time(strength)
            } else {
                0.0
            };
            agent.set(passed, share.min(1.0));
            agent.set(activity, if share > 0.9999 { strength } else { 0.0 });
        }
    }
}

/// The Weber–Fechner law, between a threshold and a ceiling.
#[inline(always)]
fn response(concentration: f32, threshold: f32, saturation: f32) -> f32 {
    math::log2((concentration / threshold).max(1.0).min(saturation)) / math::log2(saturation)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn nothing_is_smelt_below_the_threshold_and_tenfold_is_half_of_a_hundredfold() {
        let smell = |concentration| response(concentration, 200e-16, 100.0);
        assert_eq!([smell(0.0), smell(199e-16), smell(1e-9)], [0.0, 0.0, 1.0]);
        assert!((smell(200e-15) - 0.5).abs() < 1e-6);
    }

    #[test]
    fn the_worked_reaction_time() {
        let reaction = Reaction { least: 0.2, gain: 2.0, power: 2.0 };
        assert_eq!([reaction.time(0.5), reaction.time(0.0)], [2.2, f32::INFINITY]);
    }
}
