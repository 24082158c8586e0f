//! SIMD lanes, wide maths and collision kernels.
