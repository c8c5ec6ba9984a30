#include "src/render/device_scene.h"

#include "src/base/map.h"
#include "src/base/memory.h"
#include "src/compile/shading/albedo_tables.h"
#include "src/render/grid/build.h"
#include "src/render/grid/instance_grid.h"

#define array_bytes(array) ((array)->count * sizeof *(array)->items)
#define upload_array(device, array) device_upload(device, (array)->items, array_bytes(array))

static Geometry load_geometry(Device *device, const BakedGeometry *baked)
{
    Geometry geometry = {
        .primitives = upload_array(device, &baked->primitives),
        .normals = upload_array(device, &baked->normals),
        .uvs = upload_array(device, &baked->uvs),
        .colors = upload_array(device, &baked->colors),
    };
    GridContents contents = {.primitives = geometry.primitives,
                             .members = baked->gridded.items,
                             .member_count = (uint32_t)baked->gridded.count,
                             .bounds = baked->grid_bounds};
    geometry.grid = grid_build(device, &contents);
    return geometry;
}

static void release_geometry(Device *device, const Geometry *geometry)
{
    grid_release(device, &geometry->grid);
    device_release(device, geometry->primitives);
    device_release(device, geometry->normals);
    device_release(device, geometry->uvs);
    device_release(device, geometry->colors);
}

/* `wanted` has only keys. It takes over what is resident under them, and replaces the old list. The
 * rest is released, before anything new needs the room. */
static void keep_only(Residents *residents, Device *device, Residents wanted)
{
    Map index_by_key = {0};
    for (uint32_t i = 0; i < wanted.count; i++) {
        map_put(&index_by_key, &wanted.items[i].key, sizeof(uint64_t), i);
    }
    for (size_t i = residents->count; i-- > 0;) {
        const Resident *old = &residents->items[i];
        uint32_t index = 0;
        if (wanted.count > 0 && map_find(&index_by_key, &old->key, sizeof old->key, &index)) {
            wanted.items[index] = *old;
        } else {
            release_geometry(device, &old->geometry);
            device_release(device, old->texels);
        }
    }
    map_free(&index_by_key);
    array_free(residents);
    *residents = wanted;
}

static void *upload_for_frame(DeviceScene *resident, Device *device, const void *items,
                              size_t bytes)
{
    void *buffer = device_upload(device, items, bytes);
    array_push(&resident->buffers, buffer);
    return buffer;
}

static void load_geometries(DeviceScene *resident, Device *device, const Scene *scene)
{
    size_t count = scene->geometries.count;
    Residents wanted = {0};
    for (size_t i = 0; i < count; i++) {
        array_push(&wanted, (Resident){.key = scene->geometries.items[i]->key});
    }
    keep_only(&resident->geometries, device, wanted);
    Geometry *geometries = allocate(count, sizeof *geometries);
    for (size_t i = 0; i < count; i++) {
        Geometry *geometry = &resident->geometries.items[i].geometry;
        if (!geometry->primitives) {
            *geometry = load_geometry(device, scene->geometries.items[i]);
        }
        geometries[i] = *geometry;
    }
    resident->view.world = geometries[0];
    resident->view.geometries =
        upload_for_frame(resident, device, geometries, count * sizeof *geometries);
    release(geometries);
}

static void load_images(DeviceScene *resident, Device *device, const Scene *scene)
{
    Residents wanted = {0};
    for (size_t i = 0; i < scene->images.count; i++) {
        array_push(&wanted, (Resident){.key = scene->images.items[i].key});
    }
    keep_only(&resident->images, device, wanted);
    for (size_t i = 0; i < scene->images.count; i++) {
        const SceneImage *image = &scene->images.items[i];
        if (!resident->images.items[i].texels) {
            resident->images.items[i].texels = device_upload(device, image->texels, image->bytes);
        }
    }
}

static void load_textures(DeviceScene *resident, Device *device, const Scene *scene)
{
    load_images(resident, device, scene);
    Map image_by_texels = {0};
    for (uint32_t i = 0; i < scene->images.count; i++) {
        map_put(&image_by_texels, &scene->images.items[i].texels, sizeof(void *), i);
    }
    Texture *textures = allocate(scene->textures.count, sizeof *textures);
    for (size_t i = 0; i < scene->textures.count; i++) {
        uint32_t image = 0;
        textures[i] = scene->textures.items[i];
        if (map_find(&image_by_texels, &textures[i].texels, sizeof(void *), &image)) {
            textures[i].texels = resident->images.items[image].texels;
        }
    }
    resident->view.textures =
        upload_for_frame(resident, device, textures, array_bytes(&scene->textures));
    map_free(&image_by_texels);
    release(textures);
}

static void load_instances(DeviceScene *resident, Device *device, const Scene *scene)
{
    size_t bytes = array_bytes(&scene->instances);
    Instance *instances = memcpy(allocate(bytes, 1), scene->instances.items, bytes);
    if (scene->features & FEATURE_INSTANCES) {
        resident->obbs = instance_grid_build(device, scene, instances);
        resident->view.obbs =
            upload_for_frame(resident, device, &resident->obbs, sizeof resident->obbs);
    }
    resident->view.instances = upload_for_frame(resident, device, instances, bytes);
    release(instances);
}

static void release_frame(DeviceScene *resident, Device *device)
{
    while (resident->buffers.count > 0) {
        device_release(device, resident->buffers.items[--resident->buffers.count]);
    }
    release_geometry(device, &resident->obbs);
    resident->obbs = (Geometry){0};
    resident->view = (SceneView){0};
}

#define UPLOAD(array) upload_for_frame(resident, device, (array)->items, array_bytes(array))

void device_scene_load(DeviceScene *resident, Device *device, const Scene *scene)
{
    release_frame(resident, device);
    load_geometries(resident, device, scene);
    load_instances(resident, device, scene);
    load_textures(resident, device, scene);
    if ((scene->features & FEATURE_SORTING) && !resident->albedo_tables) {
        resident->albedo_tables =
            device_upload(device, albedo_tables(), ALBEDO_FLOAT_COUNT * sizeof(float));
    }
    SceneView *view = &resident->view;
    const BakedGeometry *world = scene->geometries.items[0];
    view->features = scene->features;
    view->first_world_surface = scene->instances.items[WORLD_INSTANCE].first_surface;
    view->loose = UPLOAD(&world->loose);
    view->loose_count = (uint32_t)world->loose.count;
    view->surfaces = UPLOAD(&scene->surfaces);
    view->own_spaces = UPLOAD(&scene->own_spaces);
    view->materials = UPLOAD(&scene->materials);
    view->has_solid_textures = scene->has_solid_textures;
    view->volumes = UPLOAD(&scene->volumes);
    view->albedo_tables = resident->albedo_tables;
    view->shade_kinds = scene->shade_kinds;
    view->lights.tables = UPLOAD(&scene->light_tables);
    view->lights.placed = UPLOAD(&scene->lights);
    view->lights.points = UPLOAD(&scene->point_lights);
    view->lights.point_count = (uint32_t)scene->point_lights.count;
    view->lights.tree = UPLOAD(&scene->light_tree);
    view->lights.distant = UPLOAD(&scene->distant_lights);
    view->lights.distant_count = (uint32_t)scene->distant_lights.count;
}

void device_scene_free(DeviceScene *resident, Device *device)
{
    release_frame(resident, device);
    keep_only(&resident->images, device, (Residents){0});
    keep_only(&resident->geometries, device, (Residents){0});
    device_release(device, resident->albedo_tables);
    array_free(&resident->buffers);
}
