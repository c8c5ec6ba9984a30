#include "src/compile/view/lens.h"

#include <string.h>

/* About 89.4 degrees from the axis. */
#define WIDEST_RADIUS 100.0

void set_view_height(Viewpoint *view, const FilmSettings *film, double height)
{
    Camera *camera = &view->camera;
    bool is_panorama = camera->projection == PROJECTION_EQUIRECTANGULAR;
    float width = (float)film->width;
    float pixel_height = (float)(height / film->height);
    camera->center = vec2(0.5f * width, 0.5f * (float)film->height);
    camera->pixel_size = vec2(is_panorama ? 2.0f * PI / width : pixel_height, pixel_height);

    double *intrinsics = view->record.intrinsics;
    intrinsics[1] = film->height / height;
    intrinsics[0] = is_panorama ? film->width / (2 * M_PI) : intrinsics[1];
    intrinsics[2] = 0.5 * film->width;
    intrinsics[3] = 0.5 * film->height;
}

void set_intrinsics(Viewpoint *view, const FilmSettings *film, const double intrinsics[4],
                    const double size[2])
{
    double zoom = film->height / size[1];
    double shift = (intrinsics[2] - size[0] / 2) * zoom;
    double *scaled = view->record.intrinsics;
    scaled[0] = intrinsics[0] * zoom;
    scaled[1] = intrinsics[1] * zoom;
    scaled[2] = 0.5 * film->width + shift;
    scaled[3] = intrinsics[3] * zoom;
    view->camera.pixel_size = vec2((float)(1 / scaled[0]), (float)(1 / scaled[1]));
    view->camera.center = vec2(0.5f * (float)film->width + (float)shift, (float)scaled[3]);
}

/* Of the distorted radius by the undistorted one. */
static double radial_slope(const Distortion *lens, double radius)
{
    double r2 = radius * radius;
    return 1 +
           r2 * (3 * (double)lens->k1 + r2 * (5 * (double)lens->k2 + r2 * 7 * (double)lens->k3));
}

/* To within a hundredth. The slope is 0 there, so that costs the picture far less. */
static double fold_radius(const Distortion *lens)
{
    const double growth = 1.01;
    double radius = 1e-3;
    while (radius < WIDEST_RADIUS && radial_slope(lens, growth * radius) > 0) {
        radius *= growth;
    }
    return radius;
}

static bool reaches_pixel(const Camera *camera, float x, float y)
{
    const float tolerance = 0.1f; /* of a pixel */
    const Distortion *lens = &camera->distortion;
    Vec2 target = flip_y(film_to_plane(camera, vec2(x, y)));
    Vec2 miss = distortion_residual(lens, undistort(lens, target), target);
    return fabsf(miss.x) < tolerance * camera->pixel_size.x &&
           fabsf(miss.y) < tolerance * camera->pixel_size.y;
}

bool set_distortion(Viewpoint *view, const FilmSettings *film, const double coefficients[5])
{
    memcpy(view->record.distortion, coefficients, sizeof view->record.distortion);
    Distortion lens = {.k1 = (float)coefficients[0],
                       .k2 = (float)coefficients[1],
                       .k3 = (float)coefficients[4],
                       .p1 = (float)coefficients[2],
                       .p2 = (float)coefficients[3]};
    if (lens.k1 == 0 && lens.k2 == 0 && lens.k3 == 0 && lens.p1 == 0 && lens.p2 == 0) {
        return true;
    }
    lens.max_radius_squared = square((float)fold_radius(&lens));
    Camera *camera = &view->camera;
    camera->distortion = lens;
    float right = (float)film->width - 0.5f;
    float bottom = (float)film->height - 0.5f;
    return reaches_pixel(camera, 0.5f, 0.5f) && reaches_pixel(camera, right, 0.5f) &&
           reaches_pixel(camera, 0.5f, bottom) && reaches_pixel(camera, right, bottom);
}
