/* A transforms.json is refused by name, or else gives cameras whose numbers are finite. */
#include "src/import/cameras.h"

#include <assert.h>
#include <math.h>
#include <string.h>

#include "tests/fuzz/fuzz.h"

static void check_finite(const double *numbers, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        assert(isfinite(numbers[i]));
    }
}

static void check_camera(const FileCamera *camera)
{
    double intrinsics[4];
    file_camera_intrinsics(camera, 64, 48, intrinsics);
    assert(intrinsics[0] > 0 && intrinsics[1] > 0);
    check_finite(intrinsics, COUNT_OF(intrinsics));
    check_finite(camera->to_world, COUNT_OF(camera->to_world));
    check_finite(camera->distortion, COUNT_OF(camera->distortion));
}

void fuzz_cameras(const Input *input)
{
    CameraFile file;
    Error error = {0};
    if (camera_file_read(&file, input->name, &error)) {
        assert(file.cameras.count > 0);
        for (size_t i = 0; i < file.cameras.count; i++) {
            check_camera(&file.cameras.items[i]);
        }
    } else {
        assert(error.status == STATUS_BAD_SCENE);
        assert(strncmp(error.message, input->name, strlen(input->name)) == 0);
    }
    camera_file_free(&file);
}
