/* The other renderers' formats, by suffix. */
#include "src/base/path.h"
#include "src/import/scene/mitsuba/mitsuba.h"
#include "src/import/scene/pbrt/pbrt.h"
#include "src/import/scene/translation.h"

static const struct {
    const char *suffix; /* ".gz" may follow */
    FrontEnd *front_end;
} formats[] = {
    {".pbrt", pbrt_import},
    {".xml", mitsuba_import},
};

FrontEnd *front_end_for(const char *path)
{
    for (size_t i = 0; i < COUNT_OF(formats); i++) {
        if (path_has_format(path, formats[i].suffix)) {
            return formats[i].front_end;
        }
    }
    return NULL;
}
