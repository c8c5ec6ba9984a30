/* Shapes, with the BSDFs, emitters and media that they hold. */
#include "src/import/scene/mitsuba/translator.h"

typedef struct {
    Translator *translator;
    Element *element;
    Draft draft;
    Affine to_world;
    VDirection v_direction;
    bool needs_flip; /* it has `flip_normals`, which its node has not done */
    bool has_foreign_uvs;
} Shape;

static void begin(Shape *shape, NodeType type)
{
    shape->draft = draft_begin(shape->translator->importer, type, shape->element->span);
}

static double number_of(const Shape *shape, const char *name, double fallback)
{
    return number_parameter(shape->translator->importer, shape->element, name, fallback);
}

static bool flag_of(const Shape *shape, const char *name, bool fallback)
{
    return bool_parameter(shape->translator->importer, shape->element, name, fallback);
}

static Double3 point_of(const Shape *shape, const char *name, double z)
{
    double point[3] = {0, 0, z};
    vector_parameter(shape->translator->importer, shape->element, name, point);
    return (Double3){point[0], point[1], point[2]};
}

/* If none does, a plainer node will serve. */
static bool plugins_read_uv(Shape *shape)
{
    Translator *translator = shape->translator;
    translator->v_direction = shape->v_direction;
    translator->reads_uv = false;
    FOR_EACH_CHILD(child, shape->element)
    {
        if (has_tag(child->target, "bsdf")) {
            material_of(translator, child->target);
        } else if (has_tag(child->target, "emitter")) {
            color_parameter(translator, child->target, "radiance", 1);
        }
    }
    return translator->reads_uv;
}

/* Mirroring a flat shape in its own plane turns its front round, and moves nothing. */
static void flip_flat_shape(Shape *shape)
{
    for (int row = 0; shape->needs_flip && row < 3; row++) {
        shape->to_world.m[row][AXIS_Z] *= -1;
    }
    shape->needs_flip = false;
}

static void rectangle(Shape *shape)
{
    begin(shape, NODE_QUAD);
    flip_flat_shape(shape);
}

static void disk(Shape *shape)
{
    begin(shape, NODE_DISK);
    draft_vector(shape->draft, PROP_NORMAL, (double[]){0, 0, 1});
    flip_flat_shape(shape);
    shape->has_foreign_uvs = true;
}

/* Mitsuba's round shapes have their axis along Z and u = 0 at +X; ours have Y, and -Z. */
static void stand_on_z(Shape *shape, const Affine *frame)
{
    const Affine turn = {{{0, 0, -1, 0}, {-1, 0, 0, 0}, {0, 1, 0, 0}}};
    Affine local = affine_compose(frame, &turn);
    shape->to_world = affine_compose(&shape->to_world, &local);
}

static void sphere(Shape *shape)
{
    begin(shape, NODE_SPHERE);
    draft_number(shape->draft, PROP_RADIUS, fabs(number_of(shape, "radius", 1)));
    Double3 center = point_of(shape, "center", 0);
    shape->v_direction = V_FLIPPED;
    if (plugins_read_uv(shape)) {
        Affine frame = frame_around((Double3){0, 0, 1}, center);
        stand_on_z(shape, &frame);
    } else {
        draft_double3(shape->draft, PROP_CENTER, center);
    }
}

static void cylinder(Shape *shape)
{
    Double3 from = point_of(shape, "p0", 0);
    Double3 to = point_of(shape, "p1", 1);
    begin(shape, NODE_CYLINDER);
    draft_number(shape->draft, PROP_RADIUS, fabs(number_of(shape, "radius", 1)));
    draft_bool(shape->draft, PROP_CAPPED, false);
    if (plugins_read_uv(shape)) {
        Double3 axis = double3_add(to, from, -1);
        Affine frame = frame_around(axis, from);
        stand_on_z(shape, &frame);
        from = (Double3){0};
        to = (Double3){0, double3_length(axis), 0};
    }
    draft_double3(shape->draft, PROP_FROM, from);
    draft_double3(shape->draft, PROP_TO, to);
}

