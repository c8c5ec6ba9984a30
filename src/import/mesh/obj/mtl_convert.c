/* From MTL's Phong model and its PBR extension to physically based materials. The statements are
 * first rewritten from their exporter's dialect into the specification's. */
#include "src/import/mesh/obj/mtl_convert.h"

#include <math.h>

#include "kernels/math/color.h"
#include "src/base/memory.h"
#include "src/import/mesh/mesh_formats.h"

static const MtlKey REFLECTANCES[] = {MTL_KD, MTL_KS, MTL_TF};

static float brightest(const MtlEntry *entry)
{
    return fmaxf(entry->value[0], fmaxf(entry->value[1], entry->value[2]));
}

static float mean(const MtlEntry *entry)
{
    return (entry->value[0] + entry->value[1] + entry->value[2]) / 3;
}

static float number_or(const MtlEntry *entry, float fallback)
{
    return entry->has_value ? entry->value[0] : fallback;
}

static void set_number(MtlEntry *entry, float number)
{
    entry->has_value = true;
    entry->value[0] = entry->value[1] = entry->value[2] = number;
}

static bool is_stated(const MtlEntry *entry)
{
    return entry->has_value || entry->map.path;
}

/* A reflectance of 2 or 3 is only overdone. */
void mtl_dialect_observe(MtlDialect *dialect, const MtlStatements *statements)
{
    const MtlEntry *entries = statements->entries;
    dialect->has_byte_colors |= brightest(&entries[MTL_KD]) >= 10;
    if (!entries[MTL_D].has_value) {
        dialect->has_tr_zero |= number_or(&entries[MTL_TR], -1) == 0;
        dialect->has_tr_one |= number_or(&entries[MTL_TR], -1) == 1;
    }
}

static void decode_byte_colors(MtlEntry *entries)
{
    for (size_t i = 0; i < COUNT_OF(REFLECTANCES); i++) {
        MtlEntry *entry = &entries[REFLECTANCES[i]];
        bool is_bytes = brightest(entry) > 1;
        for (int j = 0; is_bytes && j < 3; j++) {
            entry->value[j] = srgb_to_linear(fminf(entry->value[j] / UINT8_MAX, 1));
        }
    }
}

/* Tr is usually 1 - d. But MeshLab before 2023 means d by it, and scanners write Tr 1 for opaque.
 */
static void turn_tr_into_d(const MtlDialect *dialect, MtlEntry *entries)
{
    if (entries[MTL_D].has_value || !entries[MTL_TR].has_value) {
        return;
    }
    float tr = entries[MTL_TR].value[0];
    bool is_opacity = dialect->has_tr_one && !dialect->has_tr_zero &&
                      (tr == 1 || dialect->exporter == EXPORTER_MESHLAB);
    set_number(&entries[MTL_D], is_opacity ? tr : 1 - tr);
}

/* Maya writes illum 4 for every material, an Ni of 1 unless it is changed, and no d. */
static bool is_from_maya(const MtlDialect *dialect, const MtlEntry *entries)
{
    return number_or(&entries[MTL_ILLUM], 0) == 4 && entries[MTL_TF].has_value &&
           !entries[MTL_D].has_value &&
           (dialect->exporter == EXPORTER_MAYA || number_or(&entries[MTL_NI], 0) == 1);
}

/* Maya's Tf is the opacity. But others mean by 0 that nothing is transmitted, and so does Maya for
 * a shader that it cannot export, which has no Ks. */
static void translate_maya(const MtlDialect *dialect, MtlEntry *entries)
{
    float opacity = mean(&entries[MTL_TF]);
    bool may_be_clear = dialect->exporter == EXPORTER_MAYA && is_stated(&entries[MTL_KS]);
    opacity = opacity == 0 && !may_be_clear ? 1 : opacity;
    set_number(&entries[MTL_D], opacity);
    entries[MTL_TF].has_value = false;
    if (opacity == 0 && number_or(&entries[MTL_NI], 1) <= 1) {
        entries[MTL_NI].has_value = false; /* only its highlights show, so it is glass */
        entries[MTL_KD] = (MtlEntry){0};
    } else if (opacity >= 1) {
        set_number(&entries[MTL_ILLUM], 2);
    }
}

