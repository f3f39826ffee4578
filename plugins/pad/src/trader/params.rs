//! The keys of a trader's table.

use crate::metabolism::Metabolism;
use limbic_sdk::prelude::*;

/// A life of trade: resources burnt for energy, encounters to trade or to mate, children, and starvation.
///
/// An action with the verb `trade` or `mate` asks for an encounter. The pair's mood, and what each can
/// give the other, settle whether they cooperate. The population needs `births`.
///
/// ```toml
/// [populations.traders.rules.life]
/// model = "trader"
/// class = "genes.class"
/// exit = "gate"
/// ```
#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub(crate) struct Params {
    /// Which of the three resources it burns: 0, 1 or 2, rounded down. It is fixed at birth.
    #[schemars(range(min = 0, max = 3))]
    pub(super) class: Curve,
    /// The energy that living costs each second.
    #[schemars(range(min = 0, max = 1))]
    pub(super) upkeep: Curve,
    /// The energy that a founder starts with.
    #[schemars(range(min = 0, max = 1))]
    pub(super) endowment: Curve,
    /// How resources turn into energy and into each other.
    pub(super) metabolism: Metabolism,
    /// How much libido rises each second.
    #[schemars(range(min = 0, max = 1))]
    pub(super) desire: Curve,
    /// The chance that a cooperative mating gives a child. The pair's mean is used.
    #[schemars(range(min = 0, max = 1))]
    pub(super) fertility: Curve,
    /// The energy that each parent gives to a child.
    #[schemars(range(min = 0, max = 0.5))]
    pub(super) birth_cost: Curve,
    /// Encounters for trade.
    pub(super) trade: EncounterParams,
    /// Encounters for mating.
    pub(super) mate: EncounterParams,
    /// The share of its length that an encounter lasts if they do not cooperate.
    #[schemars(range(min = 0, max = 10))]
    pub(super) refusal: Curve,
    /// How near two must be to start an encounter, in metres.
    #[schemars(range(min = 0.001, max = 1000))]
    pub(super) reach: Curve,
    /// The place that a starved agent must reach before it is removed. With none, it dies where it stands.
    pub(super) exit: Option<Names>,
    /// The longest that it may take to get there, in seconds.
    #[schemars(range(min = 0))]
    pub(super) linger: Curve,
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub(super) struct EncounterParams {
    /// The verb of the actions that ask for one.
    pub(super) verb: String,
    /// Whom to ask, as a `prospect` sensor names them.
    pub(super) whom: Curve,
    /// How long one lasts, in seconds. The pair's mean is used.
    #[schemars(range(min = 0))]
    pub(super) length: Curve,
}

impl Default for Params {
    fn default() -> Self {
        // The cheerful and the placid linger.
        let encounter = |verb: &str, whom, usual: f32| EncounterParams {
            verb: verb.to_owned(),
            whom: Curve::signal(whom),
            length: Curve::sum(&[("pleasure", 1.0), ("arousal", -1.0)])
                .linear(-1.0, 1.0)
                .range(0.1 * usual, 1.9 * usual),
        };
        Self {
            class: Curve::uniform(0.0, 3.0),
            upkeep: Curve::constant(0.003),
            endowment: Curve::uniform(0.6, 1.0),
            metabolism: Metabolism::default(),
            desire: Curve::constant(0.004),
            fertility: Curve::constant(0.1),
            birth_cost: Curve::constant(0.3),
            trade: encounter("trade", "prey.who", 12.0),
            mate: encounter("mate", "mate.who", 20.0),
            refusal: Curve::constant(0.6),
            reach: crate::prospect::reach(),
            exit: None,
            linger: Curve::constant(120.0),
        }
    }
}
