#include "src/compile/shading/images.h"

#include "src/base/log.h"
#include "src/compile/assets.h"
#include "src/compile/shading/inline_image.h"
#include "src/compile/shading/programs/complete.h"
#include "src/compile/shading/textures.h"
#include "src/import/image/texels_view.h"
#include "src/import/mesh/bump_kind.h"

enum { ALPHA_CHANNEL = 3 };

static int encoding_of(const ImageBinding *binding)
{
    return binding->node ? node_choice(binding->node, PROP_ENCODING) : CHOICE_ENCODING_AUTO;
}

static bool is_color(const ImageBinding *binding, const Texture *texture)
{
    return (binding->use == USE_COLOR || binding->use == USE_SKY) &&
           texture->channel != ALPHA_CHANNEL;
}

/* Which of the file's own statements count. A premultiplied sky is the light as it is. */
static unsigned wanted_view(const ImageBinding *binding, const Texture *texture)
{
    if (binding->map && binding->map->is_as_stored) {
        return 0;
    }
    if (!is_color(binding, texture)) {
        return VIEW_UPRIGHT;
    }
    return VIEW_UPRIGHT | (binding->use == USE_COLOR ? VIEW_STRAIGHT_ALPHA : 0) |
           (encoding_of(binding) == CHOICE_ENCODING_AUTO ? VIEW_REC_709 : 0);
}

static bool is_srgb(const ImageBinding *binding, const Texture *texture, const Texels *image)
{
    if (encoding_of(binding) != CHOICE_ENCODING_AUTO) {
        return encoding_of(binding) == CHOICE_ENCODING_SRGB;
    }
    bool is_linear = image->format == TEXELS_FLOAT ||
                     (image->is_linear && wanted_view(binding, texture) & VIEW_REC_709);
    return is_color(binding, texture) && !is_linear;
}

/* Gives the texels as this use must see them, and the hash of those. */
static const Texels *view_image(Asset *asset, unsigned wanted, uint64_t *key)
{
    if (wanted & VIEW_REC_709 && asset->image.unhonoured) {
        log_warning("%s: ignored %s, so its colours may be off", asset->path,
                    asset->image.unhonoured);
    }
    unsigned steps = texels_view_steps(&asset->image, wanted);
    *key = steps == 0 ? asset->key : hash_bytes(asset->key, &steps, sizeof steps);
    return texels_view(&asset->image, steps);
}

static void attach_texels(Compiler *compiler, const ImageBinding *binding, Asset *asset)
{
    static const TexelKind kinds[] = {
        [TEXELS_U8] = TEXEL_8_BIT, [TEXELS_U16] = TEXEL_16_BIT, [TEXELS_FLOAT] = TEXEL_FLOAT};
    Scene *scene = compiler->scene;
    Texture *texture = &scene->textures.items[binding->texture];
    uint64_t key = 0;
    const Texels *image = view_image(asset, wanted_view(binding, texture), &key);
    texture->texel_kind = (uint16_t)kinds[image->format];
    texture->width = image->width;
    texture->height = image->height;
    texture->texels = image->rgba;
    if (texture->channel == NONE && binding->use == USE_OPACITY && image->has_alpha) {
        texture->channel = ALPHA_CHANNEL;
    }
    texture->flags |= is_srgb(binding, texture, image) ? IMAGE_SRGB : 0;
    if (binding->map && binding->use == USE_BUMP && looks_like_normal_map(image)) {
        texture->flags |= IMAGE_NORMALS;
    }
    SceneBuffer texels = {key, image->rgba, image_bytes(image)};
    array_push(&scene->images, (SceneImage){binding->texture, texels});
    compiler->texture_keys.items[binding->texture] = key;
}

