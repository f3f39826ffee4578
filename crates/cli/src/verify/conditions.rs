//! The worlds that a model is examined in, and the signals that it is fed.

use limbic_core::host::{ModelInfo, Request, Role};
use limbic_core::{Action, Barrier, Curve, Pad, Place, Random, Solid, Space, Vec2, Vec3};
use limbic_sdk::private::{ModelHost, Row, Signal, context};
use serde_json::{Map, Value};

const ACTIONS: [&str; 3] = ["graze", "bunch", "flee"];
const AFFECTS: [&str; 3] = ["calm", "uneasy", "afraid"];
const SITUATIONS: usize = 4;
/// How many ticks each input lasts, so that a model has time to answer it.
const HOLD_TICKS: u64 = 3;
/// How far a port with no end is pushed.
const FAR: f32 = 1e6;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Inputs {
    /// Anywhere in each port's range.
    Varied,
    /// As near to zero as each port allows.
    Zero,
    /// At either end of each port's range.
    Ends,
}

#[derive(Clone, Copy)]
enum Crowding {
    Scattered,
    /// All on one point.
    OnePoint,
    /// In the corners of the world.
    Cornered,
}

#[derive(Clone)]
pub(super) struct Conditions {
    /// What is unusual about them.
    pub(super) about: String,
    pub(super) ticks: u64,
    pub(super) inputs: Inputs,
    params: Value,
    space: Space,
    dt: f64,
    /// How many strangers there are, and how many of the model's own.
    counts: [usize; 2],
    crowding: Crowding,
    actions: usize,
    /// Whether there are obstacles, places and affects.
    has_scenery: bool,
    motor: bool,
}

impl Conditions {
    /// A flat, walled world, and a 3D one that wraps. Each has several batches.
    pub(super) fn ordinary(params: &Value) -> [Self; 2] {
        let flat = Self {
            about: String::new(),
            ticks: 24,
            inputs: Inputs::Varied,
            params: params.clone(),
            space: Space { size: Vec3::new(80.0, 80.0, 0.0), wraps: false },
            dt: 0.1,
            counts: [20, 600],
            crowding: Crowding::Scattered,
            actions: ACTIONS.len(),
            has_scenery: true,
            motor: false,
        };
        let space = Space { size: Vec3::new(60.0, 60.0, 12.0), wraps: true };
        [flat.clone(), Self { space, motor: true, counts: [20, 300], ..flat }]
    }

    /// The same two worlds, with few agents and for a short while.
    fn brief(params: &Value, about: &str) -> [Self; 2] {
        Self::ordinary(params).map(|usual| Self {
            about: about.to_owned(),
            ticks: 12,
            counts: [4, 24],
            ..usual
        })
    }

    pub(super) fn empty(params: &Value) -> Vec<Self> {
        let bare = |about, counts, actions| {
            Self::brief(params, about).map(|brief| Self {
                counts,
                actions,
                inputs: Inputs::Zero,
                has_scenery: false,
                ..brief
            })
        };
        [
            bare("one agent alone and every signal at zero", [0, 1], ACTIONS.len()),
            bare("one action and every signal at zero", [0, 2], 1),
            bare("no agents", [0, 0], 1),
        ]
        .concat()
    }

    pub(super) fn extreme(params: &Value) -> Vec<Self> {
        let brief = |about| Self::brief(params, about);
        let sized = |about, scale: f32| {
            brief(about).map(|usual| Self {
                space: Space { size: usual.space.size * scale, ..usual.space },
                has_scenery: false,
                ..usual
            })
        };
        [
            brief("inputs at the ends of their ranges")
                .map(|usual| Self { inputs: Inputs::Ends, ..usual }),
            brief("everyone on one point")
                .map(|usual| Self { crowding: Crowding::OnePoint, ..usual }),
            brief("everyone in a corner")
                .map(|usual| Self { crowding: Crowding::Cornered, ..usual }),
            brief("ticks of 0.0001 s").map(|usual| Self { dt: 1e-4, ..usual }),
            brief("ticks of 10 s").map(|usual| Self { dt: 10.0, ..usual }),
            sized("a world under 1 m wide", 0.01),
            sized("a world over 50 km wide", 1000.0),
        ]
        .concat()
    }

    /// Each parameter that states a range, at each end that it states.
    pub(super) fn at_limits(params: &Value, schema: &Value) -> Vec<Self> {
        let mut all = Vec::new();
        for (key, property) in schema["properties"].as_object().into_iter().flatten() {
            for limit in ["minimum", "maximum"].into_iter().filter_map(|end| property.get(end)) {
                let mut params = params.clone();
                params[key] = limit.clone();
                let [flat, _] = Self::brief(&params, &format!("`{key} = {limit}`"));
                all.push(flat);
            }
        }
        all
    }

