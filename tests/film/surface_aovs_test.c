/* The AOVs that describe the surfaces that camera rays hit. */
#include "src/film/cryptomatte.h"
#include "tests/film/films.h"

#define FLAT_VIEW "camera { projection = \"orthographic\"; height = 1 }; environment { }\n"

static void expect_vector(const Film *film, const char *layer, const char *letters, uint32_t x,
                          Vec3 wanted)
{
    for (uint32_t i = 0; letters[i]; i++) {
        double found = value_at(film, format_text("%s.%c", layer, letters[i]), x, 0);
        cr_expect_leq(fabs(found - (double)component(wanted, i)), 1e-4, "%s.%c is %g at %u", layer,
                      letters[i], found, x);
    }
}

Test(centers, come_from_one_pinhole_ray_through_what_does_not_show)
{
    Film film = render_film(FILM(
        "size = [4, 1]; samples = 2; " EVERY_AOV) "camera { position = [0, 0, 2]; fov = 90; "
                                                  "aperture = 1; focus = 9 }; environment { }\n"
                                                  "quad { corner = [-8, -2, 0]; u = [12, 0, 0]; v "
                                                  "= [0, 8, 0] }\n"
                                                  "quad { scale = 9; translate = [0, 0, 1.5]; "
                                                  "visible = false }\n"
                                                  "box { min = [-9, -9, 0.5]; max = [9, 9, 1]; "
                                                  "material = invisible { }\n"
                                                  "    medium = medium { scattering = 9 } }");
    for (uint32_t x = 0; x < 3; x++) {
        expect_near(value_at(&film, "Z", x, 0), 2, 1e-5);
        expect_vector(&film, "position", "XYZ", x, vec3(4.0f * (float)x - 6.0f, 0.0f, 0.0f));
        expect_vector(&film, "uv", "UV", x, vec3((4.0f * (float)x + 2.0f) / 12.0f, 0.25f, 0.0f));
    }
    expect_near(value_at(&film, "Z", 3, 0), 1e10, 0);
}

Test(centers, are_there_in_any_shard_for_a_plain_sphere_in_a_panorama)
{
    Fixture fixture = load_fixture(
        FILM("size = [2, 1]; aovs = [\"depth\", \"uv\"]") "camera { projection = "
                                                          "\"equirectangular\"; position = 0 }\n"
                                                          "sphere { radius = 3 }; environment { }",
        (SceneOverrides){0});
    add_samples(&fixture, 5, 6);
    Film film = finish_fixture(&fixture);
    expect_near(mean_of(&film, "Z"), 3, 1e-5);
    expect_near(mean_of(&film, "uv.V"), 0.5, 1e-5);
    expect_near(fabs(value_at(&film, "uv.U", 0, 0) - value_at(&film, "uv.U", 1, 0)), 0.5, 1e-5);
}

/* The sheet is at a depth of 5, and the wall behind it at 7. */
Test(centers, stop_at_the_first_surface_whose_opacity_reaches_the_threshold)
{
    const struct {
        const char *material;
        double threshold;
        double depth;
    } cases[] = {
        {"diffuse { opacity = 0.7 }", 0.5, 5},
        {"diffuse { opacity = 0.3 }", 0.5, 7},
        {"diffuse { opacity = 0.7 }", 0.7, 5},
        {"diffuse { opacity = 0.99 }", 1, 7},
        {"diffuse { }", 1, 5},
        {"diffuse { opacity = 0.01 }", 0, 5},
        {"invisible { }", 0, 7},
        {"diffuse { opacity = checker { a = 0.6; b = 0.9 } }", 0.5, 5},
        {"diffuse { opacity = checker { a = 0.1; b = 0.4 } }", 0.5, 7},
        {"mix { a = invisible { }; b = metal { }; amount = 0.6 }", 0.5, 5},
        {"mix { a = invisible { }; b = metal { opacity = 0.8 }; amount = 0.6 }", 0.5, 7},
        {"mix { a = invisible { }; b = metal { }; amount = 0.4 }", 0.5, 7},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Film film =
            render_film(FILM("size = 8; samples = 1; aovs = [\"depth\"]; alpha_threshold = %g")
                            FLAT_VIEW "quad { material = %s }; quad { translate = [0, 0, -2] }",
                        cases[i].threshold, cases[i].material);
        cr_expect_leq(fabs(mean_of(&film, "Z") - cases[i].depth), 1e-4, "%s", cases[i].material);
    }
}

