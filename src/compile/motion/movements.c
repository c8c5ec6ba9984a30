#include "src/compile/motion/movements.h"

#include "src/compile/geometry/bake.h"
#include "src/compile/motion/node_motion.h"

/* Turning instances get fewer keys than they ask for, down to the fewest, if there would be more
 * than the most in all. */
enum { FEWEST_SEGMENTS = 8, MOST_KEYS = 1 << 24 };

/* For shapes whose transforms are baked into their keys. */
enum { MOST_BAKED_SEGMENTS = 64 };

static Transform transform_at(const GraphicsState *state, double share)
{
    return animated_at(state->motion, &state->transform, shutter_moment(share));
}

bool is_always_flattened(const GraphicsState *state)
{
    bool has_size = false;
    for (uint32_t key = 0; key <= FEWEST_SEGMENTS; key++) {
        Transform transform = transform_at(state, (double)key / FEWEST_SEGMENTS);
        if (transform_is_invertible(&transform)) {
            return false;
        }
        has_size |= !transform_is_collapse(&transform);
    }
    return has_size;
}

uint32_t count_shape_segments(const PlacedNodes *shapes)
{
    uint32_t segments = 0;
    for (size_t i = 0; i < shapes->count; i++) {
        const PlacedNode *shape = &shapes->items[i];
        if (deforms_in_shutter(shape->mesh_keys)) {
            return shape->mesh_keys->model->timeline.segments;
        }
        if (animated_blurs(shape->state.motion)) {
            segments = max_word(segments, animated_segments(shape->state.motion));
        }
    }
    return min_word(segments, MOST_BAKED_SEGMENTS);
}

uint32_t add_deforming_geometry(Compiler *compiler, const PlacedNodes *shapes, uint32_t segments)
{
    Scene *scene = compiler->scene;
    uint32_t first = (uint32_t)scene->geometries.count;
    PlacedNodes moved = {0};
    for (uint32_t key = 0; key <= segments && first != NONE; key++) {
        double share = (double)key / segments;
        moved.count = 0;
        for (size_t i = 0; i < shapes->count; i++) {
            PlacedNode shape = deformed_shape(&shapes->items[i], shutter_moment(share));
            shape.state.transform = transform_at(&shape.state, share);
            array_push(&moved, shape);
        }
        const BakedGeometry *geometry = bake_geometry(compiler, &moved, false);
        if (geometry) {
            array_push(&scene->geometries, geometry);
            compiler->flat->features |= geometry->has_curved ? FEATURE_CURVED : 0;
        }
        first = geometry ? first : NONE;
    }
    array_free(&moved);
    return first;
}

/* To within the floats' own rounding. */
static bool is_on_line(Vec4 key, Vec4 first, Vec4 last, float fraction)
{
    Vec3 linear_error = abs3(sub(xyz(key), lerp3(xyz(first), xyz(last), fraction)));
    float linear_size = max_component(max3(abs3(xyz(first)), abs3(xyz(last))));
    return max_component(linear_error) <= 4.0f * ULP * linear_size &&
           fabsf(key.w - lerpf(first.w, last.w, fraction)) <=
               4.0f * ULP * maxf(fabsf(first.w), fabsf(last.w));
}

static bool is_linear(const Matrix *keys, uint32_t segments)
{
    const Matrix *last = keys + segments;
    for (uint32_t key = 1; key < segments; key++) {
        float fraction = (float)key / (float)segments;
        if (!is_on_line(keys[key].x, keys->x, last->x, fraction) ||
            !is_on_line(keys[key].y, keys->y, last->y, fraction) ||
            !is_on_line(keys[key].z, keys->z, last->z, fraction)) {
            return false;
        }
    }
    return true;
}

static void fill_keys(const FlatScene *flat, const MovingInstance *moving, Movement *movement)
{
    Matrix *keys = flat->motion.keys.items + movement->first_key;
    for (uint32_t key = 0; key <= movement->segments; key++) {
        Transform transform =
            animated_at(moving->motion, &flat->instance_transforms.items[moving->instance],
                        shutter_moment((double)key / movement->segments));
        keys[key] = transform_matrix(&transform);
    }
    if (is_linear(keys, movement->segments)) {
        keys[1] = keys[movement->segments];
        movement->segments = 1;
    }
}

/* Closes up the room that linear movements have left. */
static void pack_keys(FlatMotion *motion)
{
    motion->keys.count = 0;
    for (size_t i = 0; i < motion->movements.count; i++) {
        Movement *movement = &motion->movements.items[i];
        memmove(motion->keys.items + motion->keys.count, motion->keys.items + movement->first_key,
                (movement->segments + 1) * sizeof(Matrix));
        movement->first_key = (uint32_t)motion->keys.count;
        motion->keys.count += movement->segments + 1;
    }
}

