/* Nodes: their accessors, the table's checks, and --describe. */
#include "src/description/describe.h"
#include "src/description/node_table.h"
#include "tests/parser/language.h"

Test(node, accessors_give_the_value_or_the_default)
{
    const Node *sphere = only_node("sphere { center = 2; name = \"a\" + \"b\"; visible = false }");
    double center[3];
    node_vector(sphere, PROP_CENTER, center);
    cr_expect(center[0] == 2 && center[2] == 2);
    cr_expect(node_is_set(sphere, PROP_CENTER) && !node_is_set(sphere, PROP_RADIUS));
    cr_expect_eq(node_number(sphere, PROP_RADIUS), 1);
    cr_expect_eq(node_numbers(sphere, PROP_MATRIX)[15], 1);
    cr_expect_str_eq(node_string(sphere, PROP_NAME), "ab");
    cr_expect_not(node_bool(sphere, PROP_VISIBLE));
    cr_expect_null(node_node(sphere, PROP_MATERIAL));

    const Node *film = description_film(
        document_description(sound_document("film { filter = \"box\"; seed = 4294967295 }")));
    cr_expect_eq(node_choice(film, PROP_FILTER), CHOICE_FILTER_BOX);
    cr_expect_eq(node_choice(film, PROP_PRECISION), CHOICE_PRECISION_HALF);
    cr_expect_eq(node_integer(film, PROP_SEED), UINT32_MAX);
}

Test(node, one_that_is_named_is_shared)
{
    NodeList nodes = description_nodes(document_description(
        sound_document("let m = diffuse {} box { material = m } sphere { material = m }")));
    cr_expect_eq(node_class(node_node(nodes.items[0], PROP_MATERIAL)), CLASS_MATERIAL);
    cr_expect_eq(node_node(nodes.items[0], PROP_MATERIAL),
                 node_node(nodes.items[1], PROP_MATERIAL));
}

#define SQUARE "positions = [[0, 0, 0], [1, 0, 0], [1, 1, 0], [0, 1, 7]] "

Test(node, an_inline_mesh_is_packed)
{
    const Node *mesh = only_node(
        "mesh { " SQUARE "faces = [[0, 1, 2], [3, 2, 1, 0]] uvs = [[i, 5] for i in range(4)] }");
    IndexLists faces = node_index_lists(mesh, PROP_FACES);
    cr_assert_eq(faces.count, 2);
    cr_expect_arr_eq(faces.starts, ((uint32_t[]){0, 3, 7}), 3 * sizeof(uint32_t));
    cr_expect_arr_eq(faces.indices, ((uint32_t[]){0, 1, 2, 3, 2, 1, 0}), 7 * sizeof(uint32_t));
    cr_expect_eq(node_vectors(mesh, PROP_POSITIONS).numbers[11], 7);
    cr_expect_eq(node_vectors(mesh, PROP_UVS).numbers[6], 3);
    cr_expect_eq(node_vectors(mesh, PROP_NORMALS).count, 0);
}

Test(node, mesh_errors)
{
    expect_error("mesh {}", "mesh needs 'file' or 'positions'");
    expect_error("mesh { " SQUARE "}", "'positions' needs 'faces'");
    expect_error("mesh { file = \"a\" " SQUARE "}",
                 "'file' cannot be set together with 'positions'");
    expect_error("mesh { " SQUARE "faces = [[0, 1, 4]] }", "faces[0] has the index 4");
    expect_error("mesh { " SQUARE "faces = [[0, 1, 2], [0, 1]] }", "faces[1] is a list of 2 items");
    expect_error("mesh { " SQUARE "faces = [[0, 1, -1]] }", "must be an index");
    expect_error("mesh { " SQUARE "faces = [[0, 1, 2]] uvs = [[0, 0]] }",
                 "each of the 4 positions");
    expect_error("mesh { positions = [0, 0, 0] }", "positions[0] is the number 0");
}

Test(node, unknown_names_are_errors_even_where_nothing_runs)
{
    expect_error("Sphere {}", "did you mean 'sphere'? (letter case matters)");
    expect_error("fn f() = shpere {}", "did you mean 'sphere'?");
    expect_error("sphere { if (false) { raduis = 1 } }", "did you mean 'radius'?");
    expect_error("sphere { color = 1 }", "write material = diffuse");
    expect_error("plane { width = 1 }", "its properties are point, normal");
    cr_expect_eq(count_errors(evaluate_text("cube {} sphere { a = 1; b = 2 }")), 3);
}

