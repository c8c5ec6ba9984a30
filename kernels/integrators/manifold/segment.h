/* One straight segment of a specular chain, and the glass that ends it. */
#pragma once

#include "kernels/bsdf/delta_lobes.h"
#include "kernels/grid/trace.h"
#include "kernels/integrators/manifold/differentials.h"
#include "kernels/integrators/manifold/query.h"
#include "kernels/medium/distance.h"

/* A chain that has crossed this many surfaces of any kind is taken to be blocked. */
enum { MAX_CHAIN_CROSSINGS = 256 };

/* A chain as far as it has been traced, and the ray that it goes on with. */
typedef struct {
    VolumeStack volume_stack;
    Vec3 origin;
    Vec3 direction;
    Differential differentials[2];
    Vec3 throughput;
    float distance;
    float optical_length;
    float turning; /* the most that a normal turns, for each radian at the receiver */
    uint32_t bounces;
    uint32_t crossings;
    ChainType type;
    bool blocks_shadow_rays; /* it has a vertex, or has crossed a false intersection */
} Chain;

typedef struct {
    HitPoint point; /* its normal faces the ray, as does the next */
    Vec3 shading_normal;
    Vec3 normal_derivatives[2];
    Vec3 reflected;
    Vec3 transmitted;
    float eta;
    VolumeStack volume_stack_beyond;
} ChainVertex;

typedef enum { MEETS_NOTHING, MEETS_GLASS, MEETS_OBSTACLE, PASSES_SURFACE } Meeting;

/* A call, so that the traversal is compiled once. Cut-outs are left to resolve_for_chain. */
DEVICE_CALL Hit trace_segment(const SceneView *scene, Vec3 origin, Vec3 direction, float t_max)
{
    const uint32_t shapes =
        FEATURE_CURVED | FEATURE_INSTANCES | FEATURE_OPENED | FEATURE_PLANE_TREE;
    Ray ray = {origin, direction, t_max, SURFACE_SHADOWLESS, 0};
    return trace_ray(scene, ray, FIND_NEAREST,
                     (scene->trace_features & (shapes | FEATURE_HIT_FILTER)) |
                         FEATURE_FILLED_CUT_OUTS);
}

DEVICE void advance_chain(const SceneView *scene, Chain *chain, float distance, uint32_t features)
{
    if (features & FEATURE_TRANSMITTANCE) {
        const Medium *medium = medium_within(scene->volumes, chain->volume_stack);
        chain->throughput = mul(chain->throughput, transmittance(medium, distance));
    }
    if (features & FEATURE_TRANSIENT) {
        chain->optical_length += optical_length(scene, chain->volume_stack, distance);
    }
    chain->distance += distance;
    for (int i = 0; i < 2; i++) {
        Differential *differential = chain->differentials + i;
        differential->origin = add_scaled(differential->origin, differential->direction, distance);
    }
}

/* Elsewhere mixes and opacity are resolved by a hash of the hit. The solver needs a scene that
 * stays the same as its rays move, so here the hash is of the crossing's number. NULL for a hole.
 */
DEVICE const Material *resolve_for_chain(const Query *query, const Chain *chain,
                                         const SurfaceInteraction *interaction, uint32_t features)
{
    const SceneView *scene = &query->wave->scene;
    const Surface *surface = interaction->surface;
    uint32_t material = surface->material;
    if ((surface->flags & SURFACE_CUT_OUT) || scene->materials[material].kind == MATERIAL_MIX) {
        uint32_t seed =
            hash_with(sample_bits(query->sampler, QUERY_SURFACE_BITS), chain->crossings);
        material = resolve_material(scene, material, &interaction->texture_context, seed,
                                    TEST_OPACITY, features);
    }
    return material == NONE ? NULL : scene->materials + material;
}

