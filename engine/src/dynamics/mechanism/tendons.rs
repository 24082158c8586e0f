//! What is constant about each tendon.

use super::support::Support;
use crate::dynamics::skeleton::{Landmarks, Skeleton};
use crate::model::{Model, Route, Waypoint};

pub(crate) struct Tendons {
    pub all: Vec<TendonLaw>,
    pub moments: Vec<f32>,
}

pub(crate) struct TendonLaw {
    pub support: Support,
    /// Its length at the reference positions, and those between which its spring is slack.
    pub reference: f32,
    pub slack: [f32; 2],
}

impl Tendons {
    /// Reference and slack lengths are still to be measured.
    pub fn new(model: &Model, skeleton: &Skeleton, landmarks: &Landmarks) -> Self {
        let link_of = |waypoint: &Waypoint| match waypoint {
            Waypoint::Site(site) => Some(landmarks.sites[site.index()].link),
            Waypoint::Wrap { geom, .. } => Some(landmarks.geoms[geom.index()].link),
            Waypoint::Pulley(_) => None,
        };
        let mut moments = Vec::new();
        let all = model.tendons().iter().map(|tendon| {
            let support = match &tendon.route {
                Route::Fixed(joints) => {
                    let terms =
                        joints.iter().map(|&(joint, weight)| (model[joint].first_dof, weight));
                    Support::new(terms.collect(), &mut moments)
                }
                Route::Spatial(way) => Support::varying(
                    &skeleton.dofs_moving_any(way.iter().filter_map(link_of)),
                    &mut moments,
                ),
            };
            TendonLaw { support, reference: 0.0, slack: [0.0; 2] }
        });
        Self { all: all.collect(), moments }
    }

    pub fn supports(&self) -> impl Iterator<Item = &Support> {
        self.all.iter().map(|tendon| &tendon.support)
    }
}
