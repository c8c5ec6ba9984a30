/* A render_image. */
#pragma once

#include "src/job/result.h"

struct render_image {
    Result result;
};
