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
    LocalRay local;
    Visit visit;
    LatticePoint point;
    Leaf leaf;
    List list;            /* what is left to test of the leaf's */
    List obbs;            /* in a visit to OBBs: the latest list, */
    uint32_t entered;     /* and those in it that the ray enters */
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
    TraceCounts counts;
} Packet;

DEVICE void add_if(Tracers *tracers, Tracer *tracer, bool is_wanted)
{
    tracers->items[tracers->count] = tracer;
    tracers->count += is_wanted;
}

DEVICE const Grid *grid_of(const Tracer *tracer)
{
    return tracer->visit.grid;
}

DEVICE bool is_among_obbs(const Tracer *tracer, uint32_t features)
{
    return (features & FEATURE_INSTANCES) && lists_obbs(tracer->search.content);
}

DEVICE void begin_search(Packet *packet, Tracer *tracer, uint32_t features)
{
    const SceneView *scene = &packet->wave->scene;
    Ray ray = queued_ray(packet->wave, tracer->slot, packet->job, features);
    Hit loose = no_hit(ray.t_max);
    if (scene->loose_count > 0) {
        loose = intersect_loose(scene, &ray, goal_of(packet->job), features);
    }
    search_begin(scene, &tracer->search, ray, loose);
    packet->counts.rays++;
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

DEVICE void end_visit(const SceneView *scene, Tracer *tracer, uint32_t features)
{
    if (is_among_obbs(tracer, features)) {
        Floats position = tracer->walk.position;
        search_record_obbs(scene, &tracer->search, vec3(position[0], position[1], position[2]),
                           tracer->walk.t, tracer->obbs, tracer->entered);
    } else if (tracer->nearest_id != NONE) {
        search_record_hit(scene, &tracer->search, tracer->nearest, tracer->nearest_id, features);
    }
    search_end_visit(scene, &tracer->search, features);
}

DEVICE void test_obb_list(Packet *packet, Tracer *tracer, List list)
{
    SimdWalk *walk = &tracer->walk;
    tracer->obbs = list;
    tracer->entered =
        test_obbs(&tracer->visit, &tracer->local.sheared, list, minf(walk->t, walk->t_end));
    walk->t_end = tracer->entered != 0 || list.count > OBBS_AT_ONCE ? -1.0f : walk->t_end;
    packet->counts.tests += min_word(list.count, OBBS_AT_ONCE);
}

DEVICE void begin_visit(Packet *packet, Tracer *tracer, uint32_t features)
{
    tracer->visit = next_visit(&packet->wave->scene, &tracer->search, features);
    tracer->walk = simd_walk(&tracer->visit.walk);
    tracer->local = local_ray_of(&tracer->visit);
    /* A grid of opened primitives has none of its own, nor has a visit that goes nowhere. */
    if (tracer->local.primitives) {
        tracer->sheared = simd_shear_ray(&tracer->local.sheared, tracer->local.primitives);
    }
    tracer->nearest.t = tracer->visit.ray.t_max;
    tracer->nearest_id = NONE;
    packet->counts.visits++;
    if (is_among_obbs(tracer, features)) {
        test_obb_list(packet, tracer, tracer->visit.list);
    }
}

/* For a tracer whose walk has ended. False if there is nothing more for it to do. */
DEVICE bool renew_walk(Packet *packet, Tracer *tracer, uint32_t features)
{
    const SceneView *scene = &packet->wave->scene;
    do {
        end_visit(scene, tracer, features);
        while (search_is_settled(&tracer->search, goal_of(packet->job), features)) {
            if (!take_next_ray(packet, tracer, features)) {
                return false;
            }
        }
        begin_visit(packet, tracer, features);
    } while (!(tracer->walk.t < tracer->walk.t_end));
    return true;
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
        add_if(tracers, ended.items[i], renew_walk(packet, ended.items[i], features));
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
        return test_listed(scene, visit, tracer->local, test->id, tracer->nearest.t,
                           goal_of(packet->job), features);
    }
    PrimitiveVectors p = primitive_vectors(rows_of(&tracer->sheared, test->id));
    Vec3 weights = vec3(test->weights[0], test->weights[1], test->weights[2]);
    Intersection intersection =
        triangle_intersection(&tracer->local.sheared, p.a, p.b, p.c, weights);
    float t = offset_t(intersection.t, visit->t_offset, features);
    bool counts = intersection.t > 0.0f && t <= tracer->nearest.t &&
                  (!(features & FEATURE_HIT_FILTER) ||
                   stops_ray(scene, visit->filter, p.tag, test->id, intersection.uv, features));
    if (!counts) {
        return no_intersection();
    }
    return rank_intersection(scene, &tracer->local.sheared, p, intersection, visit->t_offset,
                             tracer->nearest.t, rank_context_of(&tracer->local),
                             goal_of(packet->job), features);
}

