//! The triangles of one pane's world, and the few solids that everything in it is built from.

use super::camera::Eye;
use super::light::Light;
use egui::Color32;
use glam::{Mat3, Vec2, Vec3};
use macroquad::models::{Mesh, Vertex};
use std::f32::consts::{PI, TAU};
use std::sync::LazyLock;

/// The most vertices and indices in one mesh, which is one call to the graphics card.
pub(crate) const MAX_VERTICES: usize = 30_000;
pub(crate) const MAX_INDICES: usize = 150_000;

/// Layers are drawn in this order. Only the solids hide each other by depth.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum DrawLayer {
    Ground,
    Solids,
    Translucent,
}

/// How the shader treats a vertex. It travels in the fourth part of the normal.
#[derive(Clone, Copy)]
pub(super) enum Shading {
    Plain,
    Lit(Vec3),
    /// Fades with distance from the middle of its quad, on which it has this position.
    Round(Falloff, Vec2),
    /// Its position is on the pane, from −1 to 1.
    Backdrop,
}

/// Where a round mark is opaque, in shares of its radius.
#[derive(Clone, Copy)]
pub(super) struct Falloff {
    fade_in_start: f32,
    fade_in_end: f32,
    fade_out_start: f32,
}

impl Falloff {
    /// With no hole: it has faded in before the middle.
    pub(super) const fn filled(fade_out_start: f32) -> Self {
        Self { fade_in_start: -2.0, fade_in_end: -1.0, fade_out_start }
    }
}

/// A soft-edged spot, and a disc.
pub(super) const SOFT: Falloff = Falloff::filled(0.0);
pub(super) const DISC: Falloff = Falloff::filled(0.9);

/// A ring about two points thick, given its radius in points.
pub(super) fn ring(radius: f32) -> Falloff {
    let point = (1.0 / radius).min(0.15);
    Falloff {
        fade_in_start: 1.0 - 3.0 * point,
        fade_in_end: 1.0 - 2.0 * point,
        fade_out_start: 1.0 - point,
    }
}

/// Meshes are kept from frame to frame, since fresh memory costs more than filling it.
#[derive(Default)]
pub(crate) struct MeshBuffers {
    layers: [LayerMeshes; 3],
}

#[derive(Default)]
struct LayerMeshes {
    meshes: Vec<Mesh>,
    /// The index of the mesh being filled.
    current: usize,
}

pub(crate) struct PaneGeometry {
    pub(crate) eye: Eye,
    pub(crate) light: Light,
    pub(crate) buffers: MeshBuffers,
    /// How many sides a round thing has: 5, 8 or 14.
    pub(super) sides: usize,
}

/// A cross-section of a [tube](PaneGeometry::tube).
#[derive(Clone, Copy)]
pub(super) struct CrossSection {
    pub(super) centre: Vec3,
    /// Two radii at right angles.
    pub(super) u: Vec3,
    pub(super) v: Vec3,
    pub(super) colour: Color32,
}

/// Evenly spaced directions round a circle, for each number of sides.
static CIRCLES: LazyLock<Vec<Vec<Vec2>>> = LazyLock::new(|| {
    let circle = |sides: u16| {
        (0..sides).map(move |side| Vec2::from_angle(TAU * f32::from(side) / f32::from(sides)))
    };
    (0..=24).map(|sides| circle(sides).collect()).collect()
});

/// The points of a unit sphere in rings along x, for each number of sides.
static SPHERES: LazyLock<Vec<Vec<Vec3>>> = LazyLock::new(|| {
    let sphere = |circle: &Vec<Vec2>| {
        let bands = circle.len() / 2 + 1;
        let rings = (0..=bands).map(|ring| Vec2::from_angle(PI * ring as f32 / bands as f32));
        rings
            .flat_map(|ring| {
                circle.iter().map(move |at| Vec3::new(ring.x, at.x * ring.y, at.y * ring.y))
            })
            .collect()
    };
    CIRCLES.iter().map(sphere).collect()
});

#[inline]
pub(super) fn vertex(at: Vec3, colour: Color32, shading: Shading) -> Vertex {
    let (normal, uv) = match shading {
        Shading::Plain => ([0.0; 4], Vec2::ZERO),
        Shading::Lit(normal) => ([normal.x, normal.y, normal.z, 1.0], Vec2::ZERO),
        Shading::Round(falloff, uv) => {
            ([falloff.fade_in_start, falloff.fade_in_end, falloff.fade_out_start, 2.0], uv)
        }
        Shading::Backdrop => ([0.0, 0.0, 0.0, 3.0], Vec2::ZERO),
    };
    let position = at.to_array().into();
    let uv = uv.to_array().into();
    Vertex { position, uv, color: colour.to_array(), normal: normal.into() }
}

