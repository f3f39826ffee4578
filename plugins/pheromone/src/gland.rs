//! A gland that runs dry. The paper's has no limit, but then a flock that smells its own alarm stays in
//! panic for ever.

use limbic_sdk::prelude::*;

/// Releases pheromone as emotion demands, until it runs dry. It then gives nothing until it has refilled,
/// and it refills only while nothing is demanded of it. So a panic spreads, and then ends.
///
/// The signal takes the name of the rule's table. Name it in the population's `emits`.
///
/// ```toml
/// [populations.sheep.rules.gland]
/// model = "gland"
/// demand = { of = "fear", linear = [0.4, 0.8] }
/// ```
#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub(crate) struct Params {
    /// How hard the gland is driven.
    #[schemars(range(min = 0, max = 1))]
    demand: Curve,
    /// How long a full gland lasts at a demand of 1, in seconds.
    #[schemars(range(min = 0.001))]
    capacity: Curve,
    /// How long an empty gland takes to refill, in seconds.
    #[schemars(range(min = 0.001))]
    refill: Curve,
}

impl Default for Params {
    fn default() -> Self {
        Self {
            demand: Curve::signal("fear").linear(0.4, 0.8),
            capacity: Curve::constant(3.0),
            refill: Curve::constant(40.0),
        }
    }
}

pub(crate) struct Gland {
    demand: Input,
    capacity: Input,
    refill: Input,
    release: Output,
    /// The two parts of its [`Reserve`].
    spent: Register,
    dry: Register,
}

#[derive(Clone, Copy, Default)]
struct Reserve {
    /// The share of a full gland that has been used.
    spent: f32,
    /// From running dry until being full again.
    dry: bool,
}

impl Reserve {
    /// The intensity released over one tick.
    #[inline(always)]
    fn draw(&mut self, demand: f32, capacity: f32, refill: f32, dt: f32) -> f32 {
        let rested = (self.spent - dt / refill).max(0.0);
        let left = (1.0 - self.spent) * capacity / dt;
        let idle = demand == 0.0;
        let drawn = if self.dry { 0.0 } else { demand };
        self.dry = (self.dry | (!idle & (demand >= left))) & (!idle | (rested > 0.0));
        self.spent = if idle { rested } else { (self.spent + drawn * dt / capacity).min(1.0) };
        drawn.min(left)
    }
}

impl Model for Gland {
    type Params = Params;

    fn configure(params: Params, setup: &mut Setup<'_>) -> Result<Self, Problem> {
        setup.input(Port::new("fear", "What the default demand follows"));
        Ok(Self {
            demand: setup.curve(&params.demand),
            capacity: setup.curve(&params.capacity),
            refill: setup.curve(&params.refill),
            release: setup.output(Port::new(setup.name(), "The intensity that it releases")),
            spent: setup.register(),
            dry: setup.register(),
        })
    }
}

impl BatchModel for Gland {
    fn step_batch(&self, batch: &Batch<'_>) {
        let spent = batch.column(self.spent);
        let dry = batch.column(self.dry);
        let dt = batch.dt();
        let demand = batch.column(self.demand);
        let capacity = batch.column(self.capacity);
        let refill = batch.column(self.refill);
        batch.compute(
            [self.release, self.spent, self.dry],
            #[inline(always)]
            |row| {
                let mut reserve = Reserve { spent: spent.get(row), dry: dry.get(row) > 0.0 };
                let release = reserve.draw(demand.get(row), capacity.get(row), refill.get(row), dt);
                [release, reserve.spent, reserve.dry.into()]
            },
        );
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_releases_its_capacity_and_no_more_until_it_is_full_again() {
        let mut reserve = Reserve::default();
        let mut drive = |demand, seconds| {
            (0..seconds * 4).map(|_| reserve.draw(demand, 3.0, 40.0, 0.25) * 0.25).sum::<f32>()
        };
        assert!((drive(0.7, 100) - 3.0).abs() < 1e-4);
        assert_eq!([drive(0.0, 30), drive(1.0, 5), drive(0.0, 11)], [0.0; 3]);
        assert!((drive(1.0, 100) - 3.0).abs() < 1e-4);
    }
}
