#include <criterion/criterion.h>
#include <omp.h>
#include <sched.h>

#include "src/base/memory.h"
#include "src/base/runtime.h"

enum { LOOPS = 3, LINKS = 50 };

typedef struct {
    _Atomic size_t length;
} Chain;

static void add_link(void *argument, size_t i)
{
    Chain *chain = argument;
    release(allocate(1, 1));
    while (chain->length < i) {
        sched_yield();
    }
    chain->length++;
}

static void make_chain(void *chains, size_t i)
{
    parallel_for(LINKS, add_link, (Chain *)chains + i);
}

Test(parallel, an_inner_iteration_runs_once_and_may_wait_for_earlier_ones)
{
    for (int threads = 1; threads <= 6; threads++) {
        omp_set_num_threads(threads);
        Chain chains[LOOPS] = {0};
        parallel_for(LOOPS, make_chain, chains);
        for (size_t i = 0; i < LOOPS; i++) {
            cr_expect_eq(chains[i].length, LINKS, "with %d threads", threads);
        }
    }
}

static void fail_once(void *argument, size_t i)
{
    (void)argument;
    if (i == LINKS / 2) {
        out_of_memory();
    }
}

static void run_inner_loop(void *argument, size_t i)
{
    (void)i;
    parallel_for(LINKS, fail_once, argument);
}

static void run_outer_loop(void *argument)
{
    parallel_for(LOOPS, run_inner_loop, argument);
}

Test(parallel, an_inner_loop_may_run_out_of_memory)
{
    omp_set_num_threads(4);
    cr_expect_not(attempt(runtime_current(), run_outer_loop, NULL));
}
