/* What the library does only on a card. */
#include "tests/api/client.h"

#ifdef HAVE_CUDA

/* From CUDA's runtime, whose header a C compiler need not be able to find. 0 is success. */
int cuda_allocate_floats(float **memory, size_t bytes) __asm__("cudaMalloc");
int cuda_copy_bytes(void *target, const void *source, size_t bytes, int kind) __asm__("cudaMemcpy");
enum { CUDA_DEVICE_TO_HOST = 2 };

Test(card, a_layer_is_read_into_the_callers_buffer)
{
    if (strcmp(test_device(), "cpu") == 0) {
        cr_skip_test("it needs RENDER_TEST_DEVICE=cuda");
    }
    enum { FLOATS = 12 * 8 * 4 };
    render_renderer *renderer = test_renderer();
    render_scene *scene =
        scene_of_file(scratch_write("a.scn", "film { size = [12, 8] } sphere { } sun { }"));
    render_image *image = NULL;
    expect_ok(renderer, render_to_image(renderer, scene, 1, NULL, &image));
    float wanted[FLOATS];
    float found[FLOATS];
    float *on_card = NULL;
    cr_assert_eq(cuda_allocate_floats(&on_card, sizeof found), 0);
    expect_ok(renderer, render_read_layer(renderer, image, "rgba", RENDER_ON_HOST, wanted, FLOATS));
    expect_ok(renderer,
              render_read_layer(renderer, image, "rgba", RENDER_ON_CARD, on_card, FLOATS));
    cr_assert_eq(cuda_copy_bytes(found, on_card, sizeof found, CUDA_DEVICE_TO_HOST), 0);
    for (size_t i = 0; i < FLOATS; i++) {
        cr_assert_eq(found[i], wanted[i], "float %zu", i);
    }
    render_image_free(image);
    render_scene_free(scene);
    render_renderer_free(renderer);
}

#endif
