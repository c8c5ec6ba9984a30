/* The `surface_normal` and `material` AOVs. */
#include "tests/film/films.h"

#define VIEW                                                                          \
    "film { size = 4; samples = 1; aovs = [\"surface_normal\", \"material\"]; %s }\n" \
    "camera { projection = \"orthographic\"; height = 0.5 }; environment { }\n"

/* Every pixel must have these values, in a film of half precision. */
static void expect_channels(const char *film_properties, const char *shapes,
                            const char *const *names, const double *wanted, size_t count)
{
    Film film = render_film(VIEW "%s", film_properties, shapes);
    for (size_t i = 0; i < count; i++) {
        double worst = 0;
        EACH_PIXEL(&film)
        {
            worst = fmax(worst, fabs(value_at(&film, names[i], x, y) - wanted[i]));
        }
        cr_expect_leq(worst, 2e-4, "%s is %g, not %g, in %s", names[i], mean_of(&film, names[i]),
                      wanted[i], shapes);
    }
}

static const char *const MATERIAL[] = {"base_color.R", "base_color.G", "base_color.B",
                                       "roughness.Y", "metallic.Y"};
static const char *const NORMAL[] = {"surface_normal.X", "surface_normal.Y", "surface_normal.Z"};

Test(material_aov, holds_the_parameters_of_every_kind_of_material)
{
    const struct {
        const char *material;
        double values[5];
    } cases[] = {
        {"diffuse { color = [0.1, 0.2, 0.3] }", {0.1, 0.2, 0.3, 1, 0}},
        {"diffuse { opacity = 0.6 }", {0.5, 0.5, 0.5, 1, 0}},
        {"metal { color = 0.7 }", {0.7, 0.7, 0.7, 0, 1}},
        {"metal { roughness = 0.3; anisotropy = 0.5 }", {0.9, 0.9, 0.9, 0.3, 1}},
        {"metal { eta = [1, 3, 1]; k = [0, 0, 2] }", {0, 0.25, 0.5, 0, 1}},
        {"metal { eta = 3; k = 0; anisotropy = 0.5 }", {0.25, 0.25, 0.25, 0, 1}},
        {"glass { color = 0.8; roughness = 0.1 }", {0.8, 0.8, 0.8, 0.1, 0}},
        {"plastic { }", {0.5, 0.5, 0.5, 0.2, 0}},
        {"principled { metallic = 0.25; sheen = 1; clearcoat = 1 }", {0.8, 0.8, 0.8, 0.5, 0.25}},
        {"shadow_catcher { color = 0.4 }", {0.4, 0.4, 0.4, 1, 0}},
        {"principled { color = abs(coordinate { space = \"normal\" }) * 0.6 + 0.1\n"
         "    roughness = checker { a = 0.3; b = 0.3 } * 2 }",
         {0.1, 0.1, 0.7, 0.6, 0}},
        {"mix { a = diffuse { color = 0.1 }; b = metal { }; amount = 0.25 }",
         {0.3, 0.3, 0.3, 0.75, 0.25}},
        {"mix { a = diffuse { color = 0; opacity = 0.5 }; b = metal { } }",
         {0.6, 0.6, 0.6, 1.0 / 3, 2.0 / 3}},
        {"mix { a = mix { a = invisible { }; b = metal { } }; b = diffuse { color = 0 } }",
         {0.3, 0.3, 0.3, 2.0 / 3, 1.0 / 3}},
        {"metal { opacity = 0.4 }", {0, 0, 0, 0, 0}},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        expect_channels("", format_text("quad { material = %s }", cases[i].material), MATERIAL,
                        cases[i].values, 5);
    }
}

Test(material_aov, shows_what_has_no_opacity_under_a_threshold_of_0)
{
    expect_channels("alpha_threshold = 0",
                    "quad { material = mix { a = metal { }; b = metal { }; opacity = 0 } }",
                    MATERIAL, (double[]){0.9, 0.9, 0.9, 0, 1}, 5);
}

Test(material_aov, takes_vertex_colours_but_not_emission)
{
    expect_channels("",
                    "mesh { positions = [[0, -9, 0], [9, 9, 0], [-9, 9, 0]]; faces = [[0, 1, 2]]\n"
                    "    colors = [[0.2, 0.4, 0.6]]; emission = 9 }",
                    MATERIAL, (double[]){0.2, 0.4, 0.6, 1, 0}, 5);
}

