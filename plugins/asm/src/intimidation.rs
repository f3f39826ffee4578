//! Section V-A and Figure 3: the affects of neighbours pull on the state that an agent acts on.

use crate::counts::{AffectCounts, Observer, WatchedCrowd, simd_level};
use crate::dimension::Dimension;
use crate::space::AffectSpace;
use fearless_simd::Level;
use limbic_sdk::prelude::*;

#[derive(Serialize, Deserialize, JsonSchema)]
pub(crate) struct Params {
    /// How far the agent sees its neighbours' affects, in metres.
    #[schemars(range(min = 0.001, max = 200_000))]
    vision: Curve,
    /// How strongly it sways others.
    #[serde(default = "half")]
    #[schemars(range(min = 0, max = 1))]
    authority: Curve,
    /// How strongly it holds to its own state.
    #[serde(default = "half")]
    #[schemars(range(min = 0, max = 1))]
    independence: Curve,
    /// If given, the half-life of its authority while it stays in one affect, in seconds. Without it,
    /// a crowd of low independence can hold itself in a panic for ever.
    #[schemars(range(min = 0))]
    fading: Option<Curve>,
    /// The half-life with which it takes in its neighbours' affects, in seconds. At 0 it does so at once,
    /// as in the paper, and two agents of low independence can swap affects in every tick.
    #[serde(default = "at_once")]
    #[schemars(range(min = 0, max = 3600))]
    reaction: Curve,
    /// The populations that sway it, if not just its own.
    by: Option<Names>,
}

/// Also the authority of a neighbour whose own affect model gives it none.
const DEFAULT_AUTHORITY: f32 = 0.5;

fn half() -> Curve {
    Curve::constant(DEFAULT_AUTHORITY)
}

fn at_once() -> Curve {
    Curve::constant(0.0)
}

const AUTHORITY: &str = "asm.authority";

pub(crate) struct Intimidation {
    simd_level: Level,
    crowds: Vec<WatchedCrowd>,
    sight: Sight,
    affects: usize,
    vision: Input,
    authority: Input,
    independence: Input,
    fading: Option<Input>,
    reaction: Input,
    /// The pull that it has taken in so far.
    pull: Register,
    /// For each dimension, the neighbours' part of its state: their centre times that pull.
    group_part: Vec<Register>,
    /// Its authority as neighbours feel it, after fading.
    shown_authority: Output,
    /// For each dimension, the state that the agent acts on.
    swayed: Vec<Output>,
}

impl Intimidation {
    pub(crate) fn new(
        params: &Params,
        labels: &[String],
        dimensions: &[Dimension],
        setup: &mut Setup<'_>,
    ) -> Result<Self, Problem> {
        let by = setup.crowds(params.by.as_ref(), &params.vision);
        let crowds =
            by.map_err(|problem| problem.at("by"))?.into_iter().map(|crowd| WatchedCrowd {
                crowd,
                affect: setup.public_label(crowd, "affect", labels.to_vec()),
                authority: setup.public(crowd, AUTHORITY, Some(DEFAULT_AUTHORITY)),
            });
        let crowds = crowds.collect();
        let swayed = dimensions.iter().map(|Dimension { name, limits, .. }| {
            let help = "The state that the agent acts on, once its neighbours have swayed it";
            setup.output(limits.port(format!("asm.swayed.{name}"), help))
        });
        Ok(Self {
            swayed: swayed.collect(),
            simd_level: simd_level(),
            crowds,
            sight: setup.sight(&params.vision),
            affects: labels.len(),
            vision: setup.curve(&params.vision),
            authority: setup.curve(&params.authority),
            independence: setup.curve(&params.independence),
            fading: params.fading.as_ref().map(|fading| setup.curve(fading)),
            reaction: setup.curve(&params.reaction),
            pull: setup.register(),
            group_part: dimensions.iter().map(|_| setup.register()).collect(),
            shown_authority: setup.output(
                Port::new(AUTHORITY, "How strongly it sways others now").range(0.0..=f32::MAX),
            ),
        })
    }

    pub(crate) fn state(&self) -> Vec<Input> {
        self.swayed.iter().map(|output| Input::from(*output)).collect()
    }

    /// The centre of the neighbours' affects, as far as the agent has taken them in, if it has any.
    pub(crate) fn centre(&self, agent: Agent<'_>) -> Option<impl Iterator<Item = f32>> {
        let pull = agent.get(self.pull);
        (pull > 1e-3).then(|| self.group_part.iter().map(move |part| agent.get(*part) / pull))
    }

    /// A newborn has yet to feel anything, so it has no authority until its first tick is over.
    pub(crate) fn start(&self, agent: Agent<'_>, dimensions: &[Dimension]) {
        for (swayed, dimension) in self.swayed.iter().zip(dimensions) {
            agent.set(*swayed, agent.get(dimension.value));
        }
    }

