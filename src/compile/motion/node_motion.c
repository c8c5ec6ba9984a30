#include "src/compile/motion/node_motion.h"

#include "src/compile/geometry/prototypes.h"
#include "src/compile/models/model_pose.h"
#include "src/compile/references.h"
#include "src/description/timeline/refine.h"

/* Past the fewest, a model has only as many poses as have this many vertices in all. */
enum { FEWEST_POSE_SEGMENTS = 8, MOST_POSE_SEGMENTS = 128, SPARE_POSED_VERTICES = 1 << 20 };

/* In radians, for a file's node in one segment. Its keys are then enough to find its pivot by. */
#define MOST_POSE_TURN 0.2

/* A file's animation gets at least this many poses for each of its seconds, if they are affordable.
 */
#define POSES_PER_SECOND 60

static Transform *new_keys(Compiler *compiler, const Timeline *timeline)
{
    return arena_allocate(&compiler->arena, key_count(timeline) * sizeof(Transform));
}

const AnimatedTransform *own_motion(Compiler *compiler, const Node *node)
{
    const NodeKeys *moving = description_keys(compiler->description, node);
    if (!moving) {
        return NULL;
    }
    const Timeline *timeline = description_timeline(compiler->description);
    Transform *keys = new_keys(compiler, timeline);
    for (uint32_t key = 0; key < key_count(timeline); key++) {
        const Node *at_key = moving->nodes[key];
        keys[key] = node_type(node) == NODE_ENVIRONMENT
                        ? transform_rotation(node_double3(at_key, PROP_ROTATE))
                        : transform_of_node(at_key);
    }
    return animated_from_keys(&compiler->arena, timeline, keys);
}

const AnimatedTransform *innermost_motion(Compiler *compiler, const Node *node)
{
    const NodeKeys *moving = description_keys(compiler->description, node);
    const ModelKeys *model = has_model(node) ? model_keys(compiler, node) : NULL;
    if (!moving || (has_model(node) && !model)) {
        return NULL;
    }
    const Timeline *timeline =
        model ? &model->timeline : description_timeline(compiler->description);
    Transform *keys = new_keys(compiler, timeline);
    for (uint32_t key = 0; key < key_count(timeline); key++) {
        keys[key] = model ? innermost_transform(node, model->sources[key])
                          : innermost_transform(moving->nodes[key], NULL);
    }
    return animated_from_keys(&compiler->arena, timeline, keys);
}

static float *rounded_vectors(Compiler *compiler, VectorList list)
{
    float *values = arena_allocate(&compiler->arena, 3 * list.count * sizeof *values);
    for (size_t i = 0; i < 3 * list.count; i++) {
        values[i] = (float)list.numbers[i];
    }
    return values;
}

static uint64_t hash_vertices(uint64_t hash, const Mesh *mesh)
{
    hash = hash_bytes(hash, mesh->positions.values, 3 * sizeof(float) * mesh->positions.count);
    return hash_bytes(hash, mesh->normals.values, 3 * sizeof(float) * mesh->normals.count);
}

/* An inline model with another node's vertices. It keeps its triangles, since a polygon might be
 * cut up differently there. */
static void move_vertices(Compiler *compiler, const Node *node, ModelSource *source)
{
    Asset *asset = arena_allocate(&compiler->arena, sizeof *asset);
    Mesh *mesh = arena_allocate(&compiler->arena, sizeof *mesh);
    *asset = *source->asset;
    const Mesh *own = asset->model.meshes.items;
    *mesh = *own;
    asset->model.meshes.items = mesh;
    mesh->positions.values = rounded_vectors(compiler, node_vectors(node, PROP_POSITIONS));
    if (mesh->normals.values) {
        mesh->normals.values = rounded_vectors(compiler, node_vectors(node, PROP_NORMALS));
    }
    uint64_t key = hash_vertices(asset->key, mesh);
    if (key != hash_vertices(asset->key, own)) {
        asset->key = key;
        asset->info.bounds = box_empty();
        source->asset = source->at_rest = asset;
    }
}

