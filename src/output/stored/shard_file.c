#include "src/output/stored/shard_file.h"

#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "src/base/memory.h"
#include "src/output/exr/input.h"
#include "src/output/exr/layout.h"

enum { VERSION = 1, PART = 0 };

#define FILM_FORMAT(real)                                                             \
    "version=%d aovs=%u transparent=%d denoise=%d float=%d tonemap=%d exposure=" real \
    " bin-unit=" real

char *shard_describe_film(const Film *film)
{
    const FilmSettings *settings = &film->settings;
    return format_text(FILM_FORMAT("%.17g") "%s", VERSION, settings->aovs, settings->transparent,
                       settings->denoise, settings->full_float, (int)settings->tonemap,
                       (double)settings->exposure, film->bins ? film->bin_unit : 0,
                       settings->has_catcher ? " catcher=1" : "");
}

FilmSettings shard_channel_settings(const FilmSettings *settings)
{
    FilmSettings shard = *settings;
    shard.aovs |= settings->denoise ? AOV_ALBEDO | AOV_NORMAL : 0;
    shard.denoise = false;
    shard.full_float = true;
    shard.shows_catcher_sums = settings->has_catcher;
    return shard;
}

static bool parse_film(ShardFile *shard, const char *text, Error *error)
{
    FilmSettings *settings = &shard->settings;
    int version = 0;
    int transparent = 0;
    int denoise = 0;
    int full_float = 0;
    int tonemap = 0;
    int catcher = 0;
    double exposure = 0;
    int count =
        sscanf(text, FILM_FORMAT("%lf") " catcher=%d", &version, &settings->aovs, &transparent,
               &denoise, &full_float, &tonemap, &exposure, &shard->bin_unit, &catcher);
    if (version > VERSION) {
        return fail(error, STATUS_BAD_SCENE,
                    "'%s' is from a later release: its format is %d, and this program reads %d",
                    shard->path, version, VERSION);
    }
    settings->transparent = transparent;
    settings->denoise = denoise;
    settings->full_float = full_float;
    settings->tonemap = (Tonemap)tonemap;
    settings->has_catcher = catcher;
    settings->exposure = (float)exposure;
    bool is_valid = count >= 8 && tonemap >= 0 && tonemap < TONEMAP_COUNT &&
                    settings->aovs <= AOV_ALL && isfinite(exposure) && isfinite(shard->bin_unit) &&
                    shard->bin_unit >= 0;
    return is_valid || fail(error, STATUS_BAD_SCENE, "the header of '%s' is damaged", shard->path);
}

static BinSettings read_bins(exr_context_t exr)
{
    return (BinSettings){.count = (uint32_t)exr_input_int(exr, "bins.count", 0),
                         .start = exr_input_double(exr, "bins.start", 0),
                         .width = exr_input_double(exr, "bins.width", 0),
                         .clamps = strcmp(exr_input_text(exr, "bins.overflow", ""), "clamp") == 0,
                         .unwarps = exr_input_int(exr, "bins.unwarp", 0)};
}

static bool read_settings(ShardFile *shard, Error *error)
{
    const char *film = exr_input_text(shard->exr, SHARD_FILM_ATTRIBUTE, NULL);
    if (!film) {
        return fail(error, STATUS_BAD_SCENE, "'%s' is not a shard: it was not made with --shard",
                    shard->path);
    }
    if (!parse_film(shard, film, error)) {
        return false;
    }
    Fingerprint *print = &shard->image.fingerprint;
    if (!fingerprint_parse(print, exr_input_text(shard->exr, "fingerprint", "")) ||
        print->shard.count == 0) {
        return fail(error, STATUS_BAD_SCENE, "the header of '%s' is damaged", shard->path);
    }
    shard->settings.width = print->width;
    shard->settings.height = print->height;
    shard->settings.window = print->crop;
    shard->settings.seed = print->seed;
    shard->settings.samples = print->shard.samples;
    shard->settings.bins = read_bins(shard->exr);
    return true;
}

static bool has_its_window(const ShardFile *shard)
{
    exr_attr_box2i_t found = {0};
    exr_attr_box2i_t expected = exr_box_of(shard->settings.window);
    exr_get_data_window(shard->exr, PART, &found);
    return memcmp(&found, &expected, sizeof found) == 0;
}

