#include "src/film/channels.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "src/base/memory.h"
#include "src/film/cryptomatte.h"

/* What a film must have for a group to be there, besides the AOVs. */
enum { ALWAYS = 0, WHEN_CATCHER_SUMS = 1 << 28, WHEN_DENOISED = 1 << 29, WHEN_TRANSIENT = 1 << 30 };

/* The channels of one source: one for every letter, in one or more numbered sets. */
typedef struct {
    const char *layer;  /* as the library calls it */
    const char *prefix; /* of the channels' names; empty if the letters are the whole names */
    const char *letters;
    uint32_t when;
    ChannelSource source;
    MergeRule merge;
    bool needs_float;
    int digits;          /* of a set's number, where there are several */
    int first_component; /* of the source, if it has several groups */
} Group;

static const Group GROUPS[] = {
    {"rgba", "", "RGB", ALWAYS, CHANNEL_FROM_IMAGE, .merge = MERGE_MEAN},
    {"rgba", "", "A", ALWAYS, CHANNEL_FROM_COVERAGE, .merge = MERGE_MEAN},
    {"albedo", "albedo", "RGB", AOV_ALBEDO, CHANNEL_FROM_ALBEDO, .merge = MERGE_MEAN},
    {"normal", "normal", "XYZ", AOV_NORMAL, CHANNEL_FROM_NORMAL, .merge = MERGE_MEAN},
    {"depth", "", "Z", AOV_DEPTH, CHANNEL_FROM_DEPTH, MERGE_SAME, .needs_float = true},
    {"position", "position", "XYZ", AOV_POSITION, CHANNEL_FROM_POSITION, MERGE_SAME,
     .needs_float = true},
    {"uv", "uv", "UV", AOV_UV, CHANNEL_FROM_UV, MERGE_SAME, .needs_float = true},
    {"id", "id", "Y", AOV_ID, CHANNEL_FROM_FIRST_SURFACE, MERGE_SAME, .needs_float = true,
     .first_component = FIRST_SURFACE_ID},
    {"part", "part", "Y", AOV_PART, CHANNEL_FROM_FIRST_SURFACE, MERGE_SAME, .needs_float = true,
     .first_component = FIRST_SURFACE_PART},
    {"surface_normal", "surface_normal", "XYZ", AOV_SURFACE_NORMAL, CHANNEL_FROM_FIRST_SURFACE,
     MERGE_SAME, .needs_float = true, .first_component = FIRST_SURFACE_NORMAL},
    {"base_color", "base_color", "RGB", AOV_MATERIAL, CHANNEL_FROM_FIRST_SURFACE, MERGE_SAME,
     .needs_float = true, .first_component = FIRST_SURFACE_BASE_COLOR},
    {"roughness", "roughness", "Y", AOV_MATERIAL, CHANNEL_FROM_FIRST_SURFACE, MERGE_SAME,
     .needs_float = true, .first_component = FIRST_SURFACE_ROUGHNESS},
    {"metallic", "metallic", "Y", AOV_MATERIAL, CHANNEL_FROM_FIRST_SURFACE, MERGE_SAME,
     .needs_float = true, .first_component = FIRST_SURFACE_METALLIC},
    {"flow", "flow", "UV", AOV_FLOW, CHANNEL_FROM_FLOW, MERGE_SAME, .needs_float = true,
     .first_component = FLOW_FORWARD},
    {"backflow", "backflow", "UV", AOV_FLOW, CHANNEL_FROM_FLOW, MERGE_SAME, .needs_float = true,
     .first_component = FLOW_BACKWARD},
    {"emission", "emission", "RGB", AOV_EMISSION, CHANNEL_FROM_EMISSION, .merge = MERGE_MEAN},
    {"direct", "direct", "RGB", AOV_DIRECT, CHANNEL_FROM_DIRECT, .merge = MERGE_MEAN},
    {"indirect", "indirect", "RGB", AOV_INDIRECT, CHANNEL_FROM_INDIRECT, .merge = MERGE_MEAN},
    /* A half could hold neither a small variance nor a large count. */
    {"variance", "variance", "RGB", AOV_VARIANCE, CHANNEL_FROM_VARIANCE, MERGE_VARIANCE,
     .needs_float = true},
    {"samples", "samples", "Y", AOV_SAMPLES, CHANNEL_FROM_SAMPLES, MERGE_SUM, .needs_float = true},
    {"object_matte", OBJECT_MATTE_NAME, "rgba", AOV_CRYPTOMATTE, CHANNEL_FROM_OBJECT_MATTE,
     MERGE_RANKS, .needs_float = true, .digits = 2},
    {"material_matte", MATERIAL_MATTE_NAME, "rgba", AOV_CRYPTOMATTE, CHANNEL_FROM_MATERIAL_MATTE,
     MERGE_RANKS, .needs_float = true, .digits = 2},
    {"noisy", "noisy", "RGB", WHEN_DENOISED, CHANNEL_FROM_RADIANCE, .merge = MERGE_MEAN},
    {"transient", "t", "RGB", WHEN_TRANSIENT, CHANNEL_FROM_BINS, MERGE_MEAN, .needs_float = true,
     .digits = 4},
    {"catcher", "catcher", "RGBLU", WHEN_CATCHER_SUMS, CHANNEL_FROM_CATCHER, MERGE_MEAN,
     .needs_float = true},
    {"catcher_squares", "catcher_squares", "RGBLUP", WHEN_CATCHER_SUMS | AOV_VARIANCE,
     CHANNEL_FROM_CATCHER_SQUARES, MERGE_MEAN, .needs_float = true},
};

