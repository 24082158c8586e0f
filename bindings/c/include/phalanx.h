// Phalanx's C interface. This file is generated from bindings/c/src.
//
// Each call returns a status. If that is not PHALANX_STATUS_OK, phalanx_last_error says why, and the
// call has changed nothing. A pointer must be valid for the length that goes with it, and may be null
// only where that is said or the length is zero. Lengths count values, not bytes. Text is UTF-8.
// Quaternions have w first. An object may move between threads, but only one at a time may change it.
//
// The phalanx_zx calls that load an asset return its handle in place of a status, or 0 if they fail.

#ifndef PHALANX_H
#define PHALANX_H

#include <stddef.h>
#include <stdint.h>

// The most points that one of a body's contacts has.
#define PHALANX_MOST_CONTACT_POINTS 4

// This header's release, as major × 1000000 + minor × 1000 + patch.
#define PHALANX_VERSION 1000

// A flag of a vertex format: two values after the position's three.
#define PHALANX_ZX_FORMAT_UV 1

// Then three: red, green and blue.
#define PHALANX_ZX_FORMAT_COLOR 2

// Then three.
#define PHALANX_ZX_FORMAT_NORMAL 4

// Then five: a word whose bytes are four bone indices, lowest first, and their weights. Put the word in
// place with memcpy.
#define PHALANX_ZX_FORMAT_SKINNED 8

// A format of positions and bones.
#define PHALANX_ZX_FORMAT_POS_SKINNED PHALANX_ZX_FORMAT_SKINNED

// The same with normals.
#define PHALANX_ZX_FORMAT_POS_NORMAL_SKINNED (PHALANX_ZX_FORMAT_NORMAL | PHALANX_ZX_FORMAT_SKINNED)

// The same with UVs and normals.
#define PHALANX_ZX_FORMAT_POS_UV_NORMAL_SKINNED (PHALANX_ZX_FORMAT_UV | PHALANX_ZX_FORMAT_POS_NORMAL_SKINNED)

// The most bones of a skeleton, or that can be set.
#define PHALANX_ZX_MOST_BONES 256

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

// How a batch steps. The values are checked when a batch is made, which copies them.
typedef struct PhalanxBatchSettings PhalanxBatchSettings;

// A shape for a body, with its surface and its filter. The values are checked when it enters a world.
typedef struct PhalanxCollider PhalanxCollider;

// A copy of some contacts, which later steps leave as it is.
typedef struct PhalanxContacts PhalanxContacts;

// What a fluid is made of. The values are checked when they are given to a world, which copies them.
typedef struct PhalanxFluidSettings PhalanxFluidSettings;

// An actuator for a revolute or prismatic joint, or for each angle of a socket. Joints copy it.
typedef struct PhalanxJointDrive PhalanxJointDrive;

// A compiled model. Batches and worlds keep their own share of it, so it may be freed before them.
typedef struct PhalanxModel PhalanxModel;

// Which colliders a query sees.
typedef struct PhalanxQueryFilter PhalanxQueryFilter;

// A body that is yet to be added. The values are checked when it is given to a world, which copies them.
typedef struct PhalanxRigidBody PhalanxRigidBody;

// A joint that is yet to be added. The values are checked when it is given to a world, which copies them.
typedef struct PhalanxRigidJoint PhalanxRigidJoint;

// A shape in its own frame, in metres. Bodies keep their own share of it, so it may be freed at once.
typedef struct PhalanxShape PhalanxShape;

// Bytes from which a batch or a world goes on bit for bit, in any process and on any machine.
typedef struct PhalanxSnapshot PhalanxSnapshot;

// The description of cloth, a rope or a solid that deforms. Its values are checked when it is added to
// a world, which copies it.
typedef struct PhalanxSoftBody PhalanxSoftBody;

// Rigid bodies, joints, soft bodies and fluids that come and go.
typedef struct PhalanxWorld PhalanxWorld;

// How a world steps. The values are checked when they are given to a world, which copies them.
typedef struct PhalanxWorldSettings PhalanxWorldSettings;

// What the ZX console keeps in globals: its assets, the skeleton that is bound and the bones that are
// set. A matrix is 12 values: its X, Y and Z axes, and then its translation.
typedef struct PhalanxZx PhalanxZx;

// In the world's axes.
typedef struct {
  float x;
  float y;
  float z;
} PhalanxVector;

// A box along the world's axes.
typedef struct {
  // The corner with the least coordinates.
  PhalanxVector min;
  // The corner with the greatest.
  PhalanxVector max;
} PhalanxAabb;

// A round jet of fluid.
typedef struct {
  // The middle of its mouth.
  PhalanxVector position;
  // The jet's, to which the mouth is square.
  PhalanxVector velocity;
  // The mouth's.
  float radius;
} PhalanxEmitter;

// Where something is, and how it is turned.
typedef struct {
  // In metres.
  float position[3];
  // With w first.
  float quaternion[4];
} PhalanxPose;

// Where a body is, and how it moves.
typedef struct {
  // Of its own frame.
  PhalanxPose pose;
  // Of its centre of mass.
  PhalanxVector linear_velocity;
  // In rad/s.
  PhalanxVector angular_velocity;
} PhalanxBodyState;

// The first thing that a ray met. If it met nothing, all of this is zero.
typedef struct {
  // What it met.
  uint64_t collider;
  // The body that carries that collider.
  uint64_t body;
  // In metres. It is zero if the ray started inside.
  float distance;
  // Where they touch.
  PhalanxVector point;
  // A unit vector out of the collider.
  PhalanxVector normal;
} PhalanxHit;

