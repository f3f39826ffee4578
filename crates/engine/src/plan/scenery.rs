//! The world's extent, places and solids, checked against each other.

use super::at_most;
use crate::scenario::spec;
use glam::{Vec2, Vec3};
use limbic_core::{Place, Point, Problem, Solid, Space};

/// The most places, and the most obstacles and stretches of fence.
const MOST_THINGS: usize = 10_000;

pub(super) fn space(world: &spec::World) -> Space {
    let size = Vec3::from_array([0, 1, 2].map(|axis| world.size.get(axis).copied().unwrap_or(0.0)));
    Space { size, wraps: world.edges == spec::Edges::Wrap }
}

pub(super) fn places(scenario: &spec::Scenario, space: &Space) -> Result<Vec<Place>, Problem> {
    at_most(scenario.places.len(), MOST_THINGS, "places")
        .map_err(|problem| problem.at("places"))?;
    let place = |(name, place): (&String, &spec::Place)| {
        if scenario.populations.contains_key(name) {
            let problem = Problem::new(format!("`{name}` is both a place and a population"));
            return Err(problem
                .help("rename one, so that sensors can tell them apart")
                .under(&["places", name])
                .in_key());
        }
        let at =
            space.locate(&place.at).map_err(|problem| problem.under(&["places", name, "at"]))?;
        Ok(Place { name: name.clone(), at, radius: place.radius })
    };
    scenario.places.iter().map(place).collect()
}

pub(super) fn solids(scenario: &spec::Scenario, space: &Space) -> Result<Vec<Solid>, Problem> {
    let mut solids = Vec::new();
    for (name, written) in &scenario.obstacles {
        solids
            .push(obstacle(written, space).map_err(|problem| problem.under(&["obstacles", name]))?);
    }
    at_most(solids.len(), MOST_THINGS, "obstacles").map_err(|problem| problem.at("obstacles"))?;
    let ground = Space { size: space.size.with_z(0.0), ..*space };
    for (name, fence) in &scenario.fences {
        let mut posts: Vec<Vec2> = Vec::new();
        for (index, post) in fence.points.iter().enumerate() {
            let post = ground.locate(&Point(post.to_vec()));
            posts.push(
                post.map_err(|problem| problem.at(index).under(&["fences", name, "points"]))?
                    .truncate(),
            );
        }
        posts.extend(posts.first().copied().filter(|_| fence.closed));
        solids.extend(posts.windows(2).map(|ends| Solid::Fence { from: ends[0], to: ends[1] }));
    }
    at_most(solids.len(), MOST_THINGS, "obstacles and stretches of fence")
        .map_err(|problem| problem.at("fences"))?;
    Ok(solids)
}

fn obstacle(written: &spec::Obstacle, space: &Space) -> Result<Solid, Problem> {
    let at = space.locate(&written.at).map_err(|problem| problem.at("at"))?;
    match (written.radius, &written.size) {
        (Some(radius), None) => Ok(Solid::Round { at, radius }),
        (None, Some(size)) => Ok(Solid::Block {
            at,
            size: extent(size, space, 0.01).map_err(|problem| problem.at("size"))?,
        }),
        _ => Err(Problem::new("an obstacle has either a `radius` or a `size`")
            .help("give `radius` for a round one, or `size` for a box")
            .in_key()),
    }
}

/// The size of a box, none of whose sides is shorter than `least`.
pub(super) fn extent(size: &Point, space: &Space, least: f32) -> Result<Vec3, Problem> {
    match size.0.iter().position(|side| *side < least) {
        Some(axis) => Err(Problem::new("this side is too short")
            .help(format!("give a value from {least} up"))
            .at(axis)),
        None => space.vector(size),
    }
}
