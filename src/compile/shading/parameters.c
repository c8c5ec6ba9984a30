#include "src/compile/shading/parameters.h"

#include "src/compile/shading/textures.h"

/* A member of a struct. One that a row leaves out has no size. */
typedef struct {
    size_t offset;
    size_t size;
} Member;

#define MEMBER(Type, name)                                 \
    {                                                      \
        offsetof(Type, name), sizeof(((Type *)NULL)->name) \
    }
#define IN_MATERIAL(name) MEMBER(Material, name)
#define IN_FILE(name) MEMBER(MeshMaterial, name)

/* A parameter is one or three floats, a texture, or the product of both. */
typedef struct {
    Property property;
    TextureUse use;
    Member value;
    Member file_value;
    Member texture;
    Member file_map;
} ParameterInfo;

/* NOLINTBEGIN(bugprone-macro-parentheses): `name` is a member. */
#define TEXTURED(name, texture_use)                                \
    .value = IN_MATERIAL(name.value), .file_value = IN_FILE(name), \
    .texture = IN_MATERIAL(name.texture), .file_map = IN_FILE(name##_map), .use = (texture_use)
/* NOLINTEND(bugprone-macro-parentheses) */
#define CONSTANT(name) .value = IN_MATERIAL(name), .file_value = IN_FILE(name)

static const ParameterInfo PARAMETERS[PARAMETER_COUNT] = {
    [PARAMETER_COLOR] = {PROP_COLOR, TEXTURED(color, USE_COLOR)},
    [PARAMETER_ROUGHNESS] = {PROP_ROUGHNESS, TEXTURED(roughness, USE_DATA)},
    [PARAMETER_METALLIC] = {PROP_METALLIC, TEXTURED(metallic, USE_DATA)},
    [PARAMETER_IOR] = {PROP_IOR, CONSTANT(ior)},
    [PARAMETER_TRANSMISSION] = {PROP_TRANSMISSION, TEXTURED(transmission, USE_DATA)},
    [PARAMETER_SPECULAR] = {PROP_SPECULAR, TEXTURED(specular, USE_DATA)},
    [PARAMETER_SPECULAR_COLOR] = {PROP_SPECULAR_COLOR, TEXTURED(specular_color, USE_COLOR)},
    [PARAMETER_CLEARCOAT] = {PROP_CLEARCOAT, CONSTANT(clearcoat)},
    [PARAMETER_CLEARCOAT_ROUGHNESS] = {PROP_CLEARCOAT_ROUGHNESS, CONSTANT(clearcoat_roughness)},
    [PARAMETER_ETA] = {PROP_ETA, .value = IN_MATERIAL(conductor_eta)},
    [PARAMETER_K] = {PROP_K, .value = IN_MATERIAL(conductor_k)},
    [PARAMETER_OPACITY] = {PROP_OPACITY, TEXTURED(opacity, USE_OPACITY)},
    [PARAMETER_AMOUNT] = {PROP_AMOUNT, .value = IN_MATERIAL(amount.value),
                          .texture = IN_MATERIAL(amount.texture), .use = USE_DATA},
    [PARAMETER_NORMAL_MAP] = {PROP_NORMAL_MAP, .texture = IN_MATERIAL(normal_map),
                              .file_map = IN_FILE(normal_map), .use = USE_NORMALS},
    [PARAMETER_NORMAL_SCALE] = {PROP_NONE, CONSTANT(normal_scale)},
    [PARAMETER_BUMP] = {PROP_BUMP, .texture = IN_MATERIAL(bump), .file_map = IN_FILE(bump_map),
                        .use = USE_BUMP},
    [PARAMETER_BUMP_HEIGHT] = {PROP_BUMP_HEIGHT, CONSTANT(bump_height)},
};

/* glTF's MASK mode: the opacity becomes 0 or 1, by a threshold on the map times the factor. */
static ColorInput masked_opacity(Compiler *compiler, const MeshMaterial *file)
{
    float cutoff = file->alpha_cutoff / maxf(file->opacity, 1e-9f);
    uint32_t texture = texture_of_map(compiler, &file->opacity_map, USE_OPACITY, cutoff);
    return (ColorInput){broadcast(texture != NONE || cutoff <= 1.0f ? 1.0f : 0.0f), texture};
}

static ColorInput faded_opacity(Compiler *compiler, const MeshMaterial *file)
{
    ColorInput factor = {broadcast(file->opacity),
                         texture_of_map(compiler, &file->opacity_map, USE_OPACITY, 0.0f)};
    return (ColorInput){broadcast(1.0f),
                        texture_of_vertex_alpha(compiler, factor, file->alpha_cutoff)};
}

static ColorInput input_of_file(Compiler *compiler, MaterialSource source,
                                const ParameterInfo *parameter)
{
    const MeshMaterial *file = source.file;
    if (parameter->use == USE_OPACITY && source.has_vertex_alphas) {
        return faded_opacity(compiler, file);
    }
    if (parameter->use == USE_OPACITY && file->alpha_cutoff > 0.0f) {
        return masked_opacity(compiler, file);
    }
    ColorInput input = {.texture = NONE};
    memcpy(&input.value, (const char *)file + parameter->file_value.offset,
           parameter->file_value.size);
    if (parameter->file_map.size > 0) {
        const void *map = (const char *)file + parameter->file_map.offset;
        input.texture = texture_of_map(compiler, map, parameter->use, 0.0f);
    }
    return input;
}

static ColorInput input_of_node(Compiler *compiler, const Node *node,
                                const ParameterInfo *parameter)
{
    if (parameter->value.size == sizeof(Vec3)) {
        return color_input(compiler, node, parameter->property, parameter->use);
    }
    NumberInput number = number_input(compiler, node, parameter->property, parameter->use);
    return (ColorInput){broadcast(number.value), number.texture};
}

static bool can_have(MaterialSource source, const ParameterInfo *parameter)
{
    return source.file ? parameter->file_value.size + parameter->file_map.size > 0
                       : parameter->property != PROP_NONE;
}

void read_parameters(Compiler *compiler, MaterialSource source, MaterialParameter first,
                     MaterialParameter last, Material *material)
{
    for (const ParameterInfo *parameter = PARAMETERS + first; parameter <= PARAMETERS + last;
         parameter++) {
        if (!can_have(source, parameter)) {
            continue;
        }
        ColorInput input = source.file ? input_of_file(compiler, source, parameter)
                                       : input_of_node(compiler, source.node, parameter);
        memcpy((char *)material + parameter->value.offset, &input.value, parameter->value.size);
        memcpy((char *)material + parameter->texture.offset, &input.texture,
               parameter->texture.size);
    }
}
