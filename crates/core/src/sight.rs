//! What hides one creature from another: opaque solids, cover, and other creatures' bodies.
//!
//! A creature is seen if the line between the two centres is clear.

use crate::{Agent, Barrier, CrowdId, Form, LANES, Public, Solids, Space};
use glam::{Vec2, Vec3};
use smallvec::SmallVec;

/// The most shadows that a viewpoint tries against every neighbour. Beyond it, a ray for each is quicker.
const MOST_SHADOWS: usize = 24;

/// A population whose bodies block sight.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Screen {
    pub(crate) crowd: CrowdId,
    pub(crate) radii: Public,
    pub(crate) widest: f32,
}

/// All that can hide a creature. [`Setup::sight`](crate::Setup::sight) makes one.
#[derive(Clone, Debug)]
pub struct Sight {
    space: Space,
    opaque: Solids,
    covers: Solids,
    screens: Vec<Screen>,
    reach: f32,
}

impl Sight {
    pub(crate) fn new(
        space: Space,
        opaque: Vec<Barrier>,
        covers: Vec<Form>,
        screens: Vec<Screen>,
        reach: f32,
    ) -> Self {
        // An index for the whole of a long view would list everything in every cell.
        let reach = reach.clamp(1.0, 32.0);
        let covers = covers.into_iter().map(|form| Barrier::new(form, false)).collect();
        Self {
            space,
            opaque: Solids::of_barriers(space, opaque, reach),
            covers: Solids::of_barriers(space, covers, reach),
            screens,
            reach,
        }
    }

    /// The same world with nothing to hide behind.
    #[must_use]
    pub fn unhindered(&self) -> Self {
        Self::new(self.space, Vec::new(), Vec::new(), Vec::new(), self.reach)
    }

    /// Whether nothing in the world hides anything.
    #[inline]
    pub fn is_open(&self) -> bool {
        self.opaque.is_empty() && self.covers.is_empty() && self.screens.is_empty()
    }

    /// Whether an agent can see a creature that is `offset` away from it.
    #[inline]
    pub fn sees(&self, agent: Agent<'_>, offset: Vec3) -> bool {
        self.is_open()
            || (!self.is_covered(agent.position(), offset) && self.has_line(agent, offset))
    }

    /// Whether nothing stands between an agent and the point that is `offset` away from it.
    pub(crate) fn has_line(&self, agent: Agent<'_>, offset: Vec3) -> bool {
        !self.opaque.blocks(agent.position(), offset)
            && !self.screens.iter().any(|screen| screen.hides(agent, offset))
    }

    /// Whether a creature is in cover that the observer is not in.
    fn is_covered(&self, observer: Vec3, offset: Vec3) -> bool {
        if self.covers.is_empty() {
            return false;
        }
        let seen = self.space.confine(observer + offset);
        let (mut is_covered, mut is_shared) = (false, false);
        self.covers.around(seen, 0.0, |cover, _| {
            if cover.contains(&self.space, seen) {
                is_covered = true;
                is_shared |= cover.contains(&self.space, observer);
            }
        });
        is_covered && !is_shared
    }

    /// What may hide things from an agent within `radius`, for a model that looks at many. None if nothing can.
    #[inline]
    pub fn viewpoint<'a>(&'a self, agent: Agent<'a>, radius: f32) -> Option<Viewpoint<'a>> {
        let position = agent.position();
        let mut needs_rays =
            !self.screens.is_empty() || self.covers.may_have_within(position, radius);
        let mut shadows = SmallVec::new();
        if !needs_rays && self.opaque.may_have_within(position, radius) {
            needs_rays = self.space.dimensions() == 3 || radius > self.reach;
            if !needs_rays {
                self.opaque.around(position, radius, |form, from_centre| {
                    add_shadows(form, from_centre, radius, &mut shadows);
                });
                needs_rays = shadows.len() > MOST_SHADOWS;
            }
        }
        (needs_rays || !shadows.is_empty()).then_some(Viewpoint {
            sight: self,
            agent,
            shadows,
            needs_rays,
        })
    }
}

