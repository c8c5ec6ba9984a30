/* A shape's node, with the material, the emission and the medium that are current. */
#include "src/import/scene/pbrt/meshes.h"

/* Our quadrics stand along Y, and their u starts at -Z; pbrt's stand along Z, and start at +X. */
static const Affine upright = {{{0, 0, -1, 0}, {-1, 0, 0, 0}, {0, 1, 0, 0}}};

typedef struct {
    const Parameters *parameters;
    const GraphicsState *state;
    const char *type;
    const PbrtMaterial *material;
    Operand alpha;
    bool is_sided; /* it matters which side is its front */
    PbrtMesh *mesh;

    Draft draft;
    const Affine *local;
    double area; /* of an exact quadric, which pbrt takes before any transform; else 0 */
} Shape;

static void begin(Shape *shape, NodeType type)
{
    shape->draft = draft_begin(shape->parameters->importer, type, shape->parameters->span);
}

static bool begin_sphere(Shape *shape, double radius, bool is_textured)
{
    const Parameters *p = shape->parameters;
    double a = pbrt_number(p, "zmin", -radius);
    double b = pbrt_number(p, "zmax", radius);
    if (fmin(a, b) > -radius || fmax(a, b) < radius) {
        return false;
    }
    begin(shape, NODE_SPHERE);
    shape->local = is_textured ? &upright : NULL;
    shape->area = 4 * M_PI * radius * radius;
    return true;
}

static bool begin_cylinder(Shape *shape, double radius)
{
    double a = pbrt_number(shape->parameters, "zmin", -1);
    double b = pbrt_number(shape->parameters, "zmax", 1);
    if (a == b) {
        return false;
    }
    begin(shape, NODE_CYLINDER);
    draft_vector(shape->draft, PROP_FROM, (double[]){0, fmin(a, b), 0});
    draft_vector(shape->draft, PROP_TO, (double[]){0, fmax(a, b), 0});
    draft_bool(shape->draft, PROP_CAPPED, false);
    shape->local = &upright;
    shape->area = 2 * M_PI * radius * fabs(b - a);
    return true;
}

/* pbrt's disk has polar texture coordinates, and ours has not. */
static bool begin_disk(Shape *shape, double radius, bool is_textured)
{
    if (is_textured || pbrt_number(shape->parameters, "innerradius", 0) > 0) {
        return false;
    }
    begin(shape, NODE_DISK);
    double height = pbrt_number(shape->parameters, "height", 0);
    draft_vector(shape->draft, PROP_CENTER, (double[]){0, 0, height});
    draft_vector(shape->draft, PROP_NORMAL, (double[]){0, 0, shape->state->is_reversed ? -1 : 1});
    shape->area = M_PI * radius * radius;
    return true;
}

/* False unless one of our exact shapes is the same. Those are whole, and face outward. */
static bool begin_quadric(Shape *shape)
{
    const Parameters *p = shape->parameters;
    if (!pbrt_is_among(shape->type, "sphere cylinder disk") ||
        pbrt_number(p, "phimax", 360) < 360) {
        return false;
    }
    const PbrtAreaLight *light = shape->state->area_light;
    bool is_textured =
        shape->material->is_textured || shape->alpha.node || (light && light->radiance.node);
    bool faces_inward = shape->state->is_reversed && shape->is_sided;
    double radius = fabs(pbrt_number(p, "radius", 1));
    bool is_exact = false;
    if (strcmp(shape->type, "disk") == 0) {
        is_exact = begin_disk(shape, radius, is_textured);
    } else if (strcmp(shape->type, "sphere") == 0) {
        is_exact = !faces_inward && begin_sphere(shape, radius, is_textured);
    } else {
        is_exact = !faces_inward && begin_cylinder(shape, radius);
    }
    if (is_exact) {
        draft_number(shape->draft, PROP_RADIUS, radius);
    }
    return is_exact;
}

static bool begin_mesh(Shape *shape)
{
    const PbrtMesh *mesh = shape->mesh;
    size_t count = mesh->positions.count / 3;
    if (mesh->indices.count == 0 || importer_failed(shape->parameters->importer)) {
        return false;
    }
    begin(shape, NODE_MESH);
    draft_rows(pbrt_at(shape->draft, shape->parameters, "P"), PROP_POSITIONS, VALUE_FLOAT64_ARRAY,
               mesh->positions.items, count, 3);
    draft_rows(shape->draft, PROP_FACES, VALUE_UINT32_ARRAY, mesh->indices.items,
               mesh->indices.count / 3, 3);
    if (mesh->normals.count > 0) {
        draft_rows(shape->draft, PROP_NORMALS, VALUE_FLOAT64_ARRAY, mesh->normals.items, count, 3);
    }
    if (mesh->uvs.count > 0) {
        draft_rows(shape->draft, PROP_UVS, VALUE_FLOAT64_ARRAY, mesh->uvs.items, count, 2);
    }
    if (strcmp(shape->type, "loopsubdiv") == 0) {
        draft_bool(shape->draft, PROP_SMOOTH, true);
    }
    return true;
}

