/* assimp refuses white space before a colour's numbers, and any file with a morph. So the space
 * after each tag goes, as does each morph's controller; what used that gets its base mesh. */
#include "src/import/assimp/collada_text.h"

#include "src/base/array.h"
#include "src/base/log.h"
#include "src/base/map.h"
#include "src/import/cursor.h"

#define SPACE " \t\r\n"

typedef struct {
    Word controller; /* the whole element */
    Word base_url;
} Morph;

typedef struct {
    ARRAY(Morph) list;
    Map index_by_id;
    bool has_weight;
} Morphs;

static const char *find_in(Word text, const char *words)
{
    return memmem(text.start, text.length, words, strlen(words));
}

/* The value of an attribute of the tag that starts there; empty if it has none. */
static Word attribute_of(const char *tag, const char *name)
{
    const char *at = tag + strcspn(tag, SPACE ">");
    for (at += strspn(at, SPACE); *at && *at != '>'; at += strspn(at, SPACE)) {
        Word key = {at, strcspn(at, SPACE "=")};
        at += strcspn(at, "\"'");
        const char *end = *at ? strchr(at + 1, *at) : NULL;
        if (!end) {
            break;
        }
        if (word_is(key, name)) {
            return (Word){at + 1, (size_t)(end - at - 1)};
        }
        at = end + 1;
    }
    return (Word){tag, 0};
}

/* A morph's only floats are its weights. */
static bool has_weight(Word controller)
{
    const char *array = find_in(controller, "<float_array");
    const char *numbers = array ? array + strcspn(array, ">") : "";
    return strcspn(numbers, "123456789") < strcspn(numbers, "<");
}

static Morphs find_morphs(const char *text)
{
    Morphs morphs = {0};
    const char *closing = "</controller>";
    const char *end = text;
    for (const char *start = NULL;
         (start = strstr(end, "<controller")) && (end = strstr(start, closing));) {
        Word controller = {start, (size_t)(end - start) + strlen(closing)};
        const char *morph = find_in(controller, "<morph");
        if (morph) {
            Word id = attribute_of(start, "id");
            map_put(&morphs.index_by_id, id.start, id.length, (uint32_t)morphs.list.count);
            array_push(&morphs.list, (Morph){controller, attribute_of(morph, "source")});
            morphs.has_weight |= has_weight(controller);
        }
    }
    return morphs;
}

/* The morph that a URL such as "#id" names, or NULL. */
static const Morph *morph_at_url(const Morphs *morphs, Word url)
{
    uint32_t index = 0;
    return map_find(&morphs->index_by_id, url.start + 1, url.length - 1, &index)
               ? &morphs->list.items[index]
               : NULL;
}

Contents collada_text_for_assimp(const Contents *contents)
{
    Morphs morphs = find_morphs(contents->bytes);
    if (morphs.has_weight) {
        log_warning("%s: ignored the weights of <morph>", contents->path);
    }
    ARRAY(char) text = {0};
    array_reserve(&text, contents->size + 1);
    size_t next_morph = 0;
    for (const char *at = contents->bytes; *at;) {
        Word piece = {at, 1 + (*at == '>' ? 0 : strcspn(at + 1, "<>#\"'"))};
        const Morph *used = *at == '#' ? morph_at_url(&morphs, piece) : NULL;
        if (next_morph < morphs.list.count &&
            at == morphs.list.items[next_morph].controller.start) {
            at += morphs.list.items[next_morph++].controller.length;
            continue;
        }
        at += piece.length + (*at == '>' ? strspn(at + 1, SPACE) : 0);
        piece = used ? used->base_url : piece;
        memcpy(array_extend(&text, piece.length), piece.start, piece.length);
    }
    array_push(&text, '\0');
    array_free(&morphs.list);
    map_free(&morphs.index_by_id);
    return (Contents){.path = contents->path, .bytes = text.items, .size = text.count - 1};
}
