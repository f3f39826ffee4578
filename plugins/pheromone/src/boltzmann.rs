//! The paper's pheromone field: freely expanding clouds, thinning with height by Boltzmann's formula.

use crate::cloud::{self, Cloud, Cohort};
use crate::lattice::{DirectorySlot, Lattice, Tile, TileMap};
use crate::{dispersal, own_scent};
use limbic_sdk::prelude::*;

/// Clouds of pheromone that drift with the wind, expand, and thin out with height.
///
/// It has a field for each odour that a population `emits`, in kg/m³. Over the height of an animal the
/// Boltzmann formula changes almost nothing: it is expansion that shapes the signal.
///
/// ```toml
/// [environments.air]
/// model = "boltzmann"
/// expansion = 1.5
/// ```
#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub(crate) struct Params {
    /// What an agent releases at an intensity of 1, in kilograms per second.
    #[schemars(range(min = 0, max = 1000))]
    release: f32,
    /// The pheromone's molar mass in grams. The default is androstenone's.
    #[schemars(range(min = 1, max = 100_000))]
    molar_mass: f32,
    /// The radius of a new cloud, in metres.
    #[schemars(range(min = 0.02, max = 1000))]
    radius: f32,
    /// How fast the radius grows at 15 °C and sea level, in metres per second.
    #[schemars(range(min = 0, max = 100))]
    expansion: f32,
    /// How long a cloud lasts, in seconds.
    #[schemars(range(min = 0, max = 3600))]
    lifetime: f32,
    /// The time between one redrawing of the field and the next, in seconds.
    #[schemars(range(min = 0, max = 60))]
    interval: f32,
    /// In a flat world, the height of a nose in metres. In 3D it is the agent's height above the floor.
    #[schemars(range(min = 0, max = 10_000))]
    height: f32,
}

impl Default for Params {
    fn default() -> Self {
        Self {
            release: 4e-11,
            molar_mass: 272.4,
            radius: 3.0,
            expansion: 1.0,
            lifetime: 8.0,
            interval: 0.5,
            height: 0.8,
        }
    }
}

/// Lattice steps across the radius of a new cloud.
const STEPS_PER_RADIUS: f32 = 3.0;
/// The most lattice steps across the radius of an old one. The memory of its smell goes as the square.
const WIDEST: f32 = 300.0;

impl Params {
    fn radius_at(&self, age: f32) -> f32 {
        self.radius + self.expansion * age
    }

    /// Ages the clouds, drops the spent ones, and merges those that have grown to overlap closely. New
    /// clouds come last and have not been merged yet; they start at age zero.
    ///
    /// Merging leaves at most one cloud of each age in a square a sixth to a third of its radius across,
    /// which bounds the cost per square metre however dense the flock.
    fn age(&self, clouds: &mut Vec<Cloud>, cohorts: &mut Vec<Cohort>, elapsed: f32) {
        for cohort in cohorts.iter_mut() {
            cohort.age += elapsed;
        }
        let count = clouds.len() as u32 - cohorts.iter().map(|cohort| cohort.count).sum::<u32>();
        cohorts.push(Cohort { count, age: 0.0, merged: 0.0 });
        let mut next = 0;
        let mut kept = 0;
        cohorts.retain_mut(|cohort| {
            let first = next;
            next += cohort.count as usize;
            if cohort.age > self.lifetime || cohort.count == 0 {
                return false;
            }
            let square = libm::exp2f(libm::floorf(libm::log2f(self.radius_at(cohort.age) / 3.0)));
            if square > cohort.merged {
                cohort.count = cloud::merge(&mut clouds[first..next], square) as u32;
                cohort.merged = square;
            }
            clouds.copy_within(first..first + cohort.count as usize, kept);
            kept += cohort.count as usize;
            true
        });
        clouds.truncate(kept);
    }

    /// Each cohort's radius and clouds.
    fn groups<'a>(
        &self,
        mut clouds: &'a [Cloud],
        cohorts: &[Cohort],
        expansion_factor: f32,
    ) -> Vec<(f32, &'a [Cloud])> {
        let group = |cohort: &Cohort| {
            Some((
                self.radius_at(cohort.age) * expansion_factor,
                clouds.split_off(..cohort.count as usize)?,
            ))
        };
        cohorts.iter().map_while(group).collect()
    }

    fn own_scent(&self, dt: f32) -> Vec<[f32; 2]> {
        // A cloud waits to be drawn, and then stays as drawn until the next time.
        let delay = 2.0 * self.interval.max(dt);
        // In air at −40 °C a cloud is a quarter denser.
        let cloud = Cloud { centre: Vec2::ZERO, amount: 1.25 * self.release };
        own_scent::bound(self.lifetime + delay, |age| {
            cloud.peak(self.radius_at((age - delay).max(0.0)))
        })
    }

    fn lattice(&self, space: &Space) -> Lattice {
        Lattice::new(space, self.radius / STEPS_PER_RADIUS, self.radius_at(self.lifetime))
    }
}

