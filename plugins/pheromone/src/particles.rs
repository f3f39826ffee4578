//! Section 3.1 of Delgado and Aylett, "Do Virtual Sheep Smell Emotion?": scent as a particle system.

use crate::cloud::{Cloud, profile};
use crate::dispersal::{self, Dispersal, Thinning};
use crate::emitter::{Emitter, Particle};
use crate::own_scent;
use limbic_sdk::prelude::*;
use std::f32::consts::PI;

/// Scent as puffs that agents throw off. They fly with the wind, swell, and are thinned by rain, warmth
/// and sun, so a nose meets a plume in gusts.
///
/// It has a field for each odour that a population `emits`, in kg/m³.
///
/// ```toml
/// [environments.air]
/// model = "scent-particles"
/// emitter = { speed = [0.5, 2], size = 1.5, lifetime = 6 }
/// ```
#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub(crate) struct Params {
    /// What an agent releases at an intensity of 1, in kilograms per second.
    #[schemars(range(min = 0, max = 1000))]
    release: f32,
    /// How particles are given off.
    emitter: Emitter,
    /// For any odour, an emitter to use in place of that one.
    emitters: IndexMap<String, Emitter>,
    /// How they fade.
    thinning: Thinning,
    /// The most particles of one odour. Beyond it there are fewer of them, and each carries more.
    #[schemars(range(min = 2, max = 10_000_000))]
    most: usize,
}

impl Default for Params {
    fn default() -> Self {
        Self {
            release: 4e-11,
            emitter: Emitter::default(),
            emitters: IndexMap::new(),
            thinning: Thinning::with_half_life(6.0),
            most: 50_000,
        }
    }
}

struct OdourParticles {
    odour: Odour,
    field: Field,
    total: Output,
    emitter: Emitter,
    /// In order of [`Self::place`], so that a nose looks only at those nearby.
    particles: Buffer<Particle>,
}

impl OdourParticles {
    /// The strip of the world that a point is in, and how far along it.
    fn place(&self, point: Vec3) -> (i32, f32) {
        ((point.y / self.emitter.widest()).floor() as i32, point.x)
    }

    /// The sum of the particles at a point, in seconds of release for each cubic metre of a ball.
    fn density(&self, particles: &[Particle], point: Vec3) -> f32 {
        let (strip, x) = self.place(point);
        let reach = self.emitter.widest();
        let before =
            |place| particles.partition_point(|particle| self.place(particle.position) < place);
        let strips = strip.saturating_sub(1)..=strip.saturating_add(1);
        let near = strips.flat_map(|strip| {
            particles.get(before((strip, x - reach))..before((strip, x + reach)))
        });
        let share = |particle: &Particle| {
            let radius = self.emitter.radius_at(particle.age);
            let squared = particle.position.distance_squared(point) / (radius * radius);
            particle.amount * profile(squared) / (32.0 * PI / 105.0 * radius * radius * radius)
        };
        near.flatten().map(share).fold(0.0, |sum, share| sum + share)
    }
}

pub(crate) struct ScentParticles {
    space: Space,
    release: f32,
    most: usize,
    dispersal: Dispersal,
    scents: Vec<OdourParticles>,
}

impl Model for ScentParticles {
    type Params = Params;

    fn configure(params: Params, setup: &mut Setup<'_>) -> Result<Self, Problem> {
        params.emitter.check().map_err(|problem| problem.at("emitter"))?;
        for (name, emitter) in &params.emitters {
            let odours = || setup.odours().map(|(name, _)| name);
            let checked = if odours().any(|odour| odour == name) {
                emitter.check()
            } else {
                Err(Problem::unknown("odour", name, odours()).in_key())
            };
            checked.map_err(|problem| problem.under(&["emitters", name]))?;
        }
        let scents = setup.odours().map(|(name, odour)| {
            let emitter = params.emitters.get(name).unwrap_or(&params.emitter).clone();
            // Particles leave at random, so a moment can have twice its share.
            let own = own_scent::bound(emitter.lifetime, |age| {
                let cloud = Cloud {
                    centre: Vec2::ZERO,
                    amount: 2.0 * params.release * params.thinning.most_left(age),
                };
                cloud.peak(emitter.radius_at(age))
            });
            OdourParticles {
                odour,
                field: dispersal::concentration((name, odour), own, setup),
                total: dispersal::total(name, setup),
                emitter,
                particles: setup.buffer(),
            }
        });
        Ok(Self {
            scents: scents.collect(),
            space: setup.space(),
            release: params.release,
            most: params.most,
            dispersal: Dispersal::new(&params.thinning, setup),
        })
    }
}

