//! The model's own view of an evaluation: bodies, geoms, sensors and rays, in place of links.
//!
//! None of it is on a step's path. It is worked out when it is read.

mod bodies;
mod fields;
mod rays;
mod scanner;
mod sensors;
mod sheet;

use phalanx_simd::{Frame, Motion, Wide};

use self::bodies::BodyView;
pub(crate) use self::fields::write_jacobian;
pub use self::scanner::Scanner;
pub(crate) use self::sensors::stage_for;
pub(crate) use self::sheet::Sheet;
use super::Mechanism;
use super::constraints::Pressing;
use super::pipeline::Dynamics;
use super::state::State;

/// Writes readings one after another, from stages that have been run.
pub(super) struct Report<'a, L: Wide> {
    mechanism: &'a Mechanism,
    state: &'a State<'a>,
    dynamics: &'a mut Dynamics<L>,
    scratch: &'a mut Scratch<L>,
    out: Sheet<'a>,
    /// Which parts of the scratch are up to date.
    has_centers: bool,
    has_momenta: bool,
    has_reactions: bool,
    has_geoms: bool,
}

pub(super) struct Scratch<L> {
    /// The contacts, which must be listed before anything that depends on them is read.
    pub pressings: Vec<Pressing<L>>,
    bodies: Vec<BodyView<L>>,
    /// Each link's, about its origin, less gravity.
    accelerations: Vec<Motion<L>>,
    geoms: Vec<Frame<L>>,
    tendon_forces: Vec<L>,
}

impl<L: Wide> Scratch<L> {
    pub fn new(Mechanism { landmarks, skeleton, warm_layout, tendons, .. }: &Mechanism) -> Self {
        Self {
            pressings: Vec::with_capacity(L::WIDTH * warm_layout.seats),
            bodies: vec![BodyView::default(); landmarks.bodies.len()],
            accelerations: vec![Motion::default(); skeleton.links.len()],
            geoms: Vec::with_capacity(landmarks.geoms.len()),
            tendon_forces: vec![L::zero(); tendons.all.len()],
        }
    }
}

impl<'a, L: Wide> Report<'a, L> {
    pub fn new(
        mechanism: &'a Mechanism,
        state: &'a State<'a>,
        (dynamics, scratch): (&'a mut Dynamics<L>, &'a mut Scratch<L>),
        out: Sheet<'a>,
    ) -> Self {
        let [has_centers, has_momenta, has_reactions, has_geoms] = [false; 4];
        Self {
            mechanism,
            state,
            dynamics,
            scratch,
            out,
            has_centers,
            has_momenta,
            has_reactions,
            has_geoms,
        }
    }
}
