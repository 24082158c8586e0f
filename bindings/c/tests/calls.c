// Models, batches, soft bodies and fluids, with good and with bad arguments.

#include "scenes.h"

static const char PUCK[] =
    "<mujoco><option timestep='0.01' gravity='0 0 0'/><worldbody><body name='puck'>"
    "<joint name='rail' type='slide'/><geom size='0.1' mass='2'/></body></worldbody>"
    "<actuator><motor joint='rail'/></actuator><keyframe><key name='up' qpos='5'/></keyframe></mujoco>";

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
    OK(phalanx_model_index(model, "keyframe", "up", &index));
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

static void batch_settings(const PhalanxModel *model) {
    PhalanxBatchSettings *settings;
    PhalanxBatch *batch;
    OK(phalanx_batch_settings_new(&settings));
    FAILS(phalanx_batch_settings_choose(settings, "integrator", "rk5"), INVALID_ARGUMENT, "rk5");
    FAILS(SET(phalanx_batch_settings_set, settings, "solver", 1.5, 0), INVALID_ARGUMENT, "whole");
    OK(SET(phalanx_batch_settings_set, settings, "solver", 0, 0));
    FAILS(phalanx_batch_with_settings(model, 1, settings, 1, &batch), INVALID_ARGUMENT, "iteration");
    OK(SET(phalanx_batch_settings_set, settings, "solver", 10, 0));
    OK(phalanx_batch_settings_choose(settings, "backend", "portable"));

    // After ten steps at 1 m/s², Euler's method is ahead of t²/2 by t·h/2.
    const char *integrators[3] = {"rk4", "euler", "implicitfast"};
    for (int index = 0; index < 3; index++) {
        float position;
        OK(phalanx_batch_settings_choose(settings, "integrator", integrators[index]));
        OK(phalanx_batch_with_settings(model, 1, settings, 1, &batch));
        OK(phalanx_batch_rollout(batch, 1, 10, NUMBERS(2), "qpos", &position, 1));
        WITHIN(position, index ? 0.0055 : 0.005, 1e-6);
        phalanx_batch_free(batch);
    }
    phalanx_batch_settings_free(settings);
}

static void batch_contacts(void) {
    PhalanxModel *model;
    PhalanxBatch *batch;
    PhalanxContacts *contacts;
    size_t count;
    uint64_t bodies[2];
    float out[3];
    OK(phalanx_model_from_xml(
        "<mujoco><option timestep='0.005' gravity='0 0 -10'/><worldbody>"
        "<geom type='plane' size='1 1 1'/><body pos='3 0 0.1'><freejoint/>"
        "<geom size='0.1' mass='2'/></body></worldbody></mujoco>",
        &model));
    OK(phalanx_batch_new(model, 1, 1, &batch));
    OK(phalanx_batch_step(batch, 60));
    FAILS(phalanx_batch_contacts(batch, 1, &contacts), INVALID_ARGUMENT, "world");
    OK(phalanx_batch_contacts(batch, 0, &contacts));
    phalanx_batch_free(batch);
    phalanx_model_free(model);

    OK(phalanx_contacts_count(contacts, &count));
    OK(phalanx_contacts_get_integers(contacts, "bodies", bodies, 2));
    assert(count == 1 && bodies[0] + bodies[1] == 1);
    float sign = bodies[0] == 1 ? 1 : -1;
    OK(phalanx_contacts_get(contacts, "force", out, 3));
    NEAR(out[2], sign * 20);
    OK(phalanx_contacts_get(contacts, "normal", out, 3));
    NEAR(out[2], sign);
    OK(phalanx_contacts_get(contacts, "position", out, 3));
    NEAR(out[0], 3);
    FAILS(phalanx_contacts_get(contacts, "force", out, 2), INVALID_ARGUMENT, "has 3");
    FAILS(phalanx_contacts_get_integers(contacts, "other", bodies, 1), INVALID_ARGUMENT, "other");
    phalanx_contacts_free(contacts);
}

