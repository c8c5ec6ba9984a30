/* What is known of one frame, apart from its pixels. It refers to neither the description nor the
 * scene, so it can be written while the next frame replaces them. */
#pragma once

#include "src/base/arena.h"
#include "src/base/array.h"
#include "src/compile/scene.h"
#include "src/description/description.h"
#include "src/device/device.h"
#include "src/job/input_hasher.h"
#include "src/job/request.h"
#include "src/output/image.h"
#include "src/output/stats.h"

typedef struct {
    int number;
    double started; /* as clock_seconds() tells it */
    ARRAY(const char *) outputs;
    ARRAY(const char *) inputs; /* the files that it is made from, but for the scene's own */
    FilmSettings film;
    uint32_t first_sample; /* these two are the film's, or a shard's share of them */
    uint32_t sample_count;
    Image image;         /* without its film */
    InputHasher *hasher; /* until the image's fingerprint is complete */

    const char *checkpoint;   /* NULL if the frame has no outputs */
    bool has_checkpoint;      /* there is one on the disk, or on its way there */
    uint32_t samples_to_beat; /* in a checkpoint that was not resumed; fewer do not replace it */

    FrameStats stats;
    Arena strings;
} Frame;

/* Starts the frame's clock, and names its outputs. */
Frame frame_begin(const Request *request, int number, InputHasher *hasher);

/* Copies what the outputs say of the scene. */
void frame_record_scene(Frame *frame, const Request *request, const Description *description,
                        const Scene *scene);

/* Waits, if need be, for the inputs to be hashed. */
const Fingerprint *frame_fingerprint(Frame *frame);

/* Refuses a shard that this film cannot have. */
bool frame_check_shard(const Frame *frame, Error *error);

/* Copies what the outputs say of the device, which must outlive the frame. */
void frame_record_device(Frame *frame, const Device *device);

/* Refuses to write any file over one that the frame reads. */
bool frame_check_overwrites(const Frame *frame, const Request *request, Error *error);

void frame_free(Frame *frame);
