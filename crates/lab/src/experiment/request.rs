//! The figures that a scenario asks for.

use super::Experiment;
use crate::measures::{Measure, Statistic};
use indexmap::{IndexMap, IndexSet};
use limbic_core::Problem;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::Value;

#[derive(Deserialize, JsonSchema)]
pub(super) struct FigureSpec {
    #[schemars(length(min = 1, max = 16))]
    series: Option<Vec<Value>>,
    scatter: Option<Pairs>,
    path: Option<Pairs>,
    histogram: Option<String>,
    population: Option<String>,
    colour: Option<String>,
    agents: Option<AgentChoice>,
    axes: Option<[String; 2]>,
    #[serde(default)]
    caption: String,
}

#[derive(Deserialize, JsonSchema)]
#[serde(untagged)]
enum Pairs {
    One([String; 2]),
    Named(IndexMap<String, [String; 2]>),
}

/// Whose paths to draw.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(untagged)]
pub enum AgentChoice {
    /// So many, from the lowest id up.
    First(#[schemars(range(min = 1, max = 64))] usize),
    Chosen(#[schemars(length(min = 1, max = 64))] Vec<u32>),
}

/// A figure that the report is to have.
#[derive(Debug)]
pub struct FigureRequest {
    pub name: String,
    pub caption: String,
    pub population: usize,
    pub drawing: FigureKind,
}

#[derive(Debug)]
pub enum FigureKind {
    /// Every population's paths through the world.
    Trajectories,
    /// Who frightened whom, in every population.
    Cascade,
    /// These columns over time.
    Series(Vec<usize>),
    Scatter {
        plane: Plane,
        colour: Option<String>,
    },
    Path {
        plane: Plane,
        agents: AgentChoice,
    },
    Histogram(String),
}

/// Pairs of signals that share two axes.
#[derive(Debug)]
pub struct Plane {
    pub titles: [String; 2],
    /// A lone pair has no name.
    pub pairs: IndexMap<String, [String; 2]>,
}

impl FigureRequest {
    /// One that every report has.
    pub(super) fn standard(drawing: FigureKind, name: &str, population: usize) -> Self {
        Self { name: name.to_owned(), caption: String::new(), population, drawing }
    }

    pub(super) fn read(
        name: &str,
        spec: &FigureSpec,
        experiment: &mut Experiment,
    ) -> Result<Self, Problem> {
        let population = experiment.chosen_population(spec.population.as_deref())?;
        let mut reader = FigureReader {
            population: experiment.populations[population].clone(),
            experiment,
            spec,
        };
        let FigureSpec { series, scatter, path, histogram, colour, agents, axes, .. } = spec;
        let drawing = match (series, scatter, path, histogram) {
            (Some(series), None, None, None) => {
                reader.series(series).map_err(|problem| problem.at("series"))?
            }
            (None, Some(pairs), None, None) => FigureKind::Scatter {
                plane: reader.plane("scatter", pairs)?,
                colour: reader.colour()?,
            },
            (None, None, Some(pairs), None) => FigureKind::Path {
                plane: reader.plane("path", pairs)?,
                agents: agents.clone().unwrap_or(AgentChoice::First(3)),
            },
            (None, None, None, Some(signal)) => {
                reader.number(signal).map_err(|problem| problem.at("histogram"))?;
                FigureKind::Histogram(signal.clone())
            }
            _ => {
                return Err(Problem::new("these keys do not make one figure")
                    .help("give one of `series`, `scatter`, `path` and `histogram`")
                    .in_key());
            }
        };
        let strays = [
            (
                "colour",
                colour.is_some() && !matches!(scatter, Some(Pairs::One(_))),
                "a `scatter` of one pair",
            ),
            ("agents", agents.is_some() && path.is_none(), "`path`"),
            ("axes", axes.is_some() && path.is_none() && scatter.is_none(), "`scatter` or `path`"),
        ];
        if let Some((key, _, home)) = strays.iter().find(|(_, stray, _)| *stray) {
            return Err(Problem::new(format!("`{key}` goes with {home}"))
                .help("remove it")
                .at(key)
                .in_key());
        }
        Ok(Self { name: name.to_owned(), caption: spec.caption.clone(), population, drawing })
    }

    /// The signals on its axes.
    pub(super) fn signals(&self) -> Vec<&String> {
        match &self.drawing {
            FigureKind::Scatter { plane, .. } | FigureKind::Path { plane, .. } => {
                plane.pairs.values().flatten().collect()
            }
            FigureKind::Histogram(signal) => vec![signal],
            FigureKind::Trajectories | FigureKind::Cascade | FigureKind::Series(_) => Vec::new(),
        }
    }
}

struct FigureReader<'a> {
    experiment: &'a mut Experiment,
    population: String,
    spec: &'a FigureSpec,
}

impl FigureReader<'_> {
    fn number(&self, signal: &str) -> Result<(), Problem> {
        self.experiment
            .applies(&Measure::of_signal(Statistic::Mean, signal), Some(&self.population))
    }

