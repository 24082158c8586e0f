// Each ZX call, with good and with bad arguments. The files' bytes are written out by hand.

#define _POSIX_C_SOURCE 200809L
#include <stdio.h>
#include <stdlib.h>

#include "checks.h"

#define NO_HANDLE(call, cause) assert((call) == 0 && strstr(phalanx_last_error(), cause))
#define AT_HEIGHT(y) 1, 0, 0, 0, 1, 0, 0, 0, 1, 0, y, 0

// One bone, bound at y = 2.
static const uint8_t SKELETON[8 + 48] = {
    1, [10] = 0x80, 0x3f, [26] = 0x80, 0x3f, [42] = 0x80, 0x3f, [51] = 0xc0,
};

// One skinned vertex at (1, 2, 0), with a weight of 254 on bone 0.
static const uint8_t MESH[12 + 16] = {1, [8] = 8, [13] = 0x3c, [15] = 0x40, [24] = 254};

// One bone that is not turned or scaled, at y = 2 and then at y = 4.
static const uint8_t CLIP[] = {
    1,    0,    2,    0,
    0x03, 0x08, 0x20, 0x80, 0, 0, 0, 0x40, 0, 0, 0, 0x3c, 0, 0x3c, 0, 0x3c,
    0x03, 0x08, 0x20, 0x80, 0, 0, 0, 0x44, 0, 0, 0, 0x3c, 0, 0x3c, 0, 0x3c,
};

static void bones(PhalanxZx *zx) {
    const float binds[] = {AT_HEIGHT(0), AT_HEIGHT(-1)}, posed[] = {AT_HEIGHT(0), AT_HEIGHT(3)};
    const float broken[] = {AT_HEIGHT(NAN)};
    float palette[24];
    uint32_t count;
    NO_HANDLE(phalanx_zx_load_skeleton(NULL, binds, 2), "zx is null");
    NO_HANDLE(phalanx_zx_load_skeleton(zx, NULL, 2), "inverse_binds is null");
    NO_HANDLE(phalanx_zx_load_skeleton(zx, binds, 0), "not 0");
    NO_HANDLE(phalanx_zx_load_skeleton(zx, binds, PHALANX_ZX_MOST_BONES + 1), "at most 256");
    NO_HANDLE(phalanx_zx_load_skeleton(zx, broken, 1), "finite");
    uint32_t skeleton = phalanx_zx_load_skeleton(zx, binds, 2);
    OK(phalanx_zx_get_skeleton_size(zx, skeleton, &count));
    assert(skeleton == 1 && count == 2);
    OK(phalanx_zx_get_palette_size(zx, &count));
    assert(count == PHALANX_ZX_MOST_BONES);

    OK(phalanx_zx_set_bones(zx, posed, 2));
    OK(phalanx_zx_get_palette(zx, palette, 24));
    assert(palette[22] == 3);
    OK(phalanx_zx_skeleton_bind(zx, skeleton));
    FAILS(phalanx_zx_skeleton_bind(zx, 9), INVALID_ARGUMENT, "9");
    FAILS(phalanx_zx_set_bones(zx, posed, 257), INVALID_ARGUMENT, "257");
    FAILS(phalanx_zx_set_bones(zx, broken, 1), INVALID_ARGUMENT, "bone 0");
    FAILS(phalanx_zx_set_bones(zx, NULL, 1), NULL_POINTER, "matrices");
    FAILS(phalanx_zx_get_palette(zx, palette, 12), INVALID_ARGUMENT, "has 24");
    OK(phalanx_zx_get_palette(zx, palette, 24));
    assert(palette[22] == 2);
}

// Goes on from `bones`, which has left bone 1 two units above where it was bound.
static void meshes(PhalanxZx *zx) {
    uint32_t format = PHALANX_ZX_FORMAT_POS_UV_NORMAL_SKINNED;
    assert(PHALANX_ZX_FORMAT_POS_SKINNED == 8 && PHALANX_ZX_FORMAT_POS_NORMAL_SKINNED == 12);
    float vertex[13] = {1, 2, 3, 0.25f, 0.75f, 0, 0, 1, 0, 0.5f, 0.5f, 0, 0}, out[9];
    // Bones 1 and 0, in the bits of a signalling NaN.
    memcpy(&vertex[8], &(uint32_t){0x7f800001}, 4);
    uint16_t indices[3] = {0, 0, 1};
    size_t stride;
    OK(phalanx_zx_format_stride(format, &stride));
    assert(stride * sizeof(float) == 52);
    FAILS(phalanx_zx_format_stride(16, &stride), INVALID_ARGUMENT, "16");
    NO_HANDLE(phalanx_zx_load_mesh(zx, vertex, 1, 16), "format");
    NO_HANDLE(phalanx_zx_load_mesh(zx, vertex, 0, format), "vertices");
    NO_HANDLE(phalanx_zx_load_mesh(zx, vertex, UINT32_MAX, format), "vertex_count");
    NO_HANDLE(phalanx_zx_load_mesh_indexed(zx, vertex, 1, indices, 3, format), "triangle 0");
    NO_HANDLE(phalanx_zx_load_mesh_indexed(zx, vertex, 1, NULL, 3, format), "indices is null");
    NO_HANDLE(phalanx_zx_load_mesh_indexed(zx, vertex, 1, indices, UINT32_MAX, 0), "index_count");
    uint32_t mesh = phalanx_zx_load_mesh_indexed(zx, vertex, 1, (uint16_t[3]){0}, 3, format);

    PhalanxZxMeshInfo info;
    OK(phalanx_zx_get_mesh(zx, mesh, &info));
    assert(info.format == 13 && info.vertex_count == 1 && info.index_count == 3);
    assert(info.bone_count == 2 && info.drawn_length == 8);
    OK(phalanx_zx_get_indices(zx, mesh, indices, 3));
    assert(indices[2] == 0);
    FAILS(phalanx_zx_get_mesh(zx, 0, &info), INVALID_ARGUMENT, "no mesh");
    FAILS(phalanx_zx_draw_mesh(zx, mesh, out, 7), INVALID_ARGUMENT, "has 8");
    FAILS(phalanx_zx_draw_mesh(zx, mesh, out, 9), INVALID_ARGUMENT, "has 8");
    OK(phalanx_zx_draw_mesh(zx, mesh, out, 8));
    for (int at = 0; at < 8; at++) {
        NEAR(out[at], at == 1 ? 3 : vertex[at]);
    }

    OK(phalanx_zx_draw_mesh(zx, phalanx_zx_load_mesh(zx, vertex, 1, PHALANX_ZX_FORMAT_COLOR), out, 6));
    assert(memcmp(out, vertex, 6 * sizeof(float)) == 0);
    OK(phalanx_zx_set_bones(zx, (float[]){AT_HEIGHT(0)}, 1));
    FAILS(phalanx_zx_draw_mesh(zx, mesh, out, 8), INVALID_ARGUMENT, "at least 2");
    OK(phalanx_zx_set_bones(zx, NULL, 0));
    OK(phalanx_zx_draw_mesh(zx, mesh, out, 8));
    NEAR(out[1], 2);
}

