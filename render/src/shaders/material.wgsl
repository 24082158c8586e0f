// A material and its textures.

struct Material {
    base_color: vec4<f32>,
    emissive: vec3<f32>,
    metallic: f32,
    texture_indices: vec4<i32>,
    uv_transform: mat3x2<f32>,
    roughness: f32,
    normal_scale: f32,
    alpha_cutoff: f32,
    flags: u32,
}

const BLENDS = 1u;

@group(1) @binding(0) var<uniform> material: Material;
@group(1) @binding(1) var base_color_texture: texture_2d<f32>;
@group(1) @binding(2) var base_color_sampler: sampler;
@group(1) @binding(3) var normal_texture: texture_2d<f32>;
@group(1) @binding(4) var normal_sampler: sampler;
@group(1) @binding(5) var metallic_roughness_texture: texture_2d<f32>;
@group(1) @binding(6) var metallic_roughness_sampler: sampler;
@group(1) @binding(7) var emissive_texture: texture_2d<f32>;
@group(1) @binding(8) var emissive_sampler: sampler;

// A software driver runs both sides of a branch, so a pipeline is made for each of these.
override has_color_texture = false;
override has_other_textures = false;

fn base_color(uv: vec2<f32>) -> vec4<f32> {
    if has_color_texture {
        return material.base_color * textureSample(base_color_texture, base_color_sampler, uv);
    }
    return material.base_color;
}

// The ways in which u and v grow along the surface come from how they change across the screen.
fn bumped(position: vec3<f32>, normal: vec3<f32>, uv: vec2<f32>) -> vec3<f32> {
    let duals = mat2x3(cross(dpdy(position), normal), cross(normal, dpdx(position)));
    let side = sign(dot(duals[0], dpdx(position)));
    let along_u = duals * vec2(dpdx(uv.x), dpdy(uv.x)) * side;
    let along_v = duals * vec2(dpdx(uv.y), dpdy(uv.y)) * side;
    let bump = textureSample(normal_texture, normal_sampler, uv).xyz * 2.0 - 1.0;
    if min(length(along_u), length(along_v)) == 0.0 {
        return normal;
    }
    // Green points up the image, and v down it.
    let slope = normalize(along_u) * bump.x - normalize(along_v) * bump.y;
    return normalize(slope * material.normal_scale + normal * bump.z);
}

fn surface_at(position: vec3<f32>, normal: vec3<f32>, uv: vec2<f32>, color: vec3<f32>) -> Surface {
    var surface = Surface(position, normal, color, material.metallic, material.roughness, material.emissive);
    if has_other_textures {
        if material.texture_indices.y >= 0 {
            surface.normal = bumped(position, normal, uv);
        }
        if material.texture_indices.z >= 0 {
            let texel = textureSample(metallic_roughness_texture, metallic_roughness_sampler, uv);
            surface.roughness *= texel.g;
            surface.metallic *= texel.b;
        }
        if material.texture_indices.w >= 0 {
            surface.emissive *= textureSample(emissive_texture, emissive_sampler, uv).rgb;
        }
    }
    return surface;
}

