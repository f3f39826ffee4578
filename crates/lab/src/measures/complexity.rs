//! The complexity of section 3 of Delgado-Mata and Aylett, "Fear and the behaviour of virtual flocking
//! animals", after Wright, Smith, Danek and Greenway.

use super::Sample;
use limbic_core::Random;
use nalgebra::DMatrix;
use serde::{Deserialize, Serialize};

/// The most agents in the matrix: those with the lowest ids in the first frame that has any.
pub(super) const MOST_AGENTS: usize = 64;
/// The most frames. A longer run keeps every second frame, then every fourth, and so on.
const MOST_FRAMES: usize = 2048;

/// A bounded sample of a population's trajectories.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Trajectories {
    ids: Vec<u32>,
    /// For each frame that is kept, each agent's x, y, vx and vy, if it was there.
    rows: Vec<Vec<Option<[f32; 4]>>>,
    frames: u64,
    /// One frame is kept in every 2 to this power.
    thinning: u32,
}

impl Trajectories {
    pub(super) fn observe(&mut self, frame: &[Sample]) {
        if self.ids.is_empty() {
            self.ids = frame.iter().map(|sample| sample.id).collect();
            self.ids.sort_unstable();
            self.ids.truncate(MOST_AGENTS);
            self.ids.shrink_to_fit();
        }
        let mut row = vec![None; self.ids.len()];
        for Sample { id, position, velocity } in
            frame.iter().filter(|sample| Some(&sample.id) <= self.ids.last())
        {
            if let Ok(column) = self.ids.binary_search(id) {
                row[column] = Some([position.x, position.y, velocity.x, velocity.y]);
            }
        }
        // A frame with none of them is a time when they were away, and says nothing about their motion.
        if row.iter().all(Option::is_none) {
            return;
        }
        if self.frames.is_multiple_of(1 << self.thinning) {
            if self.rows.len() == MOST_FRAMES {
                self.rows = std::mem::take(&mut self.rows).into_iter().step_by(2).collect();
                self.thinning += 1;
            }
            self.rows.push(row);
        }
        self.frames += 1;
    }

    /// The paper's matrix A. An agent that is missing from any of its frames is left out.
    pub(super) fn matrix(&self) -> DMatrix<f64> {
        let whole: Vec<usize> = (0..self.ids.len())
            .filter(|agent| self.rows.iter().all(|row| row[*agent].is_some()))
            .collect();
        DMatrix::from_fn(self.rows.len(), 4 * whole.len(), |frame, column| {
            self.rows[frame][whole[column / 4]].map_or(0.0, |sample| sample[column % 4].into())
        })
    }
}

/// The singular values of a matrix, as it is and with each column's mean removed, in falling order.
#[derive(Debug, Default)]
pub(super) struct Spectra {
    pub(super) plain: Vec<f64>,
    pub(super) centred: Vec<f64>,
}

impl Spectra {
    /// One factorisation serves both. If the centred matrix is QR, it has the singular values of the small
    /// R. Its columns are orthogonal to a constant, so putting the means back only adds one row to R.
    pub(super) fn of(mut matrix: DMatrix<f64>) -> Self {
        if matrix.is_empty() {
            return Self::default();
        }
        let weight = (matrix.nrows() as f64).sqrt();
        let means = matrix.row_mean() * weight;
        for mut column in matrix.column_iter_mut() {
            // Subtracting the first value first leaves a constant column exactly zero.
            let first = column[0];
            column.add_scalar_mut(-first);
            column.add_scalar_mut(-column.mean());
        }
        let triangle = matrix.qr().unpack_r();
        let rank = triangle.nrows();
        let mut whole = triangle.clone().insert_row(rank, 0.0);
        whole.set_row(rank, &means);
        let values = |matrix| singular_values(matrix).into_iter().take(rank).collect();
        Self { plain: values(whole), centred: values(triangle) }
    }
}

