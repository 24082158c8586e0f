//! Reading JSON that only says how things look, where a fault is a warning.

use std::fmt::Display;

use serde_json::Value;

/// A place in a file's JSON, at which there may be nothing.
pub(super) struct Field<'a> {
    value: &'a Value,
    path: String,
}

impl<'a> Field<'a> {
    /// Messages call it `path`.
    pub fn new(value: &'a Value, path: String) -> Self {
        Self { value, path }
    }

    /// An element of one of the file's lists, which messages call `name`.
    pub fn item(list: &'a Value, name: &str, index: usize) -> Self {
        Self { value: &list[index], path: format!("{name} {index}") }
    }

    pub fn at(&self, key: &str) -> Self {
        Self { value: &self.value[key], path: format!("{}, {key}", self.path) }
    }

    pub fn extension(&self, name: &str) -> Self {
        Self { value: &self.value["extensions"], path: self.path.clone() }.at(name)
    }

    pub fn is_given(&self) -> bool {
        !self.value.is_null()
    }

    pub fn warning(&self, cause: impl Display) -> String {
        format!("{}: {cause}", self.path)
    }

    /// `None` if it is absent, or with a warning if `read` finds that it is not what `rule` says.
    pub fn read<T>(
        &self,
        rule: impl Display,
        read: impl FnOnce(&'a Value) -> Option<T>,
        warnings: &mut Vec<String>,
    ) -> Option<T> {
        let value = read(self.value);
        if value.is_none() && self.is_given() {
            warnings.push(self.warning(format_args!("it must be {rule}, and is left out")));
        }
        value
    }

    pub fn number(&self, warnings: &mut Vec<String>) -> Option<f32> {
        self.read("a finite number", finite, warnings)
    }

    pub fn numbers<const N: usize>(&self, warnings: &mut Vec<String>) -> Option<[f32; N]> {
        let read = |value: &Value| {
            value.as_array()?.iter().map(finite).collect::<Option<Vec<_>>>()?.try_into().ok()
        };
        self.read(format_args!("{N} finite numbers"), read, warnings)
    }

    pub fn index_into(&self, list: &Value, warnings: &mut Vec<String>) -> Option<usize> {
        let count = list.as_array().map_or(0, Vec::len);
        let read = |value: &Value| value.as_u64()?.try_into().ok().filter(|&index| index < count);
        self.read(format_args!("an index below {count}"), read, warnings)
    }

    /// The meaning of a word or a code.
    pub fn choice<K: Display + PartialEq<Value>, T, const N: usize>(
        &self,
        meanings: [(K, T); N],
        warnings: &mut Vec<String>,
    ) -> Option<T> {
        let rule = meanings.each_ref().map(|(key, _)| key.to_string()).join(" or ");
        let read = |value| meanings.into_iter().find(|(key, _)| key == value).map(|(_, it)| it);
        self.read(rule, read, warnings)
    }
}

fn finite(value: &Value) -> Option<f32> {
    value.as_f64().map(|number| number as f32).filter(|number| number.is_finite())
}
