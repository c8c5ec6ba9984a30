/* Mitsuba's scenes: their syntax, their messages, and their conventions. */
#include "tests/import/serialized_files.h"
#include "tests/render/pngs.h"
#include "tests/render/readings.h"

#define VALUE(tag, name, value) "<" #tag " name='" #name "' value='" value "'/>"
#define PLUGIN(tag, type, inside) "<" #tag " type='" #type "'>" inside "</" #tag ">"
#define TO_WORLD(steps) "<transform name='to_world'>" steps "</transform>"
#define LOOK(origin, target) "<lookat origin='" origin "' target='" target "' up='0,1,0'/>"

/* Sensors that see one point. */
#define FILM                                                      \
    PLUGIN(film, hdrfilm,                                         \
           VALUE(integer, width, "8") VALUE(integer, height, "8") \
               VALUE(string, component_format, "float32") PLUGIN(rfilter, box, ""))
#define FROM(origin, target) \
    PLUGIN(sensor, perspective, VALUE(float, fov, "0.001") TO_WORLD(LOOK(origin, target)) FILM)
#define AT(xy) FROM(xy ",5", xy ",0")

#define SKY PLUGIN(emitter, constant, "")
#define GLOW(radiance) PLUGIN(shape, rectangle, PLUGIN(emitter, area, radiance))
#define PAINT(texture) PLUGIN(bsdf, diffuse, texture)
#define IN_256THS(r, g)                    \
    {                                      \
        (r) * 256.0 / 255, (g)*256.0 / 255 \
    }
#define BITMAP(inside)                                                             \
    "<texture type='bitmap' name='reflectance'>" VALUE(string, filename, "uv.png") \
        VALUE(boolean, raw, "true") inside "</texture>"
#define UV PAINT(BITMAP(""))

static void write_scene(const char *name, const char *version, const char *body)
{
    char *text = format_text("<scene version='%s'>\n%s\n</scene>\n", version, body);
    scratch_write(name, text);
    release(text);
}

static void expect_scenes(const char *version, const Reading *readings, size_t count, int samples)
{
    for (size_t i = 0; i < count; i++) {
        write_scene("a.xml", version, readings[i].scene);
        expect_success(run_render("a.xml -s %d -o a.exr", samples));
        Picture picture = read_picture("a.exr");
        expect_reading(&readings[i], &picture);
    }
}

static Run check(const char *body)
{
    write_scene("a.xml", "3.0.0", body);
    return run_render("--check a.xml");
}

/* Red is a texel's distance from the left, and green that from the bottom. */
static void write_gradient(void)
{
    enum { SIDE = 128 };
    static uint8_t texels[SIDE][SIDE][3];
    for (int i = 0; i < SIDE * SIDE; i++) {
        texels[i / SIDE][i % SIDE][RED] = (uint8_t)(2 * (i % SIDE) + 1);
        texels[i / SIDE][i % SIDE][GREEN] = (uint8_t)(2 * (SIDE - i / SIDE) - 1);
    }
    write_png("uv.png", SIDE, 3, &texels[0][0][0]);
}

TestSuite(mitsuba, .init = write_gradient);

