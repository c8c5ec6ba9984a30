#include "src/compile/compiler.h"

#include "src/compile/assets.h"
#include "src/compile/references.h"

bool check_coordinates(Compiler *compiler, const Node *node, Box bounds)
{
    Vec3 sum = add(abs3(bounds.low), abs3(bounds.high));
    if (box_reach(bounds) <= MAX_COORDINATE && !isnan(average(sum))) {
        return true;
    }
    return fail_at(compiler, node, "this %s reaches past %g, the limit for a coordinate",
                   node_type_name(node_type(node)), (double)MAX_COORDINATE);
}

bool fail_too_deep(Compiler *compiler, const Node *node)
{
    return fail_at(compiler, node, "groups and instances are nested past the limit of %d levels",
                   MAX_NESTING);
}

void compiler_free(Compiler *compiler)
{
    asset_table_free(&compiler->assets);
    references_free(&compiler->references);
    array_free(&compiler->numbering.nodes);
    map_free(&compiler->numbering.number_by_node);
    array_free(&compiler->lights);
    array_free(&compiler->light_ends);
    array_free(&compiler->model_keys);
    map_free(&compiler->model_keys_by_node);
    map_free(&compiler->texture_by_origin);
    map_free(&compiler->ramp_by_values);
    array_free(&compiler->unbound_images);
    array_free(&compiler->texture_keys);
    map_free(&compiler->geometry_by_key);
    map_free(&compiler->material_by_origin);
    map_free(&compiler->null_cut_out_by_material);
    map_free(&compiler->volume_by_value);
    array_free(&compiler->traits);
    for (int kind = 0; kind < MATTE_KINDS; kind++) {
        array_free(&compiler->manifests[kind].names);
        map_free(&compiler->manifests[kind].id_by_name);
    }
    arena_free(&compiler->arena);
}
