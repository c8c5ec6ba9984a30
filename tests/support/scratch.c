#include "tests/support/scratch.h"

#include <criterion/criterion.h>
#include <dirent.h>
#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "src/base/arena.h"
#include "src/base/memory.h"

static Arena strings;
static char *root;

static char *keep(char *text)
{
    char *kept = arena_text(&strings, text, strlen(text));
    release(text);
    return kept;
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *walk)
{
    (void)status;
    (void)kind;
    (void)walk;
    return remove(path);
}

static void remove_root(void)
{
    nftw(root, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
}

const char *scratch_folder(void)
{
    if (!root) {
        root = keep(format_text("%s/render-test-XXXXXX", P_tmpdir));
        cr_assert_not_null(mkdtemp(root), "cannot make %s", root);
        atexit(remove_root);
    }
    return root;
}

const char *scratch_path(const char *name)
{
    return keep(format_text("%s/%s", scratch_folder(), name));
}

const char *scratch_write(const char *name, const char *text)
{
    return scratch_write_bytes(name, text, strlen(text));
}

const char *scratch_write_bytes(const char *name, const void *bytes, size_t size)
{
    for (const char *slash = strchr(name, '/'); slash; slash = strchr(slash + 1, '/')) {
        mkdir(scratch_path(arena_text(&strings, name, slash - name)), 0777);
    }
    const char *path = scratch_path(name);
    FILE *file = fopen(path, "wb");
    cr_assert_not_null(file, "cannot write %s", path);
    cr_assert_eq(fwrite(bytes, 1, size, file), size);
    cr_assert_eq(fclose(file), 0);
    return path;
}

const char *scratch_read(const char *name, size_t *size)
{
    FILE *file = fopen(scratch_path(name), "rb");
    cr_assert_not_null(file, "cannot read %s", name);
    struct stat status;
    cr_assert_eq(fstat(fileno(file), &status), 0);
    char *bytes = arena_allocate(&strings, status.st_size + 1);
    size_t count = fread(bytes, 1, status.st_size, file);
    fclose(file);
    if (size) {
        *size = count;
    }
    return bytes;
}

bool scratch_exists(const char *name)
{
    return access(scratch_path(name), F_OK) == 0;
}

bool scratch_files_equal(const char *name, const char *other_name)
{
    size_t size = 0;
    size_t other_size = 0;
    const char *bytes = scratch_read(name, &size);
    const char *other_bytes = scratch_read(other_name, &other_size);
    return size == other_size && memcmp(bytes, other_bytes, size) == 0;
}

static int is_child(const struct dirent *entry)
{
    return strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0;
}

const char *scratch_list(const char *folder)
{
    struct dirent **entries = NULL;
    int count = scandir(scratch_path(folder), &entries, is_child, alphasort);
    cr_assert_geq(count, 0, "cannot list %s", folder);
    const char *list = "";
    for (int i = 0; i < count; i++) {
        list = keep(format_text("%s%s%s", list, i > 0 ? " " : "", entries[i]->d_name));
        free(entries[i]);
    }
    free(entries);
    return list;
}
