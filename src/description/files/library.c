#include "src/description/files/library.h"

#include <dlfcn.h>
#include <limits.h>
#include <link.h>
#include <string.h>
#include <unistd.h>

#include "src/base/memory.h"
#include "src/base/path.h"

/* Relative to the folder of the object that holds this code, so that an installation can be moved:
 * from bin/ or lib/, from build/, and from a folder one deeper, such as lib/x86_64-linux-gnu/. */
static const char *const PLACES[] = {"../share/render", "../examples", "../../share/render",
                                     "../../examples"};

bool library_may_hold(const char *name)
{
    return strncmp(name, "lib/", 4) == 0 || strncmp(name, "lib\\", 4) == 0;
}

static char *find_from(const char *object)
{
    char *home = path_folder(object);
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

/* The real path of the program or shared library that holds this code, or NULL. */
static char *find_own_object(void)
{
    Dl_info symbol;
    struct link_map *object = NULL;
    if (!dladdr1(PLACES, &symbol, (void **)&object, RTLD_DL_LINKMAP) || !object->l_name[0]) {
        return path_resolve("/proc/self/exe"); /* the main program's entry has no name */
    }
    /* A relative name is from the folder that was current at loading, which the origin records. */
    char origin[PATH_MAX];
    if (object->l_name[0] == '/' || dlinfo(object, RTLD_DI_ORIGIN, origin) != 0) {
        return path_resolve(object->l_name);
    }
    char *path = path_join(origin, path_file_name(object->l_name));
    char *resolved = path_resolve(path);
    release(path);
    return resolved;
}

char *library_find_folder(void)
{
    char *object = find_own_object();
    char *folder = object ? find_from(object) : NULL;
    release(object);
    return folder;
}
