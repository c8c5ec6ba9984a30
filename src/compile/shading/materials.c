#include "src/compile/shading/materials.h"

#include "src/compile/shading/textures.h"

/* A mix hands its normal map and bump down to the parts that have none. */
typedef struct {
    const void *origin;
    const Node *relief;
} MaterialKey;

static Material blank_material(uint32_t kind)
{
    return (Material){.color = {broadcast(1.0f), NONE},
                      .kind = kind,
                      .normal_map = NONE,
                      .bump = NONE,
                      .roughness = {0.0f, NONE},
                      .metallic = {0.0f, NONE},
                      .opacity = {1.0f, NONE},
                      .amount = {0.0f, NONE},
                      .ior = 1.5f,
                      .normal_scale = 1.0f};
}

static MaterialTraits traits_of_mix(const Compiler *compiler, const Material *mix)
{
    MaterialTraits a = compiler->traits.items[mix->parts[0]];
    MaterialTraits b = compiler->traits.items[mix->parts[1]];
    MaterialTraits both = a.solid_ior > 0.0f ? a : b;
    both.shade_kinds = a.shade_kinds | b.shade_kinds;
    both.is_cut_out = a.is_cut_out || b.is_cut_out;
    both.is_textured = a.is_textured || b.is_textured;
    both.lets_shadows_through = a.lets_shadows_through || b.lets_shadows_through;
    both.mixes_indices = a.mixes_indices || b.mixes_indices ||
                         (a.solid_ior > 0.0f && b.solid_ior > 0.0f && a.solid_ior != b.solid_ior);
    return both;
}

static MaterialTraits traits_of_plain(const Material *material, int32_t priority)
{
    bool is_thin = material->flags & MATERIAL_THIN;
    bool is_solid = (material->kind == BSDF_GLASS && !is_thin) || material->transmission > 0.0f;
    return (MaterialTraits){.shade_kinds = 1u << material->kind,
                            .lets_shadows_through = is_thin || material->kind == MATERIAL_INVISIBLE,
                            .solid_ior = is_solid ? material->ior : 0.0f,
                            .priority = priority};
}

static uint32_t add_material(Compiler *compiler, const Material *material, int32_t priority)
{
    Scene *scene = compiler->scene;
    bool is_mix = material->kind == MATERIAL_MIX;
    MaterialTraits traits =
        is_mix ? traits_of_mix(compiler, material) : traits_of_plain(material, priority);
    uint32_t textures = material->color.texture & material->normal_map & material->bump &
                        material->roughness.texture & material->metallic.texture &
                        material->opacity.texture & material->amount.texture;
    traits.is_textured |= textures != NONE;
    traits.is_cut_out |= material->opacity.texture != NONE || material->opacity.value < 1.0f;
    scene->features |= is_mix ? FEATURE_SORTING : 0;
    array_push(&compiler->traits, traits);
    array_push(&scene->materials, *material);
    return (uint32_t)scene->materials.count - 1;
}

static uint32_t remember(Compiler *compiler, MaterialKey key, uint32_t index)
{
    map_put(&compiler->material_by_origin, &key, sizeof key, index);
    return index;
}

static bool recall(const Compiler *compiler, MaterialKey key, uint32_t *index)
{
    return map_find(&compiler->material_by_origin, &key, sizeof key, index);
}

/* A property that the node's type lacks reads as zero. */
static void read_scattering(Compiler *compiler, const Node *node, Material *material)
{
    material->color = color_input(compiler, node, PROP_COLOR, USE_COLOR);
    if (material->kind == BSDF_DIFFUSE) {
        return;
    }
    material->roughness = number_input(compiler, node, PROP_ROUGHNESS, USE_DATA);
    material->metallic = number_input(compiler, node, PROP_METALLIC, USE_DATA);
    if (node_number(node, PROP_IOR) > 0) {
        material->ior = (float)node_number(node, PROP_IOR);
    }
    material->transmission = (float)node_number(node, PROP_TRANSMISSION);
    material->clearcoat = (float)node_number(node, PROP_CLEARCOAT);
    material->clearcoat_roughness = (float)node_number(node, PROP_CLEARCOAT_ROUGHNESS);
    material->conductor_eta = node_vec3(node, PROP_ETA);
    material->conductor_k = node_vec3(node, PROP_K);
    material->flags |= node_bool(node, PROP_THIN) ? MATERIAL_THIN : 0;
    material->flags |= node_is_set(node, PROP_ETA) ? MATERIAL_EXACT_FRESNEL : 0;
}

