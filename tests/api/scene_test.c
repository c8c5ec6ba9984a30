/* The scene and node calls of render.h, up to the description that a renderer is given. */
#include "src/api/scene.h"

#include <math.h>

#include "src/description/hash.h"
#include "src/description/limits.h"
#include "src/description/timeline/timeline.h"
#include "src/diagnostics/phrase.h"
#include "tests/parser/language.h"

static render_scene *scene;

static void start_again(void)
{
    render_scene_free(scene);
    scene = render_scene_create();
}

static void set_up(void)
{
    cr_assert_eq(chdir(scratch_folder()), 0);
    start_again();
}

static void tear_down(void)
{
    new_outcome();
    render_scene_free(scene);
}

TestSuite(scene_calls, .init = set_up, .fini = tear_down);

static render_node *node(const char *type)
{
    return render_node_create(scene, type);
}

static render_node *node_with(const char *type, const char *property, double number)
{
    render_node *made = node(type);
    render_set_number(made, property, number);
    return made;
}

static Outcome *evaluate_scene(void)
{
    Outcome *outcome = new_outcome();
    outcome->document = scene_open_document(scene, (SceneChanges){0}, &outcome->error);
    if (outcome->document) {
        document_evaluate(outcome->document, 1, &outcome->error);
    }
    return outcome;
}

static Description *describe_scene(void)
{
    return document_description(expect_valid(evaluate_scene())->document);
}

static void expect_same_as_text(const char *text)
{
    uint64_t built = hash_nodes(describe_scene());
    cr_expect_eq(built, hash_nodes(document_description(sound_document(text))), "%s", text);
    start_again();
}

static void expect_failed(render_status status, render_status expected, const char *words)
{
    cr_expect_eq(status, expected, "%s: %s", words, render_scene_error(scene));
    cr_expect(strstr(render_scene_error(scene), words), "no \"%s\" in: %s", words,
              render_scene_error(scene));
    start_again();
}

#define expect_bad_scene(call, words) expect_failed(call, RENDER_BAD_SCENE, words)
#define expect_bad_argument(call, words) expect_failed(call, RENDER_BAD_ARGUMENT, words)

Test(scene_calls, built_nodes_have_the_fingerprint_of_their_text)
{
    render_node *film = node_with("film", "exposure", 1.5);
    render_node *group = node("group");
    render_node *mesh = node("mesh");
    render_node *glass = node("glass");
    render_node *ball = node_with("sphere", "scale", 2);
    render_set_bool(glass, "thin", true);
    render_set_string(film, "filter", "box");
    render_set_strings(film, "aovs", (const char *[]){"depth", "albedo"}, 2);
    render_set_string(mesh, "file", "m.obj");
    render_set_named_nodes(mesh, "materials", (const char *[]){"pane"}, &glass, 1);
    render_set_node(ball, "material", glass);
    render_set_vector(ball, "center", 0.1, 2, 3);
    render_add_child(group, ball);
    render_add_child(group, node_with("camera", "fov", 30));
    render_scene_add_node(scene, film);
    render_scene_add_node(scene, group);
    render_scene_add_text(scene, "more", "sun { }");
    cr_expect_eq(render_scene_add_node(scene, mesh), RENDER_OK);
    cr_expect_str_empty(render_scene_error(scene));
    expect_same_as_text(
        "let g = glass { thin = true }\n"
        "film { exposure = 1.5; filter = \"box\"; aovs = [\"depth\", \"albedo\"] }\n"
        "group { sphere { center = [0.1, 2, 3]; scale = 2; material = g } camera { fov = 30 } }\n"
        "sun { } mesh { file = \"m.obj\"; materials = [[\"pane\", g]] }");
}