static void write_triangle(const char *material)
{
    const float corners[] = {0, -9, 0, 9, 9, 0, -9, 9, 0};
    scratch_write_bytes("a.bin", corners, sizeof corners);
    char *json =
        format_text("{'asset':{'version':'2.0'},'buffers':[{'uri':'a.bin','byteLength':36}],"
                    "'bufferViews':[{'buffer':0,'byteLength':36}],"
                    "'accessors':[{'bufferView':0,'componentType':5126,'type':'VEC3','count':3}],"
                    "'meshes':[{'primitives':[{'attributes':{'POSITION':0},'material':0}]}],"
                    "'nodes':[{'mesh':0}],'materials':[{%s}]}",
                    material);
    for (char *quote = strchr(json, '\''); quote; quote = strchr(quote, '\'')) {
        *quote = '"';
    }
    scratch_write("a.gltf", json);
}

Test(material_aov, gives_an_unlit_material_its_colour)
{
    write_triangle("'pbrMetallicRoughness':{'baseColorFactor':[0.2,0.4,0.6,1]},"
                   "'extensions':{'KHR_materials_unlit':{}}");
    expect_channels("", "mesh { file = \"a.gltf\" }", MATERIAL, (double[]){0.2, 0.4, 0.6, 1, 0}, 5);
    expect_channels("", "mesh { file = \"a.gltf\"; material = metal { } }", MATERIAL,
                    (double[]){0.9, 0.9, 0.9, 0, 1}, 5);
}

Test(material_aov, turns_glossiness_into_roughness)
{
    write_triangle("'extensions':{'KHR_materials_pbrSpecularGlossiness':{'diffuseFactor':[0,0,0,1],"
                   "'specularFactor':[1,0.5,0.25],'glossinessFactor':0.75}}");
    expect_channels("", "mesh { file = \"a.gltf\" }", MATERIAL, (double[]){1, 0.5, 0.25, 0.25, 1},
                    5);
}

/* A normal map that holds this direction. */
#define TILT(direction) \
    "normal_map = checker { a = 0.5 + " direction " / 2; b = 0.5 + " direction " / 2 }"

Test(surface_normal, is_the_shading_normal_on_the_side_of_the_ray)
{
    const struct {
        const char *shape;
        double normal[3];
    } cases[] = {
        {"disk { normal = [0, 3, 4]; material = metal { } }", {0, 0.6, 0.8}},
        {"disk { normal = [0, -3, -4]; material = glass { } }", {0, 0.6, 0.8}},
        {"disk { normal = [0, 3, 4]; scale = [1, -1, 1] }", {0, -0.6, 0.8}},
        {"mesh { positions = [[0, -9, 0], [9, 9, 0], [-9, 9, 0]]; faces = [[0, 1, 2]]\n"
         "    normals = [[3, 0, 4] for i in range(3)]; rotate = [0, 0, 90] }",
         {0, 0.6, 0.8}},
        {"quad { material = diffuse { " TILT("[0.6, 0, 0.8]") " } }", {0.6, 0, 0.8}},
        {"quad { material = mix { a = metal { " TILT(
             "[0.6, 0, 0.8]") " }\n"
                              "    b = metal { " TILT("[-0.6, 0, 0.8]") " } } }",
         {0, 0, 1}},
        {"quad { material = metal { bump = coordinate { space = \"object\" }.x + 2\n"
         "    bump_height = 0.75 } }",
         {-0.6, 0, 0.8}},
        {"quad { translate = [9, 0, 0] }", {0, 0, 0}},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        expect_channels("", cases[i].shape, NORMAL, cases[i].normal, 3);
    }
}

Test(surface_normal, faces_the_ray_even_where_a_map_tilts_it_away)
{
    Film film = render_film(VIEW "quad { scale = 9; rotate = [0, 80, 0]\n"
                                 "    material = diffuse { " TILT("[0.6, 0, 0.8]") " } }",
                            "");
    double z = mean_of(&film, "surface_normal.Z");
    cr_expect(z > 0 && z < 0.03, "%g", z);
    expect_near(hypot(mean_of(&film, "surface_normal.X"), z), 1, 1e-5);
}
