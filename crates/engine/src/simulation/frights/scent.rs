//! Whose scent a creature smelt.
//!
//! The air does not know whose scent is whose, so the ledger keeps who gave off how much, and where, in each half
//! second. To see how far that has spread, a copy of the environment is run with one test puff in it, under the same
//! weather. Moved to each emitter's place, that probe gives the emitter's share of the scent at a nose.

use super::sources::Finding;
use super::{MEMORY, Source};
use crate::plan::Storage;
use crate::simulation::call::TickContext;
use crate::simulation::{Profile, Simulation};
use crate::table::Chunk;
use crate::threads;
use glam::Vec3;
use indexmap::IndexMap;
use limbic_core::host::{Buffers, CellSort};
use limbic_core::{Emission, Neighbour, Space};
use rustc_hash::FxBuildHasher;
use serde::{Deserialize, Serialize};
use std::collections::VecDeque;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

/// The length of one page of the ledger, in seconds.
const INTERVAL: f64 = 0.5;
/// How many of the nearest emitters of each page are tried, and then how many if those leave most of the scent
/// unaccounted for.
const NEAREST: [usize; 2] = [6, 96];
/// An emitter is counted among the `others` if it added this part of what the first did.
const LEAST_SHARE: f32 = 0.25;
/// The id of a stimulus.
const NOBODY: u32 = u32::MAX;

/// An odour that a creature has smelt.
pub(super) struct Whiff {
    /// The creature's id.
    pub(super) nose: u32,
    pub(super) position: Vec3,
    pub(super) field: Storage,
    pub(super) odour: usize,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct ScentLedger {
    /// The oldest first. It has something on it.
    pages: VecDeque<Page>,
}

/// One interval.
#[derive(Clone, Serialize, Deserialize)]
struct Page {
    /// Its first tick, as models count.
    first_tick: u64,
    /// The world's signals in each of its ticks so far.
    weather: Vec<Vec<f32>>,
    /// For each odour, what was given off, if anything was.
    odours: Vec<Option<Release>>,
}

/// All that was given off of one odour in one interval.
#[derive(Clone, Serialize, Deserialize)]
struct Release {
    /// The tick of the first emission.
    first_tick: u64,
    /// Where the test puff is made: at that tick's emitter that was furthest from the edges.
    site: Vec3,
    /// By the id of the emitter. It is shared among the copies of a run.
    puffs: Arc<IndexMap<u32, Puff, FxBuildHasher>>,
    #[serde(skip)]
    cache: Cache,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
struct Puff {
    population: usize,
    /// The mean of the places at which it was given off.
    position: Vec3,
    /// The sum of its intensities over the ticks.
    amount: f32,
}

/// What is worked out when somebody smells a release. A copy of the run works it out again.
#[derive(Default)]
struct Cache {
    /// The puffs, sorted by cell.
    index: OnceLock<CellSort>,
    /// For each environment that has been asked, by its index: the next tick to run, and the test puff so far.
    probes: Mutex<IndexMap<usize, (u64, Arc<Vec<Buffers>>)>>,
}

impl Clone for Cache {
    fn clone(&self) -> Self {
        Self::default()
    }
}

impl ScentLedger {
    /// Adds the emissions that the environments have just been given.
    pub(super) fn record(&mut self, simulation: &Simulation) {
        if self.pages.is_empty() && simulation.emissions.iter().all(Vec::is_empty) {
            return;
        }
        let (tick, dt) = (simulation.model_tick(), simulation.in_force.dt());
        let ticks_per_page = ((INTERVAL / dt).round() as u64).max(1);
        // A page ends with a whole multiple, which is when `boltzmann` draws its new clouds.
        if self.pages.is_empty() || (tick + ticks_per_page - 1).is_multiple_of(ticks_per_page) {
            let odours = vec![None; simulation.emissions.len()];
            self.pages.push_back(Page { first_tick: tick, weather: Vec::new(), odours });
        }
        if let Some(page) = self.pages.back_mut() {
            page.record(simulation, tick);
        }
        let is_spent = |page: &Page| {
            page.odours.iter().all(Option::is_none) || (tick - page.first_tick) as f64 * dt > MEMORY
        };
        while self.pages.front().is_some_and(is_spent) {
            self.pages.pop_front();
        }
    }

