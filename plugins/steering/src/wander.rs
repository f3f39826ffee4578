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

    fn prepare(&self, batch: &Batch<'_>) {
        // Even steps of unit variance are cheaper than normal ones, and a few of them add up to the same.
        let (mut turns, mut rises) = ([0.0; BATCH], [0.0; BATCH]);
        for ((turn, rise), agent) in turns.iter_mut().zip(&mut rises).zip(batch.agents()) {
            let mut random = agent.random();
            [*turn, *rise] = [(); 2].map(|()| random.between(-1.0, 1.0) * 3f32.sqrt());
        }
        let [last, heading] = [self.cue.into(), Batch::HEADING]
            .map(|vector| [0, 1, 2].map(|axis| batch.column(vector.axis(axis))));
        let [turning, yielding, climbing] =
            [self.turning, self.yielding, self.climbing].map(|input| batch.column(input));
        let (dt, renewal) = (batch.dt(), (1.0 - self.persistence * self.persistence).sqrt());
        let climbs = f32::from(batch.space().dimensions() == 3);
        let mut cues = [[0.0; BATCH]; 3];
        for row in 0..batch.len() {
            let [last_way, heading] = [&last, &heading]
                .map(|vector| Vec3::new(vector[0].get(row), vector[1].get(row), 0.0));
            let drawn_in = last_way.lerp(heading, math::closing(yielding.get(row), dt));
            // The nudge gives a direction to an agent that faces straight up, or straight against its cue.
            let drawn_in =
                drawn_in + Vec3::X * if drawn_in.length_squared() < 1e-12 { 1.0 } else { 0.0 };
            let rise = (last[2].get(row) * self.persistence
                + climbing.get(row).to_radians() * renewal * rises[row])
                .clamp(-0.95, 0.95)
                * climbs;
            let level = drawn_in * ((1.0 - rise * rise) / drawn_in.length_squared()).sqrt();
            let cue = math::turned(level, turning.get(row).to_radians() * dt.sqrt() * turns[row]);
            [cues[0][row], cues[1][row], cues[2][row]] = [cue.x, cue.y, rise];
        }
        (0..batch.space().dimensions())
            .for_each(|axis| batch.fill(self.cue.axis(axis), cues[axis].iter().copied()));
    }
}

impl Sensor for Wander {
    type Memory = ();

    fn start(&self, agent: Agent<'_>, (): &mut ()) {
        agent.set_vector(self.cue, agent.heading());
    }

    /// All is done a column at a time, in `prepare`.
    fn sense(&self, _: Agent<'_>, (): &mut ()) {}
}
