//! Numbers from accessors, in every encoding.

use bytemuck::Pod;
use gltf::json::accessor::sparse::Sparse;
use gltf::json::accessor::{
    ComponentType, Type, VALID_ACCESSOR_TYPES, VALID_COMPONENT_TYPES, VALID_INDEX_TYPES,
};
use gltf::json::buffer::View;
use gltf::json::validation::USize64;
use gltf::json::{Accessor, Index};

use super::document::{Document, item, known, within};
use crate::animation::error::{Result, in_range, require};

impl Document<'_> {
    /// An accessor's elements, each of which is as many `f32`s as `T` has.
    pub fn elements<T: Pod>(&self, what: &str, index: Index<Accessor>) -> Result<Vec<T>> {
        let numbers = self.floats(what, index, size_of::<T>() / size_of::<f32>())?;
        let element = |numbers: &[f32]| bytemuck::pod_read_unaligned(bytemuck::cast_slice(numbers));
        Ok(numbers.chunks(size_of::<T>() / size_of::<f32>()).map(element).collect())
    }

    /// The numbers of an accessor whose elements have `width`. Normalised integers are scaled.
    pub fn floats(&self, what: &str, index: Index<Accessor>, width: usize) -> Result<Vec<f32>> {
        self.read(what, index, width, |accessor, kind, number| {
            let scaled = || (number / largest(kind)).max(-1.0);
            (if accessor.normalized && kind != ComponentType::F32 { scaled() } else { number })
                as f32
        })
    }

    /// The same for indices. One that is not a whole number in range becomes one that is too large.
    pub fn integers(&self, what: &str, index: Index<Accessor>, width: usize) -> Result<Vec<u32>> {
        self.read(what, index, width, |_, _, number| {
            if f64::from(number as u32) == number { number as u32 } else { u32::MAX }
        })
    }

    /// How many numbers an element has.
    pub fn width(&self, index: Index<Accessor>) -> Result<usize> {
        let accessor = item("the accessor", &self.root.accessors, index)?;
        known("the type", VALID_ACCESSOR_TYPES, accessor.type_).map(|kind| kind.multiplicity())
    }

    fn read<T: Copy + Default>(
        &self,
        what: &str,
        index: Index<Accessor>,
        width: usize,
        convert: impl Fn(&Accessor, ComponentType, f64) -> T,
    ) -> Result<Vec<T>> {
        within(format_args!("{what}, accessor {index}"), || {
            let accessor = item("the index", &self.root.accessors, index)?;
            let kind =
                known("the component type", VALID_COMPONENT_TYPES, accessor.component_type)?.0;
            let shape = known("the type", VALID_ACCESSOR_TYPES, accessor.type_)?;
            let fits = shape.multiplicity() == width && shape != Type::Mat2;
            require(
                fits,
                "the type",
                format_args!("of {width} numbers"),
                format_args!("{shape:?}"),
            )?;
            let count = size(accessor.count);
            self.spend(count.saturating_mul(width))?;

            let fill = |out: &mut [T], element: &[u8]| {
                for (out, bytes) in out.iter_mut().zip(element.chunks(kind.size())) {
                    *out = convert(accessor, kind, decode(kind, bytes));
                }
            };
            let offset = accessor.byte_offset.unwrap_or_default();
            let dense =
                accessor.buffer_view.map(|view| self.run(view, offset, count, width * kind.size()));
            let dense = dense.transpose()?.into_iter().flatten();
            let mut numbers = vec![T::default(); count * width];
            numbers.chunks_mut(width).zip(dense).for_each(|(out, element)| fill(out, element));

            if let Some(Sparse { count: changed, indices, values, .. }) = &accessor.sparse {
                let changed = size(*changed);
                self.spend(changed.saturating_mul(width))?;
                let index_kind =
                    known("the sparse indices' type", VALID_INDEX_TYPES, indices.component_type)?.0;
                let places =
                    self.run(indices.buffer_view, indices.byte_offset, changed, index_kind.size())?;
                let values =
                    self.run(values.buffer_view, values.byte_offset, changed, width * kind.size())?;
                for (place, element) in places.zip(values) {
                    let place =
                        in_range("a sparse index", decode(index_kind, place) as usize, count)?;
                    fill(&mut numbers[place * width..][..width], element);
                }
            }
            Ok(numbers)
        })
    }

    /// The bytes of `count` elements of `length` bytes in a view.
    fn run(
        &self,
        index: Index<View>,
        offset: USize64,
        count: usize,
        length: usize,
    ) -> Result<impl Iterator<Item = &[u8]>> {
        let view = item("the buffer view", &self.root.buffer_views, index)?;
        let bytes = self.view_bytes(index)?;
        // A stride of zero is how glTF 1 said that there are no gaps, and converters leave it in.
        let stride = view.byte_stride.map(|stride| stride.0).filter(|&stride| stride > 0);
        let stride = stride.unwrap_or(length);
        require(stride >= length, "the stride", format_args!("at least {length}"), stride)?;
        let extent = count
            .checked_sub(1)
            .map_or(0, |gaps| gaps.saturating_mul(stride).saturating_add(length));
        let bytes = span(bytes, size(offset), extent, format_args!("buffer view {index}"))?;
        Ok(bytes.chunks(stride).map(move |element| &element[..length]))
    }

    pub fn view_bytes(&self, index: Index<View>) -> Result<&[u8]> {
        let view = item("the buffer view", &self.root.buffer_views, index)?;
        let buffer =
            &self.buffers[in_range("the buffer", view.buffer.value(), self.buffers.len())?];
        let start = size(view.byte_offset.unwrap_or_default());
        span(buffer, start, size(view.byte_length), format_args!("buffer {}", view.buffer))
    }
}

fn span<'a>(
    bytes: &'a [u8],
    start: usize,
    length: usize,
    name: std::fmt::Arguments,
) -> Result<&'a [u8]> {
    let end = start.saturating_add(length);
    require(end <= bytes.len(), name, format_args!("at least {end} bytes long"), bytes.len())?;
    Ok(&bytes[start..end])
}

fn size(number: USize64) -> usize {
    number.0.try_into().unwrap_or(usize::MAX)
}

fn decode(kind: ComponentType, bytes: &[u8]) -> f64 {
    let word = bytes.iter().rev().fold(0, |word, &byte| word << 8 | u32::from(byte));
    match kind {
        ComponentType::I8 => (word as i8).into(),
        ComponentType::I16 => (word as i16).into(),
        ComponentType::U8 | ComponentType::U16 | ComponentType::U32 => word.into(),
        ComponentType::F32 => f32::from_bits(word).into(),
    }
}

/// The integer that a normalised accessor reads as 1.
fn largest(kind: ComponentType) -> f64 {
    match kind {
        ComponentType::I8 => i8::MAX.into(),
        ComponentType::U8 => u8::MAX.into(),
        ComponentType::I16 => i16::MAX.into(),
        ComponentType::U16 => u16::MAX.into(),
        ComponentType::U32 | ComponentType::F32 => u32::MAX.into(),
    }
}