/// In falling order.
///
/// Where many columns are exact multiples of one, as for agents at rest, the factorisation can underflow and never
/// end. Noise at the level of rounding breaks the tie.
fn singular_values(matrix: DMatrix<f64>) -> Vec<f64> {
    let most_rounds = 30 * matrix.ncols();
    let attempt =
        |matrix: DMatrix<f64>| matrix.try_svd(false, false, 5.0 * f64::EPSILON, most_rounds);
    let shaken = || {
        let (mut random, size) = (Random::keyed(0, 0, 0, 0), matrix.amax() * 1e-14);
        attempt(matrix.map(|entry| entry + size * f64::from(random.between(-1.0, 1.0))))
    };
    let found = attempt(matrix.clone()).or_else(shaken);
    found.map(|svd| svd.singular_values.data.into()).unwrap_or_default()
}

/// Ω = 2 to the entropy, in bits, of the singular values once they are normalised to sum to 1.
pub(super) fn complexity(singular_values: &[f64]) -> Option<f64> {
    let total: f64 = singular_values.iter().sum();
    let shares = singular_values.iter().map(|value| value / total).filter(|share| *share > 0.0);
    (total > 0.0).then(|| libm::exp2(-shares.map(|share| share * libm::log2(share)).sum::<f64>()))
}

#[cfg(test)]
mod tests {
    use super::*;
    use glam::Vec3;

    #[test]
    fn the_worked_values() {
        assert!((complexity(&[3.0, 1.0]).unwrap() - 1.75477).abs() < 1e-5);
        assert!((complexity(&[2.5; 7]).unwrap() - 7.0).abs() < 1e-9);
        assert_eq!(complexity(&[0.0, 0.0]), None);
    }

    #[test]
    fn the_shortcut_gives_the_singular_values_of_tall_and_wide_matrices() {
        for (rows, columns) in [(40, 8), (5, 12), (1, 4)] {
            let entry =
                |row: usize, column: usize| libm::sin((row * row + 7 * column * row) as f64);
            let matrix = DMatrix::from_fn(rows, columns, |row, column| entry(row, column) + 3.0);
            let direct = matrix.clone().svd(false, false).singular_values;
            let plain = Spectra::of(matrix).plain;
            assert_eq!(plain.len(), direct.len());
            assert!(plain.iter().zip(&direct).all(|(got, direct)| (got - direct).abs() < 1e-9));
        }
        let still = Spectra::of(DMatrix::repeat(9, 4, 0.1));
        assert_eq!(complexity(&still.centred), None);
    }

    #[test]
    fn all_who_are_at_rest_add_one_singular_value_between_them() {
        for moving in [1, 2, 5, 20] {
            let entry = |row: usize, column: usize| match column {
                _ if column % 41 < moving && column < 82 => {
                    libm::sin((row * row + 7 * column * row) as f64)
                }
                _ if column % 4 < 2 => libm::cos(column as f64),
                _ => 0.0,
            };
            let matrix = DMatrix::from_fn(260, 256, entry);
            let plain = Spectra::of(matrix.clone()).plain;
            let squares: f64 = plain.iter().map(|value| value * value).sum();
            assert!((squares / matrix.norm_squared() - 1.0).abs() < 1e-9, "{moving}");
            assert_eq!(plain.iter().filter(|value| **value > 1e-6).count(), 2 * moving + 1);
        }
    }

    #[test]
    fn a_long_run_is_thinned_evenly_and_an_agent_that_leaves_is_dropped() {
        let mut trajectories = Trajectories::default();
        for step in 0..10_000 {
            let present = (0..100).filter(|id| *id != 5 || step < 9000);
            let frame: Vec<_> = present
                .map(|id| Sample { id, position: Vec3::X * step as f32, velocity: Vec3::X })
                .collect();
            trajectories.observe(&frame);
        }
        let matrix = trajectories.matrix();
        assert_eq!(matrix.shape(), (1250, 4 * 63));
        assert!(
            matrix.column(0).iter().zip((0..).step_by(8)).all(|(x, step)| *x == f64::from(step))
        );
    }
}
