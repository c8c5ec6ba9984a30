/* Every option, once: its names, its line of --help, and what it does to the Options. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdio.h>

#include "src/cli/options.h"

typedef struct {
    char letter;          /* 0 if it has none */
    const char *name;     /* NULL if it has none */
    const char *argument; /* its name in --help; NULL for a switch, in brackets if optional */
    const char *help;
    bool (*apply)(Options *options, const char *argument); /* false if that is not valid */
    const char *expected; /* completes "--name takes ..." when it is not */
} Option;

enum { MAX_OPTIONS = 64 };

#define AN_IMAGE "a name that ends in .exr, .png, .jpg or .npz"

extern const Option OPTIONS[];
extern const size_t OPTION_COUNT;

bool option_suits_merge(const Option *option);
bool option_suits_conversion(const Option *option);

void print_help(FILE *stream);
