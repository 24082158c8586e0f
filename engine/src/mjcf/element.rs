//! An XML element, and typed access to its attributes.
//!
//! There is no schema apart from the code that reads: [`Attributes`] remembers which names were
//! asked for, and [`Attributes::finish`] refuses the rest. So no attribute can be accepted and then
//! forgotten.

use crate::model::error::{Label, Location, ModelError, Quoted, Result};

pub struct Element {
    pub label: Label,
    attributes: Vec<(Box<str>, Box<str>)>,
    pub children: Vec<Element>,
}

impl Element {
    /// Copies a node, without its children, or attributes of other vocabularies such as `xsi:`.
    pub fn new(node: roxmltree::Node, location: Location) -> Self {
        let name = node.attribute("name").filter(|name| !name.is_empty()).map(str::to_owned);
        let own = node.attributes().filter(|attribute| attribute.namespace().is_none());
        Self {
            label: Label { tag: node.tag_name().name().to_owned(), name, location },
            attributes: own.map(|own| (own.name().into(), own.value().into())).collect(),
            children: Vec::new(),
        }
    }

    pub fn tag(&self) -> &str {
        &self.label.tag
    }

    pub fn attributes(&self) -> Attributes<'_> {
        Attributes { element: self, known: Vec::new() }
    }

    pub fn children_tagged(&self, tag: &str) -> impl DoubleEndedIterator<Item = &Self> {
        self.children.iter().filter(move |child| child.tag() == tag)
    }

    /// Checks the tags of the children against two lists of words: those that may stand here, and
    /// those that MJCF allows but the engine lacks.
    pub fn check_children(&self, allowed: &str, unsupported: &str) -> Result<()> {
        for child in &self.children {
            let is_in = |list: &str| list.split_whitespace().any(|tag| tag == child.tag());
            if is_in(unsupported) {
                return Err(child.unsupported_in(self));
            }
            if !is_in(allowed) {
                let known = allowed.split_whitespace().chain(unsupported.split_whitespace());
                let parent = Label { location: child.label.location.clone(), ..self.label.clone() };
                return Err(parent.unknown("child element", child.tag(), known));
            }
        }
        Ok(())
    }

    pub fn unsupported_in(&self, parent: &Self) -> ModelError {
        self.label.unsupported(format_args!("<{}> in <{}>", self.tag(), parent.tag()))
    }

    /// The child with this tag, of which there may be only one.
    pub fn only_child(&self, tag: &str) -> Result<Option<&Self>> {
        let mut children = self.children_tagged(tag);
        match (children.next(), children.next()) {
            (_, Some(second)) => {
                Err(second.label.invalid(format_args!("only one may stand in a <{}>", self.tag())))
            }
            (first, None) => Ok(first),
        }
    }

    /// Call it after [`Attributes::finish`], so that a misspelt attribute is reported as that.
    pub fn required<T>(&self, name: &str, value: Option<T>) -> Result<T> {
        value.ok_or_else(|| self.label.invalid(format_args!("the attribute {name:?} is missing")))
    }
}

/// Reads one element's attributes. A blank value counts as none.
pub struct Attributes<'a> {
    pub element: &'a Element,
    known: Vec<&'static str>,
}

