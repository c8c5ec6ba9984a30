#include "src/compile/lights/emitters.h"

#include "kernels/light/area_light.h"
#include "src/compile/lights/emission_table.h"
#include "src/compile/motion/movements.h"
#include "src/compile/shading/textures.h"

/* One emitting surface of one instance, with a view of the host's arrays that kernel code can read.
 */
typedef struct {
    SceneView view;
    const Surface *surface;
    const Transform *to_world;
    const Movement *movement; /* NULL if it is still */
} Emitter;

/* An emitter that moves is bounded at no more times than this. BSDF samples find the little of it
 * that might be left out. */
enum { MOST_BOUNDED_SEGMENTS = 64 };

static Box world_bounds(PrimitiveVectors p, const Transform *to_world)
{
    if (tag_kind(p.tag) != PRIMITIVE_TRIANGLE) {
        return transform_box(to_world, primitive_bounds(p));
    }
    Vec3 a = rounded(transform_point(to_world, widened(p.a)));
    Vec3 b = rounded(transform_point(to_world, widened(p.b)));
    Vec3 c = rounded(transform_point(to_world, widened(p.c)));
    return box_between(min3(a, min3(b, c)), max3(a, max3(b, c)));
}

static LightBounds bounds_of(const Emitter *emitter, PrimitiveVectors p, float radiance)
{
    if (box_is_empty(primitive_bounds(p))) {
        return (LightBounds){0};
    }
    LightBounds bounds = {.box = world_bounds(p, emitter->to_world), .normals = all_normals()};
    float flux = radiance * primitive_area(p, FEATURE_CURVED);
    /* A two-sided emitter is bounded as one that shines evenly all ways, with twice the power. */
    bool is_two_sided = emitter->surface->flags & SURFACE_TWO_SIDED;
    flux *= is_two_sided ? 2.0f : 1.0f;
    if (is_quadric(p, FEATURE_CURVED)) {
        /* The mean projected area of a convex body is a quarter of its surface area. */
        bounds.intensity =
            0.25f * flux * (float)pow(fabs(transform_determinant(emitter->to_world)), 2.0 / 3);
        return bounds;
    }
    Vec3 object_normal = primitive_hit_point(p, vec2(0.0f, 0.0f), FEATURE_CURVED).normal;
    Double3 area_normal = transform_normal(emitter->to_world, widened(object_normal));
    bounds.intensity = flux * (float)double3_length(area_normal);
    if (is_two_sided) {
        bounds.intensity *= 0.25f;
        return bounds;
    }
    Vec3 normal = rounded(double3_normalize(area_normal));
    normal = emitter->surface->flags & SURFACE_MIRRORED ? negate(normal) : normal;
    bounds.normals = box_between(normal, normal);
    return bounds;
}

/* Over all its poses, with its mean intensity. */
static LightBounds swept_bounds_of(const Scene *scene, Emitter emitter, uint32_t primitive,
                                   float radiance)
{
    const Movement *movement = emitter.movement;
    const BakedGeometry *const *keys = scene->geometries.items + emitter.view.instances->geometry;
    uint32_t segments = min_word(
        max_word(max_word(movement->segments, movement->shape_segments), 2), MOST_BOUNDED_SEGMENTS);
    LightBounds swept = {.box = box_empty(), .normals = box_empty()};
    for (uint32_t step = 0; step <= segments; step++) {
        Transform to_world = movement_transform(scene->motion, movement, (double)step / segments);
        const BakedGeometry *geometry = keys[step * movement->shape_segments / segments];
        emitter.to_world = &to_world;
        LightBounds pose =
            bounds_of(&emitter, primitive_read(&geometry->primitives.items[primitive]), radiance);
        if (pose.intensity > 0.0f) {
            swept.box = box_union(swept.box, pose.box);
            swept.normals = box_union(swept.normals, pose.normals);
            swept.intensity += pose.intensity / (float)(segments + 1);
        }
    }
    return swept;
}

static LightBounds light_bounds(const Scene *scene, const Emitter *emitter, uint32_t primitive,
                                float radiance)
{
    return emitter->movement
               ? swept_bounds_of(scene, *emitter, primitive, radiance)
               : bounds_of(emitter, primitive_read(emitter->view.world.primitives + primitive),
                           radiance);
}

