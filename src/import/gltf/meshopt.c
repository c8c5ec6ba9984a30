#include "src/import/gltf/meshopt.h"

#include <dlfcn.h>
#include <meshoptimizer.h>

#include "src/import/gltf/buffers.h"
#include "src/import/gltf/meshopt_khr.h"

typedef __typeof__(meshopt_decodeVertexBuffer) Decoder;
typedef __typeof__(meshopt_decodeFilterOct) Filter;

enum { ATTRIBUTES, TRIANGLES, INDICES, MODE_COUNT };
enum { NO_FILTER, OCTAHEDRAL, QUATERNION, EXPONENTIAL, COLOR, FILTER_COUNT };

static const char *const MODES[] = {"ATTRIBUTES", "TRIANGLES", "INDICES"};
static const char *const DECODERS[] = {"meshopt_decodeVertexBuffer", "meshopt_decodeIndexBuffer",
                                       "meshopt_decodeIndexSequence"};
static const char *const FILTERS[] = {"NONE", "OCTAHEDRAL", "QUATERNION", "EXPONENTIAL", "COLOR"};
static const char *const LIBRARY_FILTERS[FILTER_COUNT] = {[OCTAHEDRAL] = "meshopt_decodeFilterOct",
                                                          [QUATERNION] = "meshopt_decodeFilterQuat",
                                                          [EXPONENTIAL] =
                                                              "meshopt_decodeFilterExp"};

/* No stream expands by more: at best, 256 bytes of attributes take two bits. */
enum { LARGEST_RATIO = 1024 };

typedef struct {
    Bytes source;
    size_t count, stride;
    size_t mode, filter;
} Stream;

json_t *gltf_meshopt_extension(Gltf *gltf, json_t *object)
{
    json_t *extension = gltf_extension(gltf, object, "KHR_meshopt_compression");
    return extension ? extension : gltf_extension(gltf, object, "EXT_meshopt_compression");
}

/* The library asserts these rules, so breaking one would abort. */
static bool has_valid_layout(const Stream *stream)
{
    size_t stride = stream->stride;
    if (stream->mode != ATTRIBUTES) {
        return (stride == 2 || stride == 4) && stream->filter == NO_FILTER &&
               (stream->mode == INDICES || stream->count % 3 == 0);
    }
    switch (stream->filter) {
    case OCTAHEDRAL:
    case COLOR:
        return stride == 4 || stride == 8;
    case QUATERNION:
        return stride == 8;
    default:
        return stride > 0 && stride <= MESHOPT_MAX_STRIDE && stride % 4 == 0;
    }
}

static bool read_stream(Gltf *gltf, json_t *extension, Stream *stream)
{
    stream->count = gltf_size(gltf, extension, "count", 0);
    stream->stride = gltf_size(gltf, extension, "byteStride", 0);
    stream->mode = gltf_choice(gltf, extension, "mode", MODES, MODE_COUNT);
    stream->filter = gltf_choice(gltf, extension, "filter", FILTERS, FILTER_COUNT);
    if (!gltf_buffer_range(gltf, extension, &stream->source)) {
        return false;
    }
    if (!has_valid_layout(stream)) {
        return gltf_fail(gltf, extension, NULL,
                         "the stride, count, mode and filter do not go together");
    }
    if (stream->count * stream->stride > LARGEST_RATIO * stream->source.size) {
        return gltf_fail(gltf, extension, "count", "%zu elements are more than %zu bytes can hold",
                         stream->count, stream->source.size);
    }
    return gltf_claim(gltf, extension, (double)(stream->count * stream->stride));
}

/* The library stays loaded, so only the first call takes any time. */
static void *find_function(Gltf *gltf, const char *name)
{
    void *library = dlopen(MESHOPT_LIBRARY, RTLD_NOW | RTLD_LOCAL);
    void *function = library ? dlsym(library, name) : NULL;
    if (!function) {
        error_set(gltf->error, STATUS_MACHINE,
                  "%s: this file needs meshoptimizer; install " MESHOPT_LIBRARY " (%s)",
                  gltf->contents->path, dlerror());
        gltf->has_failed = true;
    }
    return function;
}

static bool decode(Gltf *gltf, const Stream *stream, uint8_t *target)
{
    Bytes source = stream->source;
    if (stream->mode == ATTRIBUTES && source.size > 0 && source.bytes[0] == MESHOPT_VERSION_1) {
        return decode_attributes_v1(target, stream->count, stream->stride, source.bytes,
                                    source.size);
    }
    Decoder *decoder = find_function(gltf, DECODERS[stream->mode]);
    return decoder &&
           decoder(target, stream->count, stream->stride, source.bytes, source.size) == 0;
}

bool gltf_decompress_view(Gltf *gltf, json_t *extension, Bytes *view)
{
    Stream stream;
    if (!read_stream(gltf, extension, &stream)) {
        return false;
    }
    uint8_t *target = gltf_temporary(gltf, stream.count, stream.stride);
    if (!decode(gltf, &stream, target)) {
        return gltf_fail(gltf, extension, NULL, "the compressed data is cut off or damaged");
    }
    Filter *filter = stream.filter == COLOR ? decode_color_filter : NULL;
    if (LIBRARY_FILTERS[stream.filter]) {
        filter = find_function(gltf, LIBRARY_FILTERS[stream.filter]);
    }
    if (filter) {
        filter(target, stream.count, stream.stride);
    }
    *view = (Bytes){target, stream.count * stream.stride};
    return !gltf->has_failed;
}
