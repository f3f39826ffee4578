//! A place or a point, as something to sense and to get to.

use crate::host::Context;
use crate::{Form, Space, math};
use glam::{Vec2, Vec3};

/// A shape, and how near to it counts as being there.
#[derive(Clone, Debug)]
pub(crate) struct Spot {
    pub(super) form: Form,
    /// A walker is at the water once it stands on the shore.
    shore: f32,
}

impl Spot {
    pub(crate) fn of_point(at: Vec3) -> Self {
        Self { form: Form::Round { at, radius: 0.0 }, shore: 0.0 }
    }

    pub(crate) fn of_place(context: &Context, place: usize) -> Self {
        let (area, surroundings) = (context.area(place), &context.surroundings);
        let keeps_out = area.water && !surroundings.swims;
        // Two bodies' radii leave room to stand clear of the edge.
        let shore = if keeps_out { 2.0 * surroundings.radii[1] + 0.1 } else { 0.0 };
        Self { form: area.form, shore }
    }

    /// How far a point is from being there, and the unit vector that leads there.
    #[inline]
    pub(crate) fn approach(&self, space: &Space, point: Vec3) -> (f32, Vec3) {
        let surface = self.form.surface(space, point);
        ((surface.distance - self.shore).max(0.0), -surface.normal)
    }

    /// Whether a point on the ground is there.
    pub(super) fn holds(&self, point: Vec2) -> bool {
        let from_centre = point - self.form.centre().truncate();
        from_centre.abs().cmple(self.form.half_extent() + self.shore).all()
            && self.form.ground_distance(from_centre) <= self.shore
    }

    /// A point in its middle, and then points just within its edge. A place that has been removed has none.
    pub(super) fn samples(&self) -> Vec<Vec2> {
        let (middle, radius) = self.form.disc();
        if radius < 0.0 {
            return Vec::new();
        }
        let mut samples = vec![middle.truncate()];
        let outward = self.shore * 0.9 - 0.02 * radius.min(1.0);
        match self.form {
            Form::Round { .. } if radius + outward <= 0.0 => {}
            Form::Round { .. } => samples.extend((0..16).map(|step| {
                let way = math::turned(Vec3::X, step as f32 * std::f32::consts::TAU / 16.0);
                (middle + way * (radius + outward)).truncate()
            })),
            _ => self.form.sides(|[from, to]| {
                let start = self.form.centre().truncate()
                    - (to - from).perp().normalize_or_zero() * outward;
                samples.extend([0.1, 0.5, 0.9].map(|share| start + from.lerp(to, share)));
            }),
        }
        samples
    }
}
