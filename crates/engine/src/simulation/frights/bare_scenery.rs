//! Models configured as if places had been removed, to see what they would sense then.

use crate::plan::{Obstacles, Places, Stage};
use crate::simulation::Simulation;
use limbic_core::host::{Instance, Role};
use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, PoisonError};

/// Models by their numbers as readers of the scenery.
pub(super) type Models = Vec<Option<Arc<dyn Instance>>>;

#[derive(Clone)]
pub(super) struct BareScenery {
    /// The index of the compiled world, and the scenery, that they were made from.
    world: usize,
    places: Arc<Places>,
    obstacles: Arc<Obstacles>,
    /// Each sensor and affect model that names a place, with no place left.
    pub(super) without_places: Models,
    /// By its number and the name of a place, a model with only that left. They are made as they are asked for.
    with_one_place: Arc<Mutex<BTreeMap<(usize, String), Models>>>,
}

impl BareScenery {
    pub(super) fn of(simulation: &Simulation) -> Self {
        let readers = simulation.compiled().stages().filter(|stage| stage.scenery_reader.is_some());
        let without_places = readers.map(|stage| {
            let is_sense = matches!(stage.role, Some(Role::Sensor | Role::Affect));
            (is_sense && !stage.places().is_empty())
                .then(|| simulation.with_only_place(stage, None))?
        });
        Self {
            world: simulation.compiled_index,
            places: Arc::clone(simulation.live_places()),
            obstacles: Arc::clone(simulation.live_obstacles()),
            without_places: without_places.collect(),
            with_one_place: Arc::default(),
        }
    }

    pub(super) fn is_of_world(&self, simulation: &Simulation) -> bool {
        self.world == simulation.compiled_index
    }

    pub(super) fn is_current(&self, simulation: &Simulation) -> bool {
        self.is_of_world(simulation)
            && Arc::ptr_eq(&self.places, simulation.live_places())
            && Arc::ptr_eq(&self.obstacles, simulation.live_obstacles())
    }

    /// A list in which this stage's model knows of one place alone.
    pub(super) fn with_only(&self, simulation: &Simulation, stage: &Stage, place: &str) -> Models {
        let Some(reader) = &stage.scenery_reader else { return Vec::new() };
        let mut made = self.with_one_place.lock().unwrap_or_else(PoisonError::into_inner);
        let models = made.entry((reader.number, place.to_owned())).or_insert_with(|| {
            let mut models = vec![None; reader.number];
            models.push(simulation.with_only_place(stage, Some(place)));
            models
        });
        models.clone()
    }
}
