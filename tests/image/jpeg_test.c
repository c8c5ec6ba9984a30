#include <omp.h>
#include <stdlib.h>

#include "src/base/map.h"
#include "src/import/image/jpeg_scans.h"
#include "tests/image/profiles.h"

enum { WIDTH = 24, HEIGHT = 16 };

typedef struct {
    J_COLOR_SPACE space;
    int channels;
    uint8_t top[4], bottom[4]; /* the colours of the picture's halves */
    bool is_progressive, is_arithmetic, is_turned, is_linear;
} Jpeg;

static const Jpeg BROWN_OVER_BLUE = {JCS_RGB, 3, {153, 102, 51}, .bottom = {0, 50, 200}};

static void write_markers(struct jpeg_compress_struct *encoder, const Jpeg *jpeg)
{
    if (jpeg->is_turned) {
        jpeg_write_marker(encoder, JPEG_APP0 + 1, (const JOCTET *)BYTES("XMP comes first"));
        jpeg_write_marker(encoder, JPEG_APP0 + 1, (const JOCTET *)BYTES("Exif\0\0" EXIF_TURNED));
    }
    if (jpeg->is_linear) {
        File profile = make_linear_profile();
        jpeg_write_icc_profile(encoder, profile.items, (unsigned)profile.count);
        array_free(&profile);
    }
}

/* Each block is flat and nothing is subsampled, so only the conversion to YCbCr rounds. */
static File encode(Jpeg jpeg)
{
    struct jpeg_error_mgr handlers;
    struct jpeg_compress_struct encoder = {.err = jpeg_std_error(&handlers)};
    jpeg_create_compress(&encoder);
    uint8_t *bytes = NULL;
    unsigned long size = 0;
    jpeg_mem_dest(&encoder, &bytes, &size);
    encoder.image_width = WIDTH;
    encoder.image_height = HEIGHT;
    encoder.input_components = jpeg.channels;
    encoder.in_color_space = jpeg.space;
    jpeg_set_defaults(&encoder);
    jpeg_set_quality(&encoder, 100, TRUE);
    encoder.comp_info[0].h_samp_factor = 1;
    encoder.comp_info[0].v_samp_factor = 1;
    encoder.arith_code = jpeg.is_arithmetic;
    if (jpeg.is_progressive) {
        jpeg_simple_progression(&encoder);
    }
    jpeg_start_compress(&encoder, TRUE);
    write_markers(&encoder, &jpeg);
    for (int y = 0; y < HEIGHT; y++) {
        uint8_t row[4 * WIDTH];
        for (int i = 0; i < jpeg.channels * WIDTH; i++) {
            row[i] = (y < HEIGHT / 2 ? jpeg.top : jpeg.bottom)[i % jpeg.channels];
        }
        jpeg_write_scanlines(&encoder, &(JSAMPROW){row}, 1);
    }
    jpeg_finish_compress(&encoder);
    jpeg_destroy_compress(&encoder);
    File file = {0};
    put(&file, bytes, size);
    free(bytes);
    return file;
}

/* The name shows that a format is known by its contents. */
static void expect_halves(File file, const uint8_t top[3], const uint8_t bottom[3])
{
    Texels texels = read_texels(save(&file, "photo.png"), WIDTH, HEIGHT, TEXELS_U8);
    cr_expect_not(texels.has_alpha);
    const uint8_t *rgba = texels.rgba;
    for (int i = 0; i < 4 * WIDTH * HEIGHT; i++) {
        int expected = i % 4 == 3 ? 255 : (i < 2 * WIDTH * HEIGHT ? top : bottom)[i % 4];
        cr_assert_leq(abs(rgba[i] - expected), 1, "value %d is %d", i, rgba[i]);
    }
    texels_free(&texels);
}

Test(jpeg, is_read_under_any_coding)
{
    Jpeg jpeg = BROWN_OVER_BLUE;
    for (int i = 0; i < 4; i++) {
        jpeg.is_progressive = i % 2;
        jpeg.is_arithmetic = i / 2;
        expect_halves(encode(jpeg), jpeg.top, jpeg.bottom);
        expect_refusal_when_cut("photo.png");
    }
}

enum { NOISE_WIDTH = 203, NOISE_HEIGHT = 317 };

typedef struct {
    int across, down; /* the luma's samples for each of the chroma's */
    int restart_rows;
} Layout;

static File encode_noise(Layout layout, bool is_progressive)
{
    struct jpeg_error_mgr handlers;
    struct jpeg_compress_struct encoder = {.err = jpeg_std_error(&handlers)};
    jpeg_create_compress(&encoder);
    uint8_t *bytes = NULL;
    unsigned long size = 0;
    jpeg_mem_dest(&encoder, &bytes, &size);
    encoder.image_width = NOISE_WIDTH;
    encoder.image_height = NOISE_HEIGHT;
    encoder.input_components = 3;
    encoder.in_color_space = JCS_RGB;
    jpeg_set_defaults(&encoder);
    encoder.comp_info[0].h_samp_factor = layout.across;
    encoder.comp_info[0].v_samp_factor = layout.down;
    encoder.restart_in_rows = layout.restart_rows;
    if (is_progressive) {
        jpeg_simple_progression(&encoder);
    }
    jpeg_start_compress(&encoder, TRUE);
    for (int y = 0; y < NOISE_HEIGHT; y++) {
        uint8_t row[3 * NOISE_WIDTH];
        for (int i = 0; i < 3 * NOISE_WIDTH; i++) {
            row[i] = (uint8_t)hash_bytes((uint64_t)y, &i, sizeof i);
        }
        jpeg_write_scanlines(&encoder, &(JSAMPROW){row}, 1);
    }
    jpeg_finish_compress(&encoder);
    jpeg_destroy_compress(&encoder);
    File file = {0};
    put(&file, bytes, size);
    free(bytes);
    return file;
}