DEVICE void keep_if_nearer(const Packet *packet, Tracer *tracer, Intersection intersection,
                           uint32_t id, uint32_t features)
{
    if (is_nearer(intersection, id, tracer->nearest, tracer->nearest_id)) {
        tracer->nearest = intersection;
        tracer->nearest_id = id;
        tracer->walk.t_end =
            t_end_after_hit(tracer->walk.t_end, intersection.t, tracer->visit.t_offset,
                            goal_of(packet->job), features);
    }
}

DEVICE bool is_of_triangle(const Test *test, uint32_t features)
{
    PrimitiveVectors p = {.tag = tag_of(&test->tracer->sheared, test->id)};
    return kind_of(p, features) == PRIMITIVE_TRIANGLE;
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
    const Primitive *primitives = tracer->local.primitives;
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

DEVICE void test_lists(Packet *packet, const Tracers *tracers, uint32_t features)
{
    Test tests[MOST_TESTS];
    for (size_t i = 0; i < tracers->count;) {
        size_t count = 0;
        while (i < tracers->count && count < MOST_TESTS) {
            count += list_tests(tracers->items[i], tests + count, MOST_TESTS - count);
            i += tracers->items[i]->list.count == 0;
        }
        run_tests(packet, tests, count, features);
        packet->counts.tests += count;
    }
}

/* Each opened primitive has a ray of its own, so these are tested one by one. */
DEVICE void test_opened_list(const Packet *packet, Tracer *tracer, uint32_t features)
{
    const uint32_t *ids = grid_of(tracer)->lists + tracer->list.first;
    for (uint32_t i = 0; i < tracer->list.count; i++) {
        Intersection intersection =
            test_listed(&packet->wave->scene, &tracer->visit, tracer->local, ids[i],
                        tracer->nearest.t, goal_of(packet->job), features);
        keep_if_nearer(packet, tracer, intersection, ids[i], features);
    }
}

DEVICE void test_other_lists(Packet *packet, const Tracers *tracers, uint32_t features)
{
    for (size_t i = 0; i < tracers->count; i++) {
        Tracer *tracer = tracers->items[i];
        if (is_among_obbs(tracer, features)) {
            test_obb_list(packet, tracer, tracer->list);
        } else {
            test_opened_list(packet, tracer, features);
            packet->counts.tests += tracer->list.count;
        }
    }
}

DEVICE void step_together(Packet *packet, const Tracers *tracers, uint32_t features)
{
    find_leaves(tracers);
    Tracers listed;
    listed.count = 0;
    Tracers others; /* with lists of OBBs or opened primitives */
    others.count = 0;
    for (size_t i = 0; i < tracers->count; i++) {
        Tracer *tracer = tracers->items[i];
        leave_leaf(&tracer->walk, tracer->leaf);
        tracer->list = leaf_list(grid_of(tracer), tracer->leaf.cell);
        __builtin_prefetch(grid_of(tracer)->lists + tracer->list.first);
        bool is_other =
            (features & FEATURE_INSTANCES) && tracer->search.content != GRID_OF_PRIMITIVES;
        add_if(&listed, tracer, (tracer->list.count > 0) & !is_other);
        add_if(&others, tracer, (tracer->list.count > 0) & is_other);
    }
    packet->counts.steps += tracers->count;
    test_lists(packet, &listed, features & ~FEATURE_OPENED);
    test_other_lists(packet, &others, features);
}

DEVICE void trace_queue(Packet packet, uint32_t features)
{
    Tracer members[PACKET_SIZE];
    Tracers tracers = {.count = min_word(packet.slot_count, PACKET_SIZE)};
    for (size_t i = 0; i < tracers.count; i++) {
        members[i] =
            (Tracer){.nearest_id = NONE, .search = {.outer = NONE, .inner = NONE}, .slot = NONE};
        tracers.items[i] = &members[i];
    }
    do {
        renew_walks(&packet, &tracers, features);
        step_together(&packet, &tracers, features);
    } while (tracers.count > 0);
    packet.wave->counts->traced = packet.counts;
}

/* Plain triangles get code of their own, without the tests for all else. */
void cpu_trace(const Wave *wave, uint32_t count, TraceJob job)
{
    Packet packet = {wave, job, 0, count, wave->counts->traced};
    uint32_t features = wave->scene.trace_features;
    if (features & (FEATURE_CURVED | FEATURE_INSTANCES | FEATURE_HIT_FILTER)) {
        trace_queue(packet, features);
    } else {
        trace_queue(packet, 0);
    }
}