Transform movement_transform(const FlatMotion *motion, const Movement *movement, double share)
{
    double place = share * movement->segments;
    uint32_t key = min_word((uint32_t)place, movement->segments - 1);
    float numbers[2][3][4];
    memcpy(numbers, motion->keys.items + movement->first_key + key, sizeof numbers);
    Transform transform;
    for (int i = 0; i < 12; i++) {
        double from = (double)numbers[0][i / 4][i % 4];
        transform.m[i / 4][i % 4] =
            from + (place - key) * ((double)numbers[1][i / 4][i % 4] - from);
    }
    return transform;
}

static Box swept_bounds(const Compiler *compiler, const Movement *movement)
{
    const FlatScene *flat = compiler->flat;
    uint32_t first = flat->instances.items[movement->instance].geometry;
    Box own = box_empty();
    for (uint32_t key = 0; key <= movement->shape_segments; key++) {
        own = box_union(own, compiler->scene->geometries.items[first + key]->bounds);
    }
    Box swept = box_empty();
    for (uint32_t key = 0; key <= movement->segments && !box_is_empty(own); key++) {
        Transform transform =
            movement_transform(&flat->motion, movement, (double)key / movement->segments);
        swept = box_union(swept, transform_box(&transform, own));
    }
    return swept;
}

static bool has_boundary(const Compiler *compiler, const Instance *instance)
{
    const Surface *surfaces = compiler->flat->surfaces.items + instance->first_surface;
    for (size_t i = 0; i < compiler->scene->geometries.items[instance->geometry]->runs.count; i++) {
        if (surfaces[i].flags & SURFACE_BOUNDARY) {
            return true;
        }
    }
    return false;
}

static void mark_swept_geometries(FlatScene *flat, const Movement *movement)
{
    GeometryUse *uses =
        flat->geometry_uses.items + flat->instances.items[movement->instance].geometry;
    for (uint32_t key = 0; movement->shape_segments > 0 && key <= movement->shape_segments; key++) {
        uses[key].sweep = key < movement->shape_segments ? SWEEP_TO_NEXT : SWEEP_END;
    }
}

static uint32_t affordable_segments(const MovingInstances *moving)
{
    for (uint32_t most = 1u << 16;; most /= 2) {
        size_t keys = 0;
        for (size_t i = 0; i < moving->count; i++) {
            keys += min_word(animated_segments(moving->items[i].motion), most) + 1;
        }
        if (keys <= MOST_KEYS || most == FEWEST_SEGMENTS) {
            return most;
        }
    }
}

static void add_keys(const Compiler *compiler, const MovingInstances *moving)
{
    FlatScene *flat = compiler->flat;
    FlatMotion *motion = &flat->motion;
    uint32_t most_segments = affordable_segments(moving);
    size_t keys = 0;
    for (size_t i = 0; i < moving->count; i++) {
        const MovingInstance *own = &moving->items[i];
        uint32_t segments = min_word(animated_segments(own->motion), most_segments);
        array_push(&motion->movements,
                   (Movement){own->instance, (uint32_t)keys, segments, own->shape_segments});
        keys += segments + 1;
    }
    array_reserve(&motion->keys, keys);
#pragma omp parallel for if (keys > MIN_PARALLEL_ITEMS)
    for (size_t i = 0; i < moving->count; i++) {
        Movement *movement = &motion->movements.items[i];
        fill_keys(flat, &moving->items[i], movement);
        flat->instance_bounds.items[movement->instance] = swept_bounds(compiler, movement);
    }
    pack_keys(motion);
}

bool add_movements(Compiler *compiler, const MovingInstances *moving)
{
    FlatScene *flat = compiler->flat;
    FlatMotion *motion = &flat->motion;
    add_keys(compiler, moving);
    motion->blocks_shadows = true;
    for (uint32_t i = 0; i < moving->count; i++) {
        const Movement *movement = &motion->movements.items[i];
        Instance *instance = &flat->instances.items[movement->instance];
        Box bounds = flat->instance_bounds.items[movement->instance];
        if (!box_is_empty(bounds) && !check_coordinates(compiler, moving->items[i].node, bounds)) {
            return false;
        }
        instance->movement = i;
        flat->features |= FEATURE_MOTION;
        motion->first_plane += node_type(moving->items[i].node) != NODE_PLANE;
        motion->blocks_shadows &=
            !((flat->features & FEATURE_TRANSMITTANCE) && has_boundary(compiler, instance));
        mark_swept_geometries(flat, movement);
    }
    return true;
}
