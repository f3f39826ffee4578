//! Whose scent a creature smelt.
//!
//! To see how far the scent of one page of the ledger has spread, a copy of the environment is run with one test puff
//! in it, under the same weather. Moved to each emitter's place, that probe gives the emitter's share at a nose.

use super::Source;
use super::ledger::{Puff, Release, ScentLedger};
use super::sources::Finding;
use crate::plan::Storage;
use crate::simulation::call::TickContext;
use crate::simulation::{Profile, Simulation};
use crate::table::Chunk;
use crate::threads;
use glam::Vec3;
use limbic_core::host::Buffers;
use limbic_core::{BATCH, Emission, Space};
use smallvec::SmallVec;
use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, PoisonError};

/// How many of the nearest puffs of each page are tried, and then how many if the maker is still in doubt.
const NEAREST: [usize; 2] = [4, 64];
/// An emitter is counted among the `others` if it added this part of what the first did.
const LEAST_SHARE: f32 = 0.25;
/// The maker is in doubt until this part of the scent has been traced.
const LEAST_TRACED: f32 = 0.15;
/// How many noses are worked on together.
const GROUP: usize = 64;

/// An odour that a creature has smelt.
#[derive(Clone, Copy)]
pub(super) struct Whiff {
    /// The creature's id.
    pub(super) nose: u32,
    pub(super) position: Vec3,
    pub(super) field: Storage,
    pub(super) odour: usize,
}

/// The test puffs of one release, by the index of their environment. A copy of the run makes them again.
#[derive(Default)]
pub(super) struct Probes(Mutex<BTreeMap<usize, Probe>>);

struct Probe {
    next_tick: u64,
    /// One for each environment, all but one of which stay empty.
    stores: Arc<Vec<Buffers>>,
}

impl Clone for Probes {
    fn clone(&self) -> Self {
        Self::default()
    }
}

/// What has been traced of the scent at one nose.
struct Account {
    whiff: Whiff,
    smelt: f32,
    /// How much of that has been traced to anyone, and how much of it to the creature itself.
    traced: f32,
    own: f32,
    /// Each other emitter's latest puff that reached it, with all that the emitter has added as its amount.
    shares: SmallVec<[Puff; 12]>,
    /// How far the last search for puffs had to look.
    reach: f32,
    /// Whether the last page added next to nothing to a fair part of the scent.
    has_run_out: bool,
}

impl Account {
    fn add(&mut self, puff: Puff) {
        self.traced += puff.amount;
        match self.shares.iter_mut().find(|share| share.id == puff.id) {
            Some(share) => share.amount += puff.amount,
            None if puff.id == self.whiff.nose => self.own += puff.amount,
            None => self.shares.push(puff),
        }
    }

    /// Whether so little has been traced that most may have come from further away, as it does on a strong wind.
    fn is_in_doubt(&self) -> bool {
        self.shares.is_empty() || self.traced - self.own < LEAST_TRACED * (self.smelt - self.own)
    }

    /// Older scent is thinner, and is not worth following once half of the others' has been traced.
    fn is_settled(&self) -> bool {
        !self.shares.is_empty() && self.traced - self.own >= self.smelt - self.traced
    }
}

/// Gives a source to each finding that is of a scent, if it can.
pub(super) fn name_makers<'a>(
    ledger: &ScentLedger,
    simulation: &Simulation,
    findings: impl Iterator<Item = &'a mut Finding>,
) {
    let untimed = Profile::default();
    let context = TickContext { profile: &untimed, ..simulation.context() };
    let search = Search { ledger, context, space: simulation.in_force.space() };
    let mut findings: Vec<_> = findings.filter_map(|one| Some((one.whiff?, one))).collect();
    let groups = findings.chunk_by_mut(|(one, _), (other, _)| one.field == other.field);
    threads::for_each(groups.flat_map(|group| group.chunks_mut(GROUP)), |group| {
        let accounts = search.accounts(group.iter().map(|(whiff, _)| *whiff).collect());
        for ((_, finding), account) in group.iter_mut().zip(accounts.unwrap_or_default()) {
            let shares = &account.shares;
            let first = shares.iter().max_by(|a, b| a.amount.total_cmp(&b.amount));
            let is_sure = account.is_settled() || simulation.time() >= ledger.incomplete_until;
            let Some(first) = first.filter(|_| is_sure) else { continue };
            let population = context.compiled.populations.get(first.population as usize);
            finding.cause.source = population.map(|population| Source::Creature {
                id: first.id,
                population: population.name.clone(),
                position: first.position,
            });
            let large = shares.iter().filter(|share| share.amount >= LEAST_SHARE * first.amount);
            finding.cause.others = large.count().saturating_sub(1);
        }
    });
}

struct Search<'a> {
    ledger: &'a ScentLedger,
    context: TickContext<'a>,
    space: Space,
}

