/* Finds what kernels/grid/trace.h finds, to the bit, in the way that suits a CPU.
 *
 * One ray alone keeps a core waiting: each read depends on the last, and no branch can be
 * predicted. So a crew of rays takes each stage of a step together, in loops whose turns are
 * independent. Where only some rays need a stage, every ray is written to its list and the list's
 * length grows by 0 or 1, which takes no branch. */
#include "src/device/cpu_trace.h"

#include "src/device/cpu_walk.h"

enum { CREW_SIZE = 48, MOST_TESTS = 512 };

typedef struct {
    LaneWalk walk;
    LatticePoint point;
    Leaf leaf;
    Visit visit;
    Crossing nearest; /* in this visit */
    uint32_t nearest_id;
    Search search;
    uint32_t slot;
    uint32_t parts; /* of a dimmed shadow ray, so far */
} Tracer;

typedef struct {
    Tracer *items[CREW_SIZE];
    size_t count;
} Tracers;

typedef struct {
    Tracer *tracer;
    uint32_t id;
} Test;

typedef struct {
    const Wave *wave;
    TraceJob job;
    uint32_t features;
    uint32_t next_slot;
    uint32_t slot_count;
} Crew;

DEVICE void add_if(Tracers *tracers, Tracer *tracer, bool is_wanted)
{
    tracers->items[tracers->count] = tracer;
    tracers->count += is_wanted;
}

DEVICE const Grid *grid_of(const Tracer *tracer)
{
    return &tracer->visit.geometry->grid;
}

DEVICE void begin_search(const Crew *crew, Tracer *tracer)
{
    const SceneView *scene = &crew->wave->scene;
    Ray ray = queued_ray(crew->wave, tracer->slot, crew->job, crew->features);
    Hit loose = no_hit(ray.t_max);
    if (scene->loose_count > 0) {
        loose = hit_loose(scene, &ray, crew->features);
    }
    tracer->search = search_begin(scene, ray, loose, crew->features);
}

/* Hands in a settled search. False if the queue has no ray left to take its place. */
DEVICE bool take_next_ray(Crew *crew, Tracer *tracer)
{
    bool goes_on =
        tracer->slot != NONE &&
        finish_ray(crew->wave, tracer->slot, tracer->search.hit, crew->job, crew->features) &&
        ++tracer->parts < MAX_SHADOW_CROSSINGS;
    if (!goes_on) {
        if (crew->next_slot == crew->slot_count) {
            return false;
        }
        tracer->slot = crew->next_slot++;
        tracer->parts = 0;
    }
    begin_search(crew, tracer);
    return true;
}

/* For a tracer whose walk has ended. False if there is nothing more for it to do. */
static bool begin_visit(Crew *crew, Tracer *tracer)
{
    if (tracer->nearest_id != NONE) {
        search_record(&tracer->search, tracer->visit.place, tracer->nearest, tracer->nearest_id,
                      crew->features);
    }
    for (;;) {
        while (search_is_settled(&tracer->search, goal_of(crew->job))) {
            if (!take_next_ray(crew, tracer)) {
                return false;
            }
        }
        Visit visit = next_visit(&crew->wave->scene, &tracer->search, crew->features);
        if (walk_goes_on(&visit.walk)) {
            tracer->visit = visit;
            tracer->walk = lane_walk(&visit.walk);
            tracer->nearest.t = visit.t_max;
            tracer->nearest_id = NONE;
            return true;
        }
    }
}

DEVICE void renew_walks(Crew *crew, Tracers *tracers)
{
    Tracers ended;
    ended.count = 0;
    size_t count = tracers->count;
    tracers->count = 0;
    for (size_t i = 0; i < count; i++) {
        Tracer *tracer = tracers->items[i];
        bool goes_on = tracer->walk.t < tracer->walk.t_end;
        add_if(tracers, tracer, goes_on);
        add_if(&ended, tracer, !goes_on);
    }
    for (size_t i = 0; i < ended.count; i++) {
        add_if(tracers, ended.items[i], begin_visit(crew, ended.items[i]));
    }
}