Test(scene_calls, built_nodes_ask_for_blur_and_are_moved_by_a_text)
{
    render_scene_add_node(scene, node_with("camera", "shutter", 0.5));
    render_scene_add_node(scene, node("box"));
    expect_shown(evaluate_scene(), "node 1 (camera): warning: nothing is blurred");
    render_scene_add_text(scene, "rig", "param toy = 0\ninstance { of = toy; translate = time }");
    render_scene_set_param_node(scene, "toy", node("sphere"));
    cr_expect_eq(description_timeline(describe_scene())->shutter, 0.5);
    expect_same_as_text("camera { shutter = 0.5 } box { }\n"
                        "instance { translate = time; of = sphere { } }");
}

Test(scene_calls, a_math_node_is_the_arithmetic_of_the_text)
{
    render_node *product = node("math");
    render_set_string(product, "operation", "*");
    render_set_node(product, "a", node("coordinate"));
    render_set_vector(product, "b", 1, 2, 3);
    render_node *ramp = node("ramp");
    render_set_node(ramp, "of", product);
    render_set_array(ramp, "colors", RENDER_FLOAT32, (const float[]){0, 0.5f, 2}, 3, 0);
    render_node *quad = node("quad");
    render_set_node(quad, "emission", ramp);
    cr_expect_eq(render_scene_add_node(scene, quad), RENDER_OK, "%s", render_scene_error(scene));
    expect_same_as_text(
        "quad { emission = ramp { of = coordinate { } * [1, 2, 3]; colors = [0, 0.5, 2] } }");
}

Test(scene_calls, arrays_of_every_type_and_shape_mean_their_lists)
{
#define NUMBERS(Type) ((const Type[]){0, 1, 2, 3, 2, 1, 0, 3, 1, 2, 2, 0})
    const void *const arrays[] = {
        [RENDER_FLOAT32] = NUMBERS(float), [RENDER_FLOAT64] = NUMBERS(double),
        [RENDER_INT32] = NUMBERS(int32_t), [RENDER_UINT32] = NUMBERS(uint32_t),
        [RENDER_INT64] = NUMBERS(int64_t),
    };
    for (render_number_type type = 0; type < COUNT_OF(arrays); type++) {
        render_node *mesh = node("mesh");
        render_set_array(mesh, "positions", type, arrays[type], 4, 3);
        render_set_array(mesh, "uvs", type, arrays[type], 4, 2);
        render_set_array(mesh, "translate", type, arrays[type], 3, 0);
        render_set_ragged_array(mesh, "faces", type, arrays[type], 2, (uint32_t[]){4, 3});
        render_scene_add_node(scene, mesh);
        for (size_t columns = 0; columns <= 3; columns += 3) {
            render_node *points = node("points");
            render_set_array(points, "positions", type, arrays[type], 1, 3);
            render_set_array(points, "colors", type, arrays[type], 3, columns);
            render_scene_add_node(scene, points);
        }
        expect_same_as_text(
            "mesh { positions = [[0,1,2], [3,2,1], [0,3,1], [2,2,0]]; translate = [0,1,2]\n"
            "       uvs = [[0,1], [2,3], [2,1], [0,3]]; faces = [[0,1,2,3], [2,1,0]] }\n"
            "points { positions = [[0,1,2]]; colors = [0,1,2] }\n"
            "points { positions = [[0,1,2]]; colors = [[0,1,2], [3,2,1], [0,3,1]] }");
    }
}

static render_status add_glow(render_pixel_type type, const void *values, size_t height,
                              size_t width, size_t channels)
{
    render_node *image = node("image");
    render_node *quad = node("quad");
    render_set_pixels(image, "pixels", type, values, height, width, channels);
    render_set_node(quad, "emission", image);
    return render_scene_add_node(scene, quad);
}