    pub(super) fn forget_probes(&mut self) {
        let releases = self.pages.iter_mut().flat_map(|page| page.odours.iter_mut().flatten());
        releases.for_each(|release| release.cache = Cache::default());
    }

    pub(super) fn footprint(&self) -> usize {
        let of_page = |page: &Page| {
            let puffs: usize = page.odours.iter().flatten().map(|one| one.puffs.len()).sum();
            48 * puffs + page.weather.iter().map(|row| 24 + 4 * row.len()).sum::<usize>()
        };
        self.pages.iter().map(of_page).sum()
    }

    /// Gives a source to each finding that is of a scent, if it can.
    pub(super) fn name_makers<'a>(
        &self,
        simulation: &Simulation,
        findings: impl Iterator<Item = &'a mut Finding>,
    ) {
        let untimed = Profile::default();
        let context = TickContext { profile: &untimed, ..simulation.context() };
        let search = Search { ledger: self, context, space: simulation.in_force.space() };
        threads::for_each(findings.filter(|finding| finding.whiff.is_some()), |finding| {
            let shares = finding.whiff.as_ref().and_then(|whiff| search.shares(whiff));
            let shares = shares.unwrap_or_default();
            let Some(first) = shares.iter().max_by(|a, b| a.total.total_cmp(&b.total)) else {
                return;
            };
            let population = context.compiled.populations.get(first.puff.population);
            finding.cause.source = population.map(|population| Source::Creature {
                id: first.id,
                population: population.name().to_owned(),
                position: first.puff.position,
            });
            let large = shares.iter().filter(|one| one.total >= LEAST_SHARE * first.total);
            finding.cause.others = large.count() - 1;
        });
    }
}

impl Page {
    fn record(&mut self, simulation: &Simulation, tick: u64) {
        let (compiled, space) = (simulation.compiled(), simulation.in_force.space());
        self.weather.push(simulation.state.world.columns.iter().map(|column| column[0]).collect());
        for (odour, release) in self.odours.iter_mut().enumerate() {
            let emissions = simulation.emissions.get(odour).map_or(&[][..], Vec::as_slice);
            if emissions.is_empty() {
                continue;
            }
            let release = release.get_or_insert_with(|| Release::new(tick, emissions));
            release.cache.index.take();
            let puffs = Arc::make_mut(&mut release.puffs);
            let mut add = |id: u32, population: usize, emission: Emission| {
                let empty = Puff { population, position: emission.at, amount: 0.0 };
                let puff = puffs.entry(id).or_insert(empty);
                puff.amount += emission.intensity;
                let shift = space.offset(puff.position, emission.at);
                puff.position =
                    space.confine(puff.position + shift * (emission.intensity / puff.amount));
            };
            for (index, population) in compiled.populations.iter().enumerate() {
                let Some(column) = population.emits[odour] else { continue };
                for chunk in &simulation.state.tables[index].chunks {
                    for (row, emission) in chunk.emissions(column, space.dimensions()) {
                        add(chunk.ids[row], index, emission);
                    }
                }
            }
            for emission in simulation.state.control.emissions(&compiled.odours[odour]) {
                add(NOBODY, usize::MAX, emission);
            }
        }
    }

    fn last_tick(&self) -> u64 {
        self.first_tick + self.weather.len() as u64 - 1
    }
}

impl Release {
    fn new(first_tick: u64, emissions: &[Emission]) -> Self {
        let places = emissions.iter().map(|emission| emission.at);
        let site = places.min_by_key(|at| at.length_squared().to_bits()).unwrap_or_default();
        Self { first_tick, site, puffs: Arc::default(), cache: Cache::default() }
    }
}

/// What one emitter has added to the scent at a nose.
struct Share {
    id: u32,
    total: f32,
    /// Its latest puff that added anything.
    puff: Puff,
}

struct Search<'a> {
    ledger: &'a ScentLedger,
    context: TickContext<'a>,
    space: Space,
}

