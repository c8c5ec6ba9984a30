/* What a material's statements mean to a physically based renderer. */
#pragma once

#include "src/import/mesh/obj/mtl_exporter.h"
#include "src/import/mesh/obj/mtl_statements.h"

/* How a whole library is to be read. It starts zeroed, but for the exporter. */
typedef struct {
    Exporter exporter;
    bool has_byte_colors; /* from 0 to 255 */
    bool has_tr_zero;     /* this and the next count only where there is no d */
    bool has_tr_one;
} MtlDialect;

/* Call it for each of the library's materials before converting any. */
void mtl_dialect_observe(MtlDialect *dialect, const MtlStatements *statements);

/* Changes a material that has default values. It gets its own copies of the paths. */
void mtl_convert(const MtlDialect *dialect, MtlStatements statements, MeshMaterial *material);
