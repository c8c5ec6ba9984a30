/* The transforms.json files among a job's outputs. They list the frames whose images are all
 * written. One gathers cameras over the whole job, unless its name has a place for the frame. */
#pragma once

#include "src/job/frame.h"
#include "src/job/reports.h"
#include "src/output/transforms.h"

typedef struct {
    char *path;
    Transforms transforms;
    size_t whole_count; /* of its cameras, those of frames that have ended well */
} CameraList;

/* One list; or one for each view, if the output's name has a place for that. */
typedef ARRAY(CameraList) CameraOutput;

/* Set the first two, and zero the rest. */
typedef struct {
    const Request *request;
    Reports *reports;
    CameraOutput *outputs; /* parallel to the request's, once there is a frame */
    ViewCursor cursor;
} CameraFiles;

bool camera_files_are_wanted(const Request *request);

/* Finds out, before the frame is sampled, whether they can be saved, and warns of cameras that they
 * cannot describe. It gives them their rules. */
bool camera_files_plan(CameraFiles *files, const Frame *frame, Error *error);

/* Adds the cameras of the frame's range of views, whose images must be written by now. */
bool camera_files_add(CameraFiles *files, const Frame *frame, Error *error);

bool camera_files_save(CameraFiles *files, Error *error);

void camera_files_free(CameraFiles *files);
