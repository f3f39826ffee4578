//! Figures of single agents in one run: where they went, and what they felt.

use super::axis::{Span, extent};
use super::chart::{Chart, Key, Panel};
use super::layer::Layer;
use super::svg::{Ink, Point};
use super::{Entry, Figure, Lineup, histogram, profiles};
use glam::Vec2;
use indexmap::IndexSet;
use limbic_core::{Solid, Space};
use limbic_engine::Simulation;
use limbic_lab::Results;
use limbic_lab::experiment::{Drawing, Mark, Plane, Sketch};

/// One request's sketch in each cell of a lineup, all from one replicate.
struct Sketches<'a> {
    seed: u64,
    cells: Vec<(&'a Entry, &'a [Mark])>,
}

impl<'a> Sketches<'a> {
    /// From the first of the replicates that finished in the most cells.
    fn of(results: &'a Results<'_>, lineup: &'a Lineup, request: usize) -> Option<Self> {
        let sketch = |entry: &Entry, replicate: usize| {
            results.records(entry.cell).nth(replicate)??.sketches.get(request)
        };
        let finished = |replicate: &usize| {
            lineup.entries.iter().filter_map(|entry| sketch(entry, *replicate)).count()
        };
        let replicate = (0..results.experiment.sketched()).rev().max_by_key(finished)?;
        let marks =
            |entry| (entry, sketch(entry, replicate).map_or(&[][..], |sketch| &sketch.marks));
        let sketches = Self {
            seed: results.experiment.seed(replicate),
            cells: lineup.entries.iter().map(marks).collect(),
        };
        let is_empty = sketches.marks().next().is_none();
        (!is_empty).then_some(sketches)
    }

    fn marks(&self) -> impl Iterator<Item = &'a Mark> {
        self.cells.iter().flat_map(|(_, marks)| *marks)
    }

    fn panels(&self, layers: impl Fn(&Entry, &[Mark]) -> Vec<Layer>) -> Vec<Panel> {
        self.cells
            .iter()
            .map(|(entry, marks)| Panel { title: entry.name.clone(), layers: layers(entry, marks) })
            .collect()
    }
}

fn widen(point: &[f32; 2]) -> Point {
    point.map(f64::from)
}

/// Figure 3 of Delgado-Mata and Aylett, "Fear and the behaviour of virtual flocking animals".
pub(crate) fn trajectories(results: &Results<'_>, lineup: &Lineup) -> Option<Figure> {
    let experiment = results.experiment;
    let request = experiment
        .requests
        .iter()
        .position(|request| matches!(request.drawing, Drawing::Trajectories))?;
    let sketches = Sketches::of(results, lineup, request)?;
    let ink = |class: &str| Ink(experiment.population(class).unwrap_or_default());
    let panels = sketches.panels(|entry, marks| {
        let plan = &experiment.cells[entry.cell].plan;
        let start = Simulation::new(plan, sketches.seed);
        let mut layers: Vec<_> = start.iter().flat_map(Simulation::solids).map(scenery).collect();
        for mark in marks {
            let points: Vec<_> = mark.points.iter().map(widen).collect();
            layers.extend(trails(&points, &plan.space(), ink(&mark.class)));
        }
        layers.extend(
            marks
                .iter()
                .filter_map(|mark| Some(Layer::Dot(widen(mark.points.last()?), ink(&mark.class)))),
        );
        layers
    });

    let classes: IndexSet<_> = sketches.marks().map(|mark| &mark.class).collect();
    let legend = classes.into_iter().map(|class| (class.clone(), Key::Trail(ink(class)))).collect();
    let chart = from_above(panels, legend, "m");
    let caption = format!(
        "Trajectories from above{}, with seed {}, of up to {} of each population. A marker is where one ended.",
        lineup.at(),
        sketches.seed,
        Sketch::MOST_TRAJECTORIES
    );
    Some(Figure::new(format!("trajectories {}", lineup.point), caption, &chart))
}

/// The way that one agent went. A step of more than half the world is a crossing of a wrapping edge, and
/// is not drawn.
pub(super) fn trails(points: &[Point], space: &Space, ink: Ink) -> impl Iterator<Item = Layer> {
    let joined = move |from: &Point, to: &Point| {
        let is_short =
            |axis: usize| (to[axis] - from[axis]).abs() <= f64::from(space.size[axis]) / 2.0;
        !space.wraps || (0..2).all(is_short)
    };
    points.chunk_by(joined).map(move |stretch| Layer::Trail(stretch.to_vec(), ink, 0.7))
}

/// Maps that hold all that their panels show, at one scale along both axes.
pub(super) fn from_above(panels: Vec<Panel>, legend: Vec<(String, Key)>, unit: &str) -> Chart {
    let extents = [0, 1].map(|axis| {
        let layers = panels.iter().flat_map(|panel| &panel.layers);
        extent(layers.flat_map(Layer::points).map(|at| at[axis]))
    });
    let longest = extents.iter().map(|[low, high]| high - low).fold(0.01, f64::max);
    let lengths = extents.map(|[low, high]| (high - low).max(0.6 * longest) + 0.08 * longest);
    let axes = [(0, "x"), (1, "y")].map(|(axis, title)| {
        let middle = extents[axis][0].midpoint(extents[axis][1]);
        (
            format!("{title} ({unit})"),
            Span::Exactly([middle - lengths[axis] / 2.0, middle + lengths[axis] / 2.0]),
        )
    });
    let side = match panels.len() {
        1 => 460.0,
        2 | 4 => 360.0,
        _ => 300.0,
    };
    Chart { axes, size: lengths.map(|length| side * length / (1.08 * longest)), panels, legend }
}

