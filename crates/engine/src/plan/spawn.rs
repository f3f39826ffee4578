//! Where newborn agents are put, and how they set off.

use super::scenery::extent;
use crate::scenario::spec;
use glam::Vec3;
use limbic_core::host::Distribution;
use limbic_core::{Curve, Place, Problem, Random, Solids, Space, math};

/// How many random points to try before settling for one that is known to be free.
const TRIES: usize = 1000;

#[derive(Clone, Debug)]
pub(crate) struct Spawn {
    /// The place that it is centred on, if any.
    pub(crate) place: Option<String>,
    centre: Vec3,
    half: Vec3,
    round: bool,
    heading: Distribution,
    speed: Distribution,
    /// A point of the area that is clear of solids, if it has any.
    clear_point: Option<Vec3>,
}

impl Spawn {
    pub(super) fn new(
        written: &spec::Spawn,
        space: &Space,
        places: &[Place],
        solid_index: &Solids,
    ) -> Result<Self, Problem> {
        let (centre, own_radius) = match &written.at {
            None => (Vec3::ZERO, None),
            Some(spec::SpawnCentre::Point(point)) => {
                (space.locate(point).map_err(|problem| problem.at("at"))?, Some(0.0))
            }
            Some(spec::SpawnCentre::Place(name)) => {
                let place = places.iter().find(|place| place.name == *name);
                let unknown = || {
                    Problem::unknown("place", name, places.iter().map(|place| &place.name)).at("at")
                };
                place.map(|place| (place.at, Some(place.radius))).ok_or_else(unknown)?
            }
        };
        let (half, round) = match (&written.size, written.radius.or(own_radius)) {
            (Some(_), _) if written.radius.is_some() => {
                let problem = Problem::new("a spawn has either a `radius` or a `size`")
                    .help("remove one of them");
                return Err(problem.at("size").in_key());
            }
            (Some(size), _) => {
                (extent(size, space, 0.0).map_err(|problem| problem.at("size"))? * 0.5, false)
            }
            (None, Some(radius)) => (Vec3::splat(radius), true),
            (None, None) => (space.size * 0.5, false),
        };
        let or = |curve: &Option<Curve>, key: &str, high| match curve {
            Some(curve) => drawn(curve).map_err(|problem| problem.at(key)),
            None => Ok(Distribution::Uniform { low: 0.0, high }),
        };
        let place = match &written.at {
            Some(spec::SpawnCentre::Place(name)) => Some(name.clone()),
            _ => None,
        };
        let mut spawn = Self {
            place,
            centre,
            half,
            round,
            heading: or(&written.heading, "heading", 360.0)?,
            speed: or(&written.speed, "speed", 0.0)?,
            clear_point: None,
        };
        spawn.clear_point =
            spawn.free_point(space, solid_index, 0.0, &mut Random::keyed(0, 0, 0, 0));
        Ok(spawn)
    }

    /// The same area about another centre.
    pub(crate) fn centred_on(&self, centre: Vec3) -> Self {
        Self { centre, clear_point: None, ..self.clone() }
    }

    /// Whether anybody can appear here. An area that nobody uses may well be covered.
    pub(crate) fn check_room(&self) -> Result<(), Problem> {
        match self.clear_point {
            Some(_) => Ok(()),
            None => Err(Problem::new("there is no room to spawn here")
                .help("move the area out of the obstacle, or widen it")),
        }
    }

    /// The position, heading and speed of one agent whose body has this `radius`.
    pub(crate) fn draw(
        &self,
        space: &Space,
        solid_index: &Solids,
        radius: f32,
        random: &mut Random,
    ) -> (Vec3, Vec3, f32) {
        let heading = math::turned(Vec3::X, self.heading.draw(random).to_radians());
        let speed = self.speed.draw(random).max(0.0);
        // An area that hugs a wall or a floor has no room for a whole body. The move then eases it clear.
        let point = [radius, 0.0]
            .into_iter()
            .find_map(|clearance| self.free_point(space, solid_index, clearance, random));
        (point.or(self.clear_point).unwrap_or(self.centre), heading, speed)
    }

    fn free_point(
        &self,
        space: &Space,
        solid_index: &Solids,
        clearance: f32,
        random: &mut Random,
    ) -> Option<Vec3> {
        // Drawing only from the part that is in the world keeps an oversized area from wasting its tries.
        let limit = space.size * 0.5;
        let (low, high) =
            if space.wraps { (-limit, limit) } else { (-limit - self.centre, limit - self.centre) };
        let (low, high) = (low.max(-self.half), high.min(self.half));
        (0..TRIES).find_map(|_| {
            let offset =
                Vec3::from_array([0, 1, 2].map(|axis| random.between(low[axis], high[axis])));
            let point = space.confine(self.centre + offset);
            let mut free = !self.round || offset.length() <= self.half.x;
            solid_index.surfaces(point, clearance, |_| free = false);
            free.then_some(point)
        })
    }
}

/// A number that is fixed before the agent has any signals.
pub(super) fn drawn(curve: &Curve) -> Result<Distribution, Problem> {
    curve.as_distribution().ok_or_else(|| {
        Problem::new("this is fixed at birth, so it cannot follow a signal")
            .help("give a number, a range such as [1, 2], or { normal = { mean = …, sd = … } }")
    })
}
