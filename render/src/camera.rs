//! Where a stage is seen from.

use std::f32::consts::{FRAC_PI_2, PI};

use phalanx::Aabb;
use phalanx::glam::camera::rh::{proj, view};
use phalanx::glam::{Mat4, Vec2, Vec3};

/// An eye that orbits a target, with z up. Angles are in radians.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Camera {
    /// What is in the middle of the picture.
    pub target: Vec3,
    /// From the target to the eye.
    pub distance: f32,
    /// Where the eye is around the target, anticlockwise from x.
    pub azimuth: f32,
    /// How far the eye is above the target's level.
    pub elevation: f32,
    /// From the picture's bottom to its top.
    pub field_of_view: f32,
}

impl Default for Camera {
    /// From a little above, between x and −y.
    fn default() -> Self {
        let [azimuth, elevation, field_of_view] = [-55.0, 22.0, 35.0].map(f32::to_radians);
        Self { target: Vec3::ZERO, distance: 4.0, azimuth, elevation, field_of_view }
    }
}

impl Camera {
    /// Where it is.
    pub fn eye(&self) -> Vec3 {
        self.target + self.axes()[2] * self.distance
    }

    /// Moves it, without turning, so that a box fills a picture that is `aspect` times as wide as high.
    pub fn frame(&mut self, bounds: Aabb, aspect: f32) {
        /// The share of the picture that the box may take.
        const FILL: f32 = 0.94;

        let ([right, up, back], slopes) = (self.axes(), self.slopes(aspect) * FILL);
        let (middle, half) = (bounds.min.midpoint(bounds.max), (bounds.max - bounds.min) / 2.0);
        let corners = Aabb::new(-half, half).corners();
        // Two opposite sides of the view each touch the box, and meet where the eye can be at its nearest.
        let nearest = |axis: Vec3, slope: f32| {
            let [high, low] = [axis, -axis].map(|side| (side + back * slope).abs().dot(half));
            (high + low) / (2.0 * slope)
        };
        let distance = nearest(right, slopes.x).max(nearest(up, slopes.y));
        self.distance = if distance.is_normal() { distance } else { Self::default().distance };
        // Perspective enlarges the near corners, so the middle of the box is not that of its picture.
        let centering = |axis: Vec3| {
            (0..4).fold(0.0, |shift, _| {
                let seen =
                    corners.map(|at| (at.dot(axis) - shift) / (self.distance - at.dot(back)));
                let [low, high] =
                    [f32::min, f32::max].map(|pick| seen.into_iter().fold(seen[0], pick));
                shift + low.midpoint(high) * (self.distance - back.abs().dot(half) / 2.0)
            })
        };
        let aside = right * centering(right) + up * centering(up);
        // The target slides along the gaze to midway through the box, so that zooming in stays on it.
        let [one, other] = [-half, half].map(|side| (side - aside) / back);
        let (behind, before) = (one.min(other).max_element(), one.max(other).min_element());
        let along = Some(behind.midpoint(before))
            .filter(|along| along.abs() < self.distance)
            .unwrap_or(0.0);
        (self.target, self.distance) = (middle + aside + back * along, self.distance - along);
    }

    /// Turns it about the target. It stops short of straight up and straight down.
    pub fn orbit(&mut self, azimuth: f32, elevation: f32) {
        self.azimuth += azimuth;
        self.elevation = (self.elevation + elevation).clamp(0.01 - FRAC_PI_2, FRAC_PI_2 - 0.01);
    }

    /// Slides it right and up, by shares of the picture's height.
    pub fn pan(&mut self, shift: Vec2) {
        let ([right, up, _], height) = (self.axes(), 2.0 * self.slopes(1.0).y * self.distance);
        self.target += (right * shift.x + up * shift.y) * height;
    }

    /// The way from the eye through a place in a picture of this size, in pixels from the top left. It is
    /// scaled to go one unit forwards.
    pub fn ray(&self, pixel: Vec2, size: Vec2) -> Vec3 {
        let [right, up, back] = self.axes();
        let slope = (2.0 * pixel / size - 1.0) * self.slopes(size.x / size.y);
        right * slope.x - up * slope.y - back
    }

    /// Right, up and back.
    pub(crate) fn axes(&self) -> [Vec3; 3] {
        let (around, rise) = (Vec2::from_angle(self.azimuth), Vec2::from_angle(self.elevation));
        let (right, back) = (around.perp().extend(0.0), (around * rise.x).extend(rise.y));
        [right, back.cross(right), back]
    }

    /// Of the picture's right and top edges.
    pub(crate) fn slopes(&self, aspect: f32) -> Vec2 {
        Vec2::new(aspect, 1.0) * (self.field_of_view / 2.0).tan()
    }

    /// Depth is 1 near the eye and 0 at infinity, which keeps its precision at any distance.
    pub(crate) fn to_clip(self, aspect: f32) -> Mat4 {
        let ([_, up, back], near) = (self.axes(), self.distance / 100.0);
        proj::directx::perspective_infinite_reverse(self.field_of_view, aspect, near)
            * view::look_to_mat4(self.eye(), -back, up)
    }

    pub(crate) fn is_valid(&self) -> bool {
        let has_view = self.field_of_view > 0.0 && self.field_of_view < PI;
        self.eye().is_finite() && self.distance > 0.0 && has_view
    }
}
