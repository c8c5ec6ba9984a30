#include "src/cli/options_table.h"

#include <string.h>

#include "src/base/decimal.h"
#include "src/base/memory.h"
#include "src/base/path.h"
#include "src/base/text.h"
#include "src/output/image.h"

enum { MOST_THREADS = 4096 };

static bool parse_decimal(const char *text, uint32_t least, uint32_t most, uint32_t *value)
{
    return read_decimal(&text, least, most, value) && *text == '\0';
}

static bool add_output(Options *options, const char *path)
{
    array_push(&options->request.outputs, (OutputName){.path = path});
    return image_name_is_known(path);
}

static bool add_definition(Options *options, const char *definition)
{
    array_push(&options->request.definitions, definition);
    return definition[0] != '=' && strchr(definition, '=');
}

static bool add_include_folder(Options *options, const char *folder)
{
    array_push(&options->request.include_folders, folder);
    return true;
}

static bool set_samples(Options *options, const char *text)
{
    return parse_decimal(text, 1, INT32_MAX, &options->request.overrides.samples);
}

static bool set_size(Options *options, const char *text)
{
    SceneOverrides *overrides = &options->request.overrides;
    return read_decimal(&text, 1, LONGEST_SIDE, &overrides->width) && read_character(&text, 'x') &&
           parse_decimal(text, 1, LONGEST_SIDE, &overrides->height);
}

static bool set_seed(Options *options, const char *text)
{
    options->request.overrides.has_seed = true;
    return parse_decimal(text, 0, UINT32_MAX, &options->request.overrides.seed);
}

static bool set_crop(Options *options, const char *text)
{
    Window *crop = &options->request.overrides.crop;
    return read_decimal(&text, 0, LONGEST_SIDE, &crop->x) && read_character(&text, ',') &&
           read_decimal(&text, 0, LONGEST_SIDE, &crop->y) && read_character(&text, ',') &&
           read_decimal(&text, 1, LONGEST_SIDE, &crop->width) && read_character(&text, ',') &&
           parse_decimal(text, 1, LONGEST_SIDE, &crop->height);
}

static bool set_shard(Options *options, const char *text)
{
    Shard *shard = &options->request.shard;
    return read_decimal(&text, 1, INT32_MAX, &shard->index) && read_character(&text, '/') &&
           parse_decimal(text, shard->index, INT32_MAX, &shard->count);
}

static bool set_time_limit(Options *options, const char *text)
{
    double *seconds = &options->request.time_limit;
    return read_fraction(&text, seconds) && *text == '\0' && *seconds > 0;
}

static bool set_checkpoint(Options *options, const char *text)
{
    return read_fraction(&text, &options->request.checkpoint_seconds) && *text == '\0';
}

static bool set_frames(Options *options, const char *text)
{
    options->request.frames.count = 0;
    return frame_list_parse(&options->request.frames, text);
}

static bool set_device(Options *options, const char *name)
{
    static const char CARD_PREFIX[] = "cuda:";
    DeviceChoice *device = &options->request.device;
    uint32_t index = 0;
    if (strcmp(name, "auto") == 0) {
        device->kind = DEVICE_AUTO;
    } else if (strcmp(name, "cpu") == 0) {
        device->kind = DEVICE_CPU;
    } else if (strcmp(name, "cuda") == 0 ||
               (strncmp(name, CARD_PREFIX, strlen(CARD_PREFIX)) == 0 &&
                parse_decimal(name + strlen(CARD_PREFIX), 0, INT32_MAX, &index))) {
        device->kind = DEVICE_CUDA;
    } else {
        return false;
    }
    device->index = (int)index;
    return true;
}

static bool set_threads(Options *options, const char *text)
{
    uint32_t threads = 0;
    bool is_valid = parse_decimal(text, 1, MOST_THREADS, &threads);
    options->request.device.threads = (int)threads;
    return is_valid;
}

static bool set_preview(Options *options, const char *path)
{
    options->request.preview = path;
    return image_name_is_known(path);
}

static bool names_a_file(const char *path)
{
    return *path_file_name(path) != '\0';
}

static bool set_depfile(Options *options, const char *path)
{
    options->request.depfile = path;
    return names_a_file(path);
}

static bool set_stats(Options *options, const char *path)
{
    options->request.stats = path;
    return names_a_file(path);
}

static bool ask_to_describe(Options *options, const char *node)
{
    options->action = ACTION_DESCRIBE;
    options->described_node = node;
    return true;
}

#define DEFINE_SWITCH(function, field, value)                  \
    static bool function(Options *options, const char *unused) \
    {                                                          \
        (void)unused;                                          \
        options->field = value;                                \
        return true;                                           \
    }

DEFINE_SWITCH(ask_to_check, request.check_only, true)
DEFINE_SWITCH(ask_to_resume, request.resumes, true)
DEFINE_SWITCH(keep_checkpoint, request.keeps_checkpoint, true)
DEFINE_SWITCH(ask_to_merge, action, ACTION_MERGE)
DEFINE_SWITCH(ask_for_devices, action, ACTION_LIST_DEVICES)
DEFINE_SWITCH(be_quiet, log_level, LOG_PRINT)
DEFINE_SWITCH(be_verbose, log_level, LOG_VERBOSE)
DEFINE_SWITCH(ask_for_help, action, ACTION_HELP)
DEFINE_SWITCH(ask_for_version, action, ACTION_VERSION)