// What a ZX mesh is made of.
typedef struct {
  // As it was loaded. It is drawn in this without PHALANX_ZX_FORMAT_SKINNED.
  uint32_t format;
  // How many vertices it has.
  uint32_t vertex_count;
  // With none, each three vertices in turn are a triangle.
  uint32_t index_count;
  // One more than the highest bone that has any weight, or zero if it is not skinned.
  uint32_t bone_count;
  // How many values it is drawn as.
  size_t drawn_length;
} PhalanxZxMeshInfo;

// What a ZX clip is made of.
typedef struct {
  // How many bones it sets.
  uint32_t bone_count;
  // How many frames its file has.
  uint32_t frame_count;
} PhalanxZxClipInfo;

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

// Makes so many worlds at rest. Zero `threads` is one for each core; no result depends on their number.
PhalanxStatus phalanx_batch_new(const PhalanxModel *model,
                                size_t worlds,
                                size_t threads,
                                PhalanxBatch **out);

// The same, with settings other than the default.
PhalanxStatus phalanx_batch_with_settings(const PhalanxModel *model,
                                          size_t worlds,
                                          const PhalanxBatchSettings *settings,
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

// Makes the default settings: the model's integrator, and at most 50 iterations to a tolerance of 0.02.
PhalanxStatus phalanx_batch_settings_new(PhalanxBatchSettings **out);

// Changes one setting.
//
// | `name`   | `values`                                                                     |
// |----------|------------------------------------------------------------------------------|
// | "solver" | The most iterations, and the relative error at which to stop, which may be 0 |
PhalanxStatus phalanx_batch_settings_set(PhalanxBatchSettings *settings,
                                         const char *name,
                                         const double *values,
                                         size_t length);

// Changes a setting whose value is a word.
//
// | `name`       | `word`                                   |
// |--------------|------------------------------------------|
// | "integrator" | "euler", "rk4" or "implicitfast"         |
// | "backend"    | "avx512", "avx2", "portable" or "scalar" |
PhalanxStatus phalanx_batch_settings_choose(PhalanxBatchSettings *settings,
                                            const char *name,
                                            const char *word);

// Frees settings, which may be null.
void phalanx_batch_settings_free(PhalanxBatchSettings *settings);

// Why this thread's last failed call failed. The text lasts until its next failure.
const char *phalanx_last_error(void);

// Lists the contacts that push in one of a batch's worlds, from its present state. For the forces in
// every world, phalanx_batch_get is much quicker.
PhalanxStatus phalanx_batch_contacts(const PhalanxBatch *batch,
                                     size_t world,
                                     PhalanxContacts **out);

// Lists a body's contacts, as of the last step in which it was awake. One that is only about to touch has
// no force, and a positive distance.
PhalanxStatus phalanx_world_contacts(const PhalanxWorld *world,
                                     uint64_t body,
                                     PhalanxContacts **out);

// How many contacts a list has.
PhalanxStatus phalanx_contacts_count(const PhalanxContacts *contacts, size_t *out);

// Writes a row for each contact, in the world's frame. Points that a contact lacks are zero.
//
// | `name`                | Of      | A row                                                        |
// |-----------------------|---------|--------------------------------------------------------------|
// | "normal"              | Both    | Three: a unit vector into the body, or the first of "bodies" |
// | "force"               | Both    | Three: on that body, with friction                           |
// | "position"            | A batch | Three: midway between the surfaces                           |
// | "distance"            | Both    | The least gap, which is negative for an overlap              |
// | "material"            | A body  | Two: the friction and the restitution between the colliders  |
// | "point_positions"     | A body  | Three for each of PHALANX_MOST_CONTACT_POINTS                |
// | "point_normal_forces" | A body  | One for each of those                                        |
PhalanxStatus phalanx_contacts_get(const PhalanxContacts *contacts,
                                   const char *name,
                                   float *out,
                                   size_t length);

// The same for handles, indices and counts.
//
// | `name`        | Of      | A row                             |
// |---------------|---------|-----------------------------------|
// | "bodies"      | A batch | Two indices of the model's bodies |
// | "geoms"       | A batch | Two indices of its geoms          |
// | "collider"    | A body  | The body's own collider           |
// | "other"       | A body  | The collider that it touches      |
// | "point_count" | A body  | How many points it has            |
PhalanxStatus phalanx_contacts_get_integers(const PhalanxContacts *contacts,
                                            const char *name,
                                            uint64_t *out,
                                            size_t length);

// Frees a list, which may be null.
void phalanx_contacts_free(PhalanxContacts *contacts);

// Makes the settings of water whose particles rest so many metres apart.
PhalanxStatus phalanx_fluid_settings_new(float spacing, PhalanxFluidSettings **out);

// Changes one setting. The values are doubles, which hold any count or group's bits exactly.
//
// | `name`                 | `values`                                                              |
// |------------------------|-----------------------------------------------------------------------|
// | "rest_density"         | In kg/m³. Set the "spacing" after it, or that will change             |
// | "spacing"              | In metres. It sets the next two to suit the rest density              |
// | "smoothing_radius"     | How far a particle reaches: from 1.5 to 8 times the spacing           |
// | "particle_mass"        | In kg                                                                 |
// | "gas_constant"         | The square of the speed of sound, in m²/s²                            |
// | "exponent"             | Tait's, from 1 to 16                                                  |
// | "viscosity"            | Dynamic, in Pa·s                                                      |
// | "artificial_viscosity" | Damps the particles' jitter                                           |
// | "gravity"              | Three that take the place of the world's, or none                     |
// | "tank"                 | The least and greatest corners of six walls around it, or none        |
// | "wall_stiffness"       | In 1/s²                                                               |
// | "wall_damping"         | In 1/s                                                                |
// | "friction"             | Against walls: 0 slips freely and 1 does not slip                     |
// | "groups"               | The bits of those that it is in, and of those that it collides with   |
// | "courant_number"       | The share of the smoothing radius that sound may cross in a substep   |
// | "most_particles"       | Emitters pause at this count, and blocks may not pass it              |
PhalanxStatus phalanx_fluid_settings_set(PhalanxFluidSettings *settings,
                                         const char *name,
                                         const double *values,
                                         size_t length);

// Frees settings, which may be null.
void phalanx_fluid_settings_free(PhalanxFluidSettings *settings);

// Adds a fluid that has no particles yet. Two fluids pass through each other.
PhalanxStatus phalanx_world_add_fluid(PhalanxWorld *world,
                                      const PhalanxFluidSettings *settings,
                                      uint64_t *out);

// Removes a fluid with its particles.
PhalanxStatus phalanx_world_remove_fluid(PhalanxWorld *world, uint64_t fluid);

// Changes what a fluid is made of. Its particles stay where they are.
PhalanxStatus phalanx_world_set_fluid_settings(PhalanxWorld *world,
                                               uint64_t fluid,
                                               const PhalanxFluidSettings *settings);

// Fills a box with particles at rest density, where there is room, and writes how many that took.
PhalanxStatus phalanx_world_fill_fluid(PhalanxWorld *world,
                                       uint64_t fluid,
                                       PhalanxAabb block,
                                       PhalanxVector velocity,
                                       size_t *out);

// Replaces a fluid's emitters. Each takes up the rhythm of the one that had its place in the list, so a
// jet can be moved in every step.
PhalanxStatus phalanx_world_set_emitters(PhalanxWorld *world,
                                         uint64_t fluid,
                                         const PhalanxEmitter *emitters,
                                         size_t length);

// Replaces a fluid's drains: boxes in which a particle is removed if a step ends there.
PhalanxStatus phalanx_world_set_drains(PhalanxWorld *world,
                                       uint64_t fluid,
                                       const PhalanxAabb *drains,
                                       size_t length);

// How many particles a fluid has. A step can change that.
PhalanxStatus phalanx_world_get_fluid_size(const PhalanxWorld *world,
                                           uint64_t fluid,
                                           size_t *particles);

// Writes a fluid's "positions" or "velocities", with three values for each particle; its "densities" or
// "pressures", with one for each; or the one value of its "spacing", "smoothing_radius" or
// "particle_mass". The oldest particles come first.
PhalanxStatus phalanx_world_get_fluid(const PhalanxWorld *world,
                                      uint64_t fluid,
                                      const char *field,
                                      float *out,
                                      size_t length);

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
// "keyframe" among those of its kind.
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
// Its `interpolation` is "triangles" or "bilinear", and it goes on for `thickness` below its lowest height.
PhalanxStatus phalanx_shape_new_heightfield(const float *heights,
                                            size_t length,
                                            size_t columns,
                                            float spacing_x,
                                            float spacing_y,
                                            float thickness,
                                            const char *interpolation,
                                            PhalanxShape **out);

// Frees a shape, which may be null.
void phalanx_shape_free(PhalanxShape *shape);

// Saves every world of a batch.
PhalanxStatus phalanx_batch_snapshot(const PhalanxBatch *batch, PhalanxSnapshot **out);

// Restores every world from the bytes of a batch of the same model, which had as many or just one.
PhalanxStatus phalanx_batch_restore(PhalanxBatch *batch, const uint8_t *bytes, size_t length);

// Saves a world, with the events that have not been taken.
PhalanxStatus phalanx_world_snapshot(const PhalanxWorld *world, PhalanxSnapshot **out);

// Makes a world the one that was saved, with its settings and its handles. `models` must include those
// that were spawned in it.
PhalanxStatus phalanx_world_restore(PhalanxWorld *world,
                                    const uint8_t *bytes,
                                    size_t length,
                                    const PhalanxModel *const *models,
                                    size_t model_count);

// Lends a snapshot's bytes, which last until it is freed.
PhalanxStatus phalanx_snapshot_bytes(const PhalanxSnapshot *snapshot,
                                     const uint8_t **bytes,
                                     size_t *length);

// Frees a snapshot, which may be null.
void phalanx_snapshot_free(PhalanxSnapshot *snapshot);

// Describes a soft body of a whole `mass`, whose edges have a `stiffness` in N/m that may be infinite.
//
// | `kind`       | `numbers`                         | `indices`                        |
// |--------------|-----------------------------------|----------------------------------|
// | "cloth"      | A corner, and sizes along x and y | How many particles along x and y |
// | "cube"       | Its centre, and its size          | How many particles along an edge |
// | "rope"       | x, y and z of each particle       | None                             |
// | "triangles"  | x, y and z of each vertex         | Three for each triangle          |
// | "tetrahedra" | x, y and z of each vertex         | Four for each tetrahedron        |
//
// A cloth's or a cube's particles are numbered along x, then y, then z.
PhalanxStatus phalanx_soft_body_new(const char *kind,
                                    const float *numbers,
                                    size_t numbers_length,
                                    const uint32_t *indices,
                                    size_t indices_length,
                                    float mass,
                                    float stiffness,
                                    PhalanxSoftBody **out);

// Sets one of a description's options. The values are doubles, which hold any group's bits exactly.
//
// | `name`           | `values`                                                                |
// |------------------|-------------------------------------------------------------------------|
// | "structural"     | The edges' compliance in m/N, and their damping in s                    |
// | "shear"          | The same for a cloth's diagonals. By default they are as stiff as edges |
// | "bend"           | The same across folds. By default the compliance is infinite            |
// | "volume"         | The same for tetrahedra, in 1/Pa. By default the compliance is zero     |
// | "velocity"       | The three of all but its pinned particles                               |
// | "thickness"      | How far its particles keep from colliders                               |
// | "friction"       | Coulomb's coefficient, by default 0.5                                   |
// | "groups"         | The bits of those that it is in, and of those that it collides with     |
// | "self_collision" | None. It then collides with itself                                      |
// | "wind"           | The three of the air's velocity. By default it is in a vacuum           |
// | "linear_damping" | The rate at which its velocities decay, in 1/s                          |
PhalanxStatus phalanx_soft_body_set(PhalanxSoftBody *body,
                                    const char *name,
                                    const double *values,
                                    size_t length);

// Frees a description, which may be null.
void phalanx_soft_body_free(PhalanxSoftBody *body);

// Adds a soft body, with the frame of its description at `pose`.
PhalanxStatus phalanx_world_add_soft_body(PhalanxWorld *world,
                                          const PhalanxSoftBody *body,
                                          const PhalanxPose *pose,
                                          uint64_t *out);

// Removes a soft body.
PhalanxStatus phalanx_world_remove_soft_body(PhalanxWorld *world, uint64_t soft_body);

// How many particles a soft body has, and how many triangles its surface has. Neither ever changes.
PhalanxStatus phalanx_world_get_soft_body_size(const PhalanxWorld *world,
                                               uint64_t soft_body,
                                               size_t *particles,
                                               size_t *triangles);

// Writes a soft body's "positions", "velocities" or "normals", with three values for each particle; its
// "masses", with one for each; or the one value of the "volume" within its surface.
PhalanxStatus phalanx_world_get_soft_body(const PhalanxWorld *world,
                                          uint64_t soft_body,
                                          const char *field,
                                          float *out,
                                          size_t length);

// Writes three particles for each triangle of a soft body's surface, anticlockwise from outside a solid.
PhalanxStatus phalanx_world_get_soft_body_triangles(const PhalanxWorld *world,
                                                    uint64_t soft_body,
                                                    uint32_t *out,
                                                    size_t length);

// Stops a soft body's particle where it is. From then on it moves only at the velocity that you set.
PhalanxStatus phalanx_world_pin_particle(PhalanxWorld *world,
                                         uint64_t soft_body,
                                         uint32_t particle);

// Ties a soft body's particle to the point of a rigid body at which it now is.
PhalanxStatus phalanx_world_attach_particle(PhalanxWorld *world,
                                            uint64_t soft_body,
                                            uint32_t particle,
                                            uint64_t body);

// Frees a soft body's particle that is pinned or attached.
PhalanxStatus phalanx_world_release_particle(PhalanxWorld *world,
                                             uint64_t soft_body,
                                             uint32_t particle);

// Moves a soft body's particle at once, through anything that is in the way.
PhalanxStatus phalanx_world_set_particle_position(PhalanxWorld *world,
                                                  uint64_t soft_body,
                                                  uint32_t particle,
                                                  PhalanxVector position);

// Sets the velocity of a soft body's particle.
PhalanxStatus phalanx_world_set_particle_velocity(PhalanxWorld *world,
                                                  uint64_t soft_body,
                                                  uint32_t particle,
                                                  PhalanxVector velocity);

// Sets the velocity of the air around a soft body, or takes the air away if `wind` is null.
PhalanxStatus phalanx_world_set_wind(PhalanxWorld *world,
                                     uint64_t soft_body,
                                     const PhalanxVector *wind);

// The PHALANX_VERSION of the library that is linked.
uint32_t phalanx_version(void);

// Makes an empty world. Zero `threads` is one for each core; no result depends on their number.
PhalanxStatus phalanx_world_new(const PhalanxWorldSettings *settings,
                                size_t threads,
                                PhalanxWorld **out);

// Frees a world, which may be null.
void phalanx_world_free(PhalanxWorld *world);

// Advances a world.
PhalanxStatus phalanx_world_step(PhalanxWorld *world, size_t steps);

// Adds a body, with its own frame at `pose`.
PhalanxStatus phalanx_world_add_body(PhalanxWorld *world,
                                     const PhalanxRigidBody *body,
                                     const PhalanxPose *pose,
                                     uint64_t *out);

// Removes a body with its joints.
PhalanxStatus phalanx_world_remove_body(PhalanxWorld *world, uint64_t body);

// Writes the state of each of `length` bodies.
PhalanxStatus phalanx_world_get_bodies(const PhalanxWorld *world,
                                       const uint64_t *bodies,
                                       PhalanxBodyState *out,
                                       size_t length);

// Writes something more about one body.
//
// | `name`           | `out`                       |
// |------------------|-----------------------------|
// | "mass"           | One, in kg                  |
// | "center_of_mass" | Three, in the world's frame |
// | "is_sleeping"    | 1 or 0                      |
PhalanxStatus phalanx_world_get_body(const PhalanxWorld *world,
                                     uint64_t body,
                                     const char *name,
                                     float *out,
                                     size_t length);

// Makes a body "dynamic", "kinematic" or "static".
PhalanxStatus phalanx_world_set_kind(PhalanxWorld *world, uint64_t body, const char *kind);

// Moves a body at once.
PhalanxStatus phalanx_world_set_pose(PhalanxWorld *world, uint64_t body, const PhalanxPose *pose);

// Sets the velocity of a body's centre of mass, and its spin.
PhalanxStatus phalanx_world_set_velocity(PhalanxWorld *world,
                                         uint64_t body,
                                         PhalanxVector linear,
                                         PhalanxVector angular);

// Pushes a body at its centre of mass, during the next step.
PhalanxStatus phalanx_world_apply_force(PhalanxWorld *world, uint64_t body, PhalanxVector force);

// Pushes a body at a point of the world, during the next step.
PhalanxStatus phalanx_world_apply_force_at(PhalanxWorld *world,
                                           uint64_t body,
                                           PhalanxVector force,
                                           PhalanxVector point);

// Twists a body during the next step.
PhalanxStatus phalanx_world_apply_torque(PhalanxWorld *world, uint64_t body, PhalanxVector torque);

// Strikes a body at its centre of mass.
PhalanxStatus phalanx_world_apply_impulse(PhalanxWorld *world,
                                          uint64_t body,
                                          PhalanxVector impulse);

// Strikes a body at a point of the world.
PhalanxStatus phalanx_world_apply_impulse_at(PhalanxWorld *world,
                                             uint64_t body,
                                             PhalanxVector impulse,
                                             PhalanxVector point);

// Adds to a body's angular momentum.
PhalanxStatus phalanx_world_apply_angular_impulse(PhalanxWorld *world,
                                                  uint64_t body,
                                                  PhalanxVector impulse);

// Describes a collider at its body's origin, as dense as water, with a friction of 0.5 and no bounce.
PhalanxStatus phalanx_collider_new(const PhalanxShape *shape,
                                   PhalanxCollider **out);

// Changes one setting.
//
// | `name`            | `values`                                                             |
// |-------------------|----------------------------------------------------------------------|
// | "position"        | Three, in the body's frame                                           |
// | "rotation"        | A quaternion, in the body's frame                                    |
// | "density"         | In kg/m³                                                             |
// | "material"        | Coulomb's coefficient of friction, and the restitution from 0 to 1   |
// | "groups"          | The bits of those that it is in, and of those that it collides with  |
// | "trigger"         | None. It reports what enters and leaves, and has no mass or contacts |
// | "report_contacts" | None. It reports when each of its contacts begins and ends           |
PhalanxStatus phalanx_collider_set(PhalanxCollider *collider,
                                   const char *name,
                                   const double *values,
                                   size_t length);

// Frees a description, which may be null.
void phalanx_collider_free(PhalanxCollider *collider);

// Adds a collider to a body in a world, whose mass then includes it unless that was given.
PhalanxStatus phalanx_world_add_collider(PhalanxWorld *world,
                                         uint64_t body,
                                         const PhalanxCollider *collider,
                                         uint64_t *out);

// Removes a collider from its body. A dynamic body must be left with some mass.
PhalanxStatus phalanx_world_remove_collider(PhalanxWorld *world, uint64_t collider);

// How many colliders a body has.
PhalanxStatus phalanx_world_count_colliders(const PhalanxWorld *world, uint64_t body, size_t *out);

// Writes the handle of each of a body's colliders.
PhalanxStatus phalanx_world_list_colliders(const PhalanxWorld *world,
                                           uint64_t body,
                                           uint64_t *out,
                                           size_t length);

// The body that carries a collider.
PhalanxStatus phalanx_world_get_collider_body(const PhalanxWorld *world,
                                              uint64_t collider,
                                              uint64_t *out);

// How many of a kind a world has: "body", "joint", "instance", "soft_body" or "fluid".
PhalanxStatus phalanx_world_count(const PhalanxWorld *world, const char *kind, size_t *out);

// Writes the handle of each of those.
PhalanxStatus phalanx_world_list(const PhalanxWorld *world,
                                 const char *kind,
                                 uint64_t *out,
                                 size_t length);

// Describes a drive of a kind from its gains.
//
// | `kind`     | `numbers` | Its control         |
// |------------|-----------|---------------------|
// | "motor"    | None      | A force or a torque |
// | "position" | kp and kv | A position to reach |
// | "velocity" | kv        | A velocity to keep  |
PhalanxStatus phalanx_joint_drive_new(const char *kind,
                                      const float *numbers,
                                      size_t length,
                                      PhalanxJointDrive **out);

// Changes one setting.
//
// | `name`          | `values`                                                     |
// |-----------------|--------------------------------------------------------------|
// | "gear"          | How far the actuator moves for each unit that the joint does |
// | "control_range" | Two bounds that the control is clamped to                    |
// | "force_range"   | Two bounds that the force is clamped to, before the gear     |
PhalanxStatus phalanx_joint_drive_set(PhalanxJointDrive *drive,
                                      const char *name,
                                      const double *values,
                                      size_t length);

// Frees a drive, which may be null.
void phalanx_joint_drive_free(PhalanxJointDrive *drive);

// Takes the oldest event. `kind` is text that lasts for good, or null if there is none. Pass over any kind
// that you do not know. A handle is stale if its removal caused the event.
//
// | `kind`               | `first`     | `second`   | What has happened                        |
// |----------------------|-------------|------------|------------------------------------------|
// | "contact_began"      | A collider  | A collider | They touch, and one reports its contacts |
// | "contact_ended"      | A collider  | A collider | They no longer do                        |
// | "trigger_entered"    | A trigger   | A collider | The second is inside the first           |
// | "trigger_left"       | A trigger   | A collider | It no longer is                          |
// | "diverged"           | A body      | 0          | Its motion overflowed: it is now static  |
// | "soft_body_diverged" | A soft body | 0          | Likewise: it is now pinned               |
// | "fluid_diverged"     | A fluid     | 0          | Likewise: it has lost those particles    |
PhalanxStatus phalanx_world_next_event(PhalanxWorld *world,
                                       const char **kind,
                                       uint64_t *first,
                                       uint64_t *second);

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

// The body that one of a spawned model's is part of, and its frame in that. Welded bodies share one.
// `index` is as phalanx_model_index gives it.
PhalanxStatus phalanx_world_get_instance_body(const PhalanxWorld *world,
                                              uint64_t instance,
                                              size_t index,
                                              uint64_t *body,
                                              PhalanxPose *frame);

// Joins two bodies as they stand. A `first` of zero is the world itself.
PhalanxStatus phalanx_world_add_joint(PhalanxWorld *world,
                                      uint64_t first,
                                      uint64_t second,
                                      const PhalanxRigidJoint *joint,
                                      uint64_t *out);

// Removes a joint.
PhalanxStatus phalanx_world_remove_joint(PhalanxWorld *world, uint64_t joint);

// Sets what a joint's drive is to do, which holds until it is set again.
//
// | `name`     | `values`                                              |
// |------------|-------------------------------------------------------|
// | "control"  | One, for a revolute or prismatic joint                |
// | "controls" | Three, for a socket's angles                          |
// | "target"   | A quaternion, whose angles become a socket's controls |
PhalanxStatus phalanx_world_set_joint(PhalanxWorld *world,
                                      uint64_t joint,
                                      const char *name,
                                      const double *values,
                                      size_t length);

// Gives a joint another drive, and keeps its controls.
PhalanxStatus phalanx_world_set_drive(PhalanxWorld *world,
                                      uint64_t joint,
                                      const PhalanxJointDrive *drive);

// Writes something about a joint.
//
// | `name`            | `out`                                                                 |
// |-------------------|-----------------------------------------------------------------------|
// | "position"        | A revolute joint's angle with its turns, a prismatic one's travel, or |
// |                   | a distance joint's length                                             |
// | "velocity"        | The rate of that                                                      |
// | "rotation"        | The quaternion of its frame on the second body, in that on the first  |
// | "angles"          | That rotation as a socket's three angles                              |
// | "gap"             | How far its anchor is from where it should be held, in metres         |
// | "reaction_force"  | Three: its force on the second body, with its limit's and its drive's |
// | "reaction_torque" | Three: the torque that goes with that, about the anchor               |
PhalanxStatus phalanx_world_get_joint(const PhalanxWorld *world,
                                      uint64_t joint,
                                      const char *name,
                                      float *out,
                                      size_t length);

// Makes a filter that sees all but triggers.
PhalanxStatus phalanx_query_filter_new(PhalanxQueryFilter **out);

// Changes one setting.
//
// | `name`          | `values`                                                  |
// |-----------------|-----------------------------------------------------------|
// | "groups"        | Two, as a collider has: it sees only what that would meet |
// | "with_triggers" | None. It sees triggers too                                |
PhalanxStatus phalanx_query_filter_set(PhalanxQueryFilter *filter,
                                       const char *name,
                                       const double *values,
                                       size_t length);

// Has it pass through one body, in place of any that it did before.
PhalanxStatus phalanx_query_filter_exclude(PhalanxQueryFilter *filter, uint64_t body);

// Frees a filter, which may be null.
void phalanx_query_filter_free(PhalanxQueryFilter *filter);

// What a ray first meets within `range` metres, which may be INFINITY. A null `filter` sees all but triggers.
PhalanxStatus phalanx_world_cast_ray(const PhalanxWorld *world,
                                     PhalanxVector origin,
                                     PhalanxVector direction,
                                     float range,
                                     const PhalanxQueryFilter *filter,
                                     PhalanxHit *out);

// Describes a "dynamic", "kinematic" or "static" body at rest, with no colliders.
PhalanxStatus phalanx_rigid_body_new(const char *kind, PhalanxRigidBody **out);

// Gives it a copy of a collider.
PhalanxStatus phalanx_rigid_body_add_collider(PhalanxRigidBody *body,
                                              const PhalanxCollider *collider);

// Changes one setting.
//
// | `name`             | `values`                                                             |
// |--------------------|----------------------------------------------------------------------|
// | "linear_velocity"  | Three, of its centre of mass                                         |
// | "angular_velocity" | Three, in the world's axes                                           |
// | "inertial"         | In place of its colliders': the mass, the position and quaternion of |
// |                    | its centre and principal axes, and the three moments about those     |
// | "damping"          | The rates at which its linear and angular velocities decay, in 1/s   |
// | "gravity_scale"    | A factor on gravity, for this body alone                             |
// | "can_sleep"        | 1 or 0                                                               |
PhalanxStatus phalanx_rigid_body_set(PhalanxRigidBody *body,
                                     const char *name,
                                     const double *values,
                                     size_t length);

// Frees a description, which may be null.
void phalanx_rigid_body_free(PhalanxRigidBody *body);

// Describes a joint of a kind from x, y and z of each of its vectors. They are in the world's frame, with
// the bodies as they stand when it is added, and that stance is its zero.
//
// | `kind`      | `numbers`                                                                 |
// |-------------|---------------------------------------------------------------------------|
// | "free"      | None. It only keeps the bodies from colliding                             |
// | "fixed"     | None                                                                      |
// | "revolute"  | An anchor and an axis                                                     |
// | "prismatic" | An axis                                                                   |
// | "ball"      | An anchor                                                                 |
// | "universal" | An anchor, an axis of the first body and, square to it, one of the second |
// | "distance"  | An anchor on the first body, and one on the second                        |
// | "socket"    | An anchor, the axis of twist (z), one across it (x), and the least and    |
// |             | the greatest angles about x, y and z                                      |
PhalanxStatus phalanx_rigid_joint_new(const char *kind,
                                      const float *numbers,
                                      size_t length,
                                      PhalanxRigidJoint **out);

// Changes one setting.
//
// | `name`         | `values`                                                                  |
// |----------------|---------------------------------------------------------------------------|
// | "limits"       | Two bounds on a revolute or prismatic joint's position, or on a distance  |
// |                | joint's length. Without them that stays as it is; from zero, it is a rope |
// | "cone"         | An axis, and the most that a ball joint may tip it, in radians            |
// | "compliance"   | Makes what it holds a spring, in m/N and rad/(N·m). Zero is rigid         |
// | "damping"      | The damper beside that spring, in N·s/m and N·m·s/rad                     |
// | "collides"     | 1 if its bodies collide with each other, or 0, as at first                |
// | "local_frames" | In place of its anchor and axes: its position and quaternion in the first |
// |                | body, and then in the second. Its axis is z; a universal's are x and y    |
PhalanxStatus phalanx_rigid_joint_set(PhalanxRigidJoint *joint,
                                      const char *name,
                                      const double *values,
                                      size_t length);

// Gives it a copy of a drive, whose controls start at zero.
PhalanxStatus phalanx_rigid_joint_set_drive(PhalanxRigidJoint *joint,
                                            const PhalanxJointDrive *drive);

// Frees a description, which may be null.
void phalanx_rigid_joint_free(PhalanxRigidJoint *joint);

// Adds a sensor, and takes its first reading. `site` is a frame in the body's own, or null for that itself.
// A joint's sensor has none.
//
// | `kind`          | `target` | Its values                                                   |
// |-----------------|----------|--------------------------------------------------------------|
// | "jointpos"      | A joint  | Its position                                                 |
// | "jointvel"      | A joint  | Its velocity                                                 |
// | "accelerometer" | A body   | Three: the site's acceleration less gravity, in its own axes |
// | "gyro"          | A body   | Three: the site's angular velocity, in its own axes          |
// | "framepos"      | A body   | Three: where the site is                                     |
// | "framequat"     | A body   | Four: how the site is turned                                 |
// | "framelinvel"   | A body   | Three: the site's velocity, in the world's axes              |
// | "frameangvel"   | A body   | Three: its angular velocity, in the world's axes             |
PhalanxStatus phalanx_world_add_sensor(PhalanxWorld *world,
                                       const char *kind,
                                       uint64_t target,
                                       const PhalanxPose *site,
                                       uint64_t *out);

// Writes what a sensor read at the end of the last step.
PhalanxStatus phalanx_world_get_sensor(const PhalanxWorld *world,
                                       uint64_t sensor,
                                       float *out,
                                       size_t length);

// Removes a sensor. One whose body or joint is removed goes by itself, in the next step.
PhalanxStatus phalanx_world_remove_sensor(PhalanxWorld *world, uint64_t sensor);

// Makes the settings of a preset.
//
// | `preset`   | timestep | contact_iterations | substeps | baumgarte |
// |------------|----------|--------------------|----------|-----------|
// | "default"  | 0.002    | 4                  | 1        | 0.2       |
// | "fast"     | 0.01     | 2                  | 1        | 0.3       |
// | "accurate" | 0.001    | 8                  | 4        | 0.1       |
// | "game"     | 1/60     | 1                  | 4        | 0.1       |
PhalanxStatus phalanx_world_settings_new(const char *preset, PhalanxWorldSettings **out);

// Makes the settings that suit a spawned model: its time step and gravity, short substeps, and no sleeping.
PhalanxStatus phalanx_world_settings_for_model(const PhalanxModel *model,
                                               PhalanxWorldSettings **out);

// Changes one setting.
//
// | `name`               | `values`                                                       |
// |----------------------|----------------------------------------------------------------|
// | "timestep"           | The length of a step, in seconds                               |
// | "contact_iterations" | How many times a substep goes over the joints and contacts     |
// | "substeps"           | How many equal parts a step is integrated in                   |
// | "soft_timestep"      | The longest substep that soft bodies take, in seconds          |
// | "soft_refinement"    | Into how many parts a soft body that bears a load may cut that |
// | "baumgarte"          | The share of an overlap that one substep removes               |
// | "gravity"            | Three, in m/s²                                                 |
// | "push_out_speed"     | Overlapping bodies part no faster than this, in m/s            |
// | "bounce_speed"       | Slower impacts than this do not bounce                         |
// | "sleeping"           | 1 if bodies at rest stop being simulated, or 0                 |
// | "sleep_speed"        | A body is at rest while no part of it is faster than this      |
// | "sleep_delay"        | Touching bodies sleep after so many seconds at rest            |
PhalanxStatus phalanx_world_settings_set(PhalanxWorldSettings *settings,
                                         const char *name,
                                         const double *values,
                                         size_t length);

// Writes any of those settings.
PhalanxStatus phalanx_world_settings_get(const PhalanxWorldSettings *settings,
                                         const char *name,
                                         double *out,
                                         size_t length);

// Changes a setting whose value is a word: the "backend" is "avx512", "avx2", "portable" or "scalar".
PhalanxStatus phalanx_world_settings_choose(PhalanxWorldSettings *settings,
                                            const char *name,
                                            const char *word);

// Frees settings, which may be null.
void phalanx_world_settings_free(PhalanxWorldSettings *settings);

// Makes a copy of a world's settings, which is yours to free.
PhalanxStatus phalanx_world_get_settings(const PhalanxWorld *world, PhalanxWorldSettings **out);

// Gives a world other settings, from its next step on.
PhalanxStatus phalanx_world_set_settings(PhalanxWorld *world, const PhalanxWorldSettings *settings);

// Makes a ZX context in raw mode, with no assets and no bones set. Zero `threads` is one for each core.
// Only a mesh of over 16,000 vertices gains from more than one.
PhalanxStatus phalanx_zx_new(size_t threads,
                             PhalanxZx **out);

// Frees a ZX context, which may be null, with all its assets.
void phalanx_zx_free(PhalanxZx *zx);

// How many values a vertex has in a format from 0 to 15.
PhalanxStatus phalanx_zx_format_stride(uint32_t format, size_t *out);

// Binds a skeleton, or with 0 chooses raw mode, until the next such call. The bones that are set stay,
// and the new binding applies to them.
PhalanxStatus phalanx_zx_skeleton_bind(PhalanxZx *zx,
                                       uint32_t skeleton);

// Replaces all the bones by up to 256 matrices. With a skeleton bound they are in the model's frame, and
// in raw mode they are the palette itself. With none, meshes are drawn as they were bound.
PhalanxStatus phalanx_zx_set_bones(PhalanxZx *zx,
                                   const float *matrices,
                                   uint32_t bone_count);

// Replaces all the bones by a clip's, blended between the two frames around a time. If `looped` is zero,
// the last frame is held. Otherwise the first follows it, one frame's time later.
PhalanxStatus phalanx_zx_sample_clip(PhalanxZx *zx,
                                     uint32_t clip,
                                     double seconds,
                                     uint8_t looped);

// Writes a mesh's `drawn_length` values: its vertices as the palette moves them, without bone indices and
// weights. The palette must have the mesh's `bone_count`, and does not move a mesh that is not skinned.
PhalanxStatus phalanx_zx_draw_mesh(PhalanxZx *zx,
                                   uint32_t mesh,
                                   float *out,
                                   size_t length);

// How many matrices the palette has: as many as both the bones that are set and the bound skeleton have.
PhalanxStatus phalanx_zx_get_palette_size(const PhalanxZx *zx,
                                          uint32_t *bone_count);

// Writes the matrices that move vertices: each bone times its inverse bind matrix, or in raw mode the bone
// itself. With no bones set they are identities, one for each of the skeleton's bones, or in raw mode 256.
PhalanxStatus phalanx_zx_get_palette(const PhalanxZx *zx,
                                     float *out,
                                     size_t length);

// How many bones a skeleton has.
PhalanxStatus phalanx_zx_get_skeleton_size(const PhalanxZx *zx,
                                           uint32_t skeleton,
                                           uint32_t *bone_count);

// A mesh's format and counts.
PhalanxStatus phalanx_zx_get_mesh(const PhalanxZx *zx, uint32_t mesh, PhalanxZxMeshInfo *out);

// Writes a mesh's indices.
PhalanxStatus phalanx_zx_get_indices(const PhalanxZx *zx,
                                     uint32_t mesh,
                                     uint16_t *out,
                                     size_t length);

// A clip's counts.
PhalanxStatus phalanx_zx_get_clip(const PhalanxZx *zx, uint32_t clip, PhalanxZxClipInfo *out);

// Loads a skeleton of 1 to 256 inverse bind matrices. Returns its handle, or 0.
uint32_t phalanx_zx_load_skeleton(PhalanxZx *zx, const float *inverse_binds, uint32_t bone_count);

// Loads interleaved vertices, each three of which in turn are a triangle. A vertex's weights are scaled
// to sum to 1. Returns the mesh's handle, or 0.
uint32_t phalanx_zx_load_mesh(PhalanxZx *zx,
                              const float *vertices,
                              uint32_t vertex_count,
                              uint32_t format);

// The same, with three indices for each triangle.
uint32_t phalanx_zx_load_mesh_indexed(PhalanxZx *zx,
                                      const float *vertices,
                                      uint32_t vertex_count,
                                      const uint16_t *indices,
                                      uint32_t index_count,
                                      uint32_t format);

// Loads the contents of a .nczxskel file. Returns its handle, or 0.
uint32_t phalanx_zx_skeleton_from_bytes(PhalanxZx *zx, const uint8_t *bytes, size_t length);

// Loads the contents of a .nczxmesh file. Returns its handle, or 0.
uint32_t phalanx_zx_mesh_from_bytes(PhalanxZx *zx, const uint8_t *bytes, size_t length);

// Loads the contents of a .nczxanim file, to play at so many frames a second: 30 is usual. Returns its
// handle, or 0.
uint32_t phalanx_zx_clip_from_bytes(PhalanxZx *zx,
                                    const uint8_t *bytes,
                                    size_t length,
                                    float frame_rate);

// Chooses the folder that ids are looked up in. An id is a file's name without its extension.
PhalanxStatus phalanx_zx_open_pack(PhalanxZx *zx, const char *folder);

// Loads a .nczxskel file of the pack. Returns its handle, or 0.
uint32_t phalanx_zx_rom_skeleton(PhalanxZx *zx, const char *id);

// Loads a .nczxmesh file of the pack. Returns its handle, or 0.
uint32_t phalanx_zx_rom_mesh(PhalanxZx *zx, const char *id);

// Loads a .nczxanim file of the pack, to play at so many frames a second. Returns its handle, or 0.
uint32_t phalanx_zx_rom_clip(PhalanxZx *zx, const char *id, float frame_rate);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* PHALANX_H */
