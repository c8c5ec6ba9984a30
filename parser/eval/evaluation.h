/* Evaluating a program for one frame. */
#pragma once

#include "parser/program.h"

/* Fills the program's description, which must be empty. */
bool evaluate_program(Program *program, int frame, Error *error);
