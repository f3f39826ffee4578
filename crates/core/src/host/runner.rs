//! Calling a configured model on a batch: its curves first, then its agents one by one.

use super::{Call, Configured, Declaration, Instance, Phase, Request, RowTracker, params};
use crate::batch::Constants;
use crate::{
    Agent, Batch, Emission, Environment, Field, Formula, Model, Output, Panel, Problem, Random,
    Setup, Store, Stored, World,
};
use bytemuck::Pod;
use glam::Vec3;
use std::marker::PhantomData;

/// A configured model, with the curves to evaluate before each call.
pub(super) struct Ready<M> {
    model: M,
    formulas: Vec<(Formula, Output)>,
    constants: Constants,
}

impl<M: Model> Ready<M> {
    /// Configures the model, then lets its role ask for whatever every model of that role needs.
    pub(super) fn new<R>(
        request: &Request,
        role: impl FnOnce(&M, &mut Setup<'_>) -> R,
    ) -> Result<(Self, R, Declaration), Problem> {
        let context = &request.context;
        let mut setup = Setup::new(context, &request.inputs);
        let model = M::configure(params::read(&request.params)?, &mut setup)?;
        let extra = role(&model, &mut setup);
        let (declaration, formulas) = setup.finish()?;
        let constants = Constants {
            space: context.space,
            dt: context.dt,
            actions: context.actions.len(),
            purpose: Random::purpose(&context.key),
        };
        Ok((Self { model, formulas, constants }, extra, declaration))
    }

    fn batch<'a>(&self, phase: Phase, call: Call<'a>) -> Batch<'a> {
        let purpose = self.constants.purpose.wrapping_add(phase as u64);
        let batch = Batch { call, phase, constants: Constants { purpose, ..self.constants } };
        for (formula, column) in &self.formulas {
            batch.fill(*column, formula.evaluate(&batch));
        }
        if phase == Phase::Step {
            self.model.prepare(&batch);
        }
        batch
    }
}

impl<M: Environment> Instance for Ready<M> {
    fn advance(&self, call: Call<'_>, emissions: &[&[Emission]], store: &mut [Vec<u32>]) {
        let batch = self.batch(Phase::Step, call);
        self.model
            .advance(World { row: Agent { batch: &batch, row: 0 }, emissions }, &mut Store(store));
    }

    fn sample(&self, field: usize, store: &[&[u32]], points: &[Vec3], values: &mut [f32]) {
        values.fill(0.0);
        self.model.sample(Field(field), Stored(store), points, values);
    }
}

/// Where a model's memory of an agent is kept: a word to a column, like any signal, from this column on.
#[derive(Clone, Copy)]
pub(super) struct Layout(usize);

impl Layout {
    #[inline(always)]
    pub(super) fn with<Memory: Pod, T>(
        self,
        agent: Agent<'_>,
        work: impl FnOnce(&mut Memory) -> T,
    ) -> T {
        let mut memory = Memory::zeroed();
        for (bytes, slot) in bytemuck::bytes_of_mut(&mut memory).chunks_mut(4).zip(self.0..) {
            bytes.copy_from_slice(&agent.cell(slot).get().to_le_bytes()[..bytes.len()]);
        }
        let result = work(&mut memory);
        for (bytes, slot) in bytemuck::bytes_of(&memory).chunks(4).zip(self.0..) {
            let mut word = [0; 4];
            word[..bytes.len()].copy_from_slice(bytes);
            agent.cell(slot).set(f32::from_le_bytes(word));
        }
        result
    }
}

/// A model that visits agents one by one.
struct PerAgent<M, Memory, Visit> {
    ready: Ready<M>,
    start: fn(&M, Agent<'_>, &mut Memory),
    explain: fn(&M, Agent<'_>, &Memory) -> Vec<Panel>,
    visit: Visit,
    layout: Layout,
    memory: PhantomData<fn() -> Memory>,
}

/// Configures a model whose `role` asks for what it needs and returns the visit to make to each agent.
pub(super) fn per_agent<M, Memory, Visit>(
    request: &Request,
    start: fn(&M, Agent<'_>, &mut Memory),
    explain: fn(&M, Agent<'_>, &Memory) -> Vec<Panel>,
    role: impl FnOnce(&M, &mut Setup<'_>) -> Visit,
) -> Result<Configured, Problem>
where
    M: Model,
    Memory: Pod,
    Visit: Fn(&M, Layout, Agent<'_>, &mut Memory) + Send + Sync + 'static,
{
    let (ready, (visit, layout), declaration) = Ready::new(request, |model, setup| {
        let words: Vec<_> =
            (0..size_of::<Memory>().div_ceil(4)).map(|_| setup.register().0).collect();
        (role(model, setup), Layout(words.first().copied().unwrap_or(0)))
    })?;
    Ok((
        Box::new(PerAgent { ready, start, explain, visit, layout, memory: PhantomData }),
        declaration,
    ))
}

impl<M, Memory, Visit> Instance for PerAgent<M, Memory, Visit>
where
    M: Model,
    Memory: Pod,
    Visit: Fn(&M, Layout, Agent<'_>, &mut Memory) + Send + Sync,
{
    fn run(&self, phase: Phase, call: Call<'_>, row: &RowTracker) {
        let (model, batch) = (&self.ready.model, self.ready.batch(phase, call));
        let agents =
            |stride| batch.agents().step_by(stride).inspect(|agent| row.set(Some(agent.row)));
        if matches!(phase, Phase::Start | Phase::Birth) {
            let newborns = agents(if phase == Phase::Birth { 3 } else { 1 });
            return newborns.for_each(|agent| {
                self.layout.with(agent, |memory| (self.start)(model, agent, memory))
            });
        }
        if phase == Phase::Step && model.prepares_all() {
            return;
        }
        for agent in agents(if phase == Phase::Meet { 2 } else { 1 }) {
            self.layout.with(agent, |memory| (self.visit)(model, self.layout, agent, memory));
        }
    }

    fn explain(&self, call: Call<'_>, row: &RowTracker) -> Vec<Panel> {
        self.run(Phase::Step, call, row);
        let batch = Batch { call, phase: Phase::Step, constants: self.ready.constants };
        let agent = Agent { batch: &batch, row: 0 };
        self.layout.with(agent, |memory| (self.explain)(&self.ready.model, agent, memory))
    }
}
