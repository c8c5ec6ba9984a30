/* The readers behind model_read for formats that have nodes. Each fills a zeroed model, which the
 * caller releases if it fails. */
#pragma once

#include "src/import/contents.h"
#include "src/import/model.h"

/* Reads text or GLB. */
bool gltf_read(Model *model, const Contents *contents, Error *error);

bool three_mf_read(Model *model, const Contents *contents, Error *error);

/* Mitsuba's. Each shape that has faces is a placement, whose part is 1 + the shape's index. */
bool serialized_read(Model *model, const Contents *contents, Error *error);

/* These two need assimp. */
bool fbx_read(Model *model, const Contents *contents, Error *error);
bool collada_read(Model *model, const Contents *contents, Error *error);
