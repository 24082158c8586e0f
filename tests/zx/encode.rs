//! Writes the asset files, as an exporter does. It shares no code with the readers.

use std::f64::consts::SQRT_2;

use phalanx::animation::{BoneMatrix, BonePose};

/// Every field. A format chooses among them.
#[derive(Clone, Copy, Default)]
pub struct Vertex {
    pub position: [f32; 3],
    pub uv: [f32; 2],
    pub color: [f32; 3],
    pub normal: [f32; 3],
    pub bones: [u8; 4],
    pub weights: [f32; 4],
}

/// As `load_mesh` takes them.
pub fn values(vertices: &[Vertex], format: u32) -> Vec<f32> {
    let mut values = Vec::new();
    for vertex in vertices {
        let word = [f32::from_bits(u32::from_le_bytes(vertex.bones))];
        let fields: [(u32, &[f32]); 5] = [
            (1, &vertex.uv),
            (2, &vertex.color),
            (4, &vertex.normal),
            (8, &word),
            (8, &vertex.weights),
        ];
        values.extend(vertex.position);
        values
            .extend(fields.iter().filter(|(flag, _)| format & flag != 0).flat_map(|field| field.1));
    }
    values
}

pub fn skeleton(inverse_binds: &[BoneMatrix]) -> Vec<u8> {
    let mut bytes = [inverse_binds.len() as u32, 0].map(u32::to_le_bytes).concat();
    bytes.extend(inverse_binds.iter().flat_map(|matrix| matrix.0).flat_map(f32::to_le_bytes));
    bytes
}

pub fn mesh(vertices: &[Vertex], indices: &[u16], format: u32) -> Vec<u8> {
    let mut bytes =
        [vertices.len() as u32, indices.len() as u32, format].map(u32::to_le_bytes).concat();
    for vertex in vertices {
        bytes.extend(vertex.position.into_iter().chain([1.0]).flat_map(half));
        if format & 1 != 0 {
            bytes.extend(vertex.uv.map(|value| ((value * 65535.0) as u16).to_le_bytes()).concat());
        }
        if format & 2 != 0 {
            bytes.extend(vertex.color.map(|value| (value * 255.0).round() as u8));
            bytes.push(255);
        }
        if format & 4 != 0 {
            bytes.extend(octahedral(vertex.normal).map(i16::to_le_bytes).concat());
        }
        if format & 8 != 0 {
            bytes.extend(vertex.bones);
            bytes.extend(vertex.weights.map(|weight| (weight * 255.0) as u8));
        }
    }
    bytes.extend(indices.iter().flat_map(|index| index.to_le_bytes()));
    bytes
}

pub fn clip<const BONES: usize>(frames: &[[BonePose; BONES]]) -> Vec<u8> {
    let mut bytes = vec![BONES as u8, 0];
    bytes.extend((frames.len() as u16).to_le_bytes());
    for pose in frames.as_flattened() {
        bytes.extend(smallest_three(pose.rotation.to_array()).to_le_bytes());
        bytes.extend(pose.translation.to_array().map(half).concat());
        bytes.extend(pose.scale.to_array().map(half).concat());
    }
    bytes
}

/// Only for values that an f16 holds exactly, and not as a subnormal.
fn half(value: f32) -> [u8; 2] {
    let bits = value.to_bits();
    assert_eq!(bits & 0x1fff, 0, "{value} is not an f16");
    let exponent = if value == 0.0 { 0 } else { (bits >> 23 & 0xff) + 15 - 127 };
    ((bits >> 31 << 15 | exponent << 10 | bits >> 13 & 0x3ff) as u16).to_le_bytes()
}

fn octahedral(normal: [f32; 3]) -> [i16; 2] {
    let [x, y, z] = normal.map(|value| value / normal.iter().map(|own| own.abs()).sum::<f32>());
    let folded = [(1.0 - y.abs()).copysign(x), (1.0 - x.abs()).copysign(y)];
    (if z < 0.0 { folded } else { [x, y] }).map(|value| (value * 32767.0) as i16)
}

fn smallest_three(xyzw: [f32; 4]) -> u32 {
    let largest = (0..4).max_by(|&a, &b| xyzw[a].abs().total_cmp(&xyzw[b].abs())).unwrap();
    let kept = (0..4).filter(|&at| at != largest).map(|at| xyzw[at] * xyzw[largest].signum());
    let codes = kept.map(|value| ((f64::from(value) * SQRT_2 + 1.0) * 511.5).round() as u32);
    codes.fold(0, |word, code| word << 10 | code) << 2 | largest as u32
}
