//! The complementarity solver against trying every set of pushing rows, in `f64`.

use std::array::from_fn;

use glam::{DMat4, DVec3, DVec4};
use phalanx_simd::Complementarity;
use proptest::array::uniform4;
use proptest::prelude::*;

use crate::support::{assert_near, magnitude, vector};

/// The one `x` that satisfies the conditions; or, to allow for round-off, that comes nearest.
fn enumerate(matrix: DMat4, offset: DVec4) -> DVec4 {
    let candidate = |set: u32| {
        let pushes = DVec4::from_array(from_fn(|row| f64::from(set >> row & 1)));
        let (kept, rest) = (DMat4::from_diagonal(pushes), DMat4::from_diagonal(1.0 - pushes));
        (kept * matrix * kept + rest).inverse() * (-offset * pushes)
    };
    let least = |x: &DVec4| x.min(matrix * *x + offset).min_element();
    (0..16).map(candidate).max_by(|a, b| least(a).total_cmp(&least(b))).unwrap()
}

/// `J Jᵀ + R`, of rank three but for the compliance, like a block of constraint rows.
fn gram(rows: [DVec3; 4], compliance: f64) -> DMat4 {
    DMat4::from_cols_array_2d(&rows.map(|a| rows.map(|b| a.dot(b)))) + DMat4::IDENTITY * compliance
}

/// Solves for each offset in turn, so that all but the first start from the last one's guess.
fn assert_solves(rows: [DVec3; 4], compliance: f64, guess: [bool; 4], offsets: [[f32; 4]; 4]) {
    let matrix = gram(rows, compliance).as_mat4();
    let mut problem = Complementarity::<f32, 4>::default();
    problem.prepare(matrix.to_cols_array_2d(), guess);
    let condition = (rows.iter().map(|row| row.length_squared()).sum::<f64>()) / compliance + 1.0;
    for offset in offsets {
        let expected = enumerate(matrix.as_dmat4(), DVec4::from_array(offset.map(f64::from)));
        let tolerance = 4e-7 * condition * expected.max_element();
        for (actual, expected) in problem.solve(offset).into_iter().zip(expected.to_array()) {
            assert!(actual >= 0.0, "a force of {actual} pulls");
            assert_near(actual, expected, tolerance);
        }
    }
}

fn offsets() -> impl Strategy<Value = [[f32; 4]; 4]> {
    uniform4(uniform4(-1.0_f32..1.0))
}

proptest! {
    #[test]
    fn any_rows_are_solved_from_any_guess(
        rows in uniform4(vector(1.0)),
        compliance in magnitude(-4.0, 1.0),
        guess in any::<[bool; 4]>(),
        offsets in offsets(),
    ) {
        assert_solves(rows, compliance, guess, offsets);
    }

    #[test]
    fn a_friction_pyramid_is_solved_from_any_guess(
        (normal, first, second) in (vector(1.0), vector(1.0), vector(1.0)),
        friction in magnitude(-2.0, 0.3),
        compliance in magnitude(-4.0, 1.0),
        guess in any::<[bool; 4]>(),
        offsets in offsets(),
    ) {
        let edges = [first, -first, second, -second].map(|tangent| normal + tangent * friction);
        let offsets = offsets.map(|[n, t, u, _]| [n + t, n - t, n + u, n - u]);
        assert_solves(edges, compliance, guess, offsets);
    }

    #[test]
    fn three_rows_are_solved_like_four_with_one_slack(
        rows in uniform4(vector(1.0)), offset in vector(1.0), guess in any::<[bool; 3]>(),
    ) {
        let matrix = gram([rows[0], rows[1], rows[2], DVec3::ZERO], 0.1);
        let mut problem = Complementarity::<f32, 3>::default();
        problem.prepare(from_fn(|i| from_fn(|j| matrix.col(i)[j] as f32)), guess);
        let expected = enumerate(matrix, offset.extend(1.0));
        for (row, actual) in problem.solve(offset.as_vec3().to_array()).into_iter().enumerate() {
            assert_near(actual, expected[row], 1e-4);
        }
    }
}

#[test]
fn with_no_offset_nothing_pushes() {
    let mut problem = Complementarity::<f32, 2>::default();
    problem.prepare([[2.0, 1.0], [1.0, 2.0]], [true, false]);
    assert_eq!(problem.solve([0.0; 2]), [0.0; 2]);
}
