//! A model's kinematic tree, baked for stepping.
//!
//! A link is one joint and everything that moves rigidly with it, so welded bodies are fused, and a
//! body with several joints becomes massless links and then a massive one. A link's frame has its
//! origin on the joint's anchor and its z axis along the joint's. That folds the correction for
//! off-centre rotation into constants, and leaves a hinge a plain turn about z.

use std::ops::Range;

use glam::{DQuat, DVec3};
use phalanx_simd::{Frame, Inertia, Lanes, Quat, Vec3};

use crate::model::{Body, BodyId, Joint, JointKind, Model};
use crate::pose::{Pose, PrecisePose};

/// The link that never moves. Link `i + 1` belongs to joint `i`.
pub(crate) const GROUND: usize = 0;

/// The parent of a tree's first degree of freedom.
pub(crate) const NO_DOF: usize = usize::MAX;

pub(crate) struct Skeleton {
    /// Parents stand before their children. The ground's entry holds no joint.
    pub links: Vec<Link>,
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
    /// Whether gravity alone would move its whole tree as one: a free joint with no armature.
    pub falls_freely: bool,
    /// About the link's origin and in its axes, if it has any.
    pub inertia: Option<Inertia<f32>>,
}

pub(crate) struct Dof {
    /// The next degree of freedom towards the root.
    pub parent: usize,
    /// The first one of the same tree.
    pub root: usize,
    /// Whether it is a rotation, rather than a translation.
    pub turns: bool,
    pub armature: f32,
    pub damping: f32,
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
    pub fn place<L: Lanes>(&self, link_frames: &[Frame<L>]) -> Frame<L> {
        link_frames[self.link] * Frame::splat(&self.frame)
    }
}

impl Skeleton {
    pub fn new(model: &Model) -> Self {
        let ground = Link {
            mount: Mount::new(GROUND, PrecisePose::default()),
            kind: JointKind::Slide,
            first_coordinate: 0,
            dofs: 0..0,
            reference: 0.0,
            falls_freely: false,
            inertia: None,
        };
        let mut skeleton = Self {
            links: vec![ground],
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
            while let Some(joint) = joints.next_if(|joint| joint.body.index() == index) {
                let joint_pose = joint_pose(joint);
                link = skeleton.add_link(model, joint, Mount::new(link, pose * joint_pose));
                pose = joint_pose.inverse();
            }
            skeleton.bodies.push((link, pose));
            skeleton.add_inertia(body, link, pose);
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

    /// The last degree of freedom that moves a link, or [`NO_DOF`] for the ground.
    #[inline(always)]
    pub fn last_dof(&self, link: usize) -> usize {
        self.links[link].dofs.end.wrapping_sub(1)
    }

    /// The degrees of freedom that move a link, from the link towards the root.
    pub fn dofs_moving(&self, link: usize) -> impl Iterator<Item = usize> {
        let parent = |&dof: &usize| self.dofs.get(dof).map(|dof| dof.parent);
        std::iter::successors(Some(self.last_dof(link)), parent).take_while(|&dof| dof != NO_DOF)
    }

    fn add_link(&mut self, model: &Model, joint: &Joint, mount: Mount) -> usize {
        let mut parent = self.last_dof(mount.link);
        let root = self.dofs.get(parent).map_or(joint.first_dof, |dof| dof.root);
        let dofs = joint.first_dof..joint.first_dof + joint.kind.dof_count();
        for (place, dof) in dofs.clone().enumerate() {
            let turns = match joint.kind {
                JointKind::Free => place >= 3,
                JointKind::Ball | JointKind::Hinge => true,
                JointKind::Slide => false,
            };
            let &Joint { armature, damping, .. } = joint;
            self.dofs.push(Dof { parent, root, turns, armature, damping });
            parent = dof;
        }

        let index = self.links.len();
        let at = |place| Coordinate {
            joint: index - 1,
            position: joint.first_coordinate + place,
            dof: joint.first_dof + place,
        };
        let has_quaternion = matches!(joint.kind, JointKind::Free | JointKind::Ball);
        let scalars = dofs.len() - if has_quaternion { 3 } else { 0 };
        self.scalars.extend((0..scalars).map(at));
        self.quaternions.extend(has_quaternion.then(|| at(scalars)));

        let follows_origin = mount.link == self.origin_link && index == self.origin_link + 1;
        if follows_origin && self.links[self.origin_link].kind == JointKind::Slide {
            self.origin_link = index;
        }
        let falls_freely = joint.kind == JointKind::Free && joint.armature == 0.0;
        self.falling_roots.extend(falls_freely.then_some(joint.first_dof));
        self.links.push(Link {
            mount,
            kind: joint.kind,
            first_coordinate: joint.first_coordinate,
            dofs,
            reference: model.reference_positions()[joint.first_coordinate],
            falls_freely,
            inertia: None,
        });
        index
    }

    fn add_inertia(&mut self, body: &Body, link: usize, pose: PrecisePose) {
        let inertial = &body.inertial;
        if link == GROUND || (inertial.mass == 0.0 && inertial.moments == glam::Vec3::ZERO) {
            return;
        }
        let frame = Mount::new(link, pose * inertial.frame.precise()).frame;
        *self.links[link].inertia.get_or_insert_default() += inertia_at(body, &frame, Vec3::zero());
    }
}

/// A body's inertia about `point`, when its principal frame is at `frame`.
#[inline(always)]
pub(crate) fn inertia_at<L: Lanes>(body: &Body, frame: &Frame<L>, point: Vec3<L>) -> Inertia<L> {
    let principal = Inertia::principal(body.inertial.mass, body.inertial.moments.into());
    Inertia::splat(principal).rotated(frame.axes).about(point - frame.position)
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
