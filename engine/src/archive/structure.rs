//! Hashes of what is discrete in a model: names, kinds, switches, and what refers to what.
//!
//! They are stored, so a change to what goes into one needs a new name for it.

use xxhash_rust::xxh3::Xxh3;

use crate::model::{
    ActivationDynamics, Actuator, Coupling, Equality, FrictionCone, FrictionMixing, Geom, Joint,
    JointKind, Model, Object, Options, Route, Tendon, Transmission, Waypoint,
};
use crate::shape::{HeightInterpolation, Shape};

/// Each part of the model that decides how it moves, under the name that a refusal gives it.
pub(super) fn structure(model: &Model) -> [(&'static str, u64); 8] {
    let bodies = hash(model.bodies(), |hash, body| {
        hash.name(&body.name).numbers([body.parent.index(), body.mocap.is_some().into()]);
    });
    let pairs = hash(model.contact_pairs(), |hash, pair| {
        let [first, second] = pair.geoms.map(|geom| geom.index());
        hash.numbers([first, second, pair.dimensions, pair.is_explicit.into()]);
    });
    [
        ("options", hash(&[*model.options()], options)),
        ("bodies", bodies),
        ("joints", hash(model.joints(), joint)),
        ("geoms", hash(model.geoms(), geom)),
        ("contact pairs", pairs),
        ("tendons", hash(model.tendons(), tendon)),
        ("actuators", hash(model.actuators(), actuator)),
        ("equalities", hash(model.equalities(), equality)),
    ]
}

/// What tells apart two models that move alike: their sensors, sites, keyframes and colours.
pub(super) fn trimmings(model: &Model) -> u64 {
    let mut hash = Hash::default();
    hash.bits(model.options().magnetic_field.as_ref());
    for sensor in model.sensors() {
        hash.name(&sensor.name).text(sensor.quantity.name()).bits(sensor.cutoff.as_slice());
        hash.numbers([sensor.object].into_iter().chain(sensor.reference).flat_map(object));
    }
    for site in model.sites() {
        let zone = site.shape.bounds(site.pose.rotation).max;
        hash.name(&site.name).numbers([site.body.index(), site.shape.rank()]).bits(zone.as_ref());
        hash.bits(site.pose.position.as_ref()).bits(site.pose.rotation.as_ref());
    }
    for key in model.keyframes() {
        hash.name(&key.name).bits(&key.positions).bits(&key.velocities).bits(&key.activations);
        hash.bits(&key.controls).bits(&key.mocap_positions).bits(&key.mocap_rotations);
    }
    for geom in model.geoms() {
        hash.text(&geom.material.name).bits(geom.material.base_color.as_ref());
    }
    hash.0.digest()
}

fn object(object: Object) -> [usize; 2] {
    match object {
        Object::Body(id) => [0, id.index()],
        Object::Inertial(id) => [1, id.index()],
        Object::Geom(id) => [2, id.index()],
        Object::Site(id) => [3, id.index()],
        Object::Joint(id) => [4, id.index()],
        Object::Tendon(id) => [5, id.index()],
        Object::Actuator(id) => [6, id.index()],
    }
}

fn options(hash: &mut Hash, options: &Options) {
    let cone = match options.cone {
        FrictionCone::Pyramidal => "pyramidal",
        FrictionCone::Elliptic => "elliptic",
    };
    let mixing = match options.friction_mixing {
        FrictionMixing::Max => "max",
        FrictionMixing::Geometric => "geometric",
        FrictionMixing::Min => "min",
    };
    hash.text(options.integrator.name())
        .text(cone)
        .text(mixing)
        .numbers([options.disabled() as usize]);
}

fn joint(hash: &mut Hash, joint: &Joint) {
    let switches =
        [joint.kind == JointKind::Slide, joint.limit.is_some(), joint.actuates_compensation];
    hash.name(&joint.name).numbers([joint.body.index(), joint.kind.dof_count()]);
    hash.numbers(switches.map(usize::from));
}

/// Snapshots name geoms by their places, so one that is only for show still counts.
fn geom(hash: &mut Hash, geom: &Geom) {
    hash.numbers([geom.body.index(), geom.is_tangible.into()]);
    if geom.is_tangible {
        hash.name(&geom.name).numbers([geom.shape.rank(), geom.priority.cast_unsigned() as usize]);
        if let Shape::Heightfield(field) = &geom.shape {
            let is_bilinear = field.interpolation() == HeightInterpolation::Bilinear;
            hash.numbers([field.size().x as usize, field.size().y as usize, is_bilinear.into()]);
        }
        if let Shape::Mesh(mesh) = &geom.shape {
            hash.numbers(mesh.triangles().as_flattened().iter().map(|&vertex| vertex as usize));
        }
    }
}

fn tendon(hash: &mut Hash, tendon: &Tendon) {
    hash.name(&tendon.name).numbers([tendon.limit.is_some().into()]);
    match &tendon.route {
        Route::Fixed(terms) => {
            hash.text("fixed").numbers(terms.iter().map(|(joint, _)| joint.index()))
        }
        Route::Spatial(waypoints) => waypoints.iter().fold(hash, |hash, waypoint| match waypoint {
            Waypoint::Site(_) => hash.text("site"),
            Waypoint::Wrap { geom, side } => {
                hash.text("wrap").numbers([geom.index(), side.is_some().into()])
            }
            Waypoint::Pulley(_) => hash.text("pulley"),
        }),
    };
}

fn actuator(hash: &mut Hash, actuator: &Actuator) {
    hash.name(&actuator.name);
    match actuator.transmission {
        Transmission::Joint(joint) => hash.text("joint").numbers([joint.index()]),
        Transmission::Tendon(tendon) => hash.text("tendon").numbers([tendon.index()]),
        Transmission::Site(_) => hash.text("site"),
    };
    if let Some(activation) = actuator.activation {
        let dynamics = match activation.dynamics {
            ActivationDynamics::Integrator => "integrator",
            ActivationDynamics::Filter(_) => "filter",
            ActivationDynamics::ExactFilter(_) => "filterexact",
        };
        hash.text(dynamics).numbers([activation.is_early.into()]);
    }
}

fn equality(hash: &mut Hash, equality: &Equality) {
    let (kind, first, second) = match equality.coupling {
        Coupling::Connect { bodies: [first, second], .. } => {
            ("connect", first.index(), Some(second.index()))
        }
        Coupling::Weld { bodies: [first, second], .. } => {
            ("weld", first.index(), Some(second.index()))
        }
        Coupling::Joints { first, second, .. } => {
            ("joint", first.index(), second.map(|it| it.index()))
        }
        Coupling::Tendons { first, second, .. } => {
            ("tendon", first.index(), second.map(|it| it.index()))
        }
    };
    hash.name(&equality.name)
        .text(kind)
        .numbers([equality.is_active.into(), first])
        .numbers(second);
}

fn hash<E>(elements: &[E], add: impl Fn(&mut Hash, &E)) -> u64 {
    let mut hash = Hash::default();
    elements.iter().for_each(|element| add(&mut hash, element));
    hash.0.digest()
}

/// One that is the same on every machine.
#[derive(Default)]
struct Hash(Xxh3);

impl Hash {
    fn numbers(&mut self, numbers: impl IntoIterator<Item = usize>) -> &mut Self {
        numbers.into_iter().for_each(|number| self.0.update(&(number as u64).to_le_bytes()));
        self
    }

    fn bits(&mut self, values: &[f32]) -> &mut Self {
        self.numbers(values.iter().map(|value| value.to_bits() as usize))
    }

    fn text(&mut self, text: &str) -> &mut Self {
        self.numbers([text.len()]).0.update(text.as_bytes());
        self
    }

    fn name(&mut self, name: &Option<String>) -> &mut Self {
        self.text(name.as_deref().unwrap_or_default())
    }
}
