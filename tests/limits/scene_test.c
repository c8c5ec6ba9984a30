/* The limits of a compiled scene. Each is named at its place, before the memory is taken. */
#include <criterion/criterion.h>

#include "src/base/text.h"
#include "tests/support/command.h"
#include "tests/support/picture.h"
#include "tests/support/scratch.h"

/* `many(node, n)` is 2 to the power of n copies of the node. */
#define MANY "fn twice(g) = group { g; g } fn many(g, n) = n == 0 ? g : twice(many(g, n - 1)) "

#define CLOUD "points { positions = [[i, 0, 0] for i in range(1e4)]; radius = 0.4"

static void expect_past_limit(const char *scene, const char *place, const char *words)
{
    scratch_write("a.scn", scene);
    Run run = expect_failure(run_render("--check a.scn"), STATUS_BAD_SCENE, words);
    cr_expect_eq(strstr(run.err, place), run.err, "%s", run.err);
}

Test(limits, a_thousand_groups_deep_render)
{
    Picture picture = render_picture("film { size = 4; samples = 1 }; camera { position = [1000, "
                                     "0, 5]; look_at = [1000, 0, 0]; fov = 5 }\n"
                                     "fn deep(n) = n == 0 ? quad { emission = 2 } : group { "
                                     "translate = [1, 0, 0]; deep(n - 1) }\n"
                                     "deep(1000)",
                                     "");
    cr_assert_eq(picture_mean(&picture, RED), 2);
}

Test(limits, groups_nested_too_deep)
{
    expect_past_limit("fn deep(n) = n == 0 ?\nbox { } : group { deep(n - 1) } deep(4001)",
                      "a.scn:2:1:", "nested past the limit of 4000 levels");
}

Test(limits, nodes_of_a_gltf_file_nested_too_deep)
{
    Text text = {0};
    text_append(&text,
                "{\"asset\": {\"version\": \"2.0\"}, \"scenes\": [{\"nodes\": [0]}], \"nodes\": [");
    for (int child = 1; child <= 1000; child++) {
        text_append(&text, "{\"children\": [%d]}, ", child);
    }
    text_append(&text, "{}]}");
    scratch_write("a.gltf", text.items);
    array_free(&text);
    expect_past_limit("mesh { file = \"a.gltf\" }", "a.scn:1:15:", "deeper than the limit of 1000");
}

Test(limits, textures_too_deep_too_long_or_too_wide)
{
#define WAVES(count) "let waves = [sin(i * coordinate { }.x) for i in range(" count ")]\n"
    expect_past_limit(
        "fn deep(n) = n == 0 ? noise { } :\n1 + deep(n - 1) quad { emission = deep(64) }",
        "a.scn:2:1:", "limit of 64 deep");
    expect_past_limit(WAVES("4000") "quad { emission = max(waves) }",
                      "a.scn:2:19:", "limit of 10000 operations");
    expect_past_limit(WAVES("50000") "quad { emission = max(waves) }",
                      "a.scn:2:19:", "limit of 10000 operations");
    expect_past_limit(WAVES("100") "quad { emission = max(waves) - min(waves) }",
                      "a.scn:2:19:", "limit of 96 numbers held at once");
}

Test(limits, too_many_instances)
{
    expect_past_limit(MANY "many(box { }, 26)", "a.scn:1:", "limit of 50000000 instances");
    expect_past_limit(MANY "many(point_light { }, 60)", "a.scn:1:", "limit of 50000000 instances");
}

Test(limits, too_many_material_bindings_of_a_large_group)
{
    expect_past_limit("let row =\ngroup { for (i in range(1e4)) { sphere { center = i } } }\n"
                      "for (i in range(10001)) { instance { of = row; material = metal { } } }",
                      "a.scn:2:1:", "limit of 100000000 shapes");
}

/* What is flattened cannot be instanced, so every copy is stored. */
Test(limits, too_many_primitives)
{
    expect_past_limit(MANY "let cloud =\n" CLOUD "}\ngroup { scale = [1, 1, 0]; many(cloud, 16) }",
                      "a.scn:2:1:", "limit of 500000000 primitives");
}

Test(limits, too_many_emitters)
{
    expect_past_limit(MANY "quad { emission = 1 }; let cloud =\n" CLOUD
                           "; emission = 1 }\nmany(cloud, 14)",
                      "a.scn:2:1:", "163840002 primitives, which is past the limit of 100000000");
}

Test(limits, too_many_points_to_splat)
{
    expect_past_limit(MANY "many(" CLOUD
                           "}, 17); camera { projection = \"orthographic\" }\nsplat { }",
                      "a.scn:2:1:", "limit of 1000000000 points");
}

Test(limits, too_many_corners)
{
    expect_past_limit(
        "mesh { positions = [[cos(i), sin(i), 0] for i in range(32769)]\nfaces = [range(32769)] }",
        "a.scn:2:9:", "limit of 32768");
}

Test(limits, too_many_glasses_and_media)
{
    expect_past_limit(
        "let row = group { for (i in range(1500)) {\n"
        "disk { center = i; material = glass { priority = i } } } }\n"
        "for (i in range(1400)) { instance { of = row; medium = medium { absorption = i } } }",
        "a.scn:2:1:", "limit of 2097151 different glasses");
}
