//! What a run keeps for the figures that show single agents.

use super::FrightMark;
use super::request::{AgentChoice, FigureKind};
use crate::measures::new_frights;
use limbic_engine::{EventKind, Members, RunError, Simulation};
use serde::{Deserialize, Serialize};

/// The most points on one agent's path.
const MOST_PATH_POINTS: u64 = 600;
/// The most agents that one run gives to a scatter or a histogram, and the most deaths that it marks.
const MOST_DOTS: usize = 2000;

/// What one run keeps for one figure.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct FigureData {
    pub marks: Vec<AgentPoints>,
    /// For a histogram, its values. For trajectories, the x and then the y of each death.
    pub values: Vec<f32>,
}

/// One agent in a figure.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct AgentPoints {
    pub id: u32,
    /// What the legend calls it: its population, its label, or the name of a pair of signals.
    pub class: String,
    pub points: Vec<[f32; 2]>,
}

impl FigureData {
    /// The most agents of one population in a figure of trajectories.
    pub const MOST_TRAJECTORIES: usize = 24;

    /// The most frights that a run keeps for the figure of a cascade.
    pub const MOST_FRIGHTS: usize = 2000;

    /// Where creatures died, if this is the data of trajectories.
    pub fn deaths(&self) -> &[[f32; 2]] {
        self.values.as_chunks().0
    }

    /// Adds the present moment of a run of `steps`, if the drawing needs it.
    pub(super) fn observe(
        &mut self,
        drawing: &FigureKind,
        population: &str,
        simulation: &Simulation,
        steps: u64,
        is_last: bool,
    ) -> Result<(), RunError> {
        if matches!(drawing, FigureKind::Trajectories) {
            let events = simulation.events().iter();
            let deaths = events.filter(|event| matches!(event.kind, EventKind::Died { .. }));
            let deaths = deaths.take(MOST_DOTS - self.deaths().len());
            self.values.extend(deaths.flat_map(|event| event.position.truncate().to_array()));
        }
        if matches!(drawing, FigureKind::Cascade) {
            let room = Self::MOST_FRIGHTS - self.marks.len();
            let space = simulation.plan().space();
            self.marks.extend(
                new_frights(simulation).take(room).map(|one| FrightMark::points(one, &space)),
            );
            return Ok(());
        }
        if !is_last && !(simulation.tick() - 1).is_multiple_of(steps.div_ceil(MOST_PATH_POINTS)) {
            return Ok(());
        }
        let members = simulation.population(population);
        let stride = members.map_or(0, |members| members.len().div_ceil(MOST_DOTS)).max(1);
        match (drawing, members) {
            (FigureKind::Trajectories, _) => {
                for members in simulation.populations() {
                    let places: Vec<_> =
                        members.agents().map(|agent| agent.position.truncate().into()).collect();
                    let class = members.population().name();
                    self.follow(
                        &members,
                        class,
                        &places,
                        &AgentChoice::First(Self::MOST_TRAJECTORIES),
                    );
                }
            }
            (FigureKind::Path { plane, agents }, Some(members)) => {
                for (name, pair) in &plane.pairs {
                    self.follow(&members, name, &coordinates(&members, pair)?, agents);
                }
            }
            (FigureKind::Scatter { plane, colour }, Some(members)) if is_last => {
                let colour = colour.as_ref().and_then(|name| members.population().signal(name));
                let labels = colour.map(|signal| members.values(signal)).transpose()?;
                let label = |row: usize| colour?.labels().get(labels.as_ref()?[row] as usize);
                for (name, pair) in &plane.pairs {
                    let dots = members.agents().zip(coordinates(&members, pair)?).enumerate();
                    self.marks.extend(dots.step_by(stride).map(|(row, (agent, point))| {
                        AgentPoints {
                            id: agent.id,
                            class: label(row).unwrap_or(name).clone(),
                            points: vec![point],
                        }
                    }));
                }
            }
            (FigureKind::Histogram(signal), Some(members)) if is_last => {
                self.values = values(&members, signal)?.into_iter().step_by(stride).collect();
            }
            _ => {}
        }
        Ok(())
    }

    fn follow(
        &mut self,
        members: &Members<'_>,
        class: &str,
        points: &[[f32; 2]],
        whom: &AgentChoice,
    ) {
        let here = || members.agents().map(|agent| agent.id).zip(points);
        let followed = || self.marks.iter().filter(|mark| mark.class == class).map(|mark| mark.id);
        // Ids only rise, so an agent is new if its id is above all that are followed.
        let count = followed().count();
        let newest = followed().max();
        let (room, chosen) = match whom {
            AgentChoice::First(most) => (most - count, None),
            AgentChoice::Chosen(ids) => (ids.len() - count, Some(ids)),
        };
        let wanted =
            |id: &u32| room > 0 && Some(*id) > newest && chosen.is_none_or(|ids| ids.contains(id));
        let mut newcomers: Vec<u32> = here().map(|(id, _)| id).filter(wanted).collect();
        newcomers.sort_unstable();
        newcomers.truncate(room);
        let newest = newcomers.last().copied().or(newest);
        self.marks.extend(newcomers.into_iter().map(|id| AgentPoints {
            id,
            class: class.to_owned(),
            points: Vec::new(),
        }));
        for (id, point) in here().filter(|(id, _)| Some(*id) <= newest) {
            if let Some(mark) =
                self.marks.iter_mut().find(|mark| mark.id == id && mark.class == class)
            {
                mark.points.push(*point);
            }
        }
    }
}

/// Each member's value of a signal. There are none if this variant lacks it.
fn values(members: &Members<'_>, signal: &str) -> Result<Vec<f32>, RunError> {
    members.population().signal(signal).map_or(Ok(Vec::new()), |signal| members.values(signal))
}

fn coordinates(members: &Members<'_>, [x, y]: &[String; 2]) -> Result<Vec<[f32; 2]>, RunError> {
    Ok(values(members, x)?.into_iter().zip(values(members, y)?).map(Into::into).collect())
}
