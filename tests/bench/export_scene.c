/* Compiles a scene and prints it as JSON, for the benchmark to give to another renderer.
 *
 *     export-scene SCENE WIDTH HEIGHT [FOLDER]
 *
 * A size of 0 0 keeps the film's. Meshes go to FOLDER as PLY, and images as bare texels. Without
 * it, only the settings are printed. The records are those of kernels/: nothing is translated. */
#include <stdio.h>

#include "parser/document.h"
#include "src/base/memory.h"
#include "src/compile/scene.h"
#include "src/output/staged_file.h"
#include "tests/bench/export_mesh.h"

typedef struct {
    Scene scene;
    const char *folder;
    bool needs_comma;
    Error error;
} Export;

/* Starts a value. One in a list has no key. */
static void put_key(Export *out, const char *key)
{
    fputs(out->needs_comma ? "," : "", stdout);
    if (key) {
        printf("\"%s\":", key);
    }
    out->needs_comma = true;
}

static void begin(Export *out, const char *key, char bracket)
{
    put_key(out, key);
    putchar(bracket);
    out->needs_comma = false;
}

static void end(Export *out, char bracket)
{
    putchar(bracket);
    out->needs_comma = true;
}

static void put_word(Export *out, const char *key, const char *word)
{
    put_key(out, key);
    printf("\"%s\"", word);
}

static void put_flag(Export *out, const char *key, bool flag)
{
    put_key(out, key);
    fputs(flag ? "true" : "false", stdout);
}

/* NONE becomes null. */
static void put_count(Export *out, const char *key, uint32_t count)
{
    put_key(out, key);
    if (count == NONE) {
        fputs("null", stdout);
    } else {
        printf("%u", count);
    }
}

static void put_number(Export *out, const char *key, float number)
{
    put_key(out, key);
    printf("%.8e", (double)number);
}

static void put_numbers(Export *out, const char *key, const float *numbers, size_t count)
{
    begin(out, key, '[');
    for (size_t i = 0; i < count; i++) {
        put_number(out, NULL, numbers[i]);
    }
    end(out, ']');
}

static void put_pair(Export *out, const char *key, Vec2 v)
{
    put_numbers(out, key, (float[]){v.x, v.y}, 2);
}

static void put_vector(Export *out, const char *key, Vec3 v)
{
    put_numbers(out, key, (float[]){v.x, v.y, v.z}, 3);
}

static void put_vectors(Export *out, const char *key, Vec3 a, Vec3 b, Vec3 c)
{
    begin(out, key, '[');
    put_vector(out, NULL, a);
    put_vector(out, NULL, b);
    put_vector(out, NULL, c);
    end(out, ']');
}

static void put_color(Export *out, const char *key, ColorInput input)
{
    begin(out, key, '{');
    put_vector(out, "value", input.value);
    put_count(out, "texture", input.texture);
    end(out, '}');
}

static void put_share(Export *out, const char *key, NumberInput input)
{
    put_color(out, key, (ColorInput){broadcast(input.value), input.texture});
}

static void put_file(Export *out, const char *name, const void *bytes, size_t size)
{
    char *path = format_text("%s/%s", out->folder, name);
    if (out->error.status == STATUS_OK && staged_file_save(path, bytes, size, &out->error)) {
        put_word(out, "file", name);
    }
    release(path);
}

/* A list of objects, each filled in by `put` from its index. */
static void put_records(Export *out, const char *key, size_t count, void (*put)(Export *, size_t))
{
    begin(out, key, '[');
    for (size_t i = 0; i < count; i++) {
        begin(out, NULL, '{');
        put(out, i);
        end(out, '}');
    }
    end(out, ']');
}

static void put_settings(Export *out)
{
    static const char *const integrators[] = {[INTEGRATOR_PATH] = "path",
                                              [INTEGRATOR_WHITTED] = "whitted",
                                              [INTEGRATOR_PHOTON] = "photon",
                                              [INTEGRATOR_SPLAT] = "splat"};
    const Scene *scene = &out->scene;
    put_word(out, "integrator", integrators[scene->path.integrator]);
    put_count(out, "bounces", scene->path.max_bounces);
    put_number(out, "clamp", scene->path.clamp);
    put_count(out, "width", scene->film.width);
    put_count(out, "height", scene->film.height);
    put_count(out, "samples", scene->film.samples);
    put_count(out, "bins", scene->film.bins.count);
    put_flag(out, "box_filter", scene->film.box_filter);
    put_flag(out, "transparent", scene->film.transparent);
    put_flag(out, "denoise", scene->film.denoise);
    put_number(out, "noise", scene->film.noise);
}

