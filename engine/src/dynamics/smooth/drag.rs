//! The medium's resistance to each body, which it sees as the box with the same inertia.

use std::f32::consts::PI;

use phalanx_simd::{Force, Lanes, Mat3, Motion, Vec3};

use crate::dynamics::kinematics::Kinematics;
use crate::dynamics::skeleton::{GROUND, Mount, Skeleton};
use crate::model::{Inertial, Medium, Model};

/// Lighter bodies have no box to speak of.
const LEAST_MASS: f32 = 1e-15;

pub(crate) struct Drag {
    wind: Vec3<f32>,
    /// Empty in a vacuum.
    boxes: Vec<(Mount, DragBox)>,
}

/// Along each principal axis, `force = −(viscous + quadratic |v|) v`, and likewise for torque.
pub(crate) struct DragBox {
    viscous: Force<f32>,
    quadratic: Force<f32>,
}

impl Drag {
    pub fn new(model: &Model, skeleton: &Skeleton) -> Self {
        let medium = &model.options().medium;
        let boxes = model
            .body_ids()
            .map(|id| (skeleton.mount(id, model[id].inertial.frame), &model[id].inertial))
            .filter(|(mount, _)| mount.link != GROUND)
            .filter_map(|(mount, body)| Some((mount, DragBox::new(body, medium)?)));
        Self { wind: medium.wind.into(), boxes: boxes.collect() }
    }

    pub fn is_felt(&self) -> bool {
        !self.boxes.is_empty()
    }

    /// Writes the drag on each link, about its origin.
    #[inline(always)]
    pub fn push_links<L: Lanes>(&self, kinematics: &Kinematics<L>, on_links: &mut [Force<L>]) {
        on_links.fill(Force::default());
        for (mount, drag) in &self.boxes {
            let arm = kinematics.frames[mount.link].axes * Vec3::splat(mount.frame.position);
            let axes = mount.place(&kinematics.frames).axes;
            let Motion { angular, linear } = kinematics.velocities[mount.link].about(arm);
            let wrench =
                drag.wrench(axes, Motion { angular, linear: linear - Vec3::splat(self.wind) });
            on_links[mount.link] += wrench.about(-arm);
        }
    }
}

#[inline(always)]
fn resistance<L: Lanes>(velocity: Vec3<L>, viscous: Vec3<f32>, quadratic: Vec3<f32>) -> Vec3<L> {
    -(Vec3::splat(viscous) + Vec3::splat(quadratic).scale(velocity.abs())).scale(velocity)
}

impl DragBox {
    /// The drag on a body with these principal axes and this velocity through the medium.
    #[inline(always)]
    pub fn wrench<L: Lanes>(&self, axes: Mat3<L>, velocity: Motion<L>) -> Force<L> {
        let (spin, flow) =
            (axes.transpose() * velocity.angular, axes.transpose() * velocity.linear);
        Force {
            angular: axes * resistance(spin, self.viscous.angular, self.quadratic.angular),
            linear: axes * resistance(flow, self.viscous.linear, self.quadratic.linear),
        }
    }

    /// With half-extents `r`, their mean `s`, viscosity `β` and density `ρ`:
    ///
    /// ```text
    /// viscous:    6π β s for force      8π β s³ for torque
    /// quadratic:  2 ρ rⱼ rₖ for force   ½ ρ rᵢ (rⱼ⁴ + rₖ⁴) for torque
    /// ```
    pub fn new(body: &Inertial, medium: &Medium) -> Option<Self> {
        if (medium.density == 0.0 && medium.viscosity == 0.0) || body.mass < LEAST_MASS {
            return None;
        }
        let by_axis = |value: &dyn Fn(usize, usize, usize) -> f32| {
            Vec3::new(value(0, 1, 2), value(1, 2, 0), value(2, 0, 1))
        };
        let moments = body.moments;
        let r = by_axis(&|i, j, k| {
            (1.5 * (moments[j] + moments[k] - moments[i]).max(0.0) / body.mass).sqrt()
        });
        let mean = (r.x + r.y + r.z) / 3.0;
        let squares = r.scale(r);
        let fourths = squares.scale(squares);
        let &Medium { density, viscosity, .. } = medium;
        Some(Self {
            viscous: Force {
                angular: by_axis(&|_, _, _| 8.0 * PI * viscosity * mean * mean * mean),
                linear: by_axis(&|_, _, _| 6.0 * PI * viscosity * mean),
            },
            quadratic: Force {
                angular: by_axis(&|i, j, k| 0.5 * density * r[i] * (fourths[j] + fourths[k])),
                linear: by_axis(&|_, j, k| 2.0 * density * r[j] * r[k]),
            },
        })
    }
}
