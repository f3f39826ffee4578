//! The light, and what lies behind the world.

use super::geometry::{DrawLayer, PaneGeometry, Shading, vertex};
use super::{Terrain, rgb};
use crate::run::PaneFrame;
use egui::Color32;
use glam::Vec3;
use std::f32::consts::PI;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Light {
    /// The direction toward the sun.
    pub(crate) sun: Vec3,
    /// What lit colours are multiplied by.
    pub(crate) tint: Vec3,
    /// What things fade into with distance.
    pub(crate) haze: Color32,
    /// How fast they do.
    pub(crate) haze_density: f32,
    /// The height of the ground. What is lit goes no lower.
    pub(crate) floor: f32,
}

impl Light {
    /// How a colour looks by this light, for what the shader does not light itself.
    pub(super) fn on(&self, colour: Color32) -> Color32 {
        let lit = Vec3::from([colour.r(), colour.g(), colour.b()].map(f32::from)) * self.tint;
        Color32::from_rgb(lit.x as u8, lit.y as u8, lit.z as u8)
    }

    pub(super) fn of(pane: &PaneFrame, terrain: Terrain) -> Self {
        let angle = (pane.hour.unwrap_or(10.0) - 6.0) / 12.0 * PI;
        let height = angle.sin();
        let night = Vec3::new(0.56, 0.66, 0.86);
        let dusk = Vec3::new(1.08, 0.86, 0.72);
        let day = Vec3::ONE;
        let tint = match height {
            ..0.0 => dusk.lerp(night, (-height / 0.45).min(1.0)),
            _ => dusk.lerp(day, (height / 0.5).min(1.0)),
        };
        // By night the moon stands in for the sun, on the other side.
        let east = angle.cos() * (height * 8.0).clamp(-1.0, 1.0) * 0.6;
        let (haze, haze_density) =
            if terrain == Terrain::Seabed { (rgb(0x14608a), 0.95) } else { (rgb(0x26323d), 0.3) };
        let floor = pane.plan.space().size.z * -0.5;
        Self { sun: Vec3::new(east, -0.35, 0.8).normalize(), tint, haze, haze_density, floor }
    }
}

pub(super) fn draw(geometry: &mut PaneGeometry, terrain: Terrain) {
    let [top, bottom] = match terrain {
        Terrain::Seabed => [0x1f7fab, 0x082c4a],
        _ if geometry.eye.distance.is_some() => [0x33475a, 0x151a20],
        _ => [0x1a2026; 2],
    };
    let corners = [(-1.0, 1.0, top), (1.0, 1.0, top), (1.0, -1.0, bottom), (-1.0, -1.0, bottom)];
    let gloom = 1.0 - geometry.light.tint.y;
    let corner = |(x, y, colour)| {
        vertex(
            Vec3::new(x, y, 0.0),
            rgb(colour).lerp_to_gamma(Color32::BLACK, gloom * 1.5),
            Shading::Backdrop,
        )
    };
    geometry.fan(DrawLayer::Ground, corners.map(corner));
}

/// Sunbeams that slant down through water.
pub(super) fn draw_beams(geometry: &mut PaneGeometry, time: f32) {
    for beam in 0..6 {
        let x = beam as f32 * 0.37 - 0.75;
        let swell = (time * 0.3 + beam as f32 * 2.4).sin();
        let width = 0.09 + 0.03 * swell;
        let glow = (7.0 + 4.0 * swell) as u8;
        let points = [(1.0, 0.0), (-0.5, -0.3)].into_iter().flat_map(|(y, slant)| {
            [-1.0, 0.0, 1.0].map(|side: f32| {
                let bright = side == 0.0 && y > 0.0;
                let colour = if bright {
                    Color32::from_rgba_premultiplied(glow * 2, glow * 3, glow * 3, 1)
                } else {
                    Color32::TRANSPARENT
                };
                vertex(
                    Vec3::new(x + slant + side * width * (2.0 - y), y, 0.0),
                    colour,
                    Shading::Backdrop,
                )
            })
        });
        geometry.grid_mesh(DrawLayer::Translucent, [3, 2], false, points);
    }
}
