//! How a batch steps.

use std::ffi::c_char;
use std::mem::MaybeUninit;

use phalanx::{BatchSettings, Integrator, Solver};

use crate::boundary::{PhalanxStatus, array, given, guard, text};
use crate::settings::{backend, unknown, whole};

/// How a batch steps. The values are checked when a batch is made, which copies them.
pub struct PhalanxBatchSettings(pub(crate) BatchSettings);

/// Makes the default settings: the model's integrator, and at most 50 iterations to a tolerance of 0.02.
#[unsafe(no_mangle)]
pub extern "C" fn phalanx_batch_settings_new(
    out: Option<&mut MaybeUninit<Box<PhalanxBatchSettings>>>,
) -> PhalanxStatus {
    guard(|| {
        given(out, "out")?.write(Box::new(PhalanxBatchSettings(BatchSettings::default())));
        Ok(())
    })
}

/// Changes one setting.
///
/// | `name`   | `values`                                                                     |
/// |----------|------------------------------------------------------------------------------|
/// | "solver" | The most iterations, and the relative error at which to stop, which may be 0 |
#[unsafe(no_mangle)]
pub unsafe extern "C" fn phalanx_batch_settings_set(
    settings: Option<&mut PhalanxBatchSettings>,
    name: *const c_char,
    values: *const f64,
    length: usize,
) -> PhalanxStatus {
    guard(|| {
        // SAFETY: the header requires this of the caller.
        let (name, values) = unsafe { (text(name, "name")?, array(values, length, "values")?) };
        let PhalanxBatchSettings(settings) = given(settings, "settings")?;
        *settings = match (name, values) {
            ("solver", &[iterations, tolerance]) => {
                settings.solver(Solver::new(whole("iterations", iterations)?, tolerance as f32))
            }
            _ => return Err(unknown("a batch", name, values)),
        };
        Ok(())
    })
}

/// Changes a setting whose value is a word.
///
/// | `name`       | `word`                                   |
/// |--------------|------------------------------------------|
/// | "integrator" | "euler", "rk4" or "implicitfast"         |
/// | "backend"    | "avx512", "avx2", "portable" or "scalar" |
#[unsafe(no_mangle)]
pub unsafe extern "C" fn phalanx_batch_settings_choose(
    settings: Option<&mut PhalanxBatchSettings>,
    name: *const c_char,
    word: *const c_char,
) -> PhalanxStatus {
    guard(|| {
        // SAFETY: the header requires this of the caller.
        let (name, word) = unsafe { (text(name, "name")?, text(word, "word")?) };
        let PhalanxBatchSettings(settings) = given(settings, "settings")?;
        *settings = match name {
            "integrator" => {
                settings.integrator(word.parse::<Integrator>().map_err(|error| error.to_string())?)
            }
            "backend" => settings.backend(backend(word)?),
            _ => return Err(format!("a batch has no {name:?} named {word:?}").into()),
        };
        Ok(())
    })
}

/// Frees settings, which may be null.
#[unsafe(no_mangle)]
pub extern "C" fn phalanx_batch_settings_free(settings: Option<Box<PhalanxBatchSettings>>) {
    drop(settings);
}
