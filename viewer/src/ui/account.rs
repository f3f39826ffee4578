//! The sentences that open the inspector.

use super::theme::{ACCENT, ALARM, BODY, COOL, FAINT, INK, faint};
use crate::run::AccountResult;
use egui::text::LayoutJob;
use egui::{CollapsingHeader, Color32, CursorIcon, Label, Sense, TextFormat, Ui};
use limbic_lab::Moment;

/// The least height of the sentences, so that what is under them does not jump as they change.
const LEAST_HEIGHT: f32 = 72.0;

/// Returns the cause that was clicked, if one was.
pub(super) fn show(ui: &mut Ui, account: &AccountResult) -> Option<Moment> {
    let account = match account {
        Ok(account) => account,
        Err(error) => {
            ui.colored_label(
                ALARM,
                format!("The run goes on, but rehearsing this choice failed:\n{error}"),
            );
            return None;
        }
    };
    let mut clicked = None;
    ui.vertical(|ui| {
        ui.set_min_height(if account.why.is_empty() { 0.0 } else { LEAST_HEIGHT });
        for sentence in &account.why {
            let Some(cause) = sentence.cause else {
                ui.label(with_names(&sentence.text, INK));
                continue;
            };
            let link = ui.add(Label::new(with_names(&sentence.text, COOL)).sense(Sense::CLICK));
            let link = link.on_hover_cursor(CursorIcon::PointingHand);
            if link.on_hover_text("Go to that creature and moment").clicked() {
                clicked = Some(cause);
            }
        }
    });
    if !account.why_not.is_empty() {
        CollapsingHeader::new(faint("Why not something else?")).show_unindented(ui, |ui| {
            for answer in &account.why_not {
                ui.label(with_names(answer, FAINT));
            }
        });
    }
    clicked
}

/// A sentence in which the names between backticks stand out.
fn with_names(sentence: &str, colour: Color32) -> LayoutJob {
    let mut job = LayoutJob::default();
    for (index, part) in sentence.split('`').enumerate() {
        job.append(
            part,
            0.0,
            TextFormat::simple(BODY, if index % 2 == 1 { ACCENT } else { colour }),
        );
    }
    job
}
