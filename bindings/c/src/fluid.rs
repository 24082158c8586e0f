//! Fluids: their settings, and those that are in a world.

use std::ffi::c_char;
use std::mem::MaybeUninit;

use phalanx::glam::Vec3;
use phalanx::{Aabb, Emitter, FluidHandle, FluidMut, FluidRef, FluidSettings};

use crate::boundary::{Outcome, PhalanxStatus, array, buffer, copy_out, given, guard, text};
use crate::settings::{groups, rounded, unknown, whole};
use crate::world::scene;
use crate::{PhalanxAabb, PhalanxVector, PhalanxWorld};

/// What a fluid is made of. The values are checked when they are given to a world, which copies them.
pub struct PhalanxFluidSettings(FluidSettings);

/// A round jet of fluid.
#[repr(C)]
pub struct PhalanxEmitter {
    /// The middle of its mouth.
    pub position: PhalanxVector,
    /// The jet's, to which the mouth is square.
    pub velocity: PhalanxVector,
    /// The mouth's.
    pub radius: f32,
}

fn look(world: Option<&PhalanxWorld>, fluid: u64) -> Outcome<FluidRef<'_>> {
    Ok(given(world, "world")?.world.fluid(FluidHandle::from_bits(fluid))?)
}

fn change(world: Option<&mut PhalanxWorld>, fluid: u64) -> Outcome<FluidMut<'_>> {
    Ok(scene(world)?.fluid_mut(FluidHandle::from_bits(fluid))?)
}

/// Makes the settings of water whose particles rest so many metres apart.
#[unsafe(no_mangle)]
pub extern "C" fn phalanx_fluid_settings_new(
    spacing: f32,
    out: Option<&mut MaybeUninit<Box<PhalanxFluidSettings>>>,
) -> PhalanxStatus {
    guard(|| {
        let settings = FluidSettings::with_spacing(spacing);
        given(out, "out")?.write(Box::new(PhalanxFluidSettings(settings)));
        Ok(())
    })
}

/// Changes one setting. The values are doubles, which hold any count or group's bits exactly.
///
/// | `name`                 | `values`                                                              |
/// |------------------------|-----------------------------------------------------------------------|
/// | "rest_density"         | In kg/m³. Set the "spacing" after it, or that will change             |
/// | "spacing"              | In metres. It sets the next two to suit the rest density              |
/// | "smoothing_radius"     | How far a particle reaches: from 1.5 to 8 times the spacing           |
/// | "particle_mass"        | In kg                                                                 |
/// | "gas_constant"         | The square of the speed of sound, in m²/s²                            |
/// | "exponent"             | Tait's, from 1 to 16                                                  |
/// | "viscosity"            | Dynamic, in Pa·s                                                      |
/// | "artificial_viscosity" | Damps the particles' jitter                                           |
/// | "gravity"              | Three that take the place of the world's, or none                     |
/// | "tank"                 | The least and greatest corners of six walls around it, or none        |
/// | "wall_stiffness"       | In 1/s²                                                               |
/// | "wall_damping"         | In 1/s                                                                |
/// | "friction"             | Against walls: 0 slips freely and 1 does not slip                     |
/// | "groups"               | The bits of those that it is in, and of those that it collides with   |
/// | "courant_number"       | The share of the smoothing radius that sound may cross in a substep   |
/// | "most_particles"       | Emitters pause at this count, and blocks may not pass it              |
#[unsafe(no_mangle)]
pub unsafe extern "C" fn phalanx_fluid_settings_set(
    settings: Option<&mut PhalanxFluidSettings>,
    name: *const c_char,
    values: *const f64,
    length: usize,
) -> PhalanxStatus {
    guard(|| {
        // SAFETY: the header requires this of the caller.
        let (name, values) = unsafe { (text(name, "name")?, array(values, length, "values")?) };
        let PhalanxFluidSettings(settings) = given(settings, "settings")?;
        match (name, rounded(values).as_slice()) {
            ("rest_density", &[value]) => settings.rest_density = value,
            ("spacing", &[value]) => *settings = settings.spaced(value),
            ("smoothing_radius", &[value]) => settings.smoothing_radius = value,
            ("particle_mass", &[value]) => settings.particle_mass = value,
            ("gas_constant", &[value]) => settings.gas_constant = value,
            ("exponent", [_]) => settings.exponent = whole(name, values[0])?,
            ("viscosity", &[value]) => settings.viscosity = value,
            ("artificial_viscosity", &[value]) => settings.artificial_viscosity = value,
            ("gravity", []) => settings.gravity = None,
            ("gravity", &[x, y, z]) => settings.gravity = Some(Vec3::new(x, y, z)),
            ("tank", []) => settings.tank = None,
            ("tank", &[x, y, z, ref max @ ..]) if max.len() == 3 => {
                settings.tank = Some(Aabb::new(Vec3::new(x, y, z), Vec3::from_slice(max)));
            }
            ("wall_stiffness", &[value]) => settings.wall_stiffness = value,
            ("wall_damping", &[value]) => settings.wall_damping = value,
            ("friction", &[value]) => settings.friction = value,
            ("groups", [_, _]) => settings.groups = groups(values[0], values[1])?,
            ("courant_number", &[value]) => settings.courant_number = value,
            ("most_particles", [_]) => settings.most_particles = whole(name, values[0])? as usize,
            _ => return Err(unknown("a fluid", name, values)),
        }
        Ok(())
    })
}

