//! Packs of particles, constraints or bones as hecs entities, and their columns.

use hecs::{ArchetypeColumn, ArchetypeColumnMut, Component};

/// Entities are spawned in order and never despawned, so a pack's row is its number. Each type of
/// component is in one archetype only.
#[derive(Default)]
pub(crate) struct Columns(hecs::World);

impl Columns {
    pub fn extend<B: hecs::Bundle + 'static>(&mut self, packs: impl Iterator<Item = B>) {
        self.0.spawn_batch(packs).for_each(drop);
    }

    /// # Panics
    ///
    /// If it has never been [extended](Self::extend) with this type, or the column is being changed.
    pub fn get<T: Component>(&self) -> ArchetypeColumn<'_, T> {
        self.0.archetypes().find_map(|archetype| archetype.get::<&T>()).expect("the column exists")
    }

    /// # Panics
    ///
    /// If it has never been [extended](Self::extend) with this type, or the column is borrowed.
    pub fn get_mut<T: Component>(&self) -> ArchetypeColumnMut<'_, T> {
        let column = self.0.archetypes().find_map(|archetype| archetype.get::<&mut T>());
        column.expect("the column exists")
    }
}