static bool has_same_parts(const Model *a, const Model *b)
{
    bool is_same = a->placements.count == b->placements.count && a->lights.count == b->lights.count;
    for (size_t i = 0; is_same && i < a->placements.count; i++) {
        const Mesh *one = &a->meshes.items[a->placements.items[i].mesh];
        const Mesh *other = &b->meshes.items[b->placements.items[i].mesh];
        is_same = one->triangle_count == other->triangle_count &&
                  one->positions.count == other->positions.count;
    }
    return is_same;
}

static bool pose_at(Compiler *compiler, const NodeKeys *moving, KeySpan span, ModelSource *source)
{
    const Node *const *keys = moving->nodes + span.key;
    const Model *own = &source->asset->model;
    Node *node = node_between(keys[0], keys[span.fraction > 0 ? 1 : 0], span.fraction, NULL);
    source->asset = source->at_rest;
    bool is_good = pose_model(compiler, node, source) &&
                   (has_same_parts(own, &source->asset->model) ||
                    fail_at(compiler, node, "this mesh has other parts at other values of 'time'"));
    release(node);
    return is_good;
}

static const ModelSource *source_at(Compiler *compiler, const NodeKeys *moving, Moment moment)
{
    const ModelSource *own = source_of_node(compiler, moving->nodes[0]);
    KeySpan span = span_at(description_timeline(compiler->description), moment);
    ModelSource *source = arena_allocate(&compiler->arena, sizeof *source);
    *source = *own;
    if (!own->at_rest->path) {
        move_vertices(compiler, moving->nodes[span.key], source);
    } else if (compiler->has_failed || !pose_at(compiler, moving, span, source)) {
        compiler->has_failed = true;
        return own;
    }
    return source;
}

/* False if the model is the same at every key. */
static bool pose_keys(Compiler *compiler, const NodeKeys *moving, ModelKeys *model)
{
    uint32_t count = key_count(&model->timeline);
    model->sources = arena_allocate(&compiler->arena, count * sizeof *model->sources);
    model->sources[0] = source_of_node(compiler, moving->nodes[0]);
    bool changes = false;
    for (uint32_t key = 1; key < count; key++) {
        model->sources[key] = source_at(compiler, moving, moment_of_key(&model->timeline, key));
        changes |= model->sources[key]->asset != model->sources[0]->asset;
    }
    return changes;
}

static bool turns_too_fast(Compiler *compiler, const ModelKeys *model)
{
    for (size_t i = 0; i < model->sources[0]->asset->model.placements.count; i++) {
        double turn = animated_turn(placement_motion(compiler, model, i));
        if (turn > MOST_POSE_TURN * model->timeline.segments) {
            return true;
        }
    }
    return false;
}

static uint32_t affordable_segments(const ModelSource *source)
{
    size_t vertices = source->asset->info.vertex_count + source->asset->model.placements.count;
    uint32_t segments = FEWEST_POSE_SEGMENTS;
    while (segments < MOST_POSE_SEGMENTS && 2 * vertices * segments <= SPARE_POSED_VERTICES) {
        segments *= 2;
    }
    return segments;
}

/* Of a file's animation, that pass while the shutter is open. */
static double seconds_in_shutter(const Timeline *timeline, const NodeKeys *moving)
{
    double seconds = 0;
    for (uint32_t key = 0; key < timeline->segments; key++) {
        seconds += fabs(node_number(moving->nodes[key + 1], PROP_TIME) -
                        node_number(moving->nodes[key], PROP_TIME));
    }
    return seconds;
}

