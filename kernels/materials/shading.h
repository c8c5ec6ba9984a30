/* A material at one point, asked in the world's directions.
 *
 * A shading normal tilts the material's hemisphere against the surface's. Whatever it would then
 * reflect into the surface is mirrored back out, so no light is lost and none leaks through. */
#pragma once

#include "kernels/materials/diffuse.h"
#include "kernels/maths/basis.h"
#include "kernels/shapes/point.h"

typedef struct {
    Basis basis; /* around the shading normal */
    Vec3 normal; /* the surface's own, on the side that the path came from */
    bool is_tilted;
    Vec3 color;
} Shading;

DEVICE Shading shading_at(const SceneView *scene, const SurfacePoint *point, Vec3 wo)
{
    Shading shading;
    shading.normal = facing(point->contact.normal, wo);
    Vec3 shading_normal = facing(point->shading_normal, shading.normal);
    shading.basis = basis_around(shading_normal);
    shading.is_tilted = greatest(abs3(sub(shading_normal, shading.normal))) > 0.0f;
    shading.color = scene->materials[point->surface->material].color;
    return shading;
}

DEVICE Vec3 mirror_in_surface(const Shading *shading, Vec3 direction)
{
    return add_scaled(direction, shading->normal, -2.0f * dot(direction, shading->normal));
}

DEVICE ScatterValue shading_eval(const Shading *shading, Vec3 wi)
{
    ScatterValue sum = {splat(0.0f), 0.0f};
    if (dot(wi, shading->normal) <= 0.0f) {
        return sum;
    }
    sum = diffuse_eval(shading->color, into_basis(shading->basis, wi));
    if (shading->is_tilted) {
        Vec3 twin = into_basis(shading->basis, mirror_in_surface(shading, wi));
        ScatterValue mirrored = diffuse_eval(shading->color, twin);
        sum.value = add(sum.value, mirrored.value);
        sum.pdf += mirrored.pdf;
    }
    return sum;
}

DEVICE ScatterSample shading_sample(const Shading *shading, Vec2 u)
{
    ScatterSample sample = diffuse_sample(shading->color, u);
    sample.wi = out_of_basis(shading->basis, sample.wi);
    if (shading->is_tilted) {
        if (dot(sample.wi, shading->normal) < 0.0f) {
            sample.wi = mirror_in_surface(shading, sample.wi);
        }
        sample.pdf = shading_eval(shading, sample.wi).pdf;
    }
    return sample;
}
