//! The ways by which what a creature perceives can reach its `fear`, found from what its models read and write.

use super::{Population, Source, Stage, Storage, Watched};
use limbic_core::host::Role;
use std::collections::BTreeSet;
use std::ops::Range;
use std::sync::Arc;

/// A set of senses is kept in 31 bits. Any further ones are not traced.
const MOST_SENSES: usize = 31;

pub(crate) struct FearPaths {
    /// The column of `fear`.
    pub(crate) fear: usize,
    /// All the columns of the model that writes it.
    pub(crate) feeling: Range<usize>,
    /// The fear at which a creature takes fright.
    pub(crate) level: f32,
    pub(crate) senses: Vec<Sense>,
    /// The indices of the senses' stages and of all between them and `fear`, in the order in which they run.
    pub(crate) stages: Vec<usize>,
    /// Whether some of those run after `fear` is written, as a rule does, and so reach it a tick late.
    pub(crate) lags: bool,
    /// In order, the columns that those write or keep, less those of the background sensors.
    pub(crate) kept: Vec<usize>,
    /// The other columns that they are given.
    pub(crate) given: Vec<usize>,
}

/// A sensor, trait or affect model that [perceives](Stage::perceives) something and leads to `fear`.
pub(crate) struct Sense {
    pub(crate) stage: usize,
    /// The name of its table.
    pub(crate) name: Arc<str>,
    /// Its outputs that lead to `fear`.
    pub(crate) signals: Vec<usize>,
    pub(crate) fields: Vec<SensedField>,
    /// Whether it reports something that is nearly always there, such as the flock or the grass. Following such a
    /// sense all the time would double the work of every mind.
    pub(crate) is_background: bool,
    /// Whether its sources are followed from tick to tick. Those of any other are looked for at the fright.
    pub(crate) has_leads: bool,
}

/// A field that a sense samples.
pub(crate) struct SensedField {
    pub(crate) storage: Storage,
    /// The index and the name of the odour that makes it, if one does.
    pub(crate) odour: Option<(usize, Arc<str>)>,
}

impl Sense {
    pub(crate) fn smells(&self) -> bool {
        self.fields.iter().any(|field| field.odour.is_some())
    }
}

impl FearPaths {
    pub(super) fn of(
        population: &Population,
        own_index: usize,
        level: f32,
        odours: &[String],
    ) -> Option<Self> {
        let fear = population.signal("fear").filter(|fear| fear.labels().is_empty())?.column()?;
        let feeling = population.writer(fear)?.columns.clone();
        let upstream = upstream_of(population, fear);
        let is_read = |column: &usize| {
            let mut readers = upstream.iter().map(|index| population.stage(*index));
            *column == fear || readers.any(|stage| stage.read_columns().any(|read| read == *column))
        };
        let mut senses = Vec::new();
        for &index in upstream.iter().filter(|index| population.stage(**index).perceives()) {
            let stage = population.stage(index);
            let is_affect = stage.role == Some(Role::Affect);
            let named = population.signals().filter_map(|signal| signal.column());
            let own = named.filter(|column| stage.columns.contains(column));
            let fields = stage.fields().map(|storage| SensedField {
                storage,
                odour: odour_of(storage, population, odours),
            });
            let mut sense = Sense {
                stage: index,
                name: stage.path[if is_affect { 2 } else { stage.path.len() - 1 }].as_str().into(),
                signals: own.filter(|column| is_affect || is_read(column)).collect(),
                fields: fields.collect(),
                is_background: false,
                has_leads: false,
            };
            sense.is_background = !sense.smells() && sees_only_background(stage, own_index);
            sense.has_leads = !(sense.smells() || sense.is_background || is_affect);
            senses.push(sense);
        }
        senses.truncate(MOST_SENSES);

        let stages = downstream_of(population, &senses, &upstream);
        let on_path = || stages.iter().map(|index| population.stage(*index));
        let is_only_glanced_at = |stage: &Stage| {
            let is_it = |sense: &Sense| std::ptr::eq(population.stage(sense.stage), stage);
            let is_background = senses.iter().any(|sense| sense.is_background && is_it(sense));
            is_background && stage.role == Some(Role::Sensor) && !stage.columns.contains(&fear)
        };
        let kept = on_path().filter(|stage| !is_only_glanced_at(stage));
        let kept: Vec<usize> = kept.flat_map(|stage| stage.columns.clone()).collect();
        let given = on_path().flat_map(|stage| &stage.sources).filter_map(|source| match source {
            Source::Table(column) if !kept.contains(column) => Some(*column),
            _ => None,
        });
        let given = given.collect::<BTreeSet<_>>().into_iter().collect();
        let lags = on_path().any(|stage| stage.columns.start > fear);
        Some(Self { fear, feeling, level, senses, stages, lags, kept, given })
    }