/* It is 0 without blur. Inline vertices are known only at the scene's keys. */
static uint32_t count_pose_segments(const Timeline *timeline, const NodeKeys *moving, uint32_t most)
{
    double for_vertices = segments_for_property(timeline, moving, PROP_POSITIONS);
    double wanted = node_is_set(moving->nodes[0], PROP_FILE)
                        ? fmax(POSES_PER_SECOND * seconds_in_shutter(timeline, moving),
                               segments_for_property(timeline, moving, PROP_TIME))
                        : fmin(for_vertices, timeline->segments);
    uint32_t segments = min_word(timeline->segments, FEWEST_POSE_SEGMENTS);
    while (segments < fmin(wanted, most)) {
        segments *= 2;
    }
    return segments;
}

/* A file can be posed between the scene's keys too, and is if much of its animation passes, or its
 * nodes turn fast. */
static const ModelKeys *make_model_keys(Compiler *compiler, const NodeKeys *moving)
{
    uint32_t most = affordable_segments(source_of_node(compiler, moving->nodes[0]));
    ModelKeys *model = arena_allocate(&compiler->arena, sizeof *model);
    model->timeline = *description_timeline(compiler->description);
    model->timeline.segments = count_pose_segments(&model->timeline, moving, most);
    bool changes = pose_keys(compiler, moving, model);
    while (changes && model->timeline.segments < most && turns_too_fast(compiler, model)) {
        model->timeline.segments *= 2;
        pose_keys(compiler, moving, model);
    }
    return changes ? model : NULL;
}

const ModelKeys *model_keys(Compiler *compiler, const Node *node)
{
    const NodeKeys *moving = description_keys(compiler->description, node);
    if (!moving) {
        return NULL;
    }
    uint32_t index = (uint32_t)compiler->model_keys.count;
    if (!map_find(&compiler->model_keys_by_node, &node, sizeof node, &index)) {
        const ModelKeys *model = make_model_keys(compiler, moving);
        array_push(&compiler->model_keys, model);
        map_put(&compiler->model_keys_by_node, &node, sizeof node, index);
    }
    return compiler->model_keys.items[index];
}

static const ModelPlacement *placement_at(const ModelKeys *model, size_t placement, uint32_t key)
{
    return &model->sources[key]->asset->model.placements.items[placement];
}

const AnimatedTransform *placement_motion(Compiler *compiler, const ModelKeys *model,
                                          size_t placement)
{
    if (!model) {
        return NULL;
    }
    Transform *keys = new_keys(compiler, &model->timeline);
    for (uint32_t key = 0; key < key_count(&model->timeline); key++) {
        keys[key] = transform_of_placement(placement_at(model, placement, key));
    }
    return animated_from_keys(&compiler->arena, &model->timeline, keys);
}

static uint64_t mesh_hash_at(const ModelKeys *model, size_t placement, uint32_t key)
{
    const ModelSource *source = model->sources[key];
    const Mesh *mesh =
        &source->asset->model.meshes.items[placement_at(model, placement, key)->mesh];
    return source->at_rest->key + mesh->pose_key;
}

const MeshKeys *mesh_keys(Compiler *compiler, const ModelKeys *model, size_t placement)
{
    MeshKeys keys = {.model = model, .placement = placement};
    bool changes = false;
    for (uint32_t key = 1; model && key < key_count(&model->timeline); key++) {
        uint64_t hash = mesh_hash_at(model, placement, key);
        keys.hash = hash_bytes(keys.hash, &hash, sizeof hash);
        changes |= hash != mesh_hash_at(model, placement, 0);
        keys.blurs |= changes && key <= model->timeline.segments;
    }
    return changes ? memcpy(arena_allocate(&compiler->arena, sizeof keys), &keys, sizeof keys)
                   : NULL;
}

bool deforms_in_shutter(const MeshKeys *keys)
{
    return keys && keys->blurs;
}

PlacedNode deformed_shape(const PlacedNode *shape, Moment moment)
{
    PlacedNode deformed = *shape;
    const MeshKeys *keys = shape->mesh_keys;
    if (keys) {
        uint32_t key = span_at(&keys->model->timeline, moment).key;
        deformed.source = keys->model->sources[key];
        deformed.mesh = placement_at(keys->model, keys->placement, key)->mesh;
    }
    return deformed;
}
