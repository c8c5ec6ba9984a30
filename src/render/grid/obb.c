#include "src/render/grid/obb.h"

/* Square axes, even for a sheared instance, so that a face's margin is one in every direction. */
static Basis axes_along(Matrix m)
{
    Vec3 z = normalize_any(map_vector(m, vec3(0.0f, 0.0f, 1.0f)));
    Basis around = basis_from_normal(z);
    Vec3 sideways = to_local(around, normalize_any(map_vector(m, vec3(1.0f, 0.0f, 0.0f))));
    float turn = atan2f(sideways.y, sideways.x);
    Vec3 x = from_local(around, vec3(cosf(turn), sinf(turn), 0.0f));
    return (Basis){x, cross(z, x), z};
}

static Vec3 face_vector(Matrix m, Box box, Vec3 axis, float margin)
{
    float half_width = 0.5f * dot(abs3(map_transposed(m, axis)), box_size(box));
    return scale(axis, 1.0f / (half_width + margin));
}

Primitive obb_around_instance(Matrix to_world, Box own_bounds, float margin)
{
    Vec3 center = map_point(to_world, box_center(own_bounds));
    Vec3 own_reach = max3(abs3(own_bounds.low), abs3(own_bounds.high));
    Vec3 terms = add(map_magnitudes(to_world, own_reach), abs3(center));
    margin += maxf(8.0f * ULP * max_component(terms), 1e-30f);
    Basis axes = axes_along(to_world);
    return obb_pack(center, face_vector(to_world, own_bounds, axes.x, margin),
                    face_vector(to_world, own_bounds, axes.y, margin),
                    face_vector(to_world, own_bounds, axes.z, margin));
}

Primitive obb_around_frame(const GridFrame *frame, float margin)
{
    Basis axes = frame->axes;
    Matrix to_world = {{axes.x.x, axes.y.x, axes.z.x, frame->origin.x},
                       {axes.x.y, axes.y.y, axes.z.y, frame->origin.y},
                       {axes.x.z, axes.y.z, axes.z.z, frame->origin.z}};
    return obb_around_instance(to_world, frame->bounds, margin);
}
