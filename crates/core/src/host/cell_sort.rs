//! Counting-sorts a population by cell, into the columns that a [`Crowd`] shows.

use super::Grid;
use crate::{Crowd, LANES, Space};
use glam::Vec3;

/// A sorted copy of a population's public columns. Its buffers are reused from tick to tick.
#[derive(Clone, Debug, Default)]
pub struct CellSort {
    grid: Grid,
    /// Where each cell's agents start, and then where the last cell's end.
    starts: Vec<u32>,
    /// Where each agent went, in the order given.
    places: Vec<u32>,
    ids: Vec<u32>,
    columns: Vec<f32>,
}

/// A crowd as plain slices, which can cross the plugin boundary. The default has nobody in it.
#[derive(Clone, Copy, Debug, Default)]
pub struct CrowdParts<'a> {
    /// The cells.
    pub grid: Grid,
    /// Where each cell's agents start, and then where the last cell's end.
    pub starts: &'a [u32],
    /// The padded column of ids.
    pub ids: &'a [u32],
    /// The padded columns of position, velocity and any public signals, end to end.
    pub columns: &'a [f32],
    /// Which of those columns holds each signal that the model asked for.
    pub publics: &'a [u32],
}

impl<'a> CrowdParts<'a> {
    /// The view that models use.
    #[inline]
    pub fn crowd(self, space: Space) -> Crowd<'a> {
        Crowd {
            space,
            grid: self.grid,
            starts: self.starts,
            ids: self.ids,
            columns: self.columns,
            publics: self.publics,
        }
    }
}

impl CellSort {
    /// Starts on `count` agents. Write each one's [cell](Grid::cells_of) to the list that this gives, and
    /// then [`arrange`](Self::arrange) them.
    pub fn begin(&mut self, grid: Grid, count: usize) -> &mut [u32] {
        self.grid = grid;
        self.places.resize(count, 0);
        &mut self.places
    }

    /// Works out where each agent goes, and makes room for `width` columns. Within a cell, agents keep
    /// the order in which they were given.
    pub fn arrange(&mut self, width: usize) {
        // Counting two entries along lets each cell's cursor finish on the start of the next cell.
        self.starts.clear();
        self.starts.resize(self.grid.cells() + 2, 0);
        for cell in &self.places {
            self.starts[*cell as usize + 2] += 1;
        }
        let mut total = 0;
        for start in &mut self.starts {
            total += *start;
            *start = total;
        }
        for place in &mut self.places {
            let cursor = &mut self.starts[*place as usize + 1];
            *place = *cursor;
            *cursor += 1;
        }
        self.starts.pop();

        let padded = self.places.len() + LANES;
        if self.ids.len() != padded || self.columns.len() != padded * width {
            self.ids = vec![0; padded];
            self.columns = vec![0.0; padded * width];
        }
    }

    /// Where each agent goes, in the order in which they were given.
    pub fn places(&self) -> &[u32] {
        &self.places
    }

    /// The places, with the ids and the columns to be filled: `column[places[agent]] = value`.
    pub fn destinations(&mut self) -> (&[u32], &mut [u32], std::slice::ChunksExactMut<'_, f32>) {
        let padded = self.ids.len();
        (&self.places, &mut self.ids, self.columns.chunks_exact_mut(padded))
    }

    /// Once the ids and columns are filled, turns a column into the bits of the agents' indices, in rising order
    /// of its values and then of id.
    pub fn rank(&mut self, column: usize) {
        let values = &mut self.columns[column * self.ids.len()..][..self.places.len()];
        let mut order: Vec<(f32, u32, u32)> = values
            .iter()
            .zip(&self.ids)
            .zip(0..)
            .map(|((value, id), index)| (*value, *id, index))
            .collect();
        order.sort_unstable_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
        for (value, (.., index)) in values.iter_mut().zip(order) {
            *value = f32::from_bits(index);
        }
    }

    /// Sorts bare points, each with its index as its id, for searches of about `radius`.
    pub fn sort_points(&mut self, space: &Space, radius: f32, points: &[Vec3]) {
        let grid = Grid::new(space, radius, points.len() * 4);
        let axes: Vec<Vec<f32>> = (0..space.dimensions())
            .map(|axis| points.iter().map(|point| point[axis]).collect())
            .collect();
        let axes: Vec<_> = axes.iter().map(Vec::as_slice).collect();
        grid.cells_of(space, &axes, self.begin(grid, points.len()));
        self.arrange(axes.len());
        let (places, ids, columns) = self.destinations();
        for (place, id) in places.iter().zip(0..) {
            ids[*place as usize] = id;
        }
        for (axis, column) in columns.enumerate() {
            for (place, point) in places.iter().zip(points) {
                column[*place as usize] = point[axis];
            }
        }
    }

