#include "src/compile/motion/blend.h"

typedef struct {
    Double3 axis; /* of unit length, unless the angle is 0 */
    double angle;
} Turn;

static Transform transposed(const Transform *t)
{
    Transform result = {0};
    for (int i = 0; i < 9; i++) {
        result.m[i / 3][i % 3] = t->m[i % 3][i / 3];
    }
    return result;
}

/* a + b_factor * b */
static Transform add_transforms(const Transform *a, const Transform *b, double b_factor)
{
    Transform sum;
    for (int i = 0; i < 12; i++) {
        sum.m[i / 4][i % 4] = a->m[i / 4][i % 4] + b_factor * b->m[i / 4][i % 4];
    }
    return sum;
}

static Transform lerp_transforms(const Transform *from, const Transform *to, double fraction)
{
    Transform difference = add_transforms(to, from, -1);
    return add_transforms(from, &difference, fraction);
}

/* The rotation that takes the other two axes toward their images. The third may so be flattened or
 * mirrored. It is singular if those images do not span a plane. */
static Transform rotation_without(const Transform *t, int third)
{
    Double3 axes[3];
    int first = (third + 1) % 3;
    int second = (third + 2) % 3;
    axes[first] = double3_normalize(transform_column(t, first));
    axes[third] = double3_normalize(double3_cross(axes[first], transform_column(t, second)));
    axes[second] = double3_cross(axes[third], axes[first]);
    return transform_from_axes(axes[0], axes[1], axes[2], (Double3){0});
}

static int shortest_axis(const Transform *from, const Transform *to)
{
    int shortest = 0;
    double least = INFINITY;
    for (int axis = 0; axis < 3; axis++) {
        double size = double3_length(transform_column(from, axis)) +
                      double3_length(transform_column(to, axis));
        shortest = size < least ? axis : shortest;
        least = fmin(size, least);
    }
    return shortest;
}

/* The rotation's symmetric part gives the axis even near half a turn, where the skew part is 0. */
static Turn turn_of_rotation(const Transform *r)
{
    Double3 skew = {r->m[2][1] - r->m[1][2], r->m[0][2] - r->m[2][0], r->m[1][0] - r->m[0][1]};
    double cosine = 0.5 * (r->m[0][0] + r->m[1][1] + r->m[2][2] - 1);
    Turn turn = {skew, atan2(0.5 * double3_length(skew), cosine)};
    if (cosine < 0) {
        int largest = r->m[0][0] > r->m[1][1] ? 0 : 1;
        largest = r->m[largest][largest] > r->m[2][2] ? largest : 2;
        double along[3];
        for (int i = 0; i < 3; i++) {
            along[i] = r->m[i][largest] + r->m[largest][i] - (i == largest ? 2 * cosine : 0);
        }
        Double3 axis = {along[0], along[1], along[2]};
        turn.axis = double3_add((Double3){0}, axis, double3_dot(axis, skew) < 0 ? -1 : 1);
    }
    turn.axis = double3_normalize(turn.axis);
    return turn;
}

static Turn find_turn(const Transform *from, const Transform *to)
{
    int third = shortest_axis(from, to);
    Transform start = rotation_without(from, third);
    Transform end = rotation_without(to, third);
    if (!(transform_determinant(&start) > 0.5 && transform_determinant(&end) > 0.5)) {
        return (Turn){0};
    }
    Transform back = transposed(&start);
    Transform rotation = transform_compose(&end, &back);
    Turn turn = turn_of_rotation(&rotation);
    /* Less than this is rounding. */
    return turn.angle > 1e-12 ? turn : (Turn){0};
}

double turn_between(const Transform *from, const Transform *to)
{
    return find_turn(from, to).angle;
}

static Transform rotation_by(Turn turn, double share)
{
    double half = 0.5 * share * turn.angle;
    Double3 vector = double3_add((Double3){0}, turn.axis, sin(half));
    return transform_quaternion((double[]){vector.x, vector.y, vector.z, cos(half)});
}

/* Least squares on the path's second differences. Any point of a rotation's axis would do, so a
 * slight pull toward the origin chooses among them. */
Double3 find_pivot(const Transform *keys, uint32_t count)
{
    Transform normal = {0};
    for (uint32_t key = 1; key + 1 < count; key++) {
        Transform ends = add_transforms(&keys[key - 1], &keys[key + 1], 1);
        Transform bend = add_transforms(&ends, &keys[key], -2);
        Transform flipped = transposed(&bend);
        Transform term = transform_compose(&flipped, &bend);
        normal = add_transforms(&normal, &term, 1);
    }
    double trace = normal.m[0][0] + normal.m[1][1] + normal.m[2][2];
    if (!(trace > 0)) {
        return (Double3){0};
    }
    Transform pull = transform_identity();
    Transform scaled = add_transforms(&(Transform){0}, &normal, 1 / trace);
    Transform system = add_transforms(&scaled, &pull, 1e-6);
    Transform solution = transform_inverse(&system);
    return transform_column(&solution, 3);
}

Transform blend_transforms(const Transform *from, const Transform *to, double fraction,
                           Double3 pivot)
{
    Transform straight = lerp_transforms(from, to, fraction);
    Turn turn = find_turn(from, to);
    if (turn.angle == 0) {
        return straight;
    }
    Transform back = rotation_by(turn, -1);
    Transform unturned = transform_compose(&back, to);
    Transform stretched = lerp_transforms(from, &unturned, fraction);
    Transform forward = rotation_by(turn, fraction);
    Transform blend = transform_compose(&forward, &stretched);
    Double3 origin =
        double3_add(transform_point(&straight, pivot), transform_vector(&blend, pivot), -1);
    return transform_from_axes(transform_column(&blend, 0), transform_column(&blend, 1),
                               transform_column(&blend, 2), origin);
}
