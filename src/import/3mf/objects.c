/* Objects, which are meshes or lists of other objects, and the items of the build. */
#include "src/import/3mf/package.h"
#include "src/import/mesh/mesh_formats.h"

static Object *current_object(const Package *package)
{
    return &package->objects.items[package->objects.count - 1];
}

static void start_object(Package *package, const XmlElement *element)
{
    ResourceKey key = {package->part, index_attribute(element, "id")};
    const char *name = xml_attribute(element, "name");
    map_put(&package->object_by_key, &key, sizeof key, (uint32_t)package->objects.count);
    array_push(&package->objects,
               (Object){.name = format_text("%s", name ? name : ""), .model_mesh = MESH_NONE});
    if (xml_attribute(element, "slicestackid")) {
        warn_of_unsupported(package, "the slices of 'slicestackid'");
    }
    package->is_in_object = true;
    package->default_group = index_attribute(element, "pid");
    package->default_index = index_attribute(element, "pindex");
}

bool end_object_element(void *reader, const XmlElement *element)
{
    Package *package = reader;
    if (package->is_in_object && strcmp(element->name, "object") == 0) {
        package->builder.colors_are_whole = true;
        if (package->builder.indices[POSITION].count > 0) {
            mesh_builder_finish(&package->builder, &current_object(package)->mesh);
        }
        mesh_builder_free(&package->builder);
        map_free(&package->material_in_mesh);
        package->is_in_object = false;
    }
    return true;
}

static bool read_vertex(Package *package, const XmlElement *element)
{
    static const char *const names[] = {"x", "y", "z"};
    float *position = array_extend(&package->builder.values[POSITION], 3);
    for (size_t i = 0; i < 3; i++) {
        double number = 0;
        if (!xml_numbers(element, names[i], &number, 1)) {
            return xml_fail(element, "a vertex's '%s' must be a number, with a decimal point",
                            names[i]);
        }
        position[i] = narrow_to_float(number);
    }
    return is_finite_point(position) || xml_fail(element, "a vertex is too large");
}

static uint32_t material_in_mesh(Package *package, uint32_t source)
{
    uint32_t index = MESH_NONE;
    if (source != MESH_NONE &&
        !map_find(&package->material_in_mesh, &source, sizeof source, &index)) {
        index = mesh_copy_material(&current_object(package)->mesh,
                                   package->palette.materials.items[source]);
        map_put(&package->material_in_mesh, &source, sizeof source, index);
    }
    return index;
}

static void add_corner_value(MeshBuilder *builder, Attribute attribute, const float *value)
{
    size_t width = attribute_width(attribute);
    array_push(&builder->face[attribute], (uint32_t)mesh_builder_value_count(builder, attribute));
    memcpy(array_extend(&builder->values[attribute], width), value, width * sizeof *value);
}

/* A corner without an index has the first corner's, and that one the object's. Gives the first
 * corner's material, or MESH_NONE. */
static uint32_t read_corner_properties(Package *package, const XmlElement *element)
{
    static const char *const names[] = {"p1", "p2", "p3"};
    uint32_t group = index_attribute(element, "pid");
    uint32_t first_index = index_attribute(element, "p1");
    if (first_index == MESH_NONE || group == MESH_NONE) {
        group = package->default_group;
    }
    if (group == MESH_NONE) {
        return MESH_NONE;
    }
    first_index = first_index == MESH_NONE ? package->default_index : first_index;
    const SurfaceProperty *first =
        find_surface_property(package, group, first_index == MESH_NONE ? 0 : first_index);
    if (!first || first->material == MESH_NONE) {
        warn_of_unsupported(package, "a 'pid' that names no known property");
        return MESH_NONE;
    }
    const MeshMaterial *material = &package->palette.materials.items[first->material];
    for (size_t i = 0; i < 3; i++) {
        const SurfaceProperty *own =
            find_surface_property(package, group, index_attribute(element, names[i]));
        if (material->tinted_by_vertices) {
            add_corner_value(&package->builder, COLOR, (own ? own : first)->color);
        } else if (material->color_map.path) {
            add_corner_value(&package->builder, UV, (own ? own : first)->uv);
        }
    }
    return first->material;
}

