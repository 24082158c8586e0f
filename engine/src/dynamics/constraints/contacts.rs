//! Rows that keep geoms apart, and make them rub.

use phalanx_simd::{Lanes, Mat3, Motion, Vec3};

use super::collision::{Touch, kind_of};
use super::softness::SoftLaw;
use super::{InverseWeights, RowCounts, Rows};
use crate::dynamics::kinematics::Kinematics;
use crate::dynamics::skeleton::Skeleton;
use crate::dynamics::state::State;
use crate::model::Model;
use crate::pose::Pose;

/// MuJoCo's floor under a coefficient of friction.
const LEAST_FRICTION: f32 = 1e-5;

pub(crate) struct ContactLaws {
    /// In the order of the model's contact pairs.
    laws: Vec<ContactLaw>,
    /// How many rows there would be if every pair touched at all its points.
    pub most: RowCounts,
    /// How many points that is.
    pub points: usize,
}

struct ContactLaw {
    /// The last degree of freedom that moves each geom.
    last_dofs: [Option<usize>; 2],
    margin: f32,
    friction: Option<f32>,
    law: SoftLaw,
    /// Names the pair's first contact; the others follow it.
    key: f32,
}

impl ContactLaws {
    /// Frictionless contacts share a list with `earlier_rows` others, and take the keys after theirs.
    pub fn new(
        model: &Model,
        skeleton: &Skeleton,
        weights: &InverseWeights,
        earlier_rows: usize,
    ) -> Self {
        let mut most = RowCounts { rows: earlier_rows, pyramids: 0 };
        let mut body_weights = vec![None; model.bodies().len()];
        let laws = model.contact_pairs().iter().map(|pair| {
            let bodies = pair.geoms.map(|geom| model[geom].body);
            let [first, second] = bodies
                .map(|id| *body_weights[id.index()].get_or_insert_with(|| weights.of_body(id)));
            let friction = pair.friction.map(|friction| friction.max(LEAST_FRICTION));
            // This makes a pyramid's four edges together as soft as the cone that they stand for.
            let scale = friction.map_or(1.0, |mu| 2.0 * mu * mu * (1.0 + mu * mu));
            let timestep = model.options().timestep;

            let count = if friction.is_some() { &mut most.pyramids } else { &mut most.rows };
            let key = (*count + 1) as f32;
            *count += kind_of(model, pair).most_contacts();
            ContactLaw {
                last_dofs: bodies
                    .map(|id| skeleton.last_dof(skeleton.mount(id, Pose::IDENTITY).link)),
                margin: pair.margin,
                friction,
                law: SoftLaw::new(&pair.softness, (first + second) * scale, timestep),
                key,
            }
        });
        let laws = laws.collect();
        Self { laws, most, points: most.rows + most.pyramids - earlier_rows }
    }

    #[inline(always)]
    pub fn add_rows<L: Lanes>(
        &self,
        skeleton: &Skeleton,
        state: &State,
        kinematics: &Kinematics<L>,
        touches: &[Touch<L>],
        jacobians: &mut Jacobians<L>,
        rows: &mut Rows<L>,
    ) {
        for Touch { pair, place, contact, tangent_hint } in touches {
            let ContactLaw { last_dofs, margin, friction, law, key } = &self.laws[*pair];
            let key = L::splat(key + *place as f32);
            let violation = contact.distance - L::splat(*margin);
            let between = Between { skeleton, motions: &kinematics.dof_motions, dofs: *last_dofs };
            if let Some(friction) = *friction {
                let Mat3 { x, y, z } = contact.frame(*tangent_hint);
                let friction = L::splat(friction);
                let onto = Mat3 { x, y: y * friction, z: z * friction }.transpose();
                let jacobian = between.jacobian(
                    contact.point,
                    &mut jacobians.pyramid,
                    #[inline(always)]
                    |velocity| onto * velocity,
                );
                rows.add_pyramid(skeleton, state, law, key, violation, jacobian);
            } else {
                let jacobian = between.jacobian(
                    contact.point,
                    &mut jacobians.row,
                    #[inline(always)]
                    |velocity| contact.normal.dot(velocity),
                );
                rows.add_row(skeleton, state, law, key, violation, jacobian);
            }
        }
    }
}

/// Room for one contact's Jacobian, as its non-zero columns.
pub(crate) struct Jacobians<L> {
    row: Vec<(usize, L)>,
    pyramid: Vec<(usize, Vec3<L>)>,
}

impl<L: Lanes> Jacobians<L> {
    pub fn new(dofs: usize) -> Self {
        Self { row: vec![Default::default(); dofs], pyramid: vec![Default::default(); dofs] }
    }
}

/// The degrees of freedom that move one geom against another.
struct Between<'a, L> {
    skeleton: &'a Skeleton,
    motions: &'a [Motion<L>],
    dofs: [Option<usize>; 2],
}

impl<L: Lanes> Between<'_, L> {
    /// Projects the second geom's velocity against the first's at `point`, for each degree of
    /// freedom, the last one first. Those that move both geoms cancel, and are left out.
    #[inline(always)]
    fn jacobian<T>(
        self,
        point: Vec3<L>,
        room: &mut [(usize, T)],
        project: impl Fn(Vec3<L>) -> T,
    ) -> &[(usize, T)] {
        let [mut first, mut second] = self.dofs;
        let mut count = 0;
        while let Some(dof) = first.max(second).filter(|_| first != second) {
            let mut velocity = self.motions[dof].about(point).linear;
            if first > second {
                velocity = -velocity;
                first = self.skeleton.dofs[dof].parent;
            } else {
                second = self.skeleton.dofs[dof].parent;
            }
            room[count] = (dof, project(velocity));
            count += 1;
        }
        &room[..count]
    }
}
