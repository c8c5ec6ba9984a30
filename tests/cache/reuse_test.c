/* What each kind of change rebuilds, and that the film never depends on what was cached. */
#include "tests/cache/pipeline.h"
#include "tests/render/pngs.h"

/* Reading `frame` makes it an animation, in which a large model is instanced. */
#define STAGE                                                                       \
    "let now = frame\n"                                                             \
    "mesh { file = \"lamp.obj\"; translate = [%g, 0, -1] }\n"                       \
    "mesh { file = \"sheet.obj\"; translate = [%g, 0, -2]; fit = 3 }\n"             \
    "mesh { positions = [[0, 0, 0], [1, 0, 0], [0, 1, 0]]; faces = [[0, 1, 2]] }\n" \
    "sphere { center = [%g, 1, 1]; radius = 0.2; material = metal { } }\n"          \
    "quad { corner = [-1, 3, 0]; u = [1, 0, 0]; v = [0, 0, 1]; emission = 4 }\n"    \
    "environment { color = image { file = \"uv.png\" } }\n"                         \
    "environment { color = checker { } }\n"                                         \
    "group { rotate = [0, %g, 0]; camera { position = [0, 0, 5] } }\n%s\n"

typedef struct {
    double lamp, sheet, sphere, camera;
    const char *more;
} Stage;

static void write_assets(void)
{
    write_uv_png();
    write_four_png();
    scratch_write("lamp.mtl", "newmtl lamp\nKe 1 1 1\nmap_Ke four.png\n");
    write_sheet("lamp.obj", 48, "mtllib lamp.mtl\nusemtl lamp");
    write_sheet("sheet.obj", 50, "");
}

static void show(Pipeline *pipeline, Stage stage)
{
    char *text = format_text(STAGE, stage.lamp, stage.sheet, stage.sphere, stage.camera,
                             stage.more ? stage.more : "");
    expect_as_fresh(pipeline, text);
    release(text);
}

Test(reuse, moving_the_camera_builds_nothing, .init = write_assets)
{
    const char *integrators[] = {"path { }", "whitted { }", "photon { photons = 200 }"};
    for (size_t i = 0; i < COUNT_OF(integrators); i++) {
        Pipeline pipeline = pipeline_open(0);
        pipeline_set_budget(&pipeline, 0);
        show(&pipeline, (Stage){.more = integrators[i]});
        cr_expect_eq(pipeline.files_read, 4);
        const void *film = renderer_waves(pipeline.renderer)->waves->film.sums;
        show(&pipeline, (Stage){.camera = 20, .more = integrators[i]});
        cr_expect_eq(pipeline.host_builds, 0);
        cr_expect_eq(pipeline.device_builds, 0);
        cr_expect_eq(renderer_waves(pipeline.renderer)->waves->film.sums, film);
        pipeline_close(&pipeline);
    }
}

static SceneView view_of(const Pipeline *pipeline)
{
    return renderer_waves(pipeline->renderer)->waves->scene;
}

Test(reuse, moving_an_object_builds_the_top_level, .init = write_assets)
{
    Pipeline pipeline = pipeline_open(0);
    show(&pipeline, (Stage){0});
    SceneView before = view_of(&pipeline);
    show(&pipeline, (Stage){.sheet = 0.5});
    cr_expect_eq(pipeline.host_builds, 1, "the flat scene");
    cr_expect_eq(pipeline.device_builds, 4, "instances, surfaces, object spaces and materials");
    cr_expect_neq(view_of(&pipeline).instances, before.instances);
    cr_expect_eq(view_of(&pipeline).lights.tree, before.lights.tree);

    show(&pipeline, (Stage){.sphere = 0.5});
    cr_expect_eq(pipeline.host_builds, 2, "the world too, but not the lights in it");
    cr_expect_eq(view_of(&pipeline).lights.tree, before.lights.tree);

    show(&pipeline, (Stage){.lamp = 0.5});
    cr_expect_eq(pipeline.host_builds, 2, "the flat scene and the light tree");
    cr_expect_neq(view_of(&pipeline).lights.tree, before.lights.tree);

    show(&pipeline, (Stage){.more = "point_light { position = [0, 2, 2] }"});
    cr_expect_eq(pipeline.host_builds, 1, "the light tree");
    cr_expect_eq(view_of(&pipeline).instances, before.instances);
    pipeline_close(&pipeline);
}

