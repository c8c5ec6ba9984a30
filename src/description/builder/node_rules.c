/* Exclusive and required properties, from the table; and the few rules that relate values. */
#include "src/description/builder/node_rules.h"

#include "src/description/node_layout.h"
#include "src/description/node_table.h"

/* The first of the properties that the field excludes that is set, or PROP_NONE. */
static Property excluded_but_set(const Node *node, const Field *field)
{
    for (size_t i = 0; i < MAX_EXCLUDED && field->excludes[i]; i++) {
        if (node_is_set(node, field->excludes[i])) {
            return field->excludes[i];
        }
    }
    return PROP_NONE;
}

static bool check_exclusions(Diagnostics *diagnostics, const Node *node, Property property)
{
    const Field *field = field_of(node->type, property);
    Property rival = excluded_but_set(node, field);
    if (rival) {
        error_at(diagnostics, node_property_place(node, property),
                 "'%s' cannot be set together with '%s'", property_name(property),
                 property_name(rival));
        note_at(diagnostics, node_property_place(node, rival).span, "'%s' is set here",
                property_name(rival));
        return false;
    }
    if (field->needs && !node_is_set(node, field->needs)) {
        error_at(diagnostics, node_property_place(node, property), "'%s' needs '%s' as well",
                 property_name(property), property_name(field->needs));
        return false;
    }
    return true;
}

static bool check_required(Diagnostics *diagnostics, const Node *node)
{
    const Property *required = node_table[node->type].required;
    for (size_t i = 0; i < MAX_REQUIRED && required[i]; i++) {
        const Field *field = field_of(node->type, required[i]);
        if (!node_is_set(node, required[i]) && !excluded_but_set(node, field)) {
            error_at(diagnostics, node->place, "%s needs %s", node_type_name(node->type),
                     requirement_words(node->type, required[i]).text);
            return false;
        }
    }
    return true;
}

static bool check_box(Diagnostics *diagnostics, const Node *box)
{
    const double *low = node_numbers(box, PROP_MIN);
    const double *high = node_numbers(box, PROP_MAX);
    Property blamed = node_is_set(box, PROP_MAX) ? PROP_MAX : PROP_MIN;
    for (int axis = 0; axis < 3; axis++) {
        if (low[axis] > high[axis]) {
            error_at(diagnostics, node_property_place(box, blamed),
                     "along %c, the box's 'max' (%.15g) is below its 'min' (%.15g)", "XYZ"[axis],
                     high[axis], low[axis]);
            return false;
        }
    }
    return true;
}

static bool check_one_for_each_position(Diagnostics *diagnostics, const Node *node,
                                        Property property)
{
    size_t positions = node_vectors(node, PROP_POSITIONS).count;
    size_t count = node_vectors(node, property).count;
    if (node_is_set(node, property) && count != positions) {
        error_at(diagnostics, node_property_place(node, property),
                 "'%s' needs one item for each of the %zu positions, but has %zu",
                 property_name(property), positions, count);
        return false;
    }
    return true;
}

static bool check_mesh(Diagnostics *diagnostics, const Node *mesh)
{
    size_t positions = node_vectors(mesh, PROP_POSITIONS).count;
    IndexLists faces = node_index_lists(mesh, PROP_FACES);
    for (size_t face = 0; face < faces.count; face++) {
        for (uint32_t i = faces.starts[face]; i < faces.starts[face + 1]; i++) {
            if (faces.indices[i] >= positions) {
                error_at(diagnostics, node_property_place(mesh, PROP_FACES),
                         "faces[%zu] has the index %u, but the positions count from 0 to %zu", face,
                         faces.indices[i], positions - 1);
                return false;
            }
        }
    }
    return check_one_for_each_position(diagnostics, mesh, PROP_NORMALS) &&
           check_one_for_each_position(diagnostics, mesh, PROP_UVS) &&
           (node_vectors(mesh, PROP_COLORS).count == 1 ||
            check_one_for_each_position(diagnostics, mesh, PROP_COLORS));
}

