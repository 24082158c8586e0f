//! The state of all worlds, in hecs archetypes.
//!
//! An entity is one value across the eight worlds of a pack. Each kind has an archetype of its own,
//! spawned once and pack by pack, so a pack's values are a contiguous run of one column. Nothing is
//! ever despawned, so the rows never move.

use bytemuck::{Pod, TransparentWrapper, Zeroable};
use hecs::{ArchetypeColumn, ArchetypeColumnMut, Component};
use phalanx_simd::Pack;

use crate::dynamics::Columns;

macro_rules! components {
    ($($name:ident),*) => {$(
        #[derive(Clone, Copy, Pod, Zeroable, TransparentWrapper)]
        #[repr(transparent)]
        struct $name(Pack);
    )*};
}

components!(Position, Velocity, Control, Activation, WarmStart, Parameter);

pub(super) struct Tables {
    entities: hecs::World,
    /// How many rows of each column a pack has.
    lengths: Columns<usize>,
}

impl Tables {
    /// What hecs keeps for each entity beside its component: its location, and its id in the row.
    /// The list of locations grows by doubling, so it counts twice.
    const ENTITY_OVERHEAD: usize = 2 * 12 + 4;

    /// Tables of zeros.
    pub fn new(lengths: Columns<usize>, packs: usize) -> Self {
        let mut entities = hecs::World::new();
        spawn::<Position>(&mut entities, packs * lengths.positions);
        spawn::<Velocity>(&mut entities, packs * lengths.velocities);
        spawn::<Control>(&mut entities, packs * lengths.controls);
        spawn::<Activation>(&mut entities, packs * lengths.activations);
        spawn::<WarmStart>(&mut entities, packs * lengths.warm_starts);
        spawn::<Parameter>(&mut entities, packs * lengths.parameters);
        Self { entities, lengths }
    }

    pub fn bytes_a_pack(lengths: Columns<usize>) -> usize {
        let mut rows = 0;
        lengths.map(|length| rows += length);
        rows * (size_of::<Pack>() + Self::ENTITY_OVERHEAD)
    }

    /// Lends every pack's rows. hecs's guards cannot cross threads, but the slices can.
    pub fn view<R>(&self, read: impl FnOnce(Packs<&[Pack]>) -> R) -> R {
        let guards = (self.lock(), self.lock(), self.lock(), self.lock(), self.lock(), self.lock());
        let columns = Columns {
            positions: packs::<Position>(&guards.0),
            velocities: packs::<Velocity>(&guards.1),
            controls: packs::<Control>(&guards.2),
            activations: packs::<Activation>(&guards.3),
            warm_starts: packs::<WarmStart>(&guards.4),
            parameters: packs::<Parameter>(&guards.5),
        };
        read(Packs { columns, lengths: self.lengths })
    }

    /// Like [`Self::view`], for writing.
    pub fn edit<R>(&mut self, write: impl FnOnce(Packs<&mut [Pack]>) -> R) -> R {
        let mut guards = (
            self.lock_mut(),
            self.lock_mut(),
            self.lock_mut(),
            self.lock_mut(),
            self.lock_mut(),
            self.lock_mut(),
        );
        let columns = Columns {
            positions: packs_mut::<Position>(&mut guards.0),
            velocities: packs_mut::<Velocity>(&mut guards.1),
            controls: packs_mut::<Control>(&mut guards.2),
            activations: packs_mut::<Activation>(&mut guards.3),
            warm_starts: packs_mut::<WarmStart>(&mut guards.4),
            parameters: packs_mut::<Parameter>(&mut guards.5),
        };
        write(Packs { columns, lengths: self.lengths })
    }

    fn lock<T: Component>(&self) -> Option<ArchetypeColumn<'_, T>> {
        self.entities.archetypes().find_map(|archetype| archetype.get::<&T>())
    }

    fn lock_mut<T: Component>(&self) -> Option<ArchetypeColumnMut<'_, T>> {
        self.entities.archetypes().find_map(|archetype| archetype.get::<&mut T>())
    }
}

fn spawn<T: Component + Pod>(entities: &mut hecs::World, rows: usize) {
    entities.spawn_batch(std::iter::repeat_n((T::zeroed(),), rows));
}

fn packs<'a, T: Component + TransparentWrapper<Pack>>(
    guard: &'a Option<ArchetypeColumn<T>>,
) -> &'a [Pack] {
    T::peel_slice(guard.as_deref().unwrap_or_default())
}

fn packs_mut<'a, T: Component + TransparentWrapper<Pack>>(
    guard: &'a mut Option<ArchetypeColumnMut<T>>,
) -> &'a mut [Pack] {
    T::peel_slice_mut(guard.as_deref_mut().unwrap_or_default())
}

/// The rows of a run of packs.
#[derive(Clone, Copy)]
pub(super) struct Packs<S> {
    columns: Columns<S>,
    lengths: Columns<usize>,
}

impl<'a> Packs<&'a [Pack]> {
    pub fn pack(&self, index: usize) -> Columns<&'a [Pack]> {
        self.columns.zip(self.lengths).map(|(rows, length)| &rows[index * length..][..length])
    }
}

impl Packs<&mut [Pack]> {
    pub fn pack_mut(&mut self, index: usize) -> Columns<&mut [Pack]> {
        let columns = self.columns.by_mut().zip(self.lengths);
        columns.map(|(rows, length)| &mut rows[index * length..][..length])
    }

    /// The rows of all its packs, one pack after another.
    pub fn all_mut(&mut self) -> Columns<&mut [Pack]> {
        self.columns.by_mut().map(|rows| &mut **rows)
    }

    /// Takes off the first `count` packs.
    pub fn split_off_front(&mut self, count: usize) -> Self {
        let columns = self.columns.by_mut().zip(self.lengths).map(|(rows, length)| {
            let front;
            (front, *rows) = std::mem::take(rows).split_at_mut(count * length);
            front
        });
        Self { columns, lengths: self.lengths }
    }
}
