#include "src/base/path.h"

#include <ctype.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>

#include "src/base/memory.h"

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
