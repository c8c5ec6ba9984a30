/* Random seeds: directions from a receiver toward the scene's smooth glass, which is known by a few
 * boxes. Where a light is behind glass, most solutions lie close together, so some of the seeds are
 * kept near one direction. */
#pragma once

#include "kernels/integrators/manifold/records.h"
#include "kernels/light/area_light.h"

/* The first of the boxes that holds origin + t vector for some t from 0 to t_max, or NONE. */
DEVICE uint32_t box_in_the_way(const SmoothGlass *glass, Vec3 origin, Vec3 vector, float t_max)
{
    const float least = 1e-20f;
    Vec3 inverse =
        inverse3(vec3(vector.x == 0.0f ? least : vector.x, vector.y == 0.0f ? least : vector.y,
                      vector.z == 0.0f ? least : vector.z));
    for (uint32_t i = 0; i < glass->box_count; i++) {
        Vec3 low = mul(sub(glass->boxes[i].low, origin), inverse);
        Vec3 high = mul(sub(glass->boxes[i].high, origin), inverse);
        if (maxf(max_component(min3(low, high)), 0.0f) <=
            minf(min_component(max3(low, high)), t_max)) {
            return i;
        }
    }
    return NONE;
}

typedef struct {
    Vec3 axis;
    float versine;
} SeedCone;

DEVICE bool is_in_cone(SeedCone cone, Vec3 direction)
{
    Vec3 chord = sub(direction, cone.axis);
    return dot(chord, chord) < 2.0f * cone.versine;
}

DEVICE Vec3 sample_seed_cone(SeedCone cone, Vec2 u)
{
    return normalize(from_local(basis_from_normal(cone.axis), sample_cone(u, cone.versine)));
}

/* It holds all of the box that is above the point's horizon. */
DEVICE SeedCone cone_around_box(Box box, LightSampleContext context)
{
    Vec3 offset = sub(box_center(box), context.position);
    Vec3 half_size = scale(box_size(box), 0.5f);
    float versine = sphere_versine(offset, length(half_size));
    bool is_below = dot(context.normal, offset) + dot(abs3(context.normal), half_size) < 0.0f;
    SeedCone cone = {normalize(offset), is_below ? 0.0f : versine};
    if (versine == 0.0f) {
        cone.axis = has_normal(context) ? context.normal : vec3(0.0f, 0.0f, 1.0f);
        cone.versine = is_below ? 0.0f : has_normal(context) ? 1.0f : 2.0f;
    }
    return cone;
}

/* The solid angles of the boxes' cones together, over 2 pi. */
DEVICE float total_versine(const SmoothGlass *glass, LightSampleContext context)
{
    float total = 0.0f;
    for (uint32_t i = 0; i < glass->box_count; i++) {
        total += cone_around_box(glass->boxes[i], context).versine;
    }
    return total;
}

/* Half of the near seeds are in each of two cones: for ripples, and for a lens or a water's edge.
 */
DEVICE SeedCone near_cone(const SeedPlan *plan, bool is_wide)
{
    SeedCone cone = {plan->center, minf(is_wide ? 0.08f : 0.005f, plan->total_versine)};
    return cone;
}

DEVICE Vec3 sample_seed(const SmoothGlass *glass, LightSampleContext context, const SeedPlan *plan,
                        float choice, Vec2 u)
{
    if (choose(&choice, plan->near_share)) {
        return sample_seed_cone(near_cone(plan, choice < 0.5f), u);
    }
    SeedCone chosen = {plan->center, 0.0f};
    float pick = choice * plan->total_versine;
    for (uint32_t i = 0; i < glass->box_count && pick >= 0.0f; i++) {
        SeedCone cone = cone_around_box(glass->boxes[i], context);
        chosen = cone.versine > 0.0f ? cone : chosen;
        pick -= cone.versine;
    }
    return sample_seed_cone(chosen, u);
}

DEVICE float seed_pdf(const SmoothGlass *glass, LightSampleContext context, const SeedPlan *plan,
                      Vec3 direction)
{
    float pdf = 0.0f;
    for (uint32_t i = 0; i < glass->box_count; i++) {
        bool is_in = is_in_cone(cone_around_box(glass->boxes[i], context), direction);
        pdf += is_in ? (1.0f - plan->near_share) * cone_pdf(plan->total_versine) : 0.0f;
    }
    for (int i = 0; i < 2; i++) {
        SeedCone cone = near_cone(plan, i == 0);
        pdf +=
            is_in_cone(cone, direction) ? 0.5f * plan->near_share * cone_pdf(cone.versine) : 0.0f;
    }
    return plan->count * pdf;
}
