/* Finds what kernels/grid/trace.h finds, to the bit, in the way that suits a CPU.
 *
 * One ray alone keeps a core waiting: each read depends on the last, and no branch can be
 * predicted. So a crew of rays takes each stage of a step together, in loops whose turns are
 * independent. Where only some rays need a stage, every ray is written to its list and the list's
 * length grows by 0 or 1, which takes no branch. */
#include "src/device/cpu/trace.h"

#include "src/device/cpu/walk.h"

enum { PACKET_SIZE = 48, MOST_TESTS = 256 };

typedef struct {
    SimdWalk walk;
    SimdShearedRay sheared;
    LatticePoint point;
    Leaf leaf;
    List list; /* what is left to test of the leaf's */
    Visit visit;
    Intersection nearest; /* in this visit */
    uint32_t nearest_id;
    Search search;
    uint32_t slot;
    uint32_t boundaries; /* of an attenuated shadow ray, so far */
} Tracer;

typedef struct {
    Tracer *items[PACKET_SIZE];
    size_t count;
} Tracers;

typedef struct {
    Floats weights; /* if it is of a triangle */
    Tracer *tracer;
    uint32_t id;
    float insideness;
} Test;

typedef struct {
    const Wave *wave;
    TraceJob job;
    uint32_t next_slot;
    uint32_t slot_count;
} Packet;

DEVICE void add_if(Tracers *tracers, Tracer *tracer, bool is_wanted)
{
    tracers->items[tracers->count] = tracer;
    tracers->count += is_wanted;
}

DEVICE const Grid *grid_of(const Tracer *tracer)
{
    return &tracer->visit.geometry->grid;
}

DEVICE void begin_search(const Packet *packet, Tracer *tracer, uint32_t features)
{
    const SceneView *scene = &packet->wave->scene;
    Ray ray = queued_ray(packet->wave, tracer->slot, packet->job, features);
    Hit loose = no_hit(ray.t_max);
    if (scene->loose_count > 0) {
        loose = intersect_loose(scene, &ray, features);
    }
    tracer->search = search_begin(scene, ray, loose, features);
}

/* Hands in a settled search. False if the queue has no ray left to take its place. */
DEVICE bool take_next_ray(Packet *packet, Tracer *tracer, uint32_t features)
{
    bool goes_on =
        tracer->slot != NONE &&
        finish_ray(packet->wave, tracer->slot, tracer->search.hit, packet->job, features) &&
        ++tracer->boundaries < MAX_SHADOW_BOUNDARIES;
    if (!goes_on) {
        if (packet->next_slot == packet->slot_count) {
            return false;
        }
        tracer->slot = packet->next_slot++;
        tracer->boundaries = 0;
    }
    begin_search(packet, tracer, features);
    return true;
}

/* For a tracer whose walk has ended. False if there is nothing more for it to do. */
DEVICE bool begin_visit(Packet *packet, Tracer *tracer, uint32_t features)
{
    if (tracer->nearest_id != NONE) {
        search_record(&tracer->search, tracer->visit.place, tracer->nearest, tracer->nearest_id,
                      features);
    }
    for (;;) {
        while (search_is_settled(&tracer->search, goal_of(packet->job))) {
            if (!take_next_ray(packet, tracer, features)) {
                return false;
            }
        }
        Visit visit = next_visit(&packet->wave->scene, &tracer->search, features);
        if (walk_goes_on(&visit.walk)) {
            tracer->visit = visit;
            tracer->walk = simd_walk(&visit.walk);
            tracer->sheared = simd_shear_ray(&visit.sheared, visit.geometry->primitives);
            tracer->nearest.t = visit.t_max;
            tracer->nearest_id = NONE;
            return true;
        }
    }
}

DEVICE void renew_walks(Packet *packet, Tracers *tracers, uint32_t features)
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
        add_if(tracers, ended.items[i], begin_visit(packet, ended.items[i], features));
    }
}

