//! The values of a named setting. Names can be added to for good, which a struct's fields cannot.

use phalanx::{Backend, CollisionGroups, Pose};

use crate::boundary::{Failure, Outcome};

pub fn rounded(values: &[f64]) -> Vec<f32> {
    values.iter().map(|&value| value as f32).collect()
}

pub fn whole(name: &str, value: f64) -> Outcome<u32> {
    let number = value as u32;
    if f64::from(number) != value {
        return Err(format!("{name} takes whole numbers from 0 to 2³² − 1, not {value}").into());
    }
    Ok(number)
}

pub fn flag(name: &str, value: f64) -> Outcome<bool> {
    match value {
        0.0 => Ok(false),
        1.0 => Ok(true),
        _ => Err(format!("{name} takes 0 or 1, not {value}").into()),
    }
}

/// From seven values: a position, and a quaternion with w first.
pub fn pose(values: &[f32]) -> Pose {
    Pose::from_arrays(
        std::array::from_fn(|index| values[index]),
        std::array::from_fn(|index| values[3 + index]),
    )
}

pub fn backend(word: &str) -> Outcome<Backend> {
    let found = Backend::ALL.iter().copied().find(|backend| backend.name() == word);
    Ok(found.ok_or_else(|| format!("no back end is named {word:?}"))?)
}

pub fn groups(member_of: f64, accepts: f64) -> Outcome<CollisionGroups> {
    Ok(CollisionGroups {
        member_of: whole("groups", member_of)?,
        accepts: whole("groups", accepts)?,
    })
}

pub fn unknown(owner: &str, name: &str, values: &[f64]) -> Failure {
    format!("{owner} has no setting {name:?} with {} values", values.len()).into()
}
