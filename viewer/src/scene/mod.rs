//! Turns one pane's part of a frame into triangles. Every shape is made here, in code.

mod air;
mod camera;
mod figures;
mod geometry;
mod land;
mod noise;
mod palette;
mod populations;
mod props;
mod sky;

pub(crate) use air::scents;
pub(crate) use camera::{Camera, Eye, Follow};
pub(crate) use figures::{colours, length};
pub(crate) use geometry::{DrawLayer, MAX_INDICES, MAX_VERTICES, PaneGeometry};
pub(crate) use palette::Palette;
pub(crate) use populations::{COOPERATING, NOT_COOPERATING, outline};

use crate::run::{Creature, PaneFrame, main_population};
use egui::{Color32, ColorImage, Painter, TextureHandle, TextureOptions};
use geometry::MeshBuffers;
use glam::Vec3;
use limbic_engine::Figure;

pub(crate) const fn rgb(hex: u32) -> Color32 {
    Color32::from_rgb((hex >> 16) as u8, (hex >> 8) as u8, hex as u8)
}

/// The largest of 1, 2 or 5 times a power of ten that is no more than `most`.
pub(crate) fn round_length(most: f32) -> f32 {
    let power = 10_f32.powi(most.log10().floor() as i32);
    for digit in [5.0, 2.0] {
        if digit * power <= most {
            return digit * power;
        }
    }
    power
}

/// What the ground is. It suits whoever lives on it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Terrain {
    Meadow,
    Paving,
    Seabed,
    Blank,
}

impl Terrain {
    fn of(pane: &PaneFrame) -> Self {
        let main_population = main_population(&pane.plan);
        let main_population =
            pane.plan.populations().iter().find(|population| population.name() == main_population);
        match main_population.map(|population| population.look().shape).unwrap_or_default() {
            _ if pane.fields.iter().any(land::is_grass) => Self::Meadow,
            Figure::Sheep | Figure::Wolf | Figure::Dog => Self::Meadow,
            Figure::Person => Self::Paving,
            Figure::Fish | Figure::Shark => Self::Seabed,
            Figure::Arrow => Self::Blank,
        }
    }
}

/// What one pane is to show.
pub(crate) struct PaneScene<'a> {
    pub(crate) pane: &'a PaneFrame,
    pub(crate) eye: Eye,
    pub(crate) palette: &'a Palette,
    /// How many seconds before the frame's tick it is, so that motion is smooth between ticks.
    pub(crate) lag: f32,
    /// How many panes share the time that drawing may take.
    pub(crate) pane_count: usize,
    pub(crate) trails: bool,
    pub(crate) air: bool,
}

impl PaneScene<'_> {
    /// The clock for what sways and flickers. It goes round before single precision would show.
    fn time(&self) -> f32 {
        (self.pane.time % 3600.0) as f32 - self.lag
    }

    pub(crate) fn position(&self, creature: &Creature) -> Vec3 {
        self.pane.plan.space().confine(creature.position - creature.velocity * self.lag)
    }
}

/// The worlds of one picture, which are drawn under the interface.
#[derive(Default)]
pub(crate) struct DrawList {
    pub(crate) panes: Vec<PaneGeometry>,
    spare: Vec<MeshBuffers>,
    specks: Vec<TextureHandle>,
    specks_used: usize,
}

impl DrawList {
    pub(crate) fn clear(&mut self) {
        self.spare = self.panes.drain(..).rev().map(|geometry| geometry.buffers).collect();
        self.specks.truncate(std::mem::take(&mut self.specks_used));
    }

    pub(crate) fn draw(&mut self, painter: &Painter, scene: &PaneScene<'_>) {
        let pane = scene.pane;
        let terrain = Terrain::of(scene.pane);
        let time = scene.time();
        let light = sky::Light::of(pane, terrain);
        let mut geometry =
            PaneGeometry::new(scene.eye, light, self.spare.pop().unwrap_or_default());
        sky::draw(&mut geometry, terrain);
        land::draw(&mut geometry, pane, terrain, time);
        if scene.air {
            air::draw_scents(&mut geometry, pane, time);
            air::draw_wind(&mut geometry, pane, time);
        }
        props::draw(&mut geometry, pane, time);
        if let Some(specks) = populations::draw(&mut geometry, scene) {
            self.draw_overlay(painter, scene.eye.rect, specks);
        }
        if terrain == Terrain::Seabed && scene.eye.distance.is_some() {
            sky::draw_beams(&mut geometry, time);
        }
        self.panes.push(geometry);
    }

    fn draw_overlay(&mut self, painter: &Painter, rect: egui::Rect, image: ColorImage) {
        let rect = egui::Rect::from_min_size(
            rect.min,
            egui::vec2(image.size[0] as f32, image.size[1] as f32),
        );
        match self.specks.get_mut(self.specks_used) {
            Some(texture) => texture.set(image, TextureOptions::LINEAR),
            None => self.specks.push(painter.ctx().load_texture(
                "specks",
                image,
                TextureOptions::LINEAR,
            )),
        }
        let whole = egui::Rect::from_min_max(egui::Pos2::ZERO, egui::pos2(1.0, 1.0));
        painter.image(self.specks[self.specks_used].id(), rect, whole, Color32::WHITE);
        self.specks_used += 1;
    }
}
