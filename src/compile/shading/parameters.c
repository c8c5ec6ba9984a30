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
#define IN_EXTENSIONS(name) MEMBER(MaterialExtensions, name)
#define IN_FILE(name) MEMBER(MeshMaterial, name)

/* A parameter is one or three floats, a texture, or the product of both. */
typedef struct {
    Property property;
    TextureUse use;
    Member value;
    Member file_value;
    Member texture;
    Member file_map;
    size_t lobe; /* among EXTENSIONS, the row that turns this one on */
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

#define AS_ROW_ID(ID, ...) ROW_##ID,
enum { LOBE_PARAMETERS(AS_ROW_ID) };

#define USE_Number USE_DATA
#define USE_Index USE_DATA
#define USE_Color USE_COLOR
#define USE_Lengths USE_DATA
/* NOLINTBEGIN(bugprone-macro-parentheses): `name` is a member. */
#define AS_ROW(ID, name, type, LOBE, ...) \
    {PROP_##ID,                           \
     USE_##type,                          \
     IN_EXTENSIONS(name.value),           \
     IN_FILE(name),                       \
     IN_EXTENSIONS(name.texture),         \
     IN_FILE(name##_map),                 \
     ROW_##LOBE},
/* NOLINTEND(bugprone-macro-parentheses) */

/* clang-format off */
static const ParameterInfo EXTENSIONS[] = {
    LOBE_PARAMETERS(AS_ROW)
    {PROP_NONE, USE_NORMALS, .texture = IN_EXTENSIONS(anisotropy_direction),
     .file_map = IN_FILE(anisotropy_direction_map), .lobe = ROW_ANISOTROPY},
    {PROP_CLEARCOAT_NORMAL_MAP, USE_NORMALS, .texture = IN_EXTENSIONS(clearcoat_normal_map),
     .file_map = IN_FILE(clearcoat_normal_map), .lobe = ROW_CLEARCOAT},
    {PROP_NONE, .value = IN_EXTENSIONS(clearcoat_normal_scale),
     .file_value = IN_FILE(clearcoat_normal_scale), .lobe = ROW_CLEARCOAT},
};
/* clang-format on */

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

static ColorInput input_of(Compiler *compiler, MaterialSource source,
                           const ParameterInfo *parameter)
{
    return source.file ? input_of_file(compiler, source, parameter)
                       : input_of_node(compiler, source.node, parameter);
}

static void store(void *record, const ParameterInfo *parameter, ColorInput input)
{
    memcpy((char *)record + parameter->value.offset, &input.value, parameter->value.size);
    memcpy((char *)record + parameter->texture.offset, &input.texture, parameter->texture.size);
}

static ColorInput load(const void *record, const ParameterInfo *parameter)
{
    ColorInput input = {.texture = NONE};
    memcpy(&input.value, (const char *)record + parameter->value.offset, parameter->value.size);
    memcpy(&input.texture, (const char *)record + parameter->texture.offset,
           parameter->texture.size);
    return input;
}

void read_parameters(Compiler *compiler, MaterialSource source, MaterialParameter first,
                     MaterialParameter last, Material *material)
{
    for (const ParameterInfo *parameter = PARAMETERS + first; parameter <= PARAMETERS + last;
         parameter++) {
        if (can_have(source, parameter)) {
            store(material, parameter, input_of(compiler, source, parameter));
        }
    }
}

#define AS_DEFAULT(ID, name, type, lobe, fallback, ...) .name = {BSDF_VALUE_##type(fallback), NONE},

MaterialExtensions default_extensions(void)
{
    return (MaterialExtensions){LOBE_PARAMETERS(AS_DEFAULT).anisotropy_direction = NONE,
                                .clearcoat_normal_map = NONE, .clearcoat_normal_scale = 1.0f};
}

/* A file's map multiplies its value, so the map of a lobe that is turned off is not even opened. */
static ColorInput lobe_input(Compiler *compiler, MaterialSource source, const ParameterInfo *row)
{
    ParameterInfo value_only = *row;
    value_only.file_map.size = 0;
    bool is_off = source.file && row == &EXTENSIONS[row->lobe] &&
                  max_component(input_of_file(compiler, source, &value_only).value) == 0.0f;
    return input_of(compiler, source, is_off ? &value_only : row);
}

void read_extensions(Compiler *compiler, MaterialSource source, MaterialExtensions *extensions)
{
    for (const ParameterInfo *row = EXTENSIONS; row < EXTENSIONS + COUNT_OF(EXTENSIONS); row++) {
        const ParameterInfo *lobe = &EXTENSIONS[row->lobe];
        bool is_given =
            can_have(source, row) && (source.file || node_is_set(source.node, row->property));
        if (is_given && (row == lobe || max_component(load(extensions, lobe).value) > 0.0f)) {
            store(extensions, row, lobe_input(compiler, source, row));
        }
    }
    if (source.file && extensions->iridescence_thickness.texture != NONE) {
        extensions->thinnest_film = source.file->thinnest_film;
        /* The kernels divide by the thickest, to find the texture's own value again. */
        extensions->iridescence_thickness.value =
            maxf(extensions->iridescence_thickness.value, 1e-3f);
    }
}

bool are_extensions_textured(const MaterialExtensions *extensions)
{
    bool is_textured = false;
    for (size_t i = 0; i < COUNT_OF(EXTENSIONS); i++) {
        is_textured |= load(extensions, &EXTENSIONS[i]).texture != NONE;
    }
    return is_textured;
}
