#include "src/import/gltf/uri.h"

#include <ctype.h>

#include "src/base/path.h"
#include "src/import/companion.h"

bool is_data_uri(const char *uri)
{
    return strncasecmp(uri, "data:", 5) == 0;
}

enum { SKIPPED = 64, INVALID = 65 };

/* Both of RFC 4648's alphabets. */
static void fill_base64_table(uint8_t values[256])
{
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    memset(values, INVALID, 256);
    for (uint8_t i = 0; i < 64; i++) {
        values[(uint8_t)digits[i]] = i;
    }
    values['-'] = values['+'];
    values['_'] = values['/'];
    values['='] = values[' '] = values['\r'] = values['\n'] = SKIPPED;
}

/* Gives new, terminated memory; or NULL at a character that has no place in base64. */
static char *base64_decode(const char *text, size_t length, size_t *size)
{
    uint8_t values[256];
    fill_base64_table(values);
    char *decoded = allocate(length / 4 * 3 + 3, 1);
    char *next = decoded;
    uint32_t bits = 0;
    int bit_count = 0;
    for (size_t i = 0; i < length; i++) {
        uint8_t value = values[(uint8_t)text[i]];
        if (value == INVALID) {
            release(decoded);
            return NULL;
        }
        if (value != SKIPPED) {
            bits = bits << 6 | value;
            bit_count += 6;
        }
        if (bit_count >= 8) {
            bit_count -= 8;
            *next++ = (char)(bits >> bit_count);
        }
    }
    *size = (size_t)(next - decoded);
    return decoded;
}

char *gltf_decode_data_uri(Gltf *gltf, json_t *object, size_t *size)
{
    const char *uri = gltf_string(gltf, object, "uri", "");
    const char *comma = strchr(uri, ',');
    if (!comma) {
        gltf_set_error(gltf, object, "uri", "the data URI has no comma before its data");
        return NULL;
    }
    const char *text = comma + 1;
    if (comma - uri < 7 || strncasecmp(comma - 7, ";base64", 7) != 0) {
        return percent_decode(text, size);
    }
    size_t length = strlen(text);
    char *unescaped = memchr(text, '%', length) ? percent_decode(text, &length) : NULL;
    char *decoded = base64_decode(unescaped ? unescaped : text, length, size);
    release(unescaped);
    if (!decoded) {
        gltf_set_error(gltf, object, "uri", "the data URI is not valid base64");
    }
    return decoded;
}

/* Not every exporter escapes its names, so one with a '%' may also be meant as it stands. */
char *gltf_find_file(Gltf *gltf, const char *uri)
{
    FileRecords *sources = &gltf->model->sources;
    const char *owner = gltf->contents->path;
    size_t length = 0;
    char *name = percent_decode(uri, &length);
    char *path = companion_find(sources, owner, (Word){name, length});
    release(name);
    return path ? path : companion_find(sources, owner, (Word){uri, strlen(uri)});
}
