/* What an earlier run has left of a frame: its finished images, or a checkpoint. */
#pragma once

#include "src/job/frame.h"
#include "src/output/stored/checkpoint.h"
#include "src/render/renderer.h"

/* Whether --resume finds the frame's archives finished. If not, they need every view. */
bool resume_skips_archives(Frame *frame, const Request *request);

/* Whether --resume, with frames, jobs or views, may pass over the frame's range of views, since all
 * their images are there already. If so, a checkpoint that outlived them is removed. */
bool resume_skips_frame(Frame *frame, const Request *request);

/* With --resume, opens the frame's checkpoint if it has one, and refuses one that it cannot go on
 * from. Without, warns of one and leaves `checkpoint` zeroed. Close it even after a failure. */
bool resume_find_checkpoint(Checkpoint *checkpoint, Frame *frame, const Request *request,
                            Error *error);

/* Gives the checkpoint's samples to a renderer that has loaded the frame. Accepts a zeroed one. */
bool resume_restore(const Checkpoint *checkpoint, Frame *frame, Renderer *renderer, Error *error);
