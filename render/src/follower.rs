//! Keeping something that moves in view.

use phalanx::Aabb;
use phalanx::glam::Vec3;

/// How much wider than its subject the view would like to be.
const ROOM: f32 = 1.25;

/// A box for a [`Camera`](crate::Camera) to frame. It drifts after its subject, so that it does not shake
/// with every limb, and jumps or grows only as much as will keep that inside.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Follower {
    /// Its middle, and half its size.
    view: Option<(Vec3, Vec3)>,
}

impl Follower {
    /// The box for the next frame. With nothing to see, it stays as it was.
    pub fn follow(&mut self, subject: Option<Aabb>) -> Aabb {
        if let Some(Aabb { min, max }) = subject {
            let (middle, needed) = (min.midpoint(max), (max - min) / 2.0);
            // A subject that is suddenly much smaller has been reset.
            let kept = self.view.filter(|(_, half)| half.length() < 3.0 * needed.length());
            let (last, half) = kept.unwrap_or((middle, ROOM * needed));
            let half = half.lerp(ROOM * needed, 0.01).max(needed);
            self.view =
                Some((middle + (0.9 * (last - middle)).clamp(needed - half, half - needed), half));
        }
        let (middle, half) = self.view.unwrap_or((Vec3::ZERO, Vec3::ONE));
        Aabb::new(middle - half, middle + half)
    }
}
