//! What the panels share: the scenario that they edit, room to draw in, and handles to drag.

use crate::edit::{Cursor, Edit};
use egui::{CursorIcon, Id, Pos2, Rect, Response, Sense, Ui, vec2};

/// The scenario that panels are about, and the change that dragging in one has made to it.
pub(in crate::ui) struct PanelContext<'a> {
    pub(in crate::ui) scenario: Cursor<'a>,
    pub(in crate::ui) edit: Option<Edit>,
}

/// Room as wide as the panel.
pub(super) fn strip(ui: &mut Ui, height: f32) -> (Rect, Response) {
    ui.allocate_exact_size(vec2(ui.available_width(), height), Sense::hover())
}

/// Room for `count` cells of a height, in as many columns as fit.
pub(super) fn cells(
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
pub(super) fn drag_handle(ui: &Ui, id: Id, at: Pos2) -> Response {
    ui.interact(Rect::from_center_size(at, vec2(16.0, 16.0)), id, Sense::DRAG)
        .on_hover_and_drag_cursor(CursorIcon::Move)
}

/// While a handle is dragged, what `now` was when the drag began. The run's own explanation comes a little
/// late, and a drag that built on it would shake.
pub(super) fn at_start<T: Clone + Send + Sync + 'static>(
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
