#include "src/cli/options.h"

#include <getopt.h>
#include <math.h>
#include <string.h>

#include "src/base/memory.h"
#include "src/base/path.h"
#include "src/base/text.h"
#include "src/cli/options_table.h"

#define SEE_HELP "; see 'render --help'"

enum { USUAL_CHECKPOINT_SECONDS = 60 };

/* getopt_long gives a letter as itself, and a long name as this plus its index in the table. */
enum { FIRST_LONG_CODE = 256 };

static int argument_kind(const Option *option)
{
    if (!option->argument) {
        return no_argument;
    }
    return option->argument[0] == '[' ? optional_argument : required_argument;
}

static Text getopt_letters(void)
{
    Text letters = {0};
    text_append(&letters, ":"); /* we word the errors ourselves */
    for (size_t i = 0; i < OPTION_COUNT; i++) {
        if (OPTIONS[i].letter) {
            text_append(&letters, "%c%s", OPTIONS[i].letter, OPTIONS[i].argument ? ":" : "");
        }
    }
    return letters;
}

static struct option *getopt_names(void)
{
    struct option *names = allocate(OPTION_COUNT + 1, sizeof *names);
    size_t count = 0;
    for (size_t i = 0; i < OPTION_COUNT; i++) {
        if (OPTIONS[i].name) {
            names[count++] = (struct option){.name = OPTIONS[i].name,
                                             .has_arg = argument_kind(&OPTIONS[i]),
                                             .val = FIRST_LONG_CODE + (int)i};
        }
    }
    return names;
}

static const Option *find_option(int code)
{
    for (size_t i = 0; code && i < OPTION_COUNT; i++) {
        if (code == OPTIONS[i].letter || code == FIRST_LONG_CODE + (int)i) {
            return &OPTIONS[i];
        }
    }
    return NULL;
}

/* `word` is the last that getopt_long has passed. */
static bool apply_option(Options *options, int code, const char *word, Error *error)
{
    int meant = code == '?' || code == ':' ? optopt : code;
    const Option *option = find_option(meant);
    char spelling[32];
    if (option && meant >= FIRST_LONG_CODE) {
        snprintf(spelling, sizeof spelling, "--%s", option->name);
    } else {
        snprintf(spelling, sizeof spelling, "-%c", meant);
    }

    if (!option) {
        return fail(error, STATUS_BAD_COMMAND, "unknown option '%s'" SEE_HELP,
                    meant ? spelling : word);
    }
    if (code == ':') {
        return fail(error, STATUS_BAD_COMMAND, "%s needs a value, as in '%s %s'", spelling,
                    spelling, option->argument);
    }
    if (code == '?') {
        return fail(error, STATUS_BAD_COMMAND, "%s takes no value", spelling);
    }
    if (!option_suits_merge(option)) {
        snprintf(options->scene_option, sizeof options->scene_option, "%s", spelling);
    }
    return option->apply(options, optarg) ||
           fail(error, STATUS_BAD_COMMAND, "%s takes %s, not '%s'", spelling, option->expected,
                optarg);
}

static bool apply_options(Options *options, int argc, char **argv, Error *error)
{
    Text letters = getopt_letters();
    struct option *names = getopt_names();
    bool is_valid = true;
    int code = 0;
    while (is_valid && (code = getopt_long(argc, argv, letters.items, names, NULL)) != -1) {
        is_valid = apply_option(options, code, argv[optind - 1], error);
    }
    release(names);
    array_free(&letters);
    return is_valid;
}

static char *default_output(const char *scene)
{
    const char *name = is_standard_stream(scene) ? "stdin" : path_file_name(scene);
    const char *dot = strrchr(name, '.');
    size_t length = dot && dot != name ? (size_t)(dot - name) : strlen(name);
    return format_text("%.*s.exr", (int)length, name);
}

