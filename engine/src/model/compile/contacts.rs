//! Lists the pairs of geoms that may touch.

use std::collections::{BTreeMap, BTreeSet};

use super::Compiler;
use super::mixing::contact_pair;
use crate::model::error::{ModelError, Quoted, Result};
use crate::model::spec::{Exclusion, Surface};
use crate::model::{BodyId, GeomId};
use crate::shape::PairKind;

/// Bounds the time spent here, which grows with the square of the number of moving geoms.
const MOST_CANDIDATES: usize = 50_000_000;
const MOST_PAIRS: usize = 1_000_000;

/// The tangible geoms of bodies that move as one.
struct WeldGroup {
    root: BodyId,
    /// The root of the group that this one hangs from.
    parent: BodyId,
    geoms: Vec<Candidate>,
}

struct Candidate {
    geom: GeomId,
    body: BodyId,
    surface: Surface,
}

impl WeldGroup {
    /// Groups that a joint links overlap by design. The world is spared this: it has the floor.
    fn hangs_from(&self, other: &Self) -> bool {
        self.parent == other.root && other.root != BodyId::WORLD
    }
}

impl Compiler<'_> {
    pub(super) fn add_contact_pairs(&mut self) -> Result<()> {
        for geoms in self.touchable_geoms()? {
            let geoms = self.in_kernel_order(geoms)?;
            let specs = geoms.map(|geom| self.geom_specs[geom.index()]);
            let pair = contact_pair(geoms, specs, self.description.mixing)?;
            self.model.contact_pairs.push(pair);
        }
        Ok(())
    }

    /// The pairs that pass every filter, sorted, each with its earlier geom first.
    fn touchable_geoms(&self) -> Result<Vec<[GeomId; 2]>> {
        let excluded = self.excluded_bodies()?;
        let groups = self.weld_groups()?;
        let mut pairs = Vec::new();
        for (index, group) in groups.iter().enumerate() {
            // A group's root comes after its parent's, so only the later one can be the child.
            for earlier in groups[..index].iter().filter(|earlier| !group.hangs_from(earlier)) {
                for first in &earlier.geoms {
                    let touchable = group.geoms.iter().filter(|second| {
                        first.surface.can_touch(&second.surface)
                            && !excluded.contains(&sorted([first.body, second.body]))
                    });
                    pairs.extend(touchable.map(|second| sorted([first.geom, second.geom])));
                    if pairs.len() > MOST_PAIRS {
                        return Err(self.description.label.too_many("contact pairs", MOST_PAIRS));
                    }
                }
            }
        }
        pairs.sort_unstable();
        Ok(pairs)
    }

    fn excluded_bodies(&self) -> Result<BTreeSet<[BodyId; 2]>> {
        let resolve = |Exclusion { label, bodies: [first, second] }: &Exclusion| {
            let body = |name| self.model.names.bodies.resolve("body", name, label).map(BodyId);
            Ok(sorted([body(first)?, body(second)?]))
        };
        self.description.exclusions.iter().map(resolve).collect()
    }

    /// The groups that have a tangible geom, in the order of their roots. Static bodies make one.
    fn weld_groups(&self) -> Result<Vec<WeldGroup>> {
        let mut groups = BTreeMap::new();
        let (mut geom_count, mut candidate_count) = (0, 0);
        for (index, (geom, spec)) in self.model.geoms.iter().zip(&self.geom_specs).enumerate() {
            if !spec.surface.is_tangible() {
                continue;
            }
            let root = self.weld_roots[geom.body.index()];
            let parent = self.weld_roots[self.model.bodies[root.index()].parent.index()];
            let group = groups.entry(root).or_insert(WeldGroup { root, parent, geoms: Vec::new() });
            candidate_count += geom_count - group.geoms.len();
            if candidate_count > MOST_CANDIDATES {
                return Err(spec.label.too_many("pairs of geoms to filter", MOST_CANDIDATES));
            }
            geom_count += 1;
            let (geom, body) = (GeomId(index as u32), geom.body);
            group.geoms.push(Candidate { geom, body, surface: spec.surface });
        }
        Ok(groups.into_values().collect())
    }

    fn in_kernel_order(&self, [first, second]: [GeomId; 2]) -> Result<[GeomId; 2]> {
        let shape = |geom: GeomId| &self.model.geoms[geom.index()].shape;
        [[first, second], [second, first]]
            .into_iter()
            .find(|&[first, second]| PairKind::of(shape(first), shape(second)).is_some())
            .ok_or_else(|| self.missing_kernel(first, second))
    }

    fn missing_kernel(&self, first: GeomId, second: GeomId) -> ModelError {
        let describe = |geom: GeomId| {
            let spec = self.geom_specs[geom.index()];
            let shape = spec.solid.kind.name();
            match (&spec.label.name, spec.label.location.line) {
                (Some(name), _) => format!("the {shape} {}", Quoted(name)),
                (None, Some(line)) => format!("the {shape} on line {line}"),
                (None, None) => format!("the {shape} that is geom {}", geom.index()),
            }
        };
        let feature = format!("collision between {} and {}", describe(first), describe(second));
        self.geom_specs[second.index()].label.unsupported(feature)
    }
}

fn sorted<T: Ord + Copy>([first, second]: [T; 2]) -> [T; 2] {
    [first.min(second), first.max(second)]
}
