/* The model is scaled and moved to stand on the origin, so one set of lights serves every size, and
 * a distant model loses no more precision than its file has lost already. */
#include "src/job/studio.h"

#include <errno.h>
#include <sys/stat.h>
#include <unistd.h>

#include "src/base/path.h"
#include "src/compile/assets.h"
#include "src/compile/geometry/bake_points.h"
#include "src/description/builder/builder.h"

#define LONGEST_SIDE 2.0

/* The floor is darker than a white model and lighter than a black one, and glass shows by how it
 * bends the floor's horizon and shadows. Wide suns are the softboxes that metal reflects. The
 * camera backs off until all eight corners of the bounds are in view, and looks further down on a
 * flat model. The block keeps these names from the scene's other parts. */
#define STUDIO_TEXT                                                                             \
    "if (true) {\n"                                                                             \
    "let half = [%.9g, %.9g, %.9g] / 2\n"                                                       \
    "let aspect = %.9g\n"                                                                       \
    "let fov = 30\n"                                                                            \
    "let turn = radians(30)\n"                                                                  \
    "let tilt = radians(lerp(50, 20, min(4 * half.y, 1)))\n"                                    \
    "let back = [sin(turn) * cos(tilt), sin(tilt), cos(turn) * cos(tilt)]\n"                    \
    "let right = [cos(turn), 0, -sin(turn)]\n"                                                  \
    "let slope = 0.95 * tan(radians(fov / 2))\n"                                                \
    "fn room(p) = max(abs(dot(p, right)) / aspect, abs(dot(p, cross(back, right)))) / slope\n"  \
    "let signs = flatten(flatten([[[[x, y, z] for x in [-1, 1]] for y in [-1, 1]]\n"            \
    "                             for z in [-1, 1]]))\n"                                        \
    "let distance = max(2, max([dot(s * half, back) + room(s * half) for s in signs]))\n"       \
    "let middle = [0, half.y, 0]\n"                                                             \
    "film { tonemap = \"neutral\" }\n"                                                          \
    "camera { position = middle + distance * back; look_at = middle; fov = fov }\n"             \
    "plane { point = [0, -0.002, 0]; material = diffuse { color = 0.25 }; name = \"floor\" }\n" \
    "environment { color = 0.45 }\n"                                                            \
    "sun { direction = [0.5, -0.9, -0.8]; angle = 40; irradiance = 1.7 }\n"                     \
    "sun { direction = [-1, -0.45, -0.25]; angle = 45; irradiance = 0.5 }\n"                    \
    "sun { direction = [0.1, -0.8, 1]; angle = 30; irradiance = 0.45 }\n"                       \
    "}\n"

/* A scene may be called .txt too. It has a brace, an equals sign or an include before any line that
 * starts with a number, and a table of points does not. */
static bool starts_as_a_scene(const char *path)
{
    struct stat status;
    bool can_be_read_twice = stat(path, &status) == 0 && S_ISREG(status.st_mode);
    FILE *file = can_be_read_twice ? fopen(path, "rbe") : NULL;
    if (!file) {
        return true;
    }
    bool is_scene = false;
    bool is_table = false;
    char line[4096];
    while (!is_scene && !is_table && fgets(line, sizeof line, file)) {
        const char *start = line + strspn(line, " \t\"+-.");
        line[strcspn(line, "#/")] = '\0';
        is_table = *start >= '0' && *start <= '9';
        is_scene = !is_table && (strpbrk(line, "{=") || strstr(line, "include"));
    }
    fclose(file);
    return is_scene;
}

bool studio_takes_file(const char *path)
{
    for (size_t i = 0; model_suffix(i); i++) {
        if (path_has_format(path, model_suffix(i))) {
            return !path_has_suffix(path, ".txt") || !starts_as_a_scene(path);
        }
    }
    return false;
}

static bool set_property(Builder *builder, NodeDraft *draft, Property property, Value value)
{
    return builder_begin_property(builder, draft, property, property_name(property), (Span){0}) &&
           builder_set_value(builder, draft, value, (Span){0});
}

/* The node is built, since the language's strings cannot hold every file name. With no span, its
 * messages are headed by the scene's name, which is the file's. */
