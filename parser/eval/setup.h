/* Choosing the scene's one film, one camera and one integrator. */
#pragma once

#include "parser/eval/evaluation.h"
#include "parser/eval/value.h"

/* Who offers a node to a file. An earlier rank replaces a later one. */
typedef enum {
    RANK_OWN,      /* the file places it, and it is written there */
    RANK_BORROWED, /* the file places it, but it is written elsewhere, as in a library's function */
    RANK_INCLUDED, /* a file that it includes places it */
    RANK_COUNT
} Rank;

/* Two offers of one rank are an error, unless a better one replaces both. */
typedef struct {
    const Node *first;
    const Node *second;
} Offers;

/* One running of one file. */
typedef struct FileRun {
    struct FileRun *includer;
    const Source *source;
    Offers offers[SETUP_COUNT][RANK_COUNT];
} FileRun;

/* SETUP_COUNT for any other class. */
SetupKind setup_kind(NodeClass class);

/* Offers each film, camera and integrator that placing this node in the scene brings. */
void offer_setup(Evaluator *evaluator, Span span, const Node *node);

/* Hands the file's choices to its includer, or to the result if it has none. */
void finish_setup(Evaluator *evaluator, const FileRun *run);
