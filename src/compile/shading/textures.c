#include "src/compile/shading/textures.h"

#include "src/compile/shading/programs/lower.h"

typedef struct {
    uint64_t origin; /* a node's address, or the hash of a model's map */
    uint32_t use;
    uint32_t is_program; /* a triplanar image is both an image and a program that looks it up */
} TextureKey;

static uint32_t add_texture(Compiler *compiler, TextureKey key, Texture texture)
{
    Scene *scene = compiler->scene;
    uint32_t index = (uint32_t)scene->textures.count;
    array_push(&scene->textures, texture);
    map_put(&compiler->texture_by_origin, &key, sizeof key, index);
    return index;
}

static uint32_t wrap_flags(MeshWrap u, MeshWrap v)
{
    return (u != MESH_REPEAT ? IMAGE_CLAMP_U : 0) | (u == MESH_MIRROR ? IMAGE_MIRROR_U : 0) |
           (v != MESH_REPEAT ? IMAGE_CLAMP_V : 0) | (v == MESH_MIRROR ? IMAGE_MIRROR_V : 0);
}

static void rotate_image(Texture *image, double degrees)
{
    Transform turn = transform_rotation((Double3){0, 0, degrees});
    image->rotation = vec2((float)turn.m[0][0], (float)turn.m[1][0]);
    image->flags |= degrees != 0 ? IMAGE_ROTATED : 0;
}

static uint32_t add_image(Compiler *compiler, TextureKey key, Texture texture, const MeshMap *map,
                          const Node *node)
{
    /* An equirectangular map wraps in longitude, but not from pole to pole. */
    texture.flags |= key.use == USE_SKY ? IMAGE_CLAMP_V : 0;
    texture.flags |= key.use == USE_NORMALS ? IMAGE_NORMALS : 0;
    uint32_t index = add_texture(compiler, key, texture);
    ImageBinding binding = {.texture = index, .use = (TextureUse)key.use, .map = map, .node = node};
    array_push(&compiler->unbound_images, binding);
    return index;
}

static uint32_t add_image_node(Compiler *compiler, const Node *node, TextureKey key)
{
    static const MeshWrap wraps[] = {[CHOICE_WRAP_REPEAT] = MESH_REPEAT,
                                     [CHOICE_WRAP_CLAMP] = MESH_CLAMP,
                                     [CHOICE_WRAP_MIRROR] = MESH_MIRROR};
    Texture texture = {
        .kind = TEXTURE_IMAGE,
        .uv_set = (uint16_t)node_integer(node, PROP_UV_SET),
        .flags = wrap_flags(wraps[node_axis_choice(node, PROP_WRAP, 0)],
                            wraps[node_axis_choice(node, PROP_WRAP, 1)]),
        .channel =
            node_is_set(node, PROP_CHANNEL) ? (uint32_t)node_choice(node, PROP_CHANNEL) : NONE,
        .scale = node_vec2(node, PROP_SCALE),
        .offset = node_vec2(node, PROP_OFFSET),
    };
    rotate_image(&texture, node_number(node, PROP_ROTATE));
    texture.flags |= node_choice(node, PROP_FILTER) == CHOICE_FILTER_NEAREST ? IMAGE_NEAREST : 0;
    return add_image(compiler, key, texture, NULL, node);
}

uint32_t uv_set_of(const Compiler *compiler, uint32_t texture)
{
    return texture == NONE ? 0 : compiler->scene->textures.items[texture].uv_set;
}

static uint32_t add_pattern(Compiler *compiler, const Node *node, TextureKey key)
{
    Texture texture = {.kind = TEXTURE_CHECKER};
    texture.a = color_input(compiler, node, PROP_A, (TextureUse)key.use);
    texture.b = color_input(compiler, node, PROP_B, (TextureUse)key.use);
    uint32_t set_a = uv_set_of(compiler, texture.a.texture);
    uint32_t set_b = uv_set_of(compiler, texture.b.texture);
    texture.uv_set = (uint16_t)(set_a > set_b ? set_a : set_b);
    if (node_type(node) == NODE_NOISE) {
        texture.kind = TEXTURE_NOISE;
        texture.scale.x = (float)node_number(node, PROP_SCALE);
        texture.octaves = (uint32_t)node_integer(node, PROP_OCTAVES);
    } else {
        texture.scale = node_vec2(node, PROP_SCALE);
    }
    return add_texture(compiler, key, texture);
}

bool is_triplanar(const Node *image)
{
    return node_choice(image, PROP_PROJECTION) == CHOICE_PROJECTION_TRIPLANAR;
}

/* Whether kernels/texture/lookup.h can work out the texture, which may be NULL. */
static bool is_plain(const Node *node)
{
    if (!node) {
        return true;
    }
    switch (node_type(node)) {
    case NODE_IMAGE:
        return !is_triplanar(node);
    case NODE_VERTEX_COLOR:
        return true;
    case NODE_CHECKER:
    case NODE_NOISE:
        return node_height(node) <= MAX_PATTERN_DEPTH && !node_is_set(node, PROP_POSITION) &&
               is_plain(node_node(node, PROP_A)) && is_plain(node_node(node, PROP_B));
    default:
        return false;
    }
}

