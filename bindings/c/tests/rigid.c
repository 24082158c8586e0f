// A world's settings, bodies, colliders, rays, joints and sensors, with good and with bad arguments.

#include "scenes.h"

static const PhalanxVector DOWN = {0, 0, -1};

static void presets_and_settings(void) {
    PhalanxWorldSettings *settings;
    PhalanxWorld *world;
    double out[3];
    const char *presets[4] = {"default", "fast", "accurate", "game"};
    const double iterations[4] = {4, 2, 8, 1};
    FAILS(phalanx_world_settings_new("slow", &settings), INVALID_ARGUMENT, "slow");
    for (int index = 0; index < 4; index++) {
        OK(phalanx_world_settings_new(presets[index], &settings));
        OK(phalanx_world_settings_get(settings, "contact_iterations", out, 1));
        assert(out[0] == iterations[index]);
        phalanx_world_settings_free(settings);
    }

    // Each gets a value of its own, so that two names for one setting would show.
    const char *names[11] = {"sleeping",        "baumgarte",          "timestep",       "substeps",
                             "soft_timestep",   "contact_iterations", "push_out_speed", "bounce_speed",
                             "soft_refinement", "sleep_speed",        "sleep_delay"};
    OK(phalanx_world_settings_new("default", &settings));
    for (int index = 0; index < 11; index++) {
        OK(SET(phalanx_world_settings_set, settings, names[index], index));
    }
    OK(phalanx_world_settings_choose(settings, "backend", "scalar"));
    OK(phalanx_world_new(settings, 1, &world));
    phalanx_world_settings_free(settings);
    OK(phalanx_world_get_settings(world, &settings));
    phalanx_world_free(world);
    for (int index = 0; index < 11; index++) {
        OK(phalanx_world_settings_get(settings, names[index], out, 1));
        assert(out[0] == index);
    }
    FAILS(phalanx_world_settings_get(settings, "gravity", out, 1), INVALID_ARGUMENT, "has 3");
    FAILS(phalanx_world_settings_choose(settings, "backend", "gpu"), INVALID_ARGUMENT, "gpu");
    FAILS(SET(phalanx_world_settings_set, settings, "sleeping", 2), INVALID_ARGUMENT, "0 or 1");
    FAILS(SET(phalanx_world_settings_set, settings, "gravity", 1), INVALID_ARGUMENT, "1 values");
    OK(SET(phalanx_world_settings_set, settings, "timestep", 0));
    FAILS(phalanx_world_new(settings, 1, &world), INVALID_ARGUMENT, "timestep");
    FAILS(phalanx_world_new(NULL, 1, &world), NULL_POINTER, "settings");
    phalanx_world_settings_free(settings);
}

static void pushes_change_momentum(void) {
    PhalanxWorld *world = new_world(0);
    // Its moment of inertia is 1 kg·m².
    uint64_t body = add(world, "dynamic", cube(1, 6), 0);
    PhalanxVector east = {1, 0, 0};
    OK(phalanx_world_set_velocity(world, body, UP, ZERO));
    OK(phalanx_world_apply_impulse(world, body, (PhalanxVector){0, 0, 6}));
    OK(phalanx_world_apply_force(world, body, (PhalanxVector){0, 0, 600}));
    OK(phalanx_world_apply_angular_impulse(world, body, UP));
    OK(phalanx_world_apply_torque(world, body, (PhalanxVector){0, 0, 100}));
    OK(phalanx_world_apply_impulse_at(world, body, (PhalanxVector){0, 3, 0}, east));
    OK(phalanx_world_apply_force_at(world, body, (PhalanxVector){0, 300, 0}, east));
    OK(phalanx_world_step(world, 1));
    NEAR(state_of(world, body).linear_velocity.z, 3);
    NEAR(state_of(world, body).linear_velocity.y, 1);
    NEAR(state_of(world, body).angular_velocity.z, 8);

    OK(phalanx_world_set_kind(world, body, "static"));
    OK(phalanx_world_set_pose(world, body, &HOME));
    OK(phalanx_world_step(world, 1));
    NEAR(state_of(world, body).pose.position[2], 0);
    OK(phalanx_world_remove_body(world, body));
    for (uint64_t handle = 0; handle < 4; handle++) {
        FAILS(phalanx_world_remove_body(world, handle), INVALID_ARGUMENT, "body");
    }
    phalanx_world_free(world);
}

