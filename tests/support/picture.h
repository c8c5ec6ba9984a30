/* The pixels of an image that a test has had written. */
#pragma once

#include <stdbool.h>

enum { RED, GREEN, BLUE, ALPHA };

/* It lasts as long as the test. */
typedef struct {
    int width;
    int height;
    bool is_half;
    float *planes[4]; /* red, green, blue and alpha, each row by row from the top */
} Picture;

/* Reads the data window of an EXR in the scratch folder. */
Picture read_picture(const char *name);

/* Reads the channels LAYER.R, LAYER.G and so on. Any that the layer lacks is zero. */
Picture read_layer(const char *name, const char *layer);

/* Renders a scene's text on the test device, with these options, and reads the result. */
Picture render_picture(const char *scene, const char *options);

float picture_at(const Picture *picture, int x, int y, int channel);
double picture_mean(const Picture *picture, int channel);

/* Whether they have the same size and, bit for bit, the same pixels. */
bool pictures_equal(const Picture *a, const Picture *b);
