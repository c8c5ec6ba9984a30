/* For each attribute, the shape's own setting comes first, then its file's, then that of the
 * nearest group or instance around it. */
#include "src/compile/shading/surfaces.h"

#include "src/compile/geometry/bake.h"
#include "src/compile/shading/materials.h"
#include "src/compile/shading/names.h"
#include "src/compile/shading/textures.h"
#include "src/compile/shading/volumes.h"

/* One run of primitives, and every source of its attributes. */
typedef struct {
    const PlacedNode *shape;
    const PrimitiveRun *run;
    const MeshMaterial *from_file; /* NULL if its faces name none */
    InheritedAttributes inherited;
} Binding;

static const Node *explicit_material(const Binding *binding)
{
    NamedNodes replacements = node_named_nodes(binding->shape->node, PROP_MATERIALS);
    for (size_t i = 0; binding->from_file && i < replacements.count; i++) {
        if (name_matches(binding->from_file->name, replacements.items[i].name)) {
            return replacements.items[i].node;
        }
    }
    return node_node(binding->shape->node, PROP_MATERIAL);
}

/* Points are white if they have no colours, but that should not hide a group's material. */
static bool has_vertex_colors(const Binding *binding)
{
    const PlacedNode *shape = binding->shape;
    return binding->run->first_color != NONE &&
           (mesh_of_shape(shape)->colors.values || node_is_set(shape->node, PROP_COLORS) ||
            !binding->inherited.material);
}

static Vec3 emission_of(const MeshMaterial *file)
{
    return vec3(file->emission[0], file->emission[1], file->emission[2]);
}

/* Whether choose_emission takes the base colour of the file's unlit material. */
static bool shows_unlit_color(const Binding *binding)
{
    const MeshMaterial *file = binding->from_file;
    return file->is_unlit && !node_is_set(binding->shape->node, PROP_EMISSION) &&
           max_component(emission_of(file)) > 0.0f;
}

/* Gives the material's name. */
static const char *choose_material(Compiler *compiler, const Binding *binding, Surface *surface)
{
    const Node *own = explicit_material(binding);
    const MeshMaterial *file = binding->from_file;
    if (!own && file && file->defined) {
        surface->material = material_of_file(compiler, file, binding->run->has_alphas);
        surface->flags |=
            file->tinted_by_vertices && has_vertex_colors(binding) ? SURFACE_TINTED : 0;
        surface->flags |= shows_unlit_color(binding) ? SURFACE_UNLIT : 0;
        return file->name;
    }
    if (!own && (has_vertex_colors(binding) || !binding->inherited.material)) {
        surface->material = default_material(compiler, has_vertex_colors(binding));
        surface->flags |= has_vertex_colors(binding) ? SURFACE_TINTED : 0;
        return file ? file->name : node_type_name(NODE_DIFFUSE);
    }
    const Node *material = own ? own : binding->inherited.material;
    surface->material = material_of_node(compiler, material);
    return material_name(material);
}

static ColorInput choose_emission(Compiler *compiler, const Binding *binding)
{
    const Node *node = binding->shape->node;
    const MeshMaterial *file = binding->from_file;
    if (node_is_set(node, PROP_EMISSION)) {
        return color_input(compiler, node, PROP_EMISSION, USE_COLOR);
    }
    Vec3 from_file = file ? emission_of(file) : broadcast(0.0f);
    if (file && max_component(from_file) > 0.0f) {
        uint32_t map = texture_of_map(compiler, &file->emission_map, USE_COLOR, 0.0f);
        bool is_tinted = file->emission_tinted_by_vertices && has_vertex_colors(binding);
        return (ColorInput){from_file, is_tinted ? texture_of_vertex_tint(compiler, map) : map};
    }
    if (binding->inherited.emitter && node_type(node) != NODE_PLANE) {
        return color_input(compiler, binding->inherited.emitter, PROP_EMISSION, USE_COLOR);
    }
    return (ColorInput){broadcast(0.0f), NONE};
}

static Vec3 absorption_of(const MeshMaterial *file)
{
    return vec3(file->absorption[0], file->absorption[1], file->absorption[2]);
}

bool surfaces_depend_on_scale(const PlacedNodes *shapes)
{
    for (size_t i = 0; i < shapes->count; i++) {
        const Mesh *mesh = shapes->items[i].source ? mesh_of_shape(&shapes->items[i]) : NULL;
        for (size_t j = 0; mesh && j < mesh->materials.count; j++) {
            if (max_component(absorption_of(&mesh->materials.items[j])) > 0.0f) {
                return true;
            }
        }
    }
    return false;
}

/* A file's absorption is part of its solid glass, so it goes when the material is replaced. Its
 * lengths are the model's, so that the glass keeps its colour at any size. */
