#include "src/compile/context.h"

Context context_none(void)
{
    return (Context){.transform = transform_identity()};
}

Heritage heritage_within(const Heritage *outer, const Heritage *inner)
{
    return (Heritage){inner->material ? inner->material : outer->material,
                      inner->medium ? inner->medium : outer->medium,
                      inner->emitter ? inner->emitter : outer->emitter,
                      inner->namer ? inner->namer : outer->namer,
                      inner->is_hidden || outer->is_hidden};
}

Context context_within(const Context *outer, const Context *inner)
{
    return (Context){transform_compose(&outer->transform, &inner->transform),
                     heritage_within(&outer->heritage, &inner->heritage)};
}

/* Whether a node has a name, and is not what an instance with a name places. `outer` is the nearest
 * node around it that has one, or NULL. */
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

/* What a shape sets itself is not handed down: that outranks its file's, which a group's does not.
 */
Context context_of_node(const Node *node, const Context *outer)
{
    Context own = {transform_of_node(node), {.is_hidden = !node_bool(node, PROP_VISIBLE)}};
    own.heritage.namer = names_itself(node, outer->heritage.namer) ? node : NULL;
    if (node_type(node) == NODE_GROUP || node_type(node) == NODE_INSTANCE) {
        own.heritage.material = node_node(node, PROP_MATERIAL);
        own.heritage.medium = node_node(node, PROP_MEDIUM);
        own.heritage.emitter = node_is_set(node, PROP_EMISSION) ? node : NULL;
    }
    return context_within(outer, &own);
}
