//! Catching and eating another agent.

use limbic_sdk::prelude::*;

/// Kills the nearest prey within reach. If several hunters reach one animal at once, one of them gets it.
///
/// It cannot reach through an obstacle or a fence. Solid bodies that touch are always within reach.
///
/// ```toml
/// [populations.wolf.rules.kill]
/// model = "capture"
/// prey = "sheep"
/// reach = 1
/// ```
#[derive(Deserialize, JsonSchema)]
pub(crate) struct Params {
    /// The population to catch, or a list of them.
    prey: Names,
    /// How near the hunter must be, in metres.
    #[schemars(range(min = 0, max = 1000))]
    reach: Curve,
    /// If given, the hunter catches only while its chosen action has this verb.
    verb: Option<String>,
    /// The half-life of a full belly, in seconds.
    #[serde(default = "a_minute")]
    #[schemars(range(min = 0))]
    digestion: Curve,
    /// If given, the chance that one attempt kills. For a chance that differs by prey, give each a rule.
    #[schemars(range(min = 0, max = 1))]
    success: Option<Curve>,
    /// After an attempt that fails, the time until the next, in seconds.
    #[serde(default = "a_second")]
    #[schemars(range(min = 0))]
    recovery: Curve,
}

fn a_second() -> Curve {
    Curve::constant(1.0)
}

fn a_minute() -> Curve {
    Curve::constant(60.0)
}

/// Solid bodies count as touching when they are this many metres apart.
const TOUCH: f32 = 0.02;

/// What a capture that can fail needs.
struct Attempts {
    success: Input,
    recovery: Input,
    /// The seconds until it can try again.
    wait: Register,
    misses: Output,
}

pub(crate) struct Capture {
    /// Each with the least reach that can catch it.
    prey: Vec<(CrowdId, f32)>,
    solids: Solids,
    attempts: Option<Attempts>,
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
        let prey = setup
            .crowds(Some(&params.prey), &params.reach)
            .map_err(|problem| problem.at("prey"))?;
        let with_least_reach = |crowd| match setup.contact_distance(crowd) {
            0.0 => (crowd, 0.0),
            contact => (crowd, contact + TOUCH),
        };
        Ok(Self {
            prey: prey.into_iter().map(with_least_reach).collect(),
            solids: setup.solids(params.reach.largest().unwrap_or(2.0)),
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
            attempts: params.success.map(|success| Attempts {
                success: setup.curve(&success),
                recovery: setup.curve(&params.recovery),
                wait: setup.register(),
                misses: setup.output(
                    Port::new(format!("{name}.misses"), "How many attempts have failed")
                        .range(0.0..=f32::MAX),
                ),
            }),
        })
    }
}

impl Rule for Capture {
    type Memory = ();

    fn apply(&self, agent: Agent<'_>, (): &mut ()) -> RuleOutcome {
        let left = 1.0 - math::smoothing_factor(agent.get(self.digestion), agent.dt());
        agent.set(self.fullness, math::flush(agent.get(self.fullness) * left));
        if let Some(Attempts { wait, .. }) = self.attempts {
            agent.set(wait, (agent.get(wait) - agent.dt()).max(0.0));
            // Half a tick covers rounding.
            if agent.get(wait) > 0.5 * agent.dt() {
                return RuleOutcome::None;
            }
        }
        if self.verb.as_ref().is_some_and(|verb| !agent.does(verb)) {
            return RuleOutcome::None;
        }
        let is_open = |prey: &Neighbour| {
            prey.id != agent.id() && !self.solids.blocks(agent.position(), prey.offset)
        };
        let nearest = self.prey.iter().filter_map(|(crowd, least_reach)| {
            agent.crowd(*crowd).nearest(
                agent.position(),
                agent.get(self.reach).max(*least_reach),
                is_open,
            )
        });
        let caught = nearest.min_by_key(|prey| (prey.offset.length_squared().to_bits(), prey.id));
        caught.map_or(RuleOutcome::None, |prey| RuleOutcome::Propose(prey.id))
    }

    fn meet(&self, agent: Agent<'_>, (): &mut (), _: Partner<'_, ()>) -> MeetingOutcome {
        if let Some(Attempts { success, recovery, wait, misses }) = self.attempts
            && agent.random().unit() >= agent.get(success)
        {
            agent.set(wait, agent.get(recovery));
            agent.set(misses, agent.get(misses) + 1.0);
            return MeetingOutcome::Part;
        }
        agent.set(self.fullness, 1.0);
        agent.set(self.meals, agent.get(self.meals) + 1.0);
        MeetingOutcome::Kill
    }
}
