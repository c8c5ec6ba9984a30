#include "src/render/device_scene.h"

#include "src/base/map.h"
#include "src/base/memory.h"
#include "src/compile/shading/albedo_tables.h"
#include "src/render/grid/swept.h"

#define upload_array(device, array) device_upload(device, (array)->items, array_bytes(array))

/* What stays on the device under one key: a geometry with its grids, the instances with theirs, or
 * a plain buffer. */
typedef struct {
    const void *buffer;
    Geometry geometry;
    GeometryGrids geometry_grids;
    InstanceGrids instance_grids;
    MovementGrids movement_grids;
} Resident;

typedef struct Recipe Recipe;
typedef Resident Maker(const DeviceScene *loaded, const Recipe *recipe);

struct Recipe {
    Maker *make;
    uint64_t key;
    const void *source; /* of a type that suits the maker */
    size_t bytes;       /* 0 if the scene has no such thing */
    uint32_t geometry;
    double paths; /* that its grids should suit; 0 if they do not depend on that */
};

static Resident make_buffer(const DeviceScene *loaded, const Recipe *recipe)
{
    return (Resident){.buffer = device_upload(loaded->device, recipe->source, recipe->bytes)};
}

/* Its buffer lists the loose primitives. */
static Resident make_geometry(const DeviceScene *loaded, const Recipe *recipe)
{
    Device *device = loaded->device;
    const Scene *scene = recipe->source;
    const BakedGeometry *baked = scene->geometries.items[recipe->geometry];
    Geometry geometry = {
        .primitives = upload_array(device, &baked->primitives),
        .normals = upload_array(device, &baked->normals),
        .uvs = upload_array(device, &baked->uvs),
        .colors = upload_array(device, &baked->colors),
    };
    double share = (double)baked->primitives.count / loaded->grids.items;
    Effort effort = grid_effort(&loaded->grids, share * recipe->paths);
    if (recipe->geometry != WORLD_INSTANCE) {
        effort.spare_cells = spare_cells_when_placed(loaded->grids.placed_items);
    }
    GeometryGrids grids =
        build_geometry_grids(device, scene, recipe->geometry, geometry.primitives, effort);
    return (Resident){.buffer = upload_array(device, &grids.loose),
                      .geometry = geometry,
                      .geometry_grids = grids};
}

/* Its buffer holds the instances. The geometries must have been loaded. */
static Resident make_top_level(const DeviceScene *loaded, const Recipe *recipe)
{
    const Scene *scene = recipe->source;
    Resident top_level = {.buffer = upload_array(loaded->device, &scene->instances)};
    if (scene->features & FEATURE_INSTANCES) {
        InstancedScene instanced = {scene, top_level.buffer, loaded->grids.geometries.items,
                                    recipe->paths, grid_effort(&loaded->grids, recipe->paths)};
        top_level.instance_grids = build_instance_grids(loaded->device, &instanced);
    }
    if (scene->motion->movements.count > 0) {
        top_level.movement_grids = build_movement_grids(loaded->device, scene, recipe->paths,
                                                        grid_effort(&loaded->grids, recipe->paths));
    }
    return top_level;
}

static Resident make_light_tables(const DeviceScene *loaded, const Recipe *recipe)
{
    Device *device = loaded->device;
    const Scene *scene = recipe->source;
    char *buffer = device_allocate(device, recipe->bytes);
    size_t offset = 0;
    for (size_t i = 0; buffer && i < scene->light_tables.count; i++) {
        const SceneBuffer *tables = &scene->light_tables.items[i];
        device_copy(device, buffer + offset, tables->data, tables->bytes);
        offset += tables->bytes;
    }
    return (Resident){.buffer = buffer};
}

/* The residents that a scene may have one of. Its geometries follow them, and then its images. */
typedef enum {
    SLOT_TOP_LEVEL,
    SLOT_SURFACES,
    SLOT_SHAPE_SPACES,
    SLOT_MATERIALS,
    SLOT_MATERIAL_EXTENSIONS,
    SLOT_INSTANCE_LABELS,
    SLOT_SURFACE_LABELS,
    SLOT_TRIANGLE_PARTS,
    SLOT_MOVEMENTS,
    SLOT_MOVEMENT_KEYS,
    SLOT_FLOW_INSTANCES,
    SLOT_FLOW_SURFACES,
    SLOT_FLOW_MATRICES,
    SLOT_FLOW_PRIMITIVES,
    SLOT_LIGHTS,
    SLOT_LIGHT_TREE,
    SLOT_EMISSION_QUADTREES,
    SLOT_LIGHT_TABLES,
    SLOT_PHOTON_CDF,
    SLOT_ALBEDO_TABLES,
    SLOT_FIRST_GEOMETRY
} Slot;

