/* Curves as triangles: a ribbon is a strip, and any other is a three-sided tube. */
#include "src/import/scene/pbrt/meshes.h"

enum { STEPS = 4, TUBE_SIDES = 3 };

/* A triangle of this radius has the mean width of a unit circle. */
#define TUBE_RADIUS 1.2092

typedef struct {
    const double *points;
    size_t degree;
    bool is_bezier;
    size_t segment_count;
    const double *normals; /* of a ribbon, at the ends of the segments; or NULL */
} Curve;

/* De Boor's algorithm, of which de Casteljau's is the case with all knots at the two ends. */
static void evaluate(const Curve *curve, size_t segment, double t, double point[3],
                     double tangent[3])
{
    size_t degree = curve->degree;
    double p[4][3];
    memcpy(p, curve->points + 3 * segment * (curve->is_bezier ? degree : 1),
           (degree + 1) * sizeof p[0]);
    for (size_t left = degree; left > 0; left--) {
        pbrt_subtract(p[1], p[0], tangent);
        for (size_t i = 0; i < left; i++) {
            double share = curve->is_bezier ? t : (t + (double)(left - 1 - i)) / (double)left;
            for (int k = 0; k < 3; k++) {
                p[i][k] += share * (p[i + 1][k] - p[i][k]);
            }
        }
    }
    memcpy(point, p[0], sizeof p[0]);
}

static bool read_curve(const Parameters *p, Curve *curve)
{
    size_t count = 0;
    curve->points = pbrt_required(p, "P", 3, &count);
    curve->degree = pbrt_number(p, "degree", 3) == 2 ? 2 : 3;
    curve->is_bezier = strcmp(pbrt_string(p, "basis", "bezier"), "bezier") == 0;
    if (count <= curve->degree || (curve->is_bezier && (count - 1) % curve->degree != 0)) {
        return importer_fail(p->importer, p->span, "%zu points make no whole curve of degree %zu",
                             count, curve->degree);
    }
    curve->segment_count = curve->is_bezier ? (count - 1) / curve->degree : count - curve->degree;
    if (strcmp(pbrt_string(p, "type", "flat"), "ribbon") == 0) {
        curve->normals = pbrt_numbers(p, "N", 3 * (curve->segment_count + 1), NULL);
    }
    pbrt_ignore(p, "splitdepth N");
    return true;
}

/* Turns `normal` as little as makes it perpendicular to the tangent, so that a tube has no twist.
 */
static void make_frame(const double tangent[3], double normal[3], double side[3])
{
    pbrt_cross(normal, tangent, side);
    if (!pbrt_normalize(side)) {
        pbrt_cross(fabs(tangent[0]) < fabs(tangent[1]) ? PBRT_X : PBRT_Y, tangent, side);
        pbrt_normalize(side);
    }
    pbrt_cross(tangent, side, normal);
    pbrt_normalize(normal);
}

static void add_ring(PbrtMesh *mesh, bool is_ribbon, const double point[3], const double normal[3],
                     const double side[3], double radius, double u)
{
    size_t sides = is_ribbon ? 1 : TUBE_SIDES;
    for (size_t i = 0; i <= sides; i++) {
        double v = (double)i / (double)sides;
        double angle = is_ribbon ? M_PI * v : 2 * M_PI * fmod(v, 1);
        for (int k = 0; k < 3; k++) {
            double outward = cos(angle) * side[k] + sin(angle) * normal[k];
            array_push(&mesh->positions,
                       point[k] + radius * outward * (is_ribbon ? 1 : TUBE_RADIUS));
            array_push(&mesh->normals, is_ribbon ? normal[k] : outward);
        }
        APPEND_NUMBERS(&mesh->uvs, ((double[]){u, v}), 2);
    }
}

void pbrt_sweep_curve(const Parameters *parameters, PbrtMesh *mesh)
{
    Curve curve = {0};
    if (!read_curve(parameters, &curve)) {
        return;
    }
    importer_warn(parameters->importer, parameters->span,
                  "the shape 'curve' becomes a coarse tube or strip of triangles");
    double width = pbrt_number(parameters, "width", 1);
    double first_width = pbrt_number(parameters, "width0", width);
    double last_width = pbrt_number(parameters, "width1", width);
    size_t steps = STEPS * curve.segment_count;
    double normal[3] = {0};
    for (size_t step = 0; step <= steps; step++) {
        size_t segment = step < steps ? step / STEPS : curve.segment_count - 1;
        double t = (double)(step - STEPS * segment) / STEPS;
        double u = (double)step / (double)steps;
        for (size_t k = 0; curve.normals && k < 3; k++) {
            normal[k] =
                (1 - t) * curve.normals[3 * segment + k] + t * curve.normals[3 * segment + 3 + k];
        }
        double point[3];
        double tangent[3] = {0};
        double side[3];
        evaluate(&curve, segment, t, point, tangent);
        make_frame(tangent, normal, side);
        add_ring(mesh, curve.normals, point, normal, side,
                 (first_width + u * (last_width - first_width)) / 2, u);
    }
    pbrt_add_lattice(mesh, 0, curve.normals ? 2 : TUBE_SIDES + 1, steps + 1);
}
