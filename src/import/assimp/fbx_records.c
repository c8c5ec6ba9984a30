#include "src/import/assimp/fbx_records.h"

#include "src/base/log.h"
#include "src/base/memory.h"
#include "src/import/cursor.h"

/* A string literal that may hold zeros. In a binary record, a letter gives each value's type, and a
 * string or a name follows its length. */
#define BYTES(literal)               \
    {                                \
        literal, sizeof(literal) - 1 \
    }

typedef struct {
    Word text, binary;
} Spelling;

static Word spelling_in(const Contents *contents, Spelling spelling)
{
    return strncmp(contents->bytes, "Kaydara FBX Binary", 18) == 0 ? spelling.binary
                                                                   : spelling.text;
}

/* Moves the offset past the next occurrence, if there is one. */
static bool find_next(const Contents *contents, Word bytes, size_t *offset)
{
    const char *found =
        memmem(contents->bytes + *offset, contents->size - *offset, bytes.start, bytes.length);
    if (found) {
        *offset = (size_t)(found - contents->bytes) + bytes.length;
    }
    return found != NULL;
}

/* assimp drops a property whose type it does not know, and this one has a type of its own. The new
 * type is padded to the same length, since binary records hold offsets. */
void fbx_records_expose_visibility(Contents *contents)
{
    static const Spelling own_type = {BYTES("\"Visibility\", \"\""),
                                      BYTES("S\x0A\0\0\0VisibilityS\0\0\0\0")};
    static const Spelling known_type = {BYTES("\"Number\", \"    \""),
                                        BYTES("S\x06\0\0\0NumberS\x04\0\0\0    ")};
    Word from = spelling_in(contents, own_type);
    Word to = spelling_in(contents, known_type);
    for (size_t end = 0; find_next(contents, from, &end);) {
        memcpy(contents->bytes + end - from.length, to.start, to.length);
    }
}

/* The number that follows a record's name: text after a space, or else a double or an integer. */
static bool is_nonzero_at(const Contents *contents, size_t offset)
{
    const char *at = contents->bytes + offset;
    double number = 0;
    if (*at == ' ') {
        return scan_number(at + 1, '.', &number) && number != 0;
    }
    size_t size = *at == 'D' ? sizeof(double) : sizeof(int32_t);
    return size < contents->size - offset && memcmp(at + 1, (char[sizeof(double)]){0}, size) != 0;
}

typedef struct {
    Spelling record;
    bool is_off_at_zero;
    const char *what;
} Omission;

static const Omission OMISSIONS[] = {
    {{BYTES("DeformPercent:"), BYTES("\x0D"
                                     "DeformPercent")},
     true,
     "the weights of blend shapes"},
    {{BYTES("RenderDivisionLevels:"), BYTES("\x14RenderDivisionLevels")}, true, "subdivision"},
    {{BYTES("LayerElementHole:"), BYTES("\x10LayerElementHole")}, false, "the holes in polygons"},
    {{BYTES("SkinningType: \"DualQuaternion"), BYTES("SkinningTypeS\x0E\0\0\0DualQuaternion")},
     false,
     "dual quaternion skinning, in favour of linear"},
};

static bool has(const Contents *contents, const Omission *omission)
{
    for (size_t end = 0; find_next(contents, spelling_in(contents, omission->record), &end);) {
        if (!omission->is_off_at_zero || is_nonzero_at(contents, end)) {
            return true;
        }
    }
    return false;
}

void fbx_records_warn_of_omissions(const Contents *contents)
{
    for (size_t i = 0; i < COUNT_OF(OMISSIONS); i++) {
        if (has(contents, &OMISSIONS[i])) {
            log_warning("%s: ignored %s", contents->path, OMISSIONS[i].what);
        }
    }
}
