/* Starts the beams. No ray can hit a beam or its spot, so a batch's beams are traced before its
 * camera paths, in rounds of their own:
 *
 *   emit.h     aims a beam for each sample, and starts it
 *   beam.h     follows it through smooth surfaces to its spot, where it first scatters
 *   connect.h  lights each vertex of that sample's camera path from the spot */
#pragma once

#include "kernels/integrators/surface_hit.h"
#include "kernels/motion/lights.h"
#include "kernels/wavefront/generate.h"
#include "kernels/wavefront/locate.h"
#include "kernels/wavefront/sort.h"

/* For each laser, at each key. */
DEVICE void locate_laser(const Wave *wave, uint32_t index)
{
    Laser *laser = wave->lasers.items + index;
    uint32_t key = index / wave->lasers.count;
    float share = key == 0 ? 0.0f : (float)key / (float)wave->scene.lights.segments;
    uint32_t time = time_at(&wave->scene, minf(share, 1.0f - ULP));
    laser->volume_stack = volume_stack_at(&wave->scene, laser->position, time);
}

/* For each camera ray of the round: records where it hits, for confocal lasers. */
DEVICE void record_aim(const Wave *wave, uint32_t slot, uint32_t features)
{
    Path path = load_path(&wave->paths, slot, features);
    Hit hit = load_hit(&wave->hits, slot, features);
    LaserAim aim = {broadcast(0.0f), false};
    if (hit.primitive != NONE) {
        ShadeKind kind = class_of_hit(wave, slot, hit, features).kind;
        SurfaceInteraction interaction;
        interaction_init(&interaction, &wave->scene, hit, features);
        interaction.is_entering = dot(path.direction, interaction.point.normal) < 0.0f;
        aim.point = interaction.point.position;
        aim.has_hit = kind != SHADE_NULL_BOUNDARY;
        if (!aim.has_hit) {
            skip_intersection(&path, &interaction);
            continue_path(wave, &path, no_light_context(), features);
        }
    }
    wave->spots.aims[path.number] = aim;
}

/* Its bounces are 1, since 0 would mark a camera ray, and they stay so. */
DEVICE Path beam_from(const Laser *laser, uint32_t number)
{
    Path beam = fresh_path(number, laser->position, laser->direction);
    beam.bounces = 1;
    beam.steps = 1;
    beam.throughput = laser->power;
    beam.volume_stack = laser->volume_stack;
    return beam;
}

/* With nothing to aim at, the laser is off. */
DEVICE void aim_laser(Laser *laser, LaserAim aim)
{
    Vec3 offset = sub(aim.point, laser->position);
    if (aim.has_hit && max_component(abs3(offset)) > 0.0f) {
        laser->direction = normalize_any(offset);
    } else {
        laser->power = broadcast(0.0f);
    }
}

/* For each fresh beam. Its sample has no spot until it lands. */
DEVICE void emit_beam(const Wave *wave, uint32_t i, uint32_t features)
{
    uint32_t number = fresh_number(wave, i);
    Vec2 u = sample_pair(path_sampler(wave, number), step_dimension(0, DIMENSION_CHOICES));
    uint32_t key = light_key(&wave->scene.lights, path_time(wave, number, features), features);
    Laser laser = choose_laser(&wave->lasers, u.x, key);
    if (laser.is_confocal) {
        aim_laser(&laser, wave->spots.aims[number]);
    }
    Path beam = beam_from(&laser, number);
    store_path(&wave->paths, wave->counts->paths - wave->counts->fresh + i, &beam, features);
    wave->spots.beams.throughput[number].color = broadcast(0.0f);
}