static bool read_triangle(Package *package, const XmlElement *element)
{
    static const char *const names[] = {"v1", "v2", "v3"};
    static const char *const paints[] = {"paint_color", "mmu_segmentation"};
    MeshBuilder *builder = &package->builder;
    size_t vertex_count = mesh_builder_value_count(builder, POSITION);
    for (size_t i = 0; i < 3; i++) {
        uint32_t index = index_attribute(element, names[i]);
        if (index >= vertex_count) {
            return xml_fail(element,
                            "a triangle's '%s' must be the index of one of the %zu vertices",
                            names[i], vertex_count);
        }
        array_push(&builder->face[POSITION], index);
    }
    if (xml_attribute(element, paints[0]) || xml_attribute(element, paints[1])) {
        warn_of_unsupported(package, "a slicer's painting, 'paint_color' or 'mmu_segmentation'");
    }
    uint32_t material = material_in_mesh(package, read_corner_properties(package, element));
    const char *limit = mesh_builder_end_face(builder, material);
    return !limit || xml_fail(element, "%s", limit);
}

/* The production extension lets a `path` name another model part, which is read later. */
static bool find_part(Package *package, const XmlElement *element, uint32_t *part)
{
    const char *path = xml_attribute(element, "path");
    *part = package->part;
    if (path && !archive_find(package->archive, path, part)) {
        return xml_fail(element, "the archive has no part named '%s'", path);
    }
    if (map_add(&package->known_parts, part, sizeof *part)) {
        array_push(&package->parts, *part);
    }
    return true;
}

/* A transform lists the images of the three axes, and then the translation. */
static bool read_component(Package *package, const XmlElement *element, Components *components)
{
    Component component = {{0, index_attribute(element, "objectid")}, AFFINE_IDENTITY};
    const char *transform = xml_attribute(element, "transform");
    if (transform && *transform) {
        double numbers[12];
        if (xml_numbers(element, "transform", numbers, 12) != 12) {
            return xml_fail(element, "a 'transform' must have 12 numbers");
        }
        for (size_t i = 0; i < 12; i++) {
            component.transform.m[i % 3][i / 3] = numbers[i];
        }
    }
    if (!find_part(package, element, &component.object.part)) {
        return false;
    }
    array_push(components, component);
    return true;
}

static bool read_within_object(Package *package, const XmlElement *element)
{
    static const char *const extensions[][2] = {
        {"beamlattice", "'beamlattice'"},
        {"booleanshape", "the operations of 'booleanshape'"},
        {"displacementmesh", "the displacement of 'displacementmesh'"},
        {"levelset", "'levelset'"},
    };
    if (strcmp(element->name, "triangle") == 0) {
        return read_triangle(package, element);
    }
    if (strcmp(element->name, "vertex") == 0) {
        return read_vertex(package, element);
    }
    for (size_t i = 0; i < COUNT_OF(extensions); i++) {
        if (strcmp(element->name, extensions[i][0]) == 0) {
            warn_of_unsupported(package, extensions[i][1]);
        }
    }
    bool uses_object =
        strcmp(element->name, "component") == 0 || strcmp(element->name, "booleanshape") == 0;
    return !uses_object || read_component(package, element, &current_object(package)->components);
}

bool read_object_element(Package *package, const XmlElement *element)
{
    if (package->is_in_object) {
        return read_within_object(package, element);
    }
    if (strcmp(element->name, "object") == 0) {
        start_object(package, element);
    }
    bool is_built = strcmp(element->name, "item") == 0 && package->part == package->parts.items[0];
    return !is_built || read_component(package, element, &package->build);
}
