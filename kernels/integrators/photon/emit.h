/* Photon emission. A light is chosen in proportion to its power. */
#pragma once

#include "kernels/integrators/laser/emit.h"
#include "kernels/integrators/photon/history.h"
#include "kernels/light/lights.h"
#include "kernels/wavefront/locate.h"

typedef struct {
    Vec3 origin;
    Vec3 direction;
    Vec3 power; /* divided by the density of this ray */
    uint32_t history;
    uint32_t entered; /* the volume that the ray starts in, if it leaves a shape's back */
} EmissionSample;

/* A direction, with the profile's value over its density. Without a profile that value is 1. */
DEVICE ProfileSample sample_point_direction(const SceneView *scene, const PointLight *light, Vec2 u)
{
    if (has_profile(light, scene->features)) {
        return profile_sample(scene->lights.tables, scene->lights.profiles + light->profile, u);
    }
    bool is_spot = light->cos_edge >= -1.0f;
    float versine = is_spot ? 1.0f - light->cos_edge : 2.0f;
    Vec3 direction = sample_cone(u, versine);
    direction = is_spot ? from_local(basis_from_normal(light->direction), direction) : direction;
    ProfileSample sample = {direction, 2.0f * PI * versine};
    return sample;
}

DEVICE EmissionSample emit_from_point(const SceneView *scene, uint32_t index, uint32_t time, Vec2 u)
{
    const PointLight *light = point_light_at(&scene->lights, index, time, scene->features);
    ProfileSample sample = sample_point_direction(scene, light, u);
    EmissionSample emission = {
        point_light_position(&scene->lights, index, time, scene->features), sample.direction,
        scale(light->intensity, spot_falloff(light, sample.direction) * sample.weight),
        PHOTON_DELTA_CHAIN, NO_VOLUME};
    return emission;
}

/* The area that a hit's primitive would have, were it all stretched as it is there. A linear
 * map M stretches an area with the normal n by |det M| |inverse(M)^T n|. */
DEVICE float area_in_world(const SceneView *scene, Hit hit, PrimitiveVectors p)
{
    uint32_t features = scene->features;
    Vec3 gradient = map_transposed(instance_to_object(scene, hit.instance, features),
                                   primitive_hit_point(p, hit.uv, features).normal);
    Matrix to_world = instance_to_world(scene, hit.instance, features);
    return primitive_area(p, features) * fabsf(determinant(to_world)) * length(gradient);
}

/* A point on the light's primitive. `area` gets 1 / pdf. */
DEVICE Hit point_on_light(const SceneView *scene, const Light *light, uint32_t time, Vec2 u,
                          float *area)
{
    Hit hit = hit_on_light(scene, light, time, scene->features);
    PrimitiveVectors p = primitive_of(scene, hit.instance, hit.primitive, scene->features);
    EmitterPoint point = sample_by_power(&scene->lights, light, p, u, scene->features);
    hit.uv = point.uv;
    *area = point.density > 0.0f ? area_in_world(scene, hit, p) / point.density : 0.0f;
    return hit;
}

DEVICE EmissionSample emit_from_surface(const SceneView *scene, const Light *light, uint32_t time,
                                        LightDraw draw, Vec2 u)
{
    float area = 0.0f;
    Hit hit = point_on_light(scene, light, time, draw.point, &area);
    SurfaceInteraction interaction;
    interaction_init(&interaction, scene, hit, scene->features);
    const Surface *surface = interaction.surface;
    TextureContext texture_context = texture_context_at(scene, surface, hit, scene->features);
    bool is_there = !(surface->flags & SURFACE_CUT_OUT) ||
                    passes_alpha_test(scene, surface, hit, draw.seed, scene->features);
    Vec3 radiance = color_at(scene, surface->emission, &texture_context, scene->features);
    bool is_two_sided = surface->flags & SURFACE_TWO_SIDED;
    bool is_front = !is_two_sided || choose(&u.x, 0.5f);
    Vec3 normal = is_front ? interaction.point.normal : negate(interaction.point.normal);
    area *= is_two_sided ? 2.0f : 1.0f;
    EmissionSample emission = {offset_ray_origin(interaction.point, normal),
                               from_local(basis_from_normal(normal), sample_cosine_hemisphere(u)),
                               scale(radiance, is_there ? PI * area : 0.0f), 0,
                               is_front ? (uint32_t)NO_VOLUME : surface->volume};
    return emission;
}

