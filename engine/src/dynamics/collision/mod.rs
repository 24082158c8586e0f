//! Finding where the geoms touch.

mod broad;
mod collider;
mod general;
mod kernels;

use phalanx_simd::collide::Contact;
use phalanx_simd::{Frame, Mask, Vec3, Wide};

use self::broad::{Bounds, BroadPhase};
use self::collider::{Collider, Placed, Solid};
use self::general::General;
use super::skeleton::{GROUND, Landmarks, Skeleton};
use crate::model::{ContactPair, Feature, Model};
use crate::narrow::Kind;
use crate::shape::Shape;

/// A solid on terrain has up to eight manifolds of four.
const MOST_POINTS: usize = 32;

/// The geoms that can touch something, and the pairs that they form.
pub(crate) struct Colliders {
    colliders: Vec<Collider>,
    /// Those that are placed in every evaluation. The rest are on the ground, and wait until they are near.
    restless: Vec<usize>,
    /// In the broad phase's order.
    pairs: Vec<Pair>,
    broad_phase: BroadPhase,
    keeps_one_point: bool,
    /// How many contacts there would be if every pair touched at all its points.
    pub most_contacts: usize,
    general_pairs: usize,
}

#[derive(Clone, Copy)]
struct Pair {
    colliders: [usize; 2],
    has_plane: bool,
    /// The shapes cannot touch while the squared distance between their centres is more than this, or the
    /// second's height over the first if that is a plane.
    reach: f32,
    margin: f32,
    kind: Kind,
    /// Among the model's contact pairs.
    index: u32,
    /// The key of its first contact.
    first_key: u32,
    /// Among the pairs that may take the general path.
    rank: u32,
}

/// A contact that at least one lane has.
pub(crate) struct Touch<L> {
    /// Which of the model's contact pairs it belongs to.
    pub pair: usize,
    /// Names it from one step to the next. In this order, contacts of the same two links are together.
    pub key: u32,
    pub contact: Contact<L>,
    /// The direction for the first friction tangent, or zero if any will do.
    pub tangent_hint: Vec3<L>,
}

pub(crate) struct Collision<L: Wide> {
    touches: Vec<Touch<L>>,
    /// Each touch's key and place, sorted.
    order: Vec<(u32, u32)>,
    placed: Vec<Placed<L>>,
    bounds: Vec<Bounds<L>>,
    /// Room for the index of every pair.
    near: Vec<u32>,
    general: General<L>,
}

impl Colliders {
    pub fn new(
        model: &Model,
        pairs: &[ContactPair],
        skeleton: &Skeleton,
        landmarks: &Landmarks,
    ) -> Self {
        let links = |pair: &ContactPair| {
            let [first, second] = pair.geoms.map(|geom| landmarks.geoms[geom.index()].link);
            let jointed = |link: usize| if link < skeleton.first_jointed { GROUND } else { link };
            (jointed(first.min(second)), jointed(first.max(second)), first)
        };
        let mut listed = Vec::from_iter((0..).zip(pairs).filter(|(_, pair)| {
            let (lower, upper, _) = links(pair);
            lower != upper
                && model[pair.geoms[1]].shape.is_solid() | model[pair.geoms[0]].shape.is_solid()
        }));
        // Laws between links are gathered first, while those with the ground are not yet in the way.
        listed.sort_by_key(|(_, pair)| (links(pair).0 == GROUND, links(pair)));

        let mut colliders = Vec::new();
        let mut collider_of = vec![None; model.geoms().len()];
        let (mut most_contacts, mut general_pairs) = (0, 0);
        let mut pairs = Vec::from_iter(listed.into_iter().map(|(index, pair)| {
            let indices = pair.geoms.map(|geom| {
                *collider_of[geom.index()].get_or_insert_with(|| {
                    colliders
                        .push(Collider::new(&model[geom].shape, landmarks.geoms[geom.index()]));
                    colliders.len() - 1
                })
            });
            let [first, second] = indices.map(|index| &colliders[index]);
            let kind = Kind::of_shapes([&first.shape, &second.shape]);
            let (first_key, rank) = (most_contacts as u32, general_pairs as u32);
            most_contacts += most_points(kind, &second.shape);
            general_pairs += usize::from(kind == Kind::General);
            let has_plane = first.shape == Shape::Plane;
            let reach = first.bound + second.bound + pair.margin.max(0.0);
            Pair {
                colliders: indices,
                has_plane,
                reach: if has_plane { reach } else { reach * reach },
                margin: pair.margin,
                kind,
                index,
                first_key,
                rank,
            }
        }));
        let broad_phase = BroadPhase::new(model, skeleton, &colliders, &mut pairs);
        let restless =
            (0..colliders.len()).filter(|&index| !broad_phase.places(&colliders[index])).collect();
        let keeps_one_point = !model.options().has(Feature::MultipleContacts);
        Self {
            colliders,
            restless,
            pairs,
            broad_phase,
            keeps_one_point,
            most_contacts,
            general_pairs,
        }
    }
}

