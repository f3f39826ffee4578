//! Handing the bench's rows to a model as the columns of a call.

use super::model_host::{ModelHost, Row, SortedCrowd};
use super::wiring::{POSITION, Source, VELOCITY, vector};
use limbic_core::Random;
use limbic_core::host::{Call, CellSort, Column, CrowdParts, Fault, Grid, Watch};
use std::cell::Cell;
use std::sync::atomic::Ordering;
use std::time::Instant;

impl ModelHost {
    /// Each crowd that the model watches, as it stands.
    pub(super) fn sort_crowds(&self) -> Vec<SortedCrowd> {
        let watches = self.declaration.watches.iter().zip(&self.wiring.publics);
        watches.map(|(watch, publics)| self.sort_crowd(watch, publics)).collect()
    }

    fn sort_crowd(&self, watch: &Watch, publics: &[usize]) -> SortedCrowd {
        let space = self.context().space;
        let dimensions = space.dimensions();
        let rows = &self.state.populations[watch.population];
        let column = |column: usize| rows.iter().map(|row| row.values[column]).collect::<Vec<_>>();
        let mut columns = Vec::new();
        for first in [POSITION, VELOCITY] {
            columns.extend((first..first + dimensions).map(column));
        }
        for (watched, public) in watch.signals.iter().zip(publics) {
            let mut values = column(*public);
            if let Some(known) = watched.labels.as_ref().filter(|known| !known.is_empty()) {
                for value in &mut values {
                    let index = self
                        .label(&watched.signal, *value)
                        .and_then(|label| known.iter().position(|known| known == label));
                    *value = index.map_or(-1.0, |index| index as f32);
                }
            }
            columns.push(values);
        }

        let mut sort = CellSort::default();
        let grid = Grid::new(&space, watch.radius, 4 * rows.len());
        let positions: Vec<_> = columns[..dimensions].iter().map(Vec::as_slice).collect();
        grid.cells_of(&space, &positions, sort.begin(grid, rows.len()));
        sort.arrange(columns.len());
        let (places, ids, sorted) = sort.destinations();
        for (place, row) in places.iter().zip(rows) {
            ids[*place as usize] = row.id;
        }
        for (sorted, values) in sorted.zip(&columns) {
            for (place, value) in places.iter().zip(values) {
                sorted[*place as usize] = *value;
            }
        }
        for (column, watched) in (2 * dimensions..).zip(&watch.signals) {
            if watched.ranked {
                sort.rank(column);
            }
        }
        SortedCrowd { sort, publics: (2 * dimensions as u32..columns.len() as u32).collect() }
    }

    /// What a value of a signal is called. On the bench, only `affect` and `action` have labels.
    fn label(&self, signal: &str, value: f32) -> Option<&String> {
        match signal {
            _ if value < 0.0 => None,
            "affect" => self.affects().get(value as usize),
            "action" => Some(&self.context().actions.get(value as usize)?.name),
            _ => None,
        }
    }

    /// Calls the model on one batch, and takes back what it wrote. Where it sees nobody, `crowds` is empty.
    pub(super) fn call<T>(
        &self,
        rows: &mut [Row],
        crowds: &[SortedCrowd],
        enter: impl FnOnce(Call<'_>) -> Result<T, Fault>,
    ) -> Result<T, Fault> {
        let ids: Vec<_> = rows.iter().map(|row| row.id).collect();
        // What a model must not rely on differs from batch to batch, so that relying on it shows.
        let garbage = Random::keyed(0, ids[0], self.state.tick, ids.len() as u64).unit();
        let fresh = |value: f32| -> Column { std::array::from_fn(|_| Cell::new(value)) };
        let stored = |column: usize| {
            let cells = fresh(garbage);
            for (cell, row) in cells.iter().zip(&*rows) {
                cell.set(row.values[column]);
            }
            cells
        };
        let signals: Vec<_> = (0..self.signals().len()).map(stored).collect();
        let working = self.wiring.sources.iter().map(|source| match source {
            Source::Signal(_) => None,
            Source::Constant(value) => Some(Box::new(fresh(*value))),
            Source::Scratch => Some(Box::new(fresh(garbage))),
        });
        let working: Vec<_> = working.collect();
        let columns =
            self.wiring.sources.iter().zip(&working).filter_map(|(source, working)| match source {
                Source::Signal(column) => Some(&signals[*column]),
                _ => working.as_deref(),
            });
        let columns: Vec<_> = columns.collect();
        let crowds = (0..self.declaration.watches.len()).map(|index| {
            let parts = crowds
                .get(index)
                .map(|SortedCrowd { sort, publics }| CrowdParts { publics, ..sort.parts() });
            parts.unwrap_or_default()
        });
        let crowds: Vec<_> = crowds.collect();

        let call = Call {
            seed: self.seed,
            tick: self.state.tick,
            ids: &ids,
            columns: &columns,
            crowds: &crowds,
        };
        let outcome = self.timed(|| enter(call));
        for (column, cells) in signals.iter().enumerate() {
            for (row, cell) in rows.iter_mut().zip(cells) {
                row.values[column] = cell.get();
            }
        }
        outcome
    }

    /// Gives a batch of agents an environment's signals, and its fields where they stand.
    pub(super) fn sample(&self, rows: &mut [Row]) -> Result<(), Fault> {
        for (column, _) in self.signals().iter().enumerate().filter(|(_, signal)| signal.written) {
            for row in rows.iter_mut() {
                row.values[column] = self.state.world.values[column];
            }
        }
        let points: Vec<_> = rows.iter().map(|row| vector(&row.values, POSITION)).collect();
        let mut values = vec![0.0; rows.len()];
        for (field, column) in self.wiring.fields.iter().enumerate() {
            self.timed(|| self.instance.sample(field, &self.state.buffers, &points, &mut values))?;
            for (row, value) in rows.iter_mut().zip(&values) {
                row.values[*column] = *value;
            }
        }
        Ok(())
    }

    fn timed<T>(&self, work: impl FnOnce() -> T) -> T {
        let started = Instant::now();
        let outcome = work();
        self.nanoseconds.fetch_add(started.elapsed().as_nanos() as u64, Ordering::Relaxed);
        outcome
    }
}
