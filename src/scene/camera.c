#include "src/scene/camera.h"

#include "src/scene/bake.h"

#define DEFAULT_FOV 40.0

/* The share of the picture that the default camera fills. */
#define FRAMING 0.9

typedef struct {
    Double3 position;
    Double3 forward;
    Double3 up;
} Pose;

static double tan_half(double degrees)
{
    return tan(degrees * (M_PI / 360));
}

static Pose framing_pose(const Scene *scene)
{
    Box bounds = box_empty();
    for (size_t i = 0; i < scene->instance_bounds.count; i++) {
        bounds = box_union(bounds, scene->instance_bounds.items[i]);
    }
    if (box_is_empty(bounds)) {
        return (Pose){{0, 1, 5}, {0, 0, -1}, {0, 1, 0}};
    }
    Double3 size = widened(box_size(bounds));
    double aspect = (double)scene->film.width / scene->film.height;
    double half_height = 0.5 * fmax(fmax(size.y, size.x / aspect), 0.01 * size.z) / FRAMING;
    Double3 position = widened(box_center(bounds));
    position.z += 0.5 * size.z + half_height / tan_half(DEFAULT_FOV);
    return (Pose){position, {0, 0, -1}, {0, 1, 0}};
}

static bool are_parallel(Double3 a, Double3 b)
{
    return double3_length(double3_cross(double3_normalize(a), double3_normalize(b))) < 1e-9;
}

static Transform camera_context(const Compiler *compiler, const Node *node)
{
    for (size_t i = 0; i < compiler->fixtures.count; i++) {
        if (compiler->fixtures.items[i].node == node) {
            return compiler->fixtures.items[i].context.transform;
        }
    }
    return transform_identity();
}

static bool pose_of_node(Compiler *compiler, const Node *node, Pose *pose)
{
    Double3 position = node_double3(node, PROP_POSITION);
    Double3 forward = double3_add(node_double3(node, PROP_LOOK_AT), position, -1);
    Double3 up = node_double3(node, PROP_UP);
    if (double3_length(forward) == 0) {
        return fail_at_property(compiler, node, PROP_LOOK_AT,
                                "the camera looks at its own position, so it has no direction");
    }
    if (are_parallel(forward, up)) {
        if (node_is_set(node, PROP_UP)) {
            return fail_at_property(compiler, node, PROP_UP,
                                    "'up' lies along the line of sight; it must point to one side");
        }
        up = (Double3){0, 0, -1};
    }
    Transform context = camera_context(compiler, node);
    *pose = (Pose){transform_point(&context, position), transform_vector(&context, forward),
                   transform_vector(&context, up)};
    if (are_parallel(pose->forward, pose->up)) {
        return fail_at(compiler, node, "the group around the camera flattens its view");
    }
    Vec3 place = rounded(pose->position);
    return check_reach(compiler, node, box_between(place, place));
}

static Transform camera_to_world(const Pose *pose)
{
    Double3 back = double3_add((Double3){0}, double3_normalize(pose->forward), -1);
    Double3 right = double3_normalize(double3_cross(pose->up, back));
    return transform_from_axes(right, double3_cross(back, right), back, pose->position);
}

/* OpenEXR's camera looks along +Z, and its matrices multiply row vectors. Its NDC run from (0, 0)
 * at the top left to (1, 1); their z is left as the distance along the axis. */
static void describe_for_header(Scene *scene, const Transform *to_world)
{
    const Camera *camera = &scene->path.camera;
    Transform to_camera = transform_inverse(to_world);
    float width = (float)scene->film.width;
    float height = (float)scene->film.height;
    for (int row = 0; row < 4; row++) {
        float *seen = scene->world_to_camera + 4 * row;
        seen[0] = (float)to_camera.m[0][row];
        seen[1] = (float)to_camera.m[1][row];
        seen[2] = (float)-to_camera.m[2][row];
        seen[3] = row == 3 ? 1.0f : 0.0f;
        float w = camera->projection == PROJECTION_PERSPECTIVE ? seen[2] : seen[3];
        float *ndc = scene->world_to_ndc + 4 * row;
        ndc[0] = (camera->center.x * w + seen[0] / camera->pixel_size.x) / width;
        ndc[1] = (camera->center.y * w - seen[1] / camera->pixel_size.y) / height;
        ndc[2] = seen[2];
        ndc[3] = w;
    }
    scene->has_world_to_ndc = true;
}

bool compile_camera(Compiler *compiler)
{
    Scene *scene = compiler->scene;
    const Node *node = document_camera(compiler->document);
    Pose pose = framing_pose(scene);
    if (node && !pose_of_node(compiler, node, &pose)) {
        return false;
    }
    bool is_orthographic =
        node && node_choice(node, PROP_PROJECTION) == CHOICE_PROJECTION_ORTHOGRAPHIC;
    double view_height = is_orthographic
                             ? node_number(node, PROP_HEIGHT)
                             : 2 * tan_half(node ? node_number(node, PROP_FOV) : DEFAULT_FOV);
    float pixel_size = (float)(view_height / scene->film.height);
    Transform to_world = camera_to_world(&pose);
    scene->path.camera = (Camera){
        .projection = is_orthographic ? PROJECTION_ORTHOGRAPHIC : PROJECTION_PERSPECTIVE,
        .position = rounded(pose.position),
        .axes = {rounded(transform_column(&to_world, 0)), rounded(transform_column(&to_world, 1)),
                 rounded(transform_column(&to_world, 2))},
        .center = vec2(0.5f * (float)scene->film.width, 0.5f * (float)scene->film.height),
        .pixel_size = vec2(pixel_size, pixel_size),
    };
    describe_for_header(scene, &to_world);
    return true;
}
