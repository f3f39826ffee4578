//! Sorting a population by cell, into the copy of it that others see.

use crate::plan::{BodyColumns, PublicView, Published};
use crate::table::Table;
use crate::threads;
use limbic_core::host::{CellSort, Grid};
use limbic_core::{BATCH, Space};

/// Every so many ticks a large population's rows are put in order of cell, so that the agents of a
/// batch look at the same part of memory. A smaller population fits in cache as it is.
const REGROUP_EVERY: u64 = 32;
const REGROUP_FROM: usize = 8 * BATCH;

/// One list of the sorted copy, to be filled.
enum Job<'a> {
    Column(&'a mut [f32], &'a Published),
    Ids(&'a mut [u32]),
}

pub(super) fn sort(
    public_view: &PublicView,
    space: &Space,
    tick: u64,
    table: &mut Table,
    crowd: &mut CellSort,
) {
    let PublicView { radius, observers, columns: published } = public_view;
    let dimensions = space.dimensions();
    let grid = Grid::new(space, *radius, (*observers).clamp(4 * table.len(), 64 * table.len()));
    // Sharing out a small population would cost more than it saved.
    let shared = table.len() >= REGROUP_FROM;
    let batches = table.chunks.iter().zip(crowd.begin(grid, table.len()).chunks_mut(BATCH));
    each(shared, batches, |(chunk, cells)| {
        let axes = [0, 1, 2].map(|axis| chunk.column(BodyColumns::POSITION + axis));
        grid.cells_of(space, &axes[..dimensions], cells);
    });
    crowd.arrange(published.len());

    let (places, ids, columns) = crowd.destinations();
    let columns = columns.zip(published).map(|(sorted, source)| Job::Column(sorted, source));
    let jobs = columns.chain([Job::Ids(&mut *ids)]);
    each(shared, jobs, |job| match job {
        Job::Column(sorted, source) => fill(sorted, source, table, places),
        Job::Ids(ids) => {
            for (chunk, places) in table.chunks.iter().zip(places.chunks(BATCH)) {
                places.iter().zip(&chunk.ids).for_each(|(place, id)| ids[*place as usize] = *id);
            }
        }
    });
    if shared && tick.is_multiple_of(REGROUP_EVERY) {
        table.reorder(places, ids);
    }
    for (column, source) in published.iter().enumerate() {
        if matches!(source, Published::Ranked(_)) {
            crowd.rank(column);
        }
    }
}

fn fill(sorted: &mut [f32], source: &Published, table: &Table, places: &[u32]) {
    match source {
        Published::Constant(value) => sorted.fill(*value),
        Published::Column(column) => table.scatter(*column, places, sorted),
        Published::Label(column, meanings) => {
            table.scatter(*column, places, sorted);
            sorted[..places.len()].iter_mut().for_each(|label| *label = meanings[*label as usize]);
        }
        Published::Ranked(key) => fill(sorted, key, table, places),
    }
}

fn each<T: Send>(shared: bool, jobs: impl Iterator<Item = T>, work: impl Fn(T) + Send + Sync) {
    if shared {
        threads::for_each(jobs, work);
    } else {
        jobs.for_each(work);
    }
}
