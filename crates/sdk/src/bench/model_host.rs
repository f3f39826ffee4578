//! A small host for one model, which the bench and `limbic plugin verify` share. It keeps a row for each
//! agent, so it can hand them over in any order, which the engine never would.

use super::wiring::{POSITION, Signal, VELOCITY, Wiring, vector};
use limbic_core::host::{
    Buffers, CellSort, Context, Declaration, Fault, Instance, Phase, Request, Role, Surroundings,
    outcome,
};
use limbic_core::{BATCH, Emission, Panel, Plugin, Problem, Random, Solids, Space, Vec3};
use std::collections::BTreeSet;
use std::sync::atomic::AtomicU64;
use std::thread;

/// The bench's usual world, for a model whose table has this name.
pub fn context(name: &str) -> Context {
    Context {
        name: name.to_owned(),
        key: name.to_owned(),
        population: Some("agents".to_owned()),
        space: Space { size: Vec3::new(100.0, 100.0, 0.0), wraps: false },
        dt: 0.1,
        actions: Vec::new(),
        affects: Vec::new(),
        situations: 1,
        motor: false,
        populations: vec!["agents".to_owned()],
        places: Vec::new(),
        solids: Vec::new(),
        surroundings: Surroundings {
            format: 2,
            barriers: Some(Vec::new()),
            has_opaque: true,
            ..Surroundings::default()
        },
        odours: Vec::new(),
        describing: false,
    }
}

/// One agent.
#[derive(Clone, Debug, Default)]
pub struct Row {
    /// Its id.
    pub id: u32,
    /// Its value of each of the [signals](ModelHost::signals).
    pub values: Vec<f32>,
}

/// All that changes as a model runs, which is all that a save would hold.
#[derive(Clone, Debug, Default)]
pub struct State {
    /// How many ticks have been run.
    pub tick: u64,
    /// Each population's members, in order of id. The model's own comes last.
    pub populations: Vec<Vec<Row>>,
    /// An environment's signals.
    pub world: Row,
    /// An environment's store.
    pub buffers: Buffers,
    next_id: u32,
}

/// How the agents of a tick are handed to the model. None of it may change the result.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Schedule {
    /// Full batches, one after another.
    InOrder,
    /// The same batches at once, each on a thread of its own.
    Threaded,
    /// In a random order, and in batches of another size.
    Shuffled,
}

/// A population, sorted by cell.
pub(super) struct SortedCrowd {
    pub(super) sort: CellSort,
    /// Which of its columns holds each signal that the model reads.
    pub(super) publics: Vec<u32>,
}

/// A configured model and its agents.
pub struct ModelHost {
    /// What changes.
    pub state: State,
    /// The time spent inside the model so far.
    pub nanoseconds: AtomicU64,
    pub(super) instance: Box<dyn Instance>,
    pub(super) declaration: Declaration,
    pub(super) wiring: Wiring,
    pub(super) seed: u64,
    role: Role,
    context: Context,
}

impl ModelHost {
    /// Configures a model. Its own population must be the last of the request's.
    pub fn new(
        plugin: &Plugin,
        model: &str,
        mut request: Request,
        seed: u64,
    ) -> Result<Self, Problem> {
        let names = plugin.models().iter().map(|info| &info.name);
        let info = plugin.models().iter().find(|info| info.name == model);
        let role = info.ok_or_else(|| Problem::unknown("model", model, names))?.role;
        if role == Role::Environment {
            request.context.population = None;
            request.context.actions = Vec::new();
        }
        let (instance, declaration) = plugin.configure(model, &request)?;
        let wiring = Wiring::new(role, &declaration, &request.context);
        let context = request.context;
        let state = State {
            populations: vec![Vec::new(); context.populations.len()],
            buffers: Buffers::empty(declaration.buffers),
            ..State::default()
        };
        let nanoseconds = AtomicU64::new(0);
        let mut host =
            Self { state, nanoseconds, instance, declaration, wiring, seed, role, context };
        host.state.world = host.newborn(0, Vec3::ZERO);
        Ok(host)
    }

    /// What the model was told.
    pub fn context(&self) -> &Context {
        &self.context
    }

    /// What each column of a row holds.
    pub fn signals(&self) -> &[Signal] {
        &self.wiring.signals
    }

    /// The names of the values of `affect`.
    pub fn affects(&self) -> &[String] {
        &self.wiring.affects
    }

    /// The column of the signal of this name.
    pub fn find(&self, name: &str) -> Result<usize, Problem> {
        let names = self.signals().iter().map(|signal| &signal.name);
        let column = names.clone().position(|known| known == name);
        column
            .ok_or_else(|| Problem::unknown("signal", name, names.filter(|name| !name.is_empty())))
    }

    /// Adds members to a population, without showing them to the model.
    pub fn add(&mut self, population: usize, positions: impl IntoIterator<Item = Vec3>) {
        for position in positions {
            let row = self.newborn(self.state.next_id, position);
            self.state.populations[population].push(row);
            self.state.next_id += 1;
        }
    }

    /// Lets the model prepare its agents.
    pub fn start(&mut self) -> Result<(), Fault> {
        self.each_batch(Schedule::InOrder, |host, rows| host.run(Phase::Start, rows, &[]))
    }

