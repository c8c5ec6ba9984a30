/* Passes a Model from the child process that read it to the parent. */
#pragma once

#include "src/import/isolation/channel.h"
#include "src/import/model.h"

/* The receiver's model starts zeroed, and can be freed even if the channel breaks. The receiver
 * breaks it on any index, count or coordinate that would be unsafe to use, since a damaged file may
 * have corrupted the sender's memory. Only what assimp's readers fill is passed. */
void model_transfer(Channel *channel, Model *model);