    pub(super) fn request(&self, info: &ModelInfo) -> Request {
        let action = |(index, name): (usize, &&str)| {
            let mut action = Action::new(*name, Curve::constant(1.0 + index as f32));
            let urgency = 0.5 * index as f32 - 0.5;
            action.cues =
                ["cohesion", "escape"].map(|cue| (cue.to_owned(), Curve::constant(1.0))).into();
            action.pad = Some(Pad::new(-urgency, urgency, 0.0));
            action.motivated = true;
            action.verb = Some((*name).to_owned());
            action
        };
        let mut context = context(&info.name);
        context.space = self.space;
        context.dt = self.dt;
        context.actions = ACTIONS[..self.actions].iter().enumerate().map(action).collect();
        context.populations.insert(0, "strangers".to_owned());
        context.odours = vec!["alarm".to_owned()];
        // Any name in the parameters will do. An unknown population is the strangers.
        context.describing = true;
        // A model is told only what those before it in the tick have settled.
        context.situations = if info.role > Role::Sensor { SITUATIONS } else { 1 };
        context.motor = self.motor && info.role > Role::Selector;
        if self.has_scenery {
            if info.role > Role::Affect {
                context.affects = AFFECTS.map(String::from).into();
            }
            let places = [("den", -12.0), ("pen", 12.0), ("gate", 0.0)];
            context.places = places
                .map(|(name, y)| Place {
                    name: name.to_owned(),
                    at: Vec3::new(-10.0, y, 0.0),
                    radius: 3.0,
                })
                .into();
            context.solids = vec![
                Solid::Round { at: Vec3::new(10.0, 10.0, 0.0), radius: 2.0 },
                Solid::Block { at: Vec3::new(10.0, -10.0, 0.0), size: self.space.size / 10.0 },
                Solid::Fence { from: Vec2::new(0.0, 5.0), to: Vec2::new(0.0, 15.0) },
            ];
            let barriers = context.solids.iter().map(|solid| Barrier::new((*solid).into(), true));
            context.surroundings.barriers = Some(barriers.collect());
        }
        Request { params: self.params.clone(), inputs: Map::new(), context }
    }

    pub(super) fn populate(&self, host: &mut ModelHost) {
        for (population, count) in self.counts.into_iter().enumerate() {
            let positions = (0..count as u32)
                .map(|index| self.position(&mut Random::keyed(0, index, 0, population as u64)));
            host.add(population, positions);
        }
        self.feed(host);
    }

    /// Sets all that the model reads and does not write. It depends only on the agent and the tick.
    pub(super) fn feed(&self, host: &mut ModelHost) {
        let signals = host.signals().to_vec();
        let tick = host.state.tick;
        let situations = host.context().situations;
        let flat = self.space.dimensions() == 2;
        let column = |name| host.find(name).unwrap_or_default();
        let position = column("position.x");
        let velocity = column("velocity.x");
        let heading = column("heading.x");
        let action = column("action");
        let steers = signals[velocity].written;
        for Row { id, values } in
            host.state.populations.iter_mut().flatten().chain([&mut host.state.world])
        {
            // Agents take turns, so that something changes in every tick.
            let mut random = Random::keyed(0, *id, (tick + u64::from(*id)) / HOLD_TICKS, 2);
            let place = self.position(&mut random);
            let way = random.bearing();
            let before = values[position..velocity].to_vec();
            for (value, signal) in
                values.iter_mut().zip(&signals).filter(|(_, signal)| !signal.written)
            {
                let absent = flat && signal.vector && signal.name.ends_with(".z");
                *value = if absent { 0.0 } else { self.value(signal, situations, &mut random) };
            }
            if steers {
                values[position..velocity].copy_from_slice(&before);
            } else {
                place.write_to_slice(&mut values[position..]);
                way.write_to_slice(&mut values[heading..]);
            }
            for (index, name) in ACTIONS.iter().enumerate().filter(|_| !signals[action].written) {
                let activation = signals
                    .iter()
                    .position(|signal| signal.name.strip_suffix(".activation") == Some(name));
                if let Some(column) = activation {
                    values[column] = f32::from(values[action] as usize == index);
                }
            }
        }
    }

    fn position(&self, random: &mut Random) -> Vec3 {
        let anywhere = Vec3::from_array([(); 3].map(|()| random.between(-0.5, 0.5)));
        match self.crowding {
            Crowding::Scattered => self.space.size * anywhere,
            Crowding::OnePoint => Vec3::ZERO,
            Crowding::Cornered => self.space.size * anywhere.signum() * 0.5,
        }
    }

    fn value(&self, signal: &Signal, situations: usize, random: &mut Random) -> f32 {
        let share = random.unit();
        let (low, high) = signal.range.clone().into_inner();
        // The shared signals that count, and how far.
        let count = match signal.name.as_str() {
            "action" | "episode.action" => Some(self.actions),
            "affect" => Some(if self.has_scenery { AFFECTS.len() } else { 1 }),
            "situation" | "episode.situation" => Some(situations),
            "episode.closed" | "encounter" | "cooperation" => Some(2),
            "partner" | "prospect" | "neighbours" => Some(self.counts.iter().sum::<usize>() + 1),
            _ => None,
        };
        let value = match (self.inputs, count) {
            (Inputs::Zero, _) => 0.0,
            (_, Some(count)) => return (share * count as f32).floor(),
            (Inputs::Ends, None) => FAR.copysign(share - 0.5),
            (Inputs::Varied, None) if high - low < FAR => low + share * (high - low),
            (Inputs::Varied, None) => 4.0 * share - 2.0,
        };
        value.max(low).min(high)
    }
}
