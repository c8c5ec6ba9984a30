#include "src/render/bare_scene.h"

#include "src/base/memory.h"

/* A glowing surface is wholly a light where its emission's texture reaches 1 / this. */
#define GLOW_GAIN 20.0f

typedef ARRAY(Material) Materials;

/* Whether each material is a catcher, or a mix that has one. Parts precede their mix. */
static bool *find_catchers(const Scene *scene)
{
    bool *catches = allocate(scene->materials.count, sizeof *catches);
    for (size_t i = 0; i < scene->materials.count; i++) {
        const Material *material = &scene->materials.items[i];
        catches[i] = material->kind == MATERIAL_MIX
                         ? catches[material->parts[0]] || catches[material->parts[1]]
                         : (material->flags & MATERIAL_SHADOW_CATCHER) != 0;
    }
    return catches;
}

static uint32_t add_material(Materials *materials, Material material)
{
    array_push(materials, material);
    return (uint32_t)materials->count - 1;
}

/* A product with a few lit parts is one emitter, whose texture is mostly black, and it must still
 * cast a shadow. So where the texture is dark the surface is a null boundary, which emits as before
 * and blocks nothing. */
static Material lit_parts_of(const Surface *surface, uint32_t invisible)
{
    return (Material){.kind = MATERIAL_MIX,
                      .opacity = {1.0f, NONE},
                      .amount = {GLOW_GAIN, surface->emission.texture},
                      .parts = {invisible, surface->material}};
}

static void load_surfaces(BareScene *bare, Device *device, const Scene *scene)
{
    Materials materials = {0};
    for (size_t i = 0; i < scene->materials.count; i++) {
        add_material(&materials, scene->materials.items[i]);
    }
    uint32_t absent =
        add_material(&materials, (Material){.kind = MATERIAL_INVISIBLE, .opacity = {0.0f, NONE}});
    uint32_t invisible =
        add_material(&materials, (Material){.kind = MATERIAL_INVISIBLE, .opacity = {1.0f, NONE}});
    bool *catches = find_catchers(scene);
    Surface *surfaces = allocate(scene->surfaces.count, sizeof *surfaces);
    for (size_t i = 0; i < scene->surfaces.count; i++) {
        Surface surface = scene->surfaces.items[i];
        if (!catches[surface.material] && surface.first_light == NONE) {
            surface.material = absent;
            surface.flags |= SURFACE_CUT_OUT;
        } else if (!catches[surface.material] && surface.emission.texture != NONE) {
            surface.material = add_material(&materials, lit_parts_of(&surface, invisible));
            bare->has_lit_parts = true;
        }
        surfaces[i] = surface;
    }
    bare->surfaces = device_upload(device, surfaces, array_bytes(&scene->surfaces));
    bare->materials = device_upload(device, materials.items, array_bytes(&materials));
    release(surfaces);
    release(catches);
    array_free(&materials);
}

static const Volume *load_empty_volumes(Device *device, const Scene *scene)
{
    Volume *volumes = allocate(scene->volumes.count, sizeof *volumes);
    for (size_t i = 0; i < scene->volumes.count; i++) {
        volumes[i] = scene->volumes.items[i];
        volumes[i].medium = (Medium){0};
    }
    const Volume *loaded = device_upload(device, volumes, array_bytes(&scene->volumes));
    release(volumes);
    return loaded;
}

BareScene bare_scene_load(Device *device, const Scene *scene)
{
    BareScene bare = {.volumes = load_empty_volumes(device, scene)};
    load_surfaces(&bare, device, scene);
    return bare;
}

/* The photons are the scene's, so the bare scene's light is path traced. */
void bare_scene_apply(const BareScene *bare, SceneView *view)
{
    uint32_t filters = FEATURE_HIT_FILTER | (bare->has_lit_parts ? FEATURE_COMPLEX_CUT_OUTS : 0);
    view->surfaces = bare->surfaces;
    view->materials = bare->materials;
    view->volumes = bare->volumes;
    view->features = (view->features | filters) & ~(uint32_t)(FEATURE_PHOTONS | FEATURE_MANIFOLDS);
    view->trace_features |= filters;
    if (bare->has_lit_parts) {
        view->instances_block_shadows = false;
        view->world_grid_blocks_shadows = false;
        view->motion.blocks_shadows = false;
    }
}

void bare_scene_free(BareScene *bare, Device *device)
{
    device_release(device, bare->surfaces);
    device_release(device, bare->materials);
    device_release(device, bare->volumes);
    *bare = (BareScene){0};
}