Test(reuse, an_earlier_scene_is_kept_within_the_budget, .init = write_assets)
{
    Pipeline pipeline = pipeline_open(0);
    show(&pipeline, (Stage){0});
    expect_as_fresh(&pipeline, "sphere { emission = 1 }");
    show(&pipeline, (Stage){0});
    cr_expect_eq(pipeline.host_builds + pipeline.device_builds, 0);

    pipeline_set_budget(&pipeline, 0);
    expect_as_fresh(&pipeline, "sphere { emission = 1 }");
    show(&pipeline, (Stage){0});
    cr_expect_eq(pipeline.files_read, 4);
    pipeline_close(&pipeline);
}

Test(reuse, a_copy_of_a_file_shares_its_geometry_and_texels, .init = write_assets)
{
    Pipeline pipeline = pipeline_open(0);
    write_sheet("copy.obj", 50, "");
    size_t size = 0;
    const char *png = scratch_read("uv.png", &size);
    scratch_write_bytes("copy.png", png, size);
    expect_loads(&pipeline, "mesh { file = \"sheet.obj\" }\n"
                            "environment { color = image { file = \"uv.png\" } }");
    SceneView before = view_of(&pipeline);
    expect_as_fresh(&pipeline, "mesh { file = \"copy.obj\" }\n"
                               "environment { color = image { file = \"copy.png\" } }");
    cr_expect_eq(view_of(&pipeline).world.primitives, before.world.primitives);
    cr_expect_eq(view_of(&pipeline).lights.tables, before.lights.tables);
    pipeline_close(&pipeline);
}

Test(reuse, equal_maps_are_one_texture, .init = write_assets)
{
    scratch_write("a.mtl", "newmtl a\nmap_Kd uv.png\nnewmtl b\nmap_Kd uv.png\n"
                           "newmtl c\nmap_Kd -s 2 2 uv.png\nnewmtl d\nmap_Kd four.png\n");
    scratch_write("a.obj", "mtllib a.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\n"
                           "usemtl a\nf 1 2 3\nusemtl b\nf 1 2 3\n"
                           "usemtl c\nf 1 2 3\nusemtl d\nf 1 2 3\n");
    Pipeline pipeline = pipeline_open(0);
    expect_loads(&pipeline, "mesh { file = \"a.obj\" }");
    cr_expect_eq(pipeline.scene.textures.count, 3);
    pipeline_close(&pipeline);
}

#define SHEET "mesh { file = \"sheet.obj\"; "
#define LAMP "quad { corner = [-1, -1, 1]; u = [0, 2, 0]; v = [1, 0, 0]; emission = "
#define VIEW "\nsun { direction = [1, -1, -2] }\ncamera { position = [1, 1, 4] }"

