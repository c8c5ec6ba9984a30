#include "src/import/gltf/uri.h"

#include <stdlib.h>

#include "src/base/path.h"
#include "src/import/companion.h"

bool is_data_uri(const char *uri)
{
    return strncasecmp(uri, "data:", 5) == 0;
}

/* It is followed by an index into the document's payloads. No media type starts with '@'. */
#define PAYLOAD_REFERENCE "data:@"

enum { MIN_PAYLOAD_BYTES = 256 };
enum { SKIPPED = 64, INVALID = 65 };

/* The base64 of the JSON string that starts at `uri`; empty if it is short or has any escapes. */
static Bytes find_payload(const uint8_t *uri, size_t size)
{
    const char marker[] = ";base64,";
    const uint8_t *start = memmem(uri, size, marker, strlen(marker));
    if (!start || size < MIN_PAYLOAD_BYTES || memchr(uri, '\\', size) || memchr(uri, '%', size)) {
        return (Bytes){0};
    }
    start += strlen(marker);
    return (Bytes){start, size - (size_t)(start - uri)};
}

static void append_range(Text *text, const uint8_t *start, const uint8_t *end)
{
    size_t size = (size_t)(end - start);
    if (size > 0) {
        memcpy(array_extend(text, size), start, size);
    }
}

Text gltf_cut_payloads(Gltf *gltf, Bytes json)
{
    const char opening[] = "\"data:";
    const uint8_t *end = json.bytes + json.size;
    const uint8_t *kept = json.bytes;
    Text text = {0};
    for (const uint8_t *at = json.bytes; at;) {
        const uint8_t *quote = memmem(at, (size_t)(end - at), opening, strlen(opening));
        at = quote ? memchr(quote + 1, '"', (size_t)(end - quote - 1)) : NULL;
        Bytes payload = at ? find_payload(quote + 1, (size_t)(at - quote - 1)) : (Bytes){0};
        if (payload.bytes) {
            append_range(&text, kept, quote + 1);
            text_append(&text, PAYLOAD_REFERENCE "%zu", gltf->payloads.count);
            array_push(&gltf->payloads, payload);
            kept = at;
        }
    }
    if (text.count > 0) {
        append_range(&text, kept, end);
    }
    return text;
}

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
    size_t i = 0;
    for (; i + 4 <= length; i += 4) {
        const uint8_t *digits = (const uint8_t *)text + i;
        uint32_t a = values[digits[0]];
        uint32_t b = values[digits[1]];
        uint32_t c = values[digits[2]];
        uint32_t d = values[digits[3]];
        if ((a | b | c | d) >= SKIPPED) {
            break;
        }
        *next++ = (char)(a << 2 | b >> 4);
        *next++ = (char)(b << 4 | c >> 2);
        *next++ = (char)(c << 6 | d);
    }
    /* From the first padding or line break on, it goes a digit at a time. */
    uint32_t bits = 0;
    int bit_count = 0;
    for (; i < length; i++) {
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

static char *decode_payload(Gltf *gltf, json_t *object, Bytes payload, size_t *size)
{
    char *decoded = base64_decode((const char *)payload.bytes, payload.size, size);
    if (!decoded) {
        gltf_set_error(gltf, object, "uri", "the data URI is not valid base64");
    }
    return decoded;
}

char *gltf_decode_data_uri(Gltf *gltf, json_t *object, size_t *size)
{
    const char *uri = gltf_string(gltf, object, "uri", "");
    if (strncmp(uri, PAYLOAD_REFERENCE, strlen(PAYLOAD_REFERENCE)) == 0) {
        size_t index = strtoul(uri + strlen(PAYLOAD_REFERENCE), NULL, 10);
        if (index < gltf->payloads.count) {
            return decode_payload(gltf, object, gltf->payloads.items[index], size);
        }
    }
    const char *comma = strchr(uri, ',');
    if (!comma) {
        gltf_set_error(gltf, object, "uri", "the data URI has no comma before its data");
        return NULL;
    }
    size_t length = 0;
    char *data = percent_decode(comma + 1, &length);
    if (comma - uri < 7 || strncasecmp(comma - 7, ";base64", 7) != 0) {
        *size = length;
        return data;
    }
    char *decoded = decode_payload(gltf, object, (Bytes){(const uint8_t *)data, length}, size);
    release(data);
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