/* The image's red is u, and its green is 1 at the top, where Mitsuba has v = 0. */
Test(mitsuba, texture_coordinates)
{
    scratch_write("a.obj",
                  "v -1 -1 0\nv 3 -1 0\nv -1 3 0\nvt 0 0\nvt 2 0\nvt 0 2\nf 1/1 2/2 3/3\n");
    write_squares("a.serialized", 4, (Square[]){SQUARE(0.1), SQUARE(1)}, 2);
    const Reading readings[] = {
        {SKY AT("0.5,0.5") PLUGIN(shape, rectangle, UV), IN_256THS(0.75, 0.25)},
        {SKY AT("0.5,0.5") PLUGIN(shape, obj, VALUE(string, filename, "a.obj") UV),
         IN_256THS(0.75, 0.75)},
        {SKY AT("0.5,0.5")
             PLUGIN(shape, obj,
                    VALUE(string, filename, "a.obj") VALUE(boolean, flipTexCoords, "false") UV),
         IN_256THS(0.75, 0.25)},
        {SKY AT("0.5,0.5")
             PLUGIN(shape, serialized,
                    VALUE(string, filename, "a.serialized") VALUE(integer, shape_index, "1") UV),
         IN_256THS(0.75, 0.25)},
        {SKY FROM("-4,0,4", "0,0,0") PLUGIN(shape, sphere, UV), IN_256THS(0.5, 0.75)},
        {SKY FROM("0,4,0.25", "0,0,0.26") PLUGIN(shape, cylinder, UV), IN_256THS(0.25, 0.7425)},
        {SKY AT("0.5,0.5") PLUGIN(shape, cube, UV), IN_256THS(0.75, 0.25)},
        {SKY AT("0.5,0.5")
             PLUGIN(shape, rectangle,
                    PAINT(BITMAP("<transform name='to_uv'><scale value='0.5'/><rotate z='1' "
                                 "angle='90'/><translate x='0.5'/></transform>"))),
         IN_256THS(0.125, 0.625)},
        {SKY AT("0.5,0.5")
             PLUGIN(shape, rectangle,
                    PAINT(BITMAP(VALUE(float, uscale, "0.5") VALUE(float, voffset, "-0.5")))),
         IN_256THS(0.375, 0.75)},
        {SKY AT("0.5,0.5")
             PLUGIN(shape, rectangle, PAINT("<texture type='checkerboard' name='reflectance'/>")),
         GREY(0.4)},
        {SKY AT("0.5,0.5") PLUGIN(shape, obj,
                                  VALUE(string, filename, "a.obj")
                                      PAINT("<texture type='checkerboard' name='reflectance'/>")),
         GREY(0.2)},
        {SKY AT("0.5,0.5")
             PLUGIN(shape, rectangle, PAINT("<texture type='gridtexture' name='reflectance'/>")),
         GREY(0.2)},
        {SKY AT("0.99,0.5")
             PLUGIN(shape, rectangle, PAINT("<texture type='gridtexture' name='reflectance'/>")),
         GREY(0.4)},
    };
    expect_scenes("3.0.0", readings, COUNT_OF(readings), 16);
}

#define ENVMAP(inside) \
    PLUGIN(emitter, envmap, inside VALUE(string, filename, "uv.png") VALUE(float, gamma, "1"))

Test(mitsuba, emitters)
{
    const Reading readings[] = {
        {FROM("0,0,0", "1,0,0") ENVMAP(""), IN_256THS(0.25, 0.5)},
        {FROM("0,0,0", "0,1,1") ENVMAP(VALUE(float, scale, "2")), IN_256THS(1, 1.5)},
        {FROM("0,0,0", "1,0,0") ENVMAP(TO_WORLD("<rotate y='1' angle='90'/>")),
         IN_256THS(0.5, 0.5)},
        {AT("0,0") GLOW(VALUE(rgb, radiance, "1, 2, 3")), {1, 2, 3}},
        {AT("0,0") GLOW(VALUE(srgb, radiance, "#ff8000")), {1, 0.2159, 0}},
        {AT("0,0")
             PLUGIN(shape, disk, VALUE(boolean, flip_normals, "true") PLUGIN(emitter, area, "")),
         GREY(0)},
        {AT("0,0") PLUGIN(shape, cube,
                          TO_WORLD("<scale value='9'/>") VALUE(boolean, flip_normals, "true")
                              PLUGIN(emitter, area, "")),
         GREY(1)},
        {AT("0,0") PLUGIN(shape, rectangle, "") PLUGIN(
             emitter, point, "<point name='position' z='2'/>" VALUE(spectrum, intensity, "8")),
         GREY(1 / M_PI)},
        {AT("0,0") PLUGIN(shape, rectangle, "")
             PLUGIN(emitter, directional, "<vector name='direction' value='0, 3, -4'/>"),
         GREY(0.4 / M_PI)},
        {AT("0,0") PLUGIN(shape, rectangle, "")
             PLUGIN(emitter, spot, TO_WORLD(LOOK("0,0,1", "0,0,0"))),
         GREY(0.5 / M_PI)},
        {AT("0,0") PLUGIN(shape, rectangle, "")
             SKY PLUGIN(integrator, path, VALUE(integer, max_depth, "1")),
         GREY(0)},
    };
    expect_scenes("3.0.0", readings, COUNT_OF(readings), 16);
}

