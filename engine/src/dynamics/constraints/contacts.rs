//! Constraints that keep geoms apart, and make them rub.
//!
//! They are solved in the space of the links: a contact senses its links' accelerations, and its law
//! is added to theirs. Its cost does not depend on how many joints move it.

use phalanx_simd::{Force, Mask, Mat3, Motion, Stiffness, Symmetric3, Vec3, Wide, vectorize};

use super::cone::{Cone, Six};
use super::system::{Slope, System};
use crate::dynamics::Mechanism;
use crate::dynamics::collision::Touch;
use crate::dynamics::kinematics::Kinematics;
use crate::dynamics::link_laws::{LinkLaw, LinkLaws};
use crate::dynamics::mechanism::softness::{LEAST_COMPLIANCE, LEAST_SHARE};
use crate::dynamics::parameters::{Parameters, Section};
use crate::dynamics::skeleton::{GROUND, Skeleton};
use crate::dynamics::state::{ColumnRef, vector_at};
use crate::model::FrictionCone;

/// A contact and its force, which is zero in the lanes that do not have it.
pub(crate) struct Pressing<L> {
    /// The wrench is on the first, about the point, and the normal leads into that one. The second
    /// is `None` if it is listed by itself, or is no part of the model.
    pub bodies: [Option<usize>; 2],
    pub point: Vec3<L>,
    pub normal: Vec3<L>,
    pub wrench: Force<L>,
}

/// The contacts that at least one lane has.
pub(crate) struct Contacts<L> {
    /// Those from `count` on are left over from earlier evaluations.
    pool: Vec<Contact<L>>,
    count: usize,
}

/// In a lane that does not have it, all but its cone's compliance is zero.
#[derive(Clone, Copy, Default)]
pub(super) struct Contact<L> {
    pub key: u32,
    pub dimensions: usize,
    bodies: [usize; 2],
    links: [usize; 2],
    /// From each link's origin to the point.
    arms: [Vec3<L>; 2],
    /// The cone's directions of sliding, and of turning.
    axes: [Mat3<L>; 2],
    hardness: L,
    pub cone: Cone<L>,
}

/// Calls a method with how many of a cone's directions are in use.
macro_rules! sized {
    ($contact:ident$(.$part:ident)?, $method:ident($($argument:expr),*)) => {
        match $contact.dimensions {
            1 => $contact$(.$part)?.$method::<1>($($argument),*),
            3 => $contact$(.$part)?.$method::<3>($($argument),*),
            _ => $contact$(.$part)?.$method::<6>($($argument),*),
        }
    };
}

impl<L: Wide> Contacts<L> {
    pub fn new(expected: usize) -> Self {
        Self { pool: Vec::with_capacity(expected), count: 0 }
    }

    #[inline(always)]
    pub fn clear(&mut self) {
        self.count = 0;
    }

    #[inline(always)]
    pub(super) fn all(&self) -> &[Contact<L>] {
        &self.pool[..self.count]
    }

    #[inline(always)]
    pub(super) fn all_mut(&mut self) -> &mut [Contact<L>] {
        &mut self.pool[..self.count]
    }

    /// Those that act in any of some lanes.
    #[inline(always)]
    fn within(&mut self, lanes: L::Mask) -> impl Iterator<Item = &mut Contact<L>> {
        self.all_mut().iter_mut().filter(
            #[inline(always)]
            move |contact| (contact.lanes() & lanes).any(),
        )
    }

    /// Those that push in any of some lanes, on their present pieces.
    #[inline(always)]
    fn pushing(&self, lanes: L::Mask) -> impl Iterator<Item = &Contact<L>> {
        self.all().iter().filter(
            #[inline(always)]
            move |contact| (contact.cone.law[0][0].greater(L::zero()) & lanes).any(),
        )
    }

