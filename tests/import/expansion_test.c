/* Small files that unpack to more than `ulimit -v` of 4 GB allows. AddressSanitizer cannot run
 * under that. */
#include <criterion/criterion.h>
#include <stdio.h>

#include "tests/support/command.h"
#include "tests/support/scratch.h"

#ifndef __SANITIZE_ADDRESS__

static void expect_too_large(const char *scene)
{
    scratch_write("a.scn", scene);
    expect_failure(run_shell("ulimit -v 4000000; render --check -j 1 a.scn"), STATUS_BAD_SCENE,
                   "too large for the memory");
}

Test(expansion, of_a_gzip_to_8_gb)
{
    expect_success(run_shell("head -c 8000000 /dev/zero | gzip >piece\n"
                             "cat $(yes piece | head -n 1000) >a.obj.gz"));
    expect_too_large("mesh { file = \"a.obj.gz\" }");
}

/* Each row is a mark and its width, and then 128 runs of 127 for each of four components. */
Test(expansion, of_an_hdr_to_2_gb)
{
    enum { WIDTH = 127 * 128, HEIGHT = 8300 };
    FILE *file = fopen(scratch_path("a.hdr"), "wb");
    cr_assert_not_null(file);
    fprintf(file, "#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y %d +X %d\n", HEIGHT, WIDTH);
    unsigned char row[4 + 4 * 128 * 2];
    memset(row, 128 + 127, sizeof row);
    memcpy(row, (unsigned char[]){2, 2, WIDTH >> 8, WIDTH & 255}, 4);
    for (int y = 0; y < HEIGHT; y++) {
        fwrite(row, 1, sizeof row, file);
    }
    fclose(file);
    expect_too_large("environment { color = image { file = \"a.hdr\" } }");
}

#endif