static void instances(PhalanxWorld *world, const PhalanxModel *model) {
    uint64_t puck;
    float value = 2;
    PhalanxWorldSettings *settings;
    double substeps;
    OK(phalanx_world_settings_for_model(model, &settings));
    OK(phalanx_world_settings_get(settings, "substeps", &substeps, 1));
    assert(substeps == 20);
    phalanx_world_settings_free(settings);
    OK(phalanx_world_spawn(world, model, &HOME, &puck));
    uint64_t listed;
    OK(phalanx_world_list(world, "instance", &listed, 1));
    assert(listed == puck);
    OK(phalanx_world_set_field(world, puck, "ctrl", &value, 1));
    OK(phalanx_world_step(world, 100));
    FAILS(phalanx_world_get_field(world, puck, "xpos", &value, 1), INVALID_ARGUMENT, "has 6");
    OK(phalanx_world_get_field(world, puck, "qvel", &value, 1));
    NEAR(value, 1);
    uint64_t body;
    PhalanxPose frame;
    FAILS(phalanx_world_get_instance_body(world, puck, 2, &body, &frame), INVALID_ARGUMENT, "body 2");
    OK(phalanx_world_get_instance_body(world, puck, 1, &body, &frame));
    NEAR(state_of(world, body).linear_velocity.z, 1);
    OK(phalanx_world_despawn(world, puck));
    FAILS(phalanx_world_despawn(world, puck), INVALID_ARGUMENT, "instance");
}

static void soft_shapes(PhalanxWorld *world) {
    float corners[12] = {0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1}, sheet[5] = {0, 0, 0, 2, 1};
    float out[18];
    uint32_t indices[4] = {0, 1, 2, 3}, counts[2] = {3, 2}, surface[12];
    uint64_t bodies[4], listed[4];
    size_t count, triangles;
    PhalanxSoftBody *shapes[4], *bad;
    FAILS(phalanx_soft_body_new("cloth", sheet, 4, counts, 2, 6, 1, &bad), INVALID_ARGUMENT, "4 n");
    FAILS(phalanx_soft_body_new("tetrahedra", corners, 12, indices, 3, 6, 1, &bad),
          INVALID_ARGUMENT, "3 indices");
    FAILS(phalanx_soft_body_new("rope", NULL, 6, NULL, 0, 6, 1, &bad), NULL_POINTER, "numbers");
    FAILS(phalanx_soft_body_new("rope", corners, 6, NULL, 0, 6, 1, NULL), NULL_POINTER, "out");
    OK(phalanx_soft_body_new("triangles", corners, 9, indices + 1, 3, 6, 1, &bad));
    FAILS(phalanx_world_add_soft_body(world, bad, &HOME, bodies), INVALID_ARGUMENT, "triangle 0");
    FAILS(phalanx_world_add_soft_body(world, NULL, &HOME, bodies), NULL_POINTER, "body");
    phalanx_soft_body_free(bad);
    phalanx_soft_body_free(NULL);

    OK(phalanx_soft_body_new("cloth", sheet, 5, counts, 2, 6, 1, &shapes[0]));
    OK(phalanx_soft_body_new("cube", sheet, 4, counts, 1, 6, 1, &shapes[1]));
    OK(phalanx_soft_body_new("triangles", corners, 9, indices, 3, 6, 1, &shapes[2]));
    OK(phalanx_soft_body_new("tetrahedra", corners, 12, indices, 4, 6, 1, &shapes[3]));
    for (int index = 0; index < 4; index++) {
        PhalanxPose overturned = {{0, 0, 5}, {0, 1, 0, 0}};
        FAILS(phalanx_world_add_soft_body(world, shapes[index], &HOME, NULL), NULL_POINTER, "out");
        OK(phalanx_world_add_soft_body(world, shapes[index], &overturned, &bodies[index]));
        phalanx_soft_body_free(shapes[index]);
    }
    OK(phalanx_world_count(world, "soft_body", &count));
    FAILS(phalanx_world_count(world, "jelly", &count), INVALID_ARGUMENT, "jelly");
    FAILS(phalanx_world_list(world, "soft_body", listed, 3), INVALID_ARGUMENT, "has 4");
    OK(phalanx_world_list(world, "soft_body", listed, count));
    assert(!memcmp(listed, bodies, sizeof bodies));

    OK(phalanx_world_get_soft_body_size(world, bodies[0], &count, &triangles));
    assert(count == 6 && triangles == 4);
    FAILS(phalanx_world_get_soft_body(world, bodies[0], "positions", out, 17), INVALID_ARGUMENT, "18");
    FAILS(phalanx_world_get_soft_body(world, bodies[0], "positions", NULL, 18), NULL_POINTER, "out");
    FAILS(phalanx_world_get_soft_body(world, bodies[0], "hue", out, 18), INVALID_ARGUMENT, "hue");
    OK(phalanx_world_get_soft_body(world, bodies[0], "positions", out, 18));
    NEAR(out[15], 2);
    NEAR(out[16], -1);
    NEAR(out[17], 5);
    OK(phalanx_world_get_soft_body(world, bodies[0], "normals", out, 18));
    NEAR(out[2], -1);
    OK(phalanx_world_get_soft_body(world, bodies[1], "volume", out, 1));
    NEAR(out[0], 8);
    OK(phalanx_world_get_soft_body(world, bodies[3], "volume", out, 1));
    NEAR(out[0], 1 / 6.0f);
    OK(phalanx_world_get_soft_body(world, bodies[2], "masses", out, 3));
    NEAR(out[0], 2);
    FAILS(phalanx_world_get_soft_body_triangles(world, bodies[3], surface, 3), INVALID_ARGUMENT, "12");
    OK(phalanx_world_get_soft_body_triangles(world, bodies[2], surface, 3));
    assert(!memcmp(surface, indices, 3 * sizeof *indices));

    for (int index = 0; index < 4; index++) {
        OK(phalanx_world_remove_soft_body(world, bodies[index]));
    }
    FAILS(phalanx_world_remove_soft_body(world, bodies[0]), INVALID_ARGUMENT, "removed");
    FAILS(phalanx_world_pin_particle(world, bodies[0], 0), INVALID_ARGUMENT, "removed");
    FAILS(phalanx_world_get_soft_body(world, 0, "volume", out, 1), INVALID_ARGUMENT, "removed");
}

