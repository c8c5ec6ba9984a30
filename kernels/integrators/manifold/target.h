/* The light sample of manifold sampling: a point or a direction of a sharp light.
 *
 * Glass can bring a receiver light that was sent another way, or from below its horizon. So every
 * light keeps some probability here, which it does not in kernels/light/lights.h. */
#pragma once

#include "kernels/integrators/manifold/ownership.h"
#include "kernels/integrators/photon/emit.h"

typedef enum { TARGET_NONE, TARGET_DISTANT, TARGET_POINT, TARGET_EMITTER } TargetKind;

typedef struct {
    TargetKind kind;
    HitPoint point; /* a distant target's position is the direction toward it */
    Vec3 strength;  /* its radiance, or a point light's peak intensity, over its pdf */
    uint32_t index; /* of a point light, among those of all its keys */
    bool is_two_sided;
} Target;

DEVICE Target no_target(void)
{
    HitPoint nowhere = {{0.0f, 0.0f, 1.0f}, {0.0f, 0.0f, 1.0f}, 0.0f};
    Target target = {TARGET_NONE, nowhere, {0.0f, 0.0f, 0.0f}, 0, false};
    return target;
}

DEVICE Vec3 toward_target(const Target *target, Vec3 from)
{
    Vec3 position = target->point.position;
    return target->kind == TARGET_DISTANT ? position : sub(position, from);
}

DEVICE Target distant_target(const SceneView *scene, uint32_t time, LightDraw draw,
                             uint32_t features)
{
    const Lights *lights = &scene->lights;
    const DistantLight *all = distant_lights_at(lights, time, features);
    const DistantLight *light = all;
    float pick = draw.choice * scene->glass.sharp_distant_weight;
    for (uint32_t i = 0; i < lights->distant_count && pick >= 0.0f; i++) {
        light = all[i].sharp_weight > 0.0f ? all + i : light;
        pick -= all[i].sharp_weight;
    }
    LightSampleContext anywhere = {broadcast(0.0f), broadcast(0.0f), time};
    LightSample sample = distant_sample(scene, light, anywhere, draw.point, features);
    Target target = no_target();
    if (sample.pdf > 0.0f && is_sharp_distant(light, sample.radiance)) {
        float pdf =
            sample.pdf * quick_divide(light->sharp_weight, scene->glass.sharp_distant_weight);
        target.kind = TARGET_DISTANT;
        target.point.position = normalize(sample.direction);
        target.strength = scale(sample.radiance, quick_inverse(pdf));
    }
    return target;
}

/* The tree's own importance, and a little of what the lights would have if they shone all ways. */
DEVICE float importance_through_glass(const LightNode *node, LightSampleContext context)
{
    const float stray_share = 0.05f;
    Vec3 farthest = add(abs3(sub(node->center, context.position)), node->half_size);
    float stray =
        quick_divide(stray_share * node->intensity, maxf(dot(farthest, farthest), 1e-20f));
    return node_importance(node, context) + clampf(stray, 1e-30f, 1e37f);
}

/* As light_tree_sample, but it can choose any light. */
DEVICE LightChoice choose_any_light(const LightNode *tree, LightSampleContext context,
                                    LightDraw draw)
{
    const float min_probability = 1e-4f;
    LightChoice choice = {NONE, 1.0f};
    uint32_t node = LIGHT_ROOT;
    while (tree[node].child < LIGHT_LEAF) {
        uint32_t first = tree[node].child;
        float importance = importance_through_glass(tree + first, context);
        float both = importance + importance_through_glass(tree + first + 1, context);
        float probability =
            clampf(quick_divide(importance, both), min_probability, 1.0f - min_probability);
        draw.choice =
            choice.probability < 1e-3f ? unit_float(hash_with(draw.seed, node)) : draw.choice;
        bool takes_first = choose(&draw.choice, probability);
        choice.probability *= takes_first ? probability : 1.0f - probability;
        node = takes_first ? first : first + 1;
    }
    choice.light = tree[node].child - LIGHT_LEAF;
    return choice;
}

