//! Sections 2.3 and 3: drives as meters, with mood as a filter on them and on the senses.

mod cycle;
mod params;

use cycle::Cycle;
use limbic_sdk::prelude::*;
use params::Params;

/// The seven drives, then the two moods.
const NAMES: [&str; 9] = [
    "hunger",
    "sleep",
    "security",
    "fear",
    "excitability",
    "curiosity",
    "happiness",
    "sluggishness",
    "temper",
];
const SECURITY: usize = 2;
const FEAR: usize = 3;
const EXCITABILITY: usize = 4;
const CURIOSITY: usize = 5;
const SLUGGISHNESS: usize = 7;
const TEMPER: usize = 8;

/// Calm, then the affect that each drive gives. It is a lack of security that shows.
const AFFECTS: [&str; 8] =
    ["calm", "hungry", "sleepy", "insecure", "afraid", "restless", "curious", "happy"];

/// Where Mehrabian's anxious octant is taken to centre.
const ANXIOUS: Vec3 = Vec3::new(-0.6, 0.6, -0.4);
/// The half-life of the noise that startles an insecure animal, in seconds.
const NOISE_HALF_LIFE: f32 = 2.0;

struct Meter {
    stimulus: Plotted,
    rise: Input,
    fall: Input,
    cycle: Cycle,
    /// The half-life of habituation, and the stimulus that the agent has grown used to.
    habit: Option<(Input, Register)>,
    level: Output,
}

pub(crate) struct Drives {
    meters: Vec<Meter>,
    hour: Input,
    dullness: Input,
    slowness: Input,
    quickness: Input,
    jumpiness: Input,
    threshold: Input,
    sensitivity: Output,
}

impl Model for Drives {
    type Params = Params;

    fn configure(params: Params, setup: &mut Setup<'_>) -> Result<Self, Problem> {
        setup.input(Port::new("threat", "Danger that the agent senses for itself"));
        setup.input(Port::new("alarm", "The fear of others, smelt"));
        setup.input(Port::new("hunger", "Its need for food").or(0.5));
        setup.input(Port::new("company", "How far it is among its own kind").or(1.0));
        setup.input(Port::new("novelty", "Something to be curious about"));
        setup.input(Port::new("temperature", "The air's temperature in °C").unbounded().or(12.0));
        let hour = setup.input(Port::new("hour", "The time of day").range(0.0..=24.0).or(9.0));
        let levels = NAMES.map(|name| {
            setup.output(Port::new(format!("drives.{name}"), "The level of this drive or mood"))
        });
        let sensitivity = "The share of what it senses that it heeds. Sensors can read it too";
        let meters = params.drives().into_iter().zip(levels).map(|(drive, level)| Meter {
            stimulus: setup.plotted(&drive.stimulus),
            rise: setup.curve(&drive.rise),
            fall: setup.curve(&drive.fall),
            cycle: drive.cycle.clone(),
            habit: drive.habituation.as_ref().map(|time| (setup.curve(time), setup.register())),
            level,
        });
        Ok(Self {
            meters: meters.collect(),
            hour,
            dullness: setup.curve(&params.dullness),
            slowness: setup.curve(&params.slowness),
            quickness: setup.curve(&params.quickness),
            jumpiness: setup.curve(&params.jumpiness),
            threshold: setup.curve(&params.threshold),
            sensitivity: setup.output(Port::new("drives.sensitivity", sensitivity).or(1.0)),
        })
    }
}

impl Meter {
    /// What its stimulus comes to at this hour, less what the agent has grown used to.
    fn target(&self, agent: Agent<'_>, hour: f32) -> f32 {
        let stimulus = agent.get(&self.stimulus) * self.cycle.at(hour);
        let Some((half_life, habit)) = self.habit else { return stimulus };
        let used_to = agent.get(habit);
        let learnt =
            (stimulus - used_to) * math::smoothing_factor(agent.get(half_life), agent.dt());
        agent.set(habit, math::flush(used_to + learnt));
        (stimulus - used_to).max(0.0)
    }

