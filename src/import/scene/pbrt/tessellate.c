/* Parametric surfaces as triangles, with pbrt's own u and v, and its front: dpdu x dpdv. */
#include "src/import/scene/pbrt/meshes.h"

enum {
    STEPS_AROUND = 128,
    STEPS_ALONG = 64,
    CONE_STEPS = 8,
    NURBS_STEPS = 32,
    MAX_NURBS_ORDER = 16
};

typedef void Surface(const void *shape, double u, double v, double point[3]);

/* By central differences, a little inside the edges, where a pole has no tangent. */
static void surface_normal(Surface *surface, const void *shape, double u, double v,
                           double normal[3])
{
    const double step = 1e-5;
    u = fmin(fmax(u, 2 * step), 1 - 2 * step);
    v = fmin(fmax(v, 2 * step), 1 - 2 * step);
    double tangents[2][3];
    for (int axis = 0; axis < 2; axis++) {
        double before[3];
        surface(shape, u - step * (1 - axis), v - step * axis, before);
        surface(shape, u + step * (1 - axis), v + step * axis, tangents[axis]);
        pbrt_subtract(tangents[axis], before, tangents[axis]);
    }
    pbrt_cross(tangents[0], tangents[1], normal);
    pbrt_normalize(normal);
}

static void dice(PbrtMesh *mesh, Surface *surface, const void *shape, size_t u_steps,
                 size_t v_steps)
{
    for (size_t row = 0; row <= v_steps; row++) {
        for (size_t column = 0; column <= u_steps; column++) {
            double uv[2] = {(double)column / (double)u_steps, (double)row / (double)v_steps};
            surface(shape, uv[0], uv[1], array_extend(&mesh->positions, 3));
            surface_normal(surface, shape, uv[0], uv[1], array_extend(&mesh->normals, 3));
            APPEND_NUMBERS(&mesh->uvs, uv, 2);
        }
    }
    pbrt_add_lattice(mesh, 0, u_steps + 1, v_steps + 1);
}

/* Quadrics */

typedef enum { PROFILE_LINE, PROFILE_ARC, PROFILE_PARABOLA, PROFILE_HYPERBOLA } Profile;

/* A profile that is swept about Z. It runs between two points; an arc's have its latitudes as z. */
typedef struct {
    Profile profile;
    double ends[2][3];
    double radius;       /* of an arc; for a parabola, at a height of 1 */
    double waist, flare; /* a hyperbola's squared radius is waist + flare * z^2 */
    double sweep;        /* in turns */
} Quadric;

static void quadric_point(const void *shape, double u, double v, double point[3])
{
    const Quadric *quadric = shape;
    double p[3];
    for (int i = 0; i < 3; i++) {
        p[i] = (1 - v) * quadric->ends[0][i] + v * quadric->ends[1][i];
    }
    if (quadric->profile == PROFILE_ARC) {
        p[0] = fabs(p[2]) < M_PI_2 ? quadric->radius * cos(p[2]) : 0;
        p[2] = quadric->radius * sin(p[2]);
    } else if (quadric->profile == PROFILE_PARABOLA) {
        p[0] = quadric->radius * sqrt(fabs(p[2]));
    } else if (quadric->profile == PROFILE_HYPERBOLA) {
        double radius = sqrt(fmax(quadric->waist + quadric->flare * p[2] * p[2], 0));
        double angle = atan2(p[1], p[0]);
        p[0] = radius * cos(angle);
        p[1] = radius * sin(angle);
    }
    /* A whole turn ends exactly where it began, so the seam is closed. */
    double phi = 2 * M_PI * fmod(u * quadric->sweep, 1);
    point[0] = p[0] * cos(phi) - p[1] * sin(phi);
    point[1] = p[0] * sin(phi) + p[1] * cos(phi);
    point[2] = p[2];
}

static Quadric line(double radius0, double z0, double radius1, double z1)
{
    return (Quadric){PROFILE_LINE, .ends = {{radius0, 0, z0}, {radius1, 0, z1}}};
}

