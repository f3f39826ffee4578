//! Adding, moving and removing obstacles and places, and showing the result to the models.

use super::{check_range, checked_point};
use crate::plan::{CompiledWorld, MOST_THINGS, Obstacles, Places};
use crate::simulation::{ControlError, RunError, Simulation};
use glam::{Vec2, Vec3};
use indexmap::IndexMap;
use limbic_core::host::Instance;
use limbic_core::{Place, Solid, Space};
use serde::{Deserialize, Serialize};
use std::sync::{Arc, OnceLock};

/// Where models are told that a removed place is. They must still find its name, and nothing senses this far.
const NOWHERE: Vec3 = Vec3::new(1e9, 0.0, 0.0);
/// The greatest radius or side, in metres, as in a scenario.
const LARGEST: f32 = 100_000.0;

/// How the scenery differs from the plan's, by name. `None` is something of the plan's that has been removed.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct SceneryEdits {
    obstacles: IndexMap<String, Option<Vec<Solid>>>,
    places: IndexMap<String, Option<EditedPlace>>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct EditedPlace {
    place: Place,
    /// The plan's place whose name sensors know it by.
    sensed_as: Option<String>,
}

/// The plan's scenery with the edits made. It is worked out when it is needed, so that many edits cost little
/// more than one.
#[derive(Clone, Default)]
pub(in crate::simulation) struct LiveScenery {
    obstacles: OnceLock<Arc<Obstacles>>,
    places: OnceLock<Arc<Places>>,
    /// The models that have been configured again, by their numbers as readers of the scenery.
    pub(in crate::simulation) reconfigured: Vec<Option<Arc<dyn Instance>>>,
    has_shown_obstacles: bool,
    has_shown_places: bool,
}

impl SceneryEdits {
    pub(super) fn len(&self) -> usize {
        self.obstacles.len() + self.places.len()
    }

    /// Drops the edits to whatever a new plan changes too, and those that it leaves outside the world.
    pub(super) fn carry_over(&mut self, old: &CompiledWorld, new: &CompiledWorld, space: Space) {
        self.obstacles.retain(|name, edit| {
            let fits = edit.as_ref().is_none_or(|solids| space.contains(centre(solids)));
            fits && old.obstacles.get(name) == new.obstacles.get(name)
        });
        self.places.retain(|name, edit| {
            let fits = edit.as_ref().is_none_or(|edit| space.contains(edit.place.at));
            fits && old.places.get(name) == new.places.get(name)
        });
    }
}

impl Simulation {
    /// The named places, as events and changes have left them.
    pub fn places(&self) -> &[Place] {
        &self.live_places().list
    }

    /// The obstacles and fences, as events and changes have left them.
    pub fn solids(&self) -> &[Solid] {
        &self.live_obstacles().solids
    }

    /// The solid of the obstacle that has this name, or each stretch of the fence that has it.
    pub fn obstacle(&self, name: &str) -> Option<&[Solid]> {
        match self.state.control.scenery.obstacles.get(name) {
            Some(edit) => edit.as_deref(),
            None => self.compiled().obstacles.get(name),
        }
    }

    /// Adds an obstacle. A creature that it covers is eased out of it.
    pub fn add_obstacle(&mut self, name: &str, solid: Solid) -> Result<(), ControlError> {
        if self.obstacle(name).is_some() {
            return Err(taken(name, "an obstacle or a fence"));
        }
        self.put_obstacle(name, &[solid])
    }

    /// Moves the centre of an obstacle or a fence.
    pub fn move_obstacle(&mut self, name: &str, to: Vec3) -> Result<(), ControlError> {
        let solids = self.existing_obstacle(name)?;
        let to = checked_point(&self.plan.space(), to)
            .map_err(|error| error.about(format_args!("`{name}`")))?;
        let shift = (to - centre(solids)).truncate();
        let moved = solids.iter().map(|solid| match *solid {
            Solid::Round { radius, .. } => Solid::Round { at: to, radius },
            Solid::Block { size, .. } => Solid::Block { at: to, size },
            Solid::Fence { from, to } => Solid::Fence { from: from + shift, to: to + shift },
        });
        self.put_obstacle(name, &moved.collect::<Vec<_>>())
    }

