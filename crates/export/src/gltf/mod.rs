//! An animation in binary glTF: a node for each creature, under one for its population.

mod container;
mod curves;
mod figure;
mod mesh;
mod motion;

use crate::resample::{ResampledPose, ResampledTracks, too_large};
use container::GlbFile;
use curves::{MorphCurves, STEPS, UNIT};
use glam::Vec3;
use limbic_core::Problem;
use mesh::MeshPart;
use motion::Keys;
use serde_json::{Value, json};
use std::path::PathBuf;

/// The version of the names and meanings of nodes and curves.
const FORMAT: u32 = 1;
/// The format counts its length in 32 bits.
const MOST_BYTES: usize = u32::MAX as usize;

/// Ours has z up, and glTF has y up.
fn to_y_up(vector: Vec3) -> Vec3 {
    Vec3::new(vector.x, vector.z, -vector.y) + 0.0
}

struct AnimationWriter<'a> {
    resampled: &'a ResampledTracks,
    file: GlbFile,
    samplers: Vec<Value>,
    channels: Vec<Value>,
}

pub(super) fn write(
    resampled: &ResampledTracks,
    meshes: &[(Option<String>, PathBuf)],
) -> Result<Vec<u8>, Problem> {
    for name in meshes.iter().flat_map(|(name, _)| name) {
        resampled.check_population(name)?;
    }
    let mut writer = AnimationWriter {
        resampled,
        file: GlbFile::default(),
        samplers: Vec::new(),
        channels: Vec::new(),
    };
    let lives = resampled.lives();
    let mut groups = Vec::new();
    for name in &resampled.run.tracks.populations {
        let members: Vec<_> =
            lives.iter().filter(|life| resampled.population(life[0].animal) == name).collect();
        if members.is_empty() {
            continue;
        }
        let info = resampled.population_info(name);
        let given = |wanted| meshes.iter().rfind(|(named, _)| named.as_ref() == wanted);
        let parts = match given(Some(name)).or(given(None)) {
            Some((_, file)) => mesh::read(file)?,
            None => figure::parts(&info.look),
        };
        let curves = MorphCurves::new(resampled, &info, &members);
        let poses: usize = members.iter().map(|life| life.len()).sum();
        check_size(writer.file.len() + poses * 4 * (7 + curves.ranges.len()))?;
        let mesh = writer.mesh(name, &parts, &curves);
        let children = members.iter().map(|life| writer.creature(life, mesh, &curves));
        let children: Vec<_> = children.collect::<Result<_, _>>()?;
        groups.push(writer.file.add("nodes", json!({ "name": name, "children": children })));
    }

    let AnimationWriter { mut file, samplers, channels, .. } = writer;
    let name = &resampled.run.manifest.scenario;
    file.add("scenes", json!({ "name": name, "nodes": groups }));
    file.add("animations", json!({ "name": name, "samplers": samplers, "channels": channels }));
    let bytes = file.finish(json!({
        "version": "2.0",
        "generator": concat!("Limbic ", env!("CARGO_PKG_VERSION")),
        "extras": { "format": FORMAT, "fps": resampled.fps },
    }));
    check_size(bytes.len())?;
    Ok(bytes)
}

fn check_size(bytes: usize) -> Result<(), Problem> {
    let size =
        || format!("{:.1} GiB, and a .glb file can hold 4", bytes as f64 / f64::from(1 << 30));
    if bytes <= MOST_BYTES { Ok(()) } else { Err(too_large(size())) }
}

impl AnimationWriter<'_> {
    /// A mesh with a morph target for each curve. Only those of the steps move any vertex.
    fn mesh(&mut self, name: &str, parts: &[MeshPart], curves: &MorphCurves<'_>) -> usize {
        let file = &mut self.file;
        let mut primitives = Vec::new();
        for part in parts {
            let mut attributes = json!({ "POSITION": file.vertices(&part.positions) });
            if !part.normals.is_empty() {
                attributes["NORMAL"] = file.vertices(&part.normals).into();
            }
            let mut surface = json!({ "baseColorFactor": part.colour, "metallicFactor": 0, "roughnessFactor": 0.9 });
            if let Some(texture) = &part.texture {
                attributes["TEXCOORD_0"] = file.vertices(&texture.coordinates).into();
                surface["baseColorTexture"] =
                    json!({ "index": file.texture(&texture.image, &texture.media_type) });
            }
            let still = file.vertices(&vec![[0.0; 3]; part.positions.len()]);
            let steps = [1.0, -1.0].map(|side| {
                let moves = part.swing.iter().map(|swing| swing.map(|metres| metres * side + 0.0));
                if part.swing.is_empty() {
                    still
                } else {
                    file.vertices(&moves.collect::<Vec<_>>())
                }
            });
            let target = |curve: &String| {
                let step = STEPS.iter().position(|step| step == curve);
                json!({ "POSITION": step.map_or(still, |step| steps[step]) })
            };
            let material =
                json!({ "name": name, "pbrMetallicRoughness": surface, "doubleSided": true });
            primitives.push(json!({
                "attributes": attributes,
                "indices": file.indices(&part.indices),
                "material": file.add("materials", material),
                "targets": curves.ranges.keys().map(target).collect::<Vec<_>>(),
            }));
        }
        let scaled = curves.ranges.iter().filter(|(_, range)| **range != UNIT);
        let mut extras: Value = scaled.map(|(name, range)| (name.as_str(), json!(range))).collect();
        extras["targetNames"] = curves.ranges.keys().map(String::as_str).collect();
        file.add("meshes", json!({ "name": name, "primitives": primitives, "extras": extras }))
    }

    fn creature(
        &mut self,
        life: &[&ResampledPose],
        mesh: usize,
        curves: &MorphCurves<'_>,
    ) -> Result<usize, Problem> {
        let resampled = self.resampled;
        let population = resampled.population(life[0].animal);
        let id = resampled.ids[life[0].animal as usize];
        let (places, sizes) = motion::path(resampled, life);
        if !places.times.is_sorted_by(|earlier, later| earlier < later) {
            let problem =
                Problem::new("glTF cannot tell these frames apart so long after the start");
            return Err(problem.help("lower --fps"));
        }
        let bearings = motion::bearings(resampled, life, curves.length);
        let turns: Vec<_> = bearings.iter().map(|bearing| bearing.rotation().to_array()).collect();
        let node = json!({
            "name": format!("{population}.{id}"),
            "mesh": mesh,
            "translation": places.values[0],
            "rotation": turns[0],
            "extras": { "population": population, "id": id },
        });
        let node = self.file.add("nodes", node);
        let times: Vec<_> = life.iter().map(|pose| resampled.time(pose.frame) as f32).collect();
        self.animate(node, "translation", "LINEAR", &places);
        self.animate(node, "rotation", "LINEAR", &Keys { times: times.clone(), values: turns });
        self.animate(
            node,
            "weights",
            "LINEAR",
            &Keys { times, values: curves.values(life, &bearings) },
        );
        if sizes.times.len() > 1 {
            self.animate(node, "scale", "STEP", &sizes);
        }
        Ok(node)
    }

    fn animate<const N: usize>(
        &mut self,
        node: usize,
        path: &str,
        interpolation: &str,
        keys: &Keys<N>,
    ) {
        let input = self.file.times(&keys.times);
        let output = self.file.values(&keys.values);
        self.channels.push(
            json!({ "sampler": self.samplers.len(), "target": { "node": node, "path": path } }),
        );
        self.samplers
            .push(json!({ "input": input, "output": output, "interpolation": interpolation }));
    }
}