/* The node names the file, unless its faces must be turned over. */
static bool begin_ply(Shape *shape)
{
    const Parameters *p = shape->parameters;
    const char *file = pbrt_string(p, "filename", "");
    if (!*file) {
        return importer_fail(p->importer, p->span, "this shape has no 'filename'");
    }
    if (pbrt_find(p, "displacement", TYPE_BIT(TEXTURE))) {
        importer_warn(p->importer, p->span, "a mesh's displacement is left out");
    }
    pbrt_ignore(p, "edgelength discarddegenerateUVs");
    if (shape->is_sided || (shape->state->area_light && shape->state->area_light->power > 0)) {
        pbrt_read_ply(p, shape->mesh);
        if (pbrt_orient_mesh(shape->mesh, shape->state->is_reversed)) {
            return begin_mesh(shape);
        }
    }
    begin(shape, NODE_MESH);
    draft_file(pbrt_at(shape->draft, p, "filename"), PROP_FILE, file);
    return true;
}

/* False if there is nothing to place. */
static bool begin_geometry(Shape *shape)
{
    const Parameters *p = shape->parameters;
    if (strcmp(shape->type, "plymesh") == 0) {
        return begin_ply(shape);
    }
    if (begin_quadric(shape)) {
        return true;
    }
    if (strcmp(shape->type, "curve") == 0) {
        pbrt_sweep_curve(p, shape->mesh);
    } else if (!pbrt_read_mesh(p, shape->type, shape->mesh) &&
               !pbrt_tessellate(p, shape->type, shape->mesh)) {
        importer_warn(p->importer, p->span, "the shape '%s' is left out", shape->type);
        return false;
    }
    pbrt_orient_mesh(shape->mesh, shape->state->is_reversed);
    return begin_mesh(shape);
}

/* pbrt gives the whole power to each triangle or patch, which this takes to be of one size. */
static double radiance_for_power(const Shape *shape, const PbrtAreaLight *light)
{
    double area = shape->area;
    if (area == 0 && pbrt_is_among(shape->type, "trianglemesh plymesh loopsubdiv bilinearmesh")) {
        size_t count = shape->mesh->indices.count / (strcmp(shape->type, "bilinearmesh") ? 3 : 6);
        area = pbrt_mesh_area(shape->mesh, &shape->state->transform.at[TIME_START]) / (double)count;
    } else if (area == 0) {
        area = pbrt_mesh_area(shape->mesh, &AFFINE_IDENTITY);
    }
    return light->power / (M_PI * area * (light->is_two_sided ? 2 : 1));
}

static void set_emission(const Shape *shape)
{
    const PbrtAreaLight *light = shape->state->area_light;
    if (!light) {
        return;
    }
    Operand scale = grey(light->power > 0 ? radiance_for_power(shape, light) : 1);
    pbrt_set(shape->draft, PROP_EMISSION,
             APPLY(shape->parameters, MULTIPLY, light->radiance, scale));
    if (light->is_two_sided) {
        draft_bool(shape->draft, PROP_TWO_SIDED, true);
    }
}

/* What is outside a shape follows, for us, from the shapes around it. */
static void set_medium(const Shape *shape)
{
    Translator *translator = shape->parameters->translator;
    const Node *inside = shape->state->inside;
    if (inside == shape->state->outside || !shape->material->is_solid) {
        return;
    }
    if (!inside && !translator->vacuum) {
        translator->vacuum =
            draft_finish(draft_begin(translator->importer, NODE_MEDIUM, shape->draft.span));
    }
    translator->view.is_medium_bounded |= inside == translator->view.medium;
    draft_node(shape->draft, PROP_MEDIUM, inside ? inside : translator->vacuum);
}

static void set_material(Shape *shape)
{
    const Parameters *p = shape->parameters;
    bool casts_shadow = !is_exactly(pbrt_alpha(p, "shadowalpha"), 0);
    /* In pbrt-v4, an emitter with an alpha of 0 still shines. */
    if (shape->state->area_light && is_exactly(shape->alpha, 0)) {
        draft_bool(shape->draft, PROP_VISIBLE, false);
        casts_shadow = false;
        shape->alpha = grey(1);
    }
    if (!casts_shadow) {
        draft_bool(shape->draft, PROP_SHADOW, false);
    }
    /* In pbrt-v3, a shape's parameters override its material's. */
    if (p->translator->is_v3 && pbrt_has_unused(p)) {
        Parameters overridden = *p;
        overridden.defaults = &shape->material->parameters;
        shape->material = pbrt_make_material(&overridden, shape->material->kind, NULL);
    } else {
        pbrt_warn_unused(p, shape->type);
    }
    draft_node(shape->draft, PROP_MATERIAL, pbrt_material_node(p, shape->material, shape->alpha));
}

void pbrt_add_shape(const Parameters *parameters)
{
    Translator *translator = parameters->translator;
    const GraphicsState *state = &translator->state;
    PbrtMesh *mesh = &translator->mesh;
    mesh->positions.count = mesh->normals.count = mesh->uvs.count = mesh->indices.count = 0;
    pbrt_mark_unused(parameters);
    Shape shape = {
        .parameters = parameters,
        .state = state,
        .type = parameters->directive->words[0],
        .material = state->material ? state->material : pbrt_default_material(parameters),
        .alpha = pbrt_alpha(parameters, "alpha"),
        .mesh = mesh,
    };
    shape.is_sided =
        shape.material->is_solid || (state->area_light && !state->area_light->is_two_sided);
    if (begin_geometry(&shape)) {
        set_material(&shape);
        set_emission(&shape);
        set_medium(&shape);
        pbrt_place_shape(parameters, shape.draft, shape.local);
    }
}
