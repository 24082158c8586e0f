//! How a solid's mass is spread.

use glam::{DMat3, DVec3};

use crate::pose::PrecisePose;

/// In a shape's own frame.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct MassProperties {
    pub mass: f64,
    pub center: DVec3,
    /// About the centre of mass.
    pub inertia: DMat3,
}

impl MassProperties {
    /// Of what a closed surface holds, at a density of 1 kg/m³. Its triangles run anticlockwise as
    /// seen from outside. Each makes a tetrahedron with the `apex`, which should be near them.
    pub(crate) fn within(triangles: impl Iterator<Item = [DVec3; 3]>, apex: DVec3) -> Self {
        Self::of_pieces(triangles, apex, 4.0, |[a, b, c]| a.dot(b.cross(c)) / 6.0)
    }

    /// Likewise, but a tetrahedron counts whichever way its triangle faces. That forgives a surface
    /// that is open or wound both ways, and counts a hollow in it too heavily.
    pub(crate) fn swept(triangles: impl Iterator<Item = [DVec3; 3]>, apex: DVec3) -> Self {
        Self::of_pieces(triangles, apex, 4.0, |[a, b, c]| a.dot(b.cross(c)).abs() / 6.0)
    }

    /// Of the surface itself, at 1 kg/m².
    pub(crate) fn of_shell(triangles: impl Iterator<Item = [DVec3; 3]>, apex: DVec3) -> Self {
        Self::of_pieces(triangles, apex, 3.0, |[a, b, c]| (b - a).cross(c - a).length() / 2.0)
    }

    /// Of a solid whose centre is the origin, and whose principal axes are the frame's.
    pub(crate) fn principal(mass: f64, moments: DVec3) -> Self {
        Self { mass, center: DVec3::ZERO, inertia: DMat3::from_diagonal(moments) }
    }

    /// Of several solids as one. They are all given in one frame.
    pub(crate) fn combined(parts: impl Iterator<Item = Self> + Clone) -> Self {
        let mass: f64 = parts.clone().map(|part| part.mass).sum();
        let center = parts.clone().map(|part| part.center * part.mass).sum::<DVec3>() / mass;
        Self { mass, center, inertia: parts.map(|part| part.inertia_about(center)).sum() }
    }

    /// In a frame in which its own stands at `pose`.
    pub(crate) fn placed(self, pose: PrecisePose) -> Self {
        let axes = DMat3::from_quat(pose.rotation);
        let inertia = axes * self.inertia * axes.transpose();
        Self { mass: self.mass, center: pose.position + axes * self.center, inertia }
    }

    /// The inertia about `point`.
    pub(crate) fn inertia_about(&self, point: DVec3) -> DMat3 {
        let arm = self.center - point;
        self.inertia + (DMat3::IDENTITY * arm.length_squared() - square(arm)) * self.mass
    }

    /// Each piece is a simplex with so many corners: a triangle's, and for a fourth the apex.
    fn of_pieces(
        triangles: impl Iterator<Item = [DVec3; 3]>,
        apex: DVec3,
        corners: f64,
        measure: impl Fn([DVec3; 3]) -> f64,
    ) -> Self {
        // The integrals of 1, r and r rᵀ.
        let (mut mass, mut first, mut second) = (0.0, DVec3::ZERO, DMat3::ZERO);
        for triangle in triangles {
            let [a, b, c] = triangle.map(|corner| corner - apex);
            let size = measure([a, b, c]);
            mass += size;
            first += (a + b + c) * size;
            second += (square(a) + square(b) + square(c) + square(a + b + c)) * size;
        }
        let (first, second) = (first / corners, second / (corners * (corners + 1.0)));
        let center = first / mass;
        let spread = second - square(center) * mass;
        let trace = spread.x_axis.x + spread.y_axis.y + spread.z_axis.z;
        Self { mass, center: apex + center, inertia: DMat3::IDENTITY * trace - spread }
    }

    /// The same solid, `factor` times as dense.
    pub(super) fn scaled(self, factor: f64) -> Self {
        Self { mass: self.mass * factor, center: self.center, inertia: self.inertia * factor }
    }
}

fn square(v: DVec3) -> DMat3 {
    DMat3::from_cols(v * v.x, v * v.y, v * v.z)
}

#[cfg(test)]
mod tests {
    use glam::Vec3;

    use super::*;
    use crate::shape::{ConvexHull, Shape};

    #[test]
    fn a_pyramid_has_the_textbook_mass_centre_and_moments() {
        // Its base is 2 by 4 m, its height is 3 m, and it stands away from the origin.
        let base = [[-1.0, -2.0, 0.0], [1.0, -2.0, 0.0], [1.0, 2.0, 0.0], [-1.0, 2.0, 0.0]];
        let corners = base.into_iter().chain([[0.0, 0.0, 3.0]]);
        let corners: Vec<_> = corners.map(|corner| Vec3::from(corner) + 10.0).collect();
        let found = Shape::Hull(ConvexHull::new(&corners).unwrap()).mass_properties(5.0).unwrap();

        let [x, y, z] = [4.0 / 20.0, 16.0 / 20.0, 9.0 * 3.0 / 80.0];
        let inertia = DMat3::from_diagonal(40.0 * DVec3::new(y + z, x + z, x + y));
        assert!((found.mass - 40.0).abs() < 1e-9);
        assert!(found.center.abs_diff_eq(DVec3::new(10.0, 10.0, 10.75), 1e-9));
        assert!(found.inertia.abs_diff_eq(inertia, 1e-9));
    }
}
