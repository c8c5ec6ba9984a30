/* Evaluates a scene at the other times that motion blur and flow need. */
#pragma once

#include "parser/eval/evaluation.h"

/* Gives the description its timeline, in place of any other. `first` is the evaluation that made
 * its nodes. */
bool evaluate_keys(Program *program, const Evaluation *first, double shutter, Error *error);

/* For a scene that never reads `time`: warns if it asks for blur or flow. */
void warn_of_stillness(Description *description);