impl Search<'_> {
    /// The shares of everyone but the creature itself. It gives none if a model fails.
    fn shares(&self, whiff: &Whiff) -> Option<Vec<Share>> {
        let smelt = self.sample(self.context.stores, whiff.field, &[whiff.position])?[0];
        let mut shares: Vec<Share> = Vec::new();
        for nearest in NEAREST {
            shares.clear();
            let mut unexplained = smelt;
            for (number, page) in self.ledger.pages.iter().enumerate().rev() {
                let Some(Some(release)) = page.odours.get(whiff.odour) else { continue };
                for (id, puff, added) in self.added_by(number, release, whiff, nearest)? {
                    unexplained -= added;
                    match shares.iter_mut().find(|share| share.id == id) {
                        Some(share) => share.total += added,
                        None if id != whiff.nose => shares.push(Share { id, total: added, puff }),
                        None => {}
                    }
                }
                // Older scent is thinner, and is not worth following once half of the others' is accounted for.
                if shares.iter().map(|share| share.total).sum::<f32>()
                    >= unexplained.max(f32::MIN_POSITIVE)
                {
                    return Some(shares);
                }
            }
        }
        Some(shares)
    }

    /// What each of the nearest puffs of a release adds at a nose, if it adds anything.
    fn added_by(
        &self,
        page: usize,
        release: &Release,
        whiff: &Whiff,
        nearest: usize,
    ) -> Option<Vec<(u32, Puff, f32)>> {
        let index = release.cache.index.get_or_init(|| {
            let points: Vec<Vec3> = release.puffs.values().map(|puff| puff.position).collect();
            let area = self.space.size.x * self.space.size.y;
            let mut index = CellSort::default();
            index.sort_points(&self.space, (area / points.len() as f32).sqrt(), &points);
            index
        });
        let mut found: Vec<Neighbour> = Vec::new();
        let crowd = index.parts().crowd(self.space);
        crowd.k_nearest(whiff.position, f32::MAX, nearest, |_| true, &mut found);
        let moved = |puff: &Neighbour| release.site - puff.offset;
        found.retain(|puff| self.space.wraps || self.space.contains(moved(puff)));
        let points: Vec<Vec3> = found.iter().map(|puff| self.space.confine(moved(puff))).collect();

        let Storage::Field { environment, .. } = whiff.field else { return None };
        let probe = self.probe(page, release, whiff.odour, environment)?;
        let values = self.sample(&probe, whiff.field, &points)?;
        let ticks = (self.ledger.pages[page].last_tick() + 1 - release.first_tick) as f32;
        let added = found.iter().zip(values).filter(|(_, value)| *value > 0.0);
        let added = added.filter_map(|(found, value)| {
            let (id, puff) = release.puffs.get_index(found.id as usize)?;
            Some((*id, *puff, value * puff.amount / ticks))
        });
        Some(added.collect())
    }

    /// The stores of a world whose only scent is a release's test puff, as they are now.
    fn probe(
        &self,
        page: usize,
        release: &Release,
        odour: usize,
        environment: usize,
    ) -> Option<Arc<Vec<Buffers>>> {
        let environments = &self.context.compiled.environments;
        let mut probes = release.cache.probes.lock().unwrap_or_else(PoisonError::into_inner);
        let (next_tick, stores) = probes.entry(environment).or_insert_with(|| {
            let stores = environments.iter().map(|stage| Buffers::empty(stage.buffers));
            (release.first_tick, Arc::new(stores.collect()))
        });
        if *next_tick > self.context.model_tick {
            return Some(Arc::clone(stores));
        }
        let mut world = Chunk::new(self.context.compiled.signals.columns().len());
        world.ids.push(0);
        let mut emissions = vec![Vec::new(); self.context.compiled.odours.len()];
        let puffs_until = self.ledger.pages[page].last_tick();
        for later in self.ledger.pages.range(page..) {
            for (model_tick, weather) in (later.first_tick..).zip(&later.weather) {
                if model_tick < *next_tick {
                    continue;
                }
                world
                    .columns
                    .iter_mut()
                    .zip(weather)
                    .for_each(|(column, value)| column[0] = *value);
                let puff = Emission { at: release.site, intensity: 1.0 };
                emissions[odour] = Vec::from_iter((model_tick <= puffs_until).then_some(puff));
                let context = TickContext { model_tick, world: None, crowds: &[], ..self.context };
                let store = &mut Arc::make_mut(stores)[environment];
                context.advance(&environments[environment], &mut world, &emissions, store).ok()?;
                *next_tick = model_tick + 1;
            }
        }
        Some(Arc::clone(stores))
    }

    fn sample(&self, stores: &[Buffers], field: Storage, points: &[Vec3]) -> Option<Vec<f32>> {
        let mut values = vec![0.0; points.len()];
        TickContext { stores, ..self.context }.supply(field, || points.into(), &mut values).ok()?;
        Some(values)
    }
}
