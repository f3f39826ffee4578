//! A shape of the user's own, from a `.glb` or `.obj` file.

use glam::{Mat3, Mat4, Vec3};
use gltf::accessor::{DataType, Dimensions};
use gltf::mesh::Mode;
use gltf::{Accessor, Gltf, Node, Primitive, Semantic, buffer, image};
use limbic_core::Problem;
use std::path::Path;

/// How deeply nodes may be nested. It also ends a cycle.
const DEEPEST: usize = 200;

/// Triangles of one material, in metres, with y up and z ahead.
#[derive(Debug, Default)]
pub(super) struct MeshPart {
    pub(super) positions: Vec<[f32; 3]>,
    /// None for flat shading.
    pub(super) normals: Vec<[f32; 3]>,
    /// How far each vertex moves at the height of a stride, if any does.
    pub(super) swing: Vec<[f32; 3]>,
    pub(super) indices: Vec<u32>,
    pub(super) colour: [f32; 4],
    pub(super) texture: Option<Texture>,
}

#[derive(Debug)]
pub(super) struct Texture {
    pub(super) coordinates: Vec<[f32; 2]>,
    pub(super) image: Vec<u8>,
    pub(super) media_type: String,
}

pub(super) fn read(file: &Path) -> Result<Vec<MeshPart>, Problem> {
    let read = || {
        let bytes = std::fs::read(file).map_err(|error| error.to_string())?;
        let parts = match file.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
            Some("glb") => of_glb(&bytes)?,
            Some("obj") => of_obj(&bytes, file.parent().unwrap_or(file))?,
            _ => return Err("its name does not end in .glb or .obj".to_owned()),
        };
        let parts =
            parts.into_iter().filter(|part| !part.indices.is_empty()).map(MeshPart::checked);
        let parts: Vec<_> = parts.collect::<Result<_, _>>()?;
        if parts.is_empty() { Err("it has no triangles".to_owned()) } else { Ok(parts) }
    };
    read().map_err(|cause| {
        Problem::new(format!("cannot use the mesh {}: {cause}", file.display()))
            .help("export the model as binary glTF without compression, or as Wavefront OBJ")
    })
}

impl MeshPart {
    fn checked(mut self) -> Result<Self, String> {
        let count = self.positions.len();
        let coordinates = self.texture.as_ref().map(|texture| &texture.coordinates);
        let mut numbers =
            self.positions.iter().flatten().chain(coordinates.into_iter().flatten().flatten());
        if !numbers.all(|number| number.is_finite()) {
            return Err("a vertex is not a finite number".to_owned());
        }
        let is_whole = self.indices.len().is_multiple_of(3)
            && coordinates.is_none_or(|all| all.len() == count);
        if !is_whole || self.indices.iter().any(|index| *index as usize >= count) {
            return Err("a triangle lacks a vertex".to_owned());
        }
        let normals =
            self.normals.iter().map(|normal| Some(Vec3::from(*normal).try_normalize()?.to_array()));
        let normals: Option<Vec<_>> = normals.collect();
        self.normals = normals.filter(|normals| normals.len() == count).unwrap_or_default();
        self.colour = self.colour.map(|share| if share > 0.0 { share.min(1.0) } else { 0.0 });
        Ok(self)
    }
}

fn of_obj(bytes: &[u8], folder: &Path) -> Result<Vec<MeshPart>, String> {
    let text = String::from_utf8_lossy(bytes).replace('\r', "\n");
    let mut text = text.trim_start_matches('\u{feff}').as_bytes();
    let loaded = tobj::load_obj_buf(&mut text, &tobj::GPU_LOAD_OPTIONS, |name| {
        tobj::load_mtl(folder.join(name))
    });
    let (models, materials) = loaded.map_err(|error| error.to_string())?;
    // A mesh is often passed on without its file of materials.
    let materials = materials.unwrap_or_default();
    let part = |tobj::Model { mesh, .. }| {
        let colour = mesh.material_id.and_then(|index| materials.get(index)?.diffuse);
        let [red, green, blue] = colour.unwrap_or([0.8; 3]);
        MeshPart {
            positions: mesh.positions.as_chunks().0.to_vec(),
            normals: mesh.normals.as_chunks().0.to_vec(),
            indices: mesh.indices,
            colour: [red, green, blue, 1.0],
            ..MeshPart::default()
        }
    };
    Ok(models.into_iter().map(part).collect())
}

