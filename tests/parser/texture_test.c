/* Textures as values: what the evaluator makes of them, and what it refuses. */
#include "parser/builtins/builtins.h"
#include "tests/parser/language.h"

#define P "let p = coordinate { }\n"

Test(texture_values, every_function_of_numbers_is_an_operation)
{
    for (const Builtin *builtin = math_builtins; builtin->name; builtin++) {
        cr_expect_neq(find_operation(builtin->name), OPERATION_COUNT, "%s", builtin->name);
    }
}

Test(texture_values, a_list_stays_a_list_until_a_property_takes_it)
{
    expect_printed(P "let all = [p, noise { }, p]; print(len(all), all[1], all.x == p, p == 0)",
                   "3 noise { ... } true false\n");
    expect_printed(P "print([p.x, 1] * 2, p.x * [1, 2], p * [1, 2, 3])",
                   "[math { ... }, 2] [math { ... }, math { ... }] math { ... }\n");
    const Node *color = node_node(only_node(P "quad { emission = [p.x, 1, 2] }"), PROP_EMISSION);
    cr_expect_eq(node_choice(color, PROP_OPERATION), OPERATION_VECTOR);
    cr_expect_eq(node_number(color, PROP_C), 2);
}

Test(texture_values, the_new_names_are_no_keywords)
{
    expect_printed("let math = 1; let coordinate = 2; let low = 3; fn ramp(c) = c * low\n"
                   "print(ramp(math + coordinate))",
                   "9\n");
}

Test(texture_values, what_cannot_take_a_texture_says_so)
{
    expect_shown(expect_error(P "let a = 0.5 < p.x", "2:15: error: a texture cannot be compared"),
                 "write ramp {");
    expect_error(P "let a = p.x ? 1 : 0", "a condition must be true or false, not a texture");
    expect_error(P "let a = p + [1, 2]", "this texture has 3 components and the list has 2 items");
    expect_error(P "let a = p.w", "no .w");
    expect_error(P "let a = p[3]", "the index 3 is outside a list of 3 items");
    expect_error(P "let a = p * \"s\"", "works on numbers, textures and lists of them");
    expect_error(P "let a = p * metal { }", "not on a metal node");
    expect_error(P "let a = p * [1, true, 3]", "not on true");
    expect_error(P "let a = p * 1e31", "within the limit of 1e+30");
    expect_error(P "let a = dot(p, [1, 2])", "a vector as long as the first");
    expect_error(P "let a = length([p, \"s\"])", "a vector of two or three numbers or textures");
    expect_error(P "let a = perlin(2 * p)", "not a texture");
    expect_error(P "let a = range(p.x)", "must be a number, not a texture");
    expect_error(P "sphere { radius = p.x }", "'radius' must be a number, not a texture");
    expect_error(P "sphere { center = [p.x, 0, 0] }", "must be a number, not a texture");
    expect_error(P "sphere { material = glass { ior = 1 + p.x } }", "not a texture");
    expect_error(P "sphere { emission = [p.x, 1] }", "not a list of 2 items");
    expect_error(P "sphere { emission = [p.x, [1, 2, 3], 1] }", "must be a number");
}

Test(texture_values, the_new_nodes_are_checked)
{
    expect_error("let a = ramp { }", "ramp needs 'of'");
    expect_error("let a = ramp { of = 1; colors = [] }", "a list of colours or textures");
    expect_error("let a = ramp { of = 1; colors = [noise { }, [1, 2]] }",
                 "colors[1] is a list of 2");
    expect_error("let a = coordinate { space = \"word\" }", "did you mean 'world'?");
    expect_error("let a = math { operation = \"+\"; a = 1 }", "\"+\" takes 'a' and 'b'");
    expect_error("let a = math { operation = \"sin\"; a = 1; c = 1 }", "\"sin\" takes only 'a'");
    expect_error("let a = image { file = \"a.png\"; projection = \"triplanar\"; uv_set = 1 }",
                 "it has no 'uv_set'");
}