fn most_points(kind: Kind, second: &Shape) -> usize {
    match kind {
        Kind::PlaneSphere
        | Kind::SphereSphere
        | Kind::SphereCapsule
        | Kind::SphereCylinder
        | Kind::SphereBox => 1,
        Kind::PlaneCapsule | Kind::CapsuleCapsule | Kind::CapsuleBox => 2,
        _ => {
            if second.is_solid() {
                4
            } else {
                MOST_POINTS
            }
        }
    }
}

impl<L: Wide> Collision<L> {
    pub fn new(colliders: &Colliders, expected_touches: usize) -> Self {
        Self {
            touches: Vec::with_capacity(expected_touches),
            order: Vec::with_capacity(expected_touches),
            placed: colliders.colliders.iter().map(Collider::unmoved).collect(),
            bounds: colliders.broad_phase.bounds(),
            near: vec![0; colliders.pairs.len()],
            general: General::new(colliders),
        }
    }

    /// In the order of their keys, whatever the other lanes hold.
    #[inline(always)]
    pub fn touches(&self) -> impl Iterator<Item = &Touch<L>> {
        self.order.iter().map(|&(_, place)| &self.touches[place as usize])
    }

    /// Finds the touches, from the links' frames.
    #[inline(always)]
    pub fn collide(&mut self, colliders: &Colliders, link_frames: &[Frame<L>]) {
        for &index in &colliders.restless {
            colliders.colliders[index].place(link_frames, &mut self.placed[index]);
        }
        let near_count = colliders.broad_phase.cull(
            colliders,
            link_frames[GROUND].position,
            (&mut self.placed, &mut self.bounds),
            &mut self.near,
        );
        self.touches.clear();
        for &index in &self.near[..near_count] {
            let pair = &colliders.pairs[index as usize];
            let [first, second] = pair.colliders;
            let a = Solid { collider: &colliders.colliders[first], placed: &self.placed[first] };
            let b = Solid { collider: &colliders.colliders[second], placed: &self.placed[second] };
            let mut found = Found { touches: &mut self.touches, pair };
            if let Some(lanes) = kernels::collide(a, b, &mut found) {
                self.general.collide(colliders, [a, b], link_frames, lanes, &mut found);
            }
        }
        self.order.clear();
        self.order.extend(self.touches.iter().map(|touch| touch.key).zip(0..));
        self.order.sort_unstable();
    }
}

/// Where one pair's contacts go.
struct Found<'a, L> {
    touches: &'a mut Vec<Touch<L>>,
    pair: &'a Pair,
}

impl<L: Wide> Found<'_, L> {
    #[inline(always)]
    fn keep(&mut self, place: usize, contact: Contact<L>, tangent_hint: Vec3<L>) {
        if contact.distance.less(L::splat(self.pair.margin)).any() {
            let key = self.pair.first_key + place as u32;
            self.touches.push(Touch { pair: self.pair.index as usize, key, contact, tangent_hint });
        }
    }

    #[inline(always)]
    fn keep_all<const N: usize>(&mut self, contacts: [Contact<L>; N], tangent_hint: Vec3<L>) {
        for (place, contact) in contacts.into_iter().enumerate() {
            self.keep(place, contact, tangent_hint);
        }
    }
}
