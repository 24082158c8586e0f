//! The numbers that decide how a model moves, in forms that round-off cannot upset.
//!
//! A quaternion can change its sign, and principal axes their order too, so turns and inertias are given as
//! matrices, and shapes by how far they reach. A change to what goes into a measure needs a new name for it.

use glam::{Mat3, Quat, Vec3};

use crate::model::{
    ActivationDynamics, Coupling, Geom, Impedance, Inertial, Model, Response, Route, SiteId,
    Softness, Transmission, Waypoint,
};
use crate::pose::Pose;
use crate::shape::{Aabb, Shape};

/// Two numbers agree within this share of themselves.
const TOLERANCE: f32 = 1e-4;

/// And within this much, if they are coordinates in metres or of unit vectors, which should often be zero.
const SLACK: f32 = 1e-5;

/// A longer list, such as a terrain's heights, is folded into so many sums.
const MOST_VALUES: usize = 1021;

/// Shapes are measured along the axes of these frames, of which two share no symmetry with anything usual.
const VIEWS: [Quat; 3] =
    [Quat::IDENTITY, Quat::from_xyzw(0.1, 0.3, 0.3, 0.9), Quat::from_xyzw(0.7, -0.1, 0.5, 0.5)];

pub(super) struct Measure {
    /// What a refusal calls it.
    pub name: &'static str,
    pub values: Vec<f32>,
    slack: f32,
}

impl Measure {
    fn new(name: &'static str, values: impl IntoIterator<Item = f32>, slack: f32) -> Self {
        let (mut sums, mut count) = (Vec::new(), 0);
        for value in values {
            match sums.get_mut(count % MOST_VALUES) {
                // With unequal weights, a sum depends on the order of its terms.
                Some(sum) => {
                    *sum += f64::from(value) * (1.0 + (count / MOST_VALUES % 7) as f64 / 7.0)
                }
                None => sums.push(f64::from(value)),
            }
            count += 1;
        }
        let slack = slack * count.div_ceil(MOST_VALUES) as f32;
        Self { name, values: sums.into_iter().map(|sum| sum as f32).collect(), slack }
    }

    pub fn agrees_with(&self, stored: &[f32]) -> bool {
        let is_near = |(own, stored): (&f32, &f32)| {
            own.to_bits() == stored.to_bits()
                || (own - stored).abs() <= TOLERANCE * own.abs().min(stored.abs()) + self.slack
        };
        self.values.len() == stored.len() && self.values.iter().zip(stored).all(is_near)
    }
}

/// A refusal names the first that differs, so geoms come before the inertias that follow from them.
pub(super) fn measures(model: &Model) -> Vec<Measure> {
    [options, geoms, bodies, joints, tendons, actuators, equalities]
        .iter()
        .flat_map(|part| part(model))
        .collect()
}

fn options(model: &Model) -> Vec<Measure> {
    let (options, medium) = (model.options(), model.options().medium);
    vec![
        Measure::new("time steps", [options.timestep], 0.0),
        Measure::new("gravities", options.gravity.to_array(), 0.0),
        Measure::new(
            "media",
            [medium.density, medium.viscosity].into_iter().chain(medium.wind.to_array()),
            0.0,
        ),
        Measure::new("impedance ratios", [options.impedance_ratio], 0.0),
    ]
}

fn bodies(model: &Model) -> Vec<Measure> {
    let bodies = model.bodies();
    vec![
        places("bodies' poses", bodies, |it| frame(it.pose)),
        amounts("masses", bodies, |it| [it.inertial.mass]),
        places("centres of mass", bodies, |it| it.inertial.frame.position.to_array()),
        amounts("inertias", bodies, |it| [it.inertial.moments.element_sum()]),
        places("inertias' shapes", bodies, |it| spread(&it.inertial)),
        amounts("gravity compensations", bodies, |it| [it.gravity_compensation]),
    ]
}