/* Samples a point in the plane perpendicular to a distant light; z is 1 / pdf, an area. Of the
 * photons outside the target's disk, half stay near it, where a floor reflects most light onto the
 * subject. The others are uniform in log(radius), which bounds the power of the far ones. */
DEVICE Vec3 sample_target(const PhotonTarget *target, Vec2 u)
{
    float span = 1.0f - target->radius / target->reach;
    float spread = logf(target->reach / target->radius);
    float outer_share = 0.5f * span;
    float ratio = 0.0f;
    float density = 0.0f; /* in units of the disk's area */
    if (choose(&u.x, 1.0f - outer_share)) {
        ratio = sqrtf(u.x);
        density = 1.0f - outer_share;
    } else {
        bool is_near = choose(&u.x, 0.5f);
        ratio = is_near ? 1.0f / (1.0f - span * u.x) : expf(spread * u.x);
        density = 0.25f * outer_share * (1.0f / (span * ratio) + 1.0f / spread) / square(ratio);
    }
    float radius = target->radius * ratio;
    float area = PI * square(target->radius) / density;
    Vec2 around = sample_circle(u.y);
    return vec3(radius * around.x, radius * around.y, area);
}

/* How far toward the light a point must go to be past everything, endless planes too. */
DEVICE float distance_out_of_scene(const SceneView *scene, const PhotonTarget *target, Vec3 point,
                                   Vec3 toward, uint32_t time)
{
    float distance = target->clear_distance;
    ShearedRay sheared = shear_ray(point, toward);
    for (uint32_t i = 0; i < scene->loose_count; i++) {
        PrimitiveVectors p =
            primitive_read_rotated(scene->world.primitives + scene->loose[i], sheared.last_axis);
        if (tag_kind(p.tag) == PRIMITIVE_PLANE) {
            distance = maxf(1.01f * intersect_plane(&sheared, p.a, p.b, p.c).t, distance);
        }
    }
    Ray ray = {point, toward, INFINITY, 0, 0};
    for (uint32_t i = scene->motion.first_plane; i < scene->motion.count; i++) {
        PosedRay posed = pose_ray(scene, i, ray, time);
        PrimitiveVectors p = read_posed(&posed, 0);
        distance = maxf(1.01f * intersect_plane(&posed.local.sheared, p.a, p.b, p.c).t, distance);
    }
    return distance;
}

DEVICE EmissionSample emit_from_distant(const SceneView *scene, const PhotonTarget *target,
                                        const DistantLight *light, uint32_t time, Vec2 u_position,
                                        Vec2 u_direction)
{
    LightSampleContext anywhere = {target->center, broadcast(0.0f), 0};
    LightSample sample = distant_sample(scene, light, anywhere, u_direction, scene->features);
    Vec3 across = sample_target(target, u_position);
    bool is_outside = square(across.x) + square(across.y) > square(target->radius);
    Vec3 point = add(target->center, from_local(basis_from_normal(sample.direction),
                                                vec3(across.x, across.y, 0.0f)));
    EmissionSample emission = {
        add_scaled(point, sample.direction,
                   distance_out_of_scene(scene, target, point, sample.direction, time)),
        negate(sample.direction),
        scale(sample.radiance, sample.pdf > 0.0f ? across.z / sample.pdf : 0.0f),
        (sample.is_delta ? (uint32_t)PHOTON_DELTA_CHAIN : 0u) |
            (is_outside ? (uint32_t)PHOTON_HEAVY : 0u),
        NO_VOLUME};
    return emission;
}

