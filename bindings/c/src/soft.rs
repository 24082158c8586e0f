//! Soft bodies: their descriptions, and those that are in a world.

use std::ffi::c_char;
use std::mem::MaybeUninit;

use phalanx::glam::{Vec2, Vec3};
use phalanx::{
    BodyHandle, Elasticity, Pose, SoftBody, SoftBodyHandle, SoftBodyMut, SoftBodyRef,
    SoftConstraint,
};

use crate::boundary::{Outcome, PhalanxStatus, array, buffer, copy_out, given, guard, text};
use crate::settings::{groups, rounded, unknown};
use crate::shape::{points, triples};
use crate::world::scene;
use crate::{PhalanxPose, PhalanxVector, PhalanxWorld};

/// The description of cloth, a rope or a solid that deforms. Its values are checked when it is added to
/// a world, which copies it.
pub struct PhalanxSoftBody(SoftBody);

fn look(world: Option<&PhalanxWorld>, body: u64) -> Outcome<SoftBodyRef<'_>> {
    Ok(given(world, "world")?.world.soft_body(SoftBodyHandle::from_bits(body))?)
}

fn change(world: Option<&mut PhalanxWorld>, body: u64) -> Outcome<SoftBodyMut<'_>> {
    Ok(scene(world)?.soft_body_mut(SoftBodyHandle::from_bits(body))?)
}

/// Describes a soft body of a whole `mass`, whose edges have a `stiffness` in N/m that may be infinite.
///
/// | `kind`       | `numbers`                         | `indices`                        |
/// |--------------|-----------------------------------|----------------------------------|
/// | "cloth"      | A corner, and sizes along x and y | How many particles along x and y |
/// | "cube"       | Its centre, and its size          | How many particles along an edge |
/// | "rope"       | x, y and z of each particle       | None                             |
/// | "triangles"  | x, y and z of each vertex         | Three for each triangle          |
/// | "tetrahedra" | x, y and z of each vertex         | Four for each tetrahedron        |
///
/// A cloth's or a cube's particles are numbered along x, then y, then z.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn phalanx_soft_body_new(
    kind: *const c_char,
    numbers: *const f32,
    numbers_length: usize,
    indices: *const u32,
    indices_length: usize,
    mass: f32,
    stiffness: f32,
    out: Option<&mut MaybeUninit<Box<PhalanxSoftBody>>>,
) -> PhalanxStatus {
    guard(|| {
        // SAFETY: the header requires this of the caller.
        let (kind, numbers, indices) = unsafe {
            (
                text(kind, "kind")?,
                array(numbers, numbers_length, "numbers")?,
                array(indices, indices_length, "indices")?,
            )
        };
        let body = match (kind, numbers, indices) {
            ("cloth", &[x, y, z, width, height], &[across, along]) => {
                let size = Vec2::new(width, height);
                SoftBody::cloth(Vec3::new(x, y, z), size, [across, along], mass, stiffness)
            }
            ("cube", &[x, y, z, size], &[side]) => {
                SoftBody::cube(Vec3::new(x, y, z), size, side, mass, stiffness)
            }
            ("rope", _, []) => SoftBody::rope(&points(numbers)?, mass, stiffness),
            ("triangles", ..) => {
                SoftBody::from_triangles(&points(numbers)?, triples(indices)?, mass, stiffness)
            }
            ("tetrahedra", ..) if indices.len() % 4 == 0 => {
                SoftBody::from_tetrahedra(&points(numbers)?, indices.as_chunks().0, mass, stiffness)
            }
            _ => {
                let lengths = format!("{numbers_length} numbers and {indices_length} indices");
                return Err(format!("no soft body is a {kind:?} with {lengths}").into());
            }
        };
        given(out, "out")?.write(Box::new(PhalanxSoftBody(body)));
        Ok(())
    })
}

