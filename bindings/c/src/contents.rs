//! What a world holds, and what has happened to it.

use std::ffi::{CStr, c_char};
use std::mem::MaybeUninit;

use phalanx::Event;

use crate::PhalanxWorld;
use crate::boundary::{Outcome, PhalanxStatus, buffer, copy_out, given, guard, text};

fn handles(world: Option<&PhalanxWorld>, kind: &str) -> Outcome<Vec<u64>> {
    let world = &given(world, "world")?.world;
    Ok(match kind {
        "body" => world.bodies().map(|body| body.handle().to_bits()).collect(),
        "soft_body" => world.soft_bodies().map(|body| body.handle().to_bits()).collect(),
        "fluid" => world.fluids().map(|fluid| fluid.handle().to_bits()).collect(),
        _ => return Err(format!("the kind must be body, soft_body or fluid, not {kind:?}").into()),
    })
}

/// How many of a kind a world has: "body", "soft_body" or "fluid".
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

/// Writes the handle of each "body", "soft_body" or "fluid".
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

/// Takes the oldest event. `kind` is text that lasts for good, or null if there is none, and `handle` is
/// what it befell. Pass over any kind that you do not know. These say that a motion has overflowed:
///
/// | `kind`               | What has been done                            |
/// |----------------------|-----------------------------------------------|
/// | "diverged"           | The body has been made static where it was    |
/// | "soft_body_diverged" | The soft body has been pinned where it was    |
/// | "fluid_diverged"     | The fluid has lost the particles that did so  |
#[unsafe(no_mangle)]
pub extern "C" fn phalanx_world_next_event(
    world: Option<&mut PhalanxWorld>,
    kind: Option<&mut MaybeUninit<*const c_char>>,
    handle: Option<&mut MaybeUninit<u64>>,
) -> PhalanxStatus {
    guard(|| {
        let (kind, handle) = (given(kind, "kind")?, given(handle, "handle")?);
        let PhalanxWorld { world, events, .. } = given(world, "world")?;
        events.extend(world.drain_events().filter_map(described));
        let event = events.pop_front();
        kind.write(event.map_or(std::ptr::null(), |(kind, _)| kind.as_ptr()));
        handle.write(event.map_or(0, |(_, handle)| handle));
        Ok(())
    })
}

fn described(event: Event) -> Option<(&'static CStr, u64)> {
    match event {
        Event::Diverged(body) => Some((c"diverged", body.to_bits())),
        Event::SoftBodyDiverged(body) => Some((c"soft_body_diverged", body.to_bits())),
        Event::FluidDiverged(fluid) => Some((c"fluid_diverged", fluid.to_bits())),
        // No collider that is made from C is a trigger, or reports its contacts.
        _ => None,
    }
}
