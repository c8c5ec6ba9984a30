/* All that decides what a render's samples are, and so whether two sets of them belong together.
 * It holds no date and no path. Images and checkpoints store it as one line of text:
 *
 *     frame=1 size=640x480 crop=0,0,640,480 seed=0 shard=2/8:256 params=H scene=H assets=H
 *
 * where each H is 16 hexadecimal digits, and a render that is no shard has shard=0/0:0. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "src/film/settings.h"

enum { MAX_IMAGE_SIDE = 32768 };

/* A zeroed one stands for a render of every sample. */
typedef struct {
    uint32_t index; /* from 1 */
    uint32_t count;
    uint32_t samples; /* of all the shards together */
} Shard;

typedef struct {
    uint64_t params; /* their names and values */
    uint64_t scene;  /* the nodes that it and its includes make */
    uint64_t assets; /* the bytes of the files that those name */
} InputHashes;

typedef struct {
    int frame;
    uint32_t width;
    uint32_t height;
    Window crop;
    uint32_t seed;
    Shard shard;
    InputHashes inputs;
} Fingerprint;

typedef struct {
    char text[256];
} FingerprintText;

FingerprintText fingerprint_format(const Fingerprint *fingerprint);

/* Takes only what fingerprint_format gives for a render that there could be. */
bool fingerprint_parse(Fingerprint *fingerprint, const char *text);

/* Whether they are equal. If not, `difference` completes "it was made ..." for the one found. */
bool fingerprint_matches(const Fingerprint *found, const Fingerprint *expected,
                         FingerprintText *difference);

/* The range of sample indices that a shard takes. */
uint32_t shard_first_sample(Shard shard);
uint32_t shard_sample_count(Shard shard);
