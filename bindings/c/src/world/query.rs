//! Rays.

use std::ffi::c_char;
use std::mem::MaybeUninit;

use phalanx::{BodyHandle, Hit, QueryFilter, Ray};

use crate::boundary::{PhalanxStatus, array, given, guard, text};
use crate::settings::{groups, unknown};
use crate::{PhalanxVector, PhalanxWorld};

/// Which colliders a query sees.
pub struct PhalanxQueryFilter(QueryFilter);

/// The first thing that a ray met. If it met nothing, all of this is zero.
#[repr(C)]
#[derive(Default)]
pub struct PhalanxHit {
    /// What it met.
    pub collider: u64,
    /// The body that carries that collider.
    pub body: u64,
    /// In metres. It is zero if the ray started inside.
    pub distance: f32,
    /// Where they touch.
    pub point: PhalanxVector,
    /// A unit vector out of the collider.
    pub normal: PhalanxVector,
}

impl From<Hit> for PhalanxHit {
    fn from(hit: Hit) -> Self {
        Self {
            collider: hit.collider.to_bits(),
            body: hit.body.to_bits(),
            distance: hit.distance,
            point: hit.point.into(),
            normal: hit.normal.into(),
        }
    }
}

/// Makes a filter that sees all but triggers.
#[unsafe(no_mangle)]
pub extern "C" fn phalanx_query_filter_new(
    out: Option<&mut MaybeUninit<Box<PhalanxQueryFilter>>>,
) -> PhalanxStatus {
    guard(|| {
        given(out, "out")?.write(Box::new(PhalanxQueryFilter(QueryFilter::default())));
        Ok(())
    })
}

/// Changes one setting.
///
/// | `name`          | `values`                                                  |
/// |-----------------|-----------------------------------------------------------|
/// | "groups"        | Two, as a collider has: it sees only what that would meet |
/// | "with_triggers" | None. It sees triggers too                                |
#[unsafe(no_mangle)]
pub unsafe extern "C" fn phalanx_query_filter_set(
    filter: Option<&mut PhalanxQueryFilter>,
    name: *const c_char,
    values: *const f64,
    length: usize,
) -> PhalanxStatus {
    guard(|| {
        // SAFETY: the header requires this of the caller.
        let (name, values) = unsafe { (text(name, "name")?, array(values, length, "values")?) };
        let PhalanxQueryFilter(filter) = given(filter, "filter")?;
        *filter = match (name, values) {
            ("groups", &[member_of, accepts]) => filter.groups(groups(member_of, accepts)?),
            ("with_triggers", []) => filter.with_triggers(),
            _ => return Err(unknown("a filter", name, values)),
        };
        Ok(())
    })
}

/// Has it pass through one body, in place of any that it did before.
#[unsafe(no_mangle)]
pub extern "C" fn phalanx_query_filter_exclude(
    filter: Option<&mut PhalanxQueryFilter>,
    body: u64,
) -> PhalanxStatus {
    guard(|| {
        let PhalanxQueryFilter(filter) = given(filter, "filter")?;
        *filter = filter.excluding(BodyHandle::from_bits(body));
        Ok(())
    })
}

/// Frees a filter, which may be null.
#[unsafe(no_mangle)]
pub extern "C" fn phalanx_query_filter_free(filter: Option<Box<PhalanxQueryFilter>>) {
    drop(filter);
}

/// What a ray first meets within `range` metres, which may be INFINITY. A null `filter` sees all but triggers.
#[unsafe(no_mangle)]
pub extern "C" fn phalanx_world_cast_ray(
    world: Option<&PhalanxWorld>,
    origin: PhalanxVector,
    direction: PhalanxVector,
    range: f32,
    filter: Option<&PhalanxQueryFilter>,
    out: Option<&mut MaybeUninit<PhalanxHit>>,
) -> PhalanxStatus {
    guard(|| {
        let ray = Ray::new(origin.into(), direction.into()).range(range);
        let filter = filter.map(|filter| filter.0).unwrap_or_default();
        let hit = given(world, "world")?.world.cast_ray(ray, filter)?;
        given(out, "out")?.write(hit.map(PhalanxHit::from).unwrap_or_default());
        Ok(())
    })
}
