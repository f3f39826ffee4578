//! Choosing the kind of ground.

use crate::run::{FieldGrid, PaneFrame, main_population};
use limbic_runtime::Figure;

/// What the ground is. It suits whoever lives on it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Terrain {
    Meadow,
    Paving,
    Seabed,
    Blank,
}

impl Terrain {
    pub(super) fn of(pane: &PaneFrame) -> Self {
        let name = main_population(&pane.plan);
        let main_population =
            pane.plan.populations().iter().find(|population| population.name() == name);
        match main_population.map(|population| population.look().shape).unwrap_or_default() {
            _ if pane.fields.iter().any(is_grass) => Self::Meadow,
            Figure::Sheep | Figure::Wolf | Figure::Dog => Self::Meadow,
            Figure::Person => Self::Paving,
            Figure::Fish | Figure::Shark => Self::Seabed,
            Figure::Arrow => Self::Blank,
        }
    }
}

/// The field that is drawn as the ground's own colour, where 1 is lush and 0 is bare.
pub(super) fn is_grass(field: &FieldGrid) -> bool {
    field.name.rsplit('.').next() == Some(FieldGrid::GRASS)
}
