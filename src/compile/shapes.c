#include "src/compile/shapes.h"

#include "src/compile/geometry/bake.h"
#include "src/compile/geometry/flatten.h"
#include "src/compile/geometry/labels.h"
#include "src/compile/graph_hash.h"
#include "src/compile/lights/emitters.h"
#include "src/compile/models/model_checks.h"
#include "src/compile/shading/names.h"

#define FLAT_SCENE_ARRAYS(X)  \
    X(geometry_keys)          \
    X(geometry_uses)          \
    X(run_uses)               \
    X(instances)              \
    X(instance_bounds)        \
    X(instance_transforms)    \
    X(surfaces)               \
    X(instance_labels)        \
    X(surface_labels)         \
    X(triangle_parts)         \
    X(shape_spaces)           \
    X(materials)              \
    X(material_extensions)    \
    X(textures)               \
    X(images)                 \
    X(instructions)           \
    X(ramp_values)            \
    X(volumes)                \
    X(motion.movements)       \
    X(motion.keys)            \
    X(motion.flow_instances)  \
    X(motion.flow_surfaces)   \
    X(motion.flow_matrices)   \
    X(motion.flow_primitives) \
    X(emission_textures)
#define FREE_ARRAY(name) array_free(&flat->name);
#define ADD_BYTES(name) bytes += array_capacity_bytes(&flat->name);

/* Appends one ARRAY to another. */
#define append_all(target, source)                 \
    for (size_t i = 0; i < (source)->count; i++) { \
        array_push(target, (source)->items[i]);    \
    }

static void flat_scene_free(void *value)
{
    FlatScene *flat = value;
    FLAT_SCENE_ARRAYS(FREE_ARRAY)
    film_attributes_free(&flat->attributes);
    release(flat);
}

static const StoreKind FLAT_SCENES = {flat_scene_free};

static size_t flat_scene_bytes(const FlatScene *flat)
{
    size_t bytes = sizeof *flat;
    FLAT_SCENE_ARRAYS(ADD_BYTES)
    for (size_t i = 0; i < flat->attributes.count; i++) {
        bytes += strlen(flat->attributes.items[i].value);
    }
    return bytes;
}

/* Besides the graph, these settings are all that building reads. */
static uint64_t content_key(Compiler *compiler)
{
    const Scene *scene = compiler->scene;
    bool settings[] = {
        description_reads_frame(compiler->description), scene->path.integrator == INTEGRATOR_SPLAT,
        (scene->film.aovs & AOV_CRYPTOMATTE) != 0, (scene->film.aovs & AOV_ANY_CENTER) != 0};
    uint64_t key = hash_bytes(hash_shape_graph(compiler), settings, sizeof settings);
    return has_labels(scene) ? hash_labels(key, compiler) : key;
}

/* A flat scene points into its models' materials, so it is valid only for the same Asset objects,
 * and not for others with equal contents. */
static uint64_t lookup_key(const Compiler *compiler, uint64_t key)
{
    for (size_t i = 0; i < compiler->references.models.count; i++) {
        const Asset *asset = compiler->references.models.items[i].source->asset;
        key = hash_bytes(key, &asset->serial, sizeof asset->serial);
    }
    return key;
}

/* Textures are built in the Scene, since the sky's are appended later. So the flat scene caches a
 * copy. */
static void save_textures(const Compiler *compiler, FlatScene *flat)
{
    append_all(&flat->textures, &compiler->scene->textures);
    append_all(&flat->instructions, &compiler->scene->instructions);
    append_all(&flat->ramp_values, &compiler->scene->ramp_values);
    for (size_t i = 0; i < compiler->unbound_images.count; i++) {
        ImageBinding image = compiler->unbound_images.items[i];
        map_find(&compiler->numbering.number_by_node, &image.node, sizeof image.node,
                 &image.node_number);
        image.node = NULL;
        array_push(&flat->images, image);
    }
}