static size_t first_image_slot(const Scene *scene)
{
    return SLOT_FIRST_GEOMETRY + scene->geometries.count;
}

/* Splat traces no rays, so it needs none of them. */
static size_t slot_count(const Scene *scene)
{
    return scene->path.integrator == INTEGRATOR_SPLAT
               ? 0
               : first_image_slot(scene) + scene->images.count;
}

static Recipe buffer_recipe(SceneBuffer buffer)
{
    return (Recipe){
        .make = make_buffer, .key = buffer.key, .source = buffer.data, .bytes = buffer.bytes};
}

static Recipe light_tables_recipe(const Scene *scene)
{
    Recipe recipe = {.make = make_light_tables, .source = scene};
    for (size_t i = 0; i < scene->light_tables.count; i++) {
        recipe.key = hash_bytes(recipe.key, &scene->light_tables.items[i].key, sizeof(uint64_t));
        recipe.bytes += scene->light_tables.items[i].bytes;
    }
    return recipe;
}

/* Only the tables that the scene's materials read. Their length tells the two sets apart. */
static Recipe albedo_tables_recipe(const Scene *scene)
{
    size_t floats = scene->features & FEATURE_PRINCIPLED_EXTENSIONS ? ALBEDO_FLOAT_COUNT
                                                                    : ALBEDO_CLEAR_LOST_ENTERING;
    size_t bytes = scene->features & FEATURE_SORTING ? floats * sizeof(float) : 0;
    return buffer_recipe((SceneBuffer){bytes, albedo_tables(), bytes});
}

#define ARRAY_RECIPE(key, array) \
    buffer_recipe((SceneBuffer){key, (array)->items, array_bytes(array)})

static Recipe top_level_recipe(const Device *device, const Scene *scene)
{
    return (Recipe){.make = make_top_level,
                    .key = scene->shapes_key,
                    .source = scene,
                    .bytes = array_bytes(&scene->instances),
                    .paths =
                        scene->features & FEATURE_INSTANCES ? paths_of_scene(device, scene) : 0};
}

static Recipe geometry_recipe(const Device *device, const Scene *scene, uint32_t geometry)
{
    const BakedGeometry *baked = scene->geometries.items[geometry];
    const GeometryUse *use = &scene->geometry_uses.items[geometry];
    uint64_t key = baked->key + use->key;
    if (use->sweep != SWEEP_NONE) {
        uint64_t next =
            use->sweep == SWEEP_TO_NEXT ? scene->geometries.items[geometry + 1]->key : 0;
        key = hash_bytes(baked->key, &next, sizeof next);
    }
    return (Recipe){.make = make_geometry,
                    .key = key,
                    .source = scene,
                    .bytes = sizeof *baked,
                    .geometry = geometry,
                    .paths = paths_of_scene(device, scene)};
}

