//! Batches.

use std::ffi::c_char;
use std::mem::MaybeUninit;

use phalanx::{Batch, Field, Rollout};
use rayon::ThreadPool;

use crate::boundary::{
    Outcome, PhalanxStatus, array, buffer, field_named, given, guard, pool, text,
};
use crate::{PhalanxBatchSettings, PhalanxModel};

/// Independent worlds of one model. Its arrays are flat, with a row for each world.
pub struct PhalanxBatch {
    pub(crate) batch: Batch,
    pub(crate) pool: ThreadPool,
}

impl PhalanxBatch {
    /// # Safety
    ///
    /// As for [`array`].
    unsafe fn mask(&self, mask: *const u8, length: usize) -> Outcome<Vec<bool>> {
        if mask.is_null() && length == 0 {
            return Ok(vec![true; self.batch.worlds()]);
        }
        // SAFETY: the caller vouches for it.
        Ok(unsafe { array(mask, length, "mask") }?.iter().map(|&byte| byte != 0).collect())
    }
}

/// Makes so many worlds at rest. Zero `threads` is one for each core; no result depends on their number.
#[unsafe(no_mangle)]
pub extern "C" fn phalanx_batch_new(
    model: Option<&PhalanxModel>,
    worlds: usize,
    threads: usize,
    out: Option<&mut MaybeUninit<Box<PhalanxBatch>>>,
) -> PhalanxStatus {
    guard(|| {
        let (model, out) = (given(model, "model")?, given(out, "out")?);
        out.write(Box::new(PhalanxBatch {
            batch: Batch::new(&model.0, worlds)?,
            pool: pool(threads)?,
        }));
        Ok(())
    })
}

/// The same, with settings other than the default.
#[unsafe(no_mangle)]
pub extern "C" fn phalanx_batch_with_settings(
    model: Option<&PhalanxModel>,
    worlds: usize,
    settings: Option<&PhalanxBatchSettings>,
    threads: usize,
    out: Option<&mut MaybeUninit<Box<PhalanxBatch>>>,
) -> PhalanxStatus {
    guard(|| {
        let (model, out) = (given(model, "model")?, given(out, "out")?);
        let batch = Batch::with_settings(&model.0, worlds, given(settings, "settings")?.0)?;
        out.write(Box::new(PhalanxBatch { batch, pool: pool(threads)? }));
        Ok(())
    })
}

/// Frees a batch, which may be null.
#[unsafe(no_mangle)]
pub extern "C" fn phalanx_batch_free(batch: Option<Box<PhalanxBatch>>) {
    drop(batch);
}

/// Advances every world, with the controls held.
#[unsafe(no_mangle)]
pub extern "C" fn phalanx_batch_step(
    batch: Option<&mut PhalanxBatch>,
    steps: usize,
) -> PhalanxStatus {
    guard(|| {
        let PhalanxBatch { batch, pool } = given(batch, "batch")?;
        pool.install(|| batch.step(steps));
        Ok(())
    })
}

/// Writes a field of every world.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn phalanx_batch_get(
    batch: Option<&PhalanxBatch>,
    field: *const c_char,
    out: *mut f32,
    length: usize,
) -> PhalanxStatus {
    guard(|| {
        // SAFETY: the header requires this of the caller.
        let (field, out) = unsafe { (field_named(field)?, buffer(out, length, "out")?) };
        let PhalanxBatch { batch, pool } = given(batch, "batch")?;
        Ok(pool.install(|| batch.read(&[field], out))?)
    })
}

/// Sets the state, an input or a parameter. `mask` has a byte for each world, and those that are not
/// zero pick the worlds; null with no length picks all. `values` always has a row for every world.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn phalanx_batch_set(
    batch: Option<&mut PhalanxBatch>,
    field: *const c_char,
    values: *const f32,
    length: usize,
    mask: *const u8,
    mask_length: usize,
) -> PhalanxStatus {
    guard(|| {
        let batch = given(batch, "batch")?;
        // SAFETY: the header requires this of the caller.
        let (field, values, mask) = unsafe {
            (field_named(field)?, array(values, length, "values")?, batch.mask(mask, mask_length)?)
        };
        Ok(batch.pool.install(|| batch.batch.set_where(&mask, field, values))?)
    })
}

