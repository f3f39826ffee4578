use limbic_sdk::prelude::*;

/// A band of fog that drifts east across the world, and comes round again.
#[parameters]
struct Params {
    /// How fast it drifts, in metres per second.
    #[serde(default = "a_breeze")]
    #[schemars(range(min = 0, max = 50))]
    speed: f32,
}

fn a_breeze() -> f32 {
    2.0
}

struct Fog {
    speed: f32,
    width: f32,
    /// Whatever changes goes in a buffer, so that Limbic can save and rewind it.
    middle: Buffer<f32>,
}

impl Model for Fog {
    type Params = Params;

    fn configure(params: Params, setup: &mut Setup<'_>) -> Result<Self, Problem> {
        setup.field(Port::new("fog", "How thick the fog is"));
        Ok(Self {
            speed: params.speed,
            width: setup.space().size.x,
            middle: setup.buffer(),
        })
    }
}

impl Environment for Fog {
    fn advance(&self, world: World<'_>, store: &mut Store<'_>) {
        let before = store.take(self.middle).pop();
        let half = self.width / 2.0;
        let middle = before.unwrap_or(0.0) + self.speed * world.dt();
        store.put(self.middle, vec![(middle + half) % self.width - half]);
    }

    fn sample(&self, _: Field, store: Stored<'_>, points: &[Vec3], values: &mut [f32]) {
        // The buffer is empty until the first tick.
        let middle = store.get(self.middle).first().unwrap_or(&0.0);
        for (point, value) in points.iter().zip(values) {
            *value = (1.0 - (point.x - middle).abs() / 10.0).max(0.0);
        }
    }
}

export! { environment "my-model" => Fog }

#[cfg(test)]
mod tests;
