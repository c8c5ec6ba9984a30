/* The files that one scene uses: finding them in the cache, reading the rest, and listing them. */
#pragma once

#include "src/compile/compiler.h"

/* Each gives an asset that may be empty until read_assets. Two names of one file give one asset. */
Asset *request_map_image(Compiler *compiler, const MeshMap *map);
Asset *request_camera_file(Compiler *compiler, const char *path);

/* For the node's `file`, or a light's `profile`. NULL, after an error there, if it is missing. */
Asset *request_node_file(Compiler *compiler, AssetKind kind, const Node *node);

/* Reads the requested assets that were not in the cache, several at a time, and counts the time as
 * loading. Gives the warnings of all that are new to this run. */
void read_assets(Compiler *compiler);

/* Adds the asset's files to those that the frame depends on. */
void list_asset_files(Compiler *compiler, const Asset *asset);

/* Fails at that property if the asset could not be read, and else lists its files. */
bool accept_asset(Compiler *compiler, const Node *node, const Asset *asset);

void asset_table_free(AssetTable *table);
