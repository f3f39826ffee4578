//! Section 3.1 of Delgado and Aylett, "Do Virtual Sheep Smell Emotion?": the weather carries scent off,
//! and rain, season and hour thin it. The paper gives no rates, so these are ours.

use limbic_sdk::prelude::*;

#[derive(Clone, Serialize, Deserialize, JsonSchema)]
pub(crate) struct Thinning {
    /// The half-life of scent on a dry night at 15 °C, in seconds. At 0 it never thins.
    #[schemars(range(min = 0))]
    half_life: f32,
    /// The rainfall that doubles the rate of thinning, in millimetres an hour.
    #[schemars(range(min = 0.001))]
    rain: f32,
    /// The warming that doubles it, in °C. It is how the season acts.
    #[schemars(range(min = 1))]
    warmth: f32,
    /// What the sun multiplies it by at noon, by lifting scent off the ground.
    #[schemars(range(min = 1, max = 1000))]
    noon: f32,
}

impl Thinning {
    pub(crate) fn with_half_life(half_life: f32) -> Self {
        Self { half_life, rain: 2.0, warmth: 15.0, noon: 1.5 }
    }

    /// The most of a scent that is left at this age, in any weather above 0 °C.
    pub(crate) fn most_left(&self, age: f32) -> f32 {
        if self.half_life == 0.0 {
            1.0
        } else {
            math::exp2(-age * self.rate_factor(0.0, 0.0, 0.0) / self.half_life)
        }
    }

    /// The age by which a thousandth of that is left. Scent that never thins is given ten minutes.
    pub(crate) fn lifetime(&self) -> f32 {
        if self.half_life == 0.0 {
            600.0
        } else {
            10.0 * self.half_life / self.rate_factor(0.0, 0.0, 0.0)
        }
    }

    /// How many times faster than on a dry night at 15 °C scent thins.
    fn rate_factor(&self, rain: f32, temperature: f32, hour: f32) -> f32 {
        let sun = libm::cosf(std::f32::consts::TAU * (hour - 12.0) / 24.0).max(0.0);
        (1.0 + rain / self.rain)
            * math::exp2((temperature - 15.0) / self.warmth)
            * (1.0 + (self.noon - 1.0) * sun)
    }
}

/// The weather, as far as it acts on scent.
pub(crate) struct Dispersal {
    thinning: Thinning,
    rain: Input,
    temperature: Input,
    hour: Input,
    wind: VectorInput,
}

impl Dispersal {
    pub(crate) fn new(thinning: &Thinning, setup: &mut Setup<'_>) -> Self {
        let rain = Port::new("rain", "The rainfall in millimetres an hour").range(0.0..=1000.0);
        let temperature =
            Port::new("temperature", "The air's temperature in °C").range(-100.0..=100.0).or(15.0);
        let hour = Port::new("hour", "The time of day").range(0.0..=24.0);
        Self {
            thinning: thinning.clone(),
            rain: setup.input(rain),
            temperature: setup.input(temperature),
            hour: setup.input(hour),
            wind: setup.vector_input(Port::new("wind", "The air's velocity in metres per second")),
        }
    }

    /// The share of scent that outlasts this tick.
    pub(crate) fn kept(&self, world: World<'_>) -> f32 {
        if self.thinning.half_life == 0.0 {
            return 1.0;
        }
        let rain = world.get(self.rain).max(0.0);
        let rate_factor =
            self.thinning.rate_factor(rain, world.get(self.temperature), world.get(self.hour));
        1.0 - math::smoothing_factor(self.thinning.half_life, world.dt() * rate_factor)
    }

    /// The paper's W(t): how far the air moves in this tick.
    pub(crate) fn drift(&self, world: World<'_>) -> Vec3 {
        world.vector(self.wind) * world.dt()
    }
}

/// The field of an odour, and the [bound](crate::own_scent::bound) on an agent's own part in it.
pub(crate) fn concentration(
    (name, odour): (&str, Odour),
    own: Vec<[f32; 2]>,
    setup: &mut Setup<'_>,
) -> Field {
    let field =
        setup.field(Port::new(name, "The odour's concentration in kg/m³").range(0.0..=f32::MAX));
    setup.bound_own_scent(field, odour, own);
    field
}

/// The signal for how much of an odour there is.
pub(crate) fn total(odour: &str, setup: &mut Setup<'_>) -> Output {
    let name = format!("{}.{odour}.total", setup.name());
    setup
        .output(Port::new(name, "All of the odour that is in the air, in kg").range(0.0..=f32::MAX))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rain_warmth_and_sun_each_thin_scent_faster() {
        let rate_factor =
            |rain, warmth, hour| Thinning::with_half_life(5.0).rate_factor(rain, warmth, hour);
        let found = [
            rate_factor(0.0, 15.0, 2.0),
            rate_factor(2.0, 15.0, 2.0),
            rate_factor(0.0, 30.0, 2.0),
            rate_factor(0.0, 15.0, 12.0),
        ];
        assert_eq!(found, [1.0, 2.0, 2.0, 1.5]);
    }
}