    #[inline(always)]
    pub fn add(
        &mut self,
        mechanism: &Mechanism,
        kinematics: &Kinematics<L>,
        parameters: &Parameters<L>,
        touch: &Touch<L>,
        warm_starts: ColumnRef,
    ) {
        if self.count == self.pool.len() {
            self.grow();
        }
        let contact = &mut self.pool[self.count];
        contact.dimensions = mechanism.model.contact_pairs()[touch.pair].dimensions;
        sized!(contact, set(mechanism, kinematics, parameters, touch));
        sized!(contact, recall(&mechanism.warm_layout, warm_starts));
        self.count += 1;
    }

    #[cold]
    fn grow(&mut self) {
        self.pool.push(Contact::default());
    }

    /// The greatest ratio of a response to its compliance in each lane.
    #[inline(always)]
    pub(super) fn hardness(&self) -> L {
        let mut hardness = L::zero();
        for contact in self.all() {
            hardness = hardness.max(contact.hardness);
        }
        hardness
    }

    /// Lengthens the columns between two links that touch. Returns whether any do.
    #[inline(always)]
    pub(super) fn lengthen(&self, skeleton: &Skeleton, lanes: L::Mask, ends: &mut [usize]) -> bool {
        let mut last = [GROUND; 2];
        for contact in self.pushing(lanes).take_while(|contact| contact.links[1] != GROUND) {
            if std::mem::replace(&mut last, contact.links) != contact.links {
                let mut end = 0;
                for (dof, _) in skeleton.dofs_between(contact.links) {
                    end = end.max(dof + 1);
                    ends[dof] = ends[dof].max(end);
                }
            }
        }
        last != [GROUND; 2]
    }

    /// Adds `Jᵀ K J` to the system's matrix, and `Jᵀ f` to its step. They are right only in `lanes`.
    #[inline(always)]
    pub(super) fn assemble(
        &self,
        tree: (&Skeleton, &Kinematics<L>),
        lanes: L::Mask,
        system: &mut System<L>,
    ) {
        let System { laws, matrix, step, .. } = system;
        let mut open = [GROUND; 2];
        for contact in self.pushing(lanes) {
            if open[1] != GROUND && open != contact.links {
                vectorize!(L, laws.drain_between(open, tree, matrix, step));
            }
            if contact.dimensions == 1 && contact.links[1] != GROUND {
                let (line, stiffness) = (
                    Force { angular: Vec3::zero(), linear: contact.axes[0].x },
                    contact.cone.law[0][0],
                );
                let law = (
                    contact.links,
                    line.about(-contact.arms[0]),
                    [-(stiffness * contact.cone.slack[0]), stiffness],
                );
                laws.add_line_between(law, tree, matrix, step);
                open = if open == contact.links { open } else { [GROUND; 2] };
                continue;
            }
            open = contact.links;
            laws.add(open[0], sized!(contact, law()));
        }
        if open[1] != GROUND {
            vectorize!(L, laws.drain_between(open, tree, matrix, step));
        }
        laws.drain(tree, matrix, step);
    }

    /// Puts their laws on their links, if they are all with the ground.
    #[inline(always)]
    pub(super) fn add_laws(&self, lanes: L::Mask, laws: &mut LinkLaws<L>) {
        for contact in self.pushing(lanes) {
            laws.add(contact.links[0], sized!(contact, law()));
        }
    }

    /// Finds what these accelerations of the links would add to each slack.
    #[inline(always)]
    pub(super) fn sense(&mut self, lanes: L::Mask, accelerations: &[Motion<L>]) {
        for contact in self.within(lanes) {
            sized!(contact, sense(accelerations));
        }
    }

    #[inline(always)]
    pub(super) fn revise(&mut self, lanes: L::Mask, tolerance: f32) -> L::Mask {
        let mut is_off = L::Mask::splat(false);
        for contact in self.within(lanes) {
            is_off = is_off | sized!(contact.cone, revise(lanes, tolerance));
        }
        is_off
    }

