/* The limits of the language: depth that must work, and what lies beyond it. */
#include "parser/builtins/builtins.h"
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
    run_program(evaluator);
    return false;
}

/* What a scene is taken to have used up already, so that its test takes no seconds or gigabytes. */
typedef struct {
    uint64_t steps;
    uint32_t nodes;
    size_t bytes;
} Spent;

static void expect_stopped(Spent spent, const char *text, const char *place, const char *words)
{
    DocumentOptions options = scene_options(text);
    const Outcome *outcome = new_outcome();
    Program program;
    cr_assert(program_open(&program, &options, &(Error){0}));
    Evaluator evaluator;
    program.description->arena.used = spent.bytes;
    evaluator_init(&evaluator, &program);
    evaluator.builder.steps = spent.steps;
    evaluator.builder.nodes_made = spent.nodes;
    bind_builtins(&evaluator, 1, 1);
    cr_expect(is_stopped(&evaluator), "%.200s", text);
    const char *messages = outcome->output;
    cr_expect(strstr(messages, place) && strstr(messages, words), "%.200s\n%s", text, messages);
    evaluator_free(&evaluator);
    program_free(&program);
}

static void expect_runaway(const char *text, const char *place)
{
    expect_stopped((Spent){.steps = LIMIT_STEPS - 100000}, text, place,
                   "steps; is a loop running away?");
}

Test(limits, runaway_loops_and_recursions_are_stopped)
{
    expect_runaway(nest("let a = [1, 2]\n", "for (i in a) {", 60, "", "}"), "scene.scn:2:");
    expect_runaway("\nfn f(n) = n == 0 ? 1 : f(n - 1) + f(n - 1)\nlet a = f(60)", "scene.scn:2:");
    expect_runaway(nest("let a = [] ", "let a = [a, a] ", 60, "\na", ""), "scene.scn:2:1");
}

Test(limits, arithmetic_that_is_slow_costs_more_steps)
{
    expect_runaway("let a = range(1, 1000) * 1e300\nlet b = a % 1e-300", "scene.scn:2:");
    expect_runaway("let a = range(1, 10000) * 1e300\nlet b = sin(a)", "scene.scn:2:");
    expect_runaway("\nfor (i in range(1000)) { let a = str(1e300, 5) }", "scene.scn:2:");
}

Test(limits, nodes_and_their_memory_are_counted)
{
    expect_stopped((Spent){.nodes = LIMIT_NODES - 1}, "box { }\nbox { }",
                   "scene.scn:2:1:", "past the limit of 25000000 nodes");
    expect_stopped((Spent){.bytes = (size_t)(LIMIT_VALUE_MIB - 4) << 20},
                   "let a = range(1e5)\nlet b = range(1e6)",
                   "scene.scn:2:9:", "past the limit of 3072 MiB");
}

Test(limits, one_node_placed_too_often_is_an_error)
{
    expect_error("let b = box { } let row = [b for i in range(5001)]\nfor (i in row) { row }",
                 "2:18: error: the scene is past the limit of 25000000 nodes");
}

Test(limits, too_many_names_are_an_error)
{
    scratch_write("lets.scn", nest("", "let a = 1 ", 4000, "", ""));
    expect_error(nest("", "include \"lets.scn\" ", 4000, "", ""),
                 "past the limit of 10000000 names");
}

Test(limits, endless_text_is_an_error)
{
    expect_error("include \"/dev/zero\"", "text is past the limit of 1024 MiB");
}

Test(limits, a_number_past_single_precision_is_an_error)
{
    expect_error("sun { irradiance = 1e31 }", "within the limit of 1e+30");
}
