//! Amounts on a lattice that moves with the air.
//!
//! Since the lattice itself drifts, wind neither smears nor loses anything: when it has moved a whole
//! cell, its contents are shifted by one. Diffusion is a backward Euler step along each axis, solved
//! without a subtraction, so it conserves and stays non-negative however long the step.

use limbic_sdk::prelude::*;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Voxels {
    space: Space,
    /// The distance between nodes, along each axis that the world has.
    spacing: Vec3,
    nodes: [usize; 3],
    /// Whether what the wind brings to a wall stays there.
    enclosed: bool,
}

impl Voxels {
    pub(crate) fn new(space: Space, cell: f32, enclosed: bool) -> Self {
        let cells = (space.size / cell).round().max(Vec3::ONE);
        // Between walls the lattice overhangs the world, so as to cover it wherever it has drifted to.
        let spare = |axis| if space.wraps || axis >= space.dimensions() { 0 } else { 2 };
        let nodes = [0, 1, 2].map(|axis| cells[axis] as usize + spare(axis));
        Self { space, spacing: space.size / cells, nodes, enclosed }
    }

    pub(crate) fn len(&self) -> usize {
        self.nodes.into_iter().fold(1, usize::saturating_mul)
    }

    /// The volume of a cell, which in a flat world is `depth` metres deep.
    pub(crate) fn volume(&self, depth: f32) -> f32 {
        self.spacing.x
            * self.spacing.y
            * if self.space.dimensions() == 3 { self.spacing.z } else { depth }
    }

    /// A bound on the share of an amount that is at any one node once it has diffused. `spread` is the diffusivity
    /// times the time, in square metres. Along each axis it is exact for one step, and √π too high after many.
    pub(crate) fn most_at_a_node(&self, spread: f32) -> f32 {
        let along = |axis: usize| {
            let share =
                1.0 / (1.0 + 4.0 * spread / (self.spacing[axis] * self.spacing[axis])).sqrt();
            (share + 1.0 / self.nodes[axis] as f32).min(1.0)
        };
        (0..self.space.dimensions()).map(along).product()
    }

    /// The nodes around a point, each with its share, when the lattice has moved `offset` cells.
    pub(crate) fn around(&self, point: Vec3, offset: Vec3) -> impl Iterator<Item = (usize, f32)> {
        let dimensions = self.space.dimensions();
        let mut sides = [[(0, 1.0), (0, 0.0)]; 3];
        for (axis, side) in sides.iter_mut().enumerate().take(dimensions) {
            let count = self.nodes[axis];
            let exact = (point[axis] + self.space.size[axis] / 2.0) / self.spacing[axis] + 1.0
                - offset[axis];
            let exact = if self.space.wraps {
                exact.rem_euclid(count as f32)
            } else {
                exact.clamp(0.0, (count - 1) as f32)
            };
            let share = exact.fract();
            *side = [(exact as usize % count, 1.0 - share), ((exact as usize + 1) % count, share)];
        }
        let [columns, rows, _] = self.nodes;
        (0..1_usize << dimensions).map(move |corner| {
            let side = |axis: usize| sides[axis][corner >> axis & 1];
            let (column, x_share) = side(0);
            let (row, y_share) = side(1);
            let (layer, z_share) = side(2);
            ((layer * rows + row) * columns + column, x_share * y_share * z_share)
        })
    }

    /// Moves the lattice on by `drift` metres, and gives the whole cells by which its contents must shift.
    pub(crate) fn drift(&self, offset: &mut Vec3, drift: Vec3) -> [i64; 3] {
        let mut shift = [0; 3];
        for (axis, cells) in shift.iter_mut().enumerate().take(self.space.dimensions()) {
            let moved = offset[axis] + drift[axis] / self.spacing[axis];
            *cells = moved.floor() as i64;
            offset[axis] = moved - moved.floor();
        }
        shift
    }

    /// Shifts the amounts by whole cells, and lets them diffuse. `spread` is the diffusivity times the
    /// length of the step, in square metres.
    pub(crate) fn shift_and_diffuse(&self, amounts: &mut [f32], shift: [i64; 3], spread: f32) {
        let mut stride = 1;
        for (axis, count) in self.nodes.into_iter().enumerate().take(self.space.dimensions()) {
            let ratio = f64::from(spread) / f64::from(self.spacing[axis] * self.spacing[axis]);
            let mut line = vec![0.0; count];
            let pivots = pivots(count, ratio);
            for slab in amounts.chunks_exact_mut(stride * count) {
                for first in 0..stride {
                    let nodes = slab[first..].iter().step_by(stride);
                    for (to, from) in line.iter_mut().zip(nodes) {
                        *to = f64::from(*from);
                    }
                    if line.iter().all(|amount| *amount == 0.0) {
                        continue;
                    }
                    if self.space.wraps {
                        line.rotate_right(shift[axis].rem_euclid(count as i64) as usize);
                        diffuse_round(&mut line, ratio);
                    } else {
                        self.shift_between_walls(&mut line, shift[axis]);
                        diffuse_between_walls(&mut line, ratio, &pivots);
                    }
                    let nodes = slab[first..].iter_mut().step_by(stride);
                    for (to, from) in nodes.zip(&line) {
                        *to = math::flush(*from as f32);
                    }
                }
            }
            stride *= count;
        }
    }

