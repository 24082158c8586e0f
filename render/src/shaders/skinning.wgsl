// Linear blend skinning, as the engine's kernels do it, with a palette of M and the weights w:
//   p′ = Σ w M p        n′ ∝ Σ w N n
// N is M's map of normals. In bound mode, M is a joint's matrix times its inverse bind.

struct Skin {
    first_joint: u32,
    first_inverse_bind: u32,
    influence_count: u32,
}

struct Influence {
    joint: u32,
    weight: f32,
}

struct Moved {
    position: vec3<f32>,
    normal: vec3<f32>,
}

const RAW = 0xffffffffu;

// Each is twelve floats with no padding: three axes, and then the translation.
@group(2) @binding(0) var<storage> matrices: array<array<vec4<f32>, 3>>;
@group(3) @binding(0) var<storage> influences: array<Influence>;

fn matrix_at(index: u32) -> mat4x3<f32> {
    let floats = matrices[index];
    return mat4x3(floats[0].xyz, vec3(floats[0].w, floats[1].xy), vec3(floats[1].zw, floats[2].x), floats[2].yzw);
}

fn palette_matrix(skin: Skin, joint: u32) -> mat4x3<f32> {
    let own = matrix_at(skin.first_joint + joint);
    if skin.first_inverse_bind == RAW {
        return own;
    }
    let bind = matrix_at(skin.first_inverse_bind + joint);
    return own * mat4x4(vec4(bind[0], 0.0), vec4(bind[1], 0.0), vec4(bind[2], 0.0), vec4(bind[3], 1.0));
}

// The inverse transpose, from cofactors, scaled to be the map itself where that is not skewed.
fn for_normals(map: mat4x3<f32>) -> mat3x3<f32> {
    let cofactors = mat3x3(cross(map[1], map[2]), cross(map[2], map[0]), cross(map[0], map[1]));
    let mean = (dot(map[0], map[0]) + dot(map[1], map[1]) + dot(map[2], map[2])) / 3.0;
    let side = select(1.0, -1.0, dot(map[0], cofactors[0]) < 0.0);
    return cofactors * (side * inverseSqrt(max(mean, 1e-30)));
}

fn skin_vertex(skin: Skin, vertex: u32, position: vec3<f32>, normal: vec3<f32>) -> Moved {
    var moved = Moved();
    for (var index = 0u; index < skin.influence_count; index++) {
        let influence = influences[vertex * skin.influence_count + index];
        if influence.weight > 0.0 {
            let map = palette_matrix(skin, influence.joint);
            moved.position += influence.weight * (map * vec4(position, 1.0));
            moved.normal += influence.weight * (for_normals(map) * normal);
        }
    }
    return Moved(moved.position, normalize(moved.normal));
}

