//! A population's state: named columns of numbers, cut into batches.
//!
//! Each batch owns its columns, so threads need no locks, and a batch stays in cache from its first
//! sensor to its last rule.

use crate::plan::BodyColumns;
use crate::threads;
use limbic_core::{BATCH, Emission};
use rustc_hash::FxHashMap;
use std::sync::OnceLock;

/// Up to [`BATCH`] agents. Every batch of a table but the last is full.
#[derive(Clone, Debug, Default)]
pub(crate) struct Chunk {
    pub(crate) ids: Vec<u32>,
    pub(crate) columns: Box<[[f32; BATCH]]>,
}

impl Chunk {
    pub(crate) fn new(width: usize) -> Self {
        Self { ids: Vec::with_capacity(BATCH), columns: vec![[0.0; BATCH]; width].into() }
    }

    pub(crate) fn column(&self, column: usize) -> &[f32] {
        &self.columns[column][..self.ids.len()]
    }

    pub(crate) fn column_mut(&mut self, column: usize) -> &mut [f32] {
        &mut self.columns[column][..self.ids.len()]
    }

    /// Makes one of its rows a copy of a row of `other`.
    pub(crate) fn copy_row(&mut self, row: usize, other: &Self, other_row: usize) {
        self.ids[row] = other.ids[other_row];
        self.columns
            .iter_mut()
            .zip(&other.columns)
            .for_each(|(to, from)| to[row] = from[other_row]);
    }

    /// The vector whose components start at column `first`.
    #[inline]
    pub(crate) fn vector(&self, first: usize, dimensions: usize, row: usize) -> glam::Vec3 {
        let z = if dimensions == 3 { self.columns[first + 2][row] } else { 0.0 };
        glam::Vec3::new(self.columns[first][row], self.columns[first + 1][row], z)
    }

    /// What is given off by each row whose intensity, in this column, is above zero.
    pub(crate) fn emissions(
        &self,
        column: usize,
        dimensions: usize,
    ) -> impl Iterator<Item = (usize, Emission)> {
        let rows = self.column(column).iter().enumerate();
        rows.filter(|(_, intensity)| **intensity > 0.0).map(move |(row, &intensity)| {
            (row, Emission { at: self.vector(BodyColumns::POSITION, dimensions, row), intensity })
        })
    }

    #[inline]
    pub(crate) fn set_vector(
        &mut self,
        first: usize,
        dimensions: usize,
        row: usize,
        value: glam::Vec3,
    ) {
        self.columns[first][row] = value.x;
        self.columns[first + 1][row] = value.y;
        if dimensions == 3 {
            self.columns[first + 2][row] = value.z;
        }
    }
}

#[derive(Debug)]
pub(crate) struct Table {
    pub(crate) width: usize,
    /// Whatever moves a row must be a method, since it has to keep `rows` true.
    pub(crate) chunks: Vec<Chunk>,
    /// The row of each id. It is made when somebody first asks, so most runs never pay for it.
    rows: OnceLock<FxHashMap<u32, u32>>,
}

impl Clone for Table {
    fn clone(&self) -> Self {
        Self::of_chunks(self.width, self.chunks.clone())
    }
}

impl Table {
    pub(crate) fn new(width: usize) -> Self {
        Self::of_chunks(width, Vec::new())
    }

    pub(crate) fn of_chunks(width: usize, chunks: Vec<Chunk>) -> Self {
        Self { width, chunks, rows: OnceLock::new() }
    }

    /// A table from its ids and its columns, laid end to end.
    pub(crate) fn from_columns(width: usize, ids: &[u32], values: &[f32]) -> Self {
        let chunks = ids.chunks(BATCH).enumerate().map(|(index, batch)| {
            let mut chunk = Chunk::new(width);
            chunk.ids.extend(batch);
            for column in 0..width {
                chunk
                    .column_mut(column)
                    .copy_from_slice(&values[column * ids.len() + index * BATCH..][..batch.len()]);
            }
            chunk
        });
        Self::of_chunks(width, chunks.collect())
    }

    pub(crate) fn len(&self) -> usize {
        self.chunks.last().map_or(0, |last| (self.chunks.len() - 1) * BATCH + last.ids.len())
    }

    pub(crate) fn ids(&self) -> impl Iterator<Item = u32> {
        self.chunks.iter().flat_map(|chunk| chunk.ids.iter().copied())
    }

    pub(crate) fn values(&self, column: usize) -> impl Iterator<Item = f32> {
        self.chunks.iter().flat_map(move |chunk| chunk.column(column).iter().copied())
    }

    #[inline]
    pub(crate) fn row_of(&self, id: u32) -> Option<usize> {
        let rows = self.rows.get_or_init(|| {
            let mut rows = FxHashMap::with_capacity_and_hasher(self.len(), Default::default());
            rows.extend(self.ids().zip(0..));
            rows
        });
        rows.get(&id).map(|row| *row as usize)
    }

    /// The chunk that holds a row, and the row within that.
    #[inline]
    pub(crate) fn locate(&self, row: usize) -> (&Chunk, usize) {
        (&self.chunks[row / BATCH], row % BATCH)
    }

    #[inline]
    pub(crate) fn locate_mut(&mut self, row: usize) -> (&mut Chunk, usize) {
        (&mut self.chunks[row / BATCH], row % BATCH)
    }

