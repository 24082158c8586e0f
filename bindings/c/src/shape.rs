//! Shapes.

use std::ffi::c_char;
use std::mem::MaybeUninit;

use phalanx::glam::{Vec2, Vec3};
use phalanx::{ConvexHull, HeightInterpolation, Heightfield, Shape, TriangleMesh};

use crate::boundary::{Outcome, PhalanxStatus, array, given, guard, text};

/// A shape in its own frame, in metres. Bodies keep their own share of it, so it may be freed at once.
pub struct PhalanxShape(pub(crate) Shape);

/// Makes a shape of a kind from its numbers: a "plane" from none, a "sphere" from its radius, a "capsule"
/// or a "cylinder" along z from its radius and half its length, a "box" or an "ellipsoid" from three
/// half-widths, and a "hull" from x, y and z of each point.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn phalanx_shape_new(
    kind: *const c_char,
    numbers: *const f32,
    length: usize,
    out: Option<&mut MaybeUninit<Box<PhalanxShape>>>,
) -> PhalanxStatus {
    guard(|| {
        // SAFETY: the header requires this of the caller.
        let shape = match unsafe { (text(kind, "kind")?, array(numbers, length, "numbers")?) } {
            ("plane", []) => Shape::Plane,
            ("sphere", &[radius]) => Shape::sphere(radius),
            ("capsule", &[radius, half_length]) => Shape::capsule(radius, half_length),
            ("cylinder", &[radius, half_length]) => Shape::cylinder(radius, half_length),
            ("box", &[x, y, z]) => Shape::cuboid(Vec3::new(x, y, z)),
            ("ellipsoid", &[x, y, z]) => Shape::ellipsoid(Vec3::new(x, y, z)),
            ("hull", numbers) => Shape::Hull(ConvexHull::new(&points(numbers)?)?),
            (kind, _) => return Err(format!("no shape is a {kind:?} with {length} numbers").into()),
        };
        hand_over(shape, out)
    })
}

/// Makes a surface for a static body, from x, y and z of each vertex and three indices for each triangle.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn phalanx_shape_new_mesh(
    vertices: *const f32,
    vertices_length: usize,
    indices: *const u32,
    indices_length: usize,
    out: Option<&mut MaybeUninit<Box<PhalanxShape>>>,
) -> PhalanxStatus {
    guard(|| {
        // SAFETY: the header requires this of the caller.
        let (vertices, indices) = unsafe {
            (
                array(vertices, vertices_length, "vertices")?,
                array(indices, indices_length, "indices")?,
            )
        };
        hand_over(Shape::Mesh(TriangleMesh::new(&points(vertices)?, triples(indices)?)?), out)
    })
}

/// Makes terrain about the origin from heights, row after row. Columns run along x and rows along y.
/// Its `interpolation` is "triangles" or "bilinear", and it goes on for `thickness` below its lowest height.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn phalanx_shape_new_heightfield(
    heights: *const f32,
    length: usize,
    columns: usize,
    spacing_x: f32,
    spacing_y: f32,
    thickness: f32,
    interpolation: *const c_char,
    out: Option<&mut MaybeUninit<Box<PhalanxShape>>>,
) -> PhalanxStatus {
    guard(|| {
        // SAFETY: the header requires this of the caller.
        let (heights, interpolation) =
            unsafe { (array(heights, length, "heights")?, text(interpolation, "interpolation")?) };
        let interpolation = match interpolation {
            "triangles" => HeightInterpolation::Triangles,
            "bilinear" => HeightInterpolation::Bilinear,
            other => return Err(format!("no interpolation is named {other:?}").into()),
        };
        let (rows, spacing) = (length / columns.max(1), Vec2::new(spacing_x, spacing_y));
        let field = Heightfield::new(rows, columns, spacing, heights.to_vec(), interpolation)?;
        hand_over(Shape::Heightfield(field.with_thickness(thickness)?), out)
    })
}

/// Frees a shape, which may be null.
#[unsafe(no_mangle)]
pub extern "C" fn phalanx_shape_free(shape: Option<Box<PhalanxShape>>) {
    drop(shape);
}

fn hand_over(shape: Shape, out: Option<&mut MaybeUninit<Box<PhalanxShape>>>) -> Outcome {
    shape.validate()?;
    given(out, "out")?.write(Box::new(PhalanxShape(shape)));
    Ok(())
}

pub(crate) fn triples<T>(values: &[T]) -> Outcome<&[[T; 3]]> {
    let (triples, []) = values.as_chunks() else {
        return Err(format!("{} values are not a whole number of threes", values.len()).into());
    };
    Ok(triples)
}

pub(crate) fn points(numbers: &[f32]) -> Outcome<Vec<Vec3>> {
    Ok(triples(numbers)?.iter().copied().map(Vec3::from).collect())
}
