/* Every built-in. */
#include "tests/parser/language.h"

Test(builtins, trigonometry)
{
    expect_value("pi, sin(pi / 6), cos(pi / 3), tan(pi / 4)", "3.14159265358979 0.5 0.5 1");
    expect_value("degrees([asin(0.5), acos(0.5), atan(1), atan2(1, -1)]), radians(180) == pi",
                 "[30, 60, 45, 135] true");
}

Test(builtins, powers_and_rounding)
{
    expect_value("sqrt([4, 9]), pow(2, [3, -1]), exp(1), log(exp(2)), abs(-3)",
                 "[2, 3] [8, 0.5] 2.71828182845905 2 3");
    expect_value("floor([1.7, -1.2]), ceil([1.2, -0.5]), round([2.5, -2.5, -0.4])",
                 "[1, -2] [2, 0] [3, -3, 0]");
}

Test(builtins, bounds_and_blends)
{
    expect_value("min(3, 1, 2), max([1, 5], 3), min([4, 2, 6]), max([[1, 9], [5, 2]])",
                 "1 [3, 5] 2 [5, 9]");
    expect_value("clamp([-1, 0.5, 2], 0, 1), lerp([0, 10], 20, 0.25)", "[0, 0.5, 1] [5, 12.5]");
    expect_error("print(min([]))", "not an empty list");
}

Test(builtins, vectors)
{
    expect_value("dot([1, 2, 3], [4, 5, 6]), dot([1, 2, 3], 1), cross([1, 2, 3], [4, 5, 6])",
                 "32 6 [-3, 6, -3]");
    expect_value("length([3, 4]), length([2, 3, 6]), normalize([0, 3, 4])", "5 7 [0, 0.6, 0.8]");
    expect_error("print(normalize([0, 0, 0]))", "length 0");
    expect_error("print(dot([1, 2], [1, 2, 3]))", "as long as the first");
}

Test(builtins, lists)
{
    expect_value("len([1, [2, 3]]), len(\"été\"), concat([1], [], [2, [3]])", "2 3 [1, 2, [3]]");
    expect_value("flatten([[1, 2], 3, [[4]]])", "[1, 2, 3, [4]]");
    expect_error("print(concat([1], 2))", "1:19: error: this argument of 'concat' must be a list");
}

Test(builtins, ranges_stop_short_of_their_end)
{
    expect_value("range(3), range(2, 4), range(3, 0, -1), range(2.5)",
                 "[0, 1, 2] [2, 3] [3, 2, 1] [0, 1, 2]");
    expect_value("range(0), range(5, 1), range(0, 2.1, 0.7), len(range(0, 1, 0.1))",
                 "[] [] [0, 0.7, 1.4] 10");
    expect_error("print(range(0, 1, 0))", "a step other than 0");
}

Test(builtins, random_never_changes)
{
    expect_value("random(0), random(1), random(1, 2.5)",
                 "0.883310808213643 0.736996362580322 0.779431283608813");
    expect_value("random(-0) == random(0), random([1, 2.5]) == random(1, 2.5)", "true true");
}

Test(builtins, perlin_never_changes)
{
    expect_value("perlin([0.5, 0.25, 0.75]), perlin([-3.3, 7.1, 2.9]), perlin(0.3)",
                 "-0.061133861541748 0.156578946579609 -0.0505878967859328");
}

Test(builtins, perlin_is_continuous_and_zero_on_the_lattice)
{
    expect_value(
        "perlin([4, -2, 9]) == 0, abs(perlin([1 - 1e-9, 0.3, 0.6]) - perlin([1, 0.3, 0.6])) < 1e-8",
        "true true");
}

Test(builtins, text)
{
    expect_value("str(1 / 3), str(1e20), str(7, 3), str(-7, 4), str(1234, 2)",
                 "0.333333333333333 1e+20 007 -007 1234");
    expect_value("str([true, \"a\"]) + str(\"b\"), box {}", "[true, \"a\"]b box { ... }");
    expect_error("print(str(1, 1e9))", "a width from 0 to 100");
}

Test(builtins, srgb_is_decoded)
{
    expect_value("srgb(\"#FF8800\"), srgb(\"#f80\") == srgb(\"#ff8800\")",
                 "[1, 0.246201326707835, 0] true");
    expect_error("print(srgb(\"#ff88zz\"))", "such as \"#ff8800\"");
}

/* Illuminant A is a black body at 2856 K. Its chromaticity, (0.4476, 0.4074), gives this colour. */
Test(builtins, blackbody_matches_illuminant_a_and_has_luminance_1)
{
    expect_value("length(blackbody(2856) - [1.845, 0.826, 0.233]) < 0.025", "true");
    expect_value("[dot(blackbody(k), [0.2126, 0.7152, 0.0722]) for k in [500, 6500, 1e6]]",
                 "[1, 1, 1]");
    expect_error("print(blackbody(0))", "kelvin");
}

Test(builtins, wrong_calls_show_the_right_one)
{
    expect_error("print(clamp(1))", "write clamp(x, low, high)");
    expect_error("print(sin(x = 1))", "no named arguments");
    expect_error("print(sin(0,5))", "decimal comma");
}

Test(builtins, a_scene_may_shadow_them)
{
    expect_printed("let pi = 3 fn sin(x) = 7 print(pi, sin(0))", "3 7\n");
    expect_error("let len = 3 print(len([]))", "1:5: note: 'len' got its value here");
}