Test(scene_calls, pixels_mean_their_lists_and_are_in_the_fingerprint)
{
    const float values[] = {0, 0.5f, 1, 2};
    add_glow(RENDER_PIXELS_FLOAT32, values, 2, 2, 1);
    expect_same_as_text("quad { emission = image { pixels = [[0, 0.5], [1, [2]]] } }");
    add_glow(RENDER_PIXELS_FLOAT32, values, 2, 1, 2);
    expect_same_as_text("quad { emission = image { pixels = [[[0, 0.5]], [[1, 2]]] } }");
    add_glow(RENDER_PIXELS_FLOAT32, values, 1, 2, 1);
    uint64_t hash = hash_nodes(describe_scene());
    const char *others[] = {"[[0, 0.25]]", "[[0], [0.5]]", "[[[0, 0.5]]]"};
    for (size_t i = 0; i < COUNT_OF(others); i++) {
        Phrase text = phrase("quad { emission = image { pixels = %s } }", others[i]);
        cr_expect_neq(hash, hash_nodes(document_description(sound_document(text.text))));
    }
}

static render_status set_rows_as_pixels(const double *numbers, size_t rows, size_t columns)
{
    return render_set_array(node("image"), "pixels", RENDER_FLOAT64, numbers, rows, columns);
}

Test(scene_calls, pixels_are_checked_before_they_are_read)
{
    const uint8_t one = 1;
    const double numbers[] = {1, 1e300, 1};
    expect_bad_scene(add_glow(RENDER_PIXELS_UINT8, &one, 1, 1, 5), "1 to 4 channels, not 5");
    expect_bad_scene(add_glow(RENDER_PIXELS_UINT8, &one, SIZE_MAX, 1, 1), "1 to 32768 a side");
    expect_bad_scene(add_glow(RENDER_PIXELS_FLOAT32, &one, 32768, 32768, 4), "past the limit");
    expect_bad_argument(add_glow(RENDER_PIXELS_UINT8, NULL, 1, 1, 1), "NULL");
    expect_bad_argument(add_glow((render_pixel_type)3, &one, 1, 1, 1), "no render_pixel_type");
    expect_bad_scene(render_set_pixels(node("box"), "min", RENDER_PIXELS_UINT8, &one, 1, 1, 1),
                     "not an array of pixels");
    expect_bad_scene(set_rows_as_pixels(numbers, 3, 0), "pixels[0] must be a list");
    expect_bad_scene(set_rows_as_pixels(numbers, 1, 3), "pixels[0][1] must be finite");
    expect_bad_scene(render_set_ragged_array(node("image"), "pixels", RENDER_FLOAT64, numbers, 2,
                                             (const uint32_t[]){2, 1}),
                     "pixels[1] must be a list of 2 pixels");
}

Test(scene_calls, a_param_may_be_a_node)
{
    render_scene_add_text(scene, "rig", "param finish = 0\nsphere { material = finish }");
    render_scene_set_param_node(scene, "finish", node_with("metal", "roughness", 0.5));
    expect_same_as_text("sphere { material = metal { roughness = 0.5 } }");
    expect_bad_scene(render_scene_set_param_node(scene, "a", node("image")), "image needs");
    expect_bad_argument(render_scene_set_param_node(scene, "a", NULL), "the node is NULL");
    expect_bad_argument(render_scene_set_param_node(scene, "a=", node("sun")), "holds a '='");
}

Test(scene_calls, a_ramp_takes_a_list_of_textures)
{
    render_node *ramp = node_with("ramp", "of", 0.5);
    render_node *quad = node("quad");
    render_set_nodes(ramp, "colors", (render_node *[]){node("noise"), node("checker")}, 2);
    render_set_node(quad, "emission", ramp);
    render_scene_add_node(scene, quad);
    expect_same_as_text("quad { emission = ramp { of = 0.5; colors = [noise {}, checker {}] } }");
    expect_bad_argument(render_set_nodes(node("ramp"), "colors", NULL, 2), "NULL");
}

Test(scene_calls, strings_and_arrays_are_copied)
{
    char word[] = "box { }";
    double center[] = {1, 2, 3};
    render_node *ball = node("sphere");
    render_set_string(ball, "name", word);
    render_set_array(ball, "center", RENDER_FLOAT64, center, 3, 0);
    render_scene_add_text(scene, word, word);
    word[0] = 'f';
    center[0] = 9;
    render_scene_add_node(scene, ball);
    expect_same_as_text("box { } sphere { name = \"box { }\"; center = [1, 2, 3] }");
}

