/* A shard's camera, which a merge needs for an .npz or a transforms.json. The header's standard
 * matrices are floats and lack the distortion, so the string `shard.camera` has an ImageCamera's
 * projection and then its numbers, in their declared order. */
#pragma once

#include "src/film/camera.h"

#define SHARD_CAMERA_ATTRIBUTE "shard.camera"

/* The caller releases it. */
char *shard_describe_camera(const ImageCamera *camera);

/* Gives a camera that is not known if the text is damaged, or empty, as for an older shard. */
ImageCamera shard_parse_camera(const char *text);

bool shard_camera_is_known(const ImageCamera *camera);