    /// Runs one tick.
    pub fn step(&mut self, schedule: Schedule) -> Result<(), Fault> {
        let crowds = self.sort_crowds();
        if self.role == Role::Environment {
            let mut buffers = std::mem::take(&mut self.state.buffers);
            let mut world = [self.state.world.clone()];
            let emissions = self.emissions();
            self.call(&mut world, &crowds, |call| {
                self.instance.advance(call, &emissions, &mut buffers)
            })?;
            [self.state.world] = world;
            self.state.buffers = buffers;
            self.each_batch(schedule, Self::sample)?;
        } else {
            self.each_batch(schedule, |host, rows| host.run(Phase::Step, rows, &crowds))?;
        }
        if self.role == Role::Steering {
            let Context { space, dt, .. } = self.context;
            let solids = Solids::of_barriers(space, self.context.barriers(), 3.0);
            for Row { values, .. } in self.own() {
                let (from, step) = (vector(values, POSITION), vector(values, VELOCITY) * dt as f32);
                if !solids.blocks(from, step) {
                    space.confine(from + step).write_to_slice(&mut values[POSITION..]);
                }
            }
        }
        if let Some(column) = self.wiring.outcome {
            self.settle_outcomes(column, &crowds)?;
        }
        self.state.tick += 1;
        Ok(())
    }

    /// Adds a child of two agents to the model's population.
    pub fn breed(&mut self, parents: [Row; 2]) -> Result<(), Fault> {
        let [one, other] = parents;
        let mut family =
            [self.newborn(self.state.next_id, vector(&one.values, POSITION)), one, other];
        self.run(Phase::Birth, &mut family, &[])?;
        let [child, ..] = family;
        self.own().push(child);
        self.state.next_id += 1;
        Ok(())
    }

    /// The model's account of the next tick, for a copy of one agent.
    pub fn explain(&self, row: &Row) -> Result<Vec<Panel>, Fault> {
        self.call(&mut [row.clone()], &self.sort_crowds(), |call| self.instance.explain(call))
    }

    fn own(&mut self) -> &mut Vec<Row> {
        self.state.populations.last_mut().expect("the model has a population")
    }

    fn newborn(&self, id: u32, position: Vec3) -> Row {
        let births = self.signals().iter().map(|signal| signal.birth);
        let values = births.map(|birth| {
            birth.distribution.draw(&mut Random::keyed(self.seed, id, 0, birth.purpose))
        });
        let mut values: Vec<_> = values.collect();
        self.context.space.confine(position).write_to_slice(&mut values[POSITION..]);
        Row { id, values }
    }

    fn run(&self, phase: Phase, rows: &mut [Row], crowds: &[SortedCrowd]) -> Result<(), Fault> {
        self.call(rows, crowds, |call| self.instance.run(phase, call))
    }

    fn emissions(&self) -> Vec<Vec<Emission>> {
        let of = |column: &usize| {
            let rows = self.state.populations.iter().flatten().map(|row| &row.values);
            let emitting = rows.filter(|values| values[*column] > 0.0);
            emitting
                .map(|values| Emission { at: vector(values, POSITION), intensity: values[*column] })
                .collect()
        };
        self.wiring.odours.iter().map(of).collect()
    }

    fn each_batch(
        &mut self,
        schedule: Schedule,
        work: impl Fn(&Self, &mut [Row]) -> Result<(), Fault> + Sync,
    ) -> Result<(), Fault> {
        let mut rows = std::mem::take(self.own());
        let work = |batch| work(self, batch);
        let outcome = match schedule {
            Schedule::InOrder => rows.chunks_mut(BATCH).try_for_each(work),
            Schedule::Threaded => thread::scope(|scope| {
                let threads = rows.chunks_mut(BATCH).map(|batch| scope.spawn(move || work(batch)));
                let threads: Vec<_> = threads.collect();
                threads
                    .into_iter()
                    .try_for_each(|thread| thread.join().expect("a model's panics are caught"))
            }),
            Schedule::Shuffled => {
                let size = 1 + Random::keyed(0, 0, self.state.tick, 1).bits() as usize % BATCH;
                rows.sort_by_cached_key(|row| Random::keyed(0, row.id, self.state.tick, 2).bits());
                rows.chunks_mut(size).try_for_each(work)
            }
        };
        rows.sort_by_key(|row| row.id);
        *self.own() = rows;
        outcome
    }

    /// Grants a rule's proposals in order of id, one meeting to an agent, and then sees to births and deaths.
    fn settle_outcomes(&mut self, column: usize, crowds: &[SortedCrowd]) -> Result<(), Fault> {
        let dying = self.own().iter().filter(|row| row.values[column] == outcome::DIE);
        let mut dead: BTreeSet<u32> = dying.map(|row| row.id).collect();
        let mut busy = dead.clone();
        for index in 0..self.own().len() {
            let mut agent = self.own()[index].clone();
            let partner = agent.values[column + 1].to_bits();
            let free = partner != agent.id && !busy.contains(&agent.id) && !busy.contains(&partner);
            let exists = || self.state.populations.iter().flatten().any(|row| row.id == partner);
            if agent.values[column] != outcome::PROPOSE || !free || !exists() {
                continue;
            }
            busy.extend([agent.id, partner]);
            let partner_index = self.own().iter().position(|row| row.id == partner);
            agent.values[column] =
                if partner_index.is_some() { outcome::MET_KIN } else { outcome::MET_STRANGER };
            let mut pair = [agent, self.own()[partner_index.unwrap_or(index)].clone()];
            self.run(Phase::Meet, &mut pair, crowds)?;
            self.own()[partner_index.unwrap_or(index)] = pair[1].clone();
            self.own()[index] = pair[0].clone();
            match pair[0].values[column] {
                outcome::KILL => {
                    dead.insert(partner);
                }
                outcome::CONCEIVE => self.breed(pair)?,
                _ => {}
            }
        }
        for rows in &mut self.state.populations {
            rows.retain(|row| !dead.contains(&row.id));
        }
        Ok(())
    }
}
