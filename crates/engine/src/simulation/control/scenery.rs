//! Adding, moving and removing obstacles and places.

use super::{check_range, checked_point};
use crate::plan::{CompiledWorld, MOST_THINGS};
use crate::simulation::{ControlError, Simulation};
use glam::{Vec2, Vec3};
use indexmap::IndexMap;
use limbic_core::{Area, Barrier, Form, Place, Solid, Space};
use serde::{Deserialize, Serialize};

/// The greatest radius or side, in metres, as in a scenario.
const LARGEST: f32 = 100_000.0;

/// How the scenery differs from the plan's, by name.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct SceneryEdits {
    pub(super) obstacles: IndexMap<String, Edit<Barrier>>,
    pub(super) places: IndexMap<String, Edit<AddedPlace>>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) enum Edit<T> {
    Added(T),
    /// One of the plan's has this centre, and whatever shape the plan gives it.
    Moved(Vec3),
    /// One of the plan's is gone, from here.
    Removed(Vec3),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct AddedPlace {
    pub(super) place: Place,
    /// The plan's place whose name sensors know it by.
    pub(super) sensed_as: Option<String>,
}

impl SceneryEdits {
    pub(super) fn len(&self) -> usize {
        self.obstacles.len() + self.places.len()
    }

    /// Drops the edits to whatever a new plan adds, moves or removes, and those that it leaves outside the world.
    pub(super) fn carry_over(&mut self, old: &CompiledWorld, new: &CompiledWorld, space: Space) {
        self.obstacles.retain(|name, edit| {
            let at = |world: &CompiledWorld| world.obstacles.get(name).map(centre);
            at(old) == at(new) && edit.is_within(space, |added| added.form.centre())
        });
        self.places.retain(|name, edit| {
            let at = |world: &CompiledWorld| world.places.get(name).map(|place| place.at);
            at(old) == at(new) && edit.is_within(space, |added| added.place.at)
        });
    }
}

impl<T> Edit<T> {
    fn is_within(&self, space: Space, centre: impl Fn(&T) -> Vec3) -> bool {
        match self {
            Self::Added(thing) => space.contains(centre(thing)),
            Self::Moved(at) => space.contains(*at),
            Self::Removed(_) => true,
        }
    }
}

impl Simulation {
    /// The named places, as events and changes have left them.
    pub fn places(&self) -> &[Place] {
        &self.live_places().list
    }

    /// The true shape of each of those places, and whether it is cover or water.
    pub fn areas(&self) -> &[Area] {
        &self.live_places().areas
    }

    /// The obstacles and the stretches of fence, as events and changes have left them.
    pub fn barriers(&self) -> &[Barrier] {
        &self.live_obstacles().barriers
    }

    /// The same as solids, among which a polygon or a turned box is a fence round its edge.
    pub fn solids(&self) -> &[Solid] {
        &self.live_obstacles().solids
    }

    /// The [solids](Self::solids) of the obstacle or the fence that has this name.
    pub fn obstacle(&self, name: &str) -> Option<Vec<Solid>> {
        Some(
            self.current_barriers(name)?
                .iter()
                .flat_map(|barrier| barrier.form.likeness())
                .collect(),
        )
    }

    pub(super) fn current_barriers(&self, name: &str) -> Option<Vec<Barrier>> {
        let own = self.compiled().obstacles.get(name);
        match self.state.control.scenery.obstacles.get(name) {
            None => own.map(<[Barrier]>::to_vec),
            Some(Edit::Added(barrier)) => Some(vec![barrier.clone()]),
            Some(Edit::Moved(to)) => Some(moved(own?, *to)),
            Some(Edit::Removed(_)) => None,
        }
    }

    /// Adds an obstacle. A creature that it covers is eased out of it. In a scenario of format 2 it blocks sight,
    /// unless it is a fence.
    pub fn add_obstacle(&mut self, name: &str, solid: Solid) -> Result<(), ControlError> {
        check_name(name, self.current_barriers(name).map(|_| "an obstacle or a fence"))?;
        let solid = checked_solid(&self.in_force.space(), solid).map_err(about(name))?;
        let opaque = self.in_force.format() >= 2 && !matches!(solid, Solid::Fence { .. });
        self.edit_obstacle(name, Edit::Added(Barrier::new(solid.into(), opaque)))
    }

    /// Moves the centre of an obstacle or a fence.
    pub fn move_obstacle(&mut self, name: &str, to: Vec3) -> Result<(), ControlError> {
        let space = self.in_force.space();
        let barriers = self.existing_obstacle(name)?;
        let to = checked_point(&space, to).map_err(about(name))?;
        let mut barriers = moved(&barriers, to);
        for barrier in barriers.iter().filter(|barrier| !matches!(barrier.form, Form::Block { .. }))
        {
            for solid in barrier.form.likeness() {
                checked_solid(&space, solid).map_err(about(name))?;
            }
        }
        match self.state.control.scenery.obstacles.get(name) {
            Some(Edit::Added(_)) => self.edit_obstacle(name, Edit::Added(barriers.swap_remove(0))),
            _ => self.edit_obstacle(name, Edit::Moved(to)),
        }
    }

    /// Removes an obstacle or a fence.
    pub fn remove_obstacle(&mut self, name: &str) -> Result<(), ControlError> {
        let from = centre(&self.existing_obstacle(name)?);
        self.edit_obstacle(name, Edit::Removed(from))
    }

    /// Adds a place, or puts back one of the scenario's that was removed.
    ///
    /// Sensors know only the scenario's places. With `sensed_as`, those that sense the scenario's place of that
    /// name sense this one too, so a game can drop more `food` anywhere.
    pub fn add_place(
        &mut self,
        mut place: Place,
        sensed_as: Option<&str>,
    ) -> Result<(), ControlError> {
        let (name, own) = (place.name.clone(), &self.compiled().places);
        check_name(&name, self.current_place(&name).map(|_| "a place"))?;
        check_name(&name, self.compiled().population(&name).map(|_| "a population"))?;
        if let Some(other) = sensed_as.filter(|other| own.get(other).is_none()) {
            let known = own.list.iter().map(|place| &place.name);
            return Err(ControlError::unknown("place of the scenario", other, known));
        }
        check_range("its radius", place.radius, 0.0, LARGEST).map_err(about(&name))?;
        place.at = checked_point(&self.in_force.space(), place.at).map_err(about(&name))?;
        self.edit_place(
            &name,
            Edit::Added(AddedPlace { place, sensed_as: sensed_as.map(str::to_owned) }),
        )
    }

    /// Moves the centre of a place. Whoever spawns at it from now on appears there.
    pub fn move_place(&mut self, name: &str, to: Vec3) -> Result<(), ControlError> {
        let place = self.existing_place(name)?;
        let at = checked_point(&self.in_force.space(), to).map_err(about(name))?;
        let edit = match self.state.control.scenery.places.get(name) {
            Some(Edit::Added(added)) => {
                Edit::Added(AddedPlace { place: Place { at, ..place }, ..added.clone() })
            }
            _ => Edit::Moved(at),
        };
        self.edit_place(name, edit)
    }

    /// Removes a place, after which nothing senses it.
    pub fn remove_place(&mut self, name: &str) -> Result<(), ControlError> {
        let from = self.existing_place(name)?.at;
        self.edit_place(name, Edit::Removed(from))
    }

    fn existing_obstacle(&self, name: &str) -> Result<Vec<Barrier>, ControlError> {
        let known = || self.live_obstacles().names();
        self.current_barriers(name)
            .ok_or_else(|| ControlError::unknown("obstacle or fence", name, known()))
    }

    fn existing_place(&self, name: &str) -> Result<Place, ControlError> {
        let known = || self.places().iter().map(|place| &place.name);
        self.current_place(name)
            .map(|(place, _)| place)
            .ok_or_else(|| ControlError::unknown("place", name, known()))
    }

    pub(super) fn current_place(&self, name: &str) -> Option<(Place, Area)> {
        let places = &self.compiled().places;
        let own = places.get(name).cloned().zip(places.area(name).cloned());
        match self.state.control.scenery.places.get(name) {
            None => own,
            Some(Edit::Added(added)) => Some((added.place.clone(), Area::from(&added.place))),
            Some(Edit::Moved(at)) => {
                let (place, mut area) = own?;
                area.form = area.form.centred_on(*at + (area.form.centre() - place.at));
                Some((Place { at: *at, ..place }, area))
            }
            Some(Edit::Removed(_)) => None,
        }
    }

    /// Where a place is or last was, if that is by an edit.
    pub(in crate::simulation) fn edited_centre(&self, name: &str) -> Option<Vec3> {
        Some(match self.state.control.scenery.places.get(name)? {
            Edit::Added(added) => added.place.at,
            Edit::Moved(at) | Edit::Removed(at) => *at,
        })
    }

    fn edit_obstacle(&mut self, name: &str, edit: Edit<Barrier>) -> Result<(), ControlError> {
        self.check_running()?;
        let is_in_plan = self.compiled().obstacles.get(name).is_some();
        note(&mut self.state.control.scenery.obstacles, name, edit, is_in_plan)?;
        self.scenery.obstacles_changed();
        Ok(())
    }

    fn edit_place(&mut self, name: &str, edit: Edit<AddedPlace>) -> Result<(), ControlError> {
        self.check_running()?;
        let is_in_plan = self.compiled().places.get(name).is_some();
        note(&mut self.state.control.scenery.places, name, edit, is_in_plan)?;
        self.scenery.places_changed();
        Ok(())
    }
}

/// Checks a new thing's name, given what has it already.
fn check_name(name: &str, holder: Option<&str>) -> Result<(), ControlError> {
    if name.is_empty() || name.contains(char::is_control) {
        return Err(ControlError::invalid(
            format_args!("{name:?} cannot be a name"),
            "use one line of visible text",
        ));
    }
    let Some(holder) = holder else { return Ok(()) };
    Err(ControlError::invalid(
        format_args!("there is already {holder} called `{name}`"),
        "choose another name",
    ))
}

fn about(name: &str) -> impl Fn(ControlError) -> ControlError {
    move |error| error.about(format_args!("`{name}`"))
}

/// Notes one edit. Something that was added and then removed leaves no trace.
fn note<T>(
    edits: &mut IndexMap<String, Edit<T>>,
    name: &str,
    edit: Edit<T>,
    is_in_plan: bool,
) -> Result<(), ControlError> {
    if matches!(edit, Edit::Removed(_)) && !is_in_plan {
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

/// An obstacle or a fence with its centre at `to`.
fn moved(barriers: &[Barrier], to: Vec3) -> Vec<Barrier> {
    let shift = (to - centre(barriers)).truncate();
    let mut moved = barriers.to_vec();
    for barrier in &mut moved {
        barrier.form = match barrier.form {
            Form::Fence { from, to } => Form::Fence { from: from + shift, to: to + shift },
            ref form => form.centred_on(to),
        };
    }
    moved
}

/// The centre of an obstacle, or the middle of the rectangle that holds a fence.
fn centre(barriers: &[Barrier]) -> Vec3 {
    let (mut low, mut high) = (Vec2::MAX, Vec2::MIN);
    for barrier in barriers {
        let Form::Fence { from, to } = barrier.form else { return barrier.form.centre() };
        low = low.min(from).min(to);
        high = high.max(from).max(to);
    }
    low.midpoint(high).extend(0.0)
}
