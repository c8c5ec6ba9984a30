/* The locale of scenes and messages: UTF-8 text and decimal points, whatever the caller's is. */
#pragma once

#include "src/base/runtime.h"

/* Switches the calling thread to it, until cleanup_pop(restore). */
void plain_locale_push(Cleanup *restore);
