//! Choosing the back end that a batch or a world runs on.

use phalanx_simd::Backend;

/// The environment variable that names a back end.
const VARIABLE: &str = "PHALANX_SIMD";

/// A back end that is unknown, or that this processor cannot run.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{origin} asks for the back end {asked:?}, but this processor has {available}")]
pub struct BackendError {
    origin: &'static str,
    asked: String,
    available: String,
}

/// The one that is set, or else the one that the environment names, or else the fastest.
pub(crate) fn choose_backend(setting: Option<Backend>) -> Result<Backend, BackendError> {
    let (origin, asked) = match (setting, std::env::var_os(VARIABLE)) {
        (Some(backend), _) => ("the setting", backend.name().to_owned()),
        (None, Some(name)) if !name.is_empty() => (VARIABLE, name.to_string_lossy().into_owned()),
        _ => return Ok(Backend::fastest()),
    };
    let found = Backend::available().find(|backend| asked.eq_ignore_ascii_case(backend.name()));
    found.ok_or_else(|| {
        let available = Backend::available().map(Backend::name).collect::<Vec<_>>().join(", ");
        BackendError { origin, asked, available }
    })
}
