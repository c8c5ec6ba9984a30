/* Every header is checked first. The shards are then added one at a time, so that neither memory
 * nor open files grow with their number, and in their own order, so that the order in which they
 * were named does not change the image. */
#include "src/job/merge_job.h"

#include "src/base/log.h"
#include "src/base/memory.h"
#include "src/base/path.h"
#include "src/base/text.h"
#include "src/film/denoised_film.h"
#include "src/output/exr/input.h"
#include "src/output/npz.h"
#include "src/output/stored/merge.h"
#include "src/output/stored/shard_camera.h"
#include "src/output/transforms.h"

typedef struct {
    uint32_t index;
    const char *path;
} Part;

typedef struct {
    Workspace *workspace;
    const Request *request;
    ShardFile first;   /* the one that the others must agree with */
    ShardFile current; /* the one being read */
    ARRAY(Part) parts;
    ARRAY(char *) outputs;
    bool has_warned;
    Image image;
    Film film;
    Transforms transforms;
} Merge;

static bool check_belongs(const Merge *merge, const ShardFile *shard, Error *error)
{
    const Fingerprint *found = &shard->image.fingerprint;
    Fingerprint expected = merge->first.image.fingerprint;
    if (found->shard.count == expected.shard.count) {
        expected.shard.index = found->shard.index;
    }
    FingerprintText difference;
    return fingerprint_matches(found, &expected, &difference) ||
           fail(error, STATUS_BAD_SCENE, "'%s' does not belong with '%s': it was made %s",
                shard->path, merge->first.path, difference.text);
}

static void note_maker(Merge *merge, const ShardFile *shard)
{
    const ShardFile *first = &merge->first;
    bool has_same_device = strcmp(shard->image.device_kind, first->image.device_kind) == 0;
    if (!has_same_device) {
        merge->image.device_kind = MIXED_DEVICES;
    }
    if (!merge->has_warned && (!has_same_device || strcmp(shard->software, first->software) != 0)) {
        log_warning("'%s' is from %s on %s, but '%s' is from %s on %s", shard->path,
                    shard->software, shard->image.device_kind, first->path, first->software,
                    first->image.device_kind);
        merge->has_warned = true;
    }
}

static bool list_part(Merge *merge, const char *path, Error *error)
{
    ShardFile *shard = &merge->current;
    bool is_good = shard_file_open(shard, path, error) && check_belongs(merge, shard, error);
    if (is_good) {
        note_maker(merge, shard);
        array_push(&merge->parts, (Part){shard->image.fingerprint.shard.index, path});
    }
    shard_file_close(shard);
    return is_good;
}

static int compare_parts(const void *a, const void *b)
{
    const Part *left = a;
    const Part *right = b;
    return left->index != right->index ? (int)left->index - (int)right->index
                                       : strcmp(left->path, right->path);
}

static bool list_parts(Merge *merge, const char *const *paths, size_t count, Error *error)
{
    if (!shard_file_open(&merge->first, paths[0], error)) {
        return false;
    }
    merge->image = merge->first.image;
    merge->image.camera =
        shard_parse_camera(exr_input_text(merge->first.exr, SHARD_CAMERA_ATTRIBUTE, ""));
    merge->image.fingerprint.shard = (Shard){0};
    for (size_t i = 0; i < count; i++) {
        if (!list_part(merge, paths[i], error)) {
            return false;
        }
    }
    qsort(merge->parts.items, merge->parts.count, sizeof(Part), compare_parts);
    return true;
}

static bool check_none_repeated(const Merge *merge, Error *error)
{
    for (size_t i = 1; i < merge->parts.count; i++) {
        const Part *part = &merge->parts.items[i];
        if (part->index == part[-1].index) {
            return fail(error, STATUS_BAD_SCENE,
                        "shard %u/%u is repeated: it is both '%s' and '%s'", part->index,
                        merge->first.image.fingerprint.shard.count, part[-1].path, part->path);
        }
    }
    return true;
}

static bool check_none_missing(const Merge *merge, Error *error)
{
    uint32_t count = merge->first.image.fingerprint.shard.count;
    if (merge->parts.count == count) {
        return true;
    }
    Text gaps = {0};
    uint32_t next = 1;
    for (size_t i = 0; i <= merge->parts.count; i++) {
        uint32_t index = i < merge->parts.count ? merge->parts.items[i].index : count + 1;
        if (index > next) {
            text_append(&gaps, "%s%u/%u", gaps.count > 0 ? ", " : "", next, count);
        }
        if (index > next + 1) {
            text_append(&gaps, "%s%u/%u", index > next + 2 ? " to " : ", ", index - 1, count);
        }
        next = index + 1;
    }
    bool is_one = merge->parts.count + 1 == count;
    error_set(error, STATUS_BAD_SCENE, is_one ? "shard %s is missing" : "shards %s are missing",
              gaps.items);
    array_free(&gaps);
    return false;
}