fn joints(model: &Model) -> Vec<Measure> {
    let joints = model.joints();
    let references = [model.reference_positions(), model.spring_positions()].concat();
    vec![
        places("joints' anchors or axes", joints, |it| {
            [it.anchor, it.axis].into_iter().flat_map(<[f32; 3]>::from)
        }),
        Measure::new("joints' reference positions", references, SLACK),
        amounts("joints' ranges", joints, |it| it.range),
        amounts("joints' limits", joints, |it| {
            it.limit.into_iter().flat_map(|it| soft(it.margin, it.softness))
        }),
        amounts("armatures", joints, |it| [it.armature]),
        amounts("joints' springs or dampers", joints, |it| {
            [it.stiffness, it.damping].into_iter().chain(pair(it.spring_damper))
        }),
        amounts("joints' frictions", joints, |it| {
            soft(it.friction_loss.force, it.friction_loss.softness)
        }),
        amounts("joints' force ranges", joints, |it| pair(it.actuator_force_range)),
    ]
}

fn geoms(model: &Model) -> Vec<Measure> {
    let pairs = model.contact_pairs();
    vec![
        places("geoms' shapes or poses", model.geoms(), |it| {
            if it.is_tangible { outline(it) } else { Vec::new() }
        }),
        amounts("geoms' frictions", model.geoms(), |it| {
            if it.is_tangible { it.friction } else { [0.0; 3] }
        }),
        amounts("contacts' frictions", pairs, |it| {
            it.friction.into_iter().chain(pair(it.friction_response.map(response)))
        }),
        amounts("contacts' margins or softness", pairs, |it| soft(it.margin, it.softness)),
    ]
}

fn tendons(model: &Model) -> Vec<Measure> {
    let tendons = model.tendons();
    let stop = |waypoint: &Waypoint| match *waypoint {
        Waypoint::Site(at) => site(model, at),
        Waypoint::Wrap { geom, side } => [
            outline(&model.geoms()[geom.index()]),
            side.map_or_else(Vec::new, |at| site(model, at)),
        ]
        .concat(),
        Waypoint::Pulley(divisor) => vec![divisor],
    };
    vec![
        places("tendons' routes", tendons, |it| match &it.route {
            Route::Fixed(terms) => Vec::from_iter(terms.iter().map(|&(_, factor)| factor)),
            Route::Spatial(waypoints) => waypoints.iter().flat_map(stop).collect(),
        }),
        amounts("tendons' ranges", tendons, |it| it.range),
        amounts("tendons' limits", tendons, |it| {
            it.limit.into_iter().flat_map(|it| soft(it.margin, it.softness))
        }),
        amounts("tendons' springs or dampers", tendons, |it| {
            [it.stiffness, it.damping].into_iter().chain(pair(it.slack))
        }),
        amounts("tendons' frictions", tendons, |it| {
            soft(it.friction_loss.force, it.friction_loss.softness)
        }),
        amounts("tendons' force ranges", tendons, |it| pair(it.actuator_force_range)),
    ]
}

fn actuators(model: &Model) -> Vec<Measure> {
    let actuators = model.actuators();
    vec![
        amounts("actuators' gears", actuators, |it| it.gear),
        amounts("actuators' gains", actuators, |it| it.gain),
        amounts("actuators' biases", actuators, |it| it.bias),
        amounts("actuators' ranges", actuators, |it| {
            [it.control_range, it.force_range, it.activation.and_then(|it| it.range)]
                .into_iter()
                .flat_map(pair)
        }),
        amounts("actuators' time constants", actuators, |it| match it.activation?.dynamics {
            ActivationDynamics::Filter(time) | ActivationDynamics::ExactFilter(time) => Some(time),
            ActivationDynamics::Integrator => None,
        }),
        places("actuators' sites", actuators, |it| match it.transmission {
            Transmission::Site(at) => site(model, at),
            Transmission::Joint(_) | Transmission::Tendon(_) => Vec::new(),
        }),
    ]
}