/* An image that a model names and that cannot be read becomes a checker of one neutral value. */
static void skip_image(Compiler *compiler, const ImageBinding *binding, Asset *asset)
{
    if (asset->skipped_in_run != compiler->cache->run) {
        log_warning("%s; going on without it", asset->error->message);
        asset->skipped_in_run = compiler->cache->run;
    }
    ColorInput neutral = {binding->use == USE_NORMALS ? vec3(0.5f, 0.5f, 1.0f) : broadcast(1.0f),
                          NONE};
    compiler->scene->textures.items[binding->texture] =
        (Texture){.kind = TEXTURE_CHECKER, .scale = {1.0f, 1.0f}, .a = neutral, .b = neutral};
}

/* Asking again gives the same asset. */
static Asset *request_image(Compiler *compiler, const ImageBinding *binding)
{
    if (binding->node && node_is_set(binding->node, PROP_PIXELS)) {
        return inline_image(compiler, binding->node);
    }
    return binding->node ? request_node_file(compiler, ASSET_IMAGE, binding->node)
                         : request_map_image(compiler, binding->map);
}

static bool bind_image(Compiler *compiler, const ImageBinding *binding)
{
    Asset *asset = request_image(compiler, binding);
    if (binding->node && !accept_asset(compiler, binding->node, asset)) {
        return false;
    }
    list_asset_files(compiler, asset);
    if (asset->error) {
        skip_image(compiler, binding, asset);
    } else {
        attach_texels(compiler, binding, asset);
    }
    return true;
}

static uint64_t hash_input(const Compiler *compiler, uint64_t hash, ColorInput input)
{
    hash = hash_bytes(hash, &input.value, sizeof input.value);
    return input.texture == NONE
               ? hash
               : hash_bytes(hash, &compiler->texture_keys.items[input.texture], sizeof(uint64_t));
}

/* Completes a texture's content hash, which starts as its image's. A texture comes after its inputs
 * in the list, so their hashes are complete already. */
static void finish_texture(Compiler *compiler, size_t index)
{
    Scene *scene = compiler->scene;
    Texture *texture = &scene->textures.items[index];
    uint64_t key = compiler->texture_keys.items[index];
    if (texture->kind == TEXTURE_PROGRAM) {
        key = complete_program(compiler, texture);
        scene->features |= FEATURE_TEXTURE_PROGRAMS | FEATURE_VERTEX_ATTRIBUTES;
    }
    key = hash_texture_settings(key, texture);
    if (texture_has_inputs(texture)) {
        key = hash_input(compiler, hash_input(compiler, key, texture->a), texture->b);
    }
    compiler->texture_keys.items[index] = key;
    scene->features |= FEATURE_TEXTURES;
    if (texture->uv_set > 0 || texture->kind == TEXTURE_VERTEX_ALPHA) {
        scene->features |= FEATURE_VERTEX_ATTRIBUTES;
    }
    scene->has_solid_textures |= texture->kind == TEXTURE_NOISE;
}

bool bind_images(Compiler *compiler)
{
    size_t first = compiler->texture_keys.count;
    size_t end = compiler->scene->textures.count;
    for (size_t i = first; i < end; i++) {
        array_push(&compiler->texture_keys, 0);
    }
    bool is_good = !compiler->has_failed;
    for (size_t i = 0; is_good && i < compiler->unbound_images.count; i++) {
        is_good = request_image(compiler, &compiler->unbound_images.items[i]) != NULL;
    }
    if (is_good) {
        read_assets(compiler);
    }
    for (size_t i = 0; is_good && i < compiler->unbound_images.count; i++) {
        is_good = bind_image(compiler, &compiler->unbound_images.items[i]);
    }
    compiler->unbound_images.count = 0;
    for (size_t i = first; is_good && i < end; i++) {
        finish_texture(compiler, i);
    }
    return is_good;
}

uint32_t add_computed_image(Compiler *compiler, Texture image, SceneBuffer texels)
{
    Scene *scene = compiler->scene;
    uint32_t index = (uint32_t)scene->textures.count;
    image.texels = texels.data;
    array_push(&scene->textures, image);
    array_push(&scene->images, (SceneImage){index, texels});
    array_push(&compiler->texture_keys, texels.key);
    finish_texture(compiler, index);
    return index;
}
