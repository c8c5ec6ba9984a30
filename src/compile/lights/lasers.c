#include "src/compile/lights/lasers.h"

bool add_laser(Compiler *compiler, const PlacedNode *placed)
{
    const Node *node = placed->node;
    const Transform *to_world = &placed->state.transform;
    Double3 direction = transform_vector(to_world, node_double3(node, PROP_DIRECTION));
    Laser laser = {.position =
                       rounded(transform_point(to_world, node_double3(node, PROP_POSITION))),
                   .direction = rounded(double3_normalize(direction)),
                   .power = node_vec3(node, PROP_POWER),
                   .is_confocal = node_bool(node, PROP_CONFOCAL)};
    if (laser.is_confocal && compiler->scene->path.integrator == INTEGRATOR_PHOTON) {
        return fail_at_property(compiler, node, PROP_CONFOCAL,
                                "all pixels share their photons, so a laser cannot be aimed for "
                                "each; use path or whitted");
    }
    if (average(laser.power) > 0.0f) {
        array_push(&compiler->scene->lasers, laser);
    }
    return check_coordinates(compiler, node, box_between(laser.position, laser.position));
}

double laser_power(const Scene *scene)
{
    double power = 0;
    for (size_t i = 0; i < scene->lasers.count; i++) {
        power += (double)average(scene->lasers.items[i].power);
    }
    return power;
}

void build_laser_cdf(Scene *scene)
{
    double total = laser_power(scene);
    double sum = 0;
    for (size_t i = 0; i < scene->lasers.count; i++) {
        array_push(&scene->laser_cdf, (float)(sum / total));
        sum += (double)average(scene->lasers.items[i].power);
    }
    array_push(&scene->laser_cdf, 1.0f);
}
