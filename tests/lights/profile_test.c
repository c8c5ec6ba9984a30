/* IES profiles on point lights and spots. */
#include "tests/cache/pipeline.h"
#include "tests/integrators/estimates.h"

/* It gives 8 straight down. Level with itself it gives 1, 2, 3 and 4 at 0, 90, 180 and 270. */
#define FOUR_WAYS(down)                                                                      \
    "TILT=NONE\n1 -1 1 2 4 1 2 0 0 0 1 1 1\n0 90\n0 90 180 270\n" down " 1 " down " 2 " down \
    " 3 " down " 4\n"

/* A white card at a distance of 1 shows the intensity in its direction, in the file's units. */
#define METER                                                                                  \
    "direct\n"                                                                                 \
    "fn toward(v) { let n = normalize(v); look(0.5 * n + [0.01, 0.02, 0.03], n)\n"             \
    "    disk { center = n; normal = n; radius = 0.1; material = white } }\n"                  \
    "let lamp = point_light { intensity = 8 * pi; profile = \"a.ies\" }\n"                     \
    "fn spot(direction, angle = 180) = spot_light { intensity = 8 * pi; profile = \"a.ies\"\n" \
    "    direction = direction; angle = angle; blend = 0 }\n"

Test(profile, angles_lie_as_the_manual_says)
{
    const Reading readings[] = {
        {"lamp; toward([0, -1, 0])", GREY(8)},
        {"lamp; toward([1, -1, 0])", GREY(4.5)},
        {"lamp; toward([0, -1, -1])", GREY(5)},
        {"lamp; toward([-1, -1, 0])", GREY(5.5)},
        {"lamp; toward([1, -sqrt(2), 1])", GREY(5.25)},
        {"lamp; toward([1, 0.1, 0])", GREY(0)},
        {"group { rotate = [0, 90, 0]; scale = 3; lamp }; toward([0, -1, -1])", GREY(4.5)},
        {"group { scale = [1, 1, -1]; lamp }; toward([0, -1, -1])", GREY(6)},
        {"spot([0, -1, 0]); toward([0, -1, -1])", GREY(5)},
        {"spot([0, 0, -1]); toward([0, 1, -1])", GREY(5)},
        {"spot([1, 0, 0]); toward([1, 1, 0])", GREY(4.5)},
        {"spot([0, 1, 0]); toward([1, 1, 0])", GREY(4.5)},
        {"spot([0, -1, 0], 44); toward([1, -1, 0])", GREY(0)},
    };
    scratch_write("a.ies", FOUR_WAYS("8"));
    expect_readings(METER, readings, 1);
}

Test(profile, photons_follow_it)
{
#define ROOM "sphere { radius = 2 }; look(0, [1, 1, 0.4], 2.5); integrate(2, 64)\n"
    const char *scenes[] = {
        ROOM "point_light { position = [0.5, 0, 0]; profile = \"a.ies\" }",
        ROOM "spot_light { direction = [1, 0, 2]; angle = 50; profile = \"a.ies\" }",
    };
    scratch_write("a.ies", FOUR_WAYS("8"));
    expect_like_path("fn tested(bounces) { tiny(4); photon { photons = 6000; radius = 0.3; bounces "
                     "= bounces } }",
                     scenes);
}

Test(profile, a_changed_file_is_read_again)
{
    const char *scene = "point_light { position = [0, 1, 0]; profile = \"a.ies\" }\n"
                        "plane { }; camera { position = [0, 2, 2] }";
    Pipeline pipeline = pipeline_open(0);
    scratch_write("a.ies", FOUR_WAYS("8"));
    uint64_t film = expect_as_fresh(&pipeline, scene);
    uint64_t fingerprint = pipeline.scene.asset_hashes.items[0];
    expect_as_fresh(&pipeline, scene);
    cr_expect_eq(pipeline.host_builds, 0);
    scratch_write("a.ies", FOUR_WAYS("1"));
    cr_expect_neq(expect_as_fresh(&pipeline, scene), film);
    cr_expect_neq(pipeline.scene.asset_hashes.items[0], fingerprint);
    pipeline_close(&pipeline);
}

Test(profile, it_is_a_dependency_and_its_faults_show_at_the_property)
{
    scratch_write("a.scn", "plane { }\npoint_light { profile = \"a.ies\" }");
    expect_failure(run_render("a.scn --check"), STATUS_BAD_SCENE, "a.scn:2:");
    scratch_write("a.ies", "TILT=NONE\n1 1");
    expect_failure(run_render("a.scn --check"), STATUS_BAD_SCENE, "a.ies:2: the file is cut off");
    scratch_write("a.ies", FOUR_WAYS("8"));
    expect_success(run_render("a.scn --size 2x2 -s 1 -o a.exr --depfile a.d"));
    cr_expect(contains(scratch_read("a.d", NULL), "a.ies"));
}
