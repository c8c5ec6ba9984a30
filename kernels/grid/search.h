/* The order in which a ray looks at the scene: the loose primitives, the world's grid, and then the
 * instances in the order that it enters their OBBs. The search hands out visits, each to one
 * grid; how a visit's lists are tested is up to the back end.
 *
 * Finding the next OBB is a visit like any other, to a grid whose primitives are the OBBs. So
 * a warp's lanes all run the same code whichever level they are on, and nothing need be remembered
 * of the upper level but the last OBB entered. The price is n squared tests where n OBBs
 * overlap, so an overlap group of instances shares one: see src/render/grid/overlap_groups.h. */
#pragma once

#include "kernels/geometry/obb.h"
#include "kernels/grid/filter.h"
#include "kernels/grid/walk.h"

/* Where a ray enters an instance's OBB. */
typedef struct ALIGNED(8) {
    uint32_t instance;
    float t;
} Entry;

/* What turns a visit's intersection into a hit. */
typedef struct {
    uint32_t instance; /* NONE for a visit to the OBBs */
    float skipped;     /* the visit's t starts where the ray has approached the grid */
} VisitPlace;

typedef struct {
    const Geometry *geometry;
    Walk walk;
    ShearedRay sheared;
    Filter filter;
    float t_max;
    VisitPlace place;
} Visit;

/* What the next visit is to. */
typedef enum { SEARCH_WORLD, SEARCH_OBBS, SEARCH_INSTANCE, SEARCH_OVER } SearchStage;

typedef struct {
    Ray ray;
    float skipped; /* how far the ray's origin has been moved up to the OBBs' grid */
    Hit hit;       /* the nearest so far */
    SearchStage stage;
    Entry entered; /* the last so far */
} Search;

/* An OBB's intersection, if the ray enters it after the last one and within t_max. */
DEVICE Intersection test_obb(Primitive obb, uint32_t instance, const ShearedRay *sheared,
                             Entry last, float t_max)
{
    float t = intersect_obb(sheared, obb);
    bool is_later = t > last.t || (t == last.t && instance > last.instance);
    return is_later && t <= t_max ? intersection_at(t, vec2(0.0f, 0.0f)) : no_intersection();
}

DEVICE Hit no_hit(float t_max)
{
    Hit hit = {t_max, {0.0f, 0.0f}, NONE, WORLD_INSTANCE};
    return hit;
}

DEVICE Hit intersect_loose(const SceneView *scene, const Ray *ray, uint32_t features)
{
    Hit hit = no_hit(ray->t_max);
    ShearedRay sheared = shear_ray(ray->origin, ray->direction);
    Filter filter = {WORLD_INSTANCE, scene->first_world_surface, ray->ignored, ray->seed};
    for (uint32_t i = 0; i < scene->loose_count; i++) {
        uint32_t id = read_word(scene->loose + i);
        PrimitiveVectors p =
            primitive_read_rotated(scene->world.primitives + id, sheared.last_axis);
        Intersection intersection = test_primitive(scene, p, id, &sheared, filter, hit.t, features);
        if (intersection.t > 0.0f) {
            hit.t = intersection.t;
            hit.uv = intersection.uv;
            hit.primitive = id;
        }
    }
    return hit;
}

DEVICE SearchStage stage_after_world(const SceneView *scene, uint32_t features)
{
    return (features & FEATURE_INSTANCES) && scene->obbs ? SEARCH_OBBS : SEARCH_OVER;
}

/* `loose` is what intersect_loose gave. */
DEVICE Search search_begin(const SceneView *scene, Ray ray, Hit loose, uint32_t features)
{
    SearchStage stage = scene->world.grid.cells ? SEARCH_WORLD : stage_after_world(scene, features);
    Search search = {ray, 0.0f, loose, stage, {WORLD_INSTANCE, 0.0f}};
    return search;
}

/* Takes the ray into the instance's space, and up to its OBB. Gives the t that it skipped. */
DEVICE float enter_instance(const SceneView *scene, Entry entry, Ray *ray)
{
    Matrix to_object = read_matrix(&scene->instances[entry.instance].to_object);
    float skipped = entry.t * (1.0f - 8.0f * ULP);
    ray->direction = map_vector(to_object, ray->direction);
    ray->origin = add_scaled(point_to_object(to_object, ray->origin), ray->direction, skipped);
    ray->t_max -= skipped;
    return skipped;
}

/* The search must not be over. The visit's walk goes nowhere if the ray misses the grid. */
DEVICE Visit next_visit(const SceneView *scene, Search *search, uint32_t features)
{
    SearchStage stage = features & FEATURE_INSTANCES ? search->stage : SEARCH_WORLD;
    uint32_t instance = stage == SEARCH_INSTANCE ? search->entered.instance : WORLD_INSTANCE;
    Ray ray = search->ray;
    ray.t_max = search->hit.t - search->skipped;
    float skipped = search->skipped;
    int32_t overlap_step = 0;
    if (stage == SEARCH_INSTANCE) {
        skipped += enter_instance(scene, search->entered, &ray);
        overlap_step = scene->instances[instance].overlap_step;
        search->entered.instance += (uint32_t)overlap_step;
    }
    bool is_obbs = stage == SEARCH_OBBS;
    Visit visit;
    visit.geometry = is_obbs ? scene->obbs : geometry_of(scene, instance, features);
    visit.place.instance = is_obbs ? NONE : instance;
    visit.place.skipped = skipped + approach_grid(&visit.geometry->grid, &ray);
    visit.walk = walk_begin(&visit.geometry->grid, &ray, is_obbs ? search->entered.t : 0.0f);
    visit.sheared = shear_ray(ray.origin, ray.direction);
    Filter filter = {instance, first_surface_of(scene, instance, features), ray.ignored, ray.seed};
    visit.filter = filter;
    visit.t_max = ray.t_max;
    /* The instances must see the very ray that met their OBBs. */
    if (is_obbs) {
        search->ray.origin = ray.origin;
        search->skipped = visit.place.skipped;
    }
    SearchStage after = overlap_step < 0 ? SEARCH_INSTANCE : stage_after_world(scene, features);
    search->stage = is_obbs ? SEARCH_OVER : after;
    return visit;
}

DEVICE bool is_among_obbs(VisitPlace place, uint32_t features)
{
    return (features & FEATURE_INSTANCES) && place.instance == NONE;
}

/* Takes the nearest intersection of a visit that has ended with one. */
DEVICE void search_record(Search *search, VisitPlace place, Intersection intersection, uint32_t id,
                          uint32_t features)
{
    if (is_among_obbs(place, features)) {
        Entry entry = {id, intersection.t};
        search->entered = entry;
        search->stage = SEARCH_INSTANCE;
    } else {
        Hit hit = {place.skipped + intersection.t, intersection.uv, id, place.instance};
        search->hit = hit;
    }
}
