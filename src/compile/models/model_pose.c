#include "src/compile/models/model_pose.h"

#include "src/base/clock.h"
#include "src/base/text.h"
#include "src/import/rig/rig.h"

static uint64_t hash_name(uint64_t hash, const char *name)
{
    return hash_bytes(hash, name, name ? strlen(name) + 1 : 0);
}

uint64_t hash_pose_properties(const Node *node)
{
    if (node_type(node) != NODE_MESH) {
        return 0;
    }
    bool has_time = node_is_set(node, PROP_TIME);
    bool has_animation = node_is_set(node, PROP_ANIMATION);
    const char *animation = node_string(node, PROP_ANIMATION);
    const char *variant = node_string(node, PROP_VARIANT);
    uint64_t shape =
        node_is_set(node, PROP_SHAPE) ? (uint64_t)node_integer(node, PROP_SHAPE) + 1 : 0;
    if (!has_time && !has_animation && !variant) {
        return shape;
    }
    double numbers[] = {has_time, has_time ? node_number(node, PROP_TIME) : 0,
                        has_animation && !animation ? node_number(node, PROP_ANIMATION) : -1,
                        variant != NULL};
    return hash_name(hash_name(hash_bytes(shape, numbers, sizeof numbers), animation), variant);
}

static bool fail_to_find(Compiler *compiler, const Node *node, Property property, Text *choices)
{
    fail_at_property(compiler, node, property, "%s has no such %s; it has %s",
                     node_string(node, PROP_FILE), property_name(property),
                     choices->count > 0 ? choices->items : "none that can be read");
    array_free(choices);
    return false;
}

static bool find_animation(Compiler *compiler, const Node *node, const Rig *rig, uint32_t *found)
{
    const char *name = node_string(node, PROP_ANIMATION);
    for (uint32_t i = 0; i < rig->animations.count; i++) {
        if (name ? strcmp(name, rig->animations.items[i].name) == 0
                 : node_integer(node, PROP_ANIMATION) == i) {
            *found = i;
            return true;
        }
    }
    Text choices = {0};
    for (size_t i = 0; i < rig->animations.count; i++) {
        text_append(&choices, "%s%zu \"%s\"", i > 0 ? ", " : "", i, rig->animations.items[i].name);
    }
    return fail_to_find(compiler, node, PROP_ANIMATION, &choices);
}

static bool find_variant(Compiler *compiler, const Node *node, const Rig *rig, uint32_t *found)
{
    for (uint32_t i = 0; i < rig->variants.count; i++) {
        if (strcmp(node_string(node, PROP_VARIANT), rig->variants.items[i]) == 0) {
            *found = i;
            return true;
        }
    }
    Text choices = {0};
    for (size_t i = 0; i < rig->variants.count; i++) {
        text_append(&choices, "%s\"%s\"", i > 0 ? ", " : "", rig->variants.items[i]);
    }
    return fail_to_find(compiler, node, PROP_VARIANT, &choices);
}

/* The time is brought within the animation, so that all times past one end share a pose. */
static bool choose_pose(Compiler *compiler, const Node *node, const Rig *rig, RigPose *pose)
{
    uint32_t index = 0;
    *pose = RIG_REST_POSE;
    if (node_is_set(node, PROP_ANIMATION) && !find_animation(compiler, node, rig, &index)) {
        return false;
    }
    if (node_is_set(node, PROP_TIME) && index < rig->animations.count) {
        const RigAnimation *animation = &rig->animations.items[index];
        pose->animation = index;
        pose->time = fmin(fmax(node_number(node, PROP_TIME), animation->start), animation->end);
    }
    return !node_is_set(node, PROP_VARIANT) || find_variant(compiler, node, rig, &pose->variant);
}

