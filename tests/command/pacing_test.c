/* Batches and progress, against a clock that the test sets. */
#include <criterion/criterion.h>
#include <math.h>
#include <stdio.h>

#include "src/cli/progress.h"
#include "src/job/batch.h"
#include "src/job/progress.h"
#include "tests/support/scratch.h"

Test(batch, a_fast_card_is_soon_given_a_quarter_of_a_second_at_a_time)
{
    uint32_t remaining = 10000;
    int calls = 0;
    for (uint32_t batch = 1; batch > 0; calls++) {
        double seconds = 0.002 + 0.0001 * batch;
        cr_assert_lt(seconds, 0.4);
        remaining -= batch;
        batch = next_batch(batch, seconds, remaining);
    }
    cr_assert_eq(remaining, 0);
    cr_assert_leq(calls, 6);
}

Test(batch, the_first_fills_the_device)
{
    cr_assert_eq(first_batch(1000, 8500, 50), 8);
    cr_assert_eq(first_batch(1000, 8500, 3), 3);
    cr_assert_eq(first_batch(1000, 0, 50), 1);
    cr_assert_eq(first_batch(1, 8500, 5000), 64);
}

Test(batch, is_at_least_one_sample_and_at_most_the_rest)
{
    cr_assert_eq(next_batch(1, 100, 50), 1);
    cr_assert_eq(next_batch(1, 0, 50), 50);
}

Test(batch, the_last_sample_in_a_time_limit_is_begun_before_it)
{
    cr_assert_eq(samples_in_time(8, 2, 1000, 1.1), 5);
    cr_assert_eq(samples_in_time(8, 2, 1000, 0.01), 1);
    cr_assert_eq(samples_in_time(8, 2, 1000, 0), 0);
    cr_assert_eq(samples_in_time(8, 2, 1000, HUGE_VAL), 1000);
}

static FILE *open_log(void)
{
    FILE *stream = fopen(scratch_path("log"), "w");
    cr_assert(stream && setvbuf(stream, NULL, _IOLBF, BUFSIZ) == 0);
    return stream;
}

static void show(void *display, const render_progress *progress)
{
    progress_show(display, progress);
}

/* A job's progress, shown as the command shows it. */
static Progress progress_start(FILE *stream, int columns, uint64_t frame_count)
{
    static ProgressDisplay display;
    static Callbacks callbacks = {.config = {.user = &display, .progress = show}};
    display = (ProgressDisplay){.stream = stream, .columns = columns};
    return (Progress){.callbacks = &callbacks, .frame_count = frame_count};
}

Test(progress, a_log_gets_a_plain_line_now_and_then)
{
    FILE *stream = open_log();
    cr_assert_eq(terminal_columns(stream), 0);
    Progress progress = progress_start(stream, 0, 2);
    for (int second = 1; second <= 40; second++) {
        progress_update(&progress, second <= 20 ? 5 : 6, (second - 1) % 20 + 1, 20, second);
    }
    fclose(stream);
    cr_assert_str_eq(scratch_read("log", NULL), "render: 37%, 25 s left, frame 5, 15/20 samples\n"
                                                "render: 75%, 10 s left, frame 6, 10/20 samples\n");
}

Test(progress, samples_that_were_resumed_do_not_count_for_the_pace)
{
    FILE *stream = open_log();
    Progress progress = progress_start(stream, 0, 1);
    progress_skip(&progress, 50, 100);
    progress_update(&progress, 1, 75, 100, 20);
    fclose(stream);
    cr_assert_str_eq(scratch_read("log", NULL), "render: 75%, 20 s left, 75/100 samples\n");
}

Test(progress, a_bar_stays_until_the_next_message_erases_it)
{
    FILE *stream = open_log();
    Progress progress = progress_start(stream, 80, 1);
    progress_update(&progress, 1, 16, 64, 30);
#define BAR "[======                  ] 25%, 1 min 30 s left, 16/64 samples"
    cr_assert_str_eq(scratch_read("log", NULL), BAR);
    fputs("message\n", stream);
    cr_assert_str_eq(scratch_read("log", NULL), BAR "\r\033[Kmessage\n");
    fclose(stream);
}

Test(progress, a_bar_never_wraps)
{
    FILE *stream = open_log();
    Progress progress = progress_start(stream, 10, 1);
    progress_update(&progress, 1, 16, 64, 30);
    cr_assert_str_eq(scratch_read("log", NULL), "[======  ");
    fclose(stream);
}

static void expect_duration(double seconds, const char *words)
{
    Duration duration = describe_duration(seconds);
    cr_assert_str_eq(duration.text, words);
}

Test(progress, durations_keep_two_units_at_most)
{
    expect_duration(0.314, "0.31 s");
    expect_duration(2.5, "2.5 s");
    expect_duration(59.7, "1 min 00 s");
    expect_duration(7500, "2 h 05 min");
}
