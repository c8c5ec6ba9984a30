/* The order in which a ray looks at the scene: the loose primitives, and then the outer grids,
 * which are those in the world's space. An OBB in one of those leads to inner grids, such as an
 * instance's. The search hands out visits, each to one grid; how a visit's lists are tested is up
 * to the back end, and all of a warp's lanes run the same code whichever level they are on.
 *
 * A visit to a grid of OBBs stops at the first leaf in which the ray enters any. The search visits
 * those, and then resumes the walk. The ray enters an OBB in only one leaf, so none is visited
 * twice and the work is linear in their overlap.
 *
 * The nearest hit is the least by a total order, so it does not depend on the order of the visits.
 */
#pragma once

#include "kernels/grid/loose.h"
#include "kernels/grid/opened.h"

/* A longer list of OBBs is tested in several visits, since a word has a bit for each. */
enum { OBBS_AT_ONCE = 32 };

/* A walk through a grid of OBBs, suspended in a leaf. */
typedef struct {
    Vec3 position;
    float t_in;
    float t_out;      /* 0 if the walk has not begun */
    uint32_t first;   /* of the part of the leaf's list that was tested last */
    uint32_t entered; /* a bit for each of that part's OBBs that is yet to be visited */
    uint32_t untested;
} SuspendedWalk;

typedef struct {
    Ray ray;
    Hit hit;           /* the nearest so far */
    float visit_t;     /* the hit's t as its visit counted it, which is finer */
    uint32_t outer;    /* the outer grid that is next, or suspended; or NONE */
    uint32_t inner;    /* the inner grid that is next; or NONE */
    uint32_t instance; /* of the latest visit */
    uint32_t content;  /* likewise */
    Approach approach; /* to the latest outer grid */
    SuspendedWalk suspended;
} Search;

/* `loose` is what intersect_loose gave. */
DEVICE void search_begin(const SceneView *scene, Search *search, Ray ray, Hit loose)
{
    search->ray = ray;
    search->hit = loose;
    search->visit_t = INFINITY;
    search->outer = scene->first_outer_grid;
    search->inner = NONE;
    search->suspended.t_out = 0.0f;
    search->suspended.entered = 0;
    search->suspended.untested = 0;
}

DEVICE bool search_is_settled(const Search *search, TraceGoal goal, uint32_t features)
{
    bool has_inner = (features & FEATURE_INSTANCES) && search->inner != NONE;
    return (search->outer == NONE && !has_inner) ||
           (goal == FIND_ANY && search->hit.primitive != NONE);
}

DEVICE bool is_suspended(const Search *search)
{
    return search->suspended.t_out > 0.0f;
}

/* The limit for a visit's t. It lets in hits that tie with the nearest, for search_record_hit. */
DEVICE float visit_t_max(const Search *search, float skipped)
{
    float t = search->hit.t;
    return search->hit.primitive == NONE ? t - skipped : t_max_after(t, skipped);
}

/* Hits are ordered by t, then by the finer t of their visits, then by instance, with the world
 * last, and then by primitive. */
DEVICE bool precedes_hit(const Search *search, Hit hit, float visit_t)
{
    Hit old = search->hit;
    if (old.primitive == NONE || hit.t != old.t) {
        return old.primitive == NONE || hit.t < old.t;
    }
    if (visit_t != search->visit_t) {
        return visit_t < search->visit_t;
    }
    return hit.instance != old.instance ? hit.instance - 1u < old.instance - 1u
                                        : hit.primitive < old.primitive;
}

/* Takes the nearest intersection of a visit that has ended with one. */
DEVICE void search_record_hit(const SceneView *scene, Search *search, Intersection intersection,
                              uint32_t id, uint32_t features)
{
    Hit hit = {search->approach.skipped + intersection.t, intersection.uv, id, WORLD_INSTANCE};
    if (!(features & FEATURE_INSTANCES)) {
        search->hit = hit;
        return;
    }
    hit.instance = search->instance;
    if ((features & FEATURE_OPENED) && search->content == GRID_OF_OPENED) {
        hit.instance = opened_instance(id, scene->opened_primitive_bits);
        hit.primitive = opened_primitive(id, scene->opened_primitive_bits);
    }
    if (precedes_hit(search, hit, intersection.t)) {
        search->hit = hit;
        search->visit_t = intersection.t;
    }
}

DEVICE void end_suspended_walk(const SceneView *scene, Search *search)
{
    search->outer = scene->grids[search->outer].next;
    search->suspended.t_out = 0.0f;
}

/* Takes the end of a visit to OBBs: its last list, and which of that list's it has entered. */
DEVICE void search_record_obbs(const SceneView *scene, Search *search, Vec3 position, float t,
                               List list, uint32_t entered)
{
    SuspendedWalk *suspended = &search->suspended;
    if (suspended->untested == 0) {
        if (entered == 0 && list.count <= OBBS_AT_ONCE) {
            end_suspended_walk(scene, search);
            return;
        }
        suspended->position = position;
        suspended->t_in = suspended->t_out;
        suspended->t_out = maxf(t, suspended->t_out);
    }
    suspended->first = list.first;
    suspended->entered = entered;
    suspended->untested = list.count - min_word(list.count, OBBS_AT_ONCE);
}

/* After each visit and its record. It saves resuming a walk that is past the nearest hit. */
DEVICE void search_end_visit(const SceneView *scene, Search *search, uint32_t features)
{
    const SuspendedWalk *suspended = &search->suspended;
    if ((features & FEATURE_INSTANCES) && is_suspended(search) && search->inner == NONE &&
        (suspended->entered | suspended->untested) == 0 &&
        suspended->t_out > visit_t_max(search, search->approach.skipped)) {
        end_suspended_walk(scene, search);
    }
}