    fn series(&mut self, entries: &[Value]) -> Result<FigureKind, Problem> {
        let mut columns = Vec::new();
        for (index, entry) in entries.iter().enumerate() {
            if let Some(classes) = entry.as_str().and_then(|name| self.experiment.splits.get(name))
            {
                columns.extend(classes.iter().map(|(_, column)| *column));
                continue;
            }
            let whose = Some(self.population.as_str());
            let mut measures =
                entry.as_str().map_or(Vec::new(), |name| self.experiment.budget(name, whose));
            if measures.is_empty() {
                let measure =
                    self.experiment.measure(entry).map_err(|problem| problem.at(index))?;
                self.experiment.applies(&measure, whose).map_err(|problem| problem.at(index))?;
                if !measure.has_series() {
                    let problem =
                        Problem::new(format!("`{measure}` has no value at a single moment"));
                    return Err(problem.help("take it over some windows instead").at(index));
                }
                measures.push(measure);
            }
            columns
                .extend(measures.into_iter().map(|measure| self.experiment.column(measure, None)));
        }
        Ok(FigureKind::Series(columns))
    }

    fn plane(&self, key: &str, pairs: &Pairs) -> Result<Plane, Problem> {
        let pairs = match pairs {
            Pairs::One(pair) => IndexMap::from([(String::new(), pair.clone())]),
            Pairs::Named(pairs) => pairs.clone(),
        };
        for (name, pair) in &pairs {
            let path: Vec<_> = [key, name].into_iter().filter(|part| !part.is_empty()).collect();
            for (index, signal) in pair.iter().enumerate() {
                self.number(signal).map_err(|problem| problem.at(index).under(&path))?;
            }
        }
        if pairs.is_empty() {
            return Err(Problem::new("there is nothing to draw").help("name two signals").at(key));
        }
        let title = |axis: usize| {
            crate::text::joined(
                pairs
                    .values()
                    .map(|pair| self.experiment.label(&pair[axis]))
                    .collect::<IndexSet<_>>(),
            )
        };
        Ok(Plane { titles: self.spec.axes.clone().unwrap_or_else(|| [0, 1].map(title)), pairs })
    }

    fn colour(&self) -> Result<Option<String>, Problem> {
        let signals = self
            .experiment
            .planned_populations(Some(&self.population))
            .flat_map(|kind| kind.signals());
        let labelled =
            signals.filter(|signal| !signal.labels().is_empty()).map(|signal| signal.name());
        let labelled: IndexSet<_> = labelled.collect();
        match self.spec.colour.as_deref() {
            Some(name) if !labelled.contains(name) => {
                Err(Problem::unknown("signal with labels", name, labelled).at("colour"))
            }
            _ => Ok(self.spec.colour.clone()),
        }
    }
}
