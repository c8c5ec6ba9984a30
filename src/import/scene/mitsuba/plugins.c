/* What the translation does with a plugin of any class. */
#include "src/import/scene/mitsuba/translator.h"

enum { MAX_DEPTH = 64 }; /* through references too */

bool open_plugin(Translator *translator, Element *plugin)
{
    Importer *importer = translator->importer;
    if (plugin->is_open) {
        importer_error(importer, plugin->span, "this %s refers to itself", plugin->tag);
    } else if (translator->depth == MAX_DEPTH) {
        importer_error(importer, plugin->span, "plugins are nested past the limit of %d levels",
                       MAX_DEPTH);
    }
    required_attribute(importer, plugin, "type");
    if (importer_failed(importer)) {
        return false;
    }
    FOR_EACH_CHILD(child, plugin)
    {
        child->is_read = false;
    }
    plugin->is_open = true;
    translator->depth++;
    return true;
}

void close_plugin(Translator *translator, Element *plugin)
{
    if (!plugin->is_translated) {
        warn_of_unread(translator->importer, plugin);
    }
    plugin->is_translated = true;
    plugin->is_open = false;
    translator->depth--;
}

static void remember(Translator *translator, Element *plugin, Translated translation)
{
    Translated *kept = arena_allocate(&translator->tree.arena, sizeof *kept);
    *kept = translation;
    plugin->translations[translator->v_direction] = kept;
    if (!translation.reads_uv) {
        plugin->translations[V_SAME] = plugin->translations[V_FLIPPED] = kept;
    }
    const char *id = element_attribute(plugin, "id");
    if (id) {
        importer_name(translator->importer, kept->node ? kept->node : kept->input.texture, id);
    }
}

Translated translate_once(Translator *translator, Element *plugin, Translate *translate)
{
    bool outer_reads_uv = translator->reads_uv;
    if (!plugin->translations[translator->v_direction]) {
        if (!open_plugin(translator, plugin)) {
            return (Translated){0};
        }
        translator->reads_uv = false;
        Translated translation = translate(translator, plugin);
        translation.reads_uv = translator->reads_uv;
        close_plugin(translator, plugin);
        remember(translator, plugin, translation);
    }
    const Translated *translation = plugin->translations[translator->v_direction];
    translator->reads_uv = outer_reads_uv || translation->reads_uv;
    return *translation;
}

void leave_out(Translator *translator, Element *plugin)
{
    importer_warn(translator->importer, plugin->span, "the %s '%s' is left out", plugin->tag,
                  plugin->type);
    ignore_parameters(plugin);
}

Affine placement_of(Translator *translator, Element *plugin)
{
    Affine own = transform_parameter(translator->importer, plugin, "to_world");
    return affine_compose(&translator->to_world, &own);
}
