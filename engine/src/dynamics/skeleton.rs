//! A model's kinematic tree, baked for stepping.
//!
//! A link is one joint and everything that moves rigidly with it, so welded bodies are fused, and a
//! body with several joints becomes massless links and then a massive one. A link's frame has its
//! origin on the joint's anchor and its z axis along the joint's. That folds the correction for
//! off-centre rotation into constants, and leaves a hinge a plain turn about z.

use std::ops::Range;

use glam::{DQuat, DVec3};
use phalanx_simd::{Frame, Quat, Vec3, Wide};

use crate::model::{BodyId, Joint, JointKind, Model};
use crate::pose::{Pose, PrecisePose};

/// The link that never moves.
pub(crate) const GROUND: usize = 0;

/// The parent of a tree's first degree of freedom.
pub(crate) const NO_DOF: usize = usize::MAX;

pub(crate) struct Skeleton {
    /// The ground, the mocap bodies, and then one for each joint, with parents before children.
    pub links: Vec<Link>,
    /// The first joint's link.
    pub first_jointed: usize,
    /// In the order of `qvel`.
    pub dofs: Vec<Dof>,
    /// The parts of `qpos` that are plain numbers, and those that are quaternions.
    pub scalars: Vec<Coordinate>,
    pub quaternions: Vec<Coordinate>,
    /// The link that positions are measured from, so that precision does not depend on where in the
    /// world the model is. Only slides come before it.
    pub origin_link: usize,
    /// The first degree of freedom of each tree that [falls freely](Link::falls_freely).
    pub falling_roots: Vec<usize>,
    /// Each body's link, and its frame in the link's.
    bodies: Vec<(usize, PrecisePose)>,
}

pub(crate) struct Link {
    /// The link's frame in its parent's, with the joint at its reference position.
    pub mount: Mount,
    pub kind: JointKind,
    pub first_coordinate: usize,
    pub dofs: Range<usize>,
    /// The coordinate of a hinge or slide at which it has not moved.
    pub reference: f32,
    /// Whether its tree hangs from a free joint, so that gravity alone would move it all as one.
    pub falls_freely: bool,
    /// Whether a joint above it turns. The first that does is the *pivot* of all that it carries.
    pub is_swung: bool,
    /// Whether a joint above it can feel the step from its parent's origin to its own.
    pub has_arm: bool,
    /// Whether any body is fixed to it.
    pub has_body: bool,
}

pub(crate) struct Dof {
    /// The next degree of freedom towards the root.
    pub parent: usize,
    /// The first one of the same tree, and the first after all those that it carries.
    pub root: usize,
    pub end: usize,
    /// Whether it is a rotation, rather than a translation.
    pub turns: bool,
    /// Whether its link [is swung](Link::is_swung).
    pub is_swung: bool,
}

/// Where a number or a quaternion starts in `qpos`, and where its rate starts in `qvel`.
#[derive(Clone, Copy)]
pub(crate) struct Coordinate {
    pub joint: usize,
    pub position: usize,
    pub dof: usize,
}

/// A frame that is fixed to a link.
#[derive(Clone, Copy)]
pub(crate) struct Mount {
    pub link: usize,
    pub frame: Frame<f32>,
}

impl Mount {
    fn new(link: usize, pose: PrecisePose) -> Self {
        let Pose { position, rotation } = pose.rounded();
        Self { link, frame: Frame::new(position.into(), Quat::from(rotation)) }
    }

    /// Where the frame is, given where the links are.
    #[inline(always)]
    pub fn place<L: Wide>(&self, link_frames: &[Frame<L>]) -> Frame<L> {
        link_frames[self.link] * Frame::splat(&self.frame)
    }
}

impl Skeleton {
    pub fn new(model: &Model) -> Self {
        let jointless = |_| Link {
            mount: Mount::new(GROUND, PrecisePose::default()),
            kind: JointKind::Slide,
            first_coordinate: 0,
            dofs: 0..0,
            reference: 0.0,
            falls_freely: false,
            is_swung: false,
            has_arm: false,
            has_body: true,
        };
        let first_jointed = 1 + model.mocap_bodies().count();
        let mut skeleton = Self {
            links: (0..first_jointed).map(jointless).collect(),
            first_jointed,
            dofs: Vec::new(),
            scalars: Vec::new(),
            quaternions: Vec::new(),
            origin_link: GROUND,
            falling_roots: Vec::new(),
            bodies: vec![(GROUND, PrecisePose::default())],
        };
        let mut joints = model.joints().iter().peekable();
        for (index, body) in model.bodies().iter().enumerate().skip(1) {
            let (mut link, parent_pose) = skeleton.bodies[body.parent.index()];
            let mut pose = parent_pose * body.pose.precise();
            if let Some(mocap) = body.mocap {
                (link, pose) = (1 + mocap, PrecisePose::default());
            }
            while let Some(joint) = joints.next_if(|joint| joint.body.index() == index) {
                let joint_pose = joint_pose(joint);
                link = skeleton.add_link(model, joint, Mount::new(link, pose * joint_pose));
                pose = joint_pose.inverse();
            }
            skeleton.bodies.push((link, pose));
            skeleton.links[link].has_body = true;
        }
        for dof in (0..skeleton.dofs.len()).rev() {
            let Dof { parent, end, .. } = skeleton.dofs[dof];
            if let Some(parent) = skeleton.dofs.get_mut(parent) {
                parent.end = parent.end.max(end);
            }
        }
        skeleton
    }

