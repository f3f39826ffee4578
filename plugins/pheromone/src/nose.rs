//! The virtual nose.

use limbic_sdk::prelude::*;

/// Smells a field: 0 up to `threshold`, then rising with the logarithm of the concentration.
///
/// The signal takes the name of the sensor's table. Call it `alarm`, and any affect model will heed it.
///
/// ```toml
/// [populations.sheep.sensors.alarm]
/// model = "nose"
/// odour = "air.alarm"
/// ```
#[derive(Deserialize, JsonSchema)]
pub(crate) struct Params {
    /// The concentration at the nose, in kg/m³. It is a field, named `ENVIRONMENT.ODOUR`.
    odour: Curve,
    /// The least concentration that the nose detects, in kg/m³.
    #[serde(default = "papers_threshold")]
    #[schemars(range(min = 1e-25))]
    threshold: Curve,
    /// How many times the threshold gives a signal of 1.
    #[serde(default = "hundredfold")]
    #[schemars(range(min = 1.01, max = 1e12))]
    saturation: Curve,
}

/// The paper gives this number without a unit.
fn papers_threshold() -> Curve {
    Curve::constant(200e-16)
}

fn hundredfold() -> Curve {
    Curve::constant(100.0)
}

pub(crate) struct Nose {
    odour: Input,
    threshold: Input,
    saturation: Input,
    smell: Output,
}

impl Model for Nose {
    type Params = Params;

    fn configure(params: Params, setup: &mut Setup<'_>) -> Result<Self, Problem> {
        Ok(Self {
            odour: setup.curve(&params.odour),
            threshold: setup.curve(&params.threshold),
            saturation: setup.curve(&params.saturation),
            smell: setup.output(Port::new(setup.name(), "How strong the smell is")),
        })
    }
}

impl Sensor for Nose {
    type Memory = ();

    fn sense(&self, agent: Agent<'_>, (): &mut ()) {
        agent.set(
            self.smell,
            response(agent.get(self.odour), agent.get(self.threshold), agent.get(self.saturation)),
        );
    }
}

/// The Weber–Fechner law, between a threshold and a ceiling.
fn response(concentration: f32, threshold: f32, saturation: f32) -> f32 {
    match concentration / threshold {
        ..=1.0 => 0.0,
        ratio if ratio >= saturation => 1.0,
        ratio => libm::logf(ratio) / libm::logf(saturation),
    }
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
}