Test(centers, start_at_the_near_plane_and_count_depth_from_the_camera)
{
    Film film = render_film(FILM(
        "size = 2; samples = 1; aovs = [\"depth\"]") "camera { fov = 10; near = 6 }; environment { "
                                                     "}\n"
                                                     "quad { }; quad { translate = [0, 0, -2] }");
    expect_near(mean_of(&film, "Z"), 7, 1e-5);
}

Test(guides, follow_mirrors_and_glass_but_nothing_rough)
{
    const struct {
        const char *material;
        Vec3 albedo;
        Vec3 normal;
    } cases[] = {
        {"plastic { color = [0.1, 0.2, 0.3] }", {0.1f, 0.2f, 0.3f}, {0.0f, 0.6f, 0.8f}},
        {"metal { color = 0.7; roughness = 0.3 }", {0.7f, 0.7f, 0.7f}, {0.0f, 0.6f, 0.8f}},
        {"metal { color = 1 }", {0.0f, 0.4f, 0.0f}, {0.0f, -1.0f, 0.0f}},
        {"glass { color = 0.5 }", {0.0f, 0.0f, 0.4f}, {0.0f, 0.0f, 1.0f}},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Film film = render_film(
            FILM("size = 1; samples = 16; aovs = [\"albedo\", \"normal\"]") FLAT_VIEW
            "disk { normal = [0, 3, 4]; material = %s }\n"
            "plane { point = 3; material = diffuse { color = [0, 0.4, 0] } }\n"
            "plane { point = -3; normal = [0, 0, 1]; material = diffuse { color = [0, 0, 0.8] } }",
            cases[i].material);
        expect_vector(&film, "albedo", "RGB", 0, cases[i].albedo);
        expect_vector(&film, "normal", "XYZ", 0, cases[i].normal);
    }
}

Test(guides, are_summed_for_the_denoiser_without_being_channels)
{
    Film film = render_film(FILM("size = 1; samples = 2; denoise = true") FLAT_VIEW "quad { }");
    cr_expect_eq(film_channel_count(&film.settings), 7);
    expect_near((double)channel_at(&film, (Channel){.source = CHANNEL_FROM_ALBEDO}, 0, 0), 0.5, 0);
    film.denoised = (float[]){7.0f, 8.0f, 9.0f};
    expect_near(mean_of(&film, "G"), 8, 0);
    expect_near(mean_of(&film, "noisy.G"), 0.5, 1e-5);
}

static double id_of(const char *name)
{
    return (double)bits_float(matte_id(name));
}

/* The values are the published ones. */
Test(cryptomatte, hashes_names_as_specified)
{
    expect_near(id_of("sphere") / 2.79018604383e15, 1, 1e-7);
    expect_near(id_of("hello") / 6.0705627102400005616e-17, 1, 1e-7);
    expect_near(id_of("cube") / -4.08461912519e15, 1, 1e-7);
    expect_near(id_of("plane") / 3.66557617593e-11, 1, 1e-7);
    cr_expect_eq(matte_id(""), 1u << 23);
}

Test(cryptomatte, ranks_names_by_coverage_which_adds_up_to_alpha)
{
    Film film = render_film(
        FILM("size = 1; samples = 64; transparent = true; aovs = [\"cryptomatte\"]") FLAT_VIEW
        "fn strip(from, to, name, material) = quad { corner = [from - 0.5, -1, 0]\n"
        "    u = [to - from, 0, 0]; name = name; material = material }\n"
        "let gold = metal { name = \"gold\" }\n"
        "strip(0, 1 / 8, \"small\", gold); strip(1 / 8, 5 / 8, \"large\", glass { })\n"
        "strip(5 / 8, 7 / 8, \"medium\", gold)");
    const struct {
        const char *channel;
        double value;
    } wanted[] = {
        {"CryptoObject00.r", id_of("large")},
        {"CryptoObject00.g", 0.5},
        {"CryptoObject00.b", id_of("medium")},
        {"CryptoObject00.a", 0.25},
        {"CryptoObject01.r", id_of("small")},
        {"CryptoObject01.g", 0.125},
        {"CryptoObject01.b", 0},
        {"CryptoObject02.a", 0},
        {"CryptoMaterial00.r", id_of("glass")},
        {"CryptoMaterial00.g", 0.5},
        {"CryptoMaterial00.b", id_of("gold")},
        {"CryptoMaterial00.a", 0.375},
        {"A", 0.875},
    };
    for (size_t i = 0; i < COUNT_OF(wanted); i++) {
        cr_expect(value_at(&film, wanted[i].channel, 0, 0) == wanted[i].value, "%s",
                  wanted[i].channel);
    }
}

