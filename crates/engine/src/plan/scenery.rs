//! The world's extent, places and solids, checked against each other.

use super::at_most;
use crate::scenario::spec;
use glam::{Vec2, Vec3};
use indexmap::IndexMap;
use limbic_core::host::GroundIndex;
use limbic_core::{Place, Point, Problem, Solid, Solids, Space};
use std::ops::Range;
use std::sync::OnceLock;

/// The most places, and the most obstacles and stretches of fence.
pub(crate) const MOST_THINGS: usize = 10_000;

/// A world's places.
pub(crate) struct Places {
    pub(crate) list: Vec<Place>,
    by_name: IndexMap<String, usize>,
    /// Only a run that reports events needs it.
    index: OnceLock<GroundIndex<u32>>,
}

impl Places {
    pub(crate) fn new(list: Vec<Place>) -> Self {
        let by_name = list.iter().map(|place| place.name.clone()).zip(0..).collect();
        Self { list, by_name, index: OnceLock::new() }
    }

    pub(crate) fn number(&self, name: &str) -> Option<usize> {
        self.by_name.get(name).copied()
    }

    pub(crate) fn get(&self, name: &str) -> Option<&Place> {
        Some(&self.list[self.number(name)?])
    }

    /// The numbers of those that may hold a point.
    pub(crate) fn index(&self, space: Space) -> &GroundIndex<u32> {
        self.index.get_or_init(|| {
            let shapes = self.list.iter().enumerate().map(|(number, place)| {
                (number as u32, Solid::Round { at: place.at, radius: place.radius })
            });
            GroundIndex::new(space, shapes, 0.0)
        })
    }
}

/// A world's obstacles and fences.
pub(crate) struct Obstacles {
    pub(crate) solids: Vec<Solid>,
    /// The part of `solids` that each name stands for.
    parts: IndexMap<String, Range<usize>>,
    pub(crate) index: Solids,
}

impl Obstacles {
    pub(crate) fn new(space: Space, named: impl IntoIterator<Item = (String, Vec<Solid>)>) -> Self {
        let mut solids = Vec::new();
        let mut parts = IndexMap::new();
        for (name, part) in named {
            parts.insert(name, solids.len()..solids.len() + part.len());
            solids.extend(part);
        }
        // Most steps are shorter than this. A longer one falls back on trying every solid.
        let index = Solids::new(space, &solids, 3.0);
        Self { solids, parts, index }
    }

    pub(crate) fn get(&self, name: &str) -> Option<&[Solid]> {
        Some(&self.solids[self.parts.get(name)?.clone()])
    }

    pub(crate) fn names(&self) -> impl Iterator<Item = &str> {
        self.parts.keys().map(String::as_str)
    }
}

/// What a fence is called among the obstacles, one of which may have its name.
pub(super) fn fence_name(scenario: &spec::Scenario, name: &str) -> String {
    let mut name = name.to_owned();
    while scenario.obstacles.contains_key(&name) {
        name.insert_str(0, "fences.");
    }
    name
}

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

pub(super) fn obstacles(scenario: &spec::Scenario, space: &Space) -> Result<Obstacles, Problem> {
    let mut named = Vec::new();
    for (name, written) in &scenario.obstacles {
        let solid =
            obstacle(written, space).map_err(|problem| problem.under(&["obstacles", name]))?;
        named.push((name.clone(), vec![solid]));
    }
    at_most(named.len(), MOST_THINGS, "obstacles").map_err(|problem| problem.at("obstacles"))?;
    for (name, written) in &scenario.fences {
        let stretches =
            fence(written, space).map_err(|problem| problem.under(&["fences", name, "points"]))?;
        named.push((fence_name(scenario, name), stretches));
    }
    let count = named.iter().map(|(_, solids)| solids.len()).sum();
    at_most(count, MOST_THINGS, "obstacles and stretches of fence")
        .map_err(|problem| problem.at("fences"))?;
    Ok(Obstacles::new(*space, named))
}

fn fence(written: &spec::Fence, space: &Space) -> Result<Vec<Solid>, Problem> {
    let ground = Space { size: space.size.with_z(0.0), ..*space };
    let mut posts: Vec<Vec2> = Vec::new();
    for (index, post) in written.points.iter().enumerate() {
        let post = ground.locate(&Point(post.to_vec())).map_err(|problem| problem.at(index))?;
        posts.push(post.truncate());
    }
    if written.closed {
        posts.extend(posts.first().copied());
    }
    Ok(posts.windows(2).map(|ends| Solid::Fence { from: ends[0], to: ends[1] }).collect())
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