impl MeshBuffers {
    pub(crate) fn meshes(&self, layer: DrawLayer) -> impl Iterator<Item = &Mesh> {
        self.layers[layer as usize].meshes.iter().filter(|mesh| !mesh.indices.is_empty())
    }

    fn clear(&mut self) {
        for LayerMeshes { meshes, current } in &mut self.layers {
            meshes.truncate(*current + 1);
            for mesh in meshes {
                mesh.vertices.clear();
                mesh.indices.clear();
            }
            *current = 0;
        }
    }
}

impl PaneGeometry {
    pub(super) fn new(eye: Eye, light: Light, mut buffers: MeshBuffers) -> Self {
        buffers.clear();
        Self { eye, light, buffers, sides: 14 }
    }

    /// A mesh with room for this many more vertices, and for six indices each.
    #[inline]
    fn mesh_with_room(&mut self, layer: DrawLayer, vertices: usize) -> (&mut Mesh, u16) {
        let LayerMeshes { meshes, current } = &mut self.buffers.layers[layer as usize];
        let is_full = |mesh: &Mesh| {
            mesh.vertices.len() + vertices >= MAX_VERTICES
                || mesh.indices.len() + 6 * vertices >= MAX_INDICES
        };
        if meshes.get(*current).is_some_and(is_full) {
            *current += 1;
        }
        if *current == meshes.len() {
            meshes.push(Mesh { vertices: Vec::new(), indices: Vec::new(), texture: None });
        }
        let first = meshes[*current].vertices.len() as u16;
        (&mut meshes[*current], first)
    }

    /// A convex polygon.
    #[inline]
    pub(super) fn fan<const N: usize>(&mut self, layer: DrawLayer, corners: [Vertex; N]) {
        let (mesh, first) = self.mesh_with_room(layer, N);
        mesh.vertices.extend_from_slice(&corners);
        for corner in first + 2..first + N as u16 {
            mesh.indices.extend_from_slice(&[first, corner - 1, corner]);
        }
    }

    /// A surface through rows of vertices. If `closed`, each row joins up into a ring. Cells that are
    /// wholly transparent are left out.
    pub(super) fn grid_mesh(
        &mut self,
        layer: DrawLayer,
        [columns, rows]: [usize; 2],
        closed: bool,
        vertices: impl Iterator<Item = Vertex>,
    ) {
        let (mesh, first) = self.mesh_with_room(layer, columns * rows);
        mesh.vertices.extend(vertices);
        let columns = columns as u16;
        let shows = |at: u16| mesh.vertices[usize::from(at)].color[3] > 0;
        let first_column = if closed { 0 } else { 1 };
        for row in 1..rows as u16 {
            let row_start = first + row * columns;
            for column in first_column..columns {
                let previous = if column == 0 { columns - 1 } else { column - 1 };
                let a = row_start + previous;
                let b = row_start + column;
                if closed || shows(a) || shows(b) || shows(a - columns) || shows(b - columns) {
                    mesh.indices.extend_from_slice(&[
                        a,
                        b,
                        b - columns,
                        a,
                        b - columns,
                        a - columns,
                    ]);
                }
            }
        }
    }

    /// A flat, lit polygon, which can be seen from both sides.
    pub(super) fn face<const N: usize>(&mut self, corners: [Vec3; N], colour: Color32) {
        let normal = (corners[1] - corners[0]).cross(corners[2] - corners[0]);
        let sight = self.eye.forward
            + (corners[0] - self.eye.focus) / self.eye.distance.unwrap_or(f32::MAX);
        let shading = Shading::Lit(normal * -normal.dot(sight).signum());
        self.fan(DrawLayer::Solids, corners.map(|corner| vertex(corner, colour, shading)));
    }

    /// A box with these half-edges.
    pub(super) fn block(&mut self, centre: Vec3, edges: [Vec3; 3], colour: Color32) {
        for (axis, side) in [(0, 1.0), (0, -1.0), (1, 1.0), (1, -1.0), (2, 1.0)] {
            let out = edges[axis];
            let along = edges[(axis + 1) % 3];
            let across = edges[(axis + 2) % 3];
            let corners = [along + across, along - across, -along - across, across - along];
            self.face(corners.map(|corner| centre + out * side + corner), colour);
        }
    }

