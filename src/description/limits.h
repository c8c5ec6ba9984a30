/* What stops a runaway scene with a message before it exhausts the machine. Each limit lies well
 * above real use, and is stated in man/scn.5. */
#pragma once

enum {
    LIMIT_TEXT_BYTES = 1 << 30, /* all sources together */
    LIMIT_DEPTH = 4096,         /* brackets; calls and includes; nodes within nodes */
    LIMIT_LEVELS = 50000,       /* unfinished expressions and statements, through all calls */
    LIMIT_ITEMS = 50000000,     /* in one list, or bytes in one string */
    LIMIT_NODES = 25000000,     /* made in one frame; and placed, in the scene and open groups */
    LIMIT_NAMES = 10000000,     /* defined at one time */
    LIMIT_STEPS = 1000000000,   /* in one frame; a step is about one operation */
    LIMIT_VALUE_MIB = 3072,     /* of nodes, lists and strings */
    LIMIT_ERRORS = 20,          /* shown for one file */
};

/* For a property's numbers. Single precision holds this with room for sums. */
#define LIMIT_MAGNITUDE 1e30
