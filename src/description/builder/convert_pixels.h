/* The value of an image's `pixels`: packed by a call of the library, or written out as lists. */
#pragma once

#include "src/description/builder/builder.h"

/* Checks, copies and hashes them. The value is VALUE_PIXELS, or a list that is not empty. */
bool convert_pixels(Builder *builder, Value value, Setting *setting);
