/* OpenEXR's `write_fn`, for a context whose `user_data` is a StagedFile. */
#pragma once

#include <openexr.h>

#include "src/output/staged_file.h"

static inline int64_t exr_write_staged(exr_const_context_t context, void *file, const void *bytes,
                                       uint64_t size, uint64_t offset,
                                       exr_stream_error_func_ptr_t on_error)
{
    (void)context;
    (void)on_error;
    staged_file_seek(file, offset);
    staged_file_write(file, bytes, size);
    return (int64_t)size;
}
