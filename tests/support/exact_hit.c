#include "tests/support/exact_hit.h"

#include "src/compile/transform.h"

/* In the instance's space, with a direction of unit length. */
typedef struct {
    Double3 origin;
    Double3 direction;
    double doubt;
} Line;

/* A back ranks behind a front at the same place, and its t is put back by up to this many times
 * the slack: see kernels/grid/coincidence.h. */
enum { SLACKS_OF_BACK = 3 };

static void note_hit(HitRange *range, double distance, double slack, bool is_certain, bool is_back)
{
    if (distance + slack > 0) {
        range->earliest = fmin(range->earliest, distance - slack);
    }
    if (is_certain && distance - slack > 0) {
        range->latest =
            fmin(range->latest, distance + slack + (is_back ? SLACKS_OF_BACK * slack : 0));
    }
}

static void meet_triangle(HitRange *range, const Line *line, PrimitiveVectors p, bool is_mirrored)
{
    Double3 corners[3] = {double3_add(widened(p.a), line->origin, -1),
                          double3_add(widened(p.b), line->origin, -1),
                          double3_add(widened(p.c), line->origin, -1)};
    Double3 normal = double3_normalize(double3_cross(double3_add(corners[1], corners[0], -1),
                                                     double3_add(corners[2], corners[0], -1)));
    double cosine = double3_dot(normal, line->direction);
    double inside = INFINITY;
    for (int i = 0; i < 3 && inside > -line->doubt; i++) {
        Double3 edge = double3_add(corners[(i + 1) % 3], corners[i], -1);
        Double3 outward = double3_normalize(double3_cross(edge, line->direction));
        inside = fmin(inside, copysign(1, cosine) * double3_dot(outward, corners[i]));
    }
    if (inside > -line->doubt && cosine != 0) {
        note_hit(range, double3_dot(normal, corners[0]) / cosine, line->doubt / fabs(cosine),
                 inside > line->doubt, (cosine > 0) != is_mirrored);
    }
}

static void meet_sphere(HitRange *range, const Line *line, PrimitiveVectors p)
{
    Double3 center = double3_add(widened(p.a), line->origin, -1);
    double radius = (double)p.b.x;
    double middle = double3_dot(center, line->direction);
    double miss = double3_length(double3_add(center, line->direction, -middle));
    if (miss < radius + line->doubt) {
        double shortest = sqrt(fmax(0, pow(fmax(0, radius - line->doubt), 2) - miss * miss));
        double longest = sqrt(pow(radius + line->doubt, 2) - miss * miss);
        for (int side = -1; side <= 1; side += 2) {
            note_hit(range, middle + side * (longest + shortest) / 2, (longest - shortest) / 2,
                     shortest > 0, side > 0);
        }
    }
}

static void meet_plane(HitRange *range, const Line *line, PrimitiveVectors p, bool is_mirrored)
{
    Double3 normal = double3_normalize(double3_cross(widened(p.b), widened(p.c)));
    double cosine = double3_dot(normal, line->direction);
    double height = double3_dot(normal, double3_add(widened(p.a), line->origin, -1));
    if (cosine != 0) {
        note_hit(range, height / cosine, line->doubt / fabs(cosine), true,
                 (cosine > 0) != is_mirrored);
    }
}

static void meet_primitive(HitRange *range, const Line *line, PrimitiveVectors p, bool is_mirrored)
{
    if (tag_kind(p.tag) == PRIMITIVE_SPHERE) {
        meet_sphere(range, line, p);
    } else if (tag_kind(p.tag) == PRIMITIVE_PLANE) {
        meet_plane(range, line, p, is_mirrored);
    } else {
        meet_triangle(range, line, p, is_mirrored);
    }
}

static Double3 to_object(const Instance *instance, Double3 v)
{
    const Matrix *m = &instance->to_object;
    return (Double3){double3_dot(widened(xyz(m->x)), v), double3_dot(widened(xyz(m->y)), v),
                     double3_dot(widened(xyz(m->z)), v)};
}

HitRange exact_hit(const Scene *scene, Ray ray, double doubt)
{
    HitRange all = {INFINITY, INFINITY};
    for (size_t i = 0; i < scene->instances.count; i++) {
        const Instance *instance = &scene->instances.items[i];
        Double3 shift = widened(matrix_translation(instance->to_object));
        Double3 direction = to_object(instance, widened(ray.direction));
        double speed = double3_length(direction);
        double stretch =
            (double)max_component(map_magnitudes(instance->to_object, broadcast(1.0f)));
        Line line = {to_object(instance, double3_add(widened(ray.origin), shift, -1)),
                     double3_normalize(direction), doubt * stretch};
        const BakedGeometry *geometry = scene->geometries.items[instance->geometry];
        HitRange range = {INFINITY, INFINITY};
        for (size_t id = 0; id < geometry->primitives.count; id++) {
            PrimitiveVectors p = primitive_read(&geometry->primitives.items[id]);
            meet_primitive(&range, &line, p, geometry->runs.items[tag_surface(p.tag)].is_mirrored);
        }
        all.earliest = fmin(all.earliest, range.earliest / speed);
        all.latest = fmin(all.latest, range.latest / speed);
    }
    return all;
}
