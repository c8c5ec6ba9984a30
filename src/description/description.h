/* A scene description: the checked nodes of one frame, whatever made them. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

#include "src/base/error.h"
#include "src/description/node.h"

typedef struct Description Description;

typedef struct {
    const char *name;
    const char *value; /* as it would be given to -D */
} Param;

/* The shapes, groups, instances and lights at the top level, in order. */
NodeList description_nodes(const Description *description);

/* Whether the last evaluation used `frame` or `time`. If not, every frame has the same nodes. */
bool description_reads_frame(const Description *description);

/* Never NULL: a scene that has none gets a node with nothing set. */
const Node *description_film(const Description *description);
const Node *description_integrator(const Description *description);

/* Its `camera` or `views`; NULL if it has neither. It is placed exactly once: either it is the
 * child of a group that description_nodes leads to, or it stands at the top level. */
const Node *description_camera(const Description *description);

/* The cameras of its `views`, or else its one camera, or else none. */
NodeList description_cameras(const Description *description);

/* The files that the last evaluation ran, each once, the scene's own first. Standard input is not
 * among them. The strings last as long as the description. */
const char *const *description_files(const Description *description, size_t *count);

/* In the order of their declarations. */
const Param *description_params(const Description *description, size_t *count);

/* Has later evaluations record what the scene calls its nodes. A node may have several names, and a
 * name several nodes. */
void description_keep_names(Description *description);
NamedNodes description_names(const Description *description);

/* Shows the message at its place, sets the error to STATUS_BAD_SCENE with no message, and returns
 * false. A zeroed place stands for the scene as a whole. */
PRINTF_LIKE(4)
bool description_error(Description *description, Error *error, Place place, const char *format,
                       ...);

/* The same words at the same place are logged once a frame, however many loops repeat them. */
PRINTF_LIKE(3)
void description_warning(Description *description, Place place, const char *format, ...);

/* The path of the file that a property names, which must be set. It is looked for beside the file
 * that holds the string, then in each -I folder. The path lasts as long as the description, and
 * asking again is cheap. If there is no such file, fails as description_error does, and gives NULL.
 */
const char *description_find_file(Description *description, const Node *node, Property property,
                                  Error *error);