static size_t group_size(const Group *group, const FilmSettings *settings)
{
    uint32_t present = settings->aovs | (settings->denoise ? WHEN_DENOISED : 0) |
                       (settings->shows_catcher_sums ? WHEN_CATCHER_SUMS : 0) | WHEN_TRANSIENT;
    size_t sets = group->when == WHEN_TRANSIENT ? settings->bins.count
                  : group->merge == MERGE_RANKS ? MATTE_RANKS / 2
                                                : 1;
    return group->when & ~present ? 0 : sets * strlen(group->letters);
}

static Channel group_channel(const Group *group, size_t component)
{
    Channel channel = {"", group->source, group->first_component + (int)component,
                       !group->needs_float, group->merge};
    size_t letters = strlen(group->letters);
    /* At a precision of 0, the number 0 has no digits. */
    snprintf(channel.name, sizeof channel.name, "%s%.*d%s%c", group->prefix, group->digits,
             (int)(component / letters), *group->prefix ? "." : "",
             group->letters[component % letters]);
    return channel;
}

size_t film_channel_count(const FilmSettings *settings)
{
    size_t count = 0;
    for (size_t i = 0; i < COUNT_OF(GROUPS); i++) {
        count += group_size(&GROUPS[i], settings);
    }
    return count;
}

Channel film_channel(const FilmSettings *settings, size_t index)
{
    const Group *group = GROUPS;
    for (; index >= group_size(group, settings); group++) {
        index -= group_size(group, settings);
    }
    Channel channel = group_channel(group, index);
    channel.is_half = channel.is_half && !settings->full_float;
    return channel;
}

bool film_find_channel(const char *name, Channel *channel)
{
    const FilmSettings everything = {.bins.count = 10000, .aovs = UINT32_MAX};
    size_t set = strtoul(name + strcspn(name, "0123456789"), NULL, 10);
    for (const Group *group = GROUPS; group < GROUPS + COUNT_OF(GROUPS); group++) {
        size_t letters = strlen(group->letters);
        for (size_t i = 0; set < group_size(group, &everything) / letters && i < letters; i++) {
            *channel = group_channel(group, set * letters + i);
            if (strcmp(channel->name, name) == 0) {
                return true;
            }
        }
    }
    return false;
}

bool film_layer(const FilmSettings *settings, size_t index, FilmLayer *layer)
{
    size_t layers_seen = 0;
    size_t channel = 0;
    *layer = (FilmLayer){.name = ""};
    for (const Group *group = GROUPS; group < GROUPS + COUNT_OF(GROUPS); group++) {
        size_t size = group_size(group, settings);
        if (size > 0 && strcmp(group->layer, layer->name) != 0) {
            if (layers_seen > index) {
                break;
            }
            *layer = (FilmLayer){group->layer, channel, 0};
            layers_seen++;
        }
        layer->channel_count += size;
        channel += size;
    }
    return layers_seen > index;
}

bool film_channel_span(const FilmSettings *settings, size_t index, ChannelSpan *span)
{
    const Group *previous = NULL;
    size_t seen = 0;
    *span = (ChannelSpan){0};
    for (const Group *group = GROUPS; group < GROUPS + COUNT_OF(GROUPS); group++) {
        uint32_t size = (uint32_t)group_size(group, settings);
        if (size == 0) {
            continue;
        }
        bool starts_layer = previous && strcmp(group->layer, previous->layer) != 0;
        *span =
            (ChannelSpan){span->layer + starts_layer, starts_layer ? 0 : span->offset + span->count,
                          group->source, (uint32_t)group->first_component, size};
        if (seen++ == index) {
            return true;
        }
        previous = group;
    }
    return false;
}
