//! Section 2.1's behaviour patterns: those that a scenario writes, and those that its actions stand for.

use crate::params::{self, Params, with_fear};
use crate::synthesis::Synthesis;
use limbic_sdk::prelude::*;

/// The utility of the way that an agent would like to face. Any real pull outweighs it.
const FACING_UTILITY: f32 = 0.1;

/// A pair of mappings from stimuli: to a response, and to its utility.
pub(crate) struct Pattern {
    pub(crate) name: String,
    pub(crate) utility: Plotted,
    pub(crate) speed: Option<Plotted>,
    rotation: Option<Rotation>,
}

enum Rotation {
    Turn(Box<Plotted>),
    /// A cue, and 1 to follow it or −1 to oppose it.
    Cue(VectorInput, f32),
}

impl Pattern {
    /// The patterns of a table.
    pub(crate) fn all(params: &Params, setup: &mut Setup<'_>) -> Result<Vec<Self>, Problem> {
        let Some(written) = &params.patterns else {
            // Section 3's emotion that is a pattern in its own right.
            let escape = setup.vector_input(Port::new("escape", "The way that fear leads"));
            return Ok(vec![Self {
                name: "fear".to_owned(),
                utility: setup.plotted(&Curve::signal("fear")),
                speed: None,
                rotation: Some(Rotation::Cue(escape, 1.0)),
            }]);
        };
        let build = |(name, written): (&String, _)| {
            Self::new(name, written, setup).map_err(|problem| problem.under(&["patterns", name]))
        };
        written.iter().map(build).collect()
    }

    fn new(name: &str, written: &params::Pattern, setup: &mut Setup<'_>) -> Result<Self, Problem> {
        let rotation = match (&written.turn, &written.toward, &written.away) {
            (None, None, None) if written.speed.is_none() => {
                return Err(Problem::new("this pattern has no response")
                    .help("give it a `speed`, or one of `turn`, `toward` and `away`, or both")
                    .in_key());
            }
            (None, None, None) => None,
            (Some(turn), None, None) => Some(Rotation::Turn(setup.plotted(turn).into())),
            (None, Some(cue), None) => Some(Rotation::Cue(setup.cue(cue), 1.0)),
            (None, None, Some(cue)) => Some(Rotation::Cue(setup.cue(cue), -1.0)),
            _ => {
                return Err(Problem::new("a pattern can propose only one direction")
                    .help("keep one of `turn`, `toward` and `away`, and make another pattern")
                    .in_key());
            }
        };
        Ok(Self {
            name: name.to_owned(),
            utility: setup.plotted(&written.utility),
            speed: written.speed.as_ref().map(|speed| setup.plotted(speed)),
            rotation,
        })
    }

    /// The curve of its turn, if it has one.
    pub(crate) fn turn(&self) -> Option<&Plotted> {
        if let Some(Rotation::Turn(turn)) = &self.rotation { Some(turn) } else { None }
    }

    /// The way that it wants to go, as long as its utility.
    pub(crate) fn direction(&self, agent: Agent<'_>, ahead: Vec3) -> Vec3 {
        let way = match &self.rotation {
            None => Vec3::ZERO,
            Some(Rotation::Turn(turn)) => math::turned(ahead, agent.get(&**turn).to_radians()),
            Some(Rotation::Cue(cue, sign)) => agent.vector(*cue) * *sign,
        };
        way * agent.get(&self.utility)
    }

    pub(crate) fn propose(&self, agent: Agent<'_>, ahead: Vec3, synthesis: &mut Synthesis) {
        if let Some(speed) = &self.speed {
            synthesis.translate(agent.get(speed), agent.get(&self.utility));
        }
        synthesis.rotate(self.direction(agent, ahead));
    }
}

/// The population's actions as patterns. Each cue is one on the rotate channel, with its weight as its
/// utility. Together they make one on the translate channel, of utility 1.
pub(crate) struct ActionPatterns {
    cues: Vec<CuePattern>,
    actions: Vec<ActionPattern>,
    haste: Plotted,
    facing: VectorInput,
}

struct CuePattern {
    name: String,
    vector: VectorInput,
    /// Section 3's second input to its utility.
    factor: Option<Plotted>,
}

struct ActionPattern {
    speed: Input,
    /// The index of each cue that it follows, and the weight that it gives it.
    weights: Vec<(usize, Input)>,
}

impl ActionPatterns {
    pub(crate) fn new(params: &Params, setup: &mut Setup<'_>) -> Result<Self, Problem> {
        let factor = |cue: &str| match &params.factors {
            Some(factors) => factors.get(cue).map(|factor| factor.0.clone()),
            None => ["cohesion", "escape"].contains(&cue).then(|| with_fear(3.0)),
        };
        let mut cues = IndexMap::new();
        let mut actions = Vec::new();
        for action in setup.actions() {
            let mut weights = Vec::new();
            for (name, weight) in &action.cues {
                let entry = cues.entry(name);
                weights.push((entry.index(), setup.curve(weight)));
                entry.or_insert_with(|| CuePattern {
                    name: name.clone(),
                    vector: setup.cue(name),
                    factor: factor(name).map(|curve| setup.plotted(&curve)),
                });
            }
            actions.push(ActionPattern { speed: setup.curve(&action.speed), weights });
        }
        let mut named = params.factors.iter().flat_map(IndexMap::keys);
        if let Some(name) = named.find(|name| !cues.contains_key(name)) {
            let problem = Problem::unknown("cue of an action", name, cues.keys());
            return Err(problem.under(&["factors", name]).in_key());
        }
        Ok(Self {
            cues: cues.into_values().collect(),
            actions,
            haste: setup.plotted(&params.haste),
            facing: setup.vector_input(Port::new("facing", "Where to face when standing still")),
        })
    }

    /// Each cue of an action, as long as its utility.
    pub(crate) fn pulls<'a>(
        &'a self,
        agent: Agent<'a>,
        action: ActionId,
    ) -> impl Iterator<Item = (&'a str, Vec3)> {
        self.actions[action.index()].weights.iter().map(move |(cue, weight)| {
            let CuePattern { name, vector, factor } = &self.cues[*cue];
            let factor = factor.as_ref().map_or(1.0, |factor| agent.get(factor));
            (name.as_str(), agent.vector(*vector) * agent.get(*weight) * factor)
        })
    }

    pub(crate) fn propose(&self, agent: Agent<'_>, action: ActionId, synthesis: &mut Synthesis) {
        let ActionPattern { speed, weights } = &self.actions[action.index()];
        let pull: Vec3 = self.pulls(agent, action).map(|(_, pull)| pull).sum();
        if !weights.is_empty() {
            let effort = pull.length().min(1.0) * agent.get(&self.haste);
            synthesis.translate(agent.get(*speed) * effort, 1.0);
        }
        synthesis.rotate(pull + agent.vector(self.facing) * FACING_UTILITY);
    }

    /// The curves by which emotion couples the patterns.
    pub(crate) fn traces(&self, agent: Agent<'_>) -> Vec<Trace> {
        let factors =
            self.cues.iter().filter_map(|cue| Some((cue.name.as_str(), cue.factor.as_ref()?)));
        let factors = factors.chain([("haste", &self.haste)]);
        factors.filter_map(|(name, factor)| factor.trace(name, agent)).collect()
    }
}
