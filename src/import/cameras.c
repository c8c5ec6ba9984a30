/* The format has no specification, so this follows its loaders. A lens's keys may be at the top or
 * in a frame, where they take precedence. Keys that say nothing of the camera are passed over. */
#include "src/import/cameras.h"

#include <jansson.h>
#include <math.h>
#include <stdio.h>

#include "src/base/log.h"
#include "src/base/runtime.h"
#include "src/import/cursor.h"

enum { MAX_SIDE = 32768 };

/* Larger numbers would overflow a float as soon as they were multiplied. */
#define LARGEST_NUMBER 1e18

typedef struct {
    const char *path;
    json_t *root;
    json_t *frame;
    size_t frame_index;
    bool has_warned;
    Error *error;
} Reader;

/* A value, or NULL, and its JSON path. */
typedef struct {
    json_t *value;
    char place[96];
} Member;

#define fail_at_member(reader, member, message, ...)                                            \
    fail((reader)->error, STATUS_BAD_SCENE, "%s: %s: " message, (reader)->path, (member).place, \
         ##__VA_ARGS__)

/* The object is the top or the current frame. A null counts as absent. */
static Member member_of(const Reader *reader, json_t *object, const char *key)
{
    json_t *value = json_object_get(object, key);
    Member member = {json_is_null(value) ? NULL : value, ""};
    if (object == reader->root) {
        snprintf(member.place, sizeof member.place, "%s", key);
    } else {
        snprintf(member.place, sizeof member.place, "frames[%zu].%s", reader->frame_index, key);
    }
    return member;
}

static Member item_of(const Member *array, size_t index)
{
    Member item = {json_array_get(array->value, index), ""};
    snprintf(item.place, sizeof item.place, "%.64s[%zu]", array->place, index);
    return item;
}

static Member lens_member(const Reader *reader, const char *key)
{
    Member own = member_of(reader, reader->frame, key);
    return own.value ? own : member_of(reader, reader->root, key);
}

/* Leaves `number` alone if the member is absent. Converters from XML and CSV leave numbers in
 * quotes, which nerfstudio takes. */
static bool read_number(const Reader *reader, Member member, double *number)
{
    if (!member.value) {
        return true;
    }
    const char *text = json_string_value(member.value);
    char *end = NULL;
    *number = text ? strtod(text, &end) : json_number_value(member.value);
    if (text ? end == text || *end : !json_is_number(member.value)) {
        return fail_at_member(reader, member, "expected a number");
    }
    return fabs(*number) <= LARGEST_NUMBER ||
           fail_at_member(reader, member, "%g is out of range", *number);
}

static bool read_numbers(const Reader *reader, Member array, size_t count, double *numbers)
{
    if (json_array_size(array.value) != count) {
        return fail_at_member(reader, array, "expected a list of %zu numbers", count);
    }
    for (size_t i = 0; i < count; i++) {
        if (!read_number(reader, item_of(&array, i), &numbers[i])) {
            return false;
        }
    }
    return true;
}

static bool read_matrix_numbers(const Reader *reader, Member matrix, double numbers[16])
{
    size_t size = json_array_size(matrix.value);
    if (size == 12 || size == 16) {
        return read_numbers(reader, matrix, size, numbers);
    }
    if (size != 3 && size != 4) {
        return fail_at_member(reader, matrix, "expected 3 or 4 rows of 4 numbers");
    }
    for (size_t row = 0; row < size; row++) {
        if (!read_numbers(reader, item_of(&matrix, row), 4, numbers + 4 * row)) {
            return false;
        }
    }
    return true;
}

static double rotation_determinant(const double m[16])
{
    return m[0] * (m[5] * m[10] - m[6] * m[9]) - m[1] * (m[4] * m[10] - m[6] * m[8]) +
           m[2] * (m[4] * m[9] - m[5] * m[8]);
}

/* Loaders drop the last row, so files that scale the whole matrix, its corner too, are in use. */
static bool read_pose(const Reader *reader, double to_world[16])
{
    Member matrix = member_of(reader, reader->frame, "transform_matrix");
    if (!read_matrix_numbers(reader, matrix, to_world)) {
        return false;
    }
    const double rounding = 1e-4;
    if (fabs(to_world[12]) + fabs(to_world[13]) + fabs(to_world[14]) > rounding) {
        return fail_at_member(reader, matrix,
                              "the last row is not [0, 0, 0, 1]; the position belongs in the last "
                              "column");
    }
    memcpy(to_world + 12, (double[]){0, 0, 0, 1}, sizeof(double[4]));
    return rotation_determinant(to_world) > 0 ||
           fail_at_member(reader, matrix, "a camera's matrix must not mirror or flatten");
}

static bool read_side(const Reader *reader, const char *key, uint32_t *side)
{
    Member member = lens_member(reader, key);
    double number = 0;
    if (!read_number(reader, member, &number)) {
        return false;
    }
    if (member.value && (number < 1 || number > MAX_SIDE)) {
        return fail_at_member(reader, member, "expected from 1 to %d pixels", MAX_SIDE);
    }
    /* Scripts that shrink a dataset leave fractions, which its images drop. */
    *side = (uint32_t)number;
    return true;
}

static bool read_size(const Reader *reader, FileCamera *camera)
{
    if (!read_side(reader, "w", &camera->width) || !read_side(reader, "h", &camera->height)) {
        return false;
    }
    return (camera->width > 0) == (camera->height > 0) ||
           fail_at_member(reader, lens_member(reader, camera->width ? "w" : "h"),
                          "'w' and 'h' must be given together");
}

static bool read_angle(const Reader *reader, Member member, double half_turn, double *radians)
{
    double angle = 0;
    if (!read_number(reader, member, &angle)) {
        return false;
    }
    *radians = angle * (M_PI / half_turn);
    return (*radians > 1 / LARGEST_NUMBER && *radians < M_PI) ||
           fail_at_member(reader, member, "expected an angle between 0 and %g %s", half_turn,
                          half_turn == 180 ? "degrees" : "radians");
}

/* Sets the focal length or the angle along an axis, if the object has one. */
static bool read_focal_axis(const Reader *reader, json_t *object, int axis, FileCamera *camera)
{
    Member focal = member_of(reader, object, axis == 0 ? "fl_x" : "fl_y");
    Member radians = member_of(reader, object, axis == 0 ? "camera_angle_x" : "camera_angle_y");
    Member degrees = member_of(reader, object, axis == 0 ? "x_fov" : "y_fov");
    if (focal.value) {
        return read_number(reader, focal, &camera->focal[axis]) &&
               (camera->focal[axis] > 1 / LARGEST_NUMBER ||
                fail_at_member(reader, focal, "a focal length must be above 0"));
    }
    if (radians.value) {
        return read_angle(reader, radians, M_PI, &camera->angle[axis]);
    }
    return !degrees.value || read_angle(reader, degrees, 180, &camera->angle[axis]);
}

static bool has_focal_axis(const FileCamera *camera, int axis)
{
    return camera->focal[axis] > 0 || camera->angle[axis] > 0;
}

/* Both axes come from one object, or a frame that zooms by x alone would stretch its pixels. */
static bool read_focal_lengths(const Reader *reader, FileCamera *camera)
{
    json_t *objects[] = {reader->frame, reader->root};
    for (size_t i = 0; i < COUNT_OF(objects); i++) {
        if (!read_focal_axis(reader, objects[i], 0, camera) ||
            !read_focal_axis(reader, objects[i], 1, camera)) {
            return false;
        }
        if (has_focal_axis(camera, 0) || has_focal_axis(camera, 1)) {
            return true;
        }
    }
    return fail(reader->error, STATUS_BAD_SCENE,
                "%s: frames[%zu]: there is no 'fl_x' or 'camera_angle_x', here or at the top",
                reader->path, reader->frame_index);
}

static bool read_center(const Reader *reader, double center[2])
{
    center[0] = center[1] = (double)NAN;
    return read_number(reader, lens_member(reader, "cx"), &center[0]) &&
           read_number(reader, lens_member(reader, "cy"), &center[1]);
}

/* COLMAP's names for a pinhole with some or all of OpenCV's distortion. */
static bool is_pinhole_model(const char *name)
{
    static const char *const MODELS[] = {"OPENCV", "FULL_OPENCV",   "PINHOLE",    "SIMPLE_PINHOLE",
                                         "RADIAL", "SIMPLE_RADIAL", "PERSPECTIVE"};
    for (size_t i = 0; i < COUNT_OF(MODELS); i++) {
        if (strcasecmp(name, MODELS[i]) == 0) {
            return true;
        }
    }
    return false;
}

#define ONLY_PINHOLES "only perspective cameras, with OpenCV's distortion, can be read"

static bool check_model(const Reader *reader)
{
    static const char *const INSTANT_NGP_LENSES[] = {"is_fisheye", "ftheta_p0", "latlong",
                                                     "equirectangular", "orthographic"};
    for (size_t i = 0; i < COUNT_OF(INSTANT_NGP_LENSES); i++) {
        Member lens = lens_member(reader, INSTANT_NGP_LENSES[i]);
        if (lens.value && !json_is_false(lens.value)) {
            return fail_at_member(reader, lens, ONLY_PINHOLES);
        }
    }
    Member model = lens_member(reader, "camera_model");
    const char *name = json_string_value(model.value);
    if (!name) {
        return !model.value || fail_at_member(reader, model, "expected a string");
    }
    return is_pinhole_model(name) ||
           fail_at_member(reader, model, "it is \"%.40s\", but " ONLY_PINHOLES, name);
}

static void warn_of_term(Reader *reader, Member term, double value)
{
    if (value != 0 && !reader->has_warned) {
        log_warning("%s: %s: distortion has only k1, k2, k3, p1 and p2; ignored the other terms",
                    reader->path, term.place);
        reader->has_warned = true;
    }
}

/* nerfstudio's list is k1, k2, k3, k4, p1, p2. */
static bool read_distortion_list(Reader *reader, Member list, double distortion[5])
{
    double terms[6] = {0};
    if (!read_numbers(reader, list, COUNT_OF(terms), terms)) {
        return false;
    }
    warn_of_term(reader, item_of(&list, 3), terms[3]);
    const double ordered[5] = {terms[0], terms[1], terms[4], terms[5], terms[2]};
    memcpy(distortion, ordered, sizeof ordered);
    return true;
}

static bool read_distortion(Reader *reader, double distortion[5])
{
    Member list = lens_member(reader, "distortion_params");
    if (list.value) {
        return read_distortion_list(reader, list, distortion);
    }
    static const char *const KEYS[] = {"k1", "k2", "p1", "p2", "k3", "k4", "k5", "k6"};
    for (size_t i = 0; i < COUNT_OF(KEYS); i++) {
        Member term = lens_member(reader, KEYS[i]);
        double extra = 0;
        if (!read_number(reader, term, i < 5 ? &distortion[i] : &extra)) {
            return false;
        }
        warn_of_term(reader, term, extra);
    }
    return true;
}

static bool read_file_path(const Reader *reader, FileCamera *camera)
{
    Member member = member_of(reader, reader->frame, "file_path");
    const char *text = json_string_value(member.value);
    camera->file_path = text ? format_text("%s", text) : NULL;
    return text || !member.value || fail_at_member(reader, member, "expected a string");
}

static bool read_camera(Reader *reader, FileCamera *camera)
{
    return check_model(reader) && read_pose(reader, camera->to_world) &&
           read_size(reader, camera) && read_focal_lengths(reader, camera) &&
           read_center(reader, camera->center) && read_distortion(reader, camera->distortion) &&
           read_file_path(reader, camera);
}

static bool read_frames(Reader *reader, CameraFile *file)
{
    Member frames = member_of(reader, reader->root, "frames");
    if (json_array_size(frames.value) == 0) {
        return fail_at_member(reader, frames,
                              "expected a list of one or more cameras, as in a transforms.json");
    }
    for (size_t i = 0; i < json_array_size(frames.value); i++) {
        Member frame = item_of(&frames, i);
        if (!json_is_object(frame.value)) {
            return fail_at_member(reader, frame, "expected an object");
        }
        reader->frame = frame.value;
        reader->frame_index = i;
        FileCamera camera = {0};
        if (!read_camera(reader, &camera)) {
            return false;
        }
        array_push(&file->cameras, camera);
    }
    return true;
}

static json_t *parse(const Contents *contents, Error *error)
{
    Cursor cursor;
    if (!cursor_open(&cursor, contents, error)) {
        return NULL;
    }
    json_error_t problem = {0};
    size_t size = contents->size - (size_t)(cursor.at - contents->bytes);
    json_t *root = json_loadb(cursor.at, size, JSON_DECODE_INT_AS_REAL, &problem);
    if (root) {
        return root;
    }
    if (json_error_code(&problem) == json_error_out_of_memory || !problem.text[0]) {
        out_of_memory();
    }
    bool is_cut_off = json_error_code(&problem) == json_error_premature_end_of_input;
    error_set(error, STATUS_BAD_SCENE, "%s:%d: the JSON is %s: %s", contents->path, problem.line,
              is_cut_off ? "cut off" : "not well formed", problem.text);
    return NULL;
}

static void free_tree(void *root)
{
    json_decref(root);
}

bool camera_file_read(CameraFile *file, const char *path, Error *error)
{
    *file = (CameraFile){0};
    Contents contents;
    if (!contents_read(&contents, path, error)) {
        return false;
    }
    contents_add_record(&contents, &file->sources);
    Reader reader = {.path = path, .root = parse(&contents, error), .error = error};
    contents_free(&contents);
    Cleanup cleanup;
    cleanup_push(&cleanup, free_tree, reader.root);
    bool is_read = reader.root && read_frames(&reader, file);
    cleanup_pop(&cleanup);
    return is_read;
}

void camera_file_free(CameraFile *file)
{
    for (size_t i = 0; i < file->cameras.count; i++) {
        release(file->cameras.items[i].file_path);
    }
    array_free(&file->cameras);
    file_records_free(&file->sources);
}

/* In pixels of a picture with this side; 0 if the file says nothing of the axis. */
static double focal_length(const FileCamera *camera, int axis, double side)
{
    return camera->angle[axis] > 0 ? side / (2 * tan(camera->angle[axis] / 2))
                                   : camera->focal[axis];
}

void file_camera_intrinsics(const FileCamera *camera, uint32_t width, uint32_t height,
                            double intrinsics[4])
{
    bool has_size = camera->width > 0;
    const double film[2] = {width, height};
    const double picture[2] = {has_size ? camera->width : width,
                               has_size ? camera->height : height};
    double fx = focal_length(camera, 0, picture[0]);
    double fy = focal_length(camera, 1, picture[1]);
    /* Two angles without a size would stretch the pixels of a film of another shape. */
    if (fy == 0 || (fx > 0 && !has_size && camera->angle[1] > 0)) {
        fy = fx;
    }
    double zoom = film[1] / picture[1];
    intrinsics[0] = zoom * (fx > 0 ? fx : fy);
    intrinsics[1] = zoom * fy;
    for (int axis = 0; axis < 2; axis++) {
        double center = camera->center[axis];
        double offset = isnan(center) ? 0 : center - picture[axis] / 2;
        intrinsics[2 + axis] = film[axis] / 2 + zoom * offset;
    }
}
