/* The command line, read and checked. The options themselves are listed in options_table.c. */
#pragma once

#include <limits.h>
#include <render.h>

typedef enum {
    ACTION_RENDER,
    ACTION_CONVERT,
    ACTION_MERGE,
    ACTION_DESCRIBE,
    ACTION_LIST_DEVICES,
    ACTION_HELP,
    ACTION_VERSION,
} Action;

typedef struct {
    const char **items;
    size_t count;
} Strings;

/* It refers to the strings of argv, and must not move. */
typedef struct {
    Action action;
    render_message_kind last_shown; /* the most verbose kind of message that is shown */
    render_config config;           /* but for its callbacks */
    render_options render;
    render_files files;
    bool check_only;
    const char *described_node; /* as --describe=NODE; it joins the operands */
    Strings operands;           /* the scene, the shards, or the node type to describe */
    Strings outputs;
    Strings definitions;
    Strings search_folders;
    render_frames *frames;
    char scene_option[32];  /* one that was given and that a merge cannot take, or "" */
    char render_option[32]; /* likewise for a conversion */
    char default_output[PATH_MAX];
} Options;

/* Says what is wrong if it fails. The options must be freed even then. */
render_status options_parse(Options *options, int argc, char **argv);

void options_free(Options *options);

/* Each list has room for every word of the command line, and ends with NULL. */
static inline void strings_add(Strings *strings, const char *text)
{
    strings->items[strings->count++] = text;
}
