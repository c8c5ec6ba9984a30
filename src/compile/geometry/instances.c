#include "src/compile/geometry/instances.h"

#include "src/base/memory.h"
#include "src/compile/geometry/bake.h"
#include "src/compile/shading/surfaces.h"

/* An instance costs about as much memory as two primitives, and slows every ray a little. So an
 * assembly that small is copied into the world instead, as is one whose copies come to little. */
enum { TINY_ASSEMBLY = 2, FEW_COPIED_PRIMITIVES = 4096 };

typedef struct {
    const Assembly *assembly;
    double copies;     /* in the whole scene */
    uint32_t geometry; /* among the scene's; NONE until it is first instanced */
} Usage;

/* All that decides an instance's surfaces. */
typedef struct {
    const Usage *usage;
    InheritedAttributes inherited;
} MaterialBinding;

typedef struct {
    Compiler *compiler;
    Usage *usages; /* beside the assemblies */
    Parts world;
    ARRAY(MaterialBinding)
    dresses; /* their surfaces are made last, once it is known that they are not too many */
    Map surfaces_by_binding;
    size_t surface_count;
} Placer;

static bool count_copies(Compiler *compiler, const Assemblies *assemblies, Usage *usages)
{
    double placed = 0;
    usages[assemblies->count - 1].copies = 1;
    for (size_t i = assemblies->count; i-- > 0;) {
        const Assembly *assembly = &assemblies->items[i];
        usages[i].assembly = assembly;
        usages[i].geometry = NONE;
        for (size_t p = 0; p < assembly->placements.count; p++) {
            usages[assembly->placements.items[p].assembly].copies += usages[i].copies;
        }
        placed += usages[i].copies * (double)(1 + assembly->fixtures.count);
        if (placed > MAX_PLACEMENTS && assembly->node) {
            return fail_at(compiler, assembly->node,
                           "with every copy of this, the scene is past the limit of %d instances",
                           MAX_PLACEMENTS);
        }
        compiler->scene->placed_primitives +=
            (uint64_t)usages[i].copies * assembly->primitive_count;
    }
    return true;
}

/* Gives the geometry's index in the scene, or NONE after a failure. */
static uint32_t add_geometry(Compiler *compiler, const Parts *parts, bool is_world)
{
    const BakedGeometry *geometry = bake_geometry(compiler, parts, is_world);
    if (!geometry) {
        return NONE;
    }
    Scene *scene = compiler->scene;
    uint32_t index = (uint32_t)scene->geometries.count;
    if (is_world) {
        index = 0;
        scene->geometries.items[0] = geometry;
    } else if (!map_find(&compiler->geometry_by_key, &geometry->key, sizeof(uint64_t), &index)) {
        array_push(&scene->geometries, geometry);
        map_put(&compiler->geometry_by_key, &geometry->key, sizeof(uint64_t), index);
    }
    scene->features |= geometry->has_curved ? FEATURE_CURVED : 0;
    return index;
}

static Instance make_instance(const Transform *to_world, uint32_t geometry, uint32_t first_surface)
{
    Transform to_object = transform_inverse(to_world);
    for (int row = 0; row < 3; row++) {
        to_object.m[row][3] = to_world->m[row][3];
    }
    return (Instance){.to_object = transform_matrix(&to_object),
                      .geometry = geometry,
                      .first_surface = first_surface,
                      .to_world = transform_matrix(to_world)};
}

/* Gives the first of the surfaces that this context gives the assembly. */
static uint32_t bind_assembly_materials(Placer *placer, const Usage *usage, const Context *context)
{
    const Scene *scene = placer->compiler->scene;
    MaterialBinding dress = {usage, context->inherited};
    /* Instances that differ only in name share their surfaces, unless the names are wanted. */
    dress.inherited.namer = scene->film.aovs & AOV_CRYPTOMATTE ? dress.inherited.namer : NULL;
    uint32_t first = (uint32_t)placer->surface_count;
    if (!map_find(&placer->surfaces_by_binding, &dress, sizeof dress, &first)) {
        array_push(&placer->dresses, dress);
        map_put(&placer->surfaces_by_binding, &dress, sizeof dress, first);
        placer->surface_count += scene->geometries.items[usage->geometry]->runs.count;
    }
    return first;
}

