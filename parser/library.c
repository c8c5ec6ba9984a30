#include "parser/library.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "src/base/memory.h"
#include "src/base/path.h"

/* As seen from the program's folder, so that an installation can be moved: bin/, then build/. */
static const char *const PLACES[] = {"../share/render", "../examples"};

bool library_may_hold(const char *name)
{
    return strncmp(name, "lib/", 4) == 0 || strncmp(name, "lib\\", 4) == 0;
}

static char *find_from(const char *program)
{
    char *home = path_folder(program);
    char *found = NULL;
    for (size_t i = 0; !found && i < COUNT_OF(PLACES); i++) {
        char *place = path_join(home, PLACES[i]);
        char *lib = path_join(place, "lib");
        found = access(lib, F_OK) == 0 ? path_resolve(place) : NULL;
        release(lib);
        release(place);
    }
    release(home);
    return found;
}

char *library_find_folder(void)
{
    char *program = path_resolve("/proc/self/exe");
    char *folder = program ? find_from(program) : NULL;
    release(program);
    return folder;
}
