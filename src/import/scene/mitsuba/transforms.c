/* A <transform> is a list of steps, of which the first is applied first. */
#include "src/import/scene/mitsuba/transforms.h"

#include "src/import/scene/mitsuba/parameters.h"

Double3 affine_column(const Affine *affine, int column)
{
    return (Double3){affine->m[0][column], affine->m[1][column], affine->m[2][column]};
}

Affine affine_of_axes(Double3 x, Double3 y, Double3 z, Double3 origin)
{
    return (Affine){
        {{x.x, y.x, z.x, origin.x}, {x.y, y.y, z.y, origin.y}, {x.z, y.z, z.z, origin.z}}};
}

Double3 affine_times(const Affine *affine, const double vector[3], double w)
{
    Double3 sum = {0};
    for (int i = 0; i <= ORIGIN; i++) {
        sum = double3_add(sum, affine_column(affine, i), i == ORIGIN ? w : vector[i]);
    }
    return sum;
}

/* Duff et al., "Building an Orthonormal Basis, Revisited". */
Affine frame_around(Double3 z, Double3 origin)
{
    z = double3_normalize(z);
    double sign = copysign(1, z.z);
    double a = -1 / (sign + z.z);
    double b = z.x * z.y * a;
    return affine_of_axes((Double3){1 + sign * z.x * z.x * a, sign * b, -sign * z.x},
                          (Double3){b, sign + z.y * z.y * a, -z.y}, z, origin);
}

void draft_affine(Draft draft, const Affine *affine)
{
    double matrix[16] = {[15] = 1};
    memcpy(matrix, affine->m, sizeof affine->m);
    draft_matrix(draft, matrix);
}

void draft_double3(Draft draft, Property property, Double3 vector)
{
    draft_vector(draft, property, (double[]){vector.x, vector.y, vector.z});
}

static Double3 attribute_double3(Importer *importer, const Element *step, const char *name)
{
    double vector[3] = {0};
    attribute_vector(importer, step, name, vector);
    return (Double3){vector[0], vector[1], vector[2]};
}

/* Mitsuba's cameras and lights look along +Z, with +X to the left. */
static Affine look_at(Importer *importer, const Element *step)
{
    Double3 origin = attribute_double3(importer, step, "origin");
    Double3 target = attribute_double3(importer, step, "target");
    Double3 up =
        element_attribute(step, "up") ? attribute_double3(importer, step, "up") : (Double3){0};
    Double3 forward = double3_normalize(double3_add(target, origin, -1));
    if (double3_length(up) == 0) {
        Affine frame = frame_around(forward, origin);
        up = affine_column(&frame, AXIS_X);
    }
    Double3 left = double3_normalize(double3_cross(up, forward));
    if (double3_length(left) == 0) {
        importer_error(importer, step->span,
                       "the 'target' must not be the 'origin', nor lie from it along 'up'");
    }
    return affine_of_axes(left, double3_cross(forward, left), forward, origin);
}

static Affine rotation(Importer *importer, const Element *step)
{
    double given[3] = {0};
    element_vector(importer, step, given);
    Double3 axis = double3_normalize((Double3){given[0], given[1], given[2]});
    double half = attribute_number(importer, step, "angle", "") * M_PI / 360;
    if (double3_length(axis) == 0 && half != 0) {
        importer_error(importer, step->span, "<rotate> needs an axis, such as y=\"1\"");
    }
    double sine = sin(half);
    return affine_of_trs(&(Trs){
        .rotation = {sine * axis.x, sine * axis.y, sine * axis.z, cos(half)}, .scale = {1, 1, 1}});
}

static Affine matrix(Importer *importer, const Element *step)
{
    Affine affine = AFFINE_IDENTITY;
    Numbers numbers = attribute_numbers(importer, step, "value");
    const double *m = numbers.items;
    if (numbers.count == 9) {
        for (int i = 0; i < 9; i++) {
            affine.m[i / 3][i % 3] = m[i];
        }
    } else if (numbers.count == 16) {
        memcpy(affine.m, m, sizeof affine.m);
        if (fabs(m[12]) + fabs(m[13]) + fabs(m[14]) + fabs(m[15] - 1) > 1e-4) {
            importer_warn(importer, step->span, "a matrix's last row is taken to be 0 0 0 1");
        }
    } else {
        importer_error(importer, step->span, "<matrix> needs 16 numbers or 9, but has %zu",
                       numbers.count);
    }
    array_free(&numbers);
    return affine;
}

static Affine read_step(Importer *importer, const Element *step)
{
    Trs trs = TRS_IDENTITY;
    if (has_tag(step, "matrix")) {
        return matrix(importer, step);
    }
    if (has_tag(step, "lookat")) {
        return look_at(importer, step);
    }
    if (has_tag(step, "rotate")) {
        return rotation(importer, step);
    }
    if (has_tag(step, "translate") || has_tag(step, "scale")) {
        element_vector(importer, step, has_tag(step, "scale") ? trs.scale : trs.translation);
    } else {
        importer_error(importer, step->span, "<%s> is no step of a transform", step->tag);
    }
    return affine_of_trs(&trs);
}

Affine transform_parameter(Importer *importer, Element *plugin, const char *name)
{
    Affine total = AFFINE_IDENTITY;
    Element *transform = find_parameter(plugin, name);
    if (transform && has_tag(transform, "animation") && transform->first_child) {
        importer_warn(importer, transform->span, "an <animation> stays at its first transform");
        transform = transform->first_child;
    }
    if (!transform) {
        return total;
    }
    if (!has_tag(transform, "transform")) {
        importer_error(importer, transform->span, "'%s' must be given by <transform>, not <%s>",
                       name, transform->tag);
    }
    FOR_EACH_CHILD(child, transform)
    {
        Affine step = read_step(importer, child);
        total = affine_compose(&step, &total);
    }
    return total;
}