/// Sets one of a description's options. The values are doubles, which hold any group's bits exactly.
///
/// | `name`           | `values`                                                                |
/// |------------------|-------------------------------------------------------------------------|
/// | "structural"     | The edges' compliance in m/N, and their damping in s                    |
/// | "shear"          | The same for a cloth's diagonals. By default they are as stiff as edges |
/// | "bend"           | The same across folds. By default the compliance is infinite            |
/// | "volume"         | The same for tetrahedra, in 1/Pa. By default the compliance is zero     |
/// | "velocity"       | The three of all but its pinned particles                               |
/// | "thickness"      | How far its particles keep from colliders                               |
/// | "friction"       | Coulomb's coefficient, by default 0.5                                   |
/// | "groups"         | The bits of those that it is in, and of those that it collides with     |
/// | "self_collision" | None. It then collides with itself                                      |
/// | "wind"           | The three of the air's velocity. By default it is in a vacuum           |
/// | "linear_damping" | The rate at which its velocities decay, in 1/s                          |
#[unsafe(no_mangle)]
pub unsafe extern "C" fn phalanx_soft_body_set(
    body: Option<&mut PhalanxSoftBody>,
    name: *const c_char,
    values: *const f64,
    length: usize,
) -> PhalanxStatus {
    guard(|| {
        // SAFETY: the header requires this of the caller.
        let (name, values) = unsafe { (text(name, "name")?, array(values, length, "values")?) };
        let PhalanxSoftBody(body) = given(body, "body")?;
        *body = with_option(body.clone(), name, values)?;
        Ok(())
    })
}

fn with_option(body: SoftBody, name: &str, values: &[f64]) -> Outcome<SoftBody> {
    use SoftConstraint::{Bend, Shear, Structural, Volume};
    let elasticity = Elasticity::new;
    Ok(match (name, rounded(values).as_slice()) {
        ("structural", &[give, damping]) => body.elasticity(Structural, elasticity(give, damping)),
        ("shear", &[give, damping]) => body.elasticity(Shear, elasticity(give, damping)),
        ("bend", &[give, damping]) => body.elasticity(Bend, elasticity(give, damping)),
        ("volume", &[give, damping]) => body.elasticity(Volume, elasticity(give, damping)),
        ("velocity", &[x, y, z]) => body.velocity(Vec3::new(x, y, z)),
        ("thickness", &[thickness]) => body.thickness(thickness),
        ("friction", &[friction]) => body.friction(friction),
        ("groups", [_, _]) => body.groups(groups(values[0], values[1])?),
        ("self_collision", []) => body.self_collision(),
        ("wind", &[x, y, z]) => body.wind(Vec3::new(x, y, z)),
        ("linear_damping", &[damping]) => body.linear_damping(damping),
        _ => return Err(unknown("a soft body", name, values)),
    })
}

/// Frees a description, which may be null.
#[unsafe(no_mangle)]
pub extern "C" fn phalanx_soft_body_free(body: Option<Box<PhalanxSoftBody>>) {
    drop(body);
}

/// Adds a soft body, with the frame of its description at `pose`.
#[unsafe(no_mangle)]
pub extern "C" fn phalanx_world_add_soft_body(
    world: Option<&mut PhalanxWorld>,
    body: Option<&PhalanxSoftBody>,
    pose: Option<&PhalanxPose>,
    out: Option<&mut MaybeUninit<u64>>,
) -> PhalanxStatus {
    guard(|| {
        let Pose { position, rotation } = given(pose, "pose")?.into();
        let body = given(body, "body")?.0.clone().position(position).rotation(rotation);
        given(out, "out")?.write(scene(world)?.add_soft_body(body)?.to_bits());
        Ok(())
    })
}

/// Removes a soft body.
#[unsafe(no_mangle)]
pub extern "C" fn phalanx_world_remove_soft_body(
    world: Option<&mut PhalanxWorld>,
    soft_body: u64,
) -> PhalanxStatus {
    guard(|| Ok(scene(world)?.remove_soft_body(SoftBodyHandle::from_bits(soft_body))?))
}

/// How many particles a soft body has, and how many triangles its surface has. Neither ever changes.
#[unsafe(no_mangle)]
pub extern "C" fn phalanx_world_get_soft_body_size(
    world: Option<&PhalanxWorld>,
    soft_body: u64,
    particles: Option<&mut MaybeUninit<usize>>,
    triangles: Option<&mut MaybeUninit<usize>>,
) -> PhalanxStatus {
    guard(|| {
        let (particles, triangles) =
            (given(particles, "particles")?, given(triangles, "triangles")?);
        let body = look(world, soft_body)?;
        particles.write(body.particle_count());
        triangles.write(body.triangles().len());
        Ok(())
    })
}