static void restore_textures(Compiler *compiler, const FlatScene *flat)
{
    append_all(&compiler->scene->textures, &flat->textures);
    append_all(&compiler->scene->instructions, &flat->instructions);
    append_all(&compiler->scene->ramp_values, &flat->ramp_values);
    for (size_t i = 0; i < flat->images.count; i++) {
        ImageBinding image = flat->images.items[i];
        image.node = image.map ? NULL : compiler->numbering.nodes.items[image.node_number];
        array_push(&compiler->unbound_images, image);
    }
}

/* False if there is none, or if one of its geometries has been evicted. */
static bool restore_flat_scene(Compiler *compiler, uint64_t key)
{
    Scene *scene = compiler->scene;
    FlatScene *flat = store_find(&compiler->cache->store, &FLAT_SCENES, key);
    if (!flat) {
        return false;
    }
    for (size_t i = 0; i < flat->geometry_keys.count; i++) {
        const BakedGeometry *geometry = find_geometry(compiler, flat->geometry_keys.items[i]);
        if (!geometry) {
            scene->geometries.count = 0;
            return false;
        }
        array_push(&scene->geometries, geometry);
    }
    compiler->flat = flat;
    restore_textures(compiler, flat);
    return true;
}

static bool build_flat_scene(Compiler *compiler, uint64_t key)
{
    const Scene *scene = compiler->scene;
    FlatScene *flat = allocate(1, sizeof *flat);
    compiler->flat = flat;
    array_push(&flat->volumes, (Volume){0});
    if (!check_models(compiler) || !flatten_shapes(compiler) || !index_emitters(compiler)) {
        flat_scene_free(flat);
        compiler->flat = NULL;
        return false;
    }
    for (size_t i = 0; i < scene->geometries.count; i++) {
        array_push(&flat->geometry_keys, scene->geometries.items[i]->key);
    }
    save_textures(compiler, flat);
    if (scene->film.aovs & AOV_CRYPTOMATTE) {
        write_manifests(compiler);
    }
    store_add(&compiler->cache->store, &FLAT_SCENES, key, flat, flat_scene_bytes(flat));
    return true;
}

static void use_flat_scene(Scene *scene, const FlatScene *flat)
{
    scene->shapes_key = flat->key;
    borrow_array(&scene->geometry_uses, &flat->geometry_uses);
    borrow_array(&scene->run_uses, &flat->run_uses);
    borrow_array(&scene->instances, &flat->instances);
    borrow_array(&scene->instance_bounds, &flat->instance_bounds);
    borrow_array(&scene->surfaces, &flat->surfaces);
    borrow_array(&scene->instance_labels, &flat->instance_labels);
    borrow_array(&scene->surface_labels, &flat->surface_labels);
    borrow_array(&scene->triangle_parts, &flat->triangle_parts);
    borrow_array(&scene->shape_spaces, &flat->shape_spaces);
    borrow_array(&scene->materials, &flat->materials);
    borrow_array(&scene->material_extensions, &flat->material_extensions);
    append_all(&scene->volumes, &flat->volumes);
    scene->motion = &flat->motion;
    scene->attributes = flat->attributes;
    scene->placed_primitives = flat->placed_primitives;
    scene->bounds = flat->bounds;
    scene->ranked_surfaces = flat->ranked_surfaces;
    scene->instances_block_shadows = flat->instances_block_shadows;
    scene->features |= flat->features;
    scene->shade_kinds |= flat->shade_kinds;
}

bool compile_shapes(Compiler *compiler)
{
    uint64_t key = content_key(compiler);
    uint64_t lookup = lookup_key(compiler, key);
    if (!restore_flat_scene(compiler, lookup)) {
        if (!build_flat_scene(compiler, lookup)) {
            return false;
        }
        compiler->flat->key = key;
    }
    use_flat_scene(compiler->scene, compiler->flat);
    return true;
}
