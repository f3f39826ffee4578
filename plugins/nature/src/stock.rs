//! A level that fills and drains.

use limbic_sdk::prelude::*;

/// A level from 0 to 1 that changes at `rate`, such as hunger or fatigue.
///
/// The signal takes the name of the rule's table. Call it `hunger`, and any affect model will feel it.
///
/// ```toml
/// [populations.sheep.rules.hunger]
/// model = "stock"
/// start = [0.3, 0.6]
/// rate = { of = "eating", range = [0.005, -0.02] }
/// ```
#[derive(Deserialize, JsonSchema)]
pub(crate) struct Params {
    /// The change per second.
    rate: Curve,
    /// The level at birth.
    #[serde(default = "empty")]
    #[schemars(range(min = 0, max = 1))]
    start: Curve,
    /// The end of the scale that kills the agent, if either does.
    fatal: Option<End>,
}

fn empty() -> Curve {
    Curve::constant(0.0)
}

#[derive(Clone, Copy, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
enum End {
    Empty,
    Full,
}

pub(crate) struct Stock {
    rate: Input,
    start: Input,
    fatal: Option<End>,
    level: Output,
}

impl Model for Stock {
    type Params = Params;

    fn configure(params: Params, setup: &mut Setup<'_>) -> Result<Self, Problem> {
        let level = setup.output(Port::new(setup.name(), "The level"));
        Ok(Self {
            rate: setup.curve(&params.rate),
            start: setup.curve(&params.start),
            fatal: params.fatal,
            level,
        })
    }

    fn prepare(&self, batch: &Batch<'_>) {
        let level = batch.column(self.level);
        let rate = batch.column(self.rate);
        let dt = batch.dt();
        batch.compute(
            [self.level],
            #[inline(always)]
            |row| [(level.get(row) + rate.get(row) * dt).clamp(0.0, 1.0)],
        );
    }

    fn prepares_all(&self) -> bool {
        self.fatal.is_none()
    }
}

impl Rule for Stock {
    type Memory = ();

    fn start(&self, agent: Agent<'_>, (): &mut ()) {
        agent.set(self.level, agent.get(self.start));
    }

    fn apply(&self, agent: Agent<'_>, (): &mut ()) -> RuleOutcome {
        let level = agent.get(self.level);
        match self.fatal {
            Some(End::Empty) if level == 0.0 => RuleOutcome::Die,
            Some(End::Full) if level == 1.0 => RuleOutcome::Die,
            _ => RuleOutcome::None,
        }
    }
}
