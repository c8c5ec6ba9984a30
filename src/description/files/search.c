#include "src/description/files/search.h"

#include <string.h>
#include <sys/stat.h>

#include "src/base/path.h"
#include "src/description/files/library.h"

/* The folders in which one name is looked for. */
typedef struct {
    const char *first;
    const char *const *middle;
    size_t middle_count;
    const char *last; /* NULL if there is none */
} SearchPath;

static SearchPath search_path(FileSearch *search, const char *own_folder, const char *name)
{
    if (library_may_hold(name) && !search->has_sought_library) {
        search->library_folder = library_find_folder();
        search->has_sought_library = true;
    }
    return (SearchPath){own_folder, search->folders.items, search->folders.count,
                        library_may_hold(name) ? search->library_folder : NULL};
}

/* NULL past the end. */
static const char *folder_at(const SearchPath *folders, size_t index)
{
    if (index <= folders->middle_count) {
        return index == 0 ? folders->first : folders->middle[index - 1];
    }
    return index == folders->middle_count + 1 ? folders->last : NULL;
}

static bool is_file(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && !S_ISDIR(status.st_mode);
}

static char *first_match(const SearchPath *folders, const char *name)
{
    for (size_t i = 0; folder_at(folders, i); i++) {
        char *path = path_join(folder_at(folders, i), name);
        if (is_file(path)) {
            return path;
        }
        release(path);
    }
    return NULL;
}

static void report_missing(Diagnostics *diagnostics, const SearchPath *folders, const char *name,
                           Place place)
{
    error_at(diagnostics, place, "cannot find '%s'", name);
    bool is_absolute = name[0] == '/' || name[0] == '\\';
    for (size_t i = 0; !is_absolute && folder_at(folders, i); i++) {
        const char *folder = folder_at(folders, i);
        hint_at(diagnostics, place.span, "looked in %s", folder[0] ? folder : "the current folder");
    }
}

const char *search_file(FileSearch *search, Diagnostics *diagnostics, uint32_t source,
                        const char *name, Place place)
{
    char *key = format_text("%u %s", source, name);
    uint32_t index = 0;
    if (map_find(&search->found_by_name, key, strlen(key), &index)) {
        release(key);
        return search->found_paths.items[index];
    }
    const char *own_folder = source == NO_SOURCE ? "" : diagnostics->sources->items[source]->folder;
    SearchPath folders = search_path(search, own_folder, name);
    /* A name that a program gives is first taken as it is, backslashes and all. */
    bool is_literal = source == NO_SOURCE && is_file(name);
    char *path = is_literal ? format_text("%s", name) : first_match(&folders, name);
    if (path) {
        map_put(&search->found_by_name, key, strlen(key), (uint32_t)search->found_paths.count);
        array_push(&search->found_paths, path);
    } else {
        report_missing(diagnostics, &folders, name, place);
    }
    release(key);
    return path;
}

void search_free(FileSearch *search)
{
    for (size_t i = 0; i < search->found_paths.count; i++) {
        release(search->found_paths.items[i]);
    }
    array_free(&search->found_paths);
    array_free(&search->folders);
    map_free(&search->found_by_name);
    release(search->library_folder);
}
