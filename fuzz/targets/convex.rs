//! Every pair of solids, and each against a plane: the SIMD kernels and the general path.

#![no_main]

use phalanx::Shape;
use phalanx_fuzz::Draw;
use scenes::pairs::check_convex;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let mut draw = Draw(bytes);
    let scale = draw.scale();
    let first = if draw.below(8) == 7 { Shape::Plane } else { draw.solid(scale) };
    let second = draw.solid(scale);
    check_convex(&draw.pair([&first, &second], scale), 4e-3 * scale);
});