Test(scene_calls, later_texts_see_earlier_names_and_params)
{
    scratch_write("a.scn", "param n = 1 let k = 2 * n");
    render_scene_add_file(scene, "a.scn");
    render_scene_add_text(scene, "one", "param s = \"\" fn f() = k + 1");
    render_scene_add_text(scene, "two", "print(f(), s)");
    render_scene_set_param(scene, "n", "1 + 2");
    render_scene_set_param(scene, "s", "a=b");
    cr_expect_str_eq(expect_valid(evaluate_scene())->output, "7 a=b\n");
    size_t count = 0;
    cr_expect_str_eq(description_files(describe_scene(), &count)[0], scene_main_file(scene));
    cr_expect_eq(count, 1);

    render_scene_add_text(scene, "three", "\n  oops");
    expect_shown(evaluate_scene(), "three:2:3: error: 'oops' is not defined");
    start_again();
    render_scene_add_text(scene, "one", "");
    cr_expect_null(scene_main_file(scene));
}

Test(scene_calls, built_and_text_singletons_override_those_of_files)
{
    scratch_write("a.scn", "camera { fov = 10 } film { samples = 1 } path { bounces = 1 }");
    render_scene_add_node(scene, node_with("camera", "fov", 20));
    render_scene_add_file(scene, "a.scn");
    render_scene_add_text(scene, "text", "film { samples = 2 }");
    const Description *description = describe_scene();
    cr_expect_eq(node_number(description_camera(description), PROP_FOV), 20);
    cr_expect_eq(node_integer(description_film(description), PROP_SAMPLES), 2);
    cr_expect_eq(node_integer(description_integrator(description), PROP_BOUNCES), 1);

    render_scene_add_text(scene, "more", "camera { }");
    const Outcome *outcome = evaluate_scene();
    expect_shown(outcome, "more:1:1: error: a scene has one camera, and this is a second");
    expect_shown(outcome, "node 1 (camera): note: the first camera is here");
    expect_bad_scene(render_scene_add_node(scene, node("camera")),
                     "node 2 (camera): error: a scene");
}

static const char *find_mesh(Description *description, size_t index)
{
    return description_find_file(description, description_nodes(description).items[index],
                                 PROP_FILE, &(Error){0});
}

Test(scene_calls, files_are_found_beside_a_text_or_here_and_then_in_the_search_folders)
{
    const char *const names[] = {"a.obj", "b.obj", "none.obj"};
    scratch_write("a.obj", "");
    scratch_write("texts/a.obj", "");
    scratch_write("assets/a.obj", "");
    scratch_write("assets/b.obj", "");
    scratch_write("assets/c.scn", "box { }");
    render_scene_add_search_folder(scene, "assets");
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        render_node *mesh = node("mesh");
        render_set_string(mesh, "file", names[i]);
        render_scene_add_node(scene, mesh);
    }
    render_scene_add_text(scene, "texts/t.scn", "mesh { file = \"a.obj\" }");
    render_scene_add_file(scene, "c.scn");
    const Outcome *outcome = expect_valid(evaluate_scene());
    Description *description = document_description(outcome->document);
    cr_expect_str_eq(find_mesh(description, 0), "a.obj");
    cr_expect_str_eq(find_mesh(description, 1), "assets/b.obj");
    cr_expect_null(find_mesh(description, 2));
    cr_expect_str_eq(find_mesh(description, 3), "texts/a.obj");
    cr_expect_eq(description_nodes(description).count, 5);
    cr_expect_str_eq(outcome->output, "node 3 (mesh): error: cannot find 'none.obj'\n"
                                      "node 3 (mesh): note: looked in the current folder\n"
                                      "node 3 (mesh): note: looked in assets\n");
}

