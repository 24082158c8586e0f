//! Sampling, composing and skinning in `f64`, as the glTF specification writes them.

use phalanx::animation::{Interpolation, Mesh, Property, Skeleton, Track};
use phalanx::glam::{DMat4, DQuat, DVec3, DVec4};

pub fn slerp(from: DVec4, to: DVec4, share: f64) -> DVec4 {
    let to = to * from.dot(to).signum();
    let angle = 2.0 * (from - to).length().atan2((from + to).length());
    if angle < 1e-12 {
        return from;
    }
    (from * (angle * (1.0 - share)).sin() + to * (angle * share).sin()) / angle.sin()
}

fn sample(track: &Track, time: f64) -> DVec4 {
    let is_rotation = track.property == Property::Rotation;
    let width = if is_rotation { 4 } else { 3 };
    let entry = |index: usize| {
        let mut value = DVec4::ZERO;
        (0..width).for_each(|at| value[at] = track.values[index * width + at].into());
        value
    };
    let is_cubic = track.interpolation == Interpolation::Cubic;
    let value = |key: usize| entry(if is_cubic { 3 * key + 1 } else { key });
    let times: Vec<f64> = track.times.iter().map(|&time| time.into()).collect();
    let Some(key) = times.iter().rposition(|&key| key <= time) else { return value(0) };
    if key + 1 == times.len() || track.interpolation == Interpolation::Step {
        return value(key);
    }
    let span = times[key + 1] - times[key];
    let t = (time - times[key]) / span;
    if is_cubic {
        value(key) * (2.0 * t.powi(3) - 3.0 * t * t + 1.0)
            + entry(3 * key + 2) * span * (t.powi(3) - 2.0 * t * t + t)
            + value(key + 1) * (3.0 * t * t - 2.0 * t.powi(3))
            + entry(3 * key + 3) * span * (t.powi(3) - t * t)
    } else if is_rotation {
        slerp(value(key).normalize(), value(key + 1).normalize(), t)
    } else {
        value(key).lerp(value(key + 1), t)
    }
}

pub fn model_matrix(skeleton: &Skeleton, tracks: &[Track], bone: usize, time: f64) -> DMat4 {
    let of = |property, rest: DVec4| {
        let track = tracks.iter().find(|track| (track.bone, track.property) == (bone, property));
        track.map_or(rest, |track| sample(track, time))
    };
    let (rest, parent) = (skeleton.bones()[bone].rest, skeleton.bones()[bone].parent);
    let local = DMat4::from_scale_rotation_translation(
        of(Property::Scale, rest.scale.as_dvec3().extend(0.0)).truncate(),
        DQuat::from_vec4(of(Property::Rotation, rest.rotation.as_dquat().into()).normalize()),
        of(Property::Translation, rest.translation.as_dvec3().extend(0.0)).truncate(),
    );
    parent.map_or(local, |parent| model_matrix(skeleton, tracks, parent, time) * local)
}

/// The weighted sum of a vertex's matrices.
pub fn blended(mesh: &Mesh, palette: &[DMat4], vertex: usize) -> DMat4 {
    let own = vertex * mesh.joint_sets()..(vertex + 1) * mesh.joint_sets();
    let (joints, weights) = (mesh.joints[own.clone()].concat(), mesh.weights[own].concat());
    let term = |(&joint, &weight): (&u16, &f32)| palette[usize::from(joint)] * f64::from(weight);
    joints.iter().zip(&weights).map(term).sum::<DMat4>() / f64::from(weights.iter().sum::<f32>())
}

pub fn vector(values: &[f32]) -> DVec3 {
    DVec3::new(values[0].into(), values[1].into(), values[2].into())
}
