//! What is constant about each pair of geoms that may touch, and its friction.

use phalanx_simd::Wide;

use super::softness::SoftLaw;
use crate::dynamics::parameters::{Parameters, Section};
use crate::dynamics::skeleton::{GROUND, Skeleton};
use crate::model::{ContactPair, FrictionCone, FrictionMixing, Model, Options, Softness};

/// In the order of the model's contact pairs.
pub(crate) struct ContactLaws(pub Vec<ContactLaw>);

pub(crate) struct ContactLaw {
    /// The body that is pushed along the normal, which has joints, and the one that it is pushed from.
    pub bodies: [usize; 2],
    /// Their links. The second is the ground if no joint moves it.
    pub links: [usize; 2],
    /// −1 if the first of those is the pair's first, so that the normal must be reversed.
    pub sense: f32,
    pub law: SoftLaw,
    pub friction_damping: f32,
    /// How much of gravity is in the first link's acceleration over the second's when the solver starts.
    pub falling: f32,
}

impl ContactLaws {
    pub fn new(
        model: &Model,
        pairs: &[ContactPair],
        options: &Options,
        skeleton: &Skeleton,
    ) -> Self {
        let laws = pairs.iter().map(|pair| {
            let [first, second] = pair.geoms.map(|geom| model[geom].body);
            let link_of =
                |body| Some(skeleton.link_of(body)).filter(|&link| link >= skeleton.first_jointed);
            let (bodies, sense) = if link_of(second).is_some() {
                ([second, first], 1.0)
            } else {
                ([first, second], -1.0)
            };
            let response =
                pair.friction_response.filter(|_| options.cone == FrictionCone::Elliptic);
            let rubbing =
                Softness { response: response.unwrap_or(pair.softness.response), ..pair.softness };
            let links = bodies.map(|body| link_of(body).unwrap_or(GROUND));
            let falls = links.map(|link| f32::from(skeleton.links[link].falls_freely));
            ContactLaw {
                bodies: bodies.map(|body| body.index()),
                links,
                falling: falls[0] - falls[1],
                sense,
                law: SoftLaw::new(&pair.softness, options),
                friction_damping: SoftLaw::new(&rubbing, options).damping,
            }
        });
        Self(laws.collect())
    }

    /// Whether any is between two links that move.
    pub fn couples(&self) -> bool {
        self.0.iter().any(|law| law.links[1] != GROUND)
    }
}

impl<L: Wide> Parameters<L> {
    /// One of a pair's five coefficients.
    #[inline(always)]
    pub fn friction(&self, model: &Model, pair: usize, index: usize) -> L {
        let &ContactPair { geoms: [first, second], is_explicit, ref friction, .. } =
            &model.contact_pairs()[pair];
        if is_explicit {
            self[Section::PairFrictions][5 * pair + index].max(L::splat(FrictionMixing::LEAST))
        } else if self.varying.has(Section::GeomFrictions) {
            let own = &self[Section::GeomFrictions][[0, 0, 1, 2, 2][index]..];
            let priorities = [model[first].priority, model[second].priority];
            model
                .options()
                .friction_mixing
                .mix([own[3 * first.index()], own[3 * second.index()]], priorities)
        } else {
            L::splat(friction[index])
        }
    }
}
