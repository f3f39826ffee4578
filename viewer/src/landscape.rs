//! Everything but the creatures: the ground, places, scent and solids.

use crate::camera::Camera;
use crate::canvas::{BACKDROP, Canvas, INK, blend};
use glam::{Vec2, Vec3};
use limbic_core::Solid;
use limbic_engine::{RunError, Simulation};
use macroquad::color::{BLACK, Color, WHITE};
use macroquad::texture::{DrawTextureParams, Image, Texture2D, draw_texture_ex};

const GRASS: Color = Color::from_hex(0x3f5d3a);
const WATER: Color = Color::from_hex(0x12384d);
const SAND: Color = Color::from_hex(0x3d5559);
const STONE: Color = Color::from_hex(0x80827c);
const TIMBER: Color = Color::from_hex(0xb89968);
/// One colour for each field, in turn.
pub(crate) const SCENTS: [Color; 3] =
    [Color::from_hex(0xe08ad0), Color::from_hex(0x8ad0e0), Color::from_hex(0xe0d08a)];
/// Fields are sampled on a square of this many points a side.
const SAMPLES: u16 = 192;
/// A field is shown over this many powers of ten, down from the most that it has reached.
const DECADES: f32 = 3.5;

pub(crate) struct Landscape {
    /// For each field: its picture, and the most that it has reached.
    fields: Vec<(Texture2D, f32)>,
}

impl Landscape {
    pub(crate) fn new() -> Self {
        Self { fields: Vec::new() }
    }

    pub(crate) fn draw(
        &mut self,
        canvas: &Canvas,
        camera: &Camera,
        simulation: &Simulation,
    ) -> Result<(), RunError> {
        macroquad::window::clear_background(BACKDROP);
        let size = simulation.plan().space().size;
        draw_bounds(canvas, camera, size);
        simulation.solids().iter().for_each(|solid| draw_solid(canvas, camera, solid, size.z));
        for place in simulation.places() {
            let spot = camera.project(place.at);
            let radius = (place.radius * spot.scale).max(3.0);
            canvas.disc(spot.at, radius, INK.with_alpha(0.12));
            let label =
                spot.at + Vec2::new(-canvas.text_width(&place.name, 13) / 2.0, radius + 14.0);
            canvas.text(&place.name, label, 13, INK.with_alpha(0.7));
        }
        if camera.is_flat() {
            self.draw_fields(camera, simulation)?;
        }
        Ok(())
    }

    fn draw_fields(&mut self, camera: &Camera, simulation: &Simulation) -> Result<(), RunError> {
        let half = simulation.plan().space().size * 0.5;
        let [first, last] =
            [Vec2::ZERO, camera.viewport()].map(|corner| camera.under(corner).clamp(-half, half));
        let share = |index: u16| (f32::from(index) + 0.5) / f32::from(SAMPLES);
        let rows = (0..SAMPLES).flat_map(|row| {
            (0..SAMPLES).map(move |column| Vec3::new(share(column), share(row), 0.0))
        });
        let points: Vec<Vec3> = rows.map(|share| first + (last - first) * share).collect();
        for (index, field) in
            simulation.plan().signals().filter(|signal| signal.is_field()).enumerate()
        {
            let values = simulation.sample(field, &points)?;
            let mut image = Image::gen_image_color(SAMPLES, SAMPLES, SCENTS[index % SCENTS.len()]);
            if self.fields.len() == index {
                self.fields.push((Texture2D::from_image(&image), f32::MIN_POSITIVE));
            }
            let (texture, most) = &mut self.fields[index];
            *most = values.iter().copied().fold(*most, f32::max);
            for (pixel, value) in image.get_image_data_mut().iter_mut().zip(values) {
                pixel[3] = if value > 0.0 {
                    (150.0 * (1.0 + (value / *most).log10() / DECADES)) as u8
                } else {
                    0
                };
            }
            texture.update(&image);
            let (corner, far) = (camera.project(first).at, camera.project(last).at);
            let dest_size = Some((far - corner).to_array().into());
            draw_texture_ex(
                texture,
                corner.x,
                corner.y,
                WHITE,
                DrawTextureParams { dest_size, ..DrawTextureParams::default() },
            );
        }
        Ok(())
    }
}

