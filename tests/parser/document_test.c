/* Includes, params, frames, file names, and the choice of film, camera and integrator. */
#include "src/description/description_layout.h"
#include "tests/parser/language.h"

static Outcome *evaluate_defining(const char *text, const char *definition)
{
    static const char *definitions[1];
    definitions[0] = definition;
    DocumentOptions options = scene_options(text);
    options.definitions = definitions;
    options.definition_count = 1;
    return evaluate_with(options);
}

static const char *find_mesh(Outcome *outcome, size_t index)
{
    const Node *mesh = description_nodes(document_description(outcome->document)).items[index];
    return description_find_file(document_description(outcome->document), mesh, PROP_FILE,
                                 &outcome->error);
}

static int64_t samples_of(const char *text)
{
    return node_integer(description_film(document_description(sound_document(text))), PROP_SAMPLES);
}

Test(document, an_include_runs_each_time_and_leaves_its_names)
{
    scratch_write("lib/a.scn", "include \"b.scn\" box {}");
    scratch_write("lib/b.scn", "let k = 7");
    Outcome *outcome =
        expect_valid(evaluate_text("include \"lib/a.scn\" include \"lib\\a.scn\" print(k)"));
    cr_expect_str_eq(outcome->output, "7\n");
    cr_expect_eq(description_nodes(document_description(outcome->document)).count, 2);
    size_t count = 0;
    const char *const *files = description_files(document_description(outcome->document), &count);
    cr_assert_eq(count, 3);
    cr_expect_str_eq(files[0], "scene.scn");
    cr_expect_str_eq(files[2], "lib/b.scn");
}

Test(document, include_failures)
{
    scratch_write("lib/a.scn", "include \"../scene.scn\"");
    scratch_write("bad.scn", "\nbox { min = }");
    expect_error("include \"lib/a.scn\"",
                 "lib/a.scn:1:9: error: including 'lib/../scene.scn' here makes a cycle");
    expect_error("include \"none.scn\"", "cannot find 'none.scn'");
    expect_error("include 3", "must be a file name");
    expect_shown(expect_error("include \"bad.scn\"", "bad.scn:2:13: error:"),
                 "scene.scn:1:9: note: in the file included from here");
}

Test(document, a_file_is_looked_for_beside_its_literal_and_then_in_the_folders)
{
    scratch_write("lib/a.scn", "let stem = \"m\" fn load(name) = mesh { file = name }");
    scratch_write("lib/m.obj", "");
    scratch_write("m.obj", "");
    scratch_write("assets/m.obj", "");
    scratch_write("assets/1.obj", "");
    DocumentOptions options =
        scene_options("include \"lib/a.scn\" load(\"m.obj\") load(stem + \".obj\")\n"
                      "load(str(1) + \".obj\") load(\"none.obj\")");
    options.include_folders = (const char *const[]){"assets"};
    options.include_folder_count = 1;
    Outcome *outcome = expect_valid(evaluate_with(options));
    cr_expect_str_eq(find_mesh(outcome, 0), "m.obj");
    cr_expect_str_eq(find_mesh(outcome, 1), "lib/m.obj");
    cr_expect_str_eq(find_mesh(outcome, 2), "assets/1.obj");
    cr_expect_null(find_mesh(outcome, 3));
    cr_expect_eq(outcome->error.status, STATUS_BAD_SCENE);
    expect_shown(outcome, "error: cannot find 'none.obj'");
    expect_shown(outcome, "scene.scn:2:23: note: in 'load', called from here");
    expect_shown(outcome, "looked in assets");
}

Test(document, the_first_declaration_of_a_param_stands)
{
    scratch_write("lib.scn", "param a = 1 / 0 param b = [a, \"x\"]");
    Outcome *outcome = expect_valid(evaluate_text(
        "param a = 2 if (true) { include \"lib.scn\" } let c = range(9) param b = 0 print(b)"));
    cr_expect_str_eq(outcome->output, "[2, \"x\"]\n");
    size_t count = 0;
    const Param *params = description_params(document_description(outcome->document), &count);
    cr_assert_eq(count, 2);
    cr_expect_str_eq(params[1].name, "b");
    cr_expect_str_eq(params[1].value, "[2, \"x\"]");
    expect_error("if (false) { param a = 1 }", "top level");
}

Test(document, a_definition_is_an_expression_unless_the_default_is_a_string)
{
    const char *text = "let k = 2 param n = 1 param s = \"a\" print(n, s)";
    cr_expect_str_eq(evaluate_defining(text, "n=[1, 2] * k")->output, "[2, 4] a\n");
    cr_expect_str_eq(evaluate_defining(text, "s=1 + = #")->output, "1 1 + = #\n");
    cr_expect_str_eq(evaluate_defining(text, "s=\"b\"")->output, "1 b\n");
    cr_expect_str_eq(evaluate_defining(text, "s=")->output, "1 \n");
}

Test(document, a_defined_file_name_is_relative_to_the_current_folder)
{
    scratch_write("lib/a.scn", "param model = \"x.obj\" mesh { file = model }");
    scratch_write("lib/m.obj", "");
    scratch_write("m.obj", "");
    cr_expect_str_eq(find_mesh(evaluate_defining("include \"lib/a.scn\"", "model=m.obj"), 0),
                     "m.obj");
}

