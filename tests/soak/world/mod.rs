//! A world with a small population of everything, which is changed at random between its steps.

mod bodies;
mod checks;
mod dice;
mod figures;
mod joints;
mod particles;

use std::collections::{BTreeMap, HashSet};

use phalanx::glam::{Quat, Vec3};
use phalanx::{
    BodyHandle, ColliderHandle, FluidHandle, InstanceHandle, JointHandle, RigidBody, SensorHandle,
    Shape, SoftBodyHandle, World, WorldError, WorldSettings,
};

use crate::heap::{Heap, READINGS};
use dice::{Dice, Roster};
use figures::Figures;

/// Whether there was anything to change, unless the world refused.
type Outcome = Result<bool, WorldError>;
type Change = fn(&mut Churn) -> Outcome;

/// Each kind of change, with its relative frequency.
const CHANGES: &[(&str, u32, Change)] = &[
    ("add a body", 12, Churn::add_body),
    ("remove a body", 4, Churn::remove_body),
    ("add a collider", 3, Churn::add_collider),
    ("remove a collider", 3, Churn::remove_collider),
    ("change a body", 12, Churn::change_body),
    ("add a joint", 8, Churn::add_joint),
    ("remove a joint", 2, Churn::remove_joint),
    ("drive a joint", 8, Churn::drive_joint),
    ("add a sensor", 4, Churn::add_sensor),
    ("remove a sensor", 2, Churn::remove_sensor),
    ("add a soft body", 2, Churn::add_soft_body),
    ("remove a soft body", 2, Churn::remove_soft_body),
    ("change a soft body", 8, Churn::change_soft_body),
    ("add a fluid", 1, Churn::add_fluid),
    ("remove a fluid", 2, Churn::remove_fluid),
    ("change a fluid", 8, Churn::change_fluid),
    ("spawn a model", 1, Churn::spawn),
    ("despawn a model", 3, Churn::despawn),
    ("change a model", 6, Churn::change_instance),
    ("add or remove a ragdoll", 1, Churn::toggle_ragdoll),
    ("pose a ragdoll", 4, Churn::pose_ragdoll),
    ("change the settings", 1, Churn::change_settings),
    ("query", 6, Churn::query),
];

struct Churn {
    world: World,
    dice: Dice,
    bodies: Roster<BodyHandle>,
    colliders: Roster<ColliderHandle>,
    joints: Roster<JointHandle>,
    sensors: Roster<SensorHandle>,
    soft_bodies: Roster<SoftBodyHandle>,
    fluids: Roster<FluidHandle>,
    instances: Roster<InstanceHandle>,
    figures: Figures,
    /// The contacts and overlaps that have begun and not ended.
    open: HashSet<[ColliderHandle; 2]>,
    /// For each kind of change, how many were made and how many were refused.
    tally: BTreeMap<&'static str, [u64; 2]>,
    breakages: u64,
    events: u64,
    sleeping_body_steps: u64,
}

pub fn soak(heap: &mut Heap, seed: u64, steps: u64) {
    let figures = Figures::load();
    heap.restart();
    let mut churn = Churn::new(seed, figures);
    let stretch = steps.div_ceil(READINGS);
    for reading in 1..=READINGS {
        let mut peak = 0;
        for _ in 0..stretch {
            churn.step();
            peak = peak.max(heap.live());
        }
        // The population's own memory swings widely, and would hide a leak.
        churn.clear();
        let (done, kept) = (reading * stretch, heap.read());
        println!("{done} steps: {peak} B at most, {kept} B once emptied");
    }
    churn.report();
    // Pools keep the size of the largest crowd so far, and that record is still broken now and then.
    heap.assert_plateau(10);
}

impl Churn {
    fn new(seed: u64, figures: Figures) -> Self {
        let mut world = World::new(WorldSettings::game()).unwrap();
        world.add_body(pen()).unwrap();
        Self {
            world,
            dice: Dice::new(seed),
            bodies: Roster::new(12),
            colliders: Roster::new(4),
            joints: Roster::new(5),
            sensors: Roster::new(6),
            soft_bodies: Roster::new(2),
            fluids: Roster::new(2),
            instances: Roster::new(1),
            figures,
            open: HashSet::new(),
            tally: CHANGES.iter().map(|&(name, ..)| (name, [0; 2])).collect(),
            breakages: 0,
            events: 0,
            sleeping_body_steps: 0,
        }
    }

