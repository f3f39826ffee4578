//! Following a line of waypoints.

use crate::approach::two;
use limbic_sdk::prelude::*;

/// A cue that leads along a path, from its first point to its last.
///
/// ```toml
/// [populations.wolf.sensors.patrol]
/// model = "follow-path"
/// points = [[-20, -20], [20, -20], [0, 20]]
/// closed = true
/// ```
#[derive(Deserialize, JsonSchema)]
pub(crate) struct Params {
    /// The waypoints, in order.
    #[schemars(length(min = 1))]
    points: Vec<Point>,
    /// Whether to start again after the last point. If not, the agent stops there.
    #[serde(default)]
    closed: bool,
    /// How near a waypoint counts as reaching it, in metres.
    #[serde(default = "two")]
    #[schemars(range(min = 0.001))]
    reach: Curve,
}

pub(crate) struct FollowPath {
    points: Vec<Vec3>,
    /// Tells this path from another that an event puts in its place.
    signature: u32,
    closed: bool,
    reach: Input,
    cue: VectorOutput,
}

impl Model for FollowPath {
    type Params = Params;

    fn configure(params: Params, setup: &mut Setup<'_>) -> Result<Self, Problem> {
        let locate = |(index, point)| {
            setup.space().locate(point).map_err(|problem| problem.at(index).at("points"))
        };
        Ok(Self {
            points: params.points.iter().enumerate().map(locate).collect::<Result<_, _>>()?,
            signature: Random::purpose(&format!("{:?}", params.points)) as u32,
            closed: params.closed,
            reach: setup.curve(&params.reach),
            cue: setup.vector_output(Port::new(setup.name(), "Toward the next waypoint")),
        })
    }
}

#[memory]
pub(crate) struct PathMemory {
    /// The index of the next waypoint.
    next: u32,
    /// The signature of the path that it is on.
    signature: u32,
}

impl Sensor for FollowPath {
    type Memory = PathMemory;

    fn sense(&self, agent: Agent<'_>, memory: &mut PathMemory) {
        if memory.signature != self.signature {
            *memory = PathMemory { next: 0, signature: self.signature };
        }
        let last = self.points.len() - 1;
        let reach = agent.get(self.reach);
        let toward = |index: usize| agent.space().offset(agent.position(), self.points[index]);
        let mut index = last.min(memory.next as usize);
        if toward(index).length() <= reach && (self.closed || index < last) {
            index = (index + 1) % self.points.len();
        }
        memory.next = index as u32;
        agent.set_vector(self.cue, (toward(index) / reach).clamp_length_max(1.0));
    }
}
