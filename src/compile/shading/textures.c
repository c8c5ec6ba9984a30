#include "src/compile/shading/textures.h"

#include "src/base/log.h"

enum { ALPHA_CHANNEL = 3 };

typedef struct {
    const void *origin;
    size_t use;
} TextureKey;

static uint32_t add_texture(Compiler *compiler, TextureKey key, Texture texture, int depth)
{
    Scene *scene = compiler->scene;
    uint32_t index = (uint32_t)scene->textures.count;
    array_push(&scene->textures, texture);
    array_push(&compiler->texture_depths, depth);
    map_put(&compiler->texture_by_origin, &key, sizeof key, index);
    scene->features |= FEATURE_TEXTURES;
    return index;
}

static uint32_t add_image(Compiler *compiler, TextureKey key, Texture texture, Asset *asset,
                          const Node *node)
{
    /* A sky goes round from east to west, but not from pole to pole. */
    texture.flags |= key.use == USE_SKY ? IMAGE_CLAMP_V : 0;
    uint32_t index = add_texture(compiler, key, texture, 1);
    array_push(&compiler->pending_images, (PendingImage){index, asset, (TextureUse)key.use, node});
    return index;
}

static Vec2 node_vec2(const Node *node, Property property)
{
    const double *numbers = node_numbers(node, property);
    return vec2((float)numbers[0], (float)numbers[1]);
}

static uint32_t add_image_node(Compiler *compiler, const Node *node, TextureKey key)
{
    const char *path =
        description_find_file(compiler->description, node, PROP_FILE, compiler->error);
    if (!path) {
        compiler->has_failed = true;
        return NONE;
    }
    Texture texture = {
        .kind = TEXTURE_IMAGE,
        .channel =
            node_is_set(node, PROP_CHANNEL) ? (uint32_t)node_choice(node, PROP_CHANNEL) : NONE,
        .scale = node_vec2(node, PROP_SCALE),
        .offset = node_vec2(node, PROP_OFFSET),
    };
    texture.flags |=
        node_choice(node, PROP_WRAP) == CHOICE_WRAP_CLAMP ? IMAGE_CLAMP_U | IMAGE_CLAMP_V : 0;
    texture.flags |= node_choice(node, PROP_FILTER) == CHOICE_FILTER_NEAREST ? IMAGE_NEAREST : 0;
    return add_image(compiler, key, texture, cache_asset(compiler->cache, ASSET_IMAGE, path), node);
}

static int depth_of(const Compiler *compiler, ColorInput input)
{
    return input.texture == NONE ? 0 : compiler->texture_depths.items[input.texture];
}

static uint32_t add_pattern(Compiler *compiler, const Node *node, TextureKey key)
{
    Texture texture = {.kind = TEXTURE_CHECKER};
    texture.a = color_input(compiler, node, PROP_A, (TextureUse)key.use);
    texture.b = color_input(compiler, node, PROP_B, (TextureUse)key.use);
    if (node_type(node) == NODE_NOISE) {
        texture.kind = TEXTURE_NOISE;
        texture.scale.x = (float)node_number(node, PROP_SCALE);
        texture.octaves = (uint32_t)node_integer(node, PROP_OCTAVES);
        compiler->scene->has_solid_textures = true;
    } else {
        texture.scale = node_vec2(node, PROP_SCALE);
    }
    int depth = 1 + (int)fmax(depth_of(compiler, texture.a), depth_of(compiler, texture.b));
    if (depth > MAX_TEXTURE_DEPTH && !compiler->has_failed) {
        fail_at(compiler, node, "textures are nested past the limit of %d deep", MAX_TEXTURE_DEPTH);
        compiler->has_failed = true;
    }
    return add_texture(compiler, key, texture, depth);
}

uint32_t texture_of_node(Compiler *compiler, const Node *node, TextureUse use)
{
    TextureKey key = {node, use};
    uint32_t index = NONE;
    if (!node || compiler->has_failed ||
        map_find(&compiler->texture_by_origin, &key, sizeof key, &index)) {
        return index;
    }
    switch (node_type(node)) {
    case NODE_IMAGE:
        return add_image_node(compiler, node, key);
    case NODE_VERTEX_COLOR:
        return add_texture(compiler, key, (Texture){.kind = TEXTURE_VERTEX_COLOR}, 1);
    default:
        return add_pattern(compiler, node, key);
    }
}