    /// Makes `chunk` a copy of these rows.
    pub(crate) fn copy_out(&self, rows: &[usize], chunk: &mut Chunk) {
        chunk.ids.resize(rows.len(), 0);
        for (to, from) in rows.iter().enumerate() {
            chunk.copy_row(to, &self.chunks[from / BATCH], from % BATCH);
        }
    }

    /// Makes one of its rows a copy of the same agent's row in `chunk`.
    pub(crate) fn copy_in(&mut self, row: usize, chunk: &Chunk, chunk_row: usize) {
        self.chunks[row / BATCH].copy_row(row % BATCH, chunk, chunk_row);
    }

    /// Moves the agents of `newcomers` onto the end.
    pub(crate) fn append(&mut self, newcomers: Chunk) {
        let first_row = self.len() as u32;
        if let Some(rows) = self.rows.get_mut() {
            rows.extend(newcomers.ids.iter().copied().zip(first_row..));
        }
        let mut taken = 0;
        if let Some(last) = self.chunks.last_mut() {
            let start = last.ids.len();
            taken = newcomers.ids.len().min(BATCH - start);
            last.ids.extend(&newcomers.ids[..taken]);
            for (to, from) in last.columns.iter_mut().zip(&newcomers.columns) {
                to[start..start + taken].copy_from_slice(&from[..taken]);
            }
        }
        if taken < newcomers.ids.len() {
            let mut rest = newcomers;
            rest.ids.drain(..taken);
            rest.columns.iter_mut().for_each(|column| column.copy_within(taken.., 0));
            self.chunks.push(rest);
        }
    }

    /// Removes one row, which the last agent then fills.
    pub(crate) fn swap_remove(&mut self, row: usize) {
        let last = self.len() - 1;
        if let Some(rows) = self.rows.get_mut() {
            rows.insert(self.chunks[last / BATCH].ids[last % BATCH], row as u32);
            rows.remove(&self.chunks[row / BATCH].ids[row % BATCH]);
        }
        for column in 0..self.width {
            self.chunks[row / BATCH].columns[column][row % BATCH] =
                self.chunks[last / BATCH].columns[column][last % BATCH];
        }
        self.chunks[row / BATCH].ids[row % BATCH] = self.chunks[last / BATCH].ids[last % BATCH];
        self.chunks[last / BATCH].ids.pop();
        self.chunks.pop_if(|chunk| chunk.ids.is_empty());
    }

    /// Writes each agent's value of `column` to its place in `sorted`.
    pub(crate) fn scatter(&self, column: usize, places: &[u32], sorted: &mut [f32]) {
        for (chunk, places) in self.chunks.iter().zip(places.chunks(BATCH)) {
            places
                .iter()
                .zip(&chunk.columns[column])
                .for_each(|(place, value)| sorted[*place as usize] = *value);
        }
    }

    /// Moves each agent to its row in `places`, given the ids in their new order.
    pub(crate) fn reorder(&mut self, places: &[u32], ids: &[u32]) {
        self.rows.take();
        let mut columns: Vec<Vec<&mut [f32; BATCH]>> =
            (0..self.width).map(|_| Vec::new()).collect();
        for chunk in &mut self.chunks {
            columns.iter_mut().zip(&mut chunk.columns).for_each(|(all, part)| all.push(part));
        }
        // Each thread takes a run of columns, and so needs only one buffer.
        let share = self.width.div_ceil(threads::count());
        threads::for_each(columns.chunks_mut(share), |columns| {
            let mut sorted = vec![0.0; places.len()];
            for parts in columns {
                for (part, places) in parts.iter().zip(places.chunks(BATCH)) {
                    places
                        .iter()
                        .zip(&**part)
                        .for_each(|(place, value)| sorted[*place as usize] = *value);
                }
                for (part, values) in parts.iter_mut().zip(sorted.chunks(BATCH)) {
                    part[..values.len()].copy_from_slice(values);
                }
            }
        });
        for (chunk, ids) in self.chunks.iter_mut().zip(ids[..places.len()].chunks(BATCH)) {
            chunk.ids.copy_from_slice(ids);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A table in which each agent's one value is its id.
    fn numbered(ids: std::ops::Range<u32>) -> Table {
        let ids: Vec<u32> = ids.collect();
        Table::from_columns(1, &ids, &ids.iter().map(|id| *id as f32).collect::<Vec<_>>())
    }

    fn assert_holds(table: &Table, expected: impl Iterator<Item = u32>) {
        assert!(table.ids().zip(table.values(0)).all(|(id, value)| id as f32 == value));
        assert!(table.ids().enumerate().all(|(row, id)| table.row_of(id) == Some(row)));
        assert_eq!((0..600).filter_map(|id| table.row_of(id)).count(), table.len());
        let mut ids: Vec<_> = table.ids().collect();
        assert_eq!(ids.len(), table.len());
        ids.sort_unstable();
        assert_eq!(ids, expected.collect::<Vec<_>>());
    }

    #[test]
    fn rows_stay_whole_through_arrivals_departures_and_reordering() {
        let mut table = numbered(0..300);
        assert_holds(&table, 0..300);
        table.append(numbered(300..550).chunks.remove(0));
        assert_holds(&table, 0..550);

        for id in (0..550).filter(|id| id % 3 != 0) {
            table.swap_remove(table.row_of(id).unwrap());
        }
        assert_holds(&table, (0..550).step_by(3));

        let places: Vec<u32> = table.ids().map(|id| id / 3).collect();
        table.reorder(&places, &(0..550).step_by(3).collect::<Vec<_>>());
        assert!(table.ids().is_sorted());
        assert_holds(&table, (0..550).step_by(3));
    }
}
