/* Which of the extensions that a file declares are honoured. material.c sees to those of materials,
 * and texture.c to image formats, since they matter only where they are used. */
#include <fnmatch.h>

#include "src/import/gltf/parts.h"

typedef enum {
    UNKNOWN,
    HANDLED,
    IGNORED, /* it changes the picture, but the rest of the file makes sense without it */
} Support;

typedef struct {
    const char *pattern; /* as in the shell */
    Support support;
} Extension;

static const Extension extensions[] = {
    {"EXT_mesh_gpu_instancing", HANDLED},
    {"EXT_meshopt_compression", HANDLED},
    {"EXT_texture_avif", HANDLED},
    {"EXT_texture_webp", HANDLED},
    {"KHR_draco_mesh_compression", HANDLED},
    {"KHR_lights_punctual", HANDLED},
    {"KHR_mesh_quantization", HANDLED},
    {"KHR_meshopt_compression", HANDLED},
    {"KHR_node_visibility", HANDLED},
    {"KHR_texture_basisu", HANDLED},
    {"KHR_texture_transform", HANDLED},
    {"MSFT_texture_dds", HANDLED},

    /* Metadata, sound, physics, interaction and cheaper stand-ins, which no still picture shows. */
    {"AGI_*", HANDLED},
    {"EXT_feature_metadata", HANDLED},
    {"EXT_instance_features", HANDLED},
    {"EXT_mesh_features", HANDLED},
    {"EXT_mesh_manifold", HANDLED},
    {"EXT_structural_metadata", HANDLED},
    {"FB_*", HANDLED},
    {"KHR_audio*", HANDLED},
    {"KHR_implicit_shapes", HANDLED},
    {"KHR_node_hoverability", HANDLED},
    {"KHR_node_selectability", HANDLED},
    {"KHR_physics_*", HANDLED},
    {"KHR_xmp*", HANDLED},
    {"MSFT_audio_emitter", HANDLED},
    {"MSFT_lod", HANDLED},
    {"MSFT_packing_*", HANDLED},
    {"OMI_physics_*", HANDLED},

    {"CESIUM_RTC", IGNORED},
    {"EXT_lights_*", IGNORED},
    {"EXT_materials_*", IGNORED},
    {"KHR_animation_pointer", IGNORED},
    {"KHR_interactivity", IGNORED},
    {"KHR_materials_*", IGNORED}, /* but for those that material.c reads */
    {"KHR_technique*", IGNORED},
};

static Support support_of(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(extensions); i++) {
        if (fnmatch(extensions[i].pattern, name, 0) == 0) {
            return extensions[i].support;
        }
    }
    return UNKNOWN;
}

void gltf_note_extension(Gltf *gltf, const char *name)
{
    if (support_of(name) != HANDLED) {
        gltf_warn(gltf, "ignored %s, which is not supported", name);
    }
}

static void check_list(Gltf *gltf, const char *key, bool is_required)
{
    json_t *names = gltf_array(gltf, gltf->root, key);
    for (size_t i = 0; i < json_array_size(names); i++) {
        json_t *item = json_array_get(names, i);
        const char *name = json_string_value(item);
        if (!name) {
            gltf_set_error(gltf, names, NULL, "item %zu must be a string", i);
        } else if (is_required && support_of(name) == UNKNOWN) {
            gltf_set_error(gltf, item, NULL, "the required extension '%s' is not supported", name);
        } else if (fnmatch("KHR_materials_*", name, 0) != 0) {
            gltf_note_extension(gltf, name);
        }
    }
}

bool gltf_check_extensions(Gltf *gltf)
{
    check_list(gltf, "extensionsRequired", true);
    check_list(gltf, "extensionsUsed", false);
    return !gltf->has_failed;
}