impl Screen {
    fn hides(&self, agent: Agent<'_>, offset: Vec3) -> bool {
        let crowd = agent.crowd(self.crowd);
        let radii = crowd.values(self.radii);
        let (half, length) = (offset * 0.5, offset.length());
        let middle = agent.space().confine(agent.position() + half);
        let mut hides = false;
        crowd.within(middle, length * 0.5 + self.widest, |body| {
            let along = (body.offset + half).dot(offset) / length;
            let miss = body.offset + half - offset * (along / length);
            // The observer is at one end of the line, and the creature that it looks at is at the other.
            let is_between = along > 0.01 && along < length - 0.01 && body.id != agent.id();
            hides |= is_between && miss.length() < radii[body.index];
        });
        hides
    }
}

/// A segment that hides what is behind it. Its ends are measured from the observer, and run anticlockwise.
type Shadow = [Vec2; 2];

#[inline]
fn add_shadows(form: &Form, observer: Vec2, radius: f32, shadows: &mut SmallVec<[Shadow; 4]>) {
    let distance = form.ground_distance(observer);
    if distance > radius || distance < 0.0 {
        return;
    }
    if let Form::Round { radius: size, .. } = *form {
        // The chord between the two tangents.
        let (centre, squared) = (-observer, observer.length_squared());
        let tangent = (squared - size * size).max(0.0);
        let middle = centre * (tangent / squared);
        let across = centre.perp() * (size * tangent.sqrt() / squared);
        return shadows.push([middle - across, middle + across]);
    }
    form.sides(|[from, to]| {
        let (from, to) = (from - observer, to - observer);
        if to.perp_dot(from) > 0.0 {
            shadows.push([to, from]);
        } else if matches!(form, Form::Fence { .. }) {
            shadows.push([from, to]);
        }
    });
}

#[inline(always)]
fn is_behind([from, to]: Shadow, offset: Vec2) -> bool {
    (from.perp_dot(offset) >= 0.0)
        & (offset.perp_dot(to) >= 0.0)
        & ((to - from).perp_dot(offset - from) < 0.0)
}

/// What may hide things from one agent in this tick.
#[derive(Clone, Debug)]
pub struct Viewpoint<'a> {
    sight: &'a Sight,
    agent: Agent<'a>,
    shadows: SmallVec<[Shadow; 4]>,
    /// Whether the shadows are not the whole story.
    needs_rays: bool,
}

impl Viewpoint<'_> {
    /// Whether the agent can see a creature that is `offset` away from it.
    #[inline]
    pub fn sees(&self, offset: Vec3) -> bool {
        if self.needs_rays {
            return self.sight.sees(self.agent, offset);
        }
        !self.shadows.iter().any(|shadow| is_behind(*shadow, offset.truncate()))
    }

    /// For a vector kernel: takes a lane of offsets for each axis, and zeroes the weights of those that are hidden.
    #[inline(always)]
    pub fn hide(&self, [x, y, z]: [[f32; LANES]; 3], mut weights: [f32; LANES]) -> [f32; LANES] {
        if self.needs_rays {
            return self.hide_by_rays([x, y, z], weights);
        }
        for shadow in &self.shadows {
            for lane in 0..LANES {
                let is_hidden = is_behind(*shadow, Vec2::new(x[lane], y[lane]));
                weights[lane] = if is_hidden { 0.0 } else { weights[lane] };
            }
        }
        weights
    }

    #[inline(never)]
    fn hide_by_rays(&self, [x, y, z]: [[f32; LANES]; 3], weights: [f32; LANES]) -> [f32; LANES] {
        std::array::from_fn(|lane| {
            let is_seen = weights[lane] != 0.0 && self.sees(Vec3::new(x[lane], y[lane], z[lane]));
            if is_seen { weights[lane] } else { 0.0 }
        })
    }
}
