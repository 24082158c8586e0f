//! A small glTF file that tests can change.

use phalanx::animation::{AnimationError, Character};
use serde_json::{Value, json};

/// A triangle on node 2, whose vertices follow node 0, node 1 and both. Node 1 is node 0's child.
pub struct File {
    pub json: Value,
    pub binary: Vec<u8>,
}

impl File {
    pub fn new() -> Self {
        let json = json!({
            "asset": {"version": "2.0"},
            "nodes": [{"children": [1]}, {}, {"mesh": 0, "skin": 0}],
            "skins": [{"joints": [0, 1]}],
            "meshes": [{"primitives": [{"attributes": {}}]}],
            "buffers": [{"byteLength": 0}],
            "bufferViews": [],
            "accessors": [],
        });
        let mut file = Self { json, binary: Vec::new() };
        let positions = file.floats("VEC3", &[1.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 1.0]);
        let joints = file.accessor("VEC4", 5121, 3, &[0, 1, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0]);
        file.primitive()["attributes"] = json!({"POSITION": positions, "JOINTS_0": joints});
        file.weigh([[1.0, 0.0], [1.0, 0.0], [0.5, 0.5]]);
        file
    }

    pub fn weigh(&mut self, weights: [[f32; 2]; 3]) {
        let weights = weights.map(|[first, second]| [first, second, 0.0, 0.0]);
        self.primitive()["attributes"]["WEIGHTS_0"] =
            self.floats("VEC4", weights.as_flattened()).into();
    }

    pub fn primitive(&mut self) -> &mut Value {
        &mut self.json["meshes"][0]["primitives"][0]
    }

    pub fn floats(&mut self, shape: &str, values: &[f32]) -> usize {
        let width = shape.strip_prefix("VEC").map_or(1, |width| width.parse().unwrap());
        let bytes: Vec<u8> = values.iter().flat_map(|value| value.to_le_bytes()).collect();
        self.accessor(shape, 5126, values.len() / width, &bytes)
    }

    pub fn accessor(&mut self, shape: &str, component: u32, count: usize, bytes: &[u8]) -> usize {
        let views = self.json["bufferViews"].as_array_mut().unwrap();
        let index = views.len();
        views
            .push(json!({"buffer": 0, "byteOffset": self.binary.len(), "byteLength": bytes.len()}));
        let accessor =
            json!({"bufferView": index, "type": shape, "componentType": component, "count": count});
        self.json["accessors"].as_array_mut().unwrap().push(accessor);
        self.binary.extend(bytes);
        self.json["buffers"][0]["byteLength"] = self.binary.len().into();
        index
    }

    /// Gives it one clip of a second, with one channel.
    pub fn animate(&mut self, node: usize, path: &str, interpolation: &str, output: usize) {
        let input = self.floats("SCALAR", &[0.0, 1.0]);
        self.json["animations"] = json!([{
            "samplers": [{"input": input, "output": output, "interpolation": interpolation}],
            "channels": [{"sampler": 0, "target": {"node": node, "path": path}}],
        }]);
    }

    pub fn glb(&self) -> Vec<u8> {
        let mut text = self.json.to_string().into_bytes();
        text.resize(text.len().next_multiple_of(4), b' ');
        let word = |length: usize| (length as u32).to_le_bytes();
        let total = word(28 + text.len() + self.binary.len());
        let chunks = [
            &word(text.len()),
            b"JSON",
            &text[..],
            &word(self.binary.len()),
            b"BIN\0",
            &self.binary,
        ];
        [&b"glTF"[..], &word(2), &total, &chunks.concat()].concat()
    }

    pub fn load(&self) -> Result<Character, AnimationError> {
        Character::from_bytes(&self.glb())
    }
}