/* A box has its own texture coordinates, and its front outside. */
static void cube_as_mesh(Shape *shape)
{
    /* Each face's corners from (0, 0), counter-clockwise. Bits 0 to 2 are the signs of x, y and z.
     */
    static const int corners[24] = {1, 5, 4, 0, 3, 2, 6, 7, 1, 3, 7, 5,
                                    5, 7, 6, 4, 4, 6, 2, 0, 3, 1, 0, 2};
    float positions[24][3];
    float uvs[24][2];
    int32_t faces[24];
    for (int i = 0; i < 24; i++) {
        for (int axis = 0; axis < 3; axis++) {
            positions[i][axis] = corners[i] >> axis & 1 ? 1.0f : -1.0f;
        }
        uvs[i][0] = i % 4 == 1 || i % 4 == 2 ? 1.0f : 0.0f;
        uvs[i][1] = i % 4 >= 2 ? 1.0f : 0.0f;
        faces[i] = shape->needs_flip ? 23 - i : i;
    }
    begin(shape, NODE_MESH);
    draft_rows(shape->draft, PROP_POSITIONS, VALUE_FLOAT32_ARRAY, positions, 24, 3);
    draft_rows(shape->draft, PROP_UVS, VALUE_FLOAT32_ARRAY, uvs, 24, 2);
    draft_rows(shape->draft, PROP_FACES, VALUE_INT32_ARRAY, faces, 6, 4);
    shape->needs_flip = false;
}

static void cube(Shape *shape)
{
    shape->v_direction = V_FLIPPED;
    if (shape->needs_flip || plugins_read_uv(shape)) {
        cube_as_mesh(shape);
    } else {
        begin(shape, NODE_BOX);
    }
}

static void mesh_file(Shape *shape)
{
    Importer *importer = shape->translator->importer;
    Element *element = shape->element;
    const char *name = string_parameter(importer, element, "filename", NULL);
    begin(shape, NODE_MESH);
    draft_file(draft_at(shape->draft, parameter_span(element, "filename")), PROP_FILE, name);
    draft_bool(shape->draft, PROP_SMOOTH, !flag_of(shape, "face_normals", false));
    bool is_flipped = true; /* by the reader of serialized files */
    if (has_type(element, "serialized")) {
        draft_value(draft_at(shape->draft, parameter_span(element, "shape_index")), PROP_SHAPE,
                    number_value(number_of(shape, "shape_index", 0)));
    } else {
        is_flipped = flag_of(shape, "flip_tex_coords", has_type(element, "obj"));
    }
    if (has_type(element, "obj")) {
        draft_number(shape->draft, PROP_EMISSION, 0); /* Mitsuba reads no Ke */
    }
    shape->v_direction = is_flipped ? V_FLIPPED : V_SAME;
}

static void draft_members(Translator *translator, Element *parent, Draft group)
{
    FOR_EACH_CHILD(child, parent)
    {
        if (has_tag(child->target, "shape")) {
            child->is_read = true;
            draft_child(group, shape_of(translator, child->target, &AFFINE_IDENTITY));
        }
    }
}

static Translated translate_group(Translator *translator, Element *element)
{
    Draft group = draft_begin(translator->importer, NODE_GROUP, element->span);
    VDirection outer = translator->v_direction;
    draft_members(translator, element, group);
    translator->v_direction = outer;
    translator->reads_uv = false; /* each member has a direction of its own */
    return (Translated){.node = draft_finish(group)};
}

static void instance(Shape *shape)
{
    Element *group = next_plugin(shape->element, "shape");
    begin(shape, NODE_INSTANCE);
    if (!group || !has_type(group, "shapegroup")) {
        importer_error(shape->translator->importer, shape->element->span,
                       "an instance needs a 'shapegroup', or a <ref> to one");
        return;
    }
    draft_node(shape->draft, PROP_OF,
               translate_once(shape->translator, group, translate_group).node);
}

/* In Mitsuba 0.6, a BSDF with a name replaces the OBJ's material of that name. */
static bool draft_named_materials(Shape *shape)
{
    ARRAY(Value) pairs = {0};
    FOR_EACH_CHILD(child, shape->element)
    {
        if (has_tag(child->target, "bsdf") && child->name[0] && strcmp(child->name, "bsdf") != 0) {
            Value *pair = arena_allocate(&shape->translator->tree.arena, 2 * sizeof *pair);
            pair[0] = string_value(child->name);
            pair[1] = node_value(material_of(shape->translator, child->target));
            array_push(&pairs, list_value(pair, 2));
            child->is_read = true;
        }
    }
    bool has_any = pairs.count > 0;
    if (has_any) {
        draft_value(shape->draft, PROP_MATERIALS, list_value(pairs.items, pairs.count));
    }
    array_free(&pairs);
    return has_any;
}

static bool draft_emission(Shape *shape)
{
    Translator *translator = shape->translator;
    Element *emitter = next_plugin(shape->element, "emitter");
    if (!emitter || !open_plugin(translator, emitter)) {
        return false;
    }
    if (!has_type(emitter, "area")) {
        importer_warn(translator->importer, emitter->span,
                      "the emitter '%s' on a shape becomes 'area'", emitter->type);
    }
    draft_input(shape->draft, PROP_EMISSION, color_parameter(translator, emitter, "radiance", 1));
    close_plugin(translator, emitter);
    if (shape->needs_flip) {
        importer_warn(translator->importer, parameter_span(shape->element, "flip_normals"),
                      "with 'flip_normals', the shape '%s' emits from both sides",
                      shape->element->type);
        draft_bool(shape->draft, PROP_TWO_SIDED, true);
    }
    if (translator->hides_emitters) {
        draft_bool(shape->draft, PROP_VISIBLE, false);
    }
    return true;
}

