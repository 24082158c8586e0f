// The sun, the sky, and what a surface makes of them. Light is in units of what white shows.

struct Globals {
    to_clip: mat4x4<f32>,
    to_shadow: mat4x4<f32>,
    eye: vec4<f32>,
    sun: vec3<f32>,
    shadow_texel: f32,
    right: vec3<f32>,
    haze: f32,
    up: vec3<f32>,
    width: f32,
    forward: vec3<f32>,
    height: f32,
}

@group(0) @binding(0) var<uniform> globals: Globals;
@group(0) @binding(1) var shadow_map: texture_depth_2d;
@group(0) @binding(2) var shadow_sampler: sampler_comparison;

const SUNLIGHT = vec3(0.82, 0.77, 0.69);
const SKYLIGHT = vec3(0.36, 0.40, 0.46);
const GROUNDLIGHT = vec3(0.19, 0.18, 0.17);
// From the eye, so that no side is ever flat.
const FILL_LIGHT = 0.16;
const HORIZON = vec3(0.76, 0.81, 0.87);
const ZENITH = vec3(0.30, 0.47, 0.78);

struct Surface {
    position: vec3<f32>,
    normal: vec3<f32>,
    color: vec3<f32>,
    metallic: f32,
    roughness: f32,
    emissive: vec3<f32>,
}

fn toward_eye(position: vec3<f32>) -> vec3<f32> {
    return normalize(globals.eye.xyz - position * globals.eye.w);
}

fn sky(direction: vec3<f32>) -> vec3<f32> {
    return mix(HORIZON, ZENITH, saturate(direction.z));
}

// How much of the sun reaches a point, from nine comparisons around it.
fn sunshine(position: vec3<f32>, normal: vec3<f32>) -> f32 {
    // The point is lifted clear of the texels around it, or a surface would shade itself.
    let lifted = position + (2.2 * normal + 0.5 * globals.sun) * globals.shadow_texel;
    let seen = (globals.to_shadow * vec4(lifted, 1.0)).xyz;
    let center = seen.xy * vec2(0.5, -0.5) + 0.5;
    let texel = 1.0 / vec2<f32>(textureDimensions(shadow_map));
    var lit = 0.0;
    for (var tap = 0; tap < 9; tap++) {
        let place = center + vec2(f32(tap % 3 - 1), f32(tap / 3 - 1)) * texel;
        lit += textureSampleCompareLevel(shadow_map, shadow_sampler, place, saturate(seen.z));
    }
    return mix(lit / 9.0, 1.0, smoothstep(0.85, 1.0, max(abs(seen.x), abs(seen.y))));
}

// π D V, with GGX's distribution D and Smith's height-correlated visibility V, for α = roughness²:
//   D = α² / π ((n·h)² (α² − 1) + 1)²
//   V = ½ / (n·l √((n·v)² (1 − α²) + α²) + n·v √((n·l)² (1 − α²) + α²))
fn highlight(roughness: f32, half_cosine: f32, cosines: vec2<f32>) -> f32 {
    let square = pow(max(roughness, 0.06), 4.0);
    let spread = half_cosine * half_cosine * (square - 1.0) + 1.0;
    let masking = dot(cosines.yx, sqrt(cosines * cosines * (1.0 - square) + square));
    return square / (spread * spread) * 0.5 / max(masking, 1e-5);
}

// Schlick's: from `facing`, when seen straight on, to `grazing`.
fn fresnel(facing: vec3<f32>, grazing: vec3<f32>, cosine: f32) -> vec3<f32> {
    let away = 1.0 - cosine;
    return mix(facing, grazing, away * away * away * away * away);
}

// Leaves all but the brightest colours as they are, and rolls those off to 1.
fn tone_mapped(light: vec3<f32>) -> vec3<f32> {
    let excess = max(light - 0.8, vec3(0.0));
    return light - excess + 0.2 * excess / (excess + 0.2);
}

fn shade(surface: Surface) -> vec3<f32> {
    let normal = surface.normal;
    let view = toward_eye(surface.position);
    let half_way = normalize(view + globals.sun);
    let cosines = saturate(vec2(dot(normal, globals.sun), dot(normal, view)));
    let diffuse = surface.color * (1.0 - surface.metallic);
    let reflectance = mix(vec3(0.04), surface.color, surface.metallic);

    let mirrored = fresnel(reflectance, vec3(1.0), saturate(dot(view, half_way)));
    let lobe = highlight(surface.roughness, saturate(dot(normal, half_way)), cosines);
    let direct = (diffuse * (1.0 - mirrored) + mirrored * lobe) * SUNLIGHT * cosines.x;

    let ambient = mix(GROUNDLIGHT, SKYLIGHT, normal.z * 0.5 + 0.5) + FILL_LIGHT * cosines.y;
    let blur = 0.05 + surface.roughness;
    let above = smoothstep(-blur, blur, reflect(-view, normal).z);
    let sheen = fresnel(reflectance, max(reflectance, vec3(0.7 - 0.7 * surface.roughness)), cosines.y);
    let surroundings = sheen * mix(GROUNDLIGHT, HORIZON, above);

    let light = direct * sunshine(surface.position, normal) + diffuse * ambient + surroundings;
    let far = max(distance(surface.position, globals.eye.xyz) / globals.haze - 0.15, 0.0);
    return mix(sky(-view), tone_mapped(light + surface.emissive), exp(-3.0 * far * sqrt(far)));
}

// A corner of a strip of two triangles, from (0, 0) to (1, 1).
fn square_corner(index: u32) -> vec2<f32> {
    return vec2(f32(index & 1u), f32(index >> 1u));
}

