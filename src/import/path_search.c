#include "src/import/path_search.h"

#include <dirent.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>
#include <unistd.h>

#include "src/base/memory.h"
#include "src/base/path.h"

/* Rewrites the path's last part as its folder spells it. Of several spellings it takes the first in
 * byte order, since a folder's own order differs between machines. */
static bool respell_last_part(char *path)
{
    if (access(path, F_OK) == 0) {
        return true;
    }
    char *folder_path = path_folder(path);
    char *part = path + strlen(folder_path);
    DIR *folder = opendir(*folder_path ? folder_path : ".");
    release(folder_path);
    if (!folder) {
        return false;
    }
    bool found = false;
    for (const struct dirent *entry = readdir(folder); entry; entry = readdir(folder)) {
        if (strcasecmp(entry->d_name, part) == 0 && (!found || strcmp(entry->d_name, part) < 0)) {
            memcpy(part, entry->d_name, strlen(part) + 1);
            found = true;
        }
    }
    closedir(folder);
    return found;
}

static bool respell(char *path)
{
    if (access(path, F_OK) == 0) {
        return true;
    }
    for (char *slash = strchr(path + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        bool found = respell_last_part(path);
        *slash = '/';
        if (!found) {
            return false;
        }
    }
    return respell_last_part(path);
}

static char *find_in(const char *folder, const char *name)
{
    char *path = path_join(folder, name);
    struct stat status;
    if (respell(path) && stat(path, &status) == 0 && S_ISREG(status.st_mode)) {
        return path;
    }
    release(path);
    return NULL;
}

char *path_search(const char *folder, const char *name)
{
    char *path = NULL;
    for (const char *tail = name; *tail && !path; tail += strspn(tail, "/\\")) {
        path = find_in(folder, tail);
        tail += strcspn(tail, "/\\");
    }
    return path;
}
