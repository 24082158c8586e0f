//! Tendons.

use std::sync::Arc;

use super::{FrictionLoss, Limit};
use crate::material::Material;
use crate::model::{GeomId, JointId, SiteId};

/// A length that depends on the joints' positions, and the forces along it.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Tendon {
    /// Unique among tendons.
    pub name: Option<String>,
    /// What its length is.
    pub route: Route,
    /// The range of lengths as given, which binds only with a `limit`.
    pub range: [f32; 2],
    /// How the range is enforced, if it is.
    pub limit: Option<Limit>,
    /// Force per unit of length outside the slack range.
    pub stiffness: f32,
    /// Force per unit of speed.
    pub damping: f32,
    /// The lengths between which its spring is slack. `None` is its length at the
    /// [spring positions](crate::Model::spring_positions). A spatial tendon that is slack from zero
    /// up is a cable: its spring and damper only pull, and only when it is taut.
    pub slack: Option<[f32; 2]>,
    /// Its dry friction.
    pub friction_loss: FrictionLoss,
    /// Bounds on the sum of the actuators' forces on it.
    pub actuator_force_range: Option<[f32; 2]>,
    /// The radius with which a spatial one is drawn.
    pub width: f32,
    /// As for a geom.
    pub group: i32,
    /// How it looks.
    pub material: Arc<Material>,
}

/// What a tendon's length is.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Route {
    /// A sum of the positions of hinges and slides, each times its coefficient.
    Fixed(Vec<(JointId, f32)>),
    /// The shortest way through sites and around geoms.
    Spatial(Vec<Waypoint>),
}

/// One stop on a spatial tendon's way.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Waypoint {
    /// It passes through a site.
    Site(SiteId),
    /// Between two sites, it goes around a sphere or an endless cylinder.
    #[non_exhaustive]
    Wrap {
        /// The obstacle.
        geom: GeomId,
        /// It keeps to this site's side. If the site is in the obstacle, it must pass through that.
        side: Option<SiteId>,
    },
    /// A new branch starts, whose length is divided by this.
    Pulley(f32),
}
