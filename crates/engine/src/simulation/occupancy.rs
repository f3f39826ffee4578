//! Who is in which place, so that entering and leaving can be reported.

use super::{EventKind, Simulation};
use crate::plan::{BodyColumns, Places};
use glam::Vec3;
use limbic_core::{Area, Place};
use std::sync::Arc;

/// Who was in which place at one moment.
#[derive(Clone, Default)]
pub(super) struct Occupancy {
    /// The places as they were then.
    places: Option<Arc<Places>>,
    /// An id and the number of a place, in order.
    pairs: Vec<(u32, u32)>,
}

impl Occupancy {
    pub(super) fn footprint(&self) -> usize {
        size_of_val(&self.pairs[..])
    }

    fn name(&self, place: u32) -> &str {
        self.places.as_ref().map_or("", |places| &places.list[place as usize].name)
    }

    /// The same pairs by name, in order.
    fn named(&self) -> Vec<(u32, String)> {
        let pairs = self.pairs.iter().map(|(id, place)| (*id, self.name(*place).to_owned()));
        let mut named: Vec<_> = pairs.collect();
        named.sort_unstable();
        named
    }

    /// Numbers the places as `places` does, and gives up the pairs whose places are no more.
    fn renumber(&mut self, places: &Arc<Places>) -> Vec<(u32, String)> {
        if self.places.as_ref().is_some_and(|own| Arc::ptr_eq(own, places)) {
            return Vec::new();
        }
        let (mut pairs, mut gone) = (Vec::new(), Vec::new());
        for &(id, place) in &self.pairs {
            match places.number(self.name(place)) {
                Some(number) => pairs.push((id, number as u32)),
                None => gone.push((id, self.name(place).to_owned())),
            }
        }
        pairs.sort_unstable();
        *self = Self { places: Some(Arc::clone(places)), pairs };
        gone
    }
}

impl Simulation {
    /// Reports who has left and who has entered a place since the end of the last tick.
    pub(super) fn report_crossings(&mut self) {
        let now = self.occupancy();
        let mut before = std::mem::take(&mut self.log.occupancy);
        let mut left = before.renumber(self.live_places());
        let named = |(id, place): (u32, u32)| (id, now.name(place).to_owned());
        left.extend(missing(&before.pairs, &now.pairs).into_iter().map(named));
        let entered = missing(&now.pairs, &before.pairs).into_iter().map(named);

        let left = left.into_iter().map(|(id, place)| (id, EventKind::Left { place }));
        for (id, kind) in left.chain(entered.map(|(id, place)| (id, EventKind::Entered { place })))
        {
            if let Some(agent) = self.find(id) {
                self.report(agent, || kind);
            }
        }
        self.log.occupancy = now;
    }

    /// For a save: who was where after the last tick, unless the present positions say the same.
    pub(super) fn occupants_if_changed(&self) -> Option<Vec<(u32, String)>> {
        let noted = self.log.occupancy.named();
        (noted != self.assumed_occupancy().named()).then_some(noted)
    }

    pub(super) fn restore_occupants(&mut self, noted: Option<Vec<(u32, String)>>) {
        let Some(noted) = noted else {
            self.log.occupancy = self.assumed_occupancy();
            return;
        };
        // Only the names matter, since the next tick numbers them afresh.
        let places = noted.iter().map(|(_, name)| {
            let place = Place { name: name.clone(), at: Vec3::ZERO, radius: 0.0 };
            let area = Area::from(&place);
            (place, area)
        });
        self.log.occupancy = Occupancy {
            places: Some(Arc::new(Places::new(places))),
            pairs: noted.iter().map(|(id, _)| *id).zip(0..).collect(),
        };
    }

    /// What the last tick noted, if nothing has changed since. Before the first, nobody has entered anywhere.
    fn assumed_occupancy(&self) -> Occupancy {
        if self.log.is_on && self.tick() > 0 { self.occupancy() } else { Occupancy::default() }
    }

    fn occupancy(&self) -> Occupancy {
        let (places, space) = (self.live_places(), self.in_force.space());
        let mut pairs = Vec::new();
        if !places.list.is_empty() {
            let index = places.index(space);
            for chunk in self.state.tables.iter().flat_map(|table| &table.chunks) {
                for (row, id) in chunk.ids.iter().enumerate() {
                    let position = chunk.vector(BodyColumns::POSITION, space.dimensions(), row);
                    for number in index.near(position) {
                        if places.areas[*number as usize].form.contains(&space, position) {
                            pairs.push((*id, *number));
                        }
                    }
                }
            }
        }
        pairs.sort_unstable();
        Occupancy { places: Some(Arc::clone(places)), pairs }
    }
}

/// Those of one sorted list that another lacks.
fn missing<T: Ord + Copy>(list: &[T], other: &[T]) -> Vec<T> {
    let mut missing = Vec::new();
    let mut next = 0;
    for item in list {
        while other.get(next).is_some_and(|other| other < item) {
            next += 1;
        }
        if other.get(next) != Some(item) {
            missing.push(*item);
        }
    }
    missing
}
