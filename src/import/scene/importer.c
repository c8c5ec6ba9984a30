/* Running a front end, and what it says besides nodes: params, names and messages. */
#include "src/import/scene/importer_state.h"

bool importer_failed(const Importer *importer)
{
    return importer->has_failed;
}

const char *importer_keep(Importer *importer, const char *text)
{
    return arena_text(&importer->builder.description->arena, text, strlen(text));
}

void importer_error(Importer *importer, Span span, const char *format, ...)
{
    if (importer->has_failed) {
        return;
    }
    importer->has_failed = true;
    Builder *builder = &importer->builder;
    va_list arguments;
    va_start(arguments, format);
    report_list(&builder->description->diagnostics, SEVERITY_ERROR, builder_place_of(builder, span),
                format, arguments);
    va_end(arguments);
}

/* A damaged file could have a new unknown word on every line. */
enum { MAX_APPROXIMATIONS = 200 };

void importer_warn(Importer *importer, Span span, const char *format, ...)
{
    Phrase words;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(words.text, sizeof words.text, format, arguments);
    va_end(arguments);

    Translation *translation = importer->translation;
    Map *known = &importer->approximation_by_words;
    uint32_t index = (uint32_t)translation->approximations.count;
    if (index >= MAX_APPROXIMATIONS && !map_find(known, words.text, strlen(words.text), &index)) {
        words = phrase("yet other things are approximated or left out");
    }
    if (!map_find(known, words.text, strlen(words.text), &index)) {
        map_put(known, words.text, strlen(words.text), index);
        Approximation first = {importer_keep(importer, words.text),
                               builder_place_of(&importer->builder, span), 0};
        array_push(&translation->approximations, first);
    }
    translation->approximations.items[index].count++;
}

void translation_warn(const Translation *translation, Description *description)
{
    for (size_t i = 0; i < translation->approximations.count; i++) {
        const Approximation *item = &translation->approximations.items[i];
        Phrase count = item->count == 1 ? phrase("once") : phrase("%zu times", item->count);
        description_warning(description, item->place, "%s (%s)", item->words, count.text);
    }
}

const char *importer_param(Importer *importer, const char *name, const char *fallback)
{
    Translation *translation = importer->translation;
    uint32_t index = (uint32_t)translation->params.count;
    if (map_find(&importer->param_by_name, name, strlen(name), &index)) {
        return translation->params.items[index].value;
    }
    const char *defined = importer->request->definition(importer->request->context, name);
    if (!defined && !fallback) {
        return NULL;
    }
    Param param = {importer_keep(importer, name),
                   importer_keep(importer, defined ? defined : fallback)};
    map_put(&importer->param_by_name, name, strlen(name), index);
    array_push(&translation->params, param);
    return param.value;
}

void importer_place(Importer *importer, const Node *node)
{
    if (node && !importer->has_failed) {
        array_push(&importer->translation->nodes, node);
        importer_check(importer, builder_check_node_count(&importer->builder, node->place.span,
                                                          importer->translation->nodes.count));
    }
}

void importer_name(Importer *importer, const Node *node, const char *name)
{
    if (node && importer->builder.description->keeps_names) {
        NamedNode named = {importer_keep(importer, name), node};
        array_push(&importer->translation->names, named);
    }
}

static void run_front_end(Importer *importer)
{
    const TranslationRequest *request = importer->request;
    builder_init(&importer->builder, request->description);
    importer->builder.scratch_bytes = &request->bytes_in_use;
    for (size_t i = 0; i < request->includes->depth; i++) {
        const Trace *link = &request->includes->entries.items[i].link;
        trace_stack_push(&importer->builder.traces, link->function, link->site);
    }
    const Source *source = importer_open_files(importer);
    if (source) {
        request->front_end(importer, source);
    }
    importer_close_files(importer);
    builder_free(&importer->builder);
    map_free(&importer->approximation_by_words);
    map_free(&importer->param_by_name);
}

/* The builder fills the description's arena, so the frame's own is set aside meanwhile. */
Translation *translate_scene(const TranslationRequest *request)
{
    Description *description = request->description;
    Importer importer = {.request = request, .translation = allocate(1, sizeof(Translation))};
    Arena frame_arena = description->arena;
    description->arena = (Arena){0};
    run_front_end(&importer);
    importer.translation->arena = description->arena;
    description->arena = frame_arena;
    if (importer.has_failed) {
        translation_free(importer.translation);
        return NULL;
    }
    return importer.translation;
}

void translation_free(Translation *translation)
{
    if (translation) {
        arena_free(&translation->arena);
        array_free(&translation->nodes);
        array_free(&translation->files);
        array_free(&translation->params);
        array_free(&translation->names);
        array_free(&translation->approximations);
        release(translation);
    }
}
