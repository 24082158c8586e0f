//! Which bodies and constraints share a pack, and which packs a task.
//!
//! Awake islands are gathered into groups. Small ones share a group, and so share lanes; a group
//! goes through all its substeps while it is in cache. Within a group a colour is a run of packs.
//! None of this affects the result, and it is redone only when its inputs change.

use std::ops::Range;

use phalanx_simd::Pack;

use crate::world::World;
use crate::world::body::{BodyKind, GROUND};
use crate::world::colors::OVERFLOW;
use crate::world::contacts::CORE;
use crate::world::joints::JointInfo;
use crate::world::parallel::map_chunks;

/// A group is closed once it has this many bodies. Their constraints then about fill an L2 cache.
const GROUP_BODIES: usize = 256;

const PAIRS_A_TASK: usize = 4096;

/// The bodies or constraints in a pack's lanes. Vacant lanes have index zero.
#[derive(Clone, Copy, Default)]
pub(super) struct Seats {
    pub items: [u32; Pack::WIDTH],
    /// A bit for each lane that is taken.
    pub taken: u8,
}

/// A pack of bodies.
#[derive(Clone, Copy, Default)]
pub(super) struct BodySeats {
    pub seats: Seats,
    /// How far each may stray in a step, and where its velocity said that it would go.
    pub leeway: Pack,
    pub course: [Pack; 3],
    /// A bit for each lane that has strayed further.
    pub strayed: u8,
}

/// A pack of constraints, and the two bodies of each.
#[derive(Clone, Copy, Default)]
pub(super) struct ConstraintSeats {
    pub seats: Seats,
    pub bodies: [[u32; Pack::WIDTH]; 2],
    /// A bit for each lane whose body is dynamic.
    pub dynamic: [u8; 2],
    /// Whether any of its bodies is kinematic.
    pub has_kinematic: bool,
    /// The first lane's, which is the least.
    pub kind: u8,
}

/// A constraint that is to be seated.
#[derive(Clone, Copy)]
pub(super) struct Item {
    pub index: u32,
    pub bodies: [u32; 2],
    pub body_kinds: [BodyKind; 2],
    pub color: u8,
    /// Within a colour, constraints are sorted by this.
    pub kind: u8,
}

/// One family of constraints, in packs.
#[derive(Default)]
pub(super) struct Seating {
    pub packs: Vec<ConstraintSeats>,
    /// For each group, its colours' packs in order.
    pub colors: Vec<Vec<Range<usize>>>,
}

pub(super) struct Schedule {
    /// How many lanes a pack has.
    width: usize,
    pub bodies: Vec<BodySeats>,
    /// Each group's packs of bodies.
    pub groups: Vec<Range<usize>>,
    pub joints: Seating,
    pub contacts: Seating,
    /// Every awake dynamic body, by group.
    pub awake: Vec<u32>,
    /// By body. It means nothing for those that are not awake and dynamic.
    group_of: Vec<u32>,
}

impl Schedule {
    pub fn new(width: usize) -> Self {
        Self {
            width,
            bodies: Vec::new(),
            groups: Vec::new(),
            joints: Seating::default(),
            contacts: Seating::default(),
            awake: Vec::new(),
            group_of: Vec::new(),
        }
    }

    pub fn seat_bodies(&mut self, world: &World) {
        self.bodies.clear();
        self.groups.clear();
        self.awake.clear();
        let mut start = 0;
        for (_, island) in world.islands.awake() {
            self.awake.extend(&island.bodies);
            if self.awake.len() - start >= GROUP_BODIES {
                start = self.close_group(world, start);
            }
        }
        if self.awake.len() > start {
            self.close_group(world, start);
        }
    }

    fn close_group(&mut self, world: &World, start: usize) -> usize {
        let members = &mut self.awake[start..];
        // Rows in order are read faster, and split among threads as the constraints do.
        members.sort_unstable();
        let rows = members.last().map_or(0, |&body| body as usize + 1);
        self.group_of.resize(self.group_of.len().max(rows), 0);
        let first = self.bodies.len();
        for pack in members.chunks(self.width) {
            let mut seats = BodySeats::default();
            for &body in pack {
                self.group_of[body as usize] = self.groups.len() as u32;
                seats.leeway.0[seats.seats.take(body)] = CORE * world.bodies[body].inner_radius;
            }
            self.bodies.push(seats);
        }
        self.groups.push(first..self.bodies.len());
        self.awake.len()
    }