static bool check_cylinder(Diagnostics *diagnostics, const Node *cylinder)
{
    const double *from = node_numbers(cylinder, PROP_FROM);
    const double *to = node_numbers(cylinder, PROP_TO);
    if (from[0] == to[0] && from[1] == to[1] && from[2] == to[2]) {
        error_at(diagnostics, node_property_place(cylinder, PROP_TO),
                 "the cylinder's 'from' and 'to' are the same point, so it has no axis");
        return false;
    }
    return true;
}

static bool check_camera(Diagnostics *diagnostics, const Node *camera)
{
    const double *focal_lengths = node_numbers(camera, PROP_INTRINSICS);
    int projection = node_choice(camera, PROP_PROJECTION);
    if (node_is_set(camera, PROP_INTRINSICS) && (projection != CHOICE_PROJECTION_PERSPECTIVE ||
                                                 focal_lengths[0] <= 0 || focal_lengths[1] <= 0)) {
        error_at(diagnostics, node_property_place(camera, PROP_INTRINSICS),
                 "'intrinsics' needs a perspective projection, and an fx and fy above 0");
        return false;
    }
    if (node_is_set(camera, PROP_DISTORTION) && projection != CHOICE_PROJECTION_PERSPECTIVE) {
        error_at(diagnostics, node_property_place(camera, PROP_DISTORTION),
                 "'distortion' needs a perspective projection");
        return false;
    }
    if (projection == CHOICE_PROJECTION_EQUIRECTANGULAR && node_number(camera, PROP_APERTURE) > 0) {
        error_at(diagnostics, node_property_place(camera, PROP_APERTURE),
                 "an equirectangular camera has no lens, so its 'aperture' must be 0");
        return false;
    }
    bool has_target = !node_is_set(camera, PROP_MATRIX) && !node_is_set(camera, PROP_FILE);
    if (node_number(camera, PROP_APERTURE) > 0 && !has_target && !node_is_set(camera, PROP_FOCUS)) {
        error_at(diagnostics, node_property_place(camera, PROP_APERTURE),
                 "this camera has no 'look_at' to focus on, so 'aperture' needs 'focus' as well");
        return false;
    }
    return true;
}

static bool check_views(Diagnostics *diagnostics, const Node *views)
{
    if (node_children(views).count == 0) {
        error_at(diagnostics, views->place, "views needs at least one camera inside it");
        return false;
    }
    return true;
}

static bool check_image(Diagnostics *diagnostics, const Node *image)
{
    if (node_choice(image, PROP_PROJECTION) == CHOICE_PROJECTION_TRIPLANAR &&
        node_integer(image, PROP_UV_SET) > 0) {
        error_at(diagnostics, node_property_place(image, PROP_UV_SET),
                 "a triplanar image reads no texture coordinates, so it has no 'uv_set'");
        return false;
    }
    return true;
}

static bool check_math(Diagnostics *diagnostics, const Node *math)
{
    static const char *const operands[] = {"none", "only 'a'", "'a' and 'b'", "'a', 'b' and 'c'"};
    Operation operation = (Operation)node_choice(math, PROP_OPERATION);
    uint32_t count = operand_count(operation);
    for (uint32_t i = 0; i < 3; i++) {
        if (node_is_set(math, operand_property(i)) != (i < count)) {
            error_at(diagnostics, node_property_place(math, operand_property(i)),
                     "the operation \"%s\" takes %s",
                     field_of(NODE_MATH, PROP_OPERATION)->choices[operation], operands[count]);
            return false;
        }
    }
    return true;
}

bool check_node_rules(Diagnostics *diagnostics, const Node *node)
{
    for (size_t i = 0; i < node->setting_count; i++) {
        if (!check_exclusions(diagnostics, node, node->settings[i].property)) {
            return false;
        }
    }
    if (!check_required(diagnostics, node)) {
        return false;
    }
    switch (node->type) {
    case NODE_BOX:
        return check_box(diagnostics, node);
    case NODE_CAMERA:
        return check_camera(diagnostics, node);
    case NODE_CYLINDER:
        return check_cylinder(diagnostics, node);
    case NODE_IMAGE:
        return check_image(diagnostics, node);
    case NODE_MATH:
        return check_math(diagnostics, node);
    case NODE_MESH:
        return check_mesh(diagnostics, node);
    case NODE_VIEWS:
        return check_views(diagnostics, node);
    default:
        return true;
    }
}