static bool add_instance(Placer *placer, Usage *usage, const Context *context)
{
    Compiler *compiler = placer->compiler;
    Scene *scene = compiler->scene;
    if (usage->geometry == NONE) {
        usage->geometry = add_geometry(compiler, &usage->assembly->shapes, false);
    }
    if (usage->geometry == NONE) {
        return false;
    }
    uint32_t first_surface = bind_assembly_materials(placer, usage, context);
    Box bounds = scene->geometries.items[usage->geometry]->bounds;
    bool has_size = !box_is_empty(bounds) && !transform_is_collapse(&context->transform);
    /* No ray meets what has no size, but splat needs only the centres of its points. */
    if (!has_size && scene->path.integrator != INTEGRATOR_SPLAT) {
        return true;
    }
    bounds = has_size ? transform_box(&context->transform, bounds) : box_empty();
    array_push(&scene->instances,
               make_instance(&context->transform, usage->geometry, first_surface));
    array_push(&scene->instance_bounds, bounds);
    array_push(&compiler->instance_transforms, context->transform);
    scene->features |= FEATURE_INSTANCES;
    return !has_size || check_reach(compiler, usage->assembly->node, bounds);
}

static bool is_better_copied(const Usage *usage, const Context *context)
{
    const Assembly *assembly = usage->assembly;
    bool is_small = assembly->primitive_count <= TINY_ASSEMBLY ||
                    (double)assembly->primitive_count * usage->copies <= FEW_COPIED_PRIMITIVES;
    if (!transform_is_invertible(&context->transform)) {
        return is_small || !transform_is_collapse(&context->transform);
    }
    return is_small && (!assembly->has_round || transform_is_similarity(&context->transform));
}

static void copy_parts(Placer *placer, const Parts *parts, const Context *context)
{
    for (size_t i = 0; i < parts->count; i++) {
        Part part = parts->items[i];
        part.context = context_within(context, &part.context);
        Parts *list =
            node_class(part.node) == CLASS_SHAPE ? &placer->world : &placer->compiler->fixtures;
        array_push(list, part);
    }
}

static bool check_surface_count(const Placer *placer, const Assembly *latest)
{
    return !latest->node || placer->surface_count + placer->world.count <= MAX_SURFACES ||
           fail_at(
               placer->compiler, latest->node,
               "with every look that instances give this, the scene is past the limit of %d shapes",
               MAX_SURFACES);
}

static bool place(Placer *placer, Usage *usage, const Context *context)
{
    const Assembly *assembly = usage->assembly;
    copy_parts(placer, &assembly->fixtures, context);
    if (assembly->shapes.count == 0 || is_better_copied(usage, context)) {
        copy_parts(placer, &assembly->shapes, context);
    } else if (!add_instance(placer, usage, context)) {
        return false;
    }
    if (!check_surface_count(placer, assembly)) {
        return false;
    }
    for (size_t i = 0; i < assembly->placements.count; i++) {
        const Placement *placement = &assembly->placements.items[i];
        Context inner = context_within(context, &placement->context);
        if (!place(placer, &placer->usages[placement->assembly], &inner)) {
            return false;
        }
    }
    return true;
}

/* The world is the first geometry and instance, but is only complete when the others are. */
static void reserve_world(Compiler *compiler)
{
    Scene *scene = compiler->scene;
    Transform identity = transform_identity();
    array_push(&scene->geometries, NULL);
    array_push(&scene->instances, make_instance(&identity, 0, 0));
    array_push(&scene->instance_bounds, box_empty());
    array_push(&compiler->instance_transforms, identity);
}

static bool add_all_surfaces(const Placer *placer)
{
    Compiler *compiler = placer->compiler;
    Scene *scene = compiler->scene;
    for (size_t i = 0; i < placer->dresses.count; i++) {
        const MaterialBinding *dress = &placer->dresses.items[i];
        add_surfaces(compiler, scene->geometries.items[dress->usage->geometry],
                     &dress->usage->assembly->shapes, &dress->inherited);
    }
    scene->instances.items[WORLD_INSTANCE].first_surface = (uint32_t)scene->surfaces.count;
    add_surfaces(compiler, scene->geometries.items[0], &placer->world, &(InheritedAttributes){0});
    return !compiler->has_failed;
}

static bool finish_world(Compiler *compiler, const Parts *parts)
{
    Scene *scene = compiler->scene;
    if (add_geometry(compiler, parts, true) == NONE) {
        return false;
    }
    scene->instance_bounds.items[WORLD_INSTANCE] = scene->geometries.items[0]->bounds;
    return true;
}

bool place_assemblies(Compiler *compiler, Assemblies *assemblies)
{
    size_t world = assemblies->count - 1;
    Placer placer = {.compiler = compiler,
                     .usages = allocate(assemblies->count, sizeof(Usage)),
                     .world = assemblies->items[world].shapes};
    assemblies->items[world].shapes = (Parts){0};
    Context none = context_none();
    reserve_world(compiler);
    bool is_good = count_copies(compiler, assemblies, placer.usages) &&
                   place(&placer, &placer.usages[world], &none) &&
                   finish_world(compiler, &placer.world) && add_all_surfaces(&placer);
    release(placer.usages);
    array_free(&placer.world);
    array_free(&placer.dresses);
    map_free(&placer.surfaces_by_binding);
    return is_good;
}
