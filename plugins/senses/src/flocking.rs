//! The three cues of Reynolds's "Flocks, herds, and schools", from one pass over the neighbours.

use crate::kernel::{self, Gaze};
use limbic_sdk::prelude::*;

/// Senses the flockmates within `radius`, and writes the cues for cohesion, alignment and separation.
///
/// ```toml
/// [populations.sheep.sensors.flock]
/// model = "flocking"
/// radius = 15
/// personal_space = [1.2, 1.8]
/// ```
#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub(crate) struct Params {
    /// The population to flock with, if not the agent's own.
    with: Option<String>,
    /// How far the agent senses flockmates, in metres.
    #[schemars(range(min = 0.001, max = 200_000))]
    radius: Curve,
    /// Flockmates nearer than this push it away, in metres.
    #[schemars(range(min = 0.001, max = 1000))]
    personal_space: Curve,
    /// The speed of the flock at which alignment reaches full strength, in metres per second.
    #[schemars(range(min = 0.001, max = 1000))]
    pace: Curve,
    /// How many neighbours make `company` 1.
    #[schemars(range(min = 1))]
    enough: Curve,
}

impl Default for Params {
    fn default() -> Self {
        let [radius, personal_space, pace, enough] = [10.0, 1.5, 1.0, 4.0].map(Curve::constant);
        Self { with: None, radius, personal_space, pace, enough }
    }
}

pub(crate) struct Flocking {
    processor: pulp::Arch,
    flock: CrowdId,
    radius: Input,
    personal_space: Input,
    pace: Input,
    enough: Input,
    cohesion: VectorOutput,
    alignment: VectorOutput,
    separation: VectorOutput,
    neighbours: Output,
    company: Output,
}

impl Model for Flocking {
    type Params = Params;

    fn configure(params: Params, setup: &mut Setup<'_>) -> Result<Self, Problem> {
        Ok(Self {
            processor: pulp::Arch::new(),
            flock: setup
                .crowd(params.with.as_deref(), &params.radius)
                .map_err(|problem| problem.at("with"))?,
            radius: setup.curve(&params.radius),
            personal_space: setup.curve(&params.personal_space),
            pace: setup.curve(&params.pace),
            enough: setup.curve(&params.enough),
            cohesion: setup.vector_output(Port::new(
                "cohesion",
                "The way to the neighbours' centre, over `radius`",
            )),
            alignment: setup.vector_output(Port::new(
                "alignment",
                "The neighbours' mean velocity over `pace`, up to 1",
            )),
            separation: setup.vector_output(Port::new(
                "separation",
                "Away from each neighbour at distance d inside the personal space s, by s/d − d/s",
            )),
            neighbours: setup.output(
                Port::new("neighbours", "How many flockmates it senses").range(0.0..=f32::MAX),
            ),
            company: setup.output(Port::new("company", "That number over `enough`, up to 1")),
        })
    }
}

impl Sensor for Flocking {
    type Memory = ();

    #[inline]
    fn sense(&self, agent: Agent<'_>, (): &mut ()) {
        let gaze = Gaze {
            id: agent.id(),
            position: agent.position(),
            radius: agent.get(self.radius),
            personal_space: agent.get(self.personal_space),
        };
        let sums = kernel::survey(self.processor, &agent.crowd(self.flock), agent.space(), &gaze);
        let count = sums.count.max(1.0);
        agent.set_vector(self.cohesion, sums.offset * (1.0 / (count * gaze.radius)));
        agent.set_vector(
            self.alignment,
            sums.velocity * (1.0 / sums.velocity.length().max(count * agent.get(self.pace))),
        );
        agent.set_vector(self.separation, sums.repulsion);
        agent.set(self.neighbours, sums.count);
        agent.set(self.company, (sums.count / agent.get(self.enough)).min(1.0));
    }
}
