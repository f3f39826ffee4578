//! The seven properties of an emitter of scent particles, in the order of Delgado and Aylett's list.
//! The sixth, a particle's shape and colour, stands for its molecules, and so is the odour itself.

use limbic_sdk::prelude::*;

#[derive(Clone, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub(crate) struct Emitter {
    /// The least and the most bearing on which a particle sets off, in degrees anticlockwise from east.
    #[schemars(inner(range(min = -360, max = 360)))]
    directions: [f32; 2],
    /// In a 3D world, the least and the most slope on which it does so, in degrees.
    #[schemars(inner(range(min = -90, max = 90)))]
    slopes: [f32; 2],
    /// Its initial position: how far from the agent it starts, along that direction, in metres.
    #[schemars(range(min = 0, max = 1000))]
    offset: f32,
    /// The least and the most speed that it has through the air, in metres per second.
    #[schemars(inner(range(min = 0, max = 1000)))]
    speed: [f32; 2],
    /// Its initial radius in metres.
    #[schemars(range(min = 0.01, max = 1000))]
    size: f32,
    /// How fast that grows, in metres per second.
    #[schemars(range(min = 0, max = 100))]
    growth: f32,
    /// Its initial transparency: the share of its scent that cannot be smelt. Thinning adds to it.
    #[schemars(range(min = 0, max = 1))]
    transparency: f32,
    /// How long it lasts, in seconds.
    #[schemars(range(min = 0, max = 3600))]
    pub(crate) lifetime: f32,
    /// M of N = M + I: the particles that an agent gives off each second at the faintest intensity.
    #[schemars(range(min = 0.001, max = 10_000))]
    mean: f32,
    /// I at an intensity of 1: how many more it gives off then.
    #[schemars(range(min = 0, max = 10_000))]
    surge: f32,
}

impl Default for Emitter {
    fn default() -> Self {
        Self {
            directions: [0.0, 360.0],
            slopes: [-30.0, 30.0],
            offset: 0.3,
            speed: [0.0, 1.5],
            size: 2.0,
            growth: 0.6,
            transparency: 0.0,
            lifetime: 8.0,
            mean: 4.0,
            surge: 8.0,
        }
    }
}

#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[bytemuck(crate = "bytemuck")]
#[repr(C)]
pub(crate) struct Particle {
    pub(crate) position: Vec3,
    pub(crate) velocity: Vec3,
    /// The scent that it carries, in seconds of release.
    pub(crate) amount: f32,
    pub(crate) age: f32,
}

impl Emitter {
    pub(crate) fn check(&self) -> Result<(), Problem> {
        let ranges =
            [("directions", self.directions), ("slopes", self.slopes), ("speed", self.speed)];
        match ranges.into_iter().find(|(_, [low, high])| low > high) {
            Some((key, [low, high])) => Err(Problem::new("this range runs backwards")
                .help(format!("write [{high}, {low}]"))
                .at(key)),
            None => Ok(()),
        }
    }

    /// N = M + I: the particles that an agent gives off each second.
    pub(crate) fn rate(&self, intensity: f32) -> f32 {
        self.mean + self.surge * intensity
    }

    /// A new particle that carries this `amount`.
    pub(crate) fn launch(
        &self,
        from: Vec3,
        amount: f32,
        space: &Space,
        random: &mut Random,
    ) -> Particle {
        let mut draw = |[low, high]: [f32; 2]| random.between(low, high);
        let bearing = draw(self.directions);
        let slope = draw(self.slopes);
        let speed = draw(self.speed);
        let slope = if space.dimensions() == 3 { slope.to_radians() } else { 0.0 };
        let way = math::turned(
            Vec3::new(libm::cosf(slope), 0.0, libm::sinf(slope)),
            bearing.to_radians(),
        );
        let amount = amount * (1.0 - self.transparency);
        Particle { position: from + way * self.offset, velocity: way * speed, amount, age: 0.0 }
    }

    pub(crate) fn radius_at(&self, age: f32) -> f32 {
        self.size + self.growth * age.min(self.lifetime)
    }

    pub(crate) fn widest(&self) -> f32 {
        self.size + self.growth * self.lifetime
    }

    pub(crate) fn is_spent(&self, particle: &Particle) -> bool {
        particle.age > self.lifetime || particle.amount == 0.0
    }
}
