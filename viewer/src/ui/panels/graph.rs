//! Nodes in levels, each filled as far as it is active, and the links that carry activity down.

use super::widgets::strip;
use crate::ui::numbers::{format_number, format_reading};
use crate::ui::theme::{ACCENT, ALARM, COOL, FAINT, INK, RULE, WELL, label, stroke};
use egui::epaint::CubicBezierShape;
use egui::{Align2, Color32, Rect, StrokeKind, Ui, Vec2, vec2};
use limbic_core::Knot;

pub(super) fn show(
    ui: &mut Ui,
    nodes: &[Knot],
    links: &[(usize, usize, f32)],
    chosen: Option<&str>,
) {
    let mut levels: Vec<usize> = nodes.iter().map(|node| node.level).collect();
    levels.sort_unstable();
    levels.dedup();
    let peers = |level: usize| nodes.iter().filter(move |node| node.level == level);
    let widest = levels.iter().map(|level| peers(*level).count()).max().unwrap_or(0) as f32;
    // Levels run down the page if each fits across it, and otherwise from left to right.
    let downward = widest * 84.0 <= ui.available_width();
    let depth = levels.len() as f32;
    let (rect, response) =
        strip(ui, if downward { depth * 44.0 - 22.0 } else { widest * 23.0 }.max(22.0));
    let boxes: Vec<Rect> = (nodes.iter().enumerate())
        .map(|(index, node)| {
            let rank = levels.partition_point(|level| *level < node.level) as f32;
            let before = nodes[..index].iter().filter(|other| other.level == node.level).count();
            let share = (before as f32 + 0.5) / peers(node.level).count() as f32;
            if downward {
                let size = vec2((rect.width() / widest - 6.0).min(130.0), 20.0);
                Rect::from_center_size(
                    rect.min + vec2(share * rect.width(), 11.0 + rank * 44.0),
                    size,
                )
            } else {
                let pitch = (rect.width() + 14.0) / depth;
                Align2::LEFT_CENTER.anchor_size(
                    rect.min + vec2(rank * pitch, share * rect.height()),
                    vec2(pitch - 14.0, 19.0),
                )
            }
        })
        .collect();
    let painter = ui.painter();
    let flow = if downward { Vec2::Y } else { Vec2::X };
    for &(from, to, weight) in links.iter().filter(|(from, to, _)| from.max(to) < &nodes.len()) {
        let start = boxes[from].center() + flow * boxes[from].size() * 0.5;
        let end = boxes[to].center() - flow * boxes[to].size() * 0.5;
        let bend = flow * (end - start) * 0.5;
        let carried = (nodes[from].value * weight).abs().min(1.0);
        let colour = if weight < 0.0 { ALARM } else { COOL }.gamma_multiply(0.3 + 0.7 * carried);
        let points = [start, start + bend, end - bend, end];
        painter.add(CubicBezierShape::from_points_stroke(
            points,
            false,
            Color32::TRANSPARENT,
            stroke(1.0 + 2.5 * carried, colour),
        ));
    }
    let most = nodes.iter().map(|node| node.value.abs()).fold(1.0, f32::max);
    let winner = nodes.iter().rposition(|node| chosen == Some(&node.label));
    for (index, (node, rect)) in nodes.iter().zip(&boxes).enumerate() {
        let won = winner == Some(index);
        let fill = if won {
            ACCENT
        } else if node.value < 0.0 {
            ALARM
        } else {
            COOL
        };
        painter.rect(
            *rect,
            4,
            WELL,
            stroke(1.0, if won { ACCENT } else { RULE }),
            StrokeKind::Inside,
        );
        painter.rect_filled(
            rect.with_max_x(rect.left() + rect.width() * node.value.abs() / most),
            4,
            fill.gamma_multiply(0.42),
        );
        let inner = rect.shrink(4.0);
        let ink = if node.value == 0.0 && !won { FAINT } else { INK };
        let number =
            if rect.width() > 95.0 { format_reading(node.value, 1.0) } else { String::new() };
        let number = label(painter, inner.right_center(), Align2::RIGHT_CENTER, &number, 40.0, ink);
        label(
            painter,
            inner.left_center(),
            Align2::LEFT_CENTER,
            &node.label,
            number.left() - inner.left(),
            ink,
        );
    }
    let hovered =
        response.hover_pos().and_then(|at| boxes.iter().position(|rect| rect.contains(at)));
    if let Some(node) = hovered.map(|index| &nodes[index]) {
        response.on_hover_text_at_pointer(format!("{}: {}", node.label, format_number(node.value)));
    }
}