static void a_body_takes_its_settings(void) {
    PhalanxWorld *world = new_world(10);
    PhalanxRigidBody *body;
    uint64_t handle;
    float out[3];
    FAILS(phalanx_rigid_body_new("soft", &body), INVALID_ARGUMENT, "soft");
    OK(phalanx_rigid_body_new("dynamic", &body));
    FAILS(phalanx_world_add_body(world, body, &HOME, &handle), INVALID_ARGUMENT, "mass");
    FAILS(SET(phalanx_rigid_body_set, body, "inertial", 5, 1, 1, 1), INVALID_ARGUMENT, "4 values");
    OK(SET(phalanx_rigid_body_set, body, "inertial", 5, 0, 0, 2, 1, 0, 0, 0, 1, 1, 1));
    OK(SET(phalanx_rigid_body_set, body, "linear_velocity", 3, 0, 0));
    OK(SET(phalanx_rigid_body_set, body, "angular_velocity", 0, 0, 1));
    OK(SET(phalanx_rigid_body_set, body, "damping", 0, 2));
    OK(SET(phalanx_rigid_body_set, body, "gravity_scale", 0.5));
    OK(SET(phalanx_rigid_body_set, body, "can_sleep", 0));
    FAILS(phalanx_world_add_body(world, body, &HOME, NULL), NULL_POINTER, "out");
    OK(phalanx_world_add_body(world, body, &HOME, &handle));
    phalanx_rigid_body_free(body);
    OK(phalanx_world_get_body(world, handle, "mass", out, 1));
    NEAR(out[0], 5);
    OK(phalanx_world_get_body(world, handle, "center_of_mass", out, 3));
    NEAR(out[2], 2);
    OK(phalanx_world_step(world, 20));
    NEAR(state_of(world, handle).linear_velocity.x, 3);
    NEAR(state_of(world, handle).linear_velocity.z, -1);
    NEAR(state_of(world, handle).angular_velocity.z, expf(-0.4f));
    phalanx_world_free(world);
}

static uint64_t only_collider(const PhalanxWorld *world, uint64_t body) {
    uint64_t collider, owner;
    size_t count;
    OK(phalanx_world_count_colliders(world, body, &count));
    assert(count == 1);
    OK(phalanx_world_list_colliders(world, body, &collider, 1));
    OK(phalanx_world_get_collider_body(world, collider, &owner));
    assert(owner == body);
    return collider;
}

static void a_box_falls_through_a_trigger_and_another_group_to_the_floor(void) {
    PhalanxWorld *world = new_world(10);
    PhalanxCollider *gate = cube(0.2f, 1), *ghost = cube(0.2f, 1), *box = cube(0.2f, 2);
    OK(phalanx_collider_set(gate, "trigger", NULL, 0));
    OK(SET(phalanx_collider_set, ghost, "groups", 2, UINT32_MAX));
    OK(SET(phalanx_collider_set, box, "groups", 1, 1));
    OK(SET(phalanx_collider_set, box, "material", 0.5, 0));
    OK(phalanx_collider_set(box, "report_contacts", NULL, 0));
    FAILS(SET(phalanx_collider_set, box, "trigger", 0), INVALID_ARGUMENT, "1 values");
    uint64_t floor = only_collider(world, add(world, "static", cube(2, 1), -1));
    uint64_t trigger = only_collider(world, add(world, "static", gate, 0.5f));
    add(world, "static", ghost, 0.2f);
    uint64_t body = add(world, "dynamic", box, 0.8f), own = only_collider(world, body), integer;
    OK(phalanx_world_step(world, 120));
    expect_event(world, "trigger_entered", trigger, own);
    // The events that are left outlast a snapshot.
    PhalanxSnapshot *saved;
    const uint8_t *bytes;
    size_t length;
    OK(phalanx_world_snapshot(world, &saved));
    OK(phalanx_snapshot_bytes(saved, &bytes, &length));
    OK(phalanx_world_restore(world, bytes, length, NULL, 0));
    phalanx_snapshot_free(saved);
    expect_event(world, "trigger_left", trigger, own);
    expect_event(world, "contact_began", floor, own);
    expect_event(world, NULL, 0, 0);

    PhalanxContacts *contacts;
    float out[3 * PHALANX_MOST_CONTACT_POINTS];
    OK(phalanx_world_get_body(world, body, "is_sleeping", out, 1));
    assert(out[0] == 1);
    OK(phalanx_world_contacts(world, body, &contacts));
    OK(phalanx_contacts_get_integers(contacts, "collider", &integer, 1));
    assert(integer == own);
    OK(phalanx_contacts_get_integers(contacts, "other", &integer, 1));
    assert(integer == floor);
    OK(phalanx_contacts_get_integers(contacts, "point_count", &integer, 1));
    assert(integer == 4);
    OK(phalanx_contacts_get(contacts, "force", out, 3));
    NEAR(out[2], 20);
    OK(phalanx_contacts_get(contacts, "normal", out, 3));
    NEAR(out[2], 1);
    OK(phalanx_contacts_get(contacts, "distance", out, 1));
    NEAR(out[0], 0);
    OK(phalanx_contacts_get(contacts, "material", out, 2));
    assert(out[0] == 0.5f && out[1] == 0);
    OK(phalanx_contacts_get(contacts, "point_normal_forces", out, 4));
    NEAR(out[0] + out[1] + out[2] + out[3], 20);
    OK(phalanx_contacts_get(contacts, "point_positions", out, 12));
    NEAR(fabsf(out[9]), 0.1f);
    phalanx_contacts_free(contacts);

    OK(phalanx_world_remove_collider(world, floor));
    expect_event(world, "contact_ended", floor, own);
    FAILS(phalanx_world_get_collider_body(world, floor, &integer), INVALID_ARGUMENT, "collider");
    phalanx_world_free(world);
}

