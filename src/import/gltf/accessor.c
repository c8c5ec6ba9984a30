#include "src/import/gltf/accessor.h"

#include "src/import/gltf/buffers.h"

enum { MAX_COUNT = 1000 * 1000 * 1000, MIN_UNSTORED_COUNT = 4096 };

size_t component_size(ComponentType type)
{
    return type <= GLTF_UNSIGNED_BYTE ? 1 : type <= GLTF_UNSIGNED_SHORT ? 2 : 4;
}

static ComponentType read_component_type(Gltf *gltf, json_t *object, ComponentType last)
{
    size_t type = gltf_size(gltf, object, "componentType", 0);
    if (type < GLTF_BYTE || type > last) {
        gltf_set_error(gltf, object, "componentType", "this must be from %d to %d", GLTF_BYTE,
                       last);
        return last;
    }
    return (ComponentType)type;
}

/* The first of `count` elements in the object's view; NULL after an error. */
static const uint8_t *find_elements(Gltf *gltf, json_t *object, size_t count, size_t size,
                                    size_t stride)
{
    size_t offset = gltf_size(gltf, object, "byteOffset", 0);
    Bytes view;
    if (!gltf_view_bytes(gltf, object, &view)) {
        return NULL;
    }
    /* Optimizers leave accessors of no elements, whose offsets lie past their emptied view. */
    if (count == 0) {
        return view.bytes;
    }
    size_t end = offset + (count - 1) * stride + size;
    if (end > view.size) {
        gltf_set_error(gltf, object, NULL,
                       "its %zu elements end at byte %zu of a buffer view that holds %zu", count,
                       end, view.size);
        return NULL;
    }
    return view.bytes + offset;
}

static inline uint32_t load_whole(const uint8_t *bytes, size_t size)
{
    uint32_t word = 0;
    uint16_t half = 0;
    switch (size) {
    case 1:
        return *bytes;
    case 2:
        memcpy(&half, bytes, sizeof half);
        return half;
    default:
        memcpy(&word, bytes, sizeof word);
        return word;
    }
}

static uint32_t sparse_index(const Accessor *accessor, size_t i)
{
    size_t size = component_size(accessor->sparse_index_type);
    return load_whole(accessor->sparse_indices + i * size, size);
}

static size_t element_size(const Accessor *accessor)
{
    return accessor->width * component_size(accessor->type);
}

static void read_sparse(Gltf *gltf, json_t *sparse, Accessor *accessor)
{
    json_t *indices = gltf_object(gltf, sparse, "indices");
    json_t *values = gltf_object(gltf, sparse, "values");
    size_t count = gltf_size(gltf, sparse, "count", 0);
    if (!gltf_require(gltf, sparse, "count") || !gltf_require(gltf, sparse, "indices") ||
        !gltf_require(gltf, sparse, "values")) {
        return;
    }
    if (count > accessor->count) {
        gltf_set_error(gltf, sparse, "count", "this is more than the accessor's count");
        return;
    }
    accessor->sparse_count = (uint32_t)count;
    accessor->sparse_index_type = read_component_type(gltf, indices, GLTF_UNSIGNED_INT);
    size_t index_size = component_size(accessor->sparse_index_type);
    accessor->sparse_indices = find_elements(gltf, indices, count, index_size, index_size);
    accessor->sparse_values =
        find_elements(gltf, values, count, element_size(accessor), element_size(accessor));
    for (size_t i = 0; accessor->sparse_indices && i < count; i++) {
        if (sparse_index(accessor, i) >= accessor->count) {
            gltf_set_error(gltf, indices, NULL, "index %zu is out of range", i);
            return;
        }
    }
}

static void read_dense(Gltf *gltf, json_t *view, Accessor *accessor)
{
    size_t size = element_size(accessor);
    size_t stride = gltf_size(gltf, view, "byteStride", 0);
    accessor->stride = stride > 0 ? stride : size;
    if (accessor->stride < size || accessor->stride > UINT16_MAX) {
        gltf_set_error(gltf, view, "byteStride", "this does not suit elements of %zu bytes", size);
        return;
    }
    accessor->bytes = find_elements(gltf, accessor->json, accessor->count, size, accessor->stride);
}

