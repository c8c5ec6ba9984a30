/* Telling a normal map from heights. */
#include "src/import/mesh/bump_kind.h"

#include <criterion/criterion.h>

/* An image that is black but for one texel. */
static bool holds_normals(uint8_t red, uint8_t green, uint8_t blue)
{
    uint8_t rgba[16] = {red, green, blue};
    return looks_like_normal_map(&(Texels){.width = 2, .height = 2, .rgba = rgba});
}

Test(bump_kind, normals_are_blue_and_of_unit_length)
{
    cr_expect(holds_normals(128, 128, 255));
    cr_expect(holds_normals(230, 128, 204));
    cr_expect_not(holds_normals(0, 0, 0));
    cr_expect_not(holds_normals(201, 201, 201));
    cr_expect_not(holds_normals(255, 255, 255));
    cr_expect_not(holds_normals(50, 75, 130));
    cr_expect_not(holds_normals(230, 180, 160));
}