static void rays_see_what_their_filter_does(void) {
    PhalanxWorld *world = new_world(0);
    PhalanxCollider *gate = cube(1, 1), *box = cube(1, 1);
    PhalanxQueryFilter *filter;
    PhalanxVector above = {0.1f, 0, 9};
    PhalanxHit hit;
    uint64_t trigger;
    OK(SET(phalanx_collider_set, box, "groups", 1, 1));
    uint64_t body = add(world, "static", box, 0);
    OK(phalanx_collider_set(gate, "trigger", NULL, 0));
    OK(SET(phalanx_collider_set, gate, "position", 0.1, 0, 3));
    OK(SET(phalanx_collider_set, gate, "rotation", 0.92388, 0.38268, 0, 0));
    OK(phalanx_world_cast_ray(world, above, DOWN, INFINITY, NULL, &hit));
    assert(hit.body == body && hit.collider == only_collider(world, body));
    NEAR(hit.distance, 8.5f);
    NEAR(hit.point.x, 0.1f);
    NEAR(hit.point.z, 0.5f);
    NEAR(hit.normal.z, 1);

    OK(phalanx_world_add_collider(world, body, gate, &trigger));
    phalanx_collider_free(gate);
    OK(phalanx_world_cast_ray(world, above, DOWN, 8, NULL, &hit));
    assert(hit.body == 0 && hit.distance == 0);
    OK(phalanx_query_filter_new(&filter));
    OK(SET(phalanx_query_filter_set, filter, "groups", 2, 2));
    OK(phalanx_world_cast_ray(world, above, DOWN, INFINITY, filter, &hit));
    assert(hit.body == 0);
    OK(phalanx_query_filter_set(filter, "with_triggers", NULL, 0));
    OK(phalanx_world_cast_ray(world, above, DOWN, INFINITY, filter, &hit));
    assert(hit.collider == trigger);
    NEAR(hit.point.z, 3 + sqrtf(0.5f));
    OK(phalanx_query_filter_exclude(filter, body));
    OK(phalanx_world_cast_ray(world, above, DOWN, INFINITY, filter, &hit));
    assert(hit.body == 0);
    phalanx_query_filter_free(filter);
    phalanx_world_free(world);
}

