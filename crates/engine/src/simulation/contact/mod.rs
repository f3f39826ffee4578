//! Pushing solid bodies apart, after everyone has moved.
//!
//! The pairs that touch are found from one snapshot, and are then worked on in order of id. So the result does not
//! depend on the number of threads.

mod clusters;
mod pairs;
mod solve;

pub(super) use pairs::Workspace;

use super::{Address, Simulation};
use crate::plan::BodyColumns;
use crate::table::Table;
use crate::threads;
use clusters::Contact;
use glam::Vec3;
use limbic_core::Surface;
use smallvec::SmallVec;
use solve::{Body, Pair};

/// How many times the first creatures are pushed apart before the run starts, at the most.
const FIRST_ROUNDS: usize = 40;
/// How many clusters make one job for a thread.
const JOB: usize = 256;

/// When bodies are being pushed apart.
#[derive(Clone, Copy, PartialEq)]
enum Moment {
    /// Before the first tick. Nobody has moved, and those with listed positions keep them.
    Start,
    Tick,
}

/// Where a body ends up.
struct Pushed {
    address: Address,
    position: Vec3,
    /// What is left of its step, if the push undid any of it.
    step: Option<Vec3>,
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
        let contacts = workspace.find_pairs(populations, tables, &space);
        let clusters: Vec<_> = contacts.chunk_by(|a, b| a.cluster == b.cluster).collect();
        let mut jobs: Vec<_> =
            clusters.chunks(JOB).map(|clusters| (clusters, Vec::new())).collect();
        threads::for_each(jobs.iter_mut(), |(clusters, pushed)| {
            *pushed = self.part(clusters, tables, moment, dt);
        });
        for Pushed { address, position, step } in jobs.iter().flat_map(|(_, pushed)| pushed) {
            let columns = populations[address.population].signals.body;
            let (chunk, row) = tables[address.population].locate_mut(address.row);
            chunk.set_vector(
                BodyColumns::POSITION,
                columns.dimensions,
                row,
                space.confine(*position),
            );
            if let Some(step) = step {
                let velocity = *step / dt;
                chunk.set_vector(columns.velocity(), columns.dimensions, row, velocity);
                chunk.columns[columns.speed()][row] = velocity.length();
            }
        }
        jobs.iter().any(|(_, pushed)| !pushed.is_empty())
    }

    fn part(
        &self,
        clusters: &[&[Contact]],
        tables: &[Table],
        moment: Moment,
        dt: f32,
    ) -> Vec<Pushed> {
        let space = self.in_force.space();
        let (mut members, mut bodies, mut pairs) = (Vec::new(), Vec::new(), Vec::new());
        let mut pushed = Vec::new();
        for contacts in clusters {
            members.clear();
            contacts.iter().for_each(|contact| members.extend_from_slice(&contact.members));
            members.sort_unstable_by_key(|member| member.id);
            members.dedup_by_key(|member| member.id);
            bodies.clear();
            bodies
                .extend(members.iter().map(|member| self.body(tables, member.address, moment, dt)));
            pairs.clear();
            pairs.extend(contacts.iter().filter_map(|contact| {
                let numbers =
                    contact.members.map(|own| members.partition_point(|member| member.id < own.id));
                Pair::new(numbers, &bodies, &space)
            }));
            solve::solve(&mut bodies, &pairs);
            pushed.extend(bodies.iter().filter(|body| body.push != Vec3::ZERO).map(|body| {
                Pushed {
                    address: body.address,
                    position: body.position + body.push,
                    step: Some(body.step_taken()).filter(|step| *step != body.step),
                }
            }));
        }
        pushed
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
        let position = chunk.vector(BodyColumns::POSITION, columns.dimensions, row);
        let limit = 2.0 * radius + step.length();
        let (solids, mut walls) = (self.solids_for(population), SmallVec::new());
        if !is_fixed && solids.may_be_near(position, radius + limit) {
            solids.surfaces(position, radius + limit, |surface| {
                walls.push(Surface { distance: surface.distance - radius, ..surface });
            });
        }
        Body {
            address,
            id: chunk.ids[row],
            position,
            radius,
            lightness: if is_fixed { 0.0 } else { 1.0 / mass.max(1e-20) },
            step,
            limit,
            push: Vec3::ZERO,
            walls,
        }
    }
}
