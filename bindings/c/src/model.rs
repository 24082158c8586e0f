//! Models.

use std::ffi::c_char;
use std::mem::MaybeUninit;

use phalanx::Model;

use crate::boundary::{PhalanxStatus, field_named, given, guard, text};

/// A compiled model. Batches and worlds keep their own share of it, so it may be freed before them.
pub struct PhalanxModel(pub(crate) Model);

/// Loads an MJCF file.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn phalanx_model_from_file(
    path: *const c_char,
    out: Option<&mut MaybeUninit<Box<PhalanxModel>>>,
) -> PhalanxStatus {
    guard(|| {
        // SAFETY: the header requires this of the caller.
        let (path, out) = (unsafe { text(path, "path") }?, given(out, "out")?);
        out.write(Box::new(PhalanxModel(Model::from_file(path)?)));
        Ok(())
    })
}

/// Loads MJCF text.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn phalanx_model_from_xml(
    xml: *const c_char,
    out: Option<&mut MaybeUninit<Box<PhalanxModel>>>,
) -> PhalanxStatus {
    guard(|| {
        // SAFETY: the header requires this of the caller.
        let (xml, out) = (unsafe { text(xml, "xml") }?, given(out, "out")?);
        out.write(Box::new(PhalanxModel(Model::from_xml(xml)?)));
        Ok(())
    })
}

/// Frees a model, which may be null.
#[unsafe(no_mangle)]
pub extern "C" fn phalanx_model_free(model: Option<Box<PhalanxModel>>) {
    drop(model);
}

/// The length of a step, in seconds.
#[unsafe(no_mangle)]
pub extern "C" fn phalanx_model_timestep(
    model: Option<&PhalanxModel>,
    out: Option<&mut MaybeUninit<f32>>,
) -> PhalanxStatus {
    guard(|| {
        given(out, "out")?.write(given(model, "model")?.0.options().timestep);
        Ok(())
    })
}

/// How many values one world has in a field, which is named as in MuJoCo: "qpos", say.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn phalanx_model_field_length(
    model: Option<&PhalanxModel>,
    field: *const c_char,
    out: Option<&mut MaybeUninit<usize>>,
) -> PhalanxStatus {
    guard(|| {
        // SAFETY: the header requires this of the caller.
        let field = unsafe { field_named(field) }?;
        given(out, "out")?.write(field.len(&given(model, "model")?.0));
        Ok(())
    })
}

/// The place of a named "body", "joint", "geom", "site", "tendon", "actuator", "equality", "sensor" or
/// "keyframe" among those of its kind.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn phalanx_model_index(
    model: Option<&PhalanxModel>,
    kind: *const c_char,
    name: *const c_char,
    out: Option<&mut MaybeUninit<usize>>,
) -> PhalanxStatus {
    guard(|| {
        // SAFETY: the header requires this of the caller.
        let (kind, name) = unsafe { (text(kind, "kind")?, text(name, "name")?) };
        let model = &given(model, "model")?.0;
        macro_rules! find {
            ($($kind:literal => $lookup:ident),*) => {
                match kind {
                    $($kind => model.$lookup(name).map(|id| id.index()),)*
                    _ => return Err(format!("no kind of element is named {kind:?}").into()),
                }
            };
        }
        let index = find!("body" => body_id, "joint" => joint_id, "geom" => geom_id, "site" => site_id, "tendon" => tendon_id,
            "actuator" => actuator_id, "equality" => equality_id, "sensor" => sensor_id, "keyframe" => keyframe_id);
        given(out, "out")?.write(index.ok_or_else(|| format!("the model has no {kind} {name:?}"))?);
        Ok(())
    })
}
