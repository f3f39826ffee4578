//! The modal dialogs: the keys, saving, and capturing.

use super::keys::{BINDINGS, POINTER};
use super::theme::{ACCENT, ALARM, faint};
use crate::capture_settings::{CaptureFormat, CaptureSettings, LARGEST, SMALLEST};
use crate::session::{Dialog, Exit, Session, WindowRequest};
use crate::view::Chrome;
use egui::{Button, Context, DragValue, Frame, Grid, Id, Key, Modal, RichText, Ui};
use std::path::Path;

pub(super) fn show(ctx: &Context, session: &mut Session) {
    let Some(mut dialog) = session.dialog.take() else { return };
    let frame = Frame::popup(&ctx.style()).inner_margin(18);
    let modal = Modal::new(Id::new(std::mem::discriminant(&dialog))).frame(frame).show(ctx, |ui| {
        ui.spacing_mut().item_spacing.y = 8.0;
        match &mut dialog {
            Dialog::Keys => keys(ui),
            Dialog::Unsaved(exit) => unsaved(ui, session, *exit),
            Dialog::SaveAs { name, then } => save_as(ui, session, name, *then),
            Dialog::Capture(settings) => capture(ui, session, settings),
        }
    });
    if !modal.inner && !modal.should_close() {
        session.dialog = Some(dialog);
    }
}

// Each of the next four says whether it is done.

fn keys(ui: &mut Ui) -> bool {
    ui.heading("Keys");
    let all: Vec<_> =
        POINTER.into_iter().chain(BINDINGS.iter().map(|key| (key.name, key.effect))).collect();
    let (left, right) = all.split_at(all.len().div_ceil(2));
    Grid::new("keys").spacing([16.0, 5.0]).show(ui, |ui| {
        for (row, first) in left.iter().enumerate() {
            for (name, effect) in [first].into_iter().chain(right.get(row)) {
                ui.label(RichText::new(*name).color(ACCENT));
                ui.label(format!("{effect}      "));
            }
            ui.end_row();
        }
    });
    ui.button("Close").clicked()
}

fn unsaved(ui: &mut Ui, session: &mut Session, exit: Exit) -> bool {
    ui.heading("Save your edits first?");
    ui.label(format!("{} has changes that are not saved.", session.document.file));
    let buttons = ui.horizontal(|ui| {
        if ui.button("Save").clicked() || ui.input(|input| input.key_pressed(Key::Enter)) {
            session.save(Some(exit));
        } else if ui.button("Discard them").clicked() {
            session.request = Some(WindowRequest::Leave(exit));
        } else {
            return ui.button("Go back").clicked();
        }
        true
    });
    buttons.inner
}

fn save_as(ui: &mut Ui, session: &mut Session, name: &mut String, then: Option<Exit>) -> bool {
    ui.heading("Save the scenario");
    let folder = std::env::current_dir().unwrap_or_default();
    ui.label(faint(format!("In {}, unless you give a path", folder.display())));
    let field = ui.add(egui::TextEdit::singleline(name).desired_width(360.0));
    let entered = field.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter));
    if ui.memory(|memory| memory.focused().is_none()) {
        field.request_focus();
    }
    let file = Path::new(name.trim());
    let named = !name.trim().is_empty();
    let replaces = session.disk.would_lose(file);
    if replaces {
        ui.colored_label(ALARM, "That file holds something else, which would be lost.");
    }
    let buttons = ui.horizontal(|ui| {
        let save = ui
            .add_enabled(named, Button::new(if replaces { "Replace it" } else { "Save" }))
            .clicked();
        if save || (entered && named && !replaces) {
            session.save_as(file, then);
            return true;
        }
        ui.button("Cancel").clicked()
    });
    buttons.inner
}

fn capture(ui: &mut Ui, session: &mut Session, settings: &mut CaptureSettings) -> bool {
    ui.heading("Capture");
    Grid::new("capture").spacing([14.0, 9.0]).show(ui, |ui| {
        let mut row = |title: &str, contents: &mut dyn FnMut(&mut Ui)| {
            ui.label(faint(title));
            ui.horizontal(contents);
            ui.end_row();
        };
        row("Format", &mut |ui| {
            for format in [CaptureFormat::Png, CaptureFormat::Gif, CaptureFormat::Mp4] {
                if ui
                    .selectable_label(settings.format == format, format.extension().to_uppercase())
                    .clicked()
                {
                    *settings = CaptureSettings {
                        size: settings.size,
                        chrome: settings.chrome,
                        seconds: settings.seconds,
                        ..session.capture_settings(format)
                    };
                }
            }
        });
        row("Size", &mut |ui| {
            for side in &mut settings.size {
                ui.add(DragValue::new(side).range(SMALLEST..=LARGEST).update_while_editing(false));
            }
            for size in [[640, 360], [1280, 720], [1920, 1080], [3840, 2160]] {
                ui.selectable_value(&mut settings.size, size, format!("{}p", size[1]));
            }
        });
        row("Show", &mut |ui| {
            ui.selectable_value(&mut settings.chrome, Chrome::Bare, "the panes alone");
            ui.selectable_value(
                &mut settings.chrome,
                Chrome::NoControls,
                "with plots and inspector",
            );
        });
        if settings.format != CaptureFormat::Png {
            row("Length", &mut |ui| {
                ui.add(
                    DragValue::new(&mut settings.seconds)
                        .range(0.1..=3600.0)
                        .speed(0.2)
                        .suffix(" s"),
                );
                ui.label(faint(format!("from now, at {}×", session.player.speed)));
            });
        }
    });
    ui.label(faint(format!(
        "It will be saved as {}",
        std::path::absolute(&settings.file).unwrap_or_default().display()
    )));
    let buttons = ui.horizontal(|ui| {
        let go = ui.button("Capture").clicked();
        session.request = go.then(|| WindowRequest::Capture(settings.clone()));
        go || ui.button("Cancel").clicked()
    });
    buttons.inner
}
