#include "src/convert/convert.h"

#include "src/base/path.h"
#include "src/convert/companions.h"
#include "src/convert/node_text.h"
#include "src/convert/value_text.h"
#include "src/description/node_table.h"
#include "src/description/timeline/timeline.h"
#include "src/output/staged_file.h"

/* A label can change a little. Any other string must match a name in a file. */
static bool check_string(Description *description, const Node *node, Property property,
                         const char *string, Error *error)
{
    if (is_quotable(string)) {
        return true;
    }
    Place place = node_property_place(node, property);
    if (property != PROP_NAME || node_type(node) == NODE_CAMERA) {
        return description_error(description, error, place,
                                 "a .scn cannot hold '%s', which has a quote or a line break in it",
                                 string);
    }
    description_warning(description, place,
                        "a .scn cannot hold a quote or a line break, so this name gets an "
                        "apostrophe or a space instead");
    return true;
}

static bool check_strings(Description *description, const Node *node, Error *error)
{
    bool is_good = true;
    for (size_t i = 0; is_good && i < node->setting_count; i++) {
        const Setting *setting = &node->settings[i];
        Kind kind = field_of(node->type, setting->property)->kind;
        if (is_text_kind(kind) && kind != KIND_FILE && setting->holds == HOLDS_OTHER) {
            is_good = check_string(description, node, setting->property, setting->text, error);
        }
        for (uint32_t j = 0; is_good && kind == KIND_NAMED_NODES && j < setting->count; j++) {
            is_good = check_string(description, node, setting->property,
                                   setting->named_nodes[j].name, error);
        }
    }
    return is_good;
}

static void warn_of_animation(const ConvertRequest *request)
{
    Description *description = request->description;
    bool is_moving = key_count(description_timeline(description)) > 1;
    if (description_reads_frame(description)) {
        description_warning(description, (Place){0},
                            "the scene is animated, and only its frame %d is converted%s",
                            request->overrides.frame, is_moving ? ", without blur or flow" : "");
    }
}

static void write_heading(Text *text, const ConvertRequest *request)
{
    if (request->source_name) {
        char *words = format_text("Converted from %s", path_file_name(request->source_name));
        write_comment(text, words);
        release(words);
    }
    text_append(text, "%s", request->source_name ? "\n\n" : "");
    if (description_reads_frame(request->description)) {
        text_append(text,
                    "# This is frame %d of an animation. A scene that reads `frame` is built for "
                    "moving, and so\n# rounds as that did.\nlet frame = frame\n\n",
                    request->overrides.frame);
    }
}

/* The scene comes last, so that it never names a file that is not there. */
static bool save(const ConvertRequest *request, const Outline *outline,
                 const Companions *companions, Error *error)
{
    Text text = {0};
    write_heading(&text, request);
    write_statements(&text, outline, &request->overrides);
    bool is_saved = staged_file_check_writable(request->path, error) &&
                    companions_save(companions, error) &&
                    staged_file_save(request->path, text.items, text.count, error);
    array_free(&text);
    return is_saved;
}

bool convert_scene(const ConvertRequest *request, size_t *companion_count, Error *error)
{
    Outline outline = {0};
    Companions companions = {0};
    outline_build(&outline, request->description);
    warn_of_animation(request);
    bool is_good = true;
    for (size_t i = 0; is_good && i < outline.entries.count; i++) {
        is_good = check_strings(request->description, outline.entries.items[i].node, error);
    }
    is_good = is_good && companions_plan(&companions, &outline, request, error) &&
              request->may_write(request->context, error) &&
              save(request, &outline, &companions, error);
    *companion_count = companions.files.count;
    companions_free(&companions);
    outline_free(&outline);
    return is_good;
}
