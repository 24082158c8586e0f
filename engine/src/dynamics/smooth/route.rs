//! A spatial tendon's way through its sites and around its obstacles.

use phalanx_simd::{Vec3, Wide};

use super::wrap::Obstacle;
use crate::dynamics::Mechanism;
use crate::dynamics::kinematics::Kinematics;
use crate::model::{BodyId, SiteId, Waypoint};

/// A point that is fixed to a body.
type Knot<L> = (BodyId, Vec3<L>);

/// Returns the length, and gives `moved` its gradient at each end of each straight piece.
#[inline(always)]
pub(crate) fn follow<L: Wide>(
    mechanism: &Mechanism,
    kinematics: &Kinematics<L>,
    way: &[Waypoint],
    mut moved: impl FnMut(Knot<L>, Vec3<L>),
) -> L {
    let (mut length, mut share, moved) = (L::zero(), L::one(), &mut moved);
    for place in 0..way.len() {
        match way[place..] {
            [Waypoint::Pulley(divisor), ..] => share = L::splat(divisor.recip()),
            [Waypoint::Site(start), Waypoint::Site(end), ..] => {
                length += stretch(
                    [knot(mechanism, kinematics, start), knot(mechanism, kinematics, end)],
                    share,
                    moved,
                );
            }
            [Waypoint::Site(start), Waypoint::Wrap { geom, side }, Waypoint::Site(end), ..] => {
                let [start, end] =
                    [knot(mechanism, kinematics, start), knot(mechanism, kinematics, end)];
                let frame = mechanism.landmarks.geoms[geom.index()].place(&kinematics.frames);
                let (geom, side) = (
                    &mechanism.model[geom],
                    side.map(
                        #[inline(always)]
                        |side| knot(mechanism, kinematics, side).1,
                    ),
                );
                let wrap = Obstacle::new(&geom.shape, frame).wrap([start.1, end.1], side);
                let around = share.only(wrap.touches);
                length += stretch([start, (geom.body, wrap.points[0])], around, moved)
                    + wrap.arc * around
                    + stretch([(geom.body, wrap.points[1]), end], around, moved)
                    + stretch([start, end], share.only(!wrap.touches), moved);
            }
            _ => {}
        }
    }
    length
}

/// A straight piece's length times `share`. Its ends may coincide, and it then pulls on nothing.
#[inline(always)]
fn stretch<L: Wide>(
    [start, end]: [Knot<L>; 2],
    share: L,
    moved: &mut impl FnMut(Knot<L>, Vec3<L>),
) -> L {
    let (direction, length) = (end.1 - start.1).direction_or(Vec3::zero());
    if start.0 != end.0 {
        moved(end, direction * share);
        moved(start, direction * -share);
    }
    length * share
}

#[inline(always)]
fn knot<L: Wide>(mechanism: &Mechanism, kinematics: &Kinematics<L>, site: SiteId) -> Knot<L> {
    let mount = &mechanism.landmarks.sites[site.index()];
    (
        mechanism.model[site].body,
        kinematics.frames[mount.link].transform_point(Vec3::splat(mount.frame.position)),
    )
}
