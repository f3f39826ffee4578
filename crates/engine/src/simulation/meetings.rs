//! The end of a tick: granting meetings, and finding out who dies and who is to be born.

use super::RunError;
use super::call::TickContext;
use crate::table::{Chunk, Table};
use limbic_core::host::{Phase, outcome};
use limbic_core::{BATCH, Random};
use std::collections::{BTreeMap, BTreeSet};

#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Proposal {
    /// Comes first, and so sets the order. Going by id would favour the old.
    lot: u64,
    proposer: u32,
    partner: u32,
    population: usize,
    rule: usize,
    row: usize,
}

#[derive(Default)]
pub(super) struct Outcomes {
    pub(super) dead: Vec<u32>,
    /// Each child's population, and the rows of its parents.
    pub(super) conceptions: Vec<(usize, [usize; 2])>,
}

pub(super) fn settle(
    context: &TickContext<'_>,
    tables: &mut [Table],
) -> Result<Outcomes, RunError> {
    let mut outcomes = Outcomes::default();
    let mut proposals = collect(context, tables, &mut outcomes.dead);
    proposals.sort_unstable();
    let mut taken: BTreeSet<u32> = outcomes.dead.iter().copied().collect();
    proposals.retain(|Proposal { proposer, partner, .. }| {
        !taken.contains(proposer) && taken.insert(*partner) && taken.insert(*proposer)
    });
    proposals.sort_by_key(|proposal| (proposal.population, proposal.rule));
    for granted in proposals.chunk_by(|a, b| (a.population, a.rule) == (b.population, b.rule)) {
        meet(context, granted, &mut tables[granted[0].population], &mut outcomes)?;
    }
    outcomes.dead.sort_unstable();
    Ok(outcomes)
}

/// Reads the rules' outcome columns.
fn collect(context: &TickContext<'_>, tables: &[Table], dead: &mut Vec<u32>) -> Vec<Proposal> {
    let mut proposals = Vec::new();
    for (population, table) in tables.iter().enumerate() {
        let rules = context.compiled.populations[population].rules.iter().enumerate();
        for (rule, column) in rules.filter_map(|(rule, stage)| Some((rule, stage.outcome?))) {
            let eventful = |chunk: &Chunk| {
                chunk.column(column).iter().fold(0, |any, code| any | code.to_bits()) != 0
            };
            for (index, chunk) in
                table.chunks.iter().enumerate().filter(|(_, chunk)| eventful(chunk))
            {
                for (row, code) in chunk
                    .column(column)
                    .iter()
                    .enumerate()
                    .filter(|(_, code)| **code != outcome::NONE)
                {
                    let (proposer, partner) =
                        (chunk.ids[row], chunk.columns[column + 1][row].to_bits());
                    if *code == outcome::DIE {
                        dead.push(proposer);
                    } else if proposer != partner {
                        let lot =
                            Random::keyed(context.seed, proposer, context.tick, partner.into())
                                .bits();
                        proposals.push(Proposal {
                            lot,
                            proposer,
                            partner,
                            population,
                            rule,
                            row: index * BATCH + row,
                        });
                    }
                }
            }
        }
    }
    proposals
}

/// Holds the meetings of one rule. Each pair is copied into adjacent rows of a batch of its own, so
/// that the rule can change both at once, and is then copied back.
fn meet(
    context: &TickContext<'_>,
    granted: &[Proposal],
    table: &mut Table,
    outcomes: &mut Outcomes,
) -> Result<(), RunError> {
    let population = &context.compiled.populations[granted[0].population];
    let stage = &population.rules[granted[0].rule];
    let Some(column) = stage.outcome else { return Ok(()) };
    let mut rows_of_kin: BTreeMap<u32, Option<usize>> =
        granted.iter().map(|proposal| (proposal.partner, None)).collect();
    for (row, id) in table.ids().enumerate() {
        rows_of_kin.entry(id).and_modify(|found| *found = Some(row));
    }
    for granted in granted.chunks(BATCH / 2) {
        // A partner from another population has other columns, so the proposer fills its row.
        let pairs = granted
            .iter()
            .map(|proposal| [proposal.row, rows_of_kin[&proposal.partner].unwrap_or(proposal.row)]);
        let pairs: Vec<[usize; 2]> = pairs.collect();
        let mut chunk = Chunk::new(table.width);
        table.copy_out(pairs.as_flattened(), &mut chunk);
        for (index, [proposer, partner]) in pairs.iter().enumerate() {
            chunk.columns[column][2 * index] =
                if proposer == partner { outcome::MET_STRANGER } else { outcome::MET_KIN };
        }
        context.run(stage, Phase::Meet, population, &mut chunk)?;
        for (index, (proposal, pair)) in granted.iter().zip(pairs).enumerate() {
            match chunk.columns[column][2 * index] {
                outcome::KILL => outcomes.dead.push(proposal.partner),
                outcome::CONCEIVE => outcomes.conceptions.push((proposal.population, pair)),
                _ => {}
            }
            table.copy_in(pair[1], &chunk, 2 * index + 1);
            table.copy_in(pair[0], &chunk, 2 * index);
        }
    }
    Ok(())
}
