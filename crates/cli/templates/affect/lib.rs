use limbic_sdk::prelude::*;

/// Takes fright at once, and calms down slowly.
#[parameters]
struct Params {
    /// The half-life of fear, in seconds.
    #[serde(default = "five_seconds")]
    #[schemars(range(min = 0, max = 600))]
    half_life: f32,
}

fn five_seconds() -> f32 {
    5.0
}

struct Fright {
    threat: Input,
    /// The share of fear that is left after a tick.
    left: f32,
}

impl Model for Fright {
    type Params = Params;

    fn configure(params: Params, setup: &mut Setup<'_>) -> Result<Self, Problem> {
        Ok(Self {
            threat: setup.input(Port::new("threat", "Danger that the agent senses")),
            left: 1.0 - math::smoothing_factor(params.half_life, setup.dt()),
        })
    }
}

impl AffectModel for Fright {
    type Memory = f32;

    fn labels(&self) -> Vec<String> {
        vec!["calm".to_owned(), "afraid".to_owned()]
    }

    fn appraise(&self, agent: Agent<'_>, fear: &mut f32) -> Feeling {
        *fear = agent.get(self.threat).max(*fear * self.left).min(1.0);
        let pad = Pad::new(-*fear, *fear, -*fear);
        Feeling {
            pad,
            fear: *fear,
            reward: pad.reward(),
            label: usize::from(*fear > 0.3),
        }
    }
}

export! { affect "my-model" => Fright }

#[cfg(test)]
mod tests;
