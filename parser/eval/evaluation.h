/* One frame's worth of a program: the nodes, and all else that evaluating it found. */
#pragma once

#include "parser/program.h"

/* The things that a scene has one of. */
typedef enum { SETUP_FILM, SETUP_CAMERA, SETUP_INTEGRATOR, SETUP_COUNT } SetupKind;

/* A zeroed one is empty. */
typedef struct {
    Arena arena;
    ARRAY(const Node *) nodes; /* while a group is open, its children lie on top of the scene's */
    const Node *setup[SETUP_COUNT];
    ARRAY(const char *) files;
    ARRAY(Param) params;
    bool reads_frame;
} Evaluation;

/* Fills an empty evaluation, which must be freed even after a failure. */
bool evaluate_program(Program *program, int frame, Evaluation *evaluation, Error *error);

void evaluation_free(Evaluation *evaluation);
