/* glTF's cameras, from the JSON alone. assimp 5.2 loses their names, ties each to only one of its
 * nodes, and multiplies the field of view's angle, not its tangent, by the aspect ratio. */
#include <math.h>

#include "src/base/memory.h"
#include "src/import/gltf/gltf_parts.h"

static bool normalize(double vector[3])
{
    double length = hypot(hypot(vector[0], vector[1]), vector[2]);
    for (int i = 0; i < 3 && length > 0; i++) {
        vector[i] /= length;
    }
    return length > 0;
}

static void cross(double product[3], const double a[3], const double b[3])
{
    for (int i = 0; i < 3; i++) {
        product[i] = a[(i + 1) % 3] * b[(i + 2) % 3] - a[(i + 2) % 3] * b[(i + 1) % 3];
    }
}

/* The specification has a camera ignore the scale of its nodes. */
static bool set_pose(ModelCamera *camera, const double transform[3][4])
{
    double up[3] = {transform[0][1], transform[1][1], transform[2][1]};
    double back[3] = {transform[0][2], transform[1][2], transform[2][2]};
    double right[3];
    cross(right, up, back);
    if (!normalize(back) || !normalize(right)) {
        return false;
    }
    cross(up, back, right);
    for (int row = 0; row < 3; row++) {
        const double values[] = {right[row], up[row], back[row], transform[row][3]};
        memcpy(camera->to_world[row], values, sizeof values);
    }
    return true;
}

static bool set_projection(ModelCamera *camera, const Json *json)
{
    camera->is_orthographic = strcmp(json_string(json, "type", ""), "orthographic") == 0;
    if (camera->is_orthographic) {
        camera->height = 2 * fabs(json_number(json_member(json, "orthographic"), "ymag", 0));
        return camera->height > 0 && isfinite(camera->height);
    }
    camera->fov = json_number(json_member(json, "perspective"), "yfov", 0) * 180 / M_PI;
    return camera->fov > 0 && camera->fov < 180;
}

bool gltf_add_camera(Import *import, const Json *node, const ModelPlacement *place)
{
    const Gltf *gltf = import->document;
    if (!json_member(node, "camera")) {
        return true;
    }
    const Json *json = gltf_follow(gltf, node, "camera", "cameras");
    if (!json) {
        return gltf_fail(gltf, node, "the index of the node's camera is out of range");
    }
    const char *name = json_string(json, "name", "");
    ModelCamera camera = {0};
    if (!set_projection(&camera, json) || !set_pose(&camera, place->transform)) {
        import_warn(import, "ignored a camera with an impossible view or a scale of 0, named",
                    name);
        return true;
    }
    camera.name = format_text("%s", name);
    camera.node_name = format_text("%s", json_string(node, "name", ""));
    array_push(&import->model->cameras, camera);
    return true;
}
