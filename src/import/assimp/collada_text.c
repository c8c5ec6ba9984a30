/* assimp refuses white space before a colour's numbers, so the space after each tag goes. It
 * refuses any file with a morph, so each morph's controller goes, and what used that gets its base
 * mesh. And it has no default for a skin's bind shape matrix, so each skin starts with one. */
#include "src/import/assimp/collada_text.h"

#include "src/base/log.h"
#include "src/base/map.h"
#include "src/base/text.h"
#include "src/import/cursor.h"

#define SPACE " \t\r\n"
#define DEFAULT_BIND_SHAPE "<bind_shape_matrix>1 0 0 0 0 1 0 0 0 0 1 0 0 0 0 1</bind_shape_matrix>"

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

static void append(Text *text, Word word)
{
    memcpy(array_extend(text, word.length), word.start, word.length);
}

static void copy_with_changes(Text *text, const char *at, const Morphs *morphs)
{
    size_t next = 0; /* among the morphs */
    const char *tag = at;
    while (*at) {
        if (next < morphs->list.count && at == morphs->list.items[next].controller.start) {
            at += morphs->list.items[next++].controller.length;
        } else if (*at == '>') {
            bool opens_skin = word_is((Word){tag, strcspn(tag, SPACE ">")}, "<skin");
            const char *ending = opens_skin ? ">" DEFAULT_BIND_SHAPE : ">";
            append(text, (Word){ending, strlen(ending)});
            tag = at;
            at += 1 + strspn(at + 1, SPACE);
        } else {
            Word piece = {at, 1 + strcspn(at + 1, "<>#\"'")};
            const Morph *used = *at == '#' ? morph_at_url(morphs, piece) : NULL;
            append(text, used ? used->base_url : piece);
            tag = *at == '<' ? at : tag;
            at += piece.length;
        }
    }
}

void collada_text_for_assimp(Contents *contents)
{
    Morphs morphs = find_morphs(contents->bytes);
    if (morphs.has_weight) {
        log_warning("%s: ignored the weights of <morph>", contents->path);
    }
    Text text = {.items = allocate(contents->size + 1, 1), .capacity = contents->size + 1};
    copy_with_changes(&text, contents->bytes, &morphs);
    array_push(&text, '\0');
    array_free(&morphs.list);
    map_free(&morphs.index_by_id);
    *contents = (Contents){.path = contents->path, .bytes = text.items, .size = text.count - 1};
}
