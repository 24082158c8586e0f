//! A file's JSON and its buffers.
//!
//! The `gltf` crate gives the container and the schema. Its own look-ups and readers panic on a bad
//! index or length, so those are done here and in `accessor`.

use std::borrow::Cow;
use std::cell::Cell;
use std::fmt::{Debug, Display};
use std::path::{Path, PathBuf};

use data_url::DataUrl;
use gltf::Glb;
use gltf::json::validation::Checked;
use gltf::json::{Buffer, Index, Root};
use percent_encoding::percent_decode_str;
use serde_json::Value;

use super::census;
use super::fields::Field;
use crate::animation::error::{AnimationError, Result, in_range, require};
use crate::files;

/// Of a file and its buffers together.
pub(super) const MOST_BYTES: usize = 1 << 30;

/// A small file can name one large accessor many times, or one that has no data at all. So it may
/// make only this many numbers, and [`NUMBERS_OF_A_BYTE`] for each byte that it has.
const FREE_NUMBERS: usize = 1 << 24;
const NUMBERS_OF_A_BYTE: usize = 64;

const GLB_HEADER: usize = 12;
const CHUNK_HEADER: usize = 8;

/// Required extensions that are read, or that change only how a surface looks.
const HARMLESS: &[&str] = &[
    "KHR_mesh_quantization",
    "KHR_lights_",
    "KHR_materials_",
    "KHR_texture_",
    "EXT_lights_",
    "EXT_texture_",
    "MSFT_texture_",
];

type Bytes<'a> = Cow<'a, [u8]>;

pub(super) struct Document<'a> {
    pub root: Root,
    /// The lists of materials, textures, samplers and images, which have not been checked.
    pub looks: Value,
    /// One that is only a stand-in for compressed data is empty.
    pub buffers: Vec<Bytes<'a>>,
    allowance: Cell<usize>,
}

impl<'a> Document<'a> {
    /// With no `folder`, no other file is read.
    pub fn parse(
        bytes: &'a [u8],
        folder: Option<&Path>,
        warnings: &mut Vec<String>,
    ) -> Result<Self> {
        let (json, mut binary) = split(bytes)?;
        let (root, looks) = parse_json(&json, warnings)?;
        check_buffer_files(&root.buffers, folder, bytes.len())?;
        let (mut buffers, mut total) = (Vec::new(), bytes.len());
        for (index, Buffer { uri, .. }) in root.buffers.iter().enumerate() {
            let buffer = match uri {
                Some(uri) => fetch(uri, folder, MOST_BYTES.saturating_sub(total))
                    .map_err(|cause| AnimationError::at(format_args!("buffer {index}"), cause))
                    .inspect(|bytes| total += bytes.len())?
                    .into(),
                None => binary.take().unwrap_or_default(),
            };
            buffers.push(buffer);
        }
        let allowance = FREE_NUMBERS.saturating_add(total.saturating_mul(NUMBERS_OF_A_BYTE));
        Ok(Self { root, looks, buffers, allowance: Cell::new(allowance) })
    }

    /// Accounts for numbers that are about to be made.
    pub fn spend(&self, numbers: usize) -> Result<()> {
        let left = self.allowance.get().checked_sub(numbers);
        let rule =
            format_args!("at most {FREE_NUMBERS}, and {NUMBERS_OF_A_BYTE} for each of its bytes");
        require(left.is_some(), "the numbers that the file expands to", rule, "more")?;
        self.allowance.set(left.unwrap_or(0));
        Ok(())
    }
}

/// Sums their lengths before any is read. Any other fault is left for the reading.
fn check_buffer_files(buffers: &[Buffer], folder: Option<&Path>, own_bytes: usize) -> Result<()> {
    let uris = buffers.iter().filter_map(|buffer| buffer.uri.as_deref());
    let paths =
        uris.filter(|uri| DataUrl::process(uri).is_err()).flat_map(|uri| locate(uri, folder));
    let lengths = paths.flat_map(|path| path.metadata()).map(|file| file.len());
    let total = lengths.fold(own_bytes as u64, u64::saturating_add);
    let rule = format_args!("within the limit of {MOST_BYTES} bytes");
    require(total <= MOST_BYTES as u64, "the file and its buffers", rule, total)
}

/// The JSON, and the binary chunk.
fn split(bytes: &[u8]) -> Result<(Bytes<'_>, Option<Bytes<'_>>)> {
    if !bytes.starts_with(b"glTF") {
        return Ok((bytes.into(), None));
    }
    let word = |at: usize| bytes.get(at..)?.first_chunk().map(|word| u32::from_le_bytes(*word));
    let length = word(8).map_or(GLB_HEADER, |length| GLB_HEADER.max(length as usize));
    let rule = format_args!("{length} bytes, as its header says");
    require(length <= bytes.len(), "the file's length", rule, bytes.len())?;
    let json_start = GLB_HEADER + CHUNK_HEADER;
    let rule = format_args!("at least {json_start}");
    require(length >= json_start, "the length in its header", rule, word(8).unwrap_or(0))?;
    // A chunk of another kind than the binary one is to be passed over.
    let json_end = json_start.saturating_add(word(GLB_HEADER).unwrap_or(0) as usize);
    let has_binary =
        bytes[..length].get(json_end..).and_then(|rest| rest.get(4..8)) == Some(b"BIN\0");
    let Glb { json, bin, .. } = if has_binary || json_end >= length {
        Glb::from_slice(&bytes[..length])
    } else {
        let mut front = bytes[..json_end].to_vec();
        front[8..GLB_HEADER].copy_from_slice(&(json_end as u32).to_le_bytes());
        Glb::from_reader(front.as_slice())
    }
    .map_err(|cause| AnimationError::at("not a valid .glb", cause))?;
    Ok((json, bin))
}

