/* A progressive JPEG takes four times as long to decode as a baseline one, since each of its ten or
 * so scans passes over the whole image. Here they run as a pipeline. Each scan is made a file of
 * its own, with a decoder of its own. The decoders share their arrays of coefficients, through the
 * hooks of libjpeg's memory manager, and each keeps a row behind the scans before it. */
#include "src/import/image/jpeg_scans.h"

#include <sched.h>
#include <setjmp.h>
#include <stdlib.h>

#include "src/base/array.h"
#include "src/base/runtime.h"

enum { MAX_SCANS = 32, MAX_TABLE_BYTES = 1 << 16, MAX_PLANES = 4 };
enum { MARKER = 0xFF, START_OF_SCAN = 0xDA, LAST_RESTART = JPEG_RST0 + 7 };

typedef ARRAY(uint8_t) Stream;

/* The coefficients of one component. */
typedef struct {
    JDIMENSION width, height; /* in blocks */
    JBLOCKROW blocks;         /* from calloc, as is the next */
    JBLOCKARRAY rows;
} Plane;

typedef struct Pipeline Pipeline;

typedef struct {
    Pipeline *pipeline;
    Stream stream;
    struct jpeg_decompress_struct jpeg;
    struct jpeg_error_mgr handlers;
    jmp_buf escape;
    int plane_count;
    _Atomic JDIMENSION rows_done; /* rows of iMCUs, which are the same in every scan */
    bool is_whole;
} Scan;

struct Pipeline {
    const JpegLibrary *library;
    j_decompress_ptr header;
    Plane planes[MAX_PLANES];
    Scan scans[MAX_SCANS];
    size_t scan_count;
};

static void append(Stream *stream, const uint8_t *bytes, size_t size)
{
    memcpy(array_extend(stream, size), bytes, size);
}

/* In a scan's data, 0xFF comes only before a stuffed 0 or as a restart marker. */
static size_t find_marker(Bytes file, size_t at)
{
    while (at < file.size) {
        const uint8_t *found = memchr(file.start + at, MARKER, file.size - at);
        at = found ? (size_t)(found - file.start) : file.size;
        uint32_t code = byte_at(file, at + 1);
        if (code != 0 && code != MARKER && (code < JPEG_RST0 || code > LAST_RESTART)) {
            return at;
        }
        at++;
    }
    return file.size;
}

/* A scan's file has the frame's header and the tables so far, then the scan. */
static bool split_scans(Pipeline *pipeline, Bytes file)
{
    Stream tables = {0};
    append(&tables, file.start, 2);
    size_t at = find_marker(file, 2);
    while (byte_at(file, at + 1) != JPEG_EOI && pipeline->scan_count < MAX_SCANS &&
           tables.count < MAX_TABLE_BYTES) {
        uint32_t code = byte_at(file, at + 1);
        size_t end = find_marker(file, at + 2 + big_endian_at(file, at + 2, 2));
        if (end == file.size) {
            break;
        }
        if (code == START_OF_SCAN) {
            Stream *stream = &pipeline->scans[pipeline->scan_count++].stream;
            append(stream, tables.items, tables.count);
            append(stream, file.start + at, end - at);
            append(stream, (uint8_t[]){MARKER, JPEG_EOI}, 2);
        } else if (code < JPEG_APP0 || (code > JPEG_APP0 + 15 && code != JPEG_COM)) {
            append(&tables, file.start + at, end - at);
        }
        at = end;
    }
    array_free(&tables);
    return byte_at(file, at + 1) == JPEG_EOI && pipeline->scan_count > 0;
}

static JDIMENSION round_up(JDIMENSION count, int multiple)
{
    return (count + (JDIMENSION)multiple - 1) / (JDIMENSION)multiple * (JDIMENSION)multiple;
}

static bool allocate_planes(Pipeline *pipeline)
{
    for (int i = 0; i < pipeline->header->num_components; i++) {
        const jpeg_component_info *component = &pipeline->header->comp_info[i];
        Plane *plane = &pipeline->planes[i];
        plane->width = round_up(component->width_in_blocks, component->h_samp_factor);
        plane->height = round_up(component->height_in_blocks, component->v_samp_factor);
        size_t count = (size_t)plane->width * plane->height;
        plane->blocks = calloc(count, sizeof(JBLOCK));
        plane->rows = calloc(plane->height, sizeof(JBLOCKROW));
        if (!plane->blocks || !plane->rows) {
            return false;
        }
        ask_for_huge_pages(plane->blocks, count * sizeof(JBLOCK));
        for (size_t y = 0; y < plane->height; y++) {
            plane->rows[y] = plane->blocks + y * plane->width;
        }
    }
    return true;
}

static void escape(j_common_ptr jpeg)
{
    Scan *scan = jpeg->client_data;
    longjmp(scan->escape, 1);
}

/* A lone scan is always out of its order, which is_complete checks instead. */
static void hear_warning(j_common_ptr jpeg, int level)
{
    if (level < 0 && jpeg->err->msg_code != JWRN_BOGUS_PROGRESSION) {
        escape(jpeg);
    }
}

