#include "src/compile/motion/light_keys.h"

#include "src/compile/motion/node_motion.h"

/* A direction is that of the nearest key, so there are as many as make this many records in all. */
enum { FEWEST_SEGMENTS = 8, MOST_SEGMENTS = 1024, SPARE_RECORDS = 1 << 18 };

typedef struct {
    const PlacedNode *placed;
    const AnimatedTransform *own; /* an environment's `rotate` */
    const ModelKeys *model;
} MovingLight;

/* In the world. Each kind of light has a use for only some of it. */
typedef struct {
    Double3 position;
    Double3 direction;
    Basis axes;
} LightPose;

static MovingLight moving_light(Compiler *compiler, const PlacedNode *placed)
{
    return placed->source ? (MovingLight){placed, NULL, model_keys(compiler, placed->node)}
                          : (MovingLight){placed, own_motion(compiler, placed->node), NULL};
}

static bool blurs(const MovingLight *light)
{
    return animated_blurs(light->placed->state.motion) || animated_blurs(light->own) ||
           (light->model && light->model->timeline.segments > 0);
}

static Double3 lerp_numbers(const double *from, const double *to, double fraction)
{
    Double3 start = {from[0], from[1], from[2]};
    return double3_add(start, double3_add((Double3){to[0], to[1], to[2]}, start, -1), fraction);
}

static LightPose own_pose(const MovingLight *light, Moment moment)
{
    const PlacedNode *placed = light->placed;
    if (!placed->source) {
        return (LightPose){.position = node_double3(placed->node, PROP_POSITION),
                           .direction = node_double3(placed->node, PROP_DIRECTION)};
    }
    KeySpan span = light->model ? span_at(&light->model->timeline, moment) : (KeySpan){0};
    const ModelSource *const *keys =
        light->model ? light->model->sources + span.key : &placed->source;
    const ModelLight *from = &keys[0]->asset->model.lights.items[placed->mesh];
    const ModelLight *to =
        &keys[span.fraction > 0 ? 1 : 0]->asset->model.lights.items[placed->mesh];
    return (LightPose){.position = lerp_numbers(from->position, to->position, span.fraction),
                       .direction = lerp_numbers(from->direction, to->direction, span.fraction)};
}

static LightPose pose_at(const MovingLight *light, double share)
{
    const GraphicsState *state = &light->placed->state;
    Moment moment = shutter_moment(share);
    Transform parent = animated_at(state->motion, &state->transform, moment);
    Transform own = transform_rotation(node_double3(light->placed->node, PROP_ROTATE));
    own = light->placed->source ? transform_identity() : animated_at(light->own, &own, moment);
    own = transform_compose(&parent, &own);
    LightPose pose = own_pose(light, moment);
    return (LightPose){transform_point(&parent, pose.position),
                       double3_normalize(transform_vector(&parent, pose.direction)),
                       transform_basis(&own)};
}

static uint32_t count_segments(size_t records)
{
    uint32_t segments = MOST_SEGMENTS;
    while (segments > FEWEST_SEGMENTS && segments * records > SPARE_RECORDS) {
        segments /= 2;
    }
    return segments;
}

void sweep_light_bounds(Compiler *compiler, const PlacedNode *placed, LightBounds *bounds)
{
    MovingLight light = moving_light(compiler, placed);
    uint32_t segments = blurs(&light) ? count_segments(compiler->lights.count) : 0;
    for (uint32_t key = 1; key <= segments; key++) {
        LightPose pose = pose_at(&light, (double)key / segments);
        Vec3 position = rounded(pose.position);
        Vec3 direction = rounded(pose.direction);
        bounds->box = box_union(bounds->box, box_between(position, position));
        bounds->normals = box_union(bounds->normals, box_between(direction, direction));
    }
}

void note_light_records(Compiler *compiler)
{
    const Scene *scene = compiler->scene;
    array_push(
        &compiler->light_ends,
        (LightCounts){scene->point_lights.count, scene->distant_lights.count, scene->lasers.count});
}

/* How a light has moved since key 0. */
typedef struct {
    LightPose first;
    LightPose now;
    size_t key;
} LightChange;

static Vec3 turned(const LightChange *change, Vec3 vector)
{
    return from_local(change->now.axes, to_local(change->first.axes, vector));
}

static Basis turned_axes(const LightChange *change, Basis axes)
{
    return (Basis){turned(change, axes.x), turned(change, axes.y), turned(change, axes.z)};
}

static void move_point_light(Scene *scene, size_t index, const LightChange *change)
{
    LightKeys *keys = &scene->light_keys;
    PointLight *light = &keys->points.items[change->key * scene->point_lights.count + index];
    light->position = rounded(change->now.position);
    light->direction = rounded(change->now.direction);
    if (light->profile != NONE) {
        LightProfile profile = keys->profiles.items[light->profile];
        profile.axes = turned_axes(change, profile.axes);
        light->profile = (uint32_t)keys->profiles.count;
        array_push(&keys->profiles, profile);
    }
}

static void move_distant_light(DistantLight *light, bool is_of_sky, const LightChange *change)
{
    light->toward =
        is_of_sky ? turned(change, light->toward) : negate(rounded(change->now.direction));
    light->zenith = turned(change, light->zenith);
    light->map.axes = turned_axes(change, light->map.axes);
}

/* Its records are those from `first` up to `end`. */
static void move_light(Scene *scene, const MovingLight *light, LightCounts first, LightCounts end)
{
    LightKeys *keys = &scene->light_keys;
    bool is_sky = node_type(light->placed->node) == NODE_SKY;
    LightChange change = {.first = pose_at(light, 0)};
    for (change.key = 1; change.key <= keys->segments; change.key++) {
        change.now = pose_at(light, (double)change.key / keys->segments);
        for (size_t i = first.points; i < end.points; i++) {
            move_point_light(scene, i, &change);
        }
        for (size_t i = first.distant; i < end.distant; i++) {
            move_distant_light(&keys->distant.items[change.key * scene->distant_lights.count + i],
                               is_sky, &change);
        }
        for (size_t i = first.lasers; i < end.lasers; i++) {
            Laser *laser = &keys->lasers.items[change.key * scene->lasers.count + i];
            laser->position = rounded(change.now.position);
            laser->direction = rounded(change.now.direction);
        }
    }
}

#define append_copies(target, source, copies)                     \
    for (size_t i = 0; i < (source)->count * (copies); i++) {     \
        array_push(target, (source)->items[i % (source)->count]); \
    }

static void repeat_lights(Scene *scene, uint32_t segments)
{
    LightKeys *keys = &scene->light_keys;
    keys->segments = segments;
    append_copies(&keys->points, &scene->point_lights, segments + 1)
        append_copies(&keys->distant, &scene->distant_lights, segments + 1)
            append_copies(&keys->lasers, &scene->lasers, segments + 1)
                append_copies(&keys->profiles, &scene->light_profiles, 1)
                    scene->features |= FEATURE_MOTION;
}

void add_light_keys(Compiler *compiler)
{
    Scene *scene = compiler->scene;
    LightCounts first = {0};
    for (size_t i = 0; i < compiler->light_ends.count; i++) {
        MovingLight light = moving_light(compiler, &compiler->lights.items[i]);
        if (blurs(&light)) {
            if (scene->light_keys.segments == 0) {
                repeat_lights(scene, count_segments(compiler->lights.count));
            }
            move_light(scene, &light, first, compiler->light_ends.items[i]);
        }
        first = compiler->light_ends.items[i];
    }
}
