//! Diagonalises an inertia tensor by Jacobi's method.

use std::f64::consts::{FRAC_PI_2, FRAC_PI_4};

use glam::{DMat3, DQuat, DVec3};

use crate::pose::rotation_about;

/// Convergence is quadratic, so about ten are used.
const MOST_ROTATIONS: usize = 64;
/// Entries that differ by less than this share of the largest one count as equal.
const TOLERANCE: f64 = 1e-12;

/// The axes in which a symmetric tensor is diagonal, and that diagonal, largest first.
///
/// Where two moments are equal, any axes in their plane would do for the inertia, but not for the
/// medium's drag. Always clearing the largest product of inertia, by the smallest turn, arrives at
/// the ones that MuJoCo picks, except where its own choice is decided by rounding.
pub(crate) fn principal_axes(tensor: DMat3) -> (DQuat, DVec3) {
    let negligible = TOLERANCE * diagonal(tensor).abs().max_element();
    let in_axes = |axes: DQuat| {
        let basis = DMat3::from_quat(axes);
        basis.transpose() * tensor * basis
    };

    let mut axes = DQuat::IDENTITY;
    for _ in 0..MOST_ROTATIONS {
        let Some(turn) = clearing_turn(in_axes(axes), negligible) else { break };
        axes = (axes * turn).normalize();
    }

    // A bubble sort, in which a quarter turn about the third axis swaps two neighbours.
    let mut moments = diagonal(in_axes(axes)).to_array();
    for (first, third) in [(0, DVec3::Z), (1, DVec3::X), (0, DVec3::Z)] {
        if moments[first] + negligible < moments[first + 1] {
            moments.swap(first, first + 1);
            axes *= rotation_about(third, FRAC_PI_2);
        }
    }
    (axes.normalize(), moments.into())
}

/// The turn about a coordinate axis that zeroes the largest off-diagonal entry, if any is left.
///
/// For the plane of axes `p` and `q`, its angle has `tan 2θ = 2·I_pq / (I_pp − I_qq)`.
fn clearing_turn(tensor: DMat3, negligible: f64) -> Option<DQuat> {
    let product = |(p, q, _): (usize, usize, DVec3)| tensor.col(p)[q];
    let planes = [(1, 2, DVec3::X), (0, 2, DVec3::NEG_Y), (0, 1, DVec3::Z)];
    let plane @ (p, q, normal) = planes.into_iter().reduce(|best, next| {
        if product(next).abs() > product(best).abs() + negligible { next } else { best }
    })?;
    if product(plane).abs() <= negligible {
        return None;
    }
    let difference = tensor.col(p)[p] - tensor.col(q)[q];
    let angle = if difference.abs() <= negligible {
        // An eighth of a turn either way clears it.
        -FRAC_PI_4
    } else {
        libm::atan(2.0 * product(plane) / difference) / 2.0
    };
    Some(rotation_about(normal, angle))
}

fn diagonal(tensor: DMat3) -> DVec3 {
    DVec3::new(tensor.x_axis.x, tensor.y_axis.y, tensor.z_axis.z)
}
