/* pbrt's scenes, by the pictures that pbrt's own rules give, and by the nodes that they become. */
#include <criterion/criterion.h>
#include <math.h>
#include <stdio.h>

#include "parser/document.h"
#include "src/base/memory.h"
#include "src/description/description.h"
#include "tests/support/command.h"
#include "tests/support/picture.h"
#include "tests/support/scratch.h"

#define FILM(type, more)               \
    "PixelFilter \"box\" Film \"" type \
    "\" \"integer xresolution\" 8 \"integer yresolution\" 8 " more "\n"
#define V3 FILM("image", "")
#define V4 FILM("rgb", "")
/* Looks along +Z, and sees -1 to 1 each way, with +X on the right. */
#define FLAT "Camera \"orthographic\" WorldBegin\n"
#define GLOW "AreaLightSource \"diffuse\" Material \"diffuse\" \"rgb reflectance\" [0 0 0]\n"
/* Fills that view, and faces it. */
#define WALL                                                                              \
    "Shape \"trianglemesh\" \"point3 P\" [-1 -1 1  1 -1 1  1 1 1  -1 1 1] \"point2 uv\" " \
    "[0 0 1 0 1 1 0 1] \"integer indices\" [0 2 1 0 3 2] "
#define LAMP "LightSource \"point\" "

static Picture picture_of(const char *scene)
{
    scratch_write("scene.pbrt", scene);
    expect_success(run_render("scene.pbrt -o scene.exr"));
    return read_picture("scene.exr");
}

static double mean_of(const char *scene)
{
    Picture picture = picture_of(scene);
    return picture_mean(&picture, GREEN);
}

static NodeList nodes_of(const char *scene)
{
    Error error = {0};
    DocumentOptions options = {.path = scratch_write("scene.pbrt", scene)};
    static Document *document;
    document_close(document);
    document = document_open(&options, &error);
    cr_assert(document && document_evaluate(document, 1, &error), "%s", scene);
    return description_nodes(document_description(document));
}

static const Node *material_of(const char *directives)
{
    NodeList nodes = nodes_of(format_text("%s\nShape \"sphere\"", directives));
    return node_node(nodes.items[0], PROP_MATERIAL);
}

static double luminance_of(const char *scene, Property property)
{
    double rgb[3];
    node_vector(nodes_of(scene).items[0], property, rgb);
    return 0.2126 * rgb[0] + 0.7152 * rgb[1] + 0.0722 * rgb[2];
}

#define expect_near(value, wanted, tolerance)                                                \
    do {                                                                                     \
        double got = (double)(value);                                                        \
        cr_expect(fabs(got - (wanted)) <= (tolerance), "%g, not %g", got, (double)(wanted)); \
    } while (0)

/* `rgb` runs from the top row. */
static void write_pfm(const char *name, int width, int height, const float *rgb)
{
    char bytes[4096];
    size_t size = (size_t)sprintf(bytes, "PF\n%d %d\n-1.0\n", width, height);
    size_t row_size = 3 * sizeof(float) * (size_t)width;
    for (int y = height - 1; y >= 0; y--, size += row_size) {
        memcpy(bytes + size, rgb + 3 * (size_t)(y * width), row_size);
    }
    scratch_write_bytes(name, bytes, size);
}

Test(pbrt, the_camera_is_left_handed_unless_mirrored)
{
    const char *world = "LookAt 0 0 0  0 0 1  0 1 0 Camera \"perspective\" WorldBegin " GLOW
                        "Translate 1 1 0 " WALL;
    Picture plain = picture_of(format_text(V4 "%s", world));
    expect_near(picture_at(&plain, 6, 1, GREEN), 1, 1e-3);
    expect_near(picture_mean(&plain, GREEN), 0.25, 1e-3);
    Picture mirrored = picture_of(format_text(V4 "Scale -1 1 1 %s", world));
    expect_near(picture_at(&mirrored, 1, 1, GREEN), 1, 1e-3);
    expect_near(picture_mean(&mirrored, GREEN), 0.25, 1e-3);
}

