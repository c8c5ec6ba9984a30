/* Base materials, and the colours, textures, composites and layers of the materials extension. */
#include <assert.h>

#include "kernels/math/color.h"
#include "kernels/math/vector.h"
#include "src/base/log.h"
#include "src/import/3mf/package.h"
#include "src/import/file_hash.h"
#include "src/import/mesh/mesh_formats.h"

enum { MOST_SOURCES = 64 };

static const PropertyGroup *find_group(const Package *package, uint32_t id)
{
    ResourceKey key = {package->part, id};
    uint32_t index = 0;
    return map_find(&package->group_by_key, &key, sizeof key, &index)
               ? &package->groups.items[index]
               : NULL;
}

const SurfaceProperty *find_surface_property(const Package *package, uint32_t group_id,
                                             uint32_t index)
{
    const PropertyGroup *group = find_group(package, group_id);
    if (!group || index >= group->count) {
        return NULL;
    }
    assert(package->properties.items);
    return &package->properties.items[group->first + index];
}

static uint32_t add_white_material(Package *package, const char *name)
{
    uint32_t index = mesh_add_material(&package->palette, format_text("%s", name));
    MeshMaterial *material = &package->palette.materials.items[index];
    material->defined = true;
    material->color[0] = material->color[1] = material->color[2] = 1;
    return index;
}

static void start_group(Package *package, const XmlElement *element, uint32_t material)
{
    ResourceKey key = {package->part, index_attribute(element, "id")};
    map_put(&package->group_by_key, &key, sizeof key, (uint32_t)package->groups.count);
    array_push(&package->groups, (PropertyGroup){package->properties.count, 0, material});
    package->sources.count = 0;
}

/* A `material` of MESH_NONE stands for the group's. */
static bool add_property(Package *package, const XmlElement *element, SurfaceProperty property)
{
    if (package->groups.count == 0) {
        return xml_fail(element, "<%s> is outside any group", element->name);
    }
    PropertyGroup *group = &package->groups.items[package->groups.count - 1];
    property.material = property.material == MESH_NONE ? group->material : property.material;
    array_push(&package->properties, property);
    group->count++;
    return true;
}

static bool read_hex_color(const XmlElement *element, const char *name, float rgba[4])
{
    const char *text = xml_attribute(element, name);
    size_t digits = text && *text == '#' ? strspn(text + 1, "0123456789abcdefABCDEF") : 0;
    if (digits != 6 && digits != 8) {
        return xml_fail(element, "'%s' must be a colour such as #FF8000", name);
    }
    rgba[3] = UINT8_MAX;
    for (size_t i = 0; i < digits / 2; i++) {
        rgba[i] = (float)strtoul((char[]){text[1 + 2 * i], text[2 + 2 * i], '\0'}, NULL, 16);
    }
    return true;
}

static bool read_base_materials(Package *package, const XmlElement *element)
{
    start_group(package, element, MESH_NONE);
    return true;
}

/* Exporters that have no alpha often write 0, and nobody prints what cannot be seen. */
static bool read_base(Package *package, const XmlElement *element)
{
    float rgba[4];
    if (!read_hex_color(element, "displaycolor", rgba)) {
        return false;
    }
    const char *name = xml_attribute(element, "name");
    uint32_t index = add_white_material(package, name ? name : "");
    MeshMaterial *material = &package->palette.materials.items[index];
    for (int i = 0; i < 3; i++) {
        material->color[i] = srgb_to_linear(rgba[i] / UINT8_MAX);
    }
    material->opacity = rgba[3] > 0 ? rgba[3] / UINT8_MAX : 1;
    return add_property(package, element,
                        (SurfaceProperty){index, {rgba[0], rgba[1], rgba[2]}, {0}});
}

static bool read_color_group(Package *package, const XmlElement *element)
{
    uint32_t material = add_white_material(package, "colors");
    package->palette.materials.items[material].tinted_by_vertices = true;
    start_group(package, element, material);
    return true;
}

/* A colour's alpha, like a texture's, only blends it with the layers below it. */
static bool read_color(Package *package, const XmlElement *element)
{
    float rgba[4];
    return read_hex_color(element, "color", rgba) &&
           add_property(package, element,
                        (SurfaceProperty){MESH_NONE, {rgba[0], rgba[1], rgba[2]}, {0}});
}

static MeshWrap wrap_of(const char *style)
{
    if (!style || strcmp(style, "wrap") == 0) {
        return MESH_REPEAT;
    }
    return strcmp(style, "mirror") == 0 ? MESH_MIRROR : MESH_CLAMP;
}

static bool embed_image(Package *package, uint32_t entry, const char *name, MeshMap *map)
{
    Contents file = {.path = package->path};
    if (!archive_extract(package->archive, entry, &file, package->error)) {
        contents_free(&file);
        return false;
    }
    map->path = format_text("%s#%s", package->path, name);
    map->embedded = file.bytes;
    map->embedded_size = file.size;
    map->embedded_hash = file_hash(file.bytes, file.size);
    map->image = package->model->images.count;
    array_push(&package->model->images,
               (ModelImage){.bytes = file.bytes, .size = file.size, .hash = map->embedded_hash});
    return true;
}

