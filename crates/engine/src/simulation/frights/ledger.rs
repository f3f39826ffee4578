//! Who has lately given off how much of each odour, and where. The air itself does not know whose scent is whose.

use super::MEMORY;
use super::scent::Probes;
use crate::simulation::Simulation;
use glam::Vec3;
use limbic_core::host::{CellSort, Grid};
use limbic_core::{BATCH, Emission, Space};
use serde::{Deserialize, Serialize};
use std::collections::VecDeque;
use std::sync::{Arc, OnceLock};

/// The length of one page, in seconds.
const INTERVAL: f64 = 0.5;

#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct ScentLedger {
    /// The oldest first. That one has something on it.
    pub(super) pages: VecDeque<Page>,
    /// Until this time, the air may hold scent from before the ledger was begun.
    pub(super) incomplete_until: f64,
    /// For each odour and each population, where each row's latest puff is on the last page. Rows can move, so it is
    /// only a hint.
    latest: Vec<Vec<Vec<u32>>>,
}

/// One interval.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Page {
    /// Its first tick, as models count.
    pub(super) first_tick: u64,
    /// The world's signals in each of its ticks so far.
    pub(super) weather: Vec<Vec<f32>>,
    /// For each odour, what was given off, if anything was.
    pub(super) odours: Vec<Option<Release>>,
}

/// All that was given off of one odour in one interval.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Release {
    /// The tick of the first emission.
    pub(super) first_tick: u64,
    /// Where a test puff is to be made: at that tick's emitter that was nearest to the middle of the world.
    pub(super) site: Vec3,
    /// They are shared among the copies of a run.
    pub(super) puffs: Arc<Vec<Puff>>,
    #[serde(skip)]
    index: OnceLock<Arc<PuffIndex>>,
    #[serde(skip)]
    pub(super) probes: Probes,
}

/// What one emitter gave off in some ticks of an interval.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) struct Puff {
    /// The emitter's id and the index of its population. Those of a stimulus are [`Puff::NOBODY`].
    pub(super) id: u32,
    pub(super) population: u32,
    /// The mean of the places at which it was given off.
    pub(super) position: Vec3,
    /// The sum of its intensities over the ticks.
    pub(super) amount: f32,
}

impl Puff {
    const NOBODY: u32 = u32::MAX;

    fn new(id: u32, population: u32, emission: Emission) -> Self {
        Self { id, population, position: emission.at, amount: emission.intensity }
    }

    fn add(&mut self, emission: Emission, space: &Space) {
        self.amount += emission.intensity;
        let shift = space.offset(self.position, emission.at) * (emission.intensity / self.amount);
        self.position = space.confine(self.position + shift);
    }
}

impl ScentLedger {
    /// One that begins at this time.
    pub(super) fn beginning_at(time: f64) -> Self {
        Self { incomplete_until: if time > 0.0 { time + MEMORY } else { 0.0 }, ..Self::default() }
    }

    /// Adds the emissions that the environments are being given.
    pub(super) fn record(&mut self, simulation: &Simulation) {
        if self.pages.is_empty() && simulation.emissions.iter().all(Vec::is_empty) {
            return;
        }
        let (tick, dt) = (simulation.model_tick(), simulation.in_force.dt());
        let odours = simulation.emissions.len();
        let ticks_per_page = ((INTERVAL / dt).round() as u64).max(1);
        // A page ends with a whole multiple, which is when `boltzmann` draws its new clouds.
        if self.pages.is_empty() || (tick + ticks_per_page - 1).is_multiple_of(ticks_per_page) {
            let odours = vec![None; odours];
            self.pages.push_back(Page { first_tick: tick, weather: Vec::new(), odours });
        }
        let Some(page) = self.pages.back_mut() else { return };
        self.latest.resize(odours, Vec::new());
        for (odour, (release, latest)) in page.odours.iter_mut().zip(&mut self.latest).enumerate() {
            let emissions = &simulation.emissions[odour];
            if !emissions.is_empty() {
                let release = release.get_or_insert_with(|| Release::new(tick, emissions));
                release.record(simulation, odour, latest);
                // The page is full, and sorting it here spares the threads that will search it a wait.
                if tick.is_multiple_of(ticks_per_page) {
                    release.index(&simulation.in_force.space());
                }
            }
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
        releases.for_each(|release| release.probes = Probes::default());
    }

    pub(super) fn footprint(&self) -> usize {
        let of_page = |page: &Page| {
            let puffs: usize = page.odours.iter().flatten().map(|one| one.puffs.len()).sum();
            64 * puffs + page.weather.iter().map(|row| 24 + 4 * row.len()).sum::<usize>()
        };
        let rows: usize = self.latest.iter().flatten().map(Vec::len).sum();
        4 * rows + self.pages.iter().map(of_page).sum::<usize>()
    }
}

impl Page {
    pub(super) fn last_tick(&self) -> u64 {
        self.first_tick + self.weather.len() as u64 - 1
    }
}

impl Release {
    fn new(first_tick: u64, emissions: &[Emission]) -> Self {
        let places = emissions.iter().map(|emission| emission.at);
        Self {
            first_tick,
            site: places.min_by_key(|at| at.length_squared().to_bits()).unwrap_or_default(),
            puffs: Arc::default(),
            index: OnceLock::new(),
            probes: Probes::default(),
        }
    }

