/* Each kind of emitting primitive, hung above the point and placed in every way. Turning a shape
 * about Y, or scaling it evenly about the point, leaves the irradiance as it is. */
#include "tests/lights/lit_point.h"

typedef struct {
    double stretch; /* along X */
    double size;
    bool is_instance;
} Placement;

/* The share of the point's cosine-weighted sky that the stretched shape fills. */
typedef double ViewFactor(double stretch);

/* The empty faces make the group too large to be copied into the world. */
#define INSTANCED                                                                 \
    "let stored = group { %s; mesh { positions = [[0, 2, 0] for i in range(3)]\n" \
    "    faces = [[0, 1, 2] for i in range(2100)]; emission = 0 } }\n"            \
    "instance { of = stored; translate = [0, -1e6, 0] }\n"                        \
    "instance { of = stored; "

static void check_light(const char *shape, ViewFactor *view_factor)
{
    static const Placement placements[] = {{1, 1, false}, {-1, 1e-4, false}, {2, 1e4, false},
                                           {-1, 3, true}, {2, 0.3, true},    {-0.5, 1, true}};
    for (size_t i = 0; i < COUNT_OF(placements); i++) {
        Placement placement = placements[i];
        char *start = format_text(placement.is_instance ? INSTANCED : "group { %s; ", shape);
        char *text = format_text("%s emission = 3; scale = %g * [%g, 1, 1]; rotate = [0, 25, 0] }",
                                 start, placement.size, placement.stretch);
        LitPoint lit;
        light_point(&lit, text);
        cr_expect(!placement.is_instance || lit.compiled.scene.instances.count == 3, "%s", text);
        expect_samples_follow_pdf(&lit, vec3(0.1f, 1, 0), 1.3f);
        expect_samples_match_rays(&lit);
        expect_irradiance(&lit, 3 * M_PI * view_factor(fabs(placement.stretch)));
        compiled_free(&lit.compiled);
        release(start);
        release(text);
    }
}

/* Lambert's formula for a polygon. */
static double triangle_factor(double stretch)
{
    float x = (float)stretch;
    Vec3 corners[3] = {{-x, 2, -1}, {x, 1.5f, 0}, {0, 2, 1}};
    double sum = 0;
    for (int i = 0; i < 3; i++) {
        Vec3 a = normalize(corners[i]);
        Vec3 b = normalize(corners[(i + 1) % 3]);
        sum += (double)(acosf(dot(a, b)) * normalize(cross(a, b)).y);
    }
    return fabs(sum) / (2 * M_PI);
}

static double ellipse_factor(double a, double b, double height)
{
    return a * b / (hypot(a, height) * hypot(b, height));
}

static double disk_factor(double stretch)
{
    return ellipse_factor(stretch, 1, 2);
}

/* An ellipsoid has the outline of its equator, brought as near as its tangents are long. */
static double sphere_factor(double stretch)
{
    return ellipse_factor(stretch, 1, sqrt(3));
}

/* Twice that of a tube of radius 1 whose axis is h away, and which runs for l to one side. */
static double tube_factor(double l)
{
    const double h = 2;
    double x = pow(h + 1, 2) + l * l;
    double y = pow(h - 1, 2) + l * l;
    double side = (x - 2 * h) / sqrt(x * y) * atan(sqrt(x * (h - 1) / (y * (h + 1))));
    double ends = atan(l / sqrt(h * h - 1)) - l * atan(sqrt((h - 1) / (h + 1)));
    return 2 * (ends + l * side) / (M_PI * h);
}

Test(area_light, triangle)
{
    check_light("mesh { positions = [[-1, 2, -1], [1, 1.5, 0], [0, 2, 1]]; faces = [[0, 1, 2]] }",
                triangle_factor);
}

Test(area_light, sphere)
{
    check_light("sphere { center = [0, 2, 0] }", sphere_factor);
}

Test(area_light, disk)
{
    check_light("disk { center = [0, 2, 0]; normal = [0, -1, 0] }", disk_factor);
}

Test(area_light, cylinder_from_the_side)
{
    check_light("cylinder { from = [-1, 2, 0]; to = [1, 2, 0] }", tube_factor);
}

Test(area_light, cylinder_from_either_end)
{
    check_light("cylinder { from = [0, 2, 0]; to = [0, 2.2, 0] }", disk_factor);
    check_light("cylinder { from = [0, 2.2, 0]; to = [0, 2, 0] }", disk_factor);
}

Test(area_light, a_sphere_of_any_apparent_size_adds_little_noise)
{
    static const double distances[] = {1.001, 30, 1e4};
    for (size_t i = 0; i < COUNT_OF(distances); i++) {
        char *text = format_text("sphere { center = [0, %g, 0]; emission = 1 }", distances[i]);
        LitPoint lit;
        light_point(&lit, text);
        cr_expect_lt(expect_irradiance(&lit, M_PI / pow(distances[i], 2)), 0.6);
        compiled_free(&lit.compiled);
        release(text);
    }
}

Test(area_light, a_texture_is_the_same_to_samples_and_rays)
{
    LitPoint lit;
    light_point(&lit, "group { emission = checker { a = noise { }; b = 4; scale = 6 }\n"
                      "    sphere { center = [3, 3, 0]; rotate = [10, 20, 30] }\n"
                      "    cylinder { from = [-3, 2, 0]; to = [-3, 3, 2]; scale = [1, 1, -2] }\n"
                      "    box { translate = [0, 4, 0] } }");
    expect_samples_match_rays(&lit);
    compiled_free(&lit.compiled);
}