/* A map's derivatives are found by differences, over about the angle that the solver resolves. */
DEVICE void find_normal_derivatives(const SceneView *scene, const Chain *chain,
                                    const SurfaceInteraction *interaction, ChainVertex *vertex,
                                    uint32_t features)
{
    const Material *material = interaction->material;
    const Surface *surface = interaction->surface;
    bool has_maps =
        (features & FEATURE_TEXTURES) && (material->normal_map & material->bump) != NONE;
    Vec3 normal =
        has_maps ? mapped_normal_nearby(scene, material, surface, interaction->hit, broadcast(0.0f))
                 : interaction->vertex_normal;
    float side = copysignf(1.0f, dot(normal, interaction->facing_normal));
    float step = maxf(2.5e-4f * chain->distance,
                      64.0f * ULP * max_component(abs3(interaction->point.position)));
    NO_UNROLL
    for (int i = 0; i < 2; i++) {
        const Differential *differential = chain->differentials + i;
        Vec3 along = differential->origin;
        Vec3 derivative;
        if (has_maps) {
            float angle = quick_divide(step, maxf(length(along), step));
            Vec3 nearby = mapped_normal_nearby(scene, material, surface, interaction->hit,
                                               scale(along, angle));
            derivative = scale(sub(nearby, normal), quick_inverse(angle));
        } else {
            derivative = vertex_normal_derivative(scene, interaction, along, features);
        }
        vertex->normal_derivatives[i] = clamped_normal_derivative(
            scale(normal, side), scale(derivative, side), interaction->facing_normal,
            negate(chain->direction), negate(differential->direction));
    }
}

/* Every vertex must find the same channel, whatever the chain absorbs on its way. */
DEVICE void disperse_for_chain(const Query *query, Chain *chain, SurfaceInteraction *interaction)
{
    Vec3 left = chain->throughput;
    Vec3 channels =
        vec3(left.x > 0.0f ? 1.0f : 0.0f, left.y > 0.0f ? 1.0f : 0.0f, left.z > 0.0f ? 1.0f : 0.0f);
    Vec2 u = sample_pair(path_sampler(query->wave, query->path.number), DIMENSION_WAVELENGTH);
    Vec3 factor = disperse(&interaction->bsdf, interaction->material->ior,
                           mul(query->path.throughput, channels), u);
    chain->throughput = mul(left, factor);
}

/* Thin glass dims the chain, and smooth solid glass gives it a vertex. Each costs a bounce, as it
 * would a path. */
DEVICE Meeting meet_glass(const Query *query, Chain *chain, SurfaceInteraction *interaction,
                          ChainVertex *vertex, ShadeKind kind, uint32_t features)
{
    const SceneView *scene = &query->wave->scene;
    const Bsdf *bsdf = &interaction->bsdf;
    interaction_set_bsdf(interaction, scene, negate(chain->direction), kind, features);
    if (disperses(bsdf)) {
        disperse_for_chain(query, chain, interaction);
    }
    DeltaLobes lobes = kind == SHADE_GLASS ? glass_delta_lobes(bsdf, interaction->wo)
                                           : principled_delta_lobes(bsdf, interaction->wo);
    if (bsdf->thin) {
        chain->throughput = mul(chain->throughput, lobes.transmitted);
        chain->bounces++;
        return PASSES_SURFACE;
    }
    vertex->point = interaction->point;
    vertex->point.normal = interaction->facing_normal;
    vertex->shading_normal = interaction->frame.z;
    vertex->reflected = lobes.reflected;
    vertex->transmitted = lobes.transmitted;
    vertex->eta = bsdf->eta;
    return is_chain_vertex(interaction) && chain->type.length < MAX_CHAIN_LENGTH ? MEETS_GLASS
                                                                                 : MEETS_OBSTACLE;
}

