/* Validates a glTF's references and sizes against the specification, before assimp uses them. */
#include <math.h>

#include "src/base/memory.h"
#include "src/import/gltf/gltf_document.h"
#include "src/import/mesh/mesh_builder.h"

#define DRACO "KHR_draco_mesh_compression"

/* A bound on Draco's compression, which seldom reaches one bit for a corner. */
enum { MAX_DRACO_VALUES_A_BYTE = 1024 };

/* NaN, which fails every comparison, unless the member is absent or a possible size. */
static double size_member(const Json *object, const char *key)
{
    double size = json_number(object, key, 0);
    return size >= 0 && size <= UINT32_MAX && size == floor(size) ? size : (double)NAN;
}

/* assimp passes over a size that is written as 12.0 or "12", and goes on with another. */
static bool check_sizes(const Gltf *gltf, const Json *json)
{
    const char *const keys[] = {"count", "byteOffset", "byteLength", "byteStride", "componentType"};
    const char *key = json->key ? json->key : "";
    bool is_read_rightly = json->is_digits || (json->kind == JSON_NUMBER && json->number == 0);
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        if (strcmp(key, keys[i]) == 0 && !is_read_rightly) {
            return gltf_fail(gltf, json, "'%s' must be written as a whole number", key);
        }
    }
    for (size_t i = 0; strcmp(key, "extras") != 0 && i < json->children.count; i++) {
        if (!check_sizes(gltf, &json->children.items[i])) {
            return false;
        }
    }
    return true;
}

static bool check_reference(const Gltf *gltf, const Json *index, const char *list,
                            const Json **item)
{
    *item = index->kind == JSON_NUMBER && index->number == floor(index->number)
                ? gltf_item(gltf, list, index->number)
                : NULL;
    return *item ||
           gltf_fail(gltf, index,
                     "an index into '%s' is out of range: the file has %zu, counted from 0", list,
                     json_count(json_member(&gltf->root, list)));
}

static bool check_member(const Gltf *gltf, const Json *object, const char *key, const char *list,
                         const Json **item)
{
    const Json *index = json_member(object, key);
    return index ? check_reference(gltf, index, list, item)
                 : gltf_fail(gltf, object, "'%s' is missing", key);
}

static bool check_view(const Gltf *gltf, const Json *view)
{
    const Json *buffer = NULL;
    if (!check_member(gltf, view, "buffer", "buffers", &buffer)) {
        return false;
    }
    return size_member(view, "byteOffset") + size_member(view, "byteLength") <=
               size_member(buffer, "byteLength") ||
           gltf_fail(gltf, view, "a buffer view runs past the end of its buffer");
}

/* `user` has a "bufferView" and may have a "byteOffset". */
static bool check_span(const Gltf *gltf, const Json *user, double count, size_t element_size)
{
    const Json *view = NULL;
    if (!check_member(gltf, user, "bufferView", "bufferViews", &view)) {
        return false;
    }
    double size = (double)element_size;
    double stride = size_member(view, "byteStride");
    stride = stride == 0 ? size : stride;
    return (stride >= size && size_member(user, "byteOffset") + (count - 1) * stride + size <=
                                  size_member(view, "byteLength")) ||
           gltf_fail(gltf, user,
                     "an accessor declares %.0f values, more than its buffer view holds", count);
}

static size_t component_count(const Json *accessor)
{
    const char *const types[] = {"SCALAR", "VEC2", "VEC3", "VEC4"};
    for (size_t i = 0; i < COUNT_OF(types); i++) {
        if (strcmp(json_string(accessor, "type", ""), types[i]) == 0) {
            return i + 1;
        }
    }
    return 0;
}

/* assimp packs a sparse accessor's values, but goes on reading them by the view's stride. */
static bool check_sparse(const Gltf *gltf, const Json *accessor, size_t element_size)
{
    const Json *sparse = json_member(accessor, "sparse");
    if (!sparse) {
        return true;
    }
    if (size_member(gltf_follow(gltf, accessor, "bufferView", "bufferViews"), "byteStride") >
        (double)element_size) {
        return gltf_fail(gltf, sparse, "a sparse accessor into interleaved data is not supported");
    }
    const Json *indices = json_member(sparse, "indices");
    double count = size_member(sparse, "count");
    if (!(count >= 1)) {
        return gltf_fail(gltf, sparse, "a sparse accessor needs a count of at least 1");
    }
    if (gltf_component_size(indices) == 0) {
        return gltf_fail(gltf, sparse, "a sparse accessor's indices have no known type");
    }
    return check_span(gltf, indices, count, gltf_component_size(indices)) &&
           check_span(gltf, json_member(sparse, "values"), count, element_size);
}

