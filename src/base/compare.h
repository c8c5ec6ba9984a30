/* Comparisons for qsort. */
#pragma once

/* For floats, and for records that begin with one. */
static inline int compare_floats(const void *a, const void *b)
{
    float x = *(const float *)a;
    float y = *(const float *)b;
    return (x > y) - (x < y);
}
