#include "src/compile/motion/camera_keys.h"

#include <float.h>

#include "src/compile/motion/blend.h"
#include "src/compile/motion/node_motion.h"
#include "src/compile/view/camera.h"

typedef struct {
    Compiler *compiler;
    const Node *node;
    const NodeKeys *keys;            /* NULL if only the groups around it move */
    const AnimatedTransform *matrix; /* NULL unless its `matrix` changes */
} MovingCamera;

/* Its properties are interpolated, and not its pose, so that it stays on what it looks at. */
static Node *node_at(const MovingCamera *moving, Moment moment)
{
    KeySpan span = span_at(description_timeline(moving->compiler->description), moment);
    const Node *const *keys = moving->keys->nodes + span.key;
    double matrix[16] = {[15] = 1};
    if (moving->matrix) {
        memcpy(matrix, animated_at(moving->matrix, NULL, moment).m, sizeof(Transform));
    }
    return node_between(keys[0], keys[span.fraction > 0 ? 1 : 0], span.fraction,
                        moving->matrix ? matrix : NULL);
}

static bool append_key(const MovingCamera *moving, Moment moment)
{
    Compiler *compiler = moving->compiler;
    Transform parent = compiler->camera_parent;
    Node *posed = moving->keys ? node_at(moving, moment) : NULL;
    Viewpoint viewpoint = {0};
    compiler->camera_parent = animated_at(compiler->camera_motion, &parent, moment);
    bool is_good = compile_camera(compiler, posed ? posed : moving->node, &viewpoint);
    compiler->camera_parent = parent;
    release(posed);
    array_push(&compiler->scene->camera_keys, viewpoint.camera);
    return is_good;
}

static bool append_shutter_keys(const MovingCamera *moving, const Camera *camera)
{
    moving->compiler->scene->camera_keys.count = camera->first_key;
    for (uint32_t key = 0; key <= camera->segments; key++) {
        if (!append_key(moving, shutter_moment((double)key / camera->segments))) {
            return false;
        }
    }
    return true;
}

static Transform orientation_of(const Camera *camera)
{
    Basis axes = camera->axes;
    return transform_from_axes(widened(axes.x), widened(axes.y), widened(axes.z), (Double3){0});
}

/* In radians, over the whole shutter, at its fastest. */
static double turn_of_keys(const Camera *keys, uint32_t segments)
{
    double turn = 0;
    for (uint32_t key = 0; key < segments; key++) {
        Transform from = orientation_of(&keys[key]);
        Transform to = orientation_of(&keys[key + 1]);
        turn = fmax(turn, segments * turn_between(&from, &to));
    }
    return turn;
}

static bool add_shutter_keys(const MovingCamera *moving, Camera *camera)
{
    Compiler *compiler = moving->compiler;
    const Timeline *timeline = description_timeline(compiler->description);
    camera->first_key = (uint32_t)compiler->scene->camera_keys.count;
    camera->segments = max_word(timeline->segments, animated_segments(compiler->camera_motion));
    if (!append_shutter_keys(moving, camera)) {
        return false;
    }
    uint32_t segments = camera->segments;
    /* Rays are clipped only if the camera itself has a near plane. */
    for (uint32_t key = 0; key <= segments && camera->near == 0.0f; key++) {
        const Camera *later = &compiler->scene->camera_keys.items[camera->first_key + key];
        camera->near = later->near > 0.0f ? FLT_MIN : 0.0f;
    }
    double turn = turn_of_keys(compiler->scene->camera_keys.items + camera->first_key, segments);
    camera->segments = segments_for_turn(turn, segments);
    return camera->segments == segments || append_shutter_keys(moving, camera);
}

bool add_camera_keys(Compiler *compiler, const Node *node, Camera *camera)
{
    const Timeline *timeline = description_timeline(compiler->description);
    if (!node) {
        if (timeline->has_flow) {
            description_warning(compiler->description, (Place){0},
                                "the flow takes the camera to be still, but the default one frames "
                                "each frame anew; give the scene a camera");
        }
        return true;
    }
    MovingCamera moving = {compiler, node, description_keys(compiler->description, node),
                           own_motion(compiler, node)};
    if (!moving.keys && !compiler->camera_motion) {
        return true;
    }
    bool blurs = timeline->segments > 0 && node_number(node, PROP_SHUTTER) == timeline->shutter;
    if (blurs && !add_shutter_keys(&moving, camera)) {
        return false;
    }
    if (!timeline->has_flow) {
        return true;
    }
    camera->has_flow_keys = true;
    camera->first_flow_key = (uint32_t)compiler->scene->camera_keys.count;
    return append_key(&moving, flow_moment(0)) && append_key(&moving, flow_moment(1));
}