static void terrain_has_its_heights(void) {
    PhalanxWorld *world = new_world(0);
    float heights[4] = {0, 0, 0, 1}, corners[9] = {-9, -9, 2, 9, -9, 2, 0, 9, 2};
    uint32_t triangle[3] = {0, 1, 2};
    PhalanxShape *shapes[3];
    FAILS(phalanx_shape_new("box", heights, 2, shapes), INVALID_ARGUMENT, "2 numbers");
    FAILS(phalanx_shape_new_mesh(corners, 8, triangle, 3, shapes), INVALID_ARGUMENT, "threes");
    FAILS(phalanx_shape_new_heightfield(heights, 4, 2, 2, 4, 1, "cubic", shapes), INVALID_ARGUMENT,
          "cubic");
    OK(phalanx_shape_new_heightfield(heights, 4, 2, 2, 4, 1, "triangles", &shapes[0]));
    OK(phalanx_shape_new_heightfield(heights, 4, 2, 2, 4, 1, "bilinear", &shapes[1]));
    OK(phalanx_shape_new_mesh(corners, 9, triangle, 3, &shapes[2]));
    // The ray is 0.75 of the way along x and 0.6 along y: triangles give the lesser, bilinear the product.
    const float expected[3] = {0.6f, 0.45f, 2};
    for (int index = 0; index < 3; index++) {
        PhalanxHit hit;
        uint64_t body = add(world, "static", collider_of(shapes[index]), 0);
        OK(phalanx_world_cast_ray(world, (PhalanxVector){0.5f, 0.4f, 5}, DOWN, 9, NULL, &hit));
        NEAR(hit.point.z, expected[index]);
        OK(phalanx_world_remove_body(world, body));
    }
    phalanx_world_free(world);
}

static PhalanxRigidJoint *joint_of(const char *kind, const float *numbers, size_t length) {
    PhalanxRigidJoint *joint;
    OK(phalanx_rigid_joint_new(kind, numbers, length, &joint));
    return joint;
}

// A cube of 6 kg and 1 kg·m² at the origin, on a joint to a world of its own.
typedef struct {
    PhalanxWorld *world;
    uint64_t body, joint;
} Rig;

// Frees the joint.
static Rig rig_of(PhalanxRigidJoint *joint, double gravity) {
    Rig rig = {new_world(gravity), 0, 0};
    rig.body = add(rig.world, "dynamic", cube(1, 6), 0);
    OK(phalanx_world_add_joint(rig.world, 0, rig.body, joint, &rig.joint));
    phalanx_rigid_joint_free(joint);
    return rig;
}

static PhalanxStatus steer(Rig rig, const char *name, const double *values, size_t length) {
    return phalanx_world_set_joint(rig.world, rig.joint, name, values, length);
}

static float last_value(Rig rig, const char *name, size_t length) {
    float out[4];
    OK(phalanx_world_get_joint(rig.world, rig.joint, name, out, length));
    return out[length - 1];
}

static void each_joint_leaves_its_freedoms(void) {
    PhalanxRigidJoint *joints[7] = {
        joint_of("free", NULL, 0),
        joint_of("fixed", NULL, 0),
        joint_of("revolute", NUMBERS(0, 0, 0, 0, 1, 0)),
        joint_of("prismatic", NUMBERS(0, 0, 1)),
        joint_of("ball", NUMBERS(0, 0, 0)),
        joint_of("universal", NUMBERS(0, 0, 0, 1, 0, 0, 0, 1, 0)),
        joint_of("socket", NUMBERS(0, 0, 0, 0, 0, 1, 1, 0, 0, 0, 0, -1, 0, 0, 1)),
    };
    // Whether it slides along z, and turns about x, y and z.
    const float freedoms[7][4] = {{1, 1, 1, 1}, {0, 0, 0, 0}, {0, 0, 1, 0}, {1, 0, 0, 0},
                                  {0, 1, 1, 1}, {0, 1, 1, 0}, {0, 0, 0, 1}};
    for (int index = 0; index < 7; index++) {
        Rig rig = rig_of(joints[index], 0);
        OK(phalanx_world_set_velocity(rig.world, rig.body, UP, (PhalanxVector){0.2f, 0.2f, 0.2f}));
        OK(phalanx_world_step(rig.world, 5));
        PhalanxBodyState state = state_of(rig.world, rig.body);
        NEAR(state.linear_velocity.z, freedoms[index][0]);
        NEAR(state.angular_velocity.x, 0.2f * freedoms[index][1]);
        NEAR(state.angular_velocity.y, 0.2f * freedoms[index][2]);
        NEAR(state.angular_velocity.z, 0.2f * freedoms[index][3]);
        uint64_t listed;
        OK(phalanx_world_list(rig.world, "joint", &listed, 1));
        OK(phalanx_world_remove_joint(rig.world, listed));
        FAILS(phalanx_world_remove_joint(rig.world, rig.joint), INVALID_ARGUMENT, "joint");
        phalanx_world_free(rig.world);
    }
    FAILS(phalanx_rigid_joint_new("revolute", NUMBERS(0, 0, 1), joints), INVALID_ARGUMENT, "3 numbers");
}

