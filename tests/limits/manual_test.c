/* Holds the table of limits in man/scn.5 to the program's own figures. */
#include <criterion/criterion.h>

#include "kernels/medium/volume.h"
#include "kernels/texture/texture.h"
#include "src/base/memory.h"
#include "src/compile/limits.h"
#include "src/description/limits.h"
#include "src/description/node_table.h"
#include "src/import/ies.h"
#include "src/import/image/texels.h"
#include "src/import/mesh/mesh_builder.h"
#include "src/import/model.h"
#include "src/output/stored/fingerprint.h"
#include "tests/support/command.h"

Test(limits, the_manual_states_each)
{
    const struct {
        const char *row;
        double figure;
    } limits[] = {
        {"brackets", LIMIT_DEPTH},
        {"unfinished expressions", LIMIT_LEVELS},
        {"items in a list", LIMIT_ITEMS},
        {"nodes Ta", LIMIT_NODES},
        {"names", LIMIT_NAMES},
        {"steps", LIMIT_STEPS},
        {"memory", LIMIT_VALUE_MIB / 1024.0},
        {"text in all files", LIMIT_TEXT_BYTES / 0x1p30},
        {"a number", LIMIT_MAGNITUDE},
        {"a coordinate", (double)MAX_COORDINATE},
        {"a side", TEXELS_MAX_SIDE},
        {"a side", field_of(NODE_FILM, PROP_SIZE)->range.high},
        {"a side", MAX_IMAGE_SIDE},
        {"groups", MAX_NESTING},
        {"instances", MAX_PLACEMENTS},
        {"shapes", MAX_SURFACES},
        {"primitives stored", MAX_PRIMITIVES},
        {"primitives that emit", MAX_EMITTERS},
        {"points", MAX_SPLAT_POINTS},
        {"nodes in a glTF", MODEL_MAX_DEPTH},
        {"corners", MESH_MAX_CORNERS},
        {"angles of", IES_MAX_ANGLES},
        {"textures", MAX_TEXTURE_DEPTH},
        {"operations in", MAX_PROGRAM_LENGTH},
        {"numbers that a texture", MAX_PROGRAM_REGISTERS},
        {"different glasses", MAX_VOLUMES - 1},
    };
    const char *table = run_shell("sed -n '/^.Sh LIMITS/,$p' \"$ROOT/man/scn.5\" | tr -d ,").out;
    for (size_t i = 0; i < COUNT_OF(limits); i++) {
        const char *row = strstr(table, phrase(".It %s", limits[i].row).text);
        cr_assert(row, "%s", limits[i].row);
        float stated = strtof(strstr(row, " Ta ") + strlen(" Ta "), NULL);
        cr_expect_eq(stated, (float)limits[i].figure, "%s", limits[i].row);
    }
}
