//! The end of a tick: granting meetings, and removing the dead.

use super::RunError;
use super::call::Scene;
use crate::plan::Stage;
use crate::table::Table;
use limbic_core::Random;
use limbic_core::host::{Phase, deed};
use std::collections::BTreeSet;

#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Proposal {
    /// Comes first, and so sets the order. Going by id would favour the old.
    lot: u64,
    proposer: u32,
    partner: u32,
    population: usize,
    chunk: usize,
    rule: usize,
    row: usize,
}

pub(super) fn settle(scene: &Scene<'_>, tables: &mut [Table]) -> Result<(), RunError> {
    let (mut dead, mut proposals) = (Vec::new(), Vec::new());
    for (population, table) in tables.iter().enumerate() {
        for (rule, column) in deed_columns(&scene.setting.populations[population].rules) {
            for (chunk, agents) in table.chunks.iter().enumerate() {
                for (row, code) in agents
                    .column(column)
                    .iter()
                    .enumerate()
                    .filter(|(_, code)| **code != deed::NONE)
                {
                    let (proposer, partner) =
                        (agents.ids[row], agents.columns[column + 1][row].to_bits());
                    if *code == deed::DIE {
                        dead.push(proposer);
                    } else if proposer != partner {
                        let lot =
                            Random::keyed(scene.seed, proposer, scene.tick, partner.into()).bits();
                        proposals.push(Proposal {
                            lot,
                            proposer,
                            partner,
                            population,
                            chunk,
                            rule,
                            row,
                        });
                    }
                }
            }
        }
    }

    proposals.sort_unstable();
    let mut taken: BTreeSet<u32> = dead.iter().copied().collect();
    let mut meetings = BTreeSet::new();
    for Proposal { proposer, partner, population, chunk, rule, row, .. } in proposals {
        if let Some(column) = scene.setting.populations[population].rules[rule].deed
            && !taken.contains(&proposer)
            && taken.insert(partner)
        {
            taken.insert(proposer);
            tables[population].chunks[chunk].columns[column][row] = deed::MATCHED;
            meetings.insert((population, chunk, rule, column));
        }
    }
    for (population, chunk, rule, column) in meetings {
        let (agents, population) =
            (&mut tables[population].chunks[chunk], &scene.setting.populations[population]);
        scene.run(&population.rules[rule], Phase::Meet, population, agents)?;
        let outcomes = agents.column(column).iter().zip(agents.column(column + 1));
        dead.extend(
            outcomes.filter(|(code, _)| **code == deed::KILL).map(|(_, partner)| partner.to_bits()),
        );
    }

    if !dead.is_empty() {
        dead.sort_unstable();
        tables.iter_mut().for_each(|table| table.remove(&dead));
    }
    Ok(())
}

fn deed_columns(rules: &[Stage]) -> impl Iterator<Item = (usize, usize)> {
    rules.iter().enumerate().filter_map(|(rule, stage)| Some((rule, stage.deed?)))
}