    /// Moves toward `target`, taking `delay` times as long as usual to rise.
    fn follow(&self, agent: Agent<'_>, target: f32, delay: f32) {
        let level = agent.get(self.level);
        let target = target.clamp(0.0, 1.0);
        let half_life =
            if target > level { agent.get(self.rise) * delay } else { agent.get(self.fall) };
        let level = level + (target - level) * math::smoothing_factor(half_life, agent.dt());
        agent.set(self.level, math::flush(level));
    }
}

/// What the levels feel like in the terms that all models share. The weights are ours.
fn feeling(levels: [f32; 9], threshold: f32) -> Feeling {
    let [hunger, sleep, security, fear, excitability, curiosity, happiness, sluggish, temper] =
        levels;
    let unafraid = Vec3::new(
        0.2 + 0.5 * happiness - 0.2 * hunger - 0.3 * temper,
        -0.2 + 0.5 * excitability + 0.3 * curiosity - 0.3 * sluggish - 0.4 * sleep,
        0.4 * security - 0.2,
    );
    let pad = Pad(unafraid.lerp(ANXIOUS, fear));
    let strengths =
        [threshold, hunger, sleep, 1.0 - security, fear, excitability, curiosity, happiness];
    let mut strongest = 0;
    for index in 1..strengths.len() {
        if strengths[index] > strengths[strongest] {
            strongest = index;
        }
    }
    // Excitability always runs ahead of fear, and would otherwise hide it.
    let label = if fear > threshold { 1 + FEAR } else { strongest };
    Feeling { pad, fear, reward: pad.reward(), label }
}

#[memory]
pub(crate) struct DrivesMemory {
    /// Noise of unit variance that lasts a few seconds.
    noise: f32,
    /// 1 after its first tick, before which there is neither an hour nor a neighbour to go by.
    started: f32,
}

impl AffectModel for Drives {
    type Memory = DrivesMemory;

    fn labels(&self) -> Vec<String> {
        AFFECTS.map(String::from).into()
    }

    fn appraise(&self, agent: Agent<'_>, memory: &mut DrivesMemory) -> Feeling {
        let level = |index: usize| agent.get(self.meters[index].level);
        // A newborn is already in the mood of its time and place.
        let settled = std::mem::replace(&mut memory.started, 1.0);
        let sluggishness = level(SLUGGISHNESS);
        let temper = level(TEMPER);
        let sensitivity = 1.0 - agent.get(self.dullness) * sluggishness;
        let delay = (1.0 + (agent.get(self.slowness) - 1.0) * sluggishness)
            / (1.0 + (agent.get(self.quickness) - 1.0) * temper);
        agent.set(self.sensitivity, sensitivity);

        let kept = 1.0 - math::smoothing_factor(NOISE_HALF_LIFE, agent.dt());
        let shock = agent.random().between(-1.0, 1.0) * (3.0 * (1.0 - kept * kept)).sqrt();
        memory.noise = memory.noise * kept + shock;

        for (index, meter) in self.meters.iter().enumerate() {
            let target = meter.target(agent, agent.get(self.hour));
            let startle = agent.get(self.jumpiness) * (1.0 - level(SECURITY)) * memory.noise;
            match index {
                FEAR | EXCITABILITY => meter.follow(agent, target * sensitivity + startle, delay),
                CURIOSITY => meter.follow(agent, target * sensitivity, delay),
                _ => meter.follow(agent, target, settled),
            }
        }
        feeling(std::array::from_fn(level), agent.get(self.threshold))
    }

    fn explain(&self, agent: Agent<'_>, _: &DrivesMemory) -> Vec<Panel> {
        let bar = |index: usize| Bar::new(NAMES[index], agent.get(self.meters[index].level));
        let sensitivity = Bar::new("sensitivity", agent.get(self.sensitivity));
        let meters = self.meters.iter().zip(NAMES);
        vec![
            Panel::bars("Drives", (0..SLUGGISHNESS).map(bar)),
            Panel::bars("Mood", [bar(SLUGGISHNESS), bar(TEMPER), sensitivity]),
            Panel::curves(
                "Stimuli",
                meters.filter_map(|(meter, name)| meter.stimulus.trace(name, agent)),
            ),
        ]
    }
}