Test(pbrt, the_view_follows_the_shorter_side_and_the_windows)
{
    const char *const scene =
        "PixelFilter \"box\" Film \"rgb\" \"integer xresolution\" %d "
        "\"integer yresolution\" %d %s Camera \"%s\" %s WorldBegin " GLOW WALL;
    for (int i = 0; i < 2; i++) {
        const char *type = i ? "orthographic" : "perspective";
        expect_near(mean_of(format_text(scene, 8, 16, "", type, "")), 0.5, 1e-3);
        expect_near(mean_of(format_text(scene, 16, 8, "", type, "")), 0.5, 1e-3);
        Picture shifted =
            picture_of(format_text(scene, 8, 8, "", type, "\"float screenwindow\" [0 2 0 2]"));
        expect_near(picture_at(&shifted, 1, 6, GREEN), 1, 1e-3);
        expect_near(picture_mean(&shifted, GREEN), 0.25, 1e-3);
        Picture crop =
            picture_of(format_text(scene, 8, 16, "\"float cropwindow\" [0 .5 0 .5]", type, ""));
        cr_expect(crop.width == 4 && crop.height == 8);
        expect_near(picture_at(&crop, 1, 6, GREEN), 1, 1e-3);
        expect_near(picture_mean(&crop, GREEN), 0.5, 1e-3);
    }
}

Test(pbrt, the_front_follows_the_normals_and_reverse_orientation)
{
    expect_near(mean_of(V4 FLAT GLOW "ReverseOrientation " WALL), 0, 0);
    expect_near(mean_of(V4 FLAT GLOW "Scale -1 1 1 " WALL), 1, 1e-3);
    expect_near(mean_of(V4 FLAT GLOW WALL "\"normal N\" [0 0 1 0 0 1 0 0 1 0 0 1]"), 0, 0);
    expect_near(mean_of(V4 FLAT GLOW "Shape \"sphere\" \"float radius\" 3"), 0, 0);
    expect_near(mean_of(V4 FLAT GLOW "ReverseOrientation Shape \"sphere\" \"float radius\" 3"), 1,
                1e-3);
    scratch_write("wall.ply", "ply\nformat ascii 1.0\nelement vertex 3\nproperty float x\n"
                              "property float y\nproperty float z\nproperty float nx\n"
                              "property float ny\nproperty float nz\nelement face 1\n"
                              "property list uchar int vertex_indices\nend_header\n"
                              "-9 -9 1 0 0 -1\n9 -9 1 0 0 -1\n0 9 1 0 0 -1\n3 0 1 2\n");
    expect_near(mean_of(V4 FLAT GLOW "Shape \"plymesh\" \"string filename\" \"wall.ply\""), 1,
                1e-3);
}

Test(pbrt, shapes_cover_their_areas)
{
    static const struct {
        const char *shape;
        double area;
    } cases[] = {
        {"ReverseOrientation Shape \"disk\" \"float innerradius\" .5 \"float phimax\" 180",
         3 * M_PI / 8},
        {"Shape \"sphere\" \"float zmax\" -.6", 0.64 * M_PI},
        {"Rotate 90 1 0 0 Shape \"cylinder\" \"float radius\" .5", 2},
        {"Rotate 90 1 0 0 Shape \"cone\"", 1},
        {"Rotate 90 1 0 0 Shape \"hyperboloid\" \"point p1\" [1.5 0 -1] \"point p2\" [.5 0 1]", 2},
        {"Rotate 90 1 0 0 Shape \"paraboloid\"", 4.0 / 3},
        {"Shape \"bilinearmesh\" \"point3 P\" [0 0 0  0 1 0  1 0 0  1 1 0]", 1},
        {"Shape \"nurbs\" \"integer nu\" 2 \"integer nv\" 3 \"integer uorder\" 2 \"integer "
         "vorder\" 3 "
         "\"float uknots\" [0 0 1 1] \"float vknots\" [0 0 0 1 1 1] "
         "\"point P\" [0 0 0  0 1 0  .5 -1 0  .5 1 0  1 0 0  1 1 0]",
         4.0 / 3},
        {"Shape \"curve\" \"string type\" \"ribbon\" \"normal N\" [0 0 -1 0 0 -1] \"float width\" "
         ".5 "
         "\"string basis\" \"bspline\" \"point3 P\" [-2 0 0  -1 0 0  0 0 0  1 0 0]",
         0.5},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        expect_near(4 * mean_of(format_text(V4 FLAT GLOW "Translate 0 0 3 %s", cases[i].shape)),
                    cases[i].area, 0.04);
    }
}