#define UNDER_SKY(bsdf) SKY AT("0,0") PLUGIN(shape, rectangle, bsdf)
#define GREY_PAINT(grey) PAINT(VALUE(float, reflectance, grey))
#define INK(inside)                                                                              \
    AT("0,0")                                                                                    \
    SKY PLUGIN(shape, cube,                                                                      \
               inside "<medium type='homogeneous' name='interior'>" VALUE(float, sigmaT, "0.25") \
                   VALUE(float, albedo, "0") VALUE(float, scale, "2") "</medium>")

Test(mitsuba, materials)
{
    const Reading readings[] = {
        {UNDER_SKY(PLUGIN(bsdf, conductor, "")), GREY(1)},
        {UNDER_SKY(PLUGIN(bsdf, conductor,
                          VALUE(float, eta, "1") VALUE(float, k, "2")
                              VALUE(float, specular_reflectance, "0.5"))),
         GREY(0.25)},
        /* 4% from the coat, and of the rest the colour itself, since it is not `nonlinear`. */
        {UNDER_SKY(PLUGIN(bsdf, plastic, VALUE(float, int_ior, "1.5"))), GREY(0.04 + 0.96 * 0.5)},
        {UNDER_SKY(PLUGIN(bsdf, mask, PLUGIN(bsdf, twosided, PLUGIN(bsdf, mask, GREY_PAINT("0"))))),
         GREY(0.75)},
        {UNDER_SKY(PLUGIN(bsdf, blendbsdf,
                          VALUE(float, weight, "0.25") GREY_PAINT("0.4") GREY_PAINT("0.8"))),
         GREY(0.5)},
        {UNDER_SKY(PLUGIN(bsdf, mixturebsdf,
                          VALUE(string, weights, "0.5, 0.25") GREY_PAINT("1") GREY_PAINT("0.4"))),
         GREY(0.6)},
        {INK(PLUGIN(bsdf, null, "")) PLUGIN(integrator, volpath, ""), GREY(1 / M_E)},
        {INK(PLUGIN(bsdf, null, "")) PLUGIN(integrator, path, ""), GREY(1)},
    };
    expect_scenes("3.0.0", readings, COUNT_OF(readings), 512);
}

Test(mitsuba, old_defaults)
{
    scratch_write("a.obj", "usemtl red\nv -1 -1 0\nv 3 -1 0\nv -1 3 0\nf 1 2 3\n");
    const Reading readings[] = {
        {INK(""), GREY(1 / M_E)},
        {UNDER_SKY(PLUGIN(bsdf, conductor, "")), {0.9426, 0.634, 0.5356}}, /* copper */
        {SKY AT("0,0")
             PLUGIN(shape, obj,
                    VALUE(string, filename, "a.obj") "<bsdf type='diffuse' name='red'>" VALUE(
                        rgb, reflectance, "1 0 0") "</bsdf>"),
         {1, 0, 0}},
    };
    expect_scenes("0.6.0", readings, COUNT_OF(readings), 512);
}

/* The pixel in the top left corner of a film of 4 by 2, and what it sees of a plane at z = 0. */
static void expect_corner(const char *sensor, const char *steps, double x, double y)
{
    char *body = format_text(
        "<sensor %s<transform name='to_world'>%s" LOOK(
            "0,0,1", "0,0,0") "</transform><film type='hdrfilm'>" VALUE(integer, width, "4")
            VALUE(integer, height,
                  "2") "<rfilter type='box'/></film></sensor>"
                       "<shape type='rectangle'><transform name='to_world'><scale value='0.05'/>"
                       "<translate x='%g' y='%g'/></transform><emitter type='area'/></shape>",
        sensor, steps, x, y);
    write_scene("a.xml", "3.0.0", body);
    release(body);
    expect_success(run_render("a.xml -s 1024 -o a.exr"));
    Picture picture = read_picture("a.exr");
    double side = 2 * y; /* of a pixel */
    cr_expect_float_eq((double)picture_at(&picture, 0, 0, RED) * side * side, 0.01, 0.004, "%s",
                       sensor);
}