impl<'a> Attributes<'a> {
    pub fn text(&mut self, name: &'static str) -> Option<&'a str> {
        self.known.push(name);
        let (_, value) = self.element.attributes.iter().find(|(other, _)| **other == *name)?;
        Some(&**value).filter(|value| !value.trim().is_empty())
    }

    pub fn get<T: Value>(&mut self, name: &'static str) -> Result<Option<T>> {
        let Some(text) = self.text(name) else { return Ok(None) };
        T::parse(text).map(Some).map_err(|cause| self.malformed(name, text, &cause))
    }

    pub fn owned(&mut self, name: &'static str) -> Option<String> {
        self.text(name).map(str::to_owned)
    }

    /// Overwrites `target` if the attribute is given.
    pub fn set<T: Value>(&mut self, name: &'static str, target: &mut T) -> Result<()> {
        if let Some(value) = self.get(name)? {
            *target = value;
        }
        Ok(())
    }

    /// Overwrites as many numbers of `target` as are given; the rest stay inherited.
    pub fn set_leading(&mut self, name: &'static str, target: &mut [f64]) -> Result<()> {
        let Some(text) = self.text(name) else { return Ok(()) };
        parse_leading(text, target).map(drop).map_err(|cause| self.malformed(name, text, &cause))
    }

    /// The attribute's value, which must be one of `words`.
    pub fn word(
        &mut self,
        name: &'static str,
        words: &[&'static str],
    ) -> Result<Option<&'static str>> {
        let Some(text) = self.text(name) else { return Ok(None) };
        let word = words.iter().copied().find(|&word| word == text);
        word.map(Some).ok_or_else(|| self.element.label.unknown(name, text, words.iter().copied()))
    }

    /// Overwrites `target` with the meaning of the attribute's word, if it is given.
    pub fn choose<T: Copy, const N: usize>(
        &mut self,
        name: &'static str,
        meanings: [(&'static str, T); N],
        target: &mut T,
    ) -> Result<()> {
        let given = self.word(name, &meanings.map(|(word, _)| word))?;
        if let Some((_, meaning)) = meanings.into_iter().find(|&(word, _)| Some(word) == given) {
            *target = meaning;
        }
        Ok(())
    }

    /// Accepts a list of names whose values cannot change the physics.
    pub fn pass_over(&mut self, names: &'static str) {
        self.known.extend(names.split_whitespace());
    }

    /// Refuses any attribute that was not asked for.
    pub fn finish(self) -> Result<()> {
        let mut names = self.element.attributes.iter().map(|(name, _)| &**name);
        match names.find(|name| !self.known.contains(name)) {
            Some(name) => Err(self.element.label.unknown("attribute", name, self.known)),
            None => Ok(()),
        }
    }

    /// Also refuses any child.
    pub fn finish_leaf(self) -> Result<()> {
        self.element.check_children("", "")?;
        self.finish()
    }

    pub fn malformed(&self, name: &str, text: &str, cause: &str) -> ModelError {
        self.element.label.invalid(format_args!("{name}={}: {cause}", Quoted(text)))
    }
}

/// What an attribute can hold.
pub trait Value: Sized {
    /// The error says what is wrong with the text.
    fn parse(text: &str) -> Result<Self, String>;
}

impl Value for f64 {
    fn parse(text: &str) -> Result<Self, String> {
        <[f64; 1]>::parse(text).map(|[number]| number)
    }
}

impl Value for f32 {
    fn parse(text: &str) -> Result<Self, String> {
        f64::parse(text).map(|number| number as f32)
    }
}

impl<const N: usize> Value for [f64; N] {
    fn parse(text: &str) -> Result<Self, String> {
        let mut numbers = [0.0; N];
        match parse_leading(text, &mut numbers)? {
            count if count < N => Err(format!("{N} numbers are needed, not {count}")),
            _ => Ok(numbers),
        }
    }
}

impl Value for glam::DVec3 {
    fn parse(text: &str) -> Result<Self, String> {
        <[f64; 3]>::parse(text).map(Self::from)
    }
}

impl Value for glam::Vec3 {
    fn parse(text: &str) -> Result<Self, String> {
        glam::DVec3::parse(text).map(|vector| vector.as_vec3())
    }
}

impl Value for i32 {
    fn parse(text: &str) -> Result<Self, String> {
        text.trim().parse().map_err(|_| "a 32-bit whole number is needed".to_owned())
    }
}

/// A bit mask, which MJCF writes as a signed number.
impl Value for u32 {
    fn parse(text: &str) -> Result<Self, String> {
        i32::parse(text).map(i32::cast_unsigned)
    }
}

impl Value for bool {
    fn parse(text: &str) -> Result<Self, String> {
        text.parse().map_err(|_| r#"it must be "true" or "false""#.to_owned())
    }
}

/// Any number of values.
impl<T: Value> Value for Vec<T> {
    fn parse(text: &str) -> Result<Self, String> {
        text.split_whitespace().map(T::parse).collect()
    }
}

impl<T: Value> Value for Option<T> {
    fn parse(text: &str) -> Result<Self, String> {
        T::parse(text).map(Some)
    }
}

/// Fills the start of `target`, and returns how many numbers there were.
fn parse_leading(text: &str, target: &mut [f64]) -> Result<usize, String> {
    if text.contains(',') {
        return Err("numbers take a decimal point and are parted by spaces, not commas".to_owned());
    }
    let most = target.len();
    let mut count = 0;
    for word in text.split_whitespace() {
        let number: f64 = word.parse().map_err(|_| format!("{} is not a number", Quoted(word)))?;
        if !(number as f32).is_finite() {
            return Err(format!("{} is not finite in single precision", Quoted(word)));
        }
        *target.get_mut(count).ok_or_else(|| format!("too many numbers: the most is {most}"))? =
            number;
        count += 1;
    }
    Ok(count)
}
