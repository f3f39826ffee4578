//! The ground on which a body of one size can stand, cut into triangles.
//!
//! Every solid is widened by the body's radius, so the body can be taken for a point, and a gap that is too narrow
//! closes. The corners of the triangles outside the widened solids, and their sides, are the graph that routes
//! are found in. The triangulation's tests are exact, so it is the same on every machine.

use super::ground::Ground;
use crate::host::GroundIndex;
use crate::scenery::plane;
use crate::{Form, Polygon, Space, math};
use glam::{UVec2, Vec2, Vec3};
use i_overlay::core::fill_rule::FillRule;
use i_overlay::core::overlay::{Overlay, ShapeType};
use i_overlay::core::overlay_rule::OverlayRule;
use i_overlay::i_float::int::point::IntPoint;
use smallvec::SmallVec;
use spade::handles::{FixedFaceHandle, FixedVertexHandle, InnerTag};
use spade::{ConstrainedDelaunayTriangulation, Point2, PositionInTriangulation, Triangulation};
use std::f32::consts::{PI, TAU};
use std::sync::OnceLock;

/// A lattice of this many steps along the world's longer side keeps the triangles small in the open.
const LATTICE_STEPS: f32 = 24.0;
/// How many triangles to look through for corners that a point can walk to.
const MOST_LOOKED_THROUGH: usize = 200;
/// Corners lie on a grid with this many steps to the metre, so that those which differ only by rounding become one.
const STEPS: f64 = 4096.0;

type Triangles = ConstrainedDelaunayTriangulation<Point2<f64>>;

pub(super) struct Mesh {
    /// The radius of the body.
    pub(super) radius: f32,
    /// Every corner, some of which are inside solids.
    pub(super) points: Vec<Vec2>,
    /// For each corner, the corners that a side of a free triangle leads to.
    pub(super) links: Vec<SmallVec<[u32; 6]>>,
    /// For each corner, a number that it shares with all that it can be reached from.
    pub(super) regions: Vec<u32>,
    /// For each corner that has been headed for, its widest berth.
    berths: Vec<OnceLock<Vec2>>,
    triangles: Triangles,
    lattice: Lattice,
}

struct Lattice {
    half: Vec2,
    steps: UVec2,
    /// Row by row.
    vertices: Vec<FixedVertexHandle>,
}

impl Mesh {
    pub(super) fn new(ground: &Ground, radius: f32) -> Self {
        // The margin keeps the sides clear in spite of rounding.
        let widening = radius + 0.004 + ground.space.size.max_element() * 1e-6;
        let wall = if ground.space.wraps { 0.0 } else { widening };
        let half = (ground.space.size.truncate() * 0.5 - wall).max(Vec2::splat(1e-3));
        let mut triangles = Triangles::new();
        let lattice = Lattice::new(half, &mut triangles);
        let mut outlines: Vec<Vec<Vec2>> = Vec::new();
        for form in &ground.forms {
            widen(form, widening, &mut outlines);
        }
        for border in borders(half, &outlines) {
            let mut hint = lattice.nearest(rounded(in_metres(border[0])));
            let mut corners = Vec::new();
            for corner in border {
                hint = triangles
                    .insert_with_hint(in_metres(corner), hint)
                    .expect("corners are finite");
                corners.push(hint);
            }
            for (from, to) in corners.iter().zip(corners.iter().cycle().skip(1)) {
                triangles.try_add_constraint(*from, *to);
            }
        }
        let points: Vec<Vec2> =
            triangles.vertices().map(|vertex| rounded(vertex.position())).collect();
        let links = links(&triangles, &points, &outlines, half);
        let berths = vec![OnceLock::new(); points.len()];
        Self { radius, regions: regions(&links), points, links, berths, triangles, lattice }
    }

    /// The step by which a body keeps off a corner, if it has room. It is zero for a node that is no corner.
    pub(super) fn berth(&self, ground: &Ground, node: u32) -> Vec2 {
        let find = || ground.berth(self.points[node as usize], self.radius, 1.5 * self.radius);
        self.berths.get(node as usize).map_or(Vec2::ZERO, |berth| *berth.get_or_init(find))
    }

