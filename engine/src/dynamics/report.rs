//! The model's own view of an evaluation: bodies, geoms and centres of mass, in place of links.

use phalanx_simd::{Frame, Lanes, Mat3, Motion, Pack, Vec3};

use super::kinematics::Kinematics;
use super::pipeline::Dynamics;
use super::skeleton::{Mount, Skeleton, inertia_at};
use super::state::{Column, ColumnMut, ColumnRef, State};
use super::{Field, Mechanism};
use crate::model::{BodyId, JointKind, Model};
use crate::pose::Pose;

/// A lighter subtree's centre of mass is taken to be its first body's.
const LEAST_MASS: f32 = 1e-15;

/// The frames that can be asked for, fixed to their links.
pub(super) struct Landmarks {
    bodies: Vec<Mount>,
    inertials: Vec<Mount>,
    geoms: Vec<Mount>,
    sites: Vec<Mount>,
    /// The first body of each body's tree.
    roots: Vec<usize>,
}

impl Landmarks {
    pub fn new(model: &Model, skeleton: &Skeleton) -> Self {
        let mut roots: Vec<usize> = Vec::new();
        for (index, body) in model.bodies().iter().enumerate() {
            roots.push(if body.parent == BodyId::WORLD {
                index
            } else {
                roots[body.parent.index()]
            });
        }
        let inertial = |id: BodyId| skeleton.mount(id, model[id].inertial.frame);
        Self {
            bodies: model.body_ids().map(|id| skeleton.mount(id, Pose::IDENTITY)).collect(),
            inertials: model.body_ids().map(inertial).collect(),
            geoms: model.geoms().iter().map(|geom| skeleton.mount(geom.body, geom.pose)).collect(),
            sites: model.sites().iter().map(|site| skeleton.mount(site.body, site.pose)).collect(),
            roots,
        }
    }
}

/// The centre of mass of each body with all that it carries.
pub(super) struct SubtreeCenters<L> {
    centers: Vec<Vec3<L>>,
    masses: Vec<f32>,
}

impl<L: Lanes> SubtreeCenters<L> {
    pub fn new(mechanism: &Mechanism) -> Self {
        let bodies = mechanism.model.bodies();
        let mut masses: Vec<f32> = bodies.iter().map(|body| body.inertial.mass).collect();
        for (index, body) in bodies.iter().enumerate().skip(1).rev() {
            masses[body.parent.index()] += masses[index];
        }
        Self { centers: vec![Vec3::zero(); bodies.len()], masses }
    }

    #[inline(always)]
    fn update(&mut self, mechanism: &Mechanism, frames: &[Frame<L>]) {
        // Until its turn comes, a body's entry gathers the first moments of its children.
        self.centers.fill(Vec3::zero());
        for (index, body) in mechanism.model.bodies().iter().enumerate().rev() {
            let own = mechanism.landmarks.inertials[index].place(frames).position;
            let moment = self.centers[index] + own * L::splat(body.inertial.mass);
            self.centers[body.parent.index()] += moment;
            let mass = self.masses[index];
            self.centers[index] =
                if mass < LEAST_MASS { own } else { moment * L::splat(mass.recip()) };
        }
    }
}

/// Writes fields one after another, from stages that have been run.
pub(super) struct Report<'a, L: Lanes> {
    pub mechanism: &'a Mechanism,
    pub state: &'a State<'a>,
    pub dynamics: &'a mut Dynamics<L>,
    pub subtrees: &'a mut SubtreeCenters<L>,
    pub out: Sheet<'a>,
}