/* What lies outside a shape follows from the shapes around it, and from the camera. */
static bool draft_medium(Shape *shape)
{
    Element *interior = find_parameter(shape->element, "interior");
    bool has_exterior = find_parameter(shape->element, "exterior");
    if (interior) {
        interior->target->fills_a_shape = true;
        draft_node(shape->draft, PROP_MEDIUM, medium_of(shape->translator, interior->target));
    }
    return interior || has_exterior;
}

/* NULL leaves the materials of an OBJ's library, or else grey. */
static const Node *default_material(Shape *shape, bool emits, bool bounds_medium)
{
    Translator *translator = shape->translator;
    Element *element = shape->element;
    bool is_obj = has_type(element, "obj");
    bool loads_library = is_obj && element->is_legacy && flag_of(shape, "load_materials", true);
    if (bounds_medium && element->is_legacy && !emits) {
        return draft_finish(draft_begin(translator->importer, NODE_INVISIBLE, element->span));
    }
    if (!emits && (loads_library || !find_parameter(element, "filename"))) {
        return NULL;
    }
    return draft_finish(begin_diffuse(translator, constant_input(emits ? 0 : 0.5), element->span));
}

static void draft_appearance(Shape *shape)
{
    Translator *translator = shape->translator;
    Element *element = shape->element;
    translator->v_direction = shape->v_direction;
    translator->reads_uv = false;
    bool emits = draft_emission(shape);
    bool bounds_medium = draft_medium(shape);
    bool has_named = element->is_legacy && has_type(element, "obj") && draft_named_materials(shape);
    Element *bsdf = next_plugin(element, "bsdf");
    Element *subsurface = next_plugin(element, "subsurface");
    const Node *material = subsurface  ? subsurface_material(translator, subsurface)
                           : bsdf      ? material_of(translator, bsdf)
                           : has_named ? NULL
                                       : default_material(shape, emits, bounds_medium);
    draft_node(shape->draft, PROP_MATERIAL, material);
    find_parameter(element, "load_materials");
    if (shape->has_foreign_uvs && translator->reads_uv) {
        importer_warn(translator->importer, element->span,
                      "a disk's texture coordinates are flat, and not its radius and angle");
    }
    if (shape->needs_flip && (bounds_medium || (material && node_type(material) == NODE_GLASS))) {
        importer_warn(translator->importer, parameter_span(element, "flip_normals"),
                      "'flip_normals' does not turn the shape '%s' inside out", element->type);
    }
}

static bool begin_shape(Shape *shape)
{
    static const struct {
        const char *type;
        void (*begin)(Shape *shape);
    } kinds[] = {
        {"obj", mesh_file},       {"ply", mesh_file}, {"serialized", mesh_file},
        {"rectangle", rectangle}, {"disk", disk},     {"sphere", sphere},
        {"cylinder", cylinder},   {"cube", cube},     {"instance", instance},
    };
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        if (has_type(shape->element, kinds[i].type)) {
            kinds[i].begin(shape);
            return true;
        }
    }
    return false;
}

static const Node *translate_shape(Translator *translator, Element *element, const Affine *to_world)
{
    Affine own = transform_parameter(translator->importer, element, "to_world");
    Shape shape = {
        .translator = translator, .element = element, .to_world = affine_compose(to_world, &own)};
    shape.needs_flip = flag_of(&shape, "flip_normals", false);
    if (!begin_shape(&shape)) {
        leave_out(translator, element);
        return NULL;
    }
    if (!has_type(element, "instance")) {
        draft_appearance(&shape);
    }
    draft_affine(draft_at(shape.draft, parameter_span(element, "to_world")), &shape.to_world);
    const char *id = element_attribute(element, "id");
    if (id) {
        draft_string(shape.draft, PROP_NAME, id);
    }
    return draft_finish(shape.draft);
}

static const Node *merged(Translator *translator, Element *element, const Affine *to_world)
{
    Draft group = draft_begin(translator->importer, NODE_GROUP, element->span);
    draft_members(translator, element, group);
    draft_affine(group, to_world);
    return draft_finish(group);
}

const Node *shape_of(Translator *translator, Element *shape, const Affine *to_world)
{
    if (has_type(shape, "shapegroup") || !open_plugin(translator, shape)) {
        return NULL;
    }
    const Node *node = has_type(shape, "merge") ? merged(translator, shape, to_world)
                                                : translate_shape(translator, shape, to_world);
    close_plugin(translator, shape);
    return node;
}
