/* Evaluating a program for one frame. */
#pragma once

#include "parser/program.h"

typedef struct {
    int frame;
    double time;
    bool is_silent; /* `print` shows nothing */

    /* What it turned out to do. */
    bool reads_time;
    uint64_t steps;
} Evaluation;

/* Fills the program's description, which must be empty. */
bool evaluate_program(Program *program, Evaluation *evaluation, Error *error);