static void play(PhalanxZx *zx, uint32_t skeleton, uint32_t mesh, uint32_t clip) {
    float out[3];
    PhalanxZxClipInfo info;
    assert(skeleton && mesh && clip);
    OK(phalanx_zx_get_clip(zx, clip, &info));
    assert(info.bone_count == 1 && info.frame_count == 2);
    OK(phalanx_zx_skeleton_bind(zx, skeleton));
    OK(phalanx_zx_sample_clip(zx, clip, 0.15, 0));
    OK(phalanx_zx_draw_mesh(zx, mesh, out, 3));
    NEAR(out[0], 1);
    NEAR(out[1], 4);
    OK(phalanx_zx_sample_clip(zx, clip, 0.15, 1));
    FAILS(phalanx_zx_sample_clip(zx, clip, NAN, 0), INVALID_ARGUMENT, "finite");
    FAILS(phalanx_zx_sample_clip(zx, 99, 0, 0), INVALID_ARGUMENT, "99");
    OK(phalanx_zx_draw_mesh(zx, mesh, out, 3));
    NEAR(out[1], 3);
}

static void bytes(PhalanxZx *zx) {
    NO_HANDLE(phalanx_zx_skeleton_from_bytes(zx, SKELETON, 55), "56 bytes");
    NO_HANDLE(phalanx_zx_mesh_from_bytes(zx, NULL, 12), "bytes is null");
    NO_HANDLE(phalanx_zx_clip_from_bytes(zx, CLIP, sizeof CLIP, 0), "frame rate");
    play(zx, phalanx_zx_skeleton_from_bytes(zx, SKELETON, sizeof SKELETON),
         phalanx_zx_mesh_from_bytes(zx, MESH, sizeof MESH),
         phalanx_zx_clip_from_bytes(zx, CLIP, sizeof CLIP, 10));
}

static void packs(PhalanxZx *zx) {
    const struct {
        const char *extension;
        const uint8_t *bytes;
        size_t length;
    } files[] = {{"skel", SKELETON, sizeof SKELETON}, {"mesh", MESH, sizeof MESH}, {"anim", CLIP, sizeof CLIP}};
    char folder[] = "phalanx-pack-XXXXXX", paths[3][64];
    assert(mkdtemp(folder));
    for (int at = 0; at < 3; at++) {
        snprintf(paths[at], sizeof paths[at], "%s/hero.nczx%s", folder, files[at].extension);
        FILE *file = fopen(paths[at], "wb");
        assert(file && fwrite(files[at].bytes, files[at].length, 1, file) == 1 && fclose(file) == 0);
    }

    NO_HANDLE(phalanx_zx_rom_mesh(zx, "hero"), "no asset pack");
    FAILS(phalanx_zx_open_pack(zx, paths[0]), INVALID_ARGUMENT, "folder");
    OK(phalanx_zx_open_pack(zx, folder));
    NO_HANDLE(phalanx_zx_rom_skeleton(zx, "villain"), "villain");
    NO_HANDLE(phalanx_zx_rom_mesh(zx, "../hero"), "plain name");
    NO_HANDLE(phalanx_zx_rom_clip(zx, NULL, 30), "id is null");
    play(zx, phalanx_zx_rom_skeleton(zx, "hero"), phalanx_zx_rom_mesh(zx, "hero"),
         phalanx_zx_rom_clip(zx, "hero", 10));
    assert(!remove(paths[0]) && !remove(paths[1]) && !remove(paths[2]) && !remove(folder));
}

int main(void) {
    PhalanxZx *zx;
    FAILS(phalanx_zx_new(1, NULL), NULL_POINTER, "out");
    OK(phalanx_zx_new(1, &zx));
    bones(zx);
    meshes(zx);
    bytes(zx);
    packs(zx);
    phalanx_zx_free(zx);
    phalanx_zx_free(NULL);
}
