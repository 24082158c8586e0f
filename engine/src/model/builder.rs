//! The editable description of a whole model.

use glam::Vec3;

use super::error::Label;
use super::spec::{
    ActuatorSpec, BodySpec, Description, EqualitySpec, Exclusion, GeomSpec, KeyframeSpec, PairSpec,
    SensorSpec, SiteSpec, SoftnessMixing, TendonSpec, Widen,
};
use super::{Feature, FrictionCone, FrictionMixing, Integrator, Model, ModelError, compile};

/// Describes a model in Rust. What is not set has the same default as in MJCF.
///
/// Elements refer to each other by name, and nothing is checked until [`build`](Self::build).
///
/// ```
/// use phalanx::glam::Vec3;
/// use phalanx::{ActuatorSpec, BodySpec, GeomSpec, JointSpec, ModelBuilder};
///
/// let model = ModelBuilder::new("pendulum")
///     .body(
///         BodySpec::new("arm")
///             .position(Vec3::Z)
///             .joint(JointSpec::hinge(Vec3::Y).name("pivot").damping(0.1))
///             .geom(GeomSpec::capsule_between(Vec3::ZERO, Vec3::X, 0.02).mass(1.0)),
///     )
///     .actuator(ActuatorSpec::motor("pivot").control_range(-2.0, 2.0))
///     .build()?;
///
/// let arm = model.body_id("arm").unwrap();
/// assert_eq!(model[arm].inertial.frame.position, Vec3::new(0.5, 0.0, 0.0));
/// # Ok::<(), phalanx::ModelError>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct ModelBuilder(pub(crate) Description);

impl ModelBuilder {
    /// A model with only the world in it.
    pub fn new(name: impl Into<String>) -> Self {
        Self(Description::new(name.into()))
    }

    /// Sets the length of a step, in seconds.
    pub fn timestep(mut self, timestep: f32) -> Self {
        self.0.options.timestep = timestep;
        self
    }

    /// Sets how a step is integrated.
    pub fn integrator(mut self, integrator: Integrator) -> Self {
        self.0.options.integrator = integrator;
        self
    }

    /// Sets the acceleration of free fall, in m/s².
    pub fn gravity(mut self, gravity: Vec3) -> Self {
        self.0.options.gravity = gravity;
        self
    }

    /// Fills all space with a fluid of this density (kg/m³) and viscosity (Pa·s).
    pub fn medium(mut self, density: f32, viscosity: f32) -> Self {
        self.0.options.medium.density = density;
        self.0.options.medium.viscosity = viscosity;
        self
    }

    /// Sets the medium's own velocity, in m/s.
    pub fn wind(mut self, velocity: Vec3) -> Self {
        self.0.options.medium.wind = velocity;
        self
    }

    /// Sets the magnetic flux that magnetometers read.
    pub fn magnetic_field(mut self, flux: Vec3) -> Self {
        self.0.options.magnetic_field = flux;
        self
    }

    /// Sets the shape of contacts' forces, and how many times harder friction is than the normal force.
    pub fn cone(mut self, cone: FrictionCone, impedance_ratio: f32) -> Self {
        self.0.options.cone = cone;
        self.0.options.impedance_ratio = impedance_ratio;
        self
    }

    /// Leaves a part of the physics out.
    pub fn disable(mut self, feature: Feature) -> Self {
        self.0.options.switch(feature, false);
        self
    }

    /// Sets how two geoms of equal priority agree on friction.
    pub fn friction_mixing(mut self, rule: FrictionMixing) -> Self {
        self.0.options.friction_mixing = rule;
        self
    }

    /// Sets how two geoms of equal priority agree on softness.
    pub fn softness_mixing(mut self, rule: SoftnessMixing) -> Self {
        self.0.softness_mixing = rule;
        self
    }

    /// Scales every body's mass and inertia alike, so that the masses add up to this.
    pub fn total_mass(mut self, mass: f32) -> Self {
        self.0.mass_rules.total_mass = Some(mass.widen());
        self
    }

    /// Adds a body, after its parent.
    pub fn body(mut self, body: BodySpec) -> Self {
        self.0.bodies.push(body);
        self
    }

    /// Fixes a geom to the world.
    pub fn geom(mut self, geom: GeomSpec) -> Self {
        self.0.bodies[0].geoms.push(geom);
        self
    }

    /// Fixes a site to the world.
    pub fn site(mut self, site: SiteSpec) -> Self {
        self.0.bodies[0].sites.push(site);
        self
    }

    /// Adds a tendon.
    pub fn tendon(mut self, tendon: TendonSpec) -> Self {
        self.0.tendons.push(tendon);
        self
    }

    /// Adds an actuator, which takes the next entry of `ctrl`.
    pub fn actuator(mut self, actuator: ActuatorSpec) -> Self {
        self.0.actuators.push(actuator);
        self
    }

    /// Adds an equality, which takes the next entry of `eq_active`.
    pub fn equality(mut self, equality: EqualitySpec) -> Self {
        self.0.equalities.push(equality);
        self
    }

    /// Adds a sensor, which takes the next entries of `sensordata`.
    pub fn sensor(mut self, sensor: SensorSpec) -> Self {
        self.0.sensors.push(sensor);
        self
    }

    /// Adds a keyframe.
    pub fn keyframe(mut self, keyframe: KeyframeSpec) -> Self {
        self.0.keyframes.push(keyframe);
        self
    }

    /// Lets two geoms touch, with contact parameters of their own.
    pub fn pair(mut self, pair: PairSpec) -> Self {
        self.0.pairs.push(pair);
        self
    }

    /// Lets the geoms of two bodies pass through each other. The world's name is `"world"`.
    pub fn exclude(mut self, first: impl Into<String>, second: impl Into<String>) -> Self {
        let bodies = [first.into(), second.into()];
        self.0.exclusions.push(Exclusion { label: Label::new("exclude"), bodies });
        self
    }

    /// Checks the description and compiles it.
    ///
    /// # Errors
    ///
    /// If a name is unknown or repeated, a value is impossible, or the model is past a limit on size.
    pub fn build(&self) -> Result<Model, ModelError> {
        compile::compile(&self.0)
    }
}
