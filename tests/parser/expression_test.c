/* Values and operators. */
#include "tests/parser/language.h"

Test(expression, numerals)
{
    expect_value("1, .5, 2., 1e-3, 2.5E+2, 007", "1 0.5 2 0.001 250 7");
    expect_value("0.1 == 1e-1, 123456.789 == 123456789e-3, 0.30000000000000004 == 0.1 + 0.2",
                 "true true true");
    expect_error("let a = 1e999", "too large");
}

Test(expression, precedence_and_grouping)
{
    expect_value("2 + 3 * 4, (2 + 3) * 4, 10 - 3 - 2, 24 / 4 / 2, -2 * -3, - -1", "14 20 5 3 6 1");
    expect_value("1 + 1 < 3 == true, true || false && false, !true || true", "true true true");
    expect_value("false ? 1 : true ? 2 : 3, true ? 1 : 2 + 10, -[1, 2][1]", "2 1 -2");
}

Test(expression, a_plus_sign_changes_nothing)
{
    expect_value("+1, [-1, +1], 2 - +3, +[1, 2] * 2, -+-1", "1 [-1, 1] -1 [2, 4] 1");
    expect_error("print(+\"a\")", "'+' works on numbers");
}

Test(expression, a_remainder_has_the_sign_of_the_divisor)
{
    expect_value("7 % 3, -7 % 3, 7 % -3, -7 % -3, -6 % 3, 5.5 % 2", "1 2 -2 -1 0 1.5");
}

Test(expression, comparisons)
{
    expect_value("1 < 1, 1 <= 1, 2 > 1, 1 >= 2, 1 != 2", "false true true false true");
    expect_value("[1, [2]] == [1, [2]], [1] == [1, 2], \"a\" == \"a\", 1 == \"1\"",
                 "true false true false");
    expect_printed("let a = box {} print(a == a, a == box {})", "true false\n");
    expect_error("print([1] < 2)", "must be a number, not a list of 1 item");
}

Test(expression, only_the_needed_side_is_evaluated)
{
    expect_value("true || 1 / 0, false && 1 / 0, true ? 1 : 1 / 0", "true false 1");
    expect_error("print(1 && true)", "a condition must be true or false, not the number 1");
}

Test(expression, numbers_are_broadcast_over_lists)
{
    expect_value("[1, 2] + [10, 20], 2 * [1, 2], [4, 6] / 2, 1 - [1, 2]",
                 "[11, 22] [2, 4] [2, 3] [0, -1]");
    expect_value("[[1, 2], [3, 4]] * 2, -[1, [2]], [] + 1", "[[2, 4], [6, 8]] [-1, [-2]] []");
    expect_error("print([1, 2] + [1, 2, 3])", "these have 2 and 3 items");
    expect_error("print(true + 1)", "'+' works on numbers");
}

Test(expression, strings_join_and_have_no_escapes)
{
    expect_value("\"a\\\" + \"n#//\"", "a\\n#//");
    expect_error("print(\"a\" + 1)", "use str()");
}

Test(expression, indices_and_components)
{
    expect_printed("let v = [1, 2, [3, 4],] print(v[0], v.y, v.z.x, v[2][1], (5).z)",
                   "1 2 3 4 5\n");
    expect_error("print([1, 2][2])", "the index 2 is outside a list of 2 items");
    expect_error("print([1, 2][-1])", "the index -1 is outside");
    expect_error("print([1, 2][0.5])", "whole number");
    expect_error("print(3[0])", "must be a list");
    expect_error("print([1, 2].z)", "has no .z");
    expect_error("print([1, 2].w)", "no .w");
    expect_error("print(sphere {}.radius)", "not a sphere node");
}

Test(expression, comprehensions)
{
    expect_value("[i * i for i in range(4)], [i for i in []]", "[0, 1, 4, 9] []");
    expect_value("[[i + j for j in [0, 10]] for i in [1, 2]]", "[[1, 11], [2, 12]]");
    expect_value("[str(i) + \"!\" for i in range(5) if i % 2 == 1]", "[\"1!\", \"3!\"]");
    expect_error("let a = [i for i in [1]] print(i)", "'i' is not defined");
}

Test(expression, a_result_that_is_not_finite_is_an_error_at_its_place)
{
    expect_error("let a = 2 + 1 / 0", "scene.scn:1:13: error: division by zero");
    expect_error("let a = [1, 2] % [1, 0]", "division by zero");
    expect_error("let a = 1e308 * 10", "not a finite number");
    expect_error("let a = sqrt(-1)", "'sqrt' of -1 is not a finite number");
    expect_error("let a = dot(1e200, 1e200)", "not a finite number");
}
