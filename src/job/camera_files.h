/* The transforms.json files among a job's outputs. One gathers cameras for as long as its name
 * stays the same: over the whole job, unless it has a place for the frame or the view. */
#pragma once

#include "src/job/frame.h"
#include "src/job/reports.h"
#include "src/output/transforms.h"

typedef struct {
    char *path; /* NULL until it has a camera */
    Transforms transforms;
} CameraOutput;

/* Set the first two, and zero the rest. */
typedef struct {
    const Request *request;
    Reports *reports;
    CameraOutput *outputs; /* parallel to the request's, once there is a frame */
} CameraFiles;

/* Finds out, before the frame is sampled, whether they can be saved; and gives them their rules. */
bool camera_files_plan(CameraFiles *files, const Frame *frame, Error *error);

/* Adds the cameras of the frame's range of views. */
bool camera_files_add(CameraFiles *files, const Frame *frame, Error *error);

bool camera_files_save(CameraFiles *files, Error *error);

void camera_files_free(CameraFiles *files);
