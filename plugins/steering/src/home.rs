//! A home of the agent's own.

use limbic_sdk::prelude::*;

/// A cue that leads back to the agent's own home, and is zero within `range` of it.
///
/// Each agent settles once, on the nearest of `places` or else where it is born, and keeps that home
/// however far it is chased. The signal `NAME.distance` is how far it has roamed.
///
/// ```toml
/// [populations.clownfish.sensors.home]
/// model = "home"
/// places = ["east-anemone", "west-anemone"]
/// range = 0.3
/// ```
#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub(crate) struct Params {
    /// The place to settle on, or a list to choose from.
    places: Option<Names>,
    /// How far it can roam and still be at home, in metres.
    #[schemars(range(min = 0, max = 200_000))]
    range: Curve,
    /// How far beyond that the cue reaches full strength, in metres.
    #[schemars(range(min = 0.001, max = 200_000))]
    slowing: Curve,
}

impl Default for Params {
    fn default() -> Self {
        Self { places: None, range: Curve::constant(0.0), slowing: Curve::constant(2.0) }
    }
}

pub(crate) struct Home {
    places: Option<Target>,
    range: Input,
    slowing: Input,
    cue: VectorOutput,
    distance: Output,
}

impl Model for Home {
    type Params = Params;

    fn configure(params: Params, setup: &mut Setup<'_>) -> Result<Self, Problem> {
        let places = params.places.map(|places| setup.target(&places, &Curve::constant(200_000.0)));
        let distance = Port::new(format!("{}.distance", setup.name()), "Metres from its home");
        Ok(Self {
            places: places.transpose().map_err(|problem| problem.at("places"))?,
            range: setup.curve(&params.range),
            slowing: setup.curve(&params.slowing),
            cue: setup.vector_output(Port::new(setup.name(), "Toward home, once out of range")),
            distance: setup.output(distance.range(0.0..=f32::MAX)),
        })
    }
}

impl Sensor for Home {
    /// Where home is. Then, once it has settled, 1 for a bare spot or 2 more than the index of its place.
    type Memory = [f32; 4];

    fn sense(&self, agent: Agent<'_>, home: &mut [f32; 4]) {
        let (position, space) = (agent.position(), agent.space());
        if home[3] == 0.0 {
            let nearest = self.places.as_ref().and_then(|places| places.nearest(agent));
            let at = position + nearest.map_or(Vec3::ZERO, |sighting| sighting.offset);
            let mut places = self.places.iter().flat_map(Target::places);
            let place = places.position(|place| space.offset(at, place.at).length() < 0.01);
            *home =
                space.confine(at).extend(place.map_or(1.0, |index| index as f32 + 2.0)).to_array();
        }
        // An event may have moved its place.
        let index = (home[3] as usize).checked_sub(2);
        if let Some(place) =
            self.places.as_ref().zip(index).and_then(|(all, index)| all.places().get(index))
        {
            place.at.write_to_slice(home);
        }
        let offset = space.offset(position, Vec3::from_slice(home));
        let strayed = (offset.length() - agent.get(self.range)) / agent.get(self.slowing);
        agent.set_vector(self.cue, offset.normalize_or_zero() * strayed.clamp(0.0, 1.0));
        agent.set(self.distance, offset.length());
    }
}
