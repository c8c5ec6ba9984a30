#include "src/output/stamp.h"

#define FORMAT "samples=%u converged=%d "

StampText stamp_format(const ImageStamp *stamp)
{
    StampText line;
    FingerprintText fingerprint = fingerprint_format(&stamp->fingerprint);
    snprintf(line.text, sizeof line.text, FORMAT "%s", stamp->samples, stamp->has_converged,
             fingerprint.text);
    return line;
}

bool stamp_read(ImageStamp *stamp, FILE *file, size_t size)
{
    StampText line = {""};
    if (size >= sizeof line.text || fread(line.text, size, 1, file) != 1) {
        return false;
    }
    int has_converged = 0;
    int used = 0;
    sscanf(line.text, FORMAT "%n", &stamp->samples, &has_converged, &used);
    stamp->has_converged = has_converged;
    return used > 0 && fingerprint_parse(&stamp->fingerprint, line.text + used);
}

bool read_bytes_at(FILE *file, long offset, int origin, void *bytes, size_t size)
{
    return fseek(file, offset, origin) == 0 && fread(bytes, size, 1, file) == 1;
}
