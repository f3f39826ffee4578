use limbic_sdk::prelude::*;

/// Senses loneliness: 0 beside another of its kind, rising to 1 when none is within `radius`.
#[parameters]
struct Params {
    /// How far it looks, in metres.
    #[serde(default = "ten_metres")]
    #[schemars(range(min = 0.1, max = 100))]
    radius: Curve,
}

fn ten_metres() -> Curve {
    Curve::constant(10.0)
}

struct Loneliness {
    peers: CrowdId,
    radius: Input,
    level: Output,
}

impl Model for Loneliness {
    type Params = Params;

    fn configure(params: Params, setup: &mut Setup<'_>) -> Result<Self, Problem> {
        Ok(Self {
            peers: setup.crowd(None, &params.radius)?,
            radius: setup.curve(&params.radius),
            // The signal takes the name of the sensor's table.
            level: setup.output(Port::new(setup.name(), "How lonely it is")),
        })
    }
}

impl Sensor for Loneliness {
    type Memory = ();

    fn sense(&self, agent: Agent<'_>, (): &mut ()) {
        let peers = agent.crowd(self.peers);
        let radius = agent.get(self.radius);
        let nearest = peers.nearest(agent.position(), radius, |other| other.id != agent.id());
        let distance = nearest.map_or(radius, |other| other.offset.length());
        agent.set(self.level, distance / radius);
    }
}

export! { sensor "my-model" => Loneliness }

#[cfg(test)]
mod tests;
