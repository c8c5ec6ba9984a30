#include "src/import/cursor.h"
#include "src/import/scene/pbrt/translator.h"

/* What the film sees of the camera's XY plane: at a depth of 1, for a perspective. */
typedef struct {
    double left, right, bottom, top;
} ScreenWindow;

static bool is_panorama(const Parameters *camera)
{
    return pbrt_is_among(camera->directive->words[0], "spherical environment");
}

Affine pbrt_camera_frame(const PbrtView *view)
{
    /* A panorama has -X in its middle, and -Z right of that. */
    static const Affine panorama = {{{0, 0, 1, 0}, {0, 1, 0, 0}, {-1, 0, 0, 0}}};
    static const Affine projective = {{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, -1, 0}}};
    return affine_compose(&view->camera_to_world,
                          is_panorama(&view->camera) ? &panorama : &projective);
}

/* The shorter side spans -1 to 1 unless the scene says otherwise. The result is scaled, and cut
 * down to the part of the film that is rendered. */
static ScreenWindow screen_window(const Parameters *camera, const FilmWindow *film, double x_scale,
                                  double y_scale)
{
    double aspect = pbrt_number(camera, "frameaspectratio", film->size[0] / film->size[1]);
    double x = fmax(aspect, 1);
    double y = fmax(1 / aspect, 1);
    const double usual[4] = {-x, x, -y, y};
    const double *whole = pbrt_numbers(camera, "screenwindow", 4, usual);
    if (!(whole[0] < whole[1] && whole[2] < whole[3])) {
        importer_error(camera->importer, camera->span, "the screen window is empty or mirrored");
    }
    double width = (whole[1] - whole[0]) / film->size[0];
    double height = (whole[3] - whole[2]) / film->size[1];
    return (ScreenWindow){
        .left = x_scale * (whole[0] + film->low[0] * width),
        .right = x_scale * (whole[0] + film->high[0] * width),
        .bottom = y_scale * (whole[3] - film->high[1] * height),
        .top = y_scale * (whole[3] - film->low[1] * height),
    };
}

static bool has_square_pixels(ScreenWindow screen, const FilmWindow *film)
{
    double width = (screen.right - screen.left) / (film->high[0] - film->low[0]);
    double height = (screen.top - screen.bottom) / (film->high[1] - film->low[1]);
    return fabs(width - height) < 1e-4 * height;
}

static void set_perspective(Draft camera, ScreenWindow screen, const FilmWindow *film)
{
    double off_axis = fabs(screen.left + screen.right) + fabs(screen.bottom + screen.top);
    if (has_square_pixels(screen, film) && off_axis < 1e-6 * screen.top) {
        draft_number(camera, PROP_FOV, 2 * atan(screen.top) / RADIANS_PER_DEGREE);
        return;
    }
    double fx = (film->high[0] - film->low[0]) / (screen.right - screen.left);
    double fy = (film->high[1] - film->low[1]) / (screen.top - screen.bottom);
    draft_numbers(camera, PROP_INTRINSICS, (double[]){fx, fy, -screen.left * fx, screen.top * fy},
                  4);
}

/* In millimetres, by a paraxial ray through the rows of a lens file: each has a radius of
 * curvature, a thickness, an index and an aperture. */
static double focal_length(const Parameters *camera)
{
    const char *name = pbrt_string(camera, "lensfile", "");
    const Contents *contents = importer_read_bytes(camera->importer, name, camera->span);
    Cursor cursor;
    Error error;
    if (!contents || !cursor_open(&cursor, contents, &error)) {
        return 0;
    }
    double height = 1;
    double slope = 0; /* times the index */
    double index = 1;
    for (; *cursor.at; cursor_next_line(&cursor)) {
        double row[3];
        if (cursor_try_number(&cursor, &row[0]) && cursor_try_number(&cursor, &row[1]) &&
            cursor_try_number(&cursor, &row[2])) {
            double next_index = row[2] > 0 ? row[2] : 1;
            slope -= row[0] != 0 ? height * (next_index - index) / row[0] : 0;
            index = next_index;
            height += row[1] * slope / index;
        }
    }
    return -1 / slope;
}

/* Sets the thin lens that stands for it, and returns the tangent of half its field of view. */
static double set_realistic_lens(Draft camera, const PbrtView *view, const FilmWindow *film)
{
    const Parameters *parameters = &view->camera;
    importer_warn(camera.importer, camera.span,
                  "the camera 'realistic' becomes a thin lens of its focal length");
    double length = focal_length(parameters);
    if (!(length > 0 && isfinite(length))) {
        importer_error(camera.importer, camera.span,
                       "the lens file describes no lens that focuses");
    }
    draft_number(camera, PROP_APERTURE, pbrt_number(parameters, "aperturediameter", 1) / 2000);
    draft_number(camera, PROP_FOCUS, pbrt_number(parameters, "focusdistance", 10));
    pbrt_ignore(parameters, "simpleweighting aperture");
    double shorter_side = pbrt_number(&view->film, "diagonal", 35) *
                          fmin(film->size[0], film->size[1]) / hypot(film->size[0], film->size[1]);
    return shorter_side / 2 / length;
}

