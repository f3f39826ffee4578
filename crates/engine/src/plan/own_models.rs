//! The engine's own two small models. One writes a scenario's traits, motives and emissions, and the
//! other keeps episodes. As models they are wired, ordered and checked like any other.

use limbic_core::host::Offer;
use limbic_core::{
    Agent, Batch, BatchModel, Curve, Episodes, Input, Model, Output, Panel, Plotted, Plugin, Port,
    Problem, Sensor, Setup,
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::sync::LazyLock;

pub(super) const CURVES: &str = "curves";
pub(super) const EPISODES: &str = "episodes";
static OFFERS: [Offer; 2] =
    [Offer::batch_sensor::<Curves>(CURVES), Offer::sensor::<EpisodeTimer>(EPISODES)];
pub(super) static PLUGIN: LazyLock<Plugin> =
    LazyLock::new(|| Plugin::linked(&OFFERS).expect("their parameters have schemas"));

#[derive(Serialize, Deserialize, JsonSchema)]
pub(super) struct CurvesParams {
    pub(super) signals: Vec<(String, Curve)>,
}

struct Curves(Vec<(Plotted, Output, String)>);

impl Model for Curves {
    type Params = CurvesParams;

    fn configure(params: CurvesParams, setup: &mut Setup<'_>) -> Result<Self, Problem> {
        let curves: Vec<_> = params.signals.iter().map(|(_, curve)| setup.plotted(curve)).collect();
        let signals = curves.into_iter().zip(params.signals).map(|(curve, (name, _))| {
            (curve, setup.output(Port::new(&name, "").unbounded()), name)
        });
        Ok(Self(signals.collect()))
    }
}

impl BatchModel for Curves {
    fn step_batch(&self, batch: &Batch<'_>) {
        for (curve, output, _) in &self.0 {
            batch.fill(*output, batch.values(curve));
        }
    }

    fn start(&self, agent: Agent<'_>) {
        self.0.iter().for_each(|(curve, output, _)| agent.set(*output, agent.get(curve)));
    }

    fn explain(&self, agent: Agent<'_>) -> Vec<Panel> {
        let motives = self
            .0
            .iter()
            .filter_map(|(curve, _, name)| curve.trace(name.strip_suffix(".motive")?, agent));
        let motives: Vec<_> = motives.collect();
        Vec::from_iter((!motives.is_empty()).then(|| Panel::curves("Motives", motives)))
    }
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub(super) struct EpisodesParams {
    pub(super) longest: Curve,
}

struct EpisodeTimer {
    longest: Input,
    situation: Input,
    encounter: Input,
    /// In the order of [`Episodes::SIGNALS`].
    outputs: [Output; 3],
}

impl Model for EpisodeTimer {
    type Params = EpisodesParams;

    fn configure(params: EpisodesParams, setup: &mut Setup<'_>) -> Result<Self, Problem> {
        Ok(Self {
            longest: setup.curve(&params.longest),
            situation: setup.input(Port::new("situation", "").unbounded()),
            encounter: setup.input(Episodes::encounter_port()),
            outputs: Episodes::SIGNALS
                .map(|signal| setup.output(Port::new(signal, "").unbounded())),
        })
    }
}

impl Sensor for EpisodeTimer {
    /// The open episode's situation, action and age, and whether it is an encounter.
    type Memory = [f32; 4];

    fn start(&self, agent: Agent<'_>, open: &mut [f32; 4]) {
        // A head start keeps a whole population from deciding in the same tick.
        *open =
            [agent.get(self.situation), 0.0, agent.random().unit() * agent.get(self.longest), 0.0];
    }

    fn sense(&self, agent: Agent<'_>, [situation, action, age, engaged]: &mut [f32; 4]) {
        let [closed, closed_situation, closed_action] = self.outputs;
        let (now, doing, meeting) = (
            agent.get(self.situation),
            agent.action().index() as f32,
            f32::from(agent.get(self.encounter) > 0.0),
        );
        // The selector chooses after an episode closes, so the action of the next is known only a tick later.
        if agent.get(closed) > 0.0 {
            *action = doing;
        }
        *age += agent.dt();
        let over = now != *situation
            || doing != *action
            || *age >= agent.get(self.longest) - agent.dt() / 2.0;
        let closes = meeting != *engaged || (over && meeting == 0.0);
        agent.set(closed, closes.into());
        if closes {
            agent.set(closed_situation, *situation);
            agent.set(closed_action, *action);
            [*situation, *age, *engaged] = [now, 0.0, meeting];
        }
    }
}
