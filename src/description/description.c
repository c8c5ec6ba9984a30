#include "src/description/description_layout.h"
#include "src/description/node_layout.h"

Description *description_create(const char *name)
{
    Description *description = allocate(1, sizeof *description);
    description->diagnostics = (Diagnostics){.sources = &description->sources, .scene_name = name};
    return description;
}

void description_clear(Description *description)
{
    arena_free(&description->arena);
    snapshots_free(&description->snapshots);
    array_free(&description->nodes);
    array_free(&description->files);
    array_free(&description->params);
    array_free(&description->names);
    map_free(&description->diagnostics.warnings);
    *description = (Description){
        .sources = description->sources,
        .diagnostics = description->diagnostics,
        .search = description->search,
        .keeps_names = description->keeps_names,
    };
}

void description_free(Description *description)
{
    description_clear(description);
    search_free(&description->search);
    diagnostics_free(&description->diagnostics);
    sources_free(&description->sources);
    release(description);
}

NodeList description_nodes(const Description *description)
{
    return (NodeList){description->nodes.items, description->nodes.count};
}

bool description_reads_frame(const Description *description)
{
    return description->reads_frame;
}

const Node *description_film(const Description *description)
{
    static const Node default_film = {.type = NODE_FILM};
    const Node *film = description->singletons[SINGLETON_FILM];
    return film ? film : &default_film;
}

const Node *description_integrator(const Description *description)
{
    static const Node default_path = {.type = NODE_PATH};
    const Node *integrator = description->singletons[SINGLETON_INTEGRATOR];
    return integrator ? integrator : &default_path;
}

const Node *description_camera(const Description *description)
{
    return description->singletons[SINGLETON_CAMERA];
}

NodeList description_cameras(const Description *description)
{
    const Node *const *camera = &description->singletons[SINGLETON_CAMERA];
    if (*camera && node_type(*camera) == NODE_VIEWS) {
        return node_children(*camera);
    }
    return (NodeList){camera, *camera ? 1 : 0};
}

const char *const *description_files(const Description *description, size_t *count)
{
    *count = description->files.count;
    return description->files.items;
}

const Param *description_params(const Description *description, size_t *count)
{
    *count = description->params.count;
    return description->params.items;
}

void description_keep_names(Description *description)
{
    description->keeps_names = true;
}

NamedNodes description_names(const Description *description)
{
    return (NamedNodes){description->names.items, description->names.count};
}

bool description_error(Description *description, Error *error, Place place, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    report_list(&description->diagnostics, SEVERITY_ERROR, place, format, arguments);
    va_end(arguments);
    return fail(error, STATUS_BAD_SCENE, "%s", "");
}

void description_warning(Description *description, Place place, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    report_list(&description->diagnostics, SEVERITY_WARNING, place, format, arguments);
    va_end(arguments);
}

const char *description_find_file(Description *description, const Node *node, Property property,
                                  Error *error)
{
    const Setting *name = node_setting(node, property);
    const char *path = search_file(&description->search, &description->diagnostics, name->count,
                                   name->text, node_property_place(node, property));
    if (!path) {
        error_set(error, STATUS_BAD_SCENE, "%s", "");
    }
    return path;
}
