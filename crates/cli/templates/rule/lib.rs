use limbic_sdk::prelude::*;

/// Tires an agent as it travels: its signal runs from 0 to 1, and at 1 the agent dies.
#[parameters]
struct Params {
    /// How far it can travel, in metres.
    #[serde(default = "a_kilometre")]
    #[schemars(range(min = 1, max = 10_000))]
    endurance: f32,
}

fn a_kilometre() -> f32 {
    1000.0
}

struct Exhaustion {
    endurance: f32,
    level: Output,
}

impl Model for Exhaustion {
    type Params = Params;

    fn configure(params: Params, setup: &mut Setup<'_>) -> Result<Self, Problem> {
        Ok(Self {
            endurance: params.endurance,
            // The signal takes the name of the rule's table.
            level: setup.output(Port::new(setup.name(), "How worn out it is")),
        })
    }
}

impl Rule for Exhaustion {
    /// The metres that it has travelled.
    type Memory = f32;

    fn apply(&self, agent: Agent<'_>, travelled: &mut f32) -> RuleOutcome {
        *travelled += agent.velocity().length() * agent.dt();
        let level = (*travelled / self.endurance).min(1.0);
        agent.set(self.level, level);
        if level < 1.0 {
            RuleOutcome::None
        } else {
            RuleOutcome::Die
        }
    }
}

export! { rule "my-model" => Exhaustion }

#[cfg(test)]
mod tests;