/* A scene that has only this instance, in the place of the world. */
static SceneView view_of_instance(const Scene *scene, const Instance *instance)
{
    const BakedGeometry *geometry = scene->geometries.items[instance->geometry];
    SceneView view = view_of_textures(scene);
    view.features |= FEATURE_CURVED;
    view.world = (Geometry){geometry->primitives.items, geometry->normals.items,
                            geometry->uvs.items, geometry->colors.items};
    view.first_world_surface = instance->first_surface;
    view.instances = instance;
    view.surfaces = scene->surfaces.items;
    view.shape_spaces = scene->shape_spaces.items;
    return view;
}

typedef struct {
    const Compiler *compiler;
    LightTree *tree;
    LightList *list;
    EmissionTabulator tabulator;
    PrimitiveEmission **tables; /* for each of the scene's surfaces; its instances share it */
} EmitterList;

/* NULL if the emitter has no texture. */
static const PrimitiveEmission *table_of(EmitterList *emitters, const Emitter *emitter,
                                         uint32_t primitive_count)
{
    const Scene *scene = emitters->compiler->scene;
    uint32_t texture = emitter->surface->emission.texture;
    if (texture == NONE) {
        return NULL;
    }
    PrimitiveEmission **table = &emitters->tables[emitter->surface - scene->surfaces.items];
    if (!*table || texture_varies_in_world(&scene->textures.items[texture])) {
        release(*table);
        *table = tabulate_emission(&emitters->tabulator, &emitter->view, emitter->surface,
                                   primitive_count);
    }
    return *table;
}

static void add_surface_lights(EmitterList *emitters, const Emitter *emitter, uint32_t instance,
                               const PrimitiveRun *run)
{
    const PrimitiveEmission *table = table_of(emitters, emitter, run->primitive_count);
    PrimitiveEmission even = {average(emitter->surface->emission.value), NONE};
    for (uint32_t i = 0; i < run->primitive_count; i++) {
        PrimitiveEmission emission = table ? table[i] : even;
        Light light = {emission.root == NONE ? LIGHT_SURFACE : LIGHT_QUADTREE + emission.root,
                       instance, run->first_primitive + i, NONE};
        add_placed_light(
            emitters->tree, emitters->list, light,
            light_bounds(emitters->compiler->scene, emitter, light.index, emission.radiance));
    }
}

static void add_instance_lights(EmitterList *emitters, uint32_t index, size_t end)
{
    const Scene *scene = emitters->compiler->scene;
    const Instance *instance = &scene->instances.items[index];
    const BakedGeometry *geometry = scene->geometries.items[instance->geometry];
    Emitter emitter = {.view = view_of_instance(scene, instance),
                       .to_world = &emitters->compiler->flat->instance_transforms.items[index]};
    if (instance->movement != NONE) {
        emitter.movement = &scene->motion->movements.items[instance->movement];
    }
    for (size_t i = 0; emitters->tree->lights.count < end; i++) {
        emitter.surface = &scene->surfaces.items[instance->first_surface + i];
        if (emitter.surface->first_light != NONE) {
            add_surface_lights(emitters, &emitter, index, &geometry->runs.items[i]);
        }
    }
}

/* An upper bound, since a surface is taken to be in every instance but the world. */
static size_t count_tables(const Scene *scene)
{
    size_t world_surfaces = scene->geometries.items[WORLD_INSTANCE]->runs.count;
    size_t first_world_surface = scene->instances.items[WORLD_INSTANCE].first_surface;
    size_t count = 0;
    for (size_t i = 0; i < scene->surfaces.count; i++) {
        const Surface *surface = &scene->surfaces.items[i];
        if (surface->first_light != NONE && surface->emission.texture != NONE) {
            bool is_in_world = i - first_world_surface < world_surfaces;
            bool is_shared =
                !texture_varies_in_world(&scene->textures.items[surface->emission.texture]);
            count += is_in_world || is_shared ? 1 : scene->instances.count;
        }
    }
    return count;
}

void add_emitters(const Compiler *compiler, LightTree *tree, LightList *list)
{
    const FlatScene *flat = compiler->flat;
    const Scene *scene = compiler->scene;
    EmitterList emitters = {
        compiler, tree, list,
        .tabulator = {.nodes = &tree->quadtrees, .table_count = count_tables(scene)},
        .tables = allocate(scene->surfaces.count, sizeof(PrimitiveEmission *))};
    for (uint32_t i = 0; tree->lights.count < flat->emitter_count; i++) {
        bool is_last = i + 1 == flat->instances.count;
        size_t end = is_last ? flat->emitter_count : flat->instances.items[i + 1].first_light;
        add_instance_lights(&emitters, i, end);
    }
    for (size_t i = 0; i < scene->surfaces.count; i++) {
        release(emitters.tables[i]);
    }
    release(emitters.tables);
    emission_tabulator_free(&emitters.tabulator);
}