static double latitude(double z, double radius)
{
    return asin(fmin(fmax(z / radius, -1), 1));
}

/* A profile from "zmin" to "zmax", in either order. */
static Quadric between_heights(const Parameters *p, double radius, double low, double high)
{
    double a = pbrt_number(p, "zmin", low);
    double b = pbrt_number(p, "zmax", high);
    return line(radius, fmin(a, b), radius, fmax(a, b));
}

/* pbrt does not sweep the line itself. It puts the waist at z = 0, and fits the surface to the
 * second point and to the line as far again beyond that. */
static void fit_hyperbola(Quadric *quadric)
{
    bool is_swapped = quadric->ends[1][2] == 0;
    const double *a = quadric->ends[is_swapped];
    const double *b = quadric->ends[!is_swapped];
    const double c[3] = {2 * b[0] - a[0], 2 * b[1] - a[1], 2 * b[2] - a[2]};
    double squared_radius = b[0] * b[0] + b[1] * b[1];
    quadric->flare = (c[0] * c[0] + c[1] * c[1] - squared_radius) / (c[2] * c[2] - b[2] * b[2]);
    quadric->waist = squared_radius - quadric->flare * b[2] * b[2];
    quadric->profile = isfinite(quadric->waist) ? PROFILE_HYPERBOLA : PROFILE_LINE;
}

static Quadric read_quadric(const Parameters *p, const char *type)
{
    double radius = pbrt_number(p, "radius", 1);
    if (strcmp(type, "disk") == 0) {
        double height = pbrt_number(p, "height", 0);
        return line(radius, height, pbrt_number(p, "innerradius", 0), height);
    }
    if (strcmp(type, "cone") == 0) {
        return line(radius, 0, 0, pbrt_number(p, "height", 1));
    }
    if (strcmp(type, "cylinder") == 0) {
        return between_heights(p, radius, -1, 1);
    }
    Quadric quadric = {0};
    if (strcmp(type, "sphere") == 0) {
        quadric = between_heights(p, 0, -radius, radius);
        quadric.profile = PROFILE_ARC;
        quadric.radius = radius;
        quadric.ends[0][2] = latitude(quadric.ends[0][2], radius);
        quadric.ends[1][2] = latitude(quadric.ends[1][2], radius);
    } else if (strcmp(type, "paraboloid") == 0) {
        quadric = between_heights(p, 0, 0, 1);
        quadric.profile = PROFILE_PARABOLA;
        quadric.radius = quadric.ends[1][2] != 0 ? radius / sqrt(fabs(quadric.ends[1][2])) : 0;
    } else {
        static const double corner[3] = {1, 1, 1};
        memcpy(quadric.ends[0], pbrt_numbers(p, "p1", 3, PBRT_ORIGIN), sizeof corner);
        memcpy(quadric.ends[1], pbrt_numbers(p, "p2", 3, corner), sizeof corner);
        fit_hyperbola(&quadric);
    }
    return quadric;
}

/* NURBS */

typedef struct {
    size_t count; /* of control points */
    size_t order;
    const double *knots;
    double from, to;
} Spline;

typedef struct {
    Spline splines[2];
    const double *points;
    size_t width; /* 4 if they are homogeneous */
} Nurbs;

/* The Cox-de Boor recurrence. Returns the first of the control points that have the weights. */
static size_t spline_weights(const Spline *spline, double fraction, double weights[MAX_NURBS_ORDER])
{
    const double *knots = spline->knots;
    double t = spline->from + fraction * (spline->to - spline->from);
    size_t span = spline->order - 1;
    while (span + 1 < spline->count && t > knots[span + 1]) {
        span++;
    }
    weights[0] = 1;
    for (size_t degree = 1; degree < spline->order; degree++) {
        double carried = 0;
        for (size_t i = 0; i < degree; i++) {
            double low = knots[span + 1 + i - degree];
            double high = knots[span + 1 + i];
            double share = high > low ? weights[i] / (high - low) : 0;
            weights[i] = carried + (high - t) * share;
            carried = (t - low) * share;
        }
        weights[degree] = carried;
    }
    return span + 1 - spline->order;
}

