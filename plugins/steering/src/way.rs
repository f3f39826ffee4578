//! The way to something: round solids, and without overshooting it.

use limbic_sdk::prelude::*;

// The key that all cues which lead somewhere share.
#[derive(Default, Serialize, Deserialize, JsonSchema)]
pub(crate) struct RouteParams {
    /// Whether it finds a way round solids. From format 2 on, it does unless this is false.
    route: Option<bool>,
}

impl RouteParams {
    pub(crate) fn routes(&self, setup: &mut Setup<'_>) -> Option<Routes> {
        self.route.unwrap_or(setup.format() >= 2).then(|| setup.routes())
    }
}

/// How to set off for something.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Way {
    /// A unit vector, or zero.
    pub(crate) direction: Vec3,
    /// How far there is to go, in metres.
    pub(crate) length: f32,
}

impl Way {
    /// By the detour if there is one, and otherwise straight along `offset`.
    pub(crate) fn new(offset: Vec3, detour: Option<Detour>) -> Self {
        match detour {
            Some(Detour { direction, length, .. }) => Self { direction, length },
            None => Self { direction: offset.normalize_or_zero(), length: offset.length() },
        }
    }
}

/// A body with the usual inertia does not overshoot a point if it stays this many seconds' travel from it.
const BRAKING_TIME: f32 = 1.5;
/// Such a body coasts for about this many seconds.
const COASTING_TIME: f32 = 0.4;
/// Within this many metres of a point, an agent is there.
const AT_REST: f32 = 0.01;

/// The speed that each action gives to a cue of full strength.
pub(crate) struct Pace(Vec<Option<ActionPace>>);

struct ActionPace {
    speed: Input,
    weight: Input,
    /// Whether the action follows no other cue.
    is_alone: bool,
}

impl Pace {
    /// For the cue that is named after the sensor.
    pub(crate) fn new(setup: &mut Setup<'_>) -> Self {
        let mut paces = Vec::new();
        for action in setup.actions() {
            let weight =
                action.cues.iter().find(|(cue, _)| cue == setup.name()).map(|(_, weight)| weight);
            paces.push(weight.map(|weight| ActionPace {
                speed: setup.curve(&action.speed),
                weight: setup.curve(weight),
                is_alone: action.cues.len() == 1,
            }));
        }
        Self(paces)
    }

    fn current(&self, agent: Agent<'_>) -> Option<&ActionPace> {
        self.0.get(agent.action().index())?.as_ref()
    }

    /// In metres per second. It is 0 if the agent's action does not follow the cue.
    pub(crate) fn speed(&self, agent: Agent<'_>) -> f32 {
        self.current(agent)
            .map_or(0.0, |pace| agent.get(pace.speed) * agent.get(pace.weight).max(0.0))
    }

    /// The strongest cue with which the agent does not step past the end of a way in one tick.
    pub(crate) fn stepping(&self, agent: Agent<'_>, length: f32) -> f32 {
        length / (self.speed(agent) * agent.dt()).max(f32::MIN_POSITIVE)
    }

    /// The strongest cue with which it comes to rest within `tolerance` metres of the end of a way.
    pub(crate) fn braking(&self, agent: Agent<'_>, way: Way, tolerance: f32) -> f32 {
        let speed = self.speed(agent);
        if tolerance >= speed * COASTING_TIME.max(agent.dt()) {
            return 1.0;
        }
        if way.length < AT_REST {
            return 0.0;
        }
        // A body that turns slowly would circle the end, so it slows until it faces the right way.
        let ahead = agent.heading().dot(way.direction).max(0.0);
        let is_alone = self.current(agent).is_some_and(|pace| pace.is_alone);
        let turning = if is_alone { 0.2 + 0.8 * ahead * ahead } else { 1.0 };
        turning * way.length / (speed * BRAKING_TIME.max(4.0 * agent.dt()))
    }
}
