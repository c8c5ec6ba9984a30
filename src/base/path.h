/* File names. Each function that returns `char *` gives a new string; the caller releases it. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

/* The part after the last '/'. */
const char *path_file_name(const char *path);

/* The part up to and including the last '/', which is "" for a bare name. */
char *path_folder(const char *path);

/* Where `name`, as written in a file, lies when seen from `folder`. A '\' in the name separates
 * folders, and an absolute name ignores the folder. */
char *path_join(const char *folder, const char *name);

/* Whether both lead to the same file, which exists. */
bool paths_name_one_file(const char *path, const char *other);

/* Whether the path ends in `suffix`, such as ".obj", in any letter case. */
bool path_has_suffix(const char *path, const char *suffix);

/* The same, where ".gz" may follow the suffix. */
bool path_has_format(const char *path, const char *suffix);

/* The absolute path, with every link followed. NULL if there is no such file. */
char *path_resolve(const char *path);

/* The name by which `path` is found from `folder`, which exists and is as path_folder gives it. */
char *path_relative(const char *folder, const char *path);

/* Undoes a URI's escapes, in a new, terminated string. A '%' that starts no escape stays. */
char *percent_decode(const char *text, size_t *size);
