/* The command line in, an exit code out.
 *
 * setlocale is never called, so numbers are read and written the same way in every country. */
#include <omp.h>
#include <stdio.h>

#include "src/base/log.h"
#include "src/base/runtime.h"
#include "src/base/thread.h"
#include "src/base/version.h"
#include "src/cli/options.h"
#include "src/cli/options_table.h"
#include "src/description/describe.h"
#include "src/device/device.h"
#include "src/job/job.h"
#include "src/job/merge_job.h"
#include "src/job/reports.h"

static void write_message(void *options, LogLevel level, const char *text)
{
    if (level <= ((const Options *)options)->log_level) {
        fputs(text, stderr);
    }
}

static bool act(const Options *options, Error *error)
{
    if (options->request.device.threads > 0) {
        omp_set_num_threads(options->request.device.threads);
    }
    switch (options->action) {
    case ACTION_RENDER:
        return job_run(&options->request, error);
    case ACTION_MERGE:
        return merge_job_run(&options->request, error);
    case ACTION_DESCRIBE:
        return describe_nodes(stdout, options->described_node, error);
    case ACTION_LIST_DEVICES:
        device_list(stdout);
        break;
    case ACTION_HELP:
        print_help(stdout);
        break;
    case ACTION_VERSION:
        puts(RENDER_VERSION);
        break;
    }
    return true;
}

int main(int argc, char **argv)
{
    /* Whole lines keep the messages of `make -j` apart, and the progress bar needs a buffer. */
    setvbuf(stderr, NULL, _IOLBF, BUFSIZ);
    threads_spare_address_space();

    Options options;
    static Log log = {.write = write_message};
    log.user = &options;
    runtime_set_log(&log);
    Error error = {0};
    bool succeeded =
        options_parse(&options, argc, argv, &error) &&
        (options.request.shows_progress = options.log_level >= LOG_INFO, act(&options, &error)) &&
        flush_standard_output(&error);
    if (!succeeded && error.message[0]) {
        log_error("%s", error.message);
    }
    options_free(&options);
    return succeeded ? STATUS_OK : (int)error.status;
}
