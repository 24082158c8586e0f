//! Many copies of one model, stepped together.

mod archive;
#[cfg(feature = "bench")]
pub mod bench;
mod contacts;
mod crew;
mod error;
mod pack;
mod parameters;
mod read;
mod reset;
mod rollout;
mod settings;
mod snapshot;
mod tables;
mod write;

use std::fmt;
use std::sync::Arc;

pub use contacts::BatchContact;
pub use error::BatchError;
use phalanx_simd::{Backend, Pack};
pub use rollout::Rollout;
pub use settings::BatchSettings;
pub use snapshot::Snapshot;

use self::crew::Crew;
use self::pack::{locate, quarantine, vacate_lane, worlds_in};
use self::snapshot::LazyStamp;
use self::tables::Tables;
use crate::backend::choose_backend;
use crate::dynamics::{Mechanism, Role, Sections, Solver};
use crate::model::{Integrator, Model};

/// Independent worlds of one [`Model`], stepped eight at a time on SIMD lanes.
///
/// Arrays go in and out flat, with one row for each world. Work is spread over the current rayon
/// pool, so [`ThreadPool::install`](rayon::ThreadPool::install) chooses the threads.
///
/// The same inputs give the same bits for any number of threads and on any back end, and a world
/// gives the same bits wherever it stands in a batch of any size.
///
/// ```
/// use phalanx::{Batch, Field, Model};
///
/// let model = Model::from_xml(
///     r#"<mujoco><worldbody><body><freejoint/><geom size="0.1"/></body></worldbody></mujoco>"#,
/// )?;
/// let mut batch = Batch::new(&model, 100)?;
/// batch.step(500);
///
/// let falling_speed = batch.get(Field::Qvel)[2];
/// assert!((falling_speed + 9.81).abs() < 1e-3);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Batch {
    worlds: usize,
    tables: Tables,
    crew: Crew,
    stamp: LazyStamp,
}

impl Batch {
    /// The most memory that the state of a batch may take: 64 GiB.
    pub const MOST_BYTES: u64 = 1 << 36;

    /// The most degrees of freedom that a world may have. Contacts can couple them all, and the
    /// solver's memory then grows with the square of their number. A larger scene suits a `World`.
    pub const MOST_DOFS: usize = 4096;

    /// So many worlds, at rest in the model's reference pose.
    ///
    /// # Errors
    ///
    /// If there are no worlds or too many, the model is too large, or `PHALANX_SIMD` names no usable back end.
    pub fn new(model: &Model, worlds: usize) -> Result<Self, BatchError> {
        Self::with_settings(model, worlds, BatchSettings::default())
    }

    /// Like [`new`](Self::new), with a choice of integrator, solver and back end.
    ///
    /// # Errors
    ///
    /// As for [`new`](Self::new), or if a setting cannot be used.
    pub fn with_settings(
        model: &Model,
        worlds: usize,
        settings: BatchSettings,
    ) -> Result<Self, BatchError> {
        if model.dof_count() > Self::MOST_DOFS {
            return Err(BatchError::TooManyDofs(model.dof_count()));
        }
        let backend = choose_backend(settings.backend)?;
        let integrator = settings.integrator.unwrap_or(model.options().integrator);
        let mechanism = Mechanism::new(model, integrator, settings.checked_solver()?, Role::Whole);
        let lengths = mechanism.column_lengths(Sections::default());
        check_room(worlds, Tables::bytes_a_pack(lengths))?;

        let packs = worlds.div_ceil(Pack::WIDTH);
        let mut tables = Tables::new(lengths, packs);
        tables.edit(|mut rows| {
            for (index, lane) in (worlds..packs * Pack::WIDTH).map(locate) {
                vacate_lane(&mut rows.pack_mut(index), lane);
            }
        });
        let mut batch = Self {
            worlds,
            tables,
            crew: Crew::new(Arc::new(mechanism), backend, Sections::default()),
            stamp: LazyStamp::default(),
        };
        batch.reset();
        Ok(batch)
    }

    /// Advances every world by so many of the model's time steps, with the controls held.
    ///
    /// After the first call on a thread pool, this allocates nothing. (When it is called from
    /// outside the pool, rayon's own queue allocates once in some sixty calls.)
    pub fn step(&mut self, steps: usize) {
        let (worlds, packs, crew) = (self.worlds, self.pack_count(), &self.crew);
        self.tables.edit(|rows| {
            crew.spread_steps(
                packs,
                rows,
                |rows, count| rows.split_off_front(count),
                |runner, packs, mut rows| {
                    let lanes = worlds_in(packs, worlds).len();
                    runner.step(rows.all_mut(), lanes, steps);
                    quarantine(&mut rows, lanes);
                },
            );
        });
    }

    /// The model that every world is a copy of.
    pub fn model(&self) -> &Model {
        &self.crew.mechanism.model
    }

    /// How many worlds there are.
    pub fn worlds(&self) -> usize {
        self.worlds
    }

    /// The back end in use.
    pub fn backend(&self) -> Backend {
        self.crew.backend
    }

    /// The integrator in use.
    pub fn integrator(&self) -> Integrator {
        self.crew.mechanism.integrator
    }

    /// The constraint solver's settings.
    pub fn solver(&self) -> Solver {
        self.crew.mechanism.solver
    }

    fn pack_count(&self) -> usize {
        self.worlds.div_ceil(Pack::WIDTH)
    }
}

/// Refuses a batch that is too large, before anything is written to its memory.
fn check_room(worlds: usize, bytes_a_pack: usize) -> Result<(), BatchError> {
    // Even a model with no state has rows in the arrays that are read from it.
    let bytes_a_pack = bytes_a_pack.max(1024) as u64;
    let most = usize::try_from(Batch::MOST_BYTES / bytes_a_pack * Pack::WIDTH as u64);
    let most = most.unwrap_or(usize::MAX);
    if !(1..=most).contains(&worlds) {
        return Err(BatchError::WorldCount { asked: worlds, most });
    }
    // hecs aborts when an allocation fails, so ask the allocator first.
    let bytes = worlds.div_ceil(Pack::WIDTH) as u64 * bytes_a_pack;
    let mut probe = Vec::<u8>::new();
    let fits = usize::try_from(bytes).is_ok_and(|bytes| probe.try_reserve_exact(bytes).is_ok());
    std::hint::black_box(probe);
    fits.then_some(()).ok_or(BatchError::OutOfMemory { worlds, bytes })
}

impl fmt::Debug for Batch {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter
            .debug_struct("Batch")
            .field("model", &self.model().name())
            .field("worlds", &self.worlds)
            .field("backend", &self.backend())
            .finish_non_exhaustive()
    }
}