static Vec3 file_absorption(const Compiler *compiler, const Binding *binding, uint32_t material)
{
    const MaterialTraits *traits = &compiler->traits.items[material];
    if (!binding->from_file || explicit_material(binding) ||
        (traits->interior_ior == 0.0f && !traits->transmits_diffusely)) {
        return broadcast(0.0f);
    }
    double volume_scale = binding->inherited.volume_scale;
    float per_length = volume_scale > 0 ? (float)fmin(1 / cbrt(volume_scale), 1e30) : 1.0f;
    return min3(scale(absorption_of(binding->from_file), per_length), broadcast(1e30f));
}

/* NULL if there is none, and else `storage`. */
static const Medium *choose_medium(const Compiler *compiler, const Binding *binding,
                                   uint32_t material, Medium *storage)
{
    const Node *own = node_node(binding->shape->node, PROP_MEDIUM);
    *storage = (Medium){.absorption = file_absorption(compiler, binding, material)};
    if (!own && max_component(storage->absorption) > 0.0f) {
        return storage;
    }
    const Node *node = own ? own : binding->inherited.medium;
    *storage = medium_of_node(node);
    return node ? storage : NULL;
}

static bool is_two_sided(const Binding *binding)
{
    EmittingSides own = sides_of_node(binding->shape->node);
    if (own != SIDES_UNSET) {
        return own == SIDES_BOTH;
    }
    return (binding->from_file && binding->from_file->two_sided) ||
           binding->inherited.sides == SIDES_BOTH;
}

static uint32_t add_object_space(FlatScene *flat, const PlacedNode *shape)
{
    Transform to_own = transform_identity();
    if (transform_determinant(&shape->state.transform) != 0) {
        to_own = transform_inverse(&shape->state.transform);
    }
    if (node_type(shape->node) == NODE_SPHERE) {
        Transform from_unit = sphere_from_unit(shape->node);
        to_own = transform_compose(&from_unit, &to_own);
    }
    array_push(&flat->shape_spaces, transform_matrix(&to_own));
    return (uint32_t)flat->shape_spaces.count - 1;
}

/* Whether a dielectric's boundary has several materials, so that a path may enter through one and
 * leave through another. */
static bool has_mixed_boundary(const MaterialTraits *traits)
{
    return traits->interior_ior > 0.0f && (traits->is_cut_out || traits->passes_shadow_rays ||
                                           traits->has_several_iors || traits->transmits_diffusely);
}

/* A file's tangents belong to the coordinates of its own normal map, so they are of no use to a map
 * that replaces it with other coordinates. */
static uint32_t first_tangent_of(const Compiler *compiler, const Binding *binding,
                                 uint32_t material)
{
    uint32_t map = compiler->flat->materials.items[material].normal_map;
    uint32_t given_set = binding->from_file ? binding->from_file->normal_map.uv_set : 0;
    bool is_same_set = map == NONE || uv_set_of(compiler, map) == given_set;
    return binding->run->has_tangents && is_same_set ? binding->run->first_tangent : NONE;
}

static uint32_t flags_of_run(const PrimitiveRun *run)
{
    return (run->is_mirrored ? SURFACE_MIRRORED : 0) | (run->is_coarse ? SURFACE_COARSE : 0) |
           (run->has_alphas ? SURFACE_VERTEX_ALPHAS : 0) |
           (uint32_t)run->further_uv_sets << SURFACE_UV_SETS_SHIFT;
}

