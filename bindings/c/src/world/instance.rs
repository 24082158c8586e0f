//! Models that are spawned in a world.

use std::ffi::c_char;
use std::mem::MaybeUninit;

use phalanx::InstanceHandle;

use super::scene;
use crate::boundary::{PhalanxStatus, array, buffer, copy_out, field_named, given, guard};
use crate::{PhalanxModel, PhalanxPose, PhalanxWorld};

/// Adds a model, with its own world's frame at `pose`.
#[unsafe(no_mangle)]
pub extern "C" fn phalanx_world_spawn(
    world: Option<&mut PhalanxWorld>,
    model: Option<&PhalanxModel>,
    pose: Option<&PhalanxPose>,
    out: Option<&mut MaybeUninit<u64>>,
) -> PhalanxStatus {
    guard(|| {
        given(out, "out")?.write(
            scene(world)?.spawn(&given(model, "model")?.0, given(pose, "pose")?.into())?.to_bits(),
        );
        Ok(())
    })
}

/// Removes a spawned model with its bodies.
#[unsafe(no_mangle)]
pub extern "C" fn phalanx_world_despawn(
    world: Option<&mut PhalanxWorld>,
    instance: u64,
) -> PhalanxStatus {
    guard(|| Ok(scene(world)?.despawn(InstanceHandle::from_bits(instance))?))
}

/// Writes any field of a spawned model.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn phalanx_world_get_field(
    world: Option<&PhalanxWorld>,
    instance: u64,
    field: *const c_char,
    out: *mut f32,
    length: usize,
) -> PhalanxStatus {
    guard(|| {
        // SAFETY: the header requires this of the caller.
        let (field, out) = unsafe { (field_named(field)?, buffer(out, length, "out")?) };
        let values =
            given(world, "world")?.world.instance(InstanceHandle::from_bits(instance))?.get(field);
        copy_out(out, &values, field)
    })
}

/// Sets a spawned model's "qpos", "qvel", "ctrl", "act", "mocap_pos", "mocap_quat" or "eq_active".
#[unsafe(no_mangle)]
pub unsafe extern "C" fn phalanx_world_set_field(
    world: Option<&mut PhalanxWorld>,
    instance: u64,
    field: *const c_char,
    values: *const f32,
    length: usize,
) -> PhalanxStatus {
    guard(|| {
        // SAFETY: the header requires this of the caller.
        let (field, values) = unsafe { (field_named(field)?, array(values, length, "values")?) };
        Ok(scene(world)?.instance_mut(InstanceHandle::from_bits(instance))?.set(field, values)?)
    })
}

/// The body that one of a spawned model's is part of, and its frame in that. Welded bodies share one.
/// `index` is as phalanx_model_index gives it.
#[unsafe(no_mangle)]
pub extern "C" fn phalanx_world_get_instance_body(
    world: Option<&PhalanxWorld>,
    instance: u64,
    index: usize,
    body: Option<&mut MaybeUninit<u64>>,
    frame: Option<&mut MaybeUninit<PhalanxPose>>,
) -> PhalanxStatus {
    guard(|| {
        let (body, frame) = (given(body, "body")?, given(frame, "frame")?);
        let instance =
            given(world, "world")?.world.instance(InstanceHandle::from_bits(instance))?;
        let found = instance.model().body_ids().nth(index).and_then(|id| instance.body(id));
        let (handle, pose) = found.ok_or_else(|| format!("the model has no body {index}"))?;
        body.write(handle.to_bits());
        frame.write(pose.into());
        Ok(())
    })
}
