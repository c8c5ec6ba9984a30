#include "src/film/cryptomatte.h"

#include <string.h>

#include "src/base/memory.h"
#include "src/base/text.h"

static uint32_t rotate_left(uint32_t word, int bits)
{
    return word << bits | word >> (32 - bits);
}

/* Appleby's MurmurHash3, in its 32-bit form and with a seed of 0. */
static uint32_t murmur_hash(const char *text)
{
    size_t length = strlen(text);
    uint32_t hash = 0;
    for (size_t start = 0; start < length; start += 4) {
        uint32_t word = 0;
        for (size_t i = 0; i < 4 && start + i < length; i++) {
            word |= (uint32_t)(unsigned char)text[start + i] << 8 * i;
        }
        hash ^= rotate_left(word * 0xCC9E2D51u, 15) * 0x1B873593u;
        if (start + 4 <= length) {
            hash = rotate_left(hash, 13) * 5 + 0xE6546B64u;
        }
    }
    hash ^= (uint32_t)length;
    hash = (hash ^ hash >> 16) * 0x85EBCA6Bu;
    hash = (hash ^ hash >> 13) * 0xC2B2AE35u;
    return hash ^ hash >> 16;
}

/* The exponent is clamped so that the id is no denormal, infinity or NaN, as Cryptomatte
 * specifies. */
uint32_t matte_id(const char *name)
{
    uint32_t hash = murmur_hash(name);
    uint32_t exponent = hash >> 23 & 255;
    return exponent == 0 || exponent == 255 ? hash ^ 1u << 23 : hash;
}

static char *manifest_of(const char *const *names, size_t count)
{
    Text text = {0};
    text_append(&text, "{");
    for (size_t i = 0; i < count; i++) {
        text_append(&text, "%s", i > 0 ? "," : "");
        text_append_json(&text, names[i]);
        text_append(&text, ":\"%08x\"", matte_id(names[i]));
    }
    text_append(&text, "}");
    return text.items;
}

/* A kind's key is the first seven digits of its own name's id. */
static void add_attribute(FilmAttributes *attributes, const char *layer, const char *name,
                          char *value)
{
    char *full_name = format_text("cryptomatte/%07x/%s", matte_id(layer) >> 4, name);
    array_push(attributes, (FilmAttribute){full_name, value});
}

void matte_describe(FilmAttributes *attributes, int kind, const char *const *names, size_t count)
{
    const char *layer = kind == MATTE_OBJECT ? OBJECT_MATTE_NAME : MATERIAL_MATTE_NAME;
    add_attribute(attributes, layer, "name", format_text("%s", layer));
    add_attribute(attributes, layer, "hash", format_text("MurmurHash3_32"));
    add_attribute(attributes, layer, "conversion", format_text("uint32_to_float32"));
    add_attribute(attributes, layer, "manifest", manifest_of(names, count));
}
