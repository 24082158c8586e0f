//! Finding the members of a crowd that may touch in a substep.

use phalanx_simd::{Lanes, Mask, Pack, Quad, Row, vectorize};

use super::{Crowd, Member};
use crate::shape::Aabb;
use crate::world::parallel::for_each;
use crate::world::particles::Hash;

/// Two balls keep at least this many times the larger's radius apart, so that a small one cannot slip
/// through the holes between large ones.
const BARRIER: f32 = 1.6;

/// Particles of one body that are within this many contact distances at rest are neighbours in its
/// mesh, and do not collide.
const NEIGHBOURLY: f32 = 1.5;

/// So many of the largest balls may be left out of the grid, and tried against every pack instead.
/// Otherwise a coarse body would make the cells too large for a fine one.
const MOST_GIANTS: usize = 1024;

const PACKS_A_TASK: usize = 64;

impl Crowd {
    /// Finds the pairs afresh, unless the last ones still hold all that can touch in this substep.
    /// `remaining` is the time from its start to the end of the round.
    pub(super) fn update_pairs<L: Lanes>(&mut self, span: f32, remaining: f32) {
        let drifts = self.members.iter().map(|it| it.position + it.velocity * span - it.listed_at);
        if self.margin.is_some_and(|margin| spread(drifts) <= margin) {
            return;
        }
        let speed = spread(self.members.iter().map(|member| member.velocity));
        let radii = self.members.iter().map(|member| member.radius);
        let (largest, smallest) =
            (radii.clone().fold(0.0, f32::max), radii.clone().fold(f32::INFINITY, f32::min));
        let halves = std::iter::successors(Some(largest), |&radius| {
            let count_giants = || radii.clone().filter(|&own| own > radius / 2.0).count();
            (radius / 2.0 > smallest && count_giants() <= MOST_GIANTS).then_some(radius / 2.0)
        });
        let widest = 2.0 * halves.take(8).last().unwrap_or(largest);
        // A margin for the whole round saves searches, unless it is so wide that each is slow.
        let lasting = speed * remaining + 0.1 * widest;
        let margin =
            if lasting < widest { lasting } else { (speed * span).max(widest).min(4.0 * widest) };
        self.members.iter_mut().for_each(|member| member.listed_at = member.position);
        self.margin = Some(margin);
        self.find_pairs::<L>(widest, margin);
    }

    fn find_pairs<L: Lanes>(&mut self, widest: f32, margin: f32) {
        let bounds = Aabb::around(self.members.iter().map(|member| member.position));
        let hash = Hash::new(&bounds, self.members.len(), widest + margin);
        self.grid.buckets.clear();
        self.grid.buckets.extend(self.members.iter().map(|member| hash.bucket(member.position)));
        self.grid.hash = hash;
        self.grid.sort();
        self.sorted.clear();
        self.sorted.extend(self.grid.order().iter().map(|&member| {
            let Member { position, radius, rest, party, .. } = self.members[member as usize];
            [Quad::new(position, radius), Quad::new(rest, party as f32)]
        }));
        self.giants.clear();
        self.giants
            .extend((0..self.sorted.len()).filter(|&at| 2.0 * self.sorted[at][0].extra() > widest));
        let packs = self.members.len().div_ceil(Pack::WIDTH);
        self.sorted.resize(packs * Pack::WIDTH, [Quad([f32::NAN; 4]); 2]);
        self.pairs.resize_with(packs.div_ceil(PACKS_A_TASK), Vec::new);
        let (grid, sorted, giants) = (&self.grid, &self.sorted[..], &self.giants);
        for_each(self.pairs.iter_mut().enumerate(), |(task, pairs)| {
            pairs.clear();
            for pack in task * PACKS_A_TASK..packs.min((task + 1) * PACKS_A_TASK) {
                let (end, is_giant) =
                    ((pack + 1) * Pack::WIDTH, |at: usize| 2.0 * sorted[at][0].extra() > widest);
                let near = grid.near(pack).into_iter().flat_map(|run| run.start..run.end.min(end));
                let mut add = |own: usize, other: usize, is_listed: bool| {
                    pairs.extend(is_listed.then_some([own as u32, other as u32]));
                };
                vectorize!(
                    L,
                    touching::<L>(pack, near, (sorted, margin), |own, other| {
                        add(own, other, own > other && !is_giant(own) && !is_giant(other));
                    })
                );
                vectorize!(
                    L,
                    touching::<L>(pack, giants.iter().copied(), (sorted, margin), |own, other| {
                        add(own, other, own > other || !is_giant(own));
                    })
                );
            }
        });
    }
}

/// No two of the vectors differ by more.
fn spread(vectors: impl Iterator<Item = glam::Vec3>) -> f32 {
    let bounds = Aabb::around(vectors);
    bounds.min.distance(bounds.max)
}

#[inline(always)]
pub(in crate::world::soft) fn contact_distance<L: Lanes>(first: L, second: L) -> L {
    (first + second).max(first.max(second) * BARRIER)
}

/// Hands over each pair of a ball of the pack and one of `others` that are within `margin` of touching.
#[inline(always)]
fn touching<L: Lanes>(
    pack: usize,
    others: impl Iterator<Item = usize>,
    (sorted, margin): (&[[Quad; 2]], f32),
    mut found: impl FnMut(usize, usize),
) {
    let first = pack * Pack::WIDTH;
    let (mut balls, mut homes) =
        ([Row::<L>::default(); Pack::WIDTH], [Row::<L>::default(); Pack::WIDTH]);
    for part in 0..L::PARTS {
        balls[part] = Row::read(part, |lane| sorted[first + lane][0]);
        homes[part] = Row::read(part, |lane| sorted[first + lane][1]);
    }
    for other in others {
        let (ball, home) = (Row::<L>::splat(&sorted[other][0]), Row::<L>::splat(&sorted[other][1]));
        for part in 0..L::PARTS {
            let contact = contact_distance(balls[part].extra, ball.extra);
            let (reach, kin) = (contact + L::splat(margin), contact * NEIGHBOURLY);
            let is_near = (balls[part].vector - ball.vector).length_squared().less(reach * reach);
            let is_kin = homes[part].extra.equal(home.extra)
                & (homes[part].vector - home.vector).length_squared().less(kin * kin);
            for lane in (is_near & !is_kin).lanes() {
                found(first + part * L::WIDTH + lane, other);
            }
        }
    }
}