Test(cryptomatte, covers_just_what_the_image_does)
{
    Film film =
        render_film("film { size = 12; samples = 8; transparent = true; " EVERY_AOV " }\n"
                    "camera { aperture = 0.3; focus = 2 }; environment { }\n"
                    "sphere { material = mix { a = invisible { }; b = glass { opacity = 0.7 } } }");
    cr_expect_gt(mean_of(&film, "A"), 0.05);
    EACH_PIXEL(&film)
    {
        expect_near(value_at(&film, "CryptoObject00.g", x, y), value_at(&film, "A", x, y), 0);
    }
}

static const char *attribute_of(const Scene *scene, const char *name)
{
    for (size_t i = 0; i < scene->attributes.count; i++) {
        if (strcmp(scene->attributes.items[i].name, name) == 0) {
            return scene->attributes.items[i].value;
        }
    }
    return "";
}

static void expect_listed(const char *manifest, const char *json, const char *name)
{
    cr_expect(contains(manifest, format_text("\"%s\":\"%08x\"", json, matte_id(name))),
              "%s lacks %s", manifest, json);
}

Test(cryptomatte, lists_every_name_as_json)
{
    scratch_write("some/cup.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nusemtl gr\xFCn\nf 1 2 3\n"
                                  "usemtl \"quoted\"\nf 1 3 2\n");
    Fixture fixture = load_fixture(
        FILM("size = 1; aovs = [\"cryptomatte\"]") "environment { }\n"
                                                   "let tree = points { positions = [[i, 0, 0] for "
                                                   "i in range(5000)]; name = \"tree\" }\n"
                                                   "instance { of = tree; name = \"oak\" }; "
                                                   "instance { of = tree; name = \"elm\" }\n"
                                                   "group { name = \"set\"; box { }; box { name = "
                                                   "\"a\\\t\xC3\xA9\" } }\n"
                                                   "disk { }; mesh { file = \"some/cup.obj\" }",
        (SceneOverrides){0});
    const Scene *scene = &fixture.scene;
    cr_expect_str_eq(attribute_of(scene, "cryptomatte/3ae39a5/name"), "CryptoObject");
    cr_expect_str_eq(attribute_of(scene, "cryptomatte/3ae39a5/hash"), "MurmurHash3_32");
    cr_expect_str_eq(attribute_of(scene, "cryptomatte/3ae39a5/conversion"), "uint32_to_float32");
    const char *objects = attribute_of(scene, "cryptomatte/3ae39a5/manifest");
    const char *const plain[] = {"oak", "elm", "set", "disk", "cup.obj"};
    for (size_t i = 0; i < COUNT_OF(plain); i++) {
        expect_listed(objects, plain[i], plain[i]);
    }
    expect_listed(objects, "a\\\\\\u0009\xC3\xA9", "a\\\t\xC3\xA9");
    cr_expect_eq(count_occurrences(objects, ","), 5, "%s", objects);
    const char *materials = attribute_of(scene, "cryptomatte/be359d6/manifest");
    expect_listed(materials, "diffuse", "diffuse");
    expect_listed(materials, "\\\"quoted\\\"", "\"quoted\"");
    expect_listed(materials, "gr\xC3\xBCn", "gr\xC3\xBCn");
}

Test(channels, are_found_by_name_with_their_rules)
{
    FilmSettings settings = {.bins.count = 11, .aovs = AOV_ALL, .denoise = true};
    cr_expect_eq(film_channel_count(&settings), 4 + 39 + 24 + 3 + 33);
    for (size_t i = 0; i < film_channel_count(&settings); i++) {
        Channel listed = film_channel(&settings, i);
        Channel found;
        cr_assert(film_find_channel(listed.name, &found), "%s", listed.name);
        cr_expect(found.source == listed.source && found.component == listed.component &&
                      found.merge == listed.merge,
                  "%s", listed.name);
    }
    Channel unused;
    cr_expect_not(film_find_channel("CryptoObject03.r", &unused));
    cr_expect_not(film_find_channel("t1.R", &unused));
}
