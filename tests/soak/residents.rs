//! A fountain and a sheet that stay for the whole run. In the world's soak they come and go, and would
//! take any leak of their own with them.

use phalanx::glam::{Vec2, Vec3};
use phalanx::{Aabb, Emitter, FluidSettings, RigidBody, Shape, SoftBody, World, WorldSettings};

use crate::heap::{Heap, READINGS};

/// For how many steps each ball hangs from the sheet.
const STAY: u64 = 10;

pub fn soak(heap: &mut Heap, steps: u64) {
    heap.restart();
    let mut world = World::new(WorldSettings::game()).unwrap();
    let sheet = SoftBody::cloth(Vec3::ZERO, Vec2::splat(0.6), [4, 4], 2.0, 1e4).pin([0, 3, 12, 15]);
    let sheet = world.add_soft_body(sheet).unwrap();
    let mut settings = FluidSettings::with_spacing(0.15);
    (settings.gas_constant, settings.most_particles) = (100.0, 50);
    let water = world.add_fluid(settings).unwrap();
    let mut fountain = world.fluid_mut(water).unwrap();
    fountain.set_emitters(&[Emitter::new(Vec3::new(0.3, 0.3, 0.5), Vec3::NEG_Z, 0.15)]).unwrap();
    let below = Aabb::new(Vec3::splat(-100.0), Vec3::new(100.0, 100.0, -1.0));
    fountain.set_drains(&[below]).unwrap();

    let stays = steps.div_ceil(READINGS * STAY);
    for reading in 1..=READINGS {
        for particle in [5, 6, 9, 10].into_iter().cycle().take(stays as usize) {
            let place = world.soft_body(sheet).unwrap().positions()[particle as usize];
            let ball = RigidBody::dynamic().position(place - Vec3::Z * 0.2);
            let ball = world.add_body(ball.collider(Shape::sphere(0.05))).unwrap();
            world.soft_body_mut(sheet).unwrap().attach(particle, ball).unwrap();
            (0..STAY).for_each(|_| world.step());
            world.remove_body(ball).unwrap();
            assert_eq!(world.drain_events().next(), None);
        }
        let (done, live) = (reading * stays * STAY, heap.read());
        let particles = world.fluid(water).unwrap().particle_count();
        assert!(particles > 0);
        if reading.is_multiple_of(5) {
            println!("fountain: {done} steps, {particles} particles, {live} B");
        }
    }
    heap.assert_plateau(0);
}
