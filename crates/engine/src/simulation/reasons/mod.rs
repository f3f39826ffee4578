//! What a creature's choice of action depends on.
//!
//! Its mind is rehearsed some seconds ahead, on copies, while its body and all that it senses stay as they are.
//! Each copy has one or two signals changed.

mod factors;
mod look_ahead;

use super::{ControlError, Simulation};
use factors::Factor;
use look_ahead::{LookAhead, Outcome, Setting};

/// Pairs of changes are tried among this many signals.
const MOST_PAIRED: usize = 12;
/// How many ways to each other action are given.
const MOST_WAYS: usize = 2;

/// Why a creature has chosen its action, and what would make it choose another.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Reasons {
    /// What its action rests on. There is nothing if it has fewer than two actions.
    pub grounds: Option<Grounds>,
    /// Each of its other actions.
    pub alternatives: Vec<Alternative>,
    /// How many seconds were rehearsed.
    pub seconds: f64,
    /// If it is frightened, each signal without which it would have less than half the fear after that time.
    pub keeps_it_afraid: Vec<SignalValue>,
    /// If it is frightened, the senses that have reported nothing since before that began.
    pub silent_senses: Vec<String>,
}

/// What an action rests on.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Grounds {
    /// It would give the action up if any one of these signals were 0, or for a label, something else.
    EachNeeded(Vec<SignalValue>),
    /// No one signal is needed, but it would give the action up without them all. Any one of these is enough.
    AnyEnough(Vec<SignalValue>),
    /// It would keep to the action with every signal at 0, but would give it up if any one of these were high.
    EachLow(Vec<SignalValue>),
    /// It would keep to the action with every signal at 0, and with any one of them high.
    Nothing,
    /// None of those holds, as when it is about to change anyway.
    Unclear,
}

/// A value of a signal.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct SignalValue {
    /// The signal's name.
    pub signal: String,
    /// The value that it has.
    pub now: f32,
    /// The value that was tried in its place.
    pub tried: f32,
}

/// An action that a creature has not chosen.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Alternative {
    /// Its name.
    pub action: String,
    /// Whether the creature goes over to it with nothing changed.
    pub is_coming: bool,
    /// The smallest changes that were found to make it do so, each of one signal or of two together.
    pub ways: Vec<Vec<SignalValue>>,
}

impl Simulation {
    /// Why a creature is doing what it chose in the last step. It takes a few milliseconds, and changes nothing.
    pub fn reasons(&self, id: u32) -> Result<Reasons, ControlError> {
        let agent = self.find(id).ok_or(ControlError::NotAlive(id))?;
        let look_ahead = LookAhead::new(self, agent);
        let population = look_ahead.population;
        let mut reasons = Reasons {
            grounds: None,
            alternatives: Vec::new(),
            seconds: f64::from(look_ahead.ticks) * self.in_force.dt(),
            keeps_it_afraid: Vec::new(),
            silent_senses: self.silent_senses(population, id),
        };
        let factors = Factor::all(&look_ahead)?;
        if population.actions().len() > 1 {
            reasons.grounds = Some(grounds(&look_ahead, &factors)?);
            reasons.alternatives = alternatives(&look_ahead, &factors)?;
        }
        if let Some(level) = population.fright_level()
            && self.signal(id, "fear")? >= level / 2.0
        {
            reasons.keeps_it_afraid = keeps_it_afraid(&look_ahead, &factors, level)?;
        }
        Ok(reasons)
    }
}

/// The feeling is held still here, so that a fear which is fading anyway still shows as a reason.
fn grounds(look_ahead: &LookAhead<'_>, factors: &[Factor<'_>]) -> Result<Grounds, ControlError> {
    let direct = factors.iter().filter(|factor| factor.is_direct);
    let removals: Vec<Setting<'_>> = direct.flat_map(Factor::removals).collect();
    let numbers: Vec<_> = removals.iter().filter(|one| !one.factor.is_label()).copied().collect();
    let mut trials = vec![Vec::new(), numbers.clone()];
    trials.extend(removals.iter().map(|removal| vec![*removal]));
    let all_but = |kept: usize| [&numbers[..kept], &numbers[kept + 1..]].concat();
    trials.extend((0..numbers.len()).map(all_but));

    let outcomes = look_ahead.run(&trials, false)?;
    let kept: Vec<u32> =
        outcomes.iter().map(|outcome| outcome.ticks[look_ahead.action()]).collect();
    let (as_it_is, without_any) = (kept[0], kept[1]);
    let (without_each, with_only_each) = kept[2..].split_at(removals.len());
    let gives_up = |kept: u32| 2 * kept <= as_it_is;
    if as_it_is == 0 {
        return Ok(Grounds::Unclear);
    }
    let needed = removals.iter().zip(without_each).filter(|(_, kept)| gives_up(**kept));
    let mut needed: Vec<_> = needed.map(|(removal, _)| removal.value()).collect();
    needed.dedup_by(|a, b| a.signal == b.signal);
    let enough = numbers.iter().zip(with_only_each).filter(|(_, kept)| !gives_up(**kept));
    let enough: Vec<_> = enough.map(|(removal, _)| removal.value()).collect();
    Ok(if !needed.is_empty() {
        Grounds::EachNeeded(needed)
    } else if without_any == look_ahead.ticks {
        low_signals(look_ahead, factors, as_it_is)?
    } else if gives_up(without_any) && !enough.is_empty() {
        Grounds::AnyEnough(enough)
    } else {
        Grounds::Unclear
    })
}