/* libjpeg asks for the components' arrays in their order. */
static jvirt_barray_ptr request_plane(j_common_ptr jpeg, int pool, boolean is_zeroed,
                                      JDIMENSION width, JDIMENSION height, JDIMENSION most_rows)
{
    (void)pool;
    (void)is_zeroed;
    (void)most_rows;
    Scan *scan = jpeg->client_data;
    Plane *plane = &scan->pipeline->planes[scan->plane_count++ % MAX_PLANES];
    if (plane->width != width || plane->height != height) {
        escape(jpeg);
    }
    return (jvirt_barray_ptr)plane;
}

static JBLOCKARRAY access_plane(j_common_ptr jpeg, jvirt_barray_ptr plane, JDIMENSION first_row,
                                JDIMENSION row_count, boolean is_writing)
{
    (void)row_count;
    Scan *scan = jpeg->client_data;
    if (is_writing) {
        JDIMENSION row = scan->jpeg.input_iMCU_row;
        scan->rows_done = row;
        for (const Scan *earlier = scan->pipeline->scans; earlier < scan; earlier++) {
            while (earlier->rows_done <= row) {
                sched_yield();
            }
        }
    }
    return ((Plane *)plane)->rows + first_row;
}

/* The first scan has every component, so its decoder has all the quantization tables, and is the
 * one that goes on to make the texels. */
static bool try_scan(Scan *scan)
{
    const Pipeline *pipeline = scan->pipeline;
    j_decompress_ptr jpeg = &scan->jpeg;
    if (setjmp(scan->escape) != 0) {
        return false;
    }
    pipeline->library->jpeg_CreateDecompress(jpeg, JPEG_LIB_VERSION, sizeof *jpeg);
    jpeg->mem->request_virt_barray = request_plane;
    jpeg->mem->access_virt_barray = access_plane;
    pipeline->library->jpeg_mem_src(jpeg, scan->stream.items, scan->stream.count);
    pipeline->library->jpeg_read_header(jpeg, TRUE);
    if (scan != pipeline->scans) {
        return pipeline->library->jpeg_read_coefficients(jpeg) != NULL;
    }
    jpeg->jpeg_color_space = pipeline->header->jpeg_color_space;
    jpeg->out_color_space = pipeline->header->out_color_space;
    jpeg->do_block_smoothing = FALSE;
    return pipeline->library->jpeg_start_decompress(jpeg);
}

static void decode_scan(void *argument, size_t i)
{
    Pipeline *pipeline = argument;
    Scan *scan = &pipeline->scans[i];
    scan->pipeline = pipeline;
    scan->jpeg.client_data = scan;
    scan->jpeg.err = pipeline->library->jpeg_std_error(&scan->handlers);
    scan->handlers.error_exit = escape;
    scan->handlers.emit_message = hear_warning;
    scan->is_whole = try_scan(scan);
    scan->rows_done = UINT32_MAX;
}

/* Whether the scans give every bit of every coefficient of a component, once and in order. */
static bool is_complete(const Pipeline *pipeline, int component)
{
    for (int k = 0; k < DCTSIZE2; k++) {
        int lowest_bit = -1;
        for (size_t i = 0; i < pipeline->scan_count; i++) {
            const struct jpeg_decompress_struct *jpeg = &pipeline->scans[i].jpeg;
            int given = jpeg->coef_bits[component][k];
            if (given >= 0 && jpeg->Ah != (lowest_bit < 0 ? 0 : lowest_bit)) {
                return false;
            }
            lowest_bit = given >= 0 ? given : lowest_bit;
        }
        if (lowest_bit != 0) {
            return false;
        }
    }
    return true;
}

static bool decode_scans(Pipeline *pipeline)
{
    parallel_for(pipeline->scan_count, decode_scan, pipeline);
    bool is_good = true;
    for (size_t i = 0; i < pipeline->scan_count; i++) {
        is_good &= pipeline->scans[i].is_whole;
    }
    for (int i = 0; is_good && i < pipeline->header->num_components; i++) {
        is_good = is_complete(pipeline, i);
    }
    return is_good;
}

static bool make_texels(Pipeline *pipeline, uint8_t *texels)
{
    Scan *first = pipeline->scans;
    if (setjmp(first->escape) != 0) {
        return false;
    }
    read_jpeg_rows(pipeline->library, &first->jpeg, texels);
    return true;
}

static void free_pipeline(void *argument)
{
    Pipeline *pipeline = argument;
    for (size_t i = 0; i < pipeline->scan_count; i++) {
        pipeline->library->jpeg_destroy_decompress(&pipeline->scans[i].jpeg);
        array_free(&pipeline->scans[i].stream);
    }
    for (size_t i = 0; i < MAX_PLANES; i++) {
        free(pipeline->planes[i].blocks);
        free((void *)pipeline->planes[i].rows);
    }
    release(pipeline);
}

bool read_jpeg_scans_at_once(const JpegLibrary *library, j_decompress_ptr header, Bytes file,
                             uint8_t *texels)
{
    if (!header->progressive_mode || header->num_components > MAX_PLANES ||
        header->comps_in_scan != header->num_components || header->Ss != 0) {
        return false;
    }
    Pipeline *pipeline = allocate(1, sizeof *pipeline);
    pipeline->library = library;
    pipeline->header = header;
    Cleanup cleanup;
    cleanup_push(&cleanup, free_pipeline, pipeline);
    bool is_read = split_scans(pipeline, file) && allocate_planes(pipeline) &&
                   decode_scans(pipeline) && make_texels(pipeline, texels);
    cleanup_pop(&cleanup);
    return is_read;
}
