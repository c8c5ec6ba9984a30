/* Films made by hand, written as .npz and read back by libzip. */
#include "src/output/npz.h"

#include <criterion/criterion.h>
#include <zip.h>

#include "src/base/memory.h"
#include "tests/support/scratch.h"

typedef struct {
    char header[256];
    float values[512];
    size_t count;
} Array;

static zip_t *open_archive(const char *name)
{
    int code = 0;
    zip_t *archive = zip_open(scratch_path(name), ZIP_RDONLY | ZIP_CHECKCONS, &code);
    cr_assert_not_null(archive, "libzip's error is %d", code);
    return archive;
}

/* libzip checks the CRC as it reaches a member's end. */
static Array read_array(const char *name, const char *member, const char *shape)
{
    zip_t *archive = open_archive(name);
    zip_file_t *file = zip_fopen(archive, member, 0);
    cr_assert_not_null(file, "no %s", member);
    Array array = {0};
    uint8_t start[10];
    cr_assert_eq(zip_fread(file, start, sizeof start), 10);
    cr_assert_arr_eq(start, "\x93NUMPY\1\0", 8);
    int length = start[8] | start[9] << 8;
    cr_assert(length < 256 && (10 + length) % 64 == 0);
    cr_assert_eq(zip_fread(file, array.header, length), length);
    char *expected = format_text("{'descr': '<f4', 'fortran_order': False, 'shape': %s, }", shape);
    cr_assert(strstr(array.header, expected) == array.header, "%s", array.header);
    cr_assert_eq(array.header[length - 1], '\n');
    array.count = (size_t)zip_fread(file, array.values, sizeof array.values) / sizeof(float);
    cr_assert_eq(zip_fread(file, start, 1), 0);
    cr_assert_eq(zip_fclose(file), 0);
    zip_discard(archive);
    release(expected);
    return array;
}

static const FilmSettings SETTINGS = {
    .width = 8, .height = 6, .window = {1, 2, 3, 2}, .aovs = AOV_DEPTH};
static const Fingerprint FINGERPRINT = {.frame = 3, .width = 8, .height = 6, .crop = {1, 2, 3, 2}};

static void add_view(NpzWriter *writer, Image *image, Film *film, int view)
{
    for (int i = 0; i < 6; i++) {
        film->sums[3 * i + 1] = film->samples * (1e5 * view + i); /* past a half's range */
        film->centers[i].depth = (float)(10 * view + i);
    }
    image->camera = (ImageCamera){.to_world = {[3] = view, [15] = 1}, {20 + view, 30, 4, 3}};
    npz_add(writer, image);
}

typedef struct {
    uint32_t samples;
    bool has_converged;
} Progress;

static void write_views(const char *name, const Progress views[3])
{
    Film film = film_create(&SETTINGS);
    Image image = {.film = &film, .fingerprint = FINGERPRINT};
    Error error;
    NpzWriter *writer = npz_begin(scratch_path(name), &image, 3, &error);
    cr_assert_not_null(writer, "%s", error.message);
    for (int i = 0; i < 3; i++) {
        film.samples = views[i].samples;
        image.has_converged = views[i].has_converged;
        add_view(writer, &image, &film, i);
    }
    cr_assert(npz_finish(writer, &error), "%s", error.message);
    film_free(&film);
}

static const Progress FINISHED[] = {{4, false}, {4, false}, {4, false}};

Test(npz, has_every_view_of_every_layer)
{
    write_views("a.npz", FINISHED);
    Array rgba = read_array("a.npz", "rgba.npy", "(3, 2, 3, 4)");
    Array depth = read_array("a.npz", "depth.npy", "(3, 2, 3, 1)");
    cr_assert(rgba.count == 72 && depth.count == 18);
    for (int i = 0; i < 18; i++) {
        int view = i / 6;
        cr_assert_eq(rgba.values[4 * i + 1], 100000 * view + i % 6);
        cr_assert_eq(rgba.values[4 * i + 3], 1);
        cr_assert_eq(depth.values[i], 10 * view + i % 6);
    }
    zip_t *archive = open_archive("a.npz");
    cr_assert_eq(zip_get_num_entries(archive, 0), 4);
    zip_discard(archive);
}

Test(npz, has_the_cameras_of_the_cropped_pictures)
{
    write_views("a.npz", FINISHED);
    Array poses = read_array("a.npz", "camera_to_world.npy", "(3, 4, 4)");
    cr_assert(poses.count == 48 && poses.values[32 + 3] == 2 && poses.values[47] == 1);
    Array intrinsics = read_array("a.npz", "intrinsics.npy", "(3, 4)");
    const float expected[] = {20, 30, 3, 1, 21, 30, 3, 1, 22, 30, 3, 1};
    cr_assert_arr_eq(intrinsics.values, expected, sizeof expected);
}

Test(npz, gives_a_transient_film_an_axis_for_its_bins)
{
    Film film = film_create(&(FilmSettings){2, 1, .bins = {.count = 5, .width = 1}});
    film.samples = 1;
    film.bin_unit = 0.5;
    film.bins[3 * (5 + 1) + 3 * 4 + 2] = 7;
    Error error;
    cr_assert(image_write(scratch_path("a.NPZ"), &(Image){.film = &film}, &error));
    film_free(&film);
    Array bins = read_array("a.NPZ", "transient.npy", "(1, 1, 2, 5, 3)");
    cr_assert(bins.count == 30 && bins.values[29] == 3.5f);
}

static void expect_stamp(const Progress views[3], uint32_t samples, bool has_converged)
{
    write_views("a.npz", views);
    ImageStamp stamp;
    cr_assert(image_read_stamp(scratch_path("a.npz"), &stamp));
    cr_assert_eq(stamp.fingerprint.frame, 3);
    cr_assert(stamp.samples == samples && stamp.has_converged == has_converged);
}

Test(npz, is_stamped_as_its_least_finished_view)
{
    expect_stamp((Progress[]){{8, false}, {2, false}, {8, false}}, 2, false);
    expect_stamp((Progress[]){{2, true}, {8, false}, {4, true}}, 8, false);
    expect_stamp((Progress[]){{2, true}, {6, true}, {4, true}}, 6, true);
}

Test(npz, that_lacks_a_view_leaves_the_old_file)
{
    scratch_write("a.npz", "old");
    Film film = film_create(&SETTINGS);
    Image image = {.film = &film};
    Error error;
    npz_abandon(npz_begin(scratch_path("a.npz"), &image, 2, &error));
    NpzWriter *writer = npz_begin(scratch_path("a.npz"), &image, 2, &error);
    npz_add(writer, &image);
    cr_assert_not(npz_finish(writer, &error));
    film_free(&film);
    cr_assert_str_eq(scratch_list("."), "a.npz");
    cr_assert_str_eq(scratch_read("a.npz", NULL), "old");
}
