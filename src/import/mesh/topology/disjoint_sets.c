#include "src/import/mesh/topology/disjoint_sets.h"

#include "src/base/memory.h"

SetLink *sets_make(size_t count)
{
    SetLink *links = allocate(count, sizeof *links);
    for (size_t i = 0; i < count; i++) {
        links[i].parent = (uint32_t)i;
    }
    return links;
}

/* With path halving: each item on the way is linked to its grandparent. */
SetLink sets_find(SetLink *links, uint32_t item)
{
    bool is_flipped = false;
    while (links[item].parent != item) {
        SetLink above = links[links[item].parent];
        links[item] = (SetLink){above.parent, links[item].is_flipped != above.is_flipped};
        is_flipped ^= links[item].is_flipped;
        item = above.parent;
    }
    return (SetLink){item, is_flipped};
}

void sets_unite(SetLink *links, uint32_t a, uint32_t b, bool are_opposed)
{
    SetLink root_a = sets_find(links, a);
    SetLink root_b = sets_find(links, b);
    bool is_flipped = are_opposed != (root_a.is_flipped != root_b.is_flipped);
    if (root_a.parent < root_b.parent) {
        links[root_b.parent] = (SetLink){root_a.parent, is_flipped};
    } else if (root_b.parent < root_a.parent) {
        links[root_a.parent] = (SetLink){root_b.parent, is_flipped};
    }
}