fn scenery(solid: &Solid) -> Layer {
    let flat = |point: Vec2| point.as_dvec2().to_array();
    match *solid {
        Solid::Round { at, radius } => Layer::Boulder(flat(at.truncate()), radius.into()),
        Solid::Block { at, size } => {
            Layer::Block([-0.5, 0.5].map(|side| flat((at + side * size).truncate())))
        }
        Solid::Fence { from, to } => Layer::Fence([from, to].map(flat)),
    }
}

/// One of the figures that the scenario asks for.
pub(crate) fn requested(results: &Results<'_>, lineup: &Lineup, index: usize) -> Option<Figure> {
    let experiment = results.experiment;
    let request = &experiment.requests[index];
    let (name, at) = (&experiment.populations[request.population], lineup.at());
    let (chart, method) = match &request.drawing {
        Drawing::Trajectories => return None,
        Drawing::Series(columns) => (
            profiles::several_series(results, lineup, request.population, columns),
            format!("Means over replicates for {name}{at}, with 95% intervals."),
        ),
        Drawing::Histogram(signal) => (
            histogram::chart(results, lineup, index, experiment.label(signal))?,
            format!("The {name} of every replicate, at the end{at}."),
        ),
        Drawing::Scatter { plane, .. } => {
            let sketches = Sketches::of(results, lineup, index)?;
            (
                scatter(&sketches, plane),
                format!("The {name} at the end{at}, with seed {}.", sketches.seed),
            )
        }
        Drawing::Path { plane, .. } => {
            let sketches = Sketches::of(results, lineup, index)?;
            let method = format!(
                "Some of the {name}{at}, with seed {}. A marker is where one ended.",
                sketches.seed
            );
            (paths(&sketches, plane), method)
        }
    };
    Some(Figure::new(
        request.name.clone(),
        format!("{} {method}", request.caption).trim().to_owned(),
        &chart,
    ))
}

fn on_plane(
    plane: &Plane,
    panels: Vec<Panel>,
    legend: impl Iterator<Item = (String, Key)>,
) -> Chart {
    Chart {
        axes: plane.titles.clone().map(|title| (title, Span::Data)),
        size: if panels.len() > 1 { [280.0, 260.0] } else { [380.0, 340.0] },
        panels,
        legend: legend.filter(|(name, _)| !name.is_empty()).collect(),
    }
}

fn scatter(sketches: &Sketches<'_>, plane: &Plane) -> Chart {
    let mut classes: IndexSet<_> = sketches.marks().map(|mark| &mark.class).collect();
    classes.sort_by_key(|class| (plane.pairs.get_index_of(*class), *class));
    let ink = |class: &String| Ink(classes.get_index_of(class).unwrap_or_default());
    let dot = |mark: &Mark| Some(Layer::Dot(widen(mark.points.first()?), ink(&mark.class)));
    let panels = sketches.panels(|_, marks| marks.iter().filter_map(dot).collect());
    on_plane(plane, panels, classes.iter().map(|class| ((*class).clone(), Key::Marker(ink(class)))))
}

/// Colour tells agents apart. If it is needed for several pairs of signals, each agent has its own panel.
fn paths(sketches: &Sketches<'_>, plane: &Plane) -> Chart {
    let ids: IndexSet<_> = sketches.marks().map(|mark| mark.id).collect();
    let by_agent = plane.pairs.len() == 1;
    let ink = |mark: &Mark| {
        Ink(if by_agent {
            ids.get_index_of(&mark.id)
        } else {
            plane.pairs.get_index_of(&mark.class)
        }
        .unwrap_or_default())
    };
    let layers = |marks: &[Mark], only: Option<u32>| {
        let marks = marks.iter().filter(|mark| only.is_none_or(|id| id == mark.id));
        let trails = marks
            .clone()
            .map(|mark| Layer::Trail(mark.points.iter().map(widen).collect(), ink(mark), 1.3));
        let end =
            |mark: &Mark| Some(Layer::Marker(widen(mark.points.last()?), ink(mark), String::new()));
        trails.chain(marks.filter_map(end)).collect()
    };
    let key = |(index, name)| (name, Key::Trail(Ink(index)));
    if by_agent {
        let names = ids.iter().map(|id| format!("agent {id}"));
        return on_plane(
            plane,
            sketches.panels(|_, marks| layers(marks, None)),
            names.enumerate().map(key),
        );
    }
    let panels = ids.iter().flat_map(|id| {
        sketches.cells.iter().map(move |(entry, marks)| Panel {
            title: format!("{}, agent {id}", entry.name),
            layers: layers(marks, Some(*id)),
        })
    });
    on_plane(
        plane,
        panels.take(super::MOST_PANELS).collect(),
        plane.pairs.keys().cloned().enumerate().map(key),
    )
}
