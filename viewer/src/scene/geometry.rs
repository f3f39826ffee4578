//! The triangles of one pane's world, and the few solids that everything in it is built from.

use super::Eye;
use super::sky::Light;
use egui::Color32;
use glam::{Mat3, Vec2, Vec3};
use macroquad::models::{Mesh, Vertex};
use std::f32::consts::{PI, TAU};
use std::sync::LazyLock;

/// The most vertices and indices in one mesh, which is one call to the graphics card.
pub(crate) const CAPACITY: [usize; 2] = [30_000, 150_000];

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
    /// Fades with distance from the middle of its quad: in between the first two radii, and out from the third.
    Round([f32; 3], Vec2),
    /// Its position is on the pane, from −1 to 1.
    Backdrop,
}

/// A soft-edged spot, and a disc.
pub(super) const SOFT: [f32; 3] = [-2.0, -1.0, 0.0];
pub(super) const DISC: [f32; 3] = [-2.0, -1.0, 0.9];

/// A ring about two points thick, given its radius in points.
pub(super) fn ring(radius: f32) -> [f32; 3] {
    let point = (1.0 / radius).min(0.15);
    [1.0 - 3.0 * point, 1.0 - 2.0 * point, 1.0 - point]
}

/// Meshes are kept from frame to frame, since fresh memory costs more than filling it.
#[derive(Default)]
pub(crate) struct MeshBuffers([(Vec<Mesh>, usize); 3]);

pub(crate) struct PaneGeometry {
    pub(crate) eye: Eye,
    pub(crate) light: Light,
    pub(crate) buffers: MeshBuffers,
    /// How many sides a round thing has: 5, 8 or 14.
    pub(super) sides: usize,
}

/// A cross-section of a [tube](PaneGeometry::tube): its centre, two radii at right angles, and its colour.
pub(super) type CrossSection = (Vec3, Vec3, Vec3, Color32);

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
        Shading::Round([from, to, edge], uv) => ([from, to, edge, 2.0], uv),
        Shading::Backdrop => ([0.0, 0.0, 0.0, 3.0], Vec2::ZERO),
    };
    let (position, uv) = (at.to_array().into(), uv.to_array().into());
    Vertex { position, uv, color: colour.to_array(), normal: normal.into() }
}

impl MeshBuffers {
    pub(crate) fn meshes(&self, layer: DrawLayer) -> impl Iterator<Item = &Mesh> {
        self.0[layer as usize].0.iter().filter(|mesh| !mesh.indices.is_empty())
    }

    fn clear(&mut self) {
        for (meshes, current) in &mut self.0 {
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
        let (meshes, current) = &mut self.buffers.0[layer as usize];
        let is_full = |mesh: &Mesh| {
            mesh.vertices.len() + vertices >= CAPACITY[0]
                || mesh.indices.len() + 6 * vertices >= CAPACITY[1]
        };
        *current += usize::from(meshes.get(*current).is_some_and(is_full));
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
        let (columns, shows) =
            (columns as u16, |at: u16| mesh.vertices[usize::from(at)].color[3] > 0);
        for row in (1..rows as u16).map(|row| first + row * columns) {
            for column in u16::from(!closed)..columns {
                let (a, b) = (row + if column == 0 { columns } else { column } - 1, row + column);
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
            let [out, along, across] = [0, 1, 2].map(|turn| edges[(axis + turn) % 3]);
            let corners = [along + across, along - across, -along - across, across - along];
            self.face(corners.map(|corner| centre + out * side + corner), colour);
        }
    }

    /// An ellipsoid whose radii are the columns of `axes`.
    pub(super) fn ellipsoid(&mut self, centre: Vec3, axes: Mat3, colour: Color32) {
        let Mat3 { x_axis: x, y_axis: y, z_axis: z } = axes;
        let normals =
            Mat3::from_cols(x / x.length_squared(), y / y.length_squared(), z / z.length_squared());
        let (sides, sphere) = (self.sides, &SPHERES[self.sides]);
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
        let points = sections.iter().flat_map(|&(centre, u, v, colour)| {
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
        let sections = [0, 1].map(|end| (ends[end], u * radii[end], v * radii[end], colours[end]));
        self.tube(self.sides / 2 + 1, &sections);
    }

    /// A spot, disc or ring with the radii `u` and `v`.
    pub(super) fn round(
        &mut self,
        layer: DrawLayer,
        centre: Vec3,
        [u, v]: [Vec3; 2],
        profile: [f32; 3],
        colour: Color32,
    ) {
        let corners = [Vec2::ONE, Vec2::new(1.0, -1.0), Vec2::NEG_ONE, Vec2::new(-1.0, 1.0)];
        self.fan(
            layer,
            corners.map(|at| {
                vertex(centre + u * at.x + v * at.y, colour, Shading::Round(profile, at))
            }),
        );
    }

    /// A round mark that lies on the ground.
    pub(super) fn decal(&mut self, centre: Vec3, radius: f32, profile: [f32; 3], colour: Color32) {
        self.round(
            DrawLayer::Ground,
            centre,
            [Vec3::X * radius, Vec3::Y * radius],
            profile,
            colour,
        );
    }

    /// A round mark that faces the eye.
    pub(super) fn billboard(
        &mut self,
        layer: DrawLayer,
        centre: Vec3,
        radius: f32,
        profile: [f32; 3],
        colour: Color32,
    ) {
        self.round(layer, centre, [self.eye.right * radius, self.eye.up * radius], profile, colour);
    }

    /// The shadow of something this wide, at this height above the ground.
    pub(super) fn shadow(&mut self, under: Vec3, radius: f32, height: f32) {
        let cast = self.light.sun.with_z(0.0) * -height.min(radius * 1.5) * 0.7;
        self.decal(under + cast, radius * 1.3, [-2.0, -1.0, 0.35], Color32::from_black_alpha(80));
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