static uint32_t material_with_normal_maps(Compiler *compiler, const Node *node, const Node *relief)
{
    static const uint32_t kinds[NODE_TYPE_COUNT] = {[NODE_DIFFUSE] = BSDF_DIFFUSE,
                                                    [NODE_METAL] = BSDF_METAL,
                                                    [NODE_GLASS] = BSDF_GLASS,
                                                    [NODE_PLASTIC] = BSDF_PLASTIC,
                                                    [NODE_MIX] = MATERIAL_MIX,
                                                    [NODE_PRINCIPLED] = BSDF_PRINCIPLED,
                                                    [NODE_INVISIBLE] = MATERIAL_INVISIBLE};
    relief = node_is_set(node, PROP_NORMAL_MAP) || node_is_set(node, PROP_BUMP) ? node : relief;
    MaterialKey key = {node, relief};
    uint32_t index = 0;
    if (recall(compiler, key, &index)) {
        return index;
    }
    Material material = blank_material(kinds[node_type(node)]);
    material.opacity = number_input(compiler, node, PROP_OPACITY, USE_OPACITY);
    if (material.kind == MATERIAL_MIX) {
        material.parts[0] = material_with_normal_maps(compiler, node_node(node, PROP_A), relief);
        material.parts[1] = material_with_normal_maps(compiler, node_node(node, PROP_B), relief);
        material.amount = number_input(compiler, node, PROP_AMOUNT, USE_DATA);
    } else {
        read_scattering(compiler, node, &material);
    }
    if (relief) {
        material.normal_map =
            texture_of_node(compiler, node_node(relief, PROP_NORMAL_MAP), USE_NORMALS);
        material.bump = texture_of_node(compiler, node_node(relief, PROP_BUMP), USE_DATA);
        material.bump_height = (float)node_number(relief, PROP_BUMP_HEIGHT);
    }
    int32_t priority = (int32_t)node_integer(node, PROP_PRIORITY);
    return remember(compiler, key, add_material(compiler, &material, priority));
}

uint32_t material_of_node(Compiler *compiler, const Node *node)
{
    return material_with_normal_maps(compiler, node, NULL);
}

static NumberInput opacity_of_file(Compiler *compiler, const MeshMaterial *source)
{
    bool is_masked = source->alpha_cutoff > 0.0f;
    float cutoff = is_masked ? source->alpha_cutoff / maxf(source->opacity, 1e-9f) : 0.0f;
    uint32_t texture = texture_of_map(compiler, &source->opacity_map, USE_OPACITY, cutoff);
    if (is_masked) {
        return (NumberInput){texture != NONE || cutoff <= 1.0f ? 1.0f : 0.0f, texture};
    }
    return (NumberInput){source->opacity, texture};
}

static Material convert_file_material(Compiler *compiler, const MeshMaterial *source)
{
    static const uint32_t kinds[] = {[MESH_DIFFUSE] = BSDF_DIFFUSE,
                                     [MESH_GLASS] = BSDF_GLASS,
                                     [MESH_PRINCIPLED] = BSDF_PRINCIPLED};
    Material material = blank_material(kinds[source->kind]);
    material.color.value = vec3(source->color[0], source->color[1], source->color[2]);
    material.color.texture = texture_of_map(compiler, &source->color_map, USE_COLOR, 0.0f);
    material.roughness.value = source->roughness;
    material.roughness.texture = texture_of_map(compiler, &source->roughness_map, USE_DATA, 0.0f);
    material.metallic.value = source->metallic;
    material.metallic.texture = texture_of_map(compiler, &source->metallic_map, USE_DATA, 0.0f);
    material.opacity = opacity_of_file(compiler, source);
    material.normal_map = texture_of_map(compiler, &source->normal_map, USE_NORMALS, 0.0f);
    material.normal_scale = source->normal_scale;
    material.bump = texture_of_map(compiler, &source->bump_map, USE_DATA, 0.0f);
    material.bump_height = source->bump_height;
    material.ior = clampf(source->ior, 1.0f, 4.0f);
    material.transmission =
        source->kind == MESH_PRINCIPLED ? clampf(source->transmission, 0.0f, 1.0f) : 0.0f;
    material.clearcoat = clampf(source->clearcoat, 0.0f, 1.0f);
    material.clearcoat_roughness = clampf(source->clearcoat_roughness, 0.0f, 1.0f);
    return material;
}

