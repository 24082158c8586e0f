// Drops a batch of robots, and then a ball in a world: robots assets/quadruped.xml

#include <stdio.h>
#include <stdlib.h>

#include "phalanx.h"

enum { WORLDS = 16 };

static void check(PhalanxStatus status) {
    if (status != PHALANX_STATUS_OK) {
        fprintf(stderr, "error: %s\n", phalanx_last_error());
        exit(EXIT_FAILURE);
    }
}

static void step_robots(const char *path) {
    PhalanxModel *model;
    PhalanxBatch *batch;
    size_t nq, nu;
    check(phalanx_model_from_file(path, &model));
    check(phalanx_model_field_length(model, "qpos", &nq));
    check(phalanx_model_field_length(model, "ctrl", &nu));
    check(phalanx_batch_new(model, WORLDS, 0, &batch));

    float *ctrl = calloc(WORLDS * nu, sizeof(float));
    float *qpos = calloc(WORLDS * nq, sizeof(float));
    check(phalanx_batch_set(batch, "ctrl", ctrl, WORLDS * nu, NULL, 0));
    check(phalanx_batch_step(batch, 100));
    check(phalanx_batch_get(batch, "qpos", qpos, WORLDS * nq));
    printf("The first robot's first coordinate is %.3f.\n", qpos[0]);

    free(qpos);
    free(ctrl);
    phalanx_batch_free(batch);
    phalanx_model_free(model);
}

static uint64_t add(PhalanxWorld *world, const char *kind, PhalanxShape *shape, float height) {
    PhalanxPose pose = {{0, 0, height}, {1, 0, 0, 0}};
    PhalanxCollider *collider;
    PhalanxRigidBody *body;
    uint64_t handle;
    check(phalanx_collider_new(shape, &collider));
    check(phalanx_rigid_body_new(kind, &body));
    check(phalanx_rigid_body_add_collider(body, collider));
    check(phalanx_world_add_body(world, body, &pose, &handle));
    phalanx_rigid_body_free(body);
    phalanx_collider_free(collider);
    phalanx_shape_free(shape);
    return handle;
}

static void drop_ball(void) {
    PhalanxWorldSettings *settings;
    PhalanxWorld *world;
    PhalanxShape *plane, *sphere;
    float radius = 0.5f;
    check(phalanx_world_settings_new("game", &settings));
    check(phalanx_world_new(settings, 0, &world));
    phalanx_world_settings_free(settings);
    check(phalanx_shape_new("plane", NULL, 0, &plane));
    check(phalanx_shape_new("sphere", &radius, 1, &sphere));
    add(world, "static", plane, 0);
    uint64_t ball = add(world, "dynamic", sphere, 3);

    PhalanxBodyState state;
    check(phalanx_world_step(world, 120));
    check(phalanx_world_get_bodies(world, &ball, &state, 1));
    printf("The ball rests at a height of %.3f m.\n", state.pose.position[2]);
    phalanx_world_free(world);
}

int main(int count, char **words) {
    if (count != 2) {
        fprintf(stderr, "usage: robots MODEL\n");
        return EXIT_FAILURE;
    }
    step_robots(words[1]);
    drop_ball();
}
