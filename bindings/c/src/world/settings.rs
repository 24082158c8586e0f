//! How a world steps.

use std::ffi::c_char;
use std::mem::MaybeUninit;

use phalanx::WorldSettings;
use phalanx::glam::Vec3;

use super::scene;
use crate::boundary::{Outcome, PhalanxStatus, array, buffer, copy_out, given, guard, text};
use crate::settings::{backend, flag, rounded, unknown, whole};
use crate::{PhalanxModel, PhalanxWorld};

/// How a world steps. The values are checked when they are given to a world, which copies them.
pub struct PhalanxWorldSettings(pub(crate) WorldSettings);

fn hand_over(
    settings: WorldSettings,
    out: Option<&mut MaybeUninit<Box<PhalanxWorldSettings>>>,
) -> Outcome {
    given(out, "out")?.write(Box::new(PhalanxWorldSettings(settings)));
    Ok(())
}

/// Makes the settings of a preset.
///
/// | `preset`   | timestep | contact_iterations | substeps | baumgarte |
/// |------------|----------|--------------------|----------|-----------|
/// | "default"  | 0.002    | 4                  | 1        | 0.2       |
/// | "fast"     | 0.01     | 2                  | 1        | 0.3       |
/// | "accurate" | 0.001    | 8                  | 4        | 0.1       |
/// | "game"     | 1/60     | 1                  | 4        | 0.1       |
#[unsafe(no_mangle)]
pub unsafe extern "C" fn phalanx_world_settings_new(
    preset: *const c_char,
    out: Option<&mut MaybeUninit<Box<PhalanxWorldSettings>>>,
) -> PhalanxStatus {
    guard(|| {
        // SAFETY: the header requires this of the caller.
        let settings = match unsafe { text(preset, "preset") }? {
            "default" => WorldSettings::default(),
            "fast" => WorldSettings::fast(),
            "accurate" => WorldSettings::accurate(),
            "game" => WorldSettings::game(),
            other => return Err(format!("no preset is named {other:?}").into()),
        };
        hand_over(settings, out)
    })
}

/// Makes the settings that suit a spawned model: its time step and gravity, short substeps, and no sleeping.
#[unsafe(no_mangle)]
pub extern "C" fn phalanx_world_settings_for_model(
    model: Option<&PhalanxModel>,
    out: Option<&mut MaybeUninit<Box<PhalanxWorldSettings>>>,
) -> PhalanxStatus {
    guard(|| hand_over(WorldSettings::for_model(&given(model, "model")?.0), out))
}

/// Changes one setting.
///
/// | `name`               | `values`                                                       |
/// |----------------------|----------------------------------------------------------------|
/// | "timestep"           | The length of a step, in seconds                               |
/// | "contact_iterations" | How many times a substep goes over the joints and contacts     |
/// | "substeps"           | How many equal parts a step is integrated in                   |
/// | "soft_timestep"      | The longest substep that soft bodies take, in seconds          |
/// | "soft_refinement"    | Into how many parts a soft body that bears a load may cut that |
/// | "baumgarte"          | The share of an overlap that one substep removes               |
/// | "gravity"            | Three, in m/s²                                                 |
/// | "push_out_speed"     | Overlapping bodies part no faster than this, in m/s            |
/// | "bounce_speed"       | Slower impacts than this do not bounce                         |
/// | "sleeping"           | 1 if bodies at rest stop being simulated, or 0                 |
/// | "sleep_speed"        | A body is at rest while no part of it is faster than this      |
/// | "sleep_delay"        | Touching bodies sleep after so many seconds at rest            |
#[unsafe(no_mangle)]
pub unsafe extern "C" fn phalanx_world_settings_set(
    settings: Option<&mut PhalanxWorldSettings>,
    name: *const c_char,
    values: *const f64,
    length: usize,
) -> PhalanxStatus {
    guard(|| {
        // SAFETY: the header requires this of the caller.
        let (name, values) = unsafe { (text(name, "name")?, array(values, length, "values")?) };
        let PhalanxWorldSettings(settings) = given(settings, "settings")?;
        match (name, rounded(values).as_slice()) {
            ("timestep", &[value]) => settings.timestep = value,
            ("contact_iterations", [_]) => settings.contact_iterations = whole(name, values[0])?,
            ("substeps", [_]) => settings.substeps = whole(name, values[0])?,
            ("soft_timestep", &[value]) => settings.soft_timestep = value,
            ("soft_refinement", [_]) => settings.soft_refinement = whole(name, values[0])?,
            ("baumgarte", &[value]) => settings.baumgarte = value,
            ("gravity", &[x, y, z]) => settings.gravity = Vec3::new(x, y, z),
            ("push_out_speed", &[value]) => settings.push_out_speed = value,
            ("bounce_speed", &[value]) => settings.bounce_speed = value,
            ("sleeping", [_]) => settings.sleeping = flag(name, values[0])?,
            ("sleep_speed", &[value]) => settings.sleep_speed = value,
            ("sleep_delay", &[value]) => settings.sleep_delay = value,
            _ => return Err(unknown("a world", name, values)),
        }
        Ok(())
    })
}

