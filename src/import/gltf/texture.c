/* Textures: their images, samplers and transforms. */
#include <math.h>

#include "src/base/runtime.h"
#include "src/import/file_hash.h"
#include "src/import/gltf/buffers.h"
#include "src/import/gltf/parts.h"
#include "src/import/gltf/uri.h"

enum { OPENGL_NEAREST = 9728, OPENGL_CLAMP_TO_EDGE = 33071, OPENGL_MIRRORED_REPEAT = 33648 };

static MeshWrap read_wrap(Gltf *gltf, json_t *sampler, const char *key)
{
    double mode = gltf_number(gltf, sampler, key, 0);
    return mode == OPENGL_CLAMP_TO_EDGE     ? MESH_CLAMP
           : mode == OPENGL_MIRRORED_REPEAT ? MESH_MIRROR
                                            : MESH_REPEAT;
}

/* KHR_texture_transform works on coordinates whose v runs down the image. Flipping v before and
 * after leaves the scale and the rotation as they are, and changes only the offset. */
static void read_transform(Gltf *gltf, json_t *transform, MeshMap *map)
{
    double offset[2] = {0, 0};
    double scale[2] = {1, 1};
    gltf_numbers(gltf, transform, "offset", offset, 2);
    gltf_numbers(gltf, transform, "scale", scale, 2);
    double angle = remainder(gltf_number(gltf, transform, "rotation", 0), 2 * M_PI);
    map->rotation = (float)angle;
    map->offset[0] = narrow_to_float(offset[0] + scale[1] * sin(angle));
    map->offset[1] = narrow_to_float(1 - offset[1] - scale[1] * cos(angle));
    for (int i = 0; i < 2; i++) {
        map->scale[i] = narrow_to_float(scale[i]);
        if (!isfinite(map->scale[i]) || !isfinite(map->offset[i])) {
            gltf_set_error(gltf, transform, NULL, "the scale or the offset is too large");
        }
    }
}

/* The texture's own source is the fallback for an extension's. MESH_NONE if neither will do. */
static uint32_t choose_image(Gltf *gltf, json_t *texture)
{
    static const char *const undecodable[] = {"KHR_texture_basisu", "EXT_texture_avif",
                                              "MSFT_texture_dds"};
    json_t *images = gltf_list(gltf, "images");
    uint32_t image =
        gltf_index(gltf, gltf_extension(gltf, texture, "EXT_texture_webp"), "source", images);
    image = image != MESH_NONE ? image : gltf_index(gltf, texture, "source", images);
    for (size_t i = 0; image == MESH_NONE && i < COUNT_OF(undecodable); i++) {
        if (gltf_extension(gltf, texture, undecodable[i])) {
            gltf_warn(gltf,
                      "ignored the images of %s, which is not supported; export them as PNG, JPEG "
                      "or WebP",
                      undecodable[i]);
        }
    }
    return image;
}

/* Finds an embedded image's bytes. Those of a data URI are the model's at once; those of a buffer
 * view wait for gltf_keep_images. */
static void find_embedded(Gltf *gltf, json_t *json, uint32_t index)
{
    ModelImage *image = &gltf->model->images.items[index];
    Bytes *view = &gltf->image_views[index];
    if (image->bytes || view->bytes) {
        return;
    }
    if (gltf_string(gltf, json, "uri", NULL)) {
        image->bytes = gltf_decode_data_uri(gltf, json, &image->size);
    } else if (gltf_view_bytes(gltf, json, view)) {
        image->size = view->size;
        gltf_claim(gltf, json, (double)view->size);
    }
}

static void find_image(Gltf *gltf, uint32_t index, MeshMap *map)
{
    json_t *images = gltf_list(gltf, "images");
    json_t *json = json_array_get(images, index);
    const char *uri = gltf_string(gltf, json, "uri", NULL);
    if (uri && !is_data_uri(uri)) {
        map->path = gltf_find_file(gltf, uri);
        if (!map->path) {
            gltf_warn(gltf, "cannot find the image '%s'", uri);
        }
        return;
    }
    if (!uri && !gltf_follow(gltf, json, "bufferView", "bufferViews")) {
        gltf_warn(gltf, "ignored images[%u], which has no URI and no buffer view", index);
        return;
    }
    if (!gltf->image_views) {
        gltf->image_views = gltf_temporary(gltf, json_array_size(images), sizeof(Bytes));
        for (size_t i = 0; i < json_array_size(images); i++) {
            array_push(&gltf->model->images, (ModelImage){0});
        }
    }
    find_embedded(gltf, json, index);
    map->path = format_text("%s#images[%u]", gltf->contents->path, index);
    map->image = index;
    map->embedded = ""; /* until gltf_keep_images */
}

void gltf_read_map(Gltf *gltf, json_t *texture_info, MeshMap *map)
{
    /* Some exporters write an index of -1 for no texture. */
    if (gltf_number(gltf, texture_info, "index", -1) == -1) {
        return;
    }
    json_t *texture = gltf_follow(gltf, texture_info, "index", "textures");
    json_t *transform = gltf_extension(gltf, texture_info, "KHR_texture_transform");
    size_t uv_set =
        gltf_size(gltf, transform, "texCoord", gltf_size(gltf, texture_info, "texCoord", 0));
    if (uv_set >= MESH_UV_SETS) {
        gltf_warn(gltf, "ignored the maps on TEXCOORD_%zu, which is past the limit of %d sets",
                  uv_set, MESH_UV_SETS);
        return;
    }
    json_t *sampler = gltf_follow(gltf, texture, "sampler", "samplers");
    map->uv_set = (uint32_t)uv_set;
    map->wrap[0] = read_wrap(gltf, sampler, "wrapS");
    map->wrap[1] = read_wrap(gltf, sampler, "wrapT");
    map->nearest = gltf_number(gltf, sampler, "magFilter", 0) == OPENGL_NEAREST;
    map->is_as_stored = true;
    read_transform(gltf, transform, map);
    uint32_t image = choose_image(gltf, texture);
    if (image != MESH_NONE) {
        find_image(gltf, image, map);
    }
}

/* The copy lets the rest of the buffer go, and has the zero that decoders want after it. */
static void keep_image(void *argument, size_t i)
{
    const Gltf *gltf = argument;
    ModelImage *image = &gltf->model->images.items[i];
    if (gltf->image_views[i].bytes) {
        image->bytes = reallocate(NULL, image->size + 1, 1);
        memcpy(image->bytes, gltf->image_views[i].bytes, image->size);
        image->bytes[image->size] = '\0';
    }
    image->hash = image->bytes ? file_hash(image->bytes, image->size) : 0;
}

void gltf_keep_images(Gltf *gltf)
{
    const Model *model = gltf->model;
    parallel_for(model->images.count, keep_image, gltf);
    for (size_t i = 0; i < gltf->rig->materials.count; i++) {
        for (int j = 0; j < MESH_MAP_COUNT; j++) {
            MeshMap *map = mesh_material_map(&gltf->rig->materials.items[i], j);
            if (map->embedded) {
                map->embedded = model->images.items[map->image].bytes;
                map->embedded_size = model->images.items[map->image].size;
                map->embedded_hash = model->images.items[map->image].hash;
            }
        }
    }
}
