#include "src/output/stored/fingerprint.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "src/base/error.h"

#define HASH "%016" PRIx64
#define FORMAT                                                                                \
    "frame=%d size=%ux%u crop=%u,%u,%u,%u seed=%u shard=%u/%u:%u params=" HASH " scene=" HASH \
    " assets=" HASH

FingerprintText fingerprint_format(const Fingerprint *print)
{
    FingerprintText line = {0};
    snprintf(line.text, sizeof line.text, FORMAT, print->frame, print->width, print->height,
             print->crop.x, print->crop.y, print->crop.width, print->crop.height, print->seed,
             print->shard.index, print->shard.count, print->shard.samples, print->inputs.params,
             print->inputs.scene, print->inputs.assets);
    return line;
}

static bool is_inside(uint32_t start, uint32_t length, uint32_t side)
{
    return length > 0 && (uint64_t)start + length <= side && side <= MAX_IMAGE_SIDE;
}

static bool is_possible_shard(Shard shard)
{
    return (shard.index > 0 || shard.samples == 0) && shard.index <= shard.count &&
           shard.count <= shard.samples && shard.samples <= INT32_MAX;
}

bool fingerprint_parse(Fingerprint *print, const char *text)
{
    *print = (Fingerprint){0};
    sscanf(text, FORMAT, &print->frame, &print->width, &print->height, &print->crop.x,
           &print->crop.y, &print->crop.width, &print->crop.height, &print->seed,
           &print->shard.index, &print->shard.count, &print->shard.samples, &print->inputs.params,
           &print->inputs.scene, &print->inputs.assets);
    FingerprintText again = fingerprint_format(print);
    return strcmp(again.text, text) == 0 && print->frame >= 0 &&
           is_inside(print->crop.x, print->crop.width, print->width) &&
           is_inside(print->crop.y, print->crop.height, print->height) &&
           is_possible_shard(print->shard) && (print->shard.index > 0) == (print->shard.count > 0);
}

PRINTF_LIKE(2) static bool differs(FingerprintText *words, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(words->text, sizeof words->text, format, arguments);
    va_end(arguments);
    return false;
}

static FingerprintText shard_words(Shard shard)
{
    FingerprintText words = {"a whole render"};
    if (shard.count > 0) {
        snprintf(words.text, sizeof words.text, "shard %u/%u of %u samples", shard.index,
                 shard.count, shard.samples);
    }
    return words;
}

/* One change often causes others, so the fields are compared with causes before their effects. */
bool fingerprint_matches(const Fingerprint *found, const Fingerprint *expected,
                         FingerprintText *difference)
{
    if (found->frame != expected->frame) {
        return differs(difference, "for frame %d, not %d", found->frame, expected->frame);
    }
    if (found->width != expected->width || found->height != expected->height) {
        return differs(difference, "at size %ux%u, not %ux%u", found->width, found->height,
                       expected->width, expected->height);
    }
    Window a = found->crop;
    Window b = expected->crop;
    if (memcmp(&a, &b, sizeof a) != 0) {
        return differs(difference, "with crop %u,%u,%u,%u, not %u,%u,%u,%u", a.x, a.y, a.width,
                       a.height, b.x, b.y, b.width, b.height);
    }
    if (found->seed != expected->seed) {
        return differs(difference, "with seed %u, not %u", found->seed, expected->seed);
    }
    if (memcmp(&found->shard, &expected->shard, sizeof(Shard)) != 0) {
        return differs(difference, "as %s, not as %s", shard_words(found->shard).text,
                       shard_words(expected->shard).text);
    }
    if (found->inputs.params != expected->inputs.params) {
        return differs(difference, "with other values of the params (-D)");
    }
    if (found->inputs.scene != expected->inputs.scene) {
        return differs(difference, "from another scene or view, or with other includes");
    }
    return found->inputs.assets == expected->inputs.assets ||
           differs(difference, "from other assets: a mesh, MTL, image or profile differs");
}

static uint32_t samples_before(Shard shard, uint32_t index)
{
    return (uint32_t)((uint64_t)shard.samples * (index - 1) / shard.count);
}

uint32_t shard_first_sample(Shard shard)
{
    return samples_before(shard, shard.index);
}

uint32_t shard_sample_count(Shard shard)
{
    return samples_before(shard, shard.index + 1) - shard_first_sample(shard);
}
