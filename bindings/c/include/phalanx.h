// Phalanx's C interface. This file is generated from bindings/c/src.
//
// Each call returns a status. If that is not PHALANX_STATUS_OK, phalanx_last_error says why, and the
// call has changed nothing. A pointer must be valid for the length that goes with it, and may be null
// only where that is said or the length is zero. Lengths count values, not bytes. Text is UTF-8.
// Quaternions have w first. An object may move between threads, but only one at a time may change it.

#ifndef PHALANX_H
#define PHALANX_H

#include <stddef.h>
#include <stdint.h>

// How a call went.
typedef enum {
  // It did what was asked.
  PHALANX_STATUS_OK = 0,
  // A pointer was null.
  PHALANX_STATUS_NULL_POINTER = 1,
  // A length, a value, a name or a handle cannot be used.
  PHALANX_STATUS_INVALID_ARGUMENT = 2,
  // A model cannot be read, is wrong, or needs what the engine lacks.
  PHALANX_STATUS_INVALID_MODEL = 3,
  // A fault in the engine or the system. The object that the call was changing may only be freed.
  PHALANX_STATUS_INTERNAL = 4,
} PhalanxStatus;

// Independent worlds of one model. Its arrays are flat, with a row for each world.
typedef struct PhalanxBatch PhalanxBatch;

// A compiled model. Batches and worlds keep their own share of it, so it may be freed before them.
typedef struct PhalanxModel PhalanxModel;

// A shape in its own frame, in metres. Bodies keep their own share of it, so it may be freed at once.
typedef struct PhalanxShape PhalanxShape;

// Rigid bodies and joints that come and go.
typedef struct PhalanxWorld PhalanxWorld;

// In the world's axes.
typedef struct {
  float x;
  float y;
  float z;
} PhalanxVector;

// Where something is, and how it is turned.
typedef struct {
  // In metres.
  float position[3];
  // With w first.
  float quaternion[4];
} PhalanxPose;

// One of a body's shapes.
typedef struct {
  // It must not be null.
  const PhalanxShape *shape;
  // In the body's frame.
  PhalanxPose pose;
  // In kg/m³.
  float density;
  // Coulomb's coefficient.
  float friction;
  // From 0 to 1.
  float restitution;
} PhalanxCollider;

// Where a body is, and how it moves.
typedef struct {
  // Of its own frame.
  PhalanxPose pose;
  // Of its centre of mass.
  PhalanxVector velocity;
  // In rad/s.
  PhalanxVector angular_velocity;
} PhalanxBodyState;

// What a ray met.
typedef struct {
  // Zero if it met nothing. The rest is then zero too.
  uint64_t body;
  // In metres.
  float distance;
  // Out of the body.
  PhalanxVector normal;
} PhalanxHit;

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

// Makes so many worlds at rest. Zero `threads` is one for each core; no result depends on their number.
PhalanxStatus phalanx_batch_new(const PhalanxModel *model,
                                size_t worlds,
                                size_t threads,
                                PhalanxBatch **out);

// Frees a batch, which may be null.
void phalanx_batch_free(PhalanxBatch *batch);

// Advances every world, with the controls held.
PhalanxStatus phalanx_batch_step(PhalanxBatch *batch, size_t steps);

// Writes a field of every world.
PhalanxStatus phalanx_batch_get(const PhalanxBatch *batch,
                                const char *field,
                                float *out,
                                size_t length);

// Sets the state, an input or a parameter. `mask` has a byte for each world, and those that are not
// zero pick the worlds; null with no length picks all. `values` always has a row for every world.
PhalanxStatus phalanx_batch_set(PhalanxBatch *batch,
                                const char *field,
                                const float *values,
                                size_t length,
                                const uint8_t *mask,
                                size_t mask_length);

// Starts the masked worlds afresh, in the named keyframe, or at rest if that is null.
PhalanxStatus phalanx_batch_reset(PhalanxBatch *batch,
                                  const char *keyframe,
                                  const uint8_t *mask,
                                  size_t mask_length);

// Holds each of `ticks` controls for `hold` steps, and records `fields`, which are names between
// commas, side by side after each. `controls` is (worlds, ticks, nu) and `out` (worlds, ticks, values).
PhalanxStatus phalanx_batch_rollout(PhalanxBatch *batch,
                                    size_t ticks,
                                    size_t hold,
                                    const float *controls,
                                    size_t controls_length,
                                    const char *fields,
                                    float *out,
                                    size_t out_length);

// Makes each of the `targets` a copy of the world `source`, which then goes on bit for bit as that does.
PhalanxStatus phalanx_batch_copy_world(PhalanxBatch *batch,
                                       size_t source,
                                       const size_t *targets,
                                       size_t length);

// Writes a mask of the worlds that are no longer finite. They read NaN until they are reset.
PhalanxStatus phalanx_batch_diverged(const PhalanxBatch *batch, uint8_t *out, size_t length);

// A hash of all positions and velocities, which is the same on every machine.
PhalanxStatus phalanx_batch_state_hash(const PhalanxBatch *batch, uint64_t *out);

// Why this thread's last failed call failed. The text lasts until its next failure.
const char *phalanx_last_error(void);

// Loads an MJCF file.
PhalanxStatus phalanx_model_from_file(const char *path, PhalanxModel **out);

// Loads MJCF text.
PhalanxStatus phalanx_model_from_xml(const char *xml, PhalanxModel **out);

// Frees a model, which may be null.
void phalanx_model_free(PhalanxModel *model);

// The length of a step, in seconds.
PhalanxStatus phalanx_model_timestep(const PhalanxModel *model, float *out);

