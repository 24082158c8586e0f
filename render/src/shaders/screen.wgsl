// What is fixed to the screen: the sky behind everything, and a caption before it.

struct Point {
    @builtin(position) clip: vec4<f32>,
    @location(0) place: vec2<f32>,
}

@vertex
fn whole_screen(@builtin(vertex_index) index: u32) -> Point {
    let place = 2.0 * square_corner(index) - 1.0;
    return Point(vec4(place, 0.0, 1.0), place);
}

@fragment
fn backdrop(point: Point) -> @location(0) vec4<f32> {
    return vec4(sky(normalize(globals.forward + mat2x3(globals.right, globals.up) * point.place)), 1.0);
}

// The material's scale is how many pixels a texel takes.
@vertex
fn corner(@builtin(vertex_index) index: u32) -> Point {
    let texel = square_corner(index) * vec2<f32>(textureDimensions(base_color_texture));
    let share = (material.uv_transform * vec3(texel, 1.0)) / vec2(globals.width, globals.height);
    return Point(vec4(2.0 * share.x - 1.0, 1.0 - 2.0 * share.y, 1.0, 1.0), texel);
}

@fragment
fn caption(point: Point) -> @location(0) vec4<f32> {
    return textureLoad(base_color_texture, vec2<i32>(point.place), 0);
}