/// The grounds of an action that needs no signal to be raised, and is kept up for `as_it_is` ticks.
fn low_signals(
    look_ahead: &LookAhead<'_>,
    factors: &[Factor<'_>],
    as_it_is: u32,
) -> Result<Grounds, ControlError> {
    let numbers = factors.iter().filter(|factor| factor.is_direct && !factor.is_label());
    let raised = numbers.filter_map(|factor| factor.extremes().pop());
    let raised = raised.filter(|setting| setting.value > setting.value().now);
    let trials: Vec<_> = raised.map(|setting| vec![setting]).collect();
    let outcomes = look_ahead.run(&trials, false)?;
    let ended = trials.iter().zip(outcomes);
    let ended = ended.filter(|(_, outcome)| 2 * outcome.ticks[look_ahead.action()] <= as_it_is);
    let low: Vec<_> = ended.map(|(trial, _)| trial[0].value()).collect();
    Ok(if low.is_empty() { Grounds::Nothing } else { Grounds::EachLow(low) })
}

fn keeps_it_afraid(
    look_ahead: &LookAhead<'_>,
    factors: &[Factor<'_>],
    level: f32,
) -> Result<Vec<SignalValue>, ControlError> {
    let circumstances = factors.iter().filter(|factor| factor.is_circumstance());
    let mut trials = vec![Vec::new()];
    trials.extend(circumstances.flat_map(Factor::removals).map(|removal| vec![removal]));
    let outcomes = look_ahead.run(&trials, true)?;
    let as_it_is = outcomes[0].fear;
    let calming = trials
        .iter()
        .zip(&outcomes)
        .filter(|(_, without)| as_it_is >= level / 2.0 && without.fear < as_it_is / 2.0);
    Ok(calming.flat_map(|(trial, _)| trial).map(Setting::value).collect())
}

/// The feeling is free to follow here, so that a nearer wolf can be a way to flight.
fn alternatives(
    look_ahead: &LookAhead<'_>,
    factors: &[Factor<'_>],
) -> Result<Vec<Alternative>, ControlError> {
    let mut singles = vec![Vec::new()];
    singles.extend(factors.iter().flat_map(Factor::levels).map(|setting| vec![setting]));
    let outcomes = look_ahead.run(&singles, true)?;
    let as_it_is = &outcomes[0].ticks;
    // An action counts as taken up if it gains a quarter of the time.
    let gain = look_ahead.ticks.div_ceil(4);
    let ways_to = |action: usize, trials: &[Vec<Setting<'_>>], outcomes: &[Outcome]| {
        let found = trials.iter().zip(outcomes);
        let found = found.filter(|(_, outcome)| outcome.ticks[action] >= as_it_is[action] + gain);
        smallest(found.map(|(trial, _)| &trial[..]).collect())
    };

    let mut paired = None;
    let mut alternatives = Vec::new();
    for (action, name) in look_ahead.population.actions().iter().enumerate() {
        if action == look_ahead.action() {
            continue;
        }
        let is_coming = as_it_is[action] >= gain;
        let mut ways = if is_coming { Vec::new() } else { ways_to(action, &singles, &outcomes) };
        if !is_coming && ways.is_empty() {
            let (trials, outcomes) = match &mut paired {
                Some(done) => done,
                None => {
                    let trials = pairs(factors);
                    let outcomes = look_ahead.run(&trials, true)?;
                    paired.insert((trials, outcomes))
                }
            };
            ways = ways_to(action, trials, outcomes);
            ways.truncate(1);
        }
        alternatives.push(Alternative { action: name.clone(), is_coming, ways });
    }
    Ok(alternatives)
}

/// Every way to take two signals to their extremes.
fn pairs<'a>(factors: &'a [Factor<'a>]) -> Vec<Vec<Setting<'a>>> {
    let factors = &factors[..factors.len().min(MOST_PAIRED)];
    let mut trials = Vec::new();
    for (index, first) in factors.iter().enumerate() {
        for second in factors[index + 1..].iter().flat_map(Factor::extremes) {
            trials.extend(first.extremes().into_iter().map(|first| vec![first, second]));
        }
    }
    trials
}

/// The smallest of some changes, no two of which are of the same signals.
fn smallest(mut trials: Vec<&[Setting<'_>]>) -> Vec<Vec<SignalValue>> {
    let size = |trial: &[Setting<'_>]| trial.iter().map(Setting::size).sum::<f32>();
    trials.sort_by(|a, b| size(a).total_cmp(&size(b)));
    let mut ways: Vec<Vec<SignalValue>> = Vec::new();
    for trial in trials {
        let way: Vec<_> = trial.iter().map(Setting::value).collect();
        if ways.len() < MOST_WAYS && ways.iter().all(|known| known[0].signal != way[0].signal) {
            ways.push(way);
        }
    }
    ways
}