    /// Becomes a crowd of one cell, which holds these members of `other`. It must be told which columns are
    /// [ranked](Self::rank).
    pub fn copy_members(
        &mut self,
        other: &Self,
        space: &Space,
        members: &[usize],
        ranked: &[usize],
    ) {
        let width = other.columns.len().checked_div(other.ids.len()).unwrap_or(0);
        self.begin(Grid::new(space, f32::MAX, 1), members.len()).fill(0);
        self.arrange(width);
        for (to, from) in members.iter().enumerate() {
            self.ids[to] = other.ids[*from];
            for column in 0..width {
                self.columns[column * self.ids.len() + to] =
                    other.columns[column * other.ids.len() + from];
            }
        }
        for column in ranked {
            let order = &other.columns[column * other.ids.len()..][..other.places.len()];
            let is_at = |index: &f32| members.iter().position(|at| *at == index.to_bits() as usize);
            for (rank, index) in order.iter().filter_map(is_at).enumerate() {
                self.columns[column * self.ids.len() + rank] = f32::from_bits(index as u32);
            }
        }
    }

    /// The sorted population.
    pub fn parts(&self) -> CrowdParts<'_> {
        CrowdParts {
            grid: self.grid,
            starts: &self.starts,
            ids: &self.ids,
            columns: &self.columns,
            publics: &[],
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Random;
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    prop_compose! {
        fn spaces()(width in 0.0f32..5.0, depth in 0.0f32..5.0, height in prop::option::of(0.0f32..3.0), wraps: bool) -> Space {
            let metres = |exponent: f32| 10f32.powf(exponent);
            Space { size: Vec3::new(metres(width), metres(depth), height.map_or(0.0, metres)), wraps }
        }
    }

    /// A cluster that may straddle edges, with some of it on whole metres so that distances tie.
    fn cluster(space: &Space, seed: u64, count: usize, spread: f32) -> Vec<Vec3> {
        let mut random = Random::keyed(seed, 0, 0, 0);
        let mut offset = || Vec3::from_array([(); 3].map(|()| random.between(-0.5, 0.5)));
        let centre = (offset() * 4.0).round() * 0.25 * space.size;
        let point = |index: usize| {
            let point = centre + offset() * spread;
            space.confine(if index.is_multiple_of(3) { point.round() } else { point })
        };
        (0..count).map(point).collect()
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 400, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

        #[test]
        fn neighbour_search_equals_brute_force(
            space in spaces(), seed: u64, count in 0usize..120, spread in 0.0f32..80.0,
            cell in 0.2f32..40.0, radius in 0u8..30,
        ) {
            let points = cluster(&space, seed, count, spread);
            let radius = f32::from(radius);
            let mut sort = CellSort::default();
            sort.sort_points(&space, cell, &points);
            let crowd = sort.parts().crowd(space);
            for (me, point) in (0..).zip(&points) {
                let distance = |id: &u32| space.offset(*point, points[*id as usize]).length_squared();
                let expected: Vec<u32> = (0..count as u32).filter(|id| distance(id) <= radius * radius).collect();
                let mut found = Vec::new();
                crowd.within(*point, radius, |neighbour| found.push(neighbour.id));
                found.sort_unstable();
                prop_assert_eq!(found, expected);

                let nearest = (0..count as u32).filter(|id| *id != me).min_by(|a, b| distance(a).total_cmp(&distance(b)));
                prop_assert_eq!(crowd.nearest(*point, f32::MAX, |other| other.id != me).map(|other| other.id), nearest);
            }
        }
    }

    #[test]
    fn a_flock_in_a_vast_world_keeps_small_cells_and_a_small_table() {
        let space = Space { size: Vec3::new(100_000.0, 100_000.0, 0.0), wraps: true };
        let points = cluster(&space, 3, 10_000, 316.0);
        let mut sort = CellSort::default();
        sort.sort_points(&space, 10.0, &points);
        assert!(sort.starts.len() <= 40_001);
        let mut candidates = 0;
        for point in &points {
            sort.parts().crowd(space).spans(*point, 10.0, |span| candidates += span.len());
        }
        assert!(candidates / points.len() < 100, "{} candidates each", candidates / points.len());
    }
}
