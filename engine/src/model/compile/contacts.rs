//! Lists the pairs of geoms that may touch.

use std::collections::{BTreeMap, BTreeSet};

use super::{Compiler, not_negative};
use crate::model::error::{Label, Result};
use crate::model::spec::{Compliance, Exclusion, PairSpec, Surface};
use crate::model::{BodyId, ContactPair, Feature, FrictionMixing, GeomId};

/// Bounds the time spent here, which at worst grows with the square of the number of moving geoms.
const MOST_CANDIDATES: usize = 50_000_000;
const MOST_PAIRS: usize = 1_000_000;

/// The tangible geoms of bodies that move as one.
struct WeldGroup {
    root: BodyId,
    /// The root of the group that this one hangs from.
    parent: BodyId,
    geoms: Vec<Candidate>,
}

/// What decides whether any geom of one group might touch any of another's.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Reach {
    is_jointless: bool,
    categories: u32,
    affinities: u32,
}

impl Reach {
    fn meets(self, other: Self) -> bool {
        let shared = (self.categories & other.affinities) | (other.categories & self.affinities);
        shared != 0 && !(self.is_jointless && other.is_jointless)
    }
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
        let mut explicit = BTreeSet::new();
        for spec in &self.description.pairs {
            let pair = self.explicit_pair(spec)?;
            explicit.insert(sorted(pair.geoms));
            self.model.contact_pairs.push(pair);
        }
        for geoms in self.touchable_geoms()?.into_iter().filter(|geoms| !explicit.contains(geoms)) {
            self.model.contact_pairs.push(self.mixed_pair(self.in_kernel_order(geoms))?);
        }
        if !self.has(Feature::Contacts) {
            self.model.contact_pairs.clear();
        }
        Ok(())
    }

    fn explicit_pair(&mut self, spec: &PairSpec) -> Result<ContactPair> {
        let label = &spec.label;
        let [first, second] =
            spec.geoms.each_ref().map(|name| self.model.names.geoms.resolve("geom", name, label));
        let geoms = [first?, second?].map(GeomId);
        label.require(geoms[0] != geoms[1], "a pair needs two different geoms")?;
        geoms.iter().try_for_each(|geom| self.make_tangible(geom.index()))?;
        let friction = not_negative(label, "the friction", spec.friction)?;
        let of_friction = Compliance { response: spec.friction_response, ..spec.compliance };
        Ok(ContactPair {
            geoms: self.in_kernel_order(geoms),
            is_explicit: true,
            margin: label.finite("the margin", [spec.margin])?[0],
            dimensions: checked_dimensions(label, spec.dimensions)?,
            friction: friction.map(|coefficient| coefficient.max(FrictionMixing::LEAST)),
            softness: self.checked_softness(label, &spec.compliance)?,
            friction_response: match spec.friction_response {
                [0.0, 0.0] => None,
                _ => Some(self.checked_softness(label, &of_friction)?.response),
            },
        })
    }

    /// The pairs that pass every filter, sorted, each with its earlier geom first.
    fn touchable_geoms(&self) -> Result<Vec<[GeomId; 2]>> {
        let excluded = self.excluded_bodies()?;
        let groups = self.weld_groups()?;
        let mut pairs = Vec::new();
        // Groups are filed by their reach, so that all those which are out of it are skipped at once.
        let mut filed = BTreeMap::<Reach, Vec<&WeldGroup>>::new();
        for group in &groups {
            let reach = self.reach(group);
            let near = filed.iter().filter(|(other, _)| reach.meets(**other));
            // A group's root comes after its parent's, so only the later one can be the child.
            let can_meet = |earlier: &&&WeldGroup| {
                !(self.has(Feature::ParentFilter) && group.hangs_from(earlier))
            };
            for earlier in near.flat_map(|(_, groups)| groups).filter(can_meet) {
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
            filed.entry(reach).or_default().push(group);
        }
        pairs.sort_unstable();
        Ok(pairs)
    }

    fn reach(&self, group: &WeldGroup) -> Reach {
        let surfaces = || group.geoms.iter().map(|candidate| &candidate.surface);
        Reach {
            is_jointless: self.is_jointless(group.root),
            categories: surfaces().fold(0, |bits, surface| bits | surface.category),
            affinities: surfaces().fold(0, |bits, surface| bits | surface.affinity),
        }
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

    fn in_kernel_order(&self, mut geoms: [GeomId; 2]) -> [GeomId; 2] {
        geoms.sort_by_key(|geom| self.model.geoms[geom.index()].shape.rank());
        geoms
    }
}

pub(super) fn checked_dimensions(label: &Label, dimensions: i32) -> Result<usize> {
    label.require(matches!(dimensions, 1 | 3 | 4 | 6), "condim must be 1, 3, 4 or 6")?;
    Ok(dimensions as usize)
}

fn sorted<T: Ord + Copy>([first, second]: [T; 2]) -> [T; 2] {
    [first.min(second), first.max(second)]
}
