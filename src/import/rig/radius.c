/* A file's points and lines have no width, and a rasterizer draws them a pixel wide. A path tracer
 * needs a radius, which is taken from the size of the whole model. */
#include <float.h>
#include <math.h>
#include <string.h>

#include "kernels/math/box.h"
#include "src/import/rig/rig.h"

/* As shares of the model's diagonal. A line is then about two pixels wide in a picture of 1000. */
#define LINE_RADIUS 0.001
#define POINT_RADIUS 0.004

static bool lacks_faces(const Mesh *mesh)
{
    return mesh->triangle_count == 0 && mesh->positions.count > 0;
}

static Affine transform_of(const ModelPlacement *placement)
{
    Affine transform;
    memcpy(transform.m, placement->transform, sizeof transform.m);
    return transform;
}

static Box mesh_bounds(const Mesh *mesh)
{
    Box box = box_empty();
    for (size_t i = 0; i < mesh->positions.count; i++) {
        Vec3 position = ((const Vec3 *)mesh->positions.values)[i];
        box = box_union(box, box_between(position, position));
    }
    return box;
}

/* Of a box around the meshes' own boxes; 1 for a model that is one point. */
static double model_diagonal(const Model *model)
{
    Box *boxes = allocate(model->meshes.count, sizeof *boxes);
    for (size_t i = 0; i < model->meshes.count; i++) {
        boxes[i] = mesh_bounds(&model->meshes.items[i]);
    }
    Box whole = box_empty();
    for (size_t i = 0; i < model->placements.count; i++) {
        Affine transform = transform_of(&model->placements.items[i]);
        Box box = boxes[model->placements.items[i].mesh];
        for (int corner = 0; corner < 8; corner++) {
            float p[] = {corner & 1 ? box.high.x : box.low.x, corner & 2 ? box.high.y : box.low.y,
                         corner & 4 ? box.high.z : box.low.z};
            affine_apply(&transform, p, 1);
            whole = box_union(whole, box_between(vec3(p[0], p[1], p[2]), vec3(p[0], p[1], p[2])));
        }
    }
    release(boxes);
    double diagonal = (double)length(box_size(whole));
    return diagonal > 0 ? diagonal : 1;
}

static double rest_diagonal(const Rig *rig)
{
    Model rest = {0};
    rig_pose(rig, RIG_REST_POSE, &rest);
    double diagonal = model_diagonal(&rest);
    model_free(&rest);
    return diagonal;
}

/* How much a node enlarges a primitive; with several instances, the first. */
static double scale_of(const RigNode *node, const RigPrimitive *primitive, Affine to_model)
{
    if (node->skin != MESH_NONE && primitive->influences) {
        return 1;
    }
    if (node->instances && node->instance_count > 0) {
        Affine instance = affine_of_trs(&node->instances[0]);
        to_model = affine_compose(&to_model, &instance);
    }
    double scale = affine_largest_scale(&to_model);
    return scale > 0 ? scale : 1;
}

void rig_size_points_and_lines(Rig *rig)
{
    Affine *to_model = NULL;
    double diagonal = 0;
    for (size_t i = 0; i < rig->shown.count; i++) {
        const RigNode *node = &rig->nodes.items[rig->shown.items[i]];
        for (size_t j = 0; j < node->primitive_count; j++) {
            RigPrimitive *primitive = &rig->primitives.items[node->first_primitive + j];
            Mesh *mesh = &primitive->mesh;
            if (!lacks_faces(mesh) || mesh->radius > 0) {
                continue;
            }
            if (!to_model) {
                to_model = rig_rest_transforms(rig);
                diagonal = rest_diagonal(rig);
            }
            double radius = diagonal * (mesh->line_count > 0 ? LINE_RADIUS : POINT_RADIUS) /
                            scale_of(node, primitive, to_model[rig->shown.items[i]]);
            mesh->radius = (float)fmin(fmax(radius, (double)FLT_MIN), (double)FLT_MAX);
        }
    }
    release(to_model);
}
