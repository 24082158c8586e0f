//! Forces at rest, and rays.

use phalanx::glam::Vec3;
use phalanx::{Batch, BatchError, Field, Object, Scanner};

use crate::support::*;

#[test]
fn at_rest_the_sensors_and_the_contact_forces_read_the_weights() {
    let model = load(
        r#"<worldbody><geom type="plane" size="1 1 1"/>
             <body pos="0 0 0.1"><freejoint/><geom type="box" size="0.1 0.1 0.1" mass="3"/>
               <site name="sole" type="box" size="0.2 0.2 0.01" pos="0 0 -0.1"/>
               <body pos="0 0 0.3"><inertial mass="2" pos="0.05 0 0" diaginertia="1 1 1"/><site name="neck"/></body>
             </body></worldbody>
           <sensor><accelerometer site="neck"/><touch site="sole"/><force site="neck"/><torque site="neck"/></sensor>"#,
    );
    let mut batch = Batch::new(&model, 1).unwrap();
    run_for(&mut batch, 2.0);
    let expected = [0.0, 0.0, 1.0, 5.0, 0.0, 0.0, 2.0, 0.0, -0.1, 0.0].map(|mass| mass * GRAVITY);
    assert_all_near(&batch.get(Field::Sensordata), &expected, 0.05, "sensordata");
    assert_within(vector(&batch.get(Field::ContactForce), 1).z, 5.0 * GRAVITY, 1e-3);
}

/// A tilted drone with a leg under it, 3 m over a ramp that rises by 1 m in 4, beside a wall.
fn drone() -> (Batch, Scanner) {
    let model = load(
        r#"<asset><hfield name="ramp" nrow="2" ncol="2" elevation="0 1 0 1" size="2 2 1 1"/></asset>
           <worldbody><geom type="hfield" hfield="ramp"/><geom type="box" size="1 9 9" pos="6 0 0" group="1"/>
             <body name="drone" pos="0 0 3" euler="0.3 0 0"><freejoint/><geom size="0.1"/>
               <body><geom size="0.5" pos="0 0 -1"/></body></body></worldbody>"#,
    );
    (Batch::new(&model, 9).unwrap(), Scanner::new(Object::Body(model.body_id("drone").unwrap())))
}

fn scan(batch: &Batch, scanner: &Scanner) -> Vec<f32> {
    let mut distances = vec![0.0; batch.worlds() * scanner.ray_count()];
    batch.scan(scanner, &mut distances).unwrap();
    distances
}

#[test]
fn a_level_scan_reads_the_terrain_under_each_world() {
    let (mut batch, scanner) = drone();
    let mut positions = batch.get(Field::Qpos);
    positions.chunks_mut(7).zip(0_u8..).for_each(|(row, world)| row[0] = f32::from(world) / 10.0);
    batch.set(Field::Qpos, &positions).unwrap();
    let rays = [0.0, -1.0, -3.0].into_iter();
    let scanner =
        rays.fold(scanner.level().only_ground(), |all, x| all.ray(Vec3::X * x, Vec3::NEG_Z));
    let expected =
        positions.chunks(7).flat_map(|row| [2.5 - row[0] / 4.0, 2.75 - row[0] / 4.0, -1.0]);
    assert_all_near(&scan(&batch, &scanner), &Vec::from_iter(expected), 1e-5, "heights");
}

#[test]
fn a_lidar_meets_other_bodies_within_its_range_and_groups() {
    let (batch, scanner) = drone();
    let lidar = scanner.ray(Vec3::ZERO, Vec3::NEG_Z * 7.0).ray(Vec3::ZERO, Vec3::X);
    for (scanner, expected) in [
        (lidar.clone(), [0.5, 5.0]),
        (lidar.clone().range(4.0), [0.5, -1.0]),
        (lidar.clone().only_groups(&[1]), [-1.0, 5.0]),
    ] {
        assert_all_near(&scan(&batch, &scanner), &expected.repeat(9), 1e-5, "distances");
    }
    let blind = lidar.ray(Vec3::ZERO, Vec3::ZERO);
    assert!(matches!(batch.scan(&blind, &mut [0.0; 27]), Err(BatchError::Scanner(_))));
}

#[test]
fn a_ray_from_under_the_terrain_goes_as_far_as_its_way_out() {
    let (batch, _) = drone();
    let directions = [Vec3::Z, Vec3::NEG_Z, Vec3::X, Vec3::NEG_X].into_iter();
    let scanner = Scanner::new(Object::Body(batch.model().body_id("drone").unwrap())).level();
    let scanner = directions.fold(scanner, |all, direction| all.ray(Vec3::Z * -2.75, direction));
    assert_all_near(&scan(&batch, &scanner), &[0.25, 1.25, 2.0, 1.0].repeat(9), 1e-5, "distances");
}
