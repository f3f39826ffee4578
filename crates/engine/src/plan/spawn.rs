//! Where newborn agents are put, and how they set off.

use super::scenery::{Places, extent};
use crate::scenario::spec;
use glam::Vec3;
use limbic_core::host::Distribution;
use limbic_core::{Curve, Form, Problem, Random, Solids, Space, math};

/// How many random points to try before settling for one that is known to be free.
const TRIES: usize = 1000;

#[derive(Clone, Debug)]
pub(crate) struct Spawn {
    /// The place that it is centred on, if any.
    pub(crate) place: Option<String>,
    centre: Vec3,
    half: Vec3,
    round: bool,
    /// The shape of the place that it fills, about its centre, if that is not round.
    outline: Option<Form>,
    /// Whether it has been widened, and so may reach over a wall that the scenario's area does not.
    is_widened: bool,
    heading: Drawn,
    speed: Drawn,
    /// A point of the area that is clear of solids, if it has any.
    clear_point: Option<Vec3>,
}

impl Spawn {
    pub(super) fn new(
        written: &spec::Spawn,
        space: &Space,
        places: &Places,
        solid_index: &Solids,
    ) -> Result<Self, Problem> {
        let mut outline = None;
        let (centre, own_radius) = match &written.at {
            None => (Vec3::ZERO, None),
            Some(spec::SpawnCentre::Point(point)) => {
                (space.locate(point).map_err(|problem| problem.at("at"))?, Some(0.0))
            }
            Some(spec::SpawnCentre::Place(name)) => {
                let known = places.list.iter().map(|place| &place.name);
                let number = places
                    .number(name)
                    .ok_or_else(|| Problem::unknown("place", name, known).at("at"))?;
                let (place, form) = (&places.list[number], &places.areas[number].form);
                if !matches!(form, Form::Round { .. })
                    && written.radius.is_none()
                    && written.size.is_none()
                {
                    outline = Some(form.centred_on(form.centre() - place.at));
                }
                (place.at, Some(place.radius))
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
            (None, Some(radius)) => match &outline {
                Some(Form::Block { size, .. }) => (Vec3::new(radius, radius, size.z * 0.5), false),
                Some(_) => (Vec3::new(radius, radius, space.size.z), false),
                None => (Vec3::splat(radius), true),
            },
            (None, None) => (space.size * 0.5, false),
        };
        let or = |curve: &Option<Curve>, key: &str, high| match curve {
            Some(curve) => Drawn::new(curve).map_err(|problem| problem.at(key)),
            None => Ok(Drawn {
                distribution: Distribution::Uniform { low: 0.0, high },
                is_logarithm: false,
            }),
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
            outline,
            is_widened: false,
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

    /// The same area, made wide enough for this many solid bodies if it is not. They would push each other out of
    /// it anyway, but slowly, and at a cost that grows with the square of their number.
    pub(crate) fn holding(&self, count: usize, radius: f32, space: &Space) -> Self {
        /// The share of the area that the bodies may cover, each taken as a square or a cube.
        const FULLEST: f32 = 0.8;
        let sides = |half: Vec3| (0..space.dimensions()).map(move |axis| half[axis] / radius + 1.0);
        let mut widened = self.clone();
        while radius > 1e-6
            && self.outline.is_none()
            && count > 1
            && sides(widened.half).product::<f32>() * FULLEST < count as f32
            && widened.half.min_element() < space.size.max_element()
        {
            widened.half = widened.half * 1.05 + radius * 0.25;
            widened.is_widened = true;
        }
        widened
    }

    /// Whether anybody can appear here. An area that nobody uses may well be covered.
    pub(crate) fn check_room(&self) -> Result<(), Problem> {
        match self.clear_point {
            Some(_) => Ok(()),
            None => Err(Problem::new("there is no room to spawn here")
                .help("move the area out of the obstacle or the water, or widen it")),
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
        let (mut low, mut high) = (low.max(-self.half), high.min(self.half));
        if let Some(outline) = &self.outline {
            let (middle, half) = (outline.centre().truncate(), outline.half_extent());
            low = low.max((middle - half).extend(low.z));
            high = high.min((middle + half).extend(high.z));
        }
        let unwrapped = Space { wraps: false, ..*space };
        (0..TRIES).find_map(|_| {
            let offset =
                Vec3::from_array([0, 1, 2].map(|axis| random.between(low[axis], high[axis])));
            let point = space.confine(self.centre + offset);
            let mut free = !self.round || offset.length() <= self.half.x;
            free &=
                self.outline.as_ref().is_none_or(|outline| outline.contains(&unwrapped, offset));
            solid_index.surfaces(point, clearance, |_| free = false);
            let anchor = self.clear_point.unwrap_or(self.centre);
            free = free
                && !(self.is_widened
                    && solid_index.blocks_walking(anchor, space.offset(anchor, point)));
            free.then_some(point)
        })
    }
}

/// A number that is fixed before the agent has any signals.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Drawn {
    distribution: Distribution,
    /// Whether that is the distribution of the number's logarithm.
    is_logarithm: bool,
}

impl Drawn {
    pub(super) fn new(curve: &Curve) -> Result<Self, Problem> {
        let distribution = curve.as_distribution().or(curve.as_lognormal()).ok_or_else(|| {
            Problem::new("this is fixed at birth, so it cannot follow a signal")
                .help("give a number, a range such as [1, 2], or { normal = { mean = …, sd = … } }")
        })?;
        Ok(Self { distribution, is_logarithm: curve.as_lognormal().is_some() })
    }

    pub(crate) fn draw(&self, random: &mut Random) -> f32 {
        self.value(self.distribution.draw(random))
    }

    /// The least and the most of nearly all draws.
    pub(super) fn bounds(&self) -> [f32; 2] {
        let ends = match self.distribution {
            Distribution::Uniform { low, high } => [low, high],
            Distribution::Normal { mean, sd } => [mean - 3.0 * sd, mean + 3.0 * sd],
        };
        ends.map(|end| self.value(end).max(0.0))
    }

    fn value(&self, drawn: f32) -> f32 {
        if self.is_logarithm { math::libm::expf(drawn).min(1000.0) } else { drawn }
    }
}
