/* Reads back an EXR that this program wrote. Textures have their own reader, in src/import. */
#pragma once

#include <openexr.h>
#include <stdbool.h>

/* NULL if it cannot be read as an EXR. Close it with exr_finish. */
exr_context_t exr_input_open(const char *path);

/* Each gives `otherwise`, or NULL, if there is no such attribute of that type. */
const exr_attribute_t *exr_input_attribute(exr_context_t file, const char *name,
                                           exr_attribute_type_t type);
const char *exr_input_text(exr_context_t file, const char *name, const char *otherwise);
int exr_input_int(exr_context_t file, const char *name, int otherwise);
double exr_input_double(exr_context_t file, const char *name, double otherwise);

/* Whether it is scan lines, and the last of them is there. */
bool exr_input_is_whole(exr_context_t file, const char *path);

/* Decodes the chunk that begins at row `y` of the display window: a plane of floats for each
 * channel in turn. The caller releases them. NULL if it is damaged. Threads may share the file. */
float *exr_input_read_chunk(exr_context_t file, int y, exr_chunk_info_t *chunk);

/* An error handler, without which the library prints a message of its own beside ours. */
void exr_stay_silent(exr_const_context_t file, exr_result_t code, const char *message);
