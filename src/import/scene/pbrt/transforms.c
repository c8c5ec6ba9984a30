#include "src/import/scene/pbrt/transforms.h"

void pbrt_transform(const Affine *affine, const double vector[3], double w, double result[3])
{
    const double copy[3] = {vector[0], vector[1], vector[2]};
    for (int i = 0; i < 3; i++) {
        result[i] = pbrt_dot(affine->m[i], copy) + w * affine->m[i][3];
    }
}

double pbrt_axis_scale(const Affine *affine, int axis)
{
    const double column[3] = {affine->m[0][axis], affine->m[1][axis], affine->m[2][axis]};
    return sqrt(pbrt_dot(column, column));
}

bool pbrt_normalize(double vector[3])
{
    double length = sqrt(pbrt_dot(vector, vector));
    for (int i = 0; i < 3 && length > 0; i++) {
        vector[i] /= length;
    }
    return length > 0;
}

static Affine rotation(const Parameters *at, const double numbers[4])
{
    double axis[3] = {numbers[1], numbers[2], numbers[3]};
    if (!pbrt_normalize(axis) && numbers[0] != 0) {
        importer_error(at->importer, at->span, "this rotation has no axis");
    }
    double half = numbers[0] * RADIANS_PER_DEGREE / 2;
    Trs trs = TRS_IDENTITY;
    for (int i = 0; i < 3; i++) {
        trs.rotation[i] = axis[i] * sin(half);
    }
    trs.rotation[3] = cos(half);
    return affine_of_trs(&trs);
}

/* From the world to a camera that looks along +Z. */
static Affine look_at(const Parameters *at, const double numbers[9])
{
    Affine view = {0};
    double *right = view.m[0];
    double *forward = view.m[2];
    pbrt_subtract(numbers + 3, numbers, forward);
    pbrt_normalize(forward);
    pbrt_cross(numbers + 6, forward, right);
    if (!pbrt_normalize(right)) {
        importer_error(at->importer, at->span,
                       "LookAt needs a target apart from the eye, and an up to one side of it");
    }
    pbrt_cross(forward, right, view.m[1]);
    for (int i = 0; i < 3; i++) {
        view.m[i][3] = -pbrt_dot(view.m[i], numbers);
    }
    return view;
}

static Affine matrix(const Parameters *at, const double columns[16])
{
    if (fabs(columns[3]) + fabs(columns[7]) + fabs(columns[11]) > 1e-5 || columns[15] == 0) {
        importer_warn(at->importer, at->span, "a matrix's perspective is left out");
    }
    double scaled[16];
    for (int i = 0; i < 16; i++) {
        scaled[i] = columns[15] != 0 ? columns[i] / columns[15] : columns[i];
    }
    return affine_of_columns(scaled);
}

static Affine transform_of(const Parameters *at)
{
    const double *n = at->directive->numbers;
    switch (at->directive->keyword) {
    case KEYWORD_TRANSLATE:
        return (Affine){{{1, 0, 0, n[0]}, {0, 1, 0, n[1]}, {0, 0, 1, n[2]}}};
    case KEYWORD_SCALE:
        return (Affine){{{n[0], 0, 0, 0}, {0, n[1], 0, 0}, {0, 0, n[2], 0}}};
    case KEYWORD_ROTATE:
        return rotation(at, n);
    case KEYWORD_LOOK_AT:
        return look_at(at, n);
    case KEYWORD_IDENTITY:
        return AFFINE_IDENTITY;
    default:
        return matrix(at, n);
    }
}

void pbrt_change_transform(const Parameters *at, TransformState *state)
{
    Keyword keyword = at->directive->keyword;
    bool replaces = keyword == KEYWORD_IDENTITY || keyword == KEYWORD_TRANSFORM;
    Affine change = transform_of(at);
    for (int time = 0; time < TIME_COUNT; time++) {
        if (!state->is_frozen[time]) {
            state->at[time] = replaces ? change : affine_compose(&state->at[time], &change);
        }
        if (!affine_is_finite(&state->at[time])) {
            importer_error(at->importer, at->span, "the transform is too large for floats to hold");
        }
    }
}

Affine pbrt_still_transform(const Parameters *at, const TransformState *state)
{
    bool moves = false;
    for (int i = 0; i < 12; i++) {
        moves |= state->at[TIME_START].m[i / 4][i % 4] != state->at[TIME_END].m[i / 4][i % 4];
    }
    if (moves) {
        importer_warn(at->importer, at->span,
                      "an animated transform stays at its start, without motion blur");
    }
    return state->at[TIME_START];
}