static void put_camera(Export *out, const Camera *camera)
{
    static const char *const projections[] = {[PROJECTION_PERSPECTIVE] = "perspective",
                                              [PROJECTION_ORTHOGRAPHIC] = "orthographic",
                                              [PROJECTION_EQUIRECTANGULAR] = "equirectangular"};
    begin(out, "camera", '{');
    put_word(out, "projection", projections[camera->projection]);
    put_vector(out, "position", camera->position);
    put_vectors(out, "axes", camera->axes.x, camera->axes.y, camera->axes.z);
    put_pair(out, "center", camera->center);
    put_pair(out, "pixel_size", camera->pixel_size);
    put_number(out, "aperture", camera->aperture);
    put_number(out, "focus", camera->focus);
    end(out, '}');
}

static void put_mesh(Export *out, size_t geometry, size_t run)
{
    const BakedGeometry *baked = out->scene.geometries.items[geometry];
    Text ply = {0};
    if (export_triangles(&ply, baked, &baked->runs.items[run]) > 0) {
        char *name = format_text("mesh-%zu-%zu.ply", geometry, run);
        put_file(out, name, ply.items, ply.count);
        release(name);
    }
    array_free(&ply);
    put_flag(out, "has_normals", baked->runs.items[run].first_normal != NONE);
    put_flag(out, "has_uvs", baked->runs.items[run].first_uv != NONE);
}

static void put_other_primitives(Export *out, const Primitive *primitives, size_t count)
{
    static const char *const kinds[] = {[PRIMITIVE_SPHERE] = "sphere",
                                        [PRIMITIVE_DISK] = "disk",
                                        [PRIMITIVE_TUBE] = "tube",
                                        [PRIMITIVE_PLANE] = "plane"};
    begin(out, "others", '[');
    for (size_t i = 0; i < count; i++) {
        PrimitiveVectors p = primitive_read(primitives + i);
        PrimitiveKind kind = tag_kind(p.tag);
        bool is_other = kind < COUNT_OF(kinds) && kinds[kind];
        if (is_other && (kind == PRIMITIVE_PLANE || !box_is_empty(primitive_bounds(p)))) {
            begin(out, NULL, '{');
            put_word(out, "kind", kinds[kind]);
            put_vectors(out, "vectors", p.a, p.b, p.c);
            end(out, '}');
        }
    }
    end(out, ']');
}

static void put_geometry(Export *out, size_t index)
{
    const BakedGeometry *geometry = out->scene.geometries.items[index];
    begin(out, "runs", '[');
    for (size_t i = 0; i < geometry->runs.count; i++) {
        const PrimitiveRun *run = &geometry->runs.items[i];
        begin(out, NULL, '{');
        put_mesh(out, index, i);
        put_other_primitives(out, geometry->primitives.items + run->first_primitive,
                             run->primitive_count);
        put_flag(out, "is_mirrored", run->is_mirrored);
        end(out, '}');
    }
    end(out, ']');
}

static void put_instance(Export *out, size_t index)
{
    const Instance *instance = &out->scene.instances.items[index];
    Matrix m = instance->to_world;
    put_count(out, "geometry", instance->geometry);
    put_count(out, "first_surface", instance->first_surface);
    put_vectors(out, "rows", xyz(m.x), xyz(m.y), xyz(m.z));
    put_vector(out, "translation", matrix_translation(m));
}

static void put_surface(Export *out, size_t index)
{
    const Surface *surface = &out->scene.surfaces.items[index];
    put_count(out, "material", surface->material);
    put_color(out, "emission", surface->emission);
    put_flag(out, "is_hidden", surface->flags & SURFACE_HIDDEN);
    put_flag(out, "is_tinted", surface->flags & SURFACE_TINTED);
}

static void put_material(Export *out, size_t index)
{
    static const char *const kinds[] = {
        [BSDF_DIFFUSE] = "diffuse",       [BSDF_METAL] = "metal",
        [BSDF_GLASS] = "glass",           [BSDF_PRINCIPLED] = "principled",
        [BSDF_PLASTIC] = "plastic",       [MATERIAL_INVISIBLE] = "invisible",
        [MATERIAL_EXTENDED] = "extended", [MATERIAL_MIX] = "mix"};
    const Material *material = &out->scene.materials.items[index];
    put_word(out, "kind", kinds[material->kind]);
    put_color(out, "color", material->color);
    put_share(out, "roughness", material->roughness);
    put_share(out, "opacity", material->opacity);
    put_share(out, "amount", material->amount);
    put_count(out, "a", material->parts[0]);
    put_count(out, "b", material->parts[1]);
    put_number(out, "ior", material->ior);
    put_vector(out, "eta", material->conductor_eta);
    put_vector(out, "k", material->conductor_k);
    put_flag(out, "is_thin", material->flags & MATERIAL_THIN);
    put_flag(out, "has_exact_fresnel", material->flags & MATERIAL_EXACT_FRESNEL);
    put_flag(out, "has_bump_or_normal_map", material->normal_map != NONE || material->bump != NONE);
}

