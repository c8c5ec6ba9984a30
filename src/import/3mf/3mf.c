/* 3MF, by its core specification and its materials and production extensions. assimp 5.2 is not
 * used: without a word, it drops the unit and the colours, and finds no mesh in a package of
 * several parts. */
#include <inttypes.h>

#include "src/base/log.h"
#include "src/import/3mf/package.h"
#include "src/import/model_formats.h"

enum { MAX_COPIES = 1000000 }; /* of objects; each level of components can multiply them */

uint32_t index_attribute(const XmlElement *element, const char *name)
{
    double number = -1;
    bool is_index = xml_numbers(element, name, &number, 1) && number >= 0 && number < MESH_NONE;
    return is_index && number == (uint32_t)number ? (uint32_t)number : MESH_NONE;
}

void warn_of_unsupported(Package *package, const char *name)
{
    if (map_add(&package->warnings, name, strlen(name))) {
        log_warning("%s: ignored what is not supported: %s", package->path, name);
    }
}

static bool read_part(Package *package, uint32_t entry, XmlHandlers handlers)
{
    char *label = format_text("%s: %s", package->path, archive_entry_name(package->archive, entry));
    Contents part = {.path = label};
    bool ok = archive_extract(package->archive, entry, &part, package->error) &&
              xml_read(&part, handlers, package->error);
    contents_free(&part);
    release(label);
    return ok;
}

static bool read_relationship(void *reader, const XmlElement *element)
{
    Package *package = reader;
    const char *type = xml_attribute(element, "Type");
    const char *target = xml_attribute(element, "Target");
    if (!type || !target || !strstr(type, "/3dmodel") || package->parts.count > 0) {
        return true;
    }
    uint32_t root = 0;
    if (!archive_find(package->archive, target, &root)) {
        return xml_fail(element, "the archive has no part named '%s'", target);
    }
    map_add(&package->known_parts, &root, sizeof root);
    array_push(&package->parts, root);
    return true;
}

static bool find_root_part(Package *package)
{
    uint32_t entry = 0;
    if (archive_find(package->archive, "_rels/.rels", &entry) &&
        !read_part(package, entry, (XmlHandlers){.start = read_relationship, .reader = package})) {
        return false;
    }
    return package->parts.count > 0 ||
           fail(package->error, STATUS_BAD_SCENE,
                "%s: the archive has no _rels/.rels that names a model, so it is no 3MF",
                package->path);
}

static bool read_unit(Package *package, const XmlElement *element)
{
    static const struct {
        const char *name;
        double metres;
    } units[] = {{"micron", 1e-6}, {"millimeter", 1e-3}, {"centimeter", 1e-2},
                 {"inch", 0.0254}, {"foot", 0.3048},     {"meter", 1}};
    const char *unit = xml_attribute(element, "unit");
    for (size_t i = 0; i < COUNT_OF(units); i++) {
        if (strcasecmp(unit ? unit : "millimeter", units[i].name) == 0) {
            package->metres = units[i].metres;
            return true;
        }
    }
    return xml_fail(element, "'%s' is not one of 3MF's units", unit);
}

static bool read_element(void *reader, const XmlElement *element)
{
    Package *package = reader;
    if (strcmp(element->name, "model") == 0 && package->part == package->parts.items[0]) {
        return read_unit(package, element);
    }
    return (package->is_in_object || read_property_element(package, element)) &&
           read_object_element(package, element);
}

static bool read_models(Package *package)
{
    bool ok = true;
    for (size_t i = 0; ok && i < package->parts.count; i++) {
        package->part = package->parts.items[i];
        ok = read_part(package, package->part,
                       (XmlHandlers){read_element, end_object_element, package, NULL});
    }
    return ok;
}

static void place_mesh(Package *package, Object *object, const Affine *transform, const char *name)
{
    Model *model = package->model;
    if (object->mesh.triangle_count > 0) {
        object->model_mesh = (uint32_t)model->meshes.count;
        array_push(&model->meshes, object->mesh);
        object->mesh = (Mesh){0};
    }
    if (object->model_mesh != MESH_NONE) {
        ModelPlacement placement = {.mesh = object->model_mesh,
                                    .part = 1 + (uint32_t)(object - package->objects.items),
                                    .name = format_text("%s", name)};
        memcpy(placement.transform, transform->m, sizeof placement.transform);
        array_push(&model->placements, placement);
    }
}

/* What the objects around a component give it. */
typedef struct {
    Affine transform;
    const char *name;
    int depth;
} Parent;

static bool place(Package *package, const Components *components, Parent parent, size_t *copies)
{
    for (size_t i = 0; i < components->count; i++) {
        const Component *component = &components->items[i];
        Affine transform = affine_compose(&parent.transform, &component->transform);
        uint32_t index = 0;
        const char *problem =
            !map_find(&package->object_by_key, &component->object, sizeof(ResourceKey), &index)
                ? "is used but not defined"
            : parent.depth == MODEL_MAX_DEPTH
                ? "contains itself, or is nested past the limit of 1000"
            : ++*copies > MAX_COPIES        ? "takes the copies past the limit of a million"
            : !affine_is_finite(&transform) ? "has a transform that is too large"
                                            : NULL;
        if (problem) {
            return fail(package->error, STATUS_BAD_SCENE, "%s: the object %" PRIu32 " %s",
                        package->path, component->object.id, problem);
        }
        Object *object = &package->objects.items[index];
        Parent self = {transform, *object->name ? object->name : parent.name, parent.depth + 1};
        place_mesh(package, object, &transform, self.name);
        if (!place(package, &object->components, self, copies)) {
            return false;
        }
    }
    return true;
}

/* A printer's +Z is up. */
static bool place_build(Package *package)
{
    double unit = package->metres;
    Parent world = {{{{unit, 0, 0, 0}, {0, 0, unit, 0}, {0, -unit, 0, 0}}}, "", 0};
    size_t copies = 0;
    return place(package, &package->build, world, &copies);
}

static void package_free(Package *package)
{
    for (size_t i = 0; i < package->objects.count; i++) {
        release(package->objects.items[i].name);
        mesh_free(&package->objects.items[i].mesh);
        array_free(&package->objects.items[i].components);
    }
    array_free(&package->objects);
    array_free(&package->parts);
    array_free(&package->build);
    array_free(&package->properties);
    array_free(&package->groups);
    array_free(&package->sources);
    map_free(&package->warnings);
    map_free(&package->known_parts);
    map_free(&package->group_by_key);
    map_free(&package->object_by_key);
    map_free(&package->material_in_mesh);
    mesh_free(&package->palette);
    mesh_builder_free(&package->builder);
}

static bool read_package(Archive *archive, void *argument)
{
    Package *package = argument;
    package->archive = archive;
    return find_root_part(package) && read_models(package) && place_build(package);
}

bool three_mf_read(Model *model, const Contents *contents, Error *error)
{
    Package package = {.model = model, .path = contents->path, .error = error, .metres = 1e-3};
    bool ok = archive_read(contents, read_package, &package, error);
    package_free(&package);
    return ok;
}
