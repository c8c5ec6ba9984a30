#include "src/job/output_name.h"

#include <string.h>

#include "src/base/memory.h"
#include "src/base/path.h"

static void find_percent_marker(OutputName *name)
{
    for (const char *c = path_file_name(name->path); *c; c++) {
        if (c[0] == '%' && c[1] == '0' && c[2] >= '1' && c[2] <= '9' && c[3] == 'd') {
            name->marker_start = (int)(c - name->path);
            name->marker_length = 4;
            name->digits = c[2] - '0';
        }
    }
}

static void find_hash_marker(OutputName *name)
{
    const char *run = strchr(path_file_name(name->path), '#');
    while (run) {
        name->marker_start = (int)(run - name->path);
        name->marker_length = (int)strspn(run, "#");
        name->digits = name->marker_length;
        run = strchr(run + name->marker_length, '#');
    }
}

OutputName output_name_parse(const char *path, bool with_hashes)
{
    OutputName name = {.path = path};
    find_percent_marker(&name);
    if (with_hashes && !output_name_has_frame(&name)) {
        find_hash_marker(&name);
    }
    return name;
}

bool output_name_has_frame(const OutputName *name)
{
    return name->marker_length > 0;
}

char *output_name_for_frame(const OutputName *name, int frame)
{
    if (!output_name_has_frame(name)) {
        return format_text("%s", name->path);
    }
    return format_text("%.*s%0*d%s", name->marker_start, name->path, name->digits, frame,
                       name->path + name->marker_start + name->marker_length);
}
