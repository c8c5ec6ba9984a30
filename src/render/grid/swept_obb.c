/* Between two keys every point moves in a straight line, so a box around the hulls at the keys
 * holds all that lies between. A few sets of axes are tried, and the least area wins. */
#include "src/render/grid/swept_obb.h"

#include "kernels/grid/hull.h"
#include "src/compile/motion/movements.h"

enum { CANDIDATES = 3 };

typedef struct {
    Vec3 origin; /* that the hulls are seen from */
    Basis axes[CANDIDATES];
    Box boxes[CANDIDATES];
} Fit;

static Basis axes_along(Vec3 first, Vec3 second)
{
    Vec3 z = max_component(abs3(first)) > 0.0f ? normalize_any(first) : vec3(0.0f, 0.0f, 1.0f);
    Basis around = basis_from_normal(z);
    Vec3 sideways = to_local(around, second);
    float turn = atan2f(sideways.y, sideways.x);
    Vec3 x = from_local(around, vec3(cosf(turn), sinf(turn), 0.0f));
    return (Basis){x, cross(z, x), z};
}

/* `edge` and `other_edge` are two of the thing's own directions. */
static Fit fit_begin(Vec3 origin, Vec3 travel, Vec3 edge, Vec3 other_edge)
{
    Basis world = {vec3(1.0f, 0.0f, 0.0f), vec3(0.0f, 1.0f, 0.0f), vec3(0.0f, 0.0f, 1.0f)};
    return (Fit){origin,
                 {world, axes_along(edge, other_edge), axes_along(travel, edge)},
                 {box_empty(), box_empty(), box_empty()}};
}

static void fit_hull(Fit *fit, Hull hull)
{
    for (int i = 0; i < CANDIDATES; i++) {
        Interval x = hull_extent(&hull, fit->axes[i].x);
        Interval y = hull_extent(&hull, fit->axes[i].y);
        Interval z = hull_extent(&hull, fit->axes[i].z);
        fit->boxes[i] = box_union(
            fit->boxes[i], box_between(vec3(x.low, y.low, z.low), vec3(x.high, y.high, z.high)));
    }
}

double area_of_sides(Vec3 size)
{
    Double3 s = widened(size);
    return 2 * (s.x * s.y + s.y * s.z + s.z * s.x);
}

/* `terms` bounds the numbers that were rounded on the way to the hulls. */
static Primitive fit_end(const Fit *fit, float terms)
{
    int best = 0;
    for (int i = 1; i < CANDIDATES; i++) {
        if (area_of_sides(box_size(fit->boxes[i])) < area_of_sides(box_size(fit->boxes[best]))) {
            best = i;
        }
    }
    Box box = fit->boxes[best];
    Basis axes = fit->axes[best];
    if (!(max_component(box_size(box)) > 0.0f)) {
        return (Primitive){0};
    }
    terms += box_reach(box) + max_component(abs3(fit->origin));
    Vec3 half = add_scaled(broadcast(maxf(16.0f * ULP * terms, 1e-30f)), box_size(box), 0.5f);
    return obb_pack(add(fit->origin, from_local(axes, box_center(box))),
                    scale(axes.x, 1.0f / half.x), scale(axes.y, 1.0f / half.y),
                    scale(axes.z, 1.0f / half.z));
}

static void fit_ball(Fit *fit, Vec3 center, float radius)
{
    fit_hull(fit, make_hull(HULL_ELLIPSOID, sub(center, fit->origin), vec3(radius, 0.0f, 0.0f),
                            vec3(0.0f, radius, 0.0f), vec3(0.0f, 0.0f, radius)));
}

/* Unlike hull_of_primitive, it counts one without area, which may have some a moment later. */
static void fit_primitive(Fit *fit, PrimitiveVectors p)
{
    Vec3 zero = broadcast(0.0f);
    Vec3 a = sub(p.a, fit->origin);
    switch (tag_kind(p.tag)) {
    case PRIMITIVE_TRIANGLE:
        fit_hull(fit,
                 make_hull(HULL_TRIANGLE, zero, a, sub(p.b, fit->origin), sub(p.c, fit->origin)));
        break;
    case PRIMITIVE_SPHERE:
        fit_ball(fit, p.a, p.b.x);
        break;
    case PRIMITIVE_TUBE:
        fit_ball(fit, p.a, length_any(p.c));
        fit_ball(fit, p.b, length_any(p.c));
        break;
    default:
        fit_hull(fit, make_hull(HULL_DISK, a, p.b, p.c, zero));
        break;
    }
}

