//! Jacobians against finite differences of the poses, and against the bodies' velocities.

use phalanx::glam::{Quat, Vec3};
use phalanx::{Batch, BodyId, Field, JointKind, Model};
use scenes::{all_models, mid_episode};

use crate::support::{assert_all_near, largest, vector};

const POINT: Vec3 = Vec3::new(0.2, 0.1, -0.15);

fn quaternion(w_first: &[f32]) -> Quat {
    Quat::from_xyzw(w_first[1], w_first[2], w_first[3], w_first[0])
}

/// Moves the positions along one degree of freedom. A quaternion turns about its own axes.
fn displaced(model: &Model, positions: &[f32], dof: usize, amount: f32) -> Vec<f32> {
    let joint = model.joints().iter().rfind(|joint| joint.first_dof <= dof).unwrap();
    let slides = match joint.kind {
        JointKind::Free => 3,
        JointKind::Ball => 0,
        _ => 1,
    };
    let (mut positions, place) = (positions.to_vec(), dof - joint.first_dof);
    if place < slides {
        positions[joint.first_coordinate + place] += amount;
    } else {
        let stored = &mut positions[joint.first_coordinate + slides..][..4];
        let turn = Quat::from_axis_angle(Vec3::AXES[place - slides], amount);
        let [x, y, z, w] = (quaternion(stored) * turn).to_array();
        stored.copy_from_slice(&[w, x, y, z]);
    }
    positions
}

/// For each world, where the body has its [`POINT`] and how it is turned.
fn poses(batch: &Batch, body: BodyId) -> Vec<(Vec3, Quat)> {
    let (positions, rotations) = (batch.get(Field::Xpos), batch.get(Field::Xquat));
    let pose = |world| {
        let index = world * batch.model().bodies().len() + body.index();
        let rotation = quaternion(&rotations[4 * index..]);
        (vector(&positions, index) + rotation * POINT, rotation)
    };
    (0..batch.worlds()).map(pose).collect()
}

fn jacobians(batch: &Batch, body: BodyId) -> Vec<f32> {
    let mut out = vec![f32::NAN; batch.worlds() * 6 * batch.model().dof_count()];
    batch.jacobian(body, POINT, &mut out).unwrap();
    out
}

#[test]
fn each_column_is_the_rate_at_which_its_joint_moves_the_body() {
    let nudge = 0.01;
    for model in all_models() {
        let (batch, dofs) = (mid_episode(Batch::new(&model, 1).unwrap()), model.dof_count());
        let positions = batch.get(Field::Qpos);
        // Each world of these has moved along one degree of freedom.
        let [behind, ahead] = [-nudge, nudge].map(|amount| {
            let rows = (0..dofs).flat_map(|dof| displaced(&model, &positions, dof, amount));
            let mut moved = Batch::new(&model, dofs).unwrap();
            moved.set(Field::Qpos, &rows.collect::<Vec<_>>()).unwrap();
            moved
        });
        for body in model.body_ids() {
            let jacobian = jacobians(&batch, body);
            let ends = poses(&behind, body).into_iter().zip(poses(&ahead, body));
            for (dof, (from, to)) in ends.enumerate() {
                let change = [to.0 - from.0, 2.0 * (to.1 * from.1.conjugate()).xyz()];
                let rates = change.map(|change| (change / (2.0 * nudge)).to_array()).concat();
                let column: Vec<_> = jacobian[dof..].iter().step_by(dofs).copied().collect();
                let what = format!("dof {dof} on {body:?} of {}", model.name());
                assert_all_near(&column, &rates, 1e-4, &what);
            }
        }
    }
}

#[test]
fn a_jacobian_times_the_joint_velocities_is_the_bodys_velocity() {
    for model in all_models() {
        let batch = mid_episode(Batch::new(&model, 11).unwrap());
        let [speeds, velocities, centers] =
            [Field::Qvel, Field::Cvel, Field::SubtreeCom].map(|field| batch.get(field));
        let (dofs, bodies) = (model.dof_count(), model.bodies().len());
        let mut root = BodyId::WORLD;
        for body in model.body_ids() {
            if model[body].parent == BodyId::WORLD {
                root = body;
            }
            let jacobians = jacobians(&batch, body);
            for (world, (point, _)) in poses(&batch, body).into_iter().enumerate() {
                let speeds = &speeds[world * dofs..][..dofs];
                let rows = jacobians[world * 6 * dofs..].chunks(dofs).take(6);
                let actual: Vec<f32> =
                    rows.map(|row| row.iter().zip(speeds).map(|(a, b)| a * b).sum()).collect();

                let index = world * bodies + body.index();
                let spin = vector(&velocities, 2 * index);
                let arm = point - vector(&centers, world * bodies + root.index());
                let linear = vector(&velocities, 2 * index + 1) + spin.cross(arm);
                let expected = [linear.to_array(), spin.to_array()].concat();
                let what = format!("{body:?} of {}, world {world}", model.name());
                assert_all_near(&actual, &expected, 1e-5 * largest(speeds), &what);
            }
        }
    }
}
