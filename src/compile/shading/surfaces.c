/* In each respect a shape's own word counts first, then its file's, then that of the nearest group
 * or instance around it. */
#include "src/compile/shading/surfaces.h"

#include "src/compile/geometry/bake.h"
#include "src/compile/shading/materials.h"
#include "src/compile/shading/names.h"
#include "src/compile/shading/textures.h"
#include "src/compile/shading/volumes.h"

/* One run, and all who have a say in how it looks. */
typedef struct {
    const Part *part;
    const PrimitiveRun *run;
    const MeshMaterial *from_file; /* NULL if its faces name none */
    InheritedAttributes inherited;
} Wearer;

static const Node *own_material(const Wearer *wearer)
{
    NamedNodes replacements = node_named_nodes(wearer->part->node, PROP_MATERIALS);
    for (size_t i = 0; wearer->from_file && i < replacements.count; i++) {
        if (name_matches(wearer->from_file->name, replacements.items[i].name)) {
            return replacements.items[i].node;
        }
    }
    return node_node(wearer->part->node, PROP_MATERIAL);
}

/* Points are white if they have no colours, but that should not hide a group's material. */
static bool has_own_colors(const Wearer *wearer)
{
    const Part *part = wearer->part;
    return wearer->run->first_color != NONE &&
           (mesh_of_part(part)->colors.values || node_is_set(part->node, PROP_COLORS) ||
            !wearer->inherited.material);
}

/* Gives the material's name. */
static const char *choose_material(Compiler *compiler, const Wearer *wearer, Surface *surface)
{
    const Node *own = own_material(wearer);
    const MeshMaterial *file = wearer->from_file;
    if (!own && file && file->defined) {
        surface->material = material_of_file(compiler, file);
        surface->flags |= file->tinted_by_vertices && has_own_colors(wearer) ? SURFACE_TINTED : 0;
        return file->name;
    }
    if (!own && (has_own_colors(wearer) || !wearer->inherited.material)) {
        surface->material = plain_material(compiler, has_own_colors(wearer));
        surface->flags |= has_own_colors(wearer) ? SURFACE_TINTED : 0;
        return file ? file->name : node_type_name(NODE_DIFFUSE);
    }
    const Node *material = own ? own : wearer->inherited.material;
    surface->material = material_of_node(compiler, material);
    return material_name(material);
}

static ColorInput choose_emission(Compiler *compiler, const Wearer *wearer)
{
    const Node *node = wearer->part->node;
    const MeshMaterial *file = wearer->from_file;
    if (node_is_set(node, PROP_EMISSION)) {
        return color_input(compiler, node, PROP_EMISSION, USE_COLOR);
    }
    Vec3 from_file =
        file ? vec3(file->emission[0], file->emission[1], file->emission[2]) : broadcast(0.0f);
    if (file && max_component(from_file) > 0.0f) {
        return (ColorInput){from_file,
                            texture_of_map(compiler, &file->emission_map, USE_COLOR, 0.0f)};
    }
    if (wearer->inherited.emitter && node_type(node) != NODE_PLANE) {
        return color_input(compiler, wearer->inherited.emitter, PROP_EMISSION, USE_COLOR);
    }
    return (ColorInput){broadcast(0.0f), NONE};
}

static uint32_t add_own_space(Scene *scene, const Part *part)
{
    Transform to_own = transform_identity();
    if (transform_determinant(&part->context.transform) != 0) {
        to_own = transform_inverse(&part->context.transform);
    }
    if (node_type(part->node) == NODE_SPHERE) {
        Transform from_unit = sphere_from_unit(part->node);
        to_own = transform_compose(&from_unit, &to_own);
    }
    array_push(&scene->own_spaces, transform_matrix(&to_own));
    return (uint32_t)scene->own_spaces.count - 1;
}

static bool is_patchy(const MaterialTraits *traits)
{
    return traits->solid_ior > 0.0f &&
           (traits->is_cut_out || traits->lets_shadows_through || traits->mixes_indices);
}

