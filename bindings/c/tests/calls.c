// Each call, with good and with bad arguments.

#undef NDEBUG
#include <assert.h>
#include <math.h>
#include <string.h>

#include "phalanx.h"

#define OK(call) assert((call) == PHALANX_STATUS_OK)
#define FAILS(call, status, cause) \
    assert((call) == PHALANX_STATUS_##status && strstr(phalanx_last_error(), cause))
#define NEAR(value, expected) assert(fabsf((value) - (expected)) < 0.01f)

static const char PUCK[] =
    "<mujoco><option timestep='0.01' gravity='0 0 0'/><worldbody><body name='puck'>"
    "<joint name='rail' type='slide'/><geom size='0.1' mass='2'/></body></worldbody>"
    "<actuator><motor joint='rail'/></actuator><keyframe><key name='up' qpos='5'/></keyframe></mujoco>";

static const PhalanxPose HOME = {{0, 0, 0}, {1, 0, 0, 0}};
static const PhalanxVector ZERO = {0, 0, 0}, UP = {0, 0, 1};

static PhalanxModel *models(void) {
    PhalanxModel *model = NULL;
    size_t index;
    float timestep;
    FAILS(phalanx_model_from_file("absent.xml", &model), INVALID_MODEL, "absent.xml");
    FAILS(phalanx_model_from_xml(NULL, &model), NULL_POINTER, "xml");
    FAILS(phalanx_model_from_xml("\xff", &model), INVALID_ARGUMENT, "UTF-8");
    FAILS(phalanx_model_from_xml(PUCK, NULL), NULL_POINTER, "out");
    assert(model == NULL);
    OK(phalanx_model_from_xml(PUCK, &model));
    OK(phalanx_model_timestep(model, &timestep));
    OK(phalanx_model_index(model, "body", "puck", &index));
    assert(timestep == 0.01f && index == 1);
    FAILS(phalanx_model_index(model, "body", "pack", &index), INVALID_ARGUMENT, "pack");
    FAILS(phalanx_model_field_length(model, "qpus", &index), INVALID_ARGUMENT, "qpus");
    return model;
}

static void batches(const PhalanxModel *model) {
    PhalanxBatch *batch;
    float ctrl[2] = {2, NAN}, out[4];
    uint8_t mask[2] = {1, 0};
    size_t second = 1;
    uint64_t before, after;
    FAILS(phalanx_batch_new(NULL, 2, 1, &batch), NULL_POINTER, "model");
    FAILS(phalanx_batch_new(model, 0, 1, &batch), INVALID_ARGUMENT, "worlds");
    OK(phalanx_batch_new(model, 2, 1, &batch));

    OK(phalanx_batch_state_hash(batch, &before));
    FAILS(phalanx_batch_set(batch, "qvel", ctrl, 2, NULL, 0), INVALID_ARGUMENT, "world 1");
    FAILS(phalanx_batch_set(batch, "qvel", ctrl, 1, NULL, 0), INVALID_ARGUMENT, "1 values");
    FAILS(phalanx_batch_set(batch, "qvel", NULL, 2, NULL, 0), NULL_POINTER, "values");
    FAILS(phalanx_batch_set(batch, "qvel", ctrl, 2, NULL, 2), NULL_POINTER, "mask");
    FAILS(phalanx_batch_get(batch, "qvel", out, (size_t)-1), INVALID_ARGUMENT, "cannot have");
    FAILS(phalanx_batch_rollout(batch, 1, 5, ctrl, 2, "", NULL, 0), INVALID_ARGUMENT, "finite");
    FAILS(phalanx_batch_reset(batch, "down", NULL, 0), INVALID_ARGUMENT, "down");
    FAILS(phalanx_batch_step(NULL, 1), NULL_POINTER, "batch");
    OK(phalanx_batch_state_hash(batch, &after));
    assert(before == after);

    OK(phalanx_batch_set(batch, "ctrl", ctrl, 2, mask, 2));
    OK(phalanx_batch_step(batch, 100));
    OK(phalanx_batch_get(batch, "qvel", out, 2));
    NEAR(out[0], 1);
    NEAR(out[1], 0);
    OK(phalanx_batch_copy_world(batch, 0, &second, 1));
    OK(phalanx_batch_reset(batch, "up", mask, 2));
    ctrl[0] = ctrl[1] = 0;
    OK(phalanx_batch_rollout(batch, 1, 10, ctrl, 2, "qpos,qvel", out, 4));
    NEAR(out[0], 5);
    NEAR(out[3], 1);
    OK(phalanx_batch_diverged(batch, mask, 2));
    assert(mask[0] == 0 && mask[1] == 0);
    phalanx_batch_free(batch);
    phalanx_batch_free(NULL);
}

static void bodies(PhalanxWorld *world) {
    PhalanxShape *cube;
    float half[3] = {0.5f, 0.5f, 0.5f}, gains[2] = {1e4f, 2e3f}, position, speed;
    FAILS(phalanx_shape_new("box", half, 2, &cube), INVALID_ARGUMENT, "2 numbers");
    OK(phalanx_shape_new("box", half, 3, &cube));
    PhalanxCollider collider = {cube, HOME, 100, 0.5f, 0};
    uint64_t body, joint;
    FAILS(phalanx_world_add_body(world, "dynamic", &HOME, &collider, 1, NULL), NULL_POINTER, "out");
    OK(phalanx_world_add_body(world, "dynamic", &HOME, &collider, 1, &body));
    phalanx_shape_free(cube);

    PhalanxBodyState state;
    OK(phalanx_world_set_velocity(world, body, UP, ZERO));
    OK(phalanx_world_apply_impulse(world, body, (PhalanxVector){0, 0, 100}, ZERO));
    OK(phalanx_world_apply_force(world, body, (PhalanxVector){0, 0, 1e4f}, ZERO));
    OK(phalanx_world_step(world, 1));
    OK(phalanx_world_get_bodies(world, &body, &state, 1));
    NEAR(state.velocity.z, 3);

    OK(phalanx_world_set_pose(world, body, &HOME));
    OK(phalanx_world_add_joint(world, "prismatic", 0, body, ZERO, UP, NULL, gains, &joint));
    OK(phalanx_world_set_control(world, joint, 2));
    OK(phalanx_world_step(world, 300));
    OK(phalanx_world_get_joint(world, joint, &position, &speed));
    NEAR(position, 2);
    OK(phalanx_world_remove_joint(world, joint));

    PhalanxHit hit;
    OK(phalanx_world_cast_ray(world, ZERO, UP, &hit));
    assert(hit.body == body);
    NEAR(hit.distance, 1.5f);
    OK(phalanx_world_remove_body(world, body));
    for (uint64_t handle = 0; handle < 4; handle++) {
        FAILS(phalanx_world_remove_body(world, handle), INVALID_ARGUMENT, "body");
    }
}

static void terrain(PhalanxWorld *world) {
    float heights[4] = {1, 1, 1, 1}, corners[9] = {-1, -1, 2, 1, -1, 2, 0, 1, 2};
    uint32_t triangle[3] = {0, 1, 2};
    PhalanxShape *shapes[2];
    FAILS(phalanx_shape_new_mesh(corners, 8, triangle, 3, &shapes[1]), INVALID_ARGUMENT, "threes");
    OK(phalanx_shape_new_heightfield(heights, 4, 2, 1, &shapes[0]));
    OK(phalanx_shape_new_mesh(corners, 9, triangle, 3, &shapes[1]));
    for (int index = 0; index < 2; index++) {
        PhalanxCollider collider = {shapes[index], HOME, 0, 0.5f, 0};
        PhalanxHit hit;
        uint64_t body;
        OK(phalanx_world_add_body(world, "static", &HOME, &collider, 1, &body));
        OK(phalanx_world_cast_ray(world, (PhalanxVector){0, 0, 5}, (PhalanxVector){0, 0, -1}, &hit));
        NEAR(hit.distance, 4 - index);
        OK(phalanx_world_remove_body(world, body));
        phalanx_shape_free(shapes[index]);
    }
}

static void instances(PhalanxWorld *world, const PhalanxModel *model) {
    uint64_t puck;
    float value = 2;
    OK(phalanx_world_spawn(world, model, &HOME, &puck));
    OK(phalanx_world_set_field(world, puck, "ctrl", &value, 1));
    OK(phalanx_world_step(world, 100));
    FAILS(phalanx_world_get_field(world, puck, "xpos", &value, 1), INVALID_ARGUMENT, "has 6");
    OK(phalanx_world_get_field(world, puck, "qvel", &value, 1));
    NEAR(value, 1);
    OK(phalanx_world_despawn(world, puck));
    FAILS(phalanx_world_despawn(world, puck), INVALID_ARGUMENT, "instance");
}

int main(void) {
    PhalanxModel *model = models();
    batches(model);
    PhalanxWorld *world;
    FAILS(phalanx_world_new(0, 4, ZERO, 1, &world), INVALID_ARGUMENT, "timestep");
    OK(phalanx_world_new(0.01f, 4, ZERO, 1, &world));
    bodies(world);
    terrain(world);
    instances(world, model);
    phalanx_world_free(world);
    phalanx_model_free(model);
}