/// The four corners of one face of a box: the one on the `side` of −1 or 1 along an `axis`.
fn face(centre: Vec3, size: Vec3, axis: usize, side: f32) -> [Vec3; 4] {
    let [out, along, across] = [0, 1, 2].map(|turn| Vec3::AXES[(axis + turn) % 3] * size * 0.5);
    [along + across, along - across, -along - across, across - along]
        .map(|corner| centre + out * side + corner)
}

/// The faces of a box that look toward the camera, or else those that look away, each with its axis.
fn faces(
    camera: &Camera,
    centre: Vec3,
    size: Vec3,
    toward: bool,
) -> impl Iterator<Item = (usize, [Vec2; 4])> {
    (0..3).flat_map(|axis| [(axis, -1.0), (axis, 1.0)]).filter_map(move |(axis, side)| {
        let corners = face(centre, size, axis, side).map(|corner| camera.project(corner).at);
        let winding = (corners[1] - corners[0]).perp_dot(corners[2] - corners[1]) * side;
        (winding != 0.0 && (winding > 0.0) == toward).then_some((axis, corners))
    })
}

/// The ground of a flat world, or the floor and far walls of a tank.
fn draw_bounds(canvas: &Canvas, camera: &Camera, size: Vec3) {
    for (axis, corners) in faces(camera, Vec3::ZERO, size, false) {
        let colours =
            if camera.is_flat() { [GRASS; 3] } else { [WATER, blend(WATER, BLACK, 0.15), SAND] };
        canvas.polygon(corners, colours[axis]);
    }
    let spacing = round_length(size.max_element() / 8.0);
    for (axis, other) in [(0, 1), (1, 0)] {
        let lines = (size[axis] * 0.499 / spacing) as i32;
        for line in -lines..=lines {
            let middle = Vec3::AXES[axis] * spacing * line as f32 - Vec3::Z * size * 0.5;
            let [from, to] =
                [-0.5, 0.5].map(|end| camera.project(middle + Vec3::AXES[other] * size * end).at);
            canvas.line(from, to, 1.0, INK.with_alpha(0.05));
        }
    }
}

fn draw_solid(canvas: &Canvas, camera: &Camera, solid: &Solid, height: f32) {
    match *solid {
        Solid::Round { at, radius } => {
            let spot = camera.project(at);
            let radius = radius * spot.scale;
            canvas.disc(spot.at, radius, blend(STONE, BLACK, 0.25));
            canvas.disc(spot.at - radius * 0.12, radius * 0.8, STONE);
        }
        Solid::Block { at, size } => {
            for (axis, corners) in faces(camera, at, size, true) {
                canvas.polygon(corners, blend(STONE, BLACK, [0.35, 0.2, 0.0][axis]));
            }
        }
        Solid::Fence { from, to } => {
            let corners = [(from, -0.5), (to, -0.5), (to, 0.5), (from, 0.5)];
            let corners =
                corners.map(|(post, level)| camera.project(post.extend(height * level)).at);
            canvas.polygon(corners, TIMBER.with_alpha(0.2));
            canvas.line(
                corners[0],
                corners[1],
                (camera.scale() * Solid::FENCE_THICKNESS).max(2.0),
                TIMBER,
            );
            corners[..2].iter().for_each(|post| canvas.disc(*post, 2.5, TIMBER));
        }
    }
}

/// The largest length of 1, 2 or 5 times a power of ten that is no more than `most`.
pub(crate) fn round_length(most: f32) -> f32 {
    let power = 10_f32.powi(most.log10().floor() as i32);
    [5.0, 2.0]
        .into_iter()
        .map(|digit| digit * power)
        .find(|length| *length <= most)
        .unwrap_or(power)
}
