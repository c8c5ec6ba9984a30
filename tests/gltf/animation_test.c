/* Keyframes, by the formulas in appendix C of the specification. */
#include "tests/gltf/writer.h"

/* A triangle at (0, 0, 9), with one channel. */
static Model read_animated(const char *path, const char *interpolation, int times, int values)
{
    return read_gltf(
        "'nodes':[{'mesh':0,'translation':[0,0,9]}],'animations':[{"
        "'channels':[{'sampler':0,'target':{'node':0,'path':'%s'}}],"
        "'samplers':[{'input':%d,'output':%d,'interpolation':'%s'}]}]," MESH(
            "'attributes':{'POSITION':%d},'targets':[{'POSITION':%d},{'POSITION':%d}]"),
        path, times, values, interpolation, triangle(), floats(3, 0, 0, 0, 1, 0, 0, 0, 0, 0),
        floats(3, 0, 0, 0, 0, 1, 0, 0, 0, 0));
}

/* Where the corner that starts as (1, 0, 0) is. The next call overwrites it. */
static const float *corner_at(const Model *file, double time)
{
    static float corner[3];
    Model model = pose_of(file, (RigPose){.variant = MESH_NONE, .time = time});
    Affine placement;
    memcpy(placement.m, model.placements.items[0].transform, sizeof placement.m);
    memcpy(corner, model.meshes.items[0].positions.values + 3, sizeof corner);
    affine_apply(&placement, corner, 1);
    model_free(&model);
    return corner;
}

Test(gltf_animation, linear_keys_are_held_at_both_ends)
{
    Model model = read_animated("translation", "LINEAR", floats(1, 1, 2, 6),
                                floats(3, 0, 1, 0, 0, 3, 0, 0, 3, 8));
    expect_transform(model.placements.items[0].transform, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 9);
    expect_near(corner_at(&model, 0), 1, 1, 0);
    expect_near(corner_at(&model, 1.25), 1, 1.5f, 0);
    expect_near(corner_at(&model, 5), 1, 3, 6);
    expect_near(corner_at(&model, 100), 1, 3, 8);
    model_free(&model);
}

/* The float nearest to 0.1 is a little more than the double. */
Test(gltf_animation, a_step_is_taken_at_its_key_and_other_properties_stay)
{
    Model model = read_animated("scale", "STEP", floats(1, 0, 0.1f), floats(3, 2, 2, 2, 5, 5, 5));
    expect_near(corner_at(&model, 0.099), 2, 0, 9);
    expect_near(corner_at(&model, 0.1), 5, 0, 9);
    model_free(&model);
}

/* Both signs stand for a quarter turn about Z, a third of which is 30 degrees. */
Test(gltf_animation, rotations_go_the_short_way_at_a_steady_rate)
{
    for (int16_t sign = -1; sign <= 1; sign += 2) {
        int16_t half = (int16_t)(23170 * sign);
        int keys =
            add_array(GLTF_SHORT, true, 4, BYTES_OF(int16_t, 0, 0, 0, 32767, 0, 0, half, half));
        Model model = read_animated("rotation", "LINEAR", floats(1, 0, 3), keys);
        expect_near(corner_at(&model, 1), sqrtf(3) / 2, 0.5f, 9);
        model_free(&model);
    }
}

/* A cubic spline gives back any cubic. This is y = t^3 from 1 to 3, whose slopes are 3 and 27. */
Test(gltf_animation, a_cubic_splines_tangents_are_per_second)
{
    Model model =
        read_animated("translation", "CUBICSPLINE", floats(1, 1, 3),
                      floats(3, 99, 99, 99, 0, 1, 0, 0, 3, 0, 0, 27, 0, 0, 27, 0, 99, 99, 99));
    expect_near(corner_at(&model, 0), 1, 1, 0);
    expect_near(corner_at(&model, 1.5), 1, 3.375f, 0);
    expect_near(corner_at(&model, 4), 1, 27, 0);
    model_free(&model);
}

/* Midway, the quaternion is (0, 0, 0.5, 0.5). */
Test(gltf_animation, a_cubic_rotation_is_normalized)
{
    Model model = read_animated(
        "rotation", "CUBICSPLINE", floats(1, 0, 1),
        floats(4, 0, 0, 0, 0, 0, 0, 0, 1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 0, 0, 0, 0, 0));
    expect_near(corner_at(&model, 0.5), 0, 1, 9);
    model_free(&model);
}

Test(gltf_animation, each_key_has_a_weight_for_each_target)
{
    Model model =
        read_animated("weights", "LINEAR", floats(1, 0, 1), fractions(1, 0, 255, 255, 51));
    expect_near(corner_at(&model, 0.25), 1.25f, 0.8f, 9);
    model_free(&model);
}

Test(gltf_animation, a_joints_parent_moves_the_skin)
{
    Model model = read_gltf(
        "'nodes':[{'mesh':0,'skin':0},{'children':[2]},{}],'skins':[{'joints':[2]}],"
        "'animations':[{'channels':[{'sampler':0,'target':{'node':1,'path':'translation'}}],"
        "'samplers':[{'input':%d,'output':%d}]}]," MESH(
            "'attributes':{'POSITION':%d,'JOINTS_0':%d,'WEIGHTS_0':%d}"),
        floats(1, 0, 2), floats(3, 0, 0, 0, 0, 4, 0), triangle(), bytes(1, 0, 0, 0),
        floats(1, 1, 1, 1));
    expect_near(corner_at(&model, 0.5), 1, 1, 0);
    expect_floats(model.meshes.items[0].positions.values, 0, 0, 0, 1, 0, 0);
    model_free(&model);
}