    fn step(&mut self) {
        while self.dice.one_in(3) {
            self.change();
        }
        self.break_joints();
        if self.dice.one_in(8) {
            self.world.advance(self.world.settings().timestep).unwrap();
        } else {
            self.world.step();
        }
        self.follow_events();
        self.assert_finite();
        self.sleeping_body_steps += self.world.bodies().filter(|b| b.is_sleeping()).count() as u64;
    }

    fn change(&mut self) {
        let mut lots = CHANGES.iter().flat_map(|change| (0..change.1).map(move |_| change));
        let lot = self.dice.below(lots.clone().count());
        let &(name, _, change) = lots.nth(lot).unwrap();
        let before = self.world.state_hash();
        let outcome = change(self);
        let [made, refused] = self.tally.get_mut(name).unwrap();
        match outcome {
            Ok(is_made) => *made += u64::from(is_made),
            Err(error) => {
                assert_eq!(self.world.state_hash(), before, "{name} was refused: {error}");
                *refused += 1;
            }
        }
        self.forget_the_removed();
    }

    /// A removal can take other things with it, such as a body's joints.
    fn forget_the_removed(&mut self) {
        let world = &self.world;
        self.bodies.sift(|handle| world.body(handle).is_ok());
        self.colliders.sift(|handle| world.collider(handle).is_ok());
        self.joints.sift(|handle| world.joint(handle).is_ok());
        self.sensors.sift(|handle| world.sensor(handle).is_ok());
        self.soft_bodies.sift(|handle| world.soft_body(handle).is_ok());
        self.fluids.sift(|handle| world.fluid(handle).is_ok());
        self.instances.sift(|handle| world.instance(handle).is_ok());
    }

    fn change_settings(&mut self) -> Outcome {
        let mut settings = *self.world.settings();
        settings.timestep = self.dice.choose([1.0 / 60.0, 0.01]);
        settings.substeps = self.dice.choose([2, 4]);
        settings.contact_iterations = self.dice.choose([1, 2]);
        settings.gravity = self.dice.vector(1.0) + Vec3::NEG_Z * 9.0;
        settings.sleeping = !self.dice.one_in(4);
        (settings.sleep_delay, settings.sleep_speed) = self.dice.choose([(0.05, 0.5), (0.5, 0.05)]);
        self.world.set_settings(settings).map(|()| true)
    }

    /// Removes all but the pen, which must end every contact that began.
    fn clear(&mut self) {
        let world = &mut self.world;
        self.figures.remove_ragdoll(world);
        self.instances.live().for_each(|handle| world.despawn(handle).unwrap());
        self.bodies.live().for_each(|handle| world.remove_body(handle).unwrap());
        self.soft_bodies.live().for_each(|handle| world.remove_soft_body(handle).unwrap());
        self.fluids.live().for_each(|handle| world.remove_fluid(handle).unwrap());
        world.step();
        self.forget_the_removed();
        self.follow_events();
        assert_eq!((self.world.body_count(), self.world.joints().count()), (1, 0));
        assert_eq!((self.sensors.live().count(), self.open.len()), (0, 0));
    }

    fn report(&self) {
        for (name, [made, refused]) in &self.tally {
            println!("{name}: {made} made, {refused} refused");
            assert!(*made > 0, "the run is too short to {name}");
        }
        println!("{} joints broken", self.breakages);
        println!("{} events, {} body-steps asleep", self.events, self.sleeping_body_steps);
        assert!(self.events > 0 && self.sleeping_body_steps > 0);
    }
}

/// A floor and four walls, which keep the population together.
fn pen() -> RigidBody {
    let wall = |inward: Vec3| {
        let rotation = Quat::from_rotation_arc(Vec3::Z, inward);
        phalanx::Collider::new(Shape::Plane).position(inward * -2.5).rotation(rotation)
    };
    let walls = [Vec3::X, Vec3::NEG_X, Vec3::Y, Vec3::NEG_Y].map(wall);
    walls.into_iter().fold(RigidBody::fixed().collider(Shape::Plane), RigidBody::collider)
}
