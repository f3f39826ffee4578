//! The affect model: sensing, then intimidation, then the nearest affect.

use crate::counts::simd_level;
use crate::dimension::Dimension;
use crate::intimidation::Intimidation;
use crate::params::{ANXIOUS, Params};
use crate::space::AffectSpace;
use fearless_simd::{Level, dispatch};
use limbic_sdk::prelude::*;

/// The model's own signals, whose names a dimension cannot take.
const RESERVED: [&str; 3] = ["authority", "held", "swayed"];

pub(crate) struct Asm {
    simd_level: Level,
    dimensions: Vec<Dimension>,
    space: AffectSpace,
    intimidation: Option<Intimidation>,
    /// The state that the agent acts on.
    state: Vec<Input>,
    labels: Vec<String>,
    feelings: Vec<Feeling>,
    /// The index of its affect, which is −1 until its first tick.
    current: Register,
    held: Output,
}

impl Model for Asm {
    type Params = Params;

    fn configure(params: Params, setup: &mut Setup<'_>) -> Result<Self, Problem> {
        params.check()?;
        setup.input(Port::new("threat", "Danger that the agent senses for itself"));
        setup.input(Port::new("alarm", "The fear of others, smelt"));
        setup.input(Port::new("hunger", "Its need for food").or(0.5));
        setup.input(Port::new("company", "How far it is among its own kind").or(1.0));

        let mut dimensions = Vec::new();
        for (name, dimension) in &params.dimensions {
            let here = |problem: Problem| problem.under(&["dimensions", name]);
            if RESERVED.contains(&name.as_str()) {
                let problem =
                    Problem::new(format!("`asm.{name}` is one of the model's own signals"));
                return Err(here(problem.help("give this dimension another name").in_key()));
            }
            dimensions.push(Dimension::new(name, dimension, setup).map_err(here)?);
        }
        let labels: Vec<String> = params.affects.keys().cloned().collect();
        let intimidation = (params.intimidation.as_ref())
            .map(|intimidation| Intimidation::new(intimidation, &labels, &dimensions, setup))
            .transpose()
            .map_err(|problem| problem.at("intimidation"))?;
        let own = dimensions.iter().map(|dimension| dimension.value.into()).collect();
        let held = Port::new("asm.held", "How long it has been in its affect, in seconds");
        Ok(Self {
            simd_level: simd_level(),
            space: AffectSpace::new(
                &params.affects,
                &params.jitter,
                &params.commitment,
                &dimensions,
                setup,
            )?,
            state: intimidation.as_ref().map_or(own, Intimidation::state),
            feelings: (labels.iter().enumerate())
                .map(|(label, name)| feeling(label, params.pad_of(name)))
                .collect(),
            current: setup.register(),
            held: setup.output(held.range(0.0..=f32::MAX)),
            dimensions,
            intimidation,
            labels,
        })
    }

    fn prepare(&self, batch: &Batch<'_>) {
        dispatch!(self.simd_level, _ => self.step(batch));
    }
}

impl Asm {
    /// Inlined, with all that it calls, so that its loops use the widest vectors that the processor has.
    #[inline(always)]
    fn step(&self, batch: &Batch<'_>) {
        for dimension in &self.dimensions {
            dimension.sense(batch);
        }
        self.space.lay_out(batch, &self.dimensions);
        if let Some(intimidation) = &self.intimidation {
            intimidation.sway(batch, &self.dimensions, &self.space);
        }
        let nearest = self.space.nearest(batch, &self.state, self.current.into());
        let dt = batch.dt();
        let spells = batch.values(self.held).zip(batch.values(self.current)).zip(&nearest);
        batch.fill(
            self.held,
            spells.map(|((held, last), next)| if last == *next { held + dt } else { 0.0 }),
        );
        batch.fill(self.current, nearest);
        if let Some(intimidation) = &self.intimidation {
            intimidation.write_authority(batch, self.held.into());
        }
    }
}

/// An affect in the terms that all models share. Fear is 1 at the anxious point, and falls to 0 at the
/// distance of the neutral one.
fn feeling(label: usize, pad: Pad) -> Feeling {
    let fear = (1.0 - pad.0.distance(ANXIOUS.0) / ANXIOUS.0.length()).max(0.0);
    Feeling { pad, fear, reward: pad.reward(), label }
}

impl AffectModel for Asm {
    type Memory = ();

    fn labels(&self) -> Vec<String> {
        self.labels.clone()
    }

    fn start(&self, agent: Agent<'_>, (): &mut ()) {
        agent.set(self.current, -1.0);
        for dimension in &self.dimensions {
            dimension.start(agent);
        }
        self.space.draw_personality(agent);
        if let Some(intimidation) = &self.intimidation {
            intimidation.start(agent, &self.dimensions);
        }
    }

    #[inline]
    fn appraise(&self, agent: Agent<'_>, (): &mut ()) -> Feeling {
        self.feelings[agent.get(self.current) as usize]
    }

    fn explain(&self, agent: Agent<'_>, (): &()) -> Vec<Panel> {
        let landmark = |(affect, name): (usize, &String)| {
            let at =
                (0..self.dimensions.len()).map(|axis| agent.get(self.space.place(affect, axis)));
            Mark::landmark(name, at, &["affects", name])
        };
        let mut marks: Vec<_> = self.labels.iter().enumerate().map(landmark).collect();
        let blended = Mark::state("blended", self.state.iter().map(|along| agent.get(*along)));
        let distances = marks.iter().map(|mark| {
            let gaps = mark.at.iter().zip(&blended.at).map(|(place, state)| place - state);
            Bar::new(&mark.label, gaps.map(|gap| gap * gap).sum::<f32>().sqrt()).range(0.0, 3.0)
        });
        let distances = Panel::bars("Distance to each affect", distances);
        marks.push(Mark::state("own", self.dimensions.iter().map(|own| agent.get(own.value))));
        if let Some(intimidation) = &self.intimidation {
            marks.extend(intimidation.centre(agent).map(|centre| Mark::state("group", centre)));
            marks.push(blended);
        }
        let axes = self.dimensions.iter().map(|axis| (axis.name.clone(), axis.limits.ends()));
        let space =
            Panel::new("Affective states space", View::Space { axes: axes.collect(), marks });
        let chosen = &self.labels[agent.get(self.current) as usize];
        vec![space.chosen(chosen), distances.chosen(chosen)]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn fear_is_nearness_to_the_anxious_point() {
        let fear = |pad| feeling(0, pad).fear;
        assert_eq!([ANXIOUS, Pad::default(), Pad::new(0.8, 0.4, 0.4)].map(fear), [1.0, 0.0, 0.0]);
        assert!((fear(Pad(ANXIOUS.0 / 2.0)) - 0.5).abs() < 1e-6);
    }
}