// Two particles of 1 kg, a metre apart, on a spring of 100 N/m.
static uint64_t add_rope(PhalanxWorld *world) {
    PhalanxSoftBody *rope;
    uint64_t handle;
    OK(phalanx_soft_body_new("rope", (float[]){0, 0, 0, 0, 0, -1}, 6, NULL, 0, 2, 1, &rope));
    FAILS(SET(phalanx_soft_body_set, NULL, "friction", 1), NULL_POINTER, "body");
    FAILS(SET(phalanx_soft_body_set, rope, "wind", 1), INVALID_ARGUMENT, "1 values");
    FAILS(SET(phalanx_soft_body_set, rope, "groups", 1, -1), INVALID_ARGUMENT, "whole");
    OK(SET(phalanx_soft_body_set, rope, "thickness", -1));
    FAILS(phalanx_world_add_soft_body(world, rope, &HOME, &handle), INVALID_ARGUMENT, "thickness");
    OK(SET(phalanx_soft_body_set, rope, "thickness", 0.01));
    OK(SET(phalanx_soft_body_set, rope, "structural", 0.01, 0.2));
    OK(SET(phalanx_soft_body_set, rope, "groups", UINT32_MAX, 0));
    OK(SET(phalanx_soft_body_set, rope, "velocity", 0, 0, 1));
    OK(phalanx_soft_body_set(rope, "self_collision", NULL, 0));
    OK(phalanx_world_add_soft_body(world, rope, &HOME, &handle));
    phalanx_soft_body_free(rope);
    return handle;
}