/// Starts the masked worlds afresh, in the named keyframe, or at rest if that is null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn phalanx_batch_reset(
    batch: Option<&mut PhalanxBatch>,
    keyframe: *const c_char,
    mask: *const u8,
    mask_length: usize,
) -> PhalanxStatus {
    guard(|| {
        let batch = given(batch, "batch")?;
        // SAFETY: the header requires this of the caller.
        let mask = unsafe { batch.mask(mask, mask_length) }?;
        if keyframe.is_null() {
            return Ok(batch.batch.reset_where(&mask)?);
        }
        // SAFETY: the header requires this of the caller.
        let name = unsafe { text(keyframe, "keyframe") }?;
        let key = batch
            .batch
            .model()
            .keyframe_id(name)
            .ok_or_else(|| format!("the model has no keyframe {name:?}"))?;
        Ok(batch.batch.reset_to_where(&mask, key)?)
    })
}

/// Holds each of `ticks` controls for `hold` steps, and records `fields`, which are names between
/// commas, side by side after each. `controls` is (worlds, ticks, nu) and `out` (worlds, ticks, values).
#[unsafe(no_mangle)]
pub unsafe extern "C" fn phalanx_batch_rollout(
    batch: Option<&mut PhalanxBatch>,
    ticks: usize,
    hold: usize,
    controls: *const f32,
    controls_length: usize,
    fields: *const c_char,
    out: *mut f32,
    out_length: usize,
) -> PhalanxStatus {
    guard(|| {
        // SAFETY: the header requires this of the caller.
        let (controls, names, out) = unsafe {
            (
                array(controls, controls_length, "controls")?,
                text(fields, "fields")?,
                buffer(out, out_length, "out")?,
            )
        };
        let fields: Vec<Field> = names
            .split_terminator(',')
            .map(|name| name.trim().parse())
            .collect::<Result<_, _>>()?;
        let PhalanxBatch { batch, pool } = given(batch, "batch")?;
        Ok(pool.install(|| {
            batch.rollout(Rollout::new(ticks, controls).hold(hold).record(&fields, out))
        })?)
    })
}

/// Makes each of the `targets` a copy of the world `source`, which then goes on bit for bit as that does.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn phalanx_batch_copy_world(
    batch: Option<&mut PhalanxBatch>,
    source: usize,
    targets: *const usize,
    length: usize,
) -> PhalanxStatus {
    guard(|| {
        // SAFETY: the header requires this of the caller.
        let targets = unsafe { array(targets, length, "targets") }?;
        Ok(given(batch, "batch")?.batch.copy_world(source, targets)?)
    })
}

/// Writes a mask of the worlds that are no longer finite. They read NaN until they are reset.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn phalanx_batch_diverged(
    batch: Option<&PhalanxBatch>,
    out: *mut u8,
    length: usize,
) -> PhalanxStatus {
    guard(|| {
        // SAFETY: the header requires this of the caller.
        let (batch, out) = (&given(batch, "batch")?.batch, unsafe { buffer(out, length, "out") }?);
        if length != batch.worlds() {
            return Err(format!(
                "out has {length} values, but there are {} worlds",
                batch.worlds()
            )
            .into());
        }
        out.fill(0);
        batch.diverged().for_each(|world| out[world] = 1);
        Ok(())
    })
}

/// A hash of all positions and velocities, which is the same on every machine.
#[unsafe(no_mangle)]
pub extern "C" fn phalanx_batch_state_hash(
    batch: Option<&PhalanxBatch>,
    out: Option<&mut MaybeUninit<u64>>,
) -> PhalanxStatus {
    guard(|| {
        given(out, "out")?.write(given(batch, "batch")?.batch.state_hash());
        Ok(())
    })
}
