/* A shard is an ordinary EXR of some of a render's samples, in float and not denoised. Later
 * releases must still read version 1, which tests/output/version1 holds a sample of. Its
 * fingerprint says which shard it is, and the string `shard.film` what the merge is to make:
 *
 *     version=1 aovs=0 transparent=0 denoise=0 float=0 tonemap=0 exposure=0 bin-unit=0
 *
 * where aovs is a sum of the AOV_ bits in src/film/settings.h. If the scene has a shadow catcher,
 * `catcher=1` follows, and there are also channels for the sums of kernels/film/catcher.h. */
#pragma once

#include <openexr.h>

#include "src/base/arena.h"
#include "src/film/channels.h"
#include "src/output/image.h"

#define SHARD_FILM_ATTRIBUTE "shard.film"

/* The value of that attribute. The caller releases it. */
char *shard_describe_film(const Film *film);

/* Settings whose channels are those that a shard of this film has. */
FilmSettings shard_channel_settings(const FilmSettings *settings);

typedef struct {
    const char *path;
    exr_context_t exr;
    const char *software;
    FilmSettings settings; /* of the merged film */
    double bin_unit;
    Image image;       /* without a film */
    Channel *channels; /* in the file's order */
    size_t channel_count;
    Arena arena;
} ShardFile;

/* Reads and checks all but the pixels. Close it even after a failure; its strings go with it. */
bool shard_file_open(ShardFile *shard, const char *path, Error *error);
void shard_file_close(ShardFile *shard);
