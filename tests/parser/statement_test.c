/* Statements, scope and functions. */
#include "tests/parser/language.h"

Test(statement, a_name_lasts_to_the_end_of_its_block)
{
    expect_printed("let a = 1 let a = a + 1 if (true) { let a = 9 print(a) } print(a)", "9\n2\n");
    expect_error("sphere { let r = 1 } print(r)", "'r' is not defined");
}

Test(statement, a_property_is_no_variable)
{
    cr_expect_eq(node_number(only_node("let radius = 3 sphere { radius = radius }"), PROP_RADIUS),
                 3);
    expect_error("sphere { radius = 2; center = radius }", "a property is no variable");
    expect_error("x = 1", "write 'let x = ...'");
}

Test(statement, loops_and_choices)
{
    expect_printed("for (i in range(3)) { if (i == 0) { print(\"a\") } else if (i == 1) { "
                   "print(\"b\") } else { print(i) } }",
                   "a\nb\n2\n");
    const Node *sphere = only_node("sphere { for (r in [1, 2]) { if (r > 1) { radius = r } } }");
    cr_expect_eq(node_number(sphere, PROP_RADIUS), 2);
    expect_error("for (i in 3) { }", "such as range(n)");
}

Test(statement, line_breaks_are_white_space)
{
    expect_printed("let b = 5 let a = b\n- 1\nprint(a)", "4\n");
    expect_printed("let b = [5] let a = b\n[0]\nprint\n(a)", "5\n");
    expect_printed("let b = 5, let a = b; print(a),", "5\n");
    const char *text =
        "let m = diffuse\n{ } let box = 2\nbox { material = m\nmin = min(-1, box) max = box }";
    cr_expect_eq(node_numbers(only_node(text), PROP_MAX)[2], 2);
    cr_expect_eq(description_nodes(
                     document_description(sound_document("let a = box {} let b = a\nb\nbox {} b")))
                     .count,
                 3);
}

Test(statement, arguments_go_by_position_by_name_or_by_default)
{
    expect_printed(
        "fn f(a, b = a + 1, c = 0,) = [a, b, c] print(f(1), f(1, c = 5), f(b = 1, a = 2,))",
        "[1, 2, 0] [1, 2, 5] [2, 1, 0]\n");
    expect_error("fn f(a) = a print(f())", "'f' needs a value for 'a'");
    expect_error("fn f(a) = a print(f(1, 2))", "too many arguments");
    expect_error("fn f(a) = a print(f(1, a = 2))", "'a' is given twice");
    expect_error("fn f(a, b) = a print(f(a = 1, 2))", "cannot follow a named one");
    expect_error("fn f(size) = 1 print(f(szie = 2))", "did you mean 'size'?");
    expect_error("fn f(a, a) = a", "two parameters are named 'a'");
}

Test(statement, scope_is_lexical)
{
    expect_printed("let k = 1 fn f() = k let k = 2 fn g(k) = f() print(f(), g(3))", "1 1\n");
    expect_printed("fn f() = 1 fn g() = f() fn f() = 2 print(g(), f())", "1 2\n");
    expect_printed(
        "fn outer(n) { fn inner() = n if (n > 0) { outer(n - 1) } print(inner()) } outer(1)",
        "0\n1\n");
    expect_error("fn f() = k fn g(k) = f() print(g(1))", "only the names defined before it");
}

Test(statement, functions_may_call_each_other_and_be_passed)
{
    expect_printed("fn even(n) = n == 0 || odd(n - 1) fn odd(n) = n != 0 && even(n - 1) "
                   "print(even(10), even(7))",
                   "true false\n");
    expect_printed("fn twice(f, x) = f(f(x)) for (k in [3]) { fn add(x) = x + k print(twice(add, "
                   "1), twice(sqrt, 16)) }",
                   "7 2\n");
    expect_error("fn f() = g() if (true) { fn g() = 1 print(f()) }", "'g' is not defined");
}

Test(statement, a_function_with_braces_acts_where_it_is_called)
{
    const Node *group = only_node("fn two() { box {} box {} scale = 3 } group { two() }");
    cr_expect_eq(node_children(group).count, 2);
    cr_expect_eq(node_numbers(group, PROP_SCALE)[0], 3);
    expect_error("fn f() { } let a = f()", "gives no value");
    expect_error("fn f() { radius = 1 } box { f() }", "box has no property 'radius'");
}

Test(statement, a_value_that_stands_alone_adds_its_nodes)
{
    NodeList nodes = description_nodes(
        document_description(sound_document("let a = [box {}, [sun {}]] fn f() = a f() a[0]")));
    cr_assert_eq(nodes.count, 3);
    cr_expect_eq(node_type(nodes.items[1]), NODE_SUN);
    cr_expect_eq(nodes.items[0], nodes.items[2]);
    expect_error("let a = 1 a", "must be a node or a list of nodes");
}

Test(statement, values_outlive_the_calls_that_made_them)
{
    expect_printed(
        "fn pair(i) = [range(i, i + 2), str(i) + \"x\"] fn long(n) = range(n) * 2\n"
        "let a = [pair(i) for i in range(2)] let b = long(100000) let c = long(100000) + 1\n"
        "for (i in range(3)) { let d = long(200000) } print(a, b[99999], c[5])",
        "[[[0, 1], \"0x\"], [[1, 2], \"1x\"]] 199998 11\n");
}