    /// Removes an obstacle or a fence.
    pub fn remove_obstacle(&mut self, name: &str) -> Result<(), ControlError> {
        self.existing_obstacle(name)?;
        self.edit_obstacle(name, None)
    }

    /// Adds a place, or puts back one of the scenario's that was removed.
    ///
    /// Sensors know only the scenario's places. With `sensed_as`, those that sense the scenario's place of that
    /// name sense this one too, so a game can drop more `food` anywhere.
    pub fn add_place(&mut self, place: Place, sensed_as: Option<&str>) -> Result<(), ControlError> {
        let (name, own) = (place.name.clone(), &self.compiled().places);
        if self.existing_place(&name).is_some() {
            return Err(taken(&name, "a place"));
        }
        if self.compiled().population(&name).is_some() {
            return Err(taken(&name, "a population"));
        }
        if let Some(other) = sensed_as.filter(|other| own.get(other).is_none()) {
            let known = own.list.iter().map(|place| &place.name);
            return Err(ControlError::unknown("place of the scenario", other, known));
        }
        self.put_place(EditedPlace { place, sensed_as: sensed_as.map(str::to_owned) })
    }

    /// Moves the centre of a place.
    pub fn move_place(&mut self, name: &str, to: Vec3) -> Result<(), ControlError> {
        let mut moved = self.existing_place(name).ok_or_else(|| self.unknown_place(name))?;
        moved.place.at = to;
        self.put_place(moved)
    }

    /// Removes a place, after which nothing senses it.
    pub fn remove_place(&mut self, name: &str) -> Result<(), ControlError> {
        self.existing_place(name).ok_or_else(|| self.unknown_place(name))?;
        self.edit_place(name, None)
    }

    fn existing_obstacle(&self, name: &str) -> Result<&[Solid], ControlError> {
        let known = || self.live_obstacles().named().map(|(name, _)| name);
        self.obstacle(name).ok_or_else(|| ControlError::unknown("obstacle or fence", name, known()))
    }

    fn existing_place(&self, name: &str) -> Option<EditedPlace> {
        if let Some(edit) = self.state.control.scenery.places.get(name) {
            return edit.clone();
        }
        Some(EditedPlace { place: self.compiled().places.get(name)?.clone(), sensed_as: None })
    }

    fn unknown_place(&self, name: &str) -> ControlError {
        ControlError::unknown("place", name, self.places().iter().map(|place| &place.name))
    }

    fn put_obstacle(&mut self, name: &str, solids: &[Solid]) -> Result<(), ControlError> {
        let space = self.plan.space();
        let checked: Result<_, _> =
            solids.iter().map(|solid| checked_solid(&space, *solid)).collect();
        let checked = checked.map_err(|error| error.about(format_args!("`{name}`")))?;
        self.edit_obstacle(name, Some(checked))
    }

    fn put_place(&mut self, mut edit: EditedPlace) -> Result<(), ControlError> {
        let name = edit.place.name.clone();
        let about = |error: ControlError| error.about(format_args!("`{name}`"));
        check_range("its radius", edit.place.radius, 0.0, LARGEST).map_err(about)?;
        edit.place.at = checked_point(&self.plan.space(), edit.place.at).map_err(about)?;
        self.edit_place(&name, Some(edit))
    }

    fn edit_obstacle(&mut self, name: &str, edit: Option<Vec<Solid>>) -> Result<(), ControlError> {
        self.check_running()?;
        let is_in_plan = self.compiled().obstacles.get(name).is_some();
        note(&mut self.state.control.scenery.obstacles, name, edit, is_in_plan)?;
        self.scenery.obstacles.take();
        self.scenery.has_shown_obstacles = false;
        Ok(())
    }