/* As point_on_light. But on a sphere, most points are drawn by the cosine toward the receiver. */
DEVICE Hit point_facing(const SceneView *scene, const Light *light, LightSampleContext context,
                        Vec2 u, float *area)
{
    const float facing_share = 0.875f;
    Hit hit = hit_on_light(scene, light, context.time, scene->features);
    PrimitiveVectors p = primitive_of(scene, hit.instance, hit.primitive, scene->features);
    Vec3 offset = sub(light_context_in_object(scene, hit.instance, context, scene->features), p.a);
    if (tag_kind(p.tag) != PRIMITIVE_SPHERE || light->kind != LIGHT_SURFACE ||
        !(dot(offset, offset) > square(p.b.x))) {
        return point_on_light(scene, light, context.time, u, area);
    }
    bool faces = choose(&u.x, facing_share);
    Vec3 local = faces ? sample_cosine_hemisphere(u) : sample_cone(u, 2.0f);
    hit.uv = octahedral_encode(from_local(basis_from_normal(normalize(offset)), local));
    float density = lerpf(1.0f, 4.0f * maxf(local.z, 0.0f), facing_share);
    *area = quick_divide(area_in_world(scene, hit, p), density);
    return hit;
}

DEVICE Target emitter_target(const SceneView *scene, const Light *light, LightSampleContext context,
                             LightDraw draw, uint32_t features)
{
    float area = 0.0f;
    Hit hit = point_facing(scene, light, context, draw.point, &area);
    SurfaceInteraction interaction;
    interaction_init(&interaction, scene, hit, features);
    const Surface *surface = interaction.surface;
    TextureContext texture_context = texture_context_at(scene, surface, hit, features);
    Vec3 radiance = color_at(scene, surface->emission, &texture_context, features);
    bool counts = is_sharp_emission(scene, surface, radiance) &&
                  (!(surface->flags & SURFACE_CUT_OUT) ||
                   passes_alpha_test(scene, surface, hit, draw.seed, features));
    Target target = {counts ? TARGET_EMITTER : TARGET_NONE, interaction.point,
                     scale(radiance, area), 0, (surface->flags & SURFACE_TWO_SIDED) != 0};
    return target;
}

DEVICE Target bounded_target(const SceneView *scene, LightSampleContext context, LightDraw draw,
                             uint32_t features)
{
    const Lights *lights = &scene->lights;
    LightChoice choice = choose_any_light(lights->tree, context, draw);
    const Light *light = lights->bounded + choice.light;
    Target target = no_target();
    if (light->kind == LIGHT_POINT) {
        target.kind = TARGET_POINT;
        target.point.position = point_light_position(lights, light->index, context.time, features);
        target.strength = lights->points[light->index].intensity;
        target.index = (uint32_t)(point_light_at(lights, light->index, context.time, features) -
                                  lights->points);
    } else {
        target = emitter_target(scene, light, context, draw, features);
    }
    target.strength = scale(target.strength, quick_inverse(choice.probability));
    return target;
}

/* The target as a ray sees it, which reaches it in `direction` after `distance`. */
typedef struct {
    Vec3 intensity; /* over the target's pdf; from a distant one, the irradiance */
    Vec3 end;       /* of a shadow ray, unless it is distant */
} TargetView;

DEVICE TargetView view_target(const SceneView *scene, const Target *target, Vec3 direction,
                              float distance, uint32_t features)
{
    HitPoint point = target->point;
    TargetView view = {target->strength, point.position};
    if (target->kind == TARGET_POINT) {
        const Lights *lights = &scene->lights;
        const PointLight *light = lights->points + target->index;
        float falloff = point_light_falloff(lights, light, negate(direction), features);
        view.intensity = scale(view.intensity, falloff);
        /* A light may sit exactly on a surface, which must not shadow it. */
        float shortfall = 64.0f * ULP * (max_component(abs3(point.position)) + distance);
        view.end = add_scaled(point.position, direction, -shortfall);
    } else if (target->kind == TARGET_EMITTER) {
        float cosine = -dot(direction, point.normal);
        float error_bound = fmaf(8.0f * ULP, distance, 2.0f * point.error_bound);
        view.intensity =
            scale(target->strength, target->is_two_sided ? fabsf(cosine) : maxf(cosine, 0.0f));
        view.end = add_scaled(point.position, point.normal, copysignf(error_bound, cosine));
    }
    return view;
}
