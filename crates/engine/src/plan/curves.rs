//! The engine's own small model, which writes a scenario's traits, motives and emissions. As a model
//! it is wired, ordered and checked like any other.

use limbic_abi::guest::{Header, Offers};
use limbic_core::host::Offer;
use limbic_core::{Agent, Batch, Curve, Input, Model, Output, Port, Problem, Sensor, Setup};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub(super) const NAME: &str = "curves";
pub(super) static PLUGIN: Header = Header::of::<Curves>();

#[derive(Serialize, Deserialize, JsonSchema)]
pub(super) struct Params {
    pub(super) signals: Vec<(String, Curve)>,
}

struct Curves(Vec<(Input, Output)>);

impl Offers for Curves {
    const OFFERS: &'static [Offer] = &[Offer::sensor::<Self>(NAME)];
}

impl Model for Curves {
    type Params = Params;

    fn configure(params: Params, setup: &mut Setup<'_>) -> Result<Self, Problem> {
        let inputs: Vec<_> = params.signals.iter().map(|(_, curve)| setup.curve(curve)).collect();
        let outputs =
            params.signals.iter().map(|(name, _)| setup.output(Port::new(name, "").unbounded()));
        Ok(Self(inputs.into_iter().zip(outputs).collect()))
    }

    fn prepare(&self, batch: &Batch<'_>) {
        for (input, output) in &self.0 {
            batch.fill(*output, batch.values(*input));
        }
    }
}

impl Sensor for Curves {
    type Memory = ();

    fn start(&self, agent: Agent<'_>, (): &mut ()) {
        self.0.iter().for_each(|(input, output)| agent.set(*output, agent.get(*input)));
    }

    fn sense(&self, _: Agent<'_>, (): &mut ()) {}
}
