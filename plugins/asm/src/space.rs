//! Section IV-A2's affective states space: affects are points, and the nearest to the state wins.

use crate::dimension::Dimension;
use limbic_sdk::prelude::*;

/// Where one affect lies along one dimension.
struct Coordinate {
    prototype: Formula,
    deviation: Option<Deviation>,
    place: Register,
}

/// An agent's own departure from a prototype.
#[derive(Clone, Copy)]
struct Deviation {
    /// From −1 to 1.
    amount: Register,
    /// Keying the draw by name leaves personalities as they were when a row or a dimension is added.
    purpose: u64,
}

pub(crate) struct AffectSpace {
    /// A row for each affect.
    table: Vec<Vec<Coordinate>>,
    jitter: Input,
    commitment: Input,
}

impl AffectSpace {
    pub(crate) fn new(
        affects: &IndexMap<String, Vec<Curve>>,
        jitter: &Curve,
        commitment: &Curve,
        dimensions: &[Dimension],
        setup: &mut Setup<'_>,
    ) -> Result<Self, Problem> {
        let jittered = jitter.as_constant() != Some(0.0);
        let mut table = Vec::new();
        for (affect, point) in affects {
            check(point, dimensions).map_err(|problem| problem.under(&["affects", affect]))?;
            let row =
                point.iter().zip(dimensions).map(|(curve, Dimension { name, .. })| Coordinate {
                    prototype: setup.formula(curve),
                    deviation: jittered.then(|| Deviation {
                        amount: setup.register(),
                        purpose: Random::purpose(&format!("{affect}.{name}")),
                    }),
                    place: setup.scratch(),
                });
            table.push(row.collect());
        }
        Ok(Self { table, jitter: setup.curve(jitter), commitment: setup.curve(commitment) })
    }

    /// Section VIII-B: a personality, by varying the affects within a limited range of a prototype.
    pub(crate) fn draw_personality(&self, agent: Agent<'_>) {
        let seed = agent.random().bits();
        for Deviation { amount, purpose } in
            self.table.iter().flatten().filter_map(|entry| entry.deviation)
        {
            agent.set(amount, Random::keyed(seed, 0, 0, purpose).between(-1.0, 1.0));
        }
    }

    /// Works out each agent's own table, for [`Self::place`] and [`Self::nearest`].
    #[inline(always)]
    pub(crate) fn lay_out(&self, batch: &Batch<'_>, dimensions: &[Dimension]) {
        for (coordinate, dimension) in self.table.iter().flat_map(|row| row.iter().zip(dimensions))
        {
            let mut places = coordinate.prototype.evaluate(batch);
            let limits = dimension.limits;
            if let Some(deviation) = coordinate.deviation {
                let shifts = batch.values(deviation.amount).zip(batch.values(self.jitter));
                for (place, (deviation, jitter)) in places.iter_mut().zip(shifts) {
                    *place += deviation * jitter;
                }
            }
            batch.fill(coordinate.place, places.iter().map(|place| limits.clamp(*place)));
        }
    }

    /// The column of where each agent has an affect along a dimension.
    pub(crate) fn place(&self, affect: usize, dimension: usize) -> Input {
        self.table[affect][dimension].place.into()
    }

    /// The affect that is nearest to each agent's `state`, by Euclidean distance. Its `current` affect
    /// counts as nearer by its commitment.
    #[inline(always)]
    pub(crate) fn nearest(
        &self,
        batch: &Batch<'_>,
        state: &[Input],
        current: Input,
    ) -> [f32; BATCH] {
        let mut nearest = [0.0; BATCH];
        let mut least = [f32::INFINITY; BATCH];
        let current = batch.column(current);
        let commitment = batch.column(self.commitment);
        for (affect, row) in self.table.iter().enumerate() {
            let mut squares = [0.0_f32; BATCH];
            for (coordinate, along) in row.iter().zip(state) {
                let pairs = batch.values(coordinate.place).zip(batch.values(*along));
                for (square, (place, value)) in squares.iter_mut().zip(pairs) {
                    *square += (place - value) * (place - value);
                }
            }
            let affect = affect as f32;
            for agent in 0..batch.len() {
                let lead = commitment.get(agent) * f32::from(current.get(agent) == affect);
                let distance = squares[agent].sqrt() - lead;
                let wins = distance < least[agent];
                nearest[agent] += (affect - nearest[agent]) * f32::from(wins);
                least[agent] = distance.min(least[agent]);
            }
        }
        nearest
    }
}

fn check(point: &[Curve], dimensions: &[Dimension]) -> Result<(), Problem> {
    if point.len() != dimensions.len() {
        let count =
            |count: usize, noun| format!("{count} {noun}{}", if count == 1 { "" } else { "s" });
        let names: Vec<_> = dimensions.iter().map(|dimension| dimension.name.as_str()).collect();
        return Err(Problem::new(format!(
            "this point has {}, and the space has {}",
            count(point.len(), "coordinate"),
            count(dimensions.len(), "dimension")
        ))
        .help(format!("give one number for each: [{}]", names.join(", "))));
    }
    point.iter().zip(dimensions).enumerate().try_for_each(|(index, (curve, dimension))| {
        dimension.limits.check(curve, &dimension.name).map_err(|problem| problem.at(index))
    })
}