static bool read_scans_at_once(File file, uint8_t *texels)
{
#define ADDRESS(name) name,
    const JpegLibrary library = {JPEG_FUNCTIONS(ADDRESS)};
    struct jpeg_error_mgr handlers;
    struct jpeg_decompress_struct header = {.err = jpeg_std_error(&handlers)};
    jpeg_create_decompress(&header);
    Bytes bytes = {(const uint8_t *)file.items, file.count};
    jpeg_mem_src(&header, bytes.start, bytes.size);
    jpeg_read_header(&header, TRUE);
    header.out_color_space = JCS_EXT_RGBA;
    bool is_read = read_jpeg_scans_at_once(&library, &header, bytes, texels);
    jpeg_destroy_decompress(&header);
    return is_read;
}

/* The two codings hold the same coefficients. */
Test(jpeg, scans_decoded_at_once_give_the_baseline_texels)
{
    static const Layout layouts[] = {{1, 1, 0}, {2, 2, 0}, {2, 1, 1}, {1, 2, 3}};
    static uint8_t texels[4 * NOISE_WIDTH * NOISE_HEIGHT];
    omp_set_num_threads(4);
    for (size_t i = 0; i < COUNT_OF(layouts); i++) {
        File baseline = encode_noise(layouts[i], false);
        File progressive = encode_noise(layouts[i], true);
        Texels expected =
            read_texels(save(&baseline, "a.jpg"), NOISE_WIDTH, NOISE_HEIGHT, TEXELS_U8);
        cr_assert(read_scans_at_once(progressive, texels), "layout %zu", i);
        cr_expect_arr_eq(texels, expected.rgba, sizeof texels, "layout %zu", i);
        texels_free(&expected);
        array_free(&progressive);
    }
}

/* Where a scan's header starts; the first is scan 0. */
static size_t find_scan(File file, int scan)
{
    size_t at = 0;
    for (int i = 0; i <= scan; i++) {
        const char *found = memmem(file.items + at + 1, file.count - at - 1, BYTES("\xFF\xDA"));
        cr_assert_not_null(found);
        at = (size_t)(found - (const char *)file.items);
    }
    return at;
}

Test(jpeg, a_progression_may_stop_early_but_not_skip_a_bit)
{
    File file = encode_noise((Layout){1, 1, 0}, true);
    size_t second = find_scan(file, 1);
    file.count = find_scan(file, 6);
    put(&file, BYTES("\xFF\xD9"));
    const char *path = scratch_write_bytes("a.jpg", file.items, file.count);
    Texels texels = read_texels(path, NOISE_WIDTH, NOISE_HEIGHT, TEXELS_U8);
    texels_free(&texels);
    array_free(&file);

    /* The last byte of the header has the lowest bit that the scan gives. */
    file = encode_noise((Layout){1, 1, 0}, true);
    file.items[second + 9]++;
    expect_refusal(save(&file, "a.jpg"), "the JPEG is damaged");
}

/* In CMYK, 255 is no ink. */
Test(jpeg, grey_and_cmyk_become_rgb)
{
    expect_halves(encode((Jpeg){JCS_GRAYSCALE, 1, {10}, .bottom = {200}}), (uint8_t[]){10, 10, 10},
                  (uint8_t[]){200, 200, 200});
    expect_halves(encode((Jpeg){JCS_CMYK, 4, {0, 255, 100, 255}, .bottom = {255, 100, 0, 51}}),
                  (uint8_t[]){0, 255, 100}, (uint8_t[]){51, 20, 0});
}

Test(jpeg, has_an_orientation_and_a_profile)
{
    File file = encode((Jpeg){JCS_GRAYSCALE, 1, {51}, {153}, .is_turned = true, .is_linear = true});
    const char *path = save(&file, "a.jpg");
    Texels texels = read_texels(path, WIDTH, HEIGHT, TEXELS_U8);
    cr_expect_eq(texels.orientation, TURNED_CLOCKWISE);
    texels_free(&texels);
    expect_color(path, 0.6, 0.6, 0.6);
}

Test(jpeg, may_lack_its_last_marker_but_no_pixels)
{
    File file = encode(BROWN_OVER_BLUE);
    file.count -= 2;
    expect_refusal(scratch_write_bytes("a.jpg", file.items, file.count - 3), "the JPEG is cut off");
    expect_halves(file, BROWN_OVER_BLUE.top, BROWN_OVER_BLUE.bottom);
}

/* The frame's marker and length are followed by the precision, the height and the width. */
static const char *with_frame(const char *fields, size_t size)
{
    File file = encode(BROWN_OVER_BLUE);
    memcpy((char *)memmem(file.items, file.count, BYTES("\xFF\xC0")) + 4, fields, size);
    return save(&file, "a.jpg");
}

Test(jpeg, a_frame_that_cannot_be_read_is_refused)
{
    expect_refusal(with_frame(BYTES("\x08\x4E\x20\x4E\x20")), "the end of its 20000 by 20000");
    expect_refusal(with_frame(BYTES("\x08\0\x40")), "the JPEG is damaged");
    expect_refusal(with_frame(BYTES("\x0C")), "this kind of JPEG cannot be read");
}
