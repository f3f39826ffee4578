//! The sum of all clouds at ground level, on a lattice, so that a sniff costs the same however many
//! clouds there are.
//!
//! The lattice is kept in square tiles, and only those that some cloud touches exist. Memory follows
//! the area that smells, not the size of the world.

use crate::cloud::profile;
use limbic_sdk::prelude::*;

/// Nodes along the side of a tile.
const SIDE: i32 = 16;

pub(crate) type Tile = [[f32; SIDE as usize]; SIDE as usize];

/// A slot of the open-addressed directory of tiles.
#[derive(Clone, Copy, Pod, Zeroable)]
#[bytemuck(crate = "bytemuck")]
#[repr(C)]
pub(crate) struct Slot {
    key: [i32; 2],
    /// One more than the tile's index. Zero marks a free slot.
    tile: u32,
}

/// The slot that holds `key`, or the free one where it belongs. The directory is a power of two long,
/// and never full.
#[inline]
fn probe(directory: &[Slot], key: [i32; 2]) -> usize {
    let hash =
        (key[0] as u32).wrapping_mul(0x9e37_79b1) ^ (key[1] as u32).wrapping_mul(0x85eb_ca77);
    let mut index = (hash ^ (hash >> 15)) as usize;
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
}

impl Lattice {
    /// A lattice no coarser than `spacing`. In a wrapping world it is a whole number of tiles across.
    pub(crate) fn new(space: &Space, spacing: f32) -> Self {
        if !space.wraps {
            return Self { spacing: Vec2::splat(spacing), period: None };
        }
        let tiles = (space.size.truncate() / (spacing * SIDE as f32)).ceil();
        Self {
            spacing: space.size.truncate() / (tiles * SIDE as f32),
            period: Some(tiles.as_ivec2().to_array()),
        }
    }

    pub(crate) fn finest(&self) -> f32 {
        self.spacing.min_element()
    }

    #[inline]
    fn key(&self, tile: [i32; 2]) -> [i32; 2] {
        self.period.map_or(tile, |period| [0, 1].map(|axis| tile[axis].rem_euclid(period[axis])))
    }

    /// Adds a cloud.
    pub(crate) fn lay(&self, ground: &mut Ground, centre: Vec2, radius: f32, peak: f32) {
        let (centre, reach) = (centre / self.spacing, radius / self.spacing);
        let (first, last) = ((centre - reach).as_ivec2() - 1, (centre + reach).as_ivec2() + 1);
        let squared = |axis: usize, node: i32| {
            let offset = (node as f32 - centre[axis]) / reach[axis];
            offset * offset
        };
        for tile_x in first.x.div_euclid(SIDE)..=last.x.div_euclid(SIDE) {
            let across: [f32; SIDE as usize] =
                std::array::from_fn(|node| squared(0, tile_x * SIDE + node as i32));
            for tile_y in first.y.div_euclid(SIDE)..=last.y.div_euclid(SIDE) {
                let tile = ground.tile(self.key([tile_x, tile_y]));
                for node in first.y.max(tile_y * SIDE)..=last.y.min(tile_y * SIDE + SIDE - 1) {
                    let (along, row) =
                        (squared(1, node), &mut tile[node.rem_euclid(SIDE) as usize]);
                    row.iter_mut()
                        .zip(across)
                        .for_each(|(value, across)| *value += peak * profile(across + along));
                }
            }
        }
    }

    /// The concentration at a point, interpolated between the four nodes around it.
    #[inline]
    pub(crate) fn sample(&self, directory: &[Slot], tiles: &[Tile], point: Vec2) -> f32 {
        let exact = point / self.spacing;
        let [x, y] =
            exact.to_array().map(|coordinate| coordinate as i32 - i32::from(coordinate < 0.0));
        let tile = |x: i32, y: i32| {
            let slot =
                directory[probe(directory, self.key([x.div_euclid(SIDE), y.div_euclid(SIDE)]))];
            slot.tile.checked_sub(1).map(|index| &tiles[index as usize])
        };
        let own = tile(x, y);
        let node = |right: i32, up: i32| {
            let (column, row) = ((x + right).rem_euclid(SIDE), (y + up).rem_euclid(SIDE));
            let tile = if column >= right && row >= up { own } else { tile(x + right, y + up) };
            tile.map_or(0.0, |tile| tile[row as usize][column as usize])
        };
        let share = exact - Vec2::new(x as f32, y as f32);
        let [below, above] = [0, 1].map(|up| node(0, up) * (1.0 - share.x) + node(1, up) * share.x);
        below * (1.0 - share.y) + above * share.y
    }
}

/// The tiles of one odour. With no clouds, both lists are empty.
#[derive(Default)]
pub(crate) struct Ground {
    pub(crate) directory: Vec<Slot>,
    pub(crate) tiles: Vec<Tile>,
}

impl Ground {
    pub(crate) fn clear(&mut self) {
        self.directory.clear();
        self.tiles.clear();
    }

    fn tile(&mut self, key: [i32; 2]) -> &mut Tile {
        if self.directory.len() <= 2 * self.tiles.len() {
            let larger = vec![Slot::zeroed(); (2 * self.directory.len()).max(16)];
            for slot in std::mem::replace(&mut self.directory, larger)
                .into_iter()
                .filter(|slot| slot.tile != 0)
            {
                let index = probe(&self.directory, slot.key);
                self.directory[index] = slot;
            }
        }
        let index = probe(&self.directory, key);
        if self.directory[index].tile == 0 {
            self.tiles.push(Tile::zeroed());
            self.directory[index] = Slot { key, tile: self.tiles.len() as u32 };
        }
        &mut self.tiles[self.directory[index].tile as usize - 1]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_cloud_by_a_wrapping_edge_is_smelt_across_it() {
        let lattice = Lattice::new(&Space { size: Vec3::new(100.0, 100.0, 0.0), wraps: true }, 0.5);
        let mut ground = Ground::default();
        lattice.lay(&mut ground, Vec2::new(48.0, 0.0), 8.0, 1.0);
        let smell = |x| lattice.sample(&ground.directory, &ground.tiles, Vec2::new(x, 0.0));
        assert!((smell(44.0) - 0.5625).abs() < 0.01);
        assert!((smell(-48.0) - 0.5625).abs() < 0.01);
        assert_eq!(smell(0.0), 0.0);
    }
}