Test(mitsuba, sensors)
{
    expect_corner("type='perspective'>" VALUE(float, fov, "90"), "", -0.75, 0.25);
    expect_corner("type='perspective'>" VALUE(float, fov, "90"), "<scale x='-1'/>", 0.75, 0.25);
    expect_corner("type='perspective'>" VALUE(float, fov, "90") VALUE(string, fovAxis, "smaller"),
                  "", -1.5, 0.5);
    expect_corner("type='perspective'>" VALUE(float, fov, "90")
                      VALUE(float, principal_point_offset_x, "0.5"),
                  "", 0.25, 0.25);
    expect_corner("type='perspective'>" VALUE(string, focal_length, "19.35mm"), "", -0.75, 0.25);
    expect_corner("type='orthographic'>", "<scale x='2' y='2'/>", -1.5, 0.5);
}

Test(mitsuba, defaults_includes_and_references)
{
    scratch_write("parts/lamp.spd", "300 1\n900 1\n");
    write_scene(
        "parts/group.xml", "0.5.0",
        VALUE(default, red, "9") "<shape type='shapegroup' id='g'>" GLOW(VALUE(
            rgb, radiance,
            "$red, $red2, 0.$red")) "</shape>"
                                    "<shape type='sphere'><emitter type='area'><spectrum "
                                    "name='radiance' filename='lamp.spd'/></emitter></shape>");
    write_scene("a.xml", "3.0.0",
                VALUE(default, red, "1") VALUE(default, red2, "2")
                    AT("5,0") "<shape type='instance'><ref id='h'/>" TO_WORLD(
                        "<translate x='5'/>") "</shape>"
                                              "<include filename='parts/group.xml'/><alias id='g' "
                                              "as='h'/>");
    const Reading readings[] = {{"", {1, 2, 0.1}}, {"-D red=5", {5, 2, 0.5}}};
    for (size_t i = 0; i < COUNT_OF(readings); i++) {
        expect_success(run_render("a.xml %s -o a.exr --depfile a.d", readings[i].scene));
        Picture picture = read_picture("a.exr");
        expect_reading(&readings[i], &picture);
    }
    cr_expect(contains(scratch_read("a.d", NULL), "parts/group.xml"));
    cr_expect(contains(scratch_read("a.d", NULL), "parts/lamp.spd"));
}

Test(mitsuba, text_as_people_save_it)
{
    scratch_write(
        "a.xml", "\xEF\xBB\xBF\r\n<!-- -- caf\xE9 -- -->\r\n<?xml version='1.0'?>\r\n"
                 "<scene version='2.1.0'>\r\n  <shape type='Sphere'><ref id='x'/></shape></scene>");
    expect_failure(run_render("--check a.xml"), 1, "a.xml:5:24: error: nothing has the id 'x'");
}

