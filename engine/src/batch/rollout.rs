//! Many steps in one call, each pack going through all of them while it is in cache.

use super::crew::take_rows;
use super::error::{check_finite, check_length};
use super::pack::{finite_lanes, locate, quarantine, read_lane, worlds_in, write_lane};
use super::{Batch, BatchError};
use crate::dynamics::{Field, Request};

/// A sequence of controls for each world, and what to record on the way.
#[derive(Debug)]
#[must_use]
pub struct Rollout<'a> {
    ticks: usize,
    controls: &'a [f32],
    hold: usize,
    fields: &'a [Field],
    out: &'a mut [f32],
    lags: bool,
}

impl<'a> Rollout<'a> {
    /// Applies `ticks` controls in turn. `controls` is laid out as (worlds, ticks, actuators).
    pub fn new(ticks: usize, controls: &'a [f32]) -> Self {
        Self { ticks, controls, hold: 1, fields: &[], out: &mut [], lags: false }
    }

    /// Holds each control for this many steps, rather than one.
    pub fn hold(self, steps: usize) -> Self {
        Self { hold: steps, ..self }
    }

    /// Writes `fields` side by side after each tick. `out` is laid out as (worlds, ticks, values).
    pub fn record(self, fields: &'a [Field], out: &'a mut [f32]) -> Self {
        Self { fields, out, ..self }
    }

    /// Records derived fields as the last evaluation of each tick found them, which is how MuJoCo's
    /// `mj_step` leaves them. They are then up to a step behind the state, and cost no evaluation of
    /// their own.
    pub fn lagging(self) -> Self {
        Self { lags: true, ..self }
    }
}

impl Batch {
    /// Runs a rollout. The result is that of calling [`set`](Self::set), [`step`](Self::step) and
    /// [`read`](Self::read) for each tick, but the threads meet only once.
    ///
    /// # Errors
    ///
    /// If an array has the wrong length, or a control is not finite.
    pub fn rollout(&mut self, rollout: Rollout) -> Result<(), BatchError> {
        let Rollout { ticks, controls, hold, fields, out, lags } = rollout;
        let (worlds, packs) = (self.worlds, self.pack_count());
        let (actuators, width) =
            (Field::Ctrl.len(self.model()), Field::total_len(fields, self.model()));
        let (controls_each, out_each) =
            (ticks.saturating_mul(actuators), ticks.saturating_mul(width));
        check_length("ctrl", controls.len(), worlds, controls_each)?;
        check_length("the output", out.len(), worlds, out_each)?;
        for (world, row) in controls.chunks(controls_each.max(1)).enumerate() {
            check_finite("ctrl", world, row)?;
        }

        let crew = &self.crew;
        self.tables.edit(|rows| {
            crew.spread_steps(
                packs,
                (rows, out),
                |(rows, out), count| (rows.split_off_front(count), take_rows(out, count, out_each)),
                |runner, packs, (mut rows, out)| {
                    let members = worlds_in(packs.clone(), worlds);
                    let lanes = members.len();
                    for tick in 0..ticks {
                        for (at, world) in members.clone().enumerate() {
                            let ((pack, lane), first) =
                                (locate(at), world * controls_each + tick * actuators);
                            write_lane(rows.pack_mut(pack).controls, lane, &controls[first..]);
                        }
                        let values = if lags && hold > 0 {
                            runner.step_and_read(rows.all_mut(), lanes, hold, fields)
                        } else {
                            runner.step(rows.all_mut(), lanes, hold);
                            if width == 0 {
                                continue;
                            }
                            quarantine(&mut rows, lanes);
                            runner.read(
                                rows.all_mut().map(|rows| &*rows),
                                lanes,
                                Request::Fields(fields),
                            )
                        };
                        for index in 0..packs.len() {
                            let pack = rows.pack_mut(index);
                            let is_finite = finite_lanes(pack.positions, pack.velocities);
                            for (lane, at) in worlds_in(index..index + 1, lanes).enumerate() {
                                let row = &mut out[at * out_each + tick * width..][..width];
                                match is_finite[lane] || !lags {
                                    true => read_lane(&values[index * width..], lane, row),
                                    false => row.fill(f32::NAN),
                                }
                            }
                        }
                    }
                    quarantine(&mut rows, lanes);
                },
            );
        });
        Ok(())
    }
}
