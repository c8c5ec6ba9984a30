/* Inverted hulls. A toon outline is a copy of the model, a little larger and inside out, of which a
 * rasterizer that culls back faces draws only the rim. Rays see both sides, so it would hide the
 * model and shut out its light. No property marks one; it is known by its material and its shape.
 */
#include <float.h>
#include <math.h>
#include <string.h>

#include "src/import/gltf/parts.h"
#include "src/import/mesh/topology/triangle_tree.h"

/* Each suspect's rays meet every placed triangle. The budget is of triangles, for all suspects. */
enum { SAMPLES = 16, BUDGET = 4 << 20 };

#define BRIGHTEST_INK 0.1f
#define WIDEST_GAP 0.03f    /* as a share of the square root of the hull's area */
#define NARROWEST_GAP 1e-3f /* as a share of the widest; a nearer hit is the ray's own triangle */

/* Sums over the triangles of one material. Points are relative to `origin`, for precision. */
typedef struct {
    Vec3 origin;
    double area;
    Vec3 normal;   /* the integral of the normal, which is 0 for a closed surface */
    Vec3 position; /* and of the position */
    double flux;   /* and of their dot product */
} Shell;

/* Rays from the fronts of a shell's triangles. A ray's `triangle` is the material that it hit,
 * counted from 1; 0 stands for faces without one. */
typedef struct {
    TreeRay rays[SAMPLES];
    Box bounds[SAMPLES];
    size_t count;
    double area_seen;
    const Shell *shell;
} Samples;

typedef void TriangleVisitor(void *argument, const Vec3 corners[3], uint32_t material);

static uint32_t material_number(const Gltf *gltf, const Mesh *mesh)
{
    return mesh->materials.count > 0
               ? (uint32_t)(mesh->materials.items - gltf->rig->materials.items) + 1
               : 0;
}

/* An outline has one colour, which is dark unless it is unlit. */
static bool is_ink(const Mesh *mesh)
{
    const MeshMaterial *material = mesh->materials.count > 0 ? mesh->materials.items : NULL;
    return material && !material->two_sided && material->opacity == 1 &&
           material->transmission == 0 && !material->color_map.path &&
           !material->emission_map.path && !material->opacity_map.path &&
           max_component(vec3(material->color[0], material->color[1], material->color[2])) <=
               BRIGHTEST_INK;
}

/* The corners are in the model's space, counter-clockwise from the front. */
static void visit_placement(const Gltf *gltf, const ModelPlacement *placement,
                            TriangleVisitor *visit, void *argument)
{
    const Mesh *mesh = &gltf->model->meshes.items[placement->mesh];
    uint32_t material = material_number(gltf, mesh);
    Affine transform;
    memcpy(transform.m, placement->transform, sizeof transform.m);
    bool mirrors = affine_determinant(&transform) < 0;
    for (size_t i = 0; i < mesh->triangle_count; i++) {
        Vec3 corners[3];
        for (size_t j = 0; j < 3; j++) {
            size_t vertex = mesh->positions.indices[3 * i + (mirrors ? 2 - j : j)];
            float point[3];
            memcpy(point, mesh->positions.values + 3 * vertex, sizeof point);
            affine_apply(&transform, point, 1);
            corners[j] = vec3(point[0], point[1], point[2]);
        }
        visit(argument, corners, material);
    }
}

/* The normal, as long as the area. */
static Vec3 vector_area(const Vec3 corners[3])
{
    return scale(cross(sub(corners[1], corners[0]), sub(corners[2], corners[0])), 0.5f);
}

static Vec3 centroid(const Vec3 corners[3])
{
    return scale(add(add(corners[0], corners[1]), corners[2]), 1.0f / 3);
}

static void add_to_shell(void *shells, const Vec3 corners[3], uint32_t material)
{
    Shell *shell = (Shell *)shells + material;
    shell->origin = shell->area > 0 ? shell->origin : corners[0];
    Vec3 normal = vector_area(corners);
    Vec3 position = sub(centroid(corners), shell->origin);
    shell->area += (double)length(normal);
    shell->normal = add(shell->normal, normal);
    shell->position = add_scaled(shell->position, position, length(normal));
    shell->flux += (double)dot(position, normal);
}

/* Whether it is more closed than open, and its volume, by the divergence theorem, is negative. */
static bool is_inside_out(const Shell *shell)
{
    return (double)length(shell->normal) < shell->area / 2 &&
           shell->flux < (double)dot(shell->position, shell->normal) / shell->area;
}

