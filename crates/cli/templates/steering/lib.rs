use limbic_sdk::prelude::*;

/// Changes velocity toward what the selector wants, as fast as `acceleration` allows.
#[parameters]
struct Params {
    /// The most that velocity can change by, in metres per second each second.
    #[serde(default = "brisk")]
    #[schemars(range(min = 0, max = 100))]
    acceleration: f32,
}

fn brisk() -> f32 {
    2.0
}

struct Heavy {
    wish: Wish,
    /// The most that velocity can change by in a tick.
    most: f32,
}

impl Model for Heavy {
    type Params = Params;

    fn configure(params: Params, setup: &mut Setup<'_>) -> Result<Self, Problem> {
        Ok(Self {
            wish: Wish::new(setup),
            most: params.acceleration * setup.dt(),
        })
    }

    fn prepare(&self, batch: &Batch<'_>) {
        self.wish.prepare(batch);
    }
}

impl Steering for Heavy {
    type Memory = ();

    fn steer(&self, agent: Agent<'_>, (): &mut ()) -> Motion {
        let wanted = self.wish.velocity(agent);
        let top_speed = self.wish.speed(agent);
        let wanted = wanted.clamp_length_max(top_speed);
        let velocity = agent.velocity().move_towards(wanted, self.most);
        let heading = velocity.normalize_or(agent.heading());
        Motion { velocity, heading }
    }

    fn explain(&self, agent: Agent<'_>, (): &()) -> Vec<Panel> {
        vec![self.wish.explain(agent)]
    }
}

export! { steering "my-model" => Heavy }

#[cfg(test)]
mod tests;
