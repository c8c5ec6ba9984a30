#include "src/cli/options_table.h"

#include <assert.h>
#include <string.h>

#include "src/cli/decimal.h"

static bool parse_decimal(const char *text, uint32_t least, uint32_t most, uint32_t *value)
{
    return read_decimal(&text, least, most, value) && *text == '\0';
}

static bool add_output(Options *options, const char *path)
{
    strings_add(&options->outputs, path);
    return render_can_write(path);
}

static bool add_definition(Options *options, const char *definition)
{
    strings_add(&options->definitions, definition);
    return definition[0] != '=' && strchr(definition, '=');
}

static bool add_search_folder(Options *options, const char *folder)
{
    strings_add(&options->search_folders, folder);
    return true;
}

static bool set_samples(Options *options, const char *text)
{
    return parse_decimal(text, 1, INT32_MAX, &options->render.samples);
}

static bool set_size(Options *options, const char *text)
{
    render_options *render = &options->render;
    return read_decimal(&text, 1, RENDER_MAX_SIDE, &render->width) && read_character(&text, 'x') &&
           parse_decimal(text, 1, RENDER_MAX_SIDE, &render->height);
}

static bool set_seed(Options *options, const char *text)
{
    options->render.has_seed = true;
    return parse_decimal(text, 0, UINT32_MAX, &options->render.seed);
}

static bool set_crop(Options *options, const char *text)
{
    render_options *render = &options->render;
    return read_decimal(&text, 0, RENDER_MAX_SIDE, &render->crop_x) && read_character(&text, ',') &&
           read_decimal(&text, 0, RENDER_MAX_SIDE, &render->crop_y) && read_character(&text, ',') &&
           read_decimal(&text, 1, RENDER_MAX_SIDE, &render->crop_width) &&
           read_character(&text, ',') &&
           parse_decimal(text, 1, RENDER_MAX_SIDE, &render->crop_height);
}

/* "3/8". */
static bool parse_share(const char *text, uint32_t *index, uint32_t *count)
{
    return read_decimal(&text, 1, INT32_MAX, index) && read_character(&text, '/') &&
           parse_decimal(text, *index, INT32_MAX, count);
}

static bool set_shard(Options *options, const char *text)
{
    return parse_share(text, &options->files.shard, &options->files.shard_count);
}

static bool set_part(Options *options, const char *text)
{
    return parse_share(text, &options->files.part, &options->files.part_count);
}

static bool set_time_limit(Options *options, const char *text)
{
    double *seconds = &options->render.time_limit;
    return read_fraction(&text, seconds) && *text == '\0' && *seconds > 0;
}

static bool set_checkpoint(Options *options, const char *text)
{
    return read_fraction(&text, &options->files.checkpoint_seconds) && *text == '\0';
}

/* "7", "1-120" or "1-120:2". */
static bool read_frame_range(const char **text, render_frames *range)
{
    *range = (render_frames){.step = 1, .count = 1};
    if (!read_decimal(text, 0, INT_MAX, &range->first)) {
        return false;
    }
    if (!read_character(text, '-')) {
        return true;
    }
    uint32_t last = 0;
    if (!read_decimal(text, range->first, INT_MAX, &last)) {
        return false;
    }
    if (read_character(text, ':') && !read_decimal(text, 1, INT_MAX, &range->step)) {
        return false;
    }
    range->count = (last - range->first) / range->step + 1;
    return true;
}

static bool set_frames(Options *options, const char *text)
{
    options->files.frames_count = 0;
    do {
        if (!read_frame_range(&text, &options->frames[options->files.frames_count++])) {
            return false;
        }
    } while (read_character(&text, ','));
    return *text == '\0';
}

static bool set_device(Options *options, const char *name)
{
    static const char CARD_PREFIX[] = "cuda:";
    render_config *config = &options->config;
    uint32_t index = 0;
    if (strcmp(name, "auto") == 0) {
        config->device = RENDER_DEVICE_AUTO;
    } else if (strcmp(name, "cpu") == 0) {
        config->device = RENDER_DEVICE_CPU;
    } else if (strcmp(name, "cuda") == 0 ||
               (strncmp(name, CARD_PREFIX, strlen(CARD_PREFIX)) == 0 &&
                parse_decimal(name + strlen(CARD_PREFIX), 0, INT32_MAX, &index))) {
        config->device = RENDER_DEVICE_CUDA;
    } else {
        return false;
    }
    config->card = (int)index;
    return true;
}

static bool set_threads(Options *options, const char *text)
{
    uint32_t threads = 0;
    bool is_valid = parse_decimal(text, 1, RENDER_MAX_THREADS, &threads);
    options->config.threads = (int)threads;
    return is_valid;
}

static bool set_cameras(Options *options, const char *path)
{
    options->render.cameras = path;
    return true;
}

static bool set_preview(Options *options, const char *path)
{
    options->files.preview = path;
    return render_can_write(path);
}

static bool names_a_file(const char *path)
{
    return *basename(path) != '\0';
}

static bool set_depfile(Options *options, const char *path)
{
    options->files.depfile = path;
    return names_a_file(path);
}

static bool set_stats(Options *options, const char *path)
{
    options->files.stats = path;
    return names_a_file(path);
}