    #[inline(always)]
    pub(super) fn probe(&mut self, lanes: L::Mask, length: L, slope: &mut Slope<L>) {
        for contact in self.within(lanes) {
            sized!(contact.cone, probe(length, slope));
        }
    }

    #[inline(always)]
    pub(super) fn advance(&mut self, length: L, lanes: L::Mask) {
        for contact in self.within(lanes) {
            sized!(contact.cone, advance(length, lanes));
        }
    }

    /// Each contact with its force, once they are solved.
    #[inline(always)]
    pub fn list(&self, kinematics: &Kinematics<L>, pressings: &mut Vec<Pressing<L>>) {
        pressings.clear();
        for contact @ Contact { bodies, links, arms, axes, cone, .. } in self.all() {
            pressings.push(Pressing {
                bodies: bodies.map(Some),
                point: kinematics.frames[links[0]].position + arms[0],
                normal: axes[0].x,
                wrench: sized!(contact, wrench(&cone.force)).only(contact.lanes()),
            });
        }
    }
}

impl<L: Wide> Contact<L> {
    /// The lanes that have it.
    #[inline(always)]
    pub fn lanes(&self) -> L::Mask {
        self.cone.stiffness[0].greater(L::zero())
    }

    #[inline(always)]
    fn set<const N: usize>(
        &mut self,
        mechanism: &Mechanism,
        kinematics: &Kinematics<L>,
        parameters: &Parameters<L>,
        touch: &Touch<L>,
    ) {
        let (pair, law) =
            (&mechanism.model.contact_pairs()[touch.pair], &mechanism.contacts.0[touch.pair]);
        (self.key, self.bodies, self.links) = (touch.key, law.bodies, law.links);
        let violation = touch.contact.distance - L::splat(pair.margin);
        let lanes = violation.less(L::zero());
        for side in 0..2 {
            self.arms[side] =
                (touch.contact.point - kinematics.frames[law.links[side]].position).only(lanes);
        }

        let mut friction = [L::zero(); 5];
        if N == 1 {
            self.axes[0] = Mat3 {
                x: (touch.contact.normal * L::splat(law.sense)).only(lanes),
                ..Mat3::default()
            };
        } else {
            for (index, coefficient) in
                friction.iter_mut().enumerate().take(if N == 3 { 2 } else { pair.dimensions - 1 })
            {
                *coefficient = parameters.friction(&mechanism.model, touch.pair, index);
            }
            let frame = (touch.contact.frame(touch.tangent_hint) * L::splat(law.sense)).only(lanes);
            self.axes[0] = frame.scale(Vec3::new(L::one(), friction[0], friction[1]));
            if N > 3 {
                self.axes[1] = frame.scale(vector_at(&friction, 2));
            }
        }

        let (softness, stiffness) = law.law.respond(violation.only(lanes));
        self.set_compliance(mechanism, parameters, softness, friction[0], lanes);
        self.sense::<N>(&kinematics.velocities);
        let speeds = &self.cone.change;
        for row in 1..N {
            self.cone.slack[row] = speeds[row] * law.friction_damping;
        }
        self.cone.slack[0] = speeds[0] * law.law.damping + (stiffness * violation).only(lanes);

        if law.falling != 0.0 {
            let falling = self.axes[0].transpose() * parameters.vector(Section::Gravity, 0);
            for row in 0..3 {
                self.cone.slack[row] += falling[row] * law.falling;
            }
        }
    }

