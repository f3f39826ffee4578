//! Pushing solid bodies apart, after everyone has moved.
//!
//! The pairs that touch are found from one snapshot, and are then worked on in order of id. So the result does not
//! depend on the number of threads.

mod pairs;
mod solve;

pub(super) use pairs::Workspace;

use super::{Address, Simulation};
use crate::plan::BodyColumns;
use crate::table::Table;
use crate::threads;
use glam::Vec3;
use limbic_core::Surface;
use rustc_hash::FxHashMap;
use solve::{Body, Pair};

/// How many times the first creatures are pushed apart before the run starts, at the most.
const FIRST_ROUNDS: usize = 40;

/// When bodies are being pushed apart.
#[derive(Clone, Copy, PartialEq)]
enum Moment {
    /// Before the first tick. Nobody has moved, and those with listed positions keep them.
    Start,
    Tick,
}

impl Simulation {
    pub(super) fn push_apart(&self, tables: &mut [Table], workspace: &mut Workspace) {
        self.resolve_contacts(tables, workspace, Moment::Tick);
    }

    /// Parts the first creatures, which were placed without regard to each other.
    pub(super) fn spread_founders(&mut self) {
        if !self.compiled().populations.iter().any(|population| population.is_solid) {
            return;
        }
        let mut tables = std::mem::take(&mut self.state.tables);
        let mut workspace = Workspace::default();
        for _ in 0..FIRST_ROUNDS {
            if !self.resolve_contacts(&mut tables, &mut workspace, Moment::Start) {
                break;
            }
        }
        self.state.tables = tables;
    }

    /// Gives whether anybody was pushed.
    fn resolve_contacts(
        &self,
        tables: &mut [Table],
        workspace: &mut Workspace,
        moment: Moment,
    ) -> bool {
        let (populations, space) = (&self.compiled().populations, self.in_force.space());
        let dt = if moment == Moment::Tick { self.in_force.dt() as f32 } else { 0.0 };
        let mut found = workspace.find_pairs(populations, tables, &space);
        let id = |Address { population, row }: Address| {
            let (chunk, row) = tables[population].locate(row);
            chunk.ids[row]
        };
        for pair in &mut found {
            pair.sort_by_key(|address| id(*address));
        }
        found.sort_by_cached_key(|pair| pair.map(id));

        let mut bodies = Vec::new();
        let mut numbers = FxHashMap::default();
        let mut number = |address: Address| {
            *numbers.entry((address.population, address.row)).or_insert_with(|| {
                bodies.push(self.body(tables, address, moment, dt));
                bodies.len() - 1
            })
        };
        let numbered: Vec<[usize; 2]> = found.iter().map(|pair| pair.map(&mut number)).collect();
        let pairs: Vec<Pair> =
            numbered.into_iter().filter_map(|pair| Pair::new(pair, &bodies, &space)).collect();
        threads::for_each(bodies.chunks_mut(1024), |bodies| {
            for body in bodies.iter_mut().filter(|body| body.lightness > 0.0) {
                let solids = self.solids_for(&populations[body.address.population]);
                solids.surfaces(body.position, body.radius + body.limit, |surface| {
                    body.walls
                        .push(Surface { distance: surface.distance - body.radius, ..surface });
                });
            }
        });
        if !solve::solve(&mut bodies, &pairs) {
            return false;
        }

        for body in bodies.iter().filter(|body| body.push != Vec3::ZERO) {
            let columns = populations[body.address.population].signals.body;
            let (chunk, row) = tables[body.address.population].locate_mut(body.address.row);
            let position = space.confine(body.position + body.push);
            chunk.set_vector(BodyColumns::POSITION, columns.dimensions, row, position);
            if moment == Moment::Tick && body.step_taken() != body.step {
                let velocity = body.step_taken() / dt;
                chunk.set_vector(columns.velocity(), columns.dimensions, row, velocity);
                chunk.columns[columns.speed()][row] = velocity.length();
            }
        }
        true
    }

    fn body(&self, tables: &[Table], address: Address, moment: Moment, dt: f32) -> Body {
        let population = &self.compiled().populations[address.population];
        let columns = population.signals.body;
        let (chunk, row) = tables[address.population].locate(address.row);
        let is_listed =
            population.individuals.as_ref().is_some_and(|all| !all.positions.is_empty());
        let is_fixed = population.replayed.is_some()
            || self.state.control.owns(population)
            || (is_listed && moment == Moment::Start);
        let radius = chunk.columns[population.radius.column][row];
        let mass = radius * radius * if columns.dimensions == 3 { radius } else { 1.0 };
        let step = chunk.vector(columns.velocity(), columns.dimensions, row) * dt;
        Body {
            address,
            id: chunk.ids[row],
            position: chunk.vector(BodyColumns::POSITION, columns.dimensions, row),
            radius,
            lightness: if is_fixed { 0.0 } else { 1.0 / mass.max(1e-20) },
            step,
            limit: 2.0 * radius + step.length(),
            push: Vec3::ZERO,
            walls: Default::default(),
        }
    }
}
