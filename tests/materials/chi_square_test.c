/* The chi-square test itself: it must pass a right sampler and catch slightly wrong ones. */
#include <criterion/criterion.h>

#include "kernels/math/basis.h"
#include "kernels/sampling/distributions.h"
#include "tests/support/chi_square.h"

static const Vec3 AXIS = {0.6f, 0.0f, -0.8f};

/* A cone, whose edge cuts through the bins, that is drawn from only some of the time. */
typedef struct {
    float versine, claimed_versine;
    float share, claimed_share;
} Cone;

static bool draw(const void *context, float u_choice, Vec2 u, Vec3 *direction)
{
    const Cone *cone = context;
    *direction = from_local(basis_from_normal(AXIS), sample_cone(u, cone->versine));
    return u_choice < cone->share;
}

static float density(const void *context, Vec3 direction)
{
    const Cone *cone = context;
    Vec3 chord = sub(direction, AXIS);
    bool is_inside = 0.5f * dot(chord, chord) < cone->claimed_versine;
    return is_inside ? cone->claimed_share * cone_pdf(cone->claimed_versine) : 0.0f;
}

static bool passes(Cone cone, Vec3 axis, float half_angle)
{
    ChiSquareTest test = {draw, density, &cone, .axis = axis, .half_angle = half_angle};
    return chi_square_p_value(&test) > CHI_SQUARE_SIGNIFICANCE;
}

Test(chi_square, a_right_sampler_passes)
{
    cr_expect(passes((Cone){0.3f, 0.3f, 1.0f, 1.0f}, broadcast(0), 0));
    cr_expect(passes((Cone){0.03f, 0.03f, 0.7f, 0.7f}, broadcast(0), 0));
    cr_expect(passes((Cone){1e-5f, 1e-5f, 1.0f, 1.0f}, AXIS, 0.006f));
}

Test(chi_square, a_wrong_sampler_fails)
{
    cr_expect_not(passes((Cone){0.3f, 0.29f, 1.0f, 1.0f}, broadcast(0), 0));
    cr_expect_not(passes((Cone){0.3f, 0.3f, 0.99f, 1.0f}, broadcast(0), 0));
    cr_expect_not(passes((Cone){0.3f, 0.3f, 1.0f, 1.01f}, broadcast(0), 0));
    cr_expect_not(passes((Cone){0.3f, 0.3f, 1.0f, NAN}, broadcast(0), 0));
}
