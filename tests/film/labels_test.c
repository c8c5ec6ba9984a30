/* The `id` and `part` AOVs. Each film is a row of pixels, whose centres are at x = 0, 1, 2... */
#include "src/base/text.h"
#include "tests/film/films.h"

/* A square around the origin, narrower than a pixel, of too many triangles to be baked. */
#define HEAVY                                                                            \
    "let heavy = mesh {\n"                                                               \
    "    positions = [[floor(i / 2) / 4000 - 0.375, i % 2 - 0.6, i % 2 - 0.6] for i in " \
    "range(6002)]\n"                                                                     \
    "    faces = [[2 * i, 2 * i + 2, 2 * i + 3, 2 * i + 1] for i in range(3000)] }\n"
#define LIGHT "let heavy = quad { scale = 0.4 }\n"

static const char *row_scene(const char *aovs, size_t width, const char *shapes)
{
    double middle = 0.5 * (double)(width - 1);
    return format_text("film { size = [%zu, 1]; samples = 2; aovs = [%s] }; environment { }\n"
                       "camera { projection = \"orthographic\"; height = 1\n"
                       "    position = [%g, 0, 50]; look_at = [%g, 0, 0] }\n"
                       "fn at(x, shape) = instance { of = shape; translate = [x, 0, 0] }\n%s",
                       width, aovs, middle, middle, shapes);
}

static void check_row(const char *word, const char *shapes, const double *wanted, size_t width)
{
    Film film = render_film("%s", row_scene(format_text("\"%s\"", word), width, shapes));
    for (uint32_t x = 0; x < width; x++) {
        double found = value_at(&film, format_text("%s.Y", word), x, 0);
        cr_expect(found == wanted[x], "the %s at %u is %.9g, not %.9g, in\n%s", word, x, found,
                  wanted[x], shapes);
    }
}

#define expect_row(word, shapes, ...) \
    check_row(word, shapes, (double[]){__VA_ARGS__}, COUNT_OF(((double[]){__VA_ARGS__})))

/* Baked, instanced, and both again in an animation. */
static const char *const TILES[] = {LIGHT, HEAVY, "let now = frame\n" LIGHT,
                                    "let now = frame\n" HEAVY};

Test(id, counts_top_level_shapes_groups_and_instances_in_order)
{
    scratch_write("more.scn", "at(5, heavy); sun { }");
    for (size_t i = 0; i < COUNT_OF(TILES); i++) {
        expect_row("id",
                   format_text("%s heavy; point_light { position = 9 }\n"
                               "sphere { center = [1, 0, 0]; radius = 0.3; id = 40 }\n"
                               "group { sun { } }; group { }\n"
                               "for (x in range(2, 5)) { at(x, heavy) }\n"
                               "include \"more.scn\"\n"
                               "group { at(6, heavy); at(7, heavy) }\n"
                               "plane { point = -9; normal = [0, 0, 1] }",
                               TILES[i]),
                   1, 40, 5, 6, 7, 8, 9, 9, 10);
    }
}

Test(id, is_that_of_the_nearest_node_that_has_one)
{
    for (size_t i = 0; i < COUNT_OF(TILES); i++) {
        expect_row("id",
                   format_text("%s let pair = group { heavy\n"
                               "    instance { of = heavy; translate = [1, 0, 0]; id = 7 } }\n"
                               "let fixed = group { id = 16777215; pair }\n"
                               "pair; group { id = 16777216; group { at(2, pair) } }\n"
                               "instance { of = fixed; id = 5; translate = [4, 0, 0] }\n"
                               "instance { of = pair; id = 0; translate = [6, 0, 0] }",
                               TILES[i]),
                   1, 7, 16777216, 7, 16777215, 7, 0, 7, 0);
    }
}

Test(id, survives_the_merging_of_a_prototype)
{
    const char *shapes =
        HEAVY "let pile = group { instance { of = heavy; translate = [1, 0, 0]; id = 9 }\n"
              "    for (i in range(40)) { instance { of = heavy; rotate = [i, 45, 9 * i] } } }\n"
              "pile; at(2, pile)";
    expect_row("id", shapes, 1, 9, 2, 9);
    Fixture fixture = load_fixture(row_scene("\"id\"", 4, shapes), (SceneOverrides){0});
    cr_expect_eq(fixture.scene.instances.count, 3);
}

/* Each instance has a tile at its own pixel, and corners so far out that all their bounds overlap.
 */
Test(id, survives_the_opening_of_instances)
{
    const char *shapes =
        "let cage = group { quad { scale = 0.4 }\n"
        "    for (x in [-99, 99]) { for (y in [-99, 99]) { for (z in [-99, 99]) {\n"
        "        box { translate = [x, y, z] } } } } }\n"
        "for (x in range(64)) { at(x, cage) }";
    Fixture fixture =
        load_fixture(row_scene("\"id\"", 64, shapes), (SceneOverrides){.samples = 1024});
    cr_expect(renderer_waves(fixture.renderer)->waves->scene.trace_features & FEATURE_OPENED);
    add_samples(&fixture, 0, 1);
    Film film = finish_fixture(&fixture);
    EACH_PIXEL(&film)
    {
        expect_near(value_at(&film, "id.Y", x, y), x + 1.0, 0);
    }
}