/* A vertex of valence 3 ends at 2/5 of itself plus 1/5 of each neighbour, and these add up to 0. */
Test(pbrt, subdivision_ends_on_the_limit_surface)
{
    for (int levels = 0; levels < 3; levels++) {
        const Node *mesh =
            nodes_of(format_text("Shape \"loopsubdiv\" \"integer levels\" %d \"point3 P\" "
                                 "[1 1 1  1 -1 -1  -1 1 -1  -1 -1 1] \"integer indices\" "
                                 "[0 1 2  0 3 1  0 2 3  1 3 2]",
                                 levels))
                .items[0];
        cr_expect_eq(node_index_lists(mesh, PROP_FACES).count, 4u << 2 * levels);
        expect_near(node_vectors(mesh, PROP_POSITIONS).numbers[0], 0.2, 1e-9);
    }
}

Test(pbrt, lights_are_photometric_in_version_4)
{
    expect_near(luminance_of(V4 LAMP "\"blackbody I\" 3000 \"float scale\" 2", PROP_INTENSITY), 2,
                1e-3);
    expect_near(luminance_of(V4 LAMP "\"spectrum I\" [300 9 800 9]", PROP_INTENSITY), 1, 1e-3);
    expect_near(luminance_of(V3 LAMP "\"spectrum I\" [300 9 800 9]", PROP_INTENSITY), 9, 0.02);
    expect_near(luminance_of(V3 LAMP "\"blackbody I\" [5200 3]", PROP_INTENSITY), 3, 0.06);
    expect_near(luminance_of(V4 LAMP "\"float power\" 8", PROP_INTENSITY), 2 / M_PI, 1e-6);
    expect_near(luminance_of(V4 "LightSource \"infinite\" \"float illuminance\" 1", PROP_COLOR),
                1 / M_PI, 1e-6);
    expect_near(
        luminance_of(V4 "AreaLightSource \"diffuse\" \"float power\" 6 " WALL, PROP_EMISSION),
        3 / M_PI, 1e-6);
    expect_near(
        luminance_of(V4 "ColorSpace \"rec2020\" " LAMP "\"rgb I\" [.6 .4 .3]", PROP_INTENSITY),
        0.2627 * 0.6 + 0.678 * 0.4 + 0.0593 * 0.3, 1e-3);
    expect_near(mean_of(FILM("rgb", "\"float iso\" 600") "Camera \"orthographic\" \"float "
                                                         "shutterclose\" .5 WorldBegin " GLOW WALL),
                3, 1e-2);
}

/* Both maps show a direction's (x, y, z), as 1 where it is positive. */
Test(pbrt, environment_maps_face_as_in_pbrt)
{
    float panorama[8][8][3];
    float square[8][8][3];
    for (int y = 0; y < 8; y++) {
        for (int x = 0; x < 8; x++) {
            bool is_inner = abs(2 * x - 7) + abs(2 * y - 7) < 8;
            memcpy(panorama[y][x], (float[]){x < 2 || x >= 6, x < 4, y < 4}, sizeof panorama[y][x]);
            memcpy(square[y][x], (float[]){x >= 4, y >= 4, is_inner}, sizeof square[y][x]);
        }
    }
    write_pfm("mapname.pfm", 8, 8, panorama[0][0]);
    write_pfm("filename.pfm", 8, 8, square[0][0]);
    static const int directions[][3] = {{1, 1, 3}, {-1, 1, -3}, {1, -1, -3}};
    for (int i = 0; i < 12; i++) {
        const int *d = directions[i / 4];
        const char *kind = i & 1 ? "mapname" : "filename";
        /* The light is turned a quarter about X, so its (x, y, z) is the world's (x, -z, y). */
        Picture picture = picture_of(
            format_text(V4 "Scale %d 1 1 LookAt 0 0 0 %d %d %d 0 0 1 " FLAT
                           "Rotate 90 1 0 0 LightSource \"infinite\" \"string %s\" \"%s.pfm\"",
                        i & 2 ? -1 : 1, d[0], -d[2], d[1], kind, kind));
        for (int channel = 0; channel < 3; channel++) {
            expect_near(picture_mean(&picture, channel), d[channel] > 0, 0.1);
        }
    }
}

