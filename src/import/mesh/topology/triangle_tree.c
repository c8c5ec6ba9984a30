#include "src/import/mesh/topology/triangle_tree.h"

static Box triangle_box(const Triangles *triangles, size_t triangle)
{
    Vec3 a = corner_position(triangles, 3 * triangle);
    Vec3 b = corner_position(triangles, 3 * triangle + 1);
    Vec3 c = corner_position(triangles, 3 * triangle + 2);
    return box_between(min3(a, min3(b, c)), max3(a, max3(b, c)));
}

/* Parts the list at the middle of its centres' longest axis, or in half if that parts nothing.
 * Gives the size of the first part. */
static size_t partition(const Triangles *triangles, uint32_t *list, size_t count)
{
    Box centers = box_empty();
    for (size_t i = 0; i < count; i++) {
        Vec3 center = box_center(triangle_box(triangles, list[i]));
        centers = box_union(centers, box_between(center, center));
    }
    Vec3 size = box_size(centers);
    uint32_t axis = size.x == max_component(size) ? 0 : size.y == max_component(size) ? 1 : 2;
    float middle = component(box_center(centers), axis);
    size_t below = 0;
    for (size_t i = 0; i < count; i++) {
        uint32_t triangle = list[i];
        if (component(box_center(triangle_box(triangles, triangle)), axis) < middle) {
            list[i] = list[below];
            list[below++] = triangle;
        }
    }
    return below == 0 || below == count ? count / 2 : below;
}

static void add_subtree(TriangleTree *tree, uint32_t *list, size_t count)
{
    size_t index = tree->nodes.count;
    array_push(&tree->nodes, (TreeNode){triangle_box(tree->triangles, list[0]), 0, list[0]});
    if (count == 1) {
        return;
    }
    size_t below = partition(tree->triangles, list, count);
    add_subtree(tree, list, below);
    uint32_t second = (uint32_t)tree->nodes.count;
    add_subtree(tree, list + below, count - below);
    TreeNode *nodes = tree->nodes.items;
    nodes[index].second = second;
    nodes[index].box = box_union(nodes[index + 1].box, nodes[second].box);
}

TriangleTree triangle_tree_build(const Triangles *triangles, uint32_t *list, size_t count)
{
    TriangleTree tree = {.triangles = triangles};
    array_reserve(&tree.nodes, 2 * count);
    add_subtree(&tree, list, count);
    return tree;
}

/* Moeller and Trumbore, "Fast, Minimum Storage Ray-Triangle Intersection", 1997. */
void tree_ray_intersect(TreeRay *ray, const Vec3 corners[3], uint32_t triangle)
{
    Vec3 along_u = sub(corners[1], corners[0]);
    Vec3 along_v = sub(corners[2], corners[0]);
    Vec3 offset = sub(ray->origin, corners[0]);
    Vec3 p = cross(ray->direction, along_v);
    Vec3 q = cross(offset, along_u);
    float inverse = 1 / dot(along_u, p);
    float u = dot(offset, p) * inverse;
    float v = dot(ray->direction, q) * inverse;
    float t = dot(along_v, q) * inverse;
    if (u >= 0 && v >= 0 && u + v <= 1 && t > ray->near && t < ray->far) {
        ray->far = t;
        ray->triangle = triangle;
    }
}

static void intersect_subtree(const TriangleTree *tree, uint32_t index, Vec3 inverse, TreeRay *ray)
{
    const TreeNode *node = &tree->nodes.items[index];
    Vec3 to_low = mul(sub(node->box.low, ray->origin), inverse);
    Vec3 to_high = mul(sub(node->box.high, ray->origin), inverse);
    float entry = maxf(max_component(min3(to_low, to_high)), ray->near);
    float exit = minf(min_component(max3(to_low, to_high)), ray->far);
    if (!(entry <= exit)) {
        return;
    }
    if (node->second == 0) {
        Vec3 corners[3];
        for (size_t i = 0; i < 3; i++) {
            corners[i] = corner_position(tree->triangles, 3 * (size_t)node->triangle + i);
        }
        tree_ray_intersect(ray, corners, node->triangle);
    } else {
        intersect_subtree(tree, index + 1, inverse, ray);
        intersect_subtree(tree, node->second, inverse, ray);
    }
}

void triangle_tree_intersect(const TriangleTree *tree, TreeRay *ray)
{
    Vec3 inverse = vec3(1 / ray->direction.x, 1 / ray->direction.y, 1 / ray->direction.z);
    intersect_subtree(tree, 0, inverse, ray);
}
