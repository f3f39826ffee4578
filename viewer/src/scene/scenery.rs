//! Choosing how to draw each place, obstacle and fence, from its shape and its `look`.

use super::geometry::{DISC, PaneGeometry, ring};
use super::outlines::Outline;
use super::props::{self, PLASTER, ROOF, STONE, Site, WATER};
use super::util::rgb;
use crate::run::PaneFrame;
use egui::Color32;
use glam::{Vec2, Vec3};
use limbic_core::{Area, Form, Space};
use limbic_runtime::Prop;
use serde_json::Value;

fn look(table: &Value) -> Option<Prop> {
    serde_json::from_value(table.get("look")?.clone()).ok()
}

pub(super) fn draw(geometry: &mut PaneGeometry, pane: &PaneFrame, time: f32) {
    let scenario = pane.plan.scenario();
    let space = pane.plan.space();
    let tables = |key: &str| scenario[key].as_object().into_iter().flat_map(|all| all.values());
    // Barriers come in the order written: the obstacles, and then each stretch of each fence.
    let stretches = |fence: &Value| {
        fence["points"].as_array().map_or(1, Vec::len) - usize::from(fence["closed"] != true)
    };
    // A fence that blocks sight is drawn as a wall, unless it has a look of its own.
    let fence_look =
        |fence: &Value| look(fence).or((fence["opaque"] == true).then_some(Prop::Wall));
    let fences =
        tables("fences").flat_map(|fence| std::iter::repeat_n(fence_look(fence), stretches(fence)));
    let looks = tables("obstacles").map(look).chain(fences).chain(std::iter::repeat(None));
    geometry.sides = if pane.barriers.len() + pane.places.len() > 100 { 5 } else { 14 };
    for (place, area) in pane.places.iter().zip(&pane.areas) {
        let look = look(&scenario["places"][&place.name]).or(area.water.then_some(Prop::Water));
        match area.form {
            Form::Round { at, radius } if !area.cover => {
                round_place(geometry, at, radius, look, time)
            }
            _ => shaped_place(geometry, area, space, look, time),
        }
    }
    for (barrier, look) in pane.barriers.iter().zip(looks) {
        obstacle(geometry, &barrier.form, space, look, time);
    }
}

fn round_place(geometry: &mut PaneGeometry, at: Vec3, radius: f32, look: Option<Prop>, time: f32) {
    let radius = radius.max(4.0 / geometry.eye.scale);
    let foot = at.with_z(geometry.light.floor);
    let site = Site::new(foot, Vec3::new(radius, radius, (at.z - foot.z + radius) * 0.5), time);
    match look {
        Some(Prop::Water) => props::pond(geometry, site),
        Some(Prop::House) => {
            let behind = foot + Vec3::Y * radius * 0.9;
            let half = site.half * Vec3::new(0.9, 0.6, 1.0);
            props::draw(geometry, Prop::House, Site::new(behind, half, time));
        }
        Some(prop) => props::draw(geometry, prop, site),
        None => {
            geometry.decal(foot, radius, DISC, Color32::from_black_alpha(34));
            let edge = ring(radius * geometry.eye.scale);
            geometry.decal(foot, radius, edge, Color32::WHITE.gamma_multiply(0.3));
        }
    }
}

fn shaped_place(
    geometry: &mut PaneGeometry,
    area: &Area,
    space: Space,
    look: Option<Prop>,
    time: f32,
) {
    let outline = Outline::new(&area.form, space);
    let colours = match look {
        Some(Prop::Water) => [WATER.lerp_to_gamma(rgb(0x3f86b5), 0.5), rgb(0x6e6444)]
            .map(|colour| geometry.light.on(colour)),
        _ if area.cover => {
            [0.45, 0.6].map(|share| geometry.light.on(rgb(0x1f4526)).gamma_multiply(share))
        }
        _ => [Color32::from_black_alpha(34), Color32::WHITE.gamma_multiply(0.3)],
    };
    outline.paint(geometry, colours);
    if let Some(prop) = look.filter(|prop| !matches!(prop, Prop::Water | Prop::House | Prop::Wall))
    {
        // They stand well apart, so that the creatures among them can be seen.
        scatter(geometry, &outline, prop, 0.14, time);
    }
}

/// Fills an outline with props, each of whose radius is this share of the distance between them.
fn scatter(geometry: &mut PaneGeometry, outline: &Outline<'_>, prop: Prop, share: f32, time: f32) {
    let (spots, spacing) = outline.spots(0.8 / share, 120.0);
    for spot in spots {
        let foot = spot.extend(geometry.light.floor);
        props::draw(geometry, prop, Site::new(foot, Vec3::splat(spacing * share), time));
    }
}

fn obstacle(geometry: &mut PaneGeometry, form: &Form, space: Space, look: Option<Prop>, time: f32) {
    let floor = geometry.light.floor;
    let plain = if look == Some(Prop::Wall) { PLASTER } else { STONE };
    match (form, look) {
        (&Form::Fence { from, to }, _) => {
            props::fence(geometry, [from, to].map(|end| end.extend(floor)), look);
        }
        (&Form::Round { at, radius }, None | Some(Prop::Rock)) => {
            props::rock(geometry, at, Vec3::splat(radius), 1.0);
        }
        (&Form::Round { at, radius }, Some(prop)) => {
            props::draw(geometry, prop, Site::new(at.with_z(floor), Vec3::splat(radius), time));
        }
        (&Form::Block { at, size, axis: Vec2::X }, None | Some(Prop::Rock)) if size.z > 0.0 => {
            props::rock(geometry, at, size * 0.5, 0.35);
        }
        (&Form::Block { at, size, axis }, None | Some(Prop::Rock | Prop::Wall)) => {
            let height =
                if size.z > 0.0 { size.z * 0.5 } else { size.x.min(size.y).clamp(0.6, 1.2) };
            let [along, across] =
                [axis * size.x, axis.perp() * size.y].map(|side| side.extend(0.0) * 0.5);
            geometry.block(at, [along, across, Vec3::Z * height], plain);
        }
        (&Form::Block { at, size, axis }, Some(prop)) => {
            let half = size.with_z(size.z.max(size.x.min(size.y))) * 0.5;
            props::draw(geometry, prop, Site { axis, ..Site::new(at.with_z(floor), half, time) });
        }
        (_, None | Some(Prop::Rock | Prop::Wall | Prop::Table)) => {
            Outline::new(form, space).raise(geometry, space.size.z.max(1.2), [plain; 2]);
        }
        (_, Some(Prop::House)) => {
            Outline::new(form, space).raise(geometry, space.size.z.max(2.5), [PLASTER, ROOF]);
        }
        (_, Some(Prop::Water)) => Outline::new(form, space).raise(geometry, 0.2, [PLASTER, WATER]),
        (_, Some(prop)) => {
            let outline = Outline::new(form, space);
            outline.paint(geometry, [Color32::from_black_alpha(90); 2]);
            scatter(geometry, &outline, prop, 0.45, time);
        }
    }
}
