#include "src/base/path.h"

#include <ctype.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>

#include "src/base/memory.h"
#include "src/base/text.h"

const char *path_file_name(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

char *path_folder(const char *path)
{
    return format_text("%.*s", (int)(path_file_name(path) - path), path);
}

char *path_join(const char *folder, const char *name)
{
    if (name[0] == '/' || name[0] == '\\') {
        folder = "";
    }
    size_t length = strlen(folder);
    const char *separator = length > 0 && folder[length - 1] != '/' ? "/" : "";
    char *path = format_text("%s%s%s", folder, separator, name);
    for (char *c = path + length; *c; c++) {
        *c = *c == '\\' ? '/' : *c;
    }
    return path;
}

bool paths_name_one_file(const char *path, const char *other)
{
    struct stat a;
    struct stat b;
    return stat(path, &a) == 0 && stat(other, &b) == 0 && a.st_dev == b.st_dev &&
           a.st_ino == b.st_ino;
}

bool path_has_suffix(const char *path, const char *suffix)
{
    size_t length = strlen(path);
    size_t suffix_length = strlen(suffix);
    return length >= suffix_length && strcasecmp(path + length - suffix_length, suffix) == 0;
}

bool path_has_format(const char *path, const char *suffix)
{
    size_t length = strlen(path) - (path_has_suffix(path, ".gz") ? strlen(".gz") : 0);
    size_t suffix_length = strlen(suffix);
    return length >= suffix_length &&
           strncasecmp(path + length - suffix_length, suffix, suffix_length) == 0;
}

char *path_resolve(const char *path)
{
    char resolved[PATH_MAX];
    return realpath(path, resolved) ? format_text("%s", resolved) : NULL;
}

/* The absolute path, ending in '/', with links followed in as much of it as exists. */
static char *resolve_folder(const char *folder)
{
    char *head = format_text("%s%s", folder[0] == '/' ? "" : "./", folder);
    size_t length = strlen(head);
    char *missing = format_text("%s", head);
    char *resolved = path_resolve(head);
    while (!resolved && length > 1) {
        head[length - 1] = '\0';
        length = (size_t)(path_file_name(head) - head);
        head[length] = '\0';
        resolved = path_resolve(head);
    }
    bool is_root = !resolved || strcmp(resolved, "/") == 0;
    char *whole = format_text("%s/%s", is_root ? "" : resolved, missing + length);
    release(head);
    release(missing);
    release(resolved);
    return whole;
}

char *path_relative(const char *folder, const char *path)
{
    /* A name within the folder is kept, so that it still goes through any link there. */
    size_t length = strlen(folder);
    if (strncmp(path, folder, length) == 0 && path[length] != '/') {
        return format_text("%s", path + length);
    }
    char *own_folder = path_folder(path);
    char *from = resolve_folder(folder);
    char *to = resolve_folder(own_folder);
    size_t shared = 0;
    for (size_t i = 0; from[i] && from[i] == to[i]; i++) {
        shared = from[i] == '/' ? i + 1 : shared;
    }
    Text name = {0};
    for (const char *slash = strchr(from + shared, '/'); slash; slash = strchr(slash + 1, '/')) {
        text_append(&name, "../");
    }
    text_append(&name, "%s%s", to + shared, path_file_name(path));
    release(own_folder);
    release(from);
    release(to);
    return name.items;
}

char *percent_decode(const char *text, size_t *size)
{
    char *decoded = allocate(strlen(text) + 1, 1);
    *size = 0;
    for (const char *at = text; *at; at++) {
        if (at[0] == '%' && isxdigit((unsigned char)at[1]) && isxdigit((unsigned char)at[2])) {
            decoded[(*size)++] = (char)strtol((char[]){at[1], at[2], '\0'}, NULL, 16);
            at += 2;
        } else {
            decoded[(*size)++] = *at;
        }
    }
    return decoded;
}