/// Writes any of those settings.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn phalanx_world_settings_get(
    settings: Option<&PhalanxWorldSettings>,
    name: *const c_char,
    out: *mut f64,
    length: usize,
) -> PhalanxStatus {
    guard(|| {
        // SAFETY: the header requires this of the caller.
        let (name, out) = unsafe { (text(name, "name")?, buffer(out, length, "out")?) };
        let PhalanxWorldSettings(settings) = given(settings, "settings")?;
        let values: &[f64] = match name {
            "timestep" => &[settings.timestep.into()],
            "contact_iterations" => &[settings.contact_iterations.into()],
            "substeps" => &[settings.substeps.into()],
            "soft_timestep" => &[settings.soft_timestep.into()],
            "soft_refinement" => &[settings.soft_refinement.into()],
            "baumgarte" => &[settings.baumgarte.into()],
            "gravity" => &settings.gravity.as_dvec3().to_array(),
            "push_out_speed" => &[settings.push_out_speed.into()],
            "bounce_speed" => &[settings.bounce_speed.into()],
            "sleeping" => &[settings.sleeping.into()],
            "sleep_speed" => &[settings.sleep_speed.into()],
            "sleep_delay" => &[settings.sleep_delay.into()],
            _ => return Err(format!("a world has no setting {name:?}").into()),
        };
        copy_out(out, values, name)
    })
}

/// Changes a setting whose value is a word: the "backend" is "avx512", "avx2", "portable" or "scalar".
#[unsafe(no_mangle)]
pub unsafe extern "C" fn phalanx_world_settings_choose(
    settings: Option<&mut PhalanxWorldSettings>,
    name: *const c_char,
    word: *const c_char,
) -> PhalanxStatus {
    guard(|| {
        // SAFETY: the header requires this of the caller.
        let (name, word) = unsafe { (text(name, "name")?, text(word, "word")?) };
        let PhalanxWorldSettings(settings) = given(settings, "settings")?;
        match name {
            "backend" => settings.backend = Some(backend(word)?),
            _ => return Err(format!("a world has no {name:?} named {word:?}").into()),
        }
        Ok(())
    })
}

/// Frees settings, which may be null.
#[unsafe(no_mangle)]
pub extern "C" fn phalanx_world_settings_free(settings: Option<Box<PhalanxWorldSettings>>) {
    drop(settings);
}

/// Makes a copy of a world's settings, which is yours to free.
#[unsafe(no_mangle)]
pub extern "C" fn phalanx_world_get_settings(
    world: Option<&PhalanxWorld>,
    out: Option<&mut MaybeUninit<Box<PhalanxWorldSettings>>>,
) -> PhalanxStatus {
    guard(|| hand_over(*given(world, "world")?.world.settings(), out))
}

/// Gives a world other settings, from its next step on.
#[unsafe(no_mangle)]
pub extern "C" fn phalanx_world_set_settings(
    world: Option<&mut PhalanxWorld>,
    settings: Option<&PhalanxWorldSettings>,
) -> PhalanxStatus {
    guard(|| Ok(scene(world)?.set_settings(given(settings, "settings")?.0)?))
}