/* The compressions after PIZ lose precision, and the library misreads floats in some of them. */
static bool is_lossless(const ShardFile *shard)
{
    exr_compression_t compression = EXR_COMPRESSION_LAST_TYPE;
    exr_get_compression(shard->exr, PART, &compression);
    return compression <= EXR_COMPRESSION_PIZ;
}

static bool read_channels(ShardFile *shard)
{
    FilmSettings settings = shard_channel_settings(&shard->settings);
    const exr_attr_chlist_t *list = NULL;
    if (exr_get_channels(shard->exr, PART, &list) != EXR_ERR_SUCCESS ||
        (size_t)list->num_channels != film_channel_count(&settings)) {
        return false;
    }
    shard->channels = exr_sorted_channels(&settings, &shard->channel_count);
    for (size_t i = 0; i < shard->channel_count; i++) {
        const exr_attr_chlist_entry_t *entry = &list->entries[i];
        if (strcmp(entry->name.str, shard->channels[i].name) != 0 ||
            entry->pixel_type != EXR_PIXEL_FLOAT || entry->x_sampling != 1 ||
            entry->y_sampling != 1) {
            return false;
        }
    }
    return true;
}

static bool read_m44f(exr_context_t exr, const char *name, float numbers[16])
{
    const exr_attribute_t *found = exr_input_attribute(exr, name, EXR_ATTR_M44F);
    if (found) {
        memcpy(numbers, found->m44f, 16 * sizeof(float));
    }
    return found != NULL;
}

/* The strings whose names have this prefix, with `dropped` bytes taken off each name. */
static const ImageParam *read_strings(ShardFile *shard, const char *prefix, size_t dropped,
                                      size_t *count)
{
    int32_t total = 0;
    exr_get_attribute_count(shard->exr, PART, &total);
    ImageParam *strings = arena_allocate(&shard->arena, (size_t)total * sizeof *strings);
    for (int32_t i = 0; i < total; i++) {
        const exr_attribute_t *found = NULL;
        exr_get_attribute_by_index(shard->exr, PART, EXR_ATTR_LIST_FILE_ORDER, i, &found);
        if (found && strncmp(found->name, prefix, strlen(prefix)) == 0) {
            const char *value = exr_input_text(shard->exr, found->name, "");
            strings[(*count)++] = (ImageParam){found->name + dropped, value};
        }
    }
    return strings;
}

static void read_record(ShardFile *shard)
{
    Image *image = &shard->image;
    shard->software = exr_input_text(shard->exr, "software", "");
    image->frame = image->fingerprint.frame;
    image->device_kind = exr_input_text(shard->exr, "device", "");
    image->params = read_strings(shard, "param.", strlen("param."), &image->param_count);
    image->attributes = read_strings(shard, "cryptomatte/", 0, &image->attribute_count);
    read_m44f(shard->exr, "worldToCamera", image->world_to_camera);
    image->has_world_to_ndc = read_m44f(shard->exr, "worldToNDC", image->world_to_ndc);
}

bool shard_file_open(ShardFile *shard, const char *path, Error *error)
{
    *shard = (ShardFile){.path = path};
    if (access(path, R_OK) != 0) {
        return fail(error, STATUS_BAD_SCENE, "cannot read '%s': %s", path, strerror(errno));
    }
    shard->exr = exr_input_open(path);
    if (!shard->exr) {
        return fail(error, STATUS_BAD_SCENE,
                    "'%s' is not an EXR, or its header is cut off or damaged", path);
    }
    if (!read_settings(shard, error)) {
        return false;
    }
    if (!has_its_window(shard) || !is_lossless(shard) || !read_channels(shard) ||
        (shard->settings.bins.count > 0 && shard->bin_unit == 0)) {
        return fail(error, STATUS_BAD_SCENE,
                    "'%s' has been altered: it lacks the size or exact floats of its shard", path);
    }
    if (!exr_input_is_whole(shard->exr, path)) {
        return fail(error, STATUS_BAD_SCENE, "'%s' is cut off or damaged", path);
    }
    read_record(shard);
    return true;
}

void shard_file_close(ShardFile *shard)
{
    if (shard->exr) {
        exr_finish(&shard->exr);
    }
    release(shard->channels);
    arena_free(&shard->arena);
    *shard = (ShardFile){0};
}
