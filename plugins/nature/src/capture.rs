//! Catching and eating another agent.

use limbic_sdk::prelude::*;

/// Kills the nearest prey within reach. If several hunters reach one animal at once, one of them gets it.
///
/// ```toml
/// [populations.wolf.rules.kill]
/// model = "capture"
/// prey = "sheep"
/// reach = 1
/// ```
#[derive(Deserialize, JsonSchema)]
pub(crate) struct Params {
    /// The population to catch.
    prey: String,
    /// How near the hunter must be, in metres.
    #[schemars(range(min = 0, max = 1000))]
    reach: Curve,
    /// If given, the hunter catches only while its chosen action has this verb.
    verb: Option<String>,
    /// The half-life of a full belly, in seconds.
    #[serde(default = "a_minute")]
    #[schemars(range(min = 0))]
    digestion: Curve,
}

fn a_minute() -> Curve {
    Curve::constant(60.0)
}

pub(crate) struct Capture {
    prey: CrowdId,
    reach: Input,
    verb: Option<Verb>,
    digestion: Input,
    fullness: Output,
    meals: Output,
}

impl Model for Capture {
    type Params = Params;

    fn configure(params: Params, setup: &mut Setup<'_>) -> Result<Self, Problem> {
        let name = setup.name();
        Ok(Self {
            prey: setup
                .crowd(Some(&params.prey), &params.reach)
                .map_err(|problem| problem.at("prey"))?,
            reach: setup.curve(&params.reach),
            verb: params
                .verb
                .map(|verb| setup.verb(&verb))
                .transpose()
                .map_err(|problem| problem.at("verb"))?,
            digestion: setup.curve(&params.digestion),
            fullness: setup.output(Port::new(name, "1 after a meal, then fading")),
            meals: setup.output(
                Port::new(format!("{name}.count"), "How many it has caught").range(0.0..=f32::MAX),
            ),
        })
    }
}

impl Rule for Capture {
    type Memory = ();

    fn apply(&self, agent: Agent<'_>, (): &mut ()) -> RuleOutcome {
        let left = 1.0 - math::smoothing_factor(agent.get(self.digestion), agent.dt());
        agent.set(self.fullness, math::flush(agent.get(self.fullness) * left));
        if self.verb.as_ref().is_some_and(|verb| !agent.does(verb)) {
            return RuleOutcome::None;
        }
        let caught =
            agent
                .crowd(self.prey)
                .nearest(agent.position(), agent.get(self.reach), |prey| prey.id != agent.id());
        caught.map_or(RuleOutcome::None, |prey| RuleOutcome::Propose(prey.id))
    }

    fn meet(&self, agent: Agent<'_>, (): &mut (), _: Partner<'_, ()>) -> MeetingOutcome {
        agent.set(self.fullness, 1.0);
        agent.set(self.meals, agent.get(self.meals) + 1.0);
        MeetingOutcome::Kill
    }
}
