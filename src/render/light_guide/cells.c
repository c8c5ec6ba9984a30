/* A k-d tree that is split at the mean of the axis along which the points vary most. So cells are
 * small where paths are many, at any scale, and a dense clump is soon parted from the rest. */
#include "src/render/light_guide/cells.h"

#include "kernels/light/guide.h"

enum { AXES = 6, MAX_CELL_POINTS = 48, MAX_DEPTH = 20 };

typedef struct {
    uint32_t axis;
    float place;
} CellSplit;

/* A right angle between normals counts for as much as the whole spread of the positions. */
static CellSplit choose_split(const SurveyPoint *points, uint32_t count)
{
    double sums[AXES] = {0};
    double squares[AXES] = {0};
    for (uint32_t i = 0; i < count; i++) {
        for (uint32_t axis = 0; axis < AXES; axis++) {
            double offset = (double)(context_coordinate(points[i].context, axis) -
                                     context_coordinate(points->context, axis));
            sums[axis] += offset;
            squares[axis] += offset * offset;
        }
    }
    CellSplit best = {0, points->context.position.x};
    double largest = 0;
    double spread = 0;
    for (uint32_t axis = 0; axis < AXES; axis++) {
        double mean = sums[axis] / count;
        double variance = squares[axis] / count - mean * mean;
        spread += axis < 3 ? variance : 0;
        variance *= axis < 3 ? 1 : 4 * spread;
        if (variance > largest) {
            largest = variance;
            best = (CellSplit){axis, context_coordinate(points->context, axis) + (float)mean};
        }
    }
    return best;
}

/* Gives the number of points that are not above the split, which are moved to the front. */
static uint32_t partition(SurveyPoint *points, uint32_t count, CellSplit split)
{
    uint32_t below = 0;
    for (uint32_t i = 0; i < count; i++) {
        if (!(context_coordinate(points[i].context, split.axis) > split.place)) {
            SurveyPoint moved = points[i];
            points[i] = points[below];
            points[below++] = moved;
        }
    }
    return below;
}

static void build_node(CellTree *tree, uint32_t node, GuideCell cell, int depth)
{
    SurveyPoint *points = tree->points.items + cell.first_point;
    CellSplit split = {0};
    uint32_t below = 0;
    if (cell.point_count > MAX_CELL_POINTS && depth < MAX_DEPTH) {
        split = choose_split(points, cell.point_count);
        below = partition(points, cell.point_count, split);
    }
    if (below == 0 || below == cell.point_count) {
        tree->nodes.items[node] =
            (CellNode){0.0f, (uint32_t)tree->cells.count * CELL_AXES + CELL_LEAF};
        array_push(&tree->cells, cell);
        return;
    }
    uint32_t child = (uint32_t)tree->nodes.count;
    (void)array_extend(&tree->nodes, 2);
    tree->nodes.items[node] = (CellNode){split.place, child * CELL_AXES + split.axis};
    build_node(tree, child, (GuideCell){cell.first_point, below}, depth + 1);
    build_node(tree, child + 1, (GuideCell){cell.first_point + below, cell.point_count - below},
               depth + 1);
}

CellTree cell_tree_build(SurveyPoints points)
{
    CellTree tree = {.points = points};
    array_push(&tree.nodes, (CellNode){0});
    build_node(&tree, 0, (GuideCell){0, (uint32_t)points.count}, 0);
    return tree;
}

void cell_tree_free(CellTree *tree)
{
    array_free(&tree->points);
    array_free(&tree->cells);
    array_free(&tree->nodes);
}
