/* What the `id` and `part` AOVs show. Labels are kept apart from the surfaces, so that instances
 * with different labels still share theirs, and asking for labels changes nothing that is traced.
 */
#pragma once

#include "kernels/math/scalar.h"

/* A float holds every whole number up to this. */
enum { MAX_LABEL = 1 << 24 };

/* Either may be NONE, which leaves it to what lies around. */
typedef struct {
    uint32_t id;
    uint32_t part;
} Label;

typedef struct {
    Label label;
    uint32_t first_part; /* among the triangle_parts; NONE if its triangles are all of one part */
} SurfaceLabel;

/* They are NULL unless the film has one of those AOVs. */
typedef struct {
    const Label *instances;       /* parallel to the scene's */
    const SurfaceLabel *surfaces; /* likewise */
    const uint32_t *triangle_parts;
} SceneLabels;

DEVICE Label no_label(void)
{
    Label none = {NONE, NONE};
    return none;
}

DEVICE Label inherit_label(Label outer, Label inner)
{
    Label label = {inner.id != NONE ? inner.id : outer.id,
                   inner.part != NONE ? inner.part : outer.part};
    return label;
}
