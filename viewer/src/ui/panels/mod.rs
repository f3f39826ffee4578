//! Drawing the panels in which models explain themselves. Nothing here knows any model.

mod bars;
mod compass;
mod curves;
mod graph;
mod matrix;
mod space;

pub(super) use bars::{bars, scores};
pub(super) use compass::{arrow_colour, compass};

use super::theme::faint;
use crate::edit::{Cursor, Edit};
use egui::{CursorIcon, Id, Pos2, Rect, Response, Sense, Ui, vec2};
use limbic_core::{Panel, View};

/// The scenario that panels are about, and the change that dragging in one has made to it.
pub(super) struct PanelContext<'a> {
    pub(super) scenario: Cursor<'a>,
    pub(super) edit: Option<Edit>,
}

pub(super) fn show(ui: &mut Ui, panel: &Panel, context: &mut PanelContext<'_>) {
    let chosen = panel.chosen.as_deref();
    match &panel.view {
        View::Bars(values) => bars(ui, values, chosen),
        View::Space { axes, marks } => space::show(ui, axes, marks, chosen, context),
        View::Graph { nodes, links } => graph::show(ui, nodes, links, chosen),
        View::Curves(traces) => curves::show(ui, traces, chosen, context),
        View::Matrix { columns, rows } => matrix::show(ui, columns, rows, chosen),
        View::Arrows(arrows) => compass(ui, arrows),
        _ => {
            ui.label(faint("This kind of panel needs a newer Limbic."));
        }
    }
}

/// Room as wide as the panel.
fn strip(ui: &mut Ui, height: f32) -> (Rect, Response) {
    ui.allocate_exact_size(vec2(ui.available_width(), height), Sense::hover())
}

/// Room for `count` cells of a height, in as many columns as fit.
fn cells(
    ui: &mut Ui,
    count: usize,
    least: egui::Vec2,
    gap: egui::Vec2,
) -> impl Iterator<Item = Rect> + use<> {
    let columns =
        (((ui.available_width() + gap.x) / (least.x + gap.x)) as usize).clamp(1, count.max(1));
    let (rect, _) =
        strip(ui, (count.div_ceil(columns) as f32 * (least.y + gap.y) - gap.y).max(0.0));
    let pitch = vec2((rect.width() + gap.x) / columns as f32, least.y + gap.y);
    (0..count).map(move |index| {
        Rect::from_min_size(
            rect.min + vec2((index % columns) as f32, (index / columns) as f32) * pitch,
            pitch - gap,
        )
    })
}

/// A point that can be dragged.
fn drag_handle(ui: &Ui, id: Id, at: Pos2) -> Response {
    ui.interact(Rect::from_center_size(at, vec2(16.0, 16.0)), id, Sense::DRAG)
        .on_hover_and_drag_cursor(CursorIcon::Move)
}

/// While a handle is dragged, what `now` was when the drag began. The run's own explanation comes a little
/// late, and a drag that built on it would shake.
fn at_start<T: Clone + Send + Sync + 'static>(
    ui: &Ui,
    response: &Response,
    now: impl FnOnce() -> T,
) -> Option<T> {
    if response.drag_started() {
        let start = now();
        ui.data_mut(|data| data.insert_temp(response.id, start));
    }
    if response.dragged() { ui.data(|data| data.get_temp(response.id)) } else { None }
}

#[cfg(test)]
mod tests {
    use super::*;
    use limbic_core::{Bar, Knot, Mark, Trace};
    use limbic_engine::Plan;
    use serde_json::json;

    #[test]
    fn a_careless_plugins_panels_are_drawn_as_far_as_they_make_sense() {
        let axis = |name: &str| (name.to_owned(), [0.0, 0.0]);
        let marks = vec![Mark::landmark("short", [1.0], &["no", "such", "7"]), Mark::state("", [])];
        let label = String::new();
        let key = vec!["world".to_owned()];
        let written = json!({ "points": [1, 2] });
        let trace = Trace {
            label,
            input: String::new(),
            points: Vec::new(),
            now: [1e30, 0.0],
            key,
            written,
        };
        let views = [
            View::Bars(vec![
                Bar::new("wide", 3.0).range(f32::MIN, f32::MAX),
                Bar::new("none", 0.0).range(1.0, 1.0),
            ]),
            View::Space { axes: vec![axis("a"), axis("a"), axis("b")], marks: marks.clone() },
            View::Space { axes: vec![axis("only")], marks },
            View::Graph {
                nodes: vec![Knot { label: "far".to_owned(), level: usize::MAX, value: -9.0 }],
                links: vec![(0, 0, 1.0), (0, 9, 1.0)],
            },
            View::Curves(vec![trace]),
            View::Matrix {
                columns: vec!["one".to_owned()],
                rows: vec![("long".to_owned(), vec![1.0; 3]), ("empty".to_owned(), Vec::new())],
            },
        ];
        let catalog = limbic::built_in();
        let ctx = crate::ui::theme::context();
        let plan = Plan::new(&limbic::shipped("boids").unwrap(), &catalog).unwrap();
        for view in views {
            let panel = Panel::new("", view).chosen("nobody");
            let mut context = PanelContext { scenario: Cursor::new(&plan, &catalog), edit: None };
            let output = ctx.run(egui::RawInput::default(), |ctx| {
                egui::CentralPanel::default()
                    .frame(egui::Frame::NONE)
                    .show(ctx, |ui| show(ui, &panel, &mut context));
            });
            assert!(
                !ctx.tessellate(output.shapes, 1.0).is_empty() && context.edit.is_none(),
                "{panel:?}"
            );
        }
    }
}
