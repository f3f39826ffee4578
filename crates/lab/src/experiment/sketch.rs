//! Figures that follow single agents, and what a run keeps in order to draw them.

use super::Experiment;
use super::spec::{Agents, Figure};
use crate::measures::{Measure, Statistic};
use limbic_core::Problem;
use limbic_engine::{Members, RunError, Simulation};
use serde::{Deserialize, Serialize};

/// The most points on one agent's path.
const MOST_STOPS: u64 = 600;
/// The most agents in a scatter.
const MOST_DOTS: usize = 2000;

/// A figure that the report is to have.
#[derive(Debug)]
pub(crate) struct Request {
    pub(crate) name: String,
    pub(crate) caption: String,
    pub(crate) population: usize,
    pub(crate) drawing: Drawing,
}

#[derive(Debug)]
pub(crate) enum Drawing {
    /// Every population's paths through the world.
    Trajectories,
    /// These columns over time.
    Series(Vec<usize>),
    Scatter {
        axes: [String; 2],
        colour: Option<String>,
    },
    Path {
        axes: [String; 2],
        agents: Agents,
    },
}

/// One agent in a sketch.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Mark {
    pub(crate) id: u32,
    /// Its population in trajectories, and its label in a scatter.
    pub(crate) class: String,
    pub(crate) points: Vec<[f32; 2]>,
}

/// What one run keeps for one request.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Sketch(pub(crate) Vec<Mark>);

impl Request {
    /// The most agents of one population in a figure of trajectories.
    pub(crate) const MOST_TRAJECTORIES: usize = 24;

    pub(super) fn trajectories(population: usize) -> Self {
        let name = "trajectories".to_owned();
        Self { name, caption: String::new(), population, drawing: Drawing::Trajectories }
    }

    pub(super) fn read(
        name: &str,
        figure: &Figure,
        experiment: &mut Experiment,
    ) -> Result<Self, Problem> {
        let population = experiment.whose(figure.population.as_deref())?;
        let name_of_kind = experiment.populations[population].clone();
        let applies = |experiment: &Experiment, measure: &Measure| {
            let kinds = experiment.cells.iter().filter_map(|cell| cell.population(&name_of_kind));
            kinds.map(|kind| measure.check(kind)).reduce(Result::or).unwrap_or(Ok(()))
        };
        let numbers = |key: &str, axes: &[String; 2]| {
            for (index, signal) in axes.iter().enumerate() {
                applies(experiment, &Measure::of_signal(Statistic::Mean, signal))
                    .map_err(|problem| problem.at(index).at(key))?;
            }
            Ok::<_, Problem>(axes.clone())
        };
        let drawing = match figure {
            Figure {
                series: Some(series),
                scatter: None,
                path: None,
                colour: None,
                agents: None,
                ..
            } => {
                let mut columns = Vec::new();
                for (index, written) in series.iter().enumerate() {
                    let here = |problem: Problem| problem.at(index).at("series");
                    let measure = experiment.measure(written).map_err(here)?;
                    applies(experiment, &measure).map_err(here)?;
                    if !measure.has_series() {
                        let problem =
                            Problem::new(format!("`{measure}` has no value at a single moment"));
                        return Err(here(problem.help("take it over some windows instead")));
                    }
                    columns.push(experiment.column(measure, None));
                }
                Drawing::Series(columns)
            }
            Figure {
                series: None, scatter: Some(axes), path: None, agents: None, colour, ..
            } => {
                let kinds =
                    experiment.cells.iter().filter_map(|cell| cell.population(&name_of_kind));
                let signals = kinds
                    .flat_map(|kind| kind.signals())
                    .filter(|signal| !signal.labels().is_empty());
                let labelled: indexmap::IndexSet<_> = signals.map(|signal| signal.name()).collect();
                if let Some(name) = colour.as_deref().filter(|name| !labelled.contains(name)) {
                    return Err(Problem::unknown("signal with labels", name, labelled).at("colour"));
                }
                Drawing::Scatter { axes: numbers("scatter", axes)?, colour: colour.clone() }
            }
            Figure {
                series: None, scatter: None, path: Some(axes), colour: None, agents, ..
            } => Drawing::Path {
                axes: numbers("path", axes)?,
                agents: agents.clone().unwrap_or(Agents::First(3)),
            },
            _ => {
                return Err(Problem::new("these keys do not make one figure")
                    .help("give `series`, or `scatter` and perhaps `colour`, or `path` and perhaps `agents`")
                    .in_key());
            }
        };
        Ok(Self { name: name.to_owned(), caption: figure.caption.clone(), population, drawing })
    }

