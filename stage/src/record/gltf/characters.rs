//! Figures and skinned meshes.

use phalanx::animation::{BoneMatrix, BonePose, Part, Skin};
use phalanx::glam::Mat4;
use rustc_hash::{FxHashMap, FxHashSet};
use serde_json::json;

use super::Writer;
use super::animation::Property;
use super::buffer::Element;
use super::document::{Document, List};
use crate::record::subject::{address, halves};
use crate::record::take::Take;
use crate::record::track::Track;
use crate::{Figure, Skinned};

#[derive(Default)]
pub struct Skins {
    list: List,
    /// The accessors of inverse binds, by their addresses.
    inverse_binds: FxHashMap<usize, usize>,
}

impl Skins {
    pub fn describe(&self, document: &mut Document) {
        document.set_list("skins", &self.list);
    }
}

impl<'a> Writer<'a> {
    pub(super) fn add_figure(&mut self, take: &'a Take, figure: &'a Figure) {
        let name = self.nodes.next_name("figure");
        let placement = self.add_carrier(self.root, &name, take);
        let bones = self.add_bones(placement, take, figure);

        let mut skins = FxHashMap::default();
        for (part, weights) in figure.character().parts().iter().zip(&take.weights) {
            let Part { bone, mesh, material, skin, is_skinned, .. } = part;
            let Some(mesh) = self.shared_mesh(mesh.mesh(), material, *is_skinned) else { continue };
            let name = format!("{name} {} mesh", self.nodes[bones[*bone]].name);
            let parent = (!is_skinned).then_some(bones[*bone]);
            let node = self.add_morphing(parent, &name, mesh, weights);
            if *is_skinned {
                let skin = skins.entry(address(skin.bones())).or_insert_with(|| {
                    let joints = self.joints_of(skin, &bones);
                    self.add_skin(skin.name(), &joints, skin.inverse_binds())
                });
                self.nodes[node].skin = Some(*skin);
            }
        }
    }

    pub(super) fn add_skinned(&mut self, take: &'a Take, skinned: &'a Skinned) {
        let Some(mesh) = self.shared_mesh(skinned.mesh().mesh(), &skinned.material, true) else {
            return;
        };
        let name = self.nodes.next_name("skinned");
        let carrier = self.add_carrier(self.root, &name, take);
        let joints =
            Vec::from_iter(take.motions[1..].iter().enumerate().map(|(index, motion)| {
                self.add_moving(carrier, &format!("joint {index}"), motion)
            }));
        let node = self.add_morphing(None, &format!("{name} mesh"), mesh, &take.weights[0]);
        self.nodes[node].skin = Some(self.add_skin("", &joints, halves(skinned.palette()).1));
    }

    /// Returns each bone's node.
    fn add_bones(&mut self, placement: usize, take: &'a Take, figure: &Figure) -> Vec<usize> {
        let bones = figure.character().skeleton().bones();
        let motions = bones.iter().zip(&take.motions[1..]).enumerate();
        let nodes =
            Vec::from_iter(motions.map(|(index, (bone, motion))| match bone.name.as_str() {
                "" => self.add_moving(placement, &format!("bone {index}"), motion),
                name => self.add_moving(placement, name, motion),
            }));
        // A parent may come after its child.
        for (bone, &node) in bones.iter().zip(&nodes) {
            self.nodes[node].parent = Some(bone.parent.map_or(placement, |parent| nodes[parent]));
        }
        nodes
    }

    /// A skinned mesh is given no parent, since only its joints move it.
    fn add_morphing(
        &mut self,
        parent: Option<usize>,
        name: &str,
        mesh: usize,
        weights: &'a Track,
    ) -> usize {
        let node = self.nodes.add(parent, name, BonePose::IDENTITY);
        (self.nodes[node].mesh, self.nodes[node].weights) = (Some(mesh), weights.at(0).to_vec());
        self.play(node, Property::Weights, weights);
        node
    }

    /// A node may be only one of a skin's joints, so a bone that is several gets children to stand in.
    fn joints_of(&mut self, skin: &Skin, bones: &[usize]) -> Vec<usize> {
        let mut used = FxHashSet::default();
        let joints = skin.bones().iter().map(|&bone| match used.insert(bone) {
            true => bones[bone],
            false => self.nodes.add(Some(bones[bone]), "", BonePose::IDENTITY),
        });
        joints.collect()
    }

    /// With no inverse binds, each is the identity.
    fn add_skin(&mut self, name: &str, joints: &[usize], inverse_binds: &'a [BoneMatrix]) -> usize {
        let mut skin = json!({"joints": joints});
        if !name.is_empty() {
            skin["name"] = name.into();
        }
        if !inverse_binds.is_empty() {
            let accessor =
                self.skins.inverse_binds.entry(address(inverse_binds)).or_insert_with(|| {
                    let values =
                        inverse_binds.iter().flat_map(|&bind| Mat4::from(bind).to_cols_array());
                    self.buffer.numbers(Element::MAT4, values.collect())
                });
            skin["inverseBindMatrices"] = (*accessor).into();
        }
        self.skins.list.push(skin)
    }
}