/// The state of the air. Clouds and lattice are fixed to it, so between redrawings only it moves.
#[memory]
struct Air {
    /// How far it has moved since the last redrawing.
    drift: Vec2,
    kelvin: f32,
}

struct OdourClouds {
    odour: Odour,
    field: Field,
    /// A cohort after another, oldest first, and then those released since the last redrawing.
    clouds: Buffer<Cloud>,
    cohorts: Buffer<Cohort>,
    directory: Buffer<DirectorySlot>,
    tiles: Buffer<Tile>,
}

pub(crate) struct Boltzmann {
    params: Params,
    space: Space,
    lattice: Lattice,
    ticks_per_drawing: u64,
    temperature: Input,
    altitude: Input,
    wind: VectorInput,
    air: Buffer<Air>,
    scents: Vec<OdourClouds>,
}

impl Model for Boltzmann {
    type Params = Params;

    fn configure(params: Params, setup: &mut Setup<'_>) -> Result<Self, Problem> {
        let lattice = params.lattice(&setup.space());
        let oldest = params.radius_at(params.lifetime);
        let widest = WIDEST * lattice.finest();
        if oldest > widest {
            return Err(Problem::new(format!("clouds would grow to a radius of {oldest} m, too wide to draw this finely"))
                .help(format!("keep them under {widest} m by lowering `lifetime` or `expansion`, or raise `radius`"))
                .in_key());
        }
        let own = params.own_scent(setup.dt());
        let scents = setup.odours().map(|(name, odour)| OdourClouds {
            odour,
            field: dispersal::concentration((name, odour), own.clone(), setup),
            clouds: setup.buffer(),
            cohorts: setup.buffer(),
            directory: setup.buffer(),
            tiles: setup.buffer(),
        });
        Ok(Self {
            scents: scents.collect(),
            space: setup.space(),
            lattice,
            ticks_per_drawing: ((params.interval / setup.dt()).round() as u64).max(1),
            temperature: setup.input(
                Port::new("temperature", "The air's temperature in °C")
                    .range(-100.0..=100.0)
                    .or(15.0),
            ),
            altitude: setup.input(
                Port::new("altitude", "The ground's height in metres").range(-500.0..=9000.0),
            ),
            wind: setup.vector_input(Port::new("wind", "The air's velocity in metres per second")),
            air: setup.buffer(),
            params,
        })
    }
}

impl Environment for Boltzmann {
    fn advance(&self, world: World<'_>, store: &mut Store<'_>) {
        let mut airs = store.take(self.air);
        airs.resize(1, Air::zeroed());
        let air = &mut airs[0];
        air.drift += world.vector(self.wind).truncate() * world.dt();
        air.kelvin = world.get(self.temperature).clamp(-100.0, 100.0) + 273.15;
        let redraw = world.tick().is_multiple_of(self.ticks_per_drawing);

        for scent in &self.scents {
            let mut clouds = store.take(scent.clouds);
            let released = world.emissions(scent.odour).iter().map(|emission| Cloud {
                centre: emission.at.truncate() - air.drift,
                amount: emission.intensity * self.params.release * world.dt(),
            });
            clouds.extend(released.filter(|cloud| cloud.amount.is_normal()));
            if redraw {
                for cloud in &mut clouds {
                    cloud.centre += air.drift;
                }
                let mut cohorts = store.take(scent.cohorts);
                self.params.age(
                    &mut clouds,
                    &mut cohorts,
                    self.ticks_per_drawing as f32 * world.dt(),
                );
                let expansion_factor = cloud::expansion_factor(
                    air.kelvin,
                    world.get(self.altitude).clamp(-500.0, 9000.0),
                );
                let mut tile_map = TileMap {
                    directory: store.take(scent.directory),
                    tiles: store.take(scent.tiles),
                };
                tile_map.clear();
                self.lattice
                    .draw(&mut tile_map, &self.params.groups(&clouds, &cohorts, expansion_factor));
                store.put(scent.cohorts, cohorts);
                store.put(scent.directory, tile_map.directory);
                store.put(scent.tiles, tile_map.tiles);
            }
            store.put(scent.clouds, clouds);
        }
        if redraw {
            air.drift = Vec2::ZERO;
        }
        store.put(self.air, airs);
    }