/* The emitters among one instance's surfaces. */
typedef struct {
    uint32_t count;
    uint64_t key;
} EmitterSummary;

typedef struct {
    Compiler *compiler;
    ARRAY(EmitterSummary) summaries; /* most instances share their surfaces with many others */
    Map summary_by_first_surface;
    Map listed_textures;
} EmitterIndexer;

/* The hash covers only the emitter's own shape, not its whole geometry, so moving another shape
 * keeps the light tree cached. */
static uint64_t hash_emitter(uint64_t hash, const FlatScene *flat, const PrimitiveRun *run,
                             const Surface *surface)
{
    uint64_t words[] = {run->shape_key, run->file_material, run->first_primitive, surface->flags};
    hash = hash_bytes(hash, words, sizeof words);
    hash = hash_bytes(hash, &surface->emission, sizeof surface->emission);
    return surface->emission.texture == NONE
               ? hash
               : hash_bytes(hash, &flat->shape_spaces.items[surface->shape_space], sizeof(Matrix));
}

static EmitterSummary summarize(EmitterIndexer *indexer, const Instance *instance)
{
    FlatScene *flat = indexer->compiler->flat;
    const BakedGeometry *geometry = indexer->compiler->scene->geometries.items[instance->geometry];
    EmitterSummary summary = {0};
    for (size_t i = 0; i < geometry->runs.count; i++) {
        const Surface *surface = &flat->surfaces.items[instance->first_surface + i];
        if (surface->first_light == NONE) {
            continue;
        }
        summary.count += geometry->runs.items[i].primitive_count;
        summary.key = hash_emitter(summary.key, flat, &geometry->runs.items[i], surface);
        uint32_t texture = surface->emission.texture;
        if (texture != NONE && map_add(&indexer->listed_textures, &texture, sizeof texture)) {
            array_push(&flat->emission_textures, texture);
        }
    }
    return summary;
}

static uint64_t hash_movement(uint64_t hash, const Compiler *compiler, const Instance *instance)
{
    const FlatMotion *motion = &compiler->flat->motion;
    const Movement *movement = &motion->movements.items[instance->movement];
    for (uint32_t key = 1; key <= movement->shape_segments; key++) {
        const BakedGeometry *geometry = compiler->scene->geometries.items[instance->geometry + key];
        hash = hash_bytes(hash, &geometry->key, sizeof geometry->key);
    }
    return hash_bytes(hash, motion->keys.items + movement->first_key,
                      (movement->segments + 1) * sizeof(Matrix));
}

static void index_instance(EmitterIndexer *indexer, size_t index)
{
    FlatScene *flat = indexer->compiler->flat;
    Instance *instance = &flat->instances.items[index];
    Map *known = &indexer->summary_by_first_surface;
    uint32_t slot = (uint32_t)indexer->summaries.count;
    if (!indexer->summaries.items ||
        !map_find(known, &instance->first_surface, sizeof(uint32_t), &slot)) {
        EmitterSummary summary = summarize(indexer, instance);
        array_push(&indexer->summaries, summary);
        map_put(known, &instance->first_surface, sizeof(uint32_t), slot);
    }
    EmitterSummary summary = indexer->summaries.items[slot];
    instance->first_light = (uint32_t)flat->emitter_count;
    flat->emitter_count += summary.count;
    if (summary.count > 0) {
        uint64_t words[] = {index, summary.key};
        uint64_t key = hash_bytes(flat->emitter_key, words, sizeof words);
        key = instance->movement == NONE ? key : hash_movement(key, indexer->compiler, instance);
        flat->emitter_key =
            hash_bytes(key, &flat->instance_transforms.items[index], sizeof(Transform));
    }
}

bool index_emitters(Compiler *compiler)
{
    FlatScene *flat = compiler->flat;
    EmitterIndexer indexer = {.compiler = compiler};
    flat->has_emitter = compiler->largest_emitter != NULL;
    for (size_t i = 0; flat->has_emitter && i < flat->instances.count; i++) {
        index_instance(&indexer, i);
    }
    array_free(&indexer.summaries);
    map_free(&indexer.summary_by_first_surface);
    map_free(&indexer.listed_textures);
    return flat->emitter_count <= MAX_EMITTERS ||
           compiler->scene->path.integrator == INTEGRATOR_SPLAT ||
           fail_at(compiler, compiler->largest_emitter,
                   "this and the other shapes that emit come to %.0f primitives, which is past "
                   "the limit of %d",
                   (double)flat->emitter_count, MAX_EMITTERS);
}