fn parse_json(text: &[u8], warnings: &mut Vec<String>) -> Result<(Root, Value)> {
    census::check(text)?;
    let text = String::from_utf8_lossy(text);
    let mut json: Value = serde_json::from_str(text.trim_matches(['\u{feff}', '\0']))
        .map_err(|cause| AnimationError::at("neither a .glb nor JSON", cause))?;
    let version = json["asset"]["version"].as_str().unwrap_or("missing");
    require(version.starts_with("2."), "the glTF version", "2", version.escape_debug())?;
    for name in json["extensionsRequired"].as_array().into_iter().flatten().flat_map(Value::as_str)
    {
        if !HARMLESS.iter().any(|known| name.starts_with(known)) {
            return Err(AnimationError::at(
                name.escape_debug(),
                "this extension is required, and is not supported",
            ));
        }
    }
    restore_integers(&mut json);
    let looks = take_looks(&mut json, warnings);
    // The schema refuses valid forms of these, and they have no bearing on poses.
    if let Some(root) = json.as_object_mut() {
        root.retain(|key, _| !["scene", "scenes", "cameras", "extensions"].contains(&key.as_str()));
    }
    for (index, animation) in items(&mut json, "animations").enumerate() {
        if let Some(channels) = animation.get_mut("channels").and_then(Value::as_array_mut) {
            let count = channels.len();
            channels.retain(|channel| !channel["target"]["node"].is_null());
            if channels.len() < count {
                warnings
                    .push(format!("animation {index}: channels that move no node are left out"));
            }
        }
    }
    let root = serde_path_to_error::deserialize(json)
        .map_err(|error| AnimationError::at(error.path(), error.inner()))?;
    Ok((root, looks))
}

/// Keeps from the schema what only says how surfaces look, so that no fault in it is an error.
fn take_looks(json: &mut Value, warnings: &mut Vec<String>) -> Value {
    let lists = ["materials", "textures", "samplers", "images"].into_iter();
    let looks: Value =
        lists.filter_map(|key| Some((key, json.as_object_mut()?.remove(key)?))).collect();
    for (index, mesh) in items(json, "meshes").enumerate() {
        for (number, primitive) in items(mesh, "primitives").enumerate() {
            let place = Field::new(primitive, format!("mesh {index}, primitive {number}"));
            if place.at("material").index_into(&looks["materials"], warnings).is_none() {
                primitive.as_object_mut().and_then(|members| members.remove("material"));
            }
        }
    }
    looks
}

fn items<'a>(json: &'a mut Value, key: &str) -> impl Iterator<Item = &'a mut Value> + use<'a> {
    json.get_mut(key).and_then(Value::as_array_mut).into_iter().flatten()
}

/// glTF lets an integer be written as `3.0` or `3e0`, which the schema would refuse. The parser has
/// already limited the depth.
fn restore_integers(json: &mut Value) {
    match json {
        Value::Array(items) => items.iter_mut().for_each(restore_integers),
        Value::Object(members) => members.values_mut().for_each(restore_integers),
        _ => {
            if let Some(number) = json.as_f64().filter(|&number| f64::from(number as u32) == number)
            {
                *json = (number as u32).into();
            }
        }
    }
}

/// The bytes that a URI holds, or names. Nothing is fetched from a network.
pub(super) fn fetch(
    uri: &str,
    folder: Option<&Path>,
    limit: usize,
) -> std::result::Result<Vec<u8>, String> {
    if let Ok(data) = DataUrl::process(uri) {
        return data.decode_to_vec().map(|(bytes, _)| bytes).map_err(|cause| cause.to_string());
    }
    let path = locate(uri, folder)?;
    files::read_whole(&path, limit).map_err(|cause| format!("cannot read {path:?}: {cause}"))
}

/// The file that a URI names.
fn locate(uri: &str, folder: Option<&Path>) -> std::result::Result<PathBuf, String> {
    if uri.contains("://") {
        return Err(format!("{uri:?} is neither data nor a path"));
    }
    let folder =
        folder.ok_or_else(|| format!("{uri:?} is another file, so load this one by its path"))?;
    let decoded = folder.join(percent_decode_str(uri).decode_utf8_lossy().replace('\\', "/"));
    // Some exporters do not encode a name's own per cent signs.
    let literal = Some(folder.join(uri)).filter(|path| !decoded.exists() && path.exists());
    Ok(literal.unwrap_or(decoded))
}

pub(super) fn item<'a, T>(what: &str, list: &'a [T], index: Index<T>) -> Result<&'a T> {
    Ok(&list[in_range(what, index.value(), list.len())?])
}

/// The schema drops a value that it does not know, so the error can only say what is allowed.
pub(super) fn known<T>(what: &str, allowed: &[impl Debug], value: Checked<T>) -> Result<T> {
    match value {
        Checked::Valid(value) => Ok(value),
        Checked::Invalid => {
            Err(AnimationError::at(what, format_args!("must be one of {allowed:?}")))
        }
    }
}

/// Says in which element an error is.
pub(super) fn within<T>(place: impl Display, work: impl FnOnce() -> Result<T>) -> Result<T> {
    work().map_err(|cause| AnimationError::at(place, cause))
}