Test(node, kinds_are_checked)
{
    expect_error("sphere { radius = [1] }", "'radius' must be a number, not a list of 1 item");
    expect_error("sphere { center = [1, 2] }", "must be a vector");
    expect_error("sphere { center = [1, 2, true] }", "each number of 'center' must be a number");
    expect_error("sphere { rotate = 90 }", "'rotate' must be three angles");
    expect_error("sun { direction = 1 }", "must be a direction");
    expect_error("sun { direction = [0, 0, 0] }", "cannot be zero");
    expect_error("sphere { visible = 1 }", "true or false");
    expect_error("sphere { material = box {} }", "must be a material, not a box node");
    expect_error("instance { of = sun {} }", "a shape or a group");
    expect_error("film { filter = \"bax\" }", "did you mean 'box'?");
    expect_error("film { filter = box }", "a string stands in quotes");
    expect_error("diffuse { color = \"#f80\" }", "write srgb(");
}

Test(node, ranges_are_checked)
{
    expect_error("camera { focus = 0 }", "'focus' must be above 0, not 0");
    expect_error("sphere { emission = [1, -1, 1] }", "at least 0");
    expect_error("let tiles = checker { scale = [1, 0] }", "other than 0");
    expect_error("sphere { center = 1e31 }", "limit of 1e+30");
    expect_error("camera { fov = 180 }", "above 0 and below 180");
    expect_error("film { size = [1e6, 1e6] }", "from 1 to 32768");
    expect_error("film { samples = 1.5 }", "a whole number");
    expect_error("box { min = [0, 2, 0] }", "along Y");
}

Test(node, properties_are_checked_together)
{
    expect_shown(expect_error("box { min = 0\nmin = 0 }", "2:1: error: 'min' is set twice"),
                 "first set here");
    expect_error("box { scale = 2; matrix = [1,0,0,0, 0,1,0,0, 0,0,1,0, 0,0,0,1] }",
                 "together with 'scale'");
    expect_error("box { rotate = 0; quaternion = [0, 0, 0, 1] }", "'rotate'");
    expect_error("box { quaternion = [0, 0, 0, 0] }", "cannot be zero");
    expect_error("mesh { " SQUARE "faces = [[0, 1, 2]]; colors = [[1, 0, 0], [0, 1, 0]] }",
                 "'colors'");
    expect_error("box { emission = image { file = \"a.png\"; wrap = [\"clamp\", \"miror\"] } }",
                 "\"mirror\"");
    expect_error("box { matrix = [1,0,0,0, 0,1,0,0, 0,0,1,0, 5,0,0,1] }", "row by row");
    expect_error("instance {}", "instance needs 'of'");
}

Test(node, only_some_may_stand_alone)
{
    expect_error("diffuse {}", "a material cannot stand alone");
    expect_error("sphere { diffuse {} }", "write material = diffuse { ... }");
    expect_error("sphere { box {} }", "only a group holds nodes");
}

Test(node, describe_shows_the_table)
{
    char *text = NULL;
    size_t size = 0;
    Error error = {0};
    FILE *stream = open_memstream(&text, &size);
    cr_expect(describe_nodes(stream, NULL, &error));
    for (NodeType type = 0; type < NODE_TYPE_COUNT; type++) {
        cr_expect(describe_nodes(stream, node_type_name(type), &error));
    }
    cr_expect_not(describe_nodes(stream, "spere", &error));
    fclose(stream);
    cr_expect(strstr(text, "\npoint_light "));
    cr_expect(strstr(text, "size = [1280, 720]\n"));
    cr_expect(strstr(text, "color = 0.5\n"));
    cr_expect(strstr(text, "takes \"gaussian\" or \"box\"\n"));
    cr_expect(strstr(text, "takes a number, above 0 and below 180\n"));
    cr_expect_eq(error.status, STATUS_BAD_COMMAND);
    cr_expect(strstr(error.message, "did you mean 'sphere'?"));
    free(text);
}

Test(node, emission_in_the_wrong_place_gets_advice)
{
    expect_error("plane { emission = 1 }", "use a large quad or disk");
    expect_error("box { material = diffuse { emission = 1 } }", "set 'emission' on the shape");
}
