//! All that decides how one pane is drawn.

use super::camera::Eye;
use super::palette::Palette;
use crate::run::{Creature, PaneFrame};
use glam::Vec3;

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
    pub(crate) frights: bool,
}

impl PaneScene<'_> {
    /// The clock for what sways and flickers. It goes round before single precision would show.
    pub(super) fn time(&self) -> f32 {
        (self.pane.time % 3600.0) as f32 - self.lag
    }

    pub(crate) fn position(&self, creature: &Creature) -> Vec3 {
        self.pane.plan.space().confine(creature.position - creature.velocity * self.lag)
    }
}
