//! STL, OBJ and MuJoCo's binary MSH.

use std::io::Cursor;

use glam::{Vec2, Vec3};

use crate::model::spec::{MeshGeometry, Uvs};

pub fn points(numbers: &[f32]) -> Vec<Vec3> {
    numbers.as_chunks().0.iter().copied().map(Vec3::from_array).collect()
}

pub fn pairs(numbers: &[f32]) -> Vec<Vec2> {
    numbers.as_chunks().0.iter().copied().map(Vec2::from_array).collect()
}

/// Binary or text. Some exporters start a binary file with "solid" too, so its length decides.
pub fn read_stl(bytes: &mut [u8]) -> Result<MeshGeometry, String> {
    const HEADER: usize = 80;
    const TRIANGLE: u64 = 50;

    let count = bytes
        .get(HEADER..)
        .and_then(|rest| rest.first_chunk())
        .map(|&count| u32::from_le_bytes(count));
    let length = count.map(|count| HEADER as u64 + 4 + TRIANGLE * u64::from(count));
    if length.is_some_and(|length| length <= bytes.len() as u64) {
        bytes[..HEADER].fill(0);
    } else if !bytes.starts_with(b"solid") || bytes.contains(&0) {
        return Err("the STL file is cut short".to_owned());
    }
    let malformed = |error| format!("the STL file is malformed or cut short: {error}");
    let mut vertices = Vec::new();
    for triangle in stl_io::create_stl_reader(&mut Cursor::new(&*bytes)).map_err(malformed)? {
        vertices
            .extend(triangle.map_err(malformed)?.vertices.map(|vertex| Vec3::from_array(vertex.0)));
    }
    let triangles = (0..vertices.len() as u32).step_by(3).map(|at| [at, at + 1, at + 2]).collect();
    Ok(MeshGeometry { vertices, triangles, uvs: None })
}

/// Four 32-bit counts, of vertices, normals, texture coordinates and faces, and then those four lists.
pub fn read_msh(bytes: &[u8]) -> Result<MeshGeometry, String> {
    let malformed = || "the MSH file is malformed or cut short".to_owned();
    let (words, []) = bytes.as_chunks::<4>() else { return Err(malformed()) };
    let (counts, mut rest) = words.split_first_chunk::<4>().ok_or_else(malformed)?;
    let mut list = |index: usize, width: usize| {
        let length = (u32::from_le_bytes(counts[index]) as usize).saturating_mul(width);
        rest.split_off(..length).ok_or_else(malformed)
    };
    let (vertices, _, uvs, corners) = (list(0, 3)?, list(1, 3)?, list(2, 2)?, list(3, 3)?);
    if !rest.is_empty() {
        return Err(malformed());
    }
    let floats = |words: &[[u8; 4]]| Vec::from_iter(words.iter().copied().map(f32::from_le_bytes));
    Ok(MeshGeometry {
        vertices: points(&floats(vertices)),
        triangles: corners.as_chunks().0.iter().map(|face| face.map(u32::from_le_bytes)).collect(),
        uvs: (!uvs.is_empty()).then(|| Uvs::OfVertices(pairs(&floats(uvs)))),
    })
}

/// All of its objects together. It has texture coordinates if every face does. Where they are
/// wrong, it has none, and `uv_fault` says why.
pub fn read_obj(bytes: &[u8], uv_fault: &mut Option<String>) -> Result<MeshGeometry, String> {
    // Comments and names may be in any encoding. They, and normals and materials, which are much of the
    // time that it takes to read a file, are left out.
    let bytes = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes);
    let lines = bytes.split(|byte| b"\r\n".contains(byte)).map(<[u8]>::trim_ascii_start);
    let is_shape = |line: &&[u8]| matches!(line, [b'v' | b'f', b' ' | b'\t', ..]);
    let is_uv = |line: &&[u8]| matches!(line, [b'v', b't', b' ' | b'\t', ..]);
    let mut kept = Vec::from_iter(lines.filter(|line| is_shape(line) || is_uv(line)));
    let last = kept.iter().copied().rfind(is_shape).map(String::from_utf8_lossy);
    if last.is_some_and(|line| line.split_whitespace().count() < 4) {
        return Err("the OBJ file is cut short".to_owned());
    }

    if kept.iter().any(is_uv) {
        let (mut uvs, mut faces, mut mapped) = (0, 0, 0);
        for line in &kept {
            uvs += usize::from(is_uv(line));
            faces += usize::from(line[0] == b'f');
            mapped += usize::from(line[0] == b'f' && is_mapped(line, uvs));
        }
        if mapped == faces {
            match parse_obj(&kept) {
                Ok(geometry) => return Ok(geometry),
                Err(cause) => *uv_fault = Some(cause),
            }
        } else if mapped > 0 {
            *uv_fault = Some("some faces have none".to_owned());
        }
        kept.retain(is_shape);
    }
    parse_obj(&kept)
}

/// Whether each corner of a face names a texture coordinate. A negative index counts back through the
/// `earlier` ones, and the parser's arithmetic overflows if it goes further.
fn is_mapped(face: &[u8], earlier: usize) -> bool {
    let mut corners = face.split(u8::is_ascii_whitespace).filter(|word| !word.is_empty()).skip(1);
    corners.all(|corner| match corner.split(|&byte| byte == b'/').nth(1) {
        Some([b'-', digits @ ..]) => {
            String::from_utf8_lossy(digits).parse().is_ok_and(|back: usize| back <= earlier)
        }
        index => index.is_some_and(|index| !index.is_empty()),
    })
}

fn parse_obj(lines: &[&[u8]]) -> Result<MeshGeometry, String> {
    let options = tobj::LoadOptions {
        triangulate: true,
        ignore_points: true,
        ignore_lines: true,
        ..tobj::LoadOptions::default()
    };
    let text = lines.join(&b'\n');
    let text = String::from_utf8_lossy(&text);
    let (objects, _) =
        tobj::load_obj_buf(&mut text.as_bytes(), &options, |_| Ok(Default::default()))
            .map_err(|error| format!("the OBJ file is malformed or cut short: {error}"))?;
    // With no lines that start objects or groups, there is only one.
    let mesh = objects.first().map(|object| &object.mesh).filter(|mesh| mesh.indices.len() >= 3);
    let mesh = mesh.ok_or("the OBJ file has no faces")?;

    // OBJ's v runs up the image.
    let uvs = pairs(&mesh.texcoords);
    let uv = |at: u32| uvs.get(at as usize).map_or(Vec2::NAN, |uv| uv.with_y(1.0 - uv.y));
    let corners = mesh.texcoord_indices.as_chunks().0.iter().map(|triangle| triangle.map(uv));
    Ok(MeshGeometry {
        vertices: points(&mesh.positions),
        triangles: mesh.indices.as_chunks().0.to_vec(),
        uvs: (!uvs.is_empty()).then(|| Uvs::OfCorners(corners.collect())),
    })
}
