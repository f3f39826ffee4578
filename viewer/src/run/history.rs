//! The selected creature's recent past.

use limbic_runtime::Simulation;

/// One tick in the life of the selected creature.
#[derive(Clone)]
pub(crate) struct HistoryEntry {
    pub(crate) time: f32,
    pub(crate) action: String,
    pub(crate) affect: String,
    /// Its values of [`Self::SIGNALS`], or NaN for those that it lacks.
    pub(crate) levels: [f32; 4],
}

impl HistoryEntry {
    pub(crate) const SIGNALS: [&str; 4] = ["fear", "pleasure", "arousal", "dominance"];

    pub(super) fn of(simulation: &Simulation, id: u32) -> Option<Self> {
        let agent = simulation.agent(id).ok()?;
        let population = simulation.populations().nth(agent.population)?.population();
        let name = |names: &[String], index: usize| names.get(index).cloned().unwrap_or_default();
        Some(Self {
            time: simulation.time() as f32,
            action: name(population.actions(), agent.action),
            affect: name(population.affects(), agent.affect),
            levels: Self::SIGNALS.map(|signal| simulation.signal(id, signal).unwrap_or(f32::NAN)),
        })
    }
}