Test(mitsuba, errors_have_places)
{
    const char *const faults[][2] = {
        {"<shape type='sphere'>\n " VALUE(float, radius, "1,5") "</shape>",
         "a.xml:3:2: error: '1,5' is not"},
        {"<shape type='sphere'>\n " VALUE(string, radius, "1") "</shape>",
         "a.xml:3:2: error: 'radius' must be given by <float>"},
        {"<shape type='obj'>\n" VALUE(string, filename, "no.obj") "</shape>",
         "a.xml:3:1: error: cannot find 'no.obj'"},
        {"<shape type='$kind'/>", "a.xml:2:1: error: '$kind' has no value"},
        {"<shape type='sphere'></bsdf>", "a.xml:2:24: error: the XML is damaged: mismatched tag"},
        {"<shape/>", "needs the attribute 'type'"},
        {"<bsdf type='null' id='a'/><bsdf type='null' id='a'/>",
         "a.xml:2:27: error: the id 'a' is already taken"},
        {"<shape type='cube'><bsdf type='twosided' id='a'><ref id='a'/></bsdf></shape>",
         "refers to itself"},
        {"<shape type='shapegroup' id='g'><shape type='instance'><ref "
         "id='g'/></shape></shape><shape type='instance'><ref id='g'/></shape>",
         "refers to itself"},
        {PLUGIN(shape, cube, PLUGIN(bsdf, conductor, VALUE(string, material, "Gold"))),
         "no metal named 'Gold'"},
        {PLUGIN(shape, cube, TO_WORLD("<matrix value='1 2 3'/>")), "needs 16 numbers or 9"},
    };
    for (size_t i = 0; i < COUNT_OF(faults); i++) {
        expect_failure(check(faults[i][0]), 1, faults[i][1]);
    }
    scratch_write("a.xml", "<html/>");
    expect_failure(run_render("--check a.xml"), 1, "not a Mitsuba scene");
}

Test(mitsuba, nothing_expands_without_end)
{
    write_scene("b.xml", "3.0.0", "<include filename='a.xml'/>");
    expect_failure(check("<include filename='b.xml'/>"), 1, "b.xml:2:1: error: including");

    for (int i = 0; i <= 20; i++) {
        char name[16];
        snprintf(name, sizeof name, "%d.xml", i);
        char *twice =
            format_text("<include filename='%d.xml'/><include filename='%d.xml'/>", i + 1, i + 1);
        write_scene(name, "3.0.0", i < 20 ? twice : "");
        release(twice);
    }
    expect_failure(run_render("--check 0.xml"), 1, "included more than 100000 times");

    scratch_write("secret.txt", "sphere");
    const char *const doctypes[] = {"[<!ENTITY a 'sphere'>]", "[<!ENTITY a SYSTEM 'secret.txt'>]",
                                    "SYSTEM 'secret.txt'"};
    for (size_t i = 0; i < COUNT_OF(doctypes); i++) {
        char *text = format_text(
            "<!DOCTYPE scene %s><scene version='3'><shape type='&a;'/></scene>", doctypes[i]);
        scratch_write("a.xml", text);
        release(text);
        expect_failure(run_render("--check a.xml"), 1, "DOCTYPE with declarations is refused");
    }

    Text doubling = {0};
    Text nesting = {0};
    text_append(&doubling, VALUE(default, n0, "x"));
    for (int i = 0; i < 300; i++) {
        text_append(&doubling, "<default name='n%d' value='$n%d$n%d'/>", i + 1, i, i);
        text_append(&nesting, "<shape type='merge'>");
    }
    expect_failure(check(doubling.items), 1, "past the limit of 64 MiB");
    expect_failure(check(nesting.items), 1, "nested past the limit");
    array_free(&doubling);
    array_free(&nesting);
}

Test(mitsuba, approximations_are_named_once)
{
    Run run = expect_success(check(
        SKY PLUGIN(integrator, mlt, VALUE(float, lambda, "1")) PLUGIN(shape, sdfgrid, "")
            PLUGIN(shape, sdfgrid, "")
                PLUGIN(shape, cube,
                       VALUE(float, size, "1")
                           PLUGIN(bsdf, roughconductor, VALUE(boolean, sample_visible, "true")))));
    cr_expect_eq(count_occurrences(run.err, "warning: "), 4, "%s", run.err);
    cr_expect(contains(run.err, "the integrator 'mlt' becomes 'path'"));
    cr_expect(contains(run.err, "the shape 'sdfgrid' is left out"));
    cr_expect(contains(run.err, "the 'size' of the shape 'cube' is ignored"));
    cr_expect(contains(run.err, "'beckmann' becomes GGX"));
    cr_expect_eq(run_render("--check --strict a.xml").status, 1);
}