    /// Some corners near a point, for which `is_open` holds. They are those of its own triangle if it has any.
    pub(super) fn corners_near(
        &self,
        point: Vec2,
        is_open: impl Fn(Vec2) -> bool,
    ) -> SmallVec<[u32; 8]> {
        let mut faces: SmallVec<[_; 16]> = self.face_at(point).into_iter().collect();
        let mut tried = SmallVec::<[u32; 16]>::new();
        let mut found = SmallVec::new();
        let mut next = 0;
        // A body that touches a solid is inside its widened outline, and must look further.
        while next < faces.len().min(MOST_LOOKED_THROUGH) && found.len() < 3 {
            let face = self.triangles.face(faces[next]);
            for corner in face.vertices().map(|vertex| vertex.index() as u32) {
                if !self.links[corner as usize].is_empty() && !tried.contains(&corner) {
                    tried.push(corner);
                    found.extend(is_open(self.points[corner as usize]).then_some(corner));
                }
            }
            for side in face.adjacent_edges() {
                let beyond = side.rev().face().as_inner().map(|face| face.fix());
                if let Some(beyond) = beyond.filter(|beyond| !faces.contains(beyond)) {
                    faces.push(beyond);
                }
            }
            next += 1;
        }
        found
    }

    fn face_at(&self, point: Vec2) -> Option<FixedFaceHandle<InnerTag>> {
        let point = point.clamp(-self.lattice.half * 0.999, self.lattice.half * 0.999);
        let face = match self.triangles.locate_with_hint(exact(point), self.lattice.nearest(point))
        {
            PositionInTriangulation::OnFace(face) => return Some(face),
            PositionInTriangulation::OnEdge(edge) => self.triangles.directed_edge(edge).face(),
            PositionInTriangulation::OnVertex(vertex) => {
                self.triangles.vertex(vertex).out_edge()?.face()
            }
            _ => return None,
        };
        face.as_inner().map(|face| face.fix())
    }
}

impl Lattice {
    fn new(half: Vec2, triangles: &mut Triangles) -> Self {
        let steps = (half / half.max_element() * LATTICE_STEPS).ceil().as_uvec2().max(UVec2::ONE);
        let mut vertices = Vec::new();
        for row in 0..=steps.y {
            for column in 0..=steps.x {
                let point =
                    half * (UVec2::new(column, row).as_vec2() * 2.0 / steps.as_vec2() - 1.0);
                vertices.push(triangles.insert(exact(point)).expect("the world is finite"));
            }
        }
        Self { half, steps, vertices }
    }

    fn nearest(&self, point: Vec2) -> FixedVertexHandle {
        let share = (point / self.half + 1.0) * 0.5;
        let step = (share * self.steps.as_vec2() + 0.5).as_uvec2().min(self.steps);
        self.vertices[(step.y * (self.steps.x + 1) + step.x) as usize]
    }
}

/// The borders of what the outlines leave of the world. No two of their sides cross, which a triangulation cannot
/// see to by itself where sides nearly coincide.
fn borders(half: Vec2, outlines: &[Vec<Vec2>]) -> Vec<Vec<IntPoint<i32>>> {
    let mut overlay = Overlay::new(outlines.iter().map(Vec::len).sum());
    let world = [-half, half.with_y(-half.y), half, half.with_x(-half.x)];
    overlay.add_path_iter(world.into_iter().map(on_grid), ShapeType::Subject);
    for outline in outlines {
        overlay.add_path_iter(outline.iter().copied().map(on_grid), ShapeType::Clip);
    }
    overlay.overlay(OverlayRule::Difference, FillRule::NonZero).into_iter().flatten().collect()
}

fn on_grid(point: Vec2) -> IntPoint<i32> {
    // The overlay's arithmetic holds up to 2³⁰ steps, which is far outside the largest world.
    let [x, y] = (point.as_dvec2() * STEPS).round().to_array().map(|steps| steps.clamp(-1e9, 1e9));
    IntPoint::new(x as i32, y as i32)
}

fn in_metres(point: IntPoint<i32>) -> Point2<f64> {
    Point2::new(f64::from(point.x) / STEPS, f64::from(point.y) / STEPS)
}

