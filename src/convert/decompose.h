/* A matrix as the scale, rotate and translate that a person would have written. */
#pragma once

#include <stdbool.h>

typedef struct {
    double scale[3];
    double rotate[3];
    double translate[3];
} TransformParts;

/* False unless the compiler would make the very same transform of the parts. */
bool decompose_exactly(const double matrix[16], TransformParts *parts);

/* Copies the matrix, and turns -0 into 0 if that makes no difference either. */
void tidy_matrix(const double matrix[16], double tidied[16]);