Primitive obb_swept_by_primitive(PrimitiveVectors from, PrimitiveVectors to)
{
    Fit fit = fit_begin(from.a, sub(to.a, from.a), sub(from.b, from.a), sub(from.c, from.a));
    fit_primitive(&fit, from);
    fit_primitive(&fit, blend_primitives(from, to, 1.0f));
    return fit_end(&fit, 0.0f);
}

/* In the instance's own space. */
static Box bounds_in_slice(const Scene *scene, const Movement *movement, uint32_t slice,
                           uint32_t slices)
{
    uint32_t first = scene->instances.items[movement->instance].geometry;
    uint32_t last_key = ((slice + 1) * movement->shape_segments + slices - 1) / slices;
    Box bounds = box_empty();
    for (uint32_t key = slice * movement->shape_segments / slices; key <= last_key; key++) {
        bounds = box_union(bounds, scene->geometries.items[first + key]->bounds);
    }
    return bounds;
}

static Matrix matrix_at(const Scene *scene, const Movement *movement, double share)
{
    Transform transform = movement_transform(scene->motion, movement, share);
    return transform_matrix(&transform);
}

Primitive obb_swept_by_movement(const Scene *scene, uint32_t movement, uint32_t slice,
                                uint32_t slices)
{
    const Movement *moving = &scene->motion->movements.items[movement];
    Box own = bounds_in_slice(scene, moving, slice, slices);
    if (box_is_empty(own)) {
        return (Primitive){0};
    }
    Vec3 half = scale(box_size(own), 0.5f);
    Hull box = make_hull(HULL_BOX, box_center(own), vec3(half.x, 0.0f, 0.0f),
                         vec3(0.0f, half.y, 0.0f), vec3(0.0f, 0.0f, half.z));
    Matrix middle = matrix_at(scene, moving, (slice + 0.5) / slices);
    Vec3 start = map_point(matrix_at(scene, moving, (double)slice / slices), box.center);
    Vec3 end = map_point(matrix_at(scene, moving, (slice + 1.0) / slices), box.center);
    Fit fit = fit_begin(start, sub(end, start), map_vector(middle, vec3(0.0f, 0.0f, 1.0f)),
                        map_vector(middle, vec3(1.0f, 0.0f, 0.0f)));
    uint32_t steps = max_word(moving->segments / slices, 1);
    float terms = 0.0f;
    for (uint32_t step = 0; step <= steps; step++) {
        Matrix m = matrix_at(scene, moving, (slice + (double)step / steps) / slices);
        fit_hull(&fit, hull_mapped(box, m, sub(matrix_translation(m), fit.origin)));
        terms = maxf(terms, max_component(map_magnitudes(m, max3(abs3(own.low), abs3(own.high)))));
    }
    return fit_end(&fit, terms);
}

bool obb_has_size(Primitive obb)
{
    return max_component(abs3(primitive_vectors(obb).a)) > 0.0f;
}

double obb_area(Primitive obb)
{
    PrimitiveVectors faces = primitive_vectors(obb);
    Vec3 sides =
        vec3(2.0f / length_any(faces.a), 2.0f / length_any(faces.b), 2.0f / length_any(faces.c));
    return obb_has_size(obb) ? area_of_sides(sides) : 0;
}

static Vec3 widened_face(Vec3 face, float margin)
{
    return scale(normalize_any(face), 1.0f / (1.0f / length_any(face) + margin));
}

Primitive widened_obb(Primitive obb, float margin)
{
    PrimitiveVectors faces = primitive_vectors(obb);
    return obb_pack(obb_center(obb), widened_face(faces.a, margin), widened_face(faces.b, margin),
                    widened_face(faces.c, margin));
}
