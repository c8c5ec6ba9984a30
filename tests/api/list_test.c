/* Lists of jobs through the library: callbacks, caches, and memory that runs out. */
#include <unistd.h>

#include "src/base/text.h"
#include "tests/api/client.h"
#include "tests/support/failing_memory.h"

typedef struct {
    uint64_t cancels_at; /* jobs done; 0 is never */
    render_progress last;
    size_t settled_bytes; /* the most that was allocated during the first third of the jobs */
    size_t most_bytes;
    int shared_reads;
} Observer;

static void hear(void *user, render_message_kind kind, const char *lines)
{
    Observer *observer = user;
    observer->shared_reads += kind == RENDER_MESSAGE_VERBOSE && contains(lines, "read shared.obj");
}

static void watch(void *user, const render_progress *progress)
{
    Observer *observer = user;
    size_t bytes = bytes_allocated();
    observer->last = *progress;
    observer->most_bytes = bytes > observer->most_bytes ? bytes : observer->most_bytes;
    if (progress->jobs_done < progress->job_count / 3) {
        observer->settled_bytes = observer->most_bytes;
    }
}

static bool has_seen_enough(void *user)
{
    const Observer *observer = user;
    return observer->cancels_at > 0 && observer->last.jobs_done >= observer->cancels_at;
}

static render_config observed_config(Observer *observer)
{
    render_config config = test_config();
    config.user = observer;
    config.message = hear;
    config.progress = watch;
    config.is_cancelled = has_seen_enough;
    return config;
}

static void write_scene(void)
{
    scratch_write("a.scn",
                  "param n = 1; param side = 4; param samples = 1\n"
                  "film { size = side; samples = samples }\n"
                  "camera { position = [0, 0, 9] } environment {}\n"
                  "for (i in range(500)) { sphere { center = [n - 1, i, 0]; radius = 0.4 } }\n"
                  "mesh { file = \"shared.obj\" }\n");
    scratch_write("shared.obj", "v 0 0 0\nv 7 0 0\nv 0 9 0\nf 1 2 3\n");
    cr_assert_eq(chdir(scratch_folder()), 0);
}

/* Each job has geometry of its own, and every twentieth is bad. */
static void write_list(int count)
{
    Text text = {0};
    for (int i = 1; i <= count; i++) {
        text_append(&text, "{\"n\": %s%d%s}\n", i % 20 ? "" : "\"", i, i % 20 ? "" : "\"");
    }
    scratch_write("list", text.items);
    array_free(&text);
}

static render_status render_list(render_renderer *renderer, bool keep_going)
{
    const char *output = "out/{job}.png";
    render_files files = {.struct_size = sizeof files,
                          .outputs = &output,
                          .output_count = 1,
                          .stats = "stats",
                          .depfile = "deps",
                          .jobs = "list",
                          .keep_going = keep_going};
    render_scene *scene = scene_of_file("a.scn");
    render_status status = render_to_files(renderer, scene, NULL, &files);
    render_scene_free(scene);
    return status;
}

TestSuite(list, .init = write_scene);

Test(list, runs_in_flat_memory_and_reads_a_shared_file_once_a_worker)
{
    Observer observer = {0};
    render_config config = observed_config(&observer);
    config.threads = 1;
    render_renderer *renderer = render_renderer_create(&config);
    write_list(600);
    expect_status(renderer, render_list(renderer, true), RENDER_BAD_SCENE,
                  "30 failed: jobs 20, 40");
    cr_assert(observer.last.jobs_done == 600 && observer.last.jobs_failed == 30 &&
              observer.last.job_count == 600 && observer.last.fraction == 1);
    cr_assert_eq(count_occurrences(scratch_read("stats", NULL), "\n"), 600);
    cr_assert(observer.shared_reads >= 1 && observer.shared_reads <= 3, "%d",
              observer.shared_reads);
    /* The 400 later geometries would take 20 MB. */
    cr_assert(observer.settled_bytes == 0 || observer.most_bytes < observer.settled_bytes + 5000000,
              "%zu bytes grew to %zu", observer.settled_bytes, observer.most_bytes);
    render_renderer_free(renderer);
}

Test(list, can_be_cancelled_and_the_renderer_stays_usable)
{
    Observer observer = {.cancels_at = 1};
    render_config config = observed_config(&observer);
    render_renderer *renderer = render_renderer_create(&config);
    scratch_write("list", "{}\n{\"samples\": 2000000000}\n{\"samples\": 2000000000}\n");
    cr_assert_eq(render_list(renderer, false), RENDER_CANCELLED);
    cr_assert_str_eq(scratch_list("."), "a.scn list out shared.obj");
    cr_assert_str_eq(scratch_list("out"), "000001.png");
    observer.cancels_at = 0;
    expect_ok(renderer, render_and_save(renderer, "a.scn", "a.png"));
    cr_assert(scratch_files_equal("a.png", "out/000001.png"));
    render_renderer_free(renderer);
}

Test(list, a_job_that_needs_all_of_the_device_gets_it_alone)
{
    render_config config = test_config();
    config.threads = 3;
    config.device_bytes = 48 << 20;
    render_renderer *renderer = render_renderer_create(&config);
    scratch_write("list",
                  "{}\n{\"side\": 1150}\n{}\n{\"side\": 1150}\n{}\n{}\n{\"side\": 8000}\n{}\n");
    expect_status(renderer, render_list(renderer, false), RENDER_MACHINE, "job 7: error: ");
    cr_assert_eq(count_occurrences(render_error(renderer), "error: "), 1);
    cr_assert_eq(count_occurrences(scratch_list("out"), ".png"), 6);
    const char *peak =
        strstr(strstr(scratch_read("stats", NULL), "\"job\": 2"), "peak_device_bytes");
    cr_assert_gt(strtoull(strchr(peak, ':') + 1, NULL, 10), config.device_bytes / 3);

    expect_status(renderer, render_list(renderer, true), RENDER_BAD_SCENE, "1 failed: job 7");
    cr_assert(scratch_files_equal("out/000008.png", "out/000001.png"));
    render_renderer_free(renderer);
}

/* A failure in a worker costs only a second try. One in the reader ends the list. */
Test(list, any_allocation_may_fail)
{
    if (strcmp(test_device(), "cpu") != 0) {
        cr_skip_test("each failure would open the card again");
    }
    render_renderer *renderer = test_renderer();
    scratch_write("a.scn", "param n = 1\nfilm { size = 4; samples = 1 } environment { color = n }");
    write_list(3);
    expect_ok(renderer, render_list(renderer, false));
    expect_success(run_shell("mv out whole"));
    int survived = 0;
    bool has_failed = true;
    for (long count = 0; has_failed; count += 3) {
        fail_allocation_after(count);
        render_status status = render_list(renderer, count % 2);
        has_failed = stop_failing_allocations();
        cr_assert(status == RENDER_OK || contains(render_error(renderer), "memory"),
                  "allocation %ld: %s", count, render_error(renderer));
        cr_assert_not(contains(scratch_list("."), ".tmp"));
        if (status == RENDER_OK) {
            cr_assert_str_eq(scratch_list("out"), "000001.png 000002.png 000003.png");
            cr_assert(scratch_files_equal("out/000002.png", "whole/000002.png"));
            cr_assert_eq(count_occurrences(scratch_read("stats", NULL), "\n"), 3);
            cr_assert_eq(unlink("out/000002.png"), 0);
            survived += has_failed;
        }
    }
    cr_assert_gt(survived, 10);
    render_renderer_free(renderer);
}
