/* Finds the picture among an EXR's channels by their names. */
#include "src/import/image/exr/exr_layer.h"

#include <string.h>
#include <strings.h>

#include "src/base/memory.h"

typedef enum { NO_LAYER, ANY_CHANNEL, NAMED_LAYER, BEAUTY_LAYER, COMPOSITE_LAYER, MAIN_LAYER } Rank;

/* The channel in the same layer as `sibling` that is called `name`, or -1. */
static int find_channel(const exr_attr_chlist_t *list, const char *sibling, const char *name)
{
    const char *dot = strrchr(sibling, '.');
    size_t prefix_length = dot ? (size_t)(dot + 1 - sibling) : 0;
    for (int i = 0; i < list->num_channels; i++) {
        const char *full_name = list->entries[i].name.str;
        if (strncmp(full_name, sibling, prefix_length) == 0 &&
            strcasecmp(full_name + prefix_length, name) == 0) {
            return i;
        }
    }
    return -1;
}

static bool is_subsampled(const exr_attr_chlist_t *list, int channel)
{
    return channel >= 0 &&
           (list->entries[channel].x_sampling != 1 || list->entries[channel].y_sampling != 1);
}

static bool has_subsampled_channel(const exr_attr_chlist_t *list)
{
    for (int i = 0; i < list->num_channels; i++) {
        if (is_subsampled(list, i)) {
            return true;
        }
    }
    return false;
}

/* Blender's names are "ViewLayer.Combined.R" and the like, and it calls the compositor's result
 * "Composite". The other words are those of Nuke and of other renderers. */
static Rank rank_of_layer(const char *channel)
{
    static const char *const BEAUTY_NAMES[] = {"Combined.", "beauty.", "rgba.", "rgb.", "Image."};
    for (size_t i = 0; i < COUNT_OF(BEAUTY_NAMES); i++) {
        const char *word = strcasestr(channel, BEAUTY_NAMES[i]);
        if (word && (word == channel || word[-1] == '.')) {
            return strstr(channel, "Composite.") == channel ? COMPOSITE_LAYER : BEAUTY_LAYER;
        }
    }
    return strchr(channel, '.') ? NAMED_LAYER : MAIN_LAYER;
}

static Rank describe_layer(const exr_attr_chlist_t *list, int channel, ExrLayer *layer)
{
    static const char *const letters[] = {"R", "G", "B", "A"};
    static const char *const words[] = {"red", "green", "blue", "alpha"};
    const char *sibling = list->entries[channel].name.str;
    for (int i = 0; i < 4; i++) {
        int lettered = find_channel(list, sibling, letters[i]);
        layer->channels[i] = lettered >= 0 ? lettered : find_channel(list, sibling, words[i]);
    }
    /* In a layer that has an X channel, Y is a vector's component and not luminance. */
    int luminance = find_channel(list, sibling, "X") < 0 ? find_channel(list, sibling, "Y") : -1;
    bool has_color = layer->channels[0] >= 0 || layer->channels[1] >= 0 || layer->channels[2] >= 0;
    if (!has_color) {
        layer->channels[0] = luminance >= 0 ? luminance : channel;
        layer->has_chroma = find_channel(list, sibling, "RY") >= 0;
    }
    if (layer->channels[1] < 0 && layer->channels[2] < 0) {
        layer->channels[1] = layer->channels[2] = layer->channels[0];
    }
    for (int i = 0; i < 4; i++) {
        layer->is_subsampled |= is_subsampled(list, layer->channels[i]);
    }
    if (!has_color && luminance < 0) {
        return ANY_CHANNEL;
    }
    const char *name = layer->channels[0] >= 0 ? list->entries[layer->channels[0]].name.str : "R";
    layer->is_main = !strchr(sibling, '.') && (strcmp(name, "R") == 0 || strcmp(name, "Y") == 0);
    return rank_of_layer(sibling);
}

static const exr_attr_chlist_t *flat_channels(exr_const_context_t file, int part)
{
    exr_storage_t storage = EXR_STORAGE_LAST_TYPE;
    const exr_attr_chlist_t *list = NULL;
    exr_get_storage(file, part, &storage);
    if (storage == EXR_STORAGE_SCANLINE || storage == EXR_STORAGE_TILED) {
        exr_get_channels(file, part, &list);
    }
    return list;
}

bool exr_choose_layer(exr_const_context_t file, ExrLayer *layer)
{
    int part_count = 0;
    exr_get_count(file, &part_count);
    Rank best = NO_LAYER;
    for (int part = 0; part < part_count; part++) {
        const exr_attr_chlist_t *list = flat_channels(file, part);
        for (int channel = 0; list && channel < list->num_channels; channel++) {
            ExrLayer candidate = {.part = part};
            Rank rank = describe_layer(list, channel, &candidate);
            if (rank > best) {
                best = rank;
                *layer = candidate;
                layer->has_chroma |= has_subsampled_channel(list);
            }
        }
    }
    return best != NO_LAYER;
}
