#include "src/base/shared_library.h"

#include <dlfcn.h>
#include <string.h>

bool shared_library_load(const SharedLibrary *library, void *functions, const char *path,
                         Error *error)
{
    void *handle = dlopen(library->soname, RTLD_LAZY | RTLD_LOCAL);
    bool is_loaded = handle != NULL;
    for (size_t i = 0; is_loaded && library->names[i]; i++) {
        void *function = dlsym(handle, library->names[i]);
        memcpy((char *)functions + i * sizeof function, &function, sizeof function);
        is_loaded = function != NULL;
    }
    return is_loaded || fail(error, STATUS_MACHINE, "%s: %s needs a library; install %s (%s)", path,
                             library->needed_for, library->to_install, dlerror());
}
