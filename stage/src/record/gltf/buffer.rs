//! A file's binary data, and the views and accessors that describe it.

use std::borrow::Cow;

use bytemuck::{Pod, cast_slice};
use phalanx::Aabb;
use phalanx::glam::Vec3;
use serde_json::{Value, json};

use super::document::{Document, List, padding};

const _: () = assert!(cfg!(target_endian = "little"), "numbers are written as they lie in memory");

/// What an accessor's elements are.
#[derive(Clone, Copy)]
pub struct Element {
    /// OpenGL's code for the type of its numbers.
    component: u32,
    shape: &'static str,
    bytes: usize,
}

impl Element {
    pub const FLOAT: Self = Self::floats("SCALAR", 1);
    pub const VEC2: Self = Self::floats("VEC2", 2);
    pub const VEC3: Self = Self::floats("VEC3", 3);
    pub const VEC4: Self = Self::floats("VEC4", 4);
    pub const MAT4: Self = Self::floats("MAT4", 16);
    pub const JOINTS: Self = Self { component: 5123, shape: "VEC4", bytes: 8 };
    const INDEX: Self = Self { component: 5125, shape: "SCALAR", bytes: 4 };

    const fn floats(shape: &'static str, count: usize) -> Self {
        Self { component: 5126, shape, bytes: count * size_of::<f32>() }
    }
}

/// OpenGL's codes for what a view is bound as.
const VERTICES: u32 = 34962;
const INDICES: u32 = 34963;

/// Each method adds a list that is not empty, and returns the index of its view or accessor.
#[derive(Default)]
pub struct Buffer<'a> {
    chunks: Vec<Cow<'a, [u8]>>,
    length: usize,
    views: List,
    accessors: List,
}

impl<'a> Buffer<'a> {
    /// A view with no accessor.
    pub fn file(&mut self, bytes: Cow<'a, [u8]>) -> usize {
        self.view(bytes, None)
    }

    /// Numbers that are not for each vertex.
    pub fn numbers(&mut self, element: Element, values: Cow<'a, [f32]>) -> usize {
        let bytes = match values {
            Cow::Borrowed(values) => Cow::Borrowed(cast_slice(values)),
            Cow::Owned(values) => copied(&values),
        };
        self.accessor(element, bytes, None, json!({}))
    }

    /// They must rise.
    pub fn times(&mut self, times: &[f32]) -> usize {
        let range = json!({"min": [times[0]], "max": [times[times.len() - 1]]});
        self.accessor(Element::FLOAT, copied(times), None, range)
    }

    pub fn attribute<T: Pod>(&mut self, element: Element, values: &[T]) -> usize {
        self.accessor(element, copied(values), Some(VERTICES), json!({}))
    }

    pub fn positions(&mut self, positions: &[Vec3]) -> usize {
        let Aabb { min, max } = Aabb::around(positions.iter().copied());
        let range = json!({"min": min.to_array(), "max": max.to_array()});
        self.accessor(Element::VEC3, copied(positions), Some(VERTICES), range)
    }

    pub fn triangles(&mut self, triangles: &[[u32; 3]]) -> usize {
        self.accessor(Element::INDEX, copied(triangles), Some(INDICES), json!({}))
    }

    /// Its bytes, piece after piece.
    pub fn chunks(&self) -> &[Cow<'a, [u8]>] {
        &self.chunks
    }

    pub fn describe(&self, document: &mut Document) {
        document.set_list("accessors", &self.accessors);
        document.set_list("bufferViews", &self.views);
        if self.length > 0 {
            document.set("buffers", json!([{"byteLength": self.length}]));
        }
    }

    fn accessor(
        &mut self,
        element: Element,
        bytes: Cow<'a, [u8]>,
        target: Option<u32>,
        mut accessor: Value,
    ) -> usize {
        accessor["count"] = (bytes.len() / element.bytes).into();
        accessor["componentType"] = element.component.into();
        accessor["type"] = element.shape.into();
        accessor["bufferView"] = self.view(bytes, target).into();
        self.accessors.push(accessor)
    }

    fn view(&mut self, bytes: Cow<'a, [u8]>, target: Option<u32>) -> usize {
        let mut view = json!({"buffer": 0, "byteOffset": self.length, "byteLength": bytes.len()});
        if let Some(target) = target {
            view["target"] = target.into();
        }
        let zeros = &[0; 3][..padding(bytes.len())];
        self.length += bytes.len() + zeros.len();
        self.chunks.push(bytes);
        self.chunks.extend((!zeros.is_empty()).then_some(Cow::Borrowed(zeros)));
        self.views.push(view)
    }
}

fn copied<T: Pod>(values: &[T]) -> Cow<'static, [u8]> {
    Cow::Owned(cast_slice(values).to_vec())
}
