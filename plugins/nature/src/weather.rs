//! The environmental simulator of Delgado-Mata and Aylett, "Fear and the behaviour of virtual flocking
//! animals": temperature by hour, season and altitude, and wind.

use limbic_sdk::prelude::*;
use std::f32::consts::TAU;

/// Keeps the clock and the calendar, and gives the temperature, the wind and the rain.
///
/// ```toml
/// [environments.weather]
/// model = "weather"
/// hour = 7.5
/// day = 120
/// wind = [1.5, 0]
/// ```
#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub(crate) struct Params {
    /// The time of day at the start, in hours.
    #[schemars(range(min = 0, max = 24))]
    hour: f64,
    /// The day of the year at the start.
    #[schemars(range(min = 1, max = 365))]
    day: u32,
    /// How many simulated seconds a day lasts.
    #[schemars(range(min = 1))]
    day_length: f64,
    /// The mean temperature of each month at sea level, in °C. Put in the records of your own site.
    #[schemars(inner(range(min = -70, max = 60)))]
    months: [f32; 12],
    /// How much warmer 15:00 is than 03:00, in °C.
    #[schemars(range(min = 0, max = 50))]
    daily_range: f32,
    /// The height of the ground above the sea, in metres.
    #[schemars(range(min = -500, max = 9000))]
    altitude: f32,
    /// The mean velocity of the air as [x, y], in metres per second. It is where the wind blows to.
    #[schemars(inner(range(min = -100, max = 100)))]
    wind: [f32; 2],
    /// The standard deviation of each component of the wind about that mean.
    #[schemars(range(min = 0, max = 50))]
    gusts: f32,
    /// The rainfall in millimetres an hour. For a shower, make it a curve of `hour` or `time`.
    #[schemars(range(min = 0, max = 1000))]
    rain: Curve,
}

impl Default for Params {
    fn default() -> Self {
        Self {
            hour: 12.0,
            day: 135,
            day_length: 86_400.0,
            months: [4.0, 4.0, 6.0, 9.0, 12.0, 15.0, 17.0, 17.0, 14.0, 11.0, 7.0, 5.0],
            daily_range: 8.0,
            altitude: 0.0,
            wind: [0.0; 2],
            gusts: 0.0,
            rain: Curve::constant(0.0),
        }
    }
}

/// The standard atmosphere cools by this many degrees for each metre of height.
const LAPSE_RATE: f32 = 0.0065;
/// The half-life of a gust, in seconds.
const GUST_HALF_LIFE: f32 = 5.0;

impl Params {
    /// The temperature in °C at `hour`, when `elapsed` days of the year have passed.
    fn temperature(&self, elapsed: f32, hour: f32) -> f32 {
        // A month's mean is taken to hold at its middle.
        let month = elapsed * 12.0 / 365.0 + 11.5;
        let before = self.months[month as usize % 12];
        let after = self.months[(month as usize + 1) % 12];
        let season = before + (after - before) * month.fract();
        season + self.daily_range / 2.0 * libm::cosf(TAU * (hour - 15.0) / 24.0)
            - LAPSE_RATE * self.altitude
    }
}

pub(crate) struct Weather {
    params: Params,
    hour: Output,
    day: Output,
    temperature: Output,
    altitude: Output,
    wind: VectorOutput,
    gust: [Register; 2],
    rainfall: Input,
    rain: Output,
}

impl Model for Weather {
    type Params = Params;

    fn configure(params: Params, setup: &mut Setup<'_>) -> Result<Self, Problem> {
        let hour = params.hour as f32;
        let temperature = params.temperature((params.day - 1) as f32 + hour / 24.0, hour);
        Ok(Self {
            hour: setup.output(Port::new("hour", "The time of day").range(0.0..=24.0).or(hour)),
            day: setup.output(
                Port::new("day", "The day of the year").range(1.0..=365.0).or(params.day as f32),
            ),
            temperature: setup.output(
                Port::new("temperature", "The air's temperature in °C").unbounded().or(temperature),
            ),
            altitude: setup.output(
                Port::new("altitude", "The ground's height in metres")
                    .range(-500.0..=9000.0)
                    .or(params.altitude),
            ),
            wind: setup.vector_output(Port::new("wind", "The air's velocity in metres per second")),
            gust: [setup.register(), setup.register()],
            rainfall: setup.curve(&params.rain),
            rain: setup.output(
                Port::new("rain", "The rainfall in millimetres an hour").range(0.0..=1000.0),
            ),
            params,
        })
    }
}

impl Environment for Weather {
    fn advance(&self, world: World<'_>, _: &mut Store<'_>) {
        let params = &self.params;
        let days =
            (f64::from(params.day - 1) + params.hour / 24.0 + world.time() / params.day_length)
                % 365.0;
        let hour = (days.fract() * 24.0) as f32;
        world.set(self.hour, hour);
        world.set(self.day, days.floor() as f32 + 1.0);
        world.set(self.temperature, params.temperature(days as f32, hour));
        world.set(self.altitude, params.altitude);
        world.set(self.rain, world.get(self.rainfall));

        // An Ornstein–Uhlenbeck process of unit variance, stepped exactly.
        let kept = 1.0 - math::smoothing_factor(GUST_HALF_LIFE, world.dt());
        let mut random = world.random();
        let gust = self.gust.map(|register| {
            world.set(
                register,
                world.get(register) * kept + (1.0 - kept * kept).sqrt() * random.normal(),
            );
            world.get(register) * params.gusts
        });
        world.set_vector(self.wind, (Vec2::from(params.wind) + Vec2::from(gust)).extend(0.0));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn temperature_follows_month_hour_and_height() {
        let lowland = Params::default();
        let mid_july = 6.5 * 365.0 / 12.0;
        let new_year = 0.0;
        let near = |got: f32, expected: f32| {
            assert!((got - expected).abs() < 1e-3, "{got} is not {expected}")
        };
        near(lowland.temperature(mid_july, 15.0), 17.0 + 4.0);
        near(lowland.temperature(mid_july, 3.0), 17.0 - 4.0);
        near(lowland.temperature(new_year, 9.0), 4.5);
        near(Params { altitude: 1000.0, ..lowland }.temperature(mid_july, 9.0), 17.0 - 6.5);
    }
}