/* All the photons of a sample have one time, so that they land where its camera paths gather. */
DEVICE uint32_t photon_time(const Wave *wave)
{
    return wave->settings.shared_time > 0 ? path_time(wave, 0, wave->scene.features) : 0;
}

DEVICE EmissionSample emit_from_source(const Wave *wave, uint32_t source, LightDraw draw,
                                       Vec2 u_direction)
{
    const SceneView *scene = &wave->scene;
    const PhotonMap *map = &wave->photons;
    uint32_t time = photon_time(wave);
    if (source >= map->bounded_count) {
        const DistantLight *distant = distant_lights_at(&scene->lights, time, scene->features);
        return emit_from_distant(scene, &map->target, distant + (source - map->bounded_count), time,
                                 draw.point, u_direction);
    }
    const Light *light = scene->lights.bounded + source;
    return light->kind == LIGHT_POINT ? emit_from_point(scene, light->index, time, u_direction)
                                      : emit_from_surface(scene, light, time, draw, u_direction);
}

/* Its bounces start at 1, since 0 would mark a camera ray. */
DEVICE Path photon_from_source(const Wave *wave, uint32_t number, uint32_t source, LightDraw draw)
{
    const PhotonMap *map = &wave->photons;
    Vec2 u = sample_pair(path_sampler(wave, number), step_dimension(0, DIMENSION_SCATTER));
    EmissionSample emission = emit_from_source(wave, source, draw, u);
    Path path = fresh_path(number, emission.origin, normalize(emission.direction));
    path.bounces = 1;
    path.steps = 1;
    path.throughput = emission.power;
    set_photon_history(&path, emission.history);
    path.volume_stack = map->source_volume_stacks && source < map->bounded_count
                            ? map->source_volume_stacks[source]
                            : 0;
    path.volume_stack = volume_stack_cross(path.volume_stack, emission.entered, true);
    path.volume_stack =
        without_shadowless(wave->scene.volumes, path.volume_stack, FEATURE_SHADOWLESS);
    return path;
}

DEVICE Path photon_from_lasers(const Wave *wave, uint32_t number, float u)
{
    Laser laser = choose_laser(&wave->lasers, u,
                               light_key(&wave->scene.lights, photon_time(wave), FEATURE_MOTION));
    Path path = beam_from(&laser, number);
    set_photon_history(&path, PHOTON_IN_BEAM);
    return path;
}

/* For each fresh photon. The sources are the bounded lights, the distant ones, and then the lasers
 * as one. */
DEVICE void emit_photon(const Wave *wave, uint32_t i)
{
    const WaveCounts *counts = wave->counts;
    const PhotonMap *map = &wave->photons;
    uint32_t number = counts->started - counts->fresh + i;
    Sampler sampler = path_sampler(wave, number);
    LightDraw draw = {0.0f, {0.0f, 0.0f}, 0, 0};
    draw.choice = sample_pair(sampler, step_dimension(0, DIMENSION_CHOICES)).x;
    draw.point = sample_pair(sampler, step_dimension(0, DIMENSION_LIGHT));
    draw.seed = sample_bits(sampler, step_dimension(0, DIMENSION_LIGHT_SEED));
    uint32_t source = search_cdf(map->source_cdf, map->source_count, draw.choice);
    float probability = map->source_cdf[source + 1] - map->source_cdf[source];
    Path path = source < map->bounded_count + wave->scene.lights.distant_count
                    ? photon_from_source(wave, number, source, draw)
                    : photon_from_lasers(wave, number, draw.point.x);
    path.throughput = scale(path.throughput, map->inv_unit_power / probability);
    store_path(&wave->paths, counts->paths - counts->fresh + i, &path, 0);
}

/* For each bounded light: finds the volume stack in front of it. */
DEVICE void locate_source(const Wave *wave, uint32_t source)
{
    LightDraw middle = {0.0f, {0.4f, 0.4f}, 0, 0};
    Vec3 position = emit_from_source(wave, source, middle, middle.point).origin;
    wave->photons.source_volume_stacks[source] =
        volume_stack_at(&wave->scene, position, photon_time(wave));
}
