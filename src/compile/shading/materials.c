#include "src/compile/shading/materials.h"

#include "kernels/material/parts.h"
#include "src/compile/shading/parameters.h"

#define DEFAULT_IOR 1.5f

/* Parts of a mix that have no normal or bump map inherit the mix's, so one node can compile to
 * several materials. */
typedef struct {
    const void *origin;
    const Node *bump_source;  /* the node whose normal map and bump it has, or NULL */
    size_t has_vertex_alphas; /* as wide as the others, so that the key has no padding */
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
                      .ior = DEFAULT_IOR,
                      .normal_scale = 1.0f};
}

static MaterialTraits traits_of_mix(const Compiler *compiler, const Material *mix)
{
    MaterialTraits a = compiler->traits.items[mix->parts[0]];
    MaterialTraits b = compiler->traits.items[mix->parts[1]];
    MaterialTraits both = a.interior_ior > 0.0f ? a : b;
    both.shade_kinds = a.shade_kinds | b.shade_kinds;
    both.is_cut_out = a.is_cut_out || b.is_cut_out;
    both.is_textured = a.is_textured || b.is_textured;
    both.is_anisotropic = a.is_anisotropic || b.is_anisotropic;
    both.passes_shadow_rays = a.passes_shadow_rays || b.passes_shadow_rays;
    both.transmits_diffusely = a.transmits_diffusely || b.transmits_diffusely;
    both.has_subsurface = a.has_subsurface || b.has_subsurface;
    both.may_be_smooth_solid = a.may_be_smooth_solid || b.may_be_smooth_solid;
    both.has_several_iors =
        a.has_several_iors || b.has_several_iors ||
        (a.interior_ior > 0.0f && b.interior_ior > 0.0f && a.interior_ior != b.interior_ior);
    return both;
}

static void add_extension_traits(MaterialTraits *traits, const MaterialExtensions *extensions)
{
    traits->is_textured = are_extensions_textured(extensions);
    traits->is_anisotropic = extensions->anisotropy.value > 0.0f;
    traits->transmits_diffusely = extensions->diffuse_transmission.value > 0.0f;
    traits->has_subsurface = extensions->subsurface.value > 0.0f;
    traits->shade_kinds |=
        traits->has_subsurface ? 1u << SHADE_SUBSURFACE | 1u << SHADE_WALK_EXIT : 0;
}

static MaterialTraits traits_of_bsdf(const FlatScene *flat, const Material *material,
                                     int32_t priority)
{
    bool is_thin = material->flags & MATERIAL_THIN;
    bool is_solid = !is_thin && (material->kind == BSDF_GLASS || material->transmission > 0.0f);
    bool may_be_smooth =
        material->roughness.texture != NONE || ggx_is_delta(material->roughness.value);
    MaterialTraits traits = {.shade_kinds = 1u << material->kind,
                             .passes_shadow_rays = is_thin || material->kind == MATERIAL_INVISIBLE,
                             .may_be_smooth_solid = is_solid && may_be_smooth,
                             .interior_ior = is_solid ? material->ior : 0.0f,
                             .priority = priority};
    if (material->kind == MATERIAL_EXTENDED) {
        add_extension_traits(&traits, &flat->material_extensions.items[material->extensions]);
    }
    traits.shade_kinds |= material->flags & MATERIAL_BY_PARTS ? parts_of(material) : 0;
    return traits;
}

static uint32_t add_material(Compiler *compiler, const Material *material, int32_t priority)
{
    FlatScene *flat = compiler->flat;
    bool is_mix = material->kind == MATERIAL_MIX;
    MaterialTraits traits =
        is_mix ? traits_of_mix(compiler, material) : traits_of_bsdf(flat, material, priority);
    uint32_t textures = material->color.texture & material->normal_map & material->bump &
                        material->roughness.texture & material->metallic.texture &
                        material->opacity.texture & material->amount.texture;
    traits.is_textured |= textures != NONE;
    traits.is_cut_out |= material->opacity.texture != NONE || material->opacity.value < 1.0f;
    flat->features |= is_mix ? FEATURE_SORTING : 0;
    flat->features |= material->kind == MATERIAL_EXTENDED ? FEATURE_PRINCIPLED_EXTENSIONS : 0;
    flat->features |= traits.has_subsurface ? FEATURE_SUBSURFACE : 0;
    flat->features |= material->flags & MATERIAL_SHADOW_CATCHER ? FEATURE_SHADOW_CATCHER : 0;
    array_push(&compiler->traits, traits);
    array_push(&flat->materials, *material);
    return (uint32_t)flat->materials.count - 1;
}

static uint32_t memoize(Compiler *compiler, MaterialKey key, uint32_t index)
{
    map_put(&compiler->material_by_origin, &key, sizeof key, index);
    return index;
}

static bool find_memoized(const Compiler *compiler, MaterialKey key, uint32_t *index)
{
    return map_find(&compiler->material_by_origin, &key, sizeof key, index);
}

