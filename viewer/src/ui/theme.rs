//! Colours, type, and the small marks that the interface is made of.

use crate::scene::rgb;
use egui::text::LayoutJob;
use egui::{
    Align2, Color32, Context, CornerRadius, FontDefinitions, FontFamily, FontId, Painter, Pos2,
    Rect, RichText, Stroke, TextStyle, Vec2, vec2,
};

pub(crate) const BACKDROP: Color32 = rgb(0x0e1115);
pub(crate) const PANEL: Color32 = rgb(0x161a20);
/// Behind a plot or a bar.
pub(crate) const WELL: Color32 = rgb(0x20262e);
pub(crate) const RULE: Color32 = rgb(0x333c47);
pub(crate) const INK: Color32 = rgb(0xf2f4f6);
pub(crate) const FAINT: Color32 = rgb(0xa3aebb);
pub(crate) const ACCENT: Color32 = rgb(0xffc94d);
pub(crate) const COOL: Color32 = rgb(0x5aa9e6);
pub(crate) const ALARM: Color32 = rgb(0xff7b6e);
/// Behind what is written over a world.
pub(crate) const SCRIM: Color32 = Color32::from_rgba_premultiplied(10, 12, 16, 190);
/// One for each pane, in order.
pub(crate) const PANES: [Color32; 4] = [rgb(0x62b5ff), rgb(0xffa64d), rgb(0xf58ad0), rgb(0x9be07a)];

pub(crate) const SMALL: FontId = FontId::proportional(11.5);
pub(crate) const BODY: FontId = FontId::proportional(13.5);
pub(crate) const LARGE: FontId = FontId::proportional(17.0);

pub(crate) fn context() -> Context {
    let ctx = Context::default();
    let mut fonts = FontDefinitions::default();
    // The text face has no arrows.
    fonts.families.entry(FontFamily::Proportional).or_default().push("Hack".to_owned());
    ctx.set_fonts(fonts);
    ctx.set_theme(egui::Theme::Dark);
    // On a slow display, a quick click can be more than egui's usual limit from start to end.
    ctx.options_mut(|options| options.input_options.max_click_duration = 60.0);
    ctx.style_mut(|style| {
        let faces = [
            (TextStyle::Small, SMALL),
            (TextStyle::Body, BODY),
            (TextStyle::Button, BODY),
            (TextStyle::Heading, LARGE),
        ];
        style.text_styles.extend(faces);
        style.spacing.item_spacing = vec2(6.0, 5.0);
        style.spacing.button_padding = vec2(8.0, 3.0);
        style.spacing.indent = 12.0;
        style.spacing.slider_rail_height = 4.0;
        style.spacing.menu_margin = egui::Margin::same(9);
        style.interaction.selectable_labels = false;
        let visuals = &mut style.visuals;
        visuals.panel_fill = PANEL;
        visuals.window_fill = rgb(0x1b2027);
        visuals.extreme_bg_color = BACKDROP;
        visuals.window_stroke = Stroke::new(1.0_f32, RULE);
        visuals.slider_trailing_fill = true;
        visuals.selection.bg_fill = rgb(0x2f6690);
        visuals.selection.stroke.color = INK;
        visuals.indent_has_left_vline = false;
        let widgets = &mut visuals.widgets;
        widgets.noninteractive.bg_stroke.color = rgb(0x272e37);
        let states = [
            (&mut widgets.noninteractive, PANEL),
            (&mut widgets.inactive, rgb(0x29313b)),
            (&mut widgets.hovered, rgb(0x394452)),
            (&mut widgets.active, rgb(0x465467)),
            (&mut widgets.open, rgb(0x394452)),
        ];
        for (state, fill) in states {
            state.bg_fill = fill;
            state.weak_bg_fill = fill;
            state.expansion = 0.0;
            state.corner_radius = CornerRadius::same(5);
            state.fg_stroke.color = INK;
        }
    });
    ctx
}

pub(super) fn faint(text: impl Into<String>) -> RichText {
    RichText::new(text).color(FAINT).font(SMALL)
}

pub(super) fn stroke(width: f32, colour: Color32) -> Stroke {
    Stroke::new(width, colour)
}

/// Small text, cut short to fit a width.
pub(super) fn label(
    painter: &Painter,
    at: Pos2,
    anchor: Align2,
    text: &str,
    width: f32,
    colour: Color32,
) -> Rect {
    let mut job = LayoutJob::simple_singleline(text.to_owned(), SMALL, colour);
    job.wrap = egui::text::TextWrapping::truncate_at_width(width.max(8.0));
    let galley = painter.layout_job(job);
    let rect = anchor.anchor_size(at, galley.size());
    painter.galley(rect.min, galley, colour);
    rect
}

/// Small text on a dark ground, to be read over a world.
pub(super) fn tag(
    painter: &Painter,
    at: Pos2,
    anchor: Align2,
    text: &str,
    colour: Color32,
) -> Rect {
    let galley = painter.layout_no_wrap(text.to_owned(), SMALL, colour);
    let rect = anchor.anchor_size(at, galley.size() + vec2(10.0, 4.0));
    painter.rect_filled(rect, 4, SCRIM);
    painter.galley(rect.min + vec2(5.0, 2.0), galley, colour);
    rect
}

pub(super) fn arrow(painter: &Painter, from: Pos2, reach: Vec2, line: Stroke) {
    let head = reach.normalized() * (4.0 + 2.0 * line.width).min(reach.length());
    let tip = from + reach;
    let aside = head.rot90() * 0.5;
    painter.line_segment([from, tip - head * 0.8], line);
    let corners = vec![tip, tip - head + aside, tip - head - aside];
    painter.add(egui::Shape::convex_polygon(corners, line.color, Stroke::NONE));
}
