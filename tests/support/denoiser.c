#include "tests/support/denoiser.h"

#include <criterion/criterion.h>
#include <stdlib.h>

#include "src/film/denoise.h"

void require_denoiser(void)
{
    Error error = {0};
    Denoiser *denoiser = denoiser_open(DENOISE_ON_CPU, &error);
    if (!denoiser) {
        cr_assert_null(getenv("RENDER_TEST_DENOISER"), "%s", error.message);
        cr_skip_test("%s", error.message);
    }
    denoiser_close(denoiser);
}