/* The interaction has its material, which is there. */
DEVICE Meeting meet_material(const Query *query, Chain *chain, SurfaceInteraction *interaction,
                             ChainVertex *vertex, uint32_t features)
{
    const Volume *volumes = query->wave->scene.volumes;
    const Surface *surface = interaction->surface;
    bool is_smooth_glass = surface->flags & SURFACE_SMOOTH_GLASS;
    if (is_false_intersection(volumes, chain->volume_stack, surface->volume,
                              interaction->is_entering)) {
        chain->blocks_shadow_rays |= is_smooth_glass;
        return chain->blocks_shadow_rays ? PASSES_SURFACE : MEETS_OBSTACLE;
    }
    uint32_t kind = interaction->material->kind;
    if (kind == MATERIAL_INVISIBLE) {
        return PASSES_SURFACE;
    }
    bool may_be_glass =
        (kind == SHADE_GLASS || kind == SHADE_PRINCIPLED || kind == SHADE_EXTENDED) &&
        (is_smooth_glass || (interaction->material->flags & MATERIAL_THIN));
    if (!may_be_glass || chain->bounces >= query->wave->settings.max_bounces) {
        return MEETS_OBSTACLE;
    }
    interaction->outside_ior =
        ior_around(volumes, chain->volume_stack, surface->volume, interaction->is_entering);
    return meet_glass(query, chain, interaction, vertex, (ShadeKind)kind, features);
}

/* For a chain that has been advanced to its hit. */
DEVICE Meeting meet_hit(const Query *query, Chain *chain, Hit hit, ChainVertex *vertex,
                        uint32_t features)
{
    const SceneView *scene = &query->wave->scene;
    SurfaceInteraction interaction;
    interaction_init(&interaction, scene, hit, features);
    const Surface *surface = interaction.surface;
    if (!(surface->flags & (SURFACE_BOUNDARY | SURFACE_CUT_OUT))) {
        return MEETS_OBSTACLE;
    }
    interaction.texture_context = texture_context_at(scene, surface, hit, features);
    interaction.is_entering = dot(chain->direction, interaction.point.normal) < 0.0f;
    interaction.material = resolve_for_chain(query, chain, &interaction, features);
    Meeting meeting = PASSES_SURFACE;
    vertex->volume_stack_beyond = chain->volume_stack;
    if (interaction.material) {
        vertex->volume_stack_beyond =
            volume_stack_cross(chain->volume_stack, surface->volume, interaction.is_entering);
        meeting = meet_material(query, chain, &interaction, vertex, features);
    }
    if (meeting == PASSES_SURFACE) {
        chain->origin = offset_ray_origin(interaction.point, chain->direction);
        chain->volume_stack = vertex->volume_stack_beyond;
    } else if (meeting == MEETS_GLASS) {
        for (int i = 0; i < 2; i++) {
            Vec3 *derivative = &chain->differentials[i].origin;
            *derivative = onto_surface(*derivative, chain->direction, interaction.point.normal);
        }
        find_normal_derivatives(scene, chain, &interaction, vertex, features);
    }
    return meeting;
}

/* Takes the chain along its ray, through all that does not bend it. If there is an `end`, the ray
 * is aimed at that and stops there. The vertex is set if it meets glass. */
DEVICE_CALL Meeting follow_segment(const Query *query, Chain *chain, const Vec3 *end,
                                   ChainVertex *vertex)
{
    const SceneView *scene = &query->wave->scene;
    uint32_t features = scene->features;
    while (chain->crossings++ < MAX_CHAIN_CROSSINGS && max_component(chain->throughput) > 0.0f) {
        Vec3 vector = end ? sub(*end, chain->origin) : chain->direction;
        if (!(dot(vector, chain->direction) > 0.0f)) {
            return MEETS_NOTHING;
        }
        Ray ray = {chain->origin, vector, end ? 1.0f : INFINITY, SURFACE_SHADOWLESS, 0};
        Hit hit = with_moving_closed(scene, ray, query->time,
                                     trace_segment(scene, ray.origin, vector, ray.t_max));
        advance_chain(scene, chain, hit.t * length(vector), features);
        Meeting meeting =
            hit.primitive == NONE ? MEETS_NOTHING : meet_hit(query, chain, hit, vertex, features);
        if (meeting != PASSES_SURFACE) {
            return meeting;
        }
    }
    return MEETS_OBSTACLE;
}
