/* Exporters give MTL's statements different meanings, and name themselves in their comments. */
#pragma once

typedef enum {
    EXPORTER_UNKNOWN,
    EXPORTER_3DS_MAX,
    EXPORTER_CINEMA_4D,
    EXPORTER_MAYA,
    EXPORTER_MESHLAB,
    EXPORTER_SKETCHUP,
    EXPORTER_BLENDER_2_7, /* and earlier, with Phong materials */
    EXPORTER_BLENDER_2_8, /* to 3.0; from here on they are Principled BSDFs */
    EXPORTER_BLENDER_3_1, /* and later */
} Exporter;

/* From the texts of a library and of the OBJ that names it. */
Exporter exporter_of(const char *mtl, const char *obj);