    fn sample(&self, field: Field, store: Stored<'_>, points: &[Vec3], values: &mut [f32]) {
        let Some(scent) = self.scents.iter().find(|scent| scent.field == field) else { return };
        let directory = store.get(scent.directory);
        let tiles = store.get(scent.tiles);
        let [air] = store.get(self.air) else { return };
        if tiles.is_empty() {
            return;
        }
        let boltzmann_factor =
            |height| cloud::boltzmann_factor(self.params.molar_mass, height, air.kelvin);
        let at_nose = (self.space.dimensions() == 2).then(|| boltzmann_factor(self.params.height));
        for (points, values) in points.chunks(BATCH).zip(values.chunks_mut(BATCH)) {
            self.lattice.sample(directory, tiles, points, air.drift, values);
            for (point, value) in points.iter().zip(values) {
                *value *=
                    at_nose.unwrap_or_else(|| boltzmann_factor(point.z + self.space.size.z / 2.0));
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Releases from a flock of `count` on the move, for as long as a cloud lasts. Gives every cloud
    /// that was released with its age, and those that are kept after merging.
    fn release_from(count: u32, spread: f32) -> (Vec<(Cloud, f32)>, Vec<Cloud>, Vec<Cohort>) {
        let params = Params::default();
        let mut every = Vec::new();
        let mut kept = Vec::new();
        let mut cohorts = Vec::new();
        for drawing in 0..16 {
            for (_, age) in &mut every {
                *age += 0.5;
            }
            for (id, tick) in (0..count).flat_map(|id| (0..5).map(move |tick| (id, tick))) {
                let mut random = Random::keyed(1, id, 0, 0);
                let start =
                    Vec2::new(random.between(-spread, spread), random.between(-spread, spread));
                let centre =
                    start + random.bearing().truncate() * 0.1 * (drawing * 5 + tick) as f32;
                let cloud = Cloud { centre, amount: random.between(1e-12, 4e-12) };
                every.push((cloud, 0.0));
                kept.push(cloud);
            }
            params.age(&mut kept, &mut cohorts, 0.5);
        }
        (every, kept, cohorts)
    }

    #[test]
    fn merging_and_the_lattice_stay_close_to_the_exact_sum() {
        let params = Params::default();
        let lattice = params.lattice(&Space { size: Vec3::new(200.0, 200.0, 0.0), wraps: false });
        for count in [1, 20, 200] {
            let (every, kept, cohorts) = release_from(count, 8.0);
            let mut tile_map = TileMap::default();
            lattice.draw(&mut tile_map, &params.groups(&kept, &cohorts, 1.0));
            let mut error = 0.0;
            let mut total = 0.0;
            let mut worst = 0.0_f32;
            let mut highest = 0.0_f32;
            for point in (0..1600)
                .map(|index| Vec2::new((index % 40) as f32, (index / 40) as f32) * 1.23 - 24.0)
            {
                let share = |(cloud, age): &(Cloud, f32)| {
                    let radius = params.radius_at(*age);
                    cloud.peak(radius)
                        * cloud::profile(cloud.centre.distance_squared(point) / (radius * radius))
                };
                let exact: f32 = every.iter().map(share).sum();
                let miss = (lattice.at(&tile_map, point) - exact).abs();
                error += miss;
                total += exact;
                worst = worst.max(miss);
                highest = highest.max(exact);
            }
            assert!(error / total < 0.05, "{count} sheep: mean error {}", error / total);
            assert!(worst / highest < 0.1, "{count} sheep: worst error {}", worst / highest);
        }
    }

    #[test]
    fn ten_times_the_flock_on_the_same_ground_does_not_double_the_clouds() {
        let (every, many, _) = release_from(5000, 8.0);
        let (_, few, _) = release_from(500, 8.0);
        assert!(many.len() < 2 * few.len(), "{} against {}", many.len(), few.len());
        let mass =
            |clouds: &[Cloud]| clouds.iter().map(|cloud| f64::from(cloud.amount)).sum::<f64>();
        assert!(
            (mass(&many) / mass(&Vec::from_iter(every.iter().map(|(cloud, _)| *cloud))) - 1.0)
                .abs()
                < 1e-4
        );
    }
}