static void put_image(Export *out, const Texture *image, size_t index)
{
    static const struct {
        const char *name;
        size_t bytes;
    } texels[] = {[TEXEL_8_BIT] = {"uint8", 4},
                  [TEXEL_16_BIT] = {"uint16", 8},
                  [TEXEL_FLOAT] = {"float32", 16}};
    char *name = format_text("image-%zu.rgba", index);
    put_file(out, name, image->texels,
             texels[image->texel_kind].bytes * image->width * image->height);
    release(name);
    put_word(out, "texel_kind", texels[image->texel_kind].name);
    put_count(out, "width", image->width);
    put_count(out, "height", image->height);
    put_count(out, "channel", image->channel);
    put_number(out, "cutoff", image->cutoff);
    put_flag(out, "is_srgb", image->flags & IMAGE_SRGB);
    put_flag(out, "is_nearest", image->flags & IMAGE_NEAREST);
    put_flag(out, "clamps_u", image->flags & IMAGE_CLAMP_U);
    put_flag(out, "clamps_v", image->flags & IMAGE_CLAMP_V);
    put_flag(out, "mirrors_u", image->flags & IMAGE_MIRROR_U);
    put_flag(out, "mirrors_v", image->flags & IMAGE_MIRROR_V);
    put_flag(out, "is_rotated", image->flags & IMAGE_ROTATED);
    put_count(out, "uv_set", image->uv_set);
}

static void put_texture(Export *out, size_t index)
{
    static const char *const kinds[] = {[TEXTURE_IMAGE] = "image",
                                        [TEXTURE_CHECKER] = "checker",
                                        [TEXTURE_NOISE] = "noise",
                                        [TEXTURE_VERTEX_COLOR] = "vertex_color",
                                        [TEXTURE_VERTEX_ALPHA] = "vertex_alpha"};
    const Texture *texture = &out->scene.textures.items[index];
    put_word(out, "kind", kinds[texture->kind]);
    put_pair(out, "scale", texture->scale);
    put_pair(out, "offset", texture->offset);
    if (texture->kind == TEXTURE_IMAGE) {
        put_image(out, texture, index);
    } else {
        put_color(out, "a", texture->a);
        put_color(out, "b", texture->b);
    }
}

static void put_volume(Export *out, size_t index)
{
    const Volume *volume = &out->scene.volumes.items[index];
    put_vector(out, "extinction", add(volume->medium.absorption, volume->medium.scattering));
    put_flag(out, "has_priority", volume->priority != 0);
}

static void put_point_light(Export *out, size_t index)
{
    const PointLight *light = &out->scene.point_lights.items[index];
    put_vector(out, "position", light->position);
    put_vector(out, "intensity", light->intensity);
    put_vector(out, "direction", light->direction);
    put_number(out, "cos_edge", light->cos_edge);
    put_number(out, "cos_core", light->cos_core);
}

static void put_distant_light(Export *out, size_t index)
{
    static const char *const kinds[] = {
        [DISTANT_SUN] = "sun", [DISTANT_SKY] = "sky", [DISTANT_MAP] = "map"};
    const DistantLight *light = &out->scene.distant_lights.items[index];
    put_word(out, "kind", kinds[light->kind]);
    put_vector(out, "color", light->color);
    put_vector(out, "toward", light->toward);
    put_number(out, "versine", light->versine);
    put_count(out, "texture", light->map.texture);
    put_vectors(out, "axes", light->map.axes.x, light->map.axes.y, light->map.axes.z);
}

static void put_contents(Export *out)
{
    const Scene *scene = &out->scene;
    put_camera(out, &scene->path.camera);
    put_records(out, "geometries", scene->geometries.count, put_geometry);
    put_records(out, "instances", scene->instances.count, put_instance);
    put_records(out, "surfaces", scene->surfaces.count, put_surface);
    put_records(out, "materials", scene->materials.count, put_material);
    put_records(out, "textures", scene->textures.count, put_texture);
    put_records(out, "volumes", scene->volumes.count, put_volume);
    put_records(out, "point_lights", scene->point_lights.count, put_point_light);
    put_records(out, "distant_lights", scene->distant_lights.count, put_distant_light);
}

int main(int argc, char **argv)
{
    if (argc != 4 && argc != 5) {
        fputs("usage: export-scene SCENE WIDTH HEIGHT [FOLDER]\n", stderr);
        return STATUS_BAD_COMMAND;
    }
    Export out = {.folder = argv[4]};
    SceneOverrides overrides = {.width = (uint32_t)strtoul(argv[2], NULL, 10),
                                .height = (uint32_t)strtoul(argv[3], NULL, 10),
                                .frame = 1};
    SceneCache *cache = scene_cache_create();
    Document *document = document_open(&(DocumentOptions){.path = argv[1]}, &out.error);
    if (document && document_evaluate(document, 1, &out.error) &&
        scene_compile(&out.scene, document_description(document), &overrides, cache, &out.error)) {
        begin(&out, NULL, '{');
        put_settings(&out);
        if (out.folder) {
            put_contents(&out);
        }
        puts("}");
    }
    if (out.error.message[0]) {
        fprintf(stderr, "export-scene: %s\n", out.error.message);
    }
    return (int)out.error.status;
}