/* Any other illum is an edit by hand. */
static bool is_principled_bsdf(const MtlDialect *dialect, const MtlEntry *entries)
{
    float illum = number_or(&entries[MTL_ILLUM], 2);
    return dialect->exporter >= EXPORTER_BLENDER_2_8 && (illum <= 3 || illum == 6 || illum == 9);
}

/* Blender's illum says only whether there is metal (3), alpha (9) or both (6). Ka is the metallic
 * value, and Ns is 1000 (1 - roughness)^2, or 900 times that square before 3.1. */
static void translate_principled_bsdf(const MtlDialect *dialect, MtlEntry *entries)
{
    float illum = number_or(&entries[MTL_ILLUM], 2);
    if ((illum == 3 || illum == 6) && !is_stated(&entries[MTL_PM])) {
        set_number(&entries[MTL_PM], number_or(&entries[MTL_KA], 1));
    }
    if (entries[MTL_NS].has_value && !is_stated(&entries[MTL_PR])) {
        float smoothest = dialect->exporter == EXPORTER_BLENDER_2_8 ? 900 : 1000;
        set_number(&entries[MTL_PR], 1 - sqrtf(fminf(entries[MTL_NS].value[0] / smoothest, 1)));
    }
    if (illum > 2 || entries[MTL_PM].value[0] > 0 || entries[MTL_PM].map.path) {
        set_number(&entries[MTL_ILLUM], 2);
    }
}

/* These programs show a map in place of its value, yet write the value that it hides. */
static void drop_hidden_values(Exporter exporter, MtlEntry *entries)
{
    static const MtlKey keys[] = {MTL_KD, MTL_D, MTL_PR, MTL_PM, MTL_PS};
    bool maps_replace = exporter == EXPORTER_3DS_MAX || exporter == EXPORTER_SKETCHUP ||
                        exporter >= EXPORTER_BLENDER_2_7;
    for (size_t i = 0; maps_replace && i < COUNT_OF(keys); i++) {
        if (entries[keys[i]].map.path) {
            set_number(&entries[keys[i]], 1);
        }
    }
}

static void translate(const MtlDialect *dialect, MtlEntry *entries)
{
    if (dialect->has_byte_colors) {
        decode_byte_colors(entries);
    }
    turn_tr_into_d(dialect, entries);
    drop_hidden_values(dialect->exporter, entries);
    if (is_from_maya(dialect, entries)) {
        translate_maya(dialect, entries);
    } else if (is_principled_bsdf(dialect, entries)) {
        translate_principled_bsdf(dialect, entries);
    } else if (dialect->exporter == EXPORTER_BLENDER_2_7 && entries[MTL_NS].has_value) {
        /* Its hardness, which is the exponent, runs from 1 to 511. */
        set_number(&entries[MTL_NS], 1 + 0.51f * entries[MTL_NS].value[0]);
    } else if (dialect->exporter == EXPORTER_CINEMA_4D && number_or(&entries[MTL_NI], 1) <= 1) {
        set_number(&entries[MTL_ILLUM], 2); /* it writes 7 for every material */
    }
}

typedef enum {
    REFRACTS_NOTHING,  /* d, if it is under 1, only fades the surface */
    REFRACTS_UNDER_KD, /* d shares the light between the diffuse colour and the refraction */
    REFRACTS_ALL,
} Refraction;

/* Illum 6 and 7 refract, and 4 and 9 are glass as far as d lets light through. But exporters write
 * all four for paint too, so it takes a second sign: an index, a filter, or no diffuse colour. */
