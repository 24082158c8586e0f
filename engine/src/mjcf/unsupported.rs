//! Attributes that ask for physics which the engine lacks.
//!
//! Their refusal waits until a value takes effect: a class may go unused, and a later setting may
//! put an attribute back to neutral.

use super::element::Attributes;
use crate::model::error::{ModelError, Quoted, Result};

/// The value at which an unsupported attribute changes nothing.
#[derive(Clone, Copy)]
pub enum Neutral {
    /// Any value asks for the feature.
    Absent,
    /// Up to this many numbers, all zero.
    Zeros(usize),
    /// Up to this many numbers, all one.
    Ones(usize),
    /// This word, rather than those others.
    Word(&'static str, &'static [&'static str]),
}

impl Neutral {
    pub const ZERO: Self = Self::Zeros(1);
    pub const FALSE: Self = Self::Word("false", &["true"]);
}

/// The unsupported attributes that are in force, each with the error that points at it.
#[derive(Clone, Default)]
pub struct Refusals(Vec<(&'static str, ModelError)>);

impl Refusals {
    pub fn read(
        &mut self,
        attributes: &mut Attributes,
        unsupported: &[(&'static str, Neutral)],
    ) -> Result<()> {
        for &(name, neutral) in unsupported {
            let is_neutral = match neutral {
                Neutral::Absent => false,
                Neutral::Zeros(most) | Neutral::Ones(most) => {
                    let wanted = if let Neutral::Ones(_) = neutral { 1.0 } else { 0.0 };
                    let mut numbers = vec![wanted; most];
                    attributes.set_leading(name, &mut numbers)?;
                    numbers.iter().all(|&number| number == wanted)
                }
                Neutral::Word(word, others) => {
                    attributes.word(name, &[&[word], others].concat())? == Some(word)
                }
            };
            self.refuse_if(attributes, name, !is_neutral);
        }
        Ok(())
    }

    /// If the attribute is given, records whether it is refused, in place of what was inherited.
    pub fn refuse_if(&mut self, attributes: &mut Attributes, name: &'static str, is_refused: bool) {
        let Some(value) = attributes.text(name) else { return };
        self.withdraw(name);
        if is_refused {
            let feature = format_args!("{name}={}", Quoted(value));
            self.refuse(name, attributes.element.label.unsupported(feature));
        }
    }

    pub fn refuse(&mut self, name: &'static str, error: ModelError) {
        self.withdraw(name);
        self.0.push((name, error));
    }

    fn withdraw(&mut self, name: &str) {
        self.0.retain(|&(other, _)| other != name);
    }

    /// Fails with the first refusal that still stands.
    pub fn check(&self) -> Result<()> {
        self.0.first().map_or(Ok(()), |(_, error)| Err(error.clone()))
    }
}
