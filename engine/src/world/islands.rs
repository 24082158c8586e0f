//! Sets of dynamic bodies that are joined by contacts or joints, and so sleep and wake together.
//!
//! A new link merges two islands at once. A lost link is only counted, because finding out whether
//! it split its island takes a search; that waits until it could matter.

use super::body::BodyInfo;
use super::records::IslandRecord;
use super::slots::{NONE, Slots, enlist, unlist};
use crate::archive::{Checked, ensure};

#[derive(Default)]
pub(super) struct Islands {
    islands: Slots<Island>,
    awake: Vec<u32>,
    /// The kinematic bodies that have a velocity. They are in no island.
    pub moving: Vec<u32>,
    /// Whether the awake islands or their bodies have changed since the schedule last looked.
    pub changed: bool,
}

pub(super) struct Island {
    pub bodies: Vec<u32>,
    /// How many links it has lost since it was last known to be in one piece.
    pub cuts: usize,
    /// Among the awake islands.
    place: u32,
}

impl Islands {
    pub fn awake(&self) -> impl Iterator<Item = (u32, &Island)> {
        self.awake.iter().map(|&index| (index, &self.islands[index]))
    }

    pub fn bodies(&self, island: u32) -> &[u32] {
        &self.islands[island].bodies
    }

    /// Gives a dynamic body an awake island of its own.
    pub fn add(&mut self, body: u32, bodies: &mut Slots<BodyInfo>) {
        let island = self.open();
        self.admit(island, body, bodies);
        bodies[body].is_awake = true;
    }

    /// Takes a body of any kind off the lists.
    pub fn remove(&mut self, body: u32, bodies: &mut Slots<BodyInfo>) {
        let island = std::mem::replace(&mut bodies[body].island, NONE);
        if island == NONE {
            return self.set_moving(body, false, bodies);
        }
        let place = std::mem::replace(&mut bodies[body].place, NONE);
        if let Some(moved) = unlist(&mut self.islands[island].bodies, place) {
            bodies[moved].place = place;
        }
        bodies[body].is_awake = false;
        self.changed = true;
        if self.islands[island].bodies.is_empty() {
            self.close(island);
        }
    }

    pub fn set_moving(&mut self, body: u32, is_moving: bool, bodies: &mut Slots<BodyInfo>) {
        let was_moving = std::mem::replace(&mut bodies[body].is_awake, is_moving);
        if is_moving && !was_moving {
            bodies[body].place = enlist(&mut self.moving, body);
        } else if was_moving && !is_moving {
            let place = bodies[body].place;
            if let Some(moved) = unlist(&mut self.moving, place) {
                bodies[moved].place = place;
            }
        }
    }

    /// Notes a new link between two awake bodies. It joins nothing unless both are dynamic.
    pub fn link(&mut self, ends: [u32; 2], bodies: &mut Slots<BodyInfo>) {
        let [mut larger, mut smaller] = ends.map(|body| bodies[body].island);
        if larger == smaller || larger == NONE || smaller == NONE {
            return;
        }
        if self.islands[larger].bodies.len() < self.islands[smaller].bodies.len() {
            (larger, smaller) = (smaller, larger);
        }
        let absorbed = self.close(smaller);
        self.islands[larger].cuts += absorbed.cuts;
        for body in absorbed.bodies {
            self.admit(larger, body, bodies);
        }
    }

    /// Notes that a link is gone.
    pub fn cut(&mut self, ends: [u32; 2], bodies: &Slots<BodyInfo>) {
        if ends.iter().all(|&body| bodies[body].is_dynamic()) {
            self.islands[bodies[ends[0]].island].cuts += 1;
        }
    }

    /// Replaces an awake island with its connected parts. `linked` lists a body's neighbours.
    pub fn split(
        &mut self,
        island: u32,
        bodies: &mut Slots<BodyInfo>,
        linked: impl Fn(u32, &BodyInfo, &mut Vec<u32>),
    ) {
        let members = self.close(island).bodies;
        for &body in &members {
            bodies[body].island = NONE;
        }
        let mut found = Vec::new();
        for seed in members {
            if bodies[seed].island != NONE {
                continue;
            }
            let part = self.open();
            found.push(seed);
            while let Some(body) = found.pop() {
                if bodies[body].is_dynamic() && bodies[body].island == NONE {
                    self.admit(part, body, bodies);
                    linked(body, &bodies[body], &mut found);
                }
            }
        }
    }

    /// Wakes an island or puts it to sleep, with its bodies.
    pub fn set_awake(&mut self, island: u32, is_awake: bool, bodies: &mut Slots<BodyInfo>) {
        self.delist(island);
        if is_awake {
            self.islands[island].place = enlist(&mut self.awake, island);
        }
        for &body in &self.islands[island].bodies {
            bodies[body].is_awake = is_awake;
        }
    }

    /// The awake ones come first, in their order.
    pub fn stored(&self) -> Vec<IslandRecord> {
        let mut asleep = Vec::from_iter(self.islands.iter().filter(|(_, it)| it.place == NONE));
        // Their slots mean nothing, so equal worlds must not differ by them.
        asleep.sort_unstable_by_key(|(_, island)| island.bodies[0]);
        let records = self.awake().chain(asleep).map(|(_, island)| IslandRecord {
            bodies: island.bodies.clone(),
            cuts: island.cuts.try_into().unwrap_or(u32::MAX),
            is_awake: island.place != NONE,
        });
        records.collect()
    }

    pub fn restore(
        &mut self,
        records: &[IslandRecord],
        bodies: &mut Slots<BodyInfo>,
    ) -> Checked<()> {
        const RULE: &str = "each dynamic body must be in one island, and each island have one";

        let is_loose = |body: &BodyInfo| body.is_dynamic() && body.island == NONE;
        for record in records {
            ensure(!record.bodies.is_empty(), RULE)?;
            let island = self.open();
            for &body in &record.bodies {
                ensure(bodies.get(body).is_some_and(is_loose), RULE)?;
                self.admit(island, body, bodies);
            }
            self.islands[island].cuts = record.cuts as usize;
            self.set_awake(island, record.is_awake, bodies);
        }
        ensure(!bodies.iter().any(|(_, body)| is_loose(body)), RULE)
    }

    fn open(&mut self) -> u32 {
        let island = self.islands.insert(Island { bodies: Vec::new(), cuts: 0, place: NONE });
        self.islands[island].place = enlist(&mut self.awake, island);
        self.changed = true;
        island
    }

    fn close(&mut self, island: u32) -> Island {
        self.delist(island);
        self.islands.remove(island)
    }

    fn delist(&mut self, island: u32) {
        self.changed = true;
        let place = std::mem::replace(&mut self.islands[island].place, NONE);
        if let Some(moved) = (place != NONE).then(|| unlist(&mut self.awake, place)).flatten() {
            self.islands[moved].place = place;
        }
    }

    fn admit(&mut self, island: u32, body: u32, bodies: &mut Slots<BodyInfo>) {
        bodies[body].island = island;
        bodies[body].place = enlist(&mut self.islands[island].bodies, body);
    }
}
