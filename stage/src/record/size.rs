//! How much of a file a thing takes before it moves, reckoned before any memory is spent on it.

use phalanx::animation::{BoneMatrix, Mesh};
use phalanx::{Material, Texture};
use rustc_hash::FxHashSet;

use super::subject::{Glimpse, Subject, address};

/// A `.glb` file gives its length in 32 bits.
pub const MOST_BYTES: u64 = u32::MAX as u64;

/// For the JSON of a node, a material or a list of vertices.
const RECORD_BYTES: usize = 400;

/// The addresses of things that are stored once, however many use them.
pub type Assets = FxHashSet<usize>;

/// Counts the assets that are not `known`, and adds them to `fresh`.
pub fn of_new_take(glimpse: &Glimpse, known: &Assets, fresh: &mut Assets) -> usize {
    let mut tally = Tally { known, fresh, bytes: glimpse.poses.len() * RECORD_BYTES };
    match &glimpse.subject {
        Subject::Floor(floor) => tally.material(&floor.material),
        Subject::Prop(prop) => {
            prop.pieces.iter().for_each(|piece| tally.surface(piece.mesh(), &piece.material));
        }
        Subject::Figure(figure) => figure.character().parts().iter().for_each(|part| {
            tally.surface(part.mesh.mesh(), &part.material);
            tally.list(part.skin.inverse_binds());
        }),
        Subject::Skinned(skinned) => {
            tally.surface(skinned.mesh().mesh(), &skinned.material);
            tally.bytes += skinned.mesh().joint_count() * size_of::<BoneMatrix>();
        }
        Subject::Sheet(sheet) => {
            // Its mesh is copied, so the address says nothing.
            tally.bytes += mesh_bytes(sheet.mesh());
            tally.material(&sheet.material);
        }
        Subject::Particles(particles) => tally.material(&particles.material),
    }
    tally.bytes + glimpse.page.as_ref().map_or(0, |page| page.bytes())
}

struct Tally<'a> {
    known: &'a Assets,
    fresh: &'a mut Assets,
    bytes: usize,
}

impl Tally<'_> {
    fn is_new<T: ?Sized>(&mut self, asset: &T) -> bool {
        !self.known.contains(&address(asset)) && self.fresh.insert(address(asset))
    }

    fn list<T>(&mut self, list: &[T]) {
        if self.is_new(list) {
            self.bytes += bytes(list);
        }
    }

    fn surface(&mut self, mesh: &Mesh, material: &Material) {
        self.bytes += RECORD_BYTES + if self.is_new(mesh) { mesh_bytes(mesh) } else { 0 };
        self.material(material);
    }

    /// An image counts as its pixels, which is what it holds in memory.
    fn material(&mut self, material: &Material) {
        if self.is_new(material) {
            self.bytes += RECORD_BYTES;
            let images = material.textures().into_iter().flatten().map(Texture::pixels);
            images.for_each(|pixels| self.list(pixels));
        }
    }
}

fn mesh_bytes(mesh: &Mesh) -> usize {
    let targets = mesh.morph_targets.iter();
    let offsets =
        targets.map(|own| bytes(&mesh.positions) + bytes(&own.normals) + bytes(&own.tangents));
    let vectors = bytes(&mesh.positions) + bytes(&mesh.normals) + bytes(&mesh.tangents);
    let looks = bytes(&mesh.uvs) + bytes(&mesh.colors);
    let binding = bytes(&mesh.joints) + bytes(&mesh.weights);
    vectors + looks + binding + bytes(&mesh.triangles) + offsets.sum::<usize>()
}

fn bytes<T>(list: &[T]) -> usize {
    if list.is_empty() { 0 } else { RECORD_BYTES + size_of_val(list) }
}
