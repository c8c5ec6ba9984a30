/* The values that fill the braces in a job's outputs. A value must keep an output in its folder,
 * and of two jobs that would write one file, the later fails. */
#pragma once

#include "src/base/map.h"
#include "src/job/job.h"
#include "src/job/list/job_log.h"

/* Set the first two, and zero the rest. */
typedef struct {
    const Request *list;
    SceneOpener opener;
    Map owners; /* from the hash of a name to its job; names with "{job}" need no entry */
} Names;

/* Refuses an output that is the same for every job. */
bool names_check_vary(const Names *names, Error *error);

/* Gives the log's ticket its fields. A value that the line leaves out comes from the scene, which
 * is evaluated for it; but not for a job of another part, which only reserves what names it can. */
bool names_assign(Names *names, JobLog *log, bool is_of_this_part, Error *error);
