#include "src/import/path_search.h"

#include <ctype.h>
#include <dirent.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "src/base/memory.h"
#include "src/base/path.h"
#include "src/base/runtime.h"

static char *index_key(const char *folder, const char *name)
{
    char *key = format_text("%s%s", folder, name);
    for (char *c = key + strlen(folder); *c; c++) {
        *c = (char)tolower((unsigned char)*c);
    }
    return key;
}

/* Of several spellings the first in byte order counts, since a folder's own order differs between
 * machines. */
static void add_name(FolderIndex *index, const char *folder, const char *name)
{
    char *key = index_key(folder, name);
    uint32_t rival = 0;
    if (!map_find(&index->name_by_lower, key, strlen(key), &rival) ||
        strcmp(name, index->names.items[rival]) < 0) {
        map_put(&index->name_by_lower, key, strlen(key), (uint32_t)index->names.count);
        array_push(&index->names, format_text("%s", name));
    }
    release(key);
}

static void close_folder(void *listing)
{
    closedir(listing);
}

static void list_once(FolderIndex *index, const char *folder)
{
    bool is_new = map_add(&index->listed, folder, strlen(folder));
    DIR *listing = is_new ? opendir(*folder ? folder : ".") : NULL;
    if (!listing) {
        return;
    }
    Cleanup cleanup;
    cleanup_push(&cleanup, close_folder, listing);
    for (const struct dirent *entry = readdir(listing); entry; entry = readdir(listing)) {
        add_name(index, folder, entry->d_name);
    }
    cleanup_pop(&cleanup);
}

/* Rewrites the path's last part as its folder spells it. */
static bool respell_last_part(FolderIndex *index, char *path)
{
    if (access(path, F_OK) == 0) {
        return true;
    }
    char *folder = path_folder(path);
    char *part = path + strlen(folder);
    list_once(index, folder);
    char *key = index_key(folder, part);
    uint32_t name = 0;
    bool found = map_find(&index->name_by_lower, key, strlen(key), &name);
    if (found) {
        memcpy(part, index->names.items[name], strlen(part));
    }
    release(key);
    release(folder);
    return found;
}

static bool respell(FolderIndex *index, char *path)
{
    if (access(path, F_OK) == 0) {
        return true;
    }
    for (char *slash = strchr(path + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        bool found = respell_last_part(index, path);
        *slash = '/';
        if (!found) {
            return false;
        }
    }
    return respell_last_part(index, path);
}

static char *find_in(FolderIndex *index, const char *folder, const char *name)
{
    char *path = path_join(folder, name);
    struct stat status;
    if (respell(index, path) && stat(path, &status) == 0 && S_ISREG(status.st_mode)) {
        return path;
    }
    release(path);
    return NULL;
}

char *path_search(FolderIndex *index, const char *folder, const char *name)
{
    char *path = NULL;
    for (const char *tail = name; *tail && !path; tail += strspn(tail, "/\\")) {
        path = find_in(index, folder, tail);
        tail += strcspn(tail, "/\\");
    }
    return path;
}

void folder_index_free(FolderIndex *index)
{
    for (size_t i = 0; i < index->names.count; i++) {
        release(index->names.items[i]);
    }
    array_free(&index->names);
    map_free(&index->name_by_lower);
    map_free(&index->listed);
}
