#include "src/import/mesh/obj/obj_extras.h"

#include <assert.h>
#include <string.h>

#include "src/base/log.h"
#include "src/import/mesh/smooth.h"

/* The others, such as g, o and the parameters of a free-form surface, change nothing alone. */
static const struct {
    const char *keyword;
    const char *meaning;
} OMISSIONS[] = {
    {"p", "points among faces"},  {"l", "lines"},
    {"curv", "free-form curves"}, {"surf", "free-form surfaces"},
    {"bsp", "B-spline patches"},  {"bzp", "Bezier patches"},
    {"cdp", "Cardinal patches"},  {"usemap", "maps outside a material"},
    {"call", "included files"},
};

static_assert(COUNT_OF(OMISSIONS) == OBJ_OMISSION_COUNT, "each needs a place");

/* A number, or "off". Some exporters write "on". */
static void read_smoothing_group(ObjExtras *extras, Cursor *cursor, const MeshBuilder *builder)
{
    double number = 0;
    if (!cursor_try_number(cursor, &number)) {
        number = word_is(cursor_word(cursor), "on");
    }
    /* Groups that are bit flags may be written as signed. */
    uint32_t group = fabs(number) <= UINT32_MAX ? (uint32_t)(int64_t)number : 1;
    uint32_t first_triangle = (uint32_t)(builder->indices[POSITION].count / 3);
    array_push(&extras->runs, (SmoothingRun){first_triangle, group});
}

/* ZBrush lists the vertices' colours in comments, as eight hex digits each: a mask, then r, g, b.
 */
static void read_polypaint(const char *digits, MeshBuilder *builder)
{
    size_t length = strspn(digits, "0123456789abcdefABCDEF");
    for (size_t i = 0; i + 8 <= length; i += 8) {
        for (size_t j = 2; j < 8; j += 2) {
            const char byte[] = {digits[i + j], digits[i + j + 1], '\0'};
            array_push(&builder->values[COLOR], (float)strtoul(byte, NULL, 16));
        }
        builder->colors_are_whole = true;
    }
}

void obj_extras_read(ObjExtras *extras, Word keyword, Cursor *cursor, MeshBuilder *builder)
{
    const char *polypaint = "#MRGB ";
    if (word_is(keyword, "s")) {
        read_smoothing_group(extras, cursor, builder);
    } else if (keyword.length == 0 && strncmp(cursor->at, polypaint, strlen(polypaint)) == 0) {
        read_polypaint(cursor->at + strlen(polypaint), builder);
    }
    for (size_t i = 0; keyword.length > 0 && i < COUNT_OF(OMISSIONS); i++) {
        if (!extras->first_omitted[i] && word_is(keyword, OMISSIONS[i].keyword)) {
            extras->first_omitted[i] = keyword.start;
        }
    }
}

/* Each triangle's group, or 0 if it has normals. NULL if that leaves none. */
static uint32_t *groups_without_normals(const ObjExtras *extras, const Mesh *mesh)
{
    const uint32_t *given = mesh->normals.indices;
    uint32_t *groups = NULL;
    for (size_t i = 0; i < extras->runs.count; i++) {
        SmoothingRun run = extras->runs.items[i];
        size_t end = i + 1 < extras->runs.count ? extras->runs.items[i + 1].first_triangle
                                                : mesh->triangle_count;
        for (size_t triangle = run.first_triangle; run.group != 0 && triangle < end; triangle++) {
            if (!given || given[3 * triangle] == MESH_NONE) {
                groups = groups ? groups : allocate(mesh->triangle_count, sizeof *groups);
                groups[triangle] = run.group;
            }
        }
    }
    return groups;
}

/* Takes over the arrays of `more`. */
static void add_normals(Mesh *mesh, MeshAttribute more)
{
    MeshAttribute *normals = &mesh->normals;
    if (!normals->values) {
        *normals = more;
        return;
    }
    const size_t size = 3 * sizeof(float);
    normals->values = reallocate(normals->values, (size_t)normals->count + more.count, size);
    memcpy(normals->values + 3 * (size_t)normals->count, more.values, more.count * size);
    for (size_t corner = 0; corner < 3 * (size_t)mesh->triangle_count; corner++) {
        if (more.indices[corner] != MESH_NONE) {
            normals->indices[corner] = normals->count + more.indices[corner];
        }
    }
    normals->count += more.count;
    release(more.values);
    release(more.indices);
}

void obj_extras_finish(const ObjExtras *extras, const Cursor *cursor, Mesh *mesh)
{
    uint32_t *groups = groups_without_normals(extras, mesh);
    if (groups) {
        add_normals(mesh, smooth_normals_in_groups(mesh, groups));
    }
    release(groups);
    for (size_t i = 0; i < COUNT_OF(OMISSIONS); i++) {
        Cursor place = {cursor->contents, extras->first_omitted[i], NULL};
        bool is_cloud = mesh->triangle_count == 0 && strcmp(OMISSIONS[i].keyword, "p") == 0;
        if (place.at && !is_cloud) {
            log_warning("%s:%zu: ignored '%s': %s are not supported", cursor->contents->path,
                        cursor_line_number(&place), OMISSIONS[i].keyword, OMISSIONS[i].meaning);
        }
    }
}

void obj_extras_free(ObjExtras *extras)
{
    array_free(&extras->runs);
}
