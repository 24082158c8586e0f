//! Reading the state, and what follows from it.

use glam::Vec3;
use phalanx_simd::Pack;
use xxhash_rust::xxh3::Xxh3;

use super::crew::take_rows;
use super::error::{check_finite, check_length};
use super::pack::{finite_lanes, locate, read_lane, worlds_in};
use super::{Batch, BatchError};
use crate::dynamics::{Columns, Field, Worker};
use crate::model::BodyId;

impl Batch {
    /// Writes a row for each world, with `fields` side by side: an observation, say.
    ///
    /// Fields are derived from the present state, by only those stages that they need, so they are
    /// never stale. Reading changes nothing about later steps.
    ///
    /// # Errors
    ///
    /// If `out` has the wrong length.
    pub fn read(&self, fields: &[Field], out: &mut [f32]) -> Result<(), BatchError> {
        let each = Field::total_len(fields, self.model());
        check_length("the output", out.len(), self.worlds, each)?;
        self.gather(each, out, |worker, pack, lanes| worker.read(pack, lanes, fields));
        Ok(())
    }

    /// One field of every world, in a new array.
    pub fn get(&self, field: Field) -> Vec<f32> {
        let each = field.len(self.model());
        let mut out = vec![0.0; self.worlds * each];
        self.gather(each, &mut out, |worker, pack, lanes| worker.read(pack, lanes, &[field]));
        out
    }

    /// Writes the Jacobian of `point`, which is fixed in `body` and given in its frame.
    ///
    /// `out` is laid out as (worlds, 6, dofs). Times `qvel`, the first three rows give the point's
    /// velocity and the rest the body's angular velocity, in the world's axes: MuJoCo's `jacp` and
    /// `jacr`. For a site or a centre of mass, pass its position from the [`Model`](crate::Model).
    ///
    /// # Errors
    ///
    /// If `out` has the wrong length, `point` is not finite, or `body` is not this model's.
    pub fn jacobian(&self, body: BodyId, point: Vec3, out: &mut [f32]) -> Result<(), BatchError> {
        let each = 6 * self.model().dof_count();
        check_length("the output", out.len(), self.worlds, each)?;
        check_finite("the point", 0, &point.to_array())?;
        if body.index() >= self.model().bodies().len() {
            return Err(BatchError::UnknownBody(body.index()));
        }
        self.gather(each, out, |worker, pack, lanes| worker.jacobian(pack, lanes, body, point));
        Ok(())
    }

    /// The worlds whose state is no longer finite, in order.
    ///
    /// Such a world reads NaN and has no effect on the others. It stays so until it is reset, or
    /// until both its positions and its velocities are set.
    pub fn diverged(&self) -> impl Iterator<Item = usize> {
        (0..self.pack_count()).flat_map(|index| {
            let finite = self.tables.view(|rows| {
                let pack = rows.pack(index);
                finite_lanes(pack.positions, pack.velocities)
            });
            worlds_in(index, self.worlds)
                .zip(finite)
                .filter(|(_, finite)| !finite)
                .map(|(world, _)| world)
        })
    }

    /// A hash of every world's positions and velocities. Equal states give equal hashes on every
    /// platform.
    pub fn state_hash(&self) -> u64 {
        let mut hash = Xxh3::new();
        self.tables.view(|rows| {
            for (index, lane) in (0..self.worlds).map(locate) {
                let pack = rows.pack(index);
                for row in pack.positions.iter().chain(pack.velocities) {
                    hash.update(&row.0[lane].to_le_bytes());
                }
            }
        });
        hash.digest()
    }

    /// Fills `out` with `each` values for a world, from what `derive` gives for each pack.
    fn gather<F>(&self, each: usize, out: &mut [f32], derive: F)
    where
        F: for<'w> Fn(&'w mut dyn Worker, Columns<&[Pack]>, usize) -> &'w [Pack] + Sync,
    {
        self.tables.view(|rows| {
            self.crew.spread(
                self.pack_count(),
                out,
                |out, count| take_rows(out, count, each),
                |worker, index, out| {
                    let lanes = worlds_in(index, self.worlds).len();
                    let values = derive(worker, rows.pack(index), lanes);
                    for lane in 0..lanes {
                        read_lane(values, lane, &mut out[lane * each..]);
                    }
                },
            );
        });
    }
}