DEVICE void find_leaves(const Tracers *tracers)
{
    Tracers divided;
    divided.count = 0;
    for (size_t i = 0; i < tracers->count; i++) {
        Tracer *tracer = tracers->items[i];
        tracer->point = lane_point(&tracer->walk);
        tracer->leaf = top_cell(grid_of(tracer), tracer->point);
        add_if(&divided, tracer, is_divided(tracer->leaf.cell));
    }
    while (divided.count > 0) {
        size_t count = divided.count;
        divided.count = 0;
        for (size_t i = 0; i < count; i++) {
            Tracer *tracer = divided.items[i];
            tracer->leaf = child_cell(grid_of(tracer), tracer->leaf, tracer->point);
            add_if(&divided, tracer, is_divided(tracer->leaf.cell));
        }
    }
}

DEVICE void test_fully(const Crew *crew, Tracer *tracer, uint32_t id)
{
    const Visit *visit = &tracer->visit;
    Crossing crossing = test_listed(&crew->wave->scene, &tracer->search, visit, id,
                                    tracer->nearest.t, crew->features);
    if (is_nearer(crossing, id, tracer->nearest, tracer->nearest_id)) {
        tracer->nearest = crossing;
        tracer->nearest_id = id;
        bool is_enough = takes_any(goal_of(crew->job), visit->place, crew->features);
        tracer->walk.t_end = is_enough ? -1.0f : minf(tracer->walk.t_end, crossing.t);
    }
}

/* Most tests miss, which a quick one shows. */
static void run_tests(const Crew *crew, Test *tests, size_t count)
{
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        Test test = tests[i];
        const Visit *visit = &test.tracer->visit;
        int is_casing = visit->place.instance == NONE;
        int is_possible = may_cross(&visit->probe, visit->geometry->primitives + test.id);
        int is_new = test.id != test.tracer->nearest_id;
        tests[kept] = test;
        kept += (is_casing | is_possible) & is_new;
    }
    for (size_t i = 0; i < kept; i++) {
        test_fully(crew, tests[i].tracer, tests[i].id);
    }
}

DEVICE void test_lists(const Crew *crew, const Tracers *tracers)
{
    Test tests[MOST_TESTS];
    size_t count = 0;
    for (size_t i = 0; i < tracers->count; i++) {
        Tracer *tracer = tracers->items[i];
        const Geometry *geometry = tracer->visit.geometry;
        List list = leaf_list(&geometry->grid, tracer->leaf.cell);
        for (uint32_t entry = 0; entry < list.count; entry++) {
            uint32_t id = geometry->grid.lists[list.first + entry];
            __builtin_prefetch(geometry->primitives[id].rows);
            __builtin_prefetch(geometry->primitives[id].rows + 2);
            tests[count++] = (Test){tracer, id};
            if (count == MOST_TESTS) {
                run_tests(crew, tests, count);
                count = 0;
            }
        }
    }
    run_tests(crew, tests, count);
}

DEVICE void step_together(const Crew *crew, const Tracers *tracers)
{
    find_leaves(tracers);
    Tracers listed;
    listed.count = 0;
    for (size_t i = 0; i < tracers->count; i++) {
        Tracer *tracer = tracers->items[i];
        leave_leaf(&tracer->walk, tracer->leaf);
        __builtin_prefetch(grid_of(tracer)->lists + tracer->leaf.cell.x);
        add_if(&listed, tracer, cell_count(tracer->leaf.cell) > 0);
    }
    test_lists(crew, &listed);
}

void cpu_trace(const Wave *wave, uint32_t count, TraceJob job)
{
    Crew crew = {wave, job, wave->scene.features, 0, count};
    Tracer members[CREW_SIZE];
    Tracers tracers = {.count = min_word(count, CREW_SIZE)};
    for (size_t i = 0; i < tracers.count; i++) {
        members[i] = (Tracer){.nearest_id = NONE, .search.stage = SEARCH_OVER, .slot = NONE};
        tracers.items[i] = &members[i];
    }
    for (renew_walks(&crew, &tracers); tracers.count > 0; renew_walks(&crew, &tracers)) {
        step_together(&crew, &tracers);
    }
}