/* Whether there is more to them than a plain principled material can hold. */
static bool needs_extensions(MaterialExtensions extensions)
{
    MaterialExtensions plain = default_extensions();
    plain.transmission.value = extensions.transmission.value;
    plain.clearcoat.value = extensions.clearcoat.value;
    plain.clearcoat_roughness.value = extensions.clearcoat_roughness.value;
    /* NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): a -0 would only cost some speed. */
    return memcmp(&plain, &extensions, offsetof(MaterialExtensions, thinnest_film)) != 0;
}

/* A texture multiplies its value. */
static bool is_uniform(NumberInput input)
{
    return input.texture == NONE || input.value == 0.0f;
}

/* Choosing among several parts adds noise. That pays if glass disperses, since the other parts are
 * then spared its noise, and if a thin film must be evaluated over both glass and a diffuse base.
 */
static bool is_shaded_by_parts(const Material *material, const MaterialExtensions *extensions)
{
    if (!is_uniform(material->metallic) || !is_uniform(extensions->transmission) ||
        (material->flags & MATERIAL_SPECULAR_GLOSSINESS)) {
        return false;
    }
    uint32_t parts = parts_of(material);
    bool has_glass = parts >> SHADE_GLASS_PART & 1u;
    bool has_filmed_base =
        (parts >> SHADE_DIFFUSE_PART & 1u) && extensions->iridescence.value > 0.0f;
    return is_one_part(parts) ||
           (has_glass && (extensions->dispersion.value > 0.0f || has_filmed_base));
}

/* Metal and glass that have an extension become the principled material that equals them. */
static void add_lobes(FlatScene *flat, Material *material, MaterialExtensions extensions,
                      bool is_thin)
{
    bool is_glass = material->kind == BSDF_GLASS;
    bool has_glass = is_glass || extensions.transmission.value > 0.0f;
    material->flags |= is_thin && has_glass ? MATERIAL_THIN : 0;
    if (is_thin || !has_glass) {
        extensions.dispersion = default_extensions().dispersion;
    }
    if (needs_extensions(extensions) ||
        (material->kind == BSDF_PRINCIPLED && material->flags != 0)) {
        material->metallic =
            material->kind == BSDF_METAL ? (NumberInput){1.0f, NONE} : material->metallic;
        extensions.transmission = is_glass ? (NumberInput){1.0f, NONE} : extensions.transmission;
        material->kind = MATERIAL_EXTENDED;
        material->extensions = (uint32_t)flat->material_extensions.count;
        array_push(&flat->material_extensions, extensions);
    }
    material->transmission = extensions.transmission.value;
    material->clearcoat = extensions.clearcoat.value;
    material->clearcoat_roughness = extensions.clearcoat_roughness.value;
    if (material->kind == MATERIAL_EXTENDED && is_shaded_by_parts(material, &extensions)) {
        material->flags |= MATERIAL_BY_PARTS;
    }
}

static void read_bsdf(Compiler *compiler, const Node *node, Material *material)
{
    MaterialSource source = {.node = node};
    if (material->kind == BSDF_DIFFUSE) {
        read_parameters(compiler, source, PARAMETER_COLOR, PARAMETER_COLOR, material);
        material->flags = node_type(node) == NODE_SHADOW_CATCHER ? MATERIAL_SHADOW_CATCHER : 0;
        return;
    }
    read_parameters(compiler, source, PARAMETER_COLOR, PARAMETER_K, material);
    material->ior = material->ior > 0.0f ? material->ior : DEFAULT_IOR;
    material->flags |= node_is_set(node, PROP_ETA) ? MATERIAL_EXACT_FRESNEL : 0;
    MaterialExtensions extensions = default_extensions();
    read_extensions(compiler, source, &extensions);
    material->flags |= extensions.clearcoat_normal_map != NONE ? MATERIAL_CLEARCOAT_NORMAL : 0;
    add_lobes(compiler->flat, material, extensions, node_bool(node, PROP_THIN));
}

static uint32_t material_with_normal_maps(Compiler *compiler, const Node *node,
                                          const Node *bump_source)
{
    static const uint32_t kinds[NODE_TYPE_COUNT] = {[NODE_DIFFUSE] = BSDF_DIFFUSE,
                                                    [NODE_METAL] = BSDF_METAL,
                                                    [NODE_GLASS] = BSDF_GLASS,
                                                    [NODE_PLASTIC] = BSDF_PLASTIC,
                                                    [NODE_MIX] = MATERIAL_MIX,
                                                    [NODE_PRINCIPLED] = BSDF_PRINCIPLED,
                                                    [NODE_INVISIBLE] = MATERIAL_INVISIBLE,
                                                    [NODE_SHADOW_CATCHER] = BSDF_DIFFUSE};
    bump_source =
        node_is_set(node, PROP_NORMAL_MAP) || node_is_set(node, PROP_BUMP) ? node : bump_source;
    MaterialKey key = {node, bump_source, false};
    uint32_t index = 0;
    if (find_memoized(compiler, key, &index)) {
        return index;
    }
    Material material = blank_material(kinds[node_type(node)]);
    MaterialSource source = {.node = node};
    read_parameters(compiler, source, PARAMETER_OPACITY, PARAMETER_OPACITY, &material);
    if (material.kind == MATERIAL_MIX) {
        material.parts[0] =
            material_with_normal_maps(compiler, node_node(node, PROP_A), bump_source);
        material.parts[1] =
            material_with_normal_maps(compiler, node_node(node, PROP_B), bump_source);
        read_parameters(compiler, source, PARAMETER_AMOUNT, PARAMETER_AMOUNT, &material);
    } else {
        read_bsdf(compiler, node, &material);
    }
    if (bump_source) {
        source.node = bump_source;
        read_parameters(compiler, source, PARAMETER_NORMAL_MAP, PARAMETER_BUMP_HEIGHT, &material);
    }
    int32_t priority = (int32_t)node_integer(node, PROP_PRIORITY);
    return memoize(compiler, key, add_material(compiler, &material, priority));
}

