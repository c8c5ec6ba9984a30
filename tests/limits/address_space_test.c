/* Under `ulimit -v` of 4 GB, a render starts and a runaway scene ends in a message. A sanitizer and
 * CUDA's driver each reserve more addresses than that, so this is for the plain CPU back end. */
#include "src/diagnostics/phrase.h"
#include "tests/parser/language.h"
#include "tests/support/command.h"

#ifdef __SANITIZE_ADDRESS__
TestSuite(address_space, .disabled = true);
#endif

/* glibc would allow this many heaps on a machine of 128 cores. */
#define CONFINED "ulimit -v 4000000; MALLOC_ARENA_MAX=1024 \"$RENDER\" -d cpu "

static void expect_refusal(const char *scene, const char *words)
{
    scratch_write("a.scn", scene);
    expect_failure(run_shell(CONFINED "a.scn"), STATUS_BAD_SCENE, words);
}

Test(address_space, many_threads_start)
{
    scratch_write("a.scn", "film { size = 256; samples = 1 }; sphere { }; sun { }");
    expect_success(run_shell(CONFINED "-j 256 a.scn -o a.exr -o a.png"));
}

Test(address_space, declared_sizes_are_refused)
{
    expect_refusal("for (i in range(1e15)) { }", "a.scn:1:11: error: a list of 1e+15 items");
    expect_refusal("film { size = [1e6, 1e6] }", "from 1 to 32768");
    expect_refusal(nest("let a = ", "[", 100000, "", ""), "past the limit of 4096 levels");
}

Test(address_space, instances_that_double_sixty_times_are_refused)
{
    expect_refusal(nest("let g = sphere { }\n",
                        "let g = group { instance { of = g }; instance { of = g } }\n", 60, "g",
                        ""),
                   "past the limit of 50000000 instances");
}

Test(address_space, includes_that_double_sixty_times_are_stopped)
{
    scratch_write("60.scn", "sphere { }");
    for (int i = 0; i < 60; i++) {
        scratch_write(phrase("%d.scn", i).text,
                      phrase("include \"%d.scn\" include \"%d.scn\"", i + 1, i + 1).text);
    }
    expect_refusal("include \"0.scn\"", "past the limit of 1000000000 steps");
}

Test(address_space, a_scene_within_the_limits_but_past_the_memory_says_so)
{
    scratch_write("a.scn", "let a = range(4e7)");
    expect_failure(run_shell("ulimit -v 600000; \"$RENDER\" --check a.scn"), STATUS_MACHINE,
                   "out of memory: the render needs more than the 0.6 GB");
}

Test(address_space, a_film_past_the_memory_is_refused_before_it_is_rendered)
{
    scratch_write("a.scn", "film { size = [12000, 12000] } environment { }");
    expect_failure(run_shell("ulimit -v 4000000; \"$RENDER\" -d cpu a.scn"), STATUS_MACHINE,
                   "a film of 12000x12000 needs");
}
