/* Writes an EXR's picture as bare floats, RGBA from the top row down, for numpy to read.
 *
 *     exr-texels IMAGE.exr >FILE */
#include <stdio.h>

#include "src/import/image/texels.h"

int main(int argc, char **argv)
{
    if (argc != 2) {
        fputs("usage: exr-texels IMAGE.exr >FILE\n", stderr);
        return STATUS_BAD_COMMAND;
    }
    Texels texels = {0};
    Error error = {0};
    if (texels_read(&texels, argv[1], &error) && texels.format != TEXELS_FLOAT) {
        error_set(&error, STATUS_BAD_COMMAND, "%s holds no floats", argv[1]);
    }
    if (error.status != STATUS_OK) {
        fprintf(stderr, "exr-texels: %s\n", error.message);
        return (int)error.status;
    }
    size_t count = (size_t)texels.width * texels.height;
    bool is_written = fwrite(texels.rgba, 4 * sizeof(float), count, stdout) == count;
    texels_free(&texels);
    return is_written && fflush(stdout) == 0 ? STATUS_OK : STATUS_MACHINE;
}
