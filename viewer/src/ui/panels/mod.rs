//! Drawing the panels in which models explain themselves. Nothing here knows any model.

mod bars;
mod compass;
mod curves;
mod graph;
mod matrix;
mod space;
mod widgets;

pub(super) use bars::{bars, scores};
pub(super) use compass::{arrow_colour, compass};
pub(super) use widgets::PanelContext;

use super::theme::faint;
use egui::Ui;
use limbic_core::{Panel, View};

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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::edit::Cursor;
    use limbic_core::{Bar, Knot, Mark, Trace};
    use limbic_runtime::Plan;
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
        let catalog = limbic_runtime::standard_models();
        let ctx = crate::ui::theme::context();
        let plan = Plan::new(&limbic_runtime::shipped("boids").unwrap(), &catalog).unwrap();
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
