//! Errors and warnings that say where a model is wrong, and why.

use std::fmt::{self, Display};
use std::path::Path;
use std::sync::Arc;

pub(crate) use super::wording::Quoted;
use super::wording::{OneLine, nearest};

/// Why a model could not be made.
///
/// It displays as one line: the file and line where those are known, the element, and the cause.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{label}{cause}")]
pub struct ModelError {
    kind: ModelErrorKind,
    label: Arc<Label>,
    cause: Arc<str>,
}

/// The broad cause of a [`ModelError`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ModelErrorKind {
    /// A file could not be read.
    Unreadable,
    /// The description is wrong: malformed, misspelt or physically impossible.
    Invalid,
    /// The description is valid, but needs a feature that the engine lacks.
    Unsupported,
    /// The description is past one of the limits on size.
    TooLarge,
}

impl ModelError {
    /// The broad cause.
    pub fn kind(&self) -> ModelErrorKind {
        self.kind
    }

    /// The file at fault, which may be an included one.
    pub fn file(&self) -> Option<&Path> {
        self.label.location.file.as_deref()
    }

    /// The line on which the element at fault starts, counted from 1.
    pub fn line(&self) -> Option<usize> {
        self.label.location.line
    }

    /// Names the body that holds an element, if nothing else tells the element from its like.
    pub(crate) fn within(self, body: &Label) -> Self {
        if self.label.name.is_some() || self.line().is_some() {
            return self;
        }
        body.error(self.kind, self)
    }
}

pub(crate) type Result<T, E = ModelError> = std::result::Result<T, E>;

/// A place in a source text. What the builder makes has neither part.
#[derive(Clone, Debug, Default)]
pub(crate) struct Location {
    pub file: Option<Arc<Path>>,
    pub line: Option<usize>,
}

/// What a message calls an element. It displays as the start of that message.
#[derive(Clone, Debug, Default)]
pub(crate) struct Label {
    /// Empty where no one element is at fault.
    pub tag: String,
    pub name: Option<String>,
    pub location: Location,
}

impl Label {
    pub fn new(tag: &str) -> Self {
        Self { tag: tag.to_owned(), ..Self::default() }
    }

    pub fn at(location: Location) -> Self {
        Self { location, ..Self::default() }
    }

    pub fn error(&self, kind: ModelErrorKind, cause: impl Display) -> ModelError {
        let cause = OneLine(&cause.to_string()).to_string();
        ModelError { kind, label: Arc::new(self.clone()), cause: cause.into() }
    }

    pub fn invalid(&self, cause: impl Display) -> ModelError {
        self.error(ModelErrorKind::Invalid, cause)
    }

    pub fn unsupported(&self, feature: impl Display) -> ModelError {
        self.error(ModelErrorKind::Unsupported, format_args!("{feature} is not supported"))
    }

    pub fn too_many(&self, things: &str, limit: usize) -> ModelError {
        self.error(ModelErrorKind::TooLarge, format_args!("past the limit of {limit} {things}"))
    }

    /// The error for a word that is none of the `known` ones, with the likeliest meant.
    pub fn unknown<'a>(
        &self,
        what: &str,
        word: &str,
        known: impl IntoIterator<Item = &'a str>,
    ) -> ModelError {
        let hint = nearest(word, known).map(|near| format!("; did you mean {}?", Quoted(near)));
        self.invalid(format_args!("unknown {what} {}{}", Quoted(word), hint.unwrap_or_default()))
    }

    pub fn warning(&self, cause: impl Display) -> String {
        self.invalid(cause).to_string()
    }

    pub fn require(&self, condition: bool, cause: &str) -> Result<()> {
        if condition { Ok(()) } else { Err(self.invalid(cause)) }
    }

    /// Rounds to the model's precision, in which the values must be finite.
    pub fn finite<const N: usize>(&self, what: &str, values: [f64; N]) -> Result<[f32; N]> {
        let rounded = values.map(|value| value as f32);
        if rounded.iter().all(|value| value.is_finite()) {
            Ok(rounded)
        } else {
            Err(self.invalid(format_args!("{what} must be finite in single precision")))
        }
    }
}

impl Display for Label {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let file = self.location.file.as_deref().map(Path::to_string_lossy);
        match (file.as_deref().map(OneLine), self.location.line) {
            (Some(file), Some(line)) => write!(out, "{file}:{line}: ")?,
            (Some(file), None) => write!(out, "{file}: ")?,
            (None, Some(line)) => write!(out, "line {line}: ")?,
            (None, None) => {}
        }
        match &self.name {
            _ if self.tag.is_empty() => Ok(()),
            Some(name) => write!(out, "<{} name={}>: ", OneLine(&self.tag), Quoted(name)),
            None => write!(out, "<{}>: ", OneLine(&self.tag)),
        }
    }
}