static Refraction refraction_of(const MtlEntry *entries)
{
    float illum = number_or(&entries[MTL_ILLUM], 2);
    bool is_refractive = illum == 6 || illum == 7;
    if (!is_refractive && illum != 4 && illum != 9) {
        return REFRACTS_NOTHING;
    }
    float dissolve = number_or(&entries[MTL_D], 1);
    bool has_index = number_or(&entries[MTL_NI], 0) > 1;
    bool has_unit_index = number_or(&entries[MTL_NI], 0) == 1;
    bool has_filter = entries[MTL_TF].has_value;
    bool is_tinted = has_filter && mean(&entries[MTL_TF]) < 1;
    if (!entries[MTL_KD].map.path && brightest(&entries[MTL_KD]) < 0.1f) {
        bool is_black_paint =
            has_unit_index || (entries[MTL_D].has_value && dissolve >= 1 && !is_tinted);
        bool reflects = has_index || brightest(&entries[MTL_KS]) > 0;
        return reflects && (is_refractive || !is_black_paint) ? REFRACTS_ALL : REFRACTS_NOTHING;
    }
    if (has_index && dissolve < 1) {
        return dissolve <= 0.5f && (is_refractive || is_tinted) ? REFRACTS_ALL : REFRACTS_UNDER_KD;
    }
    bool is_glass =
        is_refractive ? has_index || (has_filter && !has_unit_index) : has_index && is_tinted;
    return is_glass ? REFRACTS_ALL : REFRACTS_NOTHING;
}

/* Without Ks, only the PBR statements can show a specular part. */
static bool has_specular_part(const MtlEntry *entries)
{
    if (number_or(&entries[MTL_ILLUM], 2) < 2) {
        return false;
    }
    if (entries[MTL_PM].value[0] > 0 || entries[MTL_PM].map.path) {
        return true;
    }
    if (is_stated(&entries[MTL_KS])) {
        return brightest(&entries[MTL_KS]) > 0 || entries[MTL_KS].map.path;
    }
    return is_stated(&entries[MTL_PR]) || is_stated(&entries[MTL_PM]) ||
           is_stated(&entries[MTL_PC]);
}

/* The way to write a mirror without Pm: reflection on, and next to no diffuse colour. */
static bool is_mirror(const MtlEntry *entries)
{
    float illum = number_or(&entries[MTL_ILLUM], 2);
    return (illum == 3 || illum == 5 || illum == 8) && !is_stated(&entries[MTL_PM]) &&
           !entries[MTL_KD].map.path &&
           brightest(&entries[MTL_KD]) < 0.1f * brightest(&entries[MTL_KS]);
}

static void copy_map(MeshMap *map, const MtlEntry *entry)
{
    if (entry->map.path) {
        *map = entry->map;
        map->path = format_text("%s", entry->map.path);
    }
}

/* A map multiplies its value, but exporters whose maps replace it leave it out or write 0. */
static void set_mapped(float *value, size_t width, MeshMap *map, const MtlEntry *entry)
{
    copy_map(map, entry);
    for (size_t i = 0; i < width; i++) {
        if (entry->map.path) {
            value[i] = (brightest(entry) == 0 ? 1 : entry->value[i]) * entry->gain;
        } else if (entry->has_value) {
            value[i] = entry->value[i];
        }
    }
}

static void set_color(float *color, const MtlEntry *entry)
{
    for (int i = 0; i < 3; i++) {
        color[i] = entry->has_value && brightest(entry) > 0 ? entry->value[i] : 1;
    }
}

/* Phong's Ks has no physical scale, so only its hue counts. Blender's is a level, whose default of
 * a half leaves the reflectance as the index gives it. */
static void convert_ks(const MtlEntry *ks, bool is_level, MeshMaterial *material)
{
    copy_map(&material->specular_map, ks);
    for (int i = 0; brightest(ks) > 0 && i < 3; i++) {
        material->specular_color[i] = ks->value[i] / (is_level ? 0.5f : brightest(ks));
    }
}

