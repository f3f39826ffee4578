//! The file itself: lists of JSON objects that refer to each other by index, and one block of numbers.

use serde_json::{Value, json};
use std::collections::BTreeMap;
use xxhash_rust::xxh3::xxh3_128;

/// OpenGL's numbers for these, which glTF borrows.
const FLOAT: u32 = 5126;
const UNSIGNED_INT: u32 = 5125;
const ARRAY_BUFFER: u32 = 34962;
const ELEMENT_ARRAY_BUFFER: u32 = 34963;

#[derive(Default)]
pub(super) struct GlbFile {
    lists: BTreeMap<&'static str, Vec<Value>>,
    binary: Vec<u8>,
    /// The indices of times and textures, by digest. Most are used many times over.
    shared: BTreeMap<u128, usize>,
}

impl GlbFile {
    /// How many bytes of numbers there are so far.
    pub(super) fn len(&self) -> usize {
        self.binary.len()
    }

    /// Adds an object to one of the lists, and gives its index.
    pub(super) fn add(&mut self, list: &'static str, object: Value) -> usize {
        let list = self.lists.entry(list).or_default();
        list.push(object);
        list.len() - 1
    }

    pub(super) fn vertices<const N: usize>(&mut self, values: &[[f32; N]]) -> usize {
        self.floats(values, Some(ARRAY_BUFFER), true)
    }

    pub(super) fn values<const N: usize>(&mut self, values: &[[f32; N]]) -> usize {
        self.floats(values, None, false)
    }

    pub(super) fn times(&mut self, times: &[f32]) -> usize {
        self.once(bytemuck::cast_slice(times), |file| {
            file.floats(times.as_chunks::<1>().0, None, true)
        })
    }

    pub(super) fn indices(&mut self, indices: &[u32]) -> usize {
        let view = self
            .view(indices.iter().flat_map(|index| index.to_le_bytes()), Some(ELEMENT_ARRAY_BUFFER));
        let accessor = json!({ "bufferView": view, "componentType": UNSIGNED_INT, "count": indices.len(), "type": "SCALAR" });
        self.add("accessors", accessor)
    }

    pub(super) fn texture(&mut self, image: &[u8], media_type: &str) -> usize {
        self.once(image, |file| {
            let view = file.view(image.iter().copied(), None);
            let source = file.add("images", json!({ "bufferView": view, "mimeType": media_type }));
            file.add("textures", json!({ "source": source }))
        })
    }

    pub(super) fn finish(mut self, asset: Value) -> Vec<u8> {
        self.add("buffers", json!({ "byteLength": self.binary.len() }));
        let lists = self.lists.into_iter().map(|(name, list)| (name, Value::Array(list)));
        let root: Value =
            [("asset", asset), ("scene", 0.into())].into_iter().chain(lists).collect();
        let mut text = root.to_string().into_bytes();
        text.resize(text.len().next_multiple_of(4), b' ');
        let word = |number: usize| (number as u32).to_le_bytes();
        let length = 28 + text.len() + self.binary.len();
        let mut bytes = Vec::with_capacity(length);
        bytes.extend(b"glTF");
        bytes.extend(word(2));
        bytes.extend(word(length));
        bytes.extend(word(text.len()));
        bytes.extend(b"JSON");
        bytes.extend(text);
        bytes.extend(word(self.binary.len()));
        bytes.extend(b"BIN\0");
        bytes.extend(self.binary);
        bytes
    }

    fn once(&mut self, contents: &[u8], add: impl FnOnce(&mut Self) -> usize) -> usize {
        let digest = xxh3_128(contents);
        let index = self.shared.get(&digest).copied().unwrap_or_else(|| add(self));
        self.shared.insert(digest, index);
        index
    }

    fn floats<const N: usize>(
        &mut self,
        values: &[[f32; N]],
        target: Option<u32>,
        bounded: bool,
    ) -> usize {
        let view =
            self.view(values.as_flattened().iter().flat_map(|value| value.to_le_bytes()), target);
        let kind = ["SCALAR", "VEC2", "VEC3", "VEC4"][N - 1];
        let mut accessor = json!({ "bufferView": view, "componentType": FLOAT, "count": values.len(), "type": kind });
        if bounded {
            for (key, pick) in [("min", f32::min as fn(f32, f32) -> f32), ("max", f32::max)] {
                let bound = |axis: usize| values.iter().map(|value| value[axis]).reduce(pick);
                accessor[key] = (0..N).map(bound).collect();
            }
        }
        self.add("accessors", accessor)
    }

    fn view(&mut self, bytes: impl Iterator<Item = u8>, target: Option<u32>) -> usize {
        let start = self.binary.len();
        self.binary.extend(bytes);
        let mut view =
            json!({ "buffer": 0, "byteOffset": start, "byteLength": self.binary.len() - start });
        if let Some(target) = target {
            view["target"] = target.into();
        }
        self.binary.resize(self.binary.len().next_multiple_of(4), 0);
        self.add("bufferViews", view)
    }
}
