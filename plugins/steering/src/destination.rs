//! The nearest part of a target, and the way to it.

use crate::way::RouteParams;
use limbic_sdk::prelude::*;

// What all cues about a target share.
#[derive(Deserialize, JsonSchema)]
pub(crate) struct TargetParams {
    /// A population or place, or a list of them. The nearest counts.
    target: Names,
    /// How far the agent senses it, in metres.
    #[serde(default = "anywhere")]
    #[schemars(range(min = 0, max = 200_000))]
    radius: Curve,
    /// Unless this is false, it misses a creature that is behind an opaque solid or in cover. It always knows
    /// where places are.
    sight: Option<bool>,
    #[serde(flatten)]
    pub(crate) route: RouteParams,
}

pub(crate) fn anywhere() -> Curve {
    Curve::constant(200_000.0)
}

pub(crate) fn two() -> Curve {
    Curve::constant(2.0)
}

impl TargetParams {
    /// The target, and the cue that is named after the sensor.
    pub(crate) fn connect(
        &self,
        setup: &mut Setup<'_>,
        help: &str,
    ) -> Result<(Target, VectorOutput), Problem> {
        let target =
            setup.target(&self.target, &self.radius).map_err(|problem| problem.at("target"))?;
        let target = if self.sight == Some(false) {
            target.without_sight()
        } else {
            target.knowing_places()
        };
        Ok((target, setup.vector_output(Port::new(setup.name(), help))))
    }
}

/// Where the sighted thing will be when the agent could reach it, looking no more than `lookahead`
/// seconds on.
pub(crate) fn predicted(sighting: &Sighting, own_speed: f32, lookahead: f32) -> Vec3 {
    // Allowing for both speeds stops a target that comes head-on from being predicted behind the agent.
    let closing = own_speed + sighting.velocity.length();
    sighting.offset
        + sighting.velocity * (sighting.distance / closing.max(1e-6)).min(lookahead) * 0.99
}

/// How long an agent goes on toward where it last saw a creature, in seconds.
const SEARCH_TIME: f32 = 30.0;
/// It gives up once it is this near that point, in metres, and still sees nobody.
const SEARCH_REACH: f32 = 0.5;

pub(crate) struct Destination {
    pub(crate) target: Target,
    pub(crate) cue: VectorOutput,
    router: Option<Router>,
}

struct Router {
    routes: Routes,
    /// The target's places, if it has any.
    goal: Option<Goal>,
    /// The same target with nothing hidden. It tells a creature that is out of sight from one that is out of range.
    unhidden: Target,
    last_seen: [Register; 3],
    /// The seconds for which it will still head there.
    search_left: Register,
}

impl Destination {
    pub(crate) fn new(
        params: &TargetParams,
        setup: &mut Setup<'_>,
        help: &str,
    ) -> Result<Self, Problem> {
        let (target, cue) = params.connect(setup, help)?;
        let router = params.route.routes(setup).map(|mut routes| Router {
            goal: setup.goal(&mut routes, &target),
            routes,
            unhidden: target.clone().without_sight(),
            last_seen: [(); 3].map(|()| setup.register()),
            search_left: setup.register(),
        });
        Ok(Self { target, cue, router })
    }

    pub(crate) fn has_routes(&self) -> bool {
        self.router.is_some()
    }

    /// What the agent is heading for, and the way there if that is not straight.
    pub(crate) fn find(&self, agent: Agent<'_>) -> Option<(Sighting, Option<Detour>)> {
        let seen = self.target.nearest(agent);
        let Some(router) = &self.router else { return Some((seen?, None)) };
        if let (Some(place), Some(goal)) = (seen.filter(|seen| seen.id.is_none()), router.goal) {
            return Some((place, router.routes.to_goal(agent, goal)));
        }
        let creature = if self.target.can_hide() { router.remember(agent, seen) } else { seen }?;
        Some((creature, router.routes.to_point(agent, creature.offset)))
    }
}

impl Router {
    /// The creature that is `seen`, or else the point where one was last seen before it was hidden.
    fn remember(&self, agent: Agent<'_>, seen: Option<Sighting>) -> Option<Sighting> {
        if let Some(seen) = seen {
            // A little further on is round the corner, or inside the cover.
            let lead = seen.velocity * agent.dt()
                + seen.velocity.normalize_or_zero() * (2.0 * SEARCH_REACH);
            let at = agent.space().confine(agent.position() + seen.offset + lead);
            for (register, value) in self.last_seen.into_iter().zip(at.to_array()) {
                agent.set(register, value);
            }
            agent.set(self.search_left, SEARCH_TIME);
            return Some(seen);
        }
        let at = Vec3::from_array(self.last_seen.map(|register| agent.get(register)));
        let offset = agent.space().offset(agent.position(), at);
        let left = agent.get(self.search_left) - agent.dt();
        let hidden = (left > 0.0 && offset.length() > SEARCH_REACH)
            .then(|| self.unhidden.nearest(agent))
            .flatten();
        agent.set(self.search_left, if hidden.is_some() { left } else { 0.0 });
        hidden.map(|hidden| Sighting {
            offset,
            distance: offset.length(),
            velocity: Vec3::ZERO,
            id: hidden.id,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn ahead(velocity: Vec3) -> Sighting {
        Sighting { offset: Vec3::X * 10.0, distance: 10.0, velocity, id: None }
    }

    #[test]
    fn a_crossing_target_is_led_by_no_more_than_the_lookahead() {
        let aim = predicted(&ahead(Vec3::Y), 1.0, 2.0);
        assert!(aim.abs_diff_eq(Vec3::new(10.0, 2.0, 0.0), 0.03), "{aim}");
    }

    #[test]
    fn a_charging_target_is_never_predicted_behind() {
        assert!(predicted(&ahead(Vec3::NEG_X * 20.0), 0.0, 5.0).x > 0.0);
    }
}
