//! Cues that lead toward something.

use limbic_sdk::prelude::*;

// What all cues about a target share.
#[derive(Deserialize, JsonSchema)]
pub(crate) struct TargetParams {
    /// A population or place, or a list of them. The nearest counts.
    target: Names,
    /// How far the agent senses it, in metres.
    #[serde(default = "anywhere")]
    #[schemars(range(min = 0, max = 200_000))]
    radius: Curve,
}

fn anywhere() -> Curve {
    Curve::constant(200_000.0)
}

pub(crate) fn two() -> Curve {
    Curve::constant(2.0)
}

impl TargetParams {
    /// The target, and the cue that is named after the sensor.
    pub(crate) fn connect(
        &self,
        setup: &mut Setup<'_>,
        help: &str,
    ) -> Result<(Target, VectorOutput), Problem> {
        let target =
            setup.target(&self.target, &self.radius).map_err(|problem| problem.at("target"))?;
        Ok((target, setup.vector_output(Port::new(setup.name(), help))))
    }
}

/// Where the sighted thing will be when the agent could reach it, looking no more than `lookahead`
/// seconds on.
pub(crate) fn predicted(sighting: &Sighting, own_speed: f32, lookahead: f32) -> Vec3 {
    // Allowing for both speeds stops a target that comes head-on from being predicted behind the agent.
    let closing = own_speed + sighting.velocity.length();
    sighting.offset
        + sighting.velocity * (sighting.distance / closing.max(1e-6)).min(lookahead) * 0.99
}

/// A cue that points at the nearest target.
///
/// ```toml
/// [populations.wolf.sensors.prey]
/// model = "seek"
/// target = "sheep"
/// radius = 50
/// ```
#[derive(Deserialize, JsonSchema)]
pub(crate) struct SeekParams {
    #[serde(flatten)]
    target: TargetParams,
}

pub(crate) struct Seek {
    target: Target,
    cue: VectorOutput,
}

impl Model for Seek {
    type Params = SeekParams;

    fn configure(params: SeekParams, setup: &mut Setup<'_>) -> Result<Self, Problem> {
        let (target, cue) = params.target.connect(setup, "Straight at the target")?;
        Ok(Self { target, cue })
    }
}

impl Sensor for Seek {
    type Memory = ();

    fn sense(&self, agent: Agent<'_>, (): &mut ()) {
        let toward = self.target.nearest(agent).map(|sighting| sighting.offset.normalize_or_zero());
        agent.set_vector(self.cue, toward.unwrap_or_default());
    }
}

/// A cue that leads to the nearest target and fades on the way in. Inside a place it is zero.
///
/// ```toml
/// [populations.wolf.sensors.home]
/// model = "arrive"
/// target = "den"
/// slowing = 5
/// ```
#[derive(Deserialize, JsonSchema)]
pub(crate) struct ArriveParams {
    #[serde(flatten)]
    target: TargetParams,
    /// The distance at which the cue starts to fade, in metres.
    #[serde(default = "two")]
    #[schemars(range(min = 0.001))]
    slowing: Curve,
}

pub(crate) struct Arrive {
    target: Target,
    slowing: Input,
    cue: VectorOutput,
}

impl Model for Arrive {
    type Params = ArriveParams;

    fn configure(params: ArriveParams, setup: &mut Setup<'_>) -> Result<Self, Problem> {
        let (target, cue) =
            params.target.connect(setup, "Toward the target, weaker close to it")?;
        Ok(Self { target, slowing: setup.curve(&params.slowing), cue })
    }
}

impl Sensor for Arrive {
    type Memory = ();

    fn sense(&self, agent: Agent<'_>, (): &mut ()) {
        let toward = self.target.nearest(agent).map(|sighting| {
            sighting.offset.normalize_or_zero()
                * (sighting.distance / agent.get(self.slowing)).min(1.0)
        });
        agent.set_vector(self.cue, toward.unwrap_or_default());
    }
}

/// A cue that cuts the nearest target off, by aiming at where it is going.
///
/// ```toml
/// [populations.wolf.sensors.chase]
/// model = "pursue"
/// target = "sheep"
/// radius = 80
/// ```
#[derive(Deserialize, JsonSchema)]
pub(crate) struct PursueParams {
    #[serde(flatten)]
    target: TargetParams,
    /// How far ahead the agent predicts, in seconds.
    #[serde(default = "two")]
    #[schemars(range(min = 0, max = 3600))]
    lookahead: Curve,
}

pub(crate) struct Pursue {
    target: Target,
    lookahead: Input,
    cue: VectorOutput,
}

impl Model for Pursue {
    type Params = PursueParams;

    fn configure(params: PursueParams, setup: &mut Setup<'_>) -> Result<Self, Problem> {
        let (target, cue) = params.target.connect(setup, "At where the target will be")?;
        Ok(Self { target, lookahead: setup.curve(&params.lookahead), cue })
    }
}

impl Sensor for Pursue {
    type Memory = ();

    fn sense(&self, agent: Agent<'_>, (): &mut ()) {
        let toward = self.target.nearest(agent).map(|sighting| {
            predicted(&sighting, agent.velocity().length(), agent.get(self.lookahead))
                .normalize_or_zero()
        });
        agent.set_vector(self.cue, toward.unwrap_or_default());
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn ahead(velocity: Vec3) -> Sighting {
        Sighting { offset: Vec3::X * 10.0, distance: 10.0, velocity, id: None }
    }

    #[test]
    fn a_crossing_target_is_led_by_no_more_than_the_lookahead() {
        let aim = predicted(&ahead(Vec3::Y), 1.0, 2.0);
        assert!(aim.abs_diff_eq(Vec3::new(10.0, 2.0, 0.0), 0.03), "{aim}");
    }

    #[test]
    fn a_charging_target_is_never_predicted_behind() {
        assert!(predicted(&ahead(Vec3::NEG_X * 20.0), 0.0, 5.0).x > 0.0);
    }
}