fn equalities(model: &Model) -> Vec<Measure> {
    let equalities = model.equalities();
    vec![
        places("equalities' anchors or polynomials", equalities, |it| match it.coupling {
            Coupling::Connect { anchors, .. } => anchors.map(<[f32; 3]>::from).concat(),
            Coupling::Weld { frames, torque_scale, .. } => {
                frames.into_iter().flat_map(frame).chain([torque_scale]).collect()
            }
            Coupling::Joints { polynomial, .. } | Coupling::Tendons { polynomial, .. } => {
                polynomial.into()
            }
        }),
        amounts("equalities' softness", equalities, |it| soft(0.0, it.softness)),
    ]
}

/// Numbers that are compared only as shares of themselves.
fn amounts<E, I: IntoIterator<Item = f32>>(
    name: &'static str,
    elements: &[E],
    of: impl Fn(&E) -> I,
) -> Measure {
    Measure::new(name, elements.iter().flat_map(of), 0.0)
}

fn places<E, I: IntoIterator<Item = f32>>(
    name: &'static str,
    elements: &[E],
    of: impl Fn(&E) -> I,
) -> Measure {
    Measure::new(name, elements.iter().flat_map(of), SLACK)
}

fn frame(pose: Pose) -> impl Iterator<Item = f32> {
    pose.position.to_array().into_iter().chain(Mat3::from_quat(pose.rotation).to_cols_array())
}

fn site(model: &Model, site: SiteId) -> Vec<f32> {
    let site = &model.sites()[site.index()];
    frame(site.pose).chain([site.body.index() as f32]).collect()
}

/// The inertia in the body's axes, over its trace.
fn spread(Inertial { frame, moments, .. }: &Inertial) -> [f32; 9] {
    let (axes, shares) =
        (Mat3::from_quat(frame.rotation), moments / moments.element_sum().max(f32::MIN_POSITIVE));
    (axes * Mat3::from_diagonal(shares) * axes.transpose()).to_cols_array()
}

/// Where its surface is, in its body's axes.
fn outline(Geom { pose, shape, .. }: &Geom) -> Vec<f32> {
    let reaches = |bounds: &dyn Fn(Quat) -> Aabb| {
        VIEWS
            .map(|view| bounds(view * pose.rotation))
            .into_iter()
            .flat_map(|it| [it.min, it.max])
            .collect()
    };
    let points: Vec<Vec3> = match shape {
        Shape::Plane => vec![pose.rotation * Vec3::Z],
        Shape::Heightfield(field) => {
            let sizes = field.spacing().as_vec2().extend(field.thickness());
            return frame(*pose)
                .chain(sizes.to_array())
                .chain(field.heights().iter().copied())
                .collect();
        }
        Shape::Mesh(mesh) => mesh.vertices().iter().map(|&vertex| pose.rotation * vertex).collect(),
        Shape::Hull(hull) => {
            reaches(&|turn| Aabb::around(hull.vertices().iter().map(|&vertex| turn * vertex)))
        }
        _ => reaches(&|turn| shape.bounds(turn)),
    };
    points.into_iter().chain([pose.position]).flat_map(<[f32; 3]>::from).collect()
}

/// A constraint's own number, and then how it yields.
fn soft(own: f32, Softness { response: given, impedance }: Softness) -> [f32; 8] {
    let ([first, second], Impedance { initial, saturated, width, midpoint, power }) =
        (response(given), impedance);
    [own, first, second, initial, saturated, width, midpoint, power]
}

/// As MJCF writes it.
fn response(response: Response) -> [f32; 2] {
    match response {
        Response::Timed { time_constant, damping_ratio } => [time_constant, damping_ratio],
        Response::Direct { stiffness, damping } => [-stiffness, -damping],
    }
}

/// Two values that may be missing.
fn pair(values: Option<[f32; 2]>) -> [f32; 3] {
    values.map_or([0.0; 3], |[first, second]| [1.0, first, second])
}
