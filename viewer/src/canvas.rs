//! Drawing in pixels. macroquad has its own, older glam, and this is where the two meet.

use glam::Vec2;
use macroquad::color::Color;
use macroquad::shapes;
use macroquad::text::{Font, TextParams, draw_text_ex, load_ttf_font_from_bytes, measure_text};
use std::f32::consts::TAU;

pub(crate) const INK: Color = Color::from_hex(0xe9ece6);
pub(crate) const FAINT: Color = Color::from_hex(0x9aa39b);
pub(crate) const BACKDROP: Color = Color::from_hex(0x161b1d);

/// Okabe and Ito's colours, which people with any common kind of colour blindness can tell apart.
const CATEGORIES: [u32; 8] =
    [0x56b4e9, 0xf0e442, 0xd55e00, 0xcc79a7, 0x009e73, 0xe69f00, 0x0072b2, 0xbbbbbb];

/// The colour of the action with this index. Past the eighth they come round again, darker.
pub(crate) fn category(index: usize) -> Color {
    let shade = (index / CATEGORIES.len() % 2) as f32 * 0.5;
    blend(Color::from_hex(CATEGORIES[index % CATEGORIES.len()]), macroquad::color::BLACK, shade)
}

pub(crate) fn blend(from: Color, to: Color, share: f32) -> Color {
    Color::from_vec(from.to_vec().lerp(to.to_vec(), share.clamp(0.0, 1.0)))
}

pub(crate) struct Canvas {
    /// Without it, macroquad's own is used.
    font: Option<Font>,
}

impl Canvas {
    pub(crate) fn new() -> Self {
        Self { font: load_ttf_font_from_bytes(epaint_default_fonts::UBUNTU_LIGHT).ok() }
    }

    /// Fills a polygon, all of which can be seen from its first corner.
    pub(crate) fn polygon(&self, corners: impl IntoIterator<Item = Vec2>, colour: Color) {
        let mut corners = corners.into_iter().map(|corner| corner.to_array().into());
        let (Some(first), Some(mut last)) = (corners.next(), corners.next()) else { return };
        for next in corners {
            shapes::draw_triangle(first, last, next, colour);
            last = next;
        }
    }

    /// Fills the ellipse that has these two half-axes.
    pub(crate) fn ellipse(&self, centre: Vec2, along: Vec2, across: Vec2, colour: Color) {
        let sides = (along.length().max(across.length()).sqrt() * 6.0).clamp(8.0, 96.0) as usize;
        let corner = |side: usize| Vec2::from_angle(TAU * side as f32 / sides as f32);
        self.polygon(
            (0..sides).map(corner).map(|corner| centre + along * corner.x + across * corner.y),
            colour,
        );
    }

    pub(crate) fn disc(&self, centre: Vec2, radius: f32, colour: Color) {
        self.ellipse(centre, Vec2::X * radius, Vec2::Y * radius, colour);
    }

    pub(crate) fn rectangle(&self, corner: Vec2, size: Vec2, colour: Color) {
        shapes::draw_rectangle(corner.x, corner.y, size.x, size.y, colour);
    }

    pub(crate) fn line(&self, from: Vec2, to: Vec2, width: f32, colour: Color) {
        shapes::draw_line(from.x, from.y, to.x, to.y, width, colour);
    }

    /// Writes a line of text that starts on its baseline at `start`.
    pub(crate) fn text(&self, text: &str, start: Vec2, font_size: u16, color: Color) {
        draw_text_ex(
            text,
            start.x.round(),
            start.y.round(),
            TextParams { font: self.font.as_ref(), font_size, color, ..TextParams::default() },
        );
    }

    pub(crate) fn text_width(&self, text: &str, font_size: u16) -> f32 {
        measure_text(text, self.font.as_ref(), font_size, 1.0).width
    }
}
