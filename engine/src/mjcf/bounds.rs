//! A range, and the attribute that says whether it binds.

use super::element::Attributes;
use super::settings::{Conventions, TRUE_FALSE_OR_AUTO};
use crate::model::error::{Label, Result};

#[derive(Clone, Copy)]
pub struct Bounds {
    range_name: &'static str,
    switch_name: &'static str,
    pub range: [f64; 2],
    /// `None` is "auto".
    pub switch: Option<bool>,
}

impl Bounds {
    pub const fn new(range_name: &'static str, switch_name: &'static str) -> Self {
        Self { range_name, switch_name, range: [0.0; 2], switch: None }
    }

    pub fn update(&mut self, attributes: &mut Attributes) -> Result<()> {
        attributes.set(self.range_name, &mut self.range)?;
        attributes.choose(self.switch_name, TRUE_FALSE_OR_AUTO, &mut self.switch)
    }

    /// The range, if it binds.
    pub fn binding(
        &self,
        label: &Label,
        conventions: &Conventions,
        warnings: &mut Vec<String>,
    ) -> Result<Option<[f64; 2]>> {
        let Self { range_name, switch_name, range, switch } = *self;
        let binds = match switch {
            Some(binds) => binds,
            None if range == [0.0; 2] => false,
            None if !conventions.infers_limits => {
                let cause = format!("{range_name} needs {switch_name} when autolimits is false");
                return Err(label.invalid(cause));
            }
            None if range[0] >= range[1] => {
                let cause = format!("{range_name} does not increase, so it limits nothing");
                warnings.push(label.warning(cause));
                false
            }
            None => true,
        };
        Ok(binds.then_some(range))
    }
}