static Recipe single_recipe(const Device *device, const Scene *scene, Slot slot)
{
    switch (slot) {
    case SLOT_TOP_LEVEL:
        return top_level_recipe(device, scene);
    case SLOT_SURFACES:
        return ARRAY_RECIPE(scene->shapes_key, &scene->surfaces);
    case SLOT_SHAPE_SPACES:
        return ARRAY_RECIPE(scene->shapes_key, &scene->shape_spaces);
    case SLOT_MATERIALS:
        return ARRAY_RECIPE(scene->shapes_key, &scene->materials);
    case SLOT_MATERIAL_EXTENSIONS:
        return ARRAY_RECIPE(scene->shapes_key, &scene->material_extensions);
    case SLOT_INSTANCE_LABELS:
        return ARRAY_RECIPE(scene->shapes_key, &scene->instance_labels);
    case SLOT_SURFACE_LABELS:
        return ARRAY_RECIPE(scene->shapes_key, &scene->surface_labels);
    case SLOT_TRIANGLE_PARTS:
        return ARRAY_RECIPE(scene->shapes_key, &scene->triangle_parts);
    case SLOT_MOVEMENTS:
        return ARRAY_RECIPE(scene->shapes_key, &scene->motion->movements);
    case SLOT_MOVEMENT_KEYS:
        return ARRAY_RECIPE(scene->shapes_key, &scene->motion->keys);
    case SLOT_FLOW_INSTANCES:
        return ARRAY_RECIPE(scene->shapes_key, &scene->motion->flow_instances);
    case SLOT_FLOW_SURFACES:
        return ARRAY_RECIPE(scene->shapes_key, &scene->motion->flow_surfaces);
    case SLOT_FLOW_MATRICES:
        return ARRAY_RECIPE(scene->shapes_key, &scene->motion->flow_matrices);
    case SLOT_FLOW_PRIMITIVES:
        return ARRAY_RECIPE(scene->shapes_key, &scene->motion->flow_primitives);
    case SLOT_LIGHTS:
        return ARRAY_RECIPE(scene->lights_key, &scene->lights);
    case SLOT_LIGHT_TREE:
        return ARRAY_RECIPE(scene->lights_key, &scene->light_tree);
    case SLOT_EMISSION_QUADTREES:
        return ARRAY_RECIPE(scene->lights_key, &scene->emission_quadtrees);
    case SLOT_LIGHT_TABLES:
        return light_tables_recipe(scene);
    case SLOT_PHOTON_CDF:
        return buffer_recipe(scene->photons.source_cdf);
    default:
        return albedo_tables_recipe(scene);
    }
}

static Recipe recipe_of(const Device *device, const Scene *scene, size_t slot)
{
    if (slot >= first_image_slot(scene)) {
        return buffer_recipe(scene->images.items[slot - first_image_slot(scene)].texels);
    }
    if (slot >= SLOT_FIRST_GEOMETRY) {
        return geometry_recipe(device, scene, (uint32_t)(slot - SLOT_FIRST_GEOMETRY));
    }
    /* Several of these are made from the same inputs, so the slot tells their keys apart. */
    Recipe recipe = single_recipe(device, scene, (Slot)slot);
    recipe.key = hash_bytes(recipe.key, &slot, sizeof slot);
    return recipe;
}

typedef struct {
    Resident resident;
    DeviceScene *owner;
    size_t bytes;
    double paths;
} StoredResident;

static void release_resident(void *value)
{
    StoredResident *stored = value;
    Device *device = stored->owner->device;
    const Geometry *geometry = &stored->resident.geometry;
    geometry_grids_release(device, &stored->resident.geometry_grids);
    grid_batch_release(device, &stored->resident.instance_grids.batch);
    movement_grids_release(device, &stored->resident.movement_grids);
    device_release(device, geometry->primitives);
    device_release(device, geometry->normals);
    device_release(device, geometry->uvs);
    device_release(device, geometry->colors);
    device_release(device, stored->resident.buffer);
    stored->owner->resident_bytes -= stored->bytes;
    release(stored);
}

static const StoreKind RESIDENTS = {release_resident};

/* Grids that were built for a far smaller render are built again. */
#define PATHS_GROWTH_TO_REBUILD 4

/* Empty after a failure. */
static Resident find_or_make(DeviceScene *loaded, Recipe recipe)
{
    Device *device = loaded->device;
    if (recipe.bytes == 0 || device_has_failed(device)) {
        return (Resident){0};
    }
    StoredResident *stored = store_find(&loaded->store, &RESIDENTS, recipe.key);
    if (stored && recipe.paths <= PATHS_GROWTH_TO_REBUILD * stored->paths) {
        return stored->resident;
    }
    store_remove(&loaded->store, &RESIDENTS, recipe.key);
    size_t bytes_before = device_bytes_in_use(device);
    stored = allocate(1, sizeof *stored);
    stored->resident = recipe.make(loaded, &recipe);
    stored->paths = recipe.paths;
    stored->owner = loaded;
    stored->bytes = device_bytes_in_use(device) - bytes_before;
    loaded->resident_bytes += stored->bytes;
    if (device_has_failed(device)) {
        release_resident(stored);
        return (Resident){0};
    }
    store_add(&loaded->store, &RESIDENTS, recipe.key, stored, stored->bytes);
    return stored->resident;
}

static void unload(DeviceScene *loaded, Device *device)
{
    while (loaded->buffers.count > 0) {
        device_release(device, loaded->buffers.items[--loaded->buffers.count]);
    }
    loaded->device = device;
    loaded->view = (SceneView){0};
    loaded->photon_source_cdf = NULL;
}