DEVICE void find_leaves(const Tracers *tracers)
{
    Tracers divided;
    divided.count = 0;
    for (size_t i = 0; i < tracers->count; i++) {
        Tracer *tracer = tracers->items[i];
        tracer->point = simd_lattice_point(&tracer->walk);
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

DEVICE Intersection finish_test(const Packet *packet, const Test *test, uint32_t features)
{
    const Tracer *tracer = test->tracer;
    const Visit *visit = &tracer->visit;
    const SceneView *scene = &packet->wave->scene;
    if (!(test->insideness > 0.0f)) {
        return test_listed(scene, &tracer->search, visit, test->id, tracer->nearest.t, features);
    }
    PrimitiveVectors p = primitive_vectors(rows_of(&tracer->sheared, test->id));
    Vec3 weights = vec3(test->weights[0], test->weights[1], test->weights[2]);
    Intersection intersection = triangle_intersection(&visit->sheared, p.a, p.b, p.c, weights);
    bool counts = intersection.t > 0.0f && intersection.t <= tracer->nearest.t &&
                  (!(features & FEATURE_HIT_FILTER) ||
                   stops_ray(scene, visit->filter, p.tag, test->id, intersection.uv, features));
    return counts ? intersection : no_intersection();
}

DEVICE void keep_if_nearer(const Packet *packet, Tracer *tracer, Intersection intersection,
                           uint32_t id, uint32_t features)
{
    if (is_nearer(intersection, id, tracer->nearest, tracer->nearest_id)) {
        tracer->nearest = intersection;
        tracer->nearest_id = id;
        bool is_enough = takes_any(goal_of(packet->job), tracer->visit.place, features);
        tracer->walk.t_end = is_enough ? -1.0f : minf(tracer->walk.t_end, intersection.t);
    }
}

DEVICE bool is_of_triangle(const Test *test, uint32_t features)
{
    PrimitiveVectors p = {.tag = tag_of(&test->tracer->sheared, test->id)};
    bool is_obb = is_among_obbs(test->tracer->visit.place, features);
    return !is_obb && kind_of(p, features) == PRIMITIVE_TRIANGLE;
}

/* Most tests are of a triangle that the ray passes by, and are dropped before the rest go on. */
DEVICE void run_tests(const Packet *packet, Test *tests, size_t count, uint32_t features)
{
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        Test test = tests[i];
        test.weights = simd_triangle_weights(&test.tracer->sheared, test.id);
        test.insideness = is_of_triangle(&test, features) ? insideness(test.weights) : 0.0f;
        tests[kept] = test;
        kept += !(test.insideness < 0.0f) & (test.id != test.tracer->nearest_id);
    }
    for (size_t i = 0; i < kept; i++) {
        keep_if_nearer(packet, tests[i].tracer, finish_test(packet, &tests[i], features),
                       tests[i].id, features);
    }
}

/* Moves as much of the tracer's list as there is room for, and asks for its primitives. */
DEVICE size_t list_tests(Tracer *tracer, Test *tests, size_t room)
{
    uint32_t count = min_word(tracer->list.count, (uint32_t)room);
    const uint32_t *ids = grid_of(tracer)->lists + tracer->list.first;
    const Primitive *primitives = tracer->visit.geometry->primitives;
    for (uint32_t i = 0; i < count; i++) {
        __builtin_prefetch(primitives[ids[i]].rows);
        __builtin_prefetch(primitives[ids[i]].rows + 2);
        tests[i].tracer = tracer;
        tests[i].id = ids[i];
    }
    tracer->list.first += count;
    tracer->list.count -= count;
    return count;
}

DEVICE void test_lists(const Packet *packet, const Tracers *tracers, uint32_t features)
{
    Test tests[MOST_TESTS];
    for (size_t i = 0; i < tracers->count;) {
        size_t count = 0;
        while (i < tracers->count && count < MOST_TESTS) {
            count += list_tests(tracers->items[i], tests + count, MOST_TESTS - count);
            i += tracers->items[i]->list.count == 0;
        }
        run_tests(packet, tests, count, features);
    }
}

DEVICE void step_together(const Packet *packet, const Tracers *tracers, uint32_t features)
{
    find_leaves(tracers);
    Tracers listed;
    listed.count = 0;
    for (size_t i = 0; i < tracers->count; i++) {
        Tracer *tracer = tracers->items[i];
        leave_leaf(&tracer->walk, tracer->leaf);
        tracer->list = leaf_list(grid_of(tracer), tracer->leaf.cell);
        __builtin_prefetch(grid_of(tracer)->lists + tracer->list.first);
        add_if(&listed, tracer, tracer->list.count > 0);
    }
    test_lists(packet, &listed, features);
}

DEVICE void trace_queue(Packet packet, uint32_t features)
{
    Tracer members[PACKET_SIZE];
    Tracers tracers = {.count = min_word(packet.slot_count, PACKET_SIZE)};
    for (size_t i = 0; i < tracers.count; i++) {
        members[i] = (Tracer){.nearest_id = NONE, .search.stage = SEARCH_OVER, .slot = NONE};
        tracers.items[i] = &members[i];
    }
    do {
        renew_walks(&packet, &tracers, features);
        step_together(&packet, &tracers, features);
    } while (tracers.count > 0);
}

/* Plain triangles get code of their own, without the tests for all else. */
void cpu_trace(const Wave *wave, uint32_t count, TraceJob job)
{
    Packet packet = {wave, job, 0, count};
    uint32_t features = wave->scene.features;
    if (features & (FEATURE_CURVED | FEATURE_INSTANCES | FEATURE_HIT_FILTER)) {
        trace_queue(packet, features);
    } else {
        trace_queue(packet, 0);
    }
}
