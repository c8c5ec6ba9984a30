/* EXR. The files are put together byte by byte, with every chunk stored raw, which the format
 * allows under any compression. That way they do not depend on the library that reads them. */
#include <math.h>
#include <openexr.h>

#include "tests/image/images.h"

enum { WIDTH = 6, HEIGHT = 4, LEFT = -2, TOP = 10, MAX_CHANNELS = 7 };

typedef struct {
    const char *channels[MAX_CHANNELS]; /* sorted */
    bool is_half;
    exr_compression_t compression; /* none, or one whose chunks have HEIGHT rows or more */
    int tile_size;                 /* 0 for scan lines */
    const float *first_row;        /* NULL for the usual values */
    int declared_width;            /* 0 for the true one */
    const char *thinned;           /* a channel with only every other column, or NULL */
    const float *texel;            /* a value for each channel, everywhere; or NULL */
    const float *chromaticities;   /* or NULL */
    const char *interop_id;        /* or NULL */
} Part;

/* From 1 to 2 in steps that a half float holds exactly. */
static float usual_value(int channel, int x, int y)
{
    return 1 + (float)(100 * channel + 10 * y + x) / 1024;
}

static void put_text(File *file, const char *text)
{
    put(file, text, strlen(text) + 1);
}

static void put_int(File *file, int32_t value)
{
    put(file, &value, sizeof value);
}

static void put_attribute(File *file, const char *name, const char *type, const void *value,
                          size_t size)
{
    put_text(file, name);
    put_text(file, type);
    put_int(file, (int32_t)size);
    put(file, value, size);
}

static int channel_count(const Part *part)
{
    int count = 0;
    while (count < MAX_CHANNELS && part->channels[count]) {
        count++;
    }
    return count;
}

static int column_step(const Part *part, int channel)
{
    return part->thinned && strcmp(part->thinned, part->channels[channel]) == 0 ? 2 : 1;
}

static void put_channels(File *file, const Part *part)
{
    File list = {0};
    for (int i = 0; i < channel_count(part); i++) {
        put_text(&list, part->channels[i]);
        int32_t type = part->is_half ? EXR_PIXEL_HALF : EXR_PIXEL_FLOAT;
        put(&list, (int32_t[]){type, 0, column_step(part, i), 1}, 16);
    }
    put_text(&list, "");
    put_attribute(file, "channels", "chlist", list.items, list.count);
    array_free(&list);
}

static int chunk_width(const Part *part)
{
    return part->tile_size ? part->tile_size : WIDTH;
}

static int chunk_height(const Part *part)
{
    int rows = part->compression == EXR_COMPRESSION_NONE ? 1 : HEIGHT;
    return part->tile_size ? part->tile_size : rows;
}

static int chunk_count(const Part *part)
{
    return ((WIDTH - 1) / chunk_width(part) + 1) * ((HEIGHT - 1) / chunk_height(part) + 1);
}

static void put_header(File *file, const Part *part)
{
    int width = part->declared_width ? part->declared_width : WIDTH;
    const char *type = part->tile_size ? "tiledimage" : "scanlineimage";
    put_channels(file, part);
    put_attribute(file, "compression", "compression", &(uint8_t){part->compression}, 1);
    put_attribute(file, "dataWindow", "box2i",
                  (int32_t[]){LEFT, TOP, LEFT + width - 1, TOP + HEIGHT - 1}, 16);
    put_attribute(file, "displayWindow", "box2i", (int32_t[]){0, 0, 99, 99}, 16);
    put_attribute(file, "lineOrder", "lineOrder", "", 1);
    put_attribute(file, "pixelAspectRatio", "float", &(float){1}, 4);
    put_attribute(file, "screenWindowCenter", "v2f", (float[]){0, 0}, 8);
    put_attribute(file, "screenWindowWidth", "float", &(float){1}, 4);
    put_attribute(file, "name", "string", part->channels[0], strlen(part->channels[0]));
    put_attribute(file, "type", "string", type, strlen(type));
    put_attribute(file, "chunkCount", "int", &(int32_t){chunk_count(part)}, 4);
    if (part->chromaticities) {
        put_attribute(file, "chromaticities", "chromaticities", part->chromaticities, 32);
    }
    if (part->interop_id) {
        put_attribute(file, "colorInteropID", "string", part->interop_id, strlen(part->interop_id));
    }
    if (part->tile_size) {
        put_attribute(file, "tiles", "tiledesc", (int32_t[]){part->tile_size, part->tile_size, 0},
                      9);
    }
    put_text(file, "");
}

