//! From the world to the screen: straight down on a flat world, and in perspective round a 3D one.

use glam::{Mat3, Vec2, Vec3};
use limbic_core::Space;
use limbic_engine::Simulation;

/// A point of the world as it appears.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Spot {
    pub(crate) at: Vec2,
    /// Pixels to a metre there.
    pub(crate) scale: f32,
    /// From about −1 at the near side of the world to 1 at the far side.
    pub(crate) depth: f32,
}

pub(crate) struct Camera {
    space: Space,
    viewport: Vec2,
    focus: Vec3,
    /// At 1 the whole world just fits.
    magnification: f32,
    yaw: f32,
    /// Zero looks straight down.
    tilt: f32,
    rotation: Mat3,
    following: bool,
}

impl Camera {
    pub(crate) fn new(space: Space) -> Self {
        let (yaw, tilt) = if space.dimensions() == 3 { (-0.45, 1.15) } else { (0.0, 0.0) };
        Self {
            space,
            viewport: Vec2::ONE,
            focus: Vec3::ZERO,
            magnification: 1.0,
            yaw,
            tilt,
            rotation: Mat3::IDENTITY,
            following: false,
        }
    }

    /// Gives it the part of the screen, from the top left corner, in which to show the world.
    pub(crate) fn fit(&mut self, viewport: Vec2) {
        self.viewport = viewport.max(Vec2::ONE);
        self.rotation = Mat3::from_rotation_x(-self.tilt) * Mat3::from_rotation_z(self.yaw);
    }

    pub(crate) fn viewport(&self) -> Vec2 {
        self.viewport
    }

    pub(crate) fn is_flat(&self) -> bool {
        self.space.dimensions() == 2
    }

    /// Pixels to a metre at the focus.
    pub(crate) fn scale(&self) -> f32 {
        let size = self.space.size;
        let extent = if self.is_flat() {
            size.truncate()
        } else {
            Vec2::new(size.truncate().length(), size.length() * 0.72)
        };
        (self.viewport / extent).min_element() * 0.94 * self.magnification
    }

    pub(crate) fn project(&self, point: Vec3) -> Spot {
        let seen = self.rotation * (point - self.focus);
        let depth = -2.0 * seen.z / self.space.size.length();
        let scale = self.scale() / (1.0 + 0.2 * depth);
        Spot { at: self.viewport / 2.0 + Vec2::new(seen.x, -seen.y) * scale, scale, depth }
    }

    /// A direction as it appears on the screen. It is shorter when it points into the picture.
    pub(crate) fn direction(&self, direction: Vec3) -> Vec2 {
        (self.rotation * direction).truncate() * Vec2::new(1.0, -1.0)
    }

    /// The point of a flat world that is under a pixel.
    pub(crate) fn under(&self, pixel: Vec2) -> Vec3 {
        self.focus
            + ((pixel - self.viewport / 2.0) * Vec2::new(1.0, -1.0) / self.scale()).extend(0.0)
    }

    /// Slides a flat world, or turns a 3D one.
    pub(crate) fn drag(&mut self, pixels: Vec2) {
        if self.is_flat() {
            self.following &= pixels == Vec2::ZERO;
            self.focus = self.inside(self.under(self.viewport / 2.0 - pixels));
        } else {
            self.yaw += pixels.x * 0.006;
            self.tilt = (self.tilt - pixels.y * 0.006).clamp(0.0, 1.55);
        }
    }

    /// Zooms, keeping what is under the pointer in place if the world is flat.
    pub(crate) fn zoom(&mut self, factor: f32, pointer: Vec2) {
        let before = self.under(pointer);
        self.magnification =
            (self.magnification * factor).clamp(0.5, self.space.size.max_element().max(4.0));
        if self.is_flat() && !self.following {
            self.focus = self.inside(self.focus + before - self.under(pointer));
        }
    }

    pub(crate) fn toggle_following(&mut self) {
        self.following = !self.following;
        (self.focus, self.magnification) = if self.following {
            (self.focus, self.magnification.max(2.5))
        } else {
            (Vec3::ZERO, 1.0)
        };
    }

    /// If it is following, glides toward the middle of the creatures.
    pub(crate) fn follow(&mut self, simulation: &Simulation, seconds: f32) {
        let agents = simulation
            .populations()
            .filter(|_| self.following)
            .flat_map(|members| members.agents());
        let (total, count) = agents.fold((Vec3::ZERO, 0.0_f32), |(total, count), agent| {
            (total + self.space.offset(self.focus, agent.position), count + 1.0)
        });
        self.focus = self.space.confine(
            self.focus
                + total / count.max(1.0) * limbic_core::math::closing(0.3, seconds.max(1e-6)),
        );
    }

    fn inside(&self, point: Vec3) -> Vec3 {
        point.clamp(self.space.size * -0.5, self.space.size * 0.5)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn north_is_up_and_zooming_keeps_the_pointer_on_its_spot() {
        let mut camera = Camera::new(Space { size: Vec3::new(100.0, 100.0, 0.0), wraps: false });
        camera.fit(Vec2::new(800.0, 600.0));
        let point = Vec3::new(10.0, 20.0, 0.0);
        let pixel = camera.project(point).at;
        assert!(pixel.x > 400.0 && pixel.y < 300.0);
        camera.zoom(3.0, pixel);
        assert!(camera.project(point).at.abs_diff_eq(pixel, 0.01));
    }
}