    /// Writes the state that each agent acts on. Its physiological state stays as it was.
    #[inline(always)]
    pub(crate) fn sway(&self, batch: &Batch<'_>, dimensions: &[Dimension], space: &AffectSpace) {
        let (neighbours, authority) = self.sum_neighbours(batch, space);
        let independence = batch.column(self.independence);
        let reaction = batch.column(self.reaction);
        let last_pull = batch.column(self.pull);
        let mut smoothing = [0.0; BATCH];
        let mut per_neighbour = [0.0; BATCH];
        let mut pulls = [0.0; BATCH];
        for row in 0..batch.len() {
            let count = neighbours[row].max(1.0);
            let pull = pull(independence.get(row), authority[row] / count);
            smoothing[row] = math::smoothing_factor(reaction.get(row), batch.dt());
            per_neighbour[row] = pull / count;
            pulls[row] = smooth(last_pull.get(row), pull, smoothing[row]);
        }
        batch.fill(self.pull, pulls);
        for ((swayed, group_part), own) in self.swayed.iter().zip(&self.group_part).zip(dimensions)
        {
            let seen = batch.values(*swayed).zip(&per_neighbour).map(|(sum, share)| sum * share);
            let terms = batch.values(*group_part).zip(seen).zip(&smoothing);
            batch.fill(
                *group_part,
                terms.map(|((last, seen), smoothing)| smooth(last, seen, *smoothing)),
            );
            let terms = batch.values(own.value).zip(&pulls).zip(batch.values(*group_part));
            batch.fill(*swayed, terms.map(|((own, pull), theirs)| own * (1.0 - pull) + theirs));
        }
    }

    /// Each agent's number of neighbours, and the sum of their authority. The sum of the places of their
    /// affects, by the agent's own table, is left in the `swayed` columns.
    #[inline(always)]
    fn sum_neighbours(
        &self,
        batch: &Batch<'_>,
        space: &AffectSpace,
    ) -> ([f32; BATCH], [f32; BATCH]) {
        let mut observers = [Observer::default(); BATCH];
        for (observer, agent) in observers.iter_mut().zip(batch.agents()) {
            *observer = Observer {
                id: agent.id(),
                position: agent.position(),
                vision: agent.get(self.vision),
            };
        }
        for sums in &self.swayed {
            batch.fill(*sums, [0.0; BATCH]);
        }
        let mut neighbours = [0.0; BATCH];
        let mut authority = [0.0; BATCH];
        for watched in &self.crowds {
            for first in (0..self.affects).step_by(AffectCounts::AFFECTS) {
                let mut counted = AffectCounts::count(
                    self.simd_level,
                    batch,
                    watched,
                    &observers[..batch.len()],
                    first,
                );
                if !self.sight.is_open() {
                    counted.leave_out_hidden(batch, watched, &self.sight, self.vision, first);
                }
                add(&mut authority, &counted.authority);
                for (affect, counts) in (first..self.affects).zip(&counted.counts) {
                    add(&mut neighbours, counts);
                    for (dimension, sums) in self.swayed.iter().enumerate() {
                        let places = batch.values(space.place(affect, dimension));
                        let terms = batch.values(*sums).zip(places).zip(counts);
                        batch.fill(*sums, terms.map(|((sum, place), count)| sum + place * count));
                    }
                }
            }
        }
        (neighbours, authority)
    }

    /// Shows each agent's authority to its neighbours, given how long it has `held` its affect.
    pub(crate) fn write_authority(&self, batch: &Batch<'_>, held: Input) {
        let Some(fading) = self.fading else {
            return batch.fill(self.shown_authority, batch.values(self.authority));
        };
        let terms = batch.values(self.authority).zip(batch.values(held)).zip(batch.values(fading));
        batch.fill(
            self.shown_authority,
            terms.map(|((full, held), fading)| faded(full, held, fading)),
        );
    }
}

#[inline(always)]
fn add(totals: &mut [f32; BATCH], terms: &[f32; BATCH]) {
    for (total, term) in totals.iter_mut().zip(terms) {
        *total += term;
    }
}

/// Figure 3C's weighted mean, (independence·own + authority·centre)/(independence + authority), as the
/// share of the way from the agent's own state to the centre. With no authority there is no pull.
#[inline(always)]
fn pull(independence: f32, group_authority: f32) -> f32 {
    group_authority / (independence + group_authority).max(f32::MIN_POSITIVE)
}

#[inline(always)]
fn smooth(last: f32, seen: f32, smoothing: f32) -> f32 {
    math::flush(last * (1.0 - smoothing) + seen * smoothing)
}

#[inline(always)]
fn faded(authority: f32, held: f32, half_life: f32) -> f32 {
    math::flush(authority * math::exp2(-(held / half_life.max(1e-6)).min(60.0)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_pull_is_the_share_of_authority_and_is_never_nan() {
        assert!((pull(0.1, 0.7) - 0.875).abs() < 1e-6);
        assert_eq!([pull(0.0, 0.0), pull(0.0, 0.2), pull(0.5, 0.0)], [0.0, 1.0, 0.0]);
    }

    #[test]
    fn authority_halves_in_each_half_life() {
        assert_eq!([0.0, 3.0, 6.0, 1e9].map(|held| faded(0.8, held, 3.0)), [0.8, 0.4, 0.2, 0.0]);
    }
}
