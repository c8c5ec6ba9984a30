#include "src/import/mesh/ply/ply_omissions.h"

#include <string.h>
#include <strings.h>

#include "src/base/log.h"
#include "src/base/text.h"

/* A '*' stands for any ending. Other names, such as confidence or quality, are measurements. */
static const char *const ELEMENTS[] = {"edge", "material", "range_grid", "sh"};
static const char *const PROPERTIES[] = {"opacity",    "scale_*",      "rot_*",
                                         "f_rest_*",   "radius",       "pscale",
                                         "specular_*", "packed_scale", "packed_rotation"};

static bool matches(Word name, const char *pattern)
{
    size_t stem = strcspn(pattern, "*");
    return pattern[stem] ? name.length >= stem && strncasecmp(name.start, pattern, stem) == 0
                         : word_is(name, pattern);
}

static bool has_element(const PlyHeader *header, const char *name)
{
    for (size_t i = 0; i < header->elements.count; i++) {
        if (header->elements.items[i].count > 0 && word_is(header->elements.items[i].name, name)) {
            return true;
        }
    }
    return false;
}

static bool has_property(const PlyHeader *header, const char *pattern)
{
    for (size_t i = 0; i < header->elements.count; i++) {
        const PlyElement *element = &header->elements.items[i];
        bool is_drawn = word_is(element->name, "vertex") || word_is(element->name, "face");
        for (size_t j = 0; is_drawn && element->count > 0 && j < element->properties.count; j++) {
            if (matches(element->properties.items[j].name, pattern)) {
                return true;
            }
        }
    }
    return false;
}

static void add_name(Text *names, bool is_present, const char *name)
{
    if (is_present) {
        text_append(names, "%s'%s'", names->count > 0 ? ", " : "", name);
    }
}

void ply_warn_of_omissions(const PlyHeader *header, bool has_partial_alpha, const char *path)
{
    Text names = {0};
    for (size_t i = 0; i < COUNT_OF(ELEMENTS); i++) {
        add_name(&names, has_element(header, ELEMENTS[i]), ELEMENTS[i]);
    }
    for (size_t i = 0; i < COUNT_OF(PROPERTIES); i++) {
        add_name(&names, has_property(header, PROPERTIES[i]), PROPERTIES[i]);
    }
    add_name(&names, has_partial_alpha, "alpha");
    if (names.count > 0) {
        log_warning("%s: ignored what is not supported: %s", path, names.items);
    }
    array_free(&names);
}