Accessor gltf_accessor(Gltf *gltf, json_t *object, const char *key, uint32_t least, uint32_t most)
{
    static const char *const types[] = {"SCALAR", "VEC2", "VEC3", "VEC4", "MAT2", "MAT3", "MAT4"};
    static const uint32_t widths[] = {1, 2, 3, 4, 4, 9, 16};
    json_t *json = gltf_follow(gltf, object, key, "accessors");
    if (!json || !gltf_require(gltf, json, "count") || !gltf_require(gltf, json, "type")) {
        return (Accessor){0};
    }
    size_t type = gltf_choice(gltf, json, "type", types, COUNT_OF(types));
    size_t count = gltf_size(gltf, json, "count", 0);
    Accessor accessor = {.json = json, .count = (uint32_t)count, .width = widths[type]};
    accessor.type = read_component_type(gltf, json, GLTF_FLOAT);
    accessor.is_normalized = gltf_bool(gltf, json, "normalized", false);
    if (accessor.width < least || accessor.width > most) {
        gltf_set_error(gltf, object, key, "this cannot be an accessor of type %s", types[type]);
    }
    if (count > MAX_COUNT) {
        gltf_set_error(gltf, json, "count", "%zu elements pass the limit of a billion", count);
    }
    json_t *view = gltf_follow(gltf, json, "bufferView", "bufferViews");
    if (view) {
        read_dense(gltf, view, &accessor);
    }
    json_t *sparse = gltf_object(gltf, json, "sparse");
    if (sparse) {
        read_sparse(gltf, sparse, &accessor);
    }
    return gltf->has_failed ? (Accessor){0} : accessor;
}

bool gltf_check_count(Gltf *gltf, const Accessor *accessor)
{
    if (!accessor->bytes && accessor->count > MIN_UNSTORED_COUNT + gltf->input_size) {
        return gltf_fail(gltf, accessor->json, "count",
                         "%u elements without a buffer view are more than the file holds",
                         accessor->count);
    }
    return !gltf->has_failed;
}

/* A normalized integer stands for its share of its type's largest value. */
static inline float load_float(const uint8_t *bytes, ComponentType type, bool is_normalized)
{
    uint32_t bits = load_whole(bytes, component_size(type));
    float value = 0;
    switch (type) {
    case GLTF_BYTE:
        value = (float)(int8_t)bits / (is_normalized ? INT8_MAX : 1);
        return is_normalized && value < -1 ? -1 : value;
    case GLTF_UNSIGNED_BYTE:
        return (float)bits / (is_normalized ? UINT8_MAX : 1);
    case GLTF_SHORT:
        value = (float)(int16_t)bits / (is_normalized ? INT16_MAX : 1);
        return is_normalized && value < -1 ? -1 : value;
    case GLTF_UNSIGNED_SHORT:
        return (float)bits / (is_normalized ? UINT16_MAX : 1);
    case GLTF_INT:
        return (float)(int32_t)bits / (is_normalized ? (float)INT32_MAX : 1);
    case GLTF_UNSIGNED_INT:
        return (float)bits / (is_normalized ? (float)UINT32_MAX : 1);
    default:
        memcpy(&value, &bits, sizeof value);
        return value;
    }
}

static void load_element(const Accessor *accessor, const uint8_t *bytes, float *target,
                         size_t width)
{
    size_t size = component_size(accessor->type);
    for (size_t i = 0; i < width && i < accessor->width; i++) {
        target[i] = load_float(bytes + i * size, accessor->type, accessor->is_normalized);
    }
}

static int compare_indices(const void *a, const void *b)
{
    uint32_t x = *(const uint32_t *)a;
    uint32_t y = *(const uint32_t *)b;
    return (x > y) - (x < y);
}

/* Where an element is in a selection; past its count if it is not there. */
static size_t position_in(Selection selection, uint32_t index)
{
    if (!selection.indices) {
        return index;
    }
    const uint32_t *found =
        bsearch(&index, selection.indices, selection.count, sizeof index, compare_indices);
    return found ? (size_t)(found - selection.indices) : selection.count;
}

float *accessor_floats(const Accessor *accessor, Selection selection, size_t width)
{
    size_t size = width * sizeof(float);
    float *values = allocate(selection.count, size);
    bool is_packed =
        accessor->type == GLTF_FLOAT && accessor->width == width && accessor->stride == size;
    if (accessor->bytes && is_packed && !selection.indices) {
        memcpy(values, accessor->bytes, selection.count * size);
    } else if (accessor->bytes) {
        for (size_t i = 0; i < selection.count; i++) {
            size_t index = selection.indices ? selection.indices[i] : i;
            load_element(accessor, accessor->bytes + index * accessor->stride, values + i * width,
                         width);
        }
    }
    for (size_t i = 0; i < accessor->sparse_count; i++) {
        size_t position = position_in(selection, sparse_index(accessor, i));
        if (position < selection.count) {
            load_element(accessor, accessor->sparse_values + i * element_size(accessor),
                         values + position * width, width);
        }
    }
    return values;
}

uint32_t *accessor_indices(const Accessor *accessor)
{
    uint32_t *indices = allocate(accessor->count, sizeof *indices);
    size_t size = component_size(accessor->type);
    for (size_t i = 0; accessor->bytes && i < accessor->count; i++) {
        indices[i] = load_whole(accessor->bytes + i * accessor->stride, size);
    }
    for (size_t i = 0; i < accessor->sparse_count; i++) {
        indices[sparse_index(accessor, i)] = load_whole(accessor->sparse_values + i * size, size);
    }
    return indices;
}