    /// An ellipsoid whose radii are the columns of `axes`.
    pub(super) fn ellipsoid(&mut self, centre: Vec3, axes: Mat3, colour: Color32) {
        let Mat3 { x_axis: x, y_axis: y, z_axis: z } = axes;
        let normals =
            Mat3::from_cols(x / x.length_squared(), y / y.length_squared(), z / z.length_squared());
        let sides = self.sides;
        let sphere = &SPHERES[self.sides];
        let points = sphere
            .iter()
            .map(|unit| vertex(centre + axes * *unit, colour, Shading::Lit(normals * *unit)));
        self.grid_mesh(DrawLayer::Solids, [sides, sphere.len() / sides], true, points);
    }

    pub(super) fn ball(&mut self, centre: Vec3, radius: f32, colour: Color32) {
        self.ellipsoid(centre, Mat3::IDENTITY * radius, colour);
    }

    /// A skin over cross-sections.
    pub(super) fn tube(&mut self, sides: usize, sections: &[CrossSection]) {
        let points = sections.iter().flat_map(|&CrossSection { centre, u, v, colour }| {
            CIRCLES[sides].iter().map(move |at| {
                let normal = u * (at.x * v.length_squared()) + v * (at.y * u.length_squared());
                vertex(centre + u * at.x + v * at.y, colour, Shading::Lit(normal))
            })
        });
        self.grid_mesh(DrawLayer::Solids, [sides, sections.len()], true, points);
    }

    /// A round rod that tapers from one radius to another.
    pub(super) fn rod(&mut self, ends: [Vec3; 2], radii: [f32; 2], colours: [Color32; 2]) {
        let (u, v) = (ends[1] - ends[0]).normalize_or(Vec3::Z).any_orthonormal_pair();
        let sections = [0, 1].map(|end| CrossSection {
            centre: ends[end],
            u: u * radii[end],
            v: v * radii[end],
            colour: colours[end],
        });
        self.tube(self.sides / 2 + 1, &sections);
    }

    /// A spot, disc or ring with the radii `u` and `v`.
    pub(super) fn round(
        &mut self,
        layer: DrawLayer,
        centre: Vec3,
        [u, v]: [Vec3; 2],
        falloff: Falloff,
        colour: Color32,
    ) {
        let corners = [Vec2::ONE, Vec2::new(1.0, -1.0), Vec2::NEG_ONE, Vec2::new(-1.0, 1.0)];
        self.fan(
            layer,
            corners.map(|at| {
                vertex(centre + u * at.x + v * at.y, colour, Shading::Round(falloff, at))
            }),
        );
    }

    /// A round mark that lies on the ground.
    pub(super) fn decal(&mut self, centre: Vec3, radius: f32, falloff: Falloff, colour: Color32) {
        self.round(
            DrawLayer::Ground,
            centre,
            [Vec3::X * radius, Vec3::Y * radius],
            falloff,
            colour,
        );
    }

    /// A round mark that faces the eye.
    pub(super) fn billboard(
        &mut self,
        layer: DrawLayer,
        centre: Vec3,
        radius: f32,
        falloff: Falloff,
        colour: Color32,
    ) {
        self.round(layer, centre, [self.eye.right * radius, self.eye.up * radius], falloff, colour);
    }

    /// The shadow of something this wide, at this height above the ground.
    pub(super) fn shadow(&mut self, under: Vec3, radius: f32, height: f32) {
        let cast = self.light.sun.with_z(0.0) * -height.min(radius * 1.5) * 0.7;
        self.decal(
            under + cast,
            radius * 1.3,
            Falloff::filled(0.35),
            Color32::from_black_alpha(80),
        );
    }

    /// A line whose width is in points at the focus.
    pub(super) fn line(
        &mut self,
        layer: DrawLayer,
        ends: [Vec3; 2],
        width: f32,
        colours: [Color32; 2],
    ) {
        let facing = if self.eye.distance.is_some() { self.eye.forward } else { Vec3::Z };
        let aside = (ends[1] - ends[0]).cross(facing).normalize_or(self.eye.right)
            * (0.5 * width / self.eye.scale);
        let corners = [(0, aside), (1, aside), (1, -aside), (0, -aside)];
        self.fan(
            layer,
            corners.map(|(end, side)| vertex(ends[end] + side, colours[end], Shading::Plain)),
        );
    }
}
