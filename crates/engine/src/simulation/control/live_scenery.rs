//! The scenery as edits have left it, and showing that to the models.

use super::scenery::{AddedPlace, Edit};
use crate::plan::{Obstacles, Places, Population, Stage};
use crate::simulation::{RunError, Simulation};
use limbic_core::host::Instance;
use limbic_core::{Area, Place, Solids};
use std::sync::{Arc, OnceLock};

/// The radius that models are told a removed place has. They must still find its name, and they measure to its
/// edge, which this puts beyond any sense. One that goes by its centre sees it stay where it last was.
const REMOVED_RADIUS: f32 = -1e9;

/// The plan's scenery with the edits made. It is worked out when it is needed, so that many edits cost little
/// more than one.
#[derive(Clone, Default)]
pub(in crate::simulation) struct LiveScenery {
    obstacles: OnceLock<Arc<Obstacles>>,
    places: OnceLock<Arc<Places>>,
    /// The obstacles and the water, if there is any.
    with_water: OnceLock<Option<Arc<Solids>>>,
    /// The models that have been configured again, by their numbers as readers of the scenery.
    pub(in crate::simulation) reconfigured: Vec<Option<Arc<dyn Instance>>>,
    has_shown_obstacles: bool,
    has_shown_places: bool,
}

impl LiveScenery {
    pub(super) fn obstacles_changed(&mut self) {
        self.obstacles.take();
        self.with_water.take();
        self.has_shown_obstacles = false;
    }

    pub(super) fn places_changed(&mut self) {
        self.places.take();
        self.with_water.take();
        self.has_shown_places = false;
    }
}

impl Simulation {
    /// Goes over to the scenery of an event, which is later than any edit to the things that it places.
    pub(in crate::simulation) fn yield_scenery(&mut self, places: &[String], obstacles: &[String]) {
        let edits = &mut self.state.control.scenery;
        edits.places.retain(|name, _| !places.contains(name));
        edits.obstacles.retain(|name, _| !obstacles.contains(name));
        self.scenery = LiveScenery::default();
    }

    pub(in crate::simulation) fn live_obstacles(&self) -> &Arc<Obstacles> {
        let (own, edits) = (&self.compiled().obstacles, &self.state.control.scenery.obstacles);
        if edits.is_empty() {
            return own;
        }
        self.scenery.obstacles.get_or_init(|| {
            let added = edits.keys().map(String::as_str).filter(|name| own.get(name).is_none());
            let names = own.names().chain(added);
            let named =
                names.filter_map(|name| Some((name.to_owned(), self.current_barriers(name)?)));
            Arc::new(Obstacles::new(self.in_force.space(), named))
        })
    }

    pub(in crate::simulation) fn live_places(&self) -> &Arc<Places> {
        let (own, edits) = (&self.compiled().places, &self.state.control.scenery.places);
        if edits.is_empty() {
            return own;
        }
        self.scenery.places.get_or_init(|| {
            let added = edits.keys().filter(|name| own.get(name).is_none());
            let names = own.list.iter().map(|place| &place.name).chain(added);
            let places = names.filter_map(|name| self.current_place(name));
            Arc::new(Places::new(places))
        })
    }

    /// All that stops the members of a population.
    pub(in crate::simulation) fn solids_for(&self, population: &Population) -> &Solids {
        if self.state.control.scenery.len() == 0 {
            return self.compiled().solids_for(population);
        }
        let obstacles = self.live_obstacles();
        let with_water = || obstacles.with_water(self.in_force.space(), self.live_places());
        let with_water = self.scenery.with_water.get_or_init(with_water).as_deref();
        with_water.filter(|_| !population.swims).unwrap_or(&obstacles.index)
    }

    /// The places as models are told of them: the plan's, and then those that are sensed under their names.
    fn sensed_places(&self) -> Places {
        let mut places = Vec::new();
        for own in &self.compiled().places.list {
            places.push(self.current_place(&own.name).unwrap_or_else(|| {
                let at = self.edited_centre(&own.name).unwrap_or(own.at);
                plain(Place { name: own.name.clone(), at, radius: REMOVED_RADIUS })
            }));
        }
        for edit in self.state.control.scenery.places.values() {
            if let Edit::Added(AddedPlace { place, sensed_as: Some(name) }) = edit {
                places.push(plain(Place { name: name.clone(), ..place.clone() }));
            }
        }
        Places::new(places)
    }

    /// A stage's model, configured as if every place but one, or every one, had been removed. There is none if it refuses.
    pub(in crate::simulation) fn with_only_place(
        &self,
        stage: &Stage,
        kept: Option<&str>,
    ) -> Option<Arc<dyn Instance>> {
        let places = self.compiled().places.list.iter().map(|place| {
            let current =
                kept.filter(|name| *name == place.name).and_then(|name| self.current_place(name));
            current.unwrap_or_else(|| plain(Place { radius: REMOVED_RADIUS, ..place.clone() }))
        });
        let solids = if kept.is_some() { self.barriers() } else { &[] };
        let reader = stage.scenery_reader.as_ref()?;
        reader.configure(&stage.plugin, &Places::new(places), solids).ok().map(Arc::from)
    }

    /// Configures again those models, and only those, that read something which has changed.
    pub(in crate::simulation) fn show_scenery_to_models(&mut self) -> Result<(), RunError> {
        let edits = &self.state.control.scenery;
        if edits.len() == 0 {
            self.scenery.reconfigured.clear();
            return Ok(());
        }
        let LiveScenery { has_shown_obstacles, has_shown_places, .. } = self.scenery;
        if has_shown_obstacles && has_shown_places {
            return Ok(());
        }
        let places = self.sensed_places();
        let mut reconfigured = Vec::new();
        for stage in self.compiled().stages() {
            let Some(reader) = &stage.scenery_reader else { continue };
            let (reads_places, reads_solids) =
                (reader.declaration.reads_places, reader.declaration.reads_solids);
            let sees_edits = (reads_places && !edits.places.is_empty())
                || (reads_solids && !edits.obstacles.is_empty());
            let is_behind =
                (reads_places && !has_shown_places) || (reads_solids && !has_shown_obstacles);
            reconfigured.push(match self.scenery.reconfigured.get(reader.number) {
                _ if !sees_edits => None,
                Some(Some(current)) if !is_behind => Some(Arc::clone(current)),
                _ => {
                    let solids = if reads_solids { self.barriers() } else { &[] };
                    let configured = reader.configure(&stage.plugin, &places, solids);
                    Some(Arc::from(configured.map_err(|problem| {
                        let cause = format!(
                            "{} cannot work in the changed scenery: {problem}",
                            stage.title()
                        );
                        RunError::new(self.tick() + 1, cause)
                    })?))
                }
            });
        }
        self.scenery.reconfigured = reconfigured;
        self.scenery.has_shown_obstacles = true;
        self.scenery.has_shown_places = true;
        Ok(())
    }
}

fn plain(place: Place) -> (Place, Area) {
    let area = Area::from(&place);
    (place, area)
}
