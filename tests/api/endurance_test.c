/* One renderer through a thousand scenes and failures of every kind, and two on two threads. */
#include <dirent.h>
#include <pthread.h>
#include <stb_image_write.h>
#include <sys/stat.h>
#include <unistd.h>

#include "kernels/sampling/hash.h"
#include "src/base/text.h"
#include "tests/api/client.h"
#include "tests/support/failing_memory.h"

#define PICK(seed, salt, choices) (choices)[hash_with(seed, salt) % COUNT_OF(choices)]

static const char *const INTEGRATORS[] = {"", "", "path { bounces = 2 }", "whitted {}",
                                          "photon { photons = 200 }"};
static const char *const FILMS[] = {"", "aovs = [\"depth\", \"normal\"]", "transparent = true",
                                    "aovs = [\"cryptomatte\"]", "filter = \"box\""};
static const char *const MATERIALS[] = {"diffuse {}", "metal { roughness = 0.3 }", "glass {}",
                                        "plastic { color = map }", "principled { opacity = 0.5 }"};
static const char *const SHAPES[] = {
    "sphere { material = m }",
    "mesh { file = \"a.obj\" }",
    "mesh { file = \"a.obj\"; emission = map }",
    "box { material = m; rotate = [10, 20, 0] } mesh { file = \"a.obj\"; scale = 2 }",
    "let b = box { material = m } for (i in range(5)) { instance { of = b; translate = i - 2 } }",
    "mesh { positions = [[0, 0, 0], [x, 0, 0], [0, 1, 0]]; faces = [[0, 1, 2]]; emission = 2 }"};
static const char *const LIGHTS[] = {"sun {}", "environment { color = map }", "environment {}",
                                     "point_light { position = [x, 2, 3]; intensity = 9 }"};
static const char *const FAULTS[] = {
    "sphere {",
    "sphere { radius = \"big\" }",
    "mesh { file = \"none.obj\" }",
    "mesh { file = \"bad.obj\" }",
    "sphere { material = diffuse { color = image { file = \"bad.obj\" } } }",
    "box { translate = 1e20 }"};

/* Writes without the scratch folder's functions, whose retained strings would count as growth. */
static void write_text(const char *folder, const char *name, char *text)
{
    char *path = format_text("%s/%s", folder, name);
    FILE *file = fopen(path, "w");
    cr_assert(file && fputs(text, file) >= 0 && fclose(file) == 0);
    release(path);
    release(text);
}

static void write_scene(const char *folder, uint32_t seed, const char *fault)
{
    write_text(folder, "a.scn",
               format_text("let x = 1 + %u / 1000\n"
                           "let map = image { file = \"a.png\" }\n"
                           "let m = %s\n"
                           "film { size = [%u, 6]; samples = 2; %s }\n"
                           "camera { position = [x, 1, 5] }\n%s\n%s\n%s\n%s\n",
                           seed, PICK(seed, 0, MATERIALS), 6 + seed % 3, PICK(seed, 1, FILMS),
                           PICK(seed, 2, INTEGRATORS), PICK(seed, 3, SHAPES), PICK(seed, 4, LIGHTS),
                           fault));
}

/* Each file changes at its own pace, and the texts keep their lengths. */
static void write_assets(const char *folder, uint32_t seed, bool writes_all)
{
    if (writes_all || seed % 7 == 0) {
        write_text(folder, "a.obj",
                   format_text("mtllib a.mtl\nv -1 -1 0\nv 1.%03u -1 0\nv 0 1 0\n"
                               "vt 0 0\nvt 1 0\nvt 0 1\nusemtl m\nf 1/1 2/2 3/3\n",
                               seed / 7));
    }
    if (writes_all || seed % 5 == 0) {
        write_text(folder, "a.mtl", format_text("newmtl m\nKd 0.%03u 0.5 0.5\n", seed / 5 * 4));
    }
    if (writes_all || seed % 11 == 0) {
        uint32_t texels[4];
        for (uint32_t i = 0; i < COUNT_OF(texels); i++) {
            texels[i] = hash_with(seed / 11, i) | 0xFF000000u;
        }
        char *path = format_text("%s/a.png", folder);
        cr_assert(stbi_write_png(path, 2, 2, 4, texels, 0));
        release(path);
    }
}

/* Keeps a copy of the inputs in a folder of the scene's own, for the command to render later. */
static char *keep_scene(uint32_t seed)
{
    char *folder = format_text("%s/%u", scratch_folder(), seed);
    cr_assert_eq(mkdir(folder, 0777), 0);
    write_scene(folder, seed, "");
    write_assets(folder, seed, true);
    char *output = format_text("%s/library.exr", folder);
    release(folder);
    return output;
}

static void expect_commands_images(int count)
{
    Run run =
        run_shell("ls -d */ | xargs -P \"$(nproc)\" -n 20 sh -c 'for f; do\n"
                  "    \"$RENDER\" -q -j 1 -d \"$DEVICE\" ${f}a.scn -o ${f}a.exr 2>/dev/null &&\n"
                  "    cmp ${f}a.exr ${f}library.exr >&2 && echo same\n"
                  "done' sh");
    cr_assert_eq(count_occurrences(run.out, "same"), count, "%s", run.err);
}

