/* What a film keeps for each pixel, on the host and on a device alike. */
#pragma once

#include "kernels/film/catcher.h"
#include "kernels/film/matte.h"
#include "kernels/math/vector.h"

/* Light by how often it has bounced. */
typedef enum { LAYER_EMISSION, LAYER_DIRECT, LAYER_INDIRECT, LAYER_COUNT } Layer;

typedef struct {
    double sums[3]; /* of the squares of the samples */
    Vec3 partial;   /* of a sample that is taken in parts */
    float unused;
} Squares;

/* What the ray through a pixel's centre finds. */
typedef struct {
    float depth;
    float position[3];
    float uv[2];
} PixelCenter;

#define NO_DEPTH 1e10f

/* Where each of a pixel's `first_surfaces` starts; see kernels/integrators/first_surface.h. */
enum {
    FIRST_SURFACE_ID,
    FIRST_SURFACE_PART,
    FIRST_SURFACE_NORMAL,
    FIRST_SURFACE_BASE_COLOR = FIRST_SURFACE_NORMAL + 3,
    FIRST_SURFACE_ROUGHNESS = FIRST_SURFACE_BASE_COLOR + 3,
    FIRST_SURFACE_METALLIC,
    FIRST_SURFACE_VALUES
};

/* Where each of a pixel's `flows` starts. Each is in pixels: right, then down. */
enum { FLOW_FORWARD = 0, FLOW_BACKWARD = 2, FLOW_VALUES = 4 };

/* How far adaptive sampling has got with a pixel. */
typedef struct {
    uint32_t samples;
    uint32_t measured_samples; /* those that it had when its noise was last measured, */
    Vec3 measured_mean;        /* and their mean */
    float variance;            /* of one sample, over the square of the mean */
    uint32_t is_background;    /* whether all those samples saw a transparent background */
} Tally;

/* Adaptive sampling looks at a pixel's neighbours, but never outside its tile of the whole image.
 */
enum { TILE_SIDE = 32 };

/* Each is NULL unless the film needs it. src/film/film.c says how many items a pixel has. */
#define FILM_PLANES(X)                                                                     \
    X(double, sums)            /* red, green and blue */                                   \
    X(uint64_t, bins)          /* the same for each bin and a spare one, in fixed point */ \
    X(double, escapes)         /* the camera rays that got through to the background */    \
    X(double, layers)          /* red, green and blue for each Layer */                    \
    X(double, guides)          /* the albedo, then the normal */                           \
    X(Squares, squares)        /* for the variance */                                      \
    X(Matte, mattes)           /* one of each kind */                                      \
    X(PixelCenter, centers)    /* no sums: they are filled before the first sample */      \
    X(Tally, tallies)          /* with these, each pixel has its own number of samples */  \
    X(double, catcher)         /* see kernels/film/catcher.h */                            \
    X(double, catcher_squares) /* for the variance */                                      \
    X(float, first_surfaces)   /* filled with the centres, and 0 in the background */      \
    X(float, flows)            /* likewise */

#define AS_PLANE(Type, name) Type *name;

typedef struct {
    FILM_PLANES(AS_PLANE)
} FilmPlanes;

/* Whether the film has AOVs that are summed from the paths' radiance. */
DEVICE bool has_radiance_aovs(const FilmPlanes *film)
{
    return film->escapes || film->layers || film->squares;
}

/* Whether it has AOVs that are summed from the surfaces that camera rays hit. */
DEVICE bool has_surface_aovs(const FilmPlanes *film)
{
    return film->guides || film->mattes;
}

/* A rectangle of pixels, counted from the image's top left. */
typedef struct {
    uint32_t x;
    uint32_t y;
    uint32_t width;
    uint32_t height;
} Window;