static bool check_not_a_part(const Merge *merge, const char *output, Error *error)
{
    for (size_t i = 0; i < merge->parts.count; i++) {
        if (paths_name_one_file(output, merge->parts.items[i].path)) {
            return fail(error, STATUS_BAD_COMMAND,
                        "will not write over '%s', which is one of the shards", output);
        }
    }
    return true;
}

static bool check_writable(const Merge *merge, const char *path, Error *error)
{
    bool is_transforms = path_has_suffix(path, TRANSFORMS_SUFFIX);
    bool needs_camera = is_transforms || path_has_suffix(path, NPZ_SUFFIX);
    if (needs_camera && !shard_camera_is_known(&merge->image.camera)) {
        return fail(error, STATUS_BAD_SCENE,
                    "'%s' needs the camera, which '%s' does not record; merge into an EXR, or "
                    "render the shards again",
                    path, merge->first.path);
    }
    return is_transforms ? staged_file_check_writable(path, error)
                         : image_check_writable(path, &merge->first.settings, error);
}

static bool plan_outputs(Merge *merge, Error *error)
{
    const FilmSettings *settings = &merge->first.settings;
    for (size_t i = 0; i < merge->request->outputs.count; i++) {
        char *path = output_name_for_frame(&merge->request->outputs.items[i], merge->image.frame);
        array_push(&merge->outputs, path);
        if (!check_not_a_part(merge, path, error) || !check_writable(merge, path, error)) {
            return false;
        }
    }
    return !settings->denoise || workspace_need_denoiser(merge->workspace, error);
}

static bool add_part(Merge *merge, const Part *part, Error *error)
{
    ShardFile *shard = &merge->current;
    bool is_added = shard_file_open(shard, part->path, error) && check_belongs(merge, shard, error);
    if (is_added && !merge->film.sums) {
        merge->film = merge_begin(shard);
    }
    is_added = is_added && merge_add(&merge->film, shard, error);
    shard_file_close(shard);
    return is_added;
}

static bool add_parts(Merge *merge, Error *error)
{
    for (size_t i = 0; i < merge->parts.count; i++) {
        if (!check_not_cancelled(merge->request->callbacks, error) ||
            !add_part(merge, &merge->parts.items[i], error)) {
            return false;
        }
    }
    return !merge->first.settings.denoise ||
           denoise_film(merge->workspace->denoiser, &merge->film, error);
}

static const char *first_picture(const Merge *merge)
{
    for (size_t i = 0; i < merge->outputs.count; i++) {
        if (image_name_is_known(merge->outputs.items[i])) {
            return merge->outputs.items[i];
        }
    }
    return NULL;
}

/* It may warn, so it comes before --strict is judged. */
static void collect_camera(Merge *merge)
{
    for (size_t i = 0; i < merge->outputs.count && merge->transforms.frames.count == 0; i++) {
        if (path_has_suffix(merge->outputs.items[i], TRANSFORMS_SUFFIX)) {
            transforms_warn_of(&merge->image.camera);
            transforms_add(&merge->transforms, &merge->image, first_picture(merge));
        }
    }
}

static bool write_output(const Merge *merge, const char *path, Error *error)
{
    return path_has_suffix(path, TRANSFORMS_SUFFIX)
               ? transforms_save(&merge->transforms, path, error)
               : image_write(path, &merge->image, error);
}

static bool write_outputs(Merge *merge, Error *error)
{
    merge->image.film = &merge->film;
    merge->image.is_durable = true; /* the shards may be deleted next */
    collect_camera(merge);
    if (!check_strict(merge->request->callbacks, error)) {
        return false;
    }
    for (size_t i = 0; i < merge->outputs.count; i++) {
        if (!write_output(merge, merge->outputs.items[i], error)) {
            return false;
        }
        log_info("wrote %s, with the %u samples of %zu shard%s", merge->outputs.items[i],
                 merge->film.samples, merge->parts.count, merge->parts.count == 1 ? "" : "s");
    }
    return true;
}

static void free_merge(Merge *merge)
{
    for (size_t i = 0; i < merge->outputs.count; i++) {
        release(merge->outputs.items[i]);
    }
    array_free(&merge->outputs);
    array_free(&merge->parts);
    film_free(&merge->film);
    transforms_free(&merge->transforms);
}

static void close_shards(void *argument)
{
    Merge *merge = argument;
    shard_file_close(&merge->first);
    shard_file_close(&merge->current);
}

bool merge_job_run(Workspace *workspace, const char *const *shards, size_t shard_count,
                   const Request *request, Error *error)
{
    Merge merge = {.workspace = workspace, .request = request};
    Cleanup cleanup;
    cleanup_push(&cleanup, close_shards, &merge);
    bool succeeded = list_parts(&merge, shards, shard_count, error) &&
                     check_none_repeated(&merge, error) && check_none_missing(&merge, error) &&
                     plan_outputs(&merge, error) && add_parts(&merge, error) &&
                     write_outputs(&merge, error);
    cleanup_pop(&cleanup);
    free_merge(&merge);
    return succeeded;
}