static int count_entries(const char *path)
{
    DIR *folder = opendir(path);
    cr_assert(folder);
    int count = 0;
    while (readdir(folder)) {
        count++;
    }
    closedir(folder);
    return count;
}

static void sometimes_render_a_bad_scene(render_renderer *renderer, const char *path, uint32_t seed)
{
    if (seed % 13 == 0) {
        write_scene(scratch_folder(), seed, FAULTS[seed / 13 % COUNT_OF(FAULTS)]);
        expect_status(renderer, render_and_save(renderer, path, ""), RENDER_BAD_SCENE, "error");
    }
}

/* Some scenes are bad, and some meet a failure before they are rendered. */
static void provoke_failures(render_renderer *renderer, const char *path, uint32_t seed)
{
    sometimes_render_a_bad_scene(renderer, path, seed);
    write_scene(scratch_folder(), seed, "");
    render_scene *scene = scene_of_file(path);
    render_image *image = NULL;
    if (seed % 97 == 0) {
        render_options huge = {sizeof huge, .width = 8192, .height = 8192};
        expect_status(renderer, render_to_image(renderer, scene, 1, &huge, &image), RENDER_MACHINE,
                      "B");
    }
    if (seed % 200 == 50) {
        fail_allocation_after(seed / 20);
        render_status status = render_to_image(renderer, scene, 1, NULL, &image);
        cr_assert(stop_failing_allocations());
        cr_assert_neq(status, RENDER_OK);
        cr_assert(contains(render_error(renderer), "memory"), "%s", render_error(renderer));
    }
    render_scene_free(scene);
}

/* A card's driver would otherwise load each kernel at its first use, which looks like a leak. */
static void load_kernels_at_once(void)
{
    setenv("CUDA_MODULE_LOADING", "EAGER", 1);
}

TestSuite(endurance, .init = load_kernels_at_once);

Test(endurance, a_thousand_scenes_equal_the_commands_in_flat_memory)
{
    enum { SCENES = 1000, CACHE_BYTES = 64 << 10, SLACK_BYTES = 128 << 10 };
    render_config config = test_config();
    config.cache_bytes = CACHE_BYTES;
    config.device_bytes = 512 << 20;
    render_renderer *renderer = render_renderer_create(&config);
    const char *path = scratch_path("a.scn");
    scratch_write("bad.obj", "v 0 0 0\nf 1 2 3\n");
    size_t bytes[SCENES / 200];
    int descriptors[SCENES / 200];
    for (uint32_t seed = 0; seed < SCENES; seed++) {
        write_assets(scratch_folder(), seed, false);
        provoke_failures(renderer, path, seed);
        char *output = keep_scene(seed);
        expect_ok(renderer, render_and_save(renderer, path, output));
        /* Each measurement follows the same scene, since the last one's buffers are still held. */
        if (seed % 200 == 199) {
            write_scene(scratch_folder(), 1, "");
            expect_ok(renderer, render_and_save(renderer, path, scratch_path("a.exr")));
            bytes[seed / 200] = bytes_allocated();
            descriptors[seed / 200] = count_entries("/proc/self/fd");
            cr_assert_leq(bytes[seed / 200], bytes[0] + SLACK_BYTES, "after %u scenes", seed);
            cr_assert_eq(descriptors[seed / 200], descriptors[0]);
        }
        release(output);
    }
    render_renderer_free(renderer);
    unsetenv("CUDA_MODULE_LOADING");
    expect_commands_images(SCENES);
}

/* A failed allocation clears the cache, which could hide its growth from the test above. */
Test(endurance, the_cache_keeps_to_its_budget)
{
    render_config config = test_config();
    config.cache_bytes = 64 << 10;
    render_renderer *renderer = render_renderer_create(&config);
    const char *path = scratch_path("a.scn");
    const char *output = scratch_path("a.exr");
    scratch_write("bad.obj", "v 0 0 0\nf 1 2 3\n");
    size_t settled = 0;
    for (uint32_t seed = 0; seed < 1000; seed++) {
        write_assets(scratch_folder(), seed, false);
        sometimes_render_a_bad_scene(renderer, path, seed);
        write_scene(scratch_folder(), seed % 200 == 199 ? 1 : seed, "");
        expect_ok(renderer, render_and_save(renderer, path, output));
        settled = seed == 199 ? bytes_allocated() : settled;
    }
    cr_assert_leq(bytes_allocated(), settled + 2 * config.cache_bytes);
    render_renderer_free(renderer);
}

typedef render_status Work(render_renderer *renderer, const render_scene *scene);

