#include "src/output/npz.h"

#include <string.h>

#include "src/base/memory.h"
#include "src/base/text.h"
#include "src/film/channels.h"
#include "src/output/stored_zip.h"

/* The archive's members are the film's layers, then camera_to_world and intrinsics. */
struct NpzWriter {
    StoredZip zip;
    size_t view_count;
    size_t views_added;
    ImageStamp stamp;
    bool is_durable;
};

/* Version 1 of NumPy's .npy format: the magic, a length, and a Python dictionary that is padded to
 * a multiple of 64 bytes and ends its line. */
static const char NPY_MAGIC[8] = {'\x93', 'N', 'U', 'M', 'P', 'Y', 1, 0};
enum { NPY_HEADER_BYTES = 192, MAX_VIEW_AXES = 4 };

/* The axes of one view's part of an array. A zero ends them. */
typedef struct {
    size_t sizes[MAX_VIEW_AXES + 1];
} Shape;

static void declare_array(NpzWriter *writer, const char *name, Shape shape)
{
    Text dictionary = {0};
    text_append(&dictionary, "{'descr': '<f4', 'fortran_order': False, 'shape': (%zu",
                writer->view_count);
    uint64_t bytes = writer->view_count * sizeof(float);
    for (const size_t *size = shape.sizes; *size; size++) {
        text_append(&dictionary, ", %zu", *size);
        bytes *= *size;
    }
    text_append(&dictionary, "), }");
    const uint16_t length = NPY_HEADER_BYTES - sizeof NPY_MAGIC - sizeof length;
    text_append(&dictionary, "%*s\n", (int)(length - 1 - dictionary.count), "");

    size_t member = stored_zip_declare(&writer->zip, name, ".npy", NPY_HEADER_BYTES + bytes);
    stored_zip_append(&writer->zip, member, NPY_MAGIC, sizeof NPY_MAGIC);
    stored_zip_append(&writer->zip, member, &length, sizeof length);
    stored_zip_append(&writer->zip, member, dictionary.items, length);
    array_free(&dictionary);
}

static Shape layer_shape(const FilmSettings *settings, FilmLayer layer)
{
    Window window = film_window(settings);
    if (film_channel(settings, layer.first_channel).source == CHANNEL_FROM_BINS) {
        return (Shape){{window.height, window.width, settings->bins.count, 3}};
    }
    return (Shape){{window.height, window.width, layer.channel_count}};
}

static void declare_arrays(NpzWriter *writer, const FilmSettings *settings)
{
    FilmLayer layer;
    for (size_t i = 0; film_layer(settings, i, &layer); i++) {
        declare_array(writer, layer.name, layer_shape(settings, layer));
    }
    declare_array(writer, "camera_to_world", (Shape){{4, 4}});
    declare_array(writer, "intrinsics", (Shape){{4}});
}

/* At full precision, whatever the film asks of an EXR. */
static void append_layer(StoredZip *zip, size_t member, const Film *film, FilmLayer layer)
{
    Channel *channels = allocate(layer.channel_count, sizeof *channels);
    for (size_t i = 0; i < layer.channel_count; i++) {
        channels[i] = film_channel(&film->settings, layer.first_channel + i);
        channels[i].is_half = false;
    }
    Window window = film_window(&film->settings);
    size_t count = (size_t)window.width * window.height * layer.channel_count;
    float *values = reallocate(NULL, count, sizeof *values);
    film_develop_pixels(film, channels, layer.channel_count, values);
    stored_zip_append(zip, member, values, count * sizeof *values);
    release(values);
    release(channels);
}

static void append_doubles(StoredZip *zip, size_t member, const double *numbers, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        float number = (float)numbers[i];
        stored_zip_append(zip, member, &number, sizeof number);
    }
}

/* The file is as far from finished as its least finished view. */
static bool is_less_finished(const ImageStamp *view, const ImageStamp *other)
{
    if (view->has_converged) {
        return other->has_converged && view->samples > other->samples;
    }
    return other->has_converged || view->samples < other->samples;
}

void npz_add(NpzWriter *writer, const Image *image)
{
    size_t member = 0;
    for (FilmLayer layer; film_layer(&image->film->settings, member, &layer); member++) {
        append_layer(&writer->zip, member, image->film, layer);
    }
    ImageCamera camera = image_cropped_camera(image);
    append_doubles(&writer->zip, member, camera.to_world, COUNT_OF(camera.to_world));
    append_doubles(&writer->zip, member + 1, camera.intrinsics, COUNT_OF(camera.intrinsics));

    ImageStamp stamp = image_stamp(image);
    if (writer->views_added == 0 || is_less_finished(&stamp, &writer->stamp)) {
        writer->stamp.samples = stamp.samples;
        writer->stamp.has_converged = stamp.has_converged;
    }
    writer->is_durable |= image->is_durable;
    writer->views_added++;
}

static void start_archive(NpzWriter *writer, StagedFile *file, const Image *first,
                          size_t view_count)
{
    *writer = (NpzWriter){.zip.file = file, .view_count = view_count, .stamp = image_stamp(first)};
    declare_arrays(writer, &first->film->settings);
}

static void end_archive(NpzWriter *writer)
{
    StampText comment = stamp_format(&writer->stamp);
    stored_zip_finish(&writer->zip, comment.text);
    array_free(&writer->zip.members);
}

NpzWriter *npz_begin(const char *path, const Image *first, size_t view_count, Error *error)
{
    NpzWriter *writer = allocate(1, sizeof *writer);
    StagedFile *file = staged_file_open(path, error);
    if (!file) {
        release(writer);
        return NULL;
    }
    Cleanup cleanup;
    staged_file_push_cleanup(&cleanup, file);
    start_archive(writer, file, first, view_count);
    cleanup_dismiss(&cleanup);
    return writer;
}

bool npz_finish(NpzWriter *writer, Error *error)
{
    if (writer->views_added != writer->view_count) {
        error_set(error, STATUS_MACHINE, "cannot finish an .npz that has %zu of its %zu views",
                  writer->views_added, writer->view_count);
        npz_abandon(writer);
        return false;
    }
    end_archive(writer);
    StagedFile *file = writer->zip.file;
    if (writer->is_durable) {
        staged_file_make_durable(file);
    }
    release(writer);
    return staged_file_commit(file, error);
}

void npz_abandon(NpzWriter *writer)
{
    if (writer) {
        staged_file_discard(writer->zip.file);
        array_free(&writer->zip.members);
    }
    release(writer);
}

const char *encode_npz(StagedFile *file, const Image *image)
{
    NpzWriter writer;
    start_archive(&writer, file, image, 1);
    npz_add(&writer, image);
    end_archive(&writer);
    return NULL;
}

bool read_npz_stamp(const char *path, ImageStamp *stamp)
{
    FILE *file = fopen(path, "rbe");
    if (!file) {
        return false;
    }
    bool is_ours = stamp_read(stamp, file, stored_zip_find_comment(file));
    fclose(file);
    return is_ours;
}