/* The error is at the innermost texture that is too deep. */
static uint32_t add_program(Compiler *compiler, const Node *node, TextureKey key)
{
    if (node_height(node) <= MAX_TEXTURE_DEPTH) {
        return add_texture(compiler, key, compile_program(compiler, node, (TextureUse)key.use));
    }
    while (node_height(node) > MAX_TEXTURE_DEPTH + 1) {
        node = node_deepest_part(node, &(Property){PROP_NONE});
    }
    fail_at(compiler, node, "textures are nested past the limit of %d deep", MAX_TEXTURE_DEPTH);
    compiler->has_failed = true;
    return NONE;
}

uint32_t image_of_node(Compiler *compiler, const Node *node, TextureUse use)
{
    TextureKey key = {(uintptr_t)node, use, false};
    uint32_t index = NONE;
    return map_find(&compiler->texture_by_origin, &key, sizeof key, &index)
               ? index
               : add_image_node(compiler, node, key);
}

uint32_t texture_of_node(Compiler *compiler, const Node *node, TextureUse use)
{
    TextureKey key = {(uintptr_t)node, use, !is_plain(node)};
    uint32_t index = NONE;
    if (!node || compiler->has_failed ||
        map_find(&compiler->texture_by_origin, &key, sizeof key, &index)) {
        return index;
    }
    if (key.is_program) {
        return add_program(compiler, node, key);
    }
    switch (node_type(node)) {
    case NODE_IMAGE:
        return add_image_node(compiler, node, key);
    case NODE_VERTEX_COLOR:
        return add_texture(compiler, key, (Texture){.kind = TEXTURE_VERTEX_COLOR});
    default:
        return add_pattern(compiler, node, key);
    }
}

static Texture sampler_of_map(const MeshMap *map, float cutoff)
{
    Texture texture = {
        .kind = TEXTURE_IMAGE,
        .uv_set = (uint16_t)map->uv_set,
        .flags = wrap_flags(map->wrap[0], map->wrap[1]),
        .channel = map->channel < 0 ? NONE : (uint32_t)map->channel,
        .scale = vec2(map->scale[0], map->scale[1]),
        .offset = vec2(map->offset[0], map->offset[1]),
        .cutoff = cutoff,
    };
    rotate_image(&texture, (double)map->rotation * (180 / M_PI));
    texture.flags |= map->nearest ? IMAGE_NEAREST : 0;
    return texture;
}

uint64_t hash_texture_settings(uint64_t hash, const Texture *texture)
{
    hash = hash_bytes(hash, texture, offsetof(Texture, texels));
    hash = hash_bytes(hash, &texture->octaves, sizeof texture->octaves);
    hash = hash_bytes(hash, &texture->rotation, sizeof texture->rotation);
    return hash_bytes(hash, &texture->cutoff, sizeof texture->cutoff);
}

/* Maps are matched by value. Each mesh of a glTF has its own copy of a shared material, and every
 * texture is bound again in every frame. */
uint32_t texture_of_map(Compiler *compiler, const MeshMap *map, TextureUse use, float cutoff)
{
    if (!map->path) {
        return NONE;
    }
    Texture texture = sampler_of_map(map, cutoff);
    uint64_t image =
        hash_bytes(map->embedded_hash + map->is_as_stored, map->path, strlen(map->path));
    TextureKey key = {hash_texture_settings(image, &texture), use, false};
    uint32_t index = NONE;
    if (map_find(&compiler->texture_by_origin, &key, sizeof key, &index)) {
        return index;
    }
    return add_image(compiler, key, texture, map, NULL);
}

uint32_t texture_of_vertex_alpha(Compiler *compiler, ColorInput factor, float cutoff)
{
    Texture texture = {
        .kind = TEXTURE_VERTEX_ALPHA, .a = factor, .b = {.texture = NONE}, .cutoff = cutoff};
    array_push(&compiler->scene->textures, texture);
    return (uint32_t)compiler->scene->textures.count - 1;
}

uint32_t texture_of_vertex_tint(Compiler *compiler, uint32_t tinted)
{
    Texture texture = {
        .kind = TEXTURE_VERTEX_TINT, .a = {broadcast(1.0f), tinted}, .b = {.texture = NONE}};
    TextureKey key = {hash_bytes(TEXTURE_VERTEX_TINT, &tinted, sizeof tinted), USE_COLOR, false};
    uint32_t index = NONE;
    return map_find(&compiler->texture_by_origin, &key, sizeof key, &index)
               ? index
               : add_texture(compiler, key, texture);
}

ColorInput color_input(Compiler *compiler, const Node *node, Property property, TextureUse use)
{
    const Node *texture = node_node(node, property);
    return (ColorInput){texture ? broadcast(1.0f) : node_vec3(node, property),
                        texture_of_node(compiler, texture, use)};
}

NumberInput number_input(Compiler *compiler, const Node *node, Property property, TextureUse use)
{
    const Node *texture = node_node(node, property);
    return (NumberInput){texture ? 1.0f : (float)node_number(node, property),
                         texture_of_node(compiler, texture, use)};
}

SceneView view_of_textures(const Scene *scene)
{
    return (SceneView){.features =
                           FEATURE_TEXTURES | FEATURE_VERTEX_ATTRIBUTES | FEATURE_TEXTURE_PROGRAMS,
                       .textures = scene->textures.items,
                       .instructions = scene->instructions.items,
                       .ramp_values = scene->ramp_values.items,
                       .has_solid_textures = scene->has_solid_textures};
}

bool texture_varies_in_world(const Texture *texture)
{
    return texture->kind == TEXTURE_PROGRAM && (has_lookup(&texture->program, OP_WORLD_POSITION) ||
                                                has_lookup(&texture->program, OP_WORLD_NORMAL));
}