uint32_t texture_of_map(Compiler *compiler, const MeshMap *map, TextureUse use, float cutoff)
{
    TextureKey key = {map, use};
    uint32_t index = NONE;
    if (!map->path || map_find(&compiler->texture_by_origin, &key, sizeof key, &index)) {
        return index;
    }
    Texture texture = {
        .kind = TEXTURE_IMAGE,
        .channel = map->channel < 0 ? NONE : (uint32_t)map->channel,
        .scale = vec2(map->scale[0], map->scale[1]),
        .offset = vec2(map->offset[0], map->offset[1]),
        .cutoff = cutoff,
    };
    texture.flags |= map->clamp || map->mirror ? IMAGE_CLAMP_U | IMAGE_CLAMP_V : 0;
    texture.flags |= map->mirror ? IMAGE_MIRROR : 0;
    texture.flags |= map->nearest ? IMAGE_NEAREST : 0;
    Asset *asset = cache_asset(compiler->cache, ASSET_IMAGE, map->path);
    asset->map = map;
    return add_image(compiler, key, texture, asset, NULL);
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

static bool is_srgb(const PendingImage *pending, const Texture *texture)
{
    int encoding = pending->node ? node_choice(pending->node, PROP_ENCODING) : CHOICE_ENCODING_AUTO;
    if (encoding != CHOICE_ENCODING_AUTO) {
        return encoding == CHOICE_ENCODING_SRGB;
    }
    bool is_color = pending->use == USE_COLOR || pending->use == USE_SKY;
    return is_color && texture->texel_kind != TEXEL_FLOAT && texture->channel != ALPHA_CHANNEL;
}

static void complete_image(Compiler *compiler, const PendingImage *pending)
{
    static const TexelKind kinds[] = {
        [TEXELS_U8] = TEXEL_8_BIT, [TEXELS_U16] = TEXEL_16_BIT, [TEXELS_FLOAT] = TEXEL_FLOAT};
    Scene *scene = compiler->scene;
    const Texels *image = &pending->asset->image;
    Texture *texture = &scene->textures.items[pending->texture];
    texture->texel_kind = kinds[image->format];
    texture->width = image->width;
    texture->height = image->height;
    texture->texels = image->rgba;
    if (texture->channel == NONE && pending->use == USE_OPACITY && image->has_alpha) {
        texture->channel = ALPHA_CHANNEL;
    }
    texture->flags |= is_srgb(pending, texture) ? IMAGE_SRGB : 0;
    if (pending->asset->last_listed != compiler->cache->frame) {
        pending->asset->last_listed = compiler->cache->frame;
        array_push(&scene->images,
                   (SceneImage){pending->asset->id, image->rgba, image_bytes(image)});
    }
}

/* An image that a mesh file names and that cannot be read is left out: it becomes a checker of one
 * value, which changes nothing. */
static void leave_image_out(Compiler *compiler, const PendingImage *pending)
{
    if (pending->asset->last_listed == 0) {
        log_warning("%s; going on without it", pending->asset->error->message);
    }
    pending->asset->last_listed = compiler->cache->frame;
    ColorInput neutral = {pending->use == USE_NORMALS ? vec3(0.5f, 0.5f, 1.0f) : broadcast(1.0f),
                          NONE};
    compiler->scene->textures.items[pending->texture] =
        (Texture){.kind = TEXTURE_CHECKER, .scale = {1.0f, 1.0f}, .a = neutral, .b = neutral};
}

bool read_images(Compiler *compiler)
{
    if (compiler->has_failed) {
        return false;
    }
    read_assets(compiler);
    for (size_t i = 0; i < compiler->pending_images.count; i++) {
        const PendingImage *pending = &compiler->pending_images.items[i];
        Asset *asset = pending->asset;
        if (pending->node && !accept_asset(compiler, pending->node, asset)) {
            return false;
        }
        if (!pending->node && !asset->map->embedded) {
            note_asset_path(compiler, asset->path);
        }
        (asset->error ? leave_image_out : complete_image)(compiler, pending);
    }
    compiler->pending_images.count = 0;
    return true;
}