Test(scene_calls, the_first_failure_is_kept)
{
    const char *message = "node 2 (sphere): error: 'radius' must be at least 0, not -1";
    render_node *box = node("box");
    cr_expect_eq(render_set_number(node("sphere"), "radius", -1), RENDER_BAD_SCENE);
    cr_expect_eq(render_set_number(box, NULL, 0), RENDER_BAD_SCENE);
    cr_expect_eq(render_set_number(node("box"), "min", 0), RENDER_BAD_SCENE);
    cr_expect_eq(render_scene_add_file(scene, "a.scn"), RENDER_BAD_SCENE);
    cr_expect_str_eq(render_scene_error(scene), message);
    const Outcome *outcome = evaluate_scene();
    cr_expect_eq(outcome->error.status, STATUS_BAD_SCENE);
    cr_expect_str_empty(outcome->error.message);
    cr_expect_str_eq(outcome->output, phrase("%s\n", message).text);
}

Test(scene_calls, the_table_checks_built_nodes)
{
    expect_bad_scene(render_set_number(node("spere"), "radius", 1), "did you mean 'sphere'?");
    expect_bad_scene(render_set_number(node("sphere"), "raduis", 1), "did you mean 'radius'?");
    expect_bad_scene(render_set_string(node("film"), "filter", "boxx"), "did you mean 'box'?");
    expect_bad_scene(render_set_number(node_with("box", "min", 0), "min", 0), "'min' is set twice");
    expect_bad_scene(render_set_node(node("box"), "material", node("sun")), "not a sun node");
    expect_bad_scene(render_scene_add_node(scene, node("instance")), "instance needs 'of'");
    expect_bad_scene(render_scene_add_node(scene, node("glass")), "cannot stand alone");
    expect_bad_scene(render_add_child(node("box"), node("box")), "only a group holds nodes");
    expect_bad_scene(render_set_number(node("bins"), "start", NAN), "must be finite, not nan");
    expect_bad_scene(render_set_vector(node("box"), "max", 0, INFINITY, 0), "finite, not inf");
}

static render_status set_faces(render_number_type type, const void *numbers, size_t rows,
                               size_t columns)
{
    return render_set_array(node("mesh"), "faces", type, numbers, rows, columns);
}

Test(scene_calls, arrays_are_checked_before_they_are_read)
{
    const float numbers[] = {0, 1, 2, 0, NAN, 0.5f};
    expect_bad_scene(render_set_array(node("mesh"), "positions", RENDER_FLOAT32, numbers, 2, 3),
                     "each number of positions[1] must be finite");
    expect_bad_scene(render_set_array(node("mesh"), "positions", RENDER_FLOAT32, numbers, 3, 2),
                     "positions[0] is a list of 2 items");
    expect_bad_scene(set_faces(RENDER_FLOAT32, numbers, 2, 3), "faces[1] must be an index");
    expect_bad_scene(set_faces(RENDER_INT32, (int32_t[]){0, 1, -1}, 1, 3), "not -1");
    expect_bad_scene(set_faces(RENDER_INT64, (int64_t[]){0, 1, 1LL << 32}, 1, 3), "not 4294967296");
    expect_bad_scene(set_faces(RENDER_FLOAT32, numbers, 3, 0), "faces[0] is the number 0");
    expect_bad_scene(set_faces(RENDER_FLOAT32, NULL, 0, 3), "not an empty list");
    expect_bad_scene(set_faces(RENDER_FLOAT32, numbers, SIZE_MAX, 3), "past the limit");
    expect_bad_scene(set_faces(RENDER_FLOAT32, numbers, 1, (1ULL << 32) + 3), "past the limit");
    expect_bad_scene(set_faces(RENDER_FLOAT32, numbers, 1000, LIMIT_ITEMS), "limit of 3072 MiB");
    expect_bad_scene(render_set_ragged_array(node("mesh"), "faces", RENDER_FLOAT32, numbers, 2,
                                             (uint32_t[]){3, UINT32_MAX}),
                     "past the limit");
    expect_bad_scene(render_set_strings(node("film"), "aovs", (const char *[]){"uv"}, SIZE_MAX),
                     "past the limit");
}

