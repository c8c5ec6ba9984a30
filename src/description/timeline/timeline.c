#include "src/description/timeline/timeline.h"

#include <math.h>
#include <string.h>

#include "src/description/description_layout.h"
#include "src/description/node_layout.h"
#include "src/description/timeline/movable.h"

Moment moment_of_key(const Timeline *timeline, uint32_t key)
{
    if (key > timeline->segments) {
        return flow_moment(key - flow_key(timeline, 0));
    }
    return shutter_moment(key == 0 ? 0 : (double)key / timeline->segments);
}

KeySpan span_at(const Timeline *timeline, Moment moment)
{
    if (moment.flow > 0) {
        return (KeySpan){flow_key(timeline, (uint32_t)moment.flow - 1), 0};
    }
    double place = moment.share * timeline->segments;
    return (KeySpan){(uint32_t)place, place - floor(place)};
}

const Timeline *description_timeline(const Description *description)
{
    return &description->snapshots.timeline;
}

const NodeKeys *description_keys(const Description *description, const Node *node)
{
    const Snapshots *snapshots = &description->snapshots;
    uint32_t index = 0;
    bool moves = snapshots->movers.count > 0 &&
                 map_find(&snapshots->mover_by_node, &node, sizeof node, &index);
    return moves ? &snapshots->movers.items[index] : NULL;
}

void snapshots_free(Snapshots *snapshots)
{
    for (size_t i = 0; i < snapshots->snapshots.count; i++) {
        arena_free(&snapshots->snapshots.items[i].arena);
    }
    array_free(&snapshots->snapshots);
    array_free(&snapshots->movers);
    map_free(&snapshots->mover_by_node);
    arena_free(&snapshots->arena);
    *snapshots = (Snapshots){0};
}

/* A matrix has the most numbers of any property that is no list. */
enum { MOST_NUMBERS = 16 };

static void blend_setting(Setting *setting, double *numbers, const Node *from, const Node *to,
                          double fraction)
{
    NumberRun start = movable_numbers(from, setting->property);
    NumberRun end = movable_numbers(to, setting->property);
    for (size_t i = 0; i < start.count; i++) {
        numbers[i] = start.numbers[i] + fraction * (end.numbers[i] - start.numbers[i]);
    }
    if (setting->holds == HOLDS_NUMBER) {
        setting->number = numbers[0];
    } else {
        setting->numbers = numbers;
    }
}

Node *node_between(const Node *from, const Node *to, double fraction, const double *matrix)
{
    size_t count = from->setting_count;
    size_t size = sizeof(Node) + count * sizeof(Setting);
    Node *node = memcpy(allocate(1, size + count * MOST_NUMBERS * sizeof(double)), from, size);
    double *numbers = (double *)(node->settings + count);
    for (size_t i = 0; i < count; i++, numbers += MOST_NUMBERS) {
        Setting *setting = &node->settings[i];
        if (matrix && setting->property == PROP_MATRIX) {
            setting->numbers = memcpy(numbers, matrix, MOST_NUMBERS * sizeof(double));
        } else if (is_movable(node->type, setting->property) && setting->holds != HOLDS_OTHER &&
                   node_is_set(to, setting->property)) {
            blend_setting(setting, numbers, from, to, fraction);
        }
    }
    return node;
}