Test(id, leaves_instances_to_share_their_surfaces_and_the_image_as_it_was)
{
    const char *shapes = HEAVY "for (x in range(4)) { at(x, heavy) }; sphere { emission = 1 }";
    Fixture plain = load_fixture(row_scene("", 4, shapes), (SceneOverrides){0});
    Fixture labelled = load_fixture(row_scene(FIRST_SURFACE_AOVS, 4, shapes), (SceneOverrides){0});
    cr_expect_eq(labelled.scene.surfaces.count, 2);
    cr_expect_eq(plain.scene.surface_labels.count + plain.scene.instance_labels.count, 0);
    add_samples(&plain, 0, 2);
    add_samples(&labelled, 0, 2);
    Film without = finish_fixture(&plain);
    Film with = finish_fixture(&labelled);
    expect_part_of(&without, &with, "the first surface's AOVs");
}

Test(id, is_that_of_the_surface_that_depth_shows)
{
    expect_row("id",
               "fn sheet(x, opacity) = quad { scale = 0.4; translate = [x, 0, 1]\n"
               "    material = diffuse { opacity = opacity } }\n"
               "quad { scale = 9 }; sheet(0, 0.6); sheet(1, 0.4)\n"
               "sphere { center = [2, 0, 1]; radius = 0.4; visible = false }\n"
               "sphere { center = [3, 0, 1]; radius = 0.4; material = glass { } }",
               2, 1, 1, 5);
}

Test(id, is_still_free_as_a_name)
{
    expect_row("id", "let id = 0.25; sphere { radius = id; id = 16 * id }", 4, 0);
}

Test(id, must_be_a_whole_number_that_a_float_holds)
{
    const char *const bad[] = {"16777217", "-1", "1.5"};
    for (size_t i = 0; i < COUNT_OF(bad); i++) {
        scratch_write("a.scn", format_text("group { id = %s; sphere { } }", bad[i]));
        expect_failure(run_render("--check a.scn"), 1, "'id'");
    }
}

/* Writes a.obj. Each @ in the text becomes a square over the next pixel. */
static void write_squares(const char *text)
{
    Text obj = {0};
    for (int x = 0; *text; text++) {
        if (*text != '@') {
            text_append(&obj, "%c", *text);
            continue;
        }
        text_append(&obj, "v %g -.4 0\nv %g -.4 0\nv %g .3 0\nv %g .3 0\nf -4 -3 -2 -1\n", x - 0.4,
                    x + 0.4, x + 0.4, x - 0.4);
        x++;
    }
    scratch_write("a.obj", obj.items);
}

#define OBJ "mesh { file = \"a.obj\" }\n"

Test(part, numbers_an_objs_objects_or_else_its_groups)
{
    const struct {
        const char *text;
        double parts[5];
    } cases[] = {
        {"@@@@", {1, 1, 1, 1}},
        {"o a\n@o b\n@@o a \r\n@", {1, 2, 2, 1}},
        {"o empty\no a\n@g x\n@o a b\n@g y\n@o last\n", {2, 2, 3, 3}},
        {"@o a\n@O b\n@o\n@", {1, 2, 3, 1}},
        {"g default\ng a\n@g default\ng b\n@g a\n@g a b\n@", {1, 2, 1, 3}},
        {"o a\nusemtl x\n@o b\nusemtl y\n@o c\nusemtl x\n@o d\nusemtl y\n@", {1, 2, 3, 4}},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        write_squares(cases[i].text);
        check_row("part", format_text(OBJ "# case %zu", i), cases[i].parts, 5);
    }
}

Test(part, is_the_same_in_each_copy_of_an_obj_and_0_for_other_shapes)
{
    write_squares("usemtl x\no a\n@usemtl y\no b\n@usemtl x\no c\n@");
    scratch_write("b.obj", "o a\no b\nv 0 -1 0\nv .4 1 0\nv -.4 1 0\nf 1 2 3\no c\nf 1 1 1\n");
    expect_row("part",
               LIGHT "heavy; at(1, mesh { file = \"b.obj\" }); let row = " OBJ
                     "at(2, row); at(5, row); at(8, points { file = \"b.obj\"; radius = 1.1 })",
               0, 2, 1, 2, 3, 1, 2, 3, 0);
}

/* The one mesh is 5,000 copies of a triangle around the origin, so it is instanced. */
static void write_nodes(void)
{
    static float corners[5000][9];
    for (size_t i = 0; i < COUNT_OF(corners); i++) {
        memcpy(corners[i], (float[]){0, -1, 0, 0.4f, 1, 0, -0.4f, 1, 0}, sizeof corners[i]);
    }
    scratch_write_bytes("a.bin", corners, sizeof corners);
    scratch_write(
        "a.gltf",
        "{\"asset\":{\"version\":\"2.0\"},\"buffers\":[{\"uri\":\"a.bin\",\"byteLength\":180000}],"
        "\"bufferViews\":[{\"buffer\":0,\"byteLength\":180000}],\"accessors\":[{\"bufferView\":0,"
        "\"componentType\":5126,\"type\":\"VEC3\",\"count\":15000}],"
        "\"meshes\":[{\"primitives\":[{\"attributes\":{\"POSITION\":0}}]}],"
        "\"nodes\":[{\"mesh\":0,\"translation\":[1,0,0]},{},{\"mesh\":0,\"children\":[0]}]}");
}

Test(part, tells_apart_the_nodes_that_share_a_mesh_whatever_their_ids, .init = write_nodes)
{
    const char *shapes = "let model = mesh { file = \"a.gltf\" }; model; at(2, model)\n"
                         "mesh { file = \"a.gltf\"; id = 8; translate = [4, 0, 0] }";
    expect_row("part", shapes, 3, 1, 3, 1, 3, 1, 0);
    expect_row("id", shapes, 1, 1, 2, 2, 8, 8, 0);
}
