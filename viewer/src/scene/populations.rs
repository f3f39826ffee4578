//! The creatures of one pane, in as much detail as their number allows, with their trails and meetings.

use super::camera::Eye;
use super::figures::{self, CreatureColours, CreaturePose};
use super::geometry::{DISC, DrawLayer, PaneGeometry, SOFT, ring};
use super::pane_scene::PaneScene;
use super::util::rgb;
use crate::run::{Creature, Encounter, PopulationFrame};
use egui::{Color32, ColorImage, Pos2};
use glam::{Mat3, Vec3};
use limbic_runtime::{Figure, Look};
use std::collections::BTreeMap;

/// The most creatures in view, over all panes, that are drawn finely.
const MAX_FINE: usize = 260;
/// The most that are drawn coarsely.
const MAX_COARSE: usize = 1500;
/// The most that are drawn as a few triangles each. Any more are specks.
const MAX_LOW_DETAIL: usize = 10_000;
/// The colours of an encounter in which the two cooperate, and of one in which they do not.
pub(crate) const COOPERATING: Color32 = rgb(0x7dffa8);
pub(crate) const NOT_COOPERATING: Color32 = rgb(0xff6b5e);

/// How large a creature is drawn, in metres. One that would be too small to recognise is larger than life.
pub(crate) fn drawn_length(look: &Look, eye: &Eye) -> f32 {
    figures::length(look).max(
        figures::least_points(look) * (eye.rect.size().min_elem() / 400.0).clamp(0.55, 1.15)
            / eye.scale,
    )
}

/// Where the middle of a creature appears, and its radius there.
pub(crate) fn outline(look: &Look, eye: &Eye, position: Vec3) -> Option<(Pos2, f32)> {
    let length = drawn_length(look, eye);
    let height = if stands(look) { 0.42 } else { 0.0 };
    eye.project(position + Vec3::Z * length * height).map(|(at, scale)| (at, length * scale * 0.62))
}

fn stands(look: &Look) -> bool {
    !matches!(look.shape, Figure::Fish | Figure::Shark | Figure::Arrow)
}

/// Draws them, and gives a picture of those that are only specks.
pub(super) fn draw(geometry: &mut PaneGeometry, scene: &PaneScene<'_>) -> Option<ColorImage> {
    let eye = geometry.eye;
    let pane = scene.pane;
    let bounds = eye.rect.expand(60.0_f32.max(3.0 * eye.scale));
    let in_view = |creature: &Creature| {
        eye.project(creature.position).is_some_and(|(at, _)| bounds.contains(at))
    };
    let count = |members: &PopulationFrame| {
        let stride = members.creatures.len() / 2000 + 1;
        members.creatures.iter().step_by(stride).filter(|one| in_view(one)).count() * stride
    };
    let counts: Vec<usize> = pane.populations.iter().map(count).collect();
    let total: usize = counts.iter().sum();
    let mut specks = None;
    for ((population, members), count) in
        pane.plan.populations().iter().zip(&pane.populations).zip(counts)
    {
        let look = population.look();
        let tint = scene.palette.for_population(members);
        let CreatureColours { coat, markings } = figures::colours(look);
        // The few wolves in a vast flock are never mere specks.
        let stands_out = count <= 20 || count * 50 <= total;
        let crowding = match count {
            ..=20 => count * scene.pane_count,
            _ if stands_out => (total * scene.pane_count).min(MAX_LOW_DETAIL),
            _ => total * scene.pane_count,
        };
        if crowding > MAX_LOW_DETAIL {
            let image = specks.get_or_insert_with(|| blank(&eye));
            draw_specks(
                image,
                scene,
                &eye,
                members,
                (eye.rect.area() / total as f32) > 24.0,
                |shade| tint(shade).unwrap_or(coat),
            );
            continue;
        }
        let (rivals, share) = if stands_out { (count, 0.3) } else { (total, 0.7) };
        let room = (eye.rect.area() / rivals as f32).sqrt() * share / eye.scale;
        let length = drawn_length(look, &eye).min(if count <= 20 {
            f32::MAX
        } else {
            room.max(figures::length(look))
        });
        geometry.sides = match length * eye.scale {
            70.0.. if crowding <= MAX_FINE / 4 => 14,
            _ if crowding <= MAX_FINE => 8,
            _ => 5,
        };
        // Where its colour does not tell one species from another, the creature itself takes the tint.
        let dyed = look.colour.is_none()
            && !matches!(look.shape, Figure::Wolf | Figure::Dog | Figure::Shark);
        let dye = if look.shape == Figure::Sheep && crowding <= MAX_COARSE { 0.22 } else { 1.0 };
        for (row, creature) in members.creatures.iter().enumerate().filter(|(_, one)| in_view(one))
        {
            let tint = tint(creature.colour_value);
            let at = scene.position(creature);
            let coat = if dyed && look.shape == Figure::Person {
                figures::clothes(creature.id)
            } else {
                coat
            };
            let left = Vec3::Z.cross(creature.heading).normalize_or(Vec3::Y);
            let pose = CreaturePose {
                id: creature.id,
                at,
                axes: Mat3::from_cols(creature.heading, left, creature.heading.cross(left))
                    * length,
                colours: CreatureColours {
                    coat: match tint {
                        Some(tint) if dyed => coat.lerp_to_gamma(tint, dye),
                        _ => coat,
                    },
                    markings,
                },
                animation: members.animations.get(row).copied().unwrap_or_default(),
                pace: creature.velocity.length() / figures::length(look),
                time: scene.time(),
            };
            if crowding > MAX_COARSE {
                pose.draw_low_detail(geometry, look.shape);
                continue;
            }
            let colour = tint.unwrap_or(coat);
            draw_trail(geometry, scene, creature.id, at, colour);
            draw_shadow_and_halo(geometry, look, &pose, tint.filter(|_| !dyed || dye < 1.0));
            pose.draw(geometry, look);
        }
    }
    if total * scene.pane_count <= MAX_COARSE {
        draw_encounters(geometry, scene);
    }
    specks
}

