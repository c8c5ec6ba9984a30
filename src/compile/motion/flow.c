#include "src/compile/motion/flow.h"

#include "src/compile/geometry/bake.h"
#include "src/compile/motion/node_motion.h"

static bool has_flow(const Compiler *compiler)
{
    return compiler->has_moving_shapes && description_timeline(compiler->description)->has_flow;
}

/* The state's transform in each of the other frames, after `first`. */
static uint32_t add_matrices(FlatMotion *motion, const GraphicsState *state, const Transform *first)
{
    uint32_t index = (uint32_t)motion->flow_matrices.count;
    for (uint32_t i = 0; i < FLOW_KEYS; i++) {
        Transform moved = animated_at(state->motion, &state->transform, flow_moment(i));
        moved = transform_compose(&moved, first);
        array_push(&motion->flow_matrices, transform_matrix(&moved));
    }
    return index;
}

void add_instance_flow(Compiler *compiler, const GraphicsState *state)
{
    if (has_flow(compiler)) {
        FlatMotion *motion = &compiler->flat->motion;
        Transform identity = transform_identity();
        uint32_t index = state->motion ? add_matrices(motion, state, &identity) : NONE;
        array_push(&motion->flow_instances, index);
    }
}

/* The shape's primitives in each of the other frames. */
static uint32_t add_primitives(Compiler *compiler, const PlacedNode *shape, bool bakes_motion)
{
    FlatMotion *motion = &compiler->flat->motion;
    uint32_t index = (uint32_t)motion->flow_primitives.count;
    size_t count = shape_primitive_count(shape);
    Primitive *pairs = array_extend(&motion->flow_primitives, FLOW_KEYS * count);
    for (uint32_t i = 0; i < FLOW_KEYS && !compiler->has_failed; i++) {
        PlacedNode moved = deformed_shape(shape, flow_moment(i));
        if (bakes_motion) {
            moved.state.transform =
                animated_at(shape->state.motion, &shape->state.transform, flow_moment(i));
        }
        const BakedGeometry *baked = bake_geometry(compiler, &(PlacedNodes){&moved, 1, 1}, false);
        compiler->has_failed |= !baked;
        for (size_t j = 0; baked && j < count; j++) {
            pairs[FLOW_KEYS * j + i] = baked->primitives.items[j];
        }
    }
    return index;
}

/* A shape's transform is baked into its primitives. So a matrix undoes that and applies another,
 * unless it cannot be undone. */
static SurfaceFlow flow_of_shape(Compiler *compiler, const PlacedNode *shape)
{
    const GraphicsState *state = &shape->state;
    bool bakes_motion = state->motion && !transform_is_invertible(&state->transform);
    SurfaceFlow flow = {NONE, NONE};
    if (state->motion && !bakes_motion) {
        Transform undo = transform_inverse(&state->transform);
        flow.matrices = add_matrices(&compiler->flat->motion, state, &undo);
    }
    if (shape->mesh_keys || bakes_motion) {
        flow.primitives = add_primitives(compiler, shape, bakes_motion);
    }
    return flow;
}

void add_surface_flows(FlowLister *lister, const BakedGeometry *geometry, const PlacedNodes *shapes)
{
    Compiler *compiler = lister->compiler;
    if (!has_flow(compiler)) {
        return;
    }
    FlatMotion *motion = &compiler->flat->motion;
    const PrimitiveRun *runs = geometry->runs.items;
    uint32_t first = (uint32_t)motion->flow_surfaces.count;
    bool is_known = map_find(&lister->first_flow_by_shapes, &shapes, sizeof shapes, &first);
    map_put(&lister->first_flow_by_shapes, &shapes, sizeof shapes, first);
    SurfaceFlow flow = {NONE, NONE};
    for (size_t i = 0; i < geometry->runs.count; i++) {
        if (is_known) {
            flow = motion->flow_surfaces.items[first + i];
        } else if (i == 0 || runs[i].shape != runs[i - 1].shape) {
            flow = flow_of_shape(compiler, &shapes->items[runs[i].shape]);
        } else if (flow.primitives != NONE) {
            flow.primitives += FLOW_KEYS * runs[i - 1].primitive_count;
        }
        array_push(&motion->flow_surfaces, flow);
    }
}
