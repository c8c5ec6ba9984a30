#include "src/compile/lights/emitters.h"

#include "kernels/light/area_light.h"

/* One emitting surface of one instance, with a view of the host's arrays that kernel code can read.
 */
typedef struct {
    SceneView view;
    const Surface *surface;
    const Transform *to_world;
} Emitter;

/* A few samples can miss a texture's bright spots, so no textured primitive counts as quite dark.
 */
static float radiance_of(const Emitter *emitter, uint32_t primitive, PrimitiveVectors p)
{
    enum { SIDE = 3 };
    ColorInput emission = emitter->surface->emission;
    if (emission.texture == NONE) {
        return average(emission.value);
    }
    const uint32_t features = FEATURE_CURVED | FEATURE_TEXTURES;
    float sum = 0.0f;
    for (int row = 0; row < SIDE; row++) {
        for (int column = 0; column < SIDE; column++) {
            Vec2 u = vec2(((float)column + 0.5f) / SIDE, ((float)row + 0.5f) / SIDE);
            Vec2 uv = sample_by_area(p, u, features);
            TextureContext spot = texture_context_at(&emitter->view, emitter->surface,
                                                     (Hit){0.0f, uv, primitive, 0}, features);
            sum += average(color_at(&emitter->view, emission, &spot, features));
        }
    }
    return maxf(sum / (SIDE * SIDE), 0.01f * average(emission.value));
}

static Box place_of(PrimitiveVectors p, const Transform *to_world)
{
    if (tag_kind(p.tag) != PRIMITIVE_TRIANGLE) {
        return transform_box(to_world, primitive_bounds(p));
    }
    Vec3 a = rounded(transform_point(to_world, widened(p.a)));
    Vec3 b = rounded(transform_point(to_world, widened(p.b)));
    Vec3 c = rounded(transform_point(to_world, widened(p.c)));
    return box_between(min3(a, min3(b, c)), max3(a, max3(b, c)));
}

static LightBounds bounds_of(const Emitter *emitter, uint32_t primitive)
{
    PrimitiveVectors p = primitive_read(emitter->view.world.primitives + primitive);
    if (box_is_empty(primitive_bounds(p))) {
        return (LightBounds){0};
    }
    LightBounds bounds = {.place = place_of(p, emitter->to_world), .normals = all_normals()};
    float flux = radiance_of(emitter, primitive, p) * primitive_area(p, FEATURE_CURVED);
    if (is_quadric(p, FEATURE_CURVED)) {
        /* A round thing shows about a quarter of its area to each side. */
        bounds.intensity =
            0.25f * flux * (float)pow(fabs(transform_determinant(emitter->to_world)), 2.0 / 3);
        return bounds;
    }
    Vec3 own_normal = primitive_hit_point(p, vec2(0.0f, 0.0f), FEATURE_CURVED).normal;
    Double3 across = transform_normal(emitter->to_world, widened(own_normal));
    Vec3 normal = rounded(double3_normalize(across));
    normal = emitter->surface->flags & SURFACE_MIRRORED ? negate(normal) : normal;
    bounds.normals = box_between(normal, normal);
    bounds.intensity = flux * (float)double3_length(across);
    return bounds;
}

static void add_instance_lights(Compiler *compiler, LightList *list, uint32_t index, size_t end)
{
    Scene *scene = compiler->scene;
    const Instance *instance = &scene->instances.items[index];
    const BakedGeometry *geometry = scene->geometries.items[instance->geometry];
    Emitter emitter = {.view = {.world = {.primitives = geometry->primitives.items,
                                          .uvs = geometry->uvs.items,
                                          .colors = geometry->colors.items},
                                .own_spaces = scene->own_spaces.items,
                                .textures = scene->textures.items,
                                .has_solid_textures = scene->has_solid_textures},
                       .to_world = &compiler->instance_transforms.items[index]};
    for (size_t i = 0; scene->lights.count < end; i++) {
        const PrimitiveRun *run = &geometry->runs.items[i];
        emitter.surface = &scene->surfaces.items[instance->first_surface + i];
        for (uint32_t j = 0; emitter.surface->first_light != NONE && j < run->primitive_count;
             j++) {
            Light light = {LIGHT_SURFACE, index, run->first_primitive + j, NONE};
            add_placed_light(scene, list, light, bounds_of(&emitter, light.index));
        }
    }
}

/* The number of lights in each instance that has these surfaces; most share theirs with many. */
static uint32_t count_lights(const Scene *scene, const Instance *instance, Map *known)
{
    uint32_t count = 0;
    if (!map_find(known, &instance->first_surface, sizeof(uint32_t), &count)) {
        const BakedGeometry *geometry = scene->geometries.items[instance->geometry];
        for (size_t i = 0; i < geometry->runs.count; i++) {
            bool emits = scene->surfaces.items[instance->first_surface + i].first_light != NONE;
            count += emits ? geometry->runs.items[i].primitive_count : 0;
        }
        map_put(known, &instance->first_surface, sizeof(uint32_t), count);
    }
    return count;
}

/* Sets each instance's first light, and gives the total. */
static uint64_t number_lights(Scene *scene)
{
    Map known = {0};
    uint64_t total = 0;
    for (size_t i = 0; i < scene->instances.count; i++) {
        scene->instances.items[i].first_light = (uint32_t)total;
        total += count_lights(scene, &scene->instances.items[i], &known);
    }
    map_free(&known);
    return total;
}

bool add_emitters(Compiler *compiler, LightList *list)
{
    Scene *scene = compiler->scene;
    uint64_t total = number_lights(scene);
    if (total > MAX_EMITTERS) {
        return fail_at(compiler, compiler->largest_emitter,
                       "this and the other shapes that emit come to %.0f primitives, which is past "
                       "the limit of %d",
                       (double)total, MAX_EMITTERS);
    }
    for (uint32_t i = 0; scene->lights.count < total; i++) {
        bool is_last = i + 1 == scene->instances.count;
        add_instance_lights(compiler, list, i,
                            is_last ? total : scene->instances.items[i + 1].first_light);
    }
    return true;
}
