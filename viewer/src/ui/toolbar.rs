//! The bar along the top: what is shown, and what can be done with the scenario.

use super::theme::{ACCENT, LARGE, faint};
use crate::capture_settings::CaptureFormat;
use crate::edit::ScenarioDocument;
use crate::scene::Follow;
use crate::session::{Dialog, Exit, Session};
use crate::view::signals;
use egui::{Align, Button, ComboBox, Layout, Response, RichText, Ui};
use std::sync::Arc;

pub(super) fn show(ui: &mut Ui, session: &mut Session) {
    ui.spacing_mut().interact_size.y = 23.0;
    ui.horizontal(|ui| {
        if ui.button("⏴ Gallery").on_hover_text("The shipped scenarios (G)").clicked() {
            session.leave(Exit::Gallery);
        }
        let plan = Arc::clone(&session.document.panes()[0].plan);
        ui.label(RichText::new(plan.recipe().name()).font(LARGE)).on_hover_text(plan.description());
        if session.is_edited() {
            ui.label(faint("edited").color(ACCENT));
        }
        ui.separator();
        view_toggles(ui, session);
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| scenario_buttons(ui, session));
    });
}

fn toggle(ui: &mut Ui, on: &mut bool, text: &str) -> Response {
    let response =
        ui.add(Button::new(text).selected(*on).corner_radius(5).stroke(egui::Stroke::NONE));
    if response.clicked() {
        *on = !*on;
    }
    response
}

fn view_toggles(ui: &mut Ui, session: &mut Session) {
    let view = &mut session.view;
    ui.label(faint("Colour"));
    let menu = ComboBox::from_id_salt("tint")
        .height(420.0)
        .selected_text(view.colour_signal.as_deref().unwrap_or("none"));
    menu.truncate().width(90.0).show_ui(ui, |ui| {
        ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
        ui.selectable_value(&mut view.colour_signal, None, "none");
        for name in signals(session.document.panes().iter().map(|pane| &*pane.plan)) {
            ui.selectable_value(&mut view.colour_signal, Some(name.to_owned()), name);
        }
    });
    toggle(ui, &mut view.camera.orbiting, "3D").on_hover_text("Drag to orbit (3)");
    let mut following = view.camera.follow != Follow::Nothing;
    if ui
        .toggle_value(&mut following, "Follow")
        .on_hover_text("Keep the creatures in view (F)")
        .clicked()
    {
        view.camera.follow = if following { Follow::Population } else { Follow::Nothing };
    }
    toggle(ui, &mut view.trails, "Trails");
    toggle(ui, &mut view.air, "Air").on_hover_text("Scent and wind");
    let mut populations = session.document.panes().iter().flat_map(|pane| pane.plan.populations());
    if populations.any(|population| population.fright_level().is_some()) {
        toggle(ui, &mut view.frights, "Frights").on_hover_text("Who frightens whom");
    }
    toggle(ui, &mut view.plots, "Plots");
    ui.separator();
    toggle(ui, &mut view.tuning, "Tune").on_hover_text("A slider for every parameter (T)");
}

fn scenario_buttons(ui: &mut Ui, session: &mut Session) {
    if ui.button("?").on_hover_text("The keys").clicked() {
        session.dialog = Some(Dialog::Keys);
    }
    if ui.button("Capture…").on_hover_text("Save a picture or a film").clicked() {
        session.dialog = Some(Dialog::Capture(session.capture_settings(CaptureFormat::Png)));
    }
    if ui.button("Save").on_hover_text("Write the scenario, comments and all (Ctrl S)").clicked() {
        session.save(None);
    }
    let undo = session.document.can_undo();
    let redo = session.document.can_redo();
    if ui.add_enabled(redo, Button::new("Redo")).clicked() {
        session.change(ScenarioDocument::redo);
    }
    if ui.add_enabled(undo, Button::new("Undo")).clicked() {
        session.change(ScenarioDocument::undo);
    }
    if session.view.selected.is_none() && ui.available_width() > 240.0 {
        ui.add_space(10.0);
        ui.label(faint("Click a creature to ask why it did that"));
    }
}