static Surface bind_material(Compiler *compiler, const Binding *binding)
{
    const PrimitiveRun *run = binding->run;
    const Node *node = binding->shape->node;
    Surface surface = {.flags = flags_of_run(run),
                       .first_primitive = run->first_primitive,
                       .first_normal = run->first_normal,
                       .emission = choose_emission(compiler, binding),
                       .first_light = NONE,
                       .first_uv = run->first_uv,
                       .first_color = run->first_color};
    const char *material = choose_material(compiler, binding, &surface);
    surface.first_tangent = first_tangent_of(compiler, binding, surface.material);
    if (compiler->scene->film.aovs & AOV_CRYPTOMATTE) {
        surface.object_id =
            register_name(compiler, MATTE_OBJECT, object_name(node, binding->inherited.named_node));
        surface.material_id = register_name(compiler, MATTE_MATERIAL, material);
    }
    Medium storage;
    const Medium *medium = choose_medium(compiler, binding, surface.material, &storage);
    /* A medium's boundary includes its cut-outs, so they become null boundaries. An emitter's do
     * not, since a null boundary would still emit. */
    if (medium && max_component(surface.emission.value) == 0.0f) {
        surface.material = material_with_null_cut_outs(compiler, surface.material);
    }
    const MaterialTraits *traits = &compiler->traits.items[surface.material];
    surface.volume = volume_of(compiler, node, traits, medium, &binding->inherited);
    surface.flags |= has_mixed_boundary(traits) ? SURFACE_MIXED_BOUNDARY : 0;
    surface.flags |=
        surface.volume != NO_VOLUME || traits->passes_shadow_rays ? SURFACE_BOUNDARY : 0;
    surface.flags |= is_two_sided(binding) ? SURFACE_TWO_SIDED : 0;
    surface.flags |=
        binding->inherited.is_hidden && surface.volume == NO_VOLUME ? SURFACE_HIDDEN : 0;
    /* A path that enters a solid without a shadow may leave it by a rough bounce. */
    surface.flags |=
        binding->inherited.is_shadowless ? SURFACE_SHADOWLESS | SURFACE_MIXED_BOUNDARY : 0;
    surface.flags |=
        traits->may_be_smooth_solid && !binding->inherited.is_shadowless ? SURFACE_SMOOTH_GLASS : 0;
    surface.flags |= traits->is_cut_out ? SURFACE_CUT_OUT : 0;
    surface.flags |= binding->shape->source ? 0 : SURFACE_QUADS;
    if (traits->is_textured || surface.emission.texture != NONE ||
        (surface.flags & SURFACE_TINTED)) {
        surface.flags |= SURFACE_TEXTURED;
    }
    if ((surface.flags & SURFACE_TEXTURED) || traits->is_anisotropic ||
        (compiler->scene->film.aovs & AOV_ANY_CENTER)) {
        surface.shape_space = add_object_space(compiler->flat, binding->shape);
    }
    return surface;
}

static void add_features(FlatScene *flat, const Surface *surface, const MaterialTraits *traits)
{
    flat->shade_kinds |= traits->shade_kinds;
    flat->features |= surface->flags & SURFACE_PASSABLE ? FEATURE_HIT_FILTER : 0;
    flat->features |= surface->flags & SURFACE_SHADOWLESS ? FEATURE_SHADOWLESS : 0;
    flat->features |= surface->flags & SURFACE_TEXTURED ? FEATURE_TEXTURES : 0;
    flat->features |= surface->flags & SURFACE_COARSE ? FEATURE_COARSE_MESHES : 0;
    flat->features |= traits->passes_shadow_rays ? FEATURE_TRANSMITTANCE : 0;
}

static void note_emitter(Compiler *compiler, const Node *node, uint32_t primitive_count)
{
    if (primitive_count > compiler->largest_emitter_size) {
        compiler->largest_emitter = node;
        compiler->largest_emitter_size = primitive_count;
    }
}

/* A walk may leave by any surface of a shape that has subsurface scattering somewhere, as through
 * the lips of a head. `surfaces` are parallel to the geometry's runs. */
static void mark_walk_boundaries(const Compiler *compiler, const BakedGeometry *geometry,
                                 Surface *surfaces)
{
    const PrimitiveRun *runs = geometry->runs.items;
    for (size_t first = 0, end = 0; first < geometry->runs.count; first = end) {
        bool has_subsurface = false;
        for (; end < geometry->runs.count && runs[end].shape == runs[first].shape; end++) {
            has_subsurface |= compiler->traits.items[surfaces[end].material].has_subsurface;
        }
        for (size_t i = first; i < end; i++) {
            uint32_t otherwise = surfaces[i].volume == NO_VOLUME ? SURFACE_NOT_IN_WALKS : 0;
            surfaces[i].flags |= has_subsurface ? SURFACE_SUBSURFACE : otherwise;
        }
    }
}

void add_surfaces(Compiler *compiler, const BakedGeometry *geometry, const PlacedNodes *shapes,
                  const InheritedAttributes *outer)
{
    uint32_t lights = 0;
    size_t first = compiler->flat->surfaces.count;
    for (size_t i = 0; i < geometry->runs.count; i++) {
        const PrimitiveRun *run = &geometry->runs.items[i];
        const PlacedNode *shape = &shapes->items[run->shape];
        Binding binding = {shape, run, NULL, inherit_attributes(outer, &shape->state.inherited)};
        if (run->file_material != NONE) {
            binding.from_file = &mesh_of_shape(shape)->materials.items[run->file_material];
        }
        Surface surface = bind_material(compiler, &binding);
        if (max_component(surface.emission.value) > 0.0f) {
            surface.first_light = lights;
            lights += run->primitive_count;
            note_emitter(compiler, shape->node, run->primitive_count);
        }
        add_features(compiler->flat, &surface, &compiler->traits.items[surface.material]);
        array_push(&compiler->flat->surfaces, surface);
    }
    if (geometry->runs.count > 0) {
        mark_walk_boundaries(compiler, geometry, compiler->flat->surfaces.items + first);
    }
}
