#include "src/render/grid/scene_grids.h"

#include "src/film/film.h"

double paths_of_scene(const Device *device, const Scene *scene)
{
    double films = fmax((double)scene->view_count / film_view_count(&scene->film), 1);
    double each_sample =
        films * ((double)film_pixel_count(&scene->film) + (double)scene->photons.count);
    double all = each_sample * scene->film.samples;
    double in_time = scene->time_limit * device_tuning(device).paths_per_second;
    return scene->time_limit > 0 ? fmin(all, fmax(in_time, each_sample)) : all;
}

Effort grid_effort(const SceneGrids *grids, double paths)
{
    return (Effort){paths, spare_cells_in_scene(grids->items), (double)INFINITY};
}

void scene_grids_begin(SceneGrids *grids, const Scene *scene)
{
    double primitives = 0;
    grids->table.count = 0;
    for (size_t i = 0; i < scene->geometries.count; i++) {
        primitives += (double)scene->geometries.items[i]->primitives.count;
        array_push(&grids->table, (Grid){.next = NONE, .skip = NONE});
    }
    grids->geometries.count = 0;
    grids->items = primitives + (double)scene->instances.count;
    grids->placed_items =
        primitives - (double)scene->geometries.items[WORLD_INSTANCE]->primitives.count;
    grids->sizes = (GridSizes){0};
}

static void add_sizes(GridSizes *total, GridSizes more)
{
    total->grids += more.grids;
    total->levels = more.levels > total->levels ? more.levels : total->levels;
    total->longest_list =
        more.longest_list > total->longest_list ? more.longest_list : total->longest_list;
    total->cells += more.cells;
    total->references += more.references;
}

/* No link leads to a batch's first grid, so only the others' places matter. */
static uint32_t moved_link(uint32_t link, size_t second)
{
    return link == NONE ? NONE : (uint32_t)second + link - 1;
}

/* Puts the batch's first grid at `first`, and appends the others. */
static void add_batch(SceneGrids *grids, const GridBatch *batch, size_t first)
{
    size_t second = grids->table.count;
    for (size_t i = 0; i < batch->grids.count; i++) {
        Grid grid = batch->grids.items[i];
        grid.next = moved_link(grid.next, second);
        grid.skip = moved_link(grid.skip, second);
        grid.first_child = moved_link(grid.first_child, second);
        if (i == 0) {
            grids->table.items[first] = grid;
        } else {
            array_push(&grids->table, grid);
        }
    }
    add_sizes(&grids->sizes, batch->sizes);
}

void scene_grids_add_geometry(SceneGrids *grids, const GeometryGrids *geometry,
                              const Primitive *primitives)
{
    size_t index = grids->geometries.count;
    array_push(&grids->geometries, (InstancedGeometry){primitives, geometry->is_one_cluster});
    add_batch(grids, &geometry->batch, index);
    if (index == WORLD_INSTANCE) {
        grids->first_outer_grid = geometry->batch.grids.count > 0 ? WORLD_INSTANCE : NONE;
        grids->world_end = grids->table.count;
    }
}

static void redirect_ends(Grid *grid, uint32_t target)
{
    grid->next = grid->next == NONE ? target : grid->next;
    grid->skip = grid->skip == NONE ? target : grid->skip;
}

/* The instances' grids follow the world's. A bundle's links are redirected too, but never read. */
static void append_instances(SceneGrids *grids, const GridBatch *batch)
{
    uint32_t first = (uint32_t)grids->table.count;
    array_push(&grids->table, (Grid){0});
    add_batch(grids, batch, first);
    redirect_ends(&grids->table.items[WORLD_INSTANCE], first);
    for (size_t i = grids->geometries.count; i < grids->world_end; i++) {
        redirect_ends(&grids->table.items[i], first);
    }
    grids->first_outer_grid = min_word(grids->first_outer_grid, first);
}

void scene_grids_finish(SceneGrids *grids, const InstanceGrids *instances, SceneView *view)
{
    view->world_grid_count =
        (uint32_t)(grids->world_end - grids->geometries.count) + (grids->first_outer_grid != NONE);
    view->first_instance_grid = NONE;
    if (instances->batch.grids.count > 0) {
        view->first_instance_grid = (uint32_t)grids->table.count;
        append_instances(grids, &instances->batch);
    }
    grids->opened_instances = instances->opened_instances;
    view->only_grid = grids->table.items[WORLD_INSTANCE];
    view->first_outer_grid = grids->first_outer_grid;
    view->opened_primitive_bits = instances->opened_primitive_bits;
    view->trace_features = (view->features & ~(uint32_t)FEATURE_MOTION) |
                           (grids->table.count > 1 ? FEATURE_INSTANCES : 0) |
                           (instances->opened_instances > 0 ? FEATURE_OPENED : 0) |
                           (view->plane_tree.plane_count > 0 ? FEATURE_PLANE_TREE : 0);
    /* If every instance moves, the search has only the world's grid, and can take its lean form. */
    if ((view->features & FEATURE_MOTION) && view->first_instance_grid == NONE &&
        view->world_grid_count <= 1) {
        view->trace_features &= ~(uint32_t)FEATURE_INSTANCES;
    }
}

void scene_grids_free(SceneGrids *grids)
{
    array_free(&grids->table);
    array_free(&grids->geometries);
}
