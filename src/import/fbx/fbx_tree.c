#include "src/import/fbx/fbx_tree.h"

#include <stdlib.h>

#include "src/base/memory.h"
#include "src/import/model.h"

#define NO_LINK UINT32_MAX

enum { MAX_COPIES = 1000000 };

typedef struct {
    const FbxTree *tree;
    Map last_link_by_parent;
    uint32_t *earlier_links; /* for each link, another with the same parent */
    size_t placed_count;
} Descent;

static uint32_t last_link(const Descent *descent, uint64_t parent)
{
    uint32_t link = NO_LINK;
    map_find(&descent->last_link_by_parent, &parent, sizeof parent, &link);
    return link;
}

static const char *descend(Descent *descent, uint64_t parent, int depth)
{
    if (depth > MODEL_MAX_DEPTH) {
        return "a model contains itself, or models are nested deeper than the limit of 1000";
    }
    if (descent->placed_count++ > descent->tree->models.count + MAX_COPIES) {
        return "models with several parents make more copies than the limit of a million";
    }
    const char *fault = NULL;
    for (uint32_t link = last_link(descent, parent); link != NO_LINK && !fault;
         link = descent->earlier_links[link]) {
        fault = descend(descent, descent->tree->links.items[link].child, depth + 1);
    }
    return fault;
}

const char *fbx_tree_fault(const FbxTree *tree)
{
    Descent descent = {.tree = tree,
                       .earlier_links = allocate(tree->links.count, sizeof(uint32_t))};
    for (uint32_t i = 0; i < tree->links.count; i++) {
        FbxLink link = tree->links.items[i];
        uint32_t unused = 0;
        if (map_find(&tree->models, &link.child, sizeof link.child, &unused)) {
            descent.earlier_links[i] = last_link(&descent, link.parent);
            map_put(&descent.last_link_by_parent, &link.parent, sizeof link.parent, i);
        }
    }
    const char *fault = descend(&descent, 0, 0);
    map_free(&descent.last_link_by_parent);
    release(descent.earlier_links);
    return fault;
}

void fbx_tree_free(FbxTree *tree)
{
    map_free(&tree->models);
    array_free(&tree->links);
}