/// Everything in the file's scene, as it stands at rest.
fn of_glb(bytes: &[u8]) -> Result<Vec<MeshPart>, String> {
    let stated = bytes.get(8..12).and_then(|length| length.try_into().ok()).map(u32::from_le_bytes);
    if !bytes.starts_with(b"glTF") || stated.is_none_or(|length| length as usize != bytes.len()) {
        return Err("it is not binary glTF, or is cut short".to_owned());
    }
    let unchecked =
        Gltf::from_slice_without_validation(bytes).map_err(|error| error.to_string())?;
    if !is_checkable(unchecked.as_json()) {
        return Err("it refers to vertices or images that it does not have".to_owned());
    }
    let file = Gltf::from_slice(bytes).map_err(|error| error.to_string())?;
    let scene = file.default_scene().or(file.scenes().next()).ok_or("it has no scene")?;
    let binary = file.blob.as_deref().unwrap_or_default();
    let mut parts = Vec::new();
    let mut waiting: Vec<(Node<'_>, Mat4, usize)> =
        scene.nodes().map(|node| (node, Mat4::IDENTITY, 0)).collect();
    while let Some((node, outer, depth)) = waiting.pop() {
        if depth > DEEPEST {
            return Err("its nodes hold each other".to_owned());
        }
        let placing = outer * Mat4::from_cols_array_2d(&node.transform().matrix());
        // The vertices of a skinned mesh are in place already.
        let own = if node.skin().is_some() { Mat4::IDENTITY } else { placing };
        for primitive in node.mesh().iter().flat_map(gltf::Mesh::primitives) {
            if matches!(primitive.mode(), Mode::TriangleStrip | Mode::TriangleFan) {
                return Err("it has strips or fans, and not plain triangles".to_owned());
            }
            if primitive.mode() == Mode::Triangles {
                parts.push(
                    of_primitive(&primitive, binary, own)
                        .ok_or("its vertices are damaged, or in another file")?,
                );
            }
        }
        waiting.extend(node.children().map(|child| (child, placing, depth + 1)));
    }
    Ok(parts)
}

/// Rules out the faults on which the `gltf` crate would panic.
fn is_checkable(root: &gltf::json::Root) -> bool {
    let primitives = root.meshes.iter().flat_map(|mesh| &mesh.primitives);
    let mut attributes = primitives.flat_map(|primitive| primitive.attributes.values());
    attributes.all(|accessor| accessor.value() < root.accessors.len())
        && root.images.iter().all(|image| match image.buffer_view {
            Some(_) => image.mime_type.is_some(),
            None => image.uri.is_some(),
        })
}

fn of_primitive(primitive: &Primitive<'_>, binary: &[u8], placing: Mat4) -> Option<MeshPart> {
    // The reader takes these on trust.
    let is_vectors = |accessor: Accessor<'_>| {
        accessor.count() > 0
            && (accessor.data_type(), accessor.dimensions()) == (DataType::F32, Dimensions::Vec3)
    };
    let is_indices = |accessor: Accessor<'_>| {
        accessor.count() > 0
            && accessor.dimensions() == Dimensions::Scalar
            && matches!(accessor.data_type(), DataType::U8 | DataType::U16 | DataType::U32)
    };
    let vectors = [Semantic::Positions, Semantic::Normals].map(|semantic| primitive.get(&semantic));
    if !vectors.into_iter().flatten().all(is_vectors) || !primitive.indices().is_none_or(is_indices)
    {
        return None;
    }

    let inside =
        |buffer: gltf::Buffer<'_>| matches!(buffer.source(), buffer::Source::Bin).then_some(binary);
    let reader = primitive.reader(inside);
    let positions =
        reader.read_positions()?.map(|point| placing.transform_point3(point.into()).to_array());
    let positions: Vec<_> = positions.collect();
    let turning = Mat3::from_mat4(placing).inverse().transpose();
    let normals = reader.read_normals().into_iter().flatten();
    let mut indices: Vec<_> = match primitive.indices() {
        Some(_) => reader.read_indices()?.into_u32().collect(),
        None => (0..positions.len() as u32).collect(),
    };
    // A mirror would turn each triangle inside out.
    if placing.determinant() < 0.0 {
        indices.reverse();
    }
    let surface = primitive.material().pbr_metallic_roughness();
    let texture = surface.base_color_texture().and_then(|used| {
        let image::Source::View { view, mime_type } = used.texture().source().source() else {
            return None;
        };
        Some(Texture {
            coordinates: reader.read_tex_coords(used.tex_coord())?.into_f32().collect(),
            image: inside(view.buffer())?.get(view.offset()..)?.get(..view.length())?.to_vec(),
            media_type: mime_type.to_owned(),
        })
    });
    Some(MeshPart {
        positions,
        normals: normals.map(|normal| (turning * Vec3::from(normal)).to_array()).collect(),
        swing: Vec::new(),
        indices,
        colour: surface.base_color_factor(),
        texture,
    })
}
