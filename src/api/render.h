/* librender: a physically based renderer for NVIDIA cards and the CPU. render(3) is its manual.
 *
 * The library never exits, prints, handles a signal or changes the environment. */
#ifndef RENDER_H
#define RENDER_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

#ifdef __cplusplus
extern "C" {
#endif

#pragma GCC visibility push(default)

/* The first four are the exit codes of render(1). */
typedef enum render_status {
    RENDER_OK = 0,
    RENDER_BAD_SCENE = 1,    /* the scene or an asset is wrong, or past a limit */
    RENDER_BAD_ARGUMENT = 2, /* the call is wrong, or a param that it sets */
    RENDER_MACHINE = 3,      /* no such device, out of memory, cannot write */
    RENDER_CANCELLED = 4,
} render_status;

/* Scenes
 *
 * A scene is a list of files, texts and nodes, which together mean what one file would that
 * included each file and held the rest. Files are read when the scene is rendered. Every string and
 * array is copied. A scene keeps its first failure: later calls on it and its nodes do nothing and
 * give that status, and so does rendering it. A NULL scene or node stands for a lack of memory. */

typedef struct render_scene render_scene;
typedef struct render_node render_node;

render_scene *render_scene_create(void);
void render_scene_free(render_scene *scene);

/* The path "-" is standard input. If a scene's first part is a mesh or point file, it stands for
 * that model in a studio, framed and lit. A .pbrt or .xml file is a scene of pbrt or Mitsuba. */
render_status render_scene_add_file(render_scene *scene, const char *path);

/* Messages call the text by `name`, and the files that it names are looked for beside that. */
render_status render_scene_add_text(render_scene *scene, const char *name, const char *text);

render_status render_scene_add_node(render_scene *scene, render_node *node);

/* As -D and -I do. */
render_status render_scene_set_param(render_scene *scene, const char *name, const char *value);
render_status render_scene_add_search_folder(render_scene *scene, const char *folder);

/* Sets params from a JSON object, as a line of --jobs does: a string stays a string. These override
 * those of render_scene_set_param. */
render_status render_scene_set_params(render_scene *scene, const char *json);

/* Sets a param to a node, such as a material. It ranks with those of render_scene_set_params. */
render_status render_scene_set_param_node(render_scene *scene, const char *name, render_node *node);

/* The message of the scene's failure, or "". */
const char *render_scene_error(const render_scene *scene);

/* Nodes
 *
 * Types and properties are those of scn(5). A node belongs to its scene. It is checked, and can no
 * longer change, once it has been added to the scene or given to another node. */

typedef enum render_number_type {
    RENDER_FLOAT32,
    RENDER_FLOAT64,
    RENDER_INT32,
    RENDER_UINT32,
    RENDER_INT64,
} render_number_type;

render_node *render_node_create(render_scene *scene, const char *type);

render_status render_set_number(render_node *node, const char *property, double number);
render_status render_set_bool(render_node *node, const char *property, bool truth);
render_status render_set_string(render_node *node, const char *property, const char *text);
render_status render_set_node(render_node *node, const char *property, render_node *value);
render_status render_set_vector(render_node *node, const char *property, double x, double y,
                                double z);

/* A list of `rows` lists of `columns` numbers each; or, if `columns` is 0, of `rows` numbers. */
render_status render_set_array(render_node *node, const char *property, render_number_type type,
                               const void *numbers, size_t rows, size_t columns);

/* A list of `rows` lists, of which list i takes the next lengths[i] numbers. */
render_status render_set_ragged_array(render_node *node, const char *property,
                                      render_number_type type, const void *numbers, size_t rows,
                                      const uint32_t *lengths);

render_status render_set_strings(render_node *node, const char *property, const char *const *texts,
                                 size_t count);

/* A list of textures, such as a ramp's `colors`. */
render_status render_set_nodes(render_node *node, const char *property, render_node *const *values,
                               size_t count);

typedef enum render_pixel_type {
    RENDER_PIXELS_UINT8,
    RENDER_PIXELS_UINT16,
    RENDER_PIXELS_FLOAT32,
} render_pixel_type;

/* An image's `pixels`, as [height][width][channels] from the top, with 1 to 4 channels. */
render_status render_set_pixels(render_node *node, const char *property, render_pixel_type type,
                                const void *values, size_t height, size_t width, size_t channels);

/* A list of [name, node] pairs, such as a mesh's `materials`. */
render_status render_set_named_nodes(render_node *node, const char *property,
                                     const char *const *names, render_node *const *values,
                                     size_t count);

render_status render_add_child(render_node *group, render_node *child);

/* Renderers
 *
 * A renderer owns a device and a cache, and lives across any number of scenes. It takes one call at
 * a time, from any thread, and stays usable after a failure.
 *
 * A struct that the caller fills starts with its own size, so that later releases can add fields.
 * Zero is the default of every other field, and a NULL pointer gives all the defaults. */

typedef struct render_renderer render_renderer;

typedef enum render_device_kind {
    RENDER_DEVICE_AUTO, /* a card if there is one, else the CPU */
    RENDER_DEVICE_CPU,
    RENDER_DEVICE_CUDA,
} render_device_kind;

typedef enum render_message_kind {
    RENDER_MESSAGE_ERROR,
    RENDER_MESSAGE_WARNING,
    RENDER_MESSAGE_PRINT,   /* from the scene's own `print` */
    RENDER_MESSAGE_INFO,    /* what -q hides */
    RENDER_MESSAGE_VERBOSE, /* what -v shows */
} render_message_kind;

typedef struct render_progress {
    int frame;
    uint32_t samples_done; /* of that frame */
    uint32_t samples;
    double fraction; /* of all the frames */
    double seconds;  /* since sampling began */
    double seconds_left;
    const char *text; /* such as "25%, 1 min 30 s left, 16/64 samples" */

    /* With a list of jobs, these take the place of the first three. */
    uint64_t jobs_done; /* those that failed or were skipped too */
    uint64_t jobs_failed;
    uint64_t job_count; /* 0 if the list is a stream, and then so are the fraction and time left */
} render_progress;

typedef struct render_config {
    size_t struct_size;
    render_device_kind device;
    int card;            /* its index, counted from 0 */
    int threads;         /* on the host; 0 is all that are available */
    bool color;          /* messages may hold a terminal's colour codes */
    size_t cache_bytes;  /* kept for what the current scene does not use */
    size_t device_bytes; /* the most to take of the device's memory */

    /* Callbacks run on the renderer's threads, one at a time, and must not call the renderer. */
    void *user;
    void (*message)(void *user, render_message_kind kind, const char *lines);
    void (*progress)(void *user, const render_progress *progress);
    bool (*is_cancelled)(void *user);
    /* Called when the render gains, or no longer has, samples that cancelling would save. */
    void (*unsaved_work)(void *user, bool has_some);

    bool strict; /* any warning fails the call, with RENDER_BAD_SCENE */
} render_config;

/* An `is_cancelled` for a `user` that points at a bool, which any thread may set. */
bool render_is_flag_set(void *flag);

/* NULL if memory runs out. The device is opened by the first render. */
render_renderer *render_renderer_create(const render_config *config);
void render_renderer_free(render_renderer *renderer);

/* The message of the last call's failure, as the command would print it, or "". */
const char *render_error(const render_renderer *renderer);

/* Settings of any render, named after the command's options. New fields must go at the end.
 * NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding) */
typedef struct render_options {
    size_t struct_size;
    uint32_t width;
    uint32_t height;
    uint32_t samples;
    bool has_seed;
    uint32_t seed;
    uint32_t crop_x;
    uint32_t crop_y;
    uint32_t crop_width;
    uint32_t crop_height;
    double time_limit;   /* in seconds, for each frame */
    const char *cameras; /* the path of a transforms.json, whose views replace the scene's */
    bool keep_on_card;   /* for render_to_image: an image that a card renders stays in its memory */
} render_options;

enum { RENDER_MAX_SIDE = 32768, RENDER_MAX_THREADS = 4096 };

/* Images in memory
 *
 * An image has layers, such as "rgba" and "depth". It does not depend on its renderer or scene. */

typedef struct render_image render_image;

typedef enum render_memory { RENDER_ON_HOST, RENDER_ON_CARD } render_memory;

/* Sets *image, to NULL on failure. The command's default frame is 1. */
render_status render_to_image(render_renderer *renderer, const render_scene *scene, int frame,
                              const render_options *options, render_image **image);
void render_image_free(render_image *image);

/* The image's size in pixels, which is that of the crop if there is one. */
size_t render_image_width(const render_image *image);
size_t render_image_height(const render_image *image);

/* 1 if the scene has no views. */
size_t render_image_views(const render_image *image);

/* Gives a view's matrix, row by row, and its fx, fy, cx and cy. False past the last view. */
bool render_image_camera(const render_image *image, size_t view, double camera_to_world[16],
                         double intrinsics[4]);

/* The name of a layer, counted from 0; NULL past the last. */
const char *render_image_layer(const render_image *image, size_t index);

/* 0 if there is no such layer. */
size_t render_image_channels(const render_image *image, const char *layer);

/* The line of JSON that --stats would write. */
const char *render_image_stats(const render_image *image);

/* The index of the card that holds the image, or -1 if the host does. */
int render_image_card(const render_image *image);

/* The image's own floats there, as [views][height][width][channels] from the top, or NULL if there
 * is no such layer. They last until render_image_free, which waits for all work on that card. */
const float *render_image_pixels(const render_image *image, const char *layer);

/* Copies those to `pixels`, which has room for `count` floats. */
render_status render_read_layer(render_renderer *renderer, const render_image *image,
                                const char *layer, render_memory memory, float *pixels,
                                size_t count);

/* Writes the files that the command would have; the path may have "{view}" in it. */
render_status render_save_image(render_renderer *renderer, const render_image *image,
                                const char *path);

/* The same for several paths at once, so that a transforms.json can list the images. */
render_status render_save_images(render_renderer *renderer, const render_image *image,
                                 const char *const *paths, size_t count);

/* Images in files */

/* `count` frames: first, first + step, and so on. */
typedef struct render_frames {
    uint32_t first;
    uint32_t step;
    uint32_t count;
} render_frames;

/* Settings of a render to files, named after the command's options. */
typedef struct render_files {
    size_t struct_size;
    const char *const *outputs;
    size_t output_count;
    const render_frames *frames; /* without any, frame 1 */
    size_t frames_count;
    const char *preview;
    const char *stats;
    const char *depfile;
    FILE *stream;              /* takes stats or a depfile named "-", and a check's listing */
    double checkpoint_seconds; /* 0 is never */
    bool keep_checkpoint;
    bool resume;
    uint32_t shard; /* from 1 */
    uint32_t shard_count;
    bool literal_outputs; /* "%04d", "####" and braces in the outputs stand for nothing */
    const char *jobs;     /* the path of a list, with a JSON object of params on each line */
    bool keep_going;
    uint32_t part; /* from 1 */
    uint32_t part_count;
} render_files;

render_status render_to_files(render_renderer *renderer, const render_scene *scene,
                              const render_options *options, const render_files *files);

/* Loads the scene without opening the device, as --check does. */
render_status render_check(render_renderer *renderer, const render_scene *scene,
                           const render_options *options, const render_files *files);

/* Writes one frame of the scene as a .scn, with its large meshes and its pixels beside it, as
 * --convert does. The options' size, samples and seed go into its film. */
render_status render_convert(render_renderer *renderer, const render_scene *scene, int frame,
                             const render_options *options, const char *path);

/* Merges shards into the outputs of `files`, as --merge does. */
render_status render_merge(render_renderer *renderer, const char *const *shards, size_t shard_count,
                           const render_files *files);

/* Whether the name ends as that of an output: an image, or a camera file. */
bool render_can_write(const char *path);

/* For a process that is about to end: removes every renderer's unfinished files, and stops any
 * thread that would begin or finish one. Call it once at most, and not from a signal handler. */
void render_abandon_files(void);

/* About the library */

/* Such as "render 0.1.0". */
const char *render_version(void);

/* The suffixes of mesh and point files, such as ".glb", counted from 0; NULL past the last. Letter
 * case does not matter, and ".gz" may follow. */
const char *render_mesh_suffix(size_t index);

/* Lists the node types, or the properties of `type`, as --describe does. */
render_status render_describe(render_renderer *renderer, const char *type, FILE *stream);

typedef struct render_type_info {
    const char *name;
    const char *summary;
    bool has_children;
} render_type_info;

/* A node type, counted from 0. False past the last. */
bool render_get_type(size_t index, render_type_info *info);

/* The ways in which a property can be given. */
typedef enum render_form {
    RENDER_FORM_NUMBER = 1 << 0,
    RENDER_FORM_INTEGER = 1 << 1,
    RENDER_FORM_BOOL = 1 << 2,
    RENDER_FORM_STRING = 1 << 3,
    RENDER_FORM_FILE = 1 << 4,   /* a string that is a path */
    RENDER_FORM_VECTOR = 1 << 5, /* a list of a few numbers */
    RENDER_FORM_MATRIX = 1 << 6, /* a list of 16, row by row */
    RENDER_FORM_ROWS = 1 << 7,   /* a list of any number of lists */
    RENDER_FORM_PIXELS = 1 << 8,
    RENDER_FORM_STRINGS = 1 << 9,
    RENDER_FORM_NODE = 1 << 10,
    RENDER_FORM_NODES = 1 << 11,
    RENDER_FORM_NAMED_NODES = 1 << 12,
} render_form;

typedef struct render_property_info {
    const char *name;
    const char *summary;
    unsigned forms;             /* bits of render_form */
    const char *const *choices; /* the only strings that it takes, ending in NULL; or NULL */
    char takes[512];            /* such as "a number, from 0 to 1" */
    char unset[512];            /* its default, or what happens without it */
} render_property_info;

/* A property of that type, counted from 0. False past the last. */
bool render_get_property(const char *type, size_t index, render_property_info *info);

typedef struct render_device {
    char name[32];         /* "cpu" or "cuda:0" */
    char description[320]; /* "16 threads" or "NVIDIA H200, sm_90, 150 GB" */
} render_device;

/* Index 0 is the CPU, and the cards follow. False past the last. */
bool render_get_device(render_renderer *renderer, int index, render_device *device);

/* Puts '?' for whatever in the text could drive a terminal, as the library's messages do. */
void render_make_printable(char *text);

#pragma GCC visibility pop

#ifdef __cplusplus
}
#endif

#endif
