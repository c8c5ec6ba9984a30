/* Matches each node with what it is at the other keys. */
#pragma once

#include "src/description/description.h"

/* Lists the description's movers, from its snapshots. It fails at the first node that differs in a
 * way that is not motion. */
bool match_snapshots(Description *description, Error *error);