Test(document, a_wrong_definition_is_the_command_lines_fault)
{
    const char *wrong[] = {"count=1 +", "count=nothing", "count=", "count", "=1", "cuont=1"};
    const Outcome *outcome = NULL;
    for (size_t i = 0; i < COUNT_OF(wrong); i++) {
        outcome = evaluate_defining("param count = 1", wrong[i]);
        cr_expect_eq(outcome->error.status, STATUS_BAD_COMMAND, "%s", wrong[i]);
    }
    cr_expect(strstr(outcome->error.message, "did you mean 'count'?"));
}

Test(document, a_scene_that_cannot_be_read)
{
    const Outcome *outcome = evaluate_with((DocumentOptions){.path = scratch_path("none.scn")});
    cr_expect_eq(outcome->error.status, STATUS_BAD_SCENE);
    cr_expect(strstr(outcome->error.message, "none.scn': No such file"));
    outcome = evaluate_with((DocumentOptions){.path = scratch_folder()});
    cr_expect(strstr(outcome->error.message, "Is a directory"));
}

Test(document, sources_are_read_once_for_all_frames)
{
    scratch_write("lib.scn", "print(frame)");
    scene_options("include \"lib.scn\" box {}");
    cr_assert(freopen("scene.scn", "r", stdin));
    Outcome *outcome = expect_valid(evaluate_with((DocumentOptions){.path = "-"}));
    cr_assert_eq(remove("lib.scn"), 0);
    cr_assert(document_evaluate(outcome->document, 12, &outcome->error));
    expect_shown(outcome, "1\n12\n");
    cr_expect_eq(description_nodes(document_description(outcome->document)).count, 1);
    size_t count = 0;
    cr_expect_str_eq(description_files(document_description(outcome->document), &count)[0],
                     "lib.scn");
    cr_expect_eq(count, 1);
}

Test(document, film_and_integrator_have_defaults)
{
    Document *document = sound_document("");
    cr_expect_eq(node_numbers(description_film(document_description(document)), PROP_SIZE)[1], 720);
    cr_expect_eq(node_integer(description_integrator(document_description(document)), PROP_BOUNCES),
                 16);
    cr_expect_null(description_camera(document_description(document)));
}

Test(document, a_files_own_film_replaces_an_included_one)
{
    scratch_write("a.scn", "film { samples = 1 } fn draft() = film { samples = 5 }");
    scratch_write("b.scn", "film { samples = 2 }");
    scratch_write("c.scn", "include \"a.scn\" film { samples = 3 }");
    cr_expect_eq(samples_of("include \"a.scn\""), 1);
    cr_expect_eq(samples_of("include \"c.scn\""), 3);
    cr_expect_eq(samples_of("film { samples = 4 } include \"c.scn\""), 4);
    cr_expect_eq(samples_of("include \"a.scn\" include \"b.scn\" film { samples = 4 }"), 4);
    cr_expect_eq(samples_of("include \"a.scn\" draft()"), 5);
    cr_expect_eq(samples_of("include \"a.scn\" draft() film { samples = 4 }"), 4);
    cr_expect_eq(samples_of("let unused = film { samples = 9 } film { samples = 4 }"), 4);
}

Test(document, any_other_second_one_is_an_error_that_shows_both)
{
    scratch_write("a.scn", "path {}");
    scratch_write("b.scn", "path {}");
    expect_shown(expect_error("film {}\nfilm {}", "scene.scn:2:1: error:"), "scene.scn:1:1: note:");
    expect_shown(expect_error("include \"a.scn\" include \"b.scn\"", "b.scn:1:1: error:"),
                 "a.scn:1:1: note:");
    expect_error("let g = group { camera {} } g instance { of = g }", "placed twice");
}

Test(document, a_camera_may_stand_in_a_group)
{
    Document *document = sound_document("film {} group { box {} camera {} }");
    cr_assert_eq(description_nodes(document_description(document)).count, 1);
    cr_expect_eq(
        description_camera(document_description(document)),
        node_children(description_nodes(document_description(document)).items[0]).items[1]);
}

Test(document, a_repeated_warning_is_shown_once)
{
    Outcome *outcome = expect_valid(evaluate_text("box { min = 0 }"));
    const Node *box = description_nodes(document_description(outcome->document)).items[0];
    for (int i = 0; i < 2; i++) {
        description_warning(document_description(outcome->document),
                            node_property_place(box, PROP_MIN), "odd");
        note_at(&document_description(outcome->document)->diagnostics, (Span){0}, "why");
    }
    cr_expect_str_eq(outcome->output, "scene.scn:1:13: warning: odd\n"
                                      "    1 | box { min = 0 }\n"
                                      "      |             ^\n"
                                      "scene.scn: note: why\n");
}

Test(document, a_definition_that_lacks_its_brackets_is_told_so)
{
    const char *const definitions[] = {"v=1,2,3", "v=0.5,0.5,1", "v=1 2 3", "v=(1,2,3)"};
    for (size_t i = 0; i < COUNT_OF(definitions); i++) {
        const Outcome *outcome = evaluate_defining("param v = [0, 0, 1]", definitions[i]);
        cr_expect_eq(outcome->error.status, STATUS_BAD_COMMAND);
        expect_shown(outcome, "error: a list stands in square brackets");
    }
}