void device_scene_retain(DeviceScene *loaded, Device *device, const Scene *scene)
{
    unload(loaded, device);
    store_begin_scene(&loaded->store);
    for (size_t slot = 0; slot < slot_count(scene); slot++) {
        Recipe recipe = recipe_of(device, scene, slot);
        if (recipe.bytes > 0) {
            store_find(&loaded->store, &RESIDENTS, recipe.key);
        }
    }
    store_trim(&loaded->store, loaded->budget);
}

static Resident load_slot(DeviceScene *loaded, const Scene *scene, size_t slot)
{
    return find_or_make(loaded, recipe_of(loaded->device, scene, slot));
}

static void *upload_for_scene(DeviceScene *loaded, const void *items, size_t bytes)
{
    void *buffer = device_upload(loaded->device, items, bytes);
    array_push(&loaded->buffers, buffer);
    return buffer;
}

#define UPLOAD(array) upload_for_scene(loaded, (array)->items, array_bytes(array))

static void view_world(SceneView *view, const Scene *scene, const Resident *world)
{
    const GeometryGrids *grids = &world->geometry_grids;
    view->loose = world->buffer;
    view->loose_count = (uint32_t)grids->loose.count;
    view->loose_boxes = grids->loose_boxes;
    view->plane_tree = grids->plane_tree;
    view->world_grid_is_flat = grids->is_flat;
    view->world_grid_blocks_shadows =
        (scene->features & FEATURE_TRANSMITTANCE) && boundaries_are_loose(scene, grids);
}

static void load_geometries(DeviceScene *loaded, const Scene *scene)
{
    SceneView *view = &loaded->view;
    size_t count = scene->geometries.count;
    Geometry *table = allocate(count, sizeof *table);
    scene_grids_begin(&loaded->grids, scene);
    for (size_t i = 0; i < count; i++) {
        Resident resident = load_slot(loaded, scene, SLOT_FIRST_GEOMETRY + i);
        table[i] = resident.geometry;
        scene_grids_add_geometry(&loaded->grids, &resident.geometry_grids, table[i].primitives);
        if (i == WORLD_INSTANCE) {
            view_world(view, scene, &resident);
        }
    }
    view->world = table[WORLD_INSTANCE];
    view->geometries = upload_for_scene(loaded, table, count * sizeof *table);
    release(table);
}

/* A time has the bits that an instance's index leaves. */
static uint32_t time_mask_of(const Scene *scene)
{
    uint32_t index_bits = 32 - (uint32_t)__builtin_clz((uint32_t)scene->instances.count);
    return ~0u << max_word(index_bits, 32 - TIME_BITS);
}

static void load_motion(DeviceScene *loaded, const Scene *scene, const MovementGrids *grids)
{
    loaded->view.motion = (SceneMotion){
        .movements = load_slot(loaded, scene, SLOT_MOVEMENTS).buffer,
        .keys = load_slot(loaded, scene, SLOT_MOVEMENT_KEYS).buffer,
        .count = (uint32_t)scene->motion->movements.count,
        .first_plane = scene->motion->first_plane,
        .time_mask = time_mask_of(scene),
        .blocks_shadows = scene->motion->blocks_shadows,
        .grids = grids->grids,
        .first_grids = grids->first_grids,
        .slices = grids->slices,
        .cameras = UPLOAD(&scene->camera_keys),
    };
    loaded->view.flow = (SceneFlow){load_slot(loaded, scene, SLOT_FLOW_INSTANCES).buffer,
                                    load_slot(loaded, scene, SLOT_FLOW_SURFACES).buffer,
                                    load_slot(loaded, scene, SLOT_FLOW_MATRICES).buffer,
                                    load_slot(loaded, scene, SLOT_FLOW_PRIMITIVES).buffer};
}

static void load_top_level(DeviceScene *loaded, const Scene *scene)
{
    SceneView *view = &loaded->view;
    Resident top_level = load_slot(loaded, scene, SLOT_TOP_LEVEL);
    scene_grids_finish(&loaded->grids, &top_level.instance_grids, view);
    view->grids = UPLOAD(&loaded->grids.table);
    view->instances = top_level.buffer;
    view->first_world_surface = scene->instances.items[WORLD_INSTANCE].first_surface;
    view->ranked_surfaces = scene->ranked_surfaces;
    view->instances_block_shadows = scene->instances_block_shadows;
    load_motion(loaded, scene, &top_level.movement_grids);
}