static void set_thin_lens(Draft camera, const Parameters *parameters, const Affine *frame)
{
    double radius = pbrt_number(parameters, "lensradius", 0);
    double focus = pbrt_number(parameters, "focaldistance", 1e6);
    if (radius > 0) {
        draft_number(camera, PROP_APERTURE, radius * pbrt_axis_scale(frame, 0));
        draft_number(pbrt_at(camera, parameters, "focaldistance"), PROP_FOCUS,
                     focus * pbrt_axis_scale(frame, 2));
    }
}

static double tan_half_fov(const Parameters *camera)
{
    double fov = pbrt_number(camera, "fov", 90);
    fov = 2 * pbrt_number(camera, "halffov", fov / 2);
    if (!(fov > 0 && fov < 180)) {
        importer_error(camera->importer, camera->span, "'fov' must be between 0 and 180");
    }
    return tan(fov * RADIANS_PER_DEGREE / 2);
}

static void set_panorama(Draft camera, const Parameters *parameters, const FilmWindow *film)
{
    draft_string(camera, PROP_PROJECTION, "equirectangular");
    bool is_spherical = strcmp(parameters->directive->words[0], "spherical") == 0;
    if (is_spherical && strcmp(pbrt_string(parameters, "mapping", ""), "equirectangular") != 0) {
        importer_warn(camera.importer, camera.span, "an equal-area view becomes equirectangular");
    }
    if (film->high[0] - film->low[0] < film->size[0] ||
        film->high[1] - film->low[1] < film->size[1]) {
        importer_warn(camera.importer, camera.span, "a cropped panorama shows the whole sphere");
    }
    pbrt_ignore(parameters, "lensradius focaldistance frameaspectratio screenwindow");
}

/* An off-centre window moves the frame. */
static void set_orthographic(Draft camera, const Parameters *parameters, const FilmWindow *film,
                             Affine *frame)
{
    double x_scale = pbrt_axis_scale(frame, 0);
    double y_scale = pbrt_axis_scale(frame, 1);
    ScreenWindow screen = screen_window(parameters, film, x_scale, y_scale);
    draft_string(camera, PROP_PROJECTION, "orthographic");
    draft_number(camera, PROP_HEIGHT, screen.top - screen.bottom);
    if (!has_square_pixels(screen, film)) {
        importer_warn(camera.importer, camera.span, "an orthographic view's pixels become square");
    }
    Affine shift = AFFINE_IDENTITY;
    shift.m[0][3] = (screen.left + screen.right) / 2 / x_scale;
    shift.m[1][3] = (screen.bottom + screen.top) / 2 / y_scale;
    *frame = affine_compose(frame, &shift);
}

static void set_pose(Draft camera, const Affine *frame)
{
    double position[3];
    double target[3];
    double up[3];
    pbrt_transform(frame, PBRT_ORIGIN, 1, position);
    pbrt_transform(frame, (double[]){0, 0, -1 / pbrt_axis_scale(frame, 2)}, 1, target);
    pbrt_transform(frame, PBRT_Y, 0, up);
    pbrt_normalize(up);
    draft_vector(camera, PROP_POSITION, position);
    draft_vector(camera, PROP_LOOK_AT, target);
    draft_vector(camera, PROP_UP, up);
}

void pbrt_place_camera(Translator *translator, const FilmWindow *window)
{
    const PbrtView *view = &translator->view;
    const Parameters *parameters = &view->camera;
    const char *type = parameters->directive->words[0];
    Affine frame = pbrt_camera_frame(view);
    frame = affine_compose(&translator->to_scene, &frame);
    Draft camera = draft_begin(translator->importer, NODE_CAMERA, parameters->span);
    if (is_panorama(parameters)) {
        set_panorama(camera, parameters, window);
    } else if (strcmp(type, "orthographic") == 0) {
        set_thin_lens(camera, parameters, &frame);
        set_orthographic(camera, parameters, window, &frame);
    } else {
        if (!pbrt_is_among(type, "perspective realistic")) {
            importer_warn(camera.importer, camera.span, "the camera '%s' becomes a perspective",
                          type);
        }
        set_thin_lens(camera, parameters, &frame);
        double tangent = strcmp(type, "realistic") == 0 ? set_realistic_lens(camera, view, window)
                                                        : tan_half_fov(parameters);
        tangent /= pbrt_axis_scale(&frame, 2);
        ScreenWindow screen =
            screen_window(parameters, window, tangent * pbrt_axis_scale(&frame, 0),
                          tangent * pbrt_axis_scale(&frame, 1));
        set_perspective(camera, screen, window);
    }
    set_pose(camera, &frame);
    /* Our camera finds the shapes that it stands in, and its own medium has no end. */
    draft_node(camera, PROP_MEDIUM, view->is_medium_bounded ? NULL : view->medium);
    pbrt_ignore(parameters, "shutteropen shutterclose");
    pbrt_warn_unused(parameters, type);
    importer_place(camera.importer, draft_finish(camera));
}
