// What the test programs build their worlds with.

#include "checks.h"

#define SET(call, object, name, ...) \
    call(object, name, (double[]){__VA_ARGS__}, sizeof((double[]){__VA_ARGS__}) / sizeof(double))
#define NUMBERS(...) (float[]){__VA_ARGS__}, sizeof((float[]){__VA_ARGS__}) / sizeof(float)

static const PhalanxPose HOME = {{0, 0, 0}, {1, 0, 0, 0}};
static const PhalanxVector ZERO = {0, 0, 0}, UP = {0, 0, 1};

// Steps of 10 ms, with gravity downwards.
static inline PhalanxWorld *new_world(double gravity) {
    PhalanxWorldSettings *settings;
    PhalanxWorld *world;
    OK(phalanx_world_settings_new("game", &settings));
    OK(SET(phalanx_world_settings_set, settings, "timestep", 0.01));
    OK(SET(phalanx_world_settings_set, settings, "gravity", 0, 0, -gravity));
    OK(phalanx_world_new(settings, 1, &world));
    phalanx_world_settings_free(settings);
    return world;
}

// Frees the shape.
static inline PhalanxCollider *collider_of(PhalanxShape *shape) {
    PhalanxCollider *collider;
    OK(phalanx_collider_new(shape, &collider));
    phalanx_shape_free(shape);
    return collider;
}

static inline PhalanxCollider *cube(float side, double mass) {
    PhalanxShape *shape;
    OK(phalanx_shape_new("box", NUMBERS(side / 2, side / 2, side / 2), &shape));
    PhalanxCollider *collider = collider_of(shape);
    OK(SET(phalanx_collider_set, collider, "density", mass / (side * side * side)));
    return collider;
}

// Frees the collider.
static inline uint64_t add(PhalanxWorld *world, const char *kind, PhalanxCollider *collider,
                           float height) {
    PhalanxRigidBody *body;
    uint64_t handle;
    OK(phalanx_rigid_body_new(kind, &body));
    OK(phalanx_rigid_body_add_collider(body, collider));
    OK(phalanx_world_add_body(world, body, &(PhalanxPose){{0, 0, height}, {1, 0, 0, 0}}, &handle));
    phalanx_rigid_body_free(body);
    phalanx_collider_free(collider);
    return handle;
}

static inline PhalanxBodyState state_of(const PhalanxWorld *world, uint64_t body) {
    PhalanxBodyState state;
    OK(phalanx_world_get_bodies(world, &body, &state, 1));
    return state;
}

static inline void expect_event(PhalanxWorld *world, const char *expected, uint64_t first,
                                uint64_t second) {
    const char *kind;
    uint64_t handles[2];
    FAILS(phalanx_world_next_event(world, &kind, handles, NULL), NULL_POINTER, "second");
    OK(phalanx_world_next_event(world, &kind, &handles[0], &handles[1]));
    assert(expected ? kind && !strcmp(kind, expected) : !kind);
    int is_swapped = kind && !strncmp(kind, "contact", 7) && handles[0] != first;
    assert(handles[is_swapped] == first && handles[!is_swapped] == second);
}