static void load_textures(DeviceScene *loaded, const Scene *scene)
{
    Texture *textures = allocate(scene->textures.count, sizeof *textures);
    for (size_t i = 0; i < scene->textures.count; i++) {
        textures[i] = scene->textures.items[i];
    }
    for (size_t i = 0; i < scene->images.count; i++) {
        Resident image = load_slot(loaded, scene, first_image_slot(scene) + i);
        textures[scene->images.items[i].texture].texels = image.buffer;
    }
    loaded->view.textures = upload_for_scene(loaded, textures, array_bytes(&scene->textures));
    if (scene->features & FEATURE_TEXTURE_PROGRAMS) {
        loaded->view.instructions = UPLOAD(&scene->instructions);
        loaded->view.ramp_values = UPLOAD(&scene->ramp_values);
    }
    loaded->view.has_solid_textures = scene->has_solid_textures;
    release(textures);
}

static void load_shading(DeviceScene *loaded, const Scene *scene)
{
    SceneView *view = &loaded->view;
    view->surfaces = load_slot(loaded, scene, SLOT_SURFACES).buffer;
    view->shape_spaces = load_slot(loaded, scene, SLOT_SHAPE_SPACES).buffer;
    view->materials = load_slot(loaded, scene, SLOT_MATERIALS).buffer;
    view->material_extensions = load_slot(loaded, scene, SLOT_MATERIAL_EXTENSIONS).buffer;
    view->albedo_tables = load_slot(loaded, scene, SLOT_ALBEDO_TABLES).buffer;
    view->volumes = UPLOAD(&scene->volumes);
    view->shade_kinds = scene->shade_kinds;
}

static void load_labels(DeviceScene *loaded, const Scene *scene)
{
    SceneLabels *labels = &loaded->view.labels;
    labels->instances = load_slot(loaded, scene, SLOT_INSTANCE_LABELS).buffer;
    labels->surfaces = load_slot(loaded, scene, SLOT_SURFACE_LABELS).buffer;
    labels->triangle_parts = load_slot(loaded, scene, SLOT_TRIANGLE_PARTS).buffer;
}

static void load_lights(DeviceScene *loaded, const Scene *scene)
{
    Lights *lights = &loaded->view.lights;
    lights->bounded = load_slot(loaded, scene, SLOT_LIGHTS).buffer;
    lights->tree = load_slot(loaded, scene, SLOT_LIGHT_TREE).buffer;
    lights->quadtrees = load_slot(loaded, scene, SLOT_EMISSION_QUADTREES).buffer;
    lights->tables = load_slot(loaded, scene, SLOT_LIGHT_TABLES).buffer;
    const LightKeys *keys = &scene->light_keys;
    lights->segments = keys->segments;
    lights->points = keys->segments > 0 ? UPLOAD(&keys->points) : UPLOAD(&scene->point_lights);
    lights->point_count = (uint32_t)scene->point_lights.count;
    if (scene->light_profiles.count > 0) {
        lights->profiles =
            keys->segments > 0 ? UPLOAD(&keys->profiles) : UPLOAD(&scene->light_profiles);
    }
    lights->distant = keys->segments > 0 ? UPLOAD(&keys->distant) : UPLOAD(&scene->distant_lights);
    lights->distant_count = (uint32_t)scene->distant_lights.count;
    if (scene->features & FEATURE_MANIFOLDS) {
        loaded->view.glass = scene->glass;
        loaded->view.glass.boxes =
            upload_for_scene(loaded, scene->glass.boxes, scene->glass.box_count * sizeof(Box));
    }
    loaded->photon_source_cdf = load_slot(loaded, scene, SLOT_PHOTON_CDF).buffer;
}

void device_scene_load(DeviceScene *loaded, Device *device, const Scene *scene)
{
    device_scene_retain(loaded, device, scene);
    loaded->view.features = scene->features;
    load_geometries(loaded, scene);
    load_top_level(loaded, scene);
    load_textures(loaded, scene);
    load_shading(loaded, scene);
    load_labels(loaded, scene);
    load_lights(loaded, scene);
}

void device_scene_free(DeviceScene *loaded, Device *device)
{
    unload(loaded, device);
    store_free(&loaded->store);
    scene_grids_free(&loaded->grids);
    array_free(&loaded->buffers);
}