static void joints_take_their_settings(void) {
    PhalanxRigidJoint *joint = joint_of("fixed", NULL, 0);
    OK(SET(phalanx_rigid_joint_set, joint, "compliance", 1 / 600.0));
    OK(SET(phalanx_rigid_joint_set, joint, "damping", 120));
    OK(SET(phalanx_rigid_joint_set, joint, "collides", 1));
    FAILS(SET(phalanx_rigid_joint_set, joint, "limits", 1), INVALID_ARGUMENT, "1 values");
    Rig rig = rig_of(joint, 10);
    // Critically damped at 10 rad/s, on its way to m·g/k.
    OK(phalanx_world_step(rig.world, 20));
    WITHIN(last_value(rig, "gap", 1), 0.1 * (1 - 3 * exp(-2)), 0.002);
    phalanx_world_free(rig.world);

    joint = joint_of("prismatic", NUMBERS(1, 0, 0));
    OK(SET(phalanx_rigid_joint_set, joint, "local_frames", 0, 0, 1, 1, 0, 0, 0, 0, 0, 0, 1, 0, 0, 0));
    OK(SET(phalanx_rigid_joint_set, joint, "limits", -1.2, 0));
    rig = rig_of(joint, 10);
    OK(phalanx_world_step(rig.world, 50));
    NEAR(state_of(rig.world, rig.body).pose.position[2], -0.2f);
    NEAR(last_value(rig, "position", 1), -1.2f);
    NEAR(last_value(rig, "reaction_force", 3), 60);
    phalanx_world_free(rig.world);

    joint = joint_of("ball", NUMBERS(0, 0, 0));
    OK(SET(phalanx_rigid_joint_set, joint, "cone", 0, 0, 1, 0.3));
    rig = rig_of(joint, 0);
    OK(phalanx_world_set_velocity(rig.world, rig.body, ZERO, (PhalanxVector){2, 0, 0}));
    OK(phalanx_world_step(rig.world, 30));
    NEAR(state_of(rig.world, rig.body).pose.quaternion[1], sinf(0.15f));
    phalanx_world_free(rig.world);
}

static void a_rope_lets_its_load_fall_until_it_is_taut(void) {
    PhalanxRigidJoint *joint = joint_of("distance", NUMBERS(0, 0, 1, 0, 0, 0));
    OK(SET(phalanx_rigid_joint_set, joint, "limits", 0, 1.2));
    Rig rig = rig_of(joint, 10);
    OK(phalanx_world_step(rig.world, 10));
    NEAR(last_value(rig, "velocity", 1), 1);
    OK(phalanx_world_step(rig.world, 30));
    NEAR(last_value(rig, "position", 1), 1.2f);
    NEAR(last_value(rig, "reaction_force", 3), 60);
    phalanx_world_free(rig.world);
}