impl ScentParticles {
    /// Adds the particles of this tick.
    fn emit(
        &self,
        scent: &OdourParticles,
        world: World<'_>,
        random: &mut Random,
        to: &mut Vec<Particle>,
    ) {
        let emissions = world.emissions(scent.odour);
        let wanted = |intensity| scent.emitter.rate(intensity) * world.dt();
        let all: f32 = emissions.iter().map(|emission| wanted(emission.intensity)).sum();
        let allowed = (self.most as f32 / 2.0 / all).min(1.0);
        for emission in emissions {
            let expected = wanted(emission.intensity) * allowed;
            let amount = emission.intensity * world.dt() / expected;
            for _ in 0..(expected + random.unit()) as usize {
                to.push(scent.emitter.launch(emission.at, amount, &self.space, random));
            }
        }
    }

    /// The places from which a point can be smelt: itself, and its images across wrapping edges.
    fn images(&self, point: Vec3, reach: f32, mut visit: impl FnMut(Vec3)) {
        let laps = |axis: usize| {
            let size = self.space.size[axis];
            let crosses = |side: f32| {
                self.space.wraps && size > 0.0 && side * point[axis] + reach > size / 2.0
            };
            -i8::from(crosses(1.0))..=i8::from(crosses(-1.0))
        };
        for x in laps(0) {
            for y in laps(1) {
                for z in laps(2) {
                    visit(point + Vec3::from([x, y, z].map(f32::from)) * self.space.size);
                }
            }
        }
    }
}

/// Halves the number of particles: of each two, one takes the scent of both, by a chance in proportion
/// to its own.
fn coarsen(particles: &mut Vec<Particle>, random: &mut Random) {
    let merged = particles.chunks(2).map(|pair| {
        let amount = pair.iter().map(|particle| particle.amount).sum::<f32>();
        let survivor = if random.unit() * amount < pair[0].amount { 0 } else { pair.len() - 1 };
        Particle { amount, ..pair[survivor] }
    });
    *particles = merged.collect();
}

impl Environment for ScentParticles {
    fn advance(&self, world: World<'_>, store: &mut Store<'_>) {
        let drift = self.dispersal.drift(world);
        let kept = self.dispersal.kept(world);
        let mut random = world.random();
        for scent in &self.scents {
            let mut particles = store.take(scent.particles);
            for particle in &mut particles {
                particle.age += world.dt();
                particle.amount = math::flush(particle.amount * kept);
            }
            self.emit(scent, world, &mut random, &mut particles);
            particles.retain(|particle| !scent.emitter.is_spent(particle));
            while particles.len() > self.most {
                coarsen(&mut particles, &mut random);
            }
            for particle in &mut particles {
                // P(t) = P(t − 1) + W(t), and the way that it was thrown.
                let moved = particle.position + drift + particle.velocity * world.dt();
                particle.position =
                    if self.space.wraps { self.space.confine(moved) } else { moved };
            }
            particles.sort_by(|a, b| {
                let (strip_a, x_a) = scent.place(a.position);
                let (strip_b, x_b) = scent.place(b.position);
                strip_a.cmp(&strip_b).then(x_a.total_cmp(&x_b))
            });
            let total: f64 = particles.iter().map(|particle| f64::from(particle.amount)).sum();
            world.set(scent.total, total as f32 * self.release);
            store.put(scent.particles, particles);
        }
    }

    fn sample(&self, field: Field, store: Stored<'_>, points: &[Vec3], values: &mut [f32]) {
        let Some(scent) = self.scents.iter().find(|scent| scent.field == field) else { return };
        let particles = store.get(scent.particles);
        if particles.is_empty() {
            return;
        }
        // On flat ground a particle is a dome, with its scent in half the volume of a ball.
        let strength = self.release * if self.space.dimensions() == 2 { 2.0 } else { 1.0 };
        for (point, value) in points.iter().zip(values) {
            self.images(*point, scent.emitter.widest(), |image| {
                *value += strength * scent.density(particles, image);
            });
        }
    }
}
