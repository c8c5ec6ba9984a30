/* What is known of one frame, apart from its pixels. It refers to neither the description nor the
 * scene, so it can be written while the next frame replaces them.
 *
 * A frame with more views than share a film is rendered in several goes, and each has one of these.
 */
#pragma once

#include "src/base/arena.h"
#include "src/base/array.h"
#include "src/compile/scene.h"
#include "src/description/description.h"
#include "src/device/device.h"
#include "src/job/input_hasher.h"
#include "src/job/request.h"
#include "src/job/view_range.h"
#include "src/output/image.h"
#include "src/output/stats.h"

typedef struct {
    int number;
    double started;        /* as clock_seconds() tells it */
    double seconds_before; /* that its earlier views took */
    ViewRange views;
    bool has_views;               /* the scene has, so outputs may number them */
    ARRAY(Viewpoint) viewpoints;  /* of those in the range */
    ARRAY(const char *) outputs;  /* as many images for each, one view after another */
    ARRAY(const char *) archives; /* files that take every view of the frame */
    bool writes_archives;         /* it has some, and an earlier run has not finished them */
    ARRAY(const char *) inputs;   /* the files that it is made from, but for the scene's own */
    FilmSettings film;
    uint32_t first_sample; /* these two are the film's, or a shard's share of them */
    uint32_t sample_count;
    Image image;         /* without its film and its camera */
    InputHasher *hasher; /* until the image's fingerprint is complete */

    const char *checkpoint;   /* NULL if the frame has no outputs */
    bool has_checkpoint;      /* there is one on the disk, or on its way there */
    uint32_t samples_to_beat; /* in a checkpoint that was not resumed; fewer do not replace it */

    FrameStats stats;
    Arena strings;
} Frame;

/* Starts the frame's clock. */
Frame frame_begin(int number, InputHasher *hasher);

/* Copies what the outputs say of the scene, and of the views that its film holds. */
void frame_record_scene(Frame *frame, const Request *request, const Description *description,
                        const Scene *scene);

/* That of a view, counted among all the frame's. Waits, if need be, for the inputs to be hashed. */
Fingerprint frame_fingerprint(Frame *frame, uint32_t view);

/* The image of one of those in the range. The inputs must have been hashed. */
Image frame_image(const Frame *frame, uint32_t view, const Film *film);

/* On the clock, since its first view was begun. */
double frame_seconds(const Frame *frame);

/* Refuses a shard that this film cannot have. */
bool frame_check_shard(const Frame *frame, Error *error);

/* Copies what the outputs say of the device, which must outlive the frame. */
void frame_record_device(Frame *frame, const Device *device);

void frame_free(Frame *frame);
