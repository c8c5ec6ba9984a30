#include "src/import/mesh/obj/mtl_exporter.h"

#include <string.h>

#include "src/base/memory.h"
#include "src/import/cursor.h"

/* Just past the words, if the comments at the top of the text have them; or NULL. */
static const char *find_in_heading(const char *text, const char *words)
{
    const char *end = text;
    for (end += strspn(end, " \t\r\n"); *end == '#'; end += strspn(end, " \t\r\n")) {
        end += strcspn(end, "\r\n");
    }
    const char *found = memmem(text, (size_t)(end - text), words, strlen(words));
    return found ? found + strlen(words) : NULL;
}

/* 0 if the heading does not give it, as in "Blender v2.79 (sub 0)" or "Blender 4.2.0". */
static double blender_version(const char *text)
{
    const char *at = find_in_heading(text, "# Blender ");
    double version = 0;
    return at && scan_number(at + (*at == 'v'), '.', &version) ? version : 0;
}

/* Until 3.2 only the OBJ has the version. Without it, the old default exponent is the sign. */
static Exporter blender_of(const char *mtl, const char *obj)
{
    double version = blender_version(mtl) > 0 ? blender_version(mtl) : blender_version(obj);
    if (version > 0 ? version < 2.8 : strstr(mtl, "96.078431") != NULL) {
        return EXPORTER_BLENDER_2_7;
    }
    return version < 3.1 ? EXPORTER_BLENDER_2_8 : EXPORTER_BLENDER_3_1;
}

Exporter exporter_of(const char *mtl, const char *obj)
{
    static const struct {
        const char *words;
        Exporter exporter;
    } signatures[] = {
        {"3ds Max", EXPORTER_3DS_MAX},     {"CINEMA 4D", EXPORTER_CINEMA_4D},
        {"Cinema 4D", EXPORTER_CINEMA_4D}, {"Meshlab", EXPORTER_MESHLAB},
        {"SketchUp", EXPORTER_SKETCHUP},   {"Blender3D", EXPORTER_BLENDER_2_7},
    };
    if (find_in_heading(mtl, "# Blender ")) {
        return blender_of(mtl, obj);
    }
    for (size_t i = 0; i < COUNT_OF(signatures); i++) {
        if (find_in_heading(mtl, signatures[i].words)) {
            return signatures[i].exporter;
        }
    }
    /* Maya's libraries have no comments. */
    return find_in_heading(obj, "units for non-parametric") ? EXPORTER_MAYA : EXPORTER_UNKNOWN;
}
