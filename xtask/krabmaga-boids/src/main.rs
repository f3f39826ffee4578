//! The rule of `scenarios/boids.toml`, written the way that krABMaga's own flockers example is.
//!
//! Takes a number of boids and of steps. Prints agent-steps a second, and the mean number of neighbours
//! in the last step.

use glam::Vec2;
use krabmaga::engine::agent::Agent;
use krabmaga::engine::fields::field::Field;
use krabmaga::engine::fields::field_2d::{Field2D, Location2D};
use krabmaga::engine::location::Real2D;
use krabmaga::engine::schedule::Schedule;
use krabmaga::engine::state::State;
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};
use std::any::Any;
use std::f32::consts::TAU;
use std::hash::{Hash, Hasher};
use std::time::Instant;
use std::{env, fmt};

const DENSITY: f32 = 0.1;
const CELL: f32 = 6.67;
const DT: f32 = 0.1;
const RADIUS: f32 = 10.0;
const PERSONAL_SPACE: f32 = 4.0;
const SPEED: f32 = 5.0;
const COHESION: f32 = 0.3;
const ALIGNMENT: f32 = 0.5;
const SEPARATION: f32 = 0.5;
const NOISE: f32 = 0.5;
/// The half-lives of the steering's response and of the noise's yielding, and the noise's turning.
const RESPONSE: f32 = 0.25;
const YIELDING: f32 = 2.0;
const TURNING: f32 = 30.0;

/// What neighbours see. krABMaga copies it for every candidate, so it is kept small.
#[derive(Clone, Copy)]
struct Body {
    id: u32,
    position: Vec2,
    velocity: Vec2,
}

#[derive(Clone)]
struct Boid {
    body: Body,
    noise: Vec2,
}

struct Sky {
    size: f32,
    field: Field2D<Body>,
    random: Xoshiro256PlusPlus,
    neighbours: u64,
}

fn closing(half_life: f32) -> f32 {
    1.0 - (-DT / half_life).exp2()
}

fn wrapped(offset: f32, size: f32) -> f32 {
    match offset {
        _ if offset > size / 2.0 => offset - size,
        _ if offset < -size / 2.0 => offset + size,
        _ => offset,
    }
}

impl Agent for Boid {
    fn step(&mut self, state: &mut dyn State) {
        let sky: &mut Sky = state.as_any_mut().downcast_mut().expect("the state is a sky");
        let Body { id, position, velocity } = self.body;
        let (mut count, mut offsets, mut velocities, mut separation) =
            (0, Vec2::ZERO, Vec2::ZERO, Vec2::ZERO);
        for other in sky.field.get_neighbors_within_relax_distance(self.body.get_location(), RADIUS)
        {
            let offset = (other.position - position).map(|along| wrapped(along, sky.size));
            let squared = offset.length_squared();
            if other.id != id && squared <= RADIUS * RADIUS {
                count += 1;
                offsets += offset;
                velocities += other.velocity;
                let core = PERSONAL_SPACE * PERSONAL_SPACE * 0.0025;
                separation -=
                    offset * (PERSONAL_SPACE / squared.max(core) - 1.0 / PERSONAL_SPACE).max(0.0);
            }
        }
        sky.neighbours += count;
        let count = count.max(1) as f32;
        let cohesion = offsets / (count * RADIUS);
        let alignment = velocities / velocities.length().max(count * SPEED);
        let turn = TURNING.to_radians() * (3.0 * DT).sqrt() * sky.random.random_range(-1.0..1.0);
        let drawn_in = self.noise.lerp(velocity.normalize_or(Vec2::X), closing(YIELDING));
        self.noise = Vec2::from_angle(turn).rotate(drawn_in.normalize_or(Vec2::X));

        let wanted = cohesion * COHESION
            + alignment * ALIGNMENT
            + separation * SEPARATION
            + self.noise * NOISE;
        self.body.velocity =
            velocity.lerp((wanted * SPEED).clamp_length_max(SPEED), closing(RESPONSE));
        self.body.position =
            (position + self.body.velocity * DT).map(|along| along.rem_euclid(sky.size));
        sky.field.set_object_location(self.body, self.body.get_location());
    }
}

impl State for Sky {
    fn init(&mut self, _: &mut Schedule) {}

    fn as_any_mut(&mut self) -> &mut dyn Any {
        self
    }

    fn as_any(&self) -> &dyn Any {
        self
    }

    fn as_state_mut(&mut self) -> &mut dyn State {
        self
    }

    fn as_state(&self) -> &dyn State {
        self
    }

    fn reset(&mut self) {}

    fn update(&mut self, _: u64) {
        self.field.lazy_update();
    }
}

impl Location2D<Real2D> for Body {
    fn get_location(self) -> Real2D {
        Real2D { x: self.position.x, y: self.position.y }
    }

    fn set_location(&mut self, location: Real2D) {
        self.position = Vec2::new(location.x, location.y);
    }
}

impl PartialEq for Body {
    fn eq(&self, other: &Self) -> bool {
        self.id == other.id
    }
}

impl Eq for Body {}

impl Hash for Body {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.id.hash(state);
    }
}

impl fmt::Display for Body {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "boid {}", self.id)
    }
}

fn main() {
    let [count, steps]: [u32; 2] = [1, 2].map(|index| {
        env::args()
            .nth(index)
            .and_then(|argument| argument.parse().ok())
            .expect("usage: krabmaga-boids BOIDS STEPS")
    });
    let size = (count as f32 / DENSITY).sqrt();
    let field = Field2D::new(size, size, CELL, true);
    let mut sky = Sky { size, field, random: Xoshiro256PlusPlus::seed_from_u64(1), neighbours: 0 };
    let mut schedule = Schedule::new();
    for id in 0..count {
        let position = Vec2::new(sky.random.random(), sky.random.random()) * size;
        let heading = Vec2::from_angle(sky.random.random::<f32>() * TAU);
        let body = Body { id, position, velocity: heading * SPEED };
        sky.field.set_object_location(body, body.get_location());
        schedule.schedule_repeating(Box::new(Boid { body, noise: heading }), 0.0, 0);
    }

    let started = Instant::now();
    for _ in 0..steps {
        sky.neighbours = 0;
        schedule.step(&mut sky);
    }
    let rate = f64::from(count) * f64::from(steps) / started.elapsed().as_secs_f64();
    println!("{rate:.0} {:.1}", sky.neighbours as f64 / f64::from(count));
}