static bool is_width_right(const char *use, size_t width)
{
    if (strncmp(use, "COLOR", 5) == 0) {
        return width >= 3;
    }
    if (strncmp(use, "TEXCOORD", 8) == 0) {
        return width == 2;
    }
    if (strncmp(use, "POSITION", 8) == 0 || strncmp(use, "NORMAL", 6) == 0) {
        return width == 3;
    }
    return strcmp(use, "indices") != 0 || width == 1;
}

/* An accessor without a view of its own is compressed or sparse, and may have `most` values. */
static bool check_accessor(const Gltf *gltf, const Json *index, double most)
{
    const Json *accessor = NULL;
    if (!check_reference(gltf, index, "accessors", &accessor)) {
        return false;
    }
    const char *use = index->key ? index->key : "";
    size_t element_size = component_count(accessor) * gltf_component_size(accessor);
    if (element_size == 0 || !is_width_right(use, component_count(accessor))) {
        return gltf_fail(gltf, accessor, "the accessor's type does not suit '%s'", use);
    }
    double count = size_member(accessor, "count");
    if (!(count >= 1 && count <= MESH_MAX_VALUES)) {
        return gltf_fail(gltf, accessor,
                         "an accessor's count must be from 1 to the limit of a billion");
    }
    if (json_member(accessor, "bufferView")) {
        return check_span(gltf, accessor, count, element_size) &&
               check_sparse(gltf, accessor, element_size);
    }
    if (!(count <= most)) {
        return gltf_fail(gltf, accessor,
                         "an accessor declares %.0f values, more than the file holds", count);
    }
    return check_sparse(gltf, accessor, element_size);
}

static bool check_primitive(const Gltf *gltf, const Json *primitive)
{
    const Json *packed =
        gltf_follow(gltf, gltf_extension(primitive, DRACO), "bufferView", "bufferViews");
    double most = packed ? MAX_DRACO_VALUES_A_BYTE * size_member(packed, "byteLength")
                         : (double)gltf->contents->size;
    const Json *attributes = json_member(primitive, "attributes");
    const Json *indices = json_member(primitive, "indices");
    if (!json_member(attributes, "POSITION")) {
        return gltf_fail(gltf, primitive, "a primitive has no POSITION");
    }
    for (size_t i = 0; i < json_count(attributes); i++) {
        if (!check_accessor(gltf, &attributes->children.items[i], most)) {
            return false;
        }
    }
    if (indices && !check_accessor(gltf, indices, most)) {
        return false;
    }
    double mode = json_number(primitive, "mode", GLTF_TRIANGLES);
    double fewest = mode == GLTF_POINTS ? 1 : mode < GLTF_TRIANGLES ? 2 : 3;
    if (mode < GLTF_POINTS || mode > GLTF_TRIANGLE_FAN || mode != floor(mode)) {
        return gltf_fail(gltf, primitive, "a primitive has the unknown mode %g", mode);
    }
    return gltf_corner_count(gltf, primitive) >= fewest ||
           gltf_fail(gltf, primitive, "a primitive has too few vertices for its mode");
}

static bool check_each(const Gltf *gltf, const Json *list,
                       bool (*check)(const Gltf *, const Json *))
{
    for (size_t i = 0; i < json_count(list); i++) {
        if (!check(gltf, &list->children.items[i])) {
            return false;
        }
    }
    return true;
}

