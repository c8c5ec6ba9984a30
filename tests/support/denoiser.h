/* The denoiser is optional, so its tests are skipped without it, unless RENDER_TEST_DENOISER is
 * set: then they fail. */
#pragma once

/* Returns only if the library works, here and in the programs that the test starts. */
void require_denoiser(void);
