/* An image's path, which may have places for the frame's number, the view's, and a job's values. It
 * is filled in one pass and never used as a format, so the rest of it, and every value, stays text.
 */
#pragma once

#include <stdbool.h>
#include <stddef.h>

/* "{name}" stands for the value. */
typedef struct {
    const char *name;
    const char *value;
} NameField;

typedef struct {
    const NameField *items;
    size_t count;
} NameFields;

/* A name with only `path` set is all text. */
typedef struct {
    const char *path;
    int marker_start; /* the bytes that the frame's number replaces */
    int marker_length;
    int digits; /* at least this many, padded with zeros */
    bool reads_braces;
    NameFields fields; /* a job's; braces around any other name stay text */
} OutputName;

/* For a scene without views, where "{view}" is not a view's number. */
enum { NO_VIEW = -1 };

/* The frame's marker is the last "%04d" (of any width to 9) in the file's own name; failing that,
 * if `with_hashes`, the last run of '#' there. */
OutputName output_name_parse(const char *path, bool with_hashes);

bool output_name_has_frame(const OutputName *name);

/* Whether "{view}" is in it. That means the view's number only if the scene has views. */
bool output_name_has_view(const OutputName *name);

/* Finds the next name in braces at or after *cursor, moves the cursor to its first letter, and
 * gives its length; 0 if there is none. */
size_t output_name_find_field(const char **cursor);

/* The caller releases each of these. `view` may be NO_VIEW. */
char *output_name_for_view(const OutputName *name, int frame, int view);
char *output_name_for_frame(const OutputName *name, int frame);
