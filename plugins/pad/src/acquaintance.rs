//! What an agent remembers of whom it has met and what it has done, in memory of a fixed size.

use crate::appraisal::EncounterCounts;
use limbic_sdk::prelude::*;

/// The value of a signal that names nobody.
pub(crate) const NOBODY: f32 = 0.0;

/// An agent's id as a signal. A signal holds whole numbers exactly only up to 2²⁴, so ids that far apart
/// share a value.
pub(crate) fn id_signal(id: u32) -> f32 {
    (id % (1 << 24) + 1) as f32
}

/// The partners that an agent met most recently, the latest first.
pub(crate) struct Acquaintances {
    entries: Vec<Acquaintance>,
}

struct Acquaintance {
    /// Its [`id_signal`].
    name: Register,
    /// The cooperative encounters with it and all of them, in 16 bits each.
    counts: Register,
}

impl Acquaintances {
    pub(crate) fn new(setup: &mut Setup<'_>, most: usize) -> Self {
        Self {
            entries: (0..most)
                .map(|_| Acquaintance { name: setup.register(), counts: setup.register() })
                .collect(),
        }
    }

    fn find(&self, agent: Agent<'_>, name: f32) -> Option<usize> {
        self.entries.iter().position(|entry| name != NOBODY && agent.get(entry.name) == name)
    }

    pub(crate) fn knows(&self, agent: Agent<'_>, name: f32) -> bool {
        self.find(agent, name).is_some()
    }

    /// Counts an encounter, forgetting the longest unseen if there is no room. Gives the record before it.
    pub(crate) fn meet(&self, agent: Agent<'_>, name: f32, cooperative: bool) -> EncounterCounts {
        let found = self.find(agent, name);
        let [helped, met]: [u16; 2] =
            bytemuck::cast(found.map_or(0.0, |index| agent.get(self.entries[index].counts)));
        let Some(last) = found.or(self.entries.len().checked_sub(1)) else {
            return EncounterCounts::default();
        };
        for pair in self.entries[..=last].windows(2).rev() {
            agent.set(pair[1].name, agent.get(pair[0].name));
            agent.set(pair[1].counts, agent.get(pair[0].counts));
        }
        agent.set(self.entries[0].name, name);
        agent.set(
            self.entries[0].counts,
            bytemuck::cast([helped.saturating_add(cooperative.into()), met.saturating_add(1)]),
        );
        EncounterCounts { cooperative: helped.into(), total: met.into() }
    }
}

/// How often an agent has taken each action in each situation, in a byte each.
pub(crate) struct Visits {
    words: Vec<Register>,
    actions: usize,
}

impl Visits {
    /// Beyond this many pairs of situation and action, some share a count.
    const MOST: usize = 2048;

    pub(crate) fn new(setup: &mut Setup<'_>) -> Self {
        let actions = setup.actions().len().max(1);
        let words = (setup.situations() * actions).min(Self::MOST).div_ceil(4);
        Self { words: (0..words).map(|_| setup.register()).collect(), actions }
    }

    /// Counts an episode, and gives the count before it.
    pub(crate) fn count(&self, agent: Agent<'_>, episode: Episode) -> f32 {
        let index =
            (episode.situation * self.actions + episode.action.index()) % (4 * self.words.len());
        let mut counts = agent.get(self.words[index / 4]).to_le_bytes();
        let before = counts[index % 4];
        counts[index % 4] = before.saturating_add(1);
        agent.set(self.words[index / 4], f32::from_le_bytes(counts));
        before.into()
    }
}
