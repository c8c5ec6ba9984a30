/* A record that a job was finished, so that --resume can pass over it without loading its assets.
 *
 * It lists the job's inputs and outputs, with a hash of their sizes, times and inodes, and another
 * of the params and options. It is an extended attribute of the job's first file, so it leaves no
 * file of its own. It is only a shortcut: a job without a valid one is judged by its fingerprints.
 */
#pragma once

#include <time.h>

#include "src/base/text.h"
#include "src/job/job.h"

struct Receipt {
    uint64_t key; /* 0 if the job can have no receipt */
    struct timespec started;
    Text entries;         /* each a letter that says its kind, a path and a zero */
    uint64_t inputs_hash; /* of the last output's inputs, which the next need not repeat */
};

/* `scene_hash` is that of the job's SceneOpener. */
Receipt receipt_begin(const Request *request, uint64_t scene_hash);

/* If the job has a receipt that still holds, gives its ticket the depfile's rules, and is true.
 * Otherwise, and without --resume, removes any receipt, since the job is about to be run. */
bool receipt_redeem(const Receipt *receipt, const Request *request);

/* Notes a file that the job writes, and those that it is made from. */
void receipt_add_output(Receipt *receipt, const char *path, const char *const *inputs,
                        size_t input_count);

/* For a job that has succeeded without a warning. A receipt that cannot be stored is left out. */
void receipt_issue(const Receipt *receipt, const Request *request);

void receipt_free(Receipt *receipt);
