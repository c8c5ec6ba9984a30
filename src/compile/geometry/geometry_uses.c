#include "src/compile/geometry/geometry_uses.h"

#include "kernels/grid/coincidence.h"

static uint8_t use_of_surface(const Surface *surface)
{
    return (surface->flags & SURFACE_PASSABLE ? USED_PASSABLE : 0) |
           (surface->flags & SURFACE_BOUNDARY ? USED_AS_BOUNDARY : USED_OPAQUE);
}

static void note_instance(FlatScene *flat, const Instance *instance, size_t run_count)
{
    uint8_t *uses = flat->run_uses.items + flat->geometry_uses.items[instance->geometry].first_run;
    for (size_t i = 0; i < run_count; i++) {
        uses[i] |= use_of_surface(&flat->surfaces.items[instance->first_surface + i]);
    }
}

static void note_instances(FlatScene *flat, const Scene *scene)
{
    Map bindings = {0};
    for (size_t i = 0; i < flat->instances.count; i++) {
        const Instance *instance = &flat->instances.items[i];
        uint32_t binding[] = {instance->geometry, instance->first_surface};
        if (map_add(&bindings, binding, sizeof binding)) {
            note_instance(flat, instance, scene->geometries.items[instance->geometry]->runs.count);
        }
    }
    map_free(&bindings);
}

static void sum_up_runs(GeometryUse *use, const uint8_t *runs, size_t run_count)
{
    use->hides_copies = true;
    for (size_t i = 0; i < run_count; i++) {
        use->hides_copies &= hides_copies(runs[i]);
        if (runs[i] & ~USED_OPAQUE) {
            use->key += hash_bytes(runs[i], &i, sizeof i);
        }
    }
}

static uint32_t find_ranked_surfaces(const FlatScene *flat)
{
    uint32_t bits = 0;
    for (uint32_t i = 0; i < flat->surfaces.count; i++) {
        if (flat->surfaces.items[i].flags & (SURFACE_MIRRORED | SURFACE_BOUNDARY)) {
            bits |= ranked_surface_bit(i);
        }
    }
    return bits;
}

void note_geometry_uses(FlatScene *flat, const Scene *scene)
{
    array_reserve(&flat->run_uses, 1); /* so that it has an address in a scene without shapes */
    for (size_t i = 0; i < scene->geometries.count; i++) {
        array_push(&flat->geometry_uses, (GeometryUse){.first_run = flat->run_uses.count});
        for (size_t run = 0; run < scene->geometries.items[i]->runs.count; run++) {
            array_push(&flat->run_uses, 0);
        }
    }
    flat->ranked_surfaces = find_ranked_surfaces(flat);
    if ((flat->features & FEATURE_HIT_FILTER) || flat->ranked_surfaces != 0) {
        note_instances(flat, scene);
    }
    for (size_t i = 0; i < scene->geometries.count; i++) {
        GeometryUse *use = &flat->geometry_uses.items[i];
        sum_up_runs(use, flat->run_uses.items + use->first_run,
                    scene->geometries.items[i]->runs.count);
    }
}