    /// A bit for each sense that is, or is not, of the background.
    pub(crate) fn sense_set(&self, is_background: bool) -> u32 {
        let senses = self.senses.iter().enumerate();
        let chosen = senses.filter(|(_, sense)| sense.is_background == is_background);
        chosen.fold(0, |set, (number, _)| set | 1 << number)
    }

    /// Where a column is among the [`kept`](Self::kept) ones, if it is.
    pub(crate) fn kept_at(&self, column: usize) -> Option<usize> {
        self.kept.binary_search(&column).ok()
    }
}

/// The stages that a column's value comes from, back as far as the sensors. What the creature does is taken as given.
fn upstream_of(population: &Population, column: usize) -> BTreeSet<usize> {
    let mut found = BTreeSet::new();
    let mut pending = vec![column];
    while let Some(column) = pending.pop() {
        let writer = population.stages().position(|stage| stage.columns.contains(&column));
        let Some(index) = writer else { continue };
        let stage = population.stage(index);
        let is_action = match stage.role {
            Some(Role::Selector | Role::Steering) => true,
            Some(Role::Rule) => !stage.watches.is_empty(),
            _ => false,
        };
        let is_sensor = stage.role == Some(Role::Sensor) && stage.perceives();
        if !is_action && found.insert(index) && !is_sensor {
            pending.extend(stage.read_columns());
        }
    }
    found
}

/// The senses' stages, and those `among` some others that depend on them.
fn downstream_of(population: &Population, senses: &[Sense], among: &BTreeSet<usize>) -> Vec<usize> {
    let mut found: BTreeSet<usize> = senses.iter().map(|sense| sense.stage).collect();
    loop {
        let is_found = |column: usize| {
            found.iter().any(|index| population.stage(*index).columns.contains(&column))
        };
        let mut others = among.difference(&found);
        match others.find(|index| population.stage(**index).read_columns().any(is_found)) {
            Some(&next) => found.insert(next),
            None => return found.into_iter().collect(),
        };
    }
}

/// Whether a stage looks at no place, at nobody's state, and at no creature but those of its own population.
fn sees_only_background(stage: &Stage, own_index: usize) -> bool {
    // A population that it looks at only for the size of its bodies is one that blocks the view.
    let is_background = |watched: &Watched| {
        let is_screen = !watched.watch.signals.is_empty();
        !watched.reads_state() && (is_screen || watched.watch.population == own_index)
    };
    let has_own_kind = stage.watches.iter().any(|watched| watched.watch.population == own_index);
    stage.places().is_empty()
        && stage.watches.iter().all(is_background)
        && (has_own_kind || stage.watches.is_empty())
}

/// The odour that makes a field, which is named `ENVIRONMENT.ODOUR`.
fn odour_of(
    field: Storage,
    population: &Population,
    odours: &[String],
) -> Option<(usize, Arc<str>)> {
    let (_, name) = population.signals.stored_at(field)?.name().split_once('.')?;
    Some((odours.iter().position(|odour| odour == name)?, name.into()))
}