/// Writes a soft body's "positions", "velocities" or "normals", with three values for each particle; its
/// "masses", with one for each; or the one value of the "volume" within its surface.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn phalanx_world_get_soft_body(
    world: Option<&PhalanxWorld>,
    soft_body: u64,
    field: *const c_char,
    out: *mut f32,
    length: usize,
) -> PhalanxStatus {
    guard(|| {
        // SAFETY: the header requires this of the caller.
        let (field, out) = unsafe { (text(field, "field")?, buffer(out, length, "out")?) };
        let body = look(world, soft_body)?;
        let flat = |vectors: Vec<Vec3>| vectors.iter().flat_map(Vec3::to_array).collect();
        let values = match field {
            "positions" => flat(body.positions()),
            "velocities" => flat(body.velocities()),
            "normals" => flat(body.normals()),
            "masses" => body.masses(),
            "volume" => vec![body.volume()],
            _ => return Err(format!("a soft body has no field {field:?}").into()),
        };
        copy_out(out, &values, field)
    })
}

/// Writes three particles for each triangle of a soft body's surface, anticlockwise from outside a solid.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn phalanx_world_get_soft_body_triangles(
    world: Option<&PhalanxWorld>,
    soft_body: u64,
    out: *mut u32,
    length: usize,
) -> PhalanxStatus {
    guard(|| {
        // SAFETY: the header requires this of the caller.
        let out = unsafe { buffer(out, length, "out") }?;
        copy_out(out, look(world, soft_body)?.triangles().as_flattened(), "the surface")
    })
}

/// Stops a soft body's particle where it is. From then on it moves only at the velocity that you set.
#[unsafe(no_mangle)]
pub extern "C" fn phalanx_world_pin_particle(
    world: Option<&mut PhalanxWorld>,
    soft_body: u64,
    particle: u32,
) -> PhalanxStatus {
    guard(|| Ok(change(world, soft_body)?.pin(particle)?))
}

/// Ties a soft body's particle to the point of a rigid body at which it now is.
#[unsafe(no_mangle)]
pub extern "C" fn phalanx_world_attach_particle(
    world: Option<&mut PhalanxWorld>,
    soft_body: u64,
    particle: u32,
    body: u64,
) -> PhalanxStatus {
    guard(|| Ok(change(world, soft_body)?.attach(particle, BodyHandle::from_bits(body))?))
}

/// Frees a soft body's particle that is pinned or attached.
#[unsafe(no_mangle)]
pub extern "C" fn phalanx_world_release_particle(
    world: Option<&mut PhalanxWorld>,
    soft_body: u64,
    particle: u32,
) -> PhalanxStatus {
    guard(|| Ok(change(world, soft_body)?.release(particle)?))
}

/// Moves a soft body's particle at once, through anything that is in the way.
#[unsafe(no_mangle)]
pub extern "C" fn phalanx_world_set_particle_position(
    world: Option<&mut PhalanxWorld>,
    soft_body: u64,
    particle: u32,
    position: PhalanxVector,
) -> PhalanxStatus {
    guard(|| Ok(change(world, soft_body)?.set_position(particle, position.into())?))
}

/// Sets the velocity of a soft body's particle.
#[unsafe(no_mangle)]
pub extern "C" fn phalanx_world_set_particle_velocity(
    world: Option<&mut PhalanxWorld>,
    soft_body: u64,
    particle: u32,
    velocity: PhalanxVector,
) -> PhalanxStatus {
    guard(|| Ok(change(world, soft_body)?.set_velocity(particle, velocity.into())?))
}

/// Sets the velocity of the air around a soft body, or takes the air away if `wind` is null.
#[unsafe(no_mangle)]
pub extern "C" fn phalanx_world_set_wind(
    world: Option<&mut PhalanxWorld>,
    soft_body: u64,
    wind: Option<&PhalanxVector>,
) -> PhalanxStatus {
    guard(|| Ok(change(world, soft_body)?.set_wind(wind.copied().map(Vec3::from))?))
}