static void put_value(File *file, const Part *part, int channel, int x, int y)
{
    float value = part->first_row && y == 0 ? part->first_row[x] : usual_value(channel, x, y);
    value = part->texel ? part->texel[channel] : value;
    if (part->is_half) {
        put(file, &(uint16_t){(uint16_t)(0x3C00 + (value - 1) * 1024)}, 2);
    } else {
        put(file, &value, sizeof value);
    }
}

static void put_chunk(File *file, const Part *part, int index)
{
    int columns = (WIDTH - 1) / chunk_width(part) + 1;
    int left = index % columns * chunk_width(part);
    int top = index / columns * chunk_height(part);
    File data = {0};
    for (int y = top; y < top + chunk_height(part) && y < HEIGHT; y++) {
        for (int channel = 0; channel < channel_count(part); channel++) {
            for (int x = left; x < left + chunk_width(part) && x < WIDTH;
                 x += column_step(part, channel)) {
                put_value(&data, part, channel, x, y);
            }
        }
    }
    if (part->tile_size) {
        put(file, (int32_t[]){index % columns, index / columns, 0, 0}, 16);
    } else {
        put_int(file, TOP + top);
    }
    put_int(file, (int32_t)data.count);
    put(file, data.items, data.count);
    array_free(&data);
}

static const char *write_exr(const Part *parts, int part_count)
{
    enum { MAGIC = 20000630, VERSION = 2, TILED = 0x200, MULTI_PART = 0x1000 };
    File file = {0};
    put_int(&file, MAGIC);
    put_int(&file, VERSION | (part_count > 1 ? MULTI_PART : parts->tile_size ? TILED : 0));
    size_t table_size = 0;
    for (int part = 0; part < part_count; part++) {
        put_header(&file, &parts[part]);
        table_size += sizeof(uint64_t) * (size_t)chunk_count(&parts[part]);
    }
    put(&file, "", part_count > 1);
    size_t entry = file.count;
    (void)array_extend(&file, table_size);
    for (int part = 0; part < part_count; part++) {
        for (int i = 0; i < chunk_count(&parts[part]); i++, entry += sizeof(uint64_t)) {
            memcpy(file.items + entry, &(uint64_t){file.count}, sizeof(uint64_t));
            if (part_count > 1) {
                put_int(&file, part);
            }
            put_chunk(&file, &parts[part], i);
        }
    }
    return save(&file, "a.exr");
}

/* r, g, b and a are the channels that the texels should come from; a is -1 if there is none. */
static void expect_channels(const char *path, int r, int g, int b, int a)
{
    Texels texels = read_texels(path, WIDTH, HEIGHT, TEXELS_FLOAT);
    cr_expect_eq(texels.has_alpha, a >= 0);
    const int channels[] = {r, g, b, a};
    const float *rgba = texels.rgba;
    for (int i = 0; i < 4 * WIDTH * HEIGHT; i++) {
        int channel = channels[i % 4];
        float expected = channel < 0 ? 1 : usual_value(channel, i / 4 % WIDTH, i / 4 / WIDTH);
        cr_assert_eq(rgba[i], expected, "value %d is %g", i, (double)rgba[i]);
    }
    texels_free(&texels);
}

Test(exr_input, scan_lines_and_tiles_are_read_under_any_compression)
{
    const exr_compression_t compressions[] = {EXR_COMPRESSION_NONE, EXR_COMPRESSION_ZIP,
                                              EXR_COMPRESSION_PIZ, EXR_COMPRESSION_B44,
                                              EXR_COMPRESSION_DWAA};
    for (size_t i = 0; i < 4 * COUNT_OF(compressions); i++) {
        Part part = {{"A", "B", "G", "R"},
                     .is_half = i % 2,
                     .compression = compressions[i / 4],
                     .tile_size = i / 2 % 2 ? 3 : 0};
        expect_channels(write_exr(&part, 1), 3, 2, 1, 0);
    }
}

Test(exr_input, other_channels_are_skipped)
{
    Part part = {{"B", "G", "R", "Z"}, .is_half = true};
    expect_channels(write_exr(&part, 1), 2, 1, 0, -1);
    part.thinned = "Z";
    part.compression = EXR_COMPRESSION_ZIP;
    expect_channels(write_exr(&part, 1), 2, 1, 0, -1);
}

Test(exr_input, luminance_or_a_lone_channel_is_grey)
{
    Part luminance = {.channels = {"A", "Y"}};
    Part depth = {.channels = {"Z"}};
    expect_channels(write_exr(&luminance, 1), 1, 1, 1, 0);
    expect_channels(write_exr(&depth, 1), 0, 0, 0, -1);
}

