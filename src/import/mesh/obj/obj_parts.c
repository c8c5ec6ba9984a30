#include "src/import/mesh/obj/obj_parts.h"

#include "src/base/map.h"

void obj_parts_read(ObjParts *parts, Word keyword, Cursor *cursor, uint32_t triangle_count)
{
    bool is_object = word_is(keyword, "o");
    if (is_object || word_is(keyword, "g")) {
        ObjHeadings *headings = is_object ? &parts->objects : &parts->groups;
        ObjHeading heading = {cursor_rest_of_line(cursor), triangle_count};
        array_push(headings, heading);
    }
}

static uint32_t number_part(Map *part_by_name, Word name)
{
    uint32_t part = (uint32_t)part_by_name->count + 1;
    if (!map_find(part_by_name, name.start, name.length, &part)) {
        map_put(part_by_name, name.start, name.length, part);
    }
    return part;
}

/* An object without faces keeps its number, as a glTF node does. A group without faces gets none,
 * since exporters write `g default` before each list of vertices. The faces before the first
 * heading are an object without a name. */
void obj_parts_finish(const ObjParts *parts, Mesh *mesh)
{
    bool has_objects = parts->objects.count > 0;
    const ObjHeadings *headings = has_objects ? &parts->objects : &parts->groups;
    Map part_by_name = {0};
    for (size_t i = 0; i <= headings->count; i++) {
        ObjHeading heading = i > 0 ? headings->items[i - 1] : (ObjHeading){{"", 0}, 0};
        uint32_t end =
            i < headings->count ? headings->items[i].first_triangle : mesh->triangle_count;
        if (end > heading.first_triangle) {
            MeshPart run = {heading.first_triangle, number_part(&part_by_name, heading.name)};
            array_push(&mesh->parts, run);
        } else if (has_objects && i > 0) {
            number_part(&part_by_name, heading.name);
        }
    }
    map_free(&part_by_name);
}

void obj_parts_free(ObjParts *parts)
{
    array_free(&parts->objects);
    array_free(&parts->groups);
}