static void ropes(PhalanxWorld *world) {
    uint64_t rope = add_rope(world);
    float out[6];
    PhalanxWorldSettings *settings;
    OK(phalanx_world_get_settings(world, &settings));
    OK(SET(phalanx_world_settings_set, settings, "soft_timestep", 0));
    FAILS(phalanx_world_set_settings(world, settings), INVALID_ARGUMENT, "soft_timestep");
    OK(SET(phalanx_world_settings_set, settings, "soft_timestep", 0.002));
    OK(phalanx_world_set_settings(world, settings));
    phalanx_world_settings_free(settings);
    OK(phalanx_world_step(world, 10));
    OK(phalanx_world_get_soft_body(world, rope, "velocities", out, 6));
    NEAR(out[2], 1 - 10 * 0.1f);

    FAILS(phalanx_world_pin_particle(world, rope, 2), INVALID_ARGUMENT, "particle 2");
    FAILS(phalanx_world_pin_particle(NULL, rope, 0), NULL_POINTER, "world");
    OK(phalanx_world_pin_particle(world, rope, 0));
    OK(phalanx_world_set_particle_position(world, rope, 0, UP));
    OK(phalanx_world_set_particle_position(world, rope, 1, ZERO));
    uint64_t weight = add(world, "dynamic", cube(0.1f, 2), 0);
    FAILS(phalanx_world_attach_particle(world, weight, 1, rope), INVALID_ARGUMENT, "soft body");
    OK(phalanx_world_attach_particle(world, rope, 1, weight));
    OK(phalanx_world_step(world, 200));
    OK(phalanx_world_get_soft_body(world, rope, "positions", out, 6));
    NEAR(out[5], -3 * 10 / 100.0f);
    OK(phalanx_world_release_particle(world, rope, 1));
    OK(phalanx_world_step(world, 200));
    OK(phalanx_world_get_soft_body(world, rope, "positions", out, 6));
    NEAR(out[5], -1 * 10 / 100.0f);
    OK(phalanx_world_remove_body(world, weight));

    FAILS(phalanx_world_set_wind(world, rope, &(PhalanxVector){NAN, 0, 0}), INVALID_ARGUMENT, "wind");
    OK(phalanx_world_set_wind(world, rope, &(PhalanxVector){20, 0, 0}));
    OK(phalanx_world_step(world, 50));
    OK(phalanx_world_get_soft_body(world, rope, "positions", out, 6));
    assert(out[3] > 0.1f);
    OK(phalanx_world_set_wind(world, rope, NULL));

    uint64_t other = add_rope(world);
    OK(phalanx_world_set_particle_velocity(world, rope, 1, (PhalanxVector){3e38f, 0, 0}));
    OK(phalanx_world_step(world, 1));
    OK(phalanx_world_set_particle_velocity(world, other, 1, (PhalanxVector){3e38f, 0, 0}));
    OK(phalanx_world_step(world, 1));
    expect_event(world, "soft_body_diverged", rope, 0);
    expect_event(world, "soft_body_diverged", other, 0);
    expect_event(world, NULL, 0, 0);
    OK(phalanx_world_remove_soft_body(world, rope));
    OK(phalanx_world_remove_soft_body(world, other));
}

static void fluids(PhalanxWorld *world) {
    PhalanxFluidSettings *settings;
    PhalanxAabb block = {{0, 0, 0}, {0.2f, 0.2f, 0.2f}}, all = {{-9, -9, -9}, {9, 9, 9}};
    uint64_t oil, listed;
    size_t count;
    float out[24], densities[8], mass;
    FAILS(phalanx_fluid_settings_new(1, NULL), NULL_POINTER, "out");
    OK(phalanx_fluid_settings_new(-1, &settings));
    FAILS(phalanx_world_add_fluid(world, settings, &oil), INVALID_ARGUMENT, "spacing");
    FAILS(phalanx_world_add_fluid(world, NULL, &oil), NULL_POINTER, "settings");
    FAILS(SET(phalanx_fluid_settings_set, settings, "tank", 0, 0, 0, 1), INVALID_ARGUMENT, "4 values");
    FAILS(SET(phalanx_fluid_settings_set, settings, "exponent", 1.5), INVALID_ARGUMENT, "whole");
    FAILS(phalanx_fluid_settings_set(settings, "friction", NULL, 1), NULL_POINTER, "values");
    OK(SET(phalanx_fluid_settings_set, settings, "rest_density", 800));
    OK(SET(phalanx_fluid_settings_set, settings, "spacing", 0.1));
    OK(SET(phalanx_fluid_settings_set, settings, "gas_constant", 100));
    OK(SET(phalanx_fluid_settings_set, settings, "viscosity", 50));
    OK(SET(phalanx_fluid_settings_set, settings, "most_particles", 20));
    OK(SET(phalanx_fluid_settings_set, settings, "tank", 0, 0, 0, 0.2, 0.2, 1));
    OK(phalanx_world_add_fluid(world, settings, &oil));
    OK(phalanx_world_list(world, "fluid", &listed, 1));
    assert(listed == oil);

    FAILS(phalanx_world_fill_fluid(world, oil, all, ZERO, &count), INVALID_ARGUMENT, "most_particles");
    FAILS(phalanx_world_fill_fluid(world, oil, block, ZERO, NULL), NULL_POINTER, "out");
    OK(phalanx_world_fill_fluid(world, oil, block, ZERO, &count));
    assert(count == 8);
    OK(phalanx_world_get_fluid(world, oil, "particle_mass", &mass, 1));
    NEAR(mass, 0.8f);
    OK(phalanx_world_step(world, 50));
    FAILS(phalanx_world_get_fluid(world, oil, "positions", out, 8), INVALID_ARGUMENT, "has 24");
    FAILS(phalanx_world_get_fluid(world, oil, "hue", out, 8), INVALID_ARGUMENT, "hue");
    OK(phalanx_world_get_fluid(world, oil, "positions", out, 24));
    NEAR(out[2], 0.05f);
    OK(phalanx_world_get_fluid(world, oil, "densities", densities, 8));
    OK(phalanx_world_get_fluid(world, oil, "pressures", out, 8));
    NEAR(out[0] / 100, densities[0] - 800);

    FAILS(phalanx_world_set_drains(world, oil, NULL, 1), NULL_POINTER, "drains");
    OK(phalanx_world_set_drains(world, oil, &all, 1));
    OK(phalanx_world_step(world, 1));
    OK(phalanx_world_get_fluid_size(world, oil, &count));
    assert(count == 0);
    OK(phalanx_world_set_drains(world, oil, NULL, 0));

    // A jet one particle wide gives one for each spacing that it travels.
    PhalanxEmitter jet = {ZERO, {2, 0, 0}, 0.05f}, still = {ZERO, ZERO, 1};
    OK(phalanx_fluid_settings_set(settings, "tank", NULL, 0));
    OK(SET(phalanx_fluid_settings_set, settings, "gravity", 0, 0, 0));
    OK(phalanx_world_set_fluid_settings(world, oil, settings));
    FAILS(phalanx_world_set_emitters(world, oil, &still, 1), INVALID_ARGUMENT, "speed");
    OK(phalanx_world_set_emitters(world, oil, &jet, 1));
    OK(phalanx_world_step(world, 42));
    OK(phalanx_world_get_fluid(world, oil, "velocities", out, 24));
    NEAR(out[0], 2);
    NEAR(out[2], 0);

    OK(SET(phalanx_fluid_settings_set, settings, "gravity", 3e38, 0, 0));
    OK(phalanx_world_set_fluid_settings(world, oil, settings));
    OK(phalanx_world_step(world, 1));
    expect_event(world, "fluid_diverged", oil, 0);
    OK(phalanx_world_remove_fluid(world, oil));
    FAILS(phalanx_world_remove_fluid(world, oil), INVALID_ARGUMENT, "fluid");
    FAILS(phalanx_world_get_fluid_size(world, oil, &count), INVALID_ARGUMENT, "fluid");
    FAILS(phalanx_world_set_fluid_settings(world, oil, settings), INVALID_ARGUMENT, "fluid");
    phalanx_fluid_settings_free(settings);
    phalanx_fluid_settings_free(NULL);
}

