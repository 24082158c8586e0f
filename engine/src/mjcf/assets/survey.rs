//! Refuses meshes and heightfields by their files' lengths and headers, before any is read whole.

use super::{File, Files};
use crate::mjcf::element::Element;
use crate::mjcf::limits::{MOST_ASSET_BYTES, MOST_HEIGHTS};
use crate::model::error::{Label, Result};
use crate::shape::{ConvexHull, TriangleMesh};

/// That of a binary STL file, which is the longest.
const HEADER_BYTES: usize = 84;

/// A shorter file is as cheaply refused by its own reader, which can say more.
const LONG_FILE: u64 = 1 << 20;

/// Any other fault, such as a file that is missing, is left for the readers.
pub fn check(root: &Element, files: &Files) -> Result<()> {
    let assets = root.children_tagged("asset").flat_map(|section| &section.children);
    let (mut bytes, mut heights) = (0_u64, 0_u64);
    for element in assets.filter(|element| matches!(element.tag(), "mesh" | "hfield")) {
        let (label, mut attributes) = (&element.label, element.attributes());
        let Some(name) = attributes.text("file") else { continue };
        let path = files.locate(name, label);
        let Ok(length) = files.store.length(&path) else { continue };
        bytes = bytes.saturating_add(length);
        if bytes > MOST_ASSET_BYTES as u64 {
            return Err(label.too_many(files.counted, MOST_ASSET_BYTES >> 20));
        }
        if length < LONG_FILE {
            continue;
        }
        let Ok(Ok(header)) = files.store.peek(&path, HEADER_BYTES).map(Header::try_from) else {
            continue;
        };
        let file = File { path, bytes: Vec::new() };
        let is_whole = match (element.tag(), &*file.format(attributes.text("content_type"))) {
            ("mesh", "stl") => is_whole_stl(&header, length),
            ("mesh", "msh") => msh_length(&header, label)? == length,
            ("mesh", _) => true,
            (_, "png") => count_heights(png_pixels(&header), &mut heights, label).map(|()| true)?,
            _ => {
                let count = word(&header, 0) * word(&header, 1);
                count_heights(count, &mut heights, label)?;
                8 + 4 * count == length
            }
        };
        if !is_whole {
            return Err(file.fault(label, "the file is cut short, or its header is wrong"));
        }
    }
    Ok(())
}

type Header = [u8; HEADER_BYTES];

fn word(header: &Header, index: usize) -> u64 {
    u32::from_le_bytes(header.as_chunks().0[index]).into()
}

/// One that may be text has no count.
fn is_whole_stl(header: &Header, length: u64) -> bool {
    let may_be_text = header.starts_with(b"solid") && !header.contains(&0);
    may_be_text || HEADER_BYTES as u64 + 50 * word(header, 20) <= length
}

/// The length that an MSH file's counts add up to, unless one is past a limit.
fn msh_length(header: &Header, label: &Label) -> Result<u64> {
    let [vertices, normals, uvs, faces] = [0, 1, 2, 3].map(|index| word(header, index));
    if faces > TriangleMesh::MOST_TRIANGLES as u64 {
        Err(label.too_many("triangles in a mesh", TriangleMesh::MOST_TRIANGLES))
    } else if faces == 0 && vertices > ConvexHull::MOST_POINTS as u64 {
        Err(label.too_many("points for a convex hull", ConvexHull::MOST_POINTS))
    } else {
        Ok(16 + 12 * (vertices + normals + faces) + 8 * uvs)
    }
}

fn png_pixels(header: &Header) -> u64 {
    let side = |index: usize| u64::from(u32::from_be_bytes(header.as_chunks().0[index]));
    if &header[12..16] == b"IHDR" { side(4) * side(5) } else { 0 }
}

fn count_heights(count: u64, total: &mut u64, label: &Label) -> Result<()> {
    *total = total.saturating_add(count);
    if *total > MOST_HEIGHTS as u64 { Err(label.too_many("heights", MOST_HEIGHTS)) } else { Ok(()) }
}
