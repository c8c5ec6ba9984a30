#include <float.h>
#include <math.h>

#include "src/import/gltf/parts.h"

/* False if it has no view that could be rendered. */
static bool read_projection(Gltf *gltf, json_t *json, ModelCamera *camera)
{
    static const char *const types[] = {"perspective", "orthographic"};
    size_t type = gltf_choice(gltf, json, "type", types, COUNT_OF(types));
    json_t *projection = gltf_object(gltf, json, types[type]);
    camera->is_orthographic = type == 1;
    camera->near = fmin(fmax(gltf_number(gltf, projection, "znear", 0), 0), (double)FLT_MAX);
    if (camera->is_orthographic) {
        camera->height = 2 * fabs(gltf_number(gltf, projection, "ymag", 0));
        return camera->height > 0 && isfinite(camera->height);
    }
    camera->fov = gltf_number(gltf, projection, "yfov", 0) * 180 / M_PI;
    return camera->fov > 0 && camera->fov < 180;
}

/* The specification has a camera ignore the scale of its nodes. */
static void add_camera(Gltf *gltf, json_t *node, Affine to_model)
{
    json_t *json = gltf_follow(gltf, node, "camera", "cameras");
    ModelCamera camera = {0};
    if (!read_projection(gltf, json, &camera) || !affine_is_finite(&to_model) ||
        !affine_remove_scale(&to_model)) {
        gltf_warn(gltf, "ignored the camera '%s', which has an impossible view or a scale of 0",
                  gltf_name(json));
        return;
    }
    memcpy(camera.to_world, to_model.m, sizeof to_model.m);
    camera.name = format_text("%s", gltf_name(json));
    camera.node_name = format_text("%s", gltf_name(node));
    array_push(&gltf->model->cameras, camera);
}

bool gltf_read_cameras(Gltf *gltf, const NodeIndices *nodes)
{
    Affine *to_model = nodes->count > 0 ? rig_rest_transforms(gltf->rig) : NULL;
    for (size_t i = 0; i < nodes->count; i++) {
        uint32_t node = nodes->items[i];
        add_camera(gltf, json_array_get(gltf_list(gltf, "nodes"), node), to_model[node]);
    }
    release(to_model);
    return !gltf->has_failed;
}