Test(pbrt, an_image_starts_at_the_bottom_left)
{
    write_pfm("map.pfm", 2, 2, (float[]){0, 0, 0, 0, 0, 0, 1, 1, 1, 0, 0, 0});
    Picture picture = picture_of(
        V4 FLAT "LightSource \"infinite\" Texture \"t\" \"float\" \"imagemap\" \"string filename\" "
                "\"map.pfm\" \"string filter\" \"point\" Material \"diffuse\" \"rgb reflectance\" "
                "[0 0 0] " WALL "\"texture alpha\" \"t\"");
    expect_near(picture_at(&picture, 1, 6, GREEN), 0, 0);
    expect_near(picture_mean(&picture, GREEN), 0.75, 1e-3);
}

Test(pbrt, roughness_is_remapped_as_each_version_does)
{
    const Node *node = material_of("Material \"conductor\" \"float roughness\" .0625");
    expect_near(node_number(node, PROP_ROUGHNESS), 0.5, 1e-9);
    node = material_of("Material \"metal\" \"float roughness\" .1");
    expect_near(pow(node_number(node, PROP_ROUGHNESS), 2), 0.46176, 1e-4);
    node = material_of("Material \"glass\"");
    expect_near(node_number(node, PROP_ROUGHNESS), 0, 0);
    node = material_of("Material \"conductor\" \"float uroughness\" .04 \"float vroughness\" .28 "
                       "\"bool remaproughness\" false");
    expect_near(node_number(node, PROP_ROUGHNESS), 0.2, 1e-9);
    expect_near(node_number(node, PROP_ANISOTROPY), 0.5, 1e-9);
    expect_near(node_number(node, PROP_ANISOTROPY_ROTATION), 90, 0);
}

Test(pbrt, names_have_each_version_s_scope)
{
#define DEFINE(type) "MakeNamedMaterial \"m\" \"string type\" \"" type "\" "
    cr_expect_eq(node_type(material_of(V4 "NamedMaterial \"m\" " DEFINE("conductor"))), NODE_METAL);
    const Node *node = material_of(
        V3 DEFINE("glass") "AttributeBegin " DEFINE("metal") "AttributeEnd NamedMaterial \"m\"");
    cr_expect_eq(node_type(node), NODE_GLASS);
    scratch_write("ball.pbrt", "Shape \"sphere\" \"rgb Kd\" [.1 .1 .1]");
    node = nodes_of(V3 "Include \"ball.pbrt\" Include \"ball.pbrt\"").items[1];
    expect_near(node_numbers(node_node(node, PROP_MATERIAL), PROP_COLOR)[0], 0.1, 1e-9);
    node =
        nodes_of(
            V4 "Option \"wavefront\" true Attribute \"shape\" \"float radius\" 3 Shape \"sphere\"")
            .items[0];
    expect_near(node_number(node, PROP_RADIUS), 3, 0);
}

Test(pbrt, a_medium_fills_its_shape_even_around_the_camera)
{
    const char *const scene =
        V4 "MakeNamedMedium \"ink\" \"string type\" \"homogeneous\" \"rgb sigma_a\" "
           "[1 1 1] \"rgb sigma_s\" [0 0 0] \"float scale\" .5 MediumInterface \"\" "
           "\"%s\" Camera \"perspective\" \"float fov\" 1 WorldBegin LightSource "
           "\"infinite\" MediumInterface \"ink\" \"\" Material \"interface\" "
           "Translate 0 0 %d Shape \"sphere\"";
    expect_near(mean_of(format_text(scene, "", 3)), exp(-1), 0.03);
    expect_near(mean_of(format_text(scene, "ink", 0)), exp(-0.5), 0.03);
}