/* Systematic sampling by area. A large triangle may take several samples. */
static void take_samples(void *argument, const Vec3 corners[3], uint32_t material)
{
    (void)material;
    Samples *samples = argument;
    double area = samples->shell->area;
    float gap = WIDEST_GAP * (float)sqrt(area);
    Vec3 normal = vector_area(corners);
    samples->area_seen += (double)length(normal);
    while (samples->count < SAMPLES &&
           ((double)samples->count + 0.5) * area / SAMPLES < samples->area_seen) {
        samples->rays[samples->count++] = (TreeRay){centroid(corners), normalize_any(normal),
                                                    NARROWEST_GAP * gap, gap, MESH_NONE};
    }
}

static void intersect_samples(void *argument, const Vec3 corners[3], uint32_t material)
{
    Samples *samples = argument;
    Vec3 low = min3(corners[0], min3(corners[1], corners[2]));
    Vec3 high = max3(corners[0], max3(corners[1], corners[2]));
    for (size_t i = 0; i < samples->count; i++) {
        Box box = samples->bounds[i];
        if (max_component(max3(sub(low, box.high), sub(box.low, high))) <= 0) {
            tree_ray_intersect(&samples->rays[i], corners, material);
        }
    }
}

static void trace_samples(const Gltf *gltf, Samples *samples)
{
    for (size_t i = 0; i < samples->count; i++) {
        const TreeRay *ray = &samples->rays[i];
        Vec3 end = add_scaled(ray->origin, ray->direction, ray->far);
        samples->bounds[i] = box_between(min3(ray->origin, end), max3(ray->origin, end));
    }
    for (size_t i = 0; i < gltf->model->placements.count; i++) {
        visit_placement(gltf, &gltf->model->placements.items[i], intersect_samples, samples);
    }
}

static bool hits_another(const TreeRay *ray, uint32_t material)
{
    return ray->triangle != MESH_NONE && ray->triangle != material;
}

/* Keeps the rays that hit another material, and sends them out of the shell's back instead. */
static void turn_back(Samples *samples, uint32_t material)
{
    size_t kept = 0;
    for (size_t i = 0; i < samples->count; i++) {
        TreeRay ray = samples->rays[i];
        if (hits_another(&ray, material)) {
            samples->rays[kept++] =
                (TreeRay){ray.origin, negate(ray.direction), ray.near, FLT_MAX, MESH_NONE};
        }
    }
    samples->count = kept;
}

/* Whether most of it has another surface just inside and none outside. A room has nothing so near
 * its walls, and a lining has its solid's outer wall behind it. */
static bool wraps_other_surfaces(const Gltf *gltf, const Shell *shell, uint32_t material)
{
    const Model *model = gltf->model;
    Samples samples = {.shell = shell};
    for (size_t i = 0; i < model->placements.count; i++) {
        const ModelPlacement *placement = &model->placements.items[i];
        if (material_number(gltf, &model->meshes.items[placement->mesh]) == material) {
            visit_placement(gltf, placement, take_samples, &samples);
        }
    }
    trace_samples(gltf, &samples);
    turn_back(&samples, material);
    if (samples.count <= SAMPLES / 2) {
        return false;
    }
    trace_samples(gltf, &samples);
    size_t wrapping = 0;
    for (size_t i = 0; i < samples.count; i++) {
        wrapping += !hits_another(&samples.rays[i], material);
    }
    return wrapping > SAMPLES / 2;
}

/* The work of one pass over the model, in triangles. */
static size_t cost_of_pass(const Model *model)
{
    size_t cost = 0;
    for (size_t i = 0; i < model->placements.count && cost <= BUDGET; i++) {
        cost += 1 + (size_t)model->meshes.items[model->placements.items[i].mesh].triangle_count;
    }
    return cost;
}

void gltf_hide_outlines(Gltf *gltf)
{
    const Model *model = gltf->model;
    size_t cost = cost_of_pass(model);
    size_t count = gltf->rig->materials.count;
    Shell *shells = gltf_temporary(gltf, count + 1, sizeof *shells);
    for (size_t i = 0; i < model->placements.count && cost <= BUDGET; i++) {
        const ModelPlacement *placement = &model->placements.items[i];
        if (is_ink(&model->meshes.items[placement->mesh])) {
            visit_placement(gltf, placement, add_to_shell, shells);
        }
    }
    size_t spent = 0;
    for (uint32_t i = 1; i <= count && spent + cost <= BUDGET; i++) {
        if (!is_inside_out(&shells[i])) {
            continue;
        }
        spent += cost;
        if (wraps_other_surfaces(gltf, &shells[i], i)) {
            MeshMaterial *material = &gltf->rig->materials.items[i - 1];
            material->opacity = 0;
            gltf_warn(gltf,
                      "left out the material '%s', an inside-out outline that would hide the "
                      "model, since back faces are not culled",
                      material->name);
        }
    }
}
