// Skins a mesh into a buffer.

@group(0) @binding(0) var<storage> own_skin: Skin;
// Each begins with a position and a normal.
@group(0) @binding(1) var<storage> vertices: array<array<vec4<f32>, 3>>;
@group(0) @binding(2) var<storage, read_write> results: array<Moved>;

@compute @workgroup_size(256)
fn skin_all(@builtin(global_invocation_id) id: vec3<u32>) {
    if id.x < arrayLength(&results) {
        let floats = vertices[id.x];
        results[id.x] = skin_vertex(own_skin, id.x, floats[0].xyz, vec3(floats[0].w, floats[1].xy));
    }
}
