//! Lists of contacts. They are read by name, so that a contact can come to have more.

use std::ffi::c_char;
use std::mem::MaybeUninit;

use phalanx::{BatchContact, BodyHandle, Contact, ContactPoint};

use crate::boundary::{Outcome, PhalanxStatus, buffer, copy_out, given, guard, text};
use crate::{PhalanxBatch, PhalanxWorld};

/// The most points that one of a body's contacts has.
pub const PHALANX_MOST_CONTACT_POINTS: usize = 4;

/// A copy of some contacts, which later steps leave as it is.
pub struct PhalanxContacts(List);

enum List {
    Batch(Vec<BatchContact>),
    Body(Vec<Contact>),
}

impl List {
    fn len(&self) -> usize {
        match self {
            Self::Batch(list) => list.len(),
            Self::Body(list) => list.len(),
        }
    }

    fn values(&self, name: &str) -> Outcome<Vec<f32>> {
        Ok(match (self, name) {
            (Self::Batch(list), "position") => column(list, |one| one.position.to_array()),
            (Self::Batch(list), "normal") => column(list, |one| one.normal.to_array()),
            (Self::Batch(list), "force") => column(list, |one| one.force.to_array()),
            (Self::Batch(list), "distance") => column(list, |one| [one.distance]),
            (Self::Body(list), "normal") => column(list, |one| one.normal.to_array()),
            (Self::Body(list), "force") => column(list, |one| one.force.to_array()),
            (Self::Body(list), "distance") => column(list, |one| [one.distance]),
            (Self::Body(list), "material") => {
                column(list, |one| [one.material.friction, one.material.restitution])
            }
            (Self::Body(list), "point_positions") => {
                column(list, |one| padded(one, |point| point.position.to_array())).into_flattened()
            }
            (Self::Body(list), "point_normal_forces") => {
                column(list, |one| padded(one, |point| point.normal_force))
            }
            _ => return Err(format!("these contacts have no values named {name:?}").into()),
        })
    }

    fn integers(&self, name: &str) -> Outcome<Vec<u64>> {
        Ok(match (self, name) {
            (Self::Batch(list), "bodies") => {
                column(list, |one| one.bodies.map(|body| body.index() as u64))
            }
            (Self::Batch(list), "geoms") => {
                column(list, |one| one.geoms.map(|geom| geom.index() as u64))
            }
            (Self::Body(list), "collider") => column(list, |one| [one.collider.to_bits()]),
            (Self::Body(list), "other") => column(list, |one| [one.other.to_bits()]),
            (Self::Body(list), "point_count") => column(list, |one| [one.points().len() as u64]),
            _ => return Err(format!("these contacts have no integers named {name:?}").into()),
        })
    }
}

fn column<C, T, const N: usize>(list: &[C], row: impl Fn(&C) -> [T; N]) -> Vec<T> {
    list.iter().flat_map(row).collect()
}

fn padded<T: Default>(
    contact: &Contact,
    read: impl Fn(&ContactPoint) -> T,
) -> [T; PHALANX_MOST_CONTACT_POINTS] {
    std::array::from_fn(|index| contact.points().get(index).map(&read).unwrap_or_default())
}

/// Lists the contacts that push in one of a batch's worlds, from its present state. For the forces in
/// every world, phalanx_batch_get is much quicker.
#[unsafe(no_mangle)]
pub extern "C" fn phalanx_batch_contacts(
    batch: Option<&PhalanxBatch>,
    world: usize,
    out: Option<&mut MaybeUninit<Box<PhalanxContacts>>>,
) -> PhalanxStatus {
    guard(|| {
        let list = List::Batch(given(batch, "batch")?.batch.contacts(world)?);
        given(out, "out")?.write(Box::new(PhalanxContacts(list)));
        Ok(())
    })
}

/// Lists a body's contacts, as of the last step in which it was awake. One that is only about to touch has
/// no force, and a positive distance.
#[unsafe(no_mangle)]
pub extern "C" fn phalanx_world_contacts(
    world: Option<&PhalanxWorld>,
    body: u64,
    out: Option<&mut MaybeUninit<Box<PhalanxContacts>>>,
) -> PhalanxStatus {
    guard(|| {
        let body = given(world, "world")?.world.body(BodyHandle::from_bits(body))?;
        given(out, "out")?.write(Box::new(PhalanxContacts(List::Body(body.contacts().collect()))));
        Ok(())
    })
}

/// How many contacts a list has.
#[unsafe(no_mangle)]
pub extern "C" fn phalanx_contacts_count(
    contacts: Option<&PhalanxContacts>,
    out: Option<&mut MaybeUninit<usize>>,
) -> PhalanxStatus {
    guard(|| {
        given(out, "out")?.write(given(contacts, "contacts")?.0.len());
        Ok(())
    })
}

/// Writes a row for each contact, in the world's frame. Points that a contact lacks are zero.
///
/// | `name`                | Of      | A row                                                        |
/// |-----------------------|---------|--------------------------------------------------------------|
/// | "normal"              | Both    | Three: a unit vector into the body, or the first of "bodies" |
/// | "force"               | Both    | Three: on that body, with friction                           |
/// | "position"            | A batch | Three: midway between the surfaces                           |
/// | "distance"            | Both    | The least gap, which is negative for an overlap              |
/// | "material"            | A body  | Two: the friction and the restitution between the colliders  |
/// | "point_positions"     | A body  | Three for each of PHALANX_MOST_CONTACT_POINTS                |
/// | "point_normal_forces" | A body  | One for each of those                                        |
#[unsafe(no_mangle)]
pub unsafe extern "C" fn phalanx_contacts_get(
    contacts: Option<&PhalanxContacts>,
    name: *const c_char,
    out: *mut f32,
    length: usize,
) -> PhalanxStatus {
    guard(|| {
        // SAFETY: the header requires this of the caller.
        let (name, out) = unsafe { (text(name, "name")?, buffer(out, length, "out")?) };
        copy_out(out, &given(contacts, "contacts")?.0.values(name)?, name)
    })
}

/// The same for handles, indices and counts.
///
/// | `name`        | Of      | A row                             |
/// |---------------|---------|-----------------------------------|
/// | "bodies"      | A batch | Two indices of the model's bodies |
/// | "geoms"       | A batch | Two indices of its geoms          |
/// | "collider"    | A body  | The body's own collider           |
/// | "other"       | A body  | The collider that it touches      |
/// | "point_count" | A body  | How many points it has            |
#[unsafe(no_mangle)]
pub unsafe extern "C" fn phalanx_contacts_get_integers(
    contacts: Option<&PhalanxContacts>,
    name: *const c_char,
    out: *mut u64,
    length: usize,
) -> PhalanxStatus {
    guard(|| {
        // SAFETY: the header requires this of the caller.
        let (name, out) = unsafe { (text(name, "name")?, buffer(out, length, "out")?) };
        copy_out(out, &given(contacts, "contacts")?.0.integers(name)?, name)
    })
}

/// Frees a list, which may be null.
#[unsafe(no_mangle)]
pub extern "C" fn phalanx_contacts_free(contacts: Option<Box<PhalanxContacts>>) {
    drop(contacts);
}