    fn edit_place(&mut self, name: &str, edit: Option<EditedPlace>) -> Result<(), ControlError> {
        self.check_running()?;
        let is_in_plan = self.compiled().places.get(name).is_some();
        note(&mut self.state.control.scenery.places, name, edit, is_in_plan)?;
        self.scenery.places.take();
        self.scenery.has_shown_places = false;
        Ok(())
    }

    /// Goes over to the scenery of an event, which is later than any edit to the things that it sets.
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
            let names = own.named().map(|(name, _)| name).chain(added);
            let named = names.filter_map(|name| Some((name, self.obstacle(name)?)));
            Arc::new(Obstacles::new(self.plan.space(), named))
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
            let places = names.filter_map(|name| Some(self.existing_place(name)?.place));
            Arc::new(Places::new(places.collect()))
        })
    }

    /// The places as models are told of them: the plan's, and then those that are sensed under their names.
    fn sensed_places(&self) -> Vec<Place> {
        let mut places = Vec::new();
        for Place { name, .. } in &self.compiled().places.list {
            places.push(match self.existing_place(name) {
                Some(edit) => edit.place,
                None => Place { name: name.clone(), at: NOWHERE, radius: 0.0 },
            });
        }
        for edit in self.state.control.scenery.places.values().flatten() {
            if let Some(name) = &edit.sensed_as {
                places.push(Place { name: name.clone(), ..edit.place.clone() });
            }
        }
        places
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
                    let configured = reader.configure(&stage.plugin, &places, self.solids());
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

fn taken(name: &str, holder: &str) -> ControlError {
    ControlError::invalid(
        format_args!("there is already {holder} called `{name}`"),
        "choose another name",
    )
}

/// Notes one edit. Something that was added and then removed leaves no trace.
fn note<T>(
    edits: &mut IndexMap<String, Option<T>>,
    name: &str,
    edit: Option<T>,
    is_in_plan: bool,
) -> Result<(), ControlError> {
    if edit.is_none() && !is_in_plan {
        edits.swap_remove(name);
        return Ok(());
    }
    if edits.len() >= MOST_THINGS && !is_in_plan && !edits.contains_key(name) {
        let fault = format!(
            "cannot add `{name}`, since {MOST_THINGS} of its kind have been added or changed"
        );
        return Err(ControlError::invalid(fault, "that is the limit, so remove some first"));
    }
    edits.insert(name.to_owned(), edit);
    Ok(())
}

fn checked_solid(space: &Space, solid: Solid) -> Result<Solid, ControlError> {
    match solid {
        Solid::Round { at, radius } => {
            check_range("its radius", radius, 0.01, LARGEST)?;
            Ok(Solid::Round { at: checked_point(space, at)?, radius })
        }
        Solid::Block { at, size } => {
            for axis in 0..space.dimensions() {
                check_range("the length of a side", size[axis], 0.01, LARGEST)?;
            }
            let size = if space.dimensions() == 2 { size.with_z(0.0) } else { size };
            Ok(Solid::Block { at: checked_point(space, at)?, size })
        }
        Solid::Fence { from, to } => {
            // An end that came round a wrapping edge would make it another fence.
            let walled = Space { wraps: false, ..*space };
            checked_point(&walled, from.extend(0.0))?;
            checked_point(&walled, to.extend(0.0))?;
            Ok(solid)
        }
    }
}

/// The centre of an obstacle, or the middle of the rectangle that holds a fence.
fn centre(solids: &[Solid]) -> Vec3 {
    let (mut low, mut high) = (Vec2::MAX, Vec2::MIN);
    for solid in solids {
        match *solid {
            Solid::Round { at, .. } | Solid::Block { at, .. } => return at,
            Solid::Fence { from, to } => {
                low = low.min(from).min(to);
                high = high.max(from).max(to);
            }
        }
    }
    low.midpoint(high).extend(0.0)
}
