/* The launches of the tracing passes.
 *
 * A kernel is slower for each thing that it allows for. So where it can, a pass has a stage for
 * each of the loose primitives, the world's one grid, and the instances. A path's hit in one stage
 * limits its search in the next. A shadow ray that is to be attenuated first meets the parts that
 * can only block it. */
#include "src/device/cuda/loose_trace.cuh"
#include "src/device/cuda/warp_trace.cuh"

static void launch_walk(Device *device, TraceJob job, Wave wave, uint32_t stage)
{
    wave.trace_stage = stage;
    if (stage & STAGE_FOLLOWS_WALK) {
        WaveCounts *counts = wave.counts;
        Counter *taken = job == TRACE_PATHS ? counts->paths_taken : counts->shadows_taken;
        cuda_zero(device, wave.stream, taken, STRIPES * sizeof *taken);
    }
    launch_resident(device, cuda_trace_kernel(job, &wave.scene), TRACE_THREADS, &wave);
}

static Wave without_loose(Wave wave)
{
    wave.scene.loose_count = 0;
    wave.scene.trace_features &= ~FEATURE_PLANE_TREE;
    return wave;
}

static Wave without_instances(Wave wave)
{
    SceneView *scene = &wave.scene;
    scene->trace_features &= ~(FEATURE_INSTANCES | FEATURE_OPENED);
    scene->first_outer_grid = scene->only_grid.cells ? scene->first_outer_grid : NONE;
    return wave;
}

static Wave world_grid_of(const Wave *whole)
{
    Wave wave = without_instances(without_loose(*whole));
    wave.scene.trace_features &= wave.scene.world_grid_is_flat ? ~FEATURE_CURVED : ~0u;
    return wave;
}

static Wave instances_of(const Wave *whole)
{
    Wave wave = without_loose(*whole);
    wave.scene.first_outer_grid = wave.scene.first_instance_grid;
    return wave;
}

/* Complex cut-outs have only the kernel that allows for everything, so they gain nothing. */
static bool has_stages(const SceneView *scene)
{
    return scene->world_grid_count <= 1 && !(scene->features & FEATURE_COMPLEX_CUT_OUTS);
}

static void trace_paths(Device *device, const Wave *wave)
{
    const SceneView *scene = &wave->scene;
    if (walk_tests_loose(scene)) {
        launch_walk(device, TRACE_PATHS, *wave, 0);
        return;
    }
    uint32_t stage = 0;
    if (scene->loose_count > 0) {
        cuda_trace_loose(device, TRACE_PATHS, wave);
        stage = STAGE_HAS_HITS;
    }
    if (!has_stages(scene) || scene->world_grid_count == 0 || scene->first_instance_grid == NONE) {
        launch_walk(device, TRACE_PATHS, without_loose(*wave), stage);
        return;
    }
    Wave levels[] = {world_grid_of(wave), instances_of(wave)};
    launch_walk(device, TRACE_PATHS, levels[scene->instances_go_first], stage);
    launch_walk(device, TRACE_PATHS, levels[!scene->instances_go_first],
                STAGE_HAS_HITS | STAGE_FOLLOWS_WALK);
}

static void trace_attenuated_shadows(Device *device, const Wave *wave)
{
    const SceneView *scene = &wave->scene;
    if (!has_stages(scene) || !scene->instances_block_shadows) {
        launch_walk(device, TRACE_ATTENUATED_SHADOWS, *wave, 0);
        return;
    }
    uint32_t stage = 0;
    if (scene->first_instance_grid != NONE) {
        launch_walk(device, TRACE_SHADOWS, instances_of(wave), STAGE_ONLY_BLOCKS);
        stage = STAGE_FOLLOWS_WALK;
    }
    if (scene->world_grid_count == 1 && scene->world_grid_blocks_shadows) {
        launch_walk(device, TRACE_SHADOWS, world_grid_of(wave), stage | STAGE_ONLY_BLOCKS);
        cuda_trace_loose(device, TRACE_ATTENUATED_SHADOWS, wave);
    } else {
        launch_walk(device, TRACE_ATTENUATED_SHADOWS, without_instances(*wave), stage);
    }
}

void cuda_trace(Device *device, Pass pass, const Wave *wave)
{
    if (pass == PASS_INTERSECT) {
        trace_paths(device, wave);
    } else if (wave->scene.features & FEATURE_TRANSMITTANCE) {
        trace_attenuated_shadows(device, wave);
    } else {
        launch_walk(device, TRACE_SHADOWS, *wave, 0);
    }
}

void cuda_load_tracing(Device *device)
{
    SceneView empty = {};
    load_kernel(device, cuda_trace_kernel(TRACE_PATHS, &empty));
    cuda_load_loose(device);
}
