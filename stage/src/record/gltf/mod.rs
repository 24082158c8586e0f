//! Turning takes into a glTF file.

mod animation;
mod buffer;
mod characters;
mod document;
mod materials;
mod meshes;
mod morphs;
mod nodes;
mod props;

use std::io::Write;

use phalanx::Aabb;
use phalanx::animation::{BonePose, Y_UP};
use rustc_hash::FxHashMap;

use self::animation::Animation;
use self::buffer::Buffer;
use self::characters::Skins;
use self::document::Document;
use self::materials::Materials;
use self::meshes::Meshes;
use self::nodes::Nodes;
use self::props::Groups;
use super::RecordError;
use super::subject::Subject;
use super::take::Take;

/// The parts of a file, as they grow. The buffer borrows what it can from the takes.
struct Writer<'a> {
    buffer: Buffer<'a>,
    nodes: Nodes,
    /// The node whose frame is the stage's.
    root: usize,
    groups: Groups,
    meshes: Meshes,
    materials: Materials,
    skins: Skins,
    animation: Animation<'a>,
    /// The accessors of the weights that turn a flipbook's pages, by how many there are.
    page_weights: FxHashMap<usize, usize>,
}

pub fn write(
    takes: &[Take],
    times: &[f32],
    bounds: Option<Aabb>,
    out: impl Write,
) -> Result<(), RecordError> {
    let mut writer = Writer::new(times);
    for take in takes {
        match &take.subject {
            Subject::Floor(floor) => writer.add_floor(take, floor, bounds),
            Subject::Prop(prop) => writer.add_prop(take, prop),
            Subject::Figure(figure) => writer.add_figure(take, figure),
            Subject::Skinned(skinned) => writer.add_skinned(take, skinned),
            Subject::Sheet(sheet) => writer.add_sheet(take, sheet),
            Subject::Particles(particles) => writer.add_particles(take, particles),
        }
    }
    writer.finish(times.last().map_or(0.0, |&time| time.into()), out)
}

impl<'a> Writer<'a> {
    fn new(times: &'a [f32]) -> Self {
        let mut nodes = Nodes::default();
        let root =
            nodes.add(None, "stage", BonePose { rotation: Y_UP.inverse(), ..BonePose::IDENTITY });
        Self {
            buffer: Buffer::default(),
            nodes,
            root,
            groups: Groups::default(),
            meshes: Meshes::default(),
            materials: Materials::default(),
            skins: Skins::default(),
            animation: Animation::new(times),
            page_weights: FxHashMap::default(),
        }
    }

    fn finish(self, seconds: f64, out: impl Write) -> Result<(), RecordError> {
        let mut document = Document::new();
        self.nodes.describe(&mut document);
        self.meshes.describe(&mut document);
        self.materials.describe(&mut document);
        self.skins.describe(&mut document);
        self.animation.describe(&mut document);
        self.buffer.describe(&mut document);
        let glb = document.with_binary(self.buffer.chunks());
        Ok(glb.ok_or(RecordError::TooLarge { seconds })?.write(out)?)
    }
}
