/* Ends a run of the tests with one line that people and scripts can read. */
#include <criterion/criterion.h>
#include <criterion/hooks.h>
#include <stdio.h>

ReportHook(POST_ALL)(struct criterion_global_stats *stats)
{
    printf("%zu passed, %zu failed\n", stats->tests_passed, stats->tests_failed);
}
