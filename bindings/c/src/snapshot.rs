//! Saving batches and worlds as bytes, and restoring them.

use std::mem::MaybeUninit;

use phalanx::World;

use crate::boundary::{Outcome, PhalanxStatus, array, given, guard};
use crate::{PhalanxBatch, PhalanxModel, PhalanxWorld};

/// Bytes from which a batch or a world goes on bit for bit, in any process and on any machine.
pub struct PhalanxSnapshot(Vec<u8>);

/// Saves every world of a batch.
#[unsafe(no_mangle)]
pub extern "C" fn phalanx_batch_snapshot(
    batch: Option<&PhalanxBatch>,
    out: Option<&mut MaybeUninit<Box<PhalanxSnapshot>>>,
) -> PhalanxStatus {
    guard(|| {
        let (batch, out) = (&given(batch, "batch")?.batch, given(out, "out")?);
        let snapshot = batch.snapshot(&Vec::from_iter(0..batch.worlds()))?;
        out.write(Box::new(PhalanxSnapshot(snapshot.to_bytes())));
        Ok(())
    })
}

/// Restores every world from the bytes of a batch of the same model, which had as many or just one.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn phalanx_batch_restore(
    batch: Option<&mut PhalanxBatch>,
    bytes: *const u8,
    length: usize,
) -> PhalanxStatus {
    guard(|| {
        let PhalanxBatch { batch, pool } = given(batch, "batch")?;
        // SAFETY: the header requires this of the caller.
        let snapshot = batch.read_snapshot(unsafe { array(bytes, length, "bytes") }?)?;
        Ok(pool.install(|| batch.restore(&snapshot, &Vec::from_iter(0..batch.worlds())))?)
    })
}

/// Saves a world, with the events that have not been taken.
#[unsafe(no_mangle)]
pub extern "C" fn phalanx_world_snapshot(
    world: Option<&PhalanxWorld>,
    out: Option<&mut MaybeUninit<Box<PhalanxSnapshot>>>,
) -> PhalanxStatus {
    guard(|| {
        let (world, out) = (&given(world, "world")?.world, given(out, "out")?);
        out.write(Box::new(PhalanxSnapshot(world.snapshot().to_bytes())));
        Ok(())
    })
}

/// Makes a world the one that was saved, with its settings and its handles. `models` must include those
/// that were spawned in it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn phalanx_world_restore(
    world: Option<&mut PhalanxWorld>,
    bytes: *const u8,
    length: usize,
    models: *const Option<&PhalanxModel>,
    model_count: usize,
) -> PhalanxStatus {
    guard(|| {
        let world = &mut given(world, "world")?.world;
        // SAFETY: the header requires this of the caller.
        let (bytes, models) =
            unsafe { (array(bytes, length, "bytes")?, array(models, model_count, "models")?) };
        let models = models.iter().map(|&model| Ok(given(model, "a model")?.0.clone()));
        world.restore(&World::read_snapshot(bytes, &models.collect::<Outcome<Vec<_>>>()?)?)?;
        Ok(())
    })
}

/// Lends a snapshot's bytes, which last until it is freed.
#[unsafe(no_mangle)]
pub extern "C" fn phalanx_snapshot_bytes(
    snapshot: Option<&PhalanxSnapshot>,
    bytes: Option<&mut MaybeUninit<*const u8>>,
    length: Option<&mut MaybeUninit<usize>>,
) -> PhalanxStatus {
    guard(|| {
        let PhalanxSnapshot(own) = given(snapshot, "snapshot")?;
        let (bytes, length) = (given(bytes, "bytes")?, given(length, "length")?);
        bytes.write(own.as_ptr());
        length.write(own.len());
        Ok(())
    })
}

/// Frees a snapshot, which may be null.
#[unsafe(no_mangle)]
pub extern "C" fn phalanx_snapshot_free(snapshot: Option<Box<PhalanxSnapshot>>) {
    drop(snapshot);
}
