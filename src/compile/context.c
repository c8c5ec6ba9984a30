#include "src/compile/context.h"

Context context_none(void)
{
    return (Context){.transform = transform_identity()};
}

InheritedAttributes inherit_attributes(const InheritedAttributes *outer,
                                       const InheritedAttributes *inner)
{
    return (InheritedAttributes){inner->material ? inner->material : outer->material,
                                 inner->medium ? inner->medium : outer->medium,
                                 inner->emitter ? inner->emitter : outer->emitter,
                                 inner->namer ? inner->namer : outer->namer,
                                 inner->is_hidden || outer->is_hidden};
}

Context context_within(const Context *outer, const Context *inner)
{
    return (Context){transform_compose(&outer->transform, &inner->transform),
                     inherit_attributes(&outer->inherited, &inner->inherited)};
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
    own.inherited.namer = names_itself(node, outer->inherited.namer) ? node : NULL;
    if (node_type(node) == NODE_GROUP || node_type(node) == NODE_INSTANCE) {
        own.inherited.material = node_node(node, PROP_MATERIAL);
        own.inherited.medium = node_node(node, PROP_MEDIUM);
        own.inherited.emitter = node_is_set(node, PROP_EMISSION) ? node : NULL;
    }
    return context_within(outer, &own);
}
