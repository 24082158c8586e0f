//! The hierarchy of nodes.

use std::ops::{Index, IndexMut};

use phalanx::animation::BonePose;
use rustc_hash::FxHashMap;
use serde_json::{Value, json};

use super::document::{Document, List};

pub struct Node {
    pub name: String,
    pub parent: Option<usize>,
    /// As it is in the first frame.
    pub pose: BonePose,
    pub mesh: Option<usize>,
    pub skin: Option<usize>,
    pub weights: Vec<f32>,
}

#[derive(Default)]
pub struct Nodes {
    nodes: Vec<Node>,
    /// How many of each kind have been given a number for a name.
    numbered: FxHashMap<&'static str, usize>,
}

impl Nodes {
    /// Returns its index.
    pub fn add(&mut self, parent: Option<usize>, name: &str, pose: BonePose) -> usize {
        let name = name.to_owned();
        self.nodes.push(Node { name, parent, pose, mesh: None, skin: None, weights: Vec::new() });
        self.nodes.len() - 1
    }

    /// The next of "cloth 0", "cloth 1" and so on.
    pub fn next_name(&mut self, kind: &'static str) -> String {
        let count = self.numbered.entry(kind).or_default();
        *count += 1;
        format!("{kind} {}", *count - 1)
    }

    pub fn describe(&self, document: &mut Document) {
        let (mut roots, mut families) = (Vec::new(), vec![Vec::new(); self.nodes.len()]);
        for (index, node) in self.nodes.iter().enumerate() {
            node.parent.map_or(&mut roots, |parent| &mut families[parent]).push(index);
        }
        let mut list = List::default();
        for (node, children) in self.nodes.iter().zip(families) {
            list.push(node.json(children));
        }
        document.set("scene", 0);
        document.set("scenes", json!([{"nodes": roots}]));
        document.set_list("nodes", &list);
    }
}

impl Node {
    /// With only what differs from glTF's defaults.
    fn json(&self, children: Vec<usize>) -> Value {
        let (pose, rest) = (self.pose, BonePose::IDENTITY);
        let members = [
            ("name", (!self.name.is_empty()).then(|| json!(self.name))),
            ("children", (!children.is_empty()).then(|| json!(children))),
            (
                "translation",
                (pose.translation != rest.translation).then(|| json!(pose.translation.to_array())),
            ),
            ("rotation", (pose.rotation != rest.rotation).then(|| json!(pose.rotation.to_array()))),
            ("scale", (pose.scale != rest.scale).then(|| json!(pose.scale.to_array()))),
            ("mesh", self.mesh.map(Value::from)),
            ("skin", self.skin.map(Value::from)),
            ("weights", (!self.weights.is_empty()).then(|| json!(self.weights))),
        ];
        members.into_iter().filter_map(|(key, value)| Some((key, value?))).collect()
    }
}

impl Index<usize> for Nodes {
    type Output = Node;

    fn index(&self, index: usize) -> &Node {
        &self.nodes[index]
    }
}

impl IndexMut<usize> for Nodes {
    fn index_mut(&mut self, index: usize) -> &mut Node {
        &mut self.nodes[index]
    }
}
