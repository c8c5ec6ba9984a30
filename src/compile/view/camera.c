#include "src/compile/view/camera.h"

#include "src/base/log.h"
#include "src/base/memory.h"
#include "src/base/text.h"
#include "src/compile/assets.h"
#include "src/compile/shading/volumes.h"
#include "src/compile/view/lens.h"

#define DEFAULT_FOV 40.0

/* The share of the picture that the default camera fills. */
#define FRAMING 0.9

typedef struct {
    Double3 position;
    Double3 forward; /* its length is the distance to what it looks at */
    Double3 up;
} Pose;

typedef struct {
    Pose pose;
    Projection projection;
    double stretch; /* the scale of the groups around it */
    double height;  /* of the view, at a distance of 1 if it is a perspective */
    double near;
} View;

static double tan_half(double degrees)
{
    return tan(degrees * (M_PI / 360));
}

static Pose framing_pose(const Scene *scene, Box bounds)
{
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

static Pose pose_of_transform(const Transform *t)
{
    return (Pose){transform_column(t, 3), double3_add((Double3){0}, transform_column(t, 2), -1),
                  transform_column(t, 1)};
}

static bool aim_at_target(Compiler *compiler, const Node *node, Pose *pose)
{
    pose->position = node_double3(node, PROP_POSITION);
    pose->forward = double3_add(node_double3(node, PROP_LOOK_AT), pose->position, -1);
    pose->up = node_double3(node, PROP_UP);
    if (double3_length(pose->forward) == 0 && !node_is_set(node, PROP_LOOK_AT)) {
        pose->forward = (Double3){0, 0, -1};
    }
    if (double3_length(pose->forward) == 0) {
        return fail_at_property(compiler, node, PROP_LOOK_AT,
                                "the camera looks at its own position, so it has no direction");
    }
    if (are_parallel(pose->forward, pose->up)) {
        if (node_is_set(node, PROP_UP)) {
            return fail_at_property(compiler, node, PROP_UP,
                                    "'up' lies along the line of sight; it must point to one side");
        }
        pose->up = (Double3){0, 0, -1};
    }
    return true;
}

static bool fail_no_such_camera(Compiler *compiler, const Node *node, const Model *model)
{
    if (model->cameras.count == 0) {
        return fail_at_property(compiler, node, PROP_FILE, "this file has no camera%s",
                                model->rig ? ""
                                           : " that can be used: they are read only from glTF");
    }
    Text names = {0};
    for (size_t i = 0; i < model->cameras.count; i++) {
        const ModelCamera *camera = &model->cameras.items[i];
        text_append(&names, "%s\"%s\"", i > 0 ? ", " : "",
                    camera->name[0] ? camera->name : camera->node_name);
    }
    fail_at_property(compiler, node, PROP_NAME, "the file has no camera of this name; it has %s",
                     names.items);
    array_free(&names);
    return false;
}

static bool view_from_file(Compiler *compiler, const Node *node, View *view)
{
    const Asset *asset = request_node_file(compiler, ASSET_MODEL, node);
    if (!asset) {
        return false;
    }
    read_assets(compiler);
    if (!accept_asset(compiler, node, asset)) {
        return false;
    }
    const Model *model = &asset->model;
    const char *name = node_string(node, PROP_NAME);
    for (size_t i = 0; i < model->cameras.count; i++) {
        const ModelCamera *camera = &model->cameras.items[i];
        if (!name || strcmp(name, camera->name) == 0 || strcmp(name, camera->node_name) == 0) {
            Transform to_world;
            memcpy(to_world.m, camera->to_world, sizeof to_world.m);
            view->pose = pose_of_transform(&to_world);
            view->projection =
                camera->is_orthographic ? PROJECTION_ORTHOGRAPHIC : PROJECTION_PERSPECTIVE;
            view->height = camera->is_orthographic ? camera->height : 2 * tan_half(camera->fov);
            view->near = camera->near;
            return true;
        }
    }
    return fail_no_such_camera(compiler, node, model);
}

/* Not an error, since a scene may choose its projection by a param. */
static void warn_unless_used(Compiler *compiler, const Node *node, Property property,
                             int projection, const char *projection_name)
{
    if (node_is_set(node, property) && node_choice(node, PROP_PROJECTION) != projection) {
        description_warning(compiler->description, node_property_place(node, property),
                            "'%s' has no effect unless the projection is \"%s\"",
                            property_name(property), projection_name);
    }
}

static bool view_of_node(Compiler *compiler, const Node *node, View *view)
{
    if (node_is_set(node, PROP_FILE)) {
        return view_from_file(compiler, node, view);
    }
    warn_unless_used(compiler, node, PROP_FOV, CHOICE_PROJECTION_PERSPECTIVE, "perspective");
    warn_unless_used(compiler, node, PROP_HEIGHT, CHOICE_PROJECTION_ORTHOGRAPHIC, "orthographic");
    switch (node_choice(node, PROP_PROJECTION)) {
    case CHOICE_PROJECTION_ORTHOGRAPHIC:
        *view =
            (View){.projection = PROJECTION_ORTHOGRAPHIC, .height = node_number(node, PROP_HEIGHT)};
        break;
    case CHOICE_PROJECTION_EQUIRECTANGULAR:
        *view = (View){.projection = PROJECTION_EQUIRECTANGULAR, .height = M_PI};
        break;
    default:
        view->height = 2 * tan_half(node_number(node, PROP_FOV));
        break;
    }
    if (!node_is_set(node, PROP_MATRIX)) {
        return aim_at_target(compiler, node, &view->pose);
    }
    Transform to_world = transform_of_node(node);
    view->pose = pose_of_transform(&to_world);
    return transform_determinant(&to_world) > 0 ||
           fail_at_property(compiler, node, PROP_MATRIX,
                            "a camera's matrix must not mirror or flatten");
}

static bool apply_parent_transform(Compiler *compiler, const Node *node, View *view)
{
    const Transform *parent = &compiler->camera_parent;
    Pose *pose = &view->pose;
    view->stretch = cbrt(fabs(transform_determinant(parent)));
    view->height *= view->projection == PROJECTION_ORTHOGRAPHIC ? view->stretch : 1;
    view->near =
        view->stretch * (node_is_set(node, PROP_NEAR) ? node_number(node, PROP_NEAR) : view->near);
    *pose = (Pose){transform_point(parent, pose->position), transform_vector(parent, pose->forward),
                   transform_vector(parent, pose->up)};
    if (are_parallel(pose->forward, pose->up)) {
        return fail_at(compiler, node, "the group around the camera flattens its view");
    }
    Vec3 place = rounded(pose->position);
    return check_coordinates(compiler, node, box_between(place, place));
}

static Transform camera_to_world(const Pose *pose)
{
    Double3 back = double3_add((Double3){0}, double3_normalize(pose->forward), -1);
    Double3 right = double3_normalize(double3_cross(pose->up, back));
    return transform_from_axes(right, double3_cross(back, right), back, pose->position);
}

/* OpenEXR's camera looks along +Z, and its matrices multiply row vectors. Its NDC run from (0, 0)
 * at the top left to (1, 1); their z is left as the distance along the axis. */
static void set_header_matrices(Viewpoint *viewpoint, const FilmSettings *film,
                                const Transform *to_world)
{
    const Camera *camera = &viewpoint->camera;
    Transform to_camera = transform_inverse(to_world);
    float width = (float)film->width;
    float height = (float)film->height;
    for (int row = 0; row < 4; row++) {
        float *seen = viewpoint->world_to_camera + 4 * row;
        seen[0] = (float)to_camera.m[0][row];
        seen[1] = (float)to_camera.m[1][row];
        seen[2] = (float)-to_camera.m[2][row];
        seen[3] = row == 3 ? 1.0f : 0.0f;
        float w = camera->projection == PROJECTION_PERSPECTIVE ? seen[2] : seen[3];
        float *ndc = viewpoint->world_to_ndc + 4 * row;
        ndc[0] = (camera->center.x * w + seen[0] / camera->pixel_size.x) / width;
        ndc[1] = (camera->center.y * w - seen[1] / camera->pixel_size.y) / height;
        ndc[2] = seen[2];
        ndc[3] = w;
    }
    viewpoint->has_world_to_ndc = camera->projection != PROJECTION_EQUIRECTANGULAR;
}

/* Intrinsics are in pixels of the scene's own film, so --size keeps the view. */
static void apply_lens(const Compiler *compiler, const Node *node, double stretch,
                       Viewpoint *viewpoint)
{
    const FilmSettings *film = &compiler->scene->film;
    viewpoint->camera.aperture = (float)(stretch * node_number(node, PROP_APERTURE));
    if (node_is_set(node, PROP_FOCUS)) {
        viewpoint->camera.focus = (float)(stretch * node_number(node, PROP_FOCUS));
    }
    if (node_is_set(node, PROP_INTRINSICS)) {
        set_intrinsics(viewpoint, film, node_numbers(node, PROP_INTRINSICS),
                       node_numbers(description_film(compiler->description), PROP_SIZE));
    }
    if (!set_distortion(viewpoint, film, node_numbers(node, PROP_DISTORTION))) {
        description_warning(compiler->description, node_property_place(node, PROP_DISTORTION),
                            "this distortion folds back before the film's corners, so they are "
                            "smeared");
    }
}

/* A pixel size that is 0 or overflows a float would put infinities in the rays or the header. */
static bool is_finite(const Viewpoint *viewpoint)
{
    Vec2 size = viewpoint->camera.pixel_size;
    bool all_are = isfinite(size.x) && isfinite(size.y);
    for (size_t i = 0; i < COUNT_OF(viewpoint->world_to_ndc); i++) {
        all_are &= isfinite(viewpoint->world_to_ndc[i]) != 0;
    }
    return all_are;
}

static bool check_pixel_size(Compiler *compiler, const Node *node, const Viewpoint *viewpoint)
{
    Vec2 size = viewpoint->camera.pixel_size;
    return is_finite(viewpoint) ||
           fail_at(compiler, node, "the camera's view is too %s for floats to hold",
                   maxf(size.x, size.y) > 1.0f ? "wide" : "narrow");
}

/* It has no lens yet. */
static Viewpoint place_viewpoint(const View *view, const Transform *to_world)
{
    Viewpoint viewpoint = {
        .camera = {.projection = view->projection,
                   .position = rounded(view->pose.position),
                   .axes = transform_basis(to_world),
                   .focus = (float)double3_length(view->pose.forward),
                   .near = (float)fmin(view->near, MAX_COORDINATE)},
        .record = {.to_world[15] = 1, .projection = view->projection},
    };
    memcpy(viewpoint.record.to_world, to_world->m, sizeof to_world->m);
    return viewpoint;
}

bool compile_camera(Compiler *compiler, const Node *node, Viewpoint *viewpoint)
{
    const Scene *scene = compiler->scene;
    View view = {framing_pose(scene, compiler->flat->bounds), PROJECTION_PERSPECTIVE, 1,
                 2 * tan_half(DEFAULT_FOV), 0};
    if (node &&
        !(view_of_node(compiler, node, &view) && apply_parent_transform(compiler, node, &view))) {
        return false;
    }
    Transform to_world = camera_to_world(&view.pose);
    *viewpoint = place_viewpoint(&view, &to_world);
    set_view_height(viewpoint, &scene->film, view.height);
    if (node) {
        apply_lens(compiler, node, view.stretch, viewpoint);
        viewpoint->medium = medium_of_node(node_node(node, PROP_MEDIUM));
    }
    set_header_matrices(viewpoint, &scene->film, &to_world);
    return !node || check_pixel_size(compiler, node, viewpoint);
}

bool compile_file_camera(Compiler *compiler, const Node *node, size_t index, Viewpoint *viewpoint)
{
    const FilmSettings *film = &compiler->scene->film;
    const Asset *file = compiler->camera_file;
    const FileCamera *camera = &file->cameras.cameras.items[index];
    Viewpoint own = {0};
    if (node && !compile_camera(compiler, node, &own)) {
        return false;
    }
    Transform given;
    memcpy(given.m, camera->to_world, sizeof given.m);
    View view = {.pose = pose_of_transform(&given), .near = (double)own.camera.near};
    Transform to_world = camera_to_world(&view.pose);
    *viewpoint = place_viewpoint(&view, &to_world);
    viewpoint->medium = own.medium;
    viewpoint->camera.aperture = own.camera.aperture;
    viewpoint->camera.focus = own.camera.focus;

    double intrinsics[4];
    file_camera_intrinsics(camera, film->width, film->height, intrinsics);
    set_intrinsics(viewpoint, film, intrinsics, (double[]){film->width, film->height});
    if (!set_distortion(viewpoint, film, camera->distortion)) {
        log_warning("%s: a camera's distortion folds back before the film's corners, so they are "
                    "smeared",
                    file->path);
    }
    set_header_matrices(viewpoint, film, &to_world);
    bool is_near = max_component(abs3(viewpoint->camera.position)) <= MAX_COORDINATE;
    return (is_near && is_finite(viewpoint)) ||
           fail(compiler->error, STATUS_BAD_SCENE,
                "%s: frames[%zu] is too far out, too wide or too narrow for floats to hold",
                file->path, index);
}