uint32_t material_of_node(Compiler *compiler, const Node *node)
{
    return material_with_normal_maps(compiler, node, NULL);
}

static Material convert_file_material(Compiler *compiler, MaterialSource source)
{
    static const uint32_t kinds[] = {[MESH_DIFFUSE] = BSDF_DIFFUSE,
                                     [MESH_GLASS] = BSDF_GLASS,
                                     [MESH_PRINCIPLED] = BSDF_PRINCIPLED,
                                     [MESH_SPECULAR_GLOSSINESS] = BSDF_PRINCIPLED};
    const MeshMaterial *file = source.file;
    Material material = blank_material(kinds[file->kind]);
    MaterialExtensions extensions = default_extensions();
    read_parameters(compiler, source, PARAMETER_COLOR, PARAMETER_K, &material);
    if (material.kind == BSDF_PRINCIPLED) {
        read_extensions(compiler, source, &extensions);
    }
    read_parameters(compiler, source, PARAMETER_OPACITY, PARAMETER_COUNT - 1, &material);
    material.ior = clampf(material.ior, 1.0f, 4.0f);
    if (file->kind == MESH_SPECULAR_GLOSSINESS) {
        material.flags |= MATERIAL_SPECULAR_GLOSSINESS;
        material.ior = DEFAULT_IOR;
        extensions.transmission = default_extensions().transmission;
    }
    bool has_maps = (material.normal_map & material.bump & extensions.clearcoat_normal_map) != NONE;
    if (file->has_clearcoat_normal && extensions.clearcoat.value > 0.0f && has_maps) {
        material.flags |= MATERIAL_CLEARCOAT_NORMAL;
    }
    add_lobes(compiler->flat, &material, extensions, file->thin);
    return material;
}

uint32_t material_of_file(Compiler *compiler, const MeshMaterial *file, bool has_vertex_alphas)
{
    MaterialKey key = {file, NULL, has_vertex_alphas};
    uint32_t index = 0;
    if (find_memoized(compiler, key, &index)) {
        return index;
    }
    Material material =
        convert_file_material(compiler, (MaterialSource){NULL, file, has_vertex_alphas});
    return memoize(compiler, key, add_material(compiler, &material, 0));
}

static Material mix_of(uint32_t a, uint32_t b, NumberInput amount)
{
    Material mix = blank_material(MATERIAL_MIX);
    mix.parts[0] = a;
    mix.parts[1] = b;
    mix.amount = amount;
    return mix;
}

static uint32_t invisible_material(Compiler *compiler)
{
    Material material = blank_material(MATERIAL_INVISIBLE);
    return add_material(compiler, &material, 0);
}

uint32_t material_with_null_cut_outs(Compiler *compiler, uint32_t index)
{
    MaterialTraits traits = compiler->traits.items[index];
    uint32_t result = index;
    if (!traits.is_cut_out ||
        map_find(&compiler->null_cut_out_by_material, &index, sizeof index, &result)) {
        return result;
    }
    Material opaque = compiler->flat->materials.items[index];
    NumberInput opacity = opaque.opacity;
    opaque.opacity = (NumberInput){1.0f, NONE};
    for (int i = 0; i < 2 && opaque.kind == MATERIAL_MIX; i++) {
        opaque.parts[i] = material_with_null_cut_outs(compiler, opaque.parts[i]);
    }
    uint32_t present = add_material(compiler, &opaque, traits.priority);
    Material whole = mix_of(invisible_material(compiler), present, opacity);
    result = add_material(compiler, &whole, 0);
    map_put(&compiler->null_cut_out_by_material, &index, sizeof index, result);
    return result;
}

uint32_t default_material(Compiler *compiler, bool is_white)
{
    static const float greys[2] = {0.5f, 1.0f};
    MaterialKey key = {&greys[is_white], NULL, false};
    uint32_t index = 0;
    if (find_memoized(compiler, key, &index)) {
        return index;
    }
    Material material = blank_material(BSDF_DIFFUSE);
    material.color.value = broadcast(greys[is_white]);
    return memoize(compiler, key, add_material(compiler, &material, 0));
}