/// Frees settings, which may be null.
#[unsafe(no_mangle)]
pub extern "C" fn phalanx_fluid_settings_free(settings: Option<Box<PhalanxFluidSettings>>) {
    drop(settings);
}

/// Adds a fluid that has no particles yet. Two fluids pass through each other.
#[unsafe(no_mangle)]
pub extern "C" fn phalanx_world_add_fluid(
    world: Option<&mut PhalanxWorld>,
    settings: Option<&PhalanxFluidSettings>,
    out: Option<&mut MaybeUninit<u64>>,
) -> PhalanxStatus {
    guard(|| {
        let settings = given(settings, "settings")?.0;
        given(out, "out")?.write(scene(world)?.add_fluid(settings)?.to_bits());
        Ok(())
    })
}

/// Removes a fluid with its particles.
#[unsafe(no_mangle)]
pub extern "C" fn phalanx_world_remove_fluid(
    world: Option<&mut PhalanxWorld>,
    fluid: u64,
) -> PhalanxStatus {
    guard(|| Ok(scene(world)?.remove_fluid(FluidHandle::from_bits(fluid))?))
}

/// Changes what a fluid is made of. Its particles stay where they are.
#[unsafe(no_mangle)]
pub extern "C" fn phalanx_world_set_fluid_settings(
    world: Option<&mut PhalanxWorld>,
    fluid: u64,
    settings: Option<&PhalanxFluidSettings>,
) -> PhalanxStatus {
    guard(|| Ok(change(world, fluid)?.set_settings(given(settings, "settings")?.0)?))
}

/// Fills a box with particles at rest density, where there is room, and writes how many that took.
#[unsafe(no_mangle)]
pub extern "C" fn phalanx_world_fill_fluid(
    world: Option<&mut PhalanxWorld>,
    fluid: u64,
    block: PhalanxAabb,
    velocity: PhalanxVector,
    out: Option<&mut MaybeUninit<usize>>,
) -> PhalanxStatus {
    guard(|| {
        given(out, "out")?.write(change(world, fluid)?.fill(block.into(), velocity.into())?);
        Ok(())
    })
}

/// Replaces a fluid's emitters. Each takes up the rhythm of the one that had its place in the list, so a
/// jet can be moved in every step.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn phalanx_world_set_emitters(
    world: Option<&mut PhalanxWorld>,
    fluid: u64,
    emitters: *const PhalanxEmitter,
    length: usize,
) -> PhalanxStatus {
    guard(|| {
        // SAFETY: the header requires this of the caller.
        let jets = unsafe { array(emitters, length, "emitters") }?.iter();
        let jets =
            jets.map(|jet| Emitter::new(jet.position.into(), jet.velocity.into(), jet.radius));
        Ok(change(world, fluid)?.set_emitters(&Vec::from_iter(jets))?)
    })
}

/// Replaces a fluid's drains: boxes in which a particle is removed if a step ends there.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn phalanx_world_set_drains(
    world: Option<&mut PhalanxWorld>,
    fluid: u64,
    drains: *const PhalanxAabb,
    length: usize,
) -> PhalanxStatus {
    guard(|| {
        // SAFETY: the header requires this of the caller.
        let drains = unsafe { array(drains, length, "drains") }?.iter().copied().map(Aabb::from);
        Ok(change(world, fluid)?.set_drains(&Vec::from_iter(drains))?)
    })
}

/// How many particles a fluid has. A step can change that.
#[unsafe(no_mangle)]
pub extern "C" fn phalanx_world_get_fluid_size(
    world: Option<&PhalanxWorld>,
    fluid: u64,
    particles: Option<&mut MaybeUninit<usize>>,
) -> PhalanxStatus {
    guard(|| {
        given(particles, "particles")?.write(look(world, fluid)?.particle_count());
        Ok(())
    })
}

/// Writes a fluid's "positions" or "velocities", with three values for each particle; its "densities" or
/// "pressures", with one for each; or the one value of its "spacing", "smoothing_radius" or
/// "particle_mass". The oldest particles come first.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn phalanx_world_get_fluid(
    world: Option<&PhalanxWorld>,
    fluid: u64,
    field: *const c_char,
    out: *mut f32,
    length: usize,
) -> PhalanxStatus {
    guard(|| {
        // SAFETY: the header requires this of the caller.
        let (field, out) = unsafe { (text(field, "field")?, buffer(out, length, "out")?) };
        let fluid = look(world, fluid)?;
        let particles = || fluid.particles().into_iter();
        let values = match field {
            "positions" => particles().flat_map(|each| each.position.to_array()).collect(),
            "velocities" => particles().flat_map(|each| each.velocity.to_array()).collect(),
            "densities" => particles().map(|each| each.density).collect(),
            "pressures" => particles().map(|each| each.pressure).collect(),
            "spacing" => vec![fluid.spacing()],
            "smoothing_radius" => vec![fluid.settings().smoothing_radius],
            "particle_mass" => vec![fluid.settings().particle_mass],
            _ => return Err(format!("a fluid has no field {field:?}").into()),
        };
        copy_out(out, &values, field)
    })
}