static bool read_texture(Package *package, const XmlElement *element)
{
    const char *name = xml_attribute(element, "path");
    if (!name) {
        return xml_fail(element, "a texture has no 'path'");
    }
    uint32_t material = add_white_material(package, name);
    start_group(package, element, material);
    MeshMap *map = &package->palette.materials.items[material].color_map;
    const char *filter = xml_attribute(element, "filter");
    map->nearest = filter && strcmp(filter, "nearest") == 0;
    map->wrap[0] = wrap_of(xml_attribute(element, "tilestyleu"));
    map->wrap[1] = wrap_of(xml_attribute(element, "tilestylev"));
    uint32_t entry = 0;
    if (!archive_find(package->archive, name, &entry)) {
        log_warning("%s: cannot find the image '%s'", package->path, name);
        return true;
    }
    return embed_image(package, entry, name, map);
}

static bool read_texture_group(Package *package, const XmlElement *element)
{
    const PropertyGroup *texture = find_group(package, index_attribute(element, "texid"));
    if (!texture) {
        return xml_fail(element, "'texid' names no texture");
    }
    start_group(package, element, texture->material);
    return true;
}

static bool read_texture_coordinate(Package *package, const XmlElement *element)
{
    double uv[2];
    if (!xml_numbers(element, "u", &uv[0], 1) || !xml_numbers(element, "v", &uv[1], 1)) {
        return xml_fail(element, "'u' and 'v' must be numbers");
    }
    SurfaceProperty property = {MESH_NONE, {0}, {narrow_to_float(uv[0]), narrow_to_float(uv[1])}};
    return add_property(package, element, property);
}

static uint32_t index_of(double number)
{
    return number >= 0 && number < MESH_NONE ? (uint32_t)number : MESH_NONE;
}

static bool read_composites(Package *package, const XmlElement *element)
{
    read_color_group(package, element);
    double indices[MOST_SOURCES];
    size_t count = xml_numbers(element, "matindices", indices, MOST_SOURCES);
    for (size_t i = 0; i < count; i++) {
        const SurfaceProperty *base =
            find_surface_property(package, index_attribute(element, "matid"), index_of(indices[i]));
        if (!base) {
            return xml_fail(element, "'matindices' names no base material");
        }
        array_push(&package->sources, (uint32_t)(base - package->properties.items));
    }
    return true;
}

/* A mixture shows the weighted mean of its materials' colours. */
static bool read_composite(Package *package, const XmlElement *element)
{
    double shares[MOST_SOURCES] = {0};
    xml_numbers(element, "values", shares, MOST_SOURCES);
    Vec3 sum = broadcast(0.0f);
    float total = 0;
    for (size_t i = 0; i < package->sources.count; i++) {
        if (package->sources.items[i] >= package->properties.count) {
            return xml_fail(element, "<composite> is outside its group");
        }
        const float *color = package->properties.items[package->sources.items[i]].color;
        float share = clampf(narrow_to_float(shares[i]), 1e-6f, 1); /* all 0 is an even mix */
        sum = add_scaled(sum, vec3(color[0], color[1], color[2]), share);
        total += share;
    }
    sum = scale(sum, total > 0 ? 1 / total : 0);
    SurfaceProperty mix = {MESH_NONE, {roundf(sum.x), roundf(sum.y), roundf(sum.z)}, {0}};
    return add_property(package, element, mix);
}

static bool read_layers(Package *package, const XmlElement *element)
{
    start_group(package, element, MESH_NONE);
    double ids[MOST_SOURCES];
    size_t count = xml_numbers(element, "pids", ids, MOST_SOURCES);
    for (size_t i = 0; i < count; i++) {
        array_push(&package->sources, index_of(ids[i]));
    }
    if (count > 1) {
        warn_of_unsupported(package, "the lower layers of 'multiproperties'");
    }
    return true;
}

/* A triangle that uses a layer which does not exist gets a warning. */
static bool read_top_layer(Package *package, const XmlElement *element)
{
    double indices[MOST_SOURCES] = {0};
    xml_numbers(element, "pindices", indices, MOST_SOURCES);
    size_t count = package->sources.count;
    const SurfaceProperty *top =
        count > 0 ? find_surface_property(package, package->sources.items[count - 1],
                                          index_of(indices[count - 1]))
                  : NULL;
    return add_property(package, element, top ? *top : (SurfaceProperty){.material = MESH_NONE});
}

bool read_property_element(Package *package, const XmlElement *element)
{
    static const struct {
        const char *name;
        bool (*read)(Package *package, const XmlElement *element);
    } readers[] = {
        {"basematerials", read_base_materials},
        {"base", read_base},
        {"colorgroup", read_color_group},
        {"color", read_color},
        {"texture2d", read_texture},
        {"texture2dgroup", read_texture_group},
        {"tex2coord", read_texture_coordinate},
        {"compositematerials", read_composites},
        {"composite", read_composite},
        {"multiproperties", read_layers},
        {"multi", read_top_layer},
    };
    if (xml_attribute(element, "displaypropertiesid")) {
        warn_of_unsupported(package, "'displaypropertiesid'");
    }
    for (size_t i = 0; i < COUNT_OF(readers); i++) {
        if (strcmp(element->name, readers[i].name) == 0) {
            return readers[i].read(package, element);
        }
    }
    return true;
}
