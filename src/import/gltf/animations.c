#include <math.h>

#include "src/import/gltf/accessor.h"
#include "src/import/gltf/parts.h"

typedef struct {
    const float *values; /* NULL until it has been read */
    size_t count;
} Keys;

typedef struct {
    Gltf *gltf;
    Keys *keys; /* one for each accessor, since channels share them */
} AnimationReader;

/* All the components of a sampler's input or output, which the rig owns. */
static Keys read_keys(const AnimationReader *reader, json_t *sampler, const char *key)
{
    Gltf *gltf = reader->gltf;
    uint32_t index = gltf_index(gltf, sampler, key, gltf_list(gltf, "accessors"));
    if (!gltf_require(gltf, sampler, key)) {
        return (Keys){0};
    }
    if (reader->keys[index].values) {
        return reader->keys[index];
    }
    Accessor accessor = gltf_accessor(gltf, sampler, key, 1, 4);
    size_t count = (size_t)accessor.count * accessor.width;
    if (!gltf_check_count(gltf, &accessor) ||
        !gltf_claim(gltf, sampler, (double)count * sizeof(float))) {
        return (Keys){0};
    }
    float *values = accessor_floats(&accessor, (Selection){NULL, accessor.count}, accessor.width);
    float *kept = arena_allocate(&gltf->rig->arena, count * sizeof *kept);
    memcpy(kept, values, count * sizeof *kept);
    release(values);
    reader->keys[index] = (Keys){kept, count};
    return reader->keys[index];
}

/* False if the channel moves nothing that could be seen, or nothing that is supported. */
static bool read_target(Gltf *gltf, json_t *target, RigChannel *channel)
{
    static const char *const paths[] = {[RIG_TRANSLATION] = "translation",
                                        [RIG_ROTATION] = "rotation",
                                        [RIG_SCALE] = "scale",
                                        [RIG_WEIGHTS] = "weights"};
    if (gltf_extension(gltf, target, "KHR_animation_pointer")) {
        gltf_note_extension(gltf, "KHR_animation_pointer");
        return false;
    }
    channel->node = gltf_index(gltf, target, "node", gltf_list(gltf, "nodes"));
    if (channel->node == MESH_NONE || !gltf_require(gltf, target, "path")) {
        return false;
    }
    const RigNode *node = &gltf->rig->nodes.items[channel->node];
    channel->property = (RigProperty)gltf_choice(gltf, target, "path", paths, COUNT_OF(paths));
    if (node->matrix && channel->property != RIG_WEIGHTS) {
        gltf_warn(gltf, "ignored the animation of nodes that have a matrix, which glTF forbids");
        return false;
    }
    const uint32_t widths[] = {3, 4, 3, node->weight_count};
    channel->width = widths[channel->property];
    return channel->width > 0;
}

/* False if it has no keys. */
static bool read_sampler(const AnimationReader *reader, json_t *sampler, RigChannel *channel)
{
    static const char *const interpolations[] = {
        [RIG_LINEAR] = "LINEAR", [RIG_STEP] = "STEP", [RIG_CUBIC_SPLINE] = "CUBICSPLINE"};
    Gltf *gltf = reader->gltf;
    channel->interpolation = (RigInterpolation)gltf_choice(
        gltf, sampler, "interpolation", interpolations, COUNT_OF(interpolations));
    Keys times = read_keys(reader, sampler, "input");
    Keys values = read_keys(reader, sampler, "output");
    size_t needed =
        times.count * channel->width * (channel->interpolation == RIG_CUBIC_SPLINE ? 3 : 1);
    if (values.count < needed) {
        return gltf_fail(gltf, sampler, "output", "this has %zu numbers, but its %zu keys need %zu",
                         values.count, times.count, needed);
    }
    channel->key_count = (uint32_t)times.count;
    channel->times = times.values;
    channel->values = values.values;
    return times.count > 0;
}

static void read_animation(const AnimationReader *reader, json_t *json, RigAnimation *animation)
{
    Gltf *gltf = reader->gltf;
    *animation = (RigAnimation){.name = gltf_copy_name(gltf, json)};
    json_t *channels = gltf_array_of_objects(gltf, json, "channels");
    json_t *samplers = gltf_array_of_objects(gltf, json, "samplers");
    for (size_t i = 0; i < json_array_size(channels); i++) {
        json_t *item = json_array_get(channels, i);
        json_t *sampler = json_array_get(samplers, gltf_index(gltf, item, "sampler", samplers));
        RigChannel channel = {0};
        if (read_target(gltf, gltf_object(gltf, item, "target"), &channel) &&
            gltf_require(gltf, item, "sampler") && read_sampler(reader, sampler, &channel)) {
            animation->start = fmin(animation->start, (double)channel.times[0]);
            animation->end = fmax(animation->end, (double)channel.times[channel.key_count - 1]);
            array_push(&animation->channels, channel);
        }
    }
}

bool gltf_read_animations(Gltf *gltf)
{
    json_t *animations = gltf_list(gltf, "animations");
    size_t accessor_count = json_array_size(gltf_list(gltf, "accessors"));
    AnimationReader reader = {gltf, gltf_temporary(gltf, accessor_count, sizeof(Keys))};
    for (size_t i = 0; i < json_array_size(animations); i++) {
        read_animation(&reader, json_array_get(animations, i),
                       array_extend(&gltf->rig->animations, 1));
    }
    return !gltf->has_failed;
}
