#include "src/compile/geometry/merge.h"

#include "src/compile/geometry/bake.h"

/* The volume of the placed bounds, over that of the box around them all. */
#define LEAST_OVERLAP 2.0

enum {
    /* An instance costs about as much memory as two primitives, and slows every ray a little. So a
     * prototype that small is not worth instancing, nor is one whose copies come to little. */
    TINY_PROTOTYPE = 2,
    FEW_COPIED_PRIMITIVES = 4096,
    /* In a still, small parts are quicker baked into the world, unless they come to more than this.
     */
    MOST_COPIED_PARTS = 64 * 1024,
    FEWEST_PLACEMENTS = 32,
    /* Merging may store this many more primitives in all, and more for each instance that it saves.
     */
    SPARE_PRIMITIVES = 2 * 1000 * 1000,
    PRIMITIVES_PER_INSTANCE = 16,
    MOST_MERGED_PRIMITIVES = 16 * 1000 * 1000,
};

/* Of a prototype with all that it places, in its own space. */
typedef struct {
    bool is_measured;
    bool can_merge;
    bool has_quadrics;
    Box bounds;
    double volume; /* the sum of its geometries' bounds' */
    double primitives;
    double instances;
} Extent;

typedef struct {
    Compiler *compiler;
    Prototype *prototypes;
    Extent *extents;
    double spare_primitives;
    bool has_failed;
} Merger;

static double volume_of_box(Box box)
{
    Double3 size = widened(box_size(box));
    return box_is_empty(box) ? 0 : size.x * size.y * size.z;
}

static const Extent *measure(Merger *merger, size_t index);

static void add_placement_extent(Merger *merger, Extent *extent, const Placement *placement)
{
    const Transform *transform = &placement->state.transform;
    const Extent *placed = measure(merger, placement->prototype);
    extent->has_quadrics |= placed->has_quadrics;
    extent->can_merge &=
        placed->can_merge &&
        !is_placement_blurred(&merger->prototypes[placement->prototype], &placement->state) &&
        transform_is_invertible(transform) &&
        (!placed->has_quadrics || transform_is_similarity(transform));
    if (!box_is_empty(placed->bounds)) {
        extent->bounds = box_union(extent->bounds, transform_box(transform, placed->bounds));
    }
    extent->volume += placed->volume * fabs(transform_determinant(transform));
    extent->primitives += placed->primitives;
    extent->instances += placed->instances;
}

/* Its own shapes are baked here, and wait in the cache in case it stays an instance. */
static void add_own_extent(Merger *merger, Extent *extent, const Prototype *prototype)
{
    const BakedGeometry *own = bake_geometry(merger->compiler, &prototype->shapes, false);
    merger->has_failed |= !own;
    if (own) {
        extent->bounds = own->bounds;
        extent->volume = volume_of_box(own->bounds);
        extent->primitives = (double)prototype->primitive_count;
        extent->instances = 1;
    }
}

static const Extent *measure(Merger *merger, size_t index)
{
    Extent *extent = &merger->extents[index];
    const Prototype *prototype = &merger->prototypes[index];
    if (extent->is_measured) {
        return extent;
    }
    *extent = (Extent){.is_measured = true,
                       .can_merge = prototype->world_only.count == 0,
                       .has_quadrics = prototype->has_quadrics,
                       .bounds = box_empty()};
    if (prototype->shapes.count > 0 && !merger->has_failed) {
        add_own_extent(merger, extent, prototype);
    }
    for (size_t i = 0; i < prototype->placements.count; i++) {
        add_placement_extent(merger, extent, &prototype->placements.items[i]);
    }
    return extent;
}

static void add_shapes(const Merger *merger, Prototype *merged, const Prototype *prototype,
                       const GraphicsState *state)
{
    append_placed_nodes(&merged->shapes, &prototype->shapes, state);
    merged->primitive_count += prototype->primitive_count;
    merged->has_quadrics |= prototype->has_quadrics;
    for (size_t i = 0; i < prototype->placements.count; i++) {
        const Placement *placement = &prototype->placements.items[i];
        GraphicsState inner = graphics_state_compose(state, &placement->state);
        add_shapes(merger, merged, &merger->prototypes[placement->prototype], &inner);
    }
}