    /// Shifts a line that ends at walls.
    fn shift_between_walls(&self, line: &mut [f64], shift: i64) {
        let steps = shift.unsigned_abs().min(line.len() as u64) as usize;
        let last = line.len() - 1;
        let (vacated, wall) =
            if shift > 0 { (0..steps, last) } else { (last + 1 - steps..last + 1, 0) };
        if shift > 0 {
            line.rotate_right(steps)
        } else {
            line.rotate_left(steps)
        }
        let blown: f64 = line[vacated].iter_mut().map(std::mem::take).sum();
        line[wall] += if self.enclosed { blown } else { 0.0 };
    }
}

/// The reciprocals of the pivots of Thomas's algorithm, for a line whose ends pass nothing.
fn pivots(count: usize, ratio: f64) -> Vec<f64> {
    let mut capacity = 1.0;
    let pivot = |node| {
        let pivot = capacity + if node + 1 < count { ratio } else { 0.0 };
        capacity = 1.0 + ratio * capacity / pivot;
        1.0 / pivot
    };
    (0..count).map(pivot).collect()
}

fn diffuse_between_walls(line: &mut [f64], ratio: f64, pivots: &[f64]) {
    let mut carried = 0.0;
    for (amount, pivot) in line.iter_mut().zip(pivots) {
        *amount = (*amount + carried) * pivot;
        carried = *amount * ratio;
    }
    let mut next = 0.0;
    for (amount, pivot) in line.iter_mut().zip(pivots).rev() {
        *amount += ratio * pivot * next;
        next = *amount;
    }
}

/// On a ring the same step is two sweeps, one each way, that hand on a share of what they carry.
fn diffuse_round(line: &mut [f64], ratio: f64) {
    let handed = 2.0 * ratio / (1.0 + 2.0 * ratio + (1.0 + 4.0 * ratio).sqrt());
    let lap = libm::pow(handed, line.len() as f64);
    for _ in 0..2 {
        let mut carried =
            line.iter().fold(0.0, |carried, amount| (carried + amount) * handed) / (1.0 - lap);
        for amount in line.iter_mut() {
            let total = carried + *amount;
            *amount = total * (1.0 - handed);
            carried = total * handed;
        }
        line.reverse();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn puff(voxels: &Voxels, at: Vec3) -> Vec<f32> {
        let mut amounts = vec![0.0; voxels.len()];
        for (node, share) in voxels.around(at, Vec3::ZERO) {
            amounts[node] += share;
        }
        amounts
    }

    #[test]
    fn scent_is_conserved_and_never_negative_at_any_step_and_wind() {
        for case in 0..200 {
            let mut random = Random::keyed(1, case, 0, 0);
            let mut any = |least: f32, most: f32| least * libm::powf(most / least, random.unit());
            let size =
                Vec3::new(any(1.0, 30.0), any(1.0, 30.0), any(1.0, 10.0) * (case % 2) as f32);
            let voxels = Voxels::new(Space { size, wraps: case % 4 < 2 }, any(1.0, 4.0), true);
            let dt = any(1e-4, 3600.0);
            let diffusivity = any(1e-3, 1000.0);
            let wind = Vec3::new(any(0.01, 100.0), -any(0.01, 100.0), 0.0);
            let mut amounts = puff(&voxels, size * 0.3);
            let mut offset = Vec3::ZERO;
            for _ in 0..20 {
                let shift = voxels.drift(&mut offset, wind * dt);
                voxels.shift_and_diffuse(&mut amounts, shift, diffusivity * dt);
            }
            assert!(amounts.iter().all(|amount| (0.0..=1.0001).contains(amount)), "case {case}");
            let total: f64 = amounts.iter().copied().map(f64::from).sum();
            assert!((total - 1.0).abs() < 1e-5, "case {case}: {total}");
        }
    }

    /// The diffusion equation moves the mean by wind × t, and adds 2Dt to the variance.
    #[test]
    fn a_puff_drifts_and_spreads_as_the_diffusion_equation_says_whatever_the_step() {
        for (wraps, steps) in [(false, 1), (false, 50), (true, 1), (true, 50)] {
            let voxels = Voxels::new(Space { size: Vec3::new(200.0, 4.0, 0.0), wraps }, 1.0, false);
            let mut amounts = puff(&voxels, Vec3::ZERO);
            let mut offset = Vec3::ZERO;
            for _ in 0..steps {
                let shift = voxels.drift(&mut offset, Vec3::X * -7.5 / steps as f32);
                voxels.shift_and_diffuse(&mut amounts, shift, 10.0 / steps as f32);
            }
            let moment = |power: i32| -> f32 {
                let x = |node: usize| (node % voxels.nodes[0]) as f32 - 101.0 + offset.x + 7.5;
                amounts.iter().enumerate().map(|(node, amount)| amount * x(node).powi(power)).sum()
            };
            assert!(moment(1).abs() < 1e-3 && (moment(2) - 20.0).abs() < 1e-2, "{wraps} {steps}");
        }
    }

    #[test]
    fn wind_clears_an_open_field() {
        let voxels =
            Voxels::new(Space { size: Vec3::new(20.0, 20.0, 0.0), wraps: false }, 1.0, false);
        let mut amounts = puff(&voxels, Vec3::ZERO);
        voxels.shift_and_diffuse(&mut amounts, [0, 15, 0], 0.0);
        assert!(amounts.iter().all(|amount| *amount == 0.0));
    }
}
