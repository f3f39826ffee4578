//! A direction that drifts at random.

use limbic_sdk::prelude::*;

/// A cue whose direction takes a random walk. It spreads at the same rate whatever the length of a tick.
///
/// ```toml
/// [populations.wolf.sensors.roam]
/// model = "wander"
/// turning = 45
/// ```
#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub(crate) struct Params {
    /// The standard deviation of the change of direction over one second, in degrees.
    #[schemars(range(min = 0, max = 3600))]
    turning: Curve,
    /// The half-life with which the cue falls in with the way that the agent actually faces, in
    /// seconds. It keeps a wanderer from pressing on into a wall.
    #[schemars(range(min = 0))]
    yielding: Curve,
    /// In a 3D world, the standard deviation of the cue's slope, in degrees.
    #[schemars(range(min = 0, max = 45))]
    climbing: Curve,
}

impl Default for Params {
    fn default() -> Self {
        let [turning, yielding, climbing] = [30.0, 2.0, 10.0].map(Curve::constant);
        Self { turning, yielding, climbing }
    }
}

/// The half-life of a climb or a dive, in seconds.
const LEVELLING: f32 = 2.0;

pub(crate) struct Wander {
    turning: Input,
    yielding: Input,
    climbing: Input,
    /// The share of a slope that outlasts one tick.
    persistence: f32,
    cue: VectorOutput,
}

impl Model for Wander {
    type Params = Params;

    fn configure(params: Params, setup: &mut Setup<'_>) -> Result<Self, Problem> {
        Ok(Self {
            turning: setup.curve(&params.turning),
            yielding: setup.curve(&params.yielding),
            climbing: setup.curve(&params.climbing),
            persistence: 1.0 - math::closing(LEVELLING, setup.dt()),
            cue: setup.vector_output(Port::new(setup.name(), "A unit vector that drifts")),
        })
    }
}

impl Sensor for Wander {
    type Memory = ();

    fn start(&self, agent: Agent<'_>, (): &mut ()) {
        agent.set_vector(self.cue, agent.heading());
    }

    #[inline]
    fn sense(&self, agent: Agent<'_>, (): &mut ()) {
        let mut random = agent.random();
        // Even steps of unit variance are cheaper than normal ones, and a few of them add up to the same.
        let mut step = || random.between(-1.0, 1.0) * 3f32.sqrt();
        let last = agent.vector(self.cue);
        let drawn_in =
            last.lerp(agent.heading(), math::closing(agent.get(self.yielding), agent.dt()));
        let turn = agent.get(self.turning).to_radians() * agent.dt().sqrt() * step();
        let mut cue = math::turned(drawn_in.with_z(0.0).normalize_or(Vec3::X), turn);
        if agent.space().dimensions() == 3 {
            let renewal = agent.get(self.climbing).to_radians()
                * (1.0 - self.persistence * self.persistence).sqrt();
            let rise = (last.z * self.persistence + renewal * step()).clamp(-0.95, 0.95);
            cue = (cue * (1.0 - rise * rise).sqrt()).with_z(rise);
        }
        agent.set_vector(self.cue, cue);
    }
}