/* What '#' means depends on --frames, which may come after --output. */
static bool complete_outputs(Options *options, Error *error)
{
    Request *request = &options->request;
    request->has_frames = request->frames.count > 0;
    if (!request->has_frames) {
        frame_list_parse(&request->frames, "1");
    }
    for (size_t i = 0; i < request->outputs.count; i++) {
        OutputName *name = &request->outputs.items[i];
        *name = output_name_parse(name->path, request->has_frames);
    }
    if (request->outputs.count == 0) {
        options->default_output = default_output(request->scene);
        array_push(&request->outputs, (OutputName){.path = options->default_output});
    }

    bool needs_numbers = frame_list_count(&request->frames) > 1 && !request->check_only;
    for (size_t i = 0; needs_numbers && i < request->outputs.count; i++) {
        if (!output_name_has_frame(&request->outputs.items[i])) {
            return fail(error, STATUS_BAD_COMMAND,
                        "every frame would be written to '%s'; "
                        "give -o a file name (not a folder) with %%04d or #### in it",
                        request->outputs.items[i].path);
        }
    }
    return true;
}

static bool check_shard(const Request *request, Error *error)
{
    if (request->shard.count == 0) {
        return true;
    }
    if (isfinite(request->time_limit)) {
        return fail(error, STATUS_BAD_COMMAND,
                    "a shard must take all of its samples, so --shard cannot go with --time-limit");
    }
    for (size_t i = 0; i < request->outputs.count; i++) {
        if (path_has_suffix(request->outputs.items[i].path, ".exr")) {
            return true;
        }
    }
    return fail(error, STATUS_BAD_COMMAND, "only an EXR can be merged, so --shard needs one as -o");
}

static bool complete_merge(Options *options, int count, char **operands, Error *error)
{
    if (options->scene_option[0]) {
        return fail(error, STATUS_BAD_COMMAND,
                    "--merge renders nothing, so it does not take %s" SEE_HELP,
                    options->scene_option);
    }
    if (count == 0 || options->request.outputs.count == 0) {
        return fail(error, STATUS_BAD_COMMAND,
                    "--merge needs %s, as in 'render --merge -o image.exr part1.exr part2.exr'",
                    count == 0 ? "the shards" : "-o");
    }
    for (int i = 0; i < count; i++) {
        array_push(&options->request.parts, operands[i]);
    }
    return complete_outputs(options, error);
}

static bool apply_operands(Options *options, int count, char **operands, Error *error)
{
    if (options->action == ACTION_DESCRIBE) {
        int allowed = options->described_node ? 0 : 1;
        if (count > allowed) {
            return fail(error, STATUS_BAD_COMMAND, "--describe takes one node type at most");
        }
        options->described_node = count > 0 ? operands[0] : options->described_node;
    }
    if (options->action == ACTION_MERGE) {
        return complete_merge(options, count, operands, error);
    }
    if (options->action != ACTION_RENDER) {
        return true;
    }
    if (count == 0) {
        return fail(error, STATUS_BAD_COMMAND, "no scene was given" SEE_HELP);
    }
    if (count > 1) {
        return fail(error, STATUS_BAD_COMMAND,
                    "one scene at a time, but both '%s' and '%s' are given", operands[0],
                    operands[1]);
    }
    options->request.scene = operands[0];
    return complete_outputs(options, error) && check_shard(&options->request, error);
}

bool options_parse(Options *options, int argc, char **argv, Error *error)
{
    *options = (Options){
        .action = ACTION_RENDER,
        .log_level = LOG_INFO,
        .request = {.time_limit = HUGE_VAL, .checkpoint_seconds = USUAL_CHECKPOINT_SECONDS}};
    return apply_options(options, argc, argv, error) &&
           apply_operands(options, argc - optind, argv + optind, error);
}

void options_free(Options *options)
{
    array_free(&options->request.definitions);
    array_free(&options->request.include_folders);
    array_free(&options->request.frames);
    array_free(&options->request.outputs);
    array_free(&options->request.parts);
    release(options->default_output);
}