/* Fails the first allocation of the work, then the second, and so on until it needs no more. */
static void fail_every_allocation(Work *work, const render_scene *scene)
{
    bool has_failed = true;
    int descriptors = 0;
    for (long count = 0; has_failed; count++) {
        render_renderer *renderer = test_renderer();
        fail_allocation_after(count);
        render_status status = work(renderer, scene);
        has_failed = stop_failing_allocations();
        cr_assert(has_failed || count > 20);
        cr_assert(status == RENDER_OK || contains(render_error(renderer), "memory"),
                  "allocation %ld: %s", count, render_error(renderer));
        if (count % 16 == 0 || !has_failed) {
            expect_ok(renderer, work(renderer, scene));
        }
        render_renderer_free(renderer);
        descriptors = count == 0 ? count_entries("/proc/self/fd") : descriptors;
        cr_assert_eq(count_entries("/proc/self/fd"), descriptors, "allocation %ld", count);
    }
}

static render_status render_shard(render_renderer *renderer, const render_scene *scene)
{
    const char *outputs[] = {"shard.exr", "shard.png"};
    render_files files = {sizeof files,
                          outputs,
                          2,
                          .stats = "stats",
                          .depfile = "deps",
                          .checkpoint_seconds = 60,
                          .keep_checkpoint = true,
                          .resume = true,
                          .shard = 1,
                          .shard_count = 1};
    return render_to_files(renderer, scene, NULL, &files);
}

static render_status merge_shard(render_renderer *renderer, const render_scene *unused)
{
    (void)unused;
    const char *shard = "shard.exr";
    const char *output = "merged.exr";
    return render_merge(renderer, &shard, 1,
                        &(render_files){sizeof(render_files), &output, .output_count = 1});
}

static render_status render_in_memory(render_renderer *renderer, const render_scene *scene)
{
    render_image *image = NULL;
    render_status status = render_to_image(renderer, scene, 1, NULL, &image);
    status = status ? status : render_save_image(renderer, image, "library.exr");
    render_image_free(image);
    return status;
}

Test(endurance, any_allocation_may_fail)
{
    if (strcmp(test_device(), "cpu") != 0) {
        cr_skip_test("each failure would open the card again");
    }
    write_assets(scratch_folder(), 0, true);
    expect_success(run_shell("cp \"$ROOT/tests/package/triangle.gltf\" . &&\n"
                             "echo 'environment {}' | render - --size 8x4 -s 1 -o sky.exr"));
    render_scene *scene = scene_of_file(scratch_write(
        "a.scn", "film { size = 4; samples = 2; aovs = [\"cryptomatte\"] } print(1)\n"
                 "mesh { file = \"a.obj\"; emission = image { file = \"a.png\" } }\n"
                 "let t = mesh { file = \"triangle.gltf\" } t instance { of = t; translate = 1 }\n"
                 "environment { color = image { file = \"sky.exr\" } }"));
    expect_success(run_render("a.scn"));
    cr_assert_eq(chdir(scratch_folder()), 0);
    fail_every_allocation(render_in_memory, scene);
    fail_every_allocation(render_shard, scene);
    fail_every_allocation(merge_shard, scene);
    render_scene_free(scene);
    cr_assert(scratch_files_equal("a.exr", "library.exr"));
    cr_assert_not(contains(scratch_list("."), ".tmp"));
}

enum { SCENES_A_THREAD = 40 };

typedef struct {
    char *scenes[SCENES_A_THREAD];
    char *outputs[SCENES_A_THREAD];
    const char *bad_scene;
    int failures;
} Worker;

/* Its bad scenes' messages must name its own file, and never the other thread's. */
static void *run_worker(void *argument)
{
    Worker *worker = argument;
    render_renderer *renderer = test_renderer();
    for (int i = 0; i < SCENES_A_THREAD; i++) {
        worker->failures += render_and_save(renderer, worker->scenes[i], worker->outputs[i]) != 0;
        worker->failures += render_and_save(renderer, worker->bad_scene, "") != RENDER_BAD_SCENE;
        worker->failures += count_occurrences(render_error(renderer), "error") != 1;
        worker->failures += !contains(render_error(renderer), worker->bad_scene);
        release(worker->scenes[i]);
        release(worker->outputs[i]);
    }
    render_renderer_free(renderer);
    return NULL;
}

Test(endurance, two_renderers_run_on_two_threads)
{
    Worker workers[2] = {{.bad_scene = scratch_write("one.scn", "1")},
                         {.bad_scene = scratch_write("two.scn", "2")}};
    for (uint32_t i = 0; i < 2 * SCENES_A_THREAD; i++) {
        workers[i % 2].outputs[i / 2] = keep_scene(i);
        workers[i % 2].scenes[i / 2] = format_text("%s/%u/a.scn", scratch_folder(), i);
    }
    pthread_t threads[2];
    for (int i = 0; i < 2; i++) {
        cr_assert_eq(pthread_create(&threads[i], NULL, run_worker, &workers[i]), 0);
    }
    for (int i = 0; i < 2; i++) {
        pthread_join(threads[i], NULL);
        cr_assert_eq(workers[i].failures, 0);
    }
    expect_commands_images(2 * SCENES_A_THREAD);
}