static void snapshots(const PhalanxModel *model) {
    PhalanxSnapshot *saved;
    const uint8_t *bytes;
    size_t length;
    float position;

    PhalanxBatch *batch;
    OK(phalanx_batch_new(model, 1, 1, &batch));
    OK(phalanx_batch_snapshot(batch, &saved));
    OK(phalanx_snapshot_bytes(saved, &bytes, &length));
    OK(phalanx_batch_set(batch, "qpos", (float[]){3}, 1, NULL, 0));
    FAILS(phalanx_batch_restore(batch, bytes, length - 1), INVALID_ARGUMENT, "truncated");
    OK(phalanx_batch_restore(batch, bytes, length));
    OK(phalanx_batch_get(batch, "qpos", &position, 1));
    NEAR(position, 0);
    phalanx_snapshot_free(saved);
    phalanx_batch_free(batch);

    PhalanxWorld *world = new_world(0);
    uint64_t puck;
    OK(phalanx_world_spawn(world, model, &HOME, &puck));
    OK(phalanx_world_snapshot(world, &saved));
    OK(phalanx_snapshot_bytes(saved, &bytes, &length));
    OK(phalanx_world_despawn(world, puck));
    FAILS(phalanx_world_restore(world, bytes, length, NULL, 0), INVALID_ARGUMENT, "another model");
    FAILS(phalanx_world_restore(world, bytes, length, (const PhalanxModel *[]){NULL}, 1),
          NULL_POINTER, "model");
    OK(phalanx_world_restore(world, bytes, length, &model, 1));
    OK(phalanx_world_get_field(world, puck, "qpos", &position, 1));
    phalanx_snapshot_free(saved);
    phalanx_snapshot_free(NULL);
    phalanx_world_free(world);
}

int main(void) {
    assert(phalanx_version() == PHALANX_VERSION);
    batch_contacts();
    PhalanxModel *model = models();
    batch_settings(model);
    batches(model);
    snapshots(model);
    PhalanxWorld *world = new_world(0);
    instances(world, model);
    phalanx_world_free(world);
    phalanx_model_free(model);

    world = new_world(10);
    soft_shapes(world);
    ropes(world);
    fluids(world);
    phalanx_world_free(world);
}