fn exact(point: Vec2) -> Point2<f64> {
    in_metres(on_grid(point))
}

fn rounded(point: Point2<f64>) -> Vec2 {
    Vec2::new(point.x as f32, point.y as f32)
}

/// The corners of a regular outline that holds a disc about the origin, and has sides along the axes.
fn round_outline(radius: f32, corners: usize) -> Vec<Vec2> {
    let outer = radius / libm::cosf(PI / corners as f32);
    let corner = |index| math::turned(Vec3::X * outer, TAU * (index as f32 + 0.5) / corners as f32);
    (0..corners).map(|index| corner(index).truncate()).collect()
}

/// Adds convex, anticlockwise outlines that between them hold everything within `widening` of a shape's edge.
fn widen(form: &Form, widening: f32, outlines: &mut Vec<Vec<Vec2>>) {
    let radius = form.rounding() + widening;
    if let Form::Round { at, .. } = form {
        // Its corners stand out by about 2 cm.
        let corners = ((PI * (radius / 0.04).sqrt()) as usize).clamp(12, 256).next_multiple_of(4);
        let outline =
            round_outline(radius, corners).into_iter().map(|corner| at.truncate() + corner);
        return outlines.push(outline.collect());
    }
    let brush = round_outline(radius, 12);
    let corners = form.corners();
    match form {
        Form::Polygon(_) => {
            outlines.extend(plane::sides(&corners).map(|side| swept(&side, &brush)))
        }
        _ => outlines.push(swept(&corners, &brush)),
    }
}

/// The outline that a convex `brush` covers as it goes round a convex shape or along a segment.
fn swept(corners: &[Vec2], brush: &[Vec2]) -> Vec<Vec2> {
    if corners[0] == corners[1] {
        return brush.iter().map(|bristle| corners[0] + *bristle).collect();
    }
    let outermost = |[from, to]: [Vec2; 2]| {
        let height = |index: &usize| brush[*index].perp_dot(to - from);
        (0..brush.len()).max_by(|a, b| height(a).total_cmp(&height(b))).unwrap_or(0)
    };
    let leading: Vec<usize> = plane::sides(corners).map(outermost).collect();
    let mut outline = Vec::new();
    let mut bristle = leading[corners.len() - 1];
    for (corner, last) in corners.iter().zip(leading) {
        outline.push(*corner + brush[bristle]);
        while bristle != last {
            bristle = (bristle + 1) % brush.len();
            outline.push(*corner + brush[bristle]);
        }
    }
    outline
}

/// For each corner, those that share with it a triangle that is in the world and outside every outline.
fn links(
    triangles: &Triangles,
    points: &[Vec2],
    outlines: &[Vec<Vec2>],
    half: Vec2,
) -> Vec<SmallVec<[u32; 6]>> {
    let space = Space { size: (half * 2.0).extend(0.0), wraps: false };
    let outlines: Vec<Form> =
        outlines.iter().map(|outline| Form::Polygon(Polygon::unchecked(outline))).collect();
    let index = GroundIndex::new(space, outlines.iter(), 0.0);
    let mut links = vec![SmallVec::new(); points.len()];
    for face in triangles.inner_faces() {
        let corners = face.vertices().map(|vertex| vertex.index());
        let middle = rounded(face.center()).extend(0.0);
        let is_inside = |number: &u32| outlines[*number as usize].contains(&space, middle);
        if !space.contains(middle) || index.near(middle).iter().any(is_inside) {
            continue;
        }
        for from in corners {
            for to in corners.map(|to| to as u32) {
                if to as usize != from && !links[from].contains(&to) {
                    links[from].push(to);
                }
            }
        }
    }
    links
}

fn regions(links: &[SmallVec<[u32; 6]>]) -> Vec<u32> {
    let mut regions = vec![u32::MAX; links.len()];
    let mut pending = Vec::new();
    for first in 0..links.len() as u32 {
        pending.push(first);
        while let Some(corner) = pending.pop() {
            if regions[corner as usize] == u32::MAX {
                regions[corner as usize] = first;
                pending.extend(&links[corner as usize]);
            }
        }
    }
    regions
}
