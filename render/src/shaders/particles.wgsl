// Balls. Each is a square that faces the eye, on which every pixel finds the ball's own surface.

struct Disc {
    @builtin(position) clip: vec4<f32>,
    // From the centre, in radii.
    @location(0) offset: vec3<f32>,
    @location(1) @interpolate(flat) center: vec3<f32>,
    @location(2) @interpolate(flat) radius: f32,
    @location(3) @interpolate(flat) foam: f32,
}

struct Shaded {
    @location(0) color: vec4<f32>,
    @builtin(frag_depth) depth: f32,
}

@vertex
fn particle(
    @builtin(vertex_index) index: u32,
    @location(0) center: vec3<f32>,
    @location(1) radius: f32,
    @location(2) foam: f32,
) -> Disc {
    let back = toward_eye(center);
    let right = normalize(cross(globals.up, back));
    let offset = mat2x3(right, cross(back, right)) * (2.0 * square_corner(index) - 1.0);
    return Disc(globals.to_clip * vec4(center + offset * radius, 1.0), offset, center, radius, foam);
}

fn ball_normal(disc: Disc) -> vec3<f32> {
    let rise = 1.0 - dot(disc.offset, disc.offset);
    if rise < 0.0 {
        discard;
    }
    return disc.offset + toward_eye(disc.center) * sqrt(rise);
}

fn depth_of(position: vec3<f32>) -> f32 {
    let clip = globals.to_clip * vec4(position, 1.0);
    return clip.z / clip.w;
}

@fragment
fn lit_particle(disc: Disc) -> Shaded {
    let normal = ball_normal(disc);
    let position = disc.center + normal * disc.radius;
    // Mixed as the eye sees colours, or blue would pale to violet.
    let root = mix(sqrt(material.base_color.rgb), vec3(0.95), vec3(disc.foam, sqrt(vec2(disc.foam))));
    let surface = Surface(position, normal, root * root, material.metallic, material.roughness, material.emissive);
    return Shaded(vec4(shade(surface), 1.0), depth_of(position));
}

@fragment
fn particle_shadow(disc: Disc) -> @builtin(frag_depth) f32 {
    return depth_of(disc.center + ball_normal(disc) * disc.radius);
}