/* Nodes must form trees: assimp copies a node for each path to it, and recurses without a limit. */
static bool check_nodes(const Gltf *gltf, const Json *indices, bool *is_placed, int depth)
{
    for (size_t i = 0; i < json_count(indices); i++) {
        const Json *index = &indices->children.items[i];
        const Json *node = NULL;
        if (!check_reference(gltf, index, "nodes", &node)) {
            return false;
        }
        if (is_placed[(size_t)index->number]) {
            return gltf_fail(gltf, index, "node %.0f has two parents, or contains itself",
                             index->number);
        }
        if (depth == MODEL_MAX_DEPTH) {
            return gltf_fail(gltf, index, "nodes are nested deeper than the limit of %d",
                             MODEL_MAX_DEPTH);
        }
        is_placed[(size_t)index->number] = true;
        const Json *mesh = gltf_follow(gltf, node, "mesh", "meshes");
        if (!check_each(gltf, json_member(mesh, "primitives"), check_primitive) ||
            !check_nodes(gltf, json_member(node, "children"), is_placed, depth + 1)) {
            return false;
        }
    }
    return true;
}

static bool check_scene(const Gltf *gltf)
{
    const Json *scene = gltf_item(gltf, "scenes", 0);
    const Json *chosen = json_member(&gltf->root, "scene");
    if (chosen && !check_reference(gltf, chosen, "scenes", &scene)) {
        return false;
    }
    if (!scene) {
        return gltf_fail(gltf, &gltf->root, "the file has no scene");
    }
    bool *is_placed = allocate(json_count(json_member(&gltf->root, "nodes")), sizeof(bool));
    bool ok = check_nodes(gltf, json_member(scene, "nodes"), is_placed, 0);
    release(is_placed);
    return ok;
}

/* assimp takes it for granted that a media type has a '/'. */
static bool check_image(const Gltf *gltf, const Json *image)
{
    const char *uri = json_string(image, "uri", "");
    const char *types[] = {json_string(image, "mimeType", ""),
                           strncmp(uri, "data:", 5) == 0 ? uri + 5 : ""};
    for (size_t i = 0; i < COUNT_OF(types); i++) {
        size_t length = i == 0 ? strlen(types[i]) : strcspn(types[i], ";,");
        if (length > 0 && !memchr(types[i], '/', length)) {
            return gltf_fail(gltf, image, "an image's media type must be such as image/png");
        }
    }
    return true;
}

static bool is_absent_or_a_pair(const Json *json)
{
    return !json || (json->kind == JSON_ARRAY && json_count(json) == 2 &&
                     json->children.items[0].kind == JSON_NUMBER &&
                     json->children.items[1].kind == JSON_NUMBER);
}

/* assimp reads both numbers of a pair unchecked, wherever in a material it stands. */
static bool check_texture_transforms(const Gltf *gltf, const Json *json)
{
    const Json *transform = json_member(json, "KHR_texture_transform");
    if (!is_absent_or_a_pair(json_member(transform, "offset")) ||
        !is_absent_or_a_pair(json_member(transform, "scale"))) {
        return gltf_fail(gltf, transform, "a texture's offset and scale must each be two numbers");
    }
    return check_each(gltf, json, check_texture_transforms);
}

/* An unsupported material extension only simplifies the shading, but any other may change the
 * geometry. */
static bool check_required_extension(const Gltf *gltf, const Json *name)
{
    const char *const prefixes[] = {DRACO, "KHR_mesh_quantization", "KHR_texture_transform",
                                    "KHR_materials_", "KHR_lights_"};
    const char *text = name->string ? name->string : "";
    for (size_t i = 0; i < COUNT_OF(prefixes); i++) {
        if (strncmp(text, prefixes[i], strlen(prefixes[i])) == 0) {
            return true;
        }
    }
    return gltf_fail(gltf, name, "the extension '%s' is not supported; export the file without it",
                     text);
}

bool gltf_check(const Gltf *gltf)
{
    return check_each(gltf, json_member(&gltf->root, "extensionsRequired"),
                      check_required_extension) &&
           check_each(gltf, json_member(&gltf->root, "buffers"), check_sizes) &&
           check_each(gltf, json_member(&gltf->root, "bufferViews"), check_sizes) &&
           check_each(gltf, json_member(&gltf->root, "accessors"), check_sizes) &&
           check_each(gltf, json_member(&gltf->root, "bufferViews"), check_view) &&
           check_each(gltf, json_member(&gltf->root, "images"), check_image) &&
           check_each(gltf, json_member(&gltf->root, "materials"), check_texture_transforms) &&
           check_scene(gltf);
}