    /// Fixes a frame, given in a body's, to that body's link.
    pub fn mount(&self, body: BodyId, pose: Pose) -> Mount {
        let (link, body_pose) = self.bodies[body.index()];
        Mount::new(link, body_pose * pose.precise())
    }

    pub fn link_of(&self, body: BodyId) -> usize {
        self.bodies[body.index()].0
    }

    /// The last degree of freedom that moves a link, or [`NO_DOF`] if none does.
    #[inline(always)]
    pub fn last_dof(&self, link: usize) -> usize {
        self.links[link].dofs.end.wrapping_sub(1)
    }

    /// The degrees of freedom that move a link, from the link towards the root.
    #[inline(always)]
    pub fn dofs_moving(&self, link: usize) -> impl Iterator<Item = usize> {
        self.dofs_from(self.last_dof(link))
    }

    /// The degrees of freedom that move any of some links, in order.
    pub fn dofs_moving_any(&self, links: impl IntoIterator<Item = usize>) -> Vec<usize> {
        let dofs = links.into_iter().flat_map(|link| self.dofs_moving(link));
        Vec::from_iter(std::collections::BTreeSet::from_iter(dofs))
    }

    /// The degrees of freedom that move one of two links and not the other, from the last to the
    /// first, each with which link that is.
    #[inline(always)]
    pub fn dofs_between(&self, links: [usize; 2]) -> impl Iterator<Item = (usize, usize)> {
        let mut next = links.map(|link| self.last_dof(link));
        std::iter::from_fn(move || {
            let side = usize::from(next[1].wrapping_add(1) > next[0].wrapping_add(1));
            let dof = (next[0] != next[1]).then_some(next[side])?;
            next[side] = self.dofs[dof].parent;
            Some((dof, side))
        })
    }

    /// A degree of freedom, and those that carry it.
    #[inline(always)]
    pub fn dofs_from(&self, last: usize) -> impl Iterator<Item = usize> {
        let parent = |&dof: &usize| self.dofs.get(dof).map(|dof| dof.parent);
        std::iter::successors(Some(last), parent).take_while(|&dof| dof != NO_DOF)
    }

    fn add_link(&mut self, model: &Model, joint: &Joint, mount: Mount) -> usize {
        let above = &self.links[mount.link];
        let is_swung = above.is_swung || above.kind != JointKind::Slide;
        let falls_freely = above.falls_freely || joint.kind == JointKind::Free;
        let mut parent = self.last_dof(mount.link);
        let root = self.dofs.get(parent).map_or(joint.first_dof, |dof| dof.root);
        let dofs = joint.first_dof..joint.first_dof + joint.kind.dof_count();
        for (place, dof) in dofs.clone().enumerate() {
            let turns = match joint.kind {
                JointKind::Free => place >= 3,
                JointKind::Ball | JointKind::Hinge => true,
                JointKind::Slide => false,
            };
            self.dofs.push(Dof { parent, root, end: dof + 1, turns, is_swung });
            parent = dof;
        }

        let index = self.links.len();
        let at = |place| Coordinate {
            joint: index - self.first_jointed,
            position: joint.first_coordinate + place,
            dof: joint.first_dof + place,
        };
        let has_quaternion = matches!(joint.kind, JointKind::Free | JointKind::Ball);
        let scalars = dofs.len() - if has_quaternion { 3 } else { 0 };
        self.scalars.extend((0..scalars).map(at));
        self.quaternions.extend(has_quaternion.then(|| at(scalars)));

        let follows_origin = mount.link == self.origin_link && index == self.origin_link + 1;
        if index == self.first_jointed || follows_origin && !is_swung {
            self.origin_link = index;
        }
        self.falling_roots.extend((joint.kind == JointKind::Free).then_some(joint.first_dof));
        self.links.push(Link {
            mount,
            kind: joint.kind,
            first_coordinate: joint.first_coordinate,
            dofs,
            reference: model.reference_positions()[joint.first_coordinate],
            falls_freely,
            is_swung,
            has_arm: is_swung
                && (joint.kind == JointKind::Slide || mount.frame.position != Vec3::zero()),
            has_body: false,
        });
        index
    }
}

/// The frame of a joint's link in its body's.
fn joint_pose(joint: &Joint) -> PrecisePose {
    let axis = joint.axis.as_dvec3().normalize();
    // The shortest arc from z, or from −z after a half turn, so that it is never near 180°.
    let (start, flip) = if axis.z < 0.0 {
        (DVec3::NEG_Z, DQuat::from_xyzw(1.0, 0.0, 0.0, 0.0))
    } else {
        (DVec3::Z, DQuat::IDENTITY)
    };
    let arc = DQuat::from_vec4(start.cross(axis).extend(1.0 + start.dot(axis))).normalize();
    PrecisePose { position: joint.anchor.as_dvec3(), rotation: arc * flip }
}

/// The frames that can be asked for, fixed to their links.
pub(crate) struct Landmarks {
    pub bodies: Vec<Mount>,
    /// Only their axes hold for every world, since a centre of mass can differ from one to another.
    pub inertials: Vec<Mount>,
    pub geoms: Vec<Mount>,
    pub sites: Vec<Mount>,
    /// The first body of each body's tree.
    pub roots: Vec<usize>,
}

impl Landmarks {
    pub fn new(model: &Model, skeleton: &Skeleton) -> Self {
        let mut roots: Vec<usize> = Vec::new();
        for (index, body) in model.bodies().iter().enumerate() {
            let is_root = body.parent == BodyId::WORLD;
            roots.push(if is_root { index } else { roots[body.parent.index()] });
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
