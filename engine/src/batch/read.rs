//! Reading the state, and what follows from it.

use glam::Vec3;
use xxhash_rust::xxh3::Xxh3;

use super::crew::take_rows;
use super::error::{check_finite, check_length};
use super::pack::{finite_lanes, locate, read_lane, worlds_in};
use super::{Batch, BatchError};
use crate::dynamics::{Field, Request, Scanner};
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
        self.answer(Request::Fields(fields), out)
    }

    /// Like [`read`](Self::read), for the worlds where `mask` is true. `out` still has a row for every
    /// world; the others are left as they are.
    ///
    /// # Errors
    ///
    /// If `mask` or `out` has the wrong length.
    pub fn read_where(
        &self,
        mask: &[bool],
        fields: &[Field],
        out: &mut [f32],
    ) -> Result<(), BatchError> {
        check_length("the mask", mask.len(), self.worlds, 1)?;
        check_length("the output", out.len(), self.worlds, Field::total_len(fields, self.model()))?;
        self.gather(Request::Fields(fields), out, |world| mask[world]);
        Ok(())
    }

    /// One field of every world, in a new array.
    pub fn get(&self, field: Field) -> Vec<f32> {
        let mut out = vec![0.0; self.worlds * field.len(self.model())];
        self.gather(Request::Fields(&[field]), &mut out, |_| true);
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
        check_finite("the point", 0, &point.to_array())?;
        if body.index() >= self.model().bodies().len() {
            return Err(BatchError::UnknownBody(body.index()));
        }
        self.answer(Request::Jacobian(body, point), out)
    }

    /// Writes a row for each world, with how far each of a scanner's rays goes, or −1 if it meets
    /// nothing.
    ///
    /// # Errors
    ///
    /// If `out` has the wrong length, or the scanner is not valid for this model.
    pub fn scan(&self, scanner: &Scanner, out: &mut [f32]) -> Result<(), BatchError> {
        scanner.fault(self.model()).map_or(Ok(()), |rule| Err(BatchError::Scanner(rule)))?;
        self.answer(Request::Scan(scanner), out)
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
            worlds_in(index..index + 1, self.worlds)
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

    fn answer(&self, request: Request, out: &mut [f32]) -> Result<(), BatchError> {
        check_length("the output", out.len(), self.worlds, request.len(&self.crew.mechanism))?;
        self.gather(request, out, |_| true);
        Ok(())
    }

    /// Fills the wanted worlds' rows of `out`.
    fn gather(&self, request: Request, out: &mut [f32], is_wanted: impl Fn(usize) -> bool + Sync) {
        let each = request.len(&self.crew.mechanism);
        self.tables.view(|rows| {
            self.crew.spread(
                self.pack_count(),
                out,
                |out, count| take_rows(out, count, each),
                |worker, index, out| {
                    let worlds = worlds_in(index..index + 1, self.worlds);
                    if !worlds.clone().any(&is_wanted) {
                        return;
                    }
                    let values = worker.read(rows.pack(index), worlds.len(), request);
                    for (lane, _) in worlds.enumerate().filter(|&(_, world)| is_wanted(world)) {
                        read_lane(values, lane, &mut out[lane * each..]);
                    }
                },
            );
        });
    }
}