// How many values one world has in a field, which is named as in MuJoCo: "qpos", say.
PhalanxStatus phalanx_model_field_length(const PhalanxModel *model, const char *field, size_t *out);

// The place of a named "body", "joint", "geom", "site", "tendon", "actuator", "equality", "sensor" or
// "key" among those of its kind.
PhalanxStatus phalanx_model_index(const PhalanxModel *model,
                                  const char *kind,
                                  const char *name,
                                  size_t *out);

// Makes a shape of a kind from its numbers: a "plane" from none, a "sphere" from its radius, a "capsule"
// or a "cylinder" along z from its radius and half its length, a "box" or an "ellipsoid" from three
// half-widths, and a "hull" from x, y and z of each point.
PhalanxStatus phalanx_shape_new(const char *kind,
                                const float *numbers,
                                size_t length,
                                PhalanxShape **out);

// Makes a surface for a static body, from x, y and z of each vertex and three indices for each triangle.
PhalanxStatus phalanx_shape_new_mesh(const float *vertices,
                                     size_t vertices_length,
                                     const uint32_t *indices,
                                     size_t indices_length,
                                     PhalanxShape **out);

// Makes terrain about the origin from heights, row after row. Columns run along x and rows along y.
PhalanxStatus phalanx_shape_new_heightfield(const float *heights,
                                            size_t length,
                                            size_t columns,
                                            float spacing,
                                            PhalanxShape **out);

// Frees a shape, which may be null.
void phalanx_shape_free(PhalanxShape *shape);

// Makes an empty world. A game takes a `timestep` of 1/60 s and 4 `substeps`; a spawned model needs
// substeps of about 0.5 ms. Zero `threads` is one for each core.
PhalanxStatus phalanx_world_new(float timestep,
                                uint32_t substeps,
                                PhalanxVector gravity,
                                size_t threads,
                                PhalanxWorld **out);

// Frees a world, which may be null.
void phalanx_world_free(PhalanxWorld *world);

// Advances a world.
PhalanxStatus phalanx_world_step(PhalanxWorld *world, size_t steps);

// Adds a "dynamic", "kinematic" or "static" body at rest.
PhalanxStatus phalanx_world_add_body(PhalanxWorld *world,
                                     const char *kind,
                                     const PhalanxPose *pose,
                                     const PhalanxCollider *colliders,
                                     size_t length,
                                     uint64_t *out);

// Removes a body with its joints.
PhalanxStatus phalanx_world_remove_body(PhalanxWorld *world, uint64_t body);

// Writes the state of each of `length` bodies.
PhalanxStatus phalanx_world_get_bodies(const PhalanxWorld *world,
                                       const uint64_t *bodies,
                                       PhalanxBodyState *out,
                                       size_t length);

// Moves a body at once.
PhalanxStatus phalanx_world_set_pose(PhalanxWorld *world, uint64_t body, const PhalanxPose *pose);

// Sets the velocity of a body's centre of mass, and its spin.
PhalanxStatus phalanx_world_set_velocity(PhalanxWorld *world,
                                         uint64_t body,
                                         PhalanxVector linear,
                                         PhalanxVector angular);

// Pushes a body at a point of the world, during the next step.
PhalanxStatus phalanx_world_apply_force(PhalanxWorld *world,
                                        uint64_t body,
                                        PhalanxVector force,
                                        PhalanxVector point);

// Strikes a body at a point of the world.
PhalanxStatus phalanx_world_apply_impulse(PhalanxWorld *world,
                                          uint64_t body,
                                          PhalanxVector impulse,
                                          PhalanxVector point);

// Joins two bodies as they stand by a "fixed", "revolute", "prismatic" or "ball" joint. A `first` of zero
// is the world itself. `limits` is null or two bounds. `drive` is null, or kp and kv: the control is then
// a position, or a speed if kp is zero, or a force if both are.
PhalanxStatus phalanx_world_add_joint(PhalanxWorld *world,
                                      const char *kind,
                                      uint64_t first,
                                      uint64_t second,
                                      PhalanxVector anchor,
                                      PhalanxVector axis,
                                      const float *limits,
                                      const float *drive,
                                      uint64_t *out);

// Removes a joint.
PhalanxStatus phalanx_world_remove_joint(PhalanxWorld *world, uint64_t joint);

// Sets the control of a joint's drive, which holds until it is set again.
PhalanxStatus phalanx_world_set_control(PhalanxWorld *world, uint64_t joint, float control);

// A revolute or prismatic joint's position and speed.
PhalanxStatus phalanx_world_get_joint(const PhalanxWorld *world,
                                      uint64_t joint,
                                      float *position,
                                      float *speed);

// The first body that a ray meets.
PhalanxStatus phalanx_world_cast_ray(const PhalanxWorld *world,
                                     PhalanxVector origin,
                                     PhalanxVector direction,
                                     PhalanxHit *out);

// Adds a model, with its own world's frame at `pose`.
PhalanxStatus phalanx_world_spawn(PhalanxWorld *world,
                                  const PhalanxModel *model,
                                  const PhalanxPose *pose,
                                  uint64_t *out);

// Removes a spawned model with its bodies.
PhalanxStatus phalanx_world_despawn(PhalanxWorld *world, uint64_t instance);

// Writes any field of a spawned model.
PhalanxStatus phalanx_world_get_field(const PhalanxWorld *world,
                                      uint64_t instance,
                                      const char *field,
                                      float *out,
                                      size_t length);

// Sets a spawned model's "qpos", "qvel", "ctrl", "act", "mocap_pos", "mocap_quat" or "eq_active".
PhalanxStatus phalanx_world_set_field(PhalanxWorld *world,
                                      uint64_t instance,
                                      const char *field,
                                      const float *values,
                                      size_t length);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* PHALANX_H */