/// Its shadow, and a halo in its tint.
fn draw_shadow_and_halo(
    geometry: &mut PaneGeometry,
    look: &Look,
    pose: &CreaturePose,
    halo: Option<Color32>,
) {
    let length = pose.axes.z_axis.length();
    let under = pose.at.with_z(geometry.light.floor);
    let radius = length * if look.shape == Figure::Person { 0.3 } else { 0.62 };
    match halo {
        Some(halo) if stands(look) => {
            geometry.decal(under, radius, DISC, halo.gamma_multiply(0.24));
            geometry.decal(
                under,
                radius,
                ring(radius * geometry.eye.scale),
                halo.gamma_multiply(0.95),
            );
        }
        Some(halo) => {
            let radius = (length * 0.085).min(3.5 / geometry.eye.scale);
            geometry.billboard(
                DrawLayer::Translucent,
                pose.at + Vec3::Z * (length * 0.3 + radius * 1.6),
                radius,
                DISC,
                halo,
            );
        }
        None => {}
    }
    if stands(look) {
        geometry.shadow(under, radius * 0.6, length * 0.3);
    } else if pose.at.z > under.z {
        let shade = Color32::from_black_alpha((110.0 / (1.0 + 0.25 * (pose.at.z - under.z))) as u8);
        geometry.round(
            DrawLayer::Ground,
            under,
            [pose.axes.x_axis.with_z(0.0) * 0.7, pose.axes.y_axis * 0.35],
            SOFT,
            shade,
        );
    }
}

fn draw_trail(
    geometry: &mut PaneGeometry,
    scene: &PaneScene<'_>,
    id: u32,
    now: Vec3,
    colour: Color32,
) {
    let Some(trail) = scene.pane.trails.get(&id).filter(|_| scene.trails) else { return };
    let space = scene.pane.plan.space();
    let layer = if space.dimensions() == 3 { DrawLayer::Translucent } else { DrawLayer::Ground };
    // In a crowd, trails are fainter and coarser, or they would be all that one saw.
    let (opacity, stride) = if scene.pane.trails.len() > 40 { (0.28, 3) } else { (0.55, 1) };
    let shade = |index: usize| colour.gamma_multiply(opacity * index as f32 / trail.len() as f32);
    let mut last_point = now;
    let mut last_colour = shade(trail.len());
    for (index, point) in trail.iter().enumerate().rev().step_by(stride) {
        // A leap is a wrapping edge or the user's hand, not a path.
        if (*point - last_point).length() < space.size.truncate().min_element() * 0.2 {
            geometry.line(layer, [last_point, *point], 1.6, [last_colour, shade(index)]);
        }
        last_point = *point;
        last_colour = shade(index);
    }
}

/// A ring round each pair that is meeting.
fn draw_encounters(geometry: &mut PaneGeometry, scene: &PaneScene<'_>) {
    let mut waiting = BTreeMap::new();
    for (population, members) in scene.pane.plan.populations().iter().zip(&scene.pane.populations) {
        for (creature, animation) in members.creatures.iter().zip(&members.animations) {
            let Some(Encounter { partner, cooperating }) = animation.encounter else { continue };
            let here = scene.position(creature).with_z(geometry.light.floor);
            let Some(there) = waiting.remove(&(partner, creature.id)) else {
                waiting.insert((creature.id, partner), here);
                continue;
            };
            let half = scene.pane.plan.space().offset(here, there) * 0.5;
            let colour = if cooperating { COOPERATING } else { NOT_COOPERATING };
            let along =
                half.normalize_or(Vec3::X) * drawn_length(population.look(), &geometry.eye) * 0.42;
            let radii = [along + half, along.cross(Vec3::Z) * 1.1];
            geometry.round(
                DrawLayer::Ground,
                here + half,
                radii,
                DISC,
                colour.gamma_multiply(0.22),
            );
            geometry.round(
                DrawLayer::Ground,
                here + half,
                radii,
                ring(along.length() * geometry.eye.scale),
                colour.gamma_multiply(0.85),
            );
        }
    }
}

fn blank(eye: &Eye) -> ColorImage {
    let size = eye.rect.size().max(egui::Vec2::splat(2.0));
    ColorImage::new([size.x as usize, size.y as usize], Color32::TRANSPARENT)
}

/// A point or four for each creature. Triangles this small would cost far more, and show no more.
fn draw_specks(
    image: &mut ColorImage,
    scene: &PaneScene<'_>,
    eye: &Eye,
    members: &PopulationFrame,
    large: bool,
    colour: impl Fn(f32) -> Color32,
) {
    let [width, height] = image.size;
    let inside = egui::Rect::from_min_size(
        eye.rect.min,
        egui::vec2(width as f32 - 1.5, height as f32 - 1.5),
    );
    for creature in &members.creatures {
        let seen = eye.project(creature.position - creature.velocity * scene.lag);
        let Some((at, _)) = seen.filter(|(at, _)| inside.contains(*at)) else { continue };
        let index = (at.y - inside.min.y) as usize * width + (at.x - inside.min.x) as usize;
        let colour = colour(creature.colour_value);
        image.pixels[index] = colour;
        if large {
            for beside in [1, width, width + 1] {
                image.pixels[index + beside] = colour;
            }
        }
    }
}