    #[inline(always)]
    fn set_compliance(
        &mut self,
        mechanism: &Mechanism,
        parameters: &Parameters<L>,
        softness: L,
        friction: L,
        lanes: L::Mask,
    ) {
        let (weights, options) = (&parameters[Section::BodyWeights], mechanism.model.options());
        let [first, second] = self.bodies.map(|body| &weights[2 * body..][..2]);
        let weight = first[0] + second[0];
        // A wheel on an axle has no weight at its centre, but its rim gives way all the same.
        let most = weight
            + first[1] * self.arms[0].length_squared()
            + second[1] * self.arms[1].length_squared();
        let (response, least) =
            (weight.max(most * 0.01), most * LEAST_SHARE + L::splat(LEAST_COMPLIANCE));

        let (normal, square) = (weight * softness, friction * friction);
        let across = normal * square * options.impedance_ratio.recip();
        let cone = &mut self.cone;
        // This makes a pyramid's edges together about as soft as the ellipse that they stand for.
        (cone.edge_pairs, cone.compliance) = match (self.dimensions, options.cone) {
            (1, _) => (1, [normal.max(least); 2]),
            (count, FrictionCone::Pyramidal) => {
                (count - 1, [(across * 2.0 * (L::one() + square)).max(least); 2])
            }
            _ => (0, [normal.max(least), across.max(least * square)]),
        };
        cone.response = [response, response * square];
        cone.stiffness[0] = (L::one() / cone.compliance[0]).only(lanes);
        self.hardness = most * cone.stiffness[0];
        if cone.edge_pairs == 0 {
            cone.stiffness[1] = (L::one() / cone.compliance[1]).only(lanes);
            self.hardness = self.hardness.max(most * square * cone.stiffness[1]);
        }
    }

    /// Leaves `J` times the links' velocities or accelerations as the cone's change.
    #[inline(always)]
    fn sense<const N: usize>(&mut self, motions: &[Motion<L>]) {
        let mut motion = motions[self.links[0]].about(self.arms[0]);
        if self.links[1] != GROUND {
            motion -= motions[self.links[1]].about(self.arms[1]);
        }
        let (sliding, turning) =
            (self.axes[0].transpose() * motion.linear, self.axes[1].transpose() * motion.angular);
        let all = [sliding.x, sliding.y, sliding.z, turning.x, turning.y, turning.z];
        self.cone.change[..N].copy_from_slice(&all[..N]);
    }

    /// A cone's force in the world's axes, about the point.
    #[inline(always)]
    fn wrench<const N: usize>(&self, force: &Six<L>) -> Force<L> {
        if N == 1 {
            return Force { angular: Vec3::zero(), linear: self.axes[0].x * force[0] };
        }
        let angular = if N > 3 { self.axes[1] * vector_at(force, 3) } else { Vec3::zero() };
        Force { angular, linear: self.axes[0] * vector_at(force, 0) }
    }

    /// Its present piece, as a law on its first link.
    #[inline(always)]
    fn law<const N: usize>(&self) -> LinkLaw<L> {
        let (law, back) = (&self.cone.law, -self.arms[0]);
        let force = self.wrench::<N>(&self.cone.force_at::<N>(&self.cone.slack)).about(back);
        let linear = if N == 1 {
            Symmetric3::outer_square(self.axes[0].x) * law[0][0]
        } else {
            block(law, 0).rotated(self.axes[0])
        };
        if N <= 3 {
            return LinkLaw { force, stiffness: Stiffness::of_point(linear, back) };
        }
        let coupling =
            Mat3 { x: vector_at(&law[3], 0), y: vector_at(&law[4], 0), z: vector_at(&law[5], 0) };
        let coupling = self.axes[1] * (self.axes[0] * coupling).transpose();
        let mut stiffness =
            Stiffness { angular: block(law, 3).rotated(self.axes[1]), coupling, linear };
        stiffness.move_by(back);
        LinkLaw { force, stiffness }
    }
}

/// Three rows and columns on the diagonal of a lower triangle.
#[inline(always)]
fn block<L: Wide>(matrix: &[Six<L>; 6], x: usize) -> Symmetric3<L> {
    let (y, z) = (x + 1, x + 2);
    Symmetric3 {
        diagonal: Vec3::new(matrix[x][x], matrix[y][y], matrix[z][z]),
        upper: Vec3::new(matrix[y][x], matrix[z][x], matrix[z][y]),
    }
}