static void drives_follow_their_controls(void) {
    PhalanxJointDrive *motor, *speed, *servo;
    FAILS(phalanx_joint_drive_new("position", NUMBERS(1), &servo), INVALID_ARGUMENT, "1 numbers");
    OK(phalanx_joint_drive_new("motor", NULL, 0, &motor));
    OK(phalanx_joint_drive_new("velocity", NUMBERS(1000), &speed));
    OK(phalanx_joint_drive_new("position", NUMBERS(400, 40), &servo));
    OK(SET(phalanx_joint_drive_set, motor, "gear", 2));
    OK(SET(phalanx_joint_drive_set, motor, "force_range", -3, 3));
    OK(SET(phalanx_joint_drive_set, speed, "control_range", -4, 4));

    PhalanxRigidJoint *joint = joint_of("revolute", NUMBERS(0, 0, 0, 0, 0, 1));
    OK(phalanx_rigid_joint_set_drive(joint, motor));
    Rig rig = rig_of(joint, 0);
    OK(SET(steer, rig, "control", 9));
    FAILS(SET(steer, rig, "controls", 0, 0, 0), INVALID_ARGUMENT,
          "socket");
    OK(phalanx_world_step(rig.world, 10));
    NEAR(last_value(rig, "reaction_torque", 3), 2 * 3);
    NEAR(last_value(rig, "velocity", 1), 0.6f);
    OK(phalanx_world_set_drive(rig.world, rig.joint, speed));
    OK(phalanx_world_step(rig.world, 10));
    NEAR(last_value(rig, "velocity", 1), 4);
    phalanx_world_free(rig.world);

    joint = joint_of("socket", NUMBERS(0, 0, 0, 0, 0, 1, 1, 0, 0, -1, -1, -1, 1, 1, 1));
    OK(phalanx_rigid_joint_set_drive(joint, servo));
    rig = rig_of(joint, 0);
    OK(SET(steer, rig, "controls", 0, 0, 0.5));
    OK(phalanx_world_step(rig.world, 50));
    NEAR(last_value(rig, "rotation", 4), sinf(0.25f));
    OK(SET(steer, rig, "target", cos(0.2), 0, 0, -sin(0.2)));
    OK(phalanx_world_step(rig.world, 50));
    NEAR(last_value(rig, "angles", 3), -0.4f);
    phalanx_world_free(rig.world);
    phalanx_joint_drive_free(motor);
    phalanx_joint_drive_free(speed);
    phalanx_joint_drive_free(servo);
}

static void sensors_read_a_turntable(void) {
    Rig rig = rig_of(joint_of("revolute", NUMBERS(0, 0, 0, 0, 0, 1)), 10);
    // A metre from the axis and upside down, for 0.1 s at 2 rad/s.
    const PhalanxPose site = {{1, 0, 0}, {0, 1, 0, 0}};
    const struct {
        const char *kind;
        size_t length;
        float values[4];
    } expected[8] = {
        {"jointpos", 1, {0.2f}},
        {"jointvel", 1, {2}},
        {"accelerometer", 3, {-4, 0, -10}},
        {"gyro", 3, {0, 0, -2}},
        {"framepos", 3, {cosf(0.2f), sinf(0.2f), 0}},
        {"framequat", 4, {0, cosf(0.1f), sinf(0.1f), 0}},
        {"framelinvel", 3, {-2 * sinf(0.2f), 2 * cosf(0.2f), 0}},
        {"frameangvel", 3, {0, 0, 2}},
    };
    uint64_t sensors[8];
    float out[4];
    FAILS(phalanx_world_add_sensor(rig.world, "gyro", rig.joint, NULL, sensors), INVALID_ARGUMENT, "body");
    FAILS(phalanx_world_add_sensor(rig.world, "jointpos", rig.joint, &site, sensors), INVALID_ARGUMENT,
          "no site");
    for (int index = 0; index < 8; index++) {
        OK(phalanx_world_add_sensor(rig.world, expected[index].kind, index < 2 ? rig.joint : rig.body,
                                    index < 2 ? NULL : &site, &sensors[index]));
    }
    OK(phalanx_world_set_velocity(rig.world, rig.body, ZERO, (PhalanxVector){0, 0, 2}));
    OK(phalanx_world_step(rig.world, 10));
    FAILS(phalanx_world_get_sensor(rig.world, sensors[3], out, 4), INVALID_ARGUMENT, "has 3");
    for (int index = 0; index < 8; index++) {
        OK(phalanx_world_get_sensor(rig.world, sensors[index], out, expected[index].length));
        for (size_t value = 0; value < expected[index].length; value++) {
            NEAR(out[value], expected[index].values[value]);
        }
        OK(phalanx_world_remove_sensor(rig.world, sensors[index]));
    }
    FAILS(phalanx_world_get_sensor(rig.world, sensors[0], out, 1), INVALID_ARGUMENT, "sensor");
    phalanx_world_free(rig.world);
}

int main(void) {
    presets_and_settings();
    pushes_change_momentum();
    a_body_takes_its_settings();
    a_box_falls_through_a_trigger_and_another_group_to_the_floor();
    rays_see_what_their_filter_does();
    terrain_has_its_heights();
    each_joint_leaves_its_freedoms();
    joints_take_their_settings();
    a_rope_lets_its_load_fall_until_it_is_taut();
    drives_follow_their_controls();
    sensors_read_a_turntable();
}