static void convert_specular_part(const MtlEntry *entries, MeshMaterial *material)
{
    if (entries[MTL_NS].has_value) {
        material->roughness = roughness_of_exponent(entries[MTL_NS].value[0]);
    }
    /* Exporters write 0 or 1 when they have no index, and 1 would reflect nothing. */
    if (number_or(&entries[MTL_NI], 0) > 1) {
        material->ior = entries[MTL_NI].value[0];
    }
    set_mapped(&material->roughness, 1, &material->roughness_map, &entries[MTL_PR]);
    set_mapped(&material->metallic, 1, &material->metallic_map, &entries[MTL_PM]);
    set_mapped(&material->clearcoat, 1, &material->clearcoat_map, &entries[MTL_PC]);
    set_mapped(&material->clearcoat_roughness, 1, &material->clearcoat_roughness_map,
               &entries[MTL_PCR]);
    if (material->kind == MESH_PRINCIPLED && entries[MTL_ANISO].value[0] > 0) {
        mesh_material_stretch_as_disney(material, entries[MTL_ANISO].value[0]);
        material->anisotropy_rotation = 360 * entries[MTL_ANISOR].value[0];
    }
}

/* Cloth may have a sheen and no highlight. */
static void convert_sheen(const MtlEntry *sheen, MeshMaterial *material)
{
    if (material->kind == MESH_GLASS || (brightest(sheen) == 0 && !sheen->map.path)) {
        return;
    }
    set_mapped(material->sheen, 3, &material->sheen_map, sheen);
    if (material->kind == MESH_DIFFUSE) {
        material->kind = MESH_PRINCIPLED;
        material->specular = 0;
    }
}

/* Where glass has a d, that stands for its clearness, and must not also fade it away. */
static void choose_kind(const MtlEntry *entries, bool is_blender, MeshMaterial *material)
{
    Refraction refraction = refraction_of(entries);
    if (refraction == REFRACTS_ALL) {
        material->kind = MESH_GLASS;
        set_color(material->color, &entries[MTL_TF]);
        material->roughness = 0;
        material->opacity = 1;
    } else if (refraction == REFRACTS_UNDER_KD) {
        material->kind = MESH_PRINCIPLED;
        material->transmission = 1 - entries[MTL_D].value[0];
        material->roughness = 0;
        material->opacity = 1;
    } else if (is_mirror(entries)) {
        material->kind = MESH_PRINCIPLED;
        set_color(material->color, &entries[MTL_KS]);
        material->metallic = 1;
        material->roughness = 0;
    } else if (has_specular_part(entries)) {
        material->kind = MESH_PRINCIPLED;
        convert_ks(&entries[MTL_KS], is_blender, material);
        material->transmission = is_blender ? mean(&entries[MTL_TF]) : 0;
    }
}

/* Whether the bump map holds heights or normals is found when its image is decoded, so its
 * multiplier is set for both. An offset in heights changes no slope. */
static void convert_bump_maps(const MtlEntry *entries, MeshMaterial *material)
{
    const MtlEntry *bump = &entries[MTL_BUMP];
    copy_map(&material->bump_map, bump);
    if (bump->map.path) {
        material->bump_height *= bump->bump_multiplier * bump->gain;
        material->normal_scale = bump->bump_multiplier;
    }
    copy_map(&material->normal_map, &entries[MTL_NORM]);
    if (material->normal_map.path) {
        material->normal_scale = entries[MTL_NORM].bump_multiplier;
    }
}

void mtl_convert(const MtlDialect *dialect, MtlStatements statements, MeshMaterial *material)
{
    MtlEntry *entries = statements.entries;
    bool is_blender = is_principled_bsdf(dialect, entries);
    translate(dialect, entries);
    material->defined = true;
    set_mapped(&material->opacity, 1, &material->opacity_map, &entries[MTL_D]);
    set_mapped(material->color, 3, &material->color_map, &entries[MTL_KD]);
    set_mapped(material->emission, 3, &material->emission_map, &entries[MTL_KE]);
    convert_bump_maps(entries, material);
    choose_kind(entries, is_blender, material);
    if (material->kind != MESH_DIFFUSE) {
        convert_specular_part(entries, material);
    }
    convert_sheen(&entries[MTL_PS], material);
    mesh_material_clamp(material);
}
