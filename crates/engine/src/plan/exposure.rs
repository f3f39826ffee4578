//! What each population shows to the models that look at it.

use super::{Holder, Population, Signals, Stage};
use limbic_core::Problem;
use limbic_core::host::Glimpse;

#[derive(Clone, Debug)]
pub(crate) struct Exposure {
    /// The search that its cells are sized for: the widest of those made by the most numerous lookers.
    /// Other searches still work, only less tightly.
    pub(crate) radius: f32,
    pub(crate) lookers: usize,
    /// Position, velocity, and then whatever models have asked to read.
    pub(crate) columns: Vec<Published>,
}

/// One column of a sorted crowd.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Published {
    Column(usize),
    /// A label, and what each of its values means to the reader.
    Label(usize, Vec<f32>),
    Constant(f32),
}

pub(super) fn plan(
    populations: &mut [Population],
    environments: &mut [Stage],
) -> Result<(), Problem> {
    let watched: Vec<_> = populations
        .iter()
        .map(|population| (population.name().to_owned(), population.signals.clone()))
        .collect();
    let mut exposures: Vec<Option<Exposure>> = vec![None; populations.len()];
    let of_agents = populations.iter_mut().flat_map(|Population { count, mind, rules, .. }| {
        mind.iter_mut().chain(rules).map(|stage| (*count as usize, stage))
    });
    for (lookers, stage) in of_agents.chain(environments.iter_mut().map(|stage| (0, stage))) {
        for (watch, publics) in &mut stage.watches {
            let (name, signals) = &watched[watch.population];
            let exposure = exposures[watch.population].get_or_insert_with(|| Exposure {
                radius: watch.radius,
                lookers,
                columns: (0..signals.body.heading()).map(Published::Column).collect(),
            });
            if (lookers, watch.radius) > (exposure.lookers, exposure.radius) {
                (exposure.lookers, exposure.radius) = (lookers, watch.radius);
            }
            for glimpse in &watch.signals {
                let column = published(glimpse, name, signals)
                    .map_err(|problem| problem.under(&stage.path).in_key())?;
                let index =
                    exposure.columns.iter().position(|known| *known == column).unwrap_or_else(
                        || {
                            exposure.columns.push(column);
                            exposure.columns.len() - 1
                        },
                    );
                publics.push(index as u32);
            }
        }
    }
    populations
        .iter_mut()
        .zip(exposures)
        .for_each(|(population, exposure)| population.exposure = exposure);
    Ok(())
}

fn published(glimpse: &Glimpse, population: &str, signals: &Signals) -> Result<Published, Problem> {
    let signal = match (signals.find(&glimpse.signal, false), glimpse.default) {
        (Ok(signal), _) => signal,
        (Err(_), Some(default)) => return Ok(Published::Constant(default)),
        (Err(problem), None) => {
            return Err(Problem {
                message: format!("{} of `{population}`", problem.message),
                ..problem
            });
        }
    };
    match (signal.holder, &glimpse.labels) {
        (Holder::Column(column), None) => Ok(Published::Column(column)),
        (Holder::Column(column), Some(known)) if !signal.labels().is_empty() => {
            let meaning = |label| {
                known.iter().position(|known| known == label).map_or(-1.0, |index| index as f32)
            };
            Ok(Published::Label(column, signal.labels().iter().map(meaning).collect()))
        }
        (Holder::Zero, None) => Ok(Published::Constant(0.0)),
        (_, Some(_)) => Ok(Published::Constant(-1.0)),
        (_, None) => Err(Problem::new(format!(
            "`{}` belongs to the world, not to `{population}`",
            glimpse.signal
        ))
        .help(format!("give `{population}` a trait that copies it, and read that"))),
    }
}
