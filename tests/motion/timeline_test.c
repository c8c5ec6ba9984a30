/* `time`, and what the language makes of a scene that it evaluates at several. */
#include "src/description/hash.h"
#include "src/description/timeline/timeline.h"
#include "tests/parser/language.h"

#define BLUR "camera { shutter = 1 }\n"
#define FLOW "film { aovs = [\"flow\"] }\n"

static const Description *described(const char *text)
{
    return document_description(sound_document(text));
}

Test(timeline, time_is_the_frame_unless_a_name_hides_it)
{
    expect_value("time, frame", "1 1");
    expect_printed("let time = 7\nfn interpolate(x) = x + 1\nprint(interpolate(time))", "8\n");
    cr_expect(description_reads_frame(described("sphere { radius = time }")));
    cr_expect_not(description_reads_frame(described("let time = 1\nsphere { radius = time }")));
}

Test(timeline, interpolate_is_linear_between_items_and_held_at_the_ends)
{
    expect_value("[interpolate([2, 4, 10], t) for t in [-1, 0, 0.5, 1, 1.25, 2, 1e30]]",
                 "[2, 2, 3, 4, 5.5, 10, 10]");
    expect_value("interpolate([[[0, 2]], [[4, 4]]], 0.5), interpolate([7], 3)", "[[2, 3]] 7");
    expect_value("interpolate([0.1, 0.1], 0.3) == 0.1", "true");
    cr_expect_eq(
        node_type(node_node(only_node("box { emission = interpolate([0, noise { }], 0.5) }"),
                            PROP_EMISSION)),
        NODE_MATH);
    expect_error("print(interpolate([], 0))", "at least one item");
    expect_error("print(interpolate([\"a\", \"b\"], 0))", "a list of numbers");
    expect_error("print(interpolate([1, 2], [0]))", "must be a number");
}

Test(timeline, only_what_differs_between_keys_moves)
{
    const Description *description = described(BLUR FLOW "box { scale = 1 + 0 * time }\n"
                                                         "group { box { translate = time } }");
    const Timeline *timeline = description_timeline(description);
    NodeList nodes = description_nodes(description);
    cr_expect_null(description_keys(description, nodes.items[0]));
    cr_expect_null(description_keys(description, nodes.items[1]));
    const NodeKeys *keys = description_keys(description, node_children(nodes.items[1]).items[0]);
    cr_assert_not_null(keys);
    cr_assert_eq(timeline->segments, 8);
    cr_expect_eq(node_number(keys->nodes[2], PROP_TRANSLATE), 1.25);
    cr_expect_eq(node_number(keys->nodes[flow_key(timeline, 0)], PROP_TRANSLATE), 2);
    cr_expect_eq(node_number(keys->nodes[flow_key(timeline, 1)], PROP_TRANSLATE), 0);
}

Test(timeline, keys_are_added_until_they_follow_the_motion)
{
    cr_expect_eq(
        description_timeline(described(BLUR "box { rotate = [0, 300 * time, 0] }"))->segments, 8);
    cr_expect_eq(
        description_timeline(described(BLUR "box { rotate = [0, 2880 * time, 0] }"))->segments, 64);
    /* At the first nine keys this one is always in the same place. */
    const Description *wobble =
        described(BLUR "box { translate = round(9 * sin(16 * pi * time)) }");
    cr_expect_geq(description_timeline(wobble)->segments, 128);
    expect_shown(evaluate_text(BLUR "box { rotate = [0, 1e6 * time, 0] }"), "turns too fast");
}

Test(timeline, any_other_difference_is_an_error_at_its_node)
{
    expect_error(
        BLUR "box { }\nif (time > 1) { sphere { name = \"late\" } }\nbox { }",
        "3:17: error: the sphere \"late\" is there when 'time' is 1.125, but not when it is 1");
    expect_error(
        BLUR "group { for (i in range(3)) { if (i < 4 - 2 * time) { box { name = str(i) } } } }",
        "the box \"1\" is there when 'time' is 1, but not when it is 1.5");
    expect_error(BLUR "if (time > 1) { box { } } else { disk { } }", "this disk is there when");
    expect_error(FLOW "sphere { name = \"ball\"; radius = 1 + time }",
                 "2:1: error: the sphere \"ball\" has another 'radius' when 'time' is 2");
    expect_error(BLUR "box { name = \"crate\"; material = metal { roughness = 1 / time } }",
                 "2:34: error: this metal, in the box \"crate\", has another 'roughness'");
    expect_error(BLUR "point_light { position = time }", "by putting it in a group");
    expect_error(BLUR "points { positions = [[i, 0, 0] for i in range(2 * time)] }",
                 "another number of 'positions'");
    expect_error(BLUR "box { if (time > 1.9) { visible = false } }", "another 'visible'");
    expect_error(BLUR "film { exposure = time }", "this film has another 'exposure'");
    expect_error(BLUR "let a = box { }\na\nif (time > 1) { box { scale = 2 } } else { a }",
                 "several places");
}

Test(timeline, without_blur_or_flow_anything_may_depend_on_time)
{
    cr_expect_eq(key_count(description_timeline(described("sphere { radius = time }"))), 1);
    sound_document(BLUR "sphere { radius = frame; if (time > 1) { translate = time - 1 } }");
}

Test(timeline, an_error_at_another_time_says_which)
{
    expect_error(FLOW "box { scale = 1 / time }", "that is when 'time' is 0");
}

Test(timeline, a_scene_that_never_reads_time_gets_a_warning)
{
    expect_shown(expect_valid(evaluate_text(BLUR "box { }")), "1:20: warning: nothing is blurred");
    expect_shown(expect_valid(evaluate_text(FLOW "box { scale = frame }")), "in place of 'frame'");
    expect_printed(BLUR FLOW "box { scale = 1 + time }", "");
}

Test(timeline, print_shows_only_the_frames_own_time)
{
    expect_printed(BLUR FLOW "print(time)\nbox { translate = time }", "1\n");
}

static uint64_t hash_of(const char *text)
{
    return hash_nodes(described(text));
}

Test(timeline, the_hash_covers_the_other_times_only_if_they_are_used)
{
    cr_expect_eq(hash_of("box { scale = time }"), hash_of("box { scale = 1 }"));
    cr_expect_eq(hash_of(BLUR "box { scale = time }"), hash_of(BLUR "box { scale = 0 + time }"));
    cr_expect_neq(hash_of(BLUR "box { scale = time }"),
                  hash_of(BLUR "box { scale = 2 * time - 1 }"));
    cr_expect_neq(hash_of(FLOW "box { scale = time }"),
                  hash_of(FLOW "box { scale = max(time, 1) }"));
    cr_expect_neq(hash_of(BLUR "box { scale = time }\nbox { scale = 1 }"),
                  hash_of(BLUR "box { scale = 1 }\nbox { scale = time }"));
}
