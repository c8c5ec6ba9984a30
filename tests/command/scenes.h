/* Small scenes that the tests of the command share. */
#pragma once

/* Every pixel is exactly `glow` times the frame's number, in any number of samples. */
#define SKY_SCENE                           \
    "param glow = 1\n"                      \
    "film { size = [8, 4]; samples = 2 }\n" \
    "camera { position = [0, 0, 5] }\n"     \
    "sphere { center = [0, 0, 10] }\n"      \
    "environment { color = glow * frame }\n"

/* Noisy, so that any change to its samples shows. */
#define BALL_SCENE                                                                         \
    "# A ball on the ground.\n"                                                            \
    "film { size = [48, 40]; samples = 5; precision = \"float\" }\n"                       \
    "camera { position = [0, 1.5, 4.5] }\n"                                                \
    "sphere { radius = 0.75; material = diffuse { color = [0.8, 0.4, 0.2] } } // orange\n" \
    "plane { point = [0, -0.75, 0] }\n"                                                    \
    "quad { corner = [-1, 3, -1]; u = [2, 0, 0]; v = [0, 0, 2]; emission = 4.5 }\n"        \
    "environment { color = 0.25 }\n"

/* A triangle whose material is in paint.mtl. */
#define TRIANGLE_OBJ "mtllib paint.mtl\nusemtl red\nv 0 0 0\nv 7 0 0\nv 0 9 0\nf 1 2 3\n"
#define PAINT_MTL "newmtl red\nKd 0.8 0.1 0.1\n"

/* A film with every kind of channel. `mode` chooses among three integrators. */
#define LAYERED_SCENE                                                                             \
    "param mode = 0; param noise = 0; param precision = \"float\"\n"                              \
    "film { size = [24, 40]; samples = 19; transparent = true; noise = noise\n"                   \
    "  precision = precision; exposure = 1; tonemap = \"neutral\"\n"                              \
    "  aovs = [\"albedo\", \"normal\", \"depth\", \"position\", \"uv\", \"emission\",\n"          \
    "          \"direct\", \"indirect\", \"variance\", \"samples\", \"cryptomatte\",\n"           \
    "          \"id\", \"part\", \"surface_normal\", \"material\"]\n"                             \
    "  if (mode != 2) { transient = bins { count = 3; width = 4 } } }\n"                          \
    "if (mode == 1) { whitted { } }; if (mode == 2) { photon { photons = 500 } }\n"               \
    "camera { position = [0, 1.5, 4.5] }\n"                                                       \
    "sphere { name = \"ball\"; radius = 0.75; material = diffuse { color = [0.8, 0.4, 0.2] } }\n" \
    "disk { name = \"floor\"; center = [0, -0.75, 0]; radius = 1.5 }\n"                           \
    "sphere { center = [0.5, 1, 0]; radius = 0.3; emission = 9 }; point_light { position = 2 }\n"