    /// Contacts with the most points come first, so that a pack's lanes have about as many.
    pub fn seat_contacts(&mut self, world: &World) {
        let chunks = map_chunks(&world.pairs.active, PAIRS_A_TASK, |pairs| {
            let (mut items, mut overflowing) = (Vec::with_capacity(pairs.len()), Vec::new());
            for (slot, pair) in world.pairs.each(pairs) {
                for index in world.contacts.chain(pair.first_contact) {
                    let link = world.contacts.links[index as usize];
                    let (bodies, body_kinds, color) = (pair.bodies, pair.kinds, link.color);
                    let item =
                        Item { index, bodies, body_kinds, color, kind: 4 - link.point_count };
                    if color == OVERFLOW {
                        overflowing.push((slot, item))
                    } else {
                        items.push(item)
                    }
                }
            }
            (items, overflowing)
        });
        let (items, overflowing): (Vec<_>, Vec<_>) = chunks.into_iter().unzip();
        let (mut items, mut overflowing) = (items.concat(), overflowing.concat());
        // These share bodies, so their order counts. That of the active pairs changes unannounced.
        overflowing.sort_by_key(|&(slot, _)| slot);
        items.extend(overflowing.into_iter().map(|(_, item)| item));
        let mut seating = std::mem::take(&mut self.contacts);
        self.seat(&items, true, &mut seating);
        self.contacts = seating;
    }

    pub fn seat_joints(&mut self, world: &World) {
        let mut items = Vec::new();
        let awake = if world.joints.infos.len() == 0 { &[] } else { &self.awake[..] };
        for &body in awake {
            for &index in &world.bodies[body].joints {
                let JointInfo { bodies, color, layout, .. } = world.joints.infos[index];
                // Each is listed by its last dynamic body.
                if body == bodies[1] || !world.bodies[bodies[1]].is_dynamic() {
                    items.extend(layout.map(|kind| Item {
                        index,
                        bodies,
                        body_kinds: bodies.map(|body| world.bodies[body].kind),
                        color,
                        kind: kind as u8,
                    }));
                }
            }
        }
        let mut seating = std::mem::take(&mut self.joints);
        self.seat(&items, false, &mut seating);
        self.joints = seating;
    }

    /// Sorts constraints by group, colour and kind, and fills packs with them.
    fn seat(&self, items: &[Item], mixes_kinds: bool, seating: &mut Seating) {
        const COLORS: usize = OVERFLOW as usize + 1;
        let kinds = items.iter().map(|item| usize::from(item.kind) + 1).max().unwrap_or(1);
        let keys: Vec<usize> = Vec::from_iter(items.iter().map(|item| {
            let body = item.bodies[usize::from(item.body_kinds[0] != BodyKind::Dynamic)];
            let group = self.group_of[body as usize] as usize;
            (group * COLORS + usize::from(item.color)) * kinds + usize::from(item.kind)
        }));

        seating.packs.clear();
        seating.colors.clear();
        seating.colors.resize(self.groups.len(), Vec::new());
        let (mut last_key, mut group) = (None, 0);
        for place in counting_sort(&keys, self.groups.len() * COLORS * kinds) {
            let (item, key) = (&items[place as usize], keys[place as usize]);
            let color_key = key - usize::from(item.kind);
            let is_new_color =
                item.color == OVERFLOW || last_key.is_none_or(|last| last < color_key);
            let is_full = seating.packs.last().is_none_or(|pack| pack.seats.count() == self.width);
            if is_new_color {
                group = key / kinds / COLORS;
                seating.colors[group].push(seating.packs.len()..seating.packs.len());
            }
            if is_new_color || is_full || (!mixes_kinds && last_key != Some(key)) {
                let bodies = [[GROUND; Pack::WIDTH]; 2];
                seating.packs.push(ConstraintSeats {
                    bodies,
                    kind: item.kind,
                    ..Default::default()
                });
            }
            if let (Some(color), Some(pack)) =
                (seating.colors[group].last_mut(), seating.packs.last_mut())
            {
                pack.take(item);
                color.end = seating.packs.len();
            }
            last_key = Some(key);
        }
    }
}

impl Seats {
    fn count(&self) -> usize {
        self.taken.trailing_ones() as usize
    }

    fn take(&mut self, item: u32) -> usize {
        let lane = self.count();
        self.items[lane] = item;
        self.taken |= 1 << lane;
        lane
    }
}

impl ConstraintSeats {
    fn take(&mut self, item: &Item) {
        let lane = self.seats.take(item.index);
        for (side, body) in item.bodies.into_iter().enumerate() {
            self.bodies[side][lane] = body;
            self.dynamic[side] |= u8::from(item.body_kinds[side] == BodyKind::Dynamic) << lane;
            self.has_kinematic |= item.body_kinds[side] == BodyKind::Kinematic;
        }
    }
}

/// The places of `keys` in ascending order, and in their own order where they are equal.
fn counting_sort(keys: &[usize], limit: usize) -> Vec<u32> {
    let mut starts = vec![0_u32; limit];
    keys.iter().for_each(|&key| starts[key] += 1);
    let mut total = 0;
    for start in &mut starts {
        total += std::mem::replace(start, total);
    }
    let mut order = vec![0; keys.len()];
    for (place, &key) in (0..).zip(keys) {
        order[starts[key] as usize] = place;
        starts[key] += 1;
    }
    order
}
