//! The sum of all clouds at ground level, on a lattice, so that a sample costs the same however many
//! clouds there are.
//!
//! The lattice is kept in square tiles, and only those that some cloud touches exist. Memory follows
//! the area that smells, not the size of the world. A wide cloud is drawn on a coarser lattice, which is
//! then added to the finer, so that it costs no more than a small one.

use crate::cloud::{Cloud, hash_square};
use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, f32x16};
use limbic_sdk::prelude::*;

/// Cells along the side of a tile. It has its own copy of the nodes along each edge, so that it can be
/// sampled and refined alone.
const CELLS: i32 = 15;
const NODES: usize = CELLS as usize + 1;
/// A cloud is drawn on the coarsest lattice that has this many steps across its radius.
const FEWEST_STEPS: f32 = 4.0;

pub(crate) type Tile = [[f32; NODES]; NODES];

/// A slot of the open-addressed directory of tiles.
#[memory]
pub(crate) struct DirectorySlot {
    key: [i32; 2],
    /// One more than the tile's index. Zero marks a free slot.
    tile: u32,
}

/// The slot that holds `key`, or the free one where it belongs. The directory is a power of two long,
/// and never full.
#[inline]
fn probe(directory: &[DirectorySlot], key: [i32; 2]) -> usize {
    let mut index = (hash_square(key.map(i32::cast_unsigned)) >> 8) as usize;
    loop {
        index &= directory.len() - 1;
        if directory[index].tile == 0 || directory[index].key == key {
            return index;
        }
        index += 1;
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Lattice {
    spacing: Vec2,
    /// In a wrapping world, the number of tiles after which the lattice repeats.
    period: Option<[i32; 2]>,
    /// How many times it can be made twice as coarse.
    doublings: u32,
}

/// Rounds down a number within ±4 million, though a whole one may go one lower. Unlike a cast, it is
/// vectorised.
#[inline(always)]
fn floor(exact: f32) -> i32 {
    /// Adding 1.5·2²³ rounds a number to a whole one, and leaves that in the low bits.
    const ROUNDER: f32 = 12_582_912.0;
    ((exact - 0.5).clamp(-4e6, 4e6) + ROUNDER).to_bits() as i32 - ROUNDER.to_bits() as i32
}

impl Lattice {
    /// A lattice no coarser than `spacing`, for clouds of up to about the radius `widest`. In a wrapping
    /// world it is a whole number of tiles across, however coarse it is made.
    pub(crate) fn new(space: &Space, spacing: f32, widest: f32) -> Self {
        let doublings = |times: f32| (times as u32).max(1).ilog2();
        let wanted = doublings(widest / (FEWEST_STEPS * spacing));
        if !space.wraps {
            return Self { spacing: Vec2::splat(spacing), period: None, doublings: wanted };
        }
        let tiles = space.size.truncate() / (spacing * CELLS as f32);
        let doublings = wanted.min(doublings(tiles.min_element()));
        let tiles = (tiles / (1 << doublings) as f32).ceil() * (1 << doublings) as f32;
        let spacing = space.size.truncate() / (tiles * CELLS as f32);
        Self { spacing, period: Some(tiles.as_ivec2().to_array()), doublings }
    }

    pub(crate) fn finest(&self) -> f32 {
        self.spacing.min_element()
    }

    #[inline(always)]
    fn key(&self, tile: [i32; 2]) -> [i32; 2] {
        self.period.map_or(tile, |period| [0, 1].map(|axis| tile[axis].rem_euclid(period[axis])))
    }

    /// Adds some groups of clouds, each group with its radius.
    pub(crate) fn draw(&self, tile_map: &mut TileMap, groups: &[(f32, &[Cloud])]) {
        let is_wide = |radius: f32| {
            self.doublings > 0 && radius >= 2.0 * FEWEST_STEPS * self.spacing.max_element()
        };
        let (wide, narrow): (Vec<_>, Vec<_>) =
            groups.iter().partition(|(radius, _)| is_wide(*radius));
        if !wide.is_empty() {
            let period = self.period.map(|period| period.map(|tiles| tiles / 2));
            let mut coarse = TileMap::default();
            Self { spacing: self.spacing * 2.0, period, doublings: self.doublings - 1 }
                .draw(&mut coarse, &wide);
            tile_map.refine(&coarse);
        }
        let simd_level = if math::plain_vectors() { Level::baseline() } else { Level::new() };
        for (radius, clouds) in narrow {
            dispatch!(simd_level, simd => self.add_clouds(simd, tile_map, radius, clouds));
        }
    }

    /// Adds the [profile](crate::cloud::profile) of each cloud, a row of a tile at a time.
    #[inline(always)]
    fn add_clouds<S: Simd>(&self, simd: S, tile_map: &mut TileMap, radius: f32, clouds: &[Cloud]) {
        let scale = self.spacing.recip();
        let reach = radius / self.spacing;
        let step = reach.recip();
        let nodes = f32x16::from_fn(simd, |node| node as f32);
        for cloud in clouds {
            let centre = cloud.centre * scale;
            let peak = cloud.peak(radius);
            let node_below = |point: Vec2| [floor(point.x), floor(point.y)];
            let first = node_below(centre - reach);
            let last = node_below(centre + reach);
            for tile_y in first[1].div_euclid(CELLS)..last[1].div_euclid(CELLS) + 1 {
                let along = (nodes + ((tile_y * CELLS) as f32 - centre.y)) * step.y;
                let along = along * along;
                let row_after =
                    |node: i32| (node + 1 - tile_y * CELLS).clamp(0, CELLS + 1) as usize;
                let from = row_after(first[1]);
                let to = row_after(last[1]);
                for tile_x in first[0].div_euclid(CELLS)..last[0].div_euclid(CELLS) + 1 {
                    let across = (nodes + ((tile_x * CELLS) as f32 - centre.x)) * step.x;
                    let room = f32x16::splat(simd, 1.0) - across * across;
                    let tile = tile_map.tile(self.key([tile_x, tile_y]));
                    for (row, along) in tile[from..to].iter_mut().zip(&along.as_slice()[from..to]) {
                        let inside = (room - *along).max(0.0);
                        (f32x16::from_slice(simd, row) + inside * inside * peak).store_slice(row);
                    }
                }
            }
        }
    }

    /// The concentration at up to a batch of points, less `drift`, interpolated between the four nodes
    /// around each. Taking each step for all of them lets the waits for memory overlap.
    pub(crate) fn sample(
        &self,
        directory: &[DirectorySlot],
        tiles: &[Tile],
        points: &[Vec3],
        drift: Vec2,
        values: &mut [f32],
    ) {
        let mut keys = [[0; BATCH]; 2];
        let mut nodes = [[0; BATCH]; 2];
        let mut shares = [[0.0; BATCH]; 2];
        let count = points.len().min(BATCH);
        math::with_simd(
            #[inline(always)]
            || {
                for axis in 0..2 {
                    let scale = 1.0 / self.spacing[axis];
                    let drift = drift[axis];
                    for row in 0..count {
                        let exact = (points[row].to_array()[axis] - drift) * scale;
                        let node = floor(exact);
                        let tile = floor(exact).div_euclid(CELLS);
                        keys[axis][row] = tile;
                        nodes[axis][row] = node - tile * CELLS;
                        shares[axis][row] = (exact - node as f32).clamp(0.0, 1.0);
                    }
                }
            },
        );
        let mut numbers = [0; BATCH];
        for (row, number) in numbers[..count].iter_mut().enumerate() {
            *number = directory[probe(directory, self.key([keys[0][row], keys[1][row]]))].tile;
        }
        for (row, value) in values[..count].iter_mut().enumerate() {
            let tile = tiles
                .get((numbers[row] as usize).wrapping_sub(1))
                .unwrap_or(&[[0.0; NODES]; NODES]);
            let x = nodes[0][row] as usize;
            let y = nodes[1][row] as usize;
            let between = |from: f32, to: f32, axis: usize| from + (to - from) * shares[axis][row];
            *value = between(
                between(tile[y][x], tile[y][x + 1], 0),
                between(tile[y + 1][x], tile[y + 1][x + 1], 0),
                1,
            );
        }
    }

    #[cfg(test)]
    pub(crate) fn at(&self, tile_map: &TileMap, point: Vec2) -> f32 {
        let mut value = [0.0];
        self.sample(
            &tile_map.directory,
            &tile_map.tiles,
            &[point.extend(0.0)],
            Vec2::ZERO,
            &mut value,
        );
        value[0]
    }
}

/// The tiles of one odour. With no clouds, both lists are empty.
#[derive(Default)]
pub(crate) struct TileMap {
    pub(crate) directory: Vec<DirectorySlot>,
    pub(crate) tiles: Vec<Tile>,
}

impl TileMap {
    pub(crate) fn clear(&mut self) {
        self.directory.clear();
        self.tiles.clear();
    }

    /// Adds a lattice of twice the spacing. Each of its tiles covers four of ours.
    fn refine(&mut self, coarse: &Self) {
        let doubled = |row: &[f32; NODES]| -> [f32; 2 * NODES - 1] {
            std::array::from_fn(|node| (row[node / 2] + row[node.div_ceil(2)]) * 0.5)
        };
        // In the order in which they were made, so that tiles which lie together stay so in memory.
        let mut slots: Vec<_> = coarse.directory.iter().filter(|slot| slot.tile != 0).collect();
        slots.sort_unstable_by_key(|slot| slot.tile);
        for (slot, tile) in slots.into_iter().zip(&coarse.tiles) {
            let rows = tile.each_ref().map(doubled);
            for [right, up] in [[0, 0], [1, 0], [0, 1], [1, 1]] {
                let fine = self.tile([2 * slot.key[0] + right, 2 * slot.key[1] + up]);
                for (row, node) in fine.iter_mut().zip((up * CELLS) as usize..) {
                    let left = (right * CELLS) as usize;
                    let below = &rows[node / 2][left..][..NODES];
                    let above = &rows[node.div_ceil(2)][left..][..NODES];
                    *row =
                        std::array::from_fn(|node| row[node] + (below[node] + above[node]) * 0.5);
                }
            }
        }
    }

    #[inline(always)]
    fn tile(&mut self, key: [i32; 2]) -> &mut Tile {
        let known =
            (!self.directory.is_empty()).then(|| self.directory[probe(&self.directory, key)].tile);
        let number = known.filter(|number| *number != 0).unwrap_or_else(|| self.add_tile(key));
        &mut self.tiles[number as usize - 1]
    }

    #[cold]
    fn add_tile(&mut self, key: [i32; 2]) -> u32 {
        if self.directory.len() <= 4 * self.tiles.len() {
            let larger = vec![DirectorySlot::zeroed(); (2 * self.directory.len()).max(16)];
            for slot in std::mem::replace(&mut self.directory, larger) {
                if slot.tile != 0 {
                    let index = probe(&self.directory, slot.key);
                    self.directory[index] = slot;
                }
            }
        }
        self.tiles.push(Tile::zeroed());
        let index = probe(&self.directory, key);
        self.directory[index] = DirectorySlot { key, tile: self.tiles.len() as u32 };
        self.tiles.len() as u32
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_cloud_by_a_wrapping_edge_is_smelt_across_it() {
        let space = Space { size: Vec3::new(100.0, 100.0, 0.0), wraps: true };
        let lattice = Lattice::new(&space, 0.25, 2.0);
        let mut tile_map = TileMap::default();
        let cloud = Cloud { centre: Vec2::new(48.0, 0.0), amount: 1.0 };
        lattice.draw(&mut tile_map, &[(8.0, &[Cloud { amount: 1.0 / cloud.peak(8.0), ..cloud }])]);
        let smell = |x| lattice.at(&tile_map, Vec2::new(x, 0.0));
        assert!((smell(44.0) - 0.5625).abs() < 0.01);
        assert!((smell(-48.0) - 0.5625).abs() < 0.01);
        assert_eq!(smell(0.0), 0.0);
    }
}