    /// The signals on its axes.
    pub(super) fn signals(&self) -> &[String] {
        match &self.drawing {
            Drawing::Scatter { axes, .. } | Drawing::Path { axes, .. } => axes,
            Drawing::Trajectories | Drawing::Series(_) => &[],
        }
    }
}

impl Sketch {
    /// Adds the present moment of a run of `steps`, if the figure needs it.
    pub(super) fn observe(
        &mut self,
        request: &Request,
        population: &str,
        simulation: &Simulation,
        steps: u64,
    ) -> Result<(), RunError> {
        let (tick, members) = (simulation.tick(), simulation.population(population));
        if tick != steps && !(tick - 1).is_multiple_of(steps.div_ceil(MOST_STOPS)) {
            return Ok(());
        }
        match (&request.drawing, members) {
            (Drawing::Trajectories, _) => {
                for members in simulation.populations() {
                    let places: Vec<_> =
                        members.agents().map(|agent| agent.position.truncate().into()).collect();
                    self.follow(&members, &places, &Agents::First(Request::MOST_TRAJECTORIES));
                }
            }
            (Drawing::Path { axes, agents }, Some(members)) => {
                self.follow(&members, &coordinates(&members, axes)?, agents);
            }
            (Drawing::Scatter { axes, colour }, Some(members)) if tick == steps => {
                let colour = colour.as_ref().and_then(|name| members.population().signal(name));
                let classes = colour.map(|signal| members.values(signal)).transpose()?;
                let class =
                    |row: usize| colour?.labels().get(classes.as_ref()?[row] as usize).cloned();
                let dots = members.agents().zip(coordinates(&members, axes)?).enumerate();
                self.0.extend(dots.step_by(members.len().div_ceil(MOST_DOTS).max(1)).map(
                    |(row, (agent, point))| Mark {
                        id: agent.id,
                        class: class(row).unwrap_or_default(),
                        points: vec![point],
                    },
                ));
            }
            _ => {}
        }
        Ok(())
    }

    fn follow(&mut self, members: &Members<'_>, points: &[[f32; 2]], whom: &Agents) {
        let class = members.population().name();
        let followed = || self.0.iter().filter(|mark| mark.class == class);
        let (room, newest) = (followed().count(), followed().map(|mark| mark.id).max());
        let mut newcomers: Vec<u32> = match whom {
            Agents::First(most) if room >= *most => Vec::new(),
            Agents::First(_) => members.agents().map(|agent| agent.id).collect(),
            Agents::Chosen(ids) => {
                members.agents().map(|agent| agent.id).filter(|id| ids.contains(id)).collect()
            }
        };
        // Ids only rise, so an agent is new if its id is above all that are followed.
        newcomers.retain(|id| Some(*id) > newest);
        newcomers.sort_unstable();
        if let Agents::First(most) = whom {
            newcomers.truncate(most.saturating_sub(room));
        }
        let newest = newcomers.last().copied().or(newest);
        self.0.extend(newcomers.into_iter().map(|id| Mark {
            id,
            class: class.to_owned(),
            points: Vec::new(),
        }));
        for (agent, point) in
            members.agents().zip(points).filter(|(agent, _)| Some(agent.id) <= newest)
        {
            if let Some(mark) = self.0.iter_mut().find(|mark| mark.id == agent.id) {
                mark.points.push(*point);
            }
        }
    }
}

/// Each member's values of two signals. There are none if this variant lacks a signal.
fn coordinates(members: &Members<'_>, axes: &[String; 2]) -> Result<Vec<[f32; 2]>, RunError> {
    let [Some(x), Some(y)] = axes.each_ref().map(|name| members.population().signal(name)) else {
        return Ok(Vec::new());
    };
    Ok(members.values(x)?.into_iter().zip(members.values(y)?).map(Into::into).collect())
}
