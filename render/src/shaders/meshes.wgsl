// Triangles: rigid, skinned, or as markers.

struct Vertex {
    @location(0) position: vec3<f32>,
    @location(1) normal: vec3<f32>,
    @location(2) uv: vec2<f32>,
    @location(3) color: vec4<f32>,
}

struct Placement {
    @location(4) x: vec3<f32>,
    @location(5) y: vec3<f32>,
    @location(6) z: vec3<f32>,
    @location(7) translation: vec3<f32>,
}

struct Fragment {
    @builtin(position) clip: vec4<f32>,
    @location(0) position: vec3<f32>,
    // Beyond a sliver's edge, where a pixel's centre may be, these would be wild.
    @location(1) @interpolate(perspective, centroid) normal: vec3<f32>,
    @location(2) uv: vec2<f32>,
    @location(3) @interpolate(perspective, centroid) color: vec4<f32>,
}

fn projected(vertex: Vertex, moved: Moved) -> Fragment {
    let uv = material.uv_transform * vec3(vertex.uv, 1.0);
    return Fragment(globals.to_clip * vec4(moved.position, 1.0), moved.position, moved.normal, uv, vertex.color);
}

fn placed(vertex: Vertex, placement: Placement) -> Fragment {
    let map = mat4x3(placement.x, placement.y, placement.z, placement.translation);
    return projected(vertex, Moved(map * vec4(vertex.position, 1.0), normalize(for_normals(map) * vertex.normal)));
}

@vertex
fn rigid(vertex: Vertex, placement: Placement) -> Fragment {
    return placed(vertex, placement);
}

@vertex
fn skinned(vertex: Vertex, @builtin(vertex_index) index: u32, @location(4) skin: vec3<u32>) -> Fragment {
    return projected(vertex, skin_vertex(Skin(skin.x, skin.y, skin.z), index, vertex.position, vertex.normal));
}

// Its depths are squeezed into the nearer half, which all else is behind.
@vertex
fn marker(vertex: Vertex, placement: Placement) -> Fragment {
    var fragment = placed(vertex, placement);
    fragment.clip.z = 0.5 * (fragment.clip.z + fragment.clip.w);
    return fragment;
}

fn shaded(fragment: Fragment, color: vec4<f32>) -> vec4<f32> {
    // The side that is seen is the one that is lit, however the triangle is wound.
    let face = cross(dpdy(fragment.position), dpdx(fragment.position));
    let normal = normalize(fragment.normal) * select(1.0, -1.0, dot(fragment.normal, face) < 0.0);
    let light = shade(surface_at(fragment.position, normal, fragment.uv, color.rgb));
    return vec4(light, select(1.0, color.a, (material.flags & BLENDS) != 0u));
}

@fragment
fn lit(fragment: Fragment) -> @location(0) vec4<f32> {
    return shaded(fragment, base_color(fragment.uv) * fragment.color);
}

@fragment
fn lit_with_holes(fragment: Fragment) -> @location(0) vec4<f32> {
    let color = base_color(fragment.uv) * fragment.color;
    let light = shaded(fragment, color);
    if color.a < material.alpha_cutoff {
        discard;
    }
    return light;
}

@fragment
fn holes(fragment: Fragment) {
    if base_color(fragment.uv).a * fragment.color.a < material.alpha_cutoff {
        discard;
    }
}

@fragment
fn unlit(fragment: Fragment) -> @location(0) vec4<f32> {
    let facing = abs(dot(normalize(fragment.normal), toward_eye(fragment.position)));
    return vec4(material.base_color.rgb * (0.5 + 0.5 * facing), 1.0);
}

