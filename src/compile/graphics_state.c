#include "src/compile/graphics_state.h"

#include "src/compile/node_values.h"

GraphicsState graphics_state_default(void)
{
    return (GraphicsState){.transform = transform_identity(), .label = no_label()};
}

static double combined_scale(double a, double b)
{
    return a == 0 || b == 0 ? a + b : a * b;
}

InheritedAttributes inherit_attributes(const InheritedAttributes *outer,
                                       const InheritedAttributes *inner)
{
    return (InheritedAttributes){inner->material ? inner->material : outer->material,
                                 inner->medium ? inner->medium : outer->medium,
                                 inner->emitter ? inner->emitter : outer->emitter,
                                 inner->named_node ? inner->named_node : outer->named_node,
                                 inner->sides != SIDES_UNSET ? inner->sides : outer->sides,
                                 inner->is_hidden || outer->is_hidden,
                                 inner->is_shadowless || outer->is_shadowless,
                                 combined_scale(outer->volume_scale, inner->volume_scale)};
}

GraphicsState graphics_state_compose(const GraphicsState *outer, const GraphicsState *inner)
{
    return (GraphicsState){
        transform_compose(&outer->transform, &inner->transform),
        inherit_attributes(&outer->inherited, &inner->inherited),
        inherit_label(outer->label, inner->label),
        animated_compose(outer->motion, &outer->transform, inner->motion, &inner->transform)};
}

void graphics_state_prepend(GraphicsState *state, const Transform *first,
                            const AnimatedTransform *motion)
{
    state->motion = animated_compose(state->motion, &state->transform, motion, first);
    state->transform = transform_compose(&state->transform, first);
    state->inherited.volume_scale =
        combined_scale(state->inherited.volume_scale, fabs(transform_determinant(first)));
}

/* Whether a node's own `name` applies: it has one, and is not the target of a named instance.
 * `outer` is the nearest named ancestor, or NULL. */
static bool names_itself(const Node *node, const Node *outer)
{
    if (!node_is_set(node, PROP_NAME)) {
        return false;
    }
    while (outer && outer != node) {
        outer = node_node(outer, PROP_OF);
    }
    return !outer;
}

EmittingSides sides_of_node(const Node *node)
{
    if (!node_is_set(node, PROP_TWO_SIDED)) {
        return SIDES_UNSET;
    }
    return node_bool(node, PROP_TWO_SIDED) ? SIDES_BOTH : SIDES_FRONT;
}

/* A shape's own material is not put in the state: it overrides the material in the shape's file,
 * which an inherited one does not. */
GraphicsState graphics_state_of_node(const Node *node, const AnimatedTransform *motion,
                                     const GraphicsState *outer)
{
    GraphicsState own = {
        transform_of_node(node), {.is_hidden = !node_bool(node, PROP_VISIBLE)}, no_label(), motion};
    own.label.id = node_is_set(node, PROP_ID) ? (uint32_t)node_integer(node, PROP_ID) : NONE;
    own.inherited.is_shadowless = !node_bool(node, PROP_SHADOW);
    own.inherited.volume_scale = fabs(transform_determinant(&own.transform));
    own.inherited.named_node = names_itself(node, outer->inherited.named_node) ? node : NULL;
    if (node_type(node) == NODE_GROUP || node_type(node) == NODE_INSTANCE) {
        own.inherited.material = node_node(node, PROP_MATERIAL);
        own.inherited.medium = node_node(node, PROP_MEDIUM);
        own.inherited.emitter = node_is_set(node, PROP_EMISSION) ? node : NULL;
        own.inherited.sides = sides_of_node(node);
    }
    return graphics_state_compose(outer, &own);
}