    fn record(&mut self, simulation: &Simulation, odour: usize, latest: &mut Vec<Vec<u32>>) {
        let (compiled, space) = (simulation.compiled(), simulation.in_force.space());
        self.index.take();
        let puffs = Arc::make_mut(&mut self.puffs);
        latest.resize(compiled.populations.len(), Vec::new());
        for (index, (table, latest)) in simulation.state.tables.iter().zip(latest).enumerate() {
            let Some(column) = compiled.populations[index].emits[odour] else { continue };
            latest.resize(table.len(), 0);
            for (chunk, latest) in table.chunks.iter().zip(latest.chunks_mut(BATCH)) {
                chunk.emissions(column, space.dimensions()).for_each(|(row, emission)| {
                    let id = chunk.ids[row];
                    match puffs.get_mut(latest[row] as usize).filter(|puff| puff.id == id) {
                        Some(puff) => puff.add(emission, &space),
                        None => {
                            latest[row] = puffs.len() as u32;
                            puffs.push(Puff::new(id, index as u32, emission));
                        }
                    }
                });
            }
        }
        let stimuli = simulation.state.control.emissions(&compiled.odours[odour]);
        puffs.extend(stimuli.map(|emission| Puff::new(Puff::NOBODY, Puff::NOBODY, emission)));
    }

    pub(super) fn index(&self, space: &Space) -> &PuffIndex {
        self.index.get_or_init(|| Arc::new(PuffIndex::new(&self.puffs, space)))
    }
}

/// The puffs of a release, sorted by cell.
pub(super) struct PuffIndex {
    cells: CellSort,
    puffs: Vec<Puff>,
    /// How far apart they would be if they were spread evenly.
    pub(super) spacing: f32,
}

impl PuffIndex {
    fn new(puffs: &[Puff], space: &Space) -> Self {
        let spacing = (space.size.x * space.size.y / puffs.len() as f32).sqrt();
        let axes: Vec<Vec<f32>> = (0..space.dimensions())
            .map(|axis| puffs.iter().map(|puff| puff.position[axis]).collect())
            .collect();
        let axes: Vec<&[f32]> = axes.iter().map(Vec::as_slice).collect();
        let grid = Grid::new(space, 2.0 * spacing, puffs.len());
        let mut cells = CellSort::default();
        grid.cells_of(space, &axes, cells.begin(grid, puffs.len()));
        cells.arrange(0);
        let mut sorted = puffs.to_vec();
        for (place, puff) in cells.places().iter().zip(puffs) {
            sorted[*place as usize] = *puff;
        }
        Self { cells, puffs: sorted, spacing }
    }

    /// Finds the `count` puffs nearest to a point, each with its squared distance. `radius` is a guess at how far
    /// they reach.
    pub(super) fn nearest<'a>(
        &'a self,
        space: &Space,
        point: Vec3,
        count: usize,
        mut radius: f32,
        found: &mut Vec<(f32, &'a Puff)>,
    ) {
        let crowd = self.cells.parts().crowd(*space);
        loop {
            found.clear();
            crowd.spans(point, radius, |span| {
                for puff in &self.puffs[span] {
                    let squared = space.offset(point, puff.position).length_squared();
                    if squared <= radius * radius {
                        found.push((squared, puff));
                    }
                }
            });
            if found.len() >= count.min(self.puffs.len()) || radius > space.size.length() {
                break;
            }
            radius *= 1.5;
        }
        if found.len() > count {
            found.select_nth_unstable_by_key(count, |(squared, puff)| (squared.to_bits(), puff.id));
            found.truncate(count);
        }
    }
}
