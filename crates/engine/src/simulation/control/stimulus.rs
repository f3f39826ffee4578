//! Something that creatures notice at a point, with no creature there to cause it.

use super::signals::Settable;
use super::{Control, check_range, checked_point};
use crate::plan::{Population, TOLERANCE};
use crate::simulation::{ControlError, Simulation};
use glam::Vec3;
use limbic_core::Emission;
use serde::{Deserialize, Serialize};

/// The most stimuli that can be in force at once. Each costs a look at every creature in every tick.
const MOST_STIMULI: usize = 1000;

/// A gunshot, a shout or a whiff of scent. It reaches through obstacles.
///
/// ```
/// use limbic_engine::{Stimulus, Vec3};
///
/// let gunshot = Stimulus::signal("threat", Vec3::new(10.0, 0.0, 0.0), 40.0).away("escape");
/// let whiff = Stimulus::odour("alarm", Vec3::ZERO).strength(0.5).lasting(5.0);
/// ```
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Stimulus {
    /// A signal, or an odour.
    name: String,
    is_odour: bool,
    pub(super) at: Vec3,
    pub(super) radius: f32,
    pub(super) strength: f32,
    /// How long it has left.
    seconds: f64,
    cue: Option<String>,
}

impl Stimulus {
    /// Raises a signal, in every population that has it, to at least the stimulus's strength at `at`, falling
    /// evenly to nothing at `radius` metres. It has a strength of 1, and lasts a second.
    pub fn signal(name: impl Into<String>, at: Vec3, radius: f32) -> Self {
        Self {
            name: name.into(),
            is_odour: false,
            at,
            radius,
            strength: 1.0,
            seconds: 1.0,
            cue: None,
        }
    }

    /// Gives off an odour as a creature at `at` would, for the scenario's environment to carry. It has a strength
    /// of 1, and lasts a second.
    pub fn odour(name: impl Into<String>, at: Vec3) -> Self {
        Self { is_odour: true, ..Self::signal(name, at, 0.0) }
    }

    /// Gives it another strength, within the range of its signal. An odour's is at most 1.
    #[must_use]
    pub fn strength(self, strength: f32) -> Self {
        Self { strength, ..self }
    }

    /// Makes it last this many seconds, and at least one tick.
    #[must_use]
    pub fn lasting(self, seconds: f64) -> Self {
        Self { seconds, ..self }
    }

    /// Also turns a cue, such as `escape`, away from it in those whose signal it reaches.
    #[must_use]
    pub fn away(self, cue: impl Into<String>) -> Self {
        Self { cue: Some(cue.into()), ..self }
    }

    pub(super) fn signal_in(&self, population: &Population) -> Option<Settable> {
        // Looking first saves composing an error in every tick.
        population.signals.get(&self.name).filter(|_| !self.is_odour)?;
        let signal = Settable::new(population, &self.name).ok()?;
        (!signal.is_label() && signal.check(&self.name, self.strength).is_ok()).then_some(signal)
    }

    /// The first column of its cue.
    pub(super) fn cue_in(&self, population: &Population) -> Option<usize> {
        let cue = population.signals.get(self.cue.as_ref()?).filter(|cue| cue.vector)?;
        cue.column().filter(|column| population.writer(*column).is_some())
    }

    fn check_odour(&self, odours: &[String]) -> Result<(), ControlError> {
        if !odours.contains(&self.name) {
            return Err(ControlError::unknown("odour", &self.name, odours));
        }
        if self.cue.is_some() {
            let remedy = "make a second stimulus with `Stimulus::signal`";
            return Err(ControlError::invalid("an odour cannot turn a cue", remedy));
        }
        check_range("its strength", self.strength, f32::MIN_POSITIVE, 1.0)
    }

    fn check_signal(&self, populations: &[Population]) -> Result<(), ControlError> {
        let name = &self.name;
        check_range("its radius", self.radius, 0.001, 200_000.0)?;
        let reached: Vec<_> = populations.iter().filter(|one| one.signal(name).is_some()).collect();
        if reached.is_empty() {
            return Err(ControlError::invalid(
                format_args!("no population has the signal `{name}`"),
                format_args!(
                    "name one that a sensor writes, or give a population `traits.{name} = 0`"
                ),
            ));
        }
        for population in &reached {
            let signal = Settable::new(population, name)?;
            if signal.is_label() {
                let fault = format!("`{name}` is a label, which cannot be raised");
                return Err(ControlError::invalid(fault, "name a signal such as `threat`"));
            }
            signal.check(name, self.strength)?;
        }
        match &self.cue {
            Some(cue) if reached.iter().all(|one| self.cue_in(one).is_none()) => {
                Err(ControlError::invalid(
                    format_args!("no population with `{name}` has the cue `{cue}`"),
                    "name the table of a sensor such as `flee`",
                ))
            }
            _ => Ok(()),
        }
    }
}

impl Control {
    pub(in crate::simulation) fn emissions(&self, odour: &str) -> impl Iterator<Item = Emission> {
        let stimuli = self.stimuli.iter().filter(move |one| one.is_odour && one.name == odour);
        stimuli.map(|one| Emission { at: one.at, intensity: one.strength })
    }
}

impl Simulation {
    /// Starts a stimulus with the next tick. At most 1,000 can be in force at once.
    pub fn stimulate(&mut self, mut stimulus: Stimulus) -> Result<(), ControlError> {
        self.check_running()?;
        let mut check = || {
            stimulus.at = checked_point(&self.in_force.space(), stimulus.at)?;
            check_range("its seconds", stimulus.seconds as f32, 0.0, 1e9)?;
            if self.state.control.stimuli.len() >= MOST_STIMULI {
                let fault = format!("{MOST_STIMULI} are in force, which is the limit");
                return Err(ControlError::invalid(fault, "make fewer, or make them shorter"));
            }
            if stimulus.is_odour {
                stimulus.check_odour(&self.compiled().odours)
            } else {
                stimulus.check_signal(&self.compiled().populations)
            }
        };
        check().map_err(|error| error.about("a stimulus"))?;
        self.state.control.stimuli.push(stimulus);
        Ok(())
    }

    pub(super) fn expire_stimuli(&mut self) {
        let dt = self.in_force.dt();
        self.state.control.stimuli.retain_mut(|stimulus| {
            stimulus.seconds -= dt;
            stimulus.seconds > TOLERANCE * dt
        });
    }
}