Test(exr_input, the_picture_is_found_in_any_part_or_layer)
{
    Part parts[] = {{.channels = {"Z"}}, {{"B", "G", "R"}, .tile_size = 4}};
    Part layers = {.channels = {"N.X", "N.Y", "view.B", "view.G", "view.R"}};
    expect_channels(write_exr(parts, 2), 2, 1, 0, -1);
    expect_channels(write_exr(&layers, 1), 4, 3, 2, -1);
}

Test(exr_input, the_whole_picture_is_preferred_to_other_layers)
{
    Part blender = {.channels = {"View.AO.B", "View.AO.G", "View.AO.R", "View.Combined.A",
                                 "View.Combined.B", "View.Combined.G", "View.Combined.R"}};
    Part composited = {.channels = {"A.Combined.B", "A.Combined.G", "A.Combined.R",
                                    "Composite.Combined.B", "Composite.Combined.G",
                                    "Composite.Combined.R"}};
    Part nuke = {.channels = {"depth.Z", "rgba.alpha", "rgba.blue", "rgba.green", "rgba.red"}};
    expect_channels(write_exr(&blender, 1), 6, 5, 4, 3);
    expect_channels(write_exr(&composited, 1), 5, 4, 3, -1);
    expect_channels(write_exr(&nuke, 1), 4, 3, 2, 1);
}

Test(exr_input, colours_are_divided_by_a_partial_alpha)
{
    Part part = {{"A", "B", "G", "R"}, .texel = (float[]){0.25f, 0.05f, 0.1f, 0.2f}};
    expect_color(write_exr(&part, 1), 0.8, 0.4, 0.2);
    part.texel = (float[]){0, 0.05f, 0.1f, 0.2f};
    expect_color(write_exr(&part, 1), 0.2, 0.1, 0.05);
}

/* From ACES AP0 to Rec. 709, with Bradford's adaptation, the matrix's rows are (2.5217, -1.1341,
 * -0.3876), (-0.2765, 1.3727, -0.0962) and (-0.0154, -0.1530, 1.1684). */
Test(exr_input, chromaticities_or_a_name_give_the_primaries)
{
    Part part = {{"B", "G", "R"}, .texel = (float[]){0.2f, 0.3f, 0.4f}};
    part.interop_id = "lin_ap0_scene";
    expect_color(write_exr(&part, 1), 0.5909, 0.2820, 0.1816);
    part.interop_id = "lin_rec709_scene";
    expect_color(write_exr(&part, 1), 0.4, 0.3, 0.2);
    part.interop_id = "srgb_ap1_scene";
    expect_unhonoured(write_exr(&part, 1), "colorInteropID");
    part.chromaticities = (float[]){0.7347f, 0.2653f, 0, 1, 0.0001f, -0.077f, 0.32168f, 0.33767f};
    expect_color(write_exr(&part, 1), 0.5909, 0.2820, 0.1816);
    part.chromaticities = (float[8]){0};
    expect_color(write_exr(&part, 1), 0.4, 0.3, 0.2);
}

Test(exr_input, the_xyz_of_d65_is_white)
{
    Part part = {{"B", "G", "R"},
                 .texel = (float[]){1.0891f, 1, 0.9505f},
                 .chromaticities = (float[]){1, 0, 0, 1, 0, 0, 1.0f / 3, 1.0f / 3}};
    expect_color(write_exr(&part, 1), 1, 1, 1);
}

Test(exr_input, values_that_would_poison_a_render_are_replaced)
{
    Part part = {{"Y"}, .first_row = (float[]){NAN, -1, -INFINITY, INFINITY, 1e6f, 0.5f}};
    const float expected[] = {0, 0, 0, 1e6f, 1e6f, 0.5f};
    Texels texels = read_texels(write_exr(&part, 1), WIDTH, HEIGHT, TEXELS_FLOAT);
    for (size_t x = 0; x < WIDTH; x++) {
        cr_expect_eq(((const float *)texels.rgba)[4 * x], expected[x]);
    }
    texels_free(&texels);
}

Test(exr_input, a_bad_file_is_refused)
{
    Part whole = {.channels = {"B", "G", "R"}};
    Part wide = {{"Y"}, .declared_width = 30000};
    Part too_wide = {{"Y"}, .declared_width = 32769};
    write_exr(&whole, 1);
    expect_refusal_when_cut("a.exr");
    expect_refusal(write_exr(&wide, 1), "before the end of its 30000 by 4 pixels");
    expect_refusal(write_exr(&too_wide, 1), "the limit is 1 to 32768 a side");
    expect_refusal(scratch_write("a.exr", "<html>"), "not a PNG");
    expect_refusal(scratch_path("missing.exr"), "No such file");
}
