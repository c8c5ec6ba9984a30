#include "src/import/companion.h"

#include <limits.h>

#include "src/base/memory.h"
#include "src/base/path.h"

char *companion_find(FileRecords *sources, const char *owner, Word name)
{
    if (name.length >= 2 && name.start[0] == '"' && name.start[name.length - 1] == '"') {
        name = (Word){name.start + 1, name.length - 2};
    }
    if (name.length >= PATH_MAX) {
        return NULL;
    }
    char *folder = path_folder(owner);
    char *text = word_copy(name);
    char *path = file_records_search(sources, folder, text);
    release(text);
    release(folder);
    return path;
}