static const Node *build_node(Description *description, NodeType type, const char *path,
                              double scale, Double3 offset)
{
    Value file = {.kind = VALUE_STRING, .count = (uint32_t)strlen(path), .text = path};
    Value translate[] = {number_value(offset.x), number_value(offset.y), number_value(offset.z)};
    Builder builder;
    builder_init(&builder, description);
    NodeDraft *draft = builder_begin_node(&builder, type, (Span){0});
    bool is_set = draft && set_property(&builder, draft, PROP_FILE, file) &&
                  set_property(&builder, draft, PROP_SCALE, number_value(scale)) &&
                  set_property(&builder, draft, PROP_TRANSLATE, list_value(translate, 3));
    const Node *node = is_set ? builder_finish_node(&builder, draft) : NULL;
    builder_free(&builder);
    return node;
}

typedef struct {
    NodeType type; /* of the node that shows the model */
    double margin; /* how far its spheres reach past its vertices */
} Drawing;

static Drawing drawing_of(const Asset *asset)
{
    const Model *model = &asset->model;
    if (asset->info.triangle_count > 0 || model->placements.count == 0) {
        return (Drawing){NODE_MESH, 0};
    }
    const ModelPlacement *first = &model->placements.items[0];
    Transform transform = transform_of_placement(first);
    double scale = cbrt(fabs(transform_determinant(&transform)));
    const Mesh *mesh = &model->meshes.items[first->mesh];
    return asset->info.has_points_or_lines
               ? (Drawing){NODE_MESH, scale * (double)mesh->radius}
               : (Drawing){NODE_POINTS, scale * default_point_radius(mesh)};
}

static bool measure_model(Studio *studio, const char *path, SceneCache *cache, Drawing *drawing,
                          Error *error)
{
    const Node *node = build_node(studio->description, NODE_MESH, path, 1, (Double3){0});
    Scene scene = {0};
    Compiler compiler = {
        .description = studio->description, .cache = cache, .scene = &scene, .error = error};
    store_begin_scene(&cache->store);
    const Asset *asset = request_node_file(&compiler, ASSET_MODEL, node);
    read_assets(&compiler);
    bool is_read = asset && !asset->error;
    if (is_read) {
        studio->bounds = model_bounds(&asset->model);
        *drawing = drawing_of(asset);
    } else if (asset) {
        *error = *asset->error;
    }
    studio->load_seconds = scene.load_seconds;
    compiler_free(&compiler);
    scene_free(&scene);
    return is_read &&
           (!box_is_empty(studio->bounds) ||
            fail(error, STATUS_BAD_SCENE, "%s: the file has no faces and no points", path));
}

bool studio_build(Studio *studio, const char *path, const SceneOverrides *overrides,
                  SceneCache *cache, Error *error)
{
    if (access(path, R_OK) != 0) {
        return fail(error, STATUS_BAD_SCENE, "cannot read '%s': %s", path, strerror(errno));
    }
    studio->description = description_create(path);
    Drawing drawing = {0};
    if (!measure_model(studio, path, cache, &drawing, error)) {
        return false;
    }
    Double3 ones = {1, 1, 1};
    Double3 low = double3_add(widened(studio->bounds.low), ones, -drawing.margin);
    Double3 high = double3_add(widened(studio->bounds.high), ones, drawing.margin);
    Double3 size = double3_add(high, low, -1);
    double longest = fmax(size.x, fmax(size.y, size.z));
    double scale = longest > 0 ? LONGEST_SIDE / longest : 1;
    Double3 base = {low.x + size.x / 2, low.y, low.z + size.z / 2};
    const Node *node = build_node(studio->description, drawing.type, path, scale,
                                  double3_add((Double3){0}, base, -scale));

    const double *film = node_numbers(description_film(studio->description), PROP_SIZE);
    double aspect =
        overrides->width > 0 ? (double)overrides->width / overrides->height : film[0] / film[1];
    studio->text = format_text(STUDIO_TEXT, scale * size.x, scale * size.y, scale * size.z, aspect);
    studio->parts[0] = (ScenePart){.name = path, .text = studio->text, .stands_for_file = true};
    studio->parts[1] = (ScenePart){.node = node};
    return node || fail(error, STATUS_BAD_SCENE, "%s", "");
}

void studio_free(Studio *studio)
{
    if (studio->description) {
        description_free(studio->description);
    }
    release(studio->text);
}
