//! Rows that keep geoms apart, and make them rub.

use phalanx_simd::{Force, Lanes, Mat3};

use super::collision::{Touch, kind_of};
use super::path::Path;
use super::rows::Row;
use super::softness::SoftLaw;
use super::{InverseWeights, RowCounts, Rows};
use crate::dynamics::kinematics::Kinematics;
use crate::dynamics::skeleton::Skeleton;
use crate::model::Model;

pub(crate) struct ContactLaws {
    /// In the order of the model's contact pairs.
    laws: Vec<ContactLaw>,
    /// How many rows there would be if every pair touched at all its points.
    pub most: RowCounts,
    /// How many points that is.
    pub points: usize,
}

struct ContactLaw {
    path: Path,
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
            let friction = pair.friction;
            // This makes a pyramid's four edges together as soft as the cone that they stand for.
            let scale = friction.map_or(1.0, |mu| 2.0 * mu * mu * (1.0 + mu * mu));
            let timestep = model.options().timestep;

            let count = if friction.is_some() { &mut most.pyramids } else { &mut most.rows };
            let key = (*count + 1) as f32;
            *count += kind_of(model, pair).most_contacts();
            ContactLaw {
                path: Path::new(skeleton, bodies.map(|id| skeleton.link_of(id))),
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
        kinematics: &Kinematics<L>,
        touches: &[Touch<L>],
        rows: &mut Rows<L>,
    ) {
        for Touch { pair, place, contact, tangent_hint } in touches {
            let ContactLaw { path, margin, friction, law, key } = &self.laws[*pair];
            let (key, reach) = (L::splat(key + f32::from(*place)), &path.reach);
            let violation = contact.distance - L::splat(*margin);
            let velocity = path.velocity(kinematics, contact.point);
            let Some(friction) = *friction else {
                let linear = contact.normal;
                let force = Force { angular: contact.point.cross(linear), linear };
                rows.add_row(
                    Row { law, key, violation, speed: linear.dot(velocity), reach },
                    #[inline(always)]
                    |lanes, directions, place| {
                        let force = force.only(lanes);
                        for (dof, motion) in path.walk(skeleton, kinematics) {
                            directions[dof][place] += motion.dot(force);
                        }
                    },
                );
                continue;
            };
            let Mat3 { x, y, z } = contact.frame(*tangent_hint);
            let onto = Mat3 { x, y: y * L::splat(friction), z: z * L::splat(friction) }.transpose();
            rows.add_pyramid(
                Row { law, key, violation, speed: onto * velocity, reach },
                #[inline(always)]
                |lanes, directions| {
                    let (onto, point) = (onto.only(lanes), contact.point.only(lanes));
                    for (dof, motion) in path.walk(skeleton, kinematics) {
                        directions[dof] += onto * motion.about(point).linear;
                    }
                },
            );
        }
    }
}
