/* Parts a survey's points into the cells of a light guide. */
#pragma once

#include "src/render/light_guide/surveyor.h"

/* Its points lie together. */
typedef struct {
    uint32_t first_point;
    uint32_t point_count;
} GuideCell;

typedef struct {
    SurveyPoints points;
    ARRAY(GuideCell) cells;
    ARRAY(CellNode) nodes;
} CellTree;

/* It takes over the points, of which there must be some. */
CellTree cell_tree_build(SurveyPoints points);

void cell_tree_free(CellTree *tree);
