#include "src/cli/options.h"

#include <getopt.h>
#include <stdlib.h>
#include <string.h>

#include "src/cli/complain.h"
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

/* The table of options, in getopt_long's two forms. */
typedef struct {
    char letters[2 * MAX_OPTIONS + 2];
    struct option names[MAX_OPTIONS + 1];
} GetoptTables;

static GetoptTables getopt_tables(void)
{
    GetoptTables tables = {.letters = ":"}; /* we word the errors ourselves */
    char *letter = tables.letters + 1;
    struct option *name = tables.names;
    for (size_t i = 0; i < OPTION_COUNT; i++) {
        const Option *option = &OPTIONS[i];
        if (option->letter) {
            *letter++ = option->letter;
        }
        if (option->letter && option->argument) {
            *letter++ = ':';
        }
        if (option->name) {
            *name++ = (struct option){.name = option->name,
                                      .has_arg = argument_kind(option),
                                      .val = FIRST_LONG_CODE + (int)i};
        }
    }
    return tables;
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
static bool apply_option(Options *options, int code, const char *word)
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
        return complain("unknown option '%s'" SEE_HELP, meant ? spelling : word);
    }
    if (code == ':') {
        return complain("%s needs a value, as in '%s %s'", spelling, spelling, option->argument);
    }
    if (code == '?') {
        return complain("%s takes no value", spelling);
    }
    if (!option_suits_merge(option)) {
        snprintf(options->scene_option, sizeof options->scene_option, "%s", spelling);
    }
    if (!option_suits_conversion(option)) {
        snprintf(options->render_option, sizeof options->render_option, "%s", spelling);
    }
    return option->apply(options, optarg) ||
           complain("%s takes %s, not '%s'", spelling, option->expected, optarg);
}

static bool apply_options(Options *options, int argc, char **argv)
{
    GetoptTables tables = getopt_tables();
    int code = 0;
    while ((code = getopt_long(argc, argv, tables.letters, tables.names, NULL)) != -1) {
        if (!apply_option(options, code, argv[optind - 1])) {
            return false;
        }
    }
    for (int i = optind; i < argc; i++) {
        strings_add(&options->operands, argv[i]);
    }
    return true;
}

static size_t length_without_suffix(const char *name, size_t length)
{
    const char *dot = memrchr(name, '.', length);
    return dot && dot != name ? (size_t)(dot - name) : length;
}

static void add_default_output(Options *options, const char *scene)
{
    const char *name = strcmp(scene, "-") == 0 ? "stdin" : basename(scene);
    size_t length = length_without_suffix(name, strlen(name));
    if (strcasecmp(name + length, ".gz") == 0) {
        length = length_without_suffix(name, length);
    }
    snprintf(options->default_output, sizeof options->default_output, "%.*s.exr",
             length < NAME_MAX ? (int)length : NAME_MAX, name);
    strings_add(&options->outputs, options->default_output);
    options->files.literal_outputs = true;
}

static bool check_one_scene(Strings scenes)
{
    if (!scenes.items[0]) {
        complain("no scene was given" SEE_HELP);
        return false;
    }
    return scenes.count == 1 || complain("one scene at a time, but both '%s' and '%s' are given",
                                         scenes.items[0], scenes.items[1]);
}

static bool check_images(Strings outputs)
{
    for (size_t i = 0; outputs.items[i]; i++) {
        const char *suffix = strrchr(outputs.items[i], '.');
        bool is_scene = suffix && strcasecmp(suffix, ".scn") == 0;
        if (!render_can_write(outputs.items[i])) {
            return complain("-o takes " AN_IMAGE ", or in .json for cameras, not '%s'%s",
                            outputs.items[i], is_scene ? "; to write a scene, add --convert" : "");
        }
    }
    return true;
}

static bool complete_render(Options *options)
{
    if (!check_images(options->outputs) || !check_one_scene(options->operands)) {
        return false;
    }
    if (options->outputs.count == 0) {
        add_default_output(options, options->operands.items[0]);
    }
    return true;
}

/* There is no default name, since that could be a scene that someone has edited since. */
static bool check_conversion(const Options *options)
{
    if (options->render_option[0]) {
        return complain("--convert renders nothing, so it does not take %s" SEE_HELP,
                        options->render_option);
    }
    if (options->outputs.count != 1) {
        return complain("--convert needs one -o, as in 'render --convert -o scene.scn scene.pbrt'");
    }
    size_t ranges = options->files.frames_count;
    if (ranges > 1 || (ranges == 1 && options->frames[0].count > 1)) {
        return complain("--convert takes one frame");
    }
    return check_one_scene(options->operands);
}

static bool check_merge(const Options *options)
{
    if (options->scene_option[0]) {
        return complain("--merge renders nothing, so it does not take %s" SEE_HELP,
                        options->scene_option);
    }
    if (options->operands.count == 0 || options->outputs.count == 0) {
        return complain("--merge needs %s, as in 'render --merge -o image.exr part1.exr part2.exr'",
                        options->operands.count == 0 ? "the shards" : "-o");
    }
    return true;
}

static bool check_operands(Options *options)
{
    switch (options->action) {
    case ACTION_RENDER:
        return complete_render(options);
    case ACTION_CONVERT:
        return check_conversion(options);
    case ACTION_MERGE:
        return check_images(options->outputs) && check_merge(options);
    case ACTION_DESCRIBE:
        if (options->described_node) {
            strings_add(&options->operands, options->described_node);
        }
        return options->operands.count <= 1 || complain("--describe takes one node type at most");
    default:
        return true;
    }
}

/* Makes room for the longest lists that these words could give. */
static bool allocate_lists(Options *options, int argc, char **argv)
{
    size_t characters = 1;
    for (int i = 0; i < argc; i++) {
        characters += strlen(argv[i]);
    }
    size_t words = (size_t)argc + 1;
    options->operands.items = calloc(words, sizeof(char *));
    options->outputs.items = calloc(words, sizeof(char *));
    options->definitions.items = calloc(words, sizeof(char *));
    options->search_folders.items = calloc(words, sizeof(char *));
    options->frames = calloc(characters, sizeof(render_frames));
    return options->operands.items && options->outputs.items && options->definitions.items &&
           options->search_folders.items && options->frames;
}

render_status options_parse(Options *options, int argc, char **argv)
{
    *options = (Options){.action = ACTION_RENDER,
                         .last_shown = RENDER_MESSAGE_INFO,
                         .config = {.struct_size = sizeof(render_config)},
                         .render = {.struct_size = sizeof(render_options)},
                         .files = {.struct_size = sizeof(render_files),
                                   .stream = stdout,
                                   .checkpoint_seconds = USUAL_CHECKPOINT_SECONDS}};
    if (!allocate_lists(options, argc, argv)) {
        complain("out of memory");
        return RENDER_MACHINE;
    }
    if (!apply_options(options, argc, argv) || !check_operands(options)) {
        return RENDER_BAD_ARGUMENT;
    }
    options->files.outputs = options->outputs.items;
    options->files.output_count = options->outputs.count;
    options->files.frames = options->frames;
    return RENDER_OK;
}

void options_free(Options *options)
{
    free(options->operands.items);
    free(options->outputs.items);
    free(options->definitions.items);
    free(options->search_folders.items);
    free(options->frames);
}