static bool set_jobs(Options *options, const char *path)
{
    options->files.jobs = path;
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

DEFINE_SWITCH(ask_to_check, check_only, true)
DEFINE_SWITCH(ask_to_resume, files.resume, true)
DEFINE_SWITCH(keep_checkpoint, files.keep_checkpoint, true)
DEFINE_SWITCH(keep_going, files.keep_going, true)
DEFINE_SWITCH(be_strict, config.strict, true)
DEFINE_SWITCH(ask_to_merge, action, ACTION_MERGE)
DEFINE_SWITCH(ask_for_devices, action, ACTION_LIST_DEVICES)
DEFINE_SWITCH(be_quiet, last_shown, RENDER_MESSAGE_PRINT)
DEFINE_SWITCH(be_verbose, last_shown, RENDER_MESSAGE_VERBOSE)
DEFINE_SWITCH(ask_for_help, action, ACTION_HELP)
DEFINE_SWITCH(ask_for_version, action, ACTION_VERSION)

#define AN_IMAGE "a name that ends in .exr, .png, .jpg or .npz"
#define A_SHARE "a share such as 3/8, from 1/8 to 8/8"
#define A_REPORT "a file's name, or - for standard output"

const Option OPTIONS[] = {
    {'o', "output", "FILE", "an .exr, .png, .jpg, .npz or .json to write; may be repeated",
     add_output, AN_IMAGE ", or in .json for cameras"},
    {'D', NULL, "NAME=VALUE", "set one of the scene's params", add_definition, "NAME=VALUE"},
    {'I', NULL, "DIR", "also look here for includes and assets", add_search_folder, NULL},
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
    {0, "cameras", "FILE", "take the views from this transforms.json", set_cameras, NULL},
    {0, "jobs", "FILE", "render once for each line, a JSON object of params", set_jobs,
     "a file's name, or - for standard input"},
    {0, "keep-going", NULL, "go on after a job or a frame that fails", keep_going, NULL},
    {0, "part", "I/N", "only every Nth job, or else frame, from the Ith", set_part, A_SHARE},
    {'d', "device", "NAME", "auto (the default), cpu, cuda or cuda:N", set_device,
     "auto, cpu, cuda or cuda:N"},
    {'j', "threads", "N", "CPU threads; by default, all that are available", set_threads,
     "a whole number from 1 to 4096"},
    {0, "time-limit", "SECONDS", "finish each frame with the samples it has by then",
     set_time_limit, "a number of seconds above 0, such as 90 or 0.5"},
    {0, "checkpoint", "SECONDS", "how often to save OUTPUT.checkpoint (60); 0 is never",
     set_checkpoint, "a number of seconds, such as 60 or 0.5"},
    {0, "resume", NULL, "go on from checkpoints; skip finished frames and jobs", ask_to_resume,
     NULL},
    {0, "keep-checkpoint", NULL, "leave a checkpoint, to add samples later", keep_checkpoint, NULL},
    {0, "shard", "I/N", "render share I of N of the samples, for --merge", set_shard, A_SHARE},
    {0, "merge", NULL, "merge shards into the finished image", ask_to_merge, NULL},
    {0, "preview", "FILE", "keep this image up to date while rendering", set_preview, AN_IMAGE},
    {0, "depfile", "FILE", "write make rules that name every file read", set_depfile, A_REPORT},
    {0, "stats", "FILE", "write a line of JSON a frame; - is standard output", set_stats, A_REPORT},
    {0, "check", NULL, "load the scene and list its meshes, without rendering", ask_to_check, NULL},
    {0, "strict", NULL, "fail on any warning, and write no image", be_strict, NULL},
    {0, "describe", "[NODE]", "list the node types, or the properties of one", ask_to_describe,
     NULL},
    {0, "list-devices", NULL, "list the devices that can render", ask_for_devices, NULL},
    {'q', "quiet", NULL, "show only warnings and errors", be_quiet, NULL},
    {'v', "verbose", NULL, "also show what each frame cost", be_verbose, NULL},
    {'h', "help", NULL, "show this text", ask_for_help, NULL},
    {0, "version", NULL, "show the version", ask_for_version, NULL},
};
const size_t OPTION_COUNT = sizeof OPTIONS / sizeof *OPTIONS;
static_assert(sizeof OPTIONS <= MAX_OPTIONS * sizeof *OPTIONS, "raise MAX_OPTIONS");

bool option_suits_merge(const Option *option)
{
    return option->apply == ask_to_merge || option->apply == add_output ||
           option->apply == set_device || option->apply == set_threads ||
           option->apply == be_strict || option->apply == be_quiet || option->apply == be_verbose;
}

static void print_option(FILE *stream, const Option *option)
{
    char letter[8] = "    ";
    if (option->letter) {
        snprintf(letter, sizeof letter, "-%c%s", option->letter, option->name ? ", " : "");
    }
    char usage[64];
    snprintf(usage, sizeof usage, "%s%s%s %s", letter, option->name ? "--" : "",
             option->name ? option->name : "", option->argument ? option->argument : "");
    fprintf(stream, "  %-26s%s\n", usage, option->help);
}

void print_help(FILE *stream)
{
    fputs("usage: render [options] scene.scn\n"
          "       render [options] model.glb\n"
          "       render --merge -o image.exr shard.exr...\n"
          "Renders scene.scn to scene.exr. The scene - is standard input.\n"
          "A model is framed and lit:",
          stream);
    for (size_t i = 0; render_mesh_suffix(i); i++) {
        fprintf(stream, " %s", render_mesh_suffix(i));
    }
    fputs("\n\n", stream);
    for (size_t i = 0; i < OPTION_COUNT; i++) {
        print_option(stream, &OPTIONS[i]);
    }
    fputs(
        "\nIn an output's name, %04d (or ####, with --frames) becomes the frame's number.\n"
        "{view} becomes the view's, and with --jobs, {job} the line's and {NAME} a param's value.\n"
        "Exit status: 0 done, 1 bad scene, 2 bad command line, 3 the machine failed.\n"
        "The manual is render(1), and scn(5) for the scene language.\n",
        stream);
}