impl Search<'_> {
    /// Traces some whiffs of one field. It gives nothing if a model fails.
    fn accounts(&self, whiffs: Vec<Whiff>) -> Option<Vec<Account>> {
        let Whiff { field, odour, .. } = *whiffs.first()?;
        let noses: Vec<Vec3> = whiffs.iter().map(|whiff| whiff.position).collect();
        let smelt = self.sample(self.context.stores, field, &noses)?;
        let open = |whiff, smelt| Account {
            whiff,
            smelt,
            traced: 0.0,
            own: 0.0,
            shares: SmallVec::new(),
            reach: 0.0,
            has_run_out: false,
        };
        let mut accounts: Vec<_> =
            whiffs.into_iter().zip(smelt).map(|(whiff, smelt)| open(whiff, smelt)).collect();
        for nearest in NEAREST {
            let mut unsettled: Vec<_> =
                accounts.iter_mut().filter(|one| one.is_in_doubt()).collect();
            unsettled.iter_mut().for_each(|one| **one = open(one.whiff, one.smelt));
            for (number, page) in self.ledger.pages.iter().enumerate().rev() {
                unsettled.retain(|account| !account.is_settled() && !account.has_run_out);
                if let Some(Some(release)) =
                    page.odours.get(odour).filter(|_| !unsettled.is_empty())
                {
                    self.add_page(number, release, nearest, &mut unsettled)?;
                }
            }
        }
        Some(accounts)
    }

    /// Adds what the nearest puffs of a release bring to each nose.
    fn add_page(
        &self,
        page: usize,
        release: &Release,
        nearest: usize,
        accounts: &mut [&mut Account],
    ) -> Option<()> {
        let Whiff { field, odour, .. } = accounts.first()?.whiff;
        let Storage::Field { environment, .. } = field else { return None };
        let probe = self.probe(page, release, odour, environment)?;
        let last_tick = self.ledger.pages[page].last_tick();
        // Some environments release nothing until an interval is over.
        if last_tick == self.context.model_tick
            && self.sample(&probe, field, &[release.site])? == [0.0]
        {
            return Some(());
        }
        let index = release.index(&self.space);

        let mut pairs = Vec::with_capacity(nearest * accounts.len());
        let mut points = Vec::with_capacity(pairs.capacity());
        let mut found = Vec::new();
        for (number, account) in accounts.iter_mut().enumerate() {
            let nose = account.whiff.position;
            let guess = if account.reach > 0.0 { 1.3 * account.reach } else { 1.5 * index.spacing };
            index.nearest(&self.space, nose, nearest, guess, &mut found);
            account.reach = found.iter().map(|(squared, _)| *squared).fold(0.0, f32::max).sqrt();
            for (_, puff) in &found {
                let point = release.site + self.space.offset(puff.position, nose);
                if self.space.wraps || self.space.contains(point) {
                    pairs.push((number, *puff));
                    points.push(self.space.confine(point));
                }
            }
        }
        let traced: Vec<f32> = accounts.iter().map(|account| account.traced).collect();
        let ticks = (last_tick + 1 - release.first_tick) as f32;
        for ((number, puff), value) in pairs.into_iter().zip(self.sample(&probe, field, &points)?) {
            if value > 0.0 {
                accounts[number].add(Puff { amount: value * puff.amount / ticks, ..*puff });
            }
        }
        for (account, earlier) in accounts.iter_mut().zip(traced) {
            account.has_run_out = !account.is_in_doubt() && account.traced < 1.1 * earlier;
        }
        Some(())
    }

    /// The stores of a world whose only scent is a release's test puff, as they are now.
    fn probe(
        &self,
        page: usize,
        release: &Release,
        odour: usize,
        environment: usize,
    ) -> Option<Arc<Vec<Buffers>>> {
        let environments = &self.context.compiled.environments;
        let mut probes = release.probes.0.lock().unwrap_or_else(PoisonError::into_inner);
        let probe = probes.entry(environment).or_insert_with(|| {
            let stores = environments.iter().map(|stage| Buffers::empty(stage.buffers));
            Probe { next_tick: release.first_tick, stores: Arc::new(stores.collect()) }
        });
        if probe.next_tick > self.context.model_tick {
            return Some(Arc::clone(&probe.stores));
        }
        let mut world = Chunk::new(self.context.compiled.signals.columns().len());
        world.ids.push(0);
        let mut emissions = vec![Vec::new(); self.context.compiled.odours.len()];
        let puffs_until = self.ledger.pages[page].last_tick();
        let ticks = self.ledger.pages.range(page..);
        let ticks = ticks.flat_map(|later| (later.first_tick..).zip(&later.weather));
        let first_due = probe.next_tick;
        for (model_tick, weather) in ticks.filter(|(tick, _)| *tick >= first_due) {
            for (column, value) in world.columns.iter_mut().zip(weather) {
                column[0] = *value;
            }
            let puff = Emission { at: release.site, intensity: 1.0 };
            emissions[odour] = Vec::from_iter((model_tick <= puffs_until).then_some(puff));
            let context = TickContext { model_tick, world: None, crowds: &[], ..self.context };
            let store = &mut Arc::make_mut(&mut probe.stores)[environment];
            context.advance(&environments[environment], &mut world, &emissions, store).ok()?;
            probe.next_tick = model_tick + 1;
        }
        Some(Arc::clone(&probe.stores))
    }

    fn sample(&self, stores: &[Buffers], field: Storage, points: &[Vec3]) -> Option<Vec<f32>> {
        let context = TickContext { stores, ..self.context };
        let mut values = vec![0.0; points.len()];
        for (points, values) in points.chunks(BATCH).zip(values.chunks_mut(BATCH)) {
            context.supply(field, || points.into(), values).ok()?;
        }
        Some(values)
    }
}
