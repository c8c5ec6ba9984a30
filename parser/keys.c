#include "parser/keys.h"

#include <math.h>
#include <string.h>

#include "src/description/node_table.h"
#include "src/description/timeline/match.h"
#include "src/description/timeline/refine.h"

/* Past the fewest, there are only as many as keep all the evaluations within these steps and
 * bytes. */
enum { FEWEST_SEGMENTS = 8, MOST_SEGMENTS = 512, SPARE_STEPS = 30000000, SPARE_BYTES = 128 << 20 };

/* NULL if no shutter opens. */
static const Node *first_open_camera(const Description *description)
{
    NodeList cameras = description_cameras(description);
    for (size_t i = 0; i < cameras.count; i++) {
        if (node_number(cameras.items[i], PROP_SHUTTER) > 0) {
            return cameras.items[i];
        }
    }
    return NULL;
}

static bool wants_flow(const Description *description)
{
    const char *const *words = field_of(NODE_FILM, PROP_AOVS)->choices;
    uint32_t chosen = node_choices(description_film(description), PROP_AOVS);
    for (uint32_t i = 0; words[i]; i++) {
        if ((chosen >> i & 1u) && strcmp(words[i], "flow") == 0) {
            return true;
        }
    }
    return false;
}

void warn_of_stillness(Description *description)
{
    const Node *camera = first_open_camera(description);
    const char *advice = description_reads_frame(description) ? ", in place of 'frame'" : "";
    if (camera) {
        description_warning(description, node_property_place(camera, PROP_SHUTTER),
                            "nothing is blurred, since the scene never reads 'time'; let its "
                            "motion depend on that%s",
                            advice);
    }
    if (wants_flow(description)) {
        description_warning(description,
                            node_property_place(description_film(description), PROP_AOVS),
                            "the flow is 0, since the scene never reads 'time'; let its motion "
                            "depend on that%s",
                            advice);
    }
}

static Snapshot snapshot_of(const Description *description, double time)
{
    return (Snapshot){.time = time,
                      .nodes = description_nodes(description),
                      .camera = description->singletons[SINGLETON_CAMERA],
                      .film = description->singletons[SINGLETON_FILM],
                      .integrator = description->singletons[SINGLETON_INTEGRATOR]};
}

/* Moves the description's nodes into a snapshot, and leaves it empty. */
static Snapshot take_snapshot(Description *description, double time)
{
    Snapshot snapshot = snapshot_of(description, time);
    const Node **nodes = arena_allocate(&description->arena, snapshot.nodes.count * sizeof *nodes);
    for (size_t i = 0; i < snapshot.nodes.count; i++) {
        nodes[i] = snapshot.nodes.items[i];
    }
    snapshot.nodes.items = nodes;
    snapshot.arena = description->arena;
    array_free(&description->nodes);
    array_free(&description->files);
    array_free(&description->params);
    return snapshot;
}

/* The builder has one description to fill, so the frame's own nodes are set aside meanwhile. */
static bool add_snapshot(Program *program, int frame, double time, Error *error)
{
    Description *description = program->description;
    Description own = *description;
    *description =
        (Description){.sources = own.sources, .diagnostics = own.diagnostics, .search = own.search};
    Evaluation evaluation = {.frame = frame, .time = time, .is_silent = true};
    bool is_good = evaluate_program(program, &evaluation, error);
    Snapshot snapshot = take_snapshot(description, time);
    own.sources = description->sources;
    own.diagnostics = description->diagnostics;
    own.search = description->search;
    *description = own;
    array_push(&description->snapshots.snapshots, snapshot);
    if (!is_good && !error->message[0]) {
        hint_at(&description->diagnostics, (Span){0},
                "that is when 'time' is %g, at which the scene is evaluated for blur or flow",
                time);
    }
    return is_good;
}

/* How long after the frame's own time a snapshot is. */
static double delay_of(const Timeline *timeline, uint32_t snapshot)
{
    if (snapshot <= timeline->segments) {
        return timeline->shutter * snapshot / timeline->segments;
    }
    if (snapshot < key_count(timeline)) {
        return snapshot == flow_key(timeline, 0) ? 1 : -1;
    }
    return timeline->shutter * SPOT_CHECK_SEGMENTS / timeline->segments;
}

static bool follow_timeline(Program *program, int frame, Timeline timeline, Error *error)
{
    Description *description = program->description;
    snapshots_free(&description->snapshots);
    description->snapshots.timeline = timeline;
    array_push(&description->snapshots.snapshots, snapshot_of(description, frame));
    uint32_t count = key_count(&timeline) + (timeline.segments > 0 ? 1 : 0);
    for (uint32_t i = 1; i < count; i++) {
        if (!add_snapshot(program, frame, frame + delay_of(&timeline, i), error)) {
            return false;
        }
    }
    return match_snapshots(description, error);
}

static uint32_t refined_segments(const Description *description, const Evaluation *first,
                                 double factor)
{
    uint32_t segments = description_timeline(description)->segments;
    double affordable = fmin(SPARE_STEPS / ((double)first->steps + 1),
                             SPARE_BYTES / ((double)description->arena.used + 1));
    double wanted = factor * segments;
    while (segments < wanted && 2 * segments <= fmin(affordable, MOST_SEGMENTS)) {
        segments *= 2;
    }
    return segments;
}

/* Evaluates the scene at ever more keys, until they follow its motion. */
static bool refine_keys(Program *program, const Evaluation *first, Error *error)
{
    Description *description = program->description;
    Timeline timeline = *description_timeline(description);
    Refinement refinement = judge_keys(&description->snapshots);
    uint32_t segments = refined_segments(description, first, refinement.factor);
    if (segments > timeline.segments) {
        timeline.segments = segments;
        return follow_timeline(program, first->frame, timeline, error) &&
               refine_keys(program, first, error);
    }
    if (refinement.too_fast) {
        description_warning(description, node_property_place(refinement.too_fast, PROP_ROTATE),
                            "this turns too fast for its blur to be followed: by half a turn or "
                            "more in 1/%u of the shutter",
                            segments);
    }
    return true;
}

bool evaluate_keys(Program *program, const Evaluation *first, double shutter, Error *error)
{
    Description *description = program->description;
    Timeline timeline = {shutter, shutter > 0 ? FEWEST_SEGMENTS : 0, wants_flow(description)};
    bool is_good =
        key_count(&timeline) == 1 || (follow_timeline(program, first->frame, timeline, error) &&
                                      (shutter == 0 || refine_keys(program, first, error)));
    if (key_count(&timeline) == 1 || description->snapshots.movers.count == 0) {
        snapshots_free(&description->snapshots);
    }
    return is_good;
}