#define AN_IMAGE "a name that ends in .exr or .png"
#define A_REPORT "a file's name, or - for standard output"

const Option OPTIONS[] = {
    {'o', "output", "FILE", "an .exr or .png to write; may be repeated", add_output, AN_IMAGE},
    {'D', NULL, "NAME=VALUE", "set one of the scene's params", add_definition, "NAME=VALUE"},
    {'I', NULL, "DIR", "also look here for includes and assets", add_include_folder, NULL},
    {'s', "samples", "N", "samples a pixel, instead of the film's", set_samples,
     "a whole number from 1 to 2147483647"},
    {0, "size", "WxH", "the size in pixels, instead of the film's", set_size,
     "a size such as 1920x1080, with sides from 1 to 32768"},
    {0, "seed", "N", "the noise pattern, instead of the film's", set_seed,
     "a whole number from 0 to 4294967295"},
    {0, "crop", "X,Y,W,H", "render only this region, counted from the top left", set_crop,
     "a region such as 100,50,640,360: left, top, width and height"},
    {'f', "frames", "LIST", "the frames to render: 7, 1-120, 1-120:2 or 1,5,9", set_frames,
     "frames such as 7, 1-120, 1-120:2 or 1,5,9"},
    {'d', "device", "NAME", "auto (the default), cpu, cuda or cuda:N", set_device,
     "auto, cpu, cuda or cuda:N"},
    {'j', "threads", "N", "CPU threads; by default, all that are available", set_threads,
     "a whole number from 1 to 4096"},
    {0, "time-limit", "SECONDS", "finish each frame with the samples it has by then",
     set_time_limit, "a number of seconds above 0, such as 90 or 0.5"},
    {0, "checkpoint", "SECONDS", "how often to save OUTPUT.checkpoint (60); 0 is never",
     set_checkpoint, "a number of seconds, such as 60 or 0.5"},
    {0, "resume", NULL, "go on from the checkpoint, and skip finished frames", ask_to_resume, NULL},
    {0, "keep-checkpoint", NULL, "leave a checkpoint, to add samples later", keep_checkpoint, NULL},
    {0, "shard", "I/N", "render share I of N of the samples, for --merge", set_shard,
     "a share such as 3/8, from 1/8 to 8/8"},
    {0, "merge", NULL, "merge shards into the finished image", ask_to_merge, NULL},
    {0, "preview", "FILE", "keep this .exr or .png up to date while rendering", set_preview,
     AN_IMAGE},
    {0, "depfile", "FILE", "write make rules that name every file read", set_depfile, A_REPORT},
    {0, "stats", "FILE", "write a line of JSON a frame; - is standard output", set_stats, A_REPORT},
    {0, "check", NULL, "load the scene and list its meshes, without rendering", ask_to_check, NULL},
    {0, "describe", "[NODE]", "list the node types, or the properties of one", ask_to_describe,
     NULL},
    {0, "list-devices", NULL, "list the devices that can render", ask_for_devices, NULL},
    {'q', "quiet", NULL, "show only warnings and errors", be_quiet, NULL},
    {'v', "verbose", NULL, "also show what each frame cost", be_verbose, NULL},
    {'h', "help", NULL, "show this text", ask_for_help, NULL},
    {0, "version", NULL, "show the version", ask_for_version, NULL},
};
const size_t OPTION_COUNT = COUNT_OF(OPTIONS);

bool option_suits_merge(const Option *option)
{
    return option->apply == ask_to_merge || option->apply == add_output ||
           option->apply == set_device || option->apply == set_threads ||
           option->apply == be_quiet || option->apply == be_verbose;
}

static void print_option(FILE *stream, const Option *option)
{
    Text usage = {0};
    if (option->letter) {
        text_append(&usage, "-%c%s", option->letter, option->name ? ", " : "");
    } else {
        text_append(&usage, "    ");
    }
    if (option->name) {
        text_append(&usage, "--%s", option->name);
    }
    if (option->argument) {
        text_append(&usage, " %s", option->argument);
    }
    fprintf(stream, "  %-25s %s\n", usage.items, option->help);
    array_free(&usage);
}

void print_help(FILE *stream)
{
    fputs("usage: render [options] scene.scn\n"
          "       render --merge -o image.exr shard.exr...\n"
          "Renders scene.scn to scene.exr. The scene - is standard input.\n\n",
          stream);
    for (size_t i = 0; i < OPTION_COUNT; i++) {
        print_option(stream, &OPTIONS[i]);
    }
    fputs("\nIn an output's name, %04d (or ####, with --frames) becomes the frame's number.\n"
          "Exit status: 0 done, 1 bad scene, 2 bad command line, 3 the machine failed.\n"
          "The manual is render(1), and scn(5) for the scene language.\n",
          stream);
}
