/* Depth that must work, and the limits beyond it. */
#include "parser/evaluator.h"
#include "tests/parser/language.h"

Test(limits, a_thousand_levels_work)
{
    expect_printed("fn f(n) = n == 0 ? 0 : 1 + f(n - 1) print(f(1000))", "1000\n");
    expect_printed(nest("print", "(", 1000, "1", ")"), "1\n");
    cr_expect_eq(node_type(only_node(nest("", "group {", 1000, "box {}", "}"))), NODE_GROUP);
    const char *tower = "fn f(n) { if (n > 0) { instance { of = group { for (i in [1]) { f(n - 1) "
                        "} } } } } f(1000)";
    cr_expect_eq(node_type(only_node(tower)), NODE_INSTANCE);
    expect_printed(nest("", "if (false) { } else ", 5000, "{ print(1) }", ""), "1\n");
}

Test(limits, deep_text_is_an_error)
{
    expect_error(nest("let a = ", "[", 100000, "", ""),
                 "1:4105: error: brackets are nested past the limit");
    expect_error(nest("", "group {", 100000, "", "}"), "brackets are nested past the limit");
    expect_error(nest("let a = ", "!", 100000, "true", ""), "nested past the limit of 50000");
    expect_error(nest("let a = ", "1 + ", 100000, "1", ""), "nested past the limit of 50000");
}

Test(limits, deep_recursion_is_an_error)
{
    expect_error("fn f(n) = f(n + 1) + 1 print(f(0))",
                 "1:11: error: calls are nested past the limit");
    expect_error("fn f() { group { f() } } f()", "calls are nested past the limit");
}

Test(limits, deep_values_are_errors)
{
    expect_error(nest("let g = box {} ", "let g = group { g } ", 5000, "", ""),
                 "nodes are nested past the limit");
    expect_error(nest("let a = 1 ", "let a = [a] ", 60000, "print(a + 1)", ""),
                 "nested past the limit");
}

Test(limits, huge_values_are_refused_before_they_are_made)
{
    expect_error("for (i in range(1e15)) { }", "a list of 1e+15 items is past the limit");
    expect_error("let a = range(-1e308, 1e308)", "past the limit");
    expect_error("let a = range(1e4) let b = flatten([a for i in a])", "past the limit");
    expect_error(nest("let s = \"ab\" ", "let s = s + s ", 60, "", ""),
                 "this text is past the limit");
}

static bool is_stopped(Evaluator *evaluator)
{
    if (setjmp(evaluator->escape) != 0) {
        return true;
    }
    run_file(evaluator, evaluator->program->units.items[0]);
    return false;
}

/* Runs the scene as if it had spent most of its steps already, so as not to take seconds. */
static void expect_runaway(const char *text, const char *place)
{
    DocumentOptions options = scene_options(text);
    options.diagnostics = fopen("messages", "w");
    Program program;
    Evaluation evaluation = {0};
    cr_assert(program_open(&program, &options, &(Error){0}));
    Evaluator evaluator;
    evaluator_init(&evaluator, &program, &evaluation);
    evaluator.steps = LIMIT_STEPS - 100000;
    cr_expect(is_stopped(&evaluator));
    fclose(options.diagnostics);
    cr_expect(strstr(scratch_read("messages", NULL), place));
    cr_expect(strstr(scratch_read("messages", NULL), "steps; is a loop running away?"));
    evaluator_free(&evaluator);
    evaluation_free(&evaluation);
    program_free(&program);
}

Test(limits, runaway_loops_and_recursions_are_stopped)
{
    expect_runaway(nest("let a = [1, 2]\n", "for (i in a) {", 60, "", "}"), "scene.scn:2:");
    expect_runaway("\nfn f(n) = n == 0 ? 1 : f(n - 1) + f(n - 1)\nlet a = f(60)", "scene.scn:2:");
    expect_runaway(nest("let a = [] ", "let a = [a, a] ", 60, "\na", ""), "scene.scn:2:1");
}