static Surface bind_material(Compiler *compiler, const Wearer *wearer)
{
    const PrimitiveRun *run = wearer->run;
    const Node *node = wearer->part->node;
    Surface surface = {.first_primitive = run->first_primitive,
                       .first_normal = run->first_normal,
                       .emission = choose_emission(compiler, wearer),
                       .first_light = NONE,
                       .first_uv = run->first_uv,
                       .first_color = run->first_color};
    const char *material = choose_material(compiler, wearer, &surface);
    if (compiler->scene->film.aovs & AOV_CRYPTOMATTE) {
        surface.object_id =
            register_name(compiler, MATTE_OBJECT, object_name(node, wearer->inherited.namer));
        surface.material_id = register_name(compiler, MATTE_MATERIAL, material);
    }
    const Node *medium = node_node(node, PROP_MEDIUM);
    medium = medium ? medium : wearer->inherited.medium;
    /* A medium ends at its boundary's holes too. An emitter's stay holes, or they would shine. */
    if (medium && max_component(surface.emission.value) == 0.0f) {
        surface.material = material_with_holes_invisible(compiler, surface.material);
    }
    const MaterialTraits *traits = &compiler->traits.items[surface.material];
    surface.volume = volume_of(compiler, node, traits, medium, wearer->inherited.is_hidden);
    surface.flags |= is_patchy(traits) ? SURFACE_PATCHY : 0;
    surface.flags |= run->is_mirrored ? SURFACE_MIRRORED : 0;
    surface.flags |=
        wearer->inherited.is_hidden && surface.volume == NO_VOLUME ? SURFACE_HIDDEN : 0;
    surface.flags |= traits->is_cut_out ? SURFACE_CUT_OUT : 0;
    surface.flags |= wearer->part->source ? 0 : SURFACE_QUADS;
    if (traits->is_textured || surface.emission.texture != NONE ||
        (surface.flags & SURFACE_TINTED)) {
        surface.flags |= SURFACE_TEXTURED;
    }
    if ((surface.flags & SURFACE_TEXTURED) || (compiler->scene->film.aovs & AOV_ANY_CENTER)) {
        surface.own_space = add_own_space(compiler->scene, wearer->part);
    }
    return surface;
}

static void note_features(Scene *scene, const Surface *surface, const MaterialTraits *traits)
{
    scene->shade_kinds |= traits->shade_kinds;
    scene->features |= surface->flags & (SURFACE_HIDDEN | SURFACE_CUT_OUT) ? FEATURE_PASSABLE : 0;
    scene->features |= surface->flags & SURFACE_TEXTURED ? FEATURE_TEXTURES : 0;
    scene->features |= traits->lets_shadows_through ? FEATURE_SEE_THROUGH : 0;
}

static void note_emitter(Compiler *compiler, const Node *node, uint32_t primitive_count)
{
    if (primitive_count > compiler->largest_emitter_size) {
        compiler->largest_emitter = node;
        compiler->largest_emitter_size = primitive_count;
    }
}

void add_surfaces(Compiler *compiler, const BakedGeometry *geometry, const Parts *parts,
                  const InheritedAttributes *outer)
{
    uint32_t lights = 0;
    for (size_t i = 0; i < geometry->runs.count; i++) {
        const PrimitiveRun *run = &geometry->runs.items[i];
        const Part *part = &parts->items[run->part];
        Wearer wearer = {part, run, NULL, inherit_attributes(outer, &part->context.inherited)};
        if (run->file_material != NONE) {
            wearer.from_file = &mesh_of_part(part)->materials.items[run->file_material];
        }
        Surface surface = bind_material(compiler, &wearer);
        if (max_component(surface.emission.value) > 0.0f) {
            surface.first_light = lights;
            lights += run->primitive_count;
            note_emitter(compiler, part->node, run->primitive_count);
        }
        note_features(compiler->scene, &surface, &compiler->traits.items[surface.material]);
        array_push(&compiler->scene->surfaces, surface);
    }
}