Test(scene_calls, nesting_is_limited)
{
    render_node *inner = node("box");
    for (int i = 0; i < LIMIT_DEPTH; i++) {
        render_node *outer = node("group");
        cr_assert_eq(render_add_child(outer, inner), RENDER_OK);
        inner = outer;
    }
    expect_bad_scene(render_scene_add_node(scene, inner), "nested past the limit");
}

Test(scene_calls, null_arguments_are_refused)
{
    const char *const no_text[] = {NULL};
    expect_bad_argument(render_scene_add_file(scene, NULL), "the path is NULL");
    expect_bad_argument(render_scene_add_text(scene, NULL, ""), "the name is NULL");
    expect_bad_argument(render_scene_add_text(scene, "", NULL), "the text is NULL");
    expect_bad_argument(render_scene_add_node(scene, NULL), "the node is NULL");
    expect_bad_argument(render_scene_set_param(scene, "a", NULL), "the value is NULL");
    expect_bad_argument(render_scene_add_search_folder(scene, NULL), "the folder is NULL");
    expect_bad_argument(render_set_bool(node(NULL), "thin", true), "the type is NULL");
    expect_bad_argument(render_set_bool(node("glass"), NULL, true), "name is NULL");
    expect_bad_argument(render_set_string(node("box"), "name", NULL), "for 'name' is NULL");
    expect_bad_argument(render_set_node(node("box"), "material", NULL), "is NULL");
    expect_bad_argument(render_add_child(node("group"), NULL), "is NULL");
    expect_bad_argument(set_faces(RENDER_INT32, NULL, 1, 3), "for 'faces' is NULL");
    expect_bad_argument(render_set_ragged_array(node("mesh"), "faces", RENDER_INT32, "", 1, NULL),
                        "for 'faces' is NULL");
    expect_bad_argument(render_set_strings(node("film"), "aovs", NULL, 1), "is NULL");
    expect_bad_argument(render_set_strings(node("film"), "aovs", no_text, 1), "is NULL");
    expect_bad_argument(render_set_named_nodes(node("mesh"), "materials", no_text, NULL, 1),
                        "is NULL");
}

Test(scene_calls, misused_nodes_are_refused)
{
    render_node *group = node("group");
    expect_bad_argument(render_add_child(group, group), "cannot hold itself");
    render_node *first = node("group");
    render_node *second = node("group");
    render_add_child(first, second);
    expect_bad_argument(render_add_child(second, first),
                        "node 2 (group): error: it has been added");
    render_node *box = node("box");
    render_scene_add_node(scene, box);
    expect_bad_argument(render_set_number(box, "min", 0), "can no longer change");
    expect_bad_argument(set_faces((render_number_type)-1, "", 1, 3), "no render_number_type");
    expect_bad_argument(render_scene_set_param(scene, "a=b", "c"), "holds a '='");

    render_scene *other = render_scene_create();
    render_node *foreign = render_node_create(other, "box");
    expect_bad_argument(render_scene_add_node(scene, foreign), "another scene");
    expect_bad_argument(render_set_node(node("instance"), "of", foreign), "another scene");
    cr_expect_eq(render_set_number(foreign, "min", 0), RENDER_OK);
    render_scene_free(other);
}

Test(scene_calls, a_null_scene_stands_for_a_lack_of_memory)
{
    render_scene_free(scene);
    scene = NULL;
    cr_expect_eq(render_scene_add_file(scene, "a.scn"), RENDER_MACHINE);
    cr_expect_eq(render_set_number(node("box"), "min", 0), RENDER_MACHINE);
    cr_expect_eq(render_add_child(node("group"), node("box")), RENDER_MACHINE);
    const Outcome *outcome = evaluate_scene();
    cr_expect_eq(outcome->error.status, STATUS_MACHINE);
    expect_shown(outcome, "out of memory");
}