impl<L: Lanes> Report<'_, L> {
    #[inline(always)]
    pub fn write(&mut self, field: Field) {
        let landmarks = &self.mechanism.landmarks;
        match field {
            Field::Qpos => self.out.column::<L>(self.state.positions),
            Field::Qvel => self.out.column::<L>(self.state.velocities),
            Field::Ctrl => self.out.column::<L>(self.state.controls),
            Field::TenLength => self.tendon_lengths(),
            Field::Xpos => self.positions(&landmarks.bodies),
            Field::Xquat => self.quaternions(&landmarks.bodies),
            Field::Xmat => self.matrices(&landmarks.bodies),
            Field::Xipos => self.positions(&landmarks.inertials),
            Field::Ximat => self.matrices(&landmarks.inertials),
            Field::Xanchor | Field::Xaxis => self.joint_lines(field),
            Field::GeomXpos => self.positions(&landmarks.geoms),
            Field::GeomXmat => self.matrices(&landmarks.geoms),
            Field::SiteXpos => self.positions(&landmarks.sites),
            Field::SiteXmat => self.matrices(&landmarks.sites),
            Field::SubtreeCom | Field::Cinert | Field::Cvel => self.bodies_about_centers(field),
            Field::Cdof | Field::CdofDot => self.dofs_about_centers(field),
            Field::QfrcBias => self.out.values(self.dynamics.full_bias(self.mechanism)),
            Field::QfrcPassive => self.out.values(&self.dynamics.passive),
            Field::QfrcActuator => self.out.values(&self.dynamics.actuation),
            Field::QaccSmooth => self.out.values(self.dynamics.free_acceleration(self.mechanism)),
            Field::Qacc => self.out.values(&self.dynamics.acceleration),
        }
    }

    #[inline(always)]
    fn tendon_lengths(&mut self) {
        let model = &self.mechanism.model;
        for tendon in model.tendons() {
            let mut length = L::zero();
            for &(joint, weight) in &tendon.joints {
                length += self.state.positions.get::<L>(model[joint].first_coordinate) * weight;
            }
            self.out.value(length);
        }
    }

    #[inline(always)]
    fn positions(&mut self, mounts: &[Mount]) {
        let kinematics = &self.dynamics.kinematics;
        for mount in mounts {
            self.out.vector(kinematics.in_world(mount.place(&kinematics.frames).position));
        }
    }

    #[inline(always)]
    fn quaternions(&mut self, mounts: &[Mount]) {
        for mount in mounts {
            let rotation = mount.place(&self.dynamics.kinematics.frames).rotation;
            self.out.value(rotation.scalar);
            self.out.vector(rotation.vector);
        }
    }

    #[inline(always)]
    fn matrices(&mut self, mounts: &[Mount]) {
        for mount in mounts {
            self.out.matrix(mount.place(&self.dynamics.kinematics.frames).axes);
        }
    }

    #[inline(always)]
    fn joint_lines(&mut self, field: Field) {
        let kinematics = &self.dynamics.kinematics;
        for (link, moved) in self.mechanism.skeleton.links.iter().zip(&kinematics.frames).skip(1) {
            let mounted = link.mount.place(&kinematics.frames);
            let (anchor, axis) = match link.kind {
                JointKind::Free => (moved.position, Vec3::splat(Vec3::Z)),
                _ => (mounted.position, mounted.axes.z),
            };
            self.out.vector(if field == Field::Xanchor {
                kinematics.in_world(anchor)
            } else {
                axis
            });
        }
    }

    #[inline(always)]
    fn bodies_about_centers(&mut self, field: Field) {
        let (kinematics, landmarks) = (&self.dynamics.kinematics, &self.mechanism.landmarks);
        self.subtrees.update(self.mechanism, &kinematics.frames);
        for (index, body) in self.mechanism.model.bodies().iter().enumerate() {
            let (mount, center) =
                (&landmarks.inertials[index], self.subtrees.centers[landmarks.roots[index]]);
            match field {
                Field::Cinert => {
                    let inertia = inertia_at(body, &mount.place(&kinematics.frames), center);
                    self.out.vector(inertia.rotational.diagonal);
                    self.out.vector(inertia.rotational.upper);
                    self.out.vector(inertia.moment);
                    self.out.value(inertia.mass);
                }
                Field::Cvel => self.out.motion(kinematics.velocity_at(mount.link, center)),
                _ => self.out.vector(kinematics.in_world(self.subtrees.centers[index])),
            }
        }
    }

    #[inline(always)]
    fn dofs_about_centers(&mut self, field: Field) {
        let Mechanism { model, skeleton, landmarks, .. } = self.mechanism;
        let kinematics = &self.dynamics.kinematics;
        self.subtrees.update(self.mechanism, &kinematics.frames);
        for (joint, link) in model.joints().iter().zip(&skeleton.links[1..]) {
            let center = self.subtrees.centers[landmarks.roots[joint.body.index()]];
            // A free joint's rotations come after its translations, so those carry them.
            let carrier = match link.kind {
                JointKind::Free => Motion::slide(self.state.velocities.vector(joint.first_dof)),
                _ => kinematics.velocity_at(link.mount.link, center),
            };
            for dof in link.dofs.clone() {
                let motion = kinematics.dof_motions[dof].about(center);
                self.out.motion(if field == Field::Cdof { motion } else { carrier.cross(motion) });
            }
        }
    }
}

/// Writes the Jacobian of a mounted point: three rows for its velocity, three for its link's spin.
#[inline(always)]
pub(super) fn write_jacobian<L: Lanes>(
    mechanism: &Mechanism,
    kinematics: &Kinematics<L>,
    mount: &Mount,
    out: &mut ColumnMut,
) {
    for index in 0..out.len() {
        out.set(index, L::zero());
    }
    let (point, dofs) = (mount.place(&kinematics.frames).position, mechanism.skeleton.dofs.len());
    for dof in mechanism.skeleton.dofs_moving(mount.link) {
        let Motion { angular, linear } = kinematics.dof_motions[dof].about(point);
        for axis in 0..3 {
            out.set(axis * dofs + dof, linear[axis]);
            out.set((axis + 3) * dofs + dof, angular[axis]);
        }
    }
}

/// A row of values for each lane, filled from the left.
pub(super) struct Sheet<'a> {
    cells: ColumnMut<'a>,
    filled: usize,
}

impl<'a> Sheet<'a> {
    pub fn new(cells: &'a mut [Pack], part: usize) -> Self {
        Self { cells: Column::new(cells, part), filled: 0 }
    }

    #[inline(always)]
    fn value<L: Lanes>(&mut self, value: L) {
        self.cells.set(self.filled, value);
        self.filled += 1;
    }

    #[inline(always)]
    fn values<L: Lanes>(&mut self, values: &[L]) {
        for &value in values {
            self.value(value);
        }
    }

    #[inline(always)]
    fn column<L: Lanes>(&mut self, column: ColumnRef) {
        for index in 0..column.len() {
            self.value(column.get::<L>(index));
        }
    }

    #[inline(always)]
    fn vector<L: Lanes>(&mut self, vector: Vec3<L>) {
        self.values(&vector.to_array());
    }

    #[inline(always)]
    fn matrix<L: Lanes>(&mut self, matrix: Mat3<L>) {
        for row in matrix.transpose().columns() {
            self.vector(row);
        }
    }

    #[inline(always)]
    fn motion<L: Lanes>(&mut self, motion: Motion<L>) {
        self.vector(motion.angular);
        self.vector(motion.linear);
    }
}
