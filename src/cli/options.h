/* The command line, read and checked. The options themselves are listed in options_table.c. */
#pragma once

#include <stdbool.h>

#include "src/base/error.h"
#include "src/base/log.h"
#include "src/job/request.h"

typedef enum {
    ACTION_RENDER,
    ACTION_MERGE,
    ACTION_DESCRIBE,
    ACTION_LIST_DEVICES,
    ACTION_HELP,
    ACTION_VERSION,
} Action;

/* It refers to the strings of argv. */
typedef struct {
    Action action;
    LogLevel log_level;
    Request request;            /* for ACTION_RENDER and ACTION_MERGE */
    const char *described_node; /* for ACTION_DESCRIBE; NULL is all of them */
    char scene_option[32];      /* one that was given and that a merge cannot take, or "" */
    char *default_output;
} Options;

/* The options must be freed even after a failure. */
bool options_parse(Options *options, int argc, char **argv, Error *error);

void options_free(Options *options);
