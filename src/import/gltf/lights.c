/* KHR_lights_punctual. */
#include <float.h>
#include <math.h>

#include "src/import/gltf/parts.h"

#define EXTENSION "KHR_lights_punctual"

/* The luminous efficacy that turns candela and lux into the renderer's units. */
#define LUMENS_PER_WATT 683.0

static void read_cone(Gltf *gltf, json_t *spot, ModelLight *light)
{
    light->outer_angle = fmin(fmax(gltf_number(gltf, spot, "outerConeAngle", M_PI / 4), 0), M_PI);
    light->inner_angle =
        fmin(fmax(gltf_number(gltf, spot, "innerConeAngle", 0), 0), light->outer_angle);
}

/* False for a type from some other extension. */
static bool read_light(Gltf *gltf, json_t *json, ModelLight *light)
{
    static const char *const types[] = {
        [MODEL_POINT_LIGHT] = "point", [MODEL_SPOT_LIGHT] = "spot", [MODEL_SUN] = "directional"};
    const char *type = gltf_string(gltf, json, "type", "");
    size_t kind = 0;
    while (kind < COUNT_OF(types) && strcmp(type, types[kind]) != 0) {
        kind++;
    }
    if (kind == COUNT_OF(types)) {
        gltf_warn(gltf, "ignored a light of the unknown type '%s'", type);
        return false;
    }
    *light = (ModelLight){.kind = (ModelLightKind)kind};
    double color[3] = {1, 1, 1};
    gltf_numbers(gltf, json, "color", color, 3);
    double intensity = gltf_number(gltf, json, "intensity", 1) / LUMENS_PER_WATT;
    for (int i = 0; i < 3; i++) {
        light->color[i] = (float)fmin(fmax(color[i] * intensity, 0), (double)FLT_MAX / 4);
    }
    light->has_range = kind != MODEL_SUN && gltf_number(gltf, json, "range", 0) > 0;
    read_cone(gltf, gltf_object(gltf, json, "spot"), light);
    return true;
}

bool gltf_read_lights(Gltf *gltf)
{
    Rig *rig = gltf->rig;
    json_t *lights =
        gltf_array_of_objects(gltf, gltf_extension(gltf, gltf->root, EXTENSION), "lights");
    for (size_t i = 0; i < rig->shown.count; i++) {
        uint32_t node = rig->shown.items[i];
        json_t *extension =
            gltf_extension(gltf, json_array_get(gltf_list(gltf, "nodes"), node), EXTENSION);
        json_t *json = json_array_get(lights, gltf_index(gltf, extension, "light", lights));
        ModelLight light;
        if (json && read_light(gltf, json, &light)) {
            rig->nodes.items[node].light = (uint32_t)rig->lights.count;
            array_push(&rig->lights, light);
        }
    }
    return !gltf->has_failed;
}