Test(pbrt, instances_includes_and_imports_keep_their_state)
{
    scratch_write("parts/move.pbrt", "Translate 1 0 0");
    expect_success(run_shell("gzip parts/move.pbrt"));
    Picture picture = picture_of(
        V4 FLAT "AttributeBegin Include \"parts\\move.pbrt.gz\" "
                "Import \"parts/move.pbrt.gz\" ObjectInstance \"wall\" "
                "AttributeEnd Translate 0 1 0 ObjectBegin \"wall\" " GLOW WALL "ObjectEnd");
    expect_near(picture_at(&picture, 6, 1, GREEN), 1, 1e-3);
    expect_near(picture_mean(&picture, GREEN), 0.25, 1e-3);
}

Test(pbrt, what_is_approximated_is_named_once)
{
    scratch_write("scene.pbrt", V4 FLAT GLOW "ActiveTransform EndTime Translate 9 0 0\n" WALL WALL);
    Run run = expect_success(run_render("scene.pbrt -o scene.exr"));
    cr_expect_eq(count_occurrences(run.err, "warning"), 1, "%s", run.err);
    cr_expect(contains(run.err, "scene.pbrt:5:1: warning: an animated transform"), "%s", run.err);
    Picture picture = read_picture("scene.exr");
    expect_near(picture_mean(&picture, GREEN), 1, 1e-3);
    cr_expect_eq(run_render("--strict scene.pbrt -o strict.exr").status, 1);
}

Test(pbrt, errors_have_their_line_and_column)
{
    static const char *const cases[][2] = {
        {"WorldBegin\r\n  Shpe \"sphere\"",
         ":2:3: error: pbrt has no directive 'Shpe'; did you mean 'Shape'?"},
        {"Translate 1 2", ":1:1: error: Translate takes 3 numbers, not 2"},
        {"Translate 1,5 2 3", ":1:11: error: pbrt's numbers have a decimal point"},
        {"Shape \"sphere\" \"radius\" 1", ":1:16: error: a parameter starts with"},
        {"Shape \"sphere\" \"float radius\" [1", ":1:33: error: expected a number or ']'"},
        {"Shape \"sphere\" \"float radius\" [1 2]", ":1:16: error: 'radius' takes 1 number, not 2"},
        {"Shape \"sphere\n", ":1:7: error: this string does not end"},
        {"Shape \"trianglemesh\" \"point3 P\" [0 0 0]\n\"integer indices\" [0 0 1]",
         ":2:1: error: the index 1"},
        {"\nNamedMaterial \"m\"", ":2:1: error: the material 'm' is not defined"},
        {"Texture \"t\" \"float\" \"scale\" \"texture tex\" \"t\"",
         ":1:29: error: the texture 't' is not defined"},
        {"AttributeEnd", ":1:1: error: this AttributeEnd ends no block"},
        {"Include \"scene.pbrt\"", ":1:1: error: including 'scene.pbrt' here makes a cycle"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        scratch_write("scene.pbrt", cases[i][0]);
        expect_failure(run_render("--check scene.pbrt"), 1, cases[i][1]);
    }
}

Test(pbrt, a_pfm_may_be_grey_and_big_endian_but_not_cut_off)
{
    const char bytes[] = "Pf\n1 1\n2.0\n\x3F\xC0\0\0";
    scratch_write_bytes("map.pfm", bytes, sizeof bytes - 1);
    expect_near(mean_of(V3 FLAT "LightSource \"infinite\" \"string mapname\" \"map.pfm\""), 3,
                1e-2);
    scratch_write_bytes("map.pfm", bytes, sizeof bytes - 2);
    expect_failure(run_render("--check scene.pbrt"), 1, "cut off");
}