/* Consecutive variants differ in one input, which some cache key must cover. */
static const char *const VARIANTS[] = {
    SHEET "}" VIEW,
    SHEET "}\nlet now = frame" VIEW,
    SHEET "smooth = true }" VIEW,
    SHEET "fit = 1 }" VIEW,
    SHEET "material = glass { } }" VIEW,
    SHEET "material = glass { ior = 2 } }" VIEW,
    SHEET "material = diffuse { color = image { file = \"uv.png\" } } }" VIEW,
    SHEET "material = diffuse { color = image { file = \"four.png\" } } }" VIEW,
    SHEET "}\nfilm { aovs = [\"cryptomatte\"] }" VIEW,
    SHEET "name = \"sheet\" }\nfilm { aovs = [\"cryptomatte\"] }" VIEW,
    SHEET "}\nfilm { aovs = [\"id\"] }" VIEW,
    SHEET "}\nfilm { aovs = [\"id\", \"part\"] }" VIEW,
    SHEET "id = 3 }\nfilm { aovs = [\"id\"] }" VIEW,
    "group { }\n" SHEET "}\nfilm { aovs = [\"id\"] }" VIEW,
    SHEET "}\nfilm { aovs = [\"uv\"] }" VIEW,
    SHEET "}\nsun { }\ncamera { position = [1, 1, 4]; medium = medium { absorption = 0.1 } }",
    SHEET "}" LAMP "3 }" VIEW,
    SHEET "}" LAMP "image { file = \"uv.png\" } }" VIEW,
    SHEET "}" LAMP "image { file = \"four.png\" } }" VIEW,
    SHEET "}" LAMP "checker { a = 5 } }" VIEW,
    SHEET "}" LAMP "checker { a = 5; b = noise { } } }" VIEW,
    SHEET "}" LAMP "ramp { of = coordinate { }; colors = [0, 0, 9] } }" VIEW,
    SHEET "}" LAMP "ramp { of = coordinate { }; colors = [9, 0, 0] } }" VIEW,
    SHEET "}" LAMP "ramp { of = coordinate { }; colors = [noise { }, 0] } }" VIEW,
    SHEET "}" LAMP "ramp { of = coordinate { }; colors = [noise { }, 9] } }" VIEW,
    SHEET "}" LAMP "3 * image { file = \"uv.png\" } }" VIEW,
    SHEET "}" LAMP "3 * image { file = \"four.png\" } }" VIEW,
    SHEET "}" LAMP "3 }\npoint_light { position = [0, 0, 2] }" VIEW,
    SHEET "}" LAMP "3 }\npoint_light { position = [0, 0, 2] }\nwhitted { }" VIEW,
    SHEET "}" LAMP "3 }\nphoton { photons = 200 }" VIEW,
    SHEET "}" LAMP "3 }\nphoton { photons = 200 }\nenvironment { }" VIEW,
    "let g = group { " SHEET "} }\ng\ninstance { of = g; translate = [1, 0, 1] }" VIEW,
    "fn g() = group { " SHEET "} }\ng()\ninstance { of = g(); translate = [1, 0, 1] }" VIEW,
    "points { file = \"sheet.obj\" }" VIEW,
    "points { file = \"sheet.obj\"; radius = 0.1 }" VIEW,
    "points { file = \"sheet.obj\" }\nsplat { }\n"
    "camera { position = [0, 0, 4]; projection = \"orthographic\" }",
    "sphere { }\nenvironment { color = noise { } }",
    "sphere { }\nenvironment { color = noise { octaves = 1 } }",
    "sphere { }\nenvironment { color = coordinate { space = \"world\" } }",
    "sphere { }\nenvironment { color = coordinate { space = \"world\" }; rotate = [0, 90, 0] }",
};

/* The small budget evicts parts of earlier scenes, and leaves others. */
Test(reuse, no_order_of_scenes_changes_a_film, .init = write_assets)
{
    enum { COUNT = COUNT_OF(VARIANTS) };
    Pipeline pipeline = pipeline_open(0);
    uint64_t films[COUNT];
    for (size_t i = 0; i < COUNT; i++) {
        films[i] = expect_as_fresh(&pipeline, VARIANTS[i]);
    }
    pipeline_set_budget(&pipeline, 1 << 20);
    for (uint32_t i = 0; i < 2 * COUNT; i++) {
        uint32_t variant = hash_word(i) % COUNT;
        expect_loads(&pipeline, VARIANTS[variant]);
        cr_expect_eq(hash_render(&pipeline), films[variant], "%s", VARIANTS[variant]);
    }
    pipeline_close(&pipeline);
}

Test(reuse, many_scenes_stay_within_the_budget)
{
    enum { BUDGET = 1 << 20 };
    Pipeline pipeline = pipeline_open(0);
    pipeline_set_budget(&pipeline, BUDGET);
    size_t entries = 0;
    size_t device_bytes = 0;
    for (int i = 100; i < 300; i++) {
        char *name = format_text("%d.obj", i);
        char *obj = format_text("v 0 0 0\nv 1 0 0\nv 0 %d 0\nf 1 2 3\n", i);
        char *text = format_text("mesh { file = \"%s\"; emission = 1 }", name);
        scratch_write(name, obj);
        expect_loads(&pipeline, text);
        cr_assert_leq(pipeline.cache->store.idle_bytes, BUDGET);
        cr_assert_leq(renderer_store(pipeline.renderer)->idle_bytes, BUDGET);
        if (i == 150) {
            entries = pipeline.cache->store.count;
            device_bytes = device_bytes_in_use(pipeline.device);
        }
        release(name);
        release(obj);
        release(text);
    }
    cr_expect_eq(pipeline.cache->store.count, entries);
    cr_expect_eq(device_bytes_in_use(pipeline.device), device_bytes);
    pipeline_close(&pipeline);
}
