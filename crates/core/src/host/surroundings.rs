//! What a model is told of sight, bodies and the true shapes of things.

use super::{Context, OwnScent};
use crate::{Area, Barrier, Place};
use serde::{Deserialize, Serialize};

/// The part of a [`Context`] that a host of revision 1 does not send. The default is what its absence means.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(default)]
pub struct Surroundings {
    /// The scenario's format.
    pub format: u32,
    /// The obstacles and fences in their true shapes. A host that gives them can also rank a crowd.
    pub barriers: Option<Vec<Barrier>>,
    /// For each place, its true shape.
    pub areas: Vec<Area>,
    /// Whether any barrier is opaque, or one that is added later will be.
    pub has_opaque: bool,
    /// Whether any place is cover.
    pub has_cover: bool,
    /// Whether any place is water.
    pub has_water: bool,
    /// Each population whose bodies block sight, and about the greatest radius in it.
    pub screens: Vec<(usize, f32)>,
    /// About the least and the greatest radius of the population's bodies.
    pub radii: [f32; 2],
    /// Whether the population can enter water.
    pub swims: bool,
    /// Each population whose bodies are solid, and about the greatest radius in it.
    pub solid: Vec<(usize, f32)>,
    /// Each population that has mothers, and the population that they are in.
    pub mothers: Vec<[String; 2]>,
    /// The fields to which the population adds its own scent.
    pub own_scents: Vec<OwnScent>,
}

impl Default for Surroundings {
    fn default() -> Self {
        Self {
            format: 1,
            barriers: None,
            areas: Vec::new(),
            has_opaque: false,
            has_cover: false,
            has_water: false,
            screens: Vec::new(),
            radii: [super::body::USUAL_RADIUS; 2],
            swims: false,
            solid: Vec::new(),
            mothers: Vec::new(),
            own_scents: Vec::new(),
        }
    }
}

impl Context {
    /// Puts in the scenery, in both the form of revision 1 and that of revision 2.
    pub fn set_scenery(&mut self, places: Vec<Place>, areas: Vec<Area>, barriers: Vec<Barrier>) {
        self.places = places;
        self.surroundings.areas = areas;
        self.surroundings.barriers = Some(barriers);
        self.solids = self.barriers().iter().flat_map(|barrier| barrier.form.likeness()).collect();
    }

    /// All that stops the population: obstacles, fences, and water unless it swims.
    pub fn barriers(&self) -> Vec<Barrier> {
        let Surroundings { barriers, areas, swims, .. } = &self.surroundings;
        let Some(barriers) = barriers else {
            return self.solids.iter().map(|solid| Barrier::new((*solid).into(), false)).collect();
        };
        let water = areas.iter().filter_map(Area::barrier).filter(|_| !swims);
        barriers.iter().cloned().chain(water).collect()
    }

    /// The true shape of the place with this index.
    pub fn area(&self, place: usize) -> Area {
        self.surroundings.areas.get(place).cloned().unwrap_or_else(|| (&self.places[place]).into())
    }
}