static void nurbs_point(const void *shape, double u, double v, double point[3])
{
    const Nurbs *nurbs = shape;
    double weights[2][MAX_NURBS_ORDER] = {0};
    size_t column = spline_weights(&nurbs->splines[0], u, weights[0]);
    size_t row = spline_weights(&nurbs->splines[1], v, weights[1]);
    double sum[4] = {0};
    for (size_t j = 0; j < nurbs->splines[1].order; j++) {
        for (size_t i = 0; i < nurbs->splines[0].order; i++) {
            const double *control =
                nurbs->points + nurbs->width * ((row + j) * nurbs->splines[0].count + column + i);
            for (size_t k = 0; k < 4; k++) {
                sum[k] += weights[0][i] * weights[1][j] * (k < nurbs->width ? control[k] : 1);
            }
        }
    }
    for (int k = 0; k < 3; k++) {
        point[k] = sum[3] != 0 ? sum[k] / sum[3] : 0;
    }
}

static bool read_spline(const Parameters *p, char axis, Spline *spline)
{
    double count = floor(pbrt_number(p, phrase("n%c", axis).text, 0));
    double order = floor(pbrt_number(p, phrase("%corder", axis).text, 0));
    size_t knot_count = 0;
    const double *knots = pbrt_required(p, phrase("%cknots", axis).text, 1, &knot_count);
    if (!knots || order < 2 || order > MAX_NURBS_ORDER || count < order ||
        count + order != (double)knot_count) {
        return importer_fail(p->importer, p->span,
                             "a NURBS needs an order of 2 to %d, at least as many points, and as "
                             "many knots as both together",
                             MAX_NURBS_ORDER);
    }
    *spline = (Spline){(size_t)count, (size_t)order, .knots = knots};
    spline->from = pbrt_number(p, phrase("%c0", axis).text, knots[spline->order - 1]);
    spline->to = pbrt_number(p, phrase("%c1", axis).text, knots[spline->count]);
    return true;
}

static void dice_nurbs(const Parameters *p, PbrtMesh *mesh)
{
    Nurbs nurbs = {.width = pbrt_find(p, "Pw", TYPE_BIT(NUMBERS)) ? 4 : 3};
    size_t count = 0;
    nurbs.points = pbrt_required(p, nurbs.width == 4 ? "Pw" : "P", nurbs.width, &count);
    if (!read_spline(p, 'u', &nurbs.splines[0]) || !read_spline(p, 'v', &nurbs.splines[1])) {
        return;
    }
    if (!nurbs.points || count != nurbs.splines[0].count * nurbs.splines[1].count) {
        importer_error(p->importer, p->span, "a NURBS needs 'nu' times 'nv' control points");
        return;
    }
    dice(mesh, nurbs_point, &nurbs, NURBS_STEPS, NURBS_STEPS);
    for (size_t i = 0; i < mesh->uvs.count; i++) {
        const Spline *spline = &nurbs.splines[i % 2];
        mesh->uvs.items[i] = spline->from + mesh->uvs.items[i] * (spline->to - spline->from);
    }
}

bool pbrt_tessellate(const Parameters *parameters, const char *type, PbrtMesh *mesh)
{
    if (strcmp(type, "nurbs") == 0) {
        dice_nurbs(parameters, mesh);
        return true;
    }
    if (!pbrt_is_among(type, "sphere cylinder disk cone paraboloid hyperboloid")) {
        return false;
    }
    Quadric quadric = read_quadric(parameters, type);
    quadric.sweep = fmin(fmax(pbrt_number(parameters, "phimax", 360) / 360, 0), 1);
    size_t v_steps = strcmp(type, "cone") == 0 ? CONE_STEPS : STEPS_ALONG;
    v_steps = pbrt_is_among(type, "cylinder disk") ? 1 : v_steps;
    dice(mesh, quadric_point, &quadric, STEPS_AROUND, v_steps);
    return true;
}
