//! What a world holds.

use std::ffi::c_char;
use std::mem::MaybeUninit;

use crate::PhalanxWorld;
use crate::boundary::{Outcome, PhalanxStatus, buffer, copy_out, given, guard, text};

fn handles(world: Option<&PhalanxWorld>, kind: &str) -> Outcome<Vec<u64>> {
    let world = &given(world, "world")?.world;
    Ok(match kind {
        "body" => world.bodies().map(|body| body.handle().to_bits()).collect(),
        "joint" => world.joints().map(|joint| joint.handle().to_bits()).collect(),
        "instance" => world.instances().map(|instance| instance.handle().to_bits()).collect(),
        "soft_body" => world.soft_bodies().map(|body| body.handle().to_bits()).collect(),
        "fluid" => world.fluids().map(|fluid| fluid.handle().to_bits()).collect(),
        _ => return Err(format!("a world has no list of the kind {kind:?}").into()),
    })
}

/// How many of a kind a world has: "body", "joint", "instance", "soft_body" or "fluid".
#[unsafe(no_mangle)]
pub unsafe extern "C" fn phalanx_world_count(
    world: Option<&PhalanxWorld>,
    kind: *const c_char,
    out: Option<&mut MaybeUninit<usize>>,
) -> PhalanxStatus {
    guard(|| {
        // SAFETY: the header requires this of the caller.
        let kind = unsafe { text(kind, "kind") }?;
        given(out, "out")?.write(handles(world, kind)?.len());
        Ok(())
    })
}

/// Writes the handle of each of those.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn phalanx_world_list(
    world: Option<&PhalanxWorld>,
    kind: *const c_char,
    out: *mut u64,
    length: usize,
) -> PhalanxStatus {
    guard(|| {
        // SAFETY: the header requires this of the caller.
        let (kind, out) = unsafe { (text(kind, "kind")?, buffer(out, length, "out")?) };
        copy_out(out, &handles(world, kind)?, "the list")
    })
}
