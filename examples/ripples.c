/* Builds a rippled gold sheet from arrays, renders it, and reads the pixels.
 *
 *     cc ripples.c $(pkg-config --cflags --libs render) -lm -o ripples && ./ripples
 */
#include <math.h>
#include <render.h>
#include <stdlib.h>

enum { SIDE = 128, WIDTH = 320, HEIGHT = 200 };

static render_node *rippled_sheet(render_scene *scene)
{
    static float positions[SIDE * SIDE][3];
    static uint32_t quads[(SIDE - 1) * (SIDE - 1)][4];
    size_t quad_count = 0;
    for (uint32_t i = 0; i < SIDE * SIDE; i++) {
        uint32_t row = i / SIDE;
        uint32_t column = i % SIDE;
        float x = 4.0f * column / (SIDE - 1) - 2;
        float z = 4.0f * row / (SIDE - 1) - 2;
        positions[i][0] = x;
        positions[i][1] = 0.3f * cosf(7 * hypotf(x, z)) * expf(-hypotf(x, z));
        positions[i][2] = z;
        if (row > 0 && column > 0) {
            uint32_t *quad = quads[quad_count++];
            quad[0] = i;
            quad[1] = i - SIDE;
            quad[2] = i - SIDE - 1;
            quad[3] = i - 1;
        }
    }
    render_node *gold = render_node_create(scene, "metal");
    render_set_vector(gold, "color", 1, 0.77, 0.34);
    render_set_number(gold, "roughness", 0.3);

    render_node *mesh = render_node_create(scene, "mesh");
    render_set_array(mesh, "positions", RENDER_FLOAT32, positions, SIDE * SIDE, 3);
    render_set_array(mesh, "faces", RENDER_UINT32, quads, quad_count, 4);
    render_set_bool(mesh, "smooth", true);
    render_set_node(mesh, "material", gold);
    return mesh;
}

int main(void)
{
    /* A scene keeps its first failure, so one check at the end is enough. */
    render_scene *scene = render_scene_create();
    render_scene_add_node(scene, rippled_sheet(scene));
    render_scene_add_text(scene, "setting",
                          "camera { position = [0, 2.5, 4.5]; fov = 35 }\n"
                          "sun { direction = [1, -1, 1]; irradiance = 1.5; angle = 10 }\n"
                          "environment { color = [0.2, 0.25, 0.35] }\n");

    static float rgba[HEIGHT][WIDTH][4];
    render_options options = {sizeof options, .width = WIDTH, .height = HEIGHT, .samples = 32};
    render_renderer *renderer = render_renderer_create(NULL);
    render_image *image = NULL;
    bool is_done = render_to_image(renderer, scene, 1, &options, &image) == RENDER_OK &&
                   render_read_layer(renderer, image, "rgba", RENDER_ON_HOST, &rgba[0][0][0],
                                     sizeof rgba / sizeof(float)) == RENDER_OK &&
                   render_save_image(renderer, image, "ripples.png") == RENDER_OK;
    if (is_done) {
        const float *middle = rgba[HEIGHT / 2][WIDTH / 2];
        printf("The middle pixel is %.2f, %.2f, %.2f.\n", (double)middle[0], (double)middle[1],
               (double)middle[2]);
    } else {
        fprintf(stderr, "%s\n", render_error(renderer));
    }
    render_image_free(image);
    render_renderer_free(renderer);
    render_scene_free(scene);
    return is_done ? EXIT_SUCCESS : EXIT_FAILURE;
}