/* NULL if the pose is out of range. */
static Asset *find_or_make_pose(Compiler *compiler, const Asset *file, RigPose pose)
{
    uint64_t key = hash_bytes(file->key, &pose, sizeof pose);
    uint64_t lookup = hash_bytes(key, &file->serial, sizeof file->serial);
    Asset *asset = asset_find(compiler->cache, lookup);
    if (asset) {
        return asset;
    }
    double start = clock_seconds();
    asset = asset_create(compiler->cache, ASSET_MODEL, file->path);
    if (!rig_pose(file->model.rig, pose, &asset->model)) {
        asset_free(asset);
        return NULL;
    }
    asset->key = key;
    asset->info = model_info_make(&asset->model);
    asset_store(compiler->cache, lookup, asset);
    compiler->scene->load_seconds += clock_seconds() - start;
    return asset;
}

static int compare_parts(const void *part, const void *placement)
{
    uint32_t wanted = *(const uint32_t *)part;
    uint32_t found = ((const ModelPlacement *)placement)->part;
    return (wanted > found) - (wanted < found);
}

static Asset *find_or_make_shape(Compiler *compiler, const Asset *file, ModelPlacement placement)
{
    uint64_t key = hash_bytes(file->key, &placement.part, sizeof placement.part);
    uint64_t lookup = hash_bytes(key, &file->serial, sizeof file->serial);
    Asset *asset = asset_find(compiler->cache, lookup);
    if (asset) {
        return asset;
    }
    Mesh mesh = file->model.meshes.items[placement.mesh];
    mesh.pose_key = key;
    placement.mesh = 0;
    asset = asset_create(compiler->cache, ASSET_MODEL, file->path);
    asset->model.is_pose = true;
    array_push(&asset->model.meshes, mesh);
    array_push(&asset->model.placements, placement);
    asset->key = key;
    asset->info = model_info_make(&asset->model);
    asset_store(compiler->cache, lookup, asset);
    return asset;
}

static bool choose_shape(Compiler *compiler, const Node *node, ModelSource *source)
{
    const Model *model = &source->at_rest->model;
    const char *name = node_string(node, PROP_FILE);
    uint32_t part = (uint32_t)node_integer(node, PROP_SHAPE) + 1;
    if (model->shape_count == 0) {
        return fail_at_property(compiler, node, PROP_SHAPE,
                                "'shape' is only for a .serialized file, which %s is not", name);
    }
    if (part > model->shape_count) {
        return fail_at_property(compiler, node, PROP_SHAPE,
                                "%s has no shape %u; its shapes count from 0 to %u", name, part - 1,
                                model->shape_count - 1);
    }
    const ModelPlacement *placement = bsearch(
        &part, model->placements.items, model->placements.count, sizeof *placement, compare_parts);
    if (!placement) {
        return fail_at_property(compiler, node, PROP_SHAPE, "shape %u of %s has no faces", part - 1,
                                name);
    }
    source->asset = find_or_make_shape(compiler, source->at_rest, *placement);
    return true;
}

bool pose_model(Compiler *compiler, const Node *node, ModelSource *source)
{
    static const Rig no_rig;
    const Rig *rig = source->at_rest->model.rig;
    RigPose pose;
    if (node_type(node) != NODE_MESH) {
        return true;
    }
    if (!choose_pose(compiler, node, rig ? rig : &no_rig, &pose)) {
        return false;
    }
    if (!rig && node_is_set(node, PROP_TIME)) {
        description_warning(compiler->description, node_property_place(node, PROP_TIME),
                            "'time' has no effect, since animation is read only from glTF");
    }
    if (!rig && node_bool(node, PROP_LIGHTS)) {
        description_warning(compiler->description, node_property_place(node, PROP_LIGHTS),
                            "'lights' has no effect, since they are read only from glTF");
    }
    if (node_is_set(node, PROP_SHAPE)) {
        return choose_shape(compiler, node, source);
    }
    if (pose.animation != MESH_NONE || pose.variant != MESH_NONE) {
        source->asset = find_or_make_pose(compiler, source->at_rest, pose);
    }
    return source->asset ||
           fail_at_property(compiler, node, PROP_TIME,
                            "at this time, %s has a transform or a vertex that is NaN or too large",
                            node_string(node, PROP_FILE));
}
