//! Colliders: their descriptions, and those that are on a body.

use std::ffi::c_char;
use std::mem::MaybeUninit;

use phalanx::glam::{Quat, Vec3};
use phalanx::{BodyHandle, Collider, ColliderHandle, ContactMaterial};

use super::scene;
use crate::boundary::{PhalanxStatus, array, buffer, copy_out, given, guard, text};
use crate::settings::{groups, rounded, unknown};
use crate::{PhalanxShape, PhalanxWorld};

/// A shape for a body, with its surface and its filter. The values are checked when it enters a world.
pub struct PhalanxCollider(pub(crate) Collider);

/// Describes a collider at its body's origin, as dense as water, with a friction of 0.5 and no bounce.
#[unsafe(no_mangle)]
pub extern "C" fn phalanx_collider_new(
    shape: Option<&PhalanxShape>,
    out: Option<&mut MaybeUninit<Box<PhalanxCollider>>>,
) -> PhalanxStatus {
    guard(|| {
        let collider = Collider::new(given(shape, "shape")?.0.clone());
        given(out, "out")?.write(Box::new(PhalanxCollider(collider)));
        Ok(())
    })
}

/// Changes one setting.
///
/// | `name`            | `values`                                                             |
/// |-------------------|----------------------------------------------------------------------|
/// | "position"        | Three, in the body's frame                                           |
/// | "rotation"        | A quaternion, in the body's frame                                    |
/// | "density"         | In kg/m³                                                             |
/// | "material"        | Coulomb's coefficient of friction, and the restitution from 0 to 1   |
/// | "groups"          | The bits of those that it is in, and of those that it collides with  |
/// | "trigger"         | None. It reports what enters and leaves, and has no mass or contacts |
/// | "report_contacts" | None. It reports when each of its contacts begins and ends           |
#[unsafe(no_mangle)]
pub unsafe extern "C" fn phalanx_collider_set(
    collider: Option<&mut PhalanxCollider>,
    name: *const c_char,
    values: *const f64,
    length: usize,
) -> PhalanxStatus {
    guard(|| {
        // SAFETY: the header requires this of the caller.
        let (name, values) = unsafe { (text(name, "name")?, array(values, length, "values")?) };
        let PhalanxCollider(collider) = given(collider, "collider")?;
        let old = collider.clone();
        *collider = match (name, rounded(values).as_slice()) {
            ("position", &[x, y, z]) => old.position(Vec3::new(x, y, z)),
            ("rotation", &[w, x, y, z]) => old.rotation(Quat::from_xyzw(x, y, z, w)),
            ("density", &[value]) => old.density(value),
            ("material", &[friction, restitution]) => {
                old.material(ContactMaterial::new(friction, restitution))
            }
            ("groups", [_, _]) => old.groups(groups(values[0], values[1])?),
            ("trigger", []) => old.trigger(),
            ("report_contacts", []) => old.report_contacts(),
            _ => return Err(unknown("a collider", name, values)),
        };
        Ok(())
    })
}

/// Frees a description, which may be null.
#[unsafe(no_mangle)]
pub extern "C" fn phalanx_collider_free(collider: Option<Box<PhalanxCollider>>) {
    drop(collider);
}

/// Adds a collider to a body in a world, whose mass then includes it unless that was given.
#[unsafe(no_mangle)]
pub extern "C" fn phalanx_world_add_collider(
    world: Option<&mut PhalanxWorld>,
    body: u64,
    collider: Option<&PhalanxCollider>,
    out: Option<&mut MaybeUninit<u64>>,
) -> PhalanxStatus {
    guard(|| {
        let (out, collider) = (given(out, "out")?, given(collider, "collider")?.0.clone());
        out.write(scene(world)?.add_collider(BodyHandle::from_bits(body), collider)?.to_bits());
        Ok(())
    })
}

/// Removes a collider from its body. A dynamic body must be left with some mass.
#[unsafe(no_mangle)]
pub extern "C" fn phalanx_world_remove_collider(
    world: Option<&mut PhalanxWorld>,
    collider: u64,
) -> PhalanxStatus {
    guard(|| Ok(scene(world)?.remove_collider(ColliderHandle::from_bits(collider))?))
}

/// How many colliders a body has.
#[unsafe(no_mangle)]
pub extern "C" fn phalanx_world_count_colliders(
    world: Option<&PhalanxWorld>,
    body: u64,
    out: Option<&mut MaybeUninit<usize>>,
) -> PhalanxStatus {
    guard(|| {
        let body = given(world, "world")?.world.body(BodyHandle::from_bits(body))?;
        given(out, "out")?.write(body.colliders().len());
        Ok(())
    })
}

/// Writes the handle of each of a body's colliders.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn phalanx_world_list_colliders(
    world: Option<&PhalanxWorld>,
    body: u64,
    out: *mut u64,
    length: usize,
) -> PhalanxStatus {
    guard(|| {
        // SAFETY: the header requires this of the caller.
        let out = unsafe { buffer(out, length, "out") }?;
        let body = given(world, "world")?.world.body(BodyHandle::from_bits(body))?;
        copy_out(out, &Vec::from_iter(body.colliders().map(ColliderHandle::to_bits)), "the list")
    })
}

/// The body that carries a collider.
#[unsafe(no_mangle)]
pub extern "C" fn phalanx_world_get_collider_body(
    world: Option<&PhalanxWorld>,
    collider: u64,
    out: Option<&mut MaybeUninit<u64>>,
) -> PhalanxStatus {
    guard(|| {
        let collider =
            given(world, "world")?.world.collider(ColliderHandle::from_bits(collider))?;
        given(out, "out")?.write(collider.body().to_bits());
        Ok(())
    })
}