static Material mix_of(uint32_t a, uint32_t b, NumberInput amount)
{
    Material mix = blank_material(MATERIAL_MIX);
    mix.parts[0] = a;
    mix.parts[1] = b;
    mix.amount = amount;
    return mix;
}

/* `principled` transmits as a solid. A thin-walled glTF material is a mix of the opaque one and
 * thin glass, and where it is metal it is all opaque. */
static uint32_t add_thin_walled(Compiler *compiler, Material opaque)
{
    NumberInput transmission = {opaque.transmission, NONE};
    opaque.transmission = 0.0f;
    Material pane = opaque;
    pane.kind = BSDF_GLASS;
    pane.flags = MATERIAL_THIN;
    uint32_t body = add_material(compiler, &opaque, 0);
    opaque.metallic = (NumberInput){1.0f, NONE};
    uint32_t metal = add_material(compiler, &opaque, 0);
    Material clear = mix_of(add_material(compiler, &pane, 0), metal, pane.metallic);
    Material whole = mix_of(body, add_material(compiler, &clear, 0), transmission);
    return add_material(compiler, &whole, 0);
}

uint32_t material_of_file(Compiler *compiler, const MeshMaterial *source)
{
    MaterialKey key = {source, NULL};
    uint32_t index = 0;
    if (recall(compiler, key, &index)) {
        return index;
    }
    Material material = convert_file_material(compiler, source);
    bool is_thin_walled = source->thin && material.transmission > 0.0f;
    return remember(compiler, key,
                    is_thin_walled ? add_thin_walled(compiler, material)
                                   : add_material(compiler, &material, 0));
}

static uint32_t invisible_material(Compiler *compiler)
{
    Material material = blank_material(MATERIAL_INVISIBLE);
    return add_material(compiler, &material, 0);
}

uint32_t material_with_holes_invisible(Compiler *compiler, uint32_t index)
{
    MaterialTraits traits = compiler->traits.items[index];
    uint32_t result = index;
    if (!traits.is_cut_out ||
        map_find(&compiler->unholed_by_material, &index, sizeof index, &result)) {
        return result;
    }
    Material opaque = compiler->scene->materials.items[index];
    NumberInput opacity = opaque.opacity;
    opaque.opacity = (NumberInput){1.0f, NONE};
    for (int i = 0; i < 2 && opaque.kind == MATERIAL_MIX; i++) {
        opaque.parts[i] = material_with_holes_invisible(compiler, opaque.parts[i]);
    }
    uint32_t present = add_material(compiler, &opaque, traits.priority);
    Material whole = mix_of(invisible_material(compiler), present, opacity);
    result = add_material(compiler, &whole, 0);
    map_put(&compiler->unholed_by_material, &index, sizeof index, result);
    return result;
}

uint32_t plain_material(Compiler *compiler, bool is_white)
{
    static const float greys[2] = {0.5f, 1.0f};
    MaterialKey key = {&greys[is_white], NULL};
    uint32_t index = 0;
    if (recall(compiler, key, &index)) {
        return index;
    }
    Material material = blank_material(BSDF_DIFFUSE);
    material.color.value = broadcast(greys[is_white]);
    return remember(compiler, key, add_material(compiler, &material, 0));
}