/* Once a prototype is merged, what it placed has fewer copies in the scene: `copies` fewer for each
 * placement, at any depth. */
static void remove_copies(Merger *merger, const Prototype *prototype, double copies)
{
    for (size_t i = 0; i < prototype->placements.count; i++) {
        Prototype *placed = &merger->prototypes[prototype->placements.items[i].prototype];
        placed->copies -= copies;
        remove_copies(merger, placed, copies);
    }
}

static void merge_if_overlapping(Merger *merger, size_t index)
{
    Prototype *prototype = &merger->prototypes[index];
    if (prototype->copies < 2 || prototype->placements.count < FEWEST_PLACEMENTS) {
        return;
    }
    const Extent *extent = measure(merger, index);
    double cost =
        extent->primitives - PRIMITIVES_PER_INSTANCE * prototype->copies * extent->instances;
    if (!extent->can_merge || cost > merger->spare_primitives ||
        extent->primitives > MOST_MERGED_PRIMITIVES ||
        !(extent->volume > LEAST_OVERLAP * volume_of_box(extent->bounds))) {
        return;
    }
    merger->spare_primitives -= fmax(cost, 0);
    remove_copies(merger, prototype, prototype->copies);
    for (size_t i = 0; i < prototype->placements.count; i++) {
        const Placement *placement = &prototype->placements.items[i];
        add_shapes(merger, prototype, &merger->prototypes[placement->prototype], &placement->state);
    }
    prototype->placements.count = 0;
}

bool is_too_small_to_instance(const Prototype *prototype)
{
    return prototype->primitive_count <= TINY_PROTOTYPE ||
           (double)prototype->primitive_count * prototype->copies <= FEW_COPIED_PRIMITIVES;
}

static bool is_small_part(const Prototype *part, const GraphicsState *state)
{
    return is_too_small_to_instance(part) && part->placements.count == 0 &&
           part->world_only.count == 0 && !part->has_quadrics &&
           transform_is_invertible(&state->transform) && !is_placement_blurred(part, state);
}

static double copied_small_parts(const Merger *merger, const Prototype *prototype)
{
    double primitives = 0;
    for (size_t i = 0; i < prototype->placements.count; i++) {
        const Placement *placement = &prototype->placements.items[i];
        const Prototype *part = &merger->prototypes[placement->prototype];
        primitives += is_small_part(part, &placement->state) ? (double)part->primitive_count : 0;
    }
    return primitives * prototype->copies;
}

static void merge_small_parts(Merger *merger, Prototype *prototype)
{
    size_t kept = 0;
    for (size_t i = 0; i < prototype->placements.count; i++) {
        Placement placement = prototype->placements.items[i];
        const Prototype *part = &merger->prototypes[placement.prototype];
        if (prototype->primitive_count < MOST_MERGED_PRIMITIVES &&
            is_small_part(part, &placement.state)) {
            add_shapes(merger, prototype, part, &placement.state);
        } else {
            prototype->placements.items[kept++] = placement;
        }
    }
    prototype->placements.count = kept;
}

bool merge_placements(Compiler *compiler, Prototypes *prototypes)
{
    Merger merger = {compiler, prototypes->items, allocate(prototypes->count, sizeof(Extent)),
                     SPARE_PRIMITIVES, false};
    size_t world = prototypes->count - 1;
    for (size_t i = 0; i < world; i++) {
        Prototype *prototype = &prototypes->items[i];
        if (description_reads_frame(compiler->description) ||
            (prototype->copies > 1 && copied_small_parts(&merger, prototype) > MOST_COPIED_PARTS)) {
            merge_small_parts(&merger, prototype);
        }
    }
    /* The outermost go first, since merging one of them leaves those within it unused. */
    for (size_t i = world; i-- > 0 && !merger.has_failed;) {
        merge_if_overlapping(&merger, i);
    }
    release(merger.extents);
    return !merger.has_failed;
}
